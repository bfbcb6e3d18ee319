//! Everything that a project is, as plain data. This is also its saved form, so each part is checked as it is read.
//!
//! Places count from the document's origin, which never moves. The map is a window on that ground.

mod applied;
mod command;
mod feature;
mod hashed;
mod home;
mod layer;
mod settings;
mod stack;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use applied::Applied;
pub use command::{Change, Command, Onto};
pub use feature::{Feature, Geometry};
pub use hashed::{Hashed, Strokes, chain, hash_of};
pub use home::{Home, chain_region};
pub use layer::{Content, Layer, Mixing};
pub use settings::{Resolved, Settings, Trace, check_metres};
pub use stack::{Slot, Stack};

use crate::materials::Marker;
use crate::operations::parameter::AssetId;
use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Document {
    pub settings: Settings,
    pub layers: Stack,
    /// In the order of their ids.
    pub markers: Vec<Marker>,
    /// Strokes of the material brush.
    pub paint: Strokes,
    pub trace: Option<Arc<Trace>>,
    /// The height range that each format was last exported with.
    pub export_ranges: BTreeMap<String, [f64; 2]>,
    /// The numbers that each format was last exported with, so that the next export can say which have changed.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub export_steps: BTreeMap<String, Value>,
}

impl Document {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            layers: Stack::default(),
            markers: Vec::new(),
            paint: Strokes::default(),
            trace: None,
            export_ranges: BTreeMap::new(),
            export_steps: BTreeMap::new(),
        }
    }

    pub fn marker_index(&self, id: u32) -> Result<usize> {
        let missing = |_| Error::invalid("id", "that of one of the project's markers", id);
        self.markers.binary_search_by_key(&id, |marker| marker.id).map_err(missing)
    }

    /// Counted from the map's corner.
    pub fn markers_on_map(&self) -> Vec<Marker> {
        let on_map = |marker: &Marker| {
            let [x, y] = self.settings.to_map().place([marker.x, marker.y]);
            Marker { x, y, ..marker.clone() }
        };
        self.markers.iter().map(on_map).collect()
    }

    pub fn assets(&self) -> BTreeSet<AssetId> {
        self.layers.iter().flat_map(Layer::assets).collect()
    }

    /// The greatest id of any layer or marker, or zero.
    pub fn last_id(&self) -> u32 {
        self.layers.last_id().max(self.markers.last().map_or(0, |marker| marker.id))
    }
}
