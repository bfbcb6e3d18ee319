//! What wind and waves have in common: a bearing, patterns, and edges that a grid can show.

use crate::field::random::stream;
use crate::field::{Channel, gaussian};
use crate::operations::generate::noise::Noise;
use crate::operations::prelude::*;

/// The shortest wavelength that a grid can show, in cells.
const FINEST_CELLS: f64 = 2.5;

pub fn wind() -> Parameter {
    Parameter::degrees(290.0, 0.0, 360.0)
}

/// A step east and south with a wind that comes from `bearing`.
pub fn downwind(bearing: f64) -> [f64; 2] {
    let (sine, cosine) = libm::sincos(bearing.to_radians());
    [-sine, cosine]
}

/// One operation's noises on one map.
#[derive(Clone, Copy)]
pub struct Patterns {
    pub seed: u32,
    pub frame: Frame,
    pub offset: [f64; 2],
}

impl Patterns {
    /// The `index`th, with as many of its octaves as the grid can show. If that is none, it is level.
    pub fn noise(self, index: u32, wavelength: f64, octaves: u32) -> Noise {
        let shown = (0..octaves).filter(|octave| wavelength / f64::from(1 << octave) >= FINEST_CELLS * self.cell());
        let plain = Noise::plain(stream(self.seed, index), wavelength, (shown.count() as u32).max(1));
        Noise { amplitude: self.shown(wavelength), ..plain }.moved(self.offset)
    }

    pub fn over(self, area: Rectangle, index: u32, wavelength: f64, octaves: u32) -> Result<Grid> {
        self.noise(index, wavelength, octaves).roughly_over(self.frame, area)
    }

    /// From 0 for a form too small for the grid, to 1.
    pub fn shown(self, length: f64) -> f32 {
        (length / (FINEST_CELLS * self.cell()) * 1.5 - 1.0).clamp(0.0, 1.0) as f32
    }

    pub fn cell(self) -> f64 {
        self.frame.cell_size
    }
}

/// From 0 at `from` to 1 at `to`, level at both.
#[inline(always)]
pub fn between(value: f32x4, from: f32, to: f32) -> f32x4 {
    lanes::ease((value - from) * (1.0 / (to - from)))
}

/// The lower of two surfaces, with the edge rounded where they are within `gap` of each other.
#[inline(always)]
pub fn lower(a: f32x4, b: f32x4, gap: f32) -> f32x4 {
    let near = lanes::max(gap - (a - b).abs(), splat(0.0));
    lanes::min(a, b) - near * near * (0.25 / gap)
}

#[inline(always)]
pub fn higher(a: f32x4, b: f32x4, gap: f32) -> f32x4 {
    -lower(-a, -b, gap)
}

/// A blur, of `sigma` cells, that carries slopes on past the borders. A plain one would see a crest or a hollow there.
pub fn smoothed(ground: &Grid, sigma: f64) -> Result<Grid> {
    let mut smooth = gaussian::blurred(ground, sigma)?;
    let Grid { width, height, .. } = smooth;
    // How far inward the middle of the blur's weight has been pushed, so many cells from a border.
    let pushed = |cells: usize| {
        let sigmas = cells as f64 / sigma;
        let density = libm::exp(-0.5 * sigmas * sigmas) / std::f64::consts::TAU.sqrt();
        sigma * (density - 0.5 * sigmas * libm::erfc(sigmas / std::f64::consts::SQRT_2))
    };
    for [samples, step, lines, line_step] in [[width, 1, height, width], [height, width, width, 1]] {
        let span = sigma.ceil().min(samples as f64) as usize;
        for inward in 0..((3.0 * sigma) as usize).min((samples / 2).saturating_sub(span)) {
            let farther = inward + span;
            let share = (pushed(inward) / (span as f64 + pushed(farther) - pushed(inward))) as f32;
            for pair in [[inward, farther], [samples - 1 - inward, samples - 1 - farther]] {
                for line in 0..lines {
                    let [own, other] = pair.map(|sample| line * line_step + sample * step);
                    smooth.values[own] += share * (smooth.values[own] - smooth.values[other]);
                }
            }
        }
    }
    Ok(smooth)
}

/// Raises the ground by the `depth` of something that lies on it, and leaves that in a channel.
pub fn lay(terrain: &mut Terrain, channel: Channel, mut depth: Grid) -> Result<()> {
    // What the heights will round it to.
    depth.zip(&terrain.heights, |depth, ground| (ground + depth) - ground);
    super::leave(terrain, channel, depth.try_clone()?)?;
    terrain.heights.add(&depth);
    Ok(())
}
