//! An operation with its parameters, as a layer holds it.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Settings;
use super::hashed::{chain, hash_of};
use super::layer::Mixing;
use crate::field::{CELL_SIZES, MAX_SIDE};
use crate::operations::hosted::Declaration;
use crate::operations::prelude::*;
use crate::operations::{Entry, Transform, entry, resolve};

const SEA_LEVEL: &str = "seaLevel";

#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "StoredApplied", into = "StoredApplied")]
pub struct Applied {
    entry: Arc<Entry>,
    /// Complete and in metres, so that the layer means the same at every resolution. Strength and mask are the layer's.
    parameters: Map<String, Value>,
    /// The cell size that an operation which counts cells keeps to.
    cell_size: f64,
    /// Of all but the sea level.
    hash: u64,
    sea: Sea,
}

#[derive(Clone, Copy, PartialEq)]
enum Sea {
    Unused,
    Projects,
    Own(f32),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredApplied {
    operation: String,
    parameters: Value,
    cell_size: f64,
    /// That of a host's operation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    declaration: Option<Declaration>,
}

impl TryFrom<StoredApplied> for Applied {
    type Error = Error;

    fn try_from(StoredApplied { operation, mut parameters, cell_size, declaration }: StoredApplied) -> Result<Self> {
        let entry = match declaration {
            Some(declaration) => Arc::new(Declaration { name: operation.into(), ..declaration }.entry()?),
            None => entry(&operation)?,
        };
        if let Some(stored) = parameters.as_object_mut() {
            for parameter in &entry.parameters {
                if let Some(former) = &parameter.former {
                    stored.entry(&parameter.name).or_insert_with(|| former.clone());
                }
            }
        }
        Self::new(&entry, &parameters, cell_size)
    }
}

impl From<Applied> for StoredApplied {
    fn from(Applied { entry, parameters, cell_size, .. }: Applied) -> Self {
        let declaration = entry.is_hosted.then(|| Declaration::of(&entry));
        Self { operation: entry.name.clone(), parameters: parameters.into(), cell_size, declaration }
    }
}

impl PartialEq for Applied {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash && self.parameters == other.parameters
    }
}

impl fmt::Debug for Applied {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {:?}", self.entry.name, self.parameters)
    }
}

impl Applied {
    pub fn new(entry: &Arc<Entry>, parameters: &Value, cell_size: f64) -> Result<Self> {
        let cell_size = cell_size.clamp(*CELL_SIZES.start(), *CELL_SIZES.end());
        let mut parameters = resolve(&entry.parameters, parameters, Frame::UNIT)?;
        parameters.retain(|name, _| !Mixing::NAMES.contains(&name.as_str()));
        let sea_level = parameters.remove_entry(SEA_LEVEL);
        let hash = hash_of(&(&entry.name, &parameters, cell_size));
        let sea = match sea_level.as_ref().and_then(|(_, level)| level.as_f64()) {
            Some(level) => Sea::Own(level as f32),
            None if entry.parameters.iter().any(|parameter| parameter.name == SEA_LEVEL) => Sea::Projects,
            None => Sea::Unused,
        };
        parameters.extend(sea_level);
        Ok(Self { entry: entry.clone(), parameters, cell_size, hash, sea })
    }

    pub fn entry(&self) -> &Arc<Entry> {
        &self.entry
    }

    pub fn parameters(&self) -> &Map<String, Value> {
        &self.parameters
    }

    pub fn cell_size(&self) -> f64 {
        self.cell_size
    }

    /// The same whether it has the project's sea level as its own or follows it, so that fixing one builds nothing.
    pub fn hash(&self, sea_level: f32) -> u64 {
        match self.sea {
            Sea::Unused => self.hash,
            Sea::Projects => chain(self.hash, sea_level.to_bits().into()),
            Sea::Own(level) => chain(self.hash, level.to_bits().into()),
        }
    }

    /// A copy that keeps to `sea_level`, if this one follows the project's sea.
    pub fn with_fixed_sea(&self, sea_level: f32) -> Option<Result<Self>> {
        // By way of its text, so that 0.1 does not become 0.10000000149.
        let level = || sea_level.to_string().parse().unwrap_or_default();
        (self.sea == Sea::Projects).then(|| self.with(SEA_LEVEL, level()))
    }

    pub fn with(&self, name: &str, value: Value) -> Result<Self> {
        let mut parameters = self.parameters.clone();
        parameters.insert(name.into(), value);
        Self::new(&self.entry, &parameters.into(), self.cell_size)
    }

    /// For another declaration of its operation: values that still fit stay, and the rest take their defaults.
    pub(super) fn fitted_to(&self, entry: &Arc<Entry>, settings: &Settings) -> Option<Self> {
        if Arc::ptr_eq(entry, &self.entry) {
            return None;
        }
        let mut values = resolve(&entry.parameters, &Value::Null, settings.frame).ok()?;
        settings.to_document().operation(entry, &mut values);
        for parameter in &entry.parameters {
            let own = self.parameters.get(&parameter.name).and_then(|value| parameter.nearest(value));
            values.extend(own.map(|value| (parameter.name.clone(), value)));
        }
        Self::new(entry, &values.into(), self.cell_size).ok()
    }

    /// Its parameters, if it is that operation.
    pub fn read<T: Operation>(&self) -> Option<T> {
        self.entry.name.eq_ignore_ascii_case(T::NAME).then(|| T::from_resolved(&self.parameters))
    }

    /// The grid that it runs on, when the map is built on `frame`.
    pub fn frame_for(&self, frame: Frame) -> Frame {
        Self::frame_of(&self.entry, self.cell_size, frame)
    }

    pub fn frame_of(entry: &Entry, cell_size: f64, frame: Frame) -> Frame {
        let size = ((frame.extent() / cell_size).round() as usize).clamp(1, MAX_SIDE - 1) + 1;
        if entry.counts_cells { frame.with_size(size) } else { frame }
    }

    /// Its parameters, moved and scaled.
    pub fn transformed_parameters(&self, transform: Transform) -> Map<String, Value> {
        let mut parameters = self.parameters.clone();
        transform.operation(&self.entry, &mut parameters);
        parameters
    }

    /// The names of the parameters that hold a terrain, each with that terrain.
    pub fn assets(&self) -> impl Iterator<Item = (&str, AssetId)> {
        let named = |value: &Value| value["asset"].as_str().map(|asset| AssetId { asset: asset.into() });
        self.parameters.iter().filter_map(move |(name, value)| Some((name.as_str(), named(value)?)))
    }
}
