//! Files, in and out.

use js_sys::{Float32Array, Uint8Array};
use serde::{Deserialize, Serialize};
use serde_json::json;
use wasm_bindgen::prelude::*;

use super::bytes_from;
use crate::analysis::preview::shaded;
use crate::bindings::packing::pack;
use crate::bindings::{TerrainHandle, bytes, floats, grid_from, options, parse, plain, with};
use crate::formats::{self, Heightmap, MAX_FILE_BYTES, Reader, Unit, Unread};
use crate::inspect::Size;
use crate::{Error, Result};

const PREVIEW_SIZE: usize = 384;

/// A heightmap without its heights.
#[derive(Serialize, Deserialize, tsify::Tsify)]
#[serde(rename_all = "camelCase")]
struct Description {
    width: usize,
    height: usize,
    /// Fractions run from 0 to 1, and have no size in metres yet.
    #[tsify(type = r#""meter" | "fraction""#)]
    unit: Unit,
    /// Metres between samples, east and south.
    #[serde(skip_serializing_if = "Option::is_none")]
    cell_size: Option<[f64; 2]>,
    /// The gap between the levels of an 8-bit source. `Terrain.from` can remove the terraces that it leaves.
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<f32>,
    /// What the reader had to decide, in words for the user.
    notes: Vec<String>,
}

impl From<Unread> for JsValue {
    fn from(Unread { error, question }: Unread) -> Self {
        with(error.into(), &[("question", plain(&question))])
    }
}

fn read(files: Vec<Uint8Array>, names: Vec<String>, options: &str) -> Result<Heightmap, Unread> {
    let mut reader = Reader::new(&parse(options)?)?;
    for (file, name) in files.iter().zip(names) {
        if file.length() as usize > MAX_FILE_BYTES {
            return Err(Error::unreadable(&name, "it is larger than 1 GiB").into());
        }
        reader.add(&bytes_from(file)?, &name)?;
    }
    reader.finish()
}

impl Description {
    fn of(&Heightmap { ref heights, unit, cell_size, step, ref notes }: &Heightmap) -> Self {
        Self { width: heights.width, height: heights.height, unit, cell_size, step, notes: notes.clone() }
    }
}

/// Reads one file, or tiles. An ambiguous file's error has a `question`.
#[wasm_bindgen(unchecked_return_type = "Description & { heights: Float32Array }")]
pub fn read_heightmap(files: Vec<Uint8Array>, names: Vec<String>, options: &str) -> Result<JsValue, Unread> {
    let map = read(files, names, options)?;
    Ok(with(plain(&Description::of(&map)), &[("heights", floats(&map.heights.values))]))
}

/// All the slow work of opening files in the studio, for a worker. `pixels` shade a small copy, whose frame is `preview`.
#[wasm_bindgen(
    unchecked_return_type = "{ map: Description; range: [number, number]; terrain: Packed; preview: Frame; pixels: Uint8Array<ArrayBuffer> }"
)]
pub fn read_terrain(
    files: Vec<Uint8Array>,
    names: Vec<String>,
    reading: &str,
    placement: &str,
) -> Result<JsValue, Unread> {
    let mut map = read(files, names, reading)?;
    let description = Description::of(&map);
    map.cell_size = map.cell_size.or(map.plausible_cell_size());
    let terrain = map.into_terrain(&options(placement)?)?;
    let small = terrain.resampled(terrain.frame().with_size(PREVIEW_SIZE))?;
    let facts = json!({ "map": description, "range": terrain.heights.range(), "preview": small.frame() });
    Ok(with(plain(&facts), &[("terrain", pack(&(), [&terrain]).into()), ("pixels", bytes(&shaded(&small)?))]))
}

#[wasm_bindgen]
pub fn terrain_from_heightmap(description: &str, heights: &Float32Array, placement: &str) -> Result<TerrainHandle> {
    let description = serde_json::from_value(parse(description)?);
    let Description { width, height, unit, cell_size, step, notes } =
        description.map_err(|cause| Error::Refused(format!("the heightmap is not valid: {cause}")))?;
    if width.checked_mul(height) != Some(heights.length() as usize) {
        return Err(Error::invalid("the length of heights", format!("{width} × {height}"), heights.length()));
    }
    let heights = grid_from(heights, width, height)?;
    Heightmap { heights, unit, cell_size, step, notes }.into_terrain(&options(placement)?).map(TerrainHandle::from)
}

#[wasm_bindgen(unchecked_return_type = "FormatInfo[]")]
pub fn export_formats() -> Result<JsValue> {
    Ok(plain(&formats::FORMATS.as_slice()))
}

#[wasm_bindgen(unchecked_return_type = "ExportPlan")]
pub fn plan_export(frame: &str, format: &str, export_options: &str, land: &str) -> Result<JsValue> {
    let land = (land != "null").then(|| options(land)).transpose()?;
    Ok(plain(&formats::plan_export(options::<Size>(frame)?.frame()?, format, &parse(export_options)?, land)?))
}
