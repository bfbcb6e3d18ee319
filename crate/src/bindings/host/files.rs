//! The reading of files.

use js_sys::{Array, Float32Array, Uint8Array};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::bindings::calls::Answer;
use crate::bindings::packing::{Packed, pack};
use crate::bindings::terrain::TerrainHandle;
use crate::bindings::values::{bytes, decode, floats, grid_from, options, parse, plain, with};
use crate::edit::Tracing;
use crate::field::zeroed_bytes;
use crate::formats::{self, Description, Download, Folder, Heightmap, Import, Unread, WebTile};
use crate::saving::Unpacked;

impl From<Unread> for JsValue {
    fn from(Unread { error, question }: Unread) -> Self {
        with(error.into(), &[("question", plain(&question))])
    }
}

pub fn bytes_from(file: &Uint8Array) -> Result<Vec<u8>> {
    let mut bytes = zeroed_bytes(file.length() as usize)?;
    file.copy_to(&mut bytes);
    Ok(bytes)
}

fn read(contents: &[Uint8Array], names: Vec<String>, options: &str) -> Result<Heightmap, Unread> {
    let files = names.into_iter().zip(contents.iter().map(|file| file.length().into())).collect();
    formats::read_heightmap(Folder { files, load: &mut |index| Ok(bytes_from(&contents[index])?) }, &parse(options)?)
}

fn described(map: &Heightmap) -> JsValue {
    with(plain(&Description::of(map)), &[("heights", floats(&map.heights.values))])
}

fn imported(map: Heightmap, placement: &str, purpose: &str) -> Result<JsValue> {
    let import = Import::of(map, options(placement)?, options(purpose)?)?;
    Ok(with(plain(&import), &[("terrain", pack(&(), [&import.terrain]).into()), ("pixels", bytes(&import.pixels))]))
}

/// Reads one file, or tiles. An ambiguous file's error has a `question`.
#[wasm_bindgen(unchecked_return_type = "Description & { heights: Float32Array }")]
pub fn read_heightmap(files: Vec<Uint8Array>, names: Vec<String>, options: &str) -> Result<JsValue, Unread> {
    Ok(described(&read(&files, names, options)?))
}

/// All the slow work of opening files in the studio, for a worker.
#[wasm_bindgen(unchecked_return_type = "Import & { terrain: Packed; pixels: Uint8Array<ArrayBuffer> }")]
pub fn read_terrain(
    files: Vec<Uint8Array>,
    names: Vec<String>,
    how: &str,
    placement: &str,
    purpose: &str,
) -> Result<JsValue, Unread> {
    Ok(imported(read(&files, names, how)?, placement, purpose)?)
}

fn heightmap_from(description: &str, heights: &Float32Array) -> Result<Heightmap> {
    let map: Description = decode(description).map_err(|error| error.within("the heightmap is not valid"))?;
    let heights = grid_from("heights", heights, map.width, map.height)?;
    Ok(map.with_heights(heights))
}

#[wasm_bindgen]
pub fn terrain_from_heightmap(description: &str, heights: &Float32Array, placement: &str) -> Result<TerrainHandle> {
    heightmap_from(description, heights)?.into_terrain(&options(placement)?).map(TerrainHandle::from)
}

/// As `read_terrain`, for a heightmap that has been fetched.
#[wasm_bindgen(unchecked_return_type = "Import & { terrain: Packed; pixels: Uint8Array<ArrayBuffer> }")]
pub fn import_heightmap(description: &str, heights: &Float32Array, placement: &str) -> Result<JsValue> {
    imported(heightmap_from(description, heights)?, placement, "null")
}

#[wasm_bindgen]
pub fn tiles_of_area(area: &str, tiling: &str) -> Result<Vec<Ts<WebTile>>> {
    Ok(Download::new(options(area)?, options(tiling)?)?.tiles().send())
}

/// `files` has the bytes of each of `tiles_of_area`, or null for one that is missing.
#[wasm_bindgen(unchecked_return_type = "Description & { heights: Float32Array }")]
pub fn join_area(area: &str, tiling: &str, files: &Array, credit: Option<String>) -> Result<JsValue> {
    let load = |index: usize| files.get(index as u32).dyn_ref().map(Uint8Array::to_vec);
    Ok(described(&Download::new(options(area)?, options(tiling)?)?.assemble(&load, credit)?))
}

/// `map` is a project's frame and its georeference.
#[wasm_bindgen]
pub fn read_lines(file: &Uint8Array, name: &str, map: &str, how: &str) -> Result<Ts<Tracing>> {
    let (frame, georeference) = decode(map)?;
    Ok(Answer::<_, true>::send(Tracing::read(&bytes_from(file)?, name, frame, georeference, &options(how)?)?))
}

/// The slow part of opening a project, for a worker.
#[wasm_bindgen]
pub fn unpack_project(file: &Uint8Array, name: &str) -> Result<Packed> {
    let Unpacked { manifest, grids } = Unpacked::read(&bytes_from(file)?, name)?;
    Ok(pack(&(manifest, Vec::from_iter(grids.keys())), grids.values().cloned()))
}
