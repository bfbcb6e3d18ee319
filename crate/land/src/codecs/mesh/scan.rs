//! Finds the sample that lies farthest from a triangle.

use wide::{f32x4, i32x4};

use crate::field::Grid;
use crate::field::lanes::{self, LANES, splat};

/// In a triangle wider than this, it pays to work out where each row starts and ends.
const WIDE: i32 = 16;

/// A sample's row and column, in one word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Vertex(u32);

impl Vertex {
    #[inline(always)]
    pub fn new(column: i32, row: i32) -> Self {
        Self((row << 16 | column) as u32)
    }

    #[inline(always)]
    pub fn column(self) -> i32 {
        (self.0 & 0xffff) as i32
    }

    #[inline(always)]
    pub fn row(self) -> i32 {
        (self.0 >> 16) as i32
    }
}

/// Twice a triangle's area in cells: above zero if its corners run counter-clockwise on a map with north up.
#[inline(always)]
pub fn turn(a: Vertex, b: Vertex, c: Vertex) -> i32 {
    (b.row() - a.row()) * (c.column() - a.column()) - (b.column() - a.column()) * (c.row() - a.row())
}

/// The farthest sample in or on a triangle, and how far above or below it that lies, times its `stress`.
#[inline(always)]
pub fn farthest(heights: &Grid, stress: Option<&Grid>, [a, b, c]: [Vertex; 3]) -> (Vertex, f32) {
    let area = turn(a, b, c);
    // By Pick's theorem, half a cell holds no sample but its corners.
    if area == 1 {
        return (a, 0.0);
    }
    let west = a.column().min(b.column()).min(c.column());
    let east = a.column().max(b.column()).max(c.column());
    let north = a.row().min(b.row()).min(c.row());
    let south = a.row().max(b.row()).max(c.row());
    let height = |point: Vertex| heights.at(point.column() as usize, point.row() as usize);
    let base = height(a);
    let scale = 1.0 / area as f32;
    let rises = [splat((height(b) - base) * scale), splat((height(c) - base) * scale)];
    // Each corner's weight at a sample, times the area. All three are at least zero just in the triangle.
    let corner = Vertex::new(west, north);
    let mut weights = [turn(b, c, corner), turn(c, a, corner), turn(a, b, corner)];
    let across = [c.row() - b.row(), a.row() - c.row(), b.row() - a.row()];
    let down = [b.column() - c.column(), c.column() - a.column(), a.column() - b.column()];
    let counting = i32x4::from_array([0, 1, 2, 3]);
    let spread = |corner: usize| counting * i32x4::splat(across[corner]);
    let spreads = [spread(0), spread(1), spread(2)];
    let area = i32x4::splat(area);
    let mut errors = f32x4::ZERO;
    let mut places = i32x4::ZERO;
    for row in north..=south {
        let mut first = 0;
        let mut last = east - west;
        for corner in (0..3).filter(|_| east - west > WIDE) {
            match across[corner] {
                0 => {}
                1.. => first = first.max(-weights[corner] / across[corner]),
                _ => last = last.min(-weights[corner] / across[corner]),
            }
        }
        let start = row as usize * heights.width + west as usize;
        while first <= last {
            let weight = |corner: usize| i32x4::splat(weights[corner] + first * across[corner]) + spreads[corner];
            let of_a = weight(0);
            let of_b = weight(1);
            let of_c = weight(2);
            // A corner's own error is only rounding, and it must never be chosen again.
            let is_out = (of_a | of_b | of_c).simd_lt(i32x4::ZERO) | of_a.max(of_b).max(of_c).simd_eq(area);
            let rise = of_b.round_float() * rises[0] + of_c.round_float() * rises[1];
            let error = (lanes::load(&heights.values, start + first as usize) - base - rise).abs();
            let error = stress.map_or(error, |stress| error * lanes::load(&stress.values, start + first as usize));
            let error = error & bytemuck::cast::<_, f32x4>(!is_out);
            let is_farther: i32x4 = bytemuck::cast(error.simd_gt(errors));
            places = is_farther.select(i32x4::splat(Vertex::new(west + first, row).0 as i32), places);
            errors = lanes::max(errors, error);
            first += LANES as i32;
        }
        (0..3).for_each(|corner| weights[corner] += down[corner]);
    }
    let error = -lanes::least(-errors);
    let lane = errors.simd_eq(splat(error)).to_bitmask().trailing_zeros();
    (Vertex(places.to_array()[lane as usize % LANES] as u32 + lane), error)
}
