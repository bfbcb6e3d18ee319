//! JSON and typed arrays, to and from JavaScript.

use js_sys::{Float32Array, JSON, Object, Reflect, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wasm_bindgen::prelude::*;

use crate::field::{Frame, Grid};
use crate::{Error, Parameters, Result};

pub fn parse(text: &str) -> Result<Value> {
    serde_json::from_str(text).map_err(|cause| Error::Refused(format!("the options cannot be read: {cause}")))
}

/// By way of a `Value`, so that a message says what is wrong and not where in the text.
pub fn decode<T: DeserializeOwned>(text: &str) -> Result<T> {
    T::deserialize(&parse(text)?).map_err(|cause| Error::Refused(cause.to_string()))
}

pub fn options<T: Parameters>(text: &str) -> Result<T> {
    crate::operations::read(&parse(text)?, Frame::UNIT)
}

pub fn text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data")
}

pub fn plain(value: &impl Serialize) -> JsValue {
    JSON::parse(&text(value)).expect("our own JSON")
}

/// `object` with more fields, for those that JSON cannot hold.
pub fn with(object: JsValue, fields: &[(&str, JsValue)]) -> JsValue {
    for (name, value) in fields {
        Reflect::set(&object, &(*name).into(), value).expect("an object");
    }
    object
}

pub fn object(fields: &[(&str, JsValue)]) -> JsValue {
    with(Object::new().into(), fields)
}

pub fn floats(values: &[f32]) -> JsValue {
    Float32Array::from(values).into()
}

pub fn bytes(values: &[u8]) -> JsValue {
    Uint8Array::from(values).into()
}

/// A copy in wasm memory, made without trapping if there is no room. `name` is used in messages.
pub fn grid_from(name: &str, values: &Float32Array, width: usize, height: usize) -> Result<Grid> {
    if width.checked_mul(height) != Some(values.length() as usize) {
        return Err(Error::invalid(format!("the length of {name}"), format!("{width} × {height}"), values.length()));
    }
    let mut grid = Grid::new(width, height)?;
    values.copy_to(&mut grid.values);
    Ok(grid)
}
