//! Blocks of rock with flat faces, scattered in metres and drawn on a grid.

use wide::u32x4;

use crate::field::lanes::LANES;
use crate::field::random::{hash, signed};
use crate::operations::prelude::*;

/// No face is narrower than this many cells, or its edge would be a staircase.
const NARROWEST_FACE: f32 = 1.4;

/// How far a block's sides jog from joint to joint, in half widths.
const KINK: f32 = 0.2;

/// Numbers from −1 to 1 that belong to one place.
pub type Draws = [f32; 16];

/// One random place in each square of a lattice that is fixed to the ground.
pub struct Scatter {
    pub seed: u32,
    /// In cells.
    pub spacing: f64,
    /// Where the map's corner lies in the lattice, in cells.
    pub offset: [f64; 2],
}

impl Scatter {
    /// Visits the places within `reach` cells of an area, in the same order whatever the area. They are in cells.
    pub fn each(&self, area: Rectangle, reach: f64, visit: &mut dyn FnMut([f32; 2], &Draws)) {
        let squares = |first: usize, length: usize, offset: f64| {
            let square = |cells: f64| ((first as f64 + cells + offset) / self.spacing).floor() as i64;
            square(-reach)..square(length as f64 + reach) + 1
        };
        for row in squares(area.row, area.height, self.offset[1]) {
            for column in squares(area.column, area.width, self.offset[0]) {
                let own = hash(u32x4::splat(column as u32), u32x4::splat(row as u32), self.seed);
                let four = |first: u32| signed(hash(own ^ (own >> 16u32), u32x4::from_array([0, 1, 2, 3]) + first, 0));
                let draws: Draws = bytemuck::cast([four(0), four(4), four(8), four(12)]);
                let cells = |square: i64, axis: usize| {
                    ((square as f64 + 0.5 + 0.5 * f64::from(draws[14 + axis])) * self.spacing - self.offset[axis])
                        as f32
                };
                visit([cells(column, 0), cells(row, 1)], &draws);
            }
        }
    }
}

/// What lies between three pairs of joints, under a tilted top. Lengths are in cells, and heights in metres.
pub struct Block {
    pub center: [f32; 2],
    /// A unit vector along its length.
    pub strike: [f32; 2],
    pub half_length: f32,
    pub half_width: f32,
    /// How far its ends are from square, and how far it curves: each from −1 to 1.
    pub skew: f32,
    pub bend: f32,
    pub height: f32,
    /// The top's rise in a cell eastward and southward.
    pub tilt: [f32; 2],
    /// The share of the half width that each long side takes to reach the top.
    pub bevels: [f32; 2],
    /// From 0 for sharp edges to 1 for a smooth hump.
    pub roundness: f32,
}

/// A unit vector turned by about `angle` radians, for angles under one.
pub fn turned([east, south]: [f32; 2], angle: f32) -> [f32; 2] {
    let scale = 1.0 / (1.0 + angle * angle).sqrt();
    [(east - south * angle) * scale, (south + east * angle) * scale]
}

/// The samples of `area` within so many cells of a place along each axis, counted from the area's corner.
pub fn around(center: [f32; 2], reach: [f32; 2], area: Rectangle) -> Rectangle {
    let span = |axis: usize, first: usize, length: usize| {
        let sample = |cells: f32| ((center[axis] + cells).ceil() as usize).clamp(first, first + length) - first;
        (sample(-reach[axis]), sample(reach[axis]))
    };
    let (column, east) = span(0, area.column, area.width);
    let (row, south) = span(1, area.row, area.height);
    Rectangle { column, row, width: east - column, height: south - row }
}

/// Rises and falls between −1 and 1 in straight lines, once in each unit.
#[inline(always)]
pub fn zigzag(turns: f32x4) -> f32x4 {
    4.0 * (turns - turns.floor() - 0.5).abs() - 1.0
}

impl Block {
    /// Raises `relief`, which covers `area`, to the block. One of negative height is cut out of it instead.
    pub fn draw(&self, relief: &mut Grid, area: Rectangle) {
        let Self { center, strike: [east, south], half_length, half_width, .. } = *self;
        let breadth = (1.0 + 1.5 * KINK) * half_width + self.bend.abs() * half_length;
        let reach = |along: f32, across: f32| along.abs() * half_length + across.abs() * breadth;
        let covered = around(center, [reach(east, south), reach(south, east)], area);
        let height = self.height.abs().max(1e-20);
        let [left, right] = self.bevels.map(|bevel| height / (bevel * half_width).max(NARROWEST_FACE));
        let slant = self.skew.abs();
        let end = height / (0.5 * (self.bevels[0] + self.bevels[1]) * half_length * 0.7).max(NARROWEST_FACE);
        let bend = self.bend / half_length;
        let kinks = 0.25 / half_width;
        let run = 1.0 / south.abs().max(1e-3).copysign(south);
        let phase = 7.0 * self.skew;
        let foot = 0.12 * height;
        for row in covered.rows() {
            let y = (area.row + row) as f32 - center[1];
            // Only the part of the row that lies between its sides.
            let middle = [center[0] + y * east * run, center[1]];
            let span = around(middle, [breadth * run.abs(), 0.0], area);
            let line = relief.row_mut(row);
            for column in
                (span.column.max(covered.column)..span.columns().end.min(covered.columns().end)).step_by(LANES)
            {
                let x = lanes::counting(area.column + column) - center[0];
                let along = x * east + y * south;
                let jog = zigzag(along * kinks + phase) + 0.4 * zigzag(along * (3.3 * kinks) - phase);
                let across = y * east - x * south + along * along * bend + jog * (KINK * half_width);
                let sides = lanes::min((half_width + across) * left, (half_width - across) * right);
                // Each end is a blunt point, off center.
                let point = (across * (1.0 + slant) + along * (self.skew * half_width / half_length)).abs();
                let ends = (half_length - along.abs() - point * 0.5) * end;
                let top = x * self.tilt[0] + (y * self.tilt[1] + height);
                let block = lanes::max(lanes::min(lanes::min(sides, ends), top), f32x4::ZERO);
                let outward = along * along * (1.0 / (half_length * half_length))
                    + across * across * (1.0 / (half_width * half_width));
                let hump = lanes::max(1.0 - outward, f32x4::ZERO);
                let block = lanes::lerp(
                    block * lanes::min(block * (1.0 / foot), f32x4::ONE),
                    hump * hump * top,
                    splat(self.roundness),
                );
                let old = lanes::load(line, column);
                lanes::store(line, column, if self.height < 0.0 { old - block } else { lanes::max(old, block) });
            }
        }
    }
}
