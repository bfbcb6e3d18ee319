//! An export on paper: its files, its settings, and the steps that import it.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::file_writer::{FileContent, PlannedFile};
use super::layout::{Layout, Tile, TileShape};
use super::options::previous_figures;
use super::range::{RangeRule, Rounding};
use super::{Format, Options, engines, names};
use crate::Result;
use crate::codecs::write::tidy;
use crate::field::Frame;
use crate::geography::Metadata;
use crate::materials::{Material, Scenery};

const CREDITS: &str = "CREDITS.txt";

/// All that decides an export but the heights themselves.
#[derive(Clone)]
pub struct ExportRequest {
    pub format: &'static Format,
    pub options: Options,
    pub layout: Layout,
    pub range: [f64; 2],
    /// A bare terrain has none.
    pub sea_level: Option<f32>,
    /// What the last export said to type.
    pub previous: Option<Vec<Figure>>,
    /// Bottom first.
    pub materials: Vec<Material>,
    pub has_holes: bool,
    pub has_water: bool,
    pub has_roads: bool,
    /// With its georeference for the frame that is written.
    pub metadata: Metadata,
}

/// One step of importing the files, with what to type under the engine's own names.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(type_params = "Value = number | string"))]
pub struct ImportStep {
    pub text: String,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "{ label: string; value: Value }[]"))]
    pub figures: Vec<Figure>,
}

/// Something to type into an engine, under the engine's own name for it.
#[derive(Clone, Serialize)]
pub struct Figure {
    pub label: String,
    pub value: Value,
}

pub struct ExportPlan {
    layout: Layout,
    pub files: Vec<PlannedFile>,
    pub settings: Map<String, Value>,
    pub steps: Vec<ImportStep>,
    pub notes: Vec<String>,
}

/// A whole number has no decimal point.
pub fn number(value: f64) -> Value {
    let value = tidy(value);
    if value.fract() == 0.0 && value.abs() < 1e15 { json!(value as i64) } else { json!(value) }
}

impl ExportRequest {
    /// Its range stands in until the heights are known.
    pub fn new(frame: Frame, format: &str, given: &Value, sea_level: Option<f32>, scenery: &Scenery) -> Result<Self> {
        let format = Format::named(format)?;
        let options = Options::read(format, given, frame)?;
        let layout = Layout::new(frame, format, &options)?;
        Ok(Self {
            format,
            options,
            layout,
            materials: scenery.materials.clone(),
            has_holes: format.minds_holes && scenery.has_holes(),
            has_water: scenery.has_water,
            has_roads: scenery.has_roads,
            metadata: Metadata::default(),
            range: [0.0, 1.0],
            sea_level,
            previous: previous_figures(given)?,
        })
    }

    /// Roblox takes only so many voxels at once, so the range may call for more tiles.
    pub fn set_range(&mut self, range: [f64; 2]) -> Result<()> {
        self.range = range;
        if matches!(self.format.range, RangeRule::Kept(Rounding::Voxels)) {
            self.layout = engines::roblox::importable(self.layout, range)?;
        }
        Ok(())
    }

    pub fn zip_name(&self) -> String {
        format!("terrain_{}.zip", self.format.name)
    }

    /// The shortest decimal for the sea level's float, or zero.
    pub fn sea(&self) -> f64 {
        self.sea_level.or(self.metadata.sea_level).and_then(|level| level.to_string().parse().ok()).unwrap_or(0.0)
    }

    pub fn material_names(&self) -> impl Iterator<Item = &str> {
        self.materials.iter().map(|material| material.name.as_str())
    }

    /// What stands for each material in a file's name.
    pub fn material_stems(&self) -> Vec<String> {
        names::stems(self.material_names())
    }

    pub fn splat_count(&self) -> usize {
        self.materials.len().div_ceil(4)
    }

    pub fn keeps_range(&self) -> bool {
        matches!(self.format.range, RangeRule::Kept(_))
    }

    pub fn plan(&self) -> ExportPlan {
        let layout = self.layout;
        let [width, height] = layout.tile_sides();
        let mut plan =
            ExportPlan { layout, files: Vec::new(), settings: Map::new(), steps: Vec::new(), notes: Vec::new() };
        let [min, max] = self.range;
        plan.set_all(
            json!({ "min": min, "max": max, "width": width, "height": height, "cellSize": layout.frame.cell_size }),
        );
        if self.sea_level.or(self.metadata.sea_level).is_some() || self.format.group == "engine" {
            plan.set("seaLevel", self.sea().into());
        }
        if layout.is_tiled() {
            let describe = |Tile { index: [x, y], area }| json!({ "x": x, "y": y, "column": area.column, "row": area.row, "width": area.width, "height": area.height });
            plan.set("tiles", layout.tiles().map(describe).collect());
        }
        if let Some(edge) = layout.padded_edge() {
            let shapes = if layout.tile_shape == TileShape::Regions { "whole regions" } else { "squares" };
            plan.set_all(json!({ "mapWidth": layout.frame.width, "mapHeight": layout.frame.height }));
            plan.notes.push(format!(
                "{} takes {shapes}, so the map's {edge} edge is repeated to fill the rest.",
                self.format.title
            ));
        }
        (self.format.plan)(self, &mut plan);
        if let Some(georeference) = &self.metadata.georeference {
            plan.set("georeference", json!(georeference));
        }
        if !self.metadata.credits.is_empty() {
            plan.set("credits", json!(self.metadata.credits));
            plan.add_once(CREDITS, FileContent::Credits);
            plan.step(format!("Wherever you show this land, give the credit in {CREDITS}."));
        }
        plan
    }
}

impl ExportPlan {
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
    pub fn add(&mut self, stem: &str, extension: &str, content: FileContent) -> String {
        let layout = self.layout;
        self.add_named(&|tile| format!("{stem}{}.{extension}", layout.suffix(tile)), content)
    }

    pub fn add_named(&mut self, name: &dyn Fn(Tile) -> String, content: FileContent) -> String {
        let first = self.files.len();
        self.files.extend(self.layout.tiles().map(|tile| PlannedFile { name: name(tile), tile, content }));
        self.files[first].name.clone()
    }

    /// Adds one file, however many tiles there are.
    pub fn add_once(&mut self, name: &str, content: FileContent) {
        self.files.push(PlannedFile {
            name: name.into(),
            tile: Tile { index: [0; 2], area: self.layout.frame.whole() },
            content,
        });
    }

    /// The files of each tile, in the order of the tiles.
    pub fn parts(&self) -> Vec<Vec<&PlannedFile>> {
        let mut indexes = BTreeMap::new();
        let mut parts: Vec<Vec<_>> = Vec::new();
        for file in self.files.iter().filter(|file| !file.content.is_shared()) {
            let Tile { index, area } = file.tile;
            let part = *indexes
                .entry([index[0], index[1], area.column, area.row, area.width, area.height])
                .or_insert(parts.len());
            parts.resize_with(parts.len().max(part + 1), Vec::new);
            parts[part].push(file);
        }
        parts
    }

    pub fn step(&mut self, text: impl Into<String>) -> &mut ImportStep {
        self.steps.push(ImportStep { text: text.into(), figures: Vec::new() });
        self.steps.last_mut().expect("the step just added")
    }

    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.steps.iter().flat_map(|step| &step.figures)
    }

    pub fn figures_mut(&mut self) -> impl Iterator<Item = &mut Figure> {
        self.steps.iter_mut().flat_map(|step| &mut step.figures)
    }

    /// For a zip's README.
    pub fn as_text(&self, title: &str) -> String {
        let mut text = format!("Terrasketch export: {title}\n");
        for note in &self.notes {
            _ = write!(text, "\n{note}\n");
        }
        for (index, step) in self.steps.iter().enumerate() {
            _ = write!(text, "\n{}. {}\n", index + 1, step.text);
            for figure in &step.figures {
                _ = writeln!(text, "     {}: {}", figure.label, figure.text());
            }
        }
        text + "\nThe same numbers are in settings.json.\n"
    }
}

impl Figure {
    pub fn text(&self) -> String {
        self.value.as_str().map_or_else(|| self.value.to_string(), String::from)
    }
}

impl ImportStep {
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
        for (axis, value) in ["X", "Y", "Z"].iter().zip(values) {
            self.number(&format!("{label} {axis}"), value);
        }
        self
    }
}

pub fn vector([x, y, z]: [f64; 3]) -> Value {
    json!({ "x": number(x), "y": number(y), "z": number(z) })
}
