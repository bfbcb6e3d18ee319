//! What a host can measure on a terrain, or make from it.

use js_sys::{Float32Array, Uint32Array};
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::bindings::packing::exported;
use crate::bindings::{TerrainHandle, floats, object, options, parse};
use crate::field::Channel;
use crate::inspect::{self, Analysis};
use crate::steps::finish;

#[wasm_bindgen]
impl TerrainHandle {
    pub fn resample(&self, size: &str) -> Result<Self> {
        inspect::resampled(&self.terrain, options(size)?).map(Self::from)
    }

    pub fn analyze(&self, name: &str, sun: &str) -> Result<Float32Array> {
        Ok(Analysis::named(name)?.of(&self.terrain, options(sun)?)?.values.as_slice().into())
    }

    pub fn channel(&self, name: &str) -> Result<Float32Array> {
        Ok(self.terrain.channel(Channel::named(name)?)?.values.as_slice().into())
    }

    #[wasm_bindgen(unchecked_return_type = "{ sum: number; mean: number }")]
    pub fn neighbors(&self, column: f64, row: f64, size: f64) -> Result<JsValue> {
        let (sum, mean) = inspect::neighborhood(&self.terrain, column, row, size)?;
        Ok(object(&[("sum", sum.into()), ("mean", mean.into())]))
    }

    #[wasm_bindgen(unchecked_return_type = "{ min: number; max: number }")]
    pub fn range(&self) -> Result<JsValue> {
        let [min, max] = self.terrain.check().map(|()| self.terrain.heights.range())?;
        Ok(object(&[("min", min.into()), ("max", max.into())]))
    }

    pub fn height_at(&self, x: f64, y: f64) -> Result<f32> {
        inspect::height_at(&self.terrain, x, y)
    }

    #[wasm_bindgen(unchecked_return_type = "Export")]
    pub fn export(&self, format: &str, options: &str) -> Result<JsValue> {
        let source = crate::formats::Source::bare(&self.terrain);
        finish(crate::formats::export(source, format, &parse(options)?, Default::default())).map(exported)
    }

    #[wasm_bindgen(unchecked_return_type = "Mesh")]
    pub fn mesh(&self, detail: &str) -> Result<JsValue> {
        self.terrain.check()?;
        let mesh = finish(crate::formats::mesh(&self.terrain, &options(detail)?, Default::default()))?;
        Ok(object(&[
            ("positions", floats(mesh.positions.as_flattened())),
            ("normals", floats(mesh.normals()?.as_flattened())),
            ("uvs", floats(mesh.uvs()?.as_flattened())),
            ("indices", Uint32Array::from(mesh.triangles.as_flattened()).into()),
            ("maxError", mesh.max_error.into()),
        ]))
    }
}
