//! An endless pile of beds of log-normal thickness, each soft below and hard on top, and how it lies.

use super::Strata;
use crate::field::random;
use crate::operations::generate::noise::Noise;
use crate::operations::prelude::*;

/// The pile repeats after so many steps, and a usual bed takes so many.
const STEPS: usize = 1024;
const STEPS_A_BED: f32 = 12.0;
/// The deviation of the logarithm of thickness.
const UNEVENNESS: f32 = 0.55;
/// The thickest bed, and the one under level zero, in usual beds.
const THICKEST: f32 = 2.4;
const CAP_THICKNESS: f32 = 1.5;

/// The wavelength of folds, in thicknesses.
const FOLD_LENGTH: f64 = 40.0;

pub struct Pile {
    /// From the top down, each step's bed: its first step, its steps, its hard share and its phase.
    steps: Vec<f32x4>,
    steps_a_metre: f32,
}

/// The beds at four levels.
pub struct Bed {
    /// In metres.
    pub thickness: f32x4,
    /// How far up the bed the level lies, from 0 to 1.
    pub position: f32x4,
    pub hard_share: f32x4,
    /// From −1 to 1, so that no two beds thin out in the same places.
    pub phase: f32x4,
}

impl Pile {
    pub fn new(seed: u32, thickness: f64, hard_share: f32) -> Self {
        let mut steps = Vec::new();
        while steps.len() < STEPS {
            let first = steps.len();
            let [a, b, c, phase] = random::along_row(0, first, seed).to_array();
            let is_cap = first == 0;
            let size = if is_cap { CAP_THICKNESS } else { libm::expf(UNEVENNESS * (a + b + c)).min(THICKEST) };
            let end = (first + (size * STEPS_A_BED) as usize).min(STEPS);
            let hard = hard_share * (1.0 + if is_cap { 0.3 } else { 0.8 * random::at(4, first, seed) });
            steps.resize(end, f32x4::from_array([first as f32, (end - first) as f32, hard, phase]));
        }
        Self { steps, steps_a_metre: STEPS_A_BED / thickness as f32 }
    }

    #[inline(always)]
    pub fn at(&self, level: f32x4) -> Bed {
        let turns = level * (-self.steps_a_metre / STEPS as f32);
        let step = (turns - turns.floor()) * STEPS as f32;
        let step = lanes::min(step, splat(STEPS as f32 - 1e-3));
        let [a, b, c, d] = lanes::whole(step.floor()).to_array();
        let bed = |step: i32| self.steps[step as usize % STEPS];
        let [first, steps, hard_share, phase] = f32x4::transpose([bed(a), bed(b), bed(c), bed(d)]);
        Bed { thickness: steps * (1.0 / self.steps_a_metre), position: 1.0 - (step - first) / steps, hard_share, phase }
    }
}

/// Where the beds lie under a grid.
pub struct Bedding<'a> {
    pub strata: &'a Strata,
    pub frame: Frame,
    pub offset: [f64; 2],
    /// The place that the beds tilt about.
    pub middle: [f64; 2],
}

impl Bedding<'_> {
    /// With only the octaves that the grid can show.
    pub fn noise(&self, index: u32, wavelength: f64, octaves: u32, area: Rectangle) -> Result<Grid> {
        let shown = ((wavelength / self.frame.cell_size / 2.5) as u32).max(2).ilog2();
        let noise = Noise::plain(random::stream(self.strata.seed, index), wavelength, octaves.min(shown));
        Noise { persistence: 0.58, ..noise }.moved(self.offset).roughly_over(self.frame, area)
    }

    /// The level in the pile at height zero.
    pub fn base(&self, area: Rectangle) -> Result<Grid> {
        let Strata { dip, direction, folds, thickness, cap, .. } = *self.strata;
        let (sine, cosine) = libm::sincos(dip.to_radians());
        let (east, north) = libm::sincos(direction.to_radians());
        let cell_size = self.frame.cell_size;
        let corner = -sine * (east * self.middle[0] - north * self.middle[1]) - cosine * f64::from(cap);
        let across = (sine * east * cell_size) as f32;
        let mut base = self.noise(0, FOLD_LENGTH * thickness, 2, area)?;
        base.update(|column, row, fold| {
            let start = corner - sine * north * cell_size * (area.row + row) as f64;
            fold * folds + lanes::counting(area.column + column) * across + start as f32
        });
        Ok(base)
    }

    /// The level in the pile at each height.
    pub fn levels(&self, base: &Grid, heights: &Grid) -> Result<Grid> {
        let upright = libm::cos(self.strata.dip.to_radians()) as f32;
        let mut levels = base.try_clone()?;
        levels.zip(heights, |base, height| base + height * upright);
        Ok(levels)
    }
}
