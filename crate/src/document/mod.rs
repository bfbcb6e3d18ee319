//! Everything that a project is, as plain data. This is also its saved form, so each part is checked as it is read.
//!
//! Places count from the document's origin, which never moves. The map is a window on that ground.

mod applied;
mod command;
mod cover;
mod feature;
mod hashed;
mod home;
mod hosted;
mod layer;
mod lock;
mod references;
mod region;
mod settings;
mod stack;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use applied::Applied;
pub use command::{Change, Command, Onto};
pub use cover::{Cover, Holes, Materials, NamedMask, Paintable, theme_materials};
pub use feature::{Feature, Geometry, is_same_place};
pub use hashed::{Hashed, Strokes, chain, hash_of};
pub use home::{Home, chain_region};
pub use hosted::Kept;
pub use layer::{Content, Layer, Mixing};
pub use lock::Lock;
pub use references::Owner;
pub use region::{RegionPart, RegionSettings};
pub use settings::{Declared, Resolved, Settings, Trace, check_metres};
pub use stack::{Slot, Stack};

use crate::materials::Marker;
use crate::operations::parameter::AssetId;
use crate::operations::repeat::Repeat;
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
    #[serde(default, skip_serializing_if = "Cover::is_usual")]
    pub cover: Cover,
    /// The layers as they were when ground was locked, by the id that the lock was given.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub frozen: BTreeMap<u32, Hashed<Document>>,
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
            cover: Cover::default(),
            frozen: BTreeMap::new(),
            trace: None,
            export_ranges: BTreeMap::new(),
            export_steps: BTreeMap::new(),
        }
    }

    pub fn marker_index(&self, id: u32) -> Result<usize> {
        let missing = |_| Error::invalid("id", "that of one of the project's markers", id);
        self.markers.binary_search_by_key(&id, |marker| marker.id).map_err(missing)
    }

    /// Those that symmetry makes. One that would lie on another is left out.
    pub fn marker_copies(&self) -> Vec<Marker> {
        let mut copies: Vec<Marker> = Vec::new();
        for copy in Repeat::copies(self.settings.repeat()).skip(1) {
            for marker in &self.markers {
                let [x, y] = copy.place([marker.x, marker.y]);
                let is_there = |other: &Marker| other.name == marker.name && is_same_place([other.x, other.y], [x, y]);
                if !self.markers.iter().chain(&copies).any(is_there) {
                    copies.push(Marker { x, y, ..marker.clone() });
                }
            }
        }
        copies
    }

    /// Bottom first.
    pub fn materials(&self) -> &Materials {
        self.cover.materials.as_ref().unwrap_or_else(|| theme_materials(self.settings.style.read.theme))
    }

    pub fn material_index(&self, name: &str) -> Result<usize> {
        let names = || self.materials().iter().map(|material| material.read.name.as_str());
        names().position(|own| own == name).ok_or_else(|| Error::unknown("material", name, names()))
    }

    /// Each list of strokes that changes what lies on the ground.
    pub fn painted(&self) -> impl Iterator<Item = (Onto, &Strokes)> {
        self.cover.strokes().chain([(Onto::Paint, &self.paint)])
    }

    pub fn assets(&self) -> BTreeSet<AssetId> {
        let mut assets = BTreeSet::from_iter(self.layers.iter().flat_map(Layer::assets));
        assets.extend(self.masks_in_use().iter().flat_map(|(_, mask)| mask.images()).cloned());
        assets.extend(self.materials().iter().filter_map(|material| material.read.texture.clone()));
        assets.extend(self.frozen.values().flat_map(|frozen| frozen.assets()));
        assets
    }

    /// The greatest id of anything in it, or zero.
    pub fn last_id(&self) -> u32 {
        let frozen = self.frozen.keys().max().copied().unwrap_or(0);
        let marker = self.markers.last().map_or(0, |marker| marker.id);
        self.layers.last_id().max(self.cover.last_id()).max(frozen).max(marker)
    }
}
