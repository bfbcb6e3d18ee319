//! The land on a grid of an operation's own, which is the same whatever the map's resolution.

use super::working_frame;
use crate::analysis::slope::gradient;
use crate::field::gaussian::blur;
use crate::field::resample::{self, Inset, Interpolation};
use crate::field::window;
use crate::operations::generate::noise::Noise;
use crate::operations::prelude::*;

/// Rise for each metre. Squares of steeper slopes could overflow.
const STEEPEST: f32 = 20.0;

pub struct WorkingGrid {
    pub frame: Frame,
    pub heights: Grid,
    /// Where its corner lies in patterns.
    pub offset: [f64; 2],
}

impl WorkingGrid {
    /// See [`working_frame`].
    pub fn new(terrain: &Terrain, context: &Context, cell_size: f64) -> Result<Self> {
        let frame = working_frame(terrain.frame(), cell_size, usize::MAX);
        let heights = resample::cubic(&terrain.heights, frame.width, frame.height)?;
        Ok(Self { frame, heights, offset: context.offset() })
    }

    pub fn cell_size(&self) -> f32 {
        self.frame.cell_size as f32
    }

    /// About ±1.
    pub fn noise(&self, seed: u32, wavelength: f64, octaves: u32) -> Result<Grid> {
        Noise::plain(seed, wavelength, octaves).moved(self.offset).roughly_over(self.frame, self.frame.whole())
    }

    /// Rise for each metre, blurred over `sigma` cells.
    pub fn slope(&self, sigma: f64) -> Result<Grid> {
        blurred_slope(&self.heights, self.frame.cell_size, sigma)
    }
}

/// Rise for each metre, blurred over `sigma` cells.
pub fn blurred_slope(heights: &Grid, cell_size: f64, sigma: f64) -> Result<Grid> {
    let mut slope = window::map(heights, heights.whole(), move |window| {
        let [east, north] = gradient(window, cell_size);
        lanes::min((east * east + north * north).sqrt(), splat(STEEPEST))
    })?;
    blur(&mut slope, sigma)?;
    slope.map(|slope| lanes::max(slope, f32x4::ZERO));
    Ok(slope)
}

/// A channel, or any grid that covers `frame`, at some of that frame's samples.
pub fn sampled(grid: &Grid, frame: Frame, area: Rectangle) -> Result<Grid> {
    let part = Frame { width: area.width, height: area.height, ..frame };
    let inset = Inset { frame: part, origin: frame.region_of(area).corner(), outer: frame.far_corner() };
    inset.read(grid, Interpolation::Linear)
}
