//! Finds a cell's basin: a pit, or the outside, that it can reach without climbing.
//!
//! Any way down will do, as the pits that a cell under water can reach all lie in one lake.

use super::ways::{self, WAYS};
use crate::Result;
use crate::field::{filled, reserved};

const UNKNOWN: u32 = 0;
/// The basin of the border and the sea.
pub const OUTSIDE: u32 = 1;

pub struct Basins<'a> {
    is_land: &'a [bool],
    downhill: &'a [u8],
    steps: [u32; WAYS],
    of_cells: Vec<u32>,
    /// The lowest cell of each basin found so far. The entries up to [`OUTSIDE`] mean nothing.
    pub pits: Vec<u32>,
}

impl<'a> Basins<'a> {
    /// `downhill` must break ties, so that no two pits touch.
    pub fn new(is_land: &'a [bool], downhill: &'a [u8], width: usize) -> Result<Self> {
        let first_pit = OUTSIDE as usize + 1;
        let mut pits = reserved(first_pit + is_land.len() / 4)?;
        pits.resize(first_pit, 0);
        Ok(Self { is_land, downhill, steps: ways::steps(width), of_cells: filled(is_land.len(), UNKNOWN)?, pits })
    }

    #[inline(always)]
    fn below(&self, cell: usize) -> usize {
        ways::stepped(cell, self.steps[self.downhill[cell].trailing_zeros() as usize % WAYS])
    }

    /// Remembers the answer for each cell on the way, so that none is walked from twice.
    pub fn of(&mut self, start: usize) -> u32 {
        let mut end = start;
        while self.of_cells[end] == UNKNOWN && self.downhill[end] != 0 {
            end = self.below(end);
        }
        if !self.is_land[end] {
            self.of_cells[end] = OUTSIDE;
        } else if self.of_cells[end] == UNKNOWN {
            self.of_cells[end] = self.pits.len() as u32;
            self.pits.push(end as u32);
        }
        let basin = self.of_cells[end];
        let mut cell = start;
        while cell != end {
            self.of_cells[cell] = basin;
            cell = self.below(cell);
        }
        basin
    }
}
