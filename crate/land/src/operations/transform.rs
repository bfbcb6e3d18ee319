//! Moves and scales resolved parameters, by the units that they were declared in.

use serde_json::{Map, Value, json};

use super::mask_rules;
use super::parameter::{Kind, Number, Parameter};

/// Scales about the north-west corner, heights too, and then shifts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Transform {
    pub scale: f64,
    /// Metres east and south.
    pub shift: [f64; 2],
}

impl Transform {
    pub const NONE: Self = Self::shifting([0.0; 2]);

    pub const fn shifting(shift: [f64; 2]) -> Self {
        Self { scale: 1.0, shift }
    }

    pub fn place(self, place: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| place[axis] * self.scale + self.shift[axis])
    }

    pub fn apply(self, declared: &[Parameter], values: &mut Map<String, Value>) {
        // What multiplies or divides the ground is a ratio, and stays the same at any scale.
        let is_ratio = values.values().any(|choice| choice == "multiply" || choice == "divide");
        for parameter in declared {
            match (&parameter.kind, values.get_mut(&parameter.name)) {
                (Kind::Number(number), Some(value)) => self.number(&parameter.name, number, is_ratio, value),
                (Kind::Numbers { each, .. }, Some(Value::Array(items))) => {
                    items.iter_mut().for_each(|item| self.number("", each, is_ratio, item));
                }
                (Kind::Point { fields }, Some(Value::Object(point))) => self.apply(fields, point),
                (Kind::Points { fields, .. }, Some(Value::Array(points))) => {
                    points.iter_mut().filter_map(Value::as_object_mut).for_each(|point| self.apply(fields, point));
                }
                (Kind::Mask, Some(rule)) => self.mask(rule),
                _ => {}
            }
        }
    }

    pub fn mask(self, rule: &mut Value) {
        let declared = mask_rules().iter().find(|declared| rule["by"] == declared.name);
        if let Some((declared, values)) = declared.zip(rule.as_object_mut()) {
            self.apply(&declared.parameters, values);
        }
    }

    fn number(self, name: &str, number: &Number, is_ratio: bool, value: &mut Value) {
        let old = value.as_f64().unwrap_or_default();
        let new = match (number.unit, name) {
            ("m", _) if is_ratio && number.sets_height => return,
            // It is a factor of something that has grown.
            (_, _) if is_ratio && number.sets_height => old / self.scale,
            ("m", "x") => self.place([old; 2])[0],
            ("m", "y") => self.place([old; 2])[1],
            ("m", _) => old * self.scale,
            ("m²", _) => old * self.scale * self.scale,
            ("1/m", _) => old / self.scale,
            _ => return,
        };
        *value = json!(new.clamp(number.min, number.max));
    }
}
