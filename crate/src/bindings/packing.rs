//! Results as arrays, which can be moved to another thread.

use std::sync::Arc;

use js_sys::{Array, Float32Array, Uint8Array};
use serde_json::json;
use wasm_bindgen::prelude::*;

use super::{TerrainHandle, grid_from, text};
use crate::Result;
use crate::field::{ErosionMaps, Terrain};
use crate::formats::Export;

#[wasm_bindgen]
impl TerrainHandle {
    pub fn pack(&self) -> Array {
        pack(&self.terrain)
    }

    pub fn unpack(packed: &Array) -> Result<Self> {
        let (cell_size, sizes): (f64, Vec<[usize; 2]>) =
            serde_json::from_str(&packed.get(0).as_string().unwrap_or_default()).expect("a packed terrain");
        let grid = |index: usize| {
            let [width, height] = sizes[index];
            grid_from(&packed.get(index as u32 + 1).unchecked_into(), width, height)
        };
        let erosion = if sizes.len() > 1 {
            Some(Arc::new(ErosionMaps { flow: grid(1)?, wear: grid(2)?, sediment: grid(3)? }))
        } else {
            None
        };
        Ok(Terrain { heights: grid(0)?, cell_size, erosion }.into())
    }
}

/// JSON for the sizes, then the heights and any erosion maps.
pub(super) fn pack(terrain: &Terrain) -> Array {
    let grids: Vec<_> = terrain.grids().collect();
    let sizes: Vec<_> = grids.iter().map(|grid| [grid.width, grid.height]).collect();
    let arrays = grids.iter().map(|grid| JsValue::from(Float32Array::from(grid.values.as_slice())));
    std::iter::once(text(&(terrain.cell_size, sizes)).into()).chain(arrays).collect()
}

/// JSON for all but the files, then a name and bytes for each of them.
pub(super) fn exported(Export { files, settings, steps, notes, .. }: Export) -> Array {
    let files = files
        .into_iter()
        .map(|file| JsValue::from(Array::of2(&file.name.as_str().into(), &Uint8Array::from(file.bytes.as_slice()))));
    std::iter::once(text(&json!({ "settings": settings, "steps": steps, "notes": notes })).into())
        .chain(files)
        .collect()
}
