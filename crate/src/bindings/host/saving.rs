//! A project's file, link and changes, and what its worker needs of it.

use js_sys::{Array, Uint8Array};
use serde_json::json;
use wasm_bindgen::prelude::*;

use super::bytes_from;
use super::project::ProjectHandle;
use crate::bindings::packing::{exported, pack};
use crate::bindings::{TerrainHandle, parse, text};
use crate::operations::parameter::AssetId;
use crate::project::{Built, Project, saving};
use crate::{Error, Result};

fn built(source: TerrainHandle, key: u64) -> Built {
    Built { terrain: std::sync::Arc::into_inner(source.terrain).expect("a fresh terrain"), key }
}

fn unpacked(file: &Uint8Array, name: &str) -> Result<saving::Unpacked> {
    saving::Unpacked::read(&bytes_from(file)?, name)
}

/// For a worker: the manifest, the names of the grids, and each of those packed.
#[wasm_bindgen]
pub fn unpack_project(file: &Uint8Array, name: &str) -> Result<Array> {
    let saving::Unpacked { manifest, grids } = unpacked(file, name)?;
    let names: Array = grids.keys().map(JsValue::from).collect();
    let packed: Array = grids.into_values().map(|terrain| pack(&terrain)).collect();
    Ok(Array::of3(&Uint8Array::from(manifest.as_slice()), &names, &packed))
}

#[wasm_bindgen]
impl ProjectHandle {
    pub fn open(file: &Uint8Array, name: &str) -> Result<Self> {
        unpacked(file, name)?.into_project(name).map(Self)
    }

    /// Takes what [`unpack_project`] gave.
    pub fn from_unpacked(name: &str, manifest: Vec<u8>, names: Vec<String>, packed: Vec<Array>) -> Result<Self> {
        let grids =
            names.into_iter().zip(&packed).map(|(name, packed)| Ok((name, TerrainHandle::unpack(packed)?.terrain)));
        saving::Unpacked { manifest, grids: grids.collect::<Result<_>>()? }.into_project(name).map(Self)
    }

    pub fn save(&self, heights: bool) -> Result<Uint8Array> {
        Ok(self.0.save(heights)?.as_slice().into())
    }

    pub fn from_link(link: &str) -> Result<Self> {
        Project::from_link(link).map(Self)
    }

    pub fn to_link(&self) -> Result<String> {
        self.0.to_link()
    }

    /// For each change since the last call, JSON for its command, then JSON for its version and its assets' ids.
    pub fn take_changes(&mut self) -> Vec<String> {
        let changes = self.0.take_changes().into_iter();
        let ids = |change: &crate::project::Change| change.assets.keys().map(|id| id.asset.clone()).collect::<Vec<_>>();
        changes.flat_map(|change| [text(&change.command), text(&json!([saving::VERSION, ids(&change)]))]).collect()
    }

    pub fn apply(&mut self, change: &str) -> Result<()> {
        self.0.apply(saving::decode_change(change)?)
    }

    pub fn encode_asset(&self, asset: String) -> Result<String> {
        let gone = || Error::Refused("this change's heightmap has left the project: read it in the listener".into());
        saving::encode_asset(self.0.assets().get(&AssetId { asset }).ok_or_else(gone)?)
    }

    pub fn export(&mut self, format: &str, options: &str) -> Result<Array> {
        self.0.export(format, &parse(options)?).map(exported)
    }

    pub fn keep_range(&mut self, format: &str, range: &str) -> Result<()> {
        self.0.keep_range(format, serde_json::from_slice(range.as_bytes()).expect("a worker's own range"))
    }

    pub fn document(&self) -> String {
        text(self.0.document())
    }

    pub fn asset_ids(&self) -> Vec<String> {
        self.0.assets().into_keys().map(|id| id.asset).collect()
    }

    pub fn pack_asset(&self, asset: String) -> Array {
        pack(&self.0.assets()[&AssetId { asset }])
    }

    pub fn show(&mut self, source: TerrainHandle, key: u64, warnings: &str) -> Result<()> {
        self.0.set_warnings(serde_json::from_slice(warnings.as_bytes()).expect("a worker's own warnings"));
        self.0.show(built(source, key))
    }

    pub fn finish_bake(&mut self, id: u32, source: TerrainHandle, key: u64) -> Result<u32> {
        self.0.finish_bake(id, built(source, key))
    }
}
