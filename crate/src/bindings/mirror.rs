//! A worker's jobs.

use std::sync::Arc;

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::job::TaskHandle;
use super::packing::{Packed, files, pack, pack_built, unpack};
use super::values::{bytes, decode, floats, object, parse, plain, text, with};
use crate::build::Exported;
use crate::operations::prelude::*;
use crate::operations::{Assets, Call};
use crate::project::mirror::{Mirror, Outcome, Task};
use crate::project::windows::Viewed;

#[wasm_bindgen(typescript_custom_section)]
const RESULTS: &str = "export interface TaskResults { build: Packed; terrain: { built?: Packed; window?: Packed }; closeup: Closeup; beneath: Packed; bare: Packed | null; export: { exported: Export; record: string }; stream: { exported: Export; record: string; parts: string[][]; identity: string }; part: Export[\"files\"]; save: Uint8Array<ArrayBuffer>; route: Place[] }";

#[wasm_bindgen(typescript_custom_section)]
const CLOSEUP: &str = "/** A window as a view draws it. Places are metres on the map. */
export interface Closeup extends Frame { x: number; y: number; heights: Float32Array; waterLevels: Float32Array; texels: Uint8Array; objects: Float32Array;
/** The sets of `objects`, in their order. One whose spacing is less than a cell is left out. */
sets: [id: number, count: number][] }";

fn exported(Exported { export, record }: Exported) -> JsValue {
    object(&[("record", text(&record).into()), ("exported", Ts::from(export).into())])
}

fn closeup(Viewed { raster, heights, water_levels, texels, objects, sets }: Viewed) -> JsValue {
    let [x, y] = raster.origin;
    let grids = [("heights", floats(&heights.values)), ("waterLevels", floats(&water_levels.values))];
    let cover = [("texels", bytes(&texels)), ("objects", floats(&objects))];
    let whole = with(plain(&raster.frame), &[[("x", x.into()), ("y", y.into())], grids, cover].concat());
    with(whole, &[("sets", plain(&sets))])
}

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
                Outcome::Window(terrain) => object(&[("window", pack(&(), [&terrain]).into())]),
                Outcome::Whole(built) => object(&[("built", pack_built(&built).into())]),
                Outcome::Viewed(viewed) => closeup(*viewed),
                Outcome::Built(built) | Outcome::Bare(Some(built)) => pack_built(&built).into(),
                Outcome::Exported(done) => exported(*done),
                Outcome::Begun(done, identity) => {
                    let parts = plain(&done.export.parts);
                    with(exported(*done), &[("parts", parts), ("identity", format!("{identity:016x}").into())])
                }
                Outcome::Part(part) => files(part),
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
