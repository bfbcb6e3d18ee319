//! Calls that belong to no terrain or project.

use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::bindings::{options, text};
use crate::document::Mixing;
use crate::edit::{Crop, Position, Seeded, map_parameters};
use crate::field::{Channel, curves, random};
use crate::materials::Style;
use crate::operations::parameter::Parameters;
use crate::operations::prelude::*;
use crate::operations::{mask_rules, registry};
use crate::project::presets::{PRESETS, Preset};
use crate::project::{Target, measuring::Walker};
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
    let mut options = crate::formats::declared_options();
    options.extend([
        ("Crop", Crop::declared()),
        ("Position", Position::declared()),
        ("Seeded", Seeded::declared()),
        ("Target", Target::declared()),
    ]);
    text(&json!({
        "operations": registry(),
        "masks": mask_rules(),
        "channels": Vec::from_iter(Channel::all().map(Channel::name)),
        "presets": PRESETS.each_ref().map(Preset::describe),
        "options": options,
        "brush": Brush::declared(),
        "map": map_parameters(),
        "style": Style::declared(),
        "mixing": Mixing::declared(),
        "walker": Walker::declared(),
    }))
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
