//! What can be measured on a bare terrain. Its caller can write into its heights, so each call checks those that it reads.

mod analyses;
mod mesh;
mod model;

use serde::Serialize;

pub use analyses::{ANALYSES, Analysis, Sun};
pub use mesh::Mesh;
pub use model::ModelOptions;

use crate::analysis::neighbors;
use crate::document::check_metres;
use crate::field::Region;
use crate::operations::prelude::*;

/// Samples each way from the center of a neighborhood.
const MOST_NEIGHBORS: usize = 1 << 20;

parameters! {
    /// A new terrain's size.
    pub struct Size {
        /// Samples from west to east, 2 to 8193.
        width: f64 = Parameter::side(),
        /// Samples from north to south, 2 to 8193.
        height: f64 = Parameter::side(),
        /// The distance between samples.
        cell_size: f64 = Parameter::cell_size(),
    }
}

parameters! {
    /// The size of a map, which may be too large to hold.
    pub struct MapSize {
        /// Samples from west to east.
        width: f64 = Parameter::map_side(),
        /// Samples from north to south.
        height: f64 = Parameter::map_side(),
        /// The distance between samples.
        cell_size: f64 = Parameter::cell_size(),
    }
}

impl MapSize {
    pub fn frame(&self) -> Result<Frame> {
        Frame::of_map(self.width, self.height, self.cell_size)
    }
}

parameters! {
    /// The size to resample to.
    pub struct Resolution {
        /// Samples from west to east.
        width: f64 = Parameter::side(),
        /// Samples from north to south.
        height: f64 = Parameter::side(),
    }
}

/// The lowest and highest heights.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct HeightRange {
    pub min: f64,
    pub max: f64,
}

impl Size {
    pub fn frame(&self) -> Result<Frame> {
        Frame::new(self.width, self.height, self.cell_size)
    }
}

/// With the same extent from east to west.
pub fn resampled(terrain: &Terrain, Resolution { width, height }: Resolution) -> Result<Terrain> {
    let frame = Frame::new(width, height, terrain.frame().far_corner()[0] / (width - 1.0))?;
    terrain.check()?;
    let metadata = terrain.metadata.as_deref().cloned().unwrap_or_default();
    Ok(terrain.resampled(frame)?.with_metadata(metadata.stretched(terrain.frame().far_corner(), frame.far_corner())))
}

pub fn range(terrain: &Terrain) -> Result<HeightRange> {
    terrain.check()?;
    let [min, max] = terrain.heights.range().map(f64::from);
    Ok(HeightRange { min, max })
}

pub fn height_at(terrain: &Terrain, x: f64, y: f64) -> Result<f32> {
    check_metres("x", x)?;
    check_metres("y", y)?;
    let frame = terrain.frame();
    let [east, south] = Region::of(frame).nearest([x, y]);
    terrain.check_in(frame.around(east, south, frame.cell_size))?;
    Ok(terrain.height_at(x, y))
}

/// The sum and the mean over the square that reaches `size` samples each way, or one, clipped to the map,
/// without its center.
pub fn neighborhood(terrain: &Terrain, column: f64, row: f64, size: Option<f64>) -> Result<(f64, f64)> {
    let heights = &terrain.heights;
    let column = whole_number("column", column, 0..heights.width)?;
    let row = whole_number("row", row, 0..heights.height)?;
    let size = whole_number("size", size.unwrap_or(1.0), 1..MOST_NEIGHBORS)?;
    terrain.check_in(neighbors::square(heights, column, row, size))?;
    let (sum, count) = neighbors::sum_and_count(heights, column, row, size);
    Ok((sum, sum / count as f64))
}

/// Counts come as floats, so that a host's 2.5 or −1 is refused, not rounded.
pub fn whole_number(name: &str, value: f64, allowed: std::ops::Range<usize>) -> Result<usize> {
    let number = Some(value as usize).filter(|&number| number as f64 == value && allowed.contains(&number));
    let range = || format!("a whole number from {} to {}", allowed.start, allowed.end - 1);
    number.ok_or_else(|| Error::invalid(name, range(), value))
}
