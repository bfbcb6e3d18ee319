//! A worker's jobs.

use std::sync::Arc;

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::job::TaskHandle;
use super::packing::{Packed, pack, pack_built, unpack};
use super::values::{bytes, decode, object, parse, plain, text};
use crate::operations::prelude::*;
use crate::operations::{Assets, Call};
use crate::project::mirror::{Mirror, Outcome, Task};

#[wasm_bindgen(typescript_custom_section)]
const RESULTS: &str = "export interface TaskResults { build: Packed; beneath: Packed; bare: Packed | null; export: { exported: Export; record: string }; save: Uint8Array<ArrayBuffer>; route: Place[] }";

#[wasm_bindgen]
#[derive(Default)]
pub struct MirrorHandle(Mirror);

#[wasm_bindgen]
impl MirrorHandle {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn update(&mut self, packed: &Packed) -> Result<()> {
        unpack(packed).and_then(|(update, terrains)| self.0.update(update, terrains))
    }

    pub fn start(&self, task: &str) -> Result<TaskHandle> {
        let task: Task = decode(task)?;
        let recipe = self.0.recipe()?;
        Ok(TaskHandle::new(|progress| async move {
            Ok(match task.run(recipe, progress).await? {
                Outcome::Bare(None) => JsValue::NULL,
                Outcome::Built(built) | Outcome::Bare(Some(built)) => pack_built(&built).into(),
                Outcome::Exported(done) => {
                    object(&[("record", text(&done.record).into()), ("exported", Ts::from(done.export).into())])
                }
                Outcome::Saved(file) => bytes(&file),
                Outcome::Routed(places) => plain(&places),
            })
        }))
    }
}

/// Runs an operation on a terrain that belongs to no project. `packed` comes from `TerrainHandle::pack`.
#[wasm_bindgen]
pub fn operate(packed: &Packed, name: &str, parameters: &str) -> Result<TaskHandle> {
    let (ids, mut terrains): (Vec<AssetId>, _) = unpack(packed)?;
    let mut terrain = terrains.pop().and_then(Arc::into_inner).expect("it comes after its assets");
    let assets: Assets = ids.into_iter().zip(terrains).collect();
    let call = Call::new(name, &parse(parameters)?, terrain.frame())?;
    Ok(TaskHandle::new(|progress| async move {
        let area = call.run(&mut terrain, &Context { assets: Some(&assets), progress, ..Context::default() }).await?;
        Ok(pack(&area, [&terrain]).into())
    }))
}
