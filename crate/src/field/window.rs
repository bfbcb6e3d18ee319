//! Sweeps a square window over a grid, keeping copies of only the few rows that it covers.

use wide::f32x4;

use super::lanes::LANES;
use super::{Grid, Rectangle};
use crate::Result;

/// The samples around four neighbors in a row, as `[row][column]` from the north-west.
pub type Window<const SIDE: usize> = [[f32x4; SIDE]; SIDE];

/// Copies of the rows under a window, with the grid's borders extended.
pub struct Sweep<const SIDE: usize> {
    lines: [Vec<f32>; SIDE],
    area: Rectangle,
    row: usize,
}

impl<const SIDE: usize> Sweep<SIDE> {
    const REACH: usize = SIDE / 2;

    pub fn new(grid: &Grid, area: Rectangle) -> Self {
        let lines = std::array::from_fn(|_| vec![0.0; area.width.next_multiple_of(LANES) + SIDE - 1]);
        let mut sweep = Self { lines, area, row: area.row };
        (0..SIDE - 1).for_each(|line| sweep.push(grid, (area.row + line).saturating_sub(Self::REACH)));
        sweep
    }

    fn push(&mut self, grid: &Grid, row: usize) {
        self.lines.rotate_left(1);
        let (line, source) = (&mut self.lines[SIDE - 1], grid.row(row.min(grid.height - 1)));
        let missing = Self::REACH.saturating_sub(self.area.column);
        let inside = &source[self.area.column + missing - Self::REACH..];
        let length = inside.len().min(line.len() - missing);
        line[..missing].fill(source[0]);
        line[missing..missing + length].copy_from_slice(&inside[..length]);
        line[missing + length..].fill(source[grid.width - 1]);
    }

    /// Moves to the area's next row, or to its first. Rows already passed may have been overwritten.
    pub fn advance(&mut self, grid: &Grid) {
        self.push(grid, self.row + Self::REACH);
        self.row += 1;
    }

    /// A value under the window's `line`, counted from the area's first column less the window's reach.
    pub fn old(&self, line: usize, column: usize) -> f32 {
        self.lines[line][column]
    }

    /// Fills `target`, as wide as the area, with `kernel(first index, window)`.
    #[inline(always)]
    pub fn apply(&self, target: &mut [f32], mut kernel: impl FnMut(usize, Window<SIDE>) -> f32x4) {
        let (groups, tail) = target.as_chunks_mut::<LANES>();
        let count = groups.len();
        // One slice of whole groups for each place in the window spares the loop its bounds checks.
        let mut places: [[&[[f32; LANES]]; SIDE]; SIDE] = [[&[]; SIDE]; SIDE];
        for (places, line) in places.iter_mut().zip(&self.lines) {
            for (column, place) in places.iter_mut().enumerate() {
                *place = &line[column..].as_chunks().0[..count];
            }
        }
        for index in 0..count {
            let window = std::array::from_fn(|row| std::array::from_fn(|at| f32x4::from_array(places[row][at][index])));
            groups[index] = kernel(index * LANES, window).to_array();
        }
        if !tail.is_empty() {
            let first = count * LANES;
            let place = |row: usize, column: usize| super::lanes::load(&self.lines[row], first + column);
            let window = std::array::from_fn(|row| std::array::from_fn(|column| place(row, column)));
            super::lanes::store(tail, 0, kernel(first, window));
        }
    }
}

/// A new grid, the size of `area`, of `kernel(window)`.
#[inline(always)]
pub fn map<const SIDE: usize>(grid: &Grid, area: Rectangle, kernel: impl Fn(Window<SIDE>) -> f32x4) -> Result<Grid> {
    let mut sweep = Sweep::new(grid, area);
    Grid::from_rows(area.width, area.height, |_, line| {
        sweep.advance(grid);
        sweep.apply(line, |_, window| kernel(window));
    })
}

/// Replaces every sample by `kernel(first column, row, window of old values)`.
#[inline(always)]
pub fn update<const SIDE: usize>(grid: &mut Grid, mut kernel: impl FnMut(usize, usize, Window<SIDE>) -> f32x4) {
    let mut sweep = Sweep::new(grid, grid.whole());
    for row in 0..grid.height {
        sweep.advance(grid);
        sweep.apply(grid.row_mut(row), |column, window| kernel(column, row, window));
    }
}
