//! Everything that a project is, as plain data. This is also its saved form, so each part is checked as it is read.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Region;
use super::hashed::{Hashed, Strokes};
use crate::field::CELL_SIZES;
use crate::operations::parameter::{FAR, Parameters};
use crate::operations::prelude::*;
use crate::operations::{Blend, Entry, entry, resolve};
use crate::surface::{Marker, Style};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Document {
    pub settings: Settings,
    /// Bottom first.
    pub layers: Vec<Layer>,
    /// In the order of their ids.
    pub markers: Vec<Marker>,
    /// Strokes of the material brush.
    pub paint: Strokes,
    pub trace: Option<Arc<Trace>>,
    /// The height range that each format was last exported with.
    pub export_ranges: BTreeMap<String, [f64; 2]>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    pub name: String,
    pub frame: Frame,
    pub sea_level: f32,
    /// The spacing that places snap to, or zero.
    pub grid: f64,
    pub style: Resolved<Style>,
}

/// A picture to draw over.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    /// A picture file, in base64. The engine never decodes it.
    pub picture: String,
    pub region: Region,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Layer {
    pub id: u32,
    pub name: String,
    pub visible: bool,
    pub mixing: Hashed<Resolved<Mixing>>,
    /// Painted over the mask's rule.
    pub mask_strokes: Strokes,
    /// The ground that the layer was made for, once the map has been cropped or extended.
    pub home: Option<Region>,
    pub content: Content,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Content {
    Operation(Hashed<Applied>),
    /// A terrain, stretched over the map.
    Import(AssetId),
    Strokes(Strokes),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", try_from = "UncheckedApplied")]
pub struct Applied {
    pub operation: String,
    /// Complete and in metres, so that the layer means the same at every resolution. Strength and mask are the layer's.
    pub parameters: Map<String, Value>,
    /// The cell size that an operation which counts cells keeps to.
    pub cell_size: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct UncheckedApplied {
    operation: String,
    parameters: Value,
    cell_size: f64,
}

impl TryFrom<UncheckedApplied> for Applied {
    type Error = Error;

    fn try_from(UncheckedApplied { operation, parameters, cell_size }: UncheckedApplied) -> Result<Self> {
        Self::new(operation, &parameters, cell_size)
    }
}

impl Applied {
    pub fn new(operation: String, parameters: &Value, cell_size: f64) -> Result<Self> {
        let mut parameters = resolve(&entry(&operation)?.parameters, parameters, Frame::UNIT)?;
        parameters.retain(|name, _| !Mixing::NAMES.contains(&name.as_str()));
        Ok(Self { operation, parameters, cell_size: cell_size.clamp(*CELL_SIZES.start(), *CELL_SIZES.end()) })
    }

    pub fn entry(&self) -> &'static Entry {
        entry(&self.operation).expect("checked when it was made")
    }

    /// Its parameters, if it is that operation.
    pub fn read<T: Operation>(&self) -> Option<T> {
        self.operation.eq_ignore_ascii_case(T::NAME).then(|| T::from_resolved(&self.parameters))
    }

    /// The grid that it runs on, when the map is built on `frame`.
    pub fn frame_for(&self, frame: Frame) -> Frame {
        let size = ((frame.extent() / self.cell_size).round() as usize).clamp(1, crate::field::MAX_SIDE - 1) + 1;
        if self.entry().counts_cells { frame.with_size(size) } else { frame }
    }
}

/// The strength and mask that any layer has.
#[derive(Debug, Clone, PartialEq)]
pub struct Mixing(pub Map<String, Value>);

impl Mixing {
    pub const NAMES: [&str; 2] = ["strength", "mask"];
}

impl Parameters for Mixing {
    const NAME: &str = "Mixing";
    const HELP: &str = "How much of a layer is kept, and where.";

    fn declared() -> Vec<Parameter> {
        Blend::declared_for(Category::Filter)
    }

    fn from_resolved(values: &Map<String, Value>) -> Self {
        Self(values.clone())
    }
}

/// Values that are known to fit a declaration.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value", bound = "T: Parameters + Clone")]
pub struct Resolved<T> {
    pub values: Map<String, Value>,
    pub read: T,
}

impl<T: Parameters> Resolved<T> {
    pub fn new(given: &Value, frame: Frame) -> Result<Self> {
        // The second pass is what reading it back does, so a copy has the same hash.
        resolve(&T::declared(), given, frame).and_then(|values| Value::from(values).try_into())
    }
}

impl<T: Parameters> TryFrom<Value> for Resolved<T> {
    type Error = Error;

    fn try_from(given: Value) -> Result<Self> {
        resolve(&T::declared(), &given, Frame::UNIT).map(|values| Self { read: T::from_resolved(&values), values })
    }
}

impl<T> From<Resolved<T>> for Value {
    fn from(resolved: Resolved<T>) -> Self {
        resolved.values.into()
    }
}

impl Layer {
    pub fn applied(&self) -> Option<&Applied> {
        if let Content::Operation(applied) = &self.content { Some(applied) } else { None }
    }

    pub fn is(&self, category: Category) -> bool {
        self.applied().is_some_and(|applied| applied.entry().category == category)
    }

    /// Whether all of its change is kept, everywhere.
    pub fn is_unmixed(&self) -> bool {
        self.mixing.values["strength"] == 1.0
            && !self.mixing.values.contains_key("mask")
            && self.mask_strokes.is_empty()
    }

    /// An operation's parameters, with the strength and the mask.
    pub fn parameters(&self) -> Map<String, Value> {
        self.applied()
            .into_iter()
            .flat_map(|applied| applied.parameters.clone())
            .chain(self.mixing.values.clone())
            .collect()
    }

    pub fn assets(&self) -> impl Iterator<Item = AssetId> {
        let import = if let Content::Import(asset) = &self.content { Some(asset.clone()) } else { None };
        let own = self.applied().into_iter().flat_map(|applied| applied.parameters.values());
        let image = self.mixing.values.get("mask").map(|rule| &rule["image"]);
        let named = |value: &Value| value["asset"].as_str().map(|asset| AssetId { asset: asset.into() });
        import.into_iter().chain(own.chain(image).filter_map(named))
    }
}

impl Settings {
    pub(super) fn check(&self) -> Result<()> {
        Frame::new(self.frame.width as f64, self.frame.height as f64, self.frame.cell_size)?;
        check_metres("seaLevel", self.sea_level.into())?;
        check_metres("grid", self.grid)
    }
}

pub fn check_metres(name: &str, metres: f64) -> Result<()> {
    if metres.abs() <= FAR { Ok(()) } else { Err(Error::invalid(name, format!("within ±{FAR} m"), metres)) }
}

impl Document {
    pub fn new(settings: Settings) -> Self {
        let (layers, markers, paint, export_ranges) = Default::default();
        Self { settings, layers, markers, paint, trace: None, export_ranges }
    }

    pub fn index_of(&self, id: u32) -> Result<usize> {
        let missing = || Error::invalid("id", "that of one of the project's layers", id);
        self.layers.iter().position(|layer| layer.id == id).ok_or_else(missing)
    }

    pub fn layer(&self, id: u32) -> Result<&Layer> {
        self.index_of(id).map(|index| &self.layers[index])
    }

    pub fn assets(&self) -> BTreeSet<AssetId> {
        self.layers.iter().flat_map(Layer::assets).collect()
    }
}
