//! The recipes that regions and presets are made from. They are data, which takes less of the download than code.

mod fit;
mod preset;
mod sketch;

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use fit::{Fit, Refit};
pub use preset::{Preset, RegionRecipe, preset, presets};
pub use sketch::sketch_erosion;

use crate::field::Frame;
use crate::materials::Theme;
use crate::operations::parameter::title;
use crate::{Error, Result};

/// A layer's name, operation and parameters. The seed is added.
#[derive(Deserialize)]
pub struct LayerRecipe(pub String, pub String, pub Value);

/// It is written for a square map of its `extent`, whose ground lies at zero.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Landscape {
    pub name: String,
    pub help: String,
    pub theme: Theme,
    /// Its usual top.
    pub height: f64,
    pub extent: f64,
    /// Beneath the erosion. The first is a generator, which replaces the land, and any landforms come last.
    pub ground: Vec<LayerRecipe>,
    /// Above the erosion.
    pub surface: Vec<LayerRecipe>,
    /// Over its theme's. Landscapes share a material by giving it the same name.
    #[serde(default)]
    pub materials: Vec<Value>,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct LandscapeInfo {
    #[cfg_attr(target_arch = "wasm32", tsify(type = "LandscapeName"))]
    pub name: &'static str,
    pub title: String,
    pub help: &'static str,
    pub theme: Theme,
    /// Its usual top in metres, above the ground that it stands on.
    pub height: f64,
    /// The side in metres of a map that shows it well.
    pub extent: f64,
}

/// What the regions of a map have in common.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Common {
    /// The erosion beneath the shaping strokes, and that above them.
    pub beneath_sketch: Vec<LayerRecipe>,
    pub above_sketch: Vec<LayerRecipe>,
    /// Bottom first.
    stand_ins: Vec<StandIn>,
}

/// A material that gives a region its theme's look on a map of another theme.
#[derive(Deserialize)]
struct StandIn {
    /// The themes of the landscapes that need it.
    of: Vec<Theme>,
    /// Those of the maps that lack it.
    on: Vec<Theme>,
    material: Value,
}

pub fn landscapes() -> &'static [Landscape] {
    static ALL: LazyLock<Vec<Landscape>> = LazyLock::new(|| parsed(include_str!("landscapes.json")));
    &ALL
}

pub fn common() -> &'static Common {
    static COMMON: LazyLock<Common> = LazyLock::new(|| parsed(include_str!("regions.json")));
    &COMMON
}

fn parsed<T: serde::de::DeserializeOwned>(text: &str) -> T {
    serde_json::from_str(text).expect("valid recipes")
}

pub fn landscape(name: &str) -> Result<&'static Landscape> {
    let unknown = || Error::unknown("landscape", name, landscapes().iter().map(|own| own.name.as_str()));
    landscapes().iter().find(|own| own.name == name).ok_or_else(unknown)
}

impl Landscape {
    pub fn describe(&'static self) -> LandscapeInfo {
        let Self { theme, height, extent, .. } = *self;
        LandscapeInfo { name: &self.name, title: title(&self.name), help: &self.help, theme, height, extent }
    }

    /// What its parameters take their defaults from.
    pub fn frame(&self) -> Frame {
        Frame { width: 1025, height: 1025, cell_size: self.extent / 1024.0 }
    }

    /// The ground that it is written for.
    pub fn fit(&self) -> Fit {
        Fit { center: [self.extent / 2.0; 2], radius: self.extent / 2.0, base: 0.0, height: self.height }
    }

    /// Those that it brings to a map of a theme, bottom first. Clay is for seeing bare land, so it takes none.
    pub fn materials_on(&self, theme: Theme) -> Vec<&Value> {
        let is_needed = |own: &&StandIn| own.of.contains(&self.theme) && own.on.contains(&theme);
        let stand_ins = common().stand_ins.iter().filter(is_needed).map(|own| &own.material);
        stand_ins.chain(&self.materials).filter(|_| theme != Theme::Clay).collect()
    }
}
