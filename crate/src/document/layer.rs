//! One layer of the stack.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Applied, Feature, Geometry, Hashed, Home, Kept, Lock, RegionPart, Resolved, Stack, Strokes};
use crate::operations::parameter::Parameters;
use crate::operations::prelude::*;
use crate::operations::{Blend, Mask, Transform};
use crate::sculpt::first_revision;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Layer {
    pub id: u32,
    pub name: String,
    pub visible: bool,
    /// That of its operation when it was added. Each stroke has its own too.
    #[serde(default = "first_revision")]
    pub revision: u32,
    pub mixing: Hashed<Resolved<Mixing>>,
    /// Painted over the mask.
    pub mask_strokes: Strokes,
    pub home: Option<Home>,
    /// The roads, rivers and pads that were baked into it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub features: Vec<Feature>,
    /// The land that was baked into it without its roads and pads, which water is laid on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bare: Option<AssetId>,
    /// The heights that the tree and snow lines were shares of when it was baked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub land_range: Option<[f32; 2]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub region: Option<RegionPart>,
    /// What a host's operation built when the project was saved.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kept: Vec<Kept>,
    pub content: Content,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Content {
    Operation(Arc<Applied>),
    /// A terrain, stretched over the map.
    Import(AssetId),
    Strokes(Strokes),
    /// Layers that share a strength and a mask.
    Group(Stack),
    /// Brings back the ground inside an outline, and keeps the layers above it off that.
    Lock(Hashed<Lock>),
}

impl Content {
    /// The one that a new layer gets.
    pub fn revision(&self) -> u32 {
        if let Self::Operation(applied) = self { applied.entry().revision } else { 1 }
    }
}

/// The strength and mask that any layer has.
#[derive(Debug, Clone, PartialEq)]
pub struct Mixing(pub Blend);

impl Mixing {
    pub const NAMES: [&str; 2] = Blend::NAMES;
}

impl Parameters for Mixing {
    const NAME: &str = "Mixing";
    const HELP: &str = "How much of a layer is kept, and where.";

    fn declared() -> Vec<Parameter> {
        Blend::declared_for(Category::Filter)
    }

    fn from_resolved(values: &Map<String, Value>) -> Self {
        Self(Blend::read(values))
    }
}

impl Layer {
    pub fn new(id: u32, name: String, content: Content) -> Self {
        Self {
            id,
            name,
            visible: true,
            revision: content.revision(),
            mixing: Hashed::new(Resolved::try_from(Value::Null).expect("the defaults")),
            mask_strokes: Strokes::default(),
            home: None,
            features: Vec::new(),
            bare: None,
            land_range: None,
            region: None,
            kept: Vec::new(),
            content,
        }
    }

    /// Its own, and those of the roads, rivers and pads that were baked into it.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(self.features.iter().map(|feature| feature.geometry.name()))
    }

    pub fn applied(&self) -> Option<&Applied> {
        if let Content::Operation(applied) = &self.content { Some(applied) } else { None }
    }

    /// A group's layers.
    pub fn members(&self) -> Option<&Stack> {
        if let Content::Group(members) = &self.content { Some(members) } else { None }
    }

    pub fn is(&self, category: Category) -> bool {
        self.applied().is_some_and(|applied| applied.entry().category == category)
    }

    /// A group's layers at any depth, and then itself.
    pub fn with_members(&self) -> Vec<&Self> {
        self.members().into_iter().flat_map(Stack::all).chain([self]).collect()
    }

    pub fn is_operation(&self, name: &str) -> bool {
        self.applied().is_some_and(|applied| applied.entry().name == name)
    }

    /// Whether it only asks for water, which is laid after the last layer.
    pub fn is_water(&self) -> bool {
        self.is_operation("streams") || self.is_operation("lake")
    }

    /// Whether it follows the shape of all the land beneath it, as erosion does.
    pub fn weathers(&self) -> bool {
        self.applied().is_some_and(|applied| applied.entry().category.weathers()) && !self.is_water()
    }

    pub fn is_inlay(&self) -> bool {
        self.is_operation("inlay")
    }

    /// An inlay has a place as shapes do, but brings land of its own as an import does.
    pub fn is_shape(&self) -> bool {
        self.is(Category::Shape) && !self.is_inlay()
    }

    /// Whether it changes only ground of its own, and not the land as a whole.
    pub fn is_local(&self) -> bool {
        self.is_shape() || matches!(self.content, Content::Strokes(_) | Content::Lock(_))
    }

    pub fn blend(&self) -> &Blend {
        &self.mixing.read.0
    }

    pub fn mask(&self) -> Option<&Mask> {
        self.blend().mask.as_ref()
    }

    pub fn is_masked(&self) -> bool {
        self.mask().is_some() || !self.mask_strokes.is_empty()
    }

    /// Whether all of its change is kept, everywhere.
    pub fn is_unmixed(&self) -> bool {
        self.blend().strength == 1.0 && !self.is_masked()
    }

    /// Its strength and its mask, moved and scaled.
    pub fn transformed_mixing(&self, transform: Transform) -> Map<String, Value> {
        let mut mixing = self.mixing.values.clone();
        if let Some(mask) = mixing.get_mut("mask") {
            transform.mask(mask);
        }
        mixing
    }

    /// An operation's parameters with the strength and the mask, moved and scaled.
    pub fn parameters(&self, transform: Transform) -> Map<String, Value> {
        let mut parameters = self.transformed_mixing(transform);
        parameters.extend(self.applied().into_iter().flat_map(|applied| applied.transformed_parameters(transform)));
        parameters
    }

    /// Whether bare land differs for it: it is a road or a pad, or has them baked in.
    pub fn has_works(&self) -> bool {
        self.bare.is_some() || Geometry::is_paved_by(self)
    }

    /// With those of a group's layers.
    pub fn assets(&self) -> Vec<AssetId> {
        let mut assets = match &self.content {
            Content::Operation(applied) => applied.assets().map(|(_, id)| id).collect(),
            Content::Import(id) => std::iter::once(id).chain(&self.bare).cloned().collect(),
            Content::Strokes(_) | Content::Lock(_) => Vec::new(),
            Content::Group(members) => members.iter().flat_map(Self::assets).collect(),
        };
        assets.extend(self.kept.iter().flat_map(|kept| kept.grids.clone()));
        assets.extend(self.mask().into_iter().flat_map(Mask::images).cloned());
        assets
    }

    /// Whether it passes `test`, or a visible layer within it does. A hidden layer never does.
    pub fn shows(&self, test: &impl Fn(&Self) -> bool) -> bool {
        let within = |members: &Stack| members.iter().any(|member| member.shows(test));
        self.visible && (test(self) || self.members().is_some_and(within))
    }
}
