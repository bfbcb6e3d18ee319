//! Sets of a cell's neighbors, as a bit for each in the order of [`neighbors`].

use std::array::from_fn;

use wide::f32x4;

use crate::Result;
use crate::analysis::drainage::neighbors;
use crate::field::filled;
use crate::field::lanes::LANES;

pub const WAYS: usize = 8;
/// How many different sets there are.
pub const SETS: usize = 1 << WAYS;
pub const AXES: u8 = 0b1111;
/// West, north and the two northern diagonals, which come before a cell in the grid.
const EARLIER: u8 = 0b1100_1100;

/// A cell's block is three rows of four, from its north-west neighbor. These are the bits of the cells in it.
pub const BLOCK: [[u8; LANES]; 3] = [[1 << 6, 1 << 3, 1 << 7, 0], [1 << 2, 0, 1 << 0, 0], [1 << 5, 1 << 1, 1 << 4, 0]];
/// How far the last block reaches past the end of the grid.
pub const OVERHANG: usize = 1;

/// The cells from the start of a cell's block to its end.
#[inline(always)]
pub fn block(cell: usize, width: usize) -> std::ops::Range<usize> {
    let first = cell - width - 1;
    first..first + 2 * width + LANES
}

/// What to add to a cell, with wrapping, to reach each neighbor.
pub fn steps(width: usize) -> [u32; WAYS] {
    let cell = width + 1;
    from_fn(|way| neighbors(cell, width).as_flattened()[way].wrapping_sub(cell) as u32)
}

#[inline(always)]
pub fn stepped(cell: usize, step: u32) -> usize {
    (cell as u32).wrapping_add(step) as usize
}

/// The set of those that pass `test`, among axes and diagonals.
#[inline(always)]
pub fn such_that([axes, diagonals]: [f32x4; 2], test: impl Fn(f32x4) -> f32x4) -> u8 {
    (test(axes).to_bitmask() | test(diagonals).to_bitmask() << LANES) as u8
}

/// The lower neighbors of each land cell. With `BREAKS_TIES`, the earlier of two level cells counts as lower.
pub fn downhill<const BREAKS_TIES: bool>(heights: &[f32], is_land: &[bool], width: usize) -> Result<Vec<u8>> {
    let mut downhill = filled(is_land.len(), 0)?;
    let first = width + 1;
    let count = is_land.len() - 2 * first;
    let own = &heights[first..][..count];
    let others: [&[f32]; WAYS] = from_fn(|way| &heights[neighbors(first, width).as_flattened()[way]..][..count]);
    let inside = &mut downhill[first..][..count];
    for cell in 0..count {
        let is_lower = |way: usize| {
            let wins_ties = BREAKS_TIES && EARLIER >> way & 1 != 0;
            if wins_ties { others[way][cell] <= own[cell] } else { others[way][cell] < own[cell] }
        };
        inside[cell] = (0..WAYS).rev().fold(0, |ways, way| 2 * ways + u32::from(is_lower(way))) as u8;
    }
    downhill.iter_mut().zip(is_land).for_each(|(ways, &is_land)| *ways = if is_land { *ways } else { 0 });
    Ok(downhill)
}
