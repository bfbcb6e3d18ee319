//! The kinds of lattice noise, each from about −1 to 1.
//!
//! A basis is split in three: what depends on x and a line of the lattice, what depends on y alone, and how
//! the two combine. Going down a column of the map, the first changes only where a lattice line is crossed,
//! and the second is the same for every column. So most samples cost only the third.

use wide::{f32x4, i32x4};

use crate::field::lanes::{self, lerp, splat};
use crate::field::random::{hash, signed};

/// These scale each basis to about ±1, and set how much of it is a value and how much a gradient.
const SIMPLEX_GRADIENT: f32 = 9.0;
const SIMPLEX_VALUE: f32 = 1.7;
const PERLIN_SCALE: f32 = 1.16;
const PERLIN_VALUE: f32 = 0.15;
/// The square of a triangle's height, so that a corner fades to nothing at the opposite side.
const SIMPLEX_REACH_SQUARED: f32 = 0.75;
/// How far a cellular point may lie from the middle of its cell.
const CELLULAR_JITTER: f32 = 0.45;

/// A position along one axis of the lattice.
#[derive(Clone, Copy, Default)]
pub struct Coordinate {
    pub cell: i32x4,
    pub fraction: f32x4,
}

impl Coordinate {
    #[inline(always)]
    pub fn moved(self, by: f32x4) -> Self {
        let position = self.fraction + by;
        let crossed = position.floor();
        Self { cell: self.cell + lanes::whole(crossed), fraction: position - crossed }
    }
}

/// The random bits at each lattice point.
#[derive(Clone, Copy)]
pub struct NoiseLattice {
    pub seed: u32,
    /// The cells after which each axis repeats.
    pub period: Option<[i32; 2]>,
}

impl NoiseLattice {
    /// Three numbers from −1 to 1.
    #[inline(always)]
    fn numbers(self, x: i32x4, y: i32x4) -> [f32x4; 3] {
        let repeat = |cell: i32x4, period: i32| {
            cell - lanes::whole(((cell.round_float() + 0.5) / period as f32).floor()) * i32x4::splat(period)
        };
        let (x, y) = self.period.map_or((x, y), |[across, down]| (repeat(x, across), repeat(y, down)));
        let bits = hash(x.cast_unsigned(), y.cast_unsigned(), self.seed);
        let bits = bits ^ (bits >> 16u32);
        [signed(bits), signed(bits << 11u32), signed(bits << 22u32)]
    }

    /// A gradient of length 1, and a value. With gradients alone the noise would be zero at every lattice point,
    /// and ridges would run straight along the lattice.
    #[inline(always)]
    fn plane(self, x: i32x4, y: i32x4) -> [f32x4; 3] {
        let [east, south, value] = self.numbers(x, y);
        // Points of a square crowd its diagonals; bending each coordinate toward zero evens the directions out.
        let east = east * (0.75 + 0.25 * east * east);
        let south = south * (0.75 + 0.25 * south * south);
        let scale = 1.0 / (east * east + south * south + 1e-12).sqrt();
        [east * scale, south * scale, value]
    }
}

/// `LINES` lattice lines reach each sample, half of them at or above it.
pub trait BasisFunction<const LINES: usize>: Sync {
    /// The distance between lattice lines, in wavelengths.
    const LINE_SPACING: f64 = 1.0;
    /// What is random about the points of a line that reach a cell.
    type Points: Copy;
    type Line: Copy + Default;
    type Weights: Copy + Default;

    /// Where `x` lies among a line's own cells.
    #[inline(always)]
    fn along(x: Coordinate, _line: i32x4) -> Coordinate {
        x
    }

    fn points(lattice: NoiseLattice, cell: i32x4, line: i32x4) -> Self::Points;
    fn line(points: &Self::Points, fraction: f32x4) -> Self::Line;
    fn weights(fraction: f32x4) -> Self::Weights;
    fn combine(lines: &[Self::Line; LINES], weights: &Self::Weights) -> f32x4;
}

/// Gradient noise on equilateral triangles. The lattice lies with one edge along x, every other line shifted by
/// half a cell (Gustavson and McEwan 2022), which lets it tile a rectangle.
pub struct Simplex;

#[derive(Clone, Copy, Default)]
pub struct Corner {
    /// The squared reach that is left after the distance along x.
    room: f32x4,
    /// The gradient's value level with the vertex, and its rise southward.
    value: f32x4,
    rise: f32x4,
}

impl BasisFunction<2> for Simplex {
    const LINE_SPACING: f64 = 0.866_025_403_784_438_6;
    type Points = [[f32x4; 3]; 2];
    type Line = [Corner; 2];
    /// For each line, the distance to it and that squared.
    type Weights = [[f32x4; 2]; 2];

    #[inline(always)]
    fn along(x: Coordinate, line: i32x4) -> Coordinate {
        x.moved((line & i32x4::ONE).round_float() * 0.5)
    }

    #[inline(always)]
    fn points(lattice: NoiseLattice, cell: i32x4, line: i32x4) -> Self::Points {
        let scaled = |[east, south, value]: [f32x4; 3]| {
            [SIMPLEX_GRADIENT * east, SIMPLEX_GRADIENT * south, SIMPLEX_VALUE * value]
        };
        [scaled(lattice.plane(cell, line)), scaled(lattice.plane(cell + 1, line))]
    }

    #[inline(always)]
    fn line(&[west, east]: &Self::Points, fraction: f32x4) -> Self::Line {
        let corner = |[east, south, value]: [f32x4; 3], offset: f32x4| Corner {
            room: SIMPLEX_REACH_SQUARED - offset * offset,
            value: east * offset + value,
            rise: south,
        };
        [corner(west, fraction), corner(east, fraction - 1.0)]
    }

    #[inline(always)]
    fn weights(fraction: f32x4) -> Self::Weights {
        [fraction, fraction - 1.0]
            .map(|lines| lines * Self::LINE_SPACING as f32)
            .map(|offset| [offset, offset * offset])
    }

    #[inline(always)]
    fn combine([north, south]: &[Self::Line; 2], [to_north, to_south]: &Self::Weights) -> f32x4 {
        let part = |corner: &Corner, &[offset, squared]: &[f32x4; 2]| {
            let falloff = lanes::max(corner.room - squared, splat(0.0));
            let falloff = falloff * falloff;
            falloff * falloff * (corner.value + corner.rise * offset)
        };
        (part(&north[0], to_north) + part(&north[1], to_north))
            + (part(&south[0], to_south) + part(&south[1], to_south))
    }
}

#[inline(always)]
fn quintic(t: f32x4) -> f32x4 {
    t * t * t * (t * (t * 6.0 - 15.0) + 10.0)
}

/// Gradient noise on squares (Perlin 2002).
pub struct Perlin;

impl BasisFunction<2> for Perlin {
    type Points = [[f32x4; 3]; 2];
    /// The value on the line, and its rise southward.
    type Line = [f32x4; 2];
    type Weights = [f32x4; 4];

    #[inline(always)]
    fn points(lattice: NoiseLattice, cell: i32x4, line: i32x4) -> Self::Points {
        [lattice.plane(cell, line), lattice.plane(cell + 1, line)]
    }

    #[inline(always)]
    fn line(&[west, east]: &Self::Points, fraction: f32x4) -> Self::Line {
        let share = quintic(fraction);
        let level = |[rise, _, value]: [f32x4; 3], offset: f32x4| rise * offset + PERLIN_VALUE * value;
        [lerp(level(west, fraction), level(east, fraction - 1.0), share), lerp(west[1], east[1], share)]
    }

    #[inline(always)]
    fn weights(fraction: f32x4) -> Self::Weights {
        let south = quintic(fraction) * PERLIN_SCALE;
        let north = PERLIN_SCALE - south;
        [north, north * fraction, south, south * (fraction - 1.0)]
    }

    #[inline(always)]
    fn combine([north, south]: &[Self::Line; 2], weights: &Self::Weights) -> f32x4 {
        (north[0] * weights[0] + north[1] * weights[1]) + (south[0] * weights[2] + south[1] * weights[3])
    }
}

/// Random heights under a cubic B-spline, which unlike interpolation leaves no level lines along the lattice.
pub struct ValueNoise;

impl BasisFunction<4> for ValueNoise {
    type Points = [f32x4; 4];
    type Line = f32x4;
    type Weights = [f32x4; 4];

    #[inline(always)]
    fn points(lattice: NoiseLattice, cell: i32x4, line: i32x4) -> Self::Points {
        let value = |step: i32| lattice.numbers(cell + step, line)[0];
        [value(-1), value(0), value(1), value(2)]
    }

    #[inline(always)]
    fn line(values: &Self::Points, fraction: f32x4) -> Self::Line {
        Self::combine(values, &Self::weights(fraction))
    }

    #[inline(always)]
    fn weights(t: f32x4) -> Self::Weights {
        let outer = |t: f32x4| t * t * t * (1.0 / 6.0);
        let inner = |t: f32x4| (0.5 * t - 1.0) * t * t + 2.0 / 3.0;
        [outer(1.0 - t), inner(t), inner(1.0 - t), outer(t)]
    }

    #[inline(always)]
    fn combine(lines: &[Self::Line; 4], weights: &Self::Weights) -> f32x4 {
        (lines[0] * weights[0] + lines[1] * weights[1]) + (lines[2] * weights[2] + lines[3] * weights[3])
    }
}

/// The distance to the nearest of one random point in each cell (Worley 1996).
pub struct Cellular;

impl BasisFunction<3> for Cellular {
    /// For three points, the offsets along x and y.
    type Points = [[f32x4; 2]; 3];
    /// For three points, the squared distance along x, and the offset along y.
    type Line = [[f32x4; 2]; 3];
    type Weights = [f32x4; 3];

    #[inline(always)]
    fn points(lattice: NoiseLattice, cell: i32x4, line: i32x4) -> Self::Points {
        let point = |step: i32| {
            let [east, south, _] = lattice.numbers(cell + step, line);
            [east * CELLULAR_JITTER + (step as f32 + 0.5), south * CELLULAR_JITTER]
        };
        [point(-1), point(0), point(1)]
    }

    #[inline(always)]
    fn line(&[a, b, c]: &Self::Points, fraction: f32x4) -> Self::Line {
        let seen = |[east, south]: [f32x4; 2]| [(east - fraction) * (east - fraction), south];
        [seen(a), seen(b), seen(c)]
    }

    #[inline(always)]
    fn weights(fraction: f32x4) -> Self::Weights {
        [-0.5 - fraction, 0.5 - fraction, 1.5 - fraction]
    }

    #[inline(always)]
    fn combine(lines: &[Self::Line; 3], weights: &Self::Weights) -> f32x4 {
        let squared = |line: usize, point: usize| {
            let down = lines[line][point][1] + weights[line];
            lines[line][point][0] + down * down
        };
        let nearest = |line: usize| lanes::min(lanes::min(squared(line, 0), squared(line, 1)), squared(line, 2));
        // No point outside these nine cells is nearer than 1, so the cap hides the search's edge.
        lanes::min(lanes::min(nearest(0), nearest(1)), lanes::min(nearest(2), splat(1.0))).sqrt() * 2.0 - 1.0
    }
}
