//! Generates, filters, erodes and sculpts heightmaps. Lengths are metres.
//!
//! ```
//! use serde_json::json;
//! use terrasketch::{field::{Frame, Terrain}, operations};
//!
//! let mut terrain = Terrain::new(Frame::new(65.0, 65.0, 4.0)?)?;
//! operations::apply(&mut terrain, "hill", &json!({ "x": 128, "y": 128, "height": 30 }))?;
//! assert_eq!(terrain.heights.at(32, 32), 30.0);
//! # Ok::<(), terrasketch::Error>(())
//! ```

#![forbid(unsafe_code)]

pub use terrasketch_land::{Error, Result, analysis, codecs, field, operations, sculpt, steps, surface};

// Each module imports only from those above it.
pub mod formats;

pub mod project;

#[cfg(target_arch = "wasm32")]
pub mod bindings;
