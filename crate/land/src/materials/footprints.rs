//! What people have put on the ground: paint, roads, drawn rivers and pads.

use super::rules::{self, DIRT, FOREST, Mix, WATER, above};
use super::{Plot, Scenery};
use crate::field::Raster;
use crate::operations::prelude::*;
use crate::sculpt::Material;

/// The metres that are kept clear of trees beside roads, drawn rivers and pads.
pub fn verge(frame: Frame) -> f64 {
    (frame.extent() / 600.0).clamp(4.0, 14.0)
}

/// A piece of a road or river, or a pad.
pub enum Footprint<'a> {
    Segment { ends: [[f64; 2]; 2], width: f64 },
    Pad { plot: &'a Plot, turn: (f64, f64) },
}

impl Footprint<'_> {
    /// All of them with their materials, the one on top last.
    pub fn all(scenery: &Scenery) -> impl Iterator<Item = (Footprint<'_>, usize)> {
        let routes =
            scenery.rivers.iter().map(|river| (river, WATER)).chain(scenery.roads.iter().map(|road| (road, DIRT)));
        let segments = routes.flat_map(|(route, material)| {
            route
                .points
                .windows(2)
                .map(move |ends| (Footprint::Segment { ends: [ends[0], ends[1]], width: route.width }, material))
        });
        segments.chain(
            scenery
                .pads
                .iter()
                .map(|plot| (Footprint::Pad { plot, turn: libm::sincos(plot.rotation.to_radians()) }, DIRT)),
        )
    }

    /// The north-west and south-east corners of a box that holds it, with a margin.
    pub fn bounds(&self, margin: f64) -> [[f64; 2]; 2] {
        let ([from, to], reach) = match *self {
            Self::Segment { ends, width } => (ends, width / 2.0 + margin),
            Self::Pad { plot, .. } => ([[plot.x, plot.y]; 2], libm::hypot(plot.width, plot.length) / 2.0 + margin),
        };
        [[0, 1].map(|axis| from[axis].min(to[axis]) - reach), [0, 1].map(|axis| from[axis].max(to[axis]) + reach)]
    }

    /// Metres from its edge, negative inside. It counts as at least `least_width` wide.
    pub fn distance(&self, x: f64, y: f64, least_width: f64) -> f64 {
        let length = |east: f64, south: f64| (east * east + south * south).sqrt();
        match *self {
            Self::Segment { ends: [from, to], width } => {
                let ([east, south], [x, y]) = ([to[0] - from[0], to[1] - from[1]], [x - from[0], y - from[1]]);
                let share = ((x * east + y * south) / (east * east + south * south).max(1e-30)).clamp(0.0, 1.0);
                length(x - share * east, y - share * south) - width.max(least_width) / 2.0
            }
            Self::Pad { plot, .. } if plot.is_round => {
                length(x - plot.x, y - plot.y) - plot.width.max(least_width) / 2.0
            }
            Self::Pad { plot, turn: (sine, cosine) } => {
                let [x, y] = [x - plot.x, y - plot.y];
                let outside = |offset: f64, side: f64| offset.abs() - side.max(least_width) / 2.0;
                outside(x * cosine + y * sine, plot.width).max(outside(y * cosine - x * sine, plot.length))
            }
        }
    }
}

/// How much of each material lies over nature's, in one rectangle. Most rectangles have none.
pub struct Footprints {
    painted: [Option<Grid>; 8],
    built: [Option<Grid>; 8],
}

fn layer(slot: &mut Option<Grid>, area: Rectangle) -> Result<&mut Grid> {
    Ok(match slot {
        Some(grid) => grid,
        None => slot.insert(Grid::new(area.width, area.height)?),
    })
}

impl Footprints {
    pub fn new(scenery: &Scenery, frame: Frame, area: Rectangle) -> Result<Self> {
        let mut footprints = Self { painted: Default::default(), built: Default::default() };
        let raster = Raster { frame, origin: scenery.origin };
        for stroke in &scenery.paint {
            let reach = stroke.area(0, raster).intersection(area);
            if reach.is_empty() {
                continue;
            }
            let (brush, cover) = (stroke.brush(), stroke.cover(raster, reach)?);
            let painted = (!brush.invert).then(|| index_of(brush.material));
            if let Some(material) = painted {
                layer(&mut footprints.painted[material], area)?;
            }
            for (material, grid) in footprints.painted.iter_mut().enumerate() {
                let (Some(grid), target) = (grid, splat(f32::from(painted == Some(material)))) else { continue };
                for (row, shares) in reach.rows().zip(cover.rows()) {
                    let line = &mut grid.row_mut(row - area.row)[reach.column - area.column..][..reach.width];
                    lanes::update(line, |at, old| lanes::lerp(old, target, lanes::saturate(lanes::load(shares, at))));
                }
            }
        }
        let cell = frame.cell_size;
        for (footprint, material) in Footprint::all(scenery) {
            let verge = if material == DIRT { verge(frame) } else { 0.0 };
            let [from, to] = footprint.bounds(2.0 * cell + verge);
            let reach = frame.covering(from, to).intersection(area);
            for row in reach.rows() {
                let line = layer(&mut footprints.built[material], area)?.row_mut(row - area.row);
                for column in reach.columns() {
                    // A track narrower than this would break into beads.
                    let outside = footprint.distance(column as f64 * cell, row as f64 * cell, 1.3 * cell) / cell;
                    let share = &mut line[column - area.column];
                    // Worn verges let a road be seen from afar, without widening it for a walker.
                    let worn = if verge > 0.0 { (1.0 - outside * cell / verge).min(0.4) } else { 0.0 };
                    *share = share.max((0.5 - 0.8 * outside).max(worn).min(1.0) as f32);
                }
            }
        }
        Ok(footprints)
    }

    /// `column` and `row` count from the rectangle's corner.
    #[inline(always)]
    pub fn lay_over(&self, mix: &mut Mix, column: usize, row: usize) {
        if self.painted.iter().any(Option::is_some) {
            let shares =
                self.painted.each_ref().map(|grid| grid.as_ref().map_or(f32x4::ZERO, |grid| grid.lanes(column, row)));
            let total = lanes::saturate(shares.iter().fold(f32x4::ZERO, |sum, &share| sum + share));
            mix.weights.iter_mut().zip(shares).for_each(|(weight, share)| *weight = *weight * (1.0 - total) + share);
            mix.growth =
                (mix.growth * (1.0 - total) + shares[FOREST]) * (1.0 - above(total - shares[FOREST], 0.25, 0.25));
        }
        if let Some(grid) = &self.built[WATER] {
            mix.lay(WATER, grid.lanes(column, row));
        }
        if let Some(share) = self.built[DIRT].as_ref().map(|grid| grid.lanes(column, row)) {
            let (cleared, [grass, forest, ..]) = (lanes::saturate(share * 2.5), &mut mix.weights);
            (*grass, *forest) = (*grass + *forest * cleared, *forest * (1.0 - cleared));
            mix.tones[DIRT] *= 1.0 - cleared;
            mix.lay(DIRT, share);
        }
    }
}

fn index_of(material: Material) -> usize {
    match material {
        Material::Grass => rules::GRASS,
        Material::Forest => FOREST,
        Material::Sand => rules::SAND,
        Material::Dirt => DIRT,
        Material::Rock => rules::ROCK,
        Material::Scree => rules::SCREE,
        Material::Snow => rules::SNOW,
    }
}
