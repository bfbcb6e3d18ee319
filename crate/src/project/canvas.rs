//! The ground that a cropped or extended map is built on.
//!
//! Each layer keeps to the ground that it was made for, its home, so that the land stays as it was. Such layers are
//! built on a canvas that holds every home, and the map is then cut from it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::document::check_metres;
use crate::field::resample::Inset;
use crate::field::{ErosionMaps, MAX_SIDE};
use crate::operations::Transform;
use crate::operations::prelude::*;

/// A box in metres from the map's north-west corner.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Region {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Region {
    pub fn of(frame: Frame) -> Self {
        Ground { frame, origin: [0.0; 2] }.region()
    }

    pub(super) fn check(self) -> Result<()> {
        if self.width.min(self.height) <= 0.0 {
            return Err(Error::invalid("a region's sides", "above zero", self.width.min(self.height)));
        }
        // A map's sides can be a hundred times the farthest position.
        [self.x, self.y, self.width / 100.0, self.height / 100.0]
            .into_iter()
            .try_for_each(|metres| check_metres("a region", metres))
    }

    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let (east, south) =
            ((self.x + self.width).max(other.x + other.width), (self.y + self.height).max(other.y + other.height));
        Self { x, y, width: east - x, height: south - y }
    }

    pub fn transformed(self, transform: Transform) -> Self {
        let [x, y] = transform.place([self.x, self.y]);
        Self { x, y, width: self.width * transform.scale, height: self.height * transform.scale }
    }
}

/// A grid, and where its north-west sample lies on the map.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ground {
    pub frame: Frame,
    pub origin: [f64; 2],
}

impl Ground {
    /// Holds `region`, on the map's own samples: all of them if it can, or else every second, third and so on.
    pub fn holding(region: Region, map: Frame) -> Self {
        let cells = (region.width.max(region.height) / map.cell_size).round();
        let stride = if cells < (MAX_SIDE - 2) as f64 || region == Region::of(map) {
            1.0
        } else {
            (cells / (MAX_SIDE - 1) as f64).ceil()
        };
        let cell_size = map.cell_size * stride;
        let span = |from: f64, length: f64| {
            let [first, last] = [from, from + length].map(|metres| (metres / cell_size).round());
            (first * cell_size, ((last - first) as usize + 1).clamp(2, MAX_SIDE))
        };
        let ((x, width), (y, height)) = (span(region.x, region.width), span(region.y, region.height));
        Self { frame: Frame { width, height, cell_size }, origin: [x, y] }
    }

    pub fn region(self) -> Region {
        let ([x, y], [width, height]) = (self.origin, self.frame.far_corner());
        Region { x, y, width, height }
    }

    /// The samples nearest to `region`, and their own ground.
    pub fn window(self, region: Region) -> (Rectangle, Self) {
        let cell_size = self.frame.cell_size;
        let span = |from: f64, length: f64, samples: usize| {
            let count = ((length / cell_size).round() as usize).saturating_add(1).clamp(2, samples);
            (((from / cell_size).round() as usize).min(samples - count), count)
        };
        let (column, width) = span(region.x - self.origin[0], region.width, self.frame.width);
        let (row, height) = span(region.y - self.origin[1], region.height, self.frame.height);
        let origin = [self.origin[0] + column as f64 * cell_size, self.origin[1] + row as f64 * cell_size];
        (Rectangle { column, row, width, height }, Self { frame: Frame { width, height, cell_size }, origin })
    }

    fn inset(self, Self { frame, origin }: Self) -> Inset {
        Inset { frame, origin: [0, 1].map(|axis| origin[axis] - self.origin[axis]), outer: self.frame.far_corner() }
    }

    /// The part of `terrain`, which lies on this ground, that `part` covers.
    pub fn cut(self, terrain: &Terrain, part: Self) -> Result<Terrain> {
        let (area, Frame { width, height, cell_size }) = (self.window(part.region()).0, part.frame);
        let heights = match cell_size == self.frame.cell_size && (area.width, area.height) == (width, height) {
            true => terrain.heights.crop(area)?,
            false => self.inset(part).cubic(&terrain.heights)?,
        };
        Ok(Terrain { heights, cell_size, erosion: self.maps_on(terrain, part)? })
    }

    /// The erosion maps of `terrain`, which lies on this ground, for other ground.
    pub fn maps_on(self, terrain: &Terrain, other: Self) -> Result<Option<Arc<ErosionMaps>>> {
        let Some(maps) = &terrain.erosion else { return Ok(None) };
        let other = Self { frame: other.frame.with_size(other.frame.size().min(2049)), ..other };
        let [flow, wear, sediment] = maps.all().map(|map| self.inset(other).linear(map));
        Ok(Some(Arc::new(ErosionMaps { flow: flow?, wear: wear?, sediment: sediment? })))
    }
}
