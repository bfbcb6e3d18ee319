//! A file's own grid, and how it becomes a terrain.

use serde::{Deserialize, Serialize};

use crate::field::{MAX_SIDE, resample};
use crate::operations::filter::check_order;
use crate::operations::prelude::*;

const MAX_FILE_SIDE: usize = 16_384;
const MAX_FILE_CELLS: usize = 1 << 27;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Unit {
    Meter,
    Fraction,
}

#[derive(Debug, PartialEq)]
pub struct Heightmap {
    /// Voids are NaN.
    pub heights: Grid,
    pub unit: Unit,
    /// Metres east and south.
    pub cell_size: Option<[f64; 2]>,
    /// What the reader had to decide, for the user.
    pub notes: Vec<String>,
}

/// `name` is used in messages; the content decides the format.
pub fn read_heightmap(bytes: &[u8], name: &str) -> Result<Heightmap> {
    let read = match bytes {
        [] => Err("the file is empty".into()),
        [0x89, b'P', b'N', b'G', ..] => super::png::read(bytes),
        _ => Err("it is not a PNG file".into()),
    };
    read.map_err(|cause| Error::Unreadable { name: name.into(), cause: cause.to_string() })
}

/// For a file's header, before anything is allocated.
pub(super) fn check_size(width: usize, height: usize) -> Result<()> {
    if width.min(height) < 2 || width.max(height) > MAX_FILE_SIDE || width * height > MAX_FILE_CELLS {
        let allowed = format!("from 2 to {MAX_FILE_SIDE} a side, and at most {MAX_FILE_CELLS} cells");
        return Err(Error::invalid("its size", allowed, format!("{width} × {height}")));
    }
    Ok(())
}

parameters! {
    /// The size in metres of a heightmap that does not know its own.
    pub struct Placement {
        /// The height of fraction 0. For a map in metres, the new height of its lowest point.
        min: Option<f32> = Parameter::height(Fixed(0.0)).automatic("0, or the map's own"),
        /// The height of fraction 1. For a map in metres, the new height of its highest point.
        max: Option<f32> = Parameter::height(Fixed(0.0)).automatic("a sixth of the extent above min, or the map's own"),
        /// The distance between samples.
        cell_size: Option<f64> = Parameter::cell_size().automatic("the map's own, or 1"),
    }
}

impl Heightmap {
    /// Square cells, voids filled, and reduced if it is larger than a terrain can be.
    pub fn into_terrain(self, placement: &Placement) -> Result<Terrain> {
        let mut heights = self.heights;
        check_size(heights.width, heights.height)?;
        super::voids::fill(&mut heights)?;
        let [across, down] = placement.cell_size.map(|size| [size; 2]).or(self.cell_size).unwrap_or([1.0; 2]);
        let sides = [(heights.width - 1) as f64 * across, (heights.height - 1) as f64 * down];
        let extent = sides[0].max(sides[1]);
        let cell_size = across.min(down).max(extent / (MAX_SIDE - 1) as f64);
        let [width, height] = sides.map(|side| (side / cell_size).round().max(1.0) + 1.0);
        let frame = Frame::new(width, height, cell_size)?;

        let mut terrain = Terrain::of(heights, cell_size);
        terrain.check()?;
        let (from, min, max) = match self.unit {
            Unit::Fraction => {
                let min = placement.min.unwrap_or(0.0);
                ([0.0, 1.0], min, placement.max.unwrap_or(min + (extent / 6.0) as f32))
            }
            Unit::Meter => {
                let [low, high] = terrain.heights.range();
                ([low, high], placement.min.unwrap_or(low), placement.max.unwrap_or(high))
            }
        };
        check_order(["min", "max"], Some(min), Some(max))?;
        if from != [min, max] {
            let scale = if from[1] > from[0] { (max - min) / (from[1] - from[0]) } else { 0.0 };
            terrain.heights.map(|value| min + (value - from[0]) * scale);
        }
        if (frame.width, frame.height) != (terrain.heights.width, terrain.heights.height) {
            terrain.heights = resample::cubic(&terrain.heights, frame.width, frame.height)?;
        }
        Ok(terrain)
    }
}
