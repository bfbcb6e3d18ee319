//! How much of the ground a stroke covers, for brushes that paint instead of sculpting.

use super::Stroke;
use crate::field::Raster;
use crate::operations::prelude::*;

impl Stroke {
    /// The samples that the dabs from `first` on can reach.
    pub fn area(&self, first: usize, raster: Raster) -> Rectangle {
        let radius = self.brush().radius;
        let dabs = self.dabs[first..].iter().map(|dab| dab.on(raster));
        dabs.map(|dab| raster.frame.around(dab.x, dab.y, radius)).fold(Rectangle::EMPTY, Rectangle::union)
    }

    /// From 0 to 1, over `area` of `raster`.
    pub fn cover(&self, raster: Raster, area: Rectangle) -> Result<Grid> {
        let brush = self.brush();
        let frame = raster.frame;
        let mut cover = Grid::new(area.width, area.height)?;
        for dab in self.dabs.iter().map(|dab| dab.on(raster)) {
            let reach = frame.around(dab.x, dab.y, brush.radius).intersection(area);
            let force = brush.force() * dab.pressure;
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

    /// Paints a mask in, or out if the brush is inverted. `weights` covers `area` of `raster`.
    pub fn paint_mask(&self, raster: Raster, area: Rectangle, weights: &mut Grid) -> Result<()> {
        let reach = self.area(0, raster).intersection(area);
        let goal = splat(if self.brush().invert { 0.0 } else { 1.0 });
        let cover = self.cover(raster, reach)?;
        for (index, row) in reach.rows().enumerate() {
            let line = &mut weights.row_mut(row - area.row)[reach.column - area.column..][..reach.width];
            lanes::update(line, |at, weight| lanes::mix(weight, goal, cover.lanes(at, index)));
        }
        Ok(())
    }
}
