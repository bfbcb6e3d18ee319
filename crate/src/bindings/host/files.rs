//! Files, in and out.

use js_sys::{Array, Float32Array, Reflect, Uint8Array};
use serde::{Deserialize, Serialize};
use serde_json::json;
use wasm_bindgen::prelude::*;

use super::bytes_from;
use crate::analysis::slope;
use crate::bindings::packing::pack;
use crate::bindings::terrain::Size;
use crate::bindings::{TerrainHandle, grid_from, options, parse, text};
use crate::field::{Frame, Terrain};
use crate::formats::{self, Heightmap, MAX_FILE_BYTES, Reader, Unit, Unread};
use crate::{Error, Result};

const PREVIEW_SIZE: usize = 384;

/// A heightmap without its heights.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Description {
    width: usize,
    height: usize,
    unit: Unit,
    #[serde(skip_serializing_if = "Option::is_none")]
    cell_size: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<f32>,
    #[serde(default)]
    notes: Vec<String>,
}

/// An ambiguous file's error has the JSON of its question.
impl From<Unread> for JsValue {
    fn from(Unread { error, question }: Unread) -> Self {
        let error = Self::from(error);
        question.inspect(|question| _ = Reflect::set(&error, &"question".into(), &text(question).into()));
        error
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

/// Reads one file, or tiles. Gives JSON for the description, then the heights.
#[wasm_bindgen]
pub fn read_heightmap(files: Vec<Uint8Array>, names: Vec<String>, options: &str) -> Result<Array, Unread> {
    let map = read(files, names, options)?;
    Ok(Array::of2(&text(&Description::of(&map)).into(), &Float32Array::from(map.heights.values.as_slice())))
}

/// All the slow work of opening files in the studio, for a worker. Gives JSON for the description or for a question,
/// then the packed terrain and the shading of a small copy.
#[wasm_bindgen]
pub fn read_terrain(files: Vec<Uint8Array>, names: Vec<String>, reading: &str, placement: &str) -> Result<Array> {
    let mut map = match read(files, names, reading) {
        Ok(map) => map,
        Err(Unread { error, question: None }) => return Err(error),
        Err(Unread { error, question }) => {
            return Ok(Array::of1(&text(&json!({ "message": error.to_string(), "question": question })).into()));
        }
    };
    let description = Description::of(&map);
    map.cell_size = map.cell_size.or(map.plausible_cell_size());
    let terrain = map.into_terrain(&options(placement)?)?;
    let small = terrain.resampled(terrain.frame().with_size(PREVIEW_SIZE))?;
    let facts = json!({ "map": description, "range": terrain.heights.range(), "preview": small.frame() });
    Ok(Array::of3(&text(&facts).into(), &pack(&terrain), &Uint8Array::from(preview(&small)?.as_slice())))
}

/// RGBA bytes: brighter where it is higher, and lit from the north-west.
fn preview(terrain: &Terrain) -> Result<Vec<u8>> {
    let ([low, high], light) = (terrain.heights.range(), slope::hillshade(terrain, 45.0, 315.0)?);
    let grey =
        |(height, light): (&f32, f32)| (20.0 + 110.0 * (height - low) / (high - low).max(1e-20) + 125.0 * light) as u8;
    Ok(terrain.heights.values.iter().zip(light.values).map(grey).flat_map(|grey| [grey, grey, grey, 255]).collect())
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

#[wasm_bindgen]
pub fn export_formats() -> String {
    text(&formats::FORMATS.as_slice())
}

#[wasm_bindgen]
pub fn plan_export(frame: &str, format: &str, export_options: &str, land: &str) -> Result<String> {
    let land = (land != "null").then(|| options(land)).transpose()?;
    let Size { width, height, cell_size } = options(frame)?;
    formats::plan_export(Frame::new(width, height, cell_size)?, format, &parse(export_options)?, land)
        .map(|plan| text(&plan))
}
