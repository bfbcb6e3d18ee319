//! Divides the land into farms, and each farm into rows of fields.

use wide::u32x4;

use super::{Parcels, Weights};
use crate::field::random::{hash, signed};
use crate::operations::prelude::*;

/// The distance from one farm to the next, in parcels.
const FARM: f32 = 5.0;
/// How far a farm's middle strays from that of its square, in sides. With more, the nine nearest would not do.
const STRAY: f32 = 0.38;
/// The tangent of the most that a farm's rows turn from the map's axes.
const TURN: f32 = 1.4;
/// In parcels: a row's width, and the mean and the spread of the lengths of the fields in it.
const ROW: f32 = 0.75;
const LENGTH: [f32; 2] = [1.4, 0.65];

/// The farm that four samples lie in. Lengths are in farms.
struct Farm {
    bits: u32x4,
    /// From its middle to the sample.
    offset: [f32x4; 2],
    to_border: f32x4,
}

/// A later draw from the same random bits, from −1 to 1.
fn draw(bits: u32x4, index: u32) -> f32x4 {
    signed(hash(bits, bits >> 16u32, index))
}

impl Parcels {
    /// The map's corner lies at `offset`.
    pub(super) fn weights(&self, cell_size: f64, area: Rectangle, offset: [f64; 2]) -> Result<Weights> {
        let pitch = f64::from(FARM) * self.size;
        // Whole squares are kept apart from the rest, which an f32 would blur far out in a world.
        let split = |samples: [usize; 4], offset: f64| {
            let places = samples.map(|sample| (offset + sample as f64 * cell_size) / pitch);
            let squares = places.map(|place| place.floor() as i64 as u32);
            (u32x4::from_array(squares), f32x4::from_array(places.map(|place| (place - place.floor()) as f32)))
        };
        let [cell, half_gap] = [cell_size, self.gap / 2.0].map(|metres| (metres / self.size) as f32);
        let weights = Grid::from_lanes(area.width, area.height, |column, row| {
            let east = split([0, 1, 2, 3].map(|lane| area.column + column + lane), offset[0]);
            let (bits, to_side) = self.farm(east, split([area.row + row; 4], offset[1])).parcel();
            // The share of the cell that the gap takes, so that one too narrow for the grid fades and does not break up.
            let far = lanes::min(to_side + cell / 2.0, splat(half_gap));
            let near = lanes::max(to_side - cell / 2.0, splat(-half_gap));
            let own = if self.varied { 0.5 + 0.5 * draw(bits, 1) } else { splat(1.0) };
            let is_taken = (0.5 + 0.5 * draw(bits, 2)).simd_le(self.coverage);
            is_taken & (own * (1.0 - lanes::saturate((far - near) / cell)))
        })?;
        Ok(Weights::of(weights))
    }

    fn farm(&self, (column, east): (u32x4, f32x4), (row, south): (u32x4, f32x4)) -> Farm {
        let around: [(u32x4, [f32x4; 2]); 9] = std::array::from_fn(|index| {
            let [across, down] = [index % 3, index / 3].map(|step| step as i32 - 1);
            let bits = hash(column + u32x4::splat(across as u32), row + u32x4::splat(down as u32), self.seed);
            let middle = |step: i32, bits| step as f32 + 0.5 + STRAY * signed(bits);
            (bits, [east - middle(across, bits), south - middle(down, bits << 12u32)])
        });
        let square = |[x, y]: [f32x4; 2]| x * x + y * y;
        let (bits, offset) = around.into_iter().fold(around[0], |(bits, offset), (other_bits, other)| {
            let is_nearer = square(other).simd_lt(square(offset));
            (is_nearer.select(other_bits, bits), [0, 1].map(|axis| is_nearer.select(other[axis], offset[axis])))
        });
        let to_border = around.into_iter().fold(splat(1.0), |least, (_, other)| {
            let apart = square([other[0] - offset[0], other[1] - offset[1]]).sqrt();
            apart.simd_gt(0.0).select(lanes::min(least, (square(other) - square(offset)) / (2.0 * apart)), least)
        });
        Farm { bits, offset, to_border }
    }
}

impl Farm {
    /// The random bits of the parcel, and how many parcels' sizes away its nearest side is.
    fn parcel(&self) -> (u32x4, f32x4) {
        let [x, y] = self.offset;
        let turn = TURN * draw(self.bits, 0);
        let scale = FARM / (1.0 + turn * turn).sqrt();
        let cut = |bits: u32x4, place: f32x4, length: f32x4| {
            let index = (place / length).floor();
            let within = place - index * length;
            (hash(bits, lanes::whole(index).cast_unsigned(), 0), lanes::min(within, length - within))
        };
        let (row, to_row) = cut(self.bits, scale * (y - turn * x), splat(ROW));
        let (bits, to_end) = cut(row, scale * (x + turn * y) + draw(row, 0), LENGTH[0] + LENGTH[1] * draw(row, 1));
        (bits, lanes::min(lanes::min(to_row, to_end), FARM * self.to_border))
    }
}
