//! Fills each basin level with its spill, which is found by joining basins across their passes from the lowest up.

use super::basins::{Basins, OUTSIDE};
use super::passes::{self, Pass};
use super::ways::{self, OVERHANG};
use crate::Result;
use crate::analysis::flood::{entry, sorted};
use crate::field::{Grid, filled, reserved};

/// The level of a basin that has found no way out yet.
const CLOSED: f32 = f32::NEG_INFINITY;

/// The heights with a lake in each basin, so that all land has a way out that never climbs. [`OVERHANG`] follows them.
pub fn fill(heights: &Grid, is_land: &[bool]) -> Result<Vec<f32>> {
    let downhill = ways::downhill::<true>(&heights.values, is_land, heights.width)?;
    let mut basins = Basins::new(is_land, &downhill, heights.width)?;
    let passes = passes::find(heights, is_land, &downhill, &mut basins)?;
    let pits = basins.pits;
    let levels = levels(&passes, pits.len())?;

    let mut surface = reserved(is_land.len() + OVERHANG)?;
    surface.extend_from_slice(&heights.values);
    surface.extend([0.0; OVERHANG]);
    let mut pending = reserved(is_land.len())?;
    for (&pit, &level) in pits.iter().zip(&levels).skip(OUTSIDE as usize + 1) {
        pending.push(pit);
        raise(&mut surface, heights.width, level, &mut pending);
    }
    Ok(surface)
}

/// The height at which each of `count` basins spills to the outside.
fn levels(passes: &[Pass], count: usize) -> Result<Vec<f32>> {
    let mut entries = reserved(passes.len())?;
    entries.extend(passes.iter().enumerate().map(|(index, pass)| entry(pass.height, index)));
    let mut joined = reserved(count)?;
    joined.extend(0..count as u32);
    let mut levels = filled(count, CLOSED)?;
    levels[OUTSIDE as usize] = f32::MIN;
    for entry in sorted(entries)? {
        let pass = &passes[entry as u32 as usize];
        let [one, other] = pass.basins.map(|basin| leader(&mut joined, basin));
        match [levels[one] == CLOSED, levels[other] == CLOSED] {
            [true, true] => joined[one.max(other)] = one.min(other) as u32,
            [true, false] => levels[one] = pass.height,
            [false, true] => levels[other] = pass.height,
            [false, false] => {}
        }
    }
    // A basin is only ever joined to an earlier one.
    for basin in 0..count {
        levels[basin] = levels[joined[basin] as usize];
    }
    Ok(levels)
}

/// The basin that stands for all those joined to this one.
#[inline(always)]
fn leader(joined: &mut [u32], basin: u32) -> usize {
    let mut basin = basin as usize;
    while joined[basin] as usize != basin {
        joined[basin] = joined[joined[basin] as usize];
        basin = joined[basin] as usize;
    }
    basin
}

/// Raises to `level` all the lower ground that is joined to the `pending` cells, a stretch of a row at a time.
fn raise(surface: &mut [f32], width: usize, level: f32, pending: &mut Vec<u32>) {
    while let Some(cell) = pending.pop() {
        let cell = cell as usize;
        if surface[cell] >= level {
            continue;
        }
        let is_sunken = |height: &&f32| **height < level;
        let first = cell - surface[..cell].iter().rev().take_while(is_sunken).count();
        let end = cell + surface[cell..].iter().take_while(is_sunken).count();
        surface[first..end].fill(level);
        for start in [first - 1 - width, first - 1 + width] {
            let mut was_sunken = false;
            for (along, height) in surface[start..][..end - first + 2].iter().enumerate() {
                if is_sunken(&height) && !was_sunken {
                    pending.push((start + along) as u32);
                }
                was_sunken = is_sunken(&height);
            }
        }
    }
}
