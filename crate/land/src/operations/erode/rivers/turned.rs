//! Grids laid over the map at an angle. Each step of `rivers` solves on its own, so none leaves its axes behind.

use crate::field::{filled, random};
use crate::operations::prelude::*;

/// Land goes on this many cells past the map's border, so that the border is not a rim of outlets.
const APRON: f32 = 3.0;
/// A map up to this size is one tile, in which every river is whole.
pub const LARGEST_WHOLE: usize = 300;
/// Larger maps are cut into tiles this far apart, which bounds memory and keeps the work in the cache.
const PITCH: usize = 200;
/// Neighboring tiles fade into each other over twice this many cells, and each goes on `MARGIN` farther.
const FADE: usize = 3;
const MARGIN: usize = 7;
/// The share of its slope at which falling ground goes on past the border.
const RUNOUT: f32 = 0.5;
const GOLDEN_STEP: f64 = 0.618_034;

pub struct TurnedTile {
    pub width: usize,
    pub height: usize,
    /// The map's last column and row.
    last: [f32; 2],
    /// Where the tile's first sample lies on the map.
    origin: [f32; 2],
    sine: f32,
    cosine: f32,
    pub is_whole: bool,
}

/// In radians. Golden-ratio steps around a quarter turn never come back near an earlier one.
pub fn angle(seed: u32, turns: usize) -> f64 {
    let share = f64::from(random::at(0, 0, seed)) + turns as f64 * GOLDEN_STEP;
    share.rem_euclid(1.0) * std::f64::consts::FRAC_PI_2
}

/// The tiles that cover a map at `angle` radians.
pub fn tiles(frame: Frame, angle: f64) -> Vec<TurnedTile> {
    let (sine, cosine) = libm::sincosf(angle as f32);
    let last = [frame.width, frame.height].map(|side| (side - 1) as f32);
    let half = last.map(|last| last / 2.0 + APRON);
    let is_whole = frame.size() <= LARGEST_WHOLE;
    // How far the map reaches from its middle along the turned axes, with a ring of outlets.
    let reach =
        [[cosine, sine], [sine, cosine]].map(|[a, b]| (half[0] * a.abs() + half[1] * b.abs()).ceil() as isize + 2);
    let tile = |[u, v]: [isize; 2], [width, height]: [usize; 2]| {
        let (u, v) = (u as f32, v as f32);
        let origin = [last[0] / 2.0 + u * cosine - v * sine, last[1] / 2.0 + u * sine + v * cosine];
        TurnedTile { width, height, last, origin, sine, cosine, is_whole }
    };
    if is_whole {
        return vec![tile(reach.map(|reach| -reach), reach.map(|reach| 2 * reach as usize + 1))];
    }
    let starts = |reach: isize| {
        (-reach - FADE as isize..reach + FADE as isize).step_by(PITCH).map(|start| start - (FADE + MARGIN) as isize)
    };
    let side = PITCH + 2 * (FADE + MARGIN) + 1;
    let all = starts(reach[1]).flat_map(|v| starts(reach[0]).map(move |u| tile([u, v], [side; 2])));
    all.filter(|tile| (0..tile.height).any(|row| !tile.on_map(row, 0.0).is_empty())).collect()
}

/// The whole numbers t below `count` for which `start + t · step` lies within `low..=high`.
fn span(start: f32, step: f32, [low, high]: [f32; 2], count: usize) -> std::ops::Range<usize> {
    let step = if step.abs() < 1e-9 { 1e-9 } else { step };
    let a = (low - start) / step;
    let b = (high - start) / step;
    (a.min(b).ceil() as usize).min(count)..((a.max(b).floor() + 1.0) as usize).min(count)
}

fn both(a: std::ops::Range<usize>, b: std::ops::Range<usize>) -> std::ops::Range<usize> {
    let start = a.start.max(b.start);
    start..a.end.min(b.end).max(start)
}

impl TurnedTile {
    fn row_start(&self, row: usize) -> [f32; 2] {
        [self.origin[0] - row as f32 * self.sine, self.origin[1] + row as f32 * self.cosine]
    }

    /// The columns of one of the tile's rows that lie within `margin` cells of the map.
    fn on_map(&self, row: usize, margin: f32) -> std::ops::Range<usize> {
        let [x, y] = self.row_start(row);
        let [east, south] = self.last.map(|last| [-margin, last + margin]);
        both(span(x, self.cosine, east, self.width), span(y, self.sine, south, self.width))
    }

    /// Everything is land but the sea, the tile's outer ring, and what lies past the apron.
    pub fn land(&self, heights: &Grid, sea: f32) -> Result<Vec<bool>> {
        let mut is_land = filled(self.width * self.height, false)?;
        for row in 1..self.height - 1 {
            for column in both(self.on_map(row, APRON), 1..self.width - 1) {
                is_land[row * self.width + column] = heights.at(column, row) > sea;
            }
        }
        Ok(is_land)
    }

    /// `read(x, y)` at each of the tile's samples that matters, given in the map's cells. The others are `rest`.
    #[inline(always)]
    fn gather(&self, rest: f32, read: impl Fn(f32x4, f32x4) -> f32x4) -> Result<Grid> {
        Grid::from_rows(self.width, self.height, |row, line| {
            let [x, y] = self.row_start(row);
            let columns = self.on_map(row, APRON + 2.0);
            line.fill(rest);
            let first = columns.start;
            lanes::update(&mut line[columns], |at, _| {
                read(x + lanes::counting(first + at) * self.cosine, y + lanes::counting(first + at) * self.sine)
            });
        })
    }

    /// Past the border falling ground goes on falling, so that valleys run out. Rising ground levels off, or it would
    /// dam them with a rim that no step could cut.
    pub fn heights(&self, map: &Grid) -> Result<Grid> {
        self.gather(map.values[0], |x, y| {
            let near_x = lanes::clamp(x, 0.0, self.last[0]);
            let near_y = lanes::clamp(y, 0.0, self.last[1]);
            let height = map.cubic(x, y);
            if (x.simd_eq(near_x) & y.simd_eq(near_y)).all() {
                height
            } else {
                let mirrored = map.cubic(2.0 * near_x - x, 2.0 * near_y - y);
                height + RUNOUT * lanes::min(height - mirrored, f32x4::ZERO)
            }
        })
    }

    /// A smooth field that covers the map at any resolution.
    pub fn field(&self, field: &Grid) -> Result<Grid> {
        let scale = [(field.width - 1) as f32 / self.last[0], (field.height - 1) as f32 / self.last[1]];
        self.gather(0.0, |x, y| field.linear(x * scale[0], y * scale[1]))
    }

    /// Calls `visit(cell, the field's value there)` for the ring of cells just inside the tile's own outlets.
    pub fn along_edge(&self, field: &Grid, mut visit: impl FnMut(usize, f32)) {
        let (right, bottom) = (self.width - 2, self.height - 2);
        let ring = (1..right)
            .flat_map(|column| [(column, 1), (column + 1, bottom)])
            .chain((1..bottom).flat_map(|row| [(1, row + 1), (right, row)]));
        for (column, row) in ring {
            let [x, y] = self.row_start(row);
            let x = (x + column as f32 * self.cosine) / self.last[0];
            let y = (y + column as f32 * self.sine) / self.last[1];
            if (0.0..=1.0).contains(&x) && (0.0..=1.0).contains(&y) {
                let value = field.linear(splat(x * (field.width - 1) as f32), splat(y * (field.height - 1) as f32));
                visit(row * self.width + column, value.to_array()[0]);
            }
        }
    }

    /// Adds the tile's `values` to rows of the map, from row `top` on, fading them where tiles overlap.
    pub fn add_to(&self, top: usize, rows: &mut [f32], values: &Grid) {
        let edge = if self.is_whole { 0.0 } else { MARGIN as f32 };
        let [across, down] = [self.width, self.height].map(|side| [edge, (side - 1) as f32 - edge]);
        let fade = |place: f32x4, [first, last]: [f32; 2]| {
            lanes::ease(lanes::min(place - first, last - place) * (0.5 / FADE as f32))
        };
        let width = self.last[0] as usize + 1;
        // No angle takes the tile farther than this from its origin.
        let is_near = |row: usize| (row as f32 - self.origin[1]).abs() <= (self.width + self.height) as f32;
        for (row, line) in (top..).zip(rows.chunks_exact_mut(width)).filter(|&(row, _)| is_near(row)) {
            let (east, south) = (-self.origin[0], row as f32 - self.origin[1]);
            let u = east * self.cosine + south * self.sine;
            let v = south * self.cosine - east * self.sine;
            let columns = both(span(u, self.cosine, across, width), span(v, -self.sine, down, width));
            let first = columns.start;
            lanes::update(&mut line[columns], |at, sum| {
                let u = u + lanes::counting(first + at) * self.cosine;
                let v = v - lanes::counting(first + at) * self.sine;
                let value = values.cubic(u, v);
                let share = if self.is_whole { f32x4::ONE } else { fade(u, across) * fade(v, down) };
                sum + value * share
            });
        }
    }
}
