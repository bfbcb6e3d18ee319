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

// Each module imports only from those above it.
mod error;

pub mod steps;

pub mod field;

pub mod analysis;

pub mod operations;

pub mod sculpt;

pub mod surface;

pub mod formats;

pub mod project;

#[cfg(target_arch = "wasm32")]
pub mod bindings;

pub use error::{Error, Result};
