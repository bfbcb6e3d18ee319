//! A project held by JavaScript.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;

use super::bytes_from;
use crate::bindings::packing::{Packed, exported, pack, unpack, unpack_built};
use crate::bindings::{AssetBundle, TerrainHandle, bytes, decode, floats, object, options, parse, plain, text, with};
use crate::document::{Change, Content};
use crate::edit::{Given, Id};
use crate::operations::prelude::*;
use crate::project::mirror::Sender;
use crate::project::presets::{self, Variant};
use crate::project::state::State;
use crate::project::{EditOptions, Target, measuring};
use crate::saving::{self, Unpacked};
use crate::{Edit, Project};

#[wasm_bindgen]
pub struct ProjectHandle {
    pub(super) project: Project,
    sender: Sender,
}

impl From<Project> for ProjectHandle {
    fn from(mut project: Project) -> Self {
        project.take_changes();
        Self { project, sender: Sender::default() }
    }
}

fn given<T: crate::Parameters>(text: &str) -> Result<Given<T>> {
    parse(text).map(Given::unchecked)
}

/// The slow part of opening a file, for a worker.
#[wasm_bindgen]
pub fn unpack_project(file: &Uint8Array, name: &str) -> Result<Packed> {
    let Unpacked { manifest, grids } = Unpacked::read(&bytes_from(file)?, name)?;
    Ok(pack(&(manifest, Vec::from_iter(grids.keys())), grids.values().map(|terrain| &**terrain)))
}

#[wasm_bindgen]
impl ProjectHandle {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Result<Self> {
        Project::new(given(options)?).map(Self::from)
    }

    pub fn from_preset(name: &str, variant: &str) -> Result<Self> {
        let Variant { seed, size } = options(variant)?;
        presets::project(name, seed, size).map(Self::from)
    }

    pub fn from_terrain(source: &TerrainHandle, name: &str) -> Result<Self> {
        Project::from_terrain(source.terrain.try_clone()?, name).map(Self::from)
    }

    pub fn from_link(link: &str) -> Result<Self> {
        Project::from_link(link).map(Self::from)
    }

    pub fn open(file: &Uint8Array, name: &str) -> Result<Self> {
        // The copy of the file is freed first, so that the terrain on show can take its place.
        let unpacked = Unpacked::read(&bytes_from(file)?, name)?;
        Project::from_opened(unpacked.open(name)?).map(Self::from)
    }

    pub fn from_unpacked(packed: &Packed, name: &str) -> Result<Self> {
        let ((manifest, names), terrains): ((_, Vec<String>), _) = unpack(packed)?;
        let grids = names.into_iter().zip(terrains).collect();
        Project::from_opened(Unpacked { manifest, grids }.open(name)?).map(Self::from)
    }

    // Reading

    #[wasm_bindgen(unchecked_return_type = "State")]
    pub fn state(&self) -> Result<JsValue> {
        Ok(plain(&State::of(&self.project)))
    }

    #[wasm_bindgen(unchecked_return_type = "StrokeData[]")]
    pub fn strokes(&self, id: &str) -> Result<JsValue> {
        let document = self.project.document();
        Ok(match &document.layers.get(decode::<Id>(id)?.0)?.content {
            Content::Strokes(strokes) => plain(&strokes.transformed(document.settings.to_map())),
            _ => Array::new().into(),
        })
    }

    #[wasm_bindgen(unchecked_return_type = "Warning[]")]
    pub fn warnings(&self) -> Result<JsValue> {
        Ok(plain(&self.project.warnings()))
    }

    #[wasm_bindgen(unchecked_return_type = "Memory")]
    pub fn memory(&self) -> Result<JsValue> {
        Ok(plain(&self.project.memory()))
    }

    pub fn trace_picture(&self) -> Result<Vec<u8>> {
        self.project.document().trace.as_ref().map_or(Ok(Vec::new()), |trace| trace.bytes())
    }

    #[wasm_bindgen(unchecked_return_type = "Measurement")]
    pub fn measure(&self, places: Vec<String>) -> Result<JsValue> {
        let places = places.iter().map(|place| options(place)).collect::<Result<Vec<_>>>()?;
        Ok(plain(&measuring::measure(&self.project, &places)?))
    }

    #[wasm_bindgen(unchecked_return_type = "Measurement")]
    pub fn measure_layer(&self, id: &str) -> Result<JsValue> {
        Ok(plain(&measuring::measure_layer(&self.project, decode::<Id>(id)?.0)?))
    }

    #[wasm_bindgen(unchecked_return_type = "Frame & { states: Uint8Array }")]
    pub fn walkable(&self, walker: &str) -> Result<JsValue> {
        let (frame, states) = measuring::walkable(&self.project, given(walker)?.read(self.project.frame())?)?;
        Ok(with(plain(&frame), &[("states", bytes(&states))]))
    }

    #[wasm_bindgen(unchecked_return_type = "{ width: number; height: number; weights: Float32Array }")]
    pub fn mask_preview(&self, id: &str) -> Result<JsValue> {
        let Grid { width, height, values } = measuring::mask_preview(&self.project, decode::<Id>(id)?.0)?;
        Ok(object(&[("width", width.into()), ("height", height.into()), ("weights", floats(&values))]))
    }

    // Editing

    pub fn edit(&mut self, edit: &str, bundle: &AssetBundle, amend: bool) -> Result<Option<u32>> {
        self.project.edit_with(decode(edit)?, EditOptions { amend, assets: bundle.assets.clone() })
    }

    /// Apart from the other edits, as a picture is too large for JSON.
    pub fn set_trace(&mut self, picture: Option<Vec<u8>>, region: &str) -> Result<()> {
        let region = decode(region).map_err(|error| error.within("the region is not valid"))?;
        self.project.edit(Edit::SetTrace { picture, region }).map(drop)
    }

    pub fn bake_layer(&mut self, id: &str) -> Result<u32> {
        self.project.bake_layer(decode::<Id>(id)?.0)
    }

    pub fn apply(&mut self, change: &str) -> Result<()> {
        self.project.apply(saving::decode_change(change)?)
    }

    pub fn travel(&mut self, is_redo: bool) -> Result<bool> {
        if is_redo { self.project.redo() } else { self.project.undo() }
    }

    pub fn retract(&mut self) -> Result<bool> {
        self.project.retract()
    }

    pub fn begin_transaction(&mut self) {
        self.project.begin_transaction();
    }

    pub fn end_transaction(&mut self, is_kept: bool) -> Result<()> {
        self.project.end_transaction(is_kept)
    }

    pub fn clear_history(&mut self) {
        self.project.clear_history();
    }

    pub fn begin_stroke(&mut self, brush: &str) -> Result<()> {
        self.project.begin_stroke(given(brush)?)
    }

    pub fn move_stroke(&mut self, sample: &str) -> Result<()> {
        self.project.move_stroke(given(sample)?)
    }

    pub fn end_stroke(&mut self) -> Result<()> {
        self.project.end_stroke()
    }

    pub fn cancel_stroke(&mut self) {
        self.project.cancel_stroke();
    }

    /// Those since the last call. A command is left as JSON, as most are never read.
    #[wasm_bindgen(unchecked_return_type = "{ version: number; command: string; assets: string[] }[]")]
    pub fn take_changes(&mut self) -> Vec<JsValue> {
        let describe = |Change { command, assets }| {
            let ids: Array = assets.into_keys().map(|id: AssetId| JsValue::from(id.asset)).collect();
            let fields =
                [("version", saving::VERSION.into()), ("command", text(&command).into()), ("assets", ids.into())];
            self.sender.follow(command);
            object(&fields)
        };
        self.project.take_changes().into_iter().map(describe).collect()
    }

    pub fn encode_asset(&self, asset: String) -> Result<String> {
        let gone = || Error::Refused("this change's heightmap has left the project: read it in the listener".into());
        saving::encode_asset(self.project.assets().get(&AssetId { asset }).ok_or_else(gone)?)
    }

    // Building on this thread

    pub fn build(&mut self, target: &str) -> Result<TerrainHandle> {
        Ok(self.project.build(options::<Target>(target)?.size)?.terrain.into())
    }

    #[wasm_bindgen(unchecked_return_type = "Export")]
    pub fn export(&mut self, format: &str, options: &str) -> Result<JsValue> {
        self.project.export(format, &parse(options)?).map(exported)
    }

    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    pub fn save(&self, heights: bool) -> Result<JsValue> {
        Ok(bytes(&self.project.save(heights)?))
    }

    pub fn link(&mut self) -> Result<String> {
        self.project.to_link()
    }

    pub fn refresh(&mut self) -> Result<()> {
        self.project.refresh()
    }

    // Building in a worker

    /// What a worker lacks: the project's `own` one, a `new` one that takes its place, or an `other` with one job.
    pub fn update_for(&mut self, worker: &str) -> Result<Packed> {
        let mut fresh = Sender::default();
        let (update, terrains) = if worker == "own" { &mut self.sender } else { &mut fresh }.update(&self.project);
        if worker == "new" {
            self.sender = fresh;
        }
        Ok(pack(&update, terrains.iter().map(|terrain| &**terrain)))
    }

    pub fn is_current(&self) -> bool {
        self.project.is_current()
    }

    pub fn slow_key(&self) -> u64 {
        self.project.slow_key()
    }

    pub fn stroke_count(&self) -> u32 {
        self.project.stroke_count()
    }

    pub fn show(&mut self, built: &Packed, stroke_count: u32) -> Result<()> {
        self.project.show(unpack_built(built)?, stroke_count)
    }

    pub fn finish_build(&mut self, built: &Packed) -> Result<TerrainHandle> {
        unpack_built(built).inspect(|built| self.project.finish_build(built)).map(|built| built.terrain.into())
    }

    pub fn finish_bake(&mut self, id: u32, built: &Packed) -> Result<u32> {
        self.project.finish_bake(id, unpack_built(built)?)
    }

    pub fn finish_export(&mut self, record: &Packed) -> Result<()> {
        self.project.finish_export(unpack(record)?.0)
    }
}
