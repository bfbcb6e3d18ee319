//! The boundary with JavaScript. Calls bring JSON text, results are named objects, and heights are views of wasm memory.
//!
//! The TypeScript for all of it is generated from the Rust types.
//!
//! A call that gives an object gives it in a `Result`, even if it cannot fail. Node 20 inlines a call whose only result
//! is a reference, and aborts the process if it has to drop the caller's optimized code during that call.

mod assets;
// Only workers load the threaded engine, so it leaves the rest out of its download.
#[cfg(not(target_feature = "atomics"))]
mod host;
mod job;
mod mirror;
mod packing;
mod pool;
mod terrain;

use js_sys::{JSON, Object, Reflect};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wasm_bindgen::prelude::*;

pub use assets::AssetBundle;
pub use terrain::TerrainHandle;

use crate::field::{Frame, Grid};
use crate::{Error, Parameters, Result};

#[wasm_bindgen(typescript_custom_section)]
const DECLARED: &str = r#"
import type { Crop, Mask, OperationName, Position, Seeded, Target } from "./declared.js";
import type { Export, ExportFormat, ExportPlan, FormatInfo, ImportStep, Mesh } from "../export.js";
import type { LayerChanges, MapChanges, NewLayer, Place, StrokeData, Style, Theme } from "../project-types.js";
type Given<Parameters> = (Partial<Parameters> & { name?: string }) | undefined;
type Id = number;
type Value = unknown;
"#;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

fn parse(text: &str) -> Result<Value> {
    serde_json::from_str(text).map_err(|cause| Error::Refused(format!("the options cannot be read: {cause}")))
}

/// By way of a `Value`, so that a message says what is wrong and not where in the text.
fn decode<T: DeserializeOwned>(text: &str) -> Result<T> {
    T::deserialize(&parse(text)?).map_err(|cause| Error::Refused(cause.to_string()))
}

fn options<T: Parameters>(text: &str) -> Result<T> {
    crate::operations::read(&parse(text)?, Frame::UNIT)
}

fn text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data")
}

fn plain(value: &impl Serialize) -> JsValue {
    JSON::parse(&text(value)).expect("our own JSON")
}

/// `object` with more fields, for those that JSON cannot hold.
fn with(object: JsValue, fields: &[(&str, JsValue)]) -> JsValue {
    for (name, value) in fields {
        Reflect::set(&object, &(*name).into(), value).expect("an object");
    }
    object
}

fn object(fields: &[(&str, JsValue)]) -> JsValue {
    with(Object::new().into(), fields)
}

fn floats(values: &[f32]) -> JsValue {
    js_sys::Float32Array::from(values).into()
}

fn bytes(values: &[u8]) -> JsValue {
    js_sys::Uint8Array::from(values).into()
}

/// A copy in wasm memory, made without trapping if there is no room. `values` must fill the grid.
fn grid_from(values: &js_sys::Float32Array, width: usize, height: usize) -> Result<Grid> {
    let mut grid = Grid::new(width, height)?;
    values.copy_to(&mut grid.values);
    Ok(grid)
}
