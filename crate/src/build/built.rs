//! The one result of a build, which is cached, sent and saved whole.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::document::{Document, Feature, Geometry, Settings};
use crate::field::{Channel, Grid, Region, Terrain};
use crate::geography::Metadata;
use crate::operations::roads::Work;
use crate::operations::shape::pad::Pad;
use crate::operations::water::Water;

#[derive(Debug)]
pub struct Built {
    /// The heights and the channels.
    pub terrain: Terrain,
    pub report: Report,
    /// Equal keys mean equal results.
    pub key: u64,
}

/// What the steps have laid and said. A local step only adds to the ends of its lists, but for the roads that it regrades.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub features: Vec<Feature>,
    pub warnings: Vec<Warning>,
    /// That of the heights after the last step that was not local, so that a stroke or a shape moves no tree line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub land_range: Option<[f32; 2]>,
    /// Its places count from the map's corner, and its ids are indexes into the features.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub water: Option<Arc<Water>>,
    /// With water, the key of the land before that was laid.
    #[serde(default)]
    pub dry_key: u64,
}

/// Something that a layer could not do as asked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Warning {
    pub layer: u32,
    pub message: String,
    /// That of the layer's step, for as long as which the warning holds.
    #[serde(default)]
    pub lineage: u64,
    /// Where it is at its worst, in the document.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<[f64; 2]>,
}

impl Warning {
    /// Its message, with its place on the map.
    pub fn text(&self, document: &Document) -> String {
        match self.place.map(|place| document.settings.to_map().place(place)) {
            Some([x, y]) => format!("{} (at {x:.0} m east, {y:.0} m south)", self.message),
            None => self.message.clone(),
        }
    }
}

impl Built {
    /// The key before any water was laid.
    pub fn dry_key(&self) -> u64 {
        if self.report.water.is_some() { self.report.dry_key } else { self.key }
    }

    /// For a host. On a map that has no other water, `waterLevel` is the sea's.
    pub fn into_terrain(mut self, settings: &Settings) -> Result<Terrain> {
        if self.report.water.is_none() {
            self.terrain.channels.set(Channel::WATER_LEVEL, Grid::level_at(2, 2, settings.sea_level)?);
        }
        // A terrain has no sea of its own to export.
        let metadata = Metadata { sea_level: None, ..settings.metadata(self.terrain.frame()) };
        Ok(self.terrain.with_metadata(metadata))
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { terrain: self.terrain.try_clone()?, report: self.report.clone(), key: self.key })
    }
}

impl Report {
    /// The roads and pads that are on the ground, counted from `origin`.
    pub fn works(&self, origin: [f64; 2]) -> impl Iterator<Item = Work> {
        self.features.iter().filter(|feature| feature.is_laid).filter_map(move |feature| feature.geometry.work(origin))
    }

    /// All of the pads, counted from `origin`.
    pub fn pads(&self, origin: [f64; 2]) -> Vec<Pad> {
        self.features.iter().filter_map(|feature| feature.geometry.pad(origin)).collect()
    }

    /// Only the roads and pads that may lie in a region.
    pub fn works_near(&self, region: Region) -> Self {
        let is_near = |feature: &&Feature| feature.geometry.bounds().is_some_and(|bounds| bounds.meets(region));
        Self { features: self.features.iter().filter(is_near).cloned().collect(), ..Self::default() }
    }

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
}
