//! The parts of an edit as a caller gave them. Rust makes them from typed values, and JavaScript from anything.

use std::marker::PhantomData;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::names::checked_name;
use crate::field::Frame;
use crate::operations::parameter::Parameters;
use crate::operations::{Mask, read, values_of};
use crate::{Error, Result};

/// Parameters that have not been checked yet. By default, none are named.
#[derive(Debug, Clone)]
pub struct Given<T>(pub(super) Value, PhantomData<T>);

impl<T> Default for Given<T> {
    fn default() -> Self {
        Self(Value::Null, PhantomData)
    }
}

impl<T: Parameters + Serialize> From<T> for Given<T> {
    fn from(parameters: T) -> Self {
        Self(values_of(&parameters), PhantomData)
    }
}

impl Given<Mask> {
    pub fn mask(mask: &Mask) -> Self {
        Self(mask.to_value(), PhantomData)
    }
}

impl<T: Parameters + Serialize> FromIterator<T> for Given<Vec<T>> {
    fn from_iter<List: IntoIterator<Item = T>>(list: List) -> Self {
        Self(list.into_iter().map(|item| values_of(&item)).collect(), PhantomData)
    }
}

impl<'a, T> Deserialize<'a> for Given<T> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        // As an option, it may be left out.
        Option::deserialize(deserializer).map(|value| Self(value.unwrap_or_default(), PhantomData))
    }
}

impl<T: Parameters> Given<T> {
    /// For a caller that has JSON already.
    pub fn unchecked(values: Value) -> Self {
        Self(values, PhantomData)
    }

    /// Reads a lone value, such as a number, as the first parameter.
    pub(super) fn or_first<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::unchecked(match Value::deserialize(deserializer)? {
            all @ (Value::Object(_) | Value::Null) => all,
            first => Value::from_iter([(T::declared().swap_remove(0).name, first)]),
        }))
    }

    pub fn values(&self) -> &Value {
        &self.0
    }

    pub fn read(&self, frame: Frame) -> Result<T> {
        read(&self.0, frame)
    }

    /// For anything that has a name.
    pub fn named(mut self, name: &str) -> Self {
        self.0["name"] = name.into();
        self
    }

    /// Takes the name out, for parameters that do not declare it.
    pub(super) fn take_name(&mut self) -> Result<Option<String>> {
        match self.0.as_object_mut().and_then(|fields| fields.remove("name")).unwrap_or_default() {
            Value::Null => Ok(None),
            Value::String(name) => checked_name(name).map(Some),
            other => Err(Error::invalid("name", "text", other)),
        }
    }
}

/// That of a layer or a marker.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Id(pub u32);

impl<'a> Deserialize<'a> for Id {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        let given: Value = Option::deserialize(deserializer)?.unwrap_or_default();
        let refusal = || Error::invalid("id", "that of one of the project's layers or markers", &given);
        u32::deserialize(&given).map(Self).map_err(|_| serde::de::Error::custom(refusal()))
    }
}
