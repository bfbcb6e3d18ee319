//! What a caller says of a layer that is added or changed.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::document::Mixing;
use crate::operations::parameter::{AssetId, camel_case};
use crate::operations::{Mask, Operation, values_of};
use crate::{Error, Result};

/// Has an operation or a terrain.
pub type NewLayer = LayerFields;
/// Has neither.
pub type LayerChanges = LayerFields;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "Option<Value>")]
pub struct LayerFields {
    pub(super) operation: Option<String>,
    pub(super) terrain: Option<AssetId>,
    pub(super) name: Option<String>,
    pub(super) visible: Option<bool>,
    /// With the strength and the mask.
    pub(super) parameters: Map<String, Value>,
}

impl LayerFields {
    pub fn operation<T: Operation + Serialize>(operation: &T) -> Self {
        Self { operation: Some(camel_case(T::NAME)), ..Self::parameters(operation) }
    }

    /// A heightmap, stretched over the map. One of another shape becomes an inlay that fits within it.
    pub fn terrain(terrain: AssetId) -> Self {
        Self { terrain: Some(terrain), ..Self::default() }
    }

    /// New parameters for a layer of that operation.
    pub fn parameters<T: Operation + Serialize>(operation: &T) -> Self {
        let Value::Object(parameters) = values_of(operation) else { unreachable!("parameters are a struct") };
        Self { parameters, ..Self::default() }
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    pub fn visible(self, visible: bool) -> Self {
        Self { visible: Some(visible), ..self }
    }

    pub fn strength(mut self, strength: f64) -> Self {
        self.parameters.insert("strength".into(), strength.into());
        self
    }

    pub fn mask(mut self, mask: &Mask) -> Self {
        self.parameters.insert("mask".into(), mask.to_value());
        self
    }

    pub(super) fn check_no_content(&self) -> Result<()> {
        match self.operation.as_deref().or(self.terrain.as_ref().map(|_| "a terrain")) {
            Some(given) => Err(Error::invalid("operation", "left out, as a layer keeps its own", given)),
            None => Ok(()),
        }
    }
}

/// A strength or a mask beside the parameters joins them.
impl TryFrom<Option<Value>> for LayerFields {
    type Error = Error;

    fn try_from(given: Option<Value>) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Rest {
            operation: Option<String>,
            terrain: Option<AssetId>,
            name: Option<String>,
            visible: Option<bool>,
            #[serde(default)]
            parameters: Value,
        }
        let mut given = given.unwrap_or_default();
        let take = |name: &str| given.as_object_mut()?.remove_entry(name);
        let mixing: Vec<_> = Mixing::NAMES.into_iter().filter_map(take).collect();
        let Rest { operation, terrain, name, visible, parameters } =
            Rest::deserialize(&given).map_err(|cause| Error::Refused(format!("the layer is not valid: {cause}")))?;
        let mut parameters = match parameters {
            Value::Null => Map::new(),
            Value::Object(parameters) => parameters,
            other => return Err(Error::invalid("parameters", "an object", other)),
        };
        parameters.extend(mixing);
        Ok(Self { operation, terrain, name, visible, parameters })
    }
}
