//! Whole rows of a grid, which one thread changes in place while others change the rest.

use std::ops::Range;

use super::{Grid, Rectangle, parallel};
use crate::Result;

/// A grid, or a band of one.
pub trait Rows {
    /// The row, or the nearest one that there is.
    fn nearest_row(&self, row: usize) -> &[f32];
}

impl Rows for Grid {
    fn nearest_row(&self, row: usize) -> &[f32] {
        self.row(row.min(self.height - 1))
    }
}

pub struct Band<'a> {
    pub rows: Range<usize>,
    width: usize,
    values: &'a mut [f32],
    /// Copies of the rows within reach to the north and to the south, from before any band was changed.
    beside: [Vec<f32>; 2],
}

impl Band<'_> {
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[(row - self.rows.start) * self.width..][..self.width]
    }

    /// One of its own rows, and the row south of that.
    pub fn row_and_next(&mut self, row: usize) -> (&mut [f32], &[f32]) {
        let (line, rest) = self.values[(row - self.rows.start) * self.width..].split_at_mut(self.width);
        let next = if rest.is_empty() { &self.beside[1][..] } else { rest };
        (line, &next[..self.width])
    }
}

impl Rows for Band<'_> {
    fn nearest_row(&self, row: usize) -> &[f32] {
        let [north, south] = &self.beside;
        let own = self.rows.start * self.width..self.rows.end * self.width;
        let at = (row * self.width).clamp(own.start - north.len(), own.end + south.len() - self.width);
        let rest = if at < own.start {
            &north[north.len() - (own.start - at)..]
        } else if at < own.end {
            &self.values[at - own.start..]
        } else {
            &south[at - own.end..]
        };
        &rest[..self.width]
    }
}

impl Grid {
    fn bands(&mut self, reach: usize) -> std::vec::IntoIter<Band<'_>> {
        let (width, height) = (self.width, self.height);
        let copy = |first: usize, end: usize| self.values[first * width..end.min(height) * width].to_vec();
        let beside = |rows: &Range<usize>| {
            [copy(rows.start.saturating_sub(reach), rows.start), copy(rows.end, rows.end + reach)]
        };
        let parts: Vec<_> = parallel::bands(0..height, width).map(|rows| (beside(&rows), rows)).collect();
        let mut rest = self.values.as_mut_slice();
        let band = |(beside, rows): (_, Range<usize>)| {
            let values = rest.split_off_mut(..rows.len() * width).expect("rows of the grid");
            Band { rows, width, values, beside }
        };
        parts.into_iter().map(band).collect::<Vec<_>>().into_iter()
    }

    /// Divides the grid among the threads. Each band can also read the old rows within `reach` of it.
    pub fn each_band(&mut self, reach: usize, work: &(dyn Fn(&mut Band) + Sync)) {
        parallel::each(self.bands(reach), |mut band| work(&mut band));
    }

    /// As [`Self::each_band`]. After an error, some bands may have been changed.
    pub fn try_each_band(&mut self, reach: usize, work: &(dyn Fn(&mut Band) -> Result<()> + Sync)) -> Result<()> {
        parallel::map(self.bands(reach), |mut band| work(&mut band)).into_iter().collect()
    }

    /// Does `work(row, its values)` on every row of `area`, counted from its first, in any order.
    pub fn each_row_of(&mut self, area: Rectangle, work: &(dyn Fn(usize, &mut [f32]) + Sync)) {
        let width = self.width;
        let band_height = parallel::band_height(area.width, area.height);
        let bands = self.values[area.row * width..][..area.height * width].chunks_mut(band_height * width);
        parallel::each(bands.enumerate(), |(index, band)| {
            let lines = (index * band_height..).zip(band.chunks_exact_mut(width));
            lines.for_each(|(row, line)| work(row, &mut line[area.columns()]));
        });
    }

    /// Does `work(first index, values)` on runs that together make up the grid.
    pub(super) fn each_run(&mut self, work: &(dyn Fn(usize, &mut [f32]) + Sync)) {
        self.each_band(0, &|band| work(band.rows.start * band.width, band.values));
    }
}
