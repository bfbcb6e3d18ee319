//! The terrain that a project has on show, for a renderer.

use wasm_bindgen::prelude::*;
use web_sys::ImageData;

use super::project::ProjectHandle;
use crate::bindings::{TerrainHandle, plain, text};
use crate::inspect::whole_number;
use crate::materials::{LandCover, Overview, Tree, TreeTiles, color_frame, thumbnail};
use crate::operations::prelude::*;
use crate::project::viewing::{self, Findings, Probe, SurfaceState};

#[wasm_bindgen]
pub struct OverviewHandle(Overview);

#[wasm_bindgen]
impl OverviewHandle {
    #[wasm_bindgen(constructor)]
    pub fn new(of: &ProjectHandle) -> Result<Self> {
        Overview::new(of.project.shown()?, &of.project.scenery()).map(Self)
    }

    pub fn levels(&self) -> Vec<f32> {
        self.0.levels.values.clone()
    }

    #[wasm_bindgen(unchecked_return_type = "Findings")]
    pub fn findings(&self, of: &ProjectHandle) -> Result<JsValue> {
        Ok(plain(&Findings::of(&of.project, &self.0)?))
    }

    /// The part of the color map in which two surveys differ.
    #[wasm_bindgen(unchecked_return_type = "Rectangle")]
    pub fn changed_since(&self, of: &ProjectHandle, earlier: &Self) -> Result<JsValue> {
        Ok(plain(&self.0.changed_since(&earlier.0, color_frame(of.project.shown()?.frame()).0)))
    }

    pub fn texels(&self, of: &ProjectHandle, area: &str, stride: Option<f64>) -> Result<Vec<u8>> {
        let size = of.project.shown()?.frame().size();
        let stride = stride.map(|stride| whole_number("stride", stride, 1..size)).transpose()?;
        let outside = |_| Error::invalid("the rectangle", "inside the color map", area);
        viewing::texels(&of.project, &self.0, crate::bindings::decode(area).map_err(outside)?, stride)
    }

    /// Six numbers for each tree, in the order of its fields.
    pub fn trees(&self, of: &ProjectHandle, tile: f64) -> Result<Vec<f32>> {
        let terrain = of.project.shown()?;
        let TreeTiles { across, down, .. } = TreeTiles::of(terrain.frame());
        let tile = whole_number("the tile", tile, 0..across * down)?;
        let trees = LandCover::new(terrain, &of.project.scenery(), &self.0).trees([tile % across, tile / across])?;
        let numbers = |Tree { x, y, elevation, height, rotation, kind }| {
            [x, y, elevation, height, rotation, f32::from(kind as u8)]
        };
        Ok(trees.into_iter().flat_map(numbers).collect())
    }
}

#[wasm_bindgen]
pub fn grain(is_lumpy: bool, size: usize, first_row: usize, rows: usize) -> Result<Vec<u8>> {
    crate::materials::grain(is_lumpy, size, first_row..first_row + rows)
}

#[wasm_bindgen]
impl ProjectHandle {
    pub fn thumbnail(&self, source: &TerrainHandle) -> Result<ImageData, JsValue> {
        let bytes = thumbnail(&source.terrain, &self.project.scenery())?;
        // ImageData keeps the array that it is given, and a view of wasm memory would not last.
        ImageData::new_with_js_u8_clamped_array(&bytes.as_slice().into(), source.terrain.heights.width as u32)
    }

    #[wasm_bindgen(unchecked_return_type = "SurfaceState | null")]
    pub fn take_surface(&mut self) -> Result<JsValue> {
        Ok(plain(&SurfaceState::take(&mut self.project)))
    }

    #[wasm_bindgen(unchecked_return_type = "Probe")]
    pub fn probe(&self, x: f64, y: f64) -> Result<JsValue> {
        Ok(plain(&Probe::at(self.project.shown()?, x, y)?))
    }

    #[wasm_bindgen(unchecked_return_type = "[number, number, number] | null")]
    pub fn cast_ray(&self, origin: &[f64], direction: &[f64]) -> Result<JsValue> {
        let vector =
            |name, values: &[f64]| values.try_into().map_err(|_| Error::invalid(name, "three numbers", text(&values)));
        Ok(plain(&self.project.cast_ray(vector("origin", origin)?, vector("direction", direction)?)))
    }
}
