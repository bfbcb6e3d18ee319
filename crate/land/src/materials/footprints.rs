//! What people have put on the ground: paint, roads, drawn rivers and pads.

use super::rules::{self, DIRT, FOREST, Mix, WATER, above};
use super::{Plot, Scenery};
use crate::field::Raster;
use crate::operations::prelude::*;
use crate::sculpt::Material;

/// A verge is the map's extent over this, held between two widths in metres.
const VERGES_IN_EXTENT: f64 = 600.0;
const NARROWEST_VERGE: f64 = 4.0;
const WIDEST_VERGE: f64 = 14.0;
/// In cells. A track narrower than this would break into beads.
const NARROWEST_TRACK: f64 = 1.3;
/// How much of its share a footprint loses in each cell outward.
const EDGE_SHARPNESS: f64 = 0.8;
/// The most dirt that shows on a verge, and the factor that makes that much clear all of the forest.
const VERGE_WEAR: f64 = 0.4;
const CLEARING: f32 = 2.5;

/// The metres that are kept clear of trees beside roads, drawn rivers and pads.
pub fn verge(frame: Frame) -> f64 {
    (frame.extent() / VERGES_IN_EXTENT).clamp(NARROWEST_VERGE, WIDEST_VERGE)
}

/// A piece of a road or river, or a pad.
pub enum Footprint<'a> {
    Segment { ends: [[f64; 2]; 2], width: f64 },
    Pad { plot: &'a Plot, turn: (f64, f64) },
}

impl Footprint<'_> {
    /// All of them with their materials, the one on top last.
    pub fn all(scenery: &Scenery) -> impl Iterator<Item = (Footprint<'_>, usize)> {
        let rivers = scenery.rivers.iter().map(|river| (river, WATER));
        let roads = scenery.roads.iter().map(|road| (road, DIRT));
        let segments = rivers.chain(roads).flat_map(|(route, material)| {
            let segment = |ends: &[[f64; 2]]| Footprint::Segment { ends: [ends[0], ends[1]], width: route.width };
            route.points.windows(2).map(move |ends| (segment(ends), material))
        });
        let pads =
            scenery.pads.iter().map(|plot| Footprint::Pad { plot, turn: libm::sincos(plot.rotation.to_radians()) });
        segments.chain(pads.map(|pad| (pad, DIRT)))
    }

    /// The north-west and south-east corners of a box that holds it, with a margin.
    pub fn bounds(&self, margin: f64) -> [[f64; 2]; 2] {
        let ([from, to], reach) = match *self {
            Self::Segment { ends, width } => (ends, width / 2.0 + margin),
            Self::Pad { plot, .. } => ([[plot.x, plot.y]; 2], libm::hypot(plot.width, plot.length) / 2.0 + margin),
        };
        let north_west = [0, 1].map(|axis| from[axis].min(to[axis]) - reach);
        let south_east = [0, 1].map(|axis| from[axis].max(to[axis]) + reach);
        [north_west, south_east]
    }

    /// Metres from its edge, negative inside. It counts as at least `least_width` wide.
    pub fn distance(&self, x: f64, y: f64, least_width: f64) -> f64 {
        let length = |east: f64, south: f64| (east * east + south * south).sqrt();
        match *self {
            Self::Segment { ends: [from, to], width } => {
                let [east, south] = [to[0] - from[0], to[1] - from[1]];
                let [x, y] = [x - from[0], y - from[1]];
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

fn grid_in(slot: &mut Option<Grid>, area: Rectangle) -> Result<&mut Grid> {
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
            let brush = stroke.brush();
            let cover = stroke.cover(raster, reach)?;
            let painted = (!brush.invert).then(|| index_of(brush.material));
            if let Some(material) = painted {
                grid_in(&mut footprints.painted[material], area)?;
            }
            for (material, grid) in footprints.painted.iter_mut().enumerate() {
                let Some(grid) = grid else { continue };
                let target = splat(f32::from(painted == Some(material)));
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
                let line = grid_in(&mut footprints.built[material], area)?.row_mut(row - area.row);
                for column in reach.columns() {
                    let outside =
                        footprint.distance(column as f64 * cell, row as f64 * cell, NARROWEST_TRACK * cell) / cell;
                    let share = &mut line[column - area.column];
                    // Worn verges let a road be seen from afar, without widening it for a walker.
                    let worn = if verge > 0.0 { (1.0 - outside * cell / verge).min(VERGE_WEAR) } else { 0.0 };
                    *share = share.max((0.5 - EDGE_SHARPNESS * outside).max(worn).min(1.0) as f32);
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
            let is_other_paint = above(total - shares[FOREST], 0.25, 0.25);
            mix.growth = (mix.growth * (1.0 - total) + shares[FOREST]) * (1.0 - is_other_paint);
        }
        if let Some(grid) = &self.built[WATER] {
            mix.lay(WATER, grid.lanes(column, row));
        }
        if let Some(share) = self.built[DIRT].as_ref().map(|grid| grid.lanes(column, row)) {
            let cleared = lanes::saturate(share * CLEARING);
            let [grass, forest, ..] = &mut mix.weights;
            *grass += *forest * cleared;
            *forest *= 1.0 - cleared;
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
