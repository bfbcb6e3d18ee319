//! What one dab of each brush does to the ground. Every length is a share of the radius, never a count of samples.

use super::{Brush, Dab, Tool, Touch};
use crate::field::{gaussian, random};
use crate::operations::filter::terrace::Terrace;
use crate::operations::generate::noise::Noise;
use crate::operations::prelude::*;
use crate::operations::shape::ramp::{Ends, Ramp};
use crate::operations::shape::{flatten::Flatten, hill::Hill, reshape, stamp::Stamp};
use crate::operations::{Blend, Runnable, run_blended};
use crate::steps::finish;

/// A full-strength dab's rise, as a share of its radius.
const HILL_RISE: f64 = 0.09;
const RIDGE_RISE: f64 = 0.034;
const ROUGHNESS: f64 = 0.014;
const STAMP_RISE: f64 = 0.7;
const SMOOTHING: f64 = 0.12;
/// A ridge's peaks and saddles alternate about once a radius.
const DABS_A_PEAK: usize = 9;
/// How far its peaks and saddles lie from its mean height, as a share of that.
const RIDGE_SWELL: f32 = 0.45;
/// In radii: the bumps of a rough hill or ridge, and those of the roughen brush.
const UNEVEN_WAVELENGTH: f64 = 1.5;
const ROUGHEN_WAVELENGTH: f64 = 0.6;
const UNEVEN_PERSISTENCE: f32 = 0.6;
/// How uneven a rough dab is at its center, and how fast that grows with the squared share of the way out.
const UNEVEN_CENTER: f32 = 0.5;
const UNEVEN_OUTWARD: f32 = 5.0;
/// A terrace brush with no step has this many benches in a rise of one radius.
const BENCHES_A_RADIUS: f64 = 10.0;
const BENCH_SHARPNESS: f32 = 0.2;

/// One dab, counted from the corner of the terrain that it is pressed into.
pub(super) struct PlacedDab<'a> {
    pub brush: &'a Brush,
    pub revision: u32,
    /// Its place in the stroke.
    pub index: usize,
    pub dab: Dab,
    /// The stroke's first dab.
    pub start: Dab,
    /// Where the terrain's corner lies in the brush's bumps. They are fixed to the ground, so that overlapping dabs
    /// deepen the same ones instead of averaging out.
    pub offset: [f64; 2],
}

impl PlacedDab<'_> {
    pub fn apply(&self, terrain: &mut Terrain, touch: Touch) -> Result<()> {
        let Brush { brush, radius, roughness, .. } = *self.brush;
        let area = self.area(terrain);
        if roughness == 0.0 || area.is_empty() || !matches!(brush, Tool::Hill | Tool::Ridge) {
            return self.apply_evenly(terrain, touch);
        }
        let before = terrain.heights.crop(area)?;
        let noise = Noise { persistence: UNEVEN_PERSISTENCE, ..Noise::plain(5, UNEVEN_WAVELENGTH * radius, 3) };
        let bumps = noise.moved(self.offset).over(terrain.frame(), area)?;
        self.apply_evenly(terrain, touch)?;
        let west = ((area.column as f64 * terrain.cell_size - self.dab.x) / radius) as f32;
        let step = (terrain.cell_size / radius) as f32;
        for (index, row) in area.rows().enumerate() {
            let south = ((row as f64 * terrain.cell_size - self.dab.y) / radius) as f32;
            lanes::update(&mut terrain.heights.row_mut(row)[area.columns()], |at, height| {
                // Most of all toward the rim, which is what draws the coast.
                let east = lanes::counting(at) * step + west;
                let outward = lanes::min(east * east + south * south, splat(0.5));
                let unevenness = (UNEVEN_CENTER + UNEVEN_OUTWARD * outward) * roughness;
                let old = before.lanes(at, index);
                old + (height - old) * lanes::rough_exp2(bumps.lanes(at, index) * unevenness)
            });
        }
        Ok(())
    }

    fn apply_evenly(&self, terrain: &mut Terrain, touch: Touch) -> Result<()> {
        let Brush { brush, radius, falloff, outline, mode, form, step, .. } = *self.brush;
        let Dab { x, y, elevation, .. } = self.dab;
        let frame = terrain.frame();
        let area = self.area(terrain);
        let changed = match brush {
            Tool::Hill => return lay(&self.hill(), 1.0, terrain, touch),
            Tool::Flatten => {
                return lay(&Flatten { x, y, radius, elevation, mode, falloff, outline }, self.force(), terrain, touch);
            }
            Tool::Ramp => {
                let [from, to] = [self.start, self.dab].map(|Dab { x, y, elevation, .. }| Point { x, y, elevation });
                let ends = if self.revision == 1 { Ends::Square } else { Ends::Round };
                let ramp = Ramp { from, to, radius, border: falloff, ends };
                ramp.check(frame)?;
                return lay(&ramp, self.brush.force(), terrain, touch);
            }
            Tool::Stamp => {
                let height = self.rise(STAMP_RISE);
                let stamp = Stamp { form, image: None, x, y, radius, height, rotation: 0.0, aspect: 1.0, falloff };
                return lay(&stamp, 1.0, terrain, touch);
            }
            Tool::Ridge => return self.raise_crest(terrain, touch),
            Tool::Mask | Tool::Material | Tool::Scatter | Tool::Hole => return Ok(()),
            _ if area.is_empty() => return Ok(()),
            Tool::Smooth => blurred(terrain, area, SMOOTHING * radius)?,
            Tool::Roughen => {
                let mut bumps = Noise::plain(7, ROUGHEN_WAVELENGTH * radius, 4).moved(self.offset).over(frame, area)?;
                bumps.zip(&terrain.heights.crop(area)?, |bump, height| height + bump * (ROUGHNESS * radius) as f32);
                bumps
            }
            Tool::Terrace => {
                let step = step.unwrap_or(radius / BENCHES_A_RADIUS) as f32;
                let terrace = Terrace { step, sharpness: BENCH_SHARPNESS, offset: 0.0 };
                let mut part = Terrain::of(terrain.heights.crop(area)?, 1.0);
                finish(terrace.run(&mut part, &Context::default()))?;
                part.heights
            }
            Tool::Erode => super::erode::worn(self, terrain, area)?,
        };
        touch(terrain, area)?;
        let west = (area.column as f64 * frame.cell_size - x) as f32;
        let force = self.force();
        for (line, row) in changed.rows().zip(area.rows()) {
            let south = (row as f64 * frame.cell_size - y) as f32;
            lanes::update(&mut terrain.heights.row_mut(row)[area.columns()], |at, height| {
                let weight = self.brush.weight(lanes::counting(at) * frame.cell_size as f32 + west, south);
                lanes::mix(height, lanes::load(line, at), weight * force)
            });
        }
        Ok(())
    }

    fn area(&self, terrain: &Terrain) -> Rectangle {
        terrain.frame().around(self.dab.x, self.dab.y, self.brush.radius)
    }

    fn force(&self) -> f32 {
        self.brush.force() * self.dab.pressure
    }

    /// In metres, from a share of the radius.
    fn rise(&self, share: f64) -> f32 {
        let force = if self.brush.invert { -self.force() } else { self.force() };
        (share * self.brush.radius) as f32 * force
    }

    /// The bell does the fading, and is narrower the more of it there is.
    fn hill(&self) -> Hill {
        let Brush { radius, falloff, outline, .. } = *self.brush;
        let fading = f64::from(falloff);
        let (width, falloff) = match self.revision {
            1 => (0.5 - 0.26 * fading, Some(0.25 * falloff)),
            _ => (0.24 + 0.76 * (1.0 - fading) * (1.0 - fading), None),
        };
        let Dab { x, y, .. } = self.dab;
        Hill { x, y, radius, height: self.rise(HILL_RISE), sigma: Some(radius * width), falloff, outline }
    }

    /// A spike whose copies along a line add up to a sharp crest with hollow flanks.
    fn raise_crest(&self, terrain: &mut Terrain, touch: Touch) -> Result<()> {
        let knot = self.index / DABS_A_PEAK;
        let between = (self.index % DABS_A_PEAK) as f32 / DABS_A_PEAK as f32;
        let swell = random::at(knot, 0, 3) * (1.0 - between) + random::at(knot + 1, 0, 3) * between;
        let peak = self.rise(RIDGE_RISE) * (1.0 + RIDGE_SWELL * swell);
        let scale = 1.0 / self.brush.radius as f32;
        let bluntness = 0.4 - 0.4 * self.brush.falloff + 0.1;
        let area = self.area(terrain);
        touch(terrain, area)?;
        reshape(terrain, area, [self.dab.x, self.dab.y, self.brush.radius], |east, south, height| {
            let out = lanes::saturate((east * east + south * south).sqrt() * scale);
            height + (1.0 - out) * (0.7 + bluntness) * peak / (out + bluntness)
        });
        Ok(())
    }
}

fn lay(shape: &dyn Runnable, strength: f32, terrain: &mut Terrain, touch: Touch) -> Result<()> {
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
