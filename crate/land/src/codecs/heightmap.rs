//! A file's own grid, and how it becomes a terrain.

use serde::{Deserialize, Serialize};

use super::sea;
use crate::field::{CELL_SIZES, MAX_SIDE, resample};
use crate::geography::{Georeference, Metadata};
use crate::operations::filter::check_order;
use crate::operations::prelude::*;

pub(super) const MAX_FILE_SIDE: usize = 16_384;
pub(super) const MAX_FILE_CELLS: usize = 1 << 27;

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
    /// The gap between the values that the file could store, where it is wide enough to show as terraces.
    pub step: Option<f32>,
    /// Whether the file had its south row first.
    pub is_flipped: bool,
    pub regridded: Vec<super::Regridded>,
    pub metadata: Metadata,
    /// What the reader had to decide, for the user.
    pub notes: Vec<String>,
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
        /// The distance between samples. Where cells are oblong it is their shorter side, and they keep their shape.
        cell_size: Option<f64> = Parameter::cell_size().automatic("the map's own, or 1"),
        /// Smooths away the terraces of an 8-bit source, moving no sample by more than half a level.
        remove_steps: bool = Parameter::flag(false),
        /// Gives a sea that was stored as 0 m a floor that slopes away from the shore. Its level is then 0 m, and not 0.25.
        deepen_sea: bool = Parameter::flag(false),
    }
}

/// A map that does not know its size is this many times as wide as it is high, and so opens as hills.
const USUAL_SPREAD: f64 = 6.0;

impl Heightmap {
    /// For heights in metres that cells of 1 m would make needles of.
    pub fn plausible_cell_size(&self) -> Option<[f64; 2]> {
        let [low, high] = self.heights.range();
        let cells = self.heights.width.max(self.heights.height) - 1;
        let size = (USUAL_SPREAD * f64::from(high - low) / cells as f64).round().min(*CELL_SIZES.end());
        (self.unit == Unit::Meter && size > 1.0).then_some([size; 2])
    }

    pub fn has_flat_sea(&self) -> bool {
        self.metadata.sea_level == Some(sea::RAISED)
    }

    /// Square cells, voids filled, and reduced if it is larger than a terrain can be.
    pub fn into_terrain(self, placement: &Placement) -> Result<Terrain> {
        let deepens_sea = placement.deepen_sea && self.has_flat_sea();
        let mut heights = self.heights;
        check_size(heights.width, heights.height)?;
        super::voids::fill(&mut heights)?;
        self.regridded.iter().try_for_each(|tile| tile.interpolate(&mut heights))?;
        let own = self.cell_size.unwrap_or([1.0; 2]);
        let shorter = own[0].min(own[1]);
        let [across, down] = placement.cell_size.map_or(own, |size| own.map(|side| side / shorter * size));
        let cells = [heights.width, heights.height].map(|samples| (samples - 1) as f64);
        let sides = [cells[0] * across, cells[1] * down];
        self.metadata.georeference.iter().try_for_each(Georeference::check)?;
        let extent = sides[0].max(sides[1]);
        let cell_size = across.min(down).max(extent / (MAX_SIDE - 1) as f64);
        let [width, height] = sides.map(|side| (side / cell_size).round().max(1.0) + 1.0);
        let frame = Frame::new(width, height, cell_size)?;

        let own_sides = [cells[0] * own[0], cells[1] * own[1]];
        let mut metadata = self.metadata.stretched(own_sides, frame.far_corner());

        let mut terrain = Terrain::of(heights, cell_size);
        terrain.check()?;
        if let Some(step) = self.step.filter(|&step| placement.remove_steps && step > 0.0) {
            super::levels::remove_steps(&mut terrain.heights, step)?;
        }
        if deepens_sea {
            sea::deepen(&mut terrain.heights, across.min(down))?;
            metadata.sea_level = Some(0.0);
        }
        let (from, min, max) = match self.unit {
            Unit::Fraction => {
                let min = placement.min.unwrap_or(0.0);
                ([0.0, 1.0], min, placement.max.unwrap_or(min + (extent / USUAL_SPREAD) as f32))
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
            metadata.sea_level = metadata.sea_level.map(|level| min + (level - from[0]) * scale);
        }
        if (frame.width, frame.height) != (terrain.heights.width, terrain.heights.height) {
            terrain.heights = resample::cubic(&terrain.heights, frame.width, frame.height)?;
        }
        Ok(terrain.with_metadata(metadata))
    }
}
