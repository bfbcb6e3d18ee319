//! Where water goes: each cell's drained area is shared among its lower neighbors.

use std::f32::consts::FRAC_1_SQRT_2;

use wide::f32x4;

use super::flood::flood;
use crate::Result;
use crate::field::lanes::{self, splat};
use crate::field::{Grid, Rectangle, filled, random};

/// How far a filled basin would rise across the whole map, as a share of the relief.
const FLAT_RISE: f32 = 1e-3;

pub struct Drainage {
    /// The land cells, each after every cell that it drains to.
    pub order: Vec<u32>,
    /// The heights with each basin filled to its spill.
    pub filled: Vec<f32>,
    /// What drains through each cell, its own rain included.
    pub area: Vec<f32>,
    /// Which of its [`neighbors`] is lowest, for each land cell.
    pub ways: Vec<u8>,
}

/// A cell's neighbors east, south, west and north, then the diagonal clockwise from each.
#[inline(always)]
pub fn neighbors(cell: usize, width: usize) -> [[usize; 4]; 2] {
    let north = cell - width;
    let south = cell + width;
    [[cell + 1, south, cell - 1, north], [south + 1, south - 1, north - 1, north + 1]]
}

/// The values at [`neighbors`].
#[inline(always)]
pub fn around(values: &[f32], cell: usize, width: usize) -> [f32x4; 2] {
    let three = |middle: usize| -> [f32; 3] { values[middle - 1..middle + 2].try_into().expect("three values") };
    let [a, b, c] = three(cell - width);
    let [d, _, f] = three(cell);
    let [g, h, i] = three(cell + width);
    [f32x4::from_array([f, h, d, b]), f32x4::from_array([i, g, a, c])]
}

/// For [`steepest_neighbor`], over `area` of a map. With a diagonal's true length, water on a plane would run along the
/// grid. Drawn by chance it runs down the slope on average (Fairfield and Leymarie 1991).
pub fn diagonal_weights(area: Rectangle) -> Result<Grid> {
    Grid::from_lanes(area.width, area.height, |column, row| {
        2.0 / (3.0 + random::along_row(area.column + column, area.row + row, 0))
    })
}

/// The one of a cell's [`neighbors`] that the ground falls to most steeply, when a diagonal's fall is weighed so.
#[inline(always)]
pub fn steepest_neighbor(heights: &[f32], cell: usize, diagonal_weights: &Grid) -> usize {
    let width = diagonal_weights.width;
    let [axes, diagonals] = around(heights, cell, width);
    let rises = [axes - heights[cell], (diagonals - heights[cell]) * diagonal_weights.values[cell]];
    let steepest = lanes::least(lanes::min(rises[0], rises[1]));
    let ways = rises[0].simd_eq(steepest).to_bitmask() | rises[1].simd_eq(steepest).to_bitmask() << 4;
    neighbors(cell, width).as_flattened()[ways.trailing_zeros() as usize & 7]
}

impl Drainage {
    /// Water leaves at every cell that is not land. The grid's border must not be land. A filled basin rises by
    /// about `flat_rise` a cell from its spill.
    pub fn new(heights: &Grid, is_land: &[bool], rain: Vec<f32>, flat_rise: f32) -> Result<Self> {
        let (order, filled) = flood(heights, is_land, flat_rise)?;
        let mut area = rain;
        let mut ways = crate::field::filled(filled.len(), 0)?;
        let width = heights.width;
        for cell in order.iter().rev().map(|&cell| cell as usize) {
            let [axes, diagonals] = around(&filled, cell, width);
            let lowest = lanes::least(lanes::min(axes, diagonals));
            let lowest_ways = axes.simd_eq(lowest).to_bitmask() | diagonals.simd_eq(lowest).to_bitmask() << 4;
            ways[cell] = lowest_ways.trailing_zeros() as u8;
            // Cubed slopes gather water into channels, yet let it spread on a smooth face.
            let scale = 1.0 / (filled[cell] - lowest + 1e-30);
            let share = |others: f32x4, nearness: f32| {
                let fall = lanes::max(filled[cell] - others, splat(0.0)) * (scale * nearness);
                fall * fall * fall
            };
            let shares = [share(axes, 1.0), share(diagonals, FRAC_1_SQRT_2)];
            let [a, b, c, d] = (shares[0] + shares[1]).to_array();
            let scale = area[cell] / ((a + b) + (c + d) + 1e-30);
            let [east, south, west, north] = (shares[0] * scale).to_array();
            let [south_east, south_west, north_west, north_east] = (shares[1] * scale).to_array();
            let mut add = |middle: usize, parts: [f32; 3]| {
                area[middle - 1..middle + 2].iter_mut().zip(parts).for_each(|(area, part)| *area += part)
            };
            add(cell - width, [north_west, north, north_east]);
            add(cell, [west, 0.0, east]);
            add(cell + width, [south_west, south, south_east]);
        }
        Ok(Self { order, filled, area, ways })
    }
}

/// Whether each cell is inside the border and above `sea`.
pub fn land(heights: &Grid, sea: f32) -> Result<Vec<bool>> {
    let width = heights.width;
    let mut is_land = filled(heights.values.len(), false)?;
    for row in 1..heights.height - 1 {
        let inside = is_land[row * width..][..width - 1].iter_mut().zip(heights.row(row)).skip(1);
        inside.for_each(|(is_land, &height)| *is_land = height > sea);
    }
    Ok(is_land)
}

/// The area that drains through each sample, in square metres. Basins fill and spill, and water leaves at the
/// border and at ground no higher than `sea`.
///
/// Saved land depends on these exact bits. What only measures should call [`super::runoff::flow`], which is faster.
pub fn flow(heights: &Grid, cell_size: f64, sea: f32) -> Result<Grid> {
    let (width, height) = (heights.width, heights.height);
    let is_land = land(heights, sea)?;
    let [low, high] = heights.range();
    let flat_rise = FLAT_RISE * (high - low) / width.max(height) as f32;
    let rain = filled(width * height, (cell_size * cell_size) as f32)?;
    Ok(Grid { width, height, values: Drainage::new(heights, &is_land, rain, flat_rise)?.area })
}
