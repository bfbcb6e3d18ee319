//! What a file says of itself, and what is shown of it before it joins a project.

use serde::{Deserialize, Serialize};

use super::{Heightmap, Placement, Unit};
use crate::Result;
use crate::analysis::preview::shaded;
use crate::field::{Frame, Grid, Terrain};

const PREVIEW_SIZE: usize = 384;

/// A heightmap without its heights.
#[derive(Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Description {
    pub width: usize,
    pub height: usize,
    /// Fractions run from 0 to 1, and have no size in metres yet.
    #[cfg_attr(target_arch = "wasm32", tsify(type = r#""meter" | "fraction""#))]
    pub unit: Unit,
    /// Metres between samples, east and south.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell_size: Option<[f64; 2]>,
    /// The gap between the levels of an 8-bit source. `Terrain.from` can remove the terraces that it leaves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<f32>,
    /// What the reader had to decide, in words for the user.
    pub notes: Vec<String>,
}

impl Description {
    pub fn of(&Heightmap { ref heights, unit, cell_size, step, ref notes }: &Heightmap) -> Self {
        Self { width: heights.width, height: heights.height, unit, cell_size, step, notes: notes.clone() }
    }

    pub fn with_heights(self, heights: Grid) -> Heightmap {
        Heightmap { heights, unit: self.unit, cell_size: self.cell_size, step: self.step, notes: self.notes }
    }
}

/// A heightmap as a terrain, with a picture of it.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Import {
    pub map: Description,
    #[serde(skip)]
    pub terrain: Terrain,
    /// The terrain's lowest and highest heights.
    pub range: [f64; 2],
    /// That of the picture.
    pub preview: Frame,
    /// RGBA, shaded.
    #[serde(skip)]
    pub pixels: Vec<u8>,
}

impl Import {
    /// A map in metres that does not say how wide it is gets a plausible width.
    pub fn of(mut heightmap: Heightmap, placement: &Placement) -> Result<Self> {
        let map = Description::of(&heightmap);
        heightmap.cell_size = heightmap.cell_size.or(heightmap.plausible_cell_size());
        let terrain = heightmap.into_terrain(placement)?;
        let small = terrain.resampled(terrain.frame().with_size(PREVIEW_SIZE))?;
        let range = terrain.heights.range().map(f64::from);
        Ok(Self { map, terrain, range, preview: small.frame(), pixels: shaded(&small)? })
    }
}
