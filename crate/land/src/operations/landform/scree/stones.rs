//! What shows on scree only up close: ripples and boulders.

use super::Scree;
use crate::field::random::stream;
use crate::operations::generate::noise::Noise;
use crate::operations::landform::blocks::{Block, Draws, Scatter, turned};
use crate::operations::prelude::*;

/// The length of the largest ripples in sizes, and their height against that.
const RIPPLE_LENGTH: f64 = 0.22;
const RIPPLE_HEIGHT: f64 = 0.011;
/// The spacing of large, middling and small boulders, in sizes.
const BOULDER_SPACINGS: [f64; 3] = [0.1, 0.045, 0.02];
/// Boulders any closer than this many cells would be smaller than one.
const CLOSEST: f64 = 5.0;
/// The depth of a cone's toe, in sizes.
const TOE_DEPTH: f64 = 0.004;

pub struct Stones<'a> {
    pub scree: &'a Scree,
    pub frame: Frame,
    pub offset: [f64; 2],
}

impl Stones<'_> {
    pub fn ripple(&self, rubble: &mut Grid, strip: Rectangle) -> Result<()> {
        let wavelength = RIPPLE_LENGTH * self.scree.size;
        let cells = wavelength / self.frame.cell_size;
        if cells > 6.0 {
            let plain = Noise::plain(self.scree.seed, wavelength, ((cells / 1.2) as u32).ilog2().min(7));
            let noise = Noise { amplitude: (RIPPLE_HEIGHT * wavelength) as f32, persistence: 0.55, ..plain };
            // No ripple is deeper than the rubble.
            let per_depth = 0.1 / noise.amplitude;
            let ripples = noise.moved(self.offset).over(self.frame, strip)?;
            rubble.zip(&ripples, |depth, ripple| depth + ripple * lanes::saturate(depth * per_depth));
        }
        Ok(())
    }

    /// Boulders stand tallest on the thin toes, and are half buried higher up.
    pub fn strew(&self, rubble: &mut Grid, strip: Rectangle) -> Result<()> {
        let cell_size = self.frame.cell_size;
        let offset = self.offset.map(|metres| metres / cell_size);
        let mut boulders = Grid::new(strip.width, strip.height)?;
        let spacings = BOULDER_SPACINGS.map(|spacing| spacing * self.scree.size / cell_size);
        for (index, spacing) in spacings.into_iter().filter(|&spacing| spacing >= CLOSEST).enumerate() {
            let scatter = Scatter { seed: stream(self.scree.seed, index as u32), spacing, offset };
            scatter.each(strip, spacing, &mut |center, draws| {
                if draws[0] + 1.0 < self.scree.boulders {
                    self.boulder(center, spacing as f32, draws).draw(&mut boulders, strip);
                }
            });
        }
        let per_toe = (1.0 / (TOE_DEPTH * self.scree.size)) as f32;
        rubble.zip(&boulders, |depth, boulder| {
            let toes = depth * per_toe;
            depth + boulder * lanes::ease(4.0 * toes) * (0.25 + 0.75 * lanes::ease(1.3 - 0.25 * toes))
        });
        Ok(())
    }

    fn boulder(&self, center: [f32; 2], spacing: f32, draws: &Draws) -> Block {
        let [_, size, turn, other_turn, skew, east, south, left, right, ..] = *draws;
        let half_width = spacing * (0.065 + 0.04 * size * size * size);
        let shown = (2.0 * half_width - 1.2).clamp(0.0, 1.0);
        let rise = 0.9 * self.frame.cell_size as f32 * shown;
        Block {
            center,
            strike: turned(turned([1.0, 0.0], 2.0 * turn), 2.0 * other_turn),
            half_length: 1.5 * half_width,
            half_width,
            skew,
            bend: 0.0,
            height: rise * half_width,
            tilt: [east, south].map(|tilt| 0.4 * tilt * rise),
            bevels: [0.5 + 0.3 * left, 0.5 + 0.3 * right],
            roundness: 0.2,
        }
    }
}
