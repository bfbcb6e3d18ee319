//! Calls that belong to no terrain or project.

use js_sys::Uint32Array;
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::analysis::palette::palette;
use crate::bindings::calls::calls;
use crate::bindings::values::{floats, object, options, parse, text};
use crate::codecs::ObjectModel;
use crate::declared::{Fit, Swatches, declarations};
use crate::field::{curves, random};
use crate::formats::{self, FORMATS, Forecast, Format};
use crate::inspect::{MapSize, ModelOptions};
use crate::materials::{Scenery, grain};

#[wasm_bindgen]
pub struct Functions;

calls!(impl Functions {
    fn declarations() -> String = text(&declarations());
    fn random_seed() -> u32 = random::fresh_seed()?;
    fn cubic_interpolate(xs: &[f64], ys: &[f64], step: f64) -> Vec<f64> = curves::cubic_interpolate(xs, ys, step)?;
    fn loess_fit(xs: &[f64], ys: &[f64], at: &[f64], fit: &str) -> Vec<f64> =
        curves::loess_fit(xs, ys, at, options::<Fit>(fit)?.span)?;
    fn palette(name: &str, swatches: &str) -> Vec<u8> =
        palette(name, options::<Swatches>(swatches)?.count)?.into_flattened();
    fn grain(is_lumpy: bool, size: usize, first_row: usize, rows: usize) -> Vec<u8> =
        grain(is_lumpy, size, first_row..first_row + rows)?;
    fn object_model(model: &str) -> Ts<ObjectModel> = sent(&options::<ModelOptions>(model)?.model()?);
    fn splat_channels(file: &[u8], name: &str) -> usize = crate::codecs::splat::read(file, name)?.len();
    fn parse_position(text: &str) -> Vec<f64> = crate::geography::parse_position(text)?;
    fn companions(name: &str, others: Vec<String>) -> Vec<String> = formats::companions(name, others);
    fn export_formats() -> Vec<Ts<Format>> = FORMATS.to_vec();
    fn plan_export(frame: &str, format: &str, export_options: &str, land: &str) -> Ts<Forecast> = {
        let land = (land != "null").then(|| options(land)).transpose()?;
        formats::plan_export(options::<MapSize>(frame)?.frame()?, &Scenery::default(), Default::default(), format, &parse(export_options)?, land)?
    };
});

fn sent(model: &ObjectModel) -> Ts<ObjectModel> {
    Ts::new_unchecked(object(&[
        ("positions", floats(model.positions.as_flattened())),
        ("normals", floats(model.normals.as_flattened())),
        ("colors", floats(model.colors.as_flattened())),
        ("indices", Uint32Array::from(model.indices.as_flattened()).into()),
    ]))
}
