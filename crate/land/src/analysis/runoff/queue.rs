//! A queue that each cell joins once it has been called as often as it was waiting for.
//!
//! Which neighbors join is too hard for the processor to guess, so tables stand in for branches.

use std::array::from_fn;
use std::ops::Range;

use wide::{u8x16, u32x4};

use super::search::{RUN, matches, places};
use super::ways::{self, BLOCK, OVERHANG, SETS, WAYS};
use crate::Result;
use crate::field::filled;
use crate::field::lanes::LANES;

/// Not zero, so that later calls cannot borrow from the wait beside it.
const READY: u8 = 16;
/// The wait of a cell that joins at its first call.
pub const ONE_CALL: u8 = READY + 1;
/// The wait of a cell that is not to join.
pub const NEVER: u8 = 64;
/// Where each way lies in a [`BLOCK`].
const PLACES_IN_BLOCK: [u8; 16] = [6, 9, 4, 1, 10, 8, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0];

pub struct Queue {
    pub width: usize,
    /// For each cell, [`READY`] and the calls that it still needs.
    pub waits: Vec<u8>,
    cells: Vec<u32>,
    length: usize,
    /// For each set of ways, what calling them takes from each row of a block of waits.
    calls: [[u32; 3]; SETS],
    /// For each set of ways, the steps to them, and then padding.
    steps: [[u32; WAYS]; SETS],
}

impl Queue {
    pub fn new(width: usize, height: usize) -> Result<Self> {
        let calls = from_fn(|ways| BLOCK.map(|row| u32::from_le_bytes(row.map(|bit| u8::from(ways as u8 & bit != 0)))));
        let all_steps = ways::steps(width);
        let mut steps = [[0; WAYS]; SETS];
        for (ways, steps) in steps.iter_mut().enumerate() {
            steps.iter_mut().zip(places(ways as u32)).for_each(|(step, way)| *step = all_steps[way]);
        }
        let waits = filled(width * height + OVERHANG, NEVER)?;
        let cells = filled(width * height + WAYS, 0)?;
        Ok(Self { width, waits, cells, length: 0, calls, steps })
    }

    /// Calls a cell that waits for [`ONE_CALL`].
    #[inline(always)]
    pub fn admit(&mut self, cell: usize) {
        self.waits[cell] = READY;
        self.cells[self.length] = cell as u32;
        self.length += 1;
    }

    /// Calls each of `cells` once.
    pub fn call_all(&mut self, cells: Range<usize>) {
        self.waits[cells.clone()].iter_mut().for_each(|wait| *wait -= 1);
        for first in cells.clone().step_by(RUN) {
            places(matches(&self.waits[..cells.end], first, READY)).for_each(|place| self.admit(first + place));
        }
    }

    /// Visits cells in turn until only `kept` are left. `visit` gives the ways to the neighbors that a cell calls.
    #[inline(always)]
    pub fn serve(&mut self, kept: usize, mut visit: impl FnMut(usize) -> u8) {
        let width = self.width;
        let waits = &mut self.waits[..];
        let cells = &mut self.cells[..];
        let mut next = 0;
        let mut end = self.length;
        while next + kept < end {
            let cell = cells[next];
            next += 1;
            let called = visit(cell as usize);
            let block = &mut waits[ways::block(cell as usize, width)];
            let [north, middle, south] = from_fn(|row| {
                let four = &mut block[row * width..][..LANES];
                let left =
                    u32::from_le_bytes((*four).try_into().expect("four waits")) - self.calls[called as usize][row];
                four.copy_from_slice(&left.to_le_bytes());
                left.to_le()
            });
            let left = bytemuck::cast::<_, u8x16>([north, middle, south, south]).shuffle(PLACES_IN_BLOCK.into());
            let ready = left.simd_eq(u8x16::splat(READY)).to_bitmask() as u8 & called;
            let steps: [u32x4; 2] = bytemuck::cast(self.steps[ready as usize]);
            let joining = steps.map(|steps| steps + u32x4::splat(cell));
            cells[end..end + WAYS].copy_from_slice(bytemuck::cast_slice(&joining));
            end += ready.count_ones() as usize;
        }
        cells.copy_within(next..end, 0);
        self.length = end - next;
    }
}
