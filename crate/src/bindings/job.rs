//! Long work that returns to JavaScript between slices, so that no callback ever runs inside a borrow.

use js_sys::Reflect;
use wasm_bindgen::prelude::*;
use web_sys::Performance;

use super::{TerrainHandle, parse};
use crate::field::Rectangle;
use crate::operations::Assets;
use crate::operations::parameter::AssetId;
use crate::project::{Built, Recipe, SharedCache};
use crate::steps::{Job, Progress};
use crate::{Error, Result};

#[wasm_bindgen]
pub struct JobHandle {
    job: Option<Job<Result<Built>>>,
    result: Option<Built>,
    pub(super) area: Rectangle,
}

impl JobHandle {
    pub(super) fn new<Work: Future<Output = Result<Built>> + 'static>(
        area: Rectangle,
        start: impl FnOnce(Progress) -> Work,
    ) -> Self {
        Self { job: Some(Job::new(start)), result: None, area }
    }

    pub(super) fn take(&mut self) -> Result<Built> {
        self.result.take().ok_or_else(|| Error::Refused("the job has no result".into()))
    }
}

#[wasm_bindgen]
impl JobHandle {
    /// Runs steps for about `milliseconds`, and gives whether the job has finished.
    pub fn advance(&mut self, milliseconds: f64) -> Result<bool> {
        // Pages, workers and Node all have this global, but only pages have `window`.
        let clock: Performance =
            Reflect::get(&js_sys::global(), &"performance".into()).expect("a global").unchecked_into();
        let deadline = clock.now() + milliseconds;
        while let Some(job) = &mut self.job {
            if let Some(result) = job.step() {
                self.job = None;
                self.result = Some(result?);
            } else if clock.now() >= deadline {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn progress(&self) -> f32 {
        self.job.as_ref().map_or(1.0, Job::progress)
    }

    /// The key of the finished terrain.
    pub fn key(&self) -> u64 {
        self.result.as_ref().map_or(0, |built| built.key)
    }

    pub fn pack(&mut self) -> Result<js_sys::Array> {
        self.take().map(|built| super::terrain::pack(&built.terrain))
    }
}

/// A worker's side of a project: its assets and its cache.
#[wasm_bindgen]
#[derive(Default)]
pub struct Builder {
    assets: Assets,
    cache: SharedCache,
}

#[wasm_bindgen]
impl Builder {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add_asset(&mut self, asset: String, source: TerrainHandle) {
        self.assets.insert(AssetId { asset }, source.terrain);
    }

    /// `recipe` comes from `ProjectHandle::recipe`.
    pub fn start(&self, recipe: &str) -> Result<JobHandle> {
        let (document, frame) = serde_json::from_value(parse(recipe)?).expect("a project's own recipe");
        let (recipe, cache) = (Recipe { document, assets: self.assets.clone(), frame }, self.cache.clone());
        Ok(JobHandle::new(frame.whole(), |progress| recipe.build(cache, progress)))
    }
}
