//! The arcs that a way can grow by.

use std::f32::consts::TAU;

use super::super::profile::ease;
use super::Limits;
use crate::operations::prelude::*;

pub const HEADINGS: usize = 48;
/// The turns that an arc can make, in headings. The last is most of a hairpin.
pub const TURNS: [i32; 11] = [0, 1, -1, 3, -3, 6, -6, 11, -11, 20, -20];
/// What a turn of one radian costs, in steps.
const TURN_COST: f32 = 2.0;

#[derive(Clone, Copy, Default)]
pub struct Arc {
    /// Four places along it, from its start. The last is its end.
    pub x: f32x4,
    pub y: f32x4,
    pub length: f32,
    /// The most that it can rise between two of those.
    pub rise: f32,
    pub cost: f32,
    pub heading: u8,
}

/// In radians from the east toward the south.
pub fn bearing(heading: usize) -> f32 {
    heading as f32 * TAU / HEADINGS as f32
}

/// From the start of an arc, to a share of the way along it.
pub fn place_on(heading: usize, turn: i32, length: f32, share: f32) -> [f32; 2] {
    let angle = turn as f32 * bearing(1);
    let chord = if turn == 0 { share * length } else { 2.0 * length / angle * libm::sinf(share * angle / 2.0) };
    let (south, east) = libm::sincosf(bearing(heading) + share * angle / 2.0);
    [chord * east, chord * south]
}

pub fn arc(heading: usize, turn: i32, limits: Limits, cell_size: f64) -> Arc {
    let angle = turn as f32 * bearing(1);
    let length = limits.step.max(limits.radius * angle.abs());
    let places = [0.25, 0.5, 0.75, 1.0].map(|share| place_on(heading, turn, length, share));
    let eased = ease((angle.abs() / length).into(), cell_size) / ease(0.0, cell_size);
    Arc {
        x: places.map(|place| place[0]).into(),
        y: places.map(|place| place[1]).into(),
        length,
        rise: limits.grade * eased as f32 * length / 4.0,
        cost: TURN_COST * limits.step * angle.abs() * (0.4 + angle.abs()),
        heading: (heading as i32 + turn).rem_euclid(HEADINGS as i32) as u8,
    }
}
