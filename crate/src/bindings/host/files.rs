//! The reading of files.

use js_sys::{Float32Array, Uint8Array};
use wasm_bindgen::prelude::*;

use crate::bindings::packing::{Packed, pack};
use crate::bindings::terrain::TerrainHandle;
use crate::bindings::values::{bytes, decode, floats, grid_from, options, parse, plain, with};
use crate::field::zeroed_bytes;
use crate::formats::{Description, Heightmap, Import, MAX_FILE_BYTES, Reader, Unread};
use crate::saving::Unpacked;
use crate::{Error, Result};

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

/// Reads one file, or tiles. An ambiguous file's error has a `question`.
#[wasm_bindgen(unchecked_return_type = "Description & { heights: Float32Array }")]
pub fn read_heightmap(files: Vec<Uint8Array>, names: Vec<String>, options: &str) -> Result<JsValue, Unread> {
    let map = read(files, names, options)?;
    Ok(with(plain(&Description::of(&map)), &[("heights", floats(&map.heights.values))]))
}

/// All the slow work of opening files in the studio, for a worker.
#[wasm_bindgen(unchecked_return_type = "Import & { terrain: Packed; pixels: Uint8Array<ArrayBuffer> }")]
pub fn read_terrain(files: Vec<Uint8Array>, names: Vec<String>, how: &str, placement: &str) -> Result<JsValue, Unread> {
    let import = Import::of(read(files, names, how)?, &options(placement)?)?;
    Ok(with(plain(&import), &[("terrain", pack(&(), [&import.terrain]).into()), ("pixels", bytes(&import.pixels))]))
}

#[wasm_bindgen]
pub fn terrain_from_heightmap(description: &str, heights: &Float32Array, placement: &str) -> Result<TerrainHandle> {
    let map: Description = decode(description).map_err(|error| error.within("the heightmap is not valid"))?;
    let heights = grid_from("heights", heights, map.width, map.height)?;
    map.with_heights(heights).into_terrain(&options(placement)?).map(TerrainHandle::from)
}

/// The slow part of opening a project, for a worker.
#[wasm_bindgen]
pub fn unpack_project(file: &Uint8Array, name: &str) -> Result<Packed> {
    let Unpacked { manifest, grids } = Unpacked::read(&bytes_from(file)?, name)?;
    Ok(pack(&(manifest, Vec::from_iter(grids.keys())), grids.values().cloned()))
}
