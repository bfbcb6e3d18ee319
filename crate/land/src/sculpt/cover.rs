//! How much of the ground a stroke covers, for brushes that paint instead of sculpting.

use super::Stroke;
use crate::operations::prelude::*;

impl Stroke {
    /// The samples that the dabs from `first` on can reach.
    pub fn area(&self, first: usize, frame: Frame) -> Rectangle {
        let radius = self.brush().radius;
        self.dabs[first..].iter().map(|dab| frame.around(dab.x, dab.y, radius)).fold(Rectangle::EMPTY, Rectangle::union)
    }

    /// From 0 to 1, over `area` of `frame`.
    pub fn cover(&self, frame: Frame, area: Rectangle) -> Result<Grid> {
        let (brush, mut cover) = (self.brush(), Grid::new(area.width, area.height)?);
        for dab in &self.dabs {
            let (reach, force) =
                (frame.around(dab.x, dab.y, brush.radius).intersection(area), brush.force() * dab.pressure);
            for row in reach.rows() {
                let south = (row as f64 * frame.cell_size - dab.y) as f32;
                let line = &mut cover.row_mut(row - area.row)[reach.column - area.column..][..reach.width];
                lanes::update(line, |at, covered| {
                    let east = lanes::counting(reach.column + at) * frame.cell_size as f32 - dab.x as f32;
                    lanes::max(covered, brush.weight(east, south) * force)
                });
            }
        }
        Ok(cover)
    }

    /// Paints a mask in, or out if the brush is inverted. `weights` covers `area` of `frame`.
    pub fn paint_mask(&self, frame: Frame, area: Rectangle, weights: &mut Grid) -> Result<()> {
        let (reach, goal) =
            (self.area(0, frame).intersection(area), splat(if self.brush().invert { 0.0 } else { 1.0 }));
        let cover = self.cover(frame, reach)?;
        for (index, row) in reach.rows().enumerate() {
            let line = &mut weights.row_mut(row - area.row)[reach.column - area.column..][..reach.width];
            lanes::update(line, |at, weight| lanes::mix(weight, goal, cover.lanes(at, index)));
        }
        Ok(())
    }
}
