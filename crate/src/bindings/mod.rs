//! The boundary with JavaScript. Calls bring JSON text, results are named objects, and heights are views of wasm memory.
//!
//! The TypeScript for all of it is generated from the Rust types.

mod assets;
mod calls;
// Only workers load the threaded engine, so it leaves the rest out of its download.
#[cfg(not(target_feature = "atomics"))]
mod host;
mod hosting;
mod job;
mod mirror;
mod packing;
mod pool;
mod terrain;
mod values;
// Its workers run the plain engine.
#[cfg(not(target_feature = "atomics"))]
mod world;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const DECLARED: &str = r#"
import type { BrushSettings, ChannelName, Crop, Framing, Mask, MeshOptions, OperationName, Place } from "./declared.js";
import type { Brushwork, LandscapeName, LockOutline, Material, NewRegion, RegionChanges, Scatter } from "./declared.js";
import type { Attaching, Position, PresetName, Routing, Seeded, Target, WalkerSettings } from "./declared.js";
import type { ExportFormat, ExportOptions, ExportSettings } from "../export.js";
import type { LayerChanges, MapChanges, NewLayer, Style, SymmetryMode, Theme } from "../project-types.js";
type Given<Parameters> = Parameters;
type Json<Encoded> = string;
type Id = number;
type Value = unknown;
"#;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
    crate::operations::hosted::set_host(hosting::run);
}
