//! What rules measure on the ground, and the weights that they make of it.

use super::{Aspect, Image, Patches, Scale, ValueRange, Weights};
use crate::analysis::slope::{self, bearing, degrees, gradient};
use crate::field::resample::{self, Inset, Interpolation};
use crate::field::window::Window;
use crate::field::{Channel, Raster, Region, Strided};
use crate::operations::generate::noise::Noise;
use crate::operations::prelude::*;

/// The patches' noise is close to normal with a deviation of 0.45, and a logistic curve of this scale to its quantiles.
const LOGISTIC_SCALE: f32 = 0.27;

#[derive(Clone, PartialEq)]
pub enum Measure {
    Height,
    Slope(Scale),
    Aspect(Scale),
    Curvature(Scale),
    Channel(Channel),
}

impl Measure {
    /// A channel that the land lacks is its background.
    pub fn over(&self, land: Strided, area: Rectangle) -> Result<Grid> {
        let cell = land.frame.cell_size;
        match self {
            Self::Height => land.heights(area),
            Self::Slope(scale) => of_windows(land, area, scale, |window, cell| degrees(gradient(window, cell))),
            Self::Aspect(scale) => of_windows(land, area, scale, |window, cell| bearing(gradient(window, cell))),
            Self::Curvature(Scale { scale: None }) => land.map_neighbors(area, move |window| slope::bend(window, cell)),
            Self::Curvature(scale) => of_windows(land, area, scale, slope::fitted_bend),
            Self::Channel(channel) => match land.terrain.channels.get(*channel) {
                Some(grid) => land.read(grid, area, 0),
                None => Grid::level_at(area.width, area.height, channel.declared().background),
            },
        }
    }
}

/// `kernel` takes a window and the metres between its heights.
#[inline(always)]
fn of_windows(
    land: Strided,
    area: Rectangle,
    scale: &Scale,
    kernel: impl Fn(Window<3>, f64) -> f32x4 + Sync + Copy,
) -> Result<Grid> {
    let cell = land.frame.cell_size;
    match scale.scale.map(|metres| land.spacing_for(metres)) {
        Some(spacing) => land.map_spaced(area, spacing, |window| kernel(window, spacing * cell)),
        None => land.map_neighbors(area, move |window| kernel(window, cell)),
    }
}

/// 1 up to an end, and nothing from `softness` beyond it.
#[inline(always)]
fn fade(outside: f32x4, softness: f32) -> f32x4 {
    if softness == 0.0 { outside.simd_le(0.0) & f32x4::ONE } else { lanes::ease(1.0 - outside / softness) }
}

impl ValueRange {
    /// The one weight of all values from `low` to `high`, if they have one.
    pub fn even_weight(&self, [low, high]: [f32; 2]) -> Option<f32> {
        let [min, max] = self.ends();
        if min <= low && high <= max {
            return Some(1.0);
        }
        (min - high > self.softness || low - max > self.softness).then_some(0.0)
    }

    #[inline(always)]
    pub fn weight(&self) -> impl Fn(f32x4) -> f32x4 + Sync + Copy {
        let [min, max] = self.ends();
        let softness = self.softness;
        move |value| fade(lanes::max(min - value, value - max), softness)
    }

    fn ends(&self) -> [f32; 2] {
        [self.min.unwrap_or(f32::MIN), self.max.unwrap_or(f32::MAX)]
    }
}

impl Aspect {
    #[inline(always)]
    pub fn weight(&self) -> impl Fn(f32x4) -> f32x4 + Sync + Copy {
        let Self { toward, within, softness } = *self;
        let toward = toward.rem_euclid(360.0);
        move |bearing| {
            let apart = (bearing - toward).abs();
            bearing.simd_ge(0.0) & fade(lanes::min(apart, 360.0 - apart) - within, softness)
        }
    }
}

impl Patches {
    pub fn noise(&self, offset: [f64; 2]) -> Noise {
        Noise::plain(self.seed, self.wavelength, 4).moved(offset)
    }

    pub fn weights(&self, mut noise: Grid) -> Weights {
        let threshold = LOGISTIC_SCALE * libm::logf((1.0 - self.coverage) / self.coverage).clamp(-30.0, 30.0);
        let softness = self.softness.max(1e-6);
        noise.map(move |noise| lanes::ease(0.5 + (noise - threshold) / softness));
        Weights::of(noise)
    }
}

pub fn check_weights(image: &Grid) -> Result<()> {
    match image.range().into_iter().find(|weight| !(0.0..=1.0).contains(weight)) {
        Some(stray) => Err(Error::invalid("every weight", "from 0 to 1", stray)),
        None => Ok(()),
    }
}

impl Image {
    /// The ground that it covers, and whether that is the terrain's own.
    fn corners(&self, frame: Frame, home: Option<Region>) -> ([[f64; 2]; 2], bool) {
        let whole = Region::of(frame);
        let home = home.unwrap_or(whole);
        let from = self.north_west.map_or(home.corner(), Point::place);
        let to = self.south_east.map_or(home.far_corner(), Point::place);
        // A crop rounds the corners, and erosion would make much of the least change in its mask.
        let is_at = |a: [f64; 2], b: [f64; 2]| (a[0] - b[0]).abs().max((a[1] - b[1]).abs()) < 1e-6 * frame.cell_size;
        ([from, to], is_at(from, whole.corner()) && is_at(to, whole.far_corner()))
    }

    /// A picture that is finer than the terrain is averaged, which takes all of it.
    pub fn resampled(&self, frame: Frame, area: Rectangle, context: &Context) -> Result<Grid> {
        let image = &context.asset("image", &self.image)?.heights;
        check_weights(image)?;
        let ([from, to], is_whole) = self.corners(frame, context.home);
        if !is_whole {
            let part = Raster { frame, origin: from.map(|metres| -metres) }.part(area);
            let outer = [0, 1].map(|axis| (to[axis] - from[axis]).max(frame.cell_size));
            return Inset { frame: part.frame, origin: part.origin, outer }.read(image, Interpolation::Linear);
        }
        if (image.width, image.height) == (frame.width, frame.height) {
            return image.crop(area);
        }
        resample::linear(image, frame.width, frame.height)?.crop(area)
    }

    /// Reads only what lies under `area`.
    pub fn sampled(&self, land: Strided, area: Rectangle, context: &Context) -> Result<Grid> {
        let image = &context.unchecked_asset("image", &self.image)?.heights;
        let ([from, to], is_whole) = self.corners(land.terrain.frame(), None);
        let cell = land.frame.cell_size;
        let scale = |axis: usize, samples: usize| ((samples - 1) as f64 / (to[axis] - from[axis]).max(cell)) as f32;
        let [across, down] = [scale(0, image.width), scale(1, image.height)];
        let mut weights = match is_whole {
            true => land.read(image, area, 0)?,
            false => Grid::from_lanes(area.width, area.height, |column, row| {
                let east = lanes::counting(area.column + column) * cell as f32 - from[0] as f32;
                let south = ((area.row + row) as f64 * cell - from[1]) as f32;
                image.linear(east * across, splat(south * down))
            })?,
        };
        weights.map(lanes::saturate);
        Ok(weights)
    }
}
