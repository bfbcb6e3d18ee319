//! The one result of a build, which is cached, sent and saved whole.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::document::{Document, Feature, Geometry};
use crate::field::Terrain;
use crate::materials::Scenery;

#[derive(Debug)]
pub struct Built {
    /// The heights and the channels.
    pub terrain: Terrain,
    pub report: Report,
    /// Equal keys mean equal results.
    pub key: u64,
}

/// What the steps have laid and said. Each step only adds to the ends of these.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub features: Vec<Feature>,
    pub warnings: Vec<Warning>,
}

/// Something that a layer could not do as asked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Warning {
    pub layer: u32,
    pub message: String,
    /// That of the layer's step, for as long as which the warning holds.
    #[serde(default)]
    pub lineage: u64,
}

impl Built {
    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { terrain: self.terrain.try_clone()?, report: self.report.clone(), key: self.key })
    }
}

impl Report {
    /// The features, each with the name that it goes by in `document`.
    pub fn named_features(&self, document: &Document) -> Vec<Feature> {
        let names: BTreeMap<_, _> = document.layers.all().into_iter().map(|layer| (layer.id, &layer.name)).collect();
        let named = |feature: &Feature| {
            let geometry = match feature.layer.and_then(|id| names.get(&id)) {
                Some(name) => Geometry::clone(&feature.geometry).named(name).into(),
                None => feature.geometry.clone(),
            };
            Feature { layer: None, is_laid: feature.is_laid, geometry }
        };
        self.features.iter().map(named).collect()
    }

    /// All that lies on the ground, as the view and the exports see it.
    pub fn scenery(&self, document: &Document) -> Scenery {
        let to_map = document.settings.to_map();
        let mut scenery = Scenery {
            style: document.settings.style.read.clone(),
            sea_level: document.settings.sea_level,
            roads: Vec::new(),
            rivers: Vec::new(),
            pads: Vec::new(),
            markers: document.markers_on_map(),
            paint: document.paint.iter().cloned().collect(),
            origin: document.settings.origin,
        };
        for feature in self.named_features(document).iter().filter(|feature| feature.is_laid) {
            match feature.geometry.transformed(to_map) {
                Geometry::Road(route) => scenery.roads.push(route),
                Geometry::River(route) => scenery.rivers.push(route),
                Geometry::Pad(plot) => scenery.pads.push(plot),
            }
        }
        scenery
    }
}
