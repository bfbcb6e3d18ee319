//! Transverse ridges, as a wave whose phase is turned by a complex noise. Ridges fork where that noise is zero.
//!
//! Tricard and others, Procedural Phasor Noise (2019).

use std::f32::consts::TAU;

use super::super::weather::{Patterns, between, downwind, lower};
use super::{Dunes, REPOSE, brink_rounding};
use crate::operations::prelude::*;

/// Each set rides on the one before: its spacing and its height as shares, and its turn in degrees.
const SETS: [[f64; 3]; 3] = [[1.0, 1.0, 0.0], [0.26, 0.19, 20.0], [0.065, 0.022, -14.0]];
/// In spacings: about the distance between forks, and between the bends of a whole field.
const FORKS: f64 = 3.6;
const BENDS: f64 = 15.0;
/// In spacings: how far those bends swing, the width of a crescent, and how far its bowl bites into the ridge.
const SWING: f32 = 1.1;
const CRESCENT: f64 = 1.25;
const BITE: f32 = 0.3;
/// In degrees. It keeps the horns of one ridge from lining up with those of the next.
const STAGGER: f64 = 14.0;
/// The share of the bite by which the whole ridge bends. The rest is scooped out of it.
const BENT: f32 = 0.6;
/// The supplies at which ridges start, and have their full height.
const FIRST_RIDGES: f32 = 0.25;
const FULL_RIDGES: f32 = 0.5;

/// One set of ridges. Each grid has one more sample to the east and the south than the strip, for the phase's slope.
struct Ridges {
    /// Whole at each toe.
    turns: Grid,
    /// In spacings: 0 at a horn, and most in the middle of a crescent.
    bite: Grid,
    /// Falls to 0 at a fork.
    alive: Grid,
}

impl Ridges {
    fn new(patterns: Patterns, strip: Rectangle, set: u32, spacing: f64, wind: f64) -> Result<Self> {
        let wider = Rectangle { width: strip.width + 1, height: strip.height + 1, ..strip };
        // Exactly, as the slip faces would show the joints of an interpolation.
        let noise = |index: u32, wavelength: f64, octaves| {
            patterns.noise(10 * set + index, wavelength * spacing, octaves).over(patterns.frame, wider)
        };
        let mut real = noise(1, FORKS, 1)?;
        let imaginary = noise(2, FORKS, 1)?;
        let mut bite = noise(3, 1.7 * CRESCENT, 1)?;
        let mut turns = noise(4, BENDS, 2)?;
        let along = Ruler::new(patterns, strip, wind, spacing);
        let across = Ruler::new(patterns, strip, wind + 90.0 + STAGGER, CRESCENT * spacing);
        bite.update(|column, row, uneven| {
            let crescents = across.at(column, row) + 0.45 * uneven + 0.5 * imaginary.lanes(column, row);
            let share = crescents - crescents.floor();
            let arc = 4.0 * share * (1.0 - share);
            BITE * (arc * arc + 0.03).sqrt() * (0.85 + 0.45 * real.lanes(column, row))
        });
        turns.update(|column, row, bend| {
            let fork = lanes::atan2(imaginary.lanes(column, row), real.lanes(column, row)) * (1.0 / TAU);
            along.at(column, row) + fork + SWING * bend + bite.lanes(column, row)
        });
        real.zip(&imaginary, |real, imaginary| between((real * real + imaginary * imaginary).sqrt(), -0.04, 0.42));
        Ok(Self { turns, bite, alive: real })
    }

    /// The turns in one cell, straight across the ridge.
    #[inline(always)]
    fn rate(&self, column: usize, row: usize, least: f32) -> f32x4 {
        let change = |to: f32x4| {
            let change = to - self.turns.lanes(column, row);
            change - (change + 0.5).floor()
        };
        let across = change(self.turns.lanes(column + 1, row));
        let down = change(self.turns.lanes(column, row + 1));
        (across * across + down * down + least * least).sqrt()
    }
}

/// Counts lengths along a bearing, from the patterns' origin but for a whole number.
struct Ruler {
    first: f32,
    step: [f32; 2],
}

impl Ruler {
    fn new(patterns: Patterns, strip: Rectangle, bearing: f64, length: f64) -> Self {
        let [east, south] = downwind(bearing).map(|part| part / length);
        let x = strip.column as f64 * patterns.cell() + patterns.offset[0];
        let y = strip.row as f64 * patterns.cell() + patterns.offset[1];
        Self {
            first: (x * east + y * south).fract() as f32,
            step: [east, south].map(|part| (part * patterns.cell()) as f32),
        }
    }

    #[inline(always)]
    fn at(&self, column: usize, row: usize) -> f32x4 {
        lanes::counting(column) * self.step[0] + (row as f32 * self.step[1] + self.first)
    }
}

/// The depth of sand over a strip.
pub fn over(dunes: &Dunes, height: f32, patterns: Patterns, strip: Rectangle, supply: &Grid) -> Result<Grid> {
    let mut depth = Grid::new(strip.width, strip.height)?;
    if supply.range()[1] <= FIRST_RIDGES {
        return Ok(depth);
    }
    let cell = patterns.cell() as f32;
    let gap = brink_rounding(patterns);
    for (set, [spacing, share, turn]) in SETS.into_iter().enumerate().rev() {
        let spacing = spacing * dunes.spacing;
        let height = height * share as f32 * patterns.shown(0.4 * spacing);
        if height == 0.0 {
            continue;
        }
        let ridges = Ridges::new(patterns, strip, set as u32, spacing, dunes.wind + turn)?;
        let patches = patterns.over(strip, 10 * set as u32 + 5, 6.0 * spacing, 1)?;
        let least_rate = 0.25 * cell / spacing as f32;
        depth.update(|column, row, riders| {
            let at = |grid: &Grid| grid.lanes(column, row);
            let supply = at(supply);
            // With less sand, bare ground opens up between the ridges.
            let bare = if set == 0 { 0.42 * between(supply, 0.85, FIRST_RIDGES) } else { f32x4::ZERO };
            let size = match set {
                0 => between(supply, FIRST_RIDGES, FULL_RIDGES) * (0.6 + 0.6 * supply + 0.3 * at(&patches)),
                _ => between(at(&patches), -0.8, 0.5),
            };
            let scooped = (1.0 - BENT) * at(&ridges.bite);
            let turns = at(&ridges.turns) - scooped;
            let phase = turns - turns.floor();
            let climb = lanes::max(phase - bare, f32x4::ZERO) / (0.86 - bare);
            let rise = climb * climb * (2.7 - 1.7 * climb);
            let heap = height * size * at(&ridges.alive) * (0.36 + 0.72 / BITE * at(&ridges.bite)) * rise;
            let heap = heap + riders * between(heap, 0.0, 0.25 * height);
            let to_toe = lanes::max(1.0 - phase - scooped, f32x4::ZERO) * cell / ridges.rate(column, row, least_rate);
            let face = REPOSE * to_toe;
            let face = face * face / (face * face + 0.1 * gap * gap).sqrt();
            // Without this a fork would be a pit.
            let saddle = 0.3 * height * size * (1.0 - at(&ridges.alive)) * (1.0 - 2.0 * bare);
            saddle + lanes::max(lower(heap, face, gap), 0.7 * lanes::min(heap, face))
        });
    }
    // Plentiful sand heaps up in broad swells beneath the ridges.
    let swells = patterns.over(strip, 6, 4.5 * dunes.spacing, 1)?;
    depth.update(|column, row, depth| {
        let swell = 1.0 + swells.lanes(column, row);
        depth + height * (0.1 + 0.5 * swell * swell) * between(supply.lanes(column, row), FULL_RIDGES, 1.2)
    });
    Ok(depth)
}
