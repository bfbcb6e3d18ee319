//! Calls that belong to no terrain or project.

use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::bindings::{options, text};
use crate::field::{curves, random};
use crate::operations::parameter::Parameters;
use crate::operations::prelude::*;
use crate::operations::{mask_rules, registry};
use crate::sculpt::Brush;

parameters! {
    /// How closely a LOESS fit follows its points.
    pub struct Fit {
        /// The share of the points that each fit sees.
        span: f64 = Parameter::share(0.75),
    }
}

parameters! {
    /// The length of a palette.
    pub struct Swatches {
        /// The number of colors.
        count: usize = Parameter::count(256, 1, 65_536),
    }
}

/// All that is declared, as JSON.
#[wasm_bindgen]
pub fn declarations() -> String {
    text(
        &json!({ "operations": registry(), "masks": mask_rules(), "presets": crate::project::PRESETS.each_ref().map(|preset| preset.describe()), "options": crate::formats::declared_options(), "brush": Brush::declared(), "map": crate::project::map_parameters(), "style": crate::surface::Style::declared(), "mixing": crate::operations::Blend::declared_for(Category::Filter), "walker": crate::project::Walker::declared() }),
    )
}

#[wasm_bindgen]
pub fn random_seed() -> Result<u32> {
    random::fresh_seed()
}

#[wasm_bindgen]
pub fn cubic_interpolate(xs: &[f64], ys: &[f64], step: f64) -> Result<Vec<f64>> {
    curves::cubic_interpolate(xs, ys, step)
}

#[wasm_bindgen]
pub fn loess_fit(xs: &[f64], ys: &[f64], at: &[f64], fit: &str) -> Result<Vec<f64>> {
    curves::loess_fit(xs, ys, at, options::<Fit>(fit)?.span)
}

#[wasm_bindgen]
pub fn palette(name: &str, swatches: &str) -> Result<Vec<u8>> {
    crate::analysis::palette::palette(name, options::<Swatches>(swatches)?.count).map(Vec::into_flattened)
}
