//! A grid's border, run on outward with no step and no crease. It is blurred along its length by as much as it has
//! come, so nothing is drawn out into a stripe.

use wide::f32x4;

use crate::Result;
use crate::field::Grid;
use crate::field::lanes::{self, splat};
use crate::field::random::smooth;

/// The blur, against the distance from the border.
const SPREAD: f32 = 0.7;
/// As shares of the longer side: the most blur, which keeps a sea on one side from mixing with land on another; the
/// distance over which a slope levels off; and the farthest inward that a slope is measured.
const MOST_BLUR: f32 = 0.09;
const RUN_ON: f32 = 0.04;
const SLOPE_BASE: f32 = 0.01;

/// Short of that, it is measured over this share of the length that it is blurred along.
const BASE_A_STRIDE: f32 = 0.3;
/// In those blurs: how far what runs outward strays from a straight line, and the length of its bends.
const STRAYING: f32 = 1.5;
const BEND: f32 = 4.0;

/// Columns run clockwise from the north-west corner, with some repeated at each end. Each row is twice as blurred.
pub struct Border {
    values: Grid,
    slopes: Grid,
}

/// Where four samples lie, seen from a grid's border.
pub struct Outside {
    /// In cells.
    pub distance: f32x4,
    level: f32x4,
    /// How far a slope has carried the ground, in cells.
    run: f32x4,
    /// The columns to read for the east or west side and for the north or south one, and the second's share.
    columns: [f32x4; 2],
    share: f32x4,
}

fn longer_side(grid: &Grid) -> f32 {
    (grid.width.max(grid.height) - 1) as f32
}

/// The columns that are repeated at each end.
fn padding(grid: &Grid) -> usize {
    ((1.0 + STRAYING) * MOST_BLUR * longer_side(grid)) as usize + 3
}

/// The row of a [`Border`] that is blurred with this variance.
fn level_of(variance: f32x4) -> f32x4 {
    0.5 * lanes::rough_log2(1.0 + 3.0 * variance)
}

impl Outside {
    /// `x` and `y` are in cells from the corner of `grid`.
    pub fn new(grid: &Grid, x: f32x4, y: f32x4) -> Self {
        let [width, height] = [grid.width, grid.height].map(|side| (side - 1) as f32);
        let most = MOST_BLUR * longer_side(grid);
        let east = x - lanes::clamp(x, 0.0, width);
        let south = y - lanes::clamp(y, 0.0, height);
        let square = east * east + south * south;
        let distance = square.sqrt();
        let variance = SPREAD * SPREAD * square;
        let bend = lanes::clamp(smooth(x / (BEND * most), y / (BEND * most), 0), -1.0, 1.0);
        let stray = STRAYING * most * bend * lanes::ease(distance / (BEND * most));
        // Beyond a corner, each side reads on a little way round it.
        let [x, y] =
            [(x, east), (y, south)].map(|(place, beyond)| place - beyond + beyond * most / (most + beyond.abs()));
        let upright = east.simd_gt(0.0).select(width + y, 2.0 * (width + height) - y);
        let level = south.simd_gt(0.0).select(2.0 * width + height - x, x);
        Self {
            distance,
            level: level_of(variance / (1.0 + variance / (most * most))),
            run: distance / (1.0 + distance / (RUN_ON * longer_side(grid))),
            columns: [upright, level].map(|along| along + stray + padding(grid) as f32),
            share: south * south / lanes::max(square, splat(1e-12)),
        }
    }

    fn read(&self, table: &Grid) -> f32x4 {
        let side = |index: usize| table.cubic_call(self.columns[index], self.level);
        match (self.share.simd_le(0.0).all(), self.share.simd_ge(1.0).all()) {
            (true, _) => side(0),
            (_, true) => side(1),
            _ => lanes::mix(side(0), side(1), self.share),
        }
    }
}

impl Border {
    pub fn of(grid: &Grid) -> Result<Self> {
        Self::sampled(grid, &|x, y| grid.linear(x, y))
    }

    /// That of any values which lie on `grid`'s samples.
    pub fn sampled(grid: &Grid, value_at: &dyn Fn(f32x4, f32x4) -> f32x4) -> Result<Self> {
        let [width, height] = [grid.width, grid.height].map(|side| (side - 1) as f32);
        let count = 2 * (grid.width + grid.height - 2);
        let ring = |inset: f32| {
            let mut ring = vec![0.0; count];
            lanes::update(&mut ring, |at, _| {
                let walked = |from: f32, side: f32| lanes::clamp(lanes::counting(at) - from, 0.0, side);
                let x = walked(0.0, width) - walked(width + height, width);
                let y = walked(width, height) - walked(2.0 * width + height, height);
                let inward =
                    |place, side: f32| lanes::clamp(place, inset.min(side / 2.0), side - inset.min(side / 2.0));
                value_at(inward(x, width), inward(y, height))
            });
            ring
        };
        let most = MOST_BLUR * longer_side(grid);
        let levels = level_of(splat(most * most)).to_array()[0] as usize + 3;
        let padding = padding(grid);
        let mut values = Grid::new(count + 2 * padding, levels)?;
        let mut slopes = values.try_clone()?;
        let outer = ring(0.0);
        let lay = |table: &mut Grid, level: usize, ring: Vec<f32>| {
            let ring = (0..level).fold(ring, blurred);
            for (column, value) in table.row_mut(level).iter_mut().enumerate() {
                *value = ring[(column + count - padding % count) % count];
            }
        };
        let mut inner = (0.0, Vec::new());
        for level in 0..levels {
            let base = (BASE_A_STRIDE * (1 << level) as f32).min(SLOPE_BASE * longer_side(grid)).max(1.0);
            if inner.0 != base {
                inner = (base, ring(base));
            }
            let slope = outer.iter().zip(&inner.1).map(|(outer, inner)| (outer - inner) / base);
            lay(&mut slopes, level, slope.collect());
            lay(&mut values, level, outer.clone());
        }
        Ok(Self { values, slopes })
    }

    pub fn at(&self, outside: &Outside) -> f32x4 {
        self.level_at(outside) + outside.run * outside.read(&self.slopes)
    }

    /// Without its slope.
    pub fn level_at(&self, outside: &Outside) -> f32x4 {
        outside.read(&self.values)
    }
}

/// One step of the à trous wavelet transform. It is summed as differences, so that level ground stays exactly level.
fn blurred(ring: Vec<f32>, level: usize) -> Vec<f32> {
    let count = ring.len();
    let stride = (1 << level) % count;
    let blur = |(at, own): (usize, &f32)| {
        let pair = |apart: usize| (ring[(at + apart) % count] - own) + (ring[(at + 2 * count - apart) % count] - own);
        own + (4.0 * pair(stride) + pair(2 * stride)) / 16.0
    };
    ring.iter().enumerate().map(blur).collect()
}
