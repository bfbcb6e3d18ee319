//! All that a project knows of its ground besides the heights.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Style;
use crate::sculpt::Stroke;

#[derive(Debug, Clone, PartialEq)]
pub struct Scenery {
    pub style: Style,
    pub sea_level: f32,
    pub roads: Vec<Route>,
    pub rivers: Vec<Route>,
    pub pads: Vec<Plot>,
    pub markers: Vec<Marker>,
    /// Strokes of the material brush, oldest first. They alone count from the document's origin, not the map's corner.
    pub paint: Vec<Arc<Stroke>>,
    /// Where the map's corner lies among them.
    pub origin: [f64; 2],
}

/// A road's or a river's course. Its heights are the terrain's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Route {
    pub name: String,
    pub width: f64,
    /// Metres east and south, close enough together to be joined by straight lines. A river's run downstream.
    pub points: Vec<[f64; 2]>,
}

/// The level part of a building pad.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Plot {
    pub name: String,
    pub x: f64,
    pub y: f64,
    /// From west to east before it is turned. A round pad's diameter.
    pub width: f64,
    /// From north to south before it is turned. A round pad's diameter.
    pub length: f64,
    /// Degrees clockwise, seen from above.
    pub rotation: f64,
    pub is_round: bool,
}

/// A named place, in metres east and south.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct Marker {
    pub id: u32,
    pub name: String,
    pub x: f64,
    pub y: f64,
}
