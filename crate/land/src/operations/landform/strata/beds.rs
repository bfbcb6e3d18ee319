//! An endless pile of beds of log-normal thickness, each soft below and hard on top.

use crate::field::random;
use crate::operations::prelude::*;

/// The pile repeats after so many steps, and a usual bed takes so many.
const STEPS: usize = 1024;
const STEPS_A_BED: f32 = 12.0;
/// The deviation of the logarithm of thickness.
const UNEVENNESS: f32 = 0.55;
/// The bed under level zero, in usual beds.
const CAP_THICKNESS: f32 = 1.5;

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
            let size = if is_cap { CAP_THICKNESS } else { libm::expf(UNEVENNESS * (a + b + c)) };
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
        Bed { thickness: steps / self.steps_a_metre, position: 1.0 - (step - first) / steps, hard_share, phase }
    }
}
