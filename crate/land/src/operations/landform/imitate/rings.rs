//! Reads a round patch of ground at any place and turn, as the slopes along and between rings.

use std::f32::consts::TAU;

use crate::field::lanes::LANES;
use crate::operations::prelude::*;

/// Where a patch lies on some ground, in cells of the quilt.
#[derive(Clone, Copy)]
pub struct Placement {
    pub center: [f32; 2],
    /// The ways in which the patch's own east and south point there.
    pub east: [f32; 2],
    pub south: [f32; 2],
}

impl Placement {
    pub fn upright(center: [f32; 2]) -> Self {
        Self::facing(center, [1.0, 0.0], 1.0)
    }

    /// With a `hand` of −1 it is mirrored.
    pub fn facing(center: [f32; 2], [x, y]: [f32; 2], hand: f32) -> Self {
        let length = (x * x + y * y).sqrt();
        let [x, y] = if length > 0.0 { [x / length, y / length] } else { [1.0, 0.0] };
        Self { center, east: [x, y], south: [-y * hand, x * hand] }
    }

    /// How an upright patch must lie here, so that this placement falls on `other` within it.
    pub fn matched_to(self, other: Self) -> Self {
        let way =
            |axis: usize| [0, 1].map(|own| self.east[own] * other.east[axis] + self.south[own] * other.south[axis]);
        Self { center: self.center, east: way(0), south: way(1) }
    }
}

/// A grid that is read by places in cells of the quilt, whatever its own resolution.
pub struct Sheet {
    pub grid: Grid,
    /// Its own cells in one of the quilt's, across and down.
    density: [f32; 2],
}

impl Sheet {
    pub fn of(grid: Grid) -> Self {
        Self { grid, density: [1.0; 2] }
    }

    pub fn covering(grid: Grid, [width, height]: [f32; 2]) -> Self {
        Self { density: [(grid.width - 1) as f32 / width, (grid.height - 1) as f32 / height], grid }
    }

    #[inline(always)]
    fn locate(&self, Placement { center, east, south }: &Placement, x: f32x4, y: f32x4) -> [f32x4; 2] {
        [0, 1].map(|axis| (x * east[axis] + y * south[axis] + center[axis]) * self.density[axis])
    }

    /// At offsets from a patch's center.
    #[inline(never)]
    pub fn linear(&self, placement: &Placement, x: f32x4, y: f32x4) -> f32x4 {
        let [x, y] = self.locate(placement, x, y);
        self.grid.linear(x, y)
    }

    #[inline(never)]
    pub fn cubic(&self, placement: &Placement, x: f32x4, y: f32x4) -> f32x4 {
        let [x, y] = self.locate(placement, x, y);
        self.grid.cubic(x, y)
    }
}

pub struct Rings {
    /// The points in each ring: whole groups of lanes.
    spokes: usize,
    /// Ring by ring, from the inside out.
    offsets: Vec<[f32x4; 2]>,
    innermost: f32,
    gap: f32,
}

impl Rings {
    pub fn new(spokes: usize, count: usize, innermost: f32, gap: f32) -> Self {
        let group = |group: usize| {
            let radius = innermost + gap * (group * LANES / spokes) as f32;
            let angles = (lanes::counting(group * LANES % spokes) * (TAU / spokes as f32)).to_array();
            [libm::cosf, libm::sinf].map(|wave| f32x4::from_array(angles.map(wave)) * radius)
        };
        Self { spokes, offsets: (0..count * spokes / LANES).map(group).collect(), innermost, gap }
    }

    pub fn values(&self, sheet: &Sheet, placement: &Placement) -> Vec<f32x4> {
        self.offsets.iter().map(|&[x, y]| sheet.linear(placement, x, y)).collect()
    }

    /// The rise in one cell, outward and then clockwise, at each group of points but the innermost ring's.
    pub fn slopes(&self, sheet: &Sheet, placement: &Placement) -> Vec<f32x4> {
        let heights = self.values(sheet, placement);
        let groups = self.spokes / LANES;
        let mut slopes = Vec::with_capacity(2 * heights.len());
        for (index, (inner, ring)) in heights.chunks(groups).zip(heights[groups..].chunks(groups)).enumerate() {
            let arc = (self.innermost + self.gap * (index + 1) as f32) * TAU / self.spokes as f32;
            for (group, (&inner, &own)) in inner.iter().zip(ring).enumerate() {
                let [_, b, c, d] = own.to_array();
                let next = f32x4::from_array([b, c, d, ring.get(group + 1).unwrap_or(&ring[0]).to_array()[0]]);
                slopes.extend([(own - inner) * (1.0 / self.gap), (next - own) * (1.0 / arc)]);
            }
        }
        slopes
    }

    /// The rise in one cell, east and south, of the plane that fits best.
    pub fn tilt(&self, sheet: &Sheet, center: [f32; 2]) -> [f32; 2] {
        let heights = self.values(sheet, &Placement::upright(center));
        let middle = heights[0].to_array()[0];
        [0, 1].map(|axis| {
            let mut moment = f32x4::ZERO;
            let mut spread = f32x4::ZERO;
            for (offset, &height) in self.offsets.iter().zip(&heights) {
                moment += offset[axis] * (height - middle);
                spread += offset[axis] * offset[axis];
            }
            total(moment) / total(spread)
        })
    }
}

/// In an order that is the same on every platform.
#[inline(always)]
pub fn total(values: f32x4) -> f32 {
    let [a, b, c, d] = values.to_array();
    (a + b) + (c + d)
}

pub fn mean(values: &[f32x4]) -> f32 {
    total(values.iter().fold(f32x4::ZERO, |sum, &values| sum + values)) / (LANES * values.len()) as f32
}

pub fn mean_square(values: &[f32x4]) -> f32 {
    total(values.iter().fold(f32x4::ZERO, |sum, &values| sum + values * values)) / (LANES * values.len()) as f32
}
