//! A block of samples.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// One that is empty has no width or height.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Rectangle {
    pub column: usize,
    pub row: usize,
    pub width: usize,
    pub height: usize,
}

impl Rectangle {
    pub const EMPTY: Self = Self { column: 0, row: 0, width: 0, height: 0 };

    pub fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }

    pub fn columns(self) -> Range<usize> {
        self.column..self.column + self.width
    }

    pub fn rows(self) -> Range<usize> {
        self.row..self.row + self.height
    }

    /// Its samples, for estimates of time. Starting a row takes about as long as 16 of them.
    pub fn work(self) -> f64 {
        (self.width + 16) as f64 * self.height as f64
    }

    pub fn union(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other } else { self };
        }
        let column = self.column.min(other.column);
        let row = self.row.min(other.row);
        let east = self.columns().end.max(other.columns().end);
        let south = self.rows().end.max(other.rows().end);
        Self { column, row, width: east - column, height: south - row }
    }

    pub fn intersection(self, other: Self) -> Self {
        let column = self.column.max(other.column);
        let row = self.row.max(other.row);
        let east = self.columns().end.min(other.columns().end);
        let south = self.rows().end.min(other.rows().end);
        if east > column && south > row {
            Self { column, row, width: east - column, height: south - row }
        } else {
            Self::EMPTY
        }
    }

    /// Counted from the corner of one that holds it.
    pub fn seen_from(self, outer: Self) -> Self {
        Self { column: self.column - outer.column, row: self.row - outer.row, ..self }
    }

    /// Cut across its longer side.
    pub fn halves(self) -> [Self; 2] {
        if self.width >= self.height {
            let width = self.width / 2;
            [Self { width, ..self }, Self { column: self.column + width, width: self.width - width, ..self }]
        } else {
            let height = self.height / 2;
            [Self { height, ..self }, Self { row: self.row + height, height: self.height - height, ..self }]
        }
    }

    /// Cut into pieces of at most a width and a height, row by row.
    pub fn tiles(self, [width, height]: [usize; 2]) -> impl Iterator<Item = Self> {
        let tile = move |column, row| Self { column, row, width, height }.intersection(self);
        self.rows().step_by(height).flat_map(move |row| self.columns().step_by(width).map(move |at| tile(at, row)))
    }

    /// Grown by `margin` on every side, but kept inside `whole`, which starts at the origin.
    pub fn grown(self, margin: usize, whole: Self) -> Self {
        let column = self.column.saturating_sub(margin);
        let row = self.row.saturating_sub(margin);
        let east = (self.columns().end + margin).min(whole.width);
        let south = (self.rows().end + margin).min(whole.height);
        Self { column, row, width: east - column, height: south - row }
    }
}
