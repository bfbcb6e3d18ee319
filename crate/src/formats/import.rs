//! What a file says of itself, and what is shown of it before it joins a project.

use serde::{Deserialize, Serialize};

use super::{Heightmap, Placement, Unit};
use crate::analysis::preview::shaded;
use crate::codecs::Regridded;
use crate::geography::Metadata;
use crate::operations::prelude::*;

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
    /// Whether the file had its south row first.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_flipped: bool,
    /// The tiles that had another grid than the rest. Their samples are repeated, and `Terrain.from` interpolates them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub regridded: Vec<Regridded>,
    #[serde(flatten)]
    pub metadata: Metadata,
    /// What the reader had to decide, in words for the user.
    pub notes: Vec<String>,
}

impl Description {
    pub fn of(map: &Heightmap) -> Self {
        let Heightmap { heights: Grid { width, height, .. }, unit, cell_size, step, is_flipped, .. } = *map;
        Self {
            width,
            height,
            unit,
            cell_size,
            step,
            is_flipped,
            regridded: map.regridded.clone(),
            metadata: map.metadata.clone(),
            notes: map.notes.clone(),
        }
    }

    pub fn with_heights(self, heights: Grid) -> Heightmap {
        let Self { unit, cell_size, step, is_flipped, regridded, metadata, notes, .. } = self;
        Heightmap { heights, unit, cell_size, step, is_flipped, regridded, metadata, notes }
    }
}

choices! {
    pub enum Weights { Stretched, Stored }
}

parameters! {
    /// What an import is for.
    pub struct Purpose {
        /// The metres east and south that it should fit within, if it does not say how wide it is.
        room: Option<[f64; 2]> = Parameter::length(Fixed(1.0), 1.0).list(2, 2).automatic("any"),
        /// Makes a mask of it: from its lowest point to its highest, or from a picture's black to its white.
        weights: Option<Weights> = Parameter::choice(Weights::Stretched).automatic("heights"),
    }
}

/// A heightmap as a terrain, with a picture of it.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Import {
    pub map: Description,
    #[serde(skip)]
    pub terrain: Terrain,
    /// The distance between the file's own samples, as it was placed.
    pub cell_size: f64,
    /// The terrain's lowest and highest heights.
    pub range: [f64; 2],
    /// Whether the file has its sea as level ground at 0 m.
    pub has_flat_sea: bool,
    /// That of the picture.
    pub preview: Frame,
    /// RGBA: shaded, or a mask's weights as greys.
    #[serde(skip)]
    pub pixels: Vec<u8>,
}

impl Import {
    /// A map that does not say how wide it is fits its room, or else gets a plausible width.
    pub fn of(mut heightmap: Heightmap, mut placement: Placement, Purpose { room, weights }: Purpose) -> Result<Self> {
        let mut map = Description::of(&heightmap);
        let has_flat_sea = heightmap.has_flat_sea();
        if has_flat_sea && placement.deepen_sea {
            map.notes.push("No depths are given, so its floor is made up.".into());
        }
        let fitting =
            room.map(|[east, south]| [(east / (map.width - 1) as f64).min(south / (map.height - 1) as f64); 2]);
        heightmap.cell_size = heightmap.cell_size.or(fitting).or_else(|| heightmap.plausible_cell_size());
        let cell_size =
            placement.cell_size.unwrap_or(heightmap.cell_size.map_or(1.0, |[across, down]| across.min(down)));
        if let Some(weights) = weights {
            let [low, high] = heightmap.heights.range();
            // Level ground has no range to span.
            if low < high && (weights == Weights::Stretched || map.unit == Unit::Meter) {
                heightmap.heights.map(|height| (height - low) / (high - low));
                heightmap.step = heightmap.step.map(|step| step / (high - low));
            }
            heightmap.unit = Unit::Fraction;
            placement = Placement { min: Some(0.0), max: Some(1.0), ..placement };
        }
        let mut terrain = heightmap.into_terrain(&placement)?;
        if weights.is_some() {
            // Making cells square can overshoot.
            terrain.heights.map(lanes::saturate);
        }
        let sea_level = terrain.metadata.as_ref().map(|own| own.sea_level.unwrap_or(0.0));
        let small = terrain.resampled(terrain.frame().with_size(PREVIEW_SIZE))?;
        let grey = |weight: &f32| [(weight * 255.0).round() as u8; 3].into_iter().chain([255]);
        let pixels = if weights.is_some() {
            small.heights.values.iter().flat_map(grey).collect()
        } else {
            shaded(&small, sea_level)?
        };
        let range = terrain.heights.range().map(f64::from);
        Ok(Self { map, terrain, cell_size, range, has_flat_sea, preview: small.frame(), pixels })
    }
}
