//! Sweeps a square window over a grid, keeping copies of only the few rows that it covers.

use wide::f32x4;

use super::lanes::{self, LANES};
use super::{Grid, Rectangle, Rows};
use crate::Result;

/// Samples handled in one turn of a loop, whose own cost in wasm is near that of a small kernel.
const BLOCK: usize = 4 * LANES;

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

    pub fn new(grid: &dyn Rows, area: Rectangle) -> Self {
        let lines = std::array::from_fn(|_| vec![0.0; area.width.next_multiple_of(LANES) + SIDE - 1]);
        let mut sweep = Self { lines, area, row: area.row };
        (0..SIDE - 1).for_each(|line| sweep.push(grid, (area.row + line).saturating_sub(Self::REACH)));
        sweep
    }

    fn push(&mut self, grid: &dyn Rows, row: usize) {
        self.lines.rotate_left(1);
        let line = &mut self.lines[SIDE - 1];
        let source = grid.nearest_row(row);
        let missing = Self::REACH.saturating_sub(self.area.column);
        let inside = &source[self.area.column + missing - Self::REACH..];
        let length = inside.len().min(line.len() - missing);
        line[..missing].fill(source[0]);
        copy(&inside[..length], &mut line[missing..missing + length]);
        line[missing + length..].fill(source[source.len() - 1]);
    }

    /// Moves to the area's next row, or to its first. Rows already passed may have been overwritten.
    pub fn advance(&mut self, grid: &dyn Rows) {
        self.push(grid, self.row + Self::REACH);
        self.row += 1;
    }

    /// Fills `target`, as wide as the area, with `kernel(first index, window)`.
    #[inline(always)]
    pub fn apply(&self, target: &mut [f32], mut kernel: impl FnMut(usize, Window<SIDE>) -> f32x4) {
        let length = target.len().next_multiple_of(LANES) + SIDE - 1;
        let lines: [&[f32]; SIDE] = std::array::from_fn(|line| &self.lines[line][..length]);
        let (blocks, tail) = target.as_chunks_mut::<BLOCK>();
        for (index, block) in blocks.iter_mut().enumerate() {
            let runs: [&[f32]; SIDE] = std::array::from_fn(|line| &lines[line][index * BLOCK..][..BLOCK + SIDE - 1]);
            for first in [0, LANES, 2 * LANES, 3 * LANES] {
                lanes::store(block, first, kernel(index * BLOCK + first, window_at(runs, first)));
            }
        }
        for first in (0..tail.len()).step_by(LANES) {
            let column = blocks.len() * BLOCK + first;
            lanes::store(tail, first, kernel(column, window_at(lines, column)));
        }
    }
}

/// With memcpy, some alignments doubled a sweep's time on an AMD EPYC. Adding zero keeps this from becoming one.
fn copy(source: &[f32], target: &mut [f32]) {
    let (blocks, tail) = source.as_chunks::<BLOCK>();
    let (targets, target_tail) = target.as_chunks_mut::<BLOCK>();
    for (block, target) in blocks.iter().zip(targets) {
        (0..BLOCK).step_by(LANES).for_each(|at| lanes::store(target, at, lanes::load(block, at) + 0.0));
    }
    target_tail.copy_from_slice(tail);
}

#[inline(always)]
fn window_at<const SIDE: usize>(lines: [&[f32]; SIDE], first: usize) -> Window<SIDE> {
    let mut window = [[f32x4::ZERO; SIDE]; SIDE];
    for (places, line) in window.iter_mut().zip(lines) {
        let run = &line[first..][..LANES + SIDE - 1];
        places.iter_mut().enumerate().for_each(|(column, place)| *place = lanes::load(run, column));
    }
    window
}

/// A new grid, the size of `area`, of `kernel(window)`.
#[inline(always)]
pub fn map<const SIDE: usize>(
    grid: &Grid,
    area: Rectangle,
    kernel: impl Fn(Window<SIDE>) -> f32x4 + Sync + Copy,
) -> Result<Grid> {
    Grid::from_bands(area.width, area.height, &|first| {
        let mut sweep = Sweep::new(grid, Rectangle { row: area.row + first, ..area });
        Ok(Box::new(move |_, line| {
            sweep.advance(grid);
            sweep.apply(
                line,
                #[inline(always)]
                move |_, window| kernel(window),
            );
        }))
    })
}

/// Replaces every sample by `kernel(first column, row, window of old values)`.
#[inline(always)]
pub fn update<const SIDE: usize>(grid: &mut Grid, kernel: impl Fn(usize, usize, Window<SIDE>) -> f32x4 + Sync) {
    let whole = grid.whole();
    // A function of its own, so that the compiler knows that writing the row changes nothing that the kernel reads.
    let fill: &(dyn Fn(&Sweep<SIDE>, usize, &mut [f32]) + Sync) = &|sweep, row, line| {
        sweep.apply(
            line,
            #[inline(always)]
            |column, window| kernel(column, row, window),
        );
    };
    grid.each_band(SIDE / 2, &|band| {
        let mut sweep = Sweep::new(band, Rectangle { row: band.rows.start, ..whole });
        for row in band.rows.clone() {
            sweep.advance(band);
            fill(&sweep, row, band.row_mut(row));
        }
    });
}
