//! A worker's side of a project: a copy of its document, its assets, and the layer cache.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;

use super::job::TaskHandle;
use super::packing::{exported, pack};
use super::{TerrainHandle, options, parse, text};
use crate::operations::prelude::*;
use crate::operations::{Assets, Call};
use crate::project::{Document, Recipe, SharedCache};

parameters! {
    /// The resolution of a build.
    pub struct Target {
        /// Samples along the longer side.
        size: Option<f64> = Parameter::side().automatic("the project's own"),
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Mirror {
    document: Option<Document>,
    assets: Assets,
    cache: SharedCache,
}

impl Mirror {
    fn recipe(&self, size: Option<f64>) -> Result<(Recipe, SharedCache)> {
        let document = self.document.clone().expect("a document comes before any task");
        Ok((Recipe::new(document, self.assets.clone(), size)?, self.cache.clone()))
    }
}

#[wasm_bindgen]
impl Mirror {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn set_document(&mut self, json: &str) {
        self.document = Some(serde_json::from_slice(json.as_bytes()).expect("a project's own document"));
    }

    pub fn apply(&mut self, json: &str) -> Result<()> {
        let command = serde_json::from_slice(json.as_bytes()).expect("a project's own command");
        self.document.as_mut().expect("a document comes first").apply(command).map(drop)
    }

    pub fn add_asset(&mut self, asset: String, source: TerrainHandle) {
        self.assets.insert(AssetId { asset }, source.terrain);
    }

    pub fn remove_asset(&mut self, asset: String) {
        self.assets.remove(&AssetId { asset });
    }

    /// Gives the packed terrain, its key, and JSON for the warnings.
    pub fn build(&self, target: &str, last: Option<u32>) -> Result<TaskHandle> {
        let (recipe, cache) = self.recipe(options::<Target>(target)?.size)?;
        Ok(TaskHandle::new(|progress| async move {
            let built = recipe.build_to(last, &cache, progress).await?;
            Ok(Array::of3(&pack(&built.terrain), &built.key.into(), &text(&recipe.warnings(&cache)).into()))
        }))
    }

    /// Gives the packed export, and JSON for the range to keep.
    pub fn export(&self, format: String, options: &str) -> Result<TaskHandle> {
        let ((recipe, cache), options) = (self.recipe(None)?, parse(options)?);
        Ok(TaskHandle::new(|progress| async move {
            let export = recipe.export(&format, &options, |_| None, &cache, progress).await?;
            let range = text(&export.kept_range);
            Ok(Array::of2(&exported(export), &range.into()))
        }))
    }

    pub fn save(&self, heights: bool) -> Result<TaskHandle> {
        let (recipe, cache) = self.recipe(None)?;
        Ok(TaskHandle::new(|progress| async move {
            Ok(Array::of1(&Uint8Array::from(recipe.save(heights, &cache, progress).await?.as_slice())))
        }))
    }

    /// Runs an operation on a terrain that belongs to no project. Gives it packed, and JSON for what changed.
    pub fn operate(&self, source: TerrainHandle, name: &str, parameters: &str) -> Result<TaskHandle> {
        let mut terrain = std::sync::Arc::into_inner(source.terrain).expect("a fresh terrain");
        let (call, assets) = (Call::new(name, &parse(parameters)?, terrain.frame())?, self.assets.clone());
        Ok(TaskHandle::new(|progress| async move {
            let area =
                call.run(&mut terrain, &Context { assets: Some(&assets), progress, ..Context::default() }).await?;
            Ok(Array::of2(&pack(&terrain), &text(&area).into()))
        }))
    }
}
