//! Moves and scales resolved parameters, by the units that they were declared in.

use serde_json::{Map, Value, json};

use super::mask::{each_part, shared_parameters};
use super::parameter::{Kind, Number, Parameter};
use super::{Category, Entry, mask_rules};
use crate::field::Region;

/// Scales about the origin, heights too, and then shifts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Transform {
    pub scale: f64,
    /// Metres east and south.
    pub shift: [f64; 2],
    /// Rounds places to micrometres, so that a number that was typed and shifted comes back as it was typed.
    pub rounds: bool,
}

impl Transform {
    pub const NONE: Self = Self::shifting([0.0; 2]);

    pub const fn shifting(shift: [f64; 2]) -> Self {
        Self { scale: 1.0, shift, rounds: false }
    }

    pub const fn scaling(scale: f64) -> Self {
        Self { scale, ..Self::NONE }
    }

    /// Makes places count from `origin`.
    pub fn seen_from(origin: [f64; 2]) -> Self {
        Self::shifting(origin.map(|metres| -metres))
    }

    pub fn place(self, place: [f64; 2]) -> [f64; 2] {
        let moved = [0, 1].map(|axis| place[axis] * self.scale + self.shift[axis]);
        if self.rounds { moved.map(|metres| (metres * 1e6).round() / 1e6) } else { moved }
    }

    pub fn region(self, region: Region) -> Region {
        let [x, y] = self.place(region.corner());
        Region { x, y, width: region.width * self.scale, height: region.height * self.scale }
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

    /// Only a shape's x and y, and a host's, are a place on the ground. Other operations are placed by their home.
    pub fn operation(self, entry: &Entry, values: &mut Map<String, Value>) {
        let has_places = entry.category == Category::Shape || entry.is_hosted;
        let own = if has_places { self } else { Self::scaling(self.scale) };
        if own != Self::NONE {
            own.apply(&entry.parameters, values);
        }
    }

    pub fn mask(self, mask: &mut Value) {
        each_part(mask, &mut |part| {
            let rule = mask_rules().iter().find(|rule| part["by"] == rule.name);
            if let Some(values) = part.as_object_mut() {
                self.apply(rule.map_or(shared_parameters(), |rule| &rule.parameters), values);
            }
        });
    }

    fn number(self, name: &str, number: &Number, is_ratio: bool, value: &mut Value) {
        let old = value.as_f64().unwrap_or_default();
        let new = match (&*number.unit, name) {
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
        let new = if number.integer { new.round() } else { new };
        *value = json!(new.clamp(number.min, number.max));
    }
}
