//! The area that drains through each sample, found without sorting the map.
//!
//! Basins are filled level, ways are found across the flats, and then each cell passes its water on as soon as all of
//! it has arrived.

mod basins;
mod flats;
mod gathering;
mod lakes;
mod passes;
mod queue;
mod search;
mod ways;

use super::drainage::land;
use crate::Result;
use crate::field::Grid;
use queue::Queue;

/// In square metres. Basins fill and spill, and water leaves at the border and at ground no higher than `sea`.
pub fn flow(heights: &Grid, cell_size: f64, sea: f32) -> Result<Grid> {
    let (width, height) = (heights.width, heights.height);
    let rain = (cell_size * cell_size) as f32;
    if width.min(height) < 3 {
        return Grid::level_at(width, height, rain);
    }
    let is_land = land(heights, sea)?;
    let surface = lakes::fill(heights, &is_land)?;
    let mut downhill = ways::downhill::<false>(&surface, &is_land, width)?;
    let mut queue = Queue::new(width, height)?;
    flats::cross(&surface, &is_land, &mut downhill, &mut queue)?;
    let values = gathering::gather(&surface, &is_land, &downhill, rain, &mut queue)?;
    Ok(Grid { width, height, values })
}
