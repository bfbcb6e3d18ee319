//! Orders the land from its outlets up, filling basins on the way: a priority flood (Barnes, Lehman and Mulla 2014).
//!
//! Nearly every cell has a lower neighbor and is reached at its own height. So the cells are sorted by height
//! first, which is much faster than a queue, and only those in basins ever wait in one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::SQRT_2;

use super::drainage::neighbors;
use crate::Result;
use crate::field::{Grid, filled, reserved};

const DRY: u8 = 0;
/// Passed over, because the water had not reached it when the flood rose past its height.
const SUNKEN: u8 = 1;
const QUEUED: u8 = 2;
const FLOODED: u8 = 4;

/// Sorts as the height does, then as the cell.
#[inline(always)]
pub fn entry(height: f32, cell: usize) -> u64 {
    let bits = height.to_bits();
    // A negative float has all its bits flipped, and any other only its sign.
    let flips = (bits as i32 >> 31) as u32 | 1 << 31;
    u64::from(bits ^ flips) << 32 | cell as u64
}

/// From 0.2 to 2.2, by a hash of the cell. An uneven rise makes water wander across flats.
#[inline(always)]
pub fn unevenness(cell: usize) -> f32 {
    let bits = (cell as u32).wrapping_mul(0x9e37_79b1).rotate_left(13).wrapping_mul(0x2c1b_3c6d);
    0.2 + (bits >> 24) as f32 / 128.0
}

/// A radix sort on the height's bits, which keeps equal heights in the order of their cells.
pub fn sorted(mut entries: Vec<u64>) -> Result<Vec<u64>> {
    const DIGIT: usize = 11;
    let digit = |entry: u64, pass: usize| (entry >> (32 + DIGIT * pass)) as usize % (1 << DIGIT);
    let mut counts = [[0_u32; 1 << DIGIT]; 3];
    let mut other = filled(entries.len(), 0)?;
    entries.iter().for_each(|&entry| (0..3).for_each(|pass| counts[pass][digit(entry, pass)] += 1));
    for (pass, places) in counts.iter_mut().enumerate() {
        let mut before = 0;
        for count in places.iter_mut() {
            before += std::mem::replace(count, before);
        }
        for &entry in &entries {
            let place = &mut places[digit(entry, pass)];
            other[*place as usize] = entry;
            *place += 1;
        }
        std::mem::swap(&mut entries, &mut other);
    }
    Ok(entries)
}

struct Flood {
    width: usize,
    flat_rise: f32,
    /// With a row of padding at each end, so that border cells have neighbors too.
    states: Vec<u8>,
    filled: Vec<f32>,
    queue: BinaryHeap<Reverse<u64>>,
}

impl Flood {
    /// The states of the 3×3 cells around one, combined.
    #[inline(always)]
    fn states_around(&self, cell: usize) -> u8 {
        let block = &self.states[cell..][..2 * self.width + 4];
        let three = |first: usize| u32::from_le_bytes(block[first..first + 4].try_into().expect("four states"));
        let all = three(0) | three(self.width) | three(2 * self.width);
        (all | all >> 8 | all >> 16) as u8
    }

    /// Floods a cell, and lets the water spill from it into sunken neighbors.
    #[inline(always)]
    fn reach(&mut self, cell: usize, around: u8) {
        self.states[cell + self.width + 1] = FLOODED;
        if around & SUNKEN != 0 {
            self.spill(cell);
        }
    }

    fn spill(&mut self, cell: usize) {
        let level = self.filled[cell];
        let padding = self.width + 1;
        for (ways, distance) in neighbors(cell + padding, self.width).into_iter().zip([1.0, SQRT_2]) {
            for padded in ways {
                if self.states[padded] == SUNKEN {
                    let next = padded - padding;
                    let rise = self.flat_rise * distance * unevenness(next);
                    self.filled[next] = (level + rise).max(level.next_up());
                    self.states[padded] = QUEUED;
                    self.queue.push(Reverse(entry(self.filled[next], next)));
                }
            }
        }
    }

    /// Floods the queued cells that lie below `limit`.
    #[inline(always)]
    fn empty_queue(&mut self, limit: u64, order: &mut Vec<u32>) {
        while let Some(&Reverse(lowest)) = self.queue.peek().filter(|lowest| lowest.0 < limit) {
            self.queue.pop();
            order.push(lowest as u32);
            self.reach(lowest as u32 as usize, SUNKEN);
        }
    }
}

/// The land cells in order, and the heights with basins filled. Each land cell ends up above a neighbor.
pub fn flood(heights: &Grid, is_land: &[bool], flat_rise: f32) -> Result<(Vec<u32>, Vec<f32>)> {
    let width = heights.width;
    let count = is_land.len();
    let mut flood = Flood {
        width,
        flat_rise,
        states: filled(count + 2 * width + 4, DRY)?,
        filled: heights.try_clone()?.values,
        queue: BinaryHeap::new(),
    };
    // Outlets count only where they touch land, which for a moment stands in the states.
    flood.states[width + 1..].iter_mut().zip(is_land).for_each(|(state, &is_land)| *state = is_land.into());
    let mut entries = reserved(count)?;
    let mut order = reserved(count)?;
    entries.extend(
        (0..count)
            .filter(|&cell| is_land[cell] || flood.states_around(cell) != 0)
            .map(|cell| entry(heights.values[cell], cell)),
    );
    flood.states.fill(DRY);

    for level in sorted(entries)?.chunk_by(|a, b| a >> 32 == b >> 32) {
        flood.empty_queue(level[0] >> 32 << 32, &mut order);
        // Cells of equal height cannot drain into each other, so all are judged before any is flooded.
        let cells = level.iter().map(|&entry| entry as u32 as usize);
        if let &[only] = level {
            let cell = only as u32 as usize;
            let around = flood.states_around(cell);
            if is_land[cell] && around & FLOODED == 0 {
                flood.states[cell + width + 1] = SUNKEN;
                continue;
            }
            order.extend(is_land[cell].then_some(cell as u32));
            flood.reach(cell, around);
        } else {
            for cell in cells.clone() {
                let is_sunken = is_land[cell] && flood.states_around(cell) & FLOODED == 0;
                flood.states[cell + width + 1] = if is_sunken { SUNKEN } else { DRY };
            }
            for cell in cells {
                if flood.states[cell + width + 1] == DRY {
                    order.extend(is_land[cell].then_some(cell as u32));
                    flood.reach(cell, flood.states_around(cell));
                }
            }
        }
    }
    flood.empty_queue(u64::MAX, &mut order);
    Ok((order, flood.filled))
}
