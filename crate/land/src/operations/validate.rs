//! Checks what a caller gave against what was declared, and fills in the rest.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::Color;
use super::parameter::{AssetId, Fallback, Kind, Number, Parameter, Parameters};
use crate::field::Frame;
use crate::{Error, Result};

/// A name must fit in that of a file, whose limit is 255 bytes, whatever its script.
const LONGEST_TEXT: usize = 60;

/// Gives every parameter a value in metres, but for those left automatic. Null counts as left out.
pub fn resolve(declared: &[Parameter], given: &Value, frame: Frame) -> Result<Map<String, Value>> {
    if !given.is_object() && !given.is_null() {
        return Err(Error::invalid("the parameters", "an object", given));
    }
    check_names(declared, given)?;
    let mut values = Map::new();
    for parameter in declared {
        let value = match &given[&parameter.name] {
            Value::Null => parameter.fall_back(frame)?,
            value => Some(parameter.accept(&parameter.name, value, frame)?),
        };
        values.extend(value.map(|value| (parameter.name.clone(), value)));
    }
    Ok(values)
}

/// Options of any kind of call, checked as an operation's are.
pub fn read<T: Parameters>(given: &Value, frame: Frame) -> Result<T> {
    Ok(T::from_resolved(&resolve(&T::declared(), given, frame)?))
}

/// The reverse of [`read`].
pub fn values_of<T: Parameters + Serialize>(parameters: &T) -> Value {
    only_declared(serde_json::to_value(parameters).expect("plain data"), T::declared())
}

/// A `Point` always has an elevation, which only some parameters take.
#[inline(never)]
fn only_declared(mut values: Value, declared: Vec<Parameter>) -> Value {
    for parameter in declared {
        let (Kind::Point { fields } | Kind::Points { fields, .. } | Kind::Curve { fields, .. }) = &parameter.kind
        else {
            continue;
        };
        let points = match &mut values[&parameter.name] {
            Value::Array(points) => points.as_mut_slice(),
            point => std::slice::from_mut(point),
        };
        for point in points.iter_mut().filter_map(Value::as_object_mut) {
            point.retain(|name, _| fields.iter().any(|field| field.name == *name));
        }
    }
    values
}

/// Refuses what a later release made, which this one would build wrongly.
pub fn check_revision(revision: u32, newest: u32) -> Result<()> {
    match (1..=newest).contains(&revision) {
        true => Ok(()),
        false => Err(Error::Refused(format!("revision {revision} is from another version of Terrasketch"))),
    }
}

fn check_names(declared: &[Parameter], given: &Value) -> Result<()> {
    let known = || declared.iter().map(|parameter| parameter.name.as_str());
    match given.as_object().into_iter().flat_map(Map::keys).find(|name| !known().any(|known| known == *name)) {
        Some(name) => Err(Error::unknown("parameter", name, known())),
        None => Ok(()),
    }
}

impl Parameter {
    fn fall_back(&self, frame: Frame) -> Result<Option<Value>> {
        let [east, south] = frame.far_corner();
        let scaled = match (&self.fallback, &self.kind) {
            (Some(Fallback::Default(value)), _) => return Ok(Some(value.clone())),
            (Some(Fallback::Automatic(_)), _) => return Ok(None),
            (Some(Fallback::DefaultScaled(amount)), _) => amount.on(frame),
            (Some(Fallback::DefaultPlace([x, y])), _) => x.unwrap_or(0.0) * east + y.unwrap_or(0.0) * south,
            (Some(Fallback::DefaultPlaces(shares)), _) => {
                return Ok(Some(shares.iter().map(|[x, y]| json!({ "x": x * east, "y": y * south })).collect()));
            }
            (None, Kind::Point { fields }) => return Ok(Some(resolve(fields, &Value::Null, frame)?.into())),
            (None, _) => return Err(Error::invalid(&self.name, self.kind.allowed(), "missing")),
        };
        let Kind::Number(number) = &self.kind else { unreachable!("only numbers scale with the map") };
        Ok(Some(json!(scaled.clamp(number.min, number.max))))
    }

    /// What comes nearest to a value that was checked against an earlier declaration, if anything does.
    pub fn nearest(&self, value: &Value) -> Option<Value> {
        let limited = match (&self.kind, value.as_f64()) {
            (Kind::Number(number), Some(value)) => &json!(value.clamp(number.min, number.max)),
            _ => value,
        };
        self.accept(&self.name, limited, Frame::UNIT).ok()
    }

    pub(super) fn accept(&self, name: &str, value: &Value, frame: Frame) -> Result<Value> {
        let refusal = || Error::invalid(name, self.kind.allowed(), shown(value));
        let items = |[fewest, most]: [usize; 2]| {
            let items = value.as_array().filter(|items| (fewest..=most).contains(&items.len())).ok_or_else(refusal)?;
            Ok(items.iter().enumerate().map(|(index, item)| (format!("{name}[{index}]"), item)))
        };
        match &self.kind {
            Kind::Number(number) => number.accept(name, value),
            Kind::Numbers { each, count } => items(*count)?.map(|(name, item)| each.accept(&name, item)).collect(),
            Kind::Flag if value.is_boolean() => Ok(value.clone()),
            Kind::Choice { options } if options.contains(value) => Ok(value.clone()),
            Kind::Point { fields } if value.is_object() => accept_point(fields, name, value, frame),
            Kind::Points { fields, count } | Kind::Curve { fields, count } => {
                items(*count)?.map(|(name, item)| accept_point(fields, &name, item, frame)).collect()
            }
            Kind::Text if value.as_str().is_some_and(is_name) => Ok(value.clone()),
            Kind::Color => accept_color(name, value),
            Kind::Colors { count } => items(*count)?.map(|(name, item)| accept_color(&name, item)).collect(),
            Kind::Asset | Kind::Texture if AssetId::deserialize(value).is_ok() => Ok(value.clone()),
            Kind::Mask if value.is_object() => super::mask::resolve(value, frame).map_err(|error| error.within(name)),
            _ => Err(refusal()),
        }
    }
}

fn is_name(text: &str) -> bool {
    !text.trim().is_empty() && text.chars().count() <= LONGEST_TEXT
}

pub(super) fn check_text<'a>(name: &str, value: &'a Value) -> Result<&'a str> {
    value.as_str().filter(|text| is_name(text)).ok_or_else(|| Error::invalid(name, Kind::Text.allowed(), shown(value)))
}

fn accept_color(name: &str, value: &Value) -> Result<Value> {
    Color::deserialize(value).map(|color| json!(color)).map_err(|_| Error::invalid(name, Kind::Color.allowed(), value))
}

fn accept_point(fields: &[Parameter], name: &str, point: &Value, frame: Frame) -> Result<Value> {
    check_names(fields, point).map_err(|error| error.within(name))?;
    let accept = |field: &Parameter| field.accept(&format!("{name}.{}", field.name), &point[&field.name], frame);
    let is_left_out =
        |field: &Parameter| point[&field.name].is_null() && matches!(field.fallback, Some(Fallback::Automatic(_)));
    fields.iter().filter(|field| !is_left_out(field)).map(|field| Ok((field.name.clone(), accept(field)?))).collect()
}

/// JSON has no NaN or infinity, so they arrive as text, and should not be shown in quotes.
fn shown(value: &Value) -> String {
    match value {
        Value::Null => "missing".into(),
        Value::String(text) if matches!(text.as_str(), "NaN" | "Infinity" | "-Infinity") => text.clone(),
        other => other.to_string(),
    }
}

impl Number {
    fn accept(&self, name: &str, value: &Value) -> Result<Value> {
        match value.as_f64().filter(|number| (self.min..=self.max).contains(number)) {
            Some(number) if !self.integer => Ok(json!(number)),
            Some(number) if number.fract() == 0.0 => Ok(json!(number as i64)),
            _ => Err(Error::invalid(name, self.allowed(), shown(value))),
        }
    }

    fn allowed(&self) -> String {
        let kind = if self.integer { "whole number" } else { "number" };
        let space = if self.unit == "m" { " " } else { "" };
        format!("a {kind} from {} to {}{space}{}", self.min, self.max, self.unit)
    }
}

impl Kind {
    fn allowed(&self) -> String {
        let list = |[fewest, most]: [usize; 2], items: &str| match fewest == most {
            true => format!("a list of {most} {items}"),
            false => format!("a list of {fewest} to {most} {items}"),
        };
        match self {
            Self::Number(number) => number.allowed(),
            Self::Numbers { count, .. } => list(*count, "numbers"),
            Self::Flag => "true or false".into(),
            Self::Choice { options } => {
                format!("one of {}", options.iter().map(Value::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Point { fields } => {
                format!("{{ {} }}", fields.iter().map(|field| &*field.name).collect::<Vec<_>>().join(", "))
            }
            Self::Points { count, .. } | Self::Curve { count, .. } => list(*count, "points { x, y }"),
            Self::Text => format!("text of 1 to {LONGEST_TEXT} characters"),
            Self::Color => "a color such as \"#6b5a43\"".into(),
            Self::Colors { count } => list(*count, "colors"),
            Self::Texture => "the bytes of a PNG, JPEG, BMP or WebP file".into(),
            Self::Asset => "a Terrain".into(),
            Self::Mask => "a Float32Array, or a rule such as { by: \"slope\", min: 30 }".into(),
        }
    }
}

/// Reads parameters that were stored whole, and checks them as it would a caller's.
pub fn deserialize<'de, T: Parameters, D: serde::Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    read(&<Value as serde::Deserialize>::deserialize(deserializer)?, Frame::UNIT).map_err(serde::de::Error::custom)
}
