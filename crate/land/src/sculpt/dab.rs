//! What one dab of each brush does to the ground. Every length is a share of the radius, never a count of samples.

use super::{Brush, Dab, Tool, Touch};
use crate::field::{gaussian, random};
use crate::operations::filter::terrace::Terrace;
use crate::operations::generate::noise::Noise;
use crate::operations::prelude::*;
use crate::operations::shape::{flatten::Flatten, hill::Hill, ramp::Ramp, reshape, stamp::Stamp};
use crate::operations::{AnyOperation, Blend, run_blended};
use crate::steps::finish;

/// A full-strength dab's rise, as a share of its radius.
const HILL_RISE: f64 = 0.09;
const RIDGE_RISE: f64 = 0.034;
const ROUGHNESS: f64 = 0.014;
const STAMP_RISE: f64 = 0.7;
const SMOOTHING: f64 = 0.12;

impl Brush {
    /// `dab` is the `index`th of a stroke that began with `start`.
    pub(super) fn press(
        &self,
        index: usize,
        dab: &Dab,
        start: &Dab,
        terrain: &mut Terrain,
        touch: Touch,
    ) -> Result<()> {
        let area = terrain.frame().around(dab.x, dab.y, self.radius);
        if self.roughness == 0.0 || area.is_empty() || !matches!(self.brush, Tool::Hill | Tool::Ridge) {
            return self.press_evenly(index, dab, start, terrain, touch);
        }
        let before = terrain.heights.crop(area)?;
        let bumps = Noise { persistence: 0.6, ..Noise::plain(5, 1.5 * self.radius, 3) }.over(terrain.frame(), area)?;
        self.press_evenly(index, dab, start, terrain, touch)?;
        for (index, row) in area.rows().enumerate() {
            let south = ((row as f64 * terrain.cell_size - dab.y) / self.radius) as f32;
            let (west, step) = (
                ((area.column as f64 * terrain.cell_size - dab.x) / self.radius) as f32,
                (terrain.cell_size / self.radius) as f32,
            );
            lanes::update(&mut terrain.heights.row_mut(row)[area.columns()], |at, height| {
                // Most of all toward the rim, which is what draws the coast.
                let east = lanes::counting(at) * step + west;
                let unevenness = (0.5 + 5.0 * lanes::min(east * east + south * south, splat(0.5))) * self.roughness;
                let old = before.lanes(at, index);
                old + (height - old) * lanes::rough_exp2(bumps.lanes(at, index) * unevenness)
            });
        }
        Ok(())
    }

    fn press_evenly(&self, index: usize, dab: &Dab, start: &Dab, terrain: &mut Terrain, touch: Touch) -> Result<()> {
        let (&Self { radius, falloff, outline, mode, form, .. }, &Dab { x, y, elevation, pressure }) = (self, dab);
        let (force, frame) = (self.force() * pressure, terrain.frame());
        let rise = |share: f64| (share * radius) as f32 * if self.invert { -force } else { force };
        let area = frame.around(x, y, radius);
        let changed = match self.brush {
            Tool::Hill => {
                // The bell does the fading. A wide taper would leave a ring where it begins.
                let (sigma, falloff) = (Some(radius * (0.5 - 0.26 * f64::from(falloff))), 0.25 * falloff);
                return lay(
                    &Hill { x, y, radius, height: rise(HILL_RISE), sigma, falloff, outline },
                    1.0,
                    terrain,
                    touch,
                );
            }
            Tool::Flatten => {
                return lay(&Flatten { x, y, radius, elevation, mode, falloff, outline }, force, terrain, touch);
            }
            Tool::Ramp => {
                let [from, to] = [start, dab].map(|&Dab { x, y, elevation, .. }| Point { x, y, elevation });
                let ramp = Ramp { from, to, radius, border: falloff };
                return ramp.check(frame).and_then(|()| lay(&ramp, self.force(), terrain, touch));
            }
            Tool::Stamp => {
                let height = rise(STAMP_RISE);
                let stamp = Stamp { form, image: None, x, y, radius, height, rotation: 0.0, aspect: 1.0, falloff };
                return lay(&stamp, 1.0, terrain, touch);
            }
            Tool::Ridge => return self.raise_crest(index, dab, rise(RIDGE_RISE), terrain, touch),
            Tool::Mask | Tool::Material => return Ok(()),
            _ if area.is_empty() => return Ok(()),
            Tool::Smooth => blurred(terrain, area, SMOOTHING * radius)?,
            Tool::Roughen => {
                // Fixed to the map, so that overlapping dabs deepen the same bumps instead of averaging out.
                let mut bumps = Noise::plain(7, 0.6 * radius, 4).over(frame, area)?;
                bumps.zip(&terrain.heights.crop(area)?, |bump, height| height + bump * (ROUGHNESS * radius) as f32);
                bumps
            }
            Tool::Terrace => {
                let (step, mut part) =
                    (self.step.unwrap_or(radius / 10.0), Terrain::of(terrain.heights.crop(area)?, 1.0));
                finish(Terrace { step: step as f32, sharpness: 0.2, offset: 0.0 }.run(&mut part, &Context::default()))?;
                part.heights
            }
            Tool::Erode => super::erode::worn(terrain, area, [x, y], radius)?,
        };
        touch(terrain, area)?;
        for (line, row) in changed.rows().zip(area.rows()) {
            let (west, south) = (area.column as f64 * frame.cell_size - x, row as f64 * frame.cell_size - y);
            lanes::update(&mut terrain.heights.row_mut(row)[area.columns()], |at, height| {
                let weight = self.weight(lanes::counting(at) * frame.cell_size as f32 + west as f32, south as f32);
                lanes::mix(height, lanes::load(line, at), weight * force)
            });
        }
        Ok(())
    }

    /// A spike whose copies along a line add up to a sharp crest with hollow flanks.
    fn raise_crest(&self, index: usize, dab: &Dab, rise: f32, terrain: &mut Terrain, touch: Touch) -> Result<()> {
        // Peaks and saddles alternate about once a radius.
        let (knot, between) = (index / 9, (index % 9) as f32 / 9.0);
        let swell = random::at(knot, 0, 3) * (1.0 - between) + random::at(knot + 1, 0, 3) * between;
        let (area, peak) = (terrain.frame().around(dab.x, dab.y, self.radius), rise * (1.0 + 0.45 * swell));
        let (scale, bluntness) = (1.0 / self.radius as f32, 0.4 - 0.4 * self.falloff + 0.1);
        touch(terrain, area)?;
        reshape(terrain, area, [dab.x, dab.y, self.radius], |east, south, height| {
            let out = lanes::saturate((east * east + south * south).sqrt() * scale);
            height + (1.0 - out) * (0.7 + bluntness) * peak / (out + bluntness)
        });
        Ok(())
    }
}

fn lay(shape: &dyn AnyOperation, strength: f32, terrain: &mut Terrain, touch: Touch) -> Result<()> {
    touch(terrain, shape.any_area(terrain.frame()))?;
    finish(run_blended(shape, &Blend::at(strength), terrain, &Context::default())).map(drop)
}

/// `area` of the terrain blurred by `sigma` metres, with the ground around it taken in.
fn blurred(terrain: &Terrain, area: Rectangle, sigma: f64) -> Result<Grid> {
    let cells = (sigma / terrain.cell_size).min(terrain.frame().size() as f64);
    let around = area.grown((3.0 * cells) as usize + 1, terrain.heights.whole());
    let mut heights = terrain.heights.crop(around)?;
    gaussian::blur(&mut heights, cells)?;
    heights.crop(Rectangle { column: area.column - around.column, row: area.row - around.row, ..area })
}
