//! A map's size in samples and in metres, without its heights.

use serde::{Deserialize, Serialize};

use super::{Rectangle, Region};
use crate::{Error, Result};

/// Of a grid, which is held whole.
pub const MAX_SIDE: usize = 8193;
/// Of a map, which may be built a window at a time.
pub const MAX_MAP_SIDE: usize = 65_537;
pub const CELL_SIZES: std::ops::RangeInclusive<f64> = 1e-4..=1e6;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    pub width: usize,
    pub height: usize,
    pub cell_size: f64,
}

impl Frame {
    /// For reading options whose defaults do not depend on a map.
    pub const UNIT: Self = Self { width: 2, height: 2, cell_size: 1.0 };
    /// Sides are floats so that a host's 2.5 or −1 is refused, not rounded.
    pub fn new(width: f64, height: f64, cell_size: f64) -> Result<Self> {
        Self::of_at_most(MAX_SIDE, width, height, cell_size)
    }

    /// One that may be too large to hold.
    pub fn of_map(width: f64, height: f64, cell_size: f64) -> Result<Self> {
        Self::of_at_most(MAX_MAP_SIDE, width, height, cell_size)
    }

    fn of_at_most(most: usize, width: f64, height: f64, cell_size: f64) -> Result<Self> {
        let width = Self::side("width", width, most)?;
        let height = Self::side("height", height, most)?;
        if !CELL_SIZES.contains(&cell_size) {
            let allowed = format!("from {} to {} m", CELL_SIZES.start(), CELL_SIZES.end());
            return Err(Error::invalid("cellSize", allowed, cell_size));
        }
        Ok(Self { width, height, cell_size })
    }

    fn side(name: &str, samples: f64, most: usize) -> Result<usize> {
        if samples.fract() != 0.0 || !(2.0..=most as f64).contains(&samples) {
            return Err(Error::invalid(name, format!("a whole number from 2 to {most}"), samples));
        }
        Ok(samples as usize)
    }

    /// Samples along the longer side.
    pub fn size(self) -> usize {
        self.width.max(self.height)
    }

    /// The longer side in metres.
    pub fn extent(self) -> f64 {
        (self.size() - 1) as f64 * self.cell_size
    }

    /// The position of the south-east corner.
    pub fn far_corner(self) -> [f64; 2] {
        [self.width, self.height].map(|side| (side - 1) as f64 * self.cell_size)
    }

    /// The same ground, with `size` samples along the longer side.
    pub fn with_size(self, size: usize) -> Self {
        if size == self.size() {
            return self;
        }
        let scale = (size - 1) as f64 / (self.size() - 1) as f64;
        let side = |samples: usize| (((samples - 1) as f64 * scale).round() as usize + 1).max(2);
        Self { width: side(self.width), height: side(self.height), cell_size: self.cell_size / scale }
    }

    /// [`Self::with_size`] for a size that a user chose, which may be too large to hold.
    pub fn checked_with_size(self, size: f64) -> Result<Self> {
        let frame = self.with_size(Self::side("size", size, MAX_MAP_SIDE)?);
        Self::of_map(frame.width as f64, frame.height as f64, frame.cell_size)
    }

    pub fn whole(self) -> Rectangle {
        Rectangle { column: 0, row: 0, width: self.width, height: self.height }
    }

    pub fn is_on_border(self, sample: usize) -> bool {
        !(1..self.width - 1).contains(&(sample % self.width)) || !(1..self.height - 1).contains(&(sample / self.width))
    }

    /// The index of each sample in `area`, row by row.
    pub fn samples_in(self, area: Rectangle) -> impl Iterator<Item = usize> {
        area.rows().flat_map(move |row| area.columns().map(move |column| row * self.width + column))
    }

    /// From the first of some samples to the last.
    pub fn region_of(self, Rectangle { column, row, width, height }: Rectangle) -> Region {
        let [x, y, width, height] = [column, row, width - 1, height - 1].map(|cells| cells as f64 * self.cell_size);
        Region { x, y, width, height }
    }

    /// The samples inside a box given in metres, which may lie off the map.
    pub fn covering(self, [west, north]: [f64; 2], [east, south]: [f64; 2]) -> Rectangle {
        // The slack keeps a sample that lies on the edge but for rounding.
        let span = |from: f64, to: f64, samples: usize| {
            let first = (from / self.cell_size - 1e-9).ceil().clamp(0.0, samples as f64) as usize;
            let end = ((to / self.cell_size + 1e-9).floor() + 1.0).clamp(0.0, samples as f64) as usize;
            (first, end.saturating_sub(first))
        };
        let (column, width) = span(west, east, self.width);
        let (row, height) = span(north, south, self.height);
        if width == 0 || height == 0 { Rectangle::EMPTY } else { Rectangle { column, row, width, height } }
    }

    /// The samples within `radius` of a point along both axes.
    pub fn around(self, x: f64, y: f64, radius: f64) -> Rectangle {
        self.covering([x - radius, y - radius], [x + radius, y + radius])
    }
}
