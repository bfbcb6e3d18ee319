//! A terrain seen at every so many samples.

use wide::f32x4;

use super::lanes::{self, LANES, splat};
use super::window::{self, Window};
use super::{Frame, Grid, Rectangle, Terrain};
use crate::Result;

#[derive(Clone, Copy)]
pub struct Strided<'a> {
    pub terrain: &'a Terrain,
    /// The terrain's samples from one place to the next.
    pub stride: usize,
    /// Of the places.
    pub frame: Frame,
}

impl Frame {
    /// The grid that has a place for each `stride` samples.
    pub fn strided(self, stride: usize) -> Self {
        let places = |samples: usize| (samples - 1).div_ceil(stride) + 1;
        Self { width: places(self.width), height: places(self.height), cell_size: self.cell_size * stride as f64 }
    }
}

impl<'a> Strided<'a> {
    pub fn new(terrain: &'a Terrain, stride: usize) -> Self {
        Self { terrain, stride, frame: terrain.frame().strided(stride) }
    }

    pub fn heights(&self, area: Rectangle) -> Result<Grid> {
        self.read(&self.terrain.heights, area, 0)
    }

    /// The values over `area` and `border` places beyond, of a grid that covers the terrain at any resolution.
    pub fn read(&self, grid: &Grid, area: Rectangle, border: usize) -> Result<Grid> {
        let Grid { width, height, .. } = self.terrain.heights;
        let is_same_size = (grid.width, grid.height) == (width, height);
        let grown = area.grown(border, self.frame.whole());
        let [across, down] = [area.width, area.height].map(|side| side + 2 * border);
        if is_same_size && self.stride == 1 && (grown.width, grown.height) == (across, down) {
            return grid.crop(grown);
        }
        let sample = |place: usize, samples: usize| (place.saturating_sub(border) * self.stride).min(samples - 1);
        let columns = Vec::from_iter((0..across).map(|index| sample(area.column + index, width)));
        let scale = [(grid.width - 1) as f32 / (width - 1) as f32, (grid.height - 1) as f32 / (height - 1) as f32];
        let eastings = Vec::from_iter(columns.iter().map(|&column| column as f32 * scale[0]));
        Grid::from_rows(across, down, |index, line| {
            let row = sample(area.row + index, height);
            if is_same_size {
                let values = grid.row(row);
                line.iter_mut().zip(&columns).for_each(|(value, &column)| *value = values[column]);
            } else {
                lanes::update(line, |at, _| grid.linear(lanes::load(&eastings, at), splat(row as f32 * scale[1])));
            }
        })
    }

    /// What `kernel` makes of each place's height and those of its eight neighbors.
    #[inline(always)]
    pub fn map_neighbors(&self, area: Rectangle, kernel: impl Fn(Window<3>) -> f32x4 + Sync + Copy) -> Result<Grid> {
        let gathered = (self.stride > 1).then(|| self.read(&self.terrain.heights, area, 1)).transpose()?;
        let inner = Rectangle { column: 1, row: 1, ..area };
        let (heights, area) = gathered.as_ref().map_or((&self.terrain.heights, area), |heights| (heights, inner));
        window::map(heights, area, kernel)
    }

    /// The spacing, in cells, of a window that is `metres` across, or as near to that as this grid allows.
    pub fn spacing_for(&self, metres: f64) -> f64 {
        let widest = (self.frame.width.min(self.frame.height) - 1) / 2;
        (metres / 2.0 / self.frame.cell_size).min(widest as f64).max(1.0)
    }

    /// As [`Self::map_neighbors`], with neighbors `spacing` cells away. Near a border the window stops at it.
    #[inline(always)]
    pub fn map_spaced(&self, area: Rectangle, spacing: f64, kernel: impl Fn(Window<3>) -> f32x4) -> Result<Grid> {
        let inward = |place: usize, places: usize| {
            let margin = (spacing.ceil() as usize).min((places - 1) / 2);
            place.clamp(margin, places - 1 - margin)
        };
        let columns = Vec::from_iter(area.columns().map(|column| inward(column, self.frame.width)));
        let first = columns[0];
        let length = columns[area.width - 1] - first + 1;
        let mut lines = [(); 9].map(|()| vec![0.0; length.next_multiple_of(LANES)]);
        let mut values = vec![0.0; length];
        let reach = spacing.ceil() as usize;
        let mut scratch = vec![0.0; lines[0].len() + 2 * reach + 1];
        Grid::from_rows(area.width, area.height, |index, line| {
            let row = inward(area.row + index, self.frame.height);
            for (three, south) in lines.chunks_mut(3).zip([-spacing, 0.0, spacing]) {
                self.read_shifted(first as isize - reach as isize, row, south, &mut scratch);
                for (heights, east) in three.iter_mut().zip([-spacing, 0.0, spacing]) {
                    let from = &scratch[(reach as f64 + east.floor()) as usize..];
                    between(from, &from[1..], (east - east.floor()) as f32, heights);
                }
            }
            lanes::update(&mut values, |at, _| {
                let load = |neighbor: usize| lanes::load(&lines[neighbor], at);
                kernel([[load(0), load(1), load(2)], [load(3), load(4), load(5)], [load(6), load(7), load(8)]])
            });
            if length == area.width {
                line.copy_from_slice(&values);
            } else {
                line.iter_mut().zip(&columns).for_each(|(value, column)| *value = values[column - first]);
            }
        })
    }

    /// Fills `line` with the heights that lie `south` cells from a run of places. Beyond a border are that border's.
    fn read_shifted(&self, column: isize, row: usize, south: f64, line: &mut [f32]) {
        let heights = &self.terrain.heights;
        let row = (row as f64 + south.floor()) as usize;
        let down = (south - south.floor()) as f32;
        let [upper, lower] = [row, row + 1].map(|row| heights.row((row * self.stride).min(heights.height - 1)));
        if self.stride == 1 && column >= 0 && column as usize + line.len() <= heights.width {
            between(&upper[column as usize..], &lower[column as usize..], down, line);
        } else {
            for (place, height) in (column..).zip(line) {
                let sample = (place.max(0) as usize * self.stride).min(heights.width - 1);
                *height = upper[sample] + (lower[sample] - upper[sample]) * down;
            }
        }
    }
}

/// Plain enough for the compiler to do four at a time.
#[inline(always)]
fn between(from: &[f32], to: &[f32], share: f32, target: &mut [f32]) {
    for (value, (from, to)) in target.iter_mut().zip(from.iter().zip(to)) {
        *value = from + (to - from) * share;
    }
}
