//! The boundary with JavaScript. Options cross it as JSON text, and grids as views of wasm memory.

mod assets;
// Only workers load the threaded engine, so it leaves the rest out of its download.
#[cfg(not(target_feature = "atomics"))]
mod host;
mod job;
mod mirror;
mod packing;
mod pool;
mod terrain;

use serde::Serialize;
use serde_json::Value;
use wasm_bindgen::prelude::*;

pub use assets::AssetBundle;
pub use terrain::TerrainHandle;

use crate::field::{Frame, Grid};
use crate::{Error, Result};

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

fn parse(text: &str) -> Result<Value> {
    serde_json::from_str(text).map_err(|cause| Error::Refused(format!("the options cannot be read: {cause}")))
}

fn options<T: crate::operations::parameter::Parameters>(text: &str) -> Result<T> {
    crate::operations::read(&parse(text)?, Frame::UNIT)
}

fn text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data")
}

/// A copy in wasm memory, made without trapping if there is no room. `values` must fill the grid.
fn grid_from(values: &js_sys::Float32Array, width: usize, height: usize) -> Result<Grid> {
    let mut grid = Grid::new(width, height)?;
    values.copy_to(&mut grid.values);
    Ok(grid)
}
