//! The recipes of ready-made maps. Most are a landscape that fills the map, with its erosion.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Fit, Landscape, LayerRecipe, Refit, landscape, parsed};
use crate::field::Frame;
use crate::operations::parameter::title;
use crate::operations::{Call, Entry, entry};
use crate::{Error, Result};

/// Its layers are written as a landscape's are: for a square map of its usual extent, whose ground lies at zero.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Preset {
    pub name: String,
    help: String,
    /// It gives the theme and the usual extent.
    landscape: Option<String>,
    extent: Option<f64>,
    #[serde(default)]
    pub sea_level: f64,
    /// What the land is lifted by, before its first erosion.
    #[serde(default)]
    base: f64,
    /// Whether it is one whole thing, such as an island, which a smaller map holds a smaller one of. Of any other, a
    /// smaller map is a piece.
    #[serde(default)]
    shrinks: bool,
    layers: Vec<Part>,
    #[serde(default)]
    pub regions: Vec<RegionRecipe>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Part {
    Half(Half),
    Own(LayerRecipe),
}

/// Stands for those layers of the landscape.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Half {
    Ground,
    Surface,
}

#[derive(Deserialize)]
pub struct RegionRecipe {
    pub landscape: String,
    /// In shares of the way east and south.
    pub outline: Vec<[f64; 2]>,
    /// As a share of the extent.
    pub base: f64,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PresetInfo {
    #[cfg_attr(target_arch = "wasm32", tsify(type = "PresetName"))]
    pub name: &'static str,
    pub title: String,
    pub help: &'static str,
    /// Its usual side in metres.
    pub extent: f64,
}

pub fn presets() -> &'static [Preset] {
    static ALL: LazyLock<Vec<Preset>> = LazyLock::new(|| parsed(include_str!("presets.json")));
    &ALL
}

pub fn preset(name: &str) -> Result<&'static Preset> {
    let unknown = || Error::unknown("preset", name, presets().iter().map(|own| own.name.as_str()));
    presets().iter().find(|own| own.name == name).ok_or_else(unknown)
}

impl Preset {
    pub fn describe(&'static self) -> PresetInfo {
        PresetInfo { name: &self.name, title: title(&self.name), help: &self.help, extent: self.extent() }
    }

    pub fn landscape(&self) -> Option<&'static Landscape> {
        self.landscape.as_deref().map(|name| landscape(name).expect("a known landscape"))
    }

    pub fn extent(&self) -> f64 {
        self.extent.or(self.landscape().map(|own| own.extent)).expect("an extent or a landscape")
    }

    /// On a map of `extent`, each with all of its parameters.
    pub fn layers(&self, extent: f64) -> Result<Vec<LayerRecipe>> {
        let usual = self.extent();
        let frame = Frame { width: 1025, height: 1025, cell_size: usual / 1024.0 };
        let scale = if self.shrinks { (extent / usual).min(1.0) } else { 1.0 };
        let growth = if self.shrinks { extent / usual } else { 1.0 };
        let fit = Refit {
            from: Fit { center: [usual / 2.0; 2], radius: 1.0, base: 0.0, height: 1.0 },
            to: Fit { center: [extent / 2.0; 2], radius: growth, base: self.base, height: scale },
        };
        let mut is_lifted = self.base == 0.0;
        let mut layers = Vec::new();
        for LayerRecipe(name, operation, parameters) in self.layers.iter().flat_map(|part| self.recipes_of(part)) {
            if !is_lifted && entry(operation)?.category.weathers() {
                layers.push(LayerRecipe("Base".into(), "lift".into(), json!({ "height": self.base })));
                is_lifted = true;
            }
            let Call { entry, mut values, .. } = Call::new(operation, parameters, frame)?;
            let fit = if is_lifted { fit } else { fit.unlifted() };
            fit.operation(&entry, &mut values);
            values.get_mut("mask").into_iter().for_each(|mask| fit.mask(mask));
            for (name, value) in &mut values {
                if let Some((metres, factor)) = value.as_f64().zip(shrinking(&entry, name, scale)) {
                    *value = json!(metres * factor);
                }
            }
            layers.push(LayerRecipe(name.clone(), operation.clone(), values.into()));
        }
        Ok(layers)
    }

    fn recipes_of<'a>(&self, part: &'a Part) -> &'a [LayerRecipe] {
        match (part, self.landscape()) {
            (Part::Own(recipe), _) => std::slice::from_ref(recipe),
            (Part::Half(Half::Ground), Some(landscape)) => &landscape.ground,
            (Part::Half(Half::Surface), Some(landscape)) => &landscape.surface,
            (Part::Half(_), None) => &[],
        }
    }
}

/// What a length is multiplied by when a whole thing shrinks to `scale`, if that length is part of its shape.
fn shrinking(entry: &Entry, name: &str, scale: f64) -> Option<f64> {
    match name {
        "wavelength" | "distance" | "depth" if !entry.category.weathers() => Some(scale),
        "retreat" | "coveSize" => Some(scale),
        // A small island has fewer valleys, or it would be a toy of the large one.
        "spacing" => Some(libm::pow(scale, 0.75)),
        "size" if entry.name == "streams" => Some(libm::pow(scale, 0.75)),
        _ => None,
    }
}
