//! The terrain that a project has on show, for a renderer.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::project::ProjectHandle;
use super::terrain::heightfield_of;
use crate::bindings::calls::calls;
use crate::bindings::terrain::TerrainHandle;
use crate::bindings::values::{decode, plain, text};
use crate::field::Heightfield;
use crate::materials::{Overview, thumbnail};
use crate::operations::prelude::*;
use crate::project::viewing::{self, Findings, Probe, SurfaceState};

#[wasm_bindgen]
pub struct OverviewHandle(Overview);

calls!(impl OverviewHandle {
    fn levels(&self) -> Vec<f32> = self.0.levels.grid.values.clone();
    fn level_at(&self, x: f64, y: f64) -> f32 = self.0.levels.at(x, y);
    fn findings(&self, of: &ProjectHandle) -> Ts<Findings> = Findings::of(&of.project, &self.0)?;
    fn changed_since(&self, of: &ProjectHandle, earlier: &OverviewHandle) -> Ts<Rectangle> =
        viewing::changed_since(&of.project, &self.0, &earlier.0)?;
    fn objects(&self, of: &ProjectHandle, id: u32, region: &str) -> Vec<f32> =
        viewing::objects(&of.project, &self.0, id, decode(region)?)?;
    fn texels(&self, of: &ProjectHandle, area: &str, stride: Option<f64>) -> Vec<u8> = {
        let area = decode(area).map_err(|_| Error::invalid("the rectangle", "inside the color map", area))?;
        viewing::texels(&of.project, &self.0, area, stride)?
    };
});

fn vector(name: &str, values: &[f64]) -> Result<[f64; 3]> {
    values.try_into().map_err(|_| Error::invalid(name, "three numbers", text(&values)))
}

calls!(impl ProjectHandle {
    fn survey(&self) -> OverviewHandle = OverviewHandle(Overview::new(self.project.shown()?, &self.project.scenery())?);
    fn thumbnail(&self, source: &TerrainHandle) -> Vec<u8> = thumbnail(&source.terrain, &self.project.scenery())?;
    fn water_mesh(&self) -> Vec<f32> = viewing::water_mesh(&self.project)?;
    fn road_mesh(&self) -> Vec<f32> = viewing::road_mesh(&self.project)?;
    fn deck_at(&self, x: f64, y: f64) -> Option<f32> = viewing::deck_at(&self.project, [x, y]);
    fn texture(&self, asset: String) -> Vec<u8> = viewing::texture(&self.project, asset)?;
    fn height_at(&self, x: f64, y: f64) -> f32 = self.project.shown()?.height_at(x, y);
    fn heightfield(&self, rectangle: &str) -> Ts<Heightfield> = heightfield_of(self.project.shown()?, rectangle)?;
    fn probe(&self, x: f64, y: f64) -> Ts<Probe> = Probe::at(self.project.shown()?, x, y)?;

    #[wasm_bindgen(unchecked_return_type = "SurfaceState | null")]
    fn take_surface(&mut self) -> JsValue = plain(&SurfaceState::take(&mut self.project));

    #[wasm_bindgen(unchecked_return_type = "[number, number, number] | null")]
    fn cast_ray(&self, origin: &[f64], direction: &[f64], is_solid: bool) -> JsValue =
        plain(&self.project.cast_ray(vector("origin", origin)?, vector("direction", direction)?, is_solid)?);
});

calls!(impl TerrainHandle {
    #[wasm_bindgen(unchecked_return_type = "[number, number, number] | null")]
    fn cast_ray(&self, origin: &[f64], direction: &[f64]) -> JsValue =
        plain(&viewing::cast_ray(&self.terrain, vector("origin", origin)?, vector("direction", direction)?));
});
