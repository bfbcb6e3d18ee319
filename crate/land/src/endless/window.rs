//! Samples of the endless plane, known by whole numbers.

use std::sync::Arc;

use crate::field::resample::Interpolation;
use crate::field::{Coverage, Raster, Region};
use crate::operations::prelude::*;

/// Sample (0, 0) of the plane lies at its origin, at every cell size.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Window {
    /// The column and the row of its north-west sample.
    pub corner: [i64; 2],
    pub frame: Frame,
}

impl Window {
    /// From one sample to another.
    pub(super) fn between(first: [i64; 2], last: [i64; 2], cell_size: f64) -> Self {
        let [width, height] = [0, 1].map(|axis| (last[axis] - first[axis] + 1) as usize);
        Self { corner: first, frame: Frame { width, height, cell_size } }
    }

    /// The least that holds a region.
    pub(super) fn holding(region: Region, cell_size: f64) -> Self {
        let first = region.corner().map(|metres| (metres / cell_size).floor() as i64);
        let last = region.far_corner().map(|metres| (metres / cell_size).ceil() as i64);
        Self::between(first, last, cell_size)
    }

    /// One of the squares of `side` samples that tile the plane.
    pub(super) fn tile(index: [i64; 2], side: usize, cell_size: f64) -> Self {
        Self { corner: index.map(|index| index * side as i64), frame: Frame { width: side, height: side, cell_size } }
    }

    /// The indexes of those that it meets, row by row.
    pub(super) fn tiles(self, side: usize) -> Vec<[i64; 2]> {
        let [first, last] = [self.corner, self.last()].map(|sample| sample.map(|at| at.div_euclid(side as i64)));
        (first[1]..=last[1]).flat_map(|row| (first[0]..=last[0]).map(move |column| [column, row])).collect()
    }

    pub(super) fn last(self) -> [i64; 2] {
        [self.corner[0] + self.frame.width as i64 - 1, self.corner[1] + self.frame.height as i64 - 1]
    }

    pub(super) fn grown(self, margin: usize) -> Self {
        let margin = margin as i64;
        Self::between(self.corner.map(|at| at - margin), self.last().map(|at| at + margin), self.frame.cell_size)
    }

    /// In metres.
    pub(super) fn origin(self) -> [f64; 2] {
        self.corner.map(|at| at as f64 * self.frame.cell_size)
    }

    pub(super) fn raster(self) -> Raster {
        Raster { frame: self.frame, origin: self.origin() }
    }

    pub(super) fn region(self) -> Region {
        self.raster().region()
    }

    /// Those of its samples that `other` has too. They must have the same cells, and meet.
    pub(super) fn shared_with(self, other: Self) -> Rectangle {
        let [column, row] = [0, 1].map(|axis| (other.corner[axis] - self.corner[axis]).max(0) as usize);
        let [east, south] = [0, 1].map(|axis| (other.last()[axis].min(self.last()[axis]) - self.corner[axis]) as usize);
        Rectangle { column, row, width: east + 1 - column, height: south + 1 - row }
    }

    /// Its part of a terrain that lies on `outer`, with a value for each sample in every channel.
    pub(super) fn cut_from(self, terrain: &Terrain, outer: Self) -> Result<Terrain> {
        let area = outer.shared_with(self);
        let mut part = Terrain::of(terrain.heights.crop(area)?, terrain.cell_size);
        for (channel, grid) in terrain.channels.iter() {
            part.channels.set(channel, grid.crop(area)?);
        }
        Ok(part)
    }

    /// A grid that covers `source`, at these samples.
    pub(super) fn read(self, grid: impl Into<Arc<Grid>>, source: Self, interpolation: Interpolation) -> Result<Grid> {
        Coverage { region: source.region(), grid: grid.into() }.read(self.raster(), interpolation)
    }
}
