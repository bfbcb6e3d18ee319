//! Changes a grid's resolution, corner on corner.

use wide::f32x4;

use super::grid::catmull_rom;
use super::lanes::{counting, splat};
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
        let first = (center - reach * scale).floor() as isize + 1;
        let end = (center + reach * scale).ceil() as isize;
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

#[derive(Clone, Copy)]
pub enum Interpolation {
    Linear,
    Cubic,
    /// For levels, between which there is nothing.
    Nearest,
}

impl Interpolation {
    pub fn resample(self, source: &Grid, width: usize, height: usize) -> Result<Grid> {
        match self {
            Self::Linear => linear(source, width, height),
            Self::Cubic => cubic(source, width, height),
            Self::Nearest => {
                let frame = Frame { width, height, cell_size: 1.0 };
                Inset { frame, origin: [0.0; 2], outer: frame.far_corner() }.read(source, self)
            }
        }
    }
}

/// Samples laid anywhere over a grid that covers `outer` metres, corner on corner.
pub struct Inset {
    pub frame: Frame,
    /// Metres east and south of the grid's corner.
    pub origin: [f64; 2],
    pub outer: [f64; 2],
}

impl Inset {
    pub fn read(&self, grid: &Grid, interpolation: Interpolation) -> Result<Grid> {
        match interpolation {
            Interpolation::Linear => self.read_by(grid, Grid::linear),
            Interpolation::Cubic => self.read_by(grid, Grid::cubic),
            Interpolation::Nearest => self.read_by(grid, Grid::nearest),
        }
    }

    fn read_by(&self, grid: &Grid, at: impl Fn(&Grid, f32x4, f32x4) -> f32x4 + Sync) -> Result<Grid> {
        let Self { frame: Frame { width, height, cell_size }, origin: [x, y], outer } = *self;
        let across = (grid.width - 1) as f64 / outer[0];
        let down = (grid.height - 1) as f64 / outer[1];
        Grid::from_lanes(width, height, |column, row| {
            let east = counting(column) * (cell_size * across) as f32 + (x * across) as f32;
            at(grid, east, splat(((y + row as f64 * cell_size) * down) as f32))
        })
    }
}

impl Terrain {
    /// The same land on another grid.
    pub fn resampled(&self, frame: Frame) -> Result<Self> {
        let heights = cubic(&self.heights, frame.width, frame.height)?;
        Ok(Self { channels: self.channels.clone(), ..Self::of(heights, frame.cell_size) })
    }
}
