//! Calls that belong to no terrain or project.

use wasm_bindgen::prelude::*;

use crate::Result;
use crate::bindings::{options, text};
use crate::declared::{Fit, Swatches};
use crate::field::{curves, random};

#[wasm_bindgen]
pub fn declarations() -> String {
    text(&crate::declared::declarations())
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
