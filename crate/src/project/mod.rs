//! A map as a stack of layers, which can be edited, undone, saved, and built at any resolution.

mod finished;
mod history;
mod journal;
mod lines;
mod live;
pub mod measuring;
pub mod mirror;
mod patch;
pub mod presets;
pub mod previews;
pub mod state;
mod stroke;
mod surface;
pub mod viewing;
mod warnings;
pub mod windows;

use std::sync::Arc;

use serde_json::Value;

pub use lines::ImportedLines;
pub use live::Live;
pub use warnings::Warning;

use self::history::Direction;
use self::journal::Journal;
use self::state::Memory;
use self::stroke::ActiveStroke;
use self::surface::Surface;
use self::warnings::Warnings;
use crate::build::{
    Built, ExportRecord, Exported, Plan, Recipe, Report, SharedCache, Stage, StoredOutputs, check_windowed,
};
use crate::codecs::splat;
use crate::document::{Change, Command, Content, Document, Layer, Onto, Settings, check_metres};
use crate::edit::{self, Draft, Edit, Given, MapChanges, Place};
use crate::field::{Frame, Rectangle, Terrain};
use crate::formats::{Export, Forecast, LandSummary};
use crate::geography::Metadata;
use crate::materials::{LandCover, MOST_MATERIALS, Overview, Scenery};
use crate::operations::Assets;
use crate::operations::parameter::{AssetId, Parameter, parameters};
use crate::operations::roads::Span;
use crate::operations::roads::routing::Routing;
use crate::saving::{self, Opened, Unpacked};
use crate::sculpt::{Brush, Sample, Stroke};
use crate::steps::{Progress, finish};
use crate::{Error, Result};

pub struct Project {
    journal: Journal,
    surface: Surface,
    warnings: Warnings,
    stored: StoredOutputs,
    cache: SharedCache,
    /// The land beneath the layer whose mask is being edited.
    beneath: Option<Built>,
}

parameters! {
    /// The resolution of a build.
    pub struct Target {
        /// Samples along the longer side.
        size: Option<f64> = Parameter::side().automatic("the project's own"),
    }
}

#[derive(Default)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct EditOptions {
    /// Joins the last undo step if that changed the same thing, as the moves of one slider drag should.
    #[cfg_attr(target_arch = "wasm32", tsify(optional))]
    pub amend: bool,
    /// The grids that the edit refers to.
    #[cfg_attr(target_arch = "wasm32", serde(skip))]
    pub assets: Assets,
}

impl EditOptions {
    /// Gives what an edit refers to a grid by.
    pub fn bring(&mut self, terrain: Terrain) -> AssetId {
        let id = saving::asset_id(&terrain);
        self.assets.insert(id.clone(), Arc::new(terrain));
        id
    }
}

impl Project {
    /// Level ground with no layers.
    pub fn new(options: impl Into<Given<MapChanges>>) -> Result<Self> {
        Ok(Self::of(Document::new(edit::new_settings(options.into())?), Assets::new()))
    }

    /// A project whose one layer is `terrain`, with its place on Earth, its sea and its credits.
    pub fn from_terrain(mut terrain: Terrain, name: &str) -> Result<Self> {
        terrain.check()?;
        let Metadata { georeference, sea_level, credits } = *terrain.metadata.take().unwrap_or_default();
        let sea_level = sea_level.unwrap_or(0.0);
        check_metres("seaLevel", sea_level.into())?;
        let settings = Settings { georeference, sea_level, credits, ..Settings::new(name.into(), terrain.frame()) };
        let mut document = Document::new(settings);
        let mut options = EditOptions::default();
        let layer = Layer::new(1, name.into(), Content::Import(options.bring(terrain)));
        document.apply(Command::InsertLayer { group: None, index: 0, layer })?;
        Ok(Self::of(document, options.assets))
    }

    /// `name` is used in messages.
    pub fn open(bytes: &[u8], name: &str) -> Result<Self> {
        Self::from_opened(Unpacked::read(bytes, name)?.open(name)?)
    }

    pub fn from_link(text: &str) -> Result<Self> {
        Self::from_opened(saving::decode_link(text)?)
    }

    pub fn from_opened(Opened { document, assets, stored, checksum, notices }: Opened) -> Result<Self> {
        let plan = Plan::new(&document, document.settings.frame);
        let finished = stored.find(&plan, Stage::after(plan.steps.len())).transpose()?;
        let warnings = Warnings::on_opening(&plan, notices, checksum);
        let stored = stored.without_live(&plan);
        // Heights that are to be built again stand in until then, under a key that no result has.
        let is_current = stored.0.contains_key(&plan.lineage_at(plan.steps.len()));
        let stand_in = |built: Built| Built { key: 0, report: Report { dry_key: 0, ..built.report }, ..built };
        let finished = if is_current { finished } else { finished.map(stand_in) };
        let mut project = Self { stored, warnings, ..Self::of(document, assets) };
        finished.map_or(Ok(()), |built| project.show(built, 0))?;
        Ok(project)
    }

    fn of(document: Document, assets: Assets) -> Self {
        Self {
            journal: Journal::new(document, assets),
            surface: Surface::default(),
            warnings: Warnings::default(),
            stored: StoredOutputs::default(),
            cache: SharedCache::default(),
            beneath: None,
        }
    }

    // Reading

    pub fn document(&self) -> &Document {
        self.journal.document()
    }

    pub fn assets(&self) -> &Assets {
        self.journal.assets()
    }

    pub fn frame(&self) -> Frame {
        self.document().settings.frame
    }

    /// What the last build could not do as asked, and what opening the project had to say.
    pub fn warnings(&self) -> Vec<Warning> {
        self.warnings.list(self.document(), self.live().ok().map(|live| &live.built))
    }

    pub fn memory(&self) -> Memory {
        let stroke_undo = self.live().map_or(0, Live::trail_bytes);
        Memory { history: self.journal.history().bytes(), stroke_undo, cache: self.cache.bytes() }
    }

    // Editing

    /// Gives the id of the layer or marker that it adds, if any.
    pub fn edit(&mut self, edit: Edit) -> Result<Option<u32>> {
        self.edit_with(edit, EditOptions::default())
    }

    pub fn edit_with(&mut self, edit: Edit, options: EditOptions) -> Result<Option<u32>> {
        self.draft(options, |draft| edit.draft(draft))
    }

    fn draft(&mut self, options: EditOptions, write: impl FnOnce(&mut Draft) -> Result<()>) -> Result<Option<u32>> {
        let mut draft = self.journal.draft(options.assets);
        write(&mut draft)?;
        if draft.may_be_large() {
            let document = draft.so_far()?;
            document.settings.large_frame.map_or(Ok(()), |_| check_windowed(&document))?;
        }
        let added = draft.added;
        if let Some(change) = draft.into_change() {
            self.perform(change, options.amend)?;
        }
        Ok(added)
    }

    /// Does what another copy of this project did, as an edit of this one.
    pub fn apply(&mut self, change: Change) -> Result<()> {
        let change = self.with_outputs_at_hand(change);
        self.document().check_defined(&change.command)?;
        self.replay(change)
    }

    /// As [`Self::apply`], for a change that must not be lost. A layer whose operation is not defined keeps what it has.
    pub fn replay(&mut self, change: Change) -> Result<()> {
        let change = self.with_outputs_at_hand(change);
        match change.command {
            // An export may end while a stroke is under way.
            Command::KeepRange { .. } => self.journal.perform(change, false),
            _ => self.perform(change, false),
        }
    }

    fn with_outputs_at_hand(&self, mut change: Change) -> Change {
        change.command.drop_missing_outputs(&|id| self.assets().contains_key(id) || change.assets.contains_key(id));
        change
    }

    /// Call when the host has defined an operation. Gives whether that has a part in this project.
    pub fn follow_definition(&mut self, name: &str) -> bool {
        let is_used = self.document().hosted_layers().iter().any(|layer| layer.is_operation(name));
        if is_used {
            self.surface.forget_lineage();
        }
        is_used
    }

    fn perform(&mut self, change: Change, amend: bool) -> Result<()> {
        self.surface.check_idle()?;
        let is_new_top = matches!(&change.command, Command::InsertLayer { group: None, index, layer }
            if *index == self.document().layers.len() && layer.home.is_none() && layer.members().is_none());
        let is_guarded = self.document().settings.symmetry.is_some() || !self.document().frozen.is_empty();
        self.journal.perform(change, amend)?;
        if is_new_top && !is_guarded {
            self.surface.follow_new_top(&self.journal)
        } else {
            self.surface.follow(&self.journal)
        }
        Ok(())
    }

    /// Replaces a layer and the visible ones beneath it by what they build. Gives the new layer's id.
    pub fn bake_layer(&mut self, id: u32) -> Result<u32> {
        self.surface.check_idle()?;
        let built = finish(self.recipe().build(self.frame(), Some(id), Progress::default()))?;
        self.finish_bake(id, built, finish(self.recipe().build_bare(id, Progress::default()))?)
    }

    /// `built` comes from [`Recipe::build`], and `bare` from [`Recipe::build_bare`].
    pub fn finish_bake(&mut self, id: u32, built: Built, bare: Option<Built>) -> Result<u32> {
        let added = self.draft(EditOptions::default(), |draft| edit::bake(draft, id, built, bare))?;
        Ok(added.expect("baking adds a layer"))
    }

    /// A file of one group, with the named masks and the pictures that it uses. It is a project file too.
    pub fn save_group(&self, id: u32) -> Result<Vec<u8>> {
        let mut recipe = Recipe { document: edit::groups::extract(self.document(), id)?, ..self.recipe() };
        // A host's operation keeps what it made of the ground here, of which the file has none.
        if !recipe.document.hosted_layers().is_empty() {
            recipe = finish(self.recipe().keeping_outputs(Progress::default()));
            recipe.document = edit::groups::extract(&recipe.document, id)?;
        }
        finish(saving::save_as_kept(&recipe))
    }

    /// Adds the layers of a file on top, as one group, and gives its id. `name` is used in messages.
    pub fn import_group(&mut self, bytes: &[u8], name: &str) -> Result<u32> {
        let opened = Unpacked::read(bytes, name)?.open(name)?;
        let added = self.draft(EditOptions::default(), |draft| edit::groups::add(draft, opened))?;
        Ok(added.expect("it adds a group"))
    }

    /// Makes paint of splat maps. Their channels are those of `materials`, or with none the project's, in order.
    pub fn import_paint(&mut self, pictures: &[Vec<u8>], materials: Option<Vec<Option<String>>>) -> Result<()> {
        if !(1..=MOST_MATERIALS).contains(&pictures.len()) {
            let allowed = format!("a list of 1 to {MOST_MATERIALS} files");
            return Err(Error::invalid("pictures", allowed, format!("a list of {}", pictures.len())));
        }
        let mut weights = Vec::new();
        for (index, picture) in pictures.iter().enumerate() {
            weights.extend(splat::read(picture, &format!("splat map {}", index + 1))?);
        }
        self.draft(EditOptions::default(), |draft| edit::import_paint(draft, weights, materials)).map(drop)
    }

    /// The changes since the last call, undo and redo among them.
    pub fn take_changes(&mut self) -> Vec<Change> {
        self.journal.take_changes()
    }

    // History

    /// Gives whether there was anything to undo.
    pub fn undo(&mut self) -> Result<bool> {
        self.travel(Direction::Undo)
    }

    pub fn redo(&mut self) -> Result<bool> {
        self.travel(Direction::Redo)
    }

    /// Undoes the last step as if it had never been made: it cannot be redone, and what could be before it can again.
    pub fn retract(&mut self) -> Result<bool> {
        self.surface.check_idle()?;
        self.journal.retract().inspect(|_| self.surface.follow(&self.journal))
    }

    fn travel(&mut self, direction: Direction) -> Result<bool> {
        self.surface.check_idle()?;
        self.journal.travel(direction).inspect(|_| self.surface.follow(&self.journal))
    }

    pub fn can_undo(&self) -> bool {
        self.journal.history().can_go(Direction::Undo)
    }

    pub fn can_redo(&self) -> bool {
        self.journal.history().can_go(Direction::Redo)
    }

    /// The edits until [`Self::end_transaction`] become one undo step.
    pub fn begin_transaction(&mut self) {
        self.journal.begin_transaction();
    }

    /// Edits that are not kept are taken back, and leave the history as it was.
    pub fn end_transaction(&mut self, is_kept: bool) -> Result<()> {
        if is_kept {
            return self.journal.end_transaction(true);
        }
        self.surface.cancel_stroke();
        self.journal.end_transaction(false).map(|()| self.surface.follow(&self.journal))
    }

    /// Makes the present state the first, as that of a new project.
    pub fn clear_history(&mut self) {
        self.journal.clear_history();
    }

    // Strokes

    /// Sculpts the terrain on show, so call [`Self::refresh`] first unless a build is on its way.
    pub fn begin_stroke(&mut self, brush: impl Into<Given<Brush>>) -> Result<()> {
        self.surface.check_idle()?;
        let stroke = ActiveStroke::new(self.document(), &brush.into())?;
        if self.live().is_err() {
            self.refresh()?;
        }
        self.surface.begin_stroke(stroke);
        Ok(())
    }

    pub fn move_stroke(&mut self, sample: impl Into<Given<Sample>>) -> Result<()> {
        self.surface.move_stroke(sample.into().read(self.frame())?)
    }

    pub fn end_stroke(&mut self) -> Result<()> {
        self.surface.end_stroke(&mut self.journal)
    }

    pub fn cancel_stroke(&mut self) {
        self.surface.cancel_stroke();
    }

    /// What there is of the stroke under way, if it goes onto that list.
    pub fn stroke_bound_for(&self, onto: Onto) -> Option<&Stroke> {
        self.surface.stroke()?.under_way().filter(|(own, _)| *own == onto).map(|(_, stroke)| stroke)
    }

    // Building

    /// For building elsewhere, while the project goes on being edited.
    pub fn recipe(&self) -> Recipe {
        let document = self.document().clone();
        Recipe { document, assets: self.assets().clone(), stored: self.stored.clone(), cache: self.cache.for_job() }
    }

    /// With no `size`, at the project's own, or a large map's overview. It holds finished strokes only.
    pub fn build(&mut self, size: Option<f64>) -> Result<Built> {
        let frame = windows::held_frame(self.document(), size)?;
        let key = Plan::new(self.document(), frame).key();
        let built = match self.surface.finished().filter(|shown| shown.key == key) {
            Some(shown) => shown.try_clone()?,
            None => finish(self.recipe().build(frame, None, Progress::default()))?,
        };
        self.finish_build(&built);
        Ok(built)
    }

    /// Takes the warnings of what was built elsewhere.
    pub fn finish_build(&mut self, built: &Built) {
        let document = self.journal.document();
        let frame = document.settings.frame.with_size(built.terrain.frame().size());
        self.warnings.take_in(built, &Plan::new(document, frame));
    }

    /// The points of a road between two places.
    pub fn route(&self, routing: impl Into<Given<Routing>>) -> Result<Vec<Place>> {
        let routing = routing.into().read(self.frame())?;
        let places = finish(self.recipe().route(&routing, self.surface.finished(), Progress::default()))?;
        Ok(places.into_iter().map(Place::from).collect())
    }

    /// What an export will hold. It builds nothing.
    pub fn plan_export(&self, format: &str, options: &Value, land: Option<LandSummary>) -> Result<Forecast> {
        let latest = self.live().map_or(&self.warnings.latest, |live| &live.built.report);
        self.recipe().plan_export(format, options, land, latest)
    }

    /// An engine's height range and numbers are kept for its next export.
    pub fn export(&mut self, format: &str, options: &Value) -> Result<Export> {
        let Exported { export, record } =
            finish(self.recipe().export(format, options, self.surface.finished(), Progress::default()))?;
        self.finish_export(record).map(|()| export)
    }

    /// `record` comes from [`Recipe::export`].
    pub fn finish_export(&mut self, ExportRecord { command, warnings }: ExportRecord) -> Result<()> {
        self.warnings.latest.warnings = warnings;
        command.map_or(Ok(()), |command| self.apply(command.into()))
    }

    /// Without `heights`, the file leaves out all that can be built again.
    pub fn save(&self, heights: bool) -> Result<Vec<u8>> {
        finish(saving::save(&self.recipe(), heights, self.surface.finished(), Progress::default()))
    }

    pub fn to_link(&mut self) -> Result<String> {
        let Recipe { document, assets, .. } = self.recipe();
        saving::encode_link(&document, &assets, || match self.surface.finished().filter(|_| self.is_current()) {
            Some(shown) => Ok(saving::checksum(&shown.terrain)),
            None => Ok(saving::checksum(&self.build(None)?.terrain)),
        })
    }

    // The terrain on show

    /// It may be a coarse preview, or out of date.
    pub fn live(&self) -> Result<&Live> {
        self.surface.live()
    }

    pub fn shown(&self) -> Result<&Terrain> {
        self.live().map(|live| &live.built.terrain)
    }

    /// The part of it that has changed since the last call.
    pub fn take_changed(&mut self) -> Rectangle {
        self.surface.take_changed()
    }

    pub fn scenery(&self) -> Arc<Scenery> {
        self.surface.scenery(&self.journal, &self.warnings.latest)
    }

    /// With `is_solid`, holes do not let it through.
    pub fn cast_ray(&self, origin: [f64; 3], direction: [f64; 3], is_solid: bool) -> Result<Option<[f64; 3]>> {
        let holes = &self.document().cover.holes;
        let has_mouths = || self.scenery().features.roads.iter().any(|road| road.kinds().contains(&Span::Tunnel));
        let has_holes = holes.settings.read.mask.is_some() || !holes.strokes.is_empty() || (!is_solid && has_mouths());
        if is_solid || !has_holes {
            return Ok(self.surface.cast_ray(origin, direction, &|_, _| false));
        }
        let terrain = self.shown()?;
        let scenery = self.scenery();
        let overview = Overview::for_mask(terrain, &scenery, scenery.holes.rule.as_ref())?;
        let cover = LandCover::of_color_map(terrain, &scenery, &overview);
        Ok(self.surface.cast_ray(origin, direction, &|x, y| cover.is_hole(x, y) == Ok(true)))
    }

    /// Changes whenever the terrain on show or its scenery may have.
    pub fn surface_version(&self) -> u64 {
        self.surface.version()
    }

    /// Whether it holds every edit, at the project's own size.
    pub fn is_current(&self) -> bool {
        self.surface.is_current(self.document())
    }

    /// Whether the terrain on show is so nearly current that a coarse preview would be a step back.
    pub fn lacks_only_water(&self) -> bool {
        self.surface.lacks_only_water(self.document())
    }

    /// Changes only with an edit that makes a build under way useless.
    pub fn slow_key(&self) -> u64 {
        Plan::new(self.document(), self.frame()).slow_key()
    }

    /// Brings it up to date, on this thread.
    pub fn refresh(&mut self) -> Result<()> {
        if self.is_current() {
            return Ok(());
        }
        let built = self.build(None)?;
        self.surface.show(built, self.stroke_count(), &self.journal)
    }

    /// Take this when a build for [`Self::show`] starts elsewhere.
    pub fn stroke_count(&self) -> u32 {
        self.surface.stroke_count()
    }

    /// Shows a build, with the strokes made since there were `stroke_count`. One that would hide a stroke is dropped.
    pub fn show(&mut self, built: Built, stroke_count: u32) -> Result<()> {
        // A coarse preview would find fault with every road.
        let document = self.journal.document();
        self.warnings.take_in(&built, &Plan::new(document, document.settings.frame));
        self.surface.show(built, stroke_count, &self.journal)
    }
}
