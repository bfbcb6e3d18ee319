//! Where water goes: a priority flood (Barnes, Lehman and Mulla 2014), then flow shared among lower neighbors.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::FRAC_1_SQRT_2;

use wide::f32x4;

use crate::Result;
use crate::field::lanes::{self, splat};
use crate::field::{Grid, Terrain, filled, reserved};

/// The least slope of a filled basin.
const FLAT_SLOPE: f32 = 2e-4;

pub struct Drainage {
    /// The land cells, each after every cell that it drains to.
    pub order: Vec<u32>,
    /// The heights with each basin filled to its spill.
    pub filled: Vec<f32>,
    /// The number of cells that drain through each.
    pub area: Vec<f32>,
}

/// A cell's neighbors east, south, west and north, then the diagonal clockwise from each.
#[inline(always)]
pub fn neighbors(cell: usize, width: usize) -> [[usize; 4]; 2] {
    let (north, south) = (cell - width, cell + width);
    [[cell + 1, south, cell - 1, north], [south + 1, south - 1, north - 1, north + 1]]
}

/// The values at [`neighbors`].
#[inline(always)]
pub fn around(values: &[f32], cell: usize, width: usize) -> [f32x4; 2] {
    let three = |middle: usize| -> [f32; 3] { values[middle - 1..middle + 2].try_into().expect("three values") };
    let ([a, b, c], [d, _, f], [g, h, i]) = (three(cell - width), three(cell), three(cell + width));
    [f32x4::from_array([f, h, d, b]), f32x4::from_array([i, g, a, c])]
}

impl Drainage {
    /// Water leaves at every cell that is not land. The grid's border must not be land.
    pub fn new(heights: &Grid, is_land: &[bool], cell_size: f32) -> Result<Self> {
        let (order, filled) = flood(heights, is_land, cell_size)?;
        let mut area = crate::field::filled(filled.len(), 1.0)?;
        for &cell in order.iter().rev() {
            let (cell, width) = (cell as usize, heights.width);
            let [axes, diagonals] =
                around(&filled, cell, width).map(|other| lanes::max(filled[cell] - other, splat(0.0)));
            let diagonals = diagonals * FRAC_1_SQRT_2;
            // Cubed slopes gather water into channels, yet let it spread on a smooth face.
            let steepest = splat(1.0 / largest(lanes::max(axes, diagonals)).max(1e-30));
            let shares = [axes * steepest, diagonals * steepest].map(|fall| fall * fall * fall);
            let [a, b, c, d] = (shares[0] + shares[1]).to_array();
            let scale = area[cell] / ((a + b) + (c + d)).max(1e-30);
            for (cells, shares) in neighbors(cell, width).into_iter().zip(shares) {
                cells.into_iter().zip((shares * scale).to_array()).for_each(|(next, share)| area[next] += share);
            }
        }
        Ok(Self { order, filled, area })
    }
}

#[inline(always)]
fn largest(values: f32x4) -> f32 {
    let pairs = lanes::max(values, values.shuffle_consts::<2, 3, 0, 1>());
    lanes::max(pairs, pairs.shuffle_consts::<1, 0, 3, 2>()).to_array()[0]
}

fn flood(heights: &Grid, is_land: &[bool], cell_size: f32) -> Result<(Vec<u32>, Vec<f32>)> {
    let (width, count) = (heights.width, is_land.len());
    let (mut filled, mut waiting) = (heights.try_clone()?.values, reserved(count)?);
    waiting.extend_from_slice(is_land);
    let (mut order, mut queue) = (reserved(count)?, RisingQueue::new(heights.range(), count)?);
    let around =
        |cell: usize| neighbors(cell + width + 1, width).map(|cells| cells.map(|next| next.wrapping_sub(width + 1)));
    for cell in (0..count).filter(|&cell| !is_land[cell]) {
        if around(cell).as_flattened().iter().any(|&next| is_land.get(next) == Some(&true)) {
            queue.push(filled[cell], cell as u32);
        }
    }
    while let Some(cell) = queue.pop(&filled) {
        if is_land[cell as usize] {
            order.push(cell);
        }
        let level = filled[cell as usize];
        for (cells, distance) in around(cell as usize).into_iter().zip([1.0, std::f32::consts::SQRT_2]) {
            for next in cells {
                let Some(waiting @ true) = waiting.get_mut(next) else { continue };
                *waiting = false;
                if filled[next] <= level {
                    // An uneven rise makes water wander across flats.
                    let uneven = 0.2
                        + ((next as u32).wrapping_mul(0x9e37_79b1).rotate_left(13).wrapping_mul(0x2c1b_3c6d) >> 24)
                            as f32
                            / 128.0;
                    filled[next] = (level + FLAT_SLOPE * cell_size * distance * uneven).max(level.next_up());
                }
                queue.push(filled[next], next as u32);
            }
        }
    }
    Ok((order, filled))
}

/// Gives cells from the lowest up, in exact order. A flood never goes back down, so cells wait unsorted in
/// narrow bands of height, and only the current band is kept in a heap.
struct RisingQueue {
    low: f32,
    bands_a_metre: f32,
    /// The first cell of each band, and the cell after each cell.
    first: Vec<u32>,
    next: Vec<u32>,
    /// Bands before this one are in the heap, or done.
    unopened: usize,
    heap: BinaryHeap<Reverse<u64>>,
}

impl RisingQueue {
    const END: u32 = u32::MAX;

    fn new([low, high]: [f32; 2], cells: usize) -> Result<Self> {
        let bands = cells / 2 + 1;
        let (first, next) = (filled(bands, Self::END)?, filled(cells, Self::END)?);
        Ok(Self {
            low,
            bands_a_metre: bands as f32 / (high - low).max(1e-6),
            first,
            next,
            unopened: 0,
            heap: BinaryHeap::new(),
        })
    }

    #[inline(always)]
    fn entry(height: f32, cell: u32) -> Reverse<u64> {
        let bits = height.to_bits();
        let rising = if height.is_sign_negative() { !bits } else { bits | 1 << 31 };
        Reverse(u64::from(rising) << 32 | u64::from(cell))
    }

    #[inline(always)]
    fn push(&mut self, height: f32, cell: u32) {
        let band = (((height - self.low) * self.bands_a_metre) as i32 as usize).min(self.first.len() - 1);
        if band < self.unopened {
            self.heap.push(Self::entry(height, cell));
        } else {
            self.next[cell as usize] = std::mem::replace(&mut self.first[band], cell);
        }
    }

    #[inline(always)]
    fn pop(&mut self, heights: &[f32]) -> Option<u32> {
        while self.heap.is_empty() {
            let mut cell = *self.first.get(self.unopened)?;
            self.unopened += 1;
            while cell != Self::END {
                self.heap.push(Self::entry(heights[cell as usize], cell));
                cell = self.next[cell as usize];
            }
        }
        self.heap.pop().map(|Reverse(entry)| entry as u32)
    }
}

/// The area that drains through each sample, in square metres. Basins fill and spill.
pub fn flow(terrain: &Terrain) -> Result<Grid> {
    let (width, height) = (terrain.heights.width, terrain.heights.height);
    let mut is_land = filled(width * height, false)?;
    (1..height - 1).for_each(|row| is_land[row * width + 1..][..width - 2].fill(true));
    let area = Drainage::new(&terrain.heights, &is_land, terrain.cell_size as f32)?.area;
    let mut flow = Grid { width, height, values: area };
    flow.map(|cells| cells * (terrain.cell_size * terrain.cell_size) as f32);
    Ok(flow)
}
