//! Transverse ridges, as a wave whose phase is turned by a complex noise. Ridges fork where that noise is zero.
//!
//! Tricard and others, Procedural Phasor Noise (2019).

use super::super::weather::{Patterns, between, downwind, lower};
use super::{Dunes, REPOSE};
use crate::operations::prelude::*;

/// Each smaller set of ridges rides on those before: its spacing and height as shares, and its turn in degrees.
const RIDERS: [[f64; 3]; 2] = [[0.27, 0.15, 27.0], [0.07, 0.022, -14.0]];
/// In spacings: about the distance between forks, and the width of a crest's crescents.
const FORKS: f64 = 3.2;
const CRESCENTS: f64 = 1.25;
/// In spacings: how far crests swing, and how far a crescent's horns run ahead.
const SWING: f32 = 1.2;
const HORNS: f32 = 0.27;

/// One set of ridges over a tile.
struct Ridges {
    /// Heights as shares of a large dune's.
    heap: Grid,
    /// Falls to 0 at a fork.
    alive: Grid,
    /// Metres upwind of the next toe.
    to_toe: Grid,
    /// The share of the way from the last toe to the next.
    phase: Grid,
}

/// About 0 at the horns, where the noise is zero, and 1 in the middle of a crescent.
#[inline(always)]
fn horn(noise: f32x4) -> f32x4 {
    (noise * noise + 0.02).sqrt() * 1.9 - 0.3
}

fn ridges(patterns: Patterns, tile: Rectangle, set: u32, spacing: f64, wind: f64) -> Result<Ridges> {
    // One more sample to the east and the south, for the phase's slope.
    let wider = Rectangle { width: tile.width + 1, height: tile.height + 1, ..tile };
    // Exactly, as the slip faces would show the joints of an interpolation.
    let noise = |index: u32, wavelength: f64, octaves| {
        patterns.noise(10 * set + index, wavelength * spacing, octaves).over(patterns.frame, wider)
    };
    let real = noise(1, FORKS, 1)?;
    let imaginary = noise(2, FORKS, 1)?;
    let crescents = noise(3, CRESCENTS, 1)?;
    let mut turns = noise(4, 17.0, 3)?;
    let step = downwind(wind).map(|part| part / spacing);
    let corner = [tile.column, tile.row].map(|cells| cells as f64 * patterns.cell());
    let first = (corner[0] + patterns.offset[0]) * step[0] + (corner[1] + patterns.offset[1]) * step[1];
    let [east, south] = step.map(|step| (step * patterns.cell()) as f32);
    turns.update(|column, row, swing| {
        let fork = lanes::atan2(imaginary.lanes(column, row), real.lanes(column, row)) / std::f32::consts::TAU;
        let even = lanes::counting(column) * east + (row as f32 * south + first.fract() as f32);
        even + fork + SWING * swing + HORNS * horn(crescents.lanes(column, row))
    });
    let phase = Grid::from_lanes(tile.width, tile.height, |column, row| {
        turns.lanes(column, row) - turns.lanes(column, row).floor()
    })?;
    let to_toe = Grid::from_lanes(tile.width, tile.height, |column, row| {
        let change = |to: f32x4| {
            let change = to - turns.lanes(column, row);
            change - (change + 0.5).floor()
        };
        let across = change(turns.lanes(column + 1, row));
        let down = change(turns.lanes(column, row + 1));
        let least = 0.15 * (east * east + south * south);
        (1.0 - phase.lanes(column, row)) * patterns.cell() as f32 / (across * across + down * down + least).sqrt()
    })?;
    let mut alive = imaginary;
    alive.zip(&real, |imaginary, real| between((real * real + imaginary * imaginary).sqrt(), -0.04, 0.42));
    let mut heap = crescents;
    heap.zip(&real, |crescents, real| 0.66 + 0.45 * horn(crescents) + 0.3 * real);
    Ok(Ridges { heap, alive, to_toe, phase })
}

/// The depth of sand over a tile.
pub fn over(dunes: &Dunes, height: f32, patterns: Patterns, tile: Rectangle, supply: &Grid) -> Result<Grid> {
    let mut depth = Grid::new(tile.width, tile.height)?;
    if supply.range()[1] <= 0.25 {
        return Ok(depth);
    }
    let gap = 0.7 * REPOSE * patterns.cell() as f32;
    let sets = [[1.0, 1.0, 0.0], RIDERS[0], RIDERS[1]];
    for (set, [spacing, share, turn]) in sets.into_iter().enumerate().rev() {
        let spacing = spacing * dunes.spacing;
        let height = height * share as f32 * patterns.shown(0.6 * spacing);
        if height == 0.0 {
            continue;
        }
        let ridges = ridges(patterns, tile, set as u32, spacing, dunes.wind + turn)?;
        let patches = patterns.over(tile, 10 * set as u32 + 5, 7.0 * spacing, 1)?;
        depth.update(|column, row, riders| {
            let at = |grid: &Grid| grid.lanes(column, row);
            let supply = at(supply);
            let phase = at(&ridges.phase);
            let plenty = between(supply, 0.25, 0.5);
            // With less sand, bare ground opens up between the ridges.
            let bare = if set == 0 { 0.5 * between(supply, 0.85, 0.25) } else { splat(0.0) };
            let climb = lanes::max(phase - bare, splat(0.0)) / (0.9 - bare);
            let rise = climb * climb * (2.7 - 1.7 * climb);
            let size = if set == 0 {
                plenty * (0.6 + 0.6 * supply + 0.3 * at(&patches))
            } else {
                between(at(&patches), -0.5, 0.5)
            };
            let heap = height * size * at(&ridges.heap) * at(&ridges.alive) * rise;
            let heap = heap + riders * between(heap, 0.0, 0.35 * height);
            let face = REPOSE * at(&ridges.to_toe);
            // The toe and the brink are rounded by a cell, which keeps them from showing the grid's steps.
            let face = face * face / (face * face + 0.1 * gap * gap).sqrt();
            let saddle = 0.3 * height * size * (1.0 - at(&ridges.alive)) * (1.0 - 2.0 * bare);
            saddle + lanes::max(lower(heap, face, gap), 0.7 * lanes::min(heap, face))
        });
    }
    // Plentiful sand heaps up in broad swells beneath the ridges.
    let swells = patterns.over(tile, 6, 4.5 * dunes.spacing, 1)?;
    depth.update(|column, row, depth| {
        let swell = 1.0 + swells.lanes(column, row);
        depth + height * (0.1 + 0.6 * swell * swell) * between(supply.lanes(column, row), 0.5, 1.2)
    });
    Ok(depth)
}
