//! What one wasm instance sends another: JSON and terrains, as arrays that can be moved between threads.

use std::ops::Deref;
use std::sync::Arc;

use js_sys::Array;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::values::{bytes, floats, grid_from, object, plain, text, with};
use crate::Result;
use crate::build::Built;
use crate::field::{Channel, Terrain};
use crate::formats::{Export, File};
use crate::geography::Metadata;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(extends = Array, typescript_type = "Packed")]
    pub type Packed;
}

#[wasm_bindgen(typescript_custom_section)]
const PACKED: &str = "/** Only the engine reads it. */\nexport type Packed = readonly unknown[];";

/// A terrain's cell size, the channel, width and height of each grid, and its metadata. The heights have no channel.
type Header = (f64, Vec<(Option<String>, usize, usize)>, Option<Box<Metadata>>);

pub fn pack(about: &impl Serialize, terrains: impl IntoIterator<Item: Deref<Target = Terrain>>) -> Packed {
    let packed = Array::of1(&text(about).into());
    terrains.into_iter().for_each(|terrain| _ = packed.push(&pack_terrain(&terrain)));
    packed.unchecked_into()
}

pub fn unpack<T: DeserializeOwned>(packed: &Packed) -> Result<(T, Vec<Arc<Terrain>>)> {
    let terrains = packed.iter().skip(1).map(|terrain| unpack_terrain(&terrain.unchecked_into()).map(Arc::new));
    Ok((head_of(packed), terrains.collect::<Result<_>>()?))
}

/// For what holds one terrain.
pub fn unpack_one<T: DeserializeOwned>(packed: &Packed) -> Result<(T, Terrain)> {
    Ok((head_of(packed), unpack_terrain(&packed.get(1).unchecked_into())?))
}

pub fn pack_built(built: &Built) -> Packed {
    pack(&(&built.report, built.key), [&built.terrain])
}

#[cfg(not(target_feature = "atomics"))]
pub fn unpack_built(packed: &Packed) -> Result<Built> {
    unpack_one(packed).map(|((report, key), terrain)| Built { terrain, report, key })
}

impl From<Export> for Ts<Export> {
    fn from(Export { files: own, settings, steps, notes, .. }: Export) -> Self {
        let about = plain(&json!({ "settings": settings, "steps": steps, "notes": notes }));
        Self::new_unchecked(with(about, &[("files", files(own))]))
    }
}

pub fn files(files: Vec<File>) -> JsValue {
    let file = |file: File| object(&[("name", file.name.into()), ("bytes", bytes(&file.bytes))]);
    files.into_iter().map(file).collect::<Array>().into()
}

fn head_of<T: DeserializeOwned>(packed: &Array) -> T {
    serde_json::from_slice(packed.get(0).as_string().unwrap_or_default().as_bytes()).expect("packed by this engine")
}

fn pack_terrain(terrain: &Terrain) -> Array {
    let names = std::iter::once(None).chain(terrain.channels.iter().map(|(channel, _)| Some(channel.name().into())));
    let grids = names.zip(terrain.grids()).map(|(name, grid)| (name, grid.width, grid.height));
    let header: Header = (terrain.cell_size, grids.collect(), terrain.metadata.clone());
    std::iter::once(text(&header).into()).chain(terrain.grids().map(|grid| floats(&grid.values))).collect()
}

fn unpack_terrain(packed: &Array) -> Result<Terrain> {
    let (cell_size, grids, metadata): Header = head_of(packed);
    let values = |index: usize| packed.get(index as u32 + 1).unchecked_into();
    let grid = |index: usize| grid_from("a grid", &values(index), grids[index].1, grids[index].2);
    let mut terrain = Terrain { metadata, ..Terrain::of(grid(0)?, cell_size) };
    for (index, (name, ..)) in grids.iter().enumerate() {
        if let Some(name) = name {
            terrain.channels.set(Channel::named(name)?, grid(index)?);
        }
    }
    Ok(terrain)
}
