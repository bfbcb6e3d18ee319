//! Blocks of rock with flat faces, scattered in metres and drawn on a grid.

use wide::u32x4;

use super::rock::zigzag;
use crate::field::lanes::{LANES, higher};
use crate::field::random::{hash, signed};
use crate::operations::prelude::*;

/// No face is narrower than this many cells, or its edge would be a staircase.
const NARROWEST_FACE: f32 = 1.4;

/// How far a block's sides jog from joint to joint, in half widths.
const KINK: f32 = 0.4;
/// The share of a block's height over which its foot curves out into the ground.
const FOOT: f32 = 0.12;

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

/// A unit vector turned by the angle whose tangent is given.
pub fn turned([east, south]: [f32; 2], tangent: f32) -> [f32; 2] {
    let scale = 1.0 / (1.0 + tangent * tangent).sqrt();
    [(east - south * tangent) * scale, (south + east * tangent) * scale]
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

impl Block {
    /// Raises `relief`, which covers `area`, to the block. One of negative height is cut out of it instead.
    pub fn draw(&self, relief: &mut Grid, area: Rectangle) {
        let Self { center, strike: [east, south], half_length, half_width, roundness, .. } = *self;
        // A small block has no room to jog.
        let kink = KINK * (half_width - 2.5).clamp(0.0, 0.5 * half_width);
        let breadth = half_width + 1.4 * kink + 0.5 * self.bend.abs() * half_length;
        let reach = |along: f32, across: f32| along.abs() * half_length + across.abs() * breadth;
        let covered = around(center, [reach(east, south), reach(south, east)], area);
        let height = higher(self.height.abs(), 1e-20);
        let steepness = |face: f32| splat(height / higher(face, NARROWEST_FACE));
        let left = steepness(self.bevels[0] * half_width);
        let right = steepness(self.bevels[1] * half_width);
        let end = steepness(0.35 * (self.bevels[0] + self.bevels[1]) * half_length);
        let bend = self.bend / half_length;
        let kinks = 0.25 / half_width;
        let phase = 7.0 * self.skew;
        let point_across = 0.5 + 0.5 * self.skew.abs();
        let point_along = 0.5 * self.skew * half_width / half_length;
        let per_foot = 1.0 / (FOOT * height);
        let per_length = 1.0 / half_length;
        let per_width = 1.0 / half_width;
        let run = |part: f32| 1.0 / higher(part.abs(), 1e-3).copysign(part);
        let [run_east, run_south] = [run(east), run(south)];
        let corner = area.column as f32 - center[0];
        for row in covered.rows() {
            let y = (area.row + row) as f32 - center[1];
            // The part of the row that lies between its sides, and between its ends.
            let middles = f32x4::from_array([y * east * run_south, -y * south * run_east, 0.0, 0.0]) - corner;
            let halves = f32x4::from_array([breadth * run_south, half_length * run_east, 0.0, 0.0]).abs();
            let columns = |x: f32x4| lanes::whole(lanes::clamp(x.ceil(), 0.0, area.width as f32)).to_array();
            let [first, other_first, ..] = columns(middles - halves);
            let [last, other_last, ..] = columns(middles + halves);
            let mut column = first.max(other_first) as usize;
            let mut x = lanes::counting(column) + corner;
            let line = relief.row_mut(row);
            while column < last.min(other_last) as usize {
                let along = x * east + y * south;
                let mut across = y * east - x * south + (along * along * bend - 0.5 * self.bend * half_length);
                if kink > 0.0 {
                    across += (zigzag(along * kinks + phase) + 0.4 * zigzag(along * (3.3 * kinks) - phase)) * kink;
                }
                let top = lanes::max(x * self.tilt[0] + (y * self.tilt[1] + height), f32x4::ZERO);
                let mut block = f32x4::ZERO;
                if roundness < 1.0 {
                    let sides = lanes::min((half_width + across) * left, (half_width - across) * right);
                    // Each end is a blunt point, off center.
                    let ends = (half_length - along.abs() - (across * point_across + along * point_along).abs()) * end;
                    let faces = lanes::max(lanes::min(lanes::min(sides, ends), top), f32x4::ZERO);
                    block = lanes::min(faces, faces * faces * per_foot);
                }
                if roundness > 0.0 {
                    let [along, across] = [along * per_length, across * per_width];
                    let hump = lanes::max(1.0 - along * along - across * across, f32x4::ZERO);
                    block = lanes::lerp(block, hump * hump * top, splat(roundness));
                }
                let old = lanes::load(line, column);
                lanes::store(line, column, if self.height < 0.0 { old - block } else { lanes::max(old, block) });
                column += LANES;
                x += splat(LANES as f32);
            }
        }
    }
}
