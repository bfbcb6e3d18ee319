//! How much of the ground strokes cover, for brushes that paint instead of sculpting.

use std::sync::Arc;

use super::{Brush, Stroke};
use crate::field::{Raster, Region};
use crate::operations::mask::Weights;
use crate::operations::prelude::*;
use crate::operations::repeat::{Isometry, Repeat};

impl Stroke {
    /// The samples that the dabs from `first` on can reach, with their copies.
    pub fn area(&self, first: usize, raster: Raster, repeat: Option<Repeat>) -> Rectangle {
        let bounds = self.bounds(first).map(|bounds| bounds.seen_from(raster.origin));
        let copies = bounds.into_iter().flat_map(|bounds| Repeat::copies(repeat).map(move |copy| copy.region(bounds)));
        let areas = copies.map(|copy| raster.frame.covering(copy.corner(), copy.far_corner()));
        areas.fold(Rectangle::EMPTY, Rectangle::union)
    }

    fn bounds(&self, first: usize) -> Option<Region> {
        let dabs = self.dabs[first..].iter().map(|dab| Region::between([dab.x, dab.y], [dab.x, dab.y]));
        Some(dabs.reduce(Region::union)?.grown(self.settings["radius"].as_f64()?))
    }
}

/// Strokes laid on a map, oldest first.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Painting {
    /// Each with a box that holds it, counted from the map's corner.
    strokes: Vec<(Region, Arc<Stroke>)>,
    origin: [f64; 2],
    repeat: Option<Repeat>,
}

impl Painting {
    /// The map's corner lies at `origin` among the strokes, and `repeat` counts from that.
    pub fn new(strokes: impl IntoIterator<Item = Arc<Stroke>>, origin: [f64; 2], repeat: Option<Repeat>) -> Self {
        let bounded = |stroke: Arc<Stroke>| Some((stroke.bounds(0)?.seen_from(origin), stroke));
        Self { strokes: strokes.into_iter().filter_map(bounded).collect(), origin, repeat }
    }

    pub fn is_empty(&self) -> bool {
        self.strokes.is_empty()
    }

    /// Visits each stroke that reaches `area`, with the part of the area that it reaches and its cover of that.
    pub fn each_cover(
        &self,
        frame: Frame,
        area: Rectangle,
        visit: &mut dyn FnMut(&Brush, Rectangle, &Grid) -> Result<()>,
    ) -> Result<()> {
        for (bounds, stroke) in &self.strokes {
            let reach_of = |copy: Isometry| {
                let bounds = copy.region(*bounds).grown(frame.cell_size);
                frame.covering(bounds.corner(), bounds.far_corner()).intersection(area)
            };
            let reach = Repeat::copies(self.repeat).map(reach_of).fold(Rectangle::EMPTY, Rectangle::union);
            if !reach.is_empty() {
                let brush = stroke.brush();
                visit(&brush, reach.seen_from(area), &self.cover(stroke, &brush, frame, reach)?)?;
            }
        }
        Ok(())
    }

    /// Paints a mask over `area` in, or out with strokes that are inverted.
    pub fn over(&self, mut weights: Weights, frame: Frame, area: Rectangle) -> Result<Weights> {
        self.each_cover(frame, area, &mut |brush, part, cover| {
            Self::paint(&mut weights, f32::from(!brush.invert), area, part, cover)
        })?;
        Ok(weights)
    }

    /// Moves a `part` of the weights over `area` toward a `goal`.
    pub fn paint(weights: &mut Weights, goal: f32, area: Rectangle, part: Rectangle, cover: &Grid) -> Result<()> {
        if weights.is(goal) {
            return Ok(());
        }
        let mut grid = std::mem::replace(weights, Weights::NONE).into_grid(area)?;
        for (row, shares) in part.rows().zip(cover.rows()) {
            let line = &mut grid.row_mut(row)[part.columns()];
            lanes::update(line, |at, weight| lanes::mix(weight, splat(goal), lanes::load(shares, at)));
        }
        *weights = Weights::Varied(grid);
        Ok(())
    }

    /// From 0 to 1.
    fn cover(&self, stroke: &Stroke, brush: &Brush, frame: Frame, area: Rectangle) -> Result<Grid> {
        let raster = Raster { frame, origin: self.origin };
        let mut cover = Grid::new(area.width, area.height)?;
        let dabs = stroke.dabs.iter().map(|dab| dab.on(raster));
        for (dab, copy) in dabs.flat_map(|dab| Repeat::copies(self.repeat).map(move |copy| (dab, copy))) {
            let [x, y] = copy.place([dab.x, dab.y]);
            let reach = frame.around(x, y, brush.radius).intersection(area);
            let force = brush.force() * dab.pressure;
            for row in reach.rows() {
                let south = (row as f64 * frame.cell_size - y) as f32;
                let line = &mut cover.row_mut(row - area.row)[reach.column - area.column..][..reach.width];
                lanes::update(line, |at, covered| {
                    let east = lanes::counting(reach.column + at) * frame.cell_size as f32 - x as f32;
                    lanes::max(covered, brush.weight(east, south) * force)
                });
            }
        }
        Ok(cover)
    }
}
