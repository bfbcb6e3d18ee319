//! The grids that one call's parameters refer to.

use std::sync::Arc;

use js_sys::Float32Array;
use wasm_bindgen::prelude::*;

use super::calls::calls;
use super::terrain::TerrainHandle;
use super::values::grid_from;
use crate::field::Terrain;
use crate::operations::Assets;
use crate::operations::parameter::AssetId;

#[wasm_bindgen]
pub struct AssetBundle {
    pub(super) assets: Assets,
    /// Whether the grids outlive the call, and so must be copies, named by their content.
    is_kept: bool,
}

calls!(impl AssetBundle {
    fn empty(is_kept: bool) -> AssetBundle = Self { assets: Assets::new(), is_kept };
    fn add_mask(&mut self, weights: &Float32Array, width: usize, height: usize) -> String =
        self.add(Arc::new(Terrain::of(grid_from("mask", weights, width, height)?, 1.0)));
    fn add_texture(&mut self, file: &[u8]) -> String = self.add(Arc::new(crate::codecs::texture::read(file)?));
    fn add_terrain(&mut self, source: &TerrainHandle, is_target: bool) -> String = {
        let is_copied = self.is_kept || is_target;
        self.add(if is_copied { Arc::new(source.terrain.try_clone()?) } else { source.terrain.clone() })
    };
});

impl AssetBundle {
    fn add(&mut self, terrain: Arc<Terrain>) -> String {
        let asset = if self.is_kept { crate::saving::asset_id(&terrain).asset } else { self.assets.len().to_string() };
        self.assets.insert(AssetId { asset: asset.clone() }, terrain);
        asset
    }
}
