//! The step from one coarse terrain to another, to be enlarged many times over.

use super::separable::{Border, Taps, filtered};
use super::{Coverage, Grid, Raster, gaussian, lanes};
use crate::Result;

/// In cells: the blur of a change at the coast, and how far from that it reaches.
const COAST_BLUR: f64 = 1.0;
const COAST_REACH: f64 = 1.5;
/// Ground is wholly coast where the shares of land and of sea around it multiply to this.
const WHOLLY_COAST: f32 = 0.08;

/// It is a cubic B-spline, which bends smoothly where a cubic through the samples would show them as a plaid.
pub struct Change(Coverage);

impl Change {
    /// Both grids lie on `raster`. If they are equal, there is none.
    pub fn between([before, after]: [&Grid; 2], raster: Raster, sea: f32) -> Result<Option<Self>> {
        let Some(Coverage { region, grid }) = Coverage::step(before, after, raster)? else { return Ok(None) };
        // This gives back what the spline would round off the crests.
        let sharpen = |samples: usize| {
            Taps::new(samples, samples, Border::Continue, |at| (at as isize - 1, vec![-1.0, 8.0, -1.0]))
        };
        let mut knots = filtered(&grid, &sharpen(grid.width), &sharpen(grid.height))?;
        // Operations treat land and sea apart, sample by sample, which would make the coast a flight of steps.
        let area = raster.nearest(region);
        let mut wet = after.crop(area)?;
        wet.map(|height| height.simd_le(sea) & lanes::splat(1.0));
        if wet.level().is_none() {
            gaussian::blur(&mut wet, COAST_REACH)?;
            let smooth = gaussian::blurred(&grid, COAST_BLUR)?;
            knots.update(|column, row, knot| {
                let wet = wet.lanes(column, row);
                lanes::lerp(knot, smooth.lanes(column, row), lanes::ease(wet * (1.0 - wet) / WHOLLY_COAST))
            });
        }
        Ok(Some(Self(Coverage::new(knots, region))))
    }

    /// `heights` lie on `raster`.
    pub fn add_to(&self, heights: &mut Grid, raster: Raster) -> Result<()> {
        let spline = |share: f64| {
            let [outer, inner] = [|t: f64| t * t * t, |t: f64| 4.0 + t * t * (3.0 * t - 6.0)];
            (-1, vec![outer(1.0 - share), inner(share), inner(1.0 - share), outer(share)])
        };
        if self.0.touches(raster.region()) {
            heights.add(&self.0.filtered(raster, Border::Continue, &spline)?);
        }
        Ok(())
    }
}
