//! Measures that the operations on rock share.

use super::working::blurred_slope;
use crate::field::Region;
use crate::operations::prelude::*;

/// The ground that a layer was made for.
pub fn home(frame: Frame, context: &Context) -> Region {
    context.home.unwrap_or(Region::of(frame))
}

/// Rise over run.
pub fn slopes(heights: &Grid, cell_size: f64) -> Result<Grid> {
    blurred_slope(heights, cell_size, 0.0)
}

/// [`lanes::ease`] for one value.
pub fn ease(share: f32) -> f32 {
    lanes::ease(splat(share)).to_array()[0]
}

/// Rises and falls between −1 and 1 in straight lines, once in each unit.
#[inline(always)]
pub fn zigzag(turns: f32x4) -> f32x4 {
    4.0 * (turns - turns.floor() - 0.5).abs() - 1.0
}
