//! A worker's side of a project: a copy of all that building it needs, and the tasks that run on that.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use super::job::TaskHandle;
use super::packing::{Packed, exported, pack, pack_built, unpack};
use super::{bytes, decode, object, parse};
use crate::build::{Exported, Recipe, Report, SharedCache, StoredOutput, StoredOutputs};
use crate::document::{Command, Document};
use crate::edit::{Given, Id};
use crate::operations::prelude::*;
use crate::operations::{Assets, Call};
use crate::project::Target;
use crate::saving;
use serde_json::Value;

/// What a mirror lacks. The terrains beside it are those of `assets`, then those of `stored`.
#[derive(Default, Serialize, Deserialize)]
pub struct Update {
    /// For a mirror that has none, or is far behind.
    pub document: Option<Document>,
    pub commands: Vec<Command>,
    pub assets: Vec<AssetId>,
    /// Each output's lineage, revision and report.
    pub stored: Vec<(u64, u32, Report)>,
}

#[derive(Deserialize, tsify::Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Task {
    /// Stops after the layer `last`, if one is given.
    Build {
        target: Given<Target>,
        #[tsify(optional)]
        last: Option<Id>,
    },
    Export {
        format: String,
        options: Value,
    },
    Save {
        heights: bool,
    },
}

#[wasm_bindgen(typescript_custom_section)]
const RESULTS: &str = r#"export interface TaskResults {
  build: Packed;
  export: { exported: Export; record: Packed };
  save: Uint8Array<ArrayBuffer>;
}"#;

#[wasm_bindgen]
#[derive(Default)]
pub struct Mirror {
    document: Option<Document>,
    assets: Assets,
    stored: StoredOutputs,
    cache: SharedCache,
}

#[wasm_bindgen]
impl Mirror {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn update(&mut self, packed: &Packed) -> Result<()> {
        let (update, terrains): (Update, _) = unpack(packed)?;
        let mut terrains = terrains.into_iter().map(Arc::new);
        let mut document = update.document.or(self.document.take()).expect("a document comes first");
        update.commands.into_iter().try_for_each(|command| document.apply(command).map(drop))?;
        let needed = document.assets();
        self.document = Some(document);
        self.assets.retain(|id, _| needed.contains(id));
        self.assets.extend(update.assets.into_iter().zip(&mut terrains));
        if !update.stored.is_empty() {
            let output = |((lineage, revision, report), terrain)| (lineage, StoredOutput { terrain, report, revision });
            self.stored = StoredOutputs(Arc::new(update.stored.into_iter().zip(terrains).map(output).collect()));
        }
        Ok(())
    }

    pub fn start(&self, task: &str) -> Result<TaskHandle> {
        let task: Task = decode(task)?;
        let document = self.document.clone().expect("a document comes before any task");
        let recipe =
            Recipe { document, assets: self.assets.clone(), stored: self.stored.clone(), cache: self.cache.clone() };
        Ok(TaskHandle::new(|progress| async move {
            Ok(match task {
                Task::Build { target, last } => {
                    let frame = recipe.document.settings.frame_at(target.read(Frame::UNIT)?.size)?;
                    pack_built(&recipe.build(frame, last.map(|id| id.0), progress).await?).into()
                }
                Task::Export { format, options } => {
                    let Exported { export, record } = recipe.export(&format, &options, None, progress).await?;
                    object(&[("exported", exported(export)), ("record", pack(&record, []).into())])
                }
                Task::Save { heights } => bytes(&saving::save(&recipe, heights, None, progress).await?),
            })
        }))
    }
}

/// Runs an operation on a terrain that belongs to no project. `packed` comes from `TerrainHandle::pack`.
#[wasm_bindgen]
pub fn operate(packed: &Packed, name: &str, parameters: &str) -> Result<TaskHandle> {
    let (ids, mut terrains): (Vec<AssetId>, _) = unpack(packed)?;
    let mut terrain = terrains.pop().expect("it comes after its assets");
    let assets: Assets = ids.into_iter().zip(terrains.into_iter().map(Arc::new)).collect();
    let call = Call::new(name, &parse(parameters)?, terrain.frame())?;
    Ok(TaskHandle::new(|progress| async move {
        let area = call.run(&mut terrain, &Context { assets: Some(&assets), progress, ..Context::default() }).await?;
        Ok(pack(&area, [&terrain]).into())
    }))
}
