//! The grids that one call's parameters refer to.

use std::sync::Arc;

use js_sys::Float32Array;
use wasm_bindgen::prelude::*;

use super::{TerrainHandle, grid_from};
use crate::field::Terrain;
use crate::operations::Assets;
use crate::operations::parameter::AssetId;
use crate::{Error, Result};

#[wasm_bindgen]
pub struct AssetBundle {
    pub(super) assets: Assets,
    /// Whether the grids outlive the call, and so must be copies, named by their content.
    is_kept: bool,
}

#[wasm_bindgen]
impl AssetBundle {
    #[wasm_bindgen(constructor)]
    pub fn new(is_kept: bool) -> Self {
        Self { assets: Assets::new(), is_kept }
    }

    pub fn add_terrain(&mut self, source: &TerrainHandle, is_target: bool) -> Result<String> {
        let terrain =
            if self.is_kept || is_target { Arc::new(source.terrain.try_clone()?) } else { source.terrain.clone() };
        Ok(self.add(terrain))
    }

    pub fn add_mask(&mut self, weights: &Float32Array, width: usize, height: usize) -> Result<String> {
        if weights.length() as usize != width * height {
            return Err(Error::invalid(
                "the length of mask",
                format!("{width} × {height} = {}", width * height),
                weights.length(),
            ));
        }
        Ok(self.add(Arc::new(Terrain::of(grid_from(weights, width, height)?, 1.0))))
    }

    fn add(&mut self, terrain: Arc<Terrain>) -> String {
        let asset = if self.is_kept { crate::saving::asset_id(&terrain).asset } else { self.assets.len().to_string() };
        self.assets.insert(AssetId { asset: asset.clone() }, terrain);
        asset
    }
}
