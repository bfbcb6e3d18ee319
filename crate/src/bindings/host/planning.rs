//! A project's markers, traced picture and measurements.

use js_sys::{Array, Float32Array, Uint8Array};
use wasm_bindgen::prelude::*;

use super::project::{ProjectHandle, id_of};
use crate::Result;
use crate::bindings::{parse, text};

#[wasm_bindgen]
impl ProjectHandle {
    pub fn set_marker(&mut self, id: Option<String>, fields: &str, amend: bool) -> Result<u32> {
        self.0.set_marker(id.map(|id| id_of("markers", &id)).transpose()?, &parse(fields)?, amend)
    }

    pub fn remove_marker(&mut self, id: &str) -> Result<()> {
        self.0.remove_marker(id_of("markers", id)?)
    }

    pub fn set_trace(&mut self, picture: Option<Vec<u8>>, region: &str) -> Result<()> {
        self.0.set_trace(picture.as_deref(), &parse(region)?)
    }

    pub fn trace_picture(&self) -> Result<Option<Vec<u8>>> {
        self.0.document().trace.as_ref().map(|trace| trace.bytes()).transpose()
    }

    /// JSON for the frame, then a byte for each of its samples.
    pub fn walkable(&self, walker: &str) -> Result<Array> {
        let (frame, states) = self.0.walkable(&parse(walker)?)?;
        Ok(Array::of2(&text(&frame).into(), &Uint8Array::from(states.as_slice())))
    }

    pub fn measure(&self, points: &str) -> Result<String> {
        self.0.measure(&parse(points)?).map(|measured| text(&measured))
    }

    pub fn measure_layer(&self, id: &str) -> Result<String> {
        self.0.measure_layer(id_of("layers", id)?).map(|measured| text(&measured))
    }

    /// The width, the height and the weights.
    pub fn mask_preview(&self, id: &str) -> Result<Array> {
        let grid = self.0.mask_preview(id_of("layers", id)?)?;
        Ok(Array::of3(&grid.width.into(), &grid.height.into(), &Float32Array::from(grid.values.as_slice())))
    }

    pub fn warnings(&self) -> String {
        text(&self.0.warnings())
    }
}
