//! Passes each cell's water on, once all the cells that drain to it have passed on theirs.

use std::array::from_fn;
use std::f32::consts::FRAC_1_SQRT_2;
use std::hint::black_box;

use wide::f32x4;

use super::queue::{NEVER, ONE_CALL, Queue};
use super::ways::{self, AXES, BLOCK, OVERHANG, SETS};
use crate::Result;
use crate::field::lanes::{LANES, splat};
use crate::field::reserved;

/// Added to every fall, so that level ways take a share too. A float holds its cube, and that of the greatest fall.
const LEAST_FALL: f32 = 1e-12;
/// Cells left in the queue when a row is done. With fewer, each has to wait for the sums of the one before.
const KEPT: usize = 8;
const FLOATS_IN_CACHE_LINE: usize = 16;

/// What drains through each cell, its own `rain` included. `surface` ends in an [`OVERHANG`].
pub fn gather(surface: &[f32], is_land: &[bool], downhill: &[u8], rain: f32, queue: &mut Queue) -> Result<Vec<f32>> {
    let width = queue.width;
    let count = is_land.len();
    count_waits(is_land, downhill, queue);
    let nearness = |bit: u8| if bit & AXES != 0 { 1.0 } else { FRAC_1_SQRT_2 };
    let weights: [[f32x4; 3]; SETS] =
        from_fn(|ways| BLOCK.map(|row| row.map(|bit| if ways as u8 & bit != 0 { nearness(bit) } else { 0.0 }).into()));
    // V8 would build constants afresh for each cell.
    let one = black_box(f32x4::ONE);
    let least_fall = black_box(splat(LEAST_FALL));

    let mut area = reserved(count + OVERHANG)?;
    // Opening one row at a time keeps the work in the cache.
    for start in (0..count).step_by(width) {
        let end = start + width;
        area.resize(count.min(end + width) + OVERHANG, rain);
        // Read in order, heights reach the cache much sooner than in the order that water takes.
        black_box(surface[end..area.len()].iter().step_by(FLOATS_IN_CACHE_LINE).sum::<f32>());
        let area = &mut area[..];
        queue.call_all(start..end);
        queue.serve(if end == count { 0 } else { KEPT }, |cell| {
            let ways = downhill[cell];
            let heights = &surface[ways::block(cell, width)];
            let own = row_of(heights, 1, width).shuffle_consts::<1, 1, 1, 1>();
            // Cubed slopes gather water into channels, yet let it spread on a smooth face.
            let shares: [f32x4; 3] = from_fn(|row| {
                let slope = (own - row_of(heights, row, width) + least_fall) * weights[ways as usize][row];
                slope * slope * slope
            });
            let areas = &mut area[ways::block(cell, width)];
            let four = shares[0] + shares[1] + shares[2];
            let pairs = four + four.shuffle_consts::<1, 0, 3, 2>();
            let scale = one / (pairs + pairs.shuffle_consts::<2, 3, 0, 1>());
            let parts = shares.map(|share| share * scale * areas[width + 1]);
            for (row, part) in parts.into_iter().enumerate() {
                let sum = row_of(areas, row, width) + part;
                areas[row * width..][..LANES].copy_from_slice(sum.as_array());
            }
            ways
        });
    }
    area.truncate(count);
    Ok(area)
}

/// Land waits for its row to open, and for each neighbor that drains to it.
fn count_waits(is_land: &[bool], downhill: &[u8], queue: &mut Queue) {
    for (wait, &is_land) in queue.waits.iter_mut().zip(is_land) {
        *wait = if is_land { ONE_CALL } else { NEVER };
    }
    let first = queue.width + 1;
    for (way, step) in ways::steps(queue.width).into_iter().enumerate() {
        for (wait, ways) in queue.waits[ways::stepped(first, step)..].iter_mut().zip(&downhill[first..]) {
            *wait += u8::from(ways & 1 << way != 0);
        }
    }
}

#[inline(always)]
fn row_of(block: &[f32], row: usize, width: usize) -> f32x4 {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&block[row * width..][..LANES]))
}
