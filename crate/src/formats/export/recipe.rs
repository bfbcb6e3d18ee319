//! An export on paper: its files, its settings, and the steps that import it.

use std::fmt::Write;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::layout::{Layout, Tile};
use super::parts::{Content, Part};
use super::{Format, Options};
use crate::codecs::write::tidy;

/// All that decides an export but the heights themselves.
#[derive(Clone)]
pub struct Order {
    pub format: &'static Format,
    pub options: Options,
    pub layout: Layout,
    pub range: [f64; 2],
    /// A bare terrain has none.
    pub sea_level: Option<f32>,
}

#[derive(Serialize)]
pub struct Step {
    pub text: String,
    pub figures: Vec<Figure>,
}

/// Something to type into an engine, under the engine's own name for it.
#[derive(Serialize)]
pub struct Figure {
    pub label: String,
    pub value: Value,
}

pub struct Recipe {
    layout: Layout,
    pub parts: Vec<Part>,
    pub settings: Map<String, Value>,
    pub steps: Vec<Step>,
    pub notes: Vec<String>,
}

/// A whole number has no decimal point.
pub fn number(value: f64) -> Value {
    let value = tidy(value);
    if value.fract() == 0.0 && value.abs() < 1e15 { json!(value as i64) } else { json!(value) }
}

impl Order {
    /// The shortest decimal for the sea level's float, or zero.
    pub fn sea(&self) -> f64 {
        self.sea_level.and_then(|level| level.to_string().parse().ok()).unwrap_or(0.0)
    }

    pub fn keeps_range(&self) -> bool {
        matches!(self.format.range, super::range::Rule::Kept(_))
    }

    /// The recipe, with a note of the numbers that differ from those of an export with the `earlier` range.
    pub fn recipe_after(&self, earlier: Option<[f64; 2]>) -> Recipe {
        let mut recipe = self.recipe();
        if let Some(range) = earlier.filter(|&range| range != self.range) {
            recipe.note_changes_from(&Self { range, ..self.clone() }.recipe());
        }
        recipe
    }

    fn recipe(&self) -> Recipe {
        let (layout, [width, height]) = (self.layout, self.layout.tile_sides());
        let mut recipe =
            Recipe { layout, parts: Vec::new(), settings: Map::new(), steps: Vec::new(), notes: Vec::new() };
        let [min, max] = self.range;
        recipe.set_all(
            json!({ "min": min, "max": max, "width": width, "height": height, "cellSize": layout.frame.cell_size }),
        );
        if self.sea_level.is_some() || self.format.group == "engine" {
            recipe.set("seaLevel", self.sea().into());
        }
        if layout.is_tiled() {
            let describe = |Tile { index: [x, y], area }| json!({ "x": x, "y": y, "column": area.column, "row": area.row, "width": area.width, "height": area.height });
            recipe.set("tiles", layout.tiles().map(describe).collect());
        }
        if layout.padded() != layout.frame {
            let edge = if layout.padded().width > layout.frame.width { "east" } else { "south" };
            recipe.set_all(json!({ "mapWidth": layout.frame.width, "mapHeight": layout.frame.height }));
            recipe.notes.push(format!(
                "{} takes squares, so the map's {edge} edge is repeated to fill the rest.",
                self.format.title
            ));
        }
        (self.format.recipe)(self, &mut recipe);
        recipe
    }
}

impl Recipe {
    pub fn set(&mut self, key: &str, value: Value) {
        self.settings.insert(key.into(), value);
    }

    pub fn set_all(&mut self, object: Value) {
        if let Value::Object(object) = object {
            self.settings.extend(object);
        }
    }

    /// Sets `key` for each tile, or for the whole map if it is not tiled.
    pub fn set_for_tiles(&mut self, key: &str, value: &dyn Fn(Tile) -> Value) {
        for (index, tile) in self.layout.tiles().enumerate() {
            match self.settings.get_mut("tiles") {
                Some(tiles) => tiles[index][key] = value(tile),
                None => self.set(key, value(tile)),
            }
        }
    }

    /// Adds a file for each tile, and gives the first one's name.
    pub fn add(&mut self, stem: &str, extension: &str, content: Content) -> String {
        let layout = self.layout;
        self.add_named(&|tile| format!("{stem}{}.{extension}", layout.suffix(tile)), content)
    }

    pub fn add_named(&mut self, name: &dyn Fn(Tile) -> String, content: Content) -> String {
        let first = self.parts.len();
        self.parts.extend(self.layout.tiles().map(|tile| Part { name: name(tile), tile, content }));
        self.parts[first].name.clone()
    }

    /// Adds one file, however many tiles there are.
    pub fn add_once(&mut self, name: &str, content: Content) {
        self.parts.push(Part {
            name: name.into(),
            tile: Tile { index: [0; 2], area: self.layout.frame.whole() },
            content,
        });
    }

    pub fn step(&mut self, text: impl Into<String>) -> &mut Step {
        self.steps.push(Step { text: text.into(), figures: Vec::new() });
        self.steps.last_mut().expect("the step just added")
    }

    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.steps.iter().flat_map(|step| &step.figures)
    }

    pub fn figures_mut(&mut self) -> impl Iterator<Item = &mut Figure> {
        self.steps.iter_mut().flat_map(|step| &mut step.figures)
    }

    fn note_changes_from(&mut self, earlier: &Self) {
        let pairs = earlier.figures().zip(self.figures()).filter(|(old, new)| old.value != new.value);
        let changes: Vec<_> = pairs.map(|(old, new)| (&new.label, &old.value, &new.value)).collect();
        let words: Vec<_> = changes.iter().map(|(label, old, new)| format!("{label} from {old} to {new}")).collect();
        let changes =
            changes.iter().map(|(label, old, new)| json!({ "label": label, "from": old, "to": new })).collect();
        self.set("changed", changes);
        self.notes.insert(0, format!("The height range differs from the last export's. Change {}.", words.join("; ")));
    }

    /// For a zip's README.
    pub fn as_text(&self, title: &str) -> String {
        let mut text = format!("Terrasketch export: {title}\n");
        self.notes.iter().for_each(|note| _ = write!(text, "\n{note}\n"));
        for (index, step) in self.steps.iter().enumerate() {
            _ = write!(text, "\n{}. {}\n", index + 1, step.text);
            for Figure { label, value } in &step.figures {
                _ = writeln!(text, "     {label}: {}", value.as_str().map_or_else(|| value.to_string(), String::from));
            }
        }
        text + "\nThe same numbers are in settings.json.\n"
    }
}

impl Step {
    pub fn number(&mut self, label: &str, value: f64) -> &mut Self {
        self.figures.push(Figure { label: label.into(), value: number(value) });
        self
    }

    /// A setting that is chosen, not typed.
    pub fn choice(&mut self, label: &str, value: &str) -> &mut Self {
        self.figures.push(Figure { label: label.into(), value: value.into() });
        self
    }

    pub fn vector(&mut self, label: &str, values: [f64; 3]) -> &mut Self {
        ["X", "Y", "Z"].iter().zip(values).for_each(|(axis, value)| _ = self.number(&format!("{label} {axis}"), value));
        self
    }
}

pub fn vector([x, y, z]: [f64; 3]) -> Value {
    json!({ "x": number(x), "y": number(y), "z": number(z) })
}
