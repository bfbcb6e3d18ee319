//! A project held by JavaScript.

use js_sys::{Float32Array, Uint8Array};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::files::bytes_from;
use crate::bindings::assets::AssetBundle;
use crate::bindings::calls::calls;
use crate::bindings::packing::{Packed, pack, unpack, unpack_built};
use crate::bindings::terrain::TerrainHandle;
use crate::bindings::values::{bytes, decode, floats, grid_from, object, options, parse, plain, text, with};
use crate::document::Change;
use crate::edit::{Given, Id};
use crate::formats::{Export, Forecast};
use crate::inspect::Size;
use crate::materials::{LandCover, Object};
use crate::operations::prelude::*;
use crate::project::measuring::{self, Measurement, RoadProfile};
use crate::project::mirror::Sender;
use crate::project::presets;
use crate::project::state::{self, Memory, State};
use crate::project::{EditOptions, ImportedLines, Target, Warning};
use crate::saving::{self, Unpacked};
use crate::sculpt::Stroke;
use crate::{Edit, Project};

const BAND_ROWS: usize = 64;

#[wasm_bindgen]
pub struct ProjectHandle {
    pub(super) project: Project,
    /// To the project's own worker.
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

fn id_of(text: &str) -> Result<u32> {
    decode(text).map(|Id(id)| id)
}

fn picture(Grid { width, height, values }: Grid) -> JsValue {
    object(&[("width", width.into()), ("height", height.into()), ("weights", floats(&values))])
}

/// Copied out a band at a time, so that the engine never holds them whole.
fn splats(cover: &LandCover) -> Result<JsValue> {
    let frame @ Frame { width, height, .. } = cover.frame();
    let splats = Uint8Array::new_with_length((4 * width * height * cover.splat_count()) as u32);
    for band in frame.whole().tiles([width, BAND_ROWS]) {
        for (picture, part) in cover.splats(band)?.chunks(4 * width * band.height).enumerate() {
            let start = 4 * width * (picture * height + band.row);
            splats.subarray(start as u32, (start + part.len()) as u32).copy_from(part);
        }
    }
    Ok(with(plain(&frame), &[("splats", splats.into())]))
}

fn packed_update(sender: &mut Sender, project: &Project) -> Packed {
    let (update, terrains) = sender.update(project);
    pack(&update, terrains)
}

calls!(impl ProjectHandle {
    fn level(options: &str) -> ProjectHandle = Project::new(given(options)?)?;
    fn from_link(link: &str) -> ProjectHandle = Project::from_link(link)?;
    fn from_terrain(source: &TerrainHandle, name: &str) -> ProjectHandle =
        Project::from_terrain(source.terrain.try_clone()?, name)?;
    fn from_heights(heights: &Float32Array, size: &str, name: &str) -> ProjectHandle = {
        let Frame { width, height, cell_size } = options::<Size>(size)?.frame()?;
        Project::from_terrain(Terrain::of(grid_from("heights", heights, width, height)?, cell_size), name)?
    };
    fn from_preset(name: &str, variant: &str) -> ProjectHandle = presets::project(name, options(variant)?)?;
    fn open(file: &Uint8Array, name: &str) -> ProjectHandle = {
        // The copy of the file is freed first, so that the terrain on show can take its place.
        let unpacked = Unpacked::read(&bytes_from(file)?, name)?;
        Project::from_opened(unpacked.open(name)?)?
    };
    fn from_unpacked(packed: &Packed, name: &str) -> ProjectHandle = {
        let ((manifest, names), terrains): ((_, Vec<String>), _) = unpack(packed)?;
        let grids = names.into_iter().zip(terrains).collect();
        Project::from_opened(Unpacked { manifest, grids }.open(name)?)?
    };

    // Reading
    fn state(&self) -> Ts<State> = State::of(&self.project);
    fn trace_picture(&self) -> Vec<u8> =
        self.project.document().trace.as_ref().map_or(Ok(Vec::new()), |trace| trace.bytes())?;
    fn measure(&self, places: Vec<String>) -> Ts<Measurement> =
        measuring::measure(&self.project, &places.iter().map(|place| options(place)).collect::<Result<Vec<_>>>()?)?;

    // Editing
    fn edit(&mut self, edit: &str, bundle: &AssetBundle, amend: bool) -> Option<u32> =
        self.project.edit_with(decode(edit)?, EditOptions { amend, assets: bundle.assets.clone() })?;
    fn bake_layer(&mut self, id: &str) -> u32 = self.project.bake_layer(id_of(id)?)?;
    fn import_group(&mut self, file: &Uint8Array, name: &str) -> u32 = self.project.import_group(&bytes_from(file)?, name)?;
    fn import_paint(&mut self, files: Vec<Uint8Array>, materials: &str) -> () =
        self.project.import_paint(&files.iter().map(bytes_from).collect::<Result<Vec<_>>>()?, decode(materials)?)?;
    fn add_tracing(&mut self, tracing: &str) -> Ts<ImportedLines> = self.project.add_tracing(decode(tracing)?)?;
    fn apply(&mut self, change: &str) -> () = self.project.apply(saving::decode_change(change)?)?;
    fn replay(&mut self, change: &str) -> () = self.project.replay(saving::decode_change(change)?)?;
    fn follow_definition(&mut self, name: &str) -> bool = self.project.follow_definition(name);
    fn hosted_key(&self) -> u64 = crate::build::hosted_key(self.project.document());
    fn undo(&mut self) -> bool = self.project.undo()?;
    fn redo(&mut self) -> bool = self.project.redo()?;
    fn retract(&mut self) -> bool = self.project.retract()?;
    fn begin_transaction(&mut self) -> () = self.project.begin_transaction();
    fn end_transaction(&mut self, is_kept: bool) -> () = self.project.end_transaction(is_kept)?;
    fn clear_history(&mut self) -> () = self.project.clear_history();
    fn begin_stroke(&mut self, brush: &str) -> () = self.project.begin_stroke(given(brush)?)?;
    fn move_stroke(&mut self, sample: &str) -> () = self.project.move_stroke(given(sample)?)?;
    fn end_stroke(&mut self) -> () = self.project.end_stroke()?;
    fn cancel_stroke(&mut self) -> () = self.project.cancel_stroke();

    /// Apart from the other edits, as a picture is too large for JSON.
    fn set_trace(&mut self, picture: Option<Vec<u8>>, region: &str) -> () = {
        let region = decode(region).map_err(|error| error.within("the region is not valid"))?;
        self.project.edit(Edit::SetTrace { picture, region })?;
    };

    /// Those since the last call. A command is left as JSON, as most are never read.
    #[wasm_bindgen(unchecked_return_type = "{ version: number; command: string; assets: string[]; bytes: number }[]")]
    fn take_changes(&mut self) -> Vec<JsValue> = {
        let describe = |Change { command, assets }| {
            let bytes: usize = assets.values().map(|terrain| terrain.bytes()).sum();
            let ids = Vec::from_iter(assets.into_keys().map(|id: AssetId| id.asset));
            let json = text(&command);
            self.sender.follow(command);
            object(&[("version", saving::VERSION.into()), ("command", json.into()), ("assets", ids.into()), ("bytes", bytes.into())])
        };
        Vec::from_iter(self.project.take_changes().into_iter().map(describe))
    };

    fn encode_asset(&self, asset: String) -> String = {
        let gone = || Error::Refused("this change's heightmap has left the project: read it in the listener".into());
        saving::encode_asset(self.project.assets().get(&AssetId { asset }).ok_or_else(gone)?)?
    };

    // Building on this thread
    fn build(&mut self, framing: &str) -> TerrainHandle = self.project.terrain(given(framing)?)?;
    fn export(&mut self, format: &str, options: &str) -> Ts<Export> = self.project.export(format, &parse(options)?)?;
    fn plan_export(&self, format: &str, export_options: &str, land: &str) -> Ts<Forecast> = {
        let land = (land != "null").then(|| options(land)).transpose()?;
        self.project.plan_export(format, &parse(export_options)?, land)?
    };
    fn mask_weights(&mut self, mask: &str, bundle: &AssetBundle, target: &str) -> Vec<f32> =
        self.project.mask_weights(&parse(mask)?["mask"], options::<Target>(target)?.size, &bundle.assets)?.values;
    fn link(&mut self) -> String = self.project.to_link()?;
    fn refresh(&mut self) -> () = self.project.refresh()?;
    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    fn save(&self, heights: bool) -> JsValue = bytes(&self.project.save(heights)?);

    // Building in a worker
    fn slow_key(&self) -> u64 = self.project.slow_key();
    fn lacks_only_water(&self) -> bool = self.project.lacks_only_water();
    fn stroke_count(&self) -> u32 = self.project.stroke_count();
    fn show(&mut self, built: &Packed, strokes: u32) -> () = self.project.show(unpack_built(built)?, strokes)?;
    fn finish_bake(&mut self, id: u32, built: &Packed, bare: Option<Packed>) -> u32 =
        self.project.finish_bake(id, unpack_built(built)?, bare.as_ref().map(unpack_built).transpose()?)?;
    fn keep_beneath(&mut self, built: &Packed) -> () = self.project.keep_beneath(unpack_built(built)?);
    fn finish_export(&mut self, record: &str) -> () = self.project.finish_export(decode(record)?)?;
    fn finish_build(&mut self, built: &Packed) -> TerrainHandle = {
        let built = unpack_built(built).inspect(|built| self.project.finish_build(built))?;
        built.into_terrain(&self.project.document().settings)?
    };

    /// All of the project, for a worker with one job.
    fn whole(&self) -> Packed = packed_update(&mut Sender::default(), &self.project);

    /// What the project's own worker lacks.
    fn update(&mut self, is_new_worker: bool) -> Packed = {
        if is_new_worker {
            self.sender = Sender::default();
        }
        packed_update(&mut self.sender, &self.project)
    };
});

queries!(impl ProjectHandle {
    /// Whether `surface` holds every edit, at the project's own size.
    fn is_current(&mut self) -> bool = self.project.is_current();
    /// What the last build could not do as asked, such as a road that cannot reach its end within its grade.
    fn warnings(&mut self) -> Vec<Ts<Warning>> = self.project.warnings();
    /// The samples of a level of detail: every second one of the level before, counted from the map's corner.
    fn frame_at(&mut self, level: u8) -> Ts<Frame> = self.project.frame_at_level(level.into())?;
    /// The bytes that this thread holds for undo, and for building again quickly.
    fn memory(&mut self) -> Ts<Memory> = self.project.memory();
    /// A layer's strokes, as data in metres.
    fn strokes_of(&mut self, id: &str as "Json<Id>") -> Vec<Ts<Stroke>> = state::strokes(&self.project, id_of(id)?)?;
    /// The copies that `symmetry` makes of a place, always in the same order. With none, there are none.
    #[wasm_bindgen(unchecked_return_type = "Place[]")]
    fn copies_of(&mut self, place: &str as "Json<Place>") -> JsValue = plain(&state::copies_of(&self.project, options(place)?));
    /// The id of a visible lock that holds a place.
    fn lock_at(&mut self, place: &str as "Json<Place>") -> Option<u32> = state::lock_at(&self.project, options(place)?);
    /// The ground along a path's or a ramp's center line.
    /// @needsSurface
    fn measure_layer(&mut self, id: &str as "Json<Id>") -> Ts<Measurement> =
        measuring::measure_layer(&self.project, id_of(id)?)?;

    /// A road's height and that of the ground before it, all along it, with its bridges and tunnels.
    /// @needsSurface
    fn profile_of(&mut self, id: &str as "Json<Id>") -> Ts<RoadProfile> = measuring::profile_of(&self.project, id_of(id)?)?;
    /// The `points` of a road from one place to another, within a grade and a turning radius.
    #[wasm_bindgen(unchecked_return_type = "Place[]")]
    fn route(&mut self, routing: &str as "Json<Routing>") -> JsValue = plain(&self.project.route(given(routing)?)?);
    /// Where a road's end would attach, near a place: the middle of a pad, or a road's center line. It then follows that.
    #[wasm_bindgen(unchecked_return_type = "Place | null")]
    fn attachment_at(&mut self, place: &str as "Json<Attaching>") -> JsValue = plain(&state::attachment_at(&self.project, options(place)?));

    /// The ground that can be walked on, and reached from a place. Its grid has at most 2049 samples a side.
    /// @needsSurface
    #[wasm_bindgen(unchecked_return_type = "Frame & { states: Uint8Array }")]
    fn walkable(&mut self, walker: &str as "Json<WalkerSettings | undefined>") -> JsValue = {
        let (frame, states) = measuring::walkable(&self.project, given(walker)?.read(self.project.frame())?)?;
        with(plain(&frame), &[("states", bytes(&states))])
    };

    /// A small picture of a layer's mask, with any stroke under way, as weights from 0 to 1 over the whole map.
    /// @needsSurface
    #[wasm_bindgen(unchecked_return_type = "{ width: number; height: number; weights: Float32Array }")]
    fn mask_of(&mut self, id: &str as "Json<Id>") -> JsValue = picture(self.project.mask_of(id_of(id)?)?);

    /// The same for any mask: on the terrain on show, or as the mask of a `layer` would be.
    /// @needsSurface
    #[wasm_bindgen(unchecked_return_type = "{ width: number; height: number; weights: Float32Array }")]
    fn preview_mask(&mut self, mask: &str as "Json<Mask>", options: &str as "Json<PreviewOptions | undefined>") -> JsValue =
        picture(self.project.preview_mask(&parse(mask)?, decode::<Option<_>>(options)?.unwrap_or_default())?);

    /// The bytes that `splat` exports, before they are packed: an RGBA picture for each four materials, end to end.
    #[wasm_bindgen(unchecked_return_type = "Frame & { splats: Uint8Array }")]
    fn material_weights(&mut self, target: &str as "Json<Target | undefined>") -> JsValue =
        self.project.with_materials(options::<Target>(target)?.size, splats)?;

    /// Eight numbers for each object of a set: x, y, elevation, scale, rotation, the lean east and south, and the kind.
    fn objects_of(&mut self, id: &str as "Json<Id>") -> Vec<f32> = Object::numbers(&self.project.objects(id_of(id)?)?)?;

    /// A file of one group, with the named masks that it uses, for `importGroup`.
    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    fn save_group(&mut self, id: &str as "Json<Id>") -> JsValue = bytes(&self.project.save_group(id_of(id)?)?);
});
