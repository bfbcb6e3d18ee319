//! A frame with a place in the world.

use super::resample::{Inset, Interpolation};
use super::{Frame, MAX_SIDE, Rectangle, Region, Terrain};
use crate::Result;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Raster {
    pub frame: Frame,
    /// Where its north-west sample lies, in metres east and south.
    pub origin: [f64; 2],
}

impl From<Frame> for Raster {
    fn from(frame: Frame) -> Self {
        Self { frame, origin: [0.0; 2] }
    }
}

impl Raster {
    pub fn region(self) -> Region {
        Region { x: self.origin[0], y: self.origin[1], ..Region::of(self.frame) }
    }

    /// A place in the world, counted from this raster's corner.
    pub fn local(self, [x, y]: [f64; 2]) -> [f64; 2] {
        [x - self.origin[0], y - self.origin[1]]
    }

    /// Holds this and `region`, on this raster's own samples: all of them if it can, or else every second, third and so on.
    pub fn holding(self, region: Region) -> Self {
        let own = Region::of(self.frame);
        let region = own.union(region.seen_from(self.origin));
        let cells = (region.width.max(region.height) / self.frame.cell_size).round();
        let fits = cells < (MAX_SIDE - 2) as f64 || region == own;
        let stride = if fits { 1.0 } else { (cells / (MAX_SIDE - 1) as f64).ceil() };
        let cell_size = self.frame.cell_size * stride;
        let span = |from: f64, length: f64| {
            let [first, last] = [from, from + length].map(|metres| (metres / cell_size).round());
            (first * cell_size, ((last - first) as usize + 1).clamp(2, MAX_SIDE))
        };
        let (x, width) = span(region.x, region.width);
        let (y, height) = span(region.y, region.height);
        Self { frame: Frame { width, height, cell_size }, origin: [self.origin[0] + x, self.origin[1] + y] }
    }

    /// Whether `region` holds it, to the nearest sample.
    pub fn lies_within(self, region: Region) -> bool {
        let slack = self.frame.cell_size / 2.0;
        let own = self.region();
        (0..2).all(|axis| {
            region.corner()[axis] - slack < own.corner()[axis]
                && own.far_corner()[axis] < region.far_corner()[axis] + slack
        })
    }

    /// The samples nearest to `region`.
    pub fn nearest(self, region: Region) -> Rectangle {
        let cells = |metres: f64| (metres / self.frame.cell_size).round() as usize;
        let span = |from: f64, length: f64, samples: usize| {
            let count = cells(length).saturating_add(1).clamp(2, samples);
            (cells(from).min(samples - count), count)
        };
        let [x, y] = self.local(region.corner());
        let (column, width) = span(x, region.width, self.frame.width);
        let (row, height) = span(y, region.height, self.frame.height);
        Rectangle { column, row, width, height }
    }

    /// Some of its samples.
    pub fn part(self, Rectangle { column, row, width, height }: Rectangle) -> Self {
        let cell_size = self.frame.cell_size;
        let origin = [self.origin[0] + column as f64 * cell_size, self.origin[1] + row as f64 * cell_size];
        Self { frame: Frame { width, height, cell_size }, origin }
    }

    /// What `other` covers of `terrain`, which lies on this raster.
    pub fn cut(self, terrain: &Terrain, other: Self) -> Result<Terrain> {
        let area = self.nearest(other.region());
        let heights = match self.part(area).frame == other.frame {
            true => terrain.heights.crop(area)?,
            false => self.inset(other).read(&terrain.heights, Interpolation::Cubic)?,
        };
        Ok(Terrain { channels: terrain.channels.moved(self, other)?, ..Terrain::of(heights, other.frame.cell_size) })
    }

    pub(super) fn inset(self, other: Self) -> Inset {
        Inset { frame: other.frame, origin: self.local(other.origin), outer: self.frame.far_corner() }
    }
}
