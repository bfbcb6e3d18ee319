//! Fits a landscape's parameters to a place, a size and a height.

use serde_json::{Map, Value, json};

use crate::operations::mask::each_part;
use crate::operations::parameter::{Kind, Number, Parameter};
use crate::operations::{Category, Entry};

/// The ground that a landscape fills.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fit {
    pub center: [f64; 2],
    pub radius: f64,
    pub base: f64,
    /// Above the base.
    pub height: f64,
}

/// Only shapes are moved and sized. Other lengths along the ground are real metres in a region of any size.
#[derive(Clone, Copy)]
pub struct Refit {
    pub from: Fit,
    pub to: Fit,
}

impl Refit {
    /// For layers that work on the land before it is lifted on to its base.
    pub fn unlifted(self) -> Self {
        Self { from: Fit { base: 0.0, ..self.from }, to: Fit { base: 0.0, ..self.to } }
    }

    pub fn operation(self, entry: &Entry, values: &mut Map<String, Value>) {
        // What multiplies or divides the ground is a ratio, and stays the same at any height.
        if values.values().any(|choice| choice == "multiply" || choice == "divide") {
            return;
        }
        self.parameters(entry, &entry.parameters, values);
    }

    pub fn mask(self, mask: &mut Value) {
        each_part(mask, &mut |part| {
            for name in ["min", "max", "softness"] {
                let Some(old) = part[name].as_f64().filter(|_| part["by"] == "height") else { continue };
                part[name] = json!(if name == "softness" { self.rise(old) } else { self.level(old) });
            }
        });
    }

    fn parameters(self, entry: &Entry, declared: &[Parameter], values: &mut Map<String, Value>) {
        for Parameter { name, kind, .. } in declared {
            match (kind, values.get_mut(name)) {
                (Kind::Number(number), Some(value)) => self.number(entry, name, number, value),
                (Kind::Numbers { each, .. }, Some(Value::Array(items))) => {
                    items.iter_mut().for_each(|item| self.number(entry, name, each, item));
                }
                (Kind::Point { fields }, Some(Value::Object(point))) => self.parameters(entry, fields, point),
                (Kind::Points { fields, .. }, Some(Value::Array(points))) => {
                    let points = points.iter_mut().filter_map(Value::as_object_mut);
                    points.for_each(|point| self.parameters(entry, fields, point));
                }
                _ => {}
            }
        }
    }

    fn number(self, entry: &Entry, name: &str, number: &Number, value: &mut Value) {
        let Self { from, to } = self;
        let old = value.as_f64().unwrap_or_default();
        let growth = to.radius / from.radius;
        let new = match name {
            _ if number.sets_height && (is_level(name) || entry.name == "lift") => self.level(old),
            _ if number.sets_height => self.rise(old),
            _ if number.unit != "m" || entry.category != Category::Shape => return,
            "x" => to.center[0] + (old - from.center[0]) * growth,
            "y" => to.center[1] + (old - from.center[1]) * growth,
            _ => old * growth,
        };
        *value = json!(new.clamp(number.min, number.max));
    }

    fn rise(self, metres: f64) -> f64 {
        metres * (self.to.height / self.from.height)
    }

    fn level(self, metres: f64) -> f64 {
        self.to.base + self.rise(metres - self.from.base)
    }
}

/// Whether a height counts from zero, as a snow line does, and not from the ground.
fn is_level(name: &str) -> bool {
    name.ends_with("Line")
        || name.ends_with("Level")
        || ["level", "elevation", "min", "max", "floor", "cap"].contains(&name)
}
