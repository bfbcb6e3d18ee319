//! Changes a grid's resolution, corner on corner.

use super::grid::catmull_rom;
use super::separable::{Border, Taps, filtered};
use super::{Frame, Grid, Terrain};
use crate::Result;

/// Taps for a kernel that is zero beyond `reach`. When shrinking it widens, so that detail too fine for
/// the new grid is averaged away instead of aliased.
fn stretched(inputs: usize, outputs: usize, border: Border, reach: f64, kernel: impl Fn(f64) -> f64) -> Taps {
    let place = |output: usize| (output * (inputs - 1)) as f64 / (outputs - 1) as f64;
    let scale = place(1).max(1.0);
    Taps::new(inputs, outputs, border, |output| {
        let center = place(output);
        let (first, end) = ((center - reach * scale).floor() as isize + 1, (center + reach * scale).ceil() as isize);
        (first, (first..end).map(|input| kernel((input as f64 - center).abs() / scale)).collect())
    })
}

pub fn cubic_taps(inputs: usize, outputs: usize, border: Border) -> Taps {
    stretched(inputs, outputs, border, 2.0, |distance| {
        if distance < 1.0 { catmull_rom(distance)[1] } else { catmull_rom(distance - 1.0)[0] }
    })
}

fn resize(source: &Grid, width: usize, height: usize, taps: impl Fn(usize, usize) -> Taps) -> Result<Grid> {
    if (width, height) == (source.width, source.height) {
        return source.try_clone();
    }
    filtered(source, &taps(source.width, width), &taps(source.height, height))
}

/// For heights. A plane stays a plane, and maps that shared a border still do.
pub fn cubic(source: &Grid, width: usize, height: usize) -> Result<Grid> {
    resize(source, width, height, |inputs, outputs| cubic_taps(inputs, outputs, Border::Continue))
}

/// For weights and amounts, which must not overshoot.
pub fn linear(source: &Grid, width: usize, height: usize) -> Result<Grid> {
    let tent = |distance| 1.0 - distance;
    resize(source, width, height, |inputs, outputs| stretched(inputs, outputs, Border::Repeat, 1.0, tent))
}

impl Terrain {
    /// The same land on another grid.
    pub fn resampled(&self, frame: Frame) -> Result<Self> {
        let heights = cubic(&self.heights, frame.width, frame.height)?;
        Ok(Self { heights, cell_size: frame.cell_size, erosion: self.erosion.clone() })
    }
}
