//! Leads water across level ground, by searching outwards from the places where it can leave.

use std::f32::consts::SQRT_2;

use wide::f32x4;

use super::queue::{NEVER, ONE_CALL, Queue};
use super::search::{RUN, matches, places};
use super::ways;
use crate::Result;
use crate::analysis::drainage::around;
use crate::analysis::flood::unevenness;
use crate::field::filled;
use crate::field::lanes::{self, splat};

/// Water also takes ways that are longer than the shortest by up to this share of a step.
const DETOUR: f32 = 0.4;

/// Gives ways to all the land that has none in `downhill`. They lead to level neighbors, and never in a circle.
pub fn cross(surface: &[f32], is_land: &[bool], downhill: &mut [u8], queue: &mut Queue) -> Result<()> {
    for (wait, (&is_land, &ways)) in queue.waits.iter_mut().zip(is_land.iter().zip(&*downhill)) {
        *wait = if is_land & (ways == 0) { ONE_CALL } else { NEVER };
    }
    admit_exits(surface, downhill, queue);

    let width = queue.width;
    let mut distances = filled(is_land.len(), f32::INFINITY)?;
    queue.serve(0, |cell| {
        let step = unevenness(cell);
        if downhill[cell] == 0 {
            let [axes, diagonals] = around(&distances, cell, width);
            let routes = [axes + step, diagonals + step * SQRT_2];
            let shortest = lanes::least(lanes::min(routes[0], routes[1]));
            distances[cell] = shortest;
            downhill[cell] = ways::such_that(routes, |route| route.simd_le(splat(shortest + DETOUR * step)));
        } else {
            distances[cell] = step;
        }
        u8::MAX
    });
    Ok(())
}

/// Gives ways to the flat cells that are level with a neighbor that drains, and queues them.
fn admit_exits(surface: &[f32], downhill: &mut [u8], queue: &mut Queue) {
    let steps = ways::steps(queue.width);
    for first in (queue.width + 1..downhill.len()).step_by(RUN) {
        let flat = matches(&queue.waits, first, ONE_CALL);
        if flat == 0 {
            continue;
        }
        let draining = steps.map(|step| matches(&queue.waits, ways::stepped(first, step), NEVER));
        let shore = flat & draining.iter().fold(0, |any, bits| any | bits);
        for place in places(shore) {
            let cell = first + place;
            let is_level = |other: f32x4| other.simd_eq(splat(surface[cell]));
            let level = ways::such_that(around(surface, cell, queue.width), is_level);
            let drains = ways::such_that(bytemuck::cast(draining), |bits| has_bit(bits, place));
            if level & drains != 0 {
                downhill[cell] = level & drains;
                queue.admit(cell);
            }
        }
    }
}

/// Moves one bit of each lane to its sign, which is all that a bitmask reads.
#[inline(always)]
fn has_bit(bits: f32x4, place: usize) -> f32x4 {
    f32x4::from_bits(bits.to_bits() << (u32::BITS - 1 - place as u32))
}
