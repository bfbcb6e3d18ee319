//! A document as the steps that build it.
//!
//! Each stage of the plan has a lineage, which hashes everything up to it, and a key, which adds the resolution.
//! Equal keys mean equal results, so caches and the terrain on show never need to be told what changed.
//!
//! Once a map has been cropped or extended, each layer keeps to the ground that it was made for, its home, so that the
//! land stays as it was. Such layers are built on a canvas that holds every home, and the map is then cut from it.
//!
//! On a symmetric map each local layer is repeated as it is laid. After any other, the whole map is folded.
//!
//! Layers only ask for water. One last step lays it all, so that it is true to the finished ground. That
//! ground is bare: it has no roads or pads, which are then built over the water.

use std::ops::Range;

use super::canvas::Canvas;
use super::growth::Growth;
use crate::document::{Content, Document, Geometry, Hashed, Home, Layer, Lock, Strokes, chain, chain_region};
use crate::field::{Frame, Raster, Region};
use crate::operations::guard::Guard;
use crate::operations::repeat::Repeat;
use crate::{Error, Result};

/// Land that erosion has only just made uneven needs a narrow seam, and a wide one would double its valleys.
const WIDE_SEAM: f64 = 0.12;
const ERODED_SEAM: f64 = 0.03;

#[derive(Clone)]
pub struct Step<'a> {
    pub action: Action<'a>,
    /// The lineage after it.
    pub lineage: u64,
}

#[derive(Clone, Copy)]
pub enum Action<'a> {
    /// Any layer but a group.
    Run(&'a Layer),
    /// Comes before a group's layers.
    Open(&'a Layer),
    /// Mixes what they did with the terrain as it was at the step `opened`.
    Close { group: &'a Layer, opened: usize },
    /// Cuts the map from the canvas.
    Cut,
    /// Makes the map symmetric. Its copies fade into each other over this share of its side.
    Fold(f64),
    /// Lays the rivers and lakes.
    Water,
}

/// So many steps, and then so many strokes of the next.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stage {
    pub steps: usize,
    pub strokes: usize,
}

impl Stage {
    pub fn after(steps: usize) -> Self {
        Self { steps, strokes: 0 }
    }
}

#[derive(Clone)]
pub struct Plan<'a> {
    pub steps: Vec<Step<'a>>,
    pub map: Raster,
    pub document: &'a Document,
    canvas: Canvas,
    /// How many steps are built on the canvas.
    on_canvas: usize,
    /// The lineage of the level ground that the first step starts from.
    start: u64,
    /// Each with its step.
    locks: Vec<(usize, &'a Hashed<Lock>)>,
    /// Whether it builds only the small copy of the land that new ground is laid out by.
    pub is_survey: bool,
    /// Whether it leaves out the roads and pads. Its water then stays on [`Self::water_raster`].
    pub(super) is_bare: bool,
    /// The frame that its land is built on and resampled from, if that is another.
    pub(super) source: Option<Frame>,
    /// Whether the steps so far leave the land symmetric, and whether any has eroded it.
    is_symmetric: bool,
    is_eroded: bool,
}

/// How many of the outermost layers, hidden ones included, lie on the canvas, and the ground that their homes cover.
fn homes(layers: &[Layer]) -> Option<(usize, Region)> {
    let mut found: Option<(usize, Region)> = None;
    for (index, layer) in layers.iter().enumerate() {
        if !layer.visible || (layer.home.is_none() && layer.members().is_none()) {
            continue;
        }
        let within = layer.members().and_then(|members| homes(members)).map(|(_, region)| region);
        for home in layer.home.iter().flat_map(Home::regions).chain(within) {
            found = Some((index + 1, found.map_or(home, |(_, region)| region.union(home))));
        }
    }
    found
}

/// Locked ground keeps its beds, which only the step of water brings back.
pub fn has_water(document: &Document) -> bool {
    let asks = |document: &Document| document.layers.iter().any(|layer| layer.shows(&Geometry::asks_for_water));
    asks(document) || document.frozen.values().any(|frozen| asks(frozen))
}

pub(super) fn is_paved(document: &Document) -> bool {
    document.layers.iter().any(|layer| layer.shows(&Layer::has_works))
}

impl<'a> Plan<'a> {
    pub fn new(document: &'a Document, frame: Frame) -> Self {
        Self::of(document, frame, false)
    }

    /// The land of `source` resampled to `frame`, with its roads and its water laid there, as resampling would blur them.
    pub(super) fn resampled(document: &'a Document, source: Frame, frame: Frame) -> Self {
        Self { source: Some(source), ..Self::new(document, frame) }
    }

    pub(super) fn bare(&self) -> Self {
        Self { source: self.source, ..Self::of(self.document, self.map.frame, true) }
    }

    pub(super) fn at(&self, frame: Frame) -> Self {
        Self::of(self.document, frame, self.is_bare)
    }

    pub(super) fn of(document: &'a Document, frame: Frame, is_bare: bool) -> Self {
        let settings = &document.settings;
        let map = Raster { frame, origin: settings.origin };
        let homes = homes(&document.layers);
        let shape = chain_region(0, Raster { frame: settings.base_frame(), ..map }.region());
        let shape = settings.symmetry.map_or(shape, |mode| chain(shape, mode as u64));
        let mut plan = Self::empty(document, map, homes.map_or(shape, |(_, region)| chain_region(shape, region)));
        plan.is_bare = is_bare;
        plan.canvas = homes.map_or(plan.canvas, |(_, region)| Canvas::new(document, map, region));
        plan.steps.reserve(document.layers.len() + 1);
        let (beneath, above) = document.layers.split_at(homes.map_or(0, |(count, _)| count));
        plan.add(beneath);
        if !beneath.is_empty() {
            plan.fold();
            plan.on_canvas = plan.steps.len();
            plan.steps.push(Step { action: Action::Cut, lineage: chain(plan.lineage_at(plan.on_canvas), 0) });
        }
        plan.add(above);
        plan.fold();
        if has_water(document) {
            let lineage = chain(plan.lineage_at(plan.steps.len()), settings.sea_level.to_bits().into());
            let lineage = if is_bare && plan.water_raster() != map { chain(lineage, 1) } else { lineage };
            plan.steps.push(Step { action: Action::Water, lineage });
        }
        plan
    }

    fn empty(document: &'a Document, map: Raster, start: u64) -> Self {
        let steps = Vec::new();
        Self {
            steps,
            map,
            document,
            canvas: Canvas { raster: map, is_overview: false },
            on_canvas: 0,
            start,
            locks: Vec::new(),
            is_survey: false,
            is_bare: false,
            source: None,
            is_symmetric: true,
            is_eroded: false,
        }
    }

    /// Only the step of the top layer, which has no home and no guard, given the lineage `beneath` it.
    pub fn of_top_layer(document: &'a Document, frame: Frame, beneath: u64) -> Self {
        let mut plan = Self::empty(document, Raster { frame, origin: document.settings.origin }, beneath);
        plan.add(&document.layers[document.layers.len().saturating_sub(1)..]);
        plan
    }

    /// The same steps, with the canvas on the samples of `raster`.
    pub(super) fn survey(&self, raster: Raster) -> Self {
        let canvas = Canvas { raster: raster.holding(self.canvas.raster.region()), is_overview: false };
        Self { canvas, is_survey: true, ..self.clone() }
    }

    /// The canvas at the document's own size, and how many of the outermost layers lie on it, hidden ones included.
    pub fn canvas_of(document: &Document) -> (Raster, usize) {
        let map = document.settings.map();
        homes(&document.layers).map_or((map, 0), |(count, region)| (Canvas::new(document, map, region).raster, count))
    }

    fn add(&mut self, layers: &'a [Layer]) {
        for layer in layers {
            if !layer.visible {
                continue;
            }
            let is_erosion = layer.weathers();
            if layer.is_local() || is_erosion || (layer.members().is_some() && !layer.is_unmixed()) {
                self.fold();
            }
            if self.is_bare && Geometry::is_paved_by(layer) {
                continue;
            }
            let before = self.lineage_at(self.steps.len());
            let mut action = Action::Run(layer);
            // Features and warnings name their layer, so its id is part of what it builds.
            let identity = u64::from(layer.id) << 32 | u64::from(layer.revision);
            let mut lineage = match &layer.content {
                Content::Operation(applied) => {
                    chain(before, applied.hash(self.document.settings.sea_level) ^ identity ^ layer.hash_of_source())
                }
                Content::Import(asset) => {
                    let asset = layer.bare.as_ref().filter(|_| self.is_bare).unwrap_or(asset);
                    let range = layer.land_range.iter().flatten().map(|height| u64::from(height.to_bits()));
                    asset.asset.bytes().map(u64::from).chain(range).fold(chain(before, identity), chain)
                }
                Content::Lock(lock) => {
                    self.locks.push((self.steps.len(), lock));
                    let frozen = self.document.frozen.get(&lock.frozen);
                    let is_stripped = self.is_bare && frozen.is_some_and(|frozen| is_paved(frozen));
                    let own = lock.hash() ^ self.document.hash_of_frozen_definitions();
                    chain(chain(before, own), frozen.map_or(0, Hashed::hash) ^ u64::from(is_stripped))
                }
                Content::Strokes(strokes) => strokes.hash_after(before, strokes.len()),
                Content::Group(members) => {
                    action = Action::Close { group: layer, opened: self.steps.len() };
                    self.steps.push(Step { action: Action::Open(layer), lineage: before });
                    self.add(members);
                    self.lineage_at(self.steps.len())
                }
            };
            if let Some(large) = self.document.settings.large_frame.filter(|_| Geometry::is_joined_by(layer)) {
                lineage = chain(lineage, large.cell_size.to_bits());
            }
            if let Some(home) = &layer.home {
                lineage = home.hash_after(lineage);
                if let Some(growth) = Growth::of(layer, self.document) {
                    lineage = chain(lineage, growth.hash());
                }
            }
            if !layer.is_unmixed() {
                let mixed = chain(chain(before, lineage), layer.mixing.hash());
                lineage = layer.mask_strokes.hash_after(mixed, layer.mask_strokes.len());
                lineage = layer.mask().map_or(lineage, |mask| self.document.hash_surroundings(lineage, mask));
            }
            self.steps.push(Step { action, lineage });
            // A shape's mask is repeated with it. That of any other layer may favor one side.
            let is_repeated = layer.is_local() || layer.members().is_some();
            self.is_symmetric &=
                layer.is_shape() || (layer.is_water() && !layer.is_masked()) || (is_repeated && !layer.is_masked());
            self.is_eroded |= is_erosion;
        }
    }

    fn fold(&mut self) {
        if !std::mem::replace(&mut self.is_symmetric, true) && self.document.settings.symmetry.is_some() {
            let seam = if self.is_eroded { ERODED_SEAM } else { WIDE_SEAM };
            let lineage = chain(self.lineage_at(self.steps.len()), seam.to_bits());
            self.steps.push(Step { action: Action::Fold(seam), lineage });
        }
    }

    /// The map's symmetry, about the center of the frame that it is built on.
    pub fn repeat(&self) -> Option<Repeat> {
        self.document.settings.symmetry.map(|mode| Repeat::of(mode, self.map))
    }

    /// For the step after so many, on a terrain whose corner lies at `origin`.
    pub fn guard(&self, steps: usize, origin: [f64; 2]) -> Guard {
        let repeat = self.repeat().map(|repeat| repeat.seen_from(origin));
        let locks = self.locks.iter().filter(|(step, _)| *step < steps);
        Guard { repeat, locks: locks.flat_map(|(_, lock)| lock.ground(origin).repeated(repeat)).collect() }
    }

    pub fn lineage_at(&self, steps: usize) -> u64 {
        steps.checked_sub(1).map_or(self.start, |last| self.steps[last].lineage)
    }

    pub fn lineage(&self, stage: Stage) -> u64 {
        let before = self.lineage_at(stage.steps);
        let strokes = self.steps.get(stage.steps).and_then(Step::strokes);
        strokes.map_or(before, |strokes| strokes.hash_after(before, stage.strokes))
    }

    pub fn key_of(&self, stage: Stage) -> u64 {
        let Frame { width, height, cell_size } = self.map.frame;
        let source = self.source.map(|source| source.size() as u64);
        let overview = self.overview().map(|overview| overview.frame.cell_size.to_bits());
        [width as u64, height as u64, cell_size.to_bits()]
            .into_iter()
            .chain(source)
            .chain(overview)
            .fold(self.lineage(stage), chain)
    }

    /// The key of the finished terrain.
    pub fn key(&self) -> u64 {
        self.key_of(Stage::after(self.steps.len()))
    }

    /// How many steps come before the water.
    pub fn dry_count(&self) -> usize {
        self.steps.len() - usize::from(self.steps.last().is_some_and(|step| matches!(step.action, Action::Water)))
    }

    pub fn dry_key(&self) -> u64 {
        self.key_of(Stage::after(self.dry_count()))
    }

    /// On a map with water, the steps from its first road or pad to its last.
    pub(super) fn works_over_water(&self) -> Option<Range<usize>> {
        let is_work = |step: &Step| step.layer().is_some_and(Layer::has_works);
        let steps =
            if self.dry_count() < self.steps.len() && !self.is_survey && !self.is_bare { &self.steps[..] } else { &[] };
        Some(steps.iter().position(is_work)?..steps.iter().rposition(is_work)? + 1)
    }

    /// If water is laid on other land than the steps up to a layer's end build: the bare plan, and its steps to there.
    pub(crate) fn bare_to(&self, layer: u32) -> Result<Option<(Self, usize)>> {
        let steps = self.count_to(Some(layer))?;
        let paved = self.steps[..steps].iter().filter_map(Step::layer).filter(|layer| Geometry::is_paved_by(layer));
        Ok(self.works_over_water().filter(|works| works.start < steps).map(|_| (self.bare(), steps - paved.count())))
    }

    /// How many steps a resampled plan builds on its source: all the dry ones, but for roads and what is quick above them.
    pub(super) fn source_count(&self) -> usize {
        let quick = (0..self.dry_count()).rev().take_while(|&index| self.is_quick(index));
        let roads = quick.filter(|&index| self.steps[index].layer().is_some_and(Geometry::is_joined_by));
        roads.min().unwrap_or(self.dry_count())
    }

    /// The canvas, if the map is a window of it at finer cells.
    pub fn overview(&self) -> Option<Raster> {
        self.canvas.is_overview.then_some(self.canvas.raster)
    }

    /// The map's own cell size, if any of its steps are built on an overview. Roads are designed for that.
    pub(super) fn finer_cells(&self) -> Option<f64> {
        let settings = &self.document.settings;
        let large = settings.large_frame.filter(|_| self.map.frame == settings.frame);
        large.or(self.overview().map(|_| self.map.frame)).map(|frame| frame.cell_size)
    }

    pub fn canvas_count(&self) -> usize {
        self.on_canvas
    }

    /// What the water is worked out on: the canvas, if the map is a window on its samples, so that a crop moves no river.
    pub(super) fn water_raster(&self) -> Raster {
        let is_window = self.canvas.raster.frame.cell_size == self.map.frame.cell_size
            && self.on_canvas > 0
            && !self.canvas.is_overview;
        let [own, wide] = [self.map, self.canvas.raster].map(|raster| raster.region().center());
        let is_centered = (0..2).all(|axis| (own[axis] - wide[axis]).abs() < 1e-3 * self.map.frame.cell_size);
        if is_window && (is_centered || self.document.settings.symmetry.is_none()) {
            self.canvas.raster
        } else {
            self.map
        }
    }

    pub(super) fn locks(&self) -> impl Iterator<Item = &'a Hashed<Lock>> {
        self.locks.iter().map(|&(_, lock)| lock)
    }

    /// What the terrain lies on after so many steps.
    pub fn raster(&self, steps: usize) -> Raster {
        if self.on_canvas > 0 && steps <= self.on_canvas { self.canvas.raster } else { self.map }
    }

    /// How many steps reach up to a layer's end, or with none to the plan's.
    pub fn count_to(&self, layer: Option<u32>) -> Result<usize> {
        let Some(id) = layer else { return Ok(self.steps.len()) };
        let index = self.steps.iter().position(|step| step.layer().is_some_and(|layer| layer.id == id));
        index.map(|index| index + 1).ok_or_else(|| Error::invalid("id", "that of a visible layer", id))
    }

    /// How many steps make the land that a layer's mask reads. For a group, that is the land beneath all of it.
    pub fn count_beneath(&self, layer: u32) -> Result<usize> {
        let step = self.count_to(Some(layer))? - 1;
        Ok(if let Action::Close { opened, .. } = self.steps[step].action { opened } else { step })
    }

    /// Every stage from the end of `steps` steps back to the start.
    pub fn stages_back(&self, steps: usize) -> impl Iterator<Item = Stage> {
        let within =
            move |steps: usize| (0..self.steps[steps].pieces()).rev().map(move |strokes| Stage { steps, strokes });
        std::iter::once(Stage::after(steps)).chain((0..steps).rev().flat_map(within))
    }

    pub fn next(&self, stage: Stage) -> Stage {
        match stage.strokes + 1 < self.steps[stage.steps].pieces() {
            true => Stage { strokes: stage.strokes + 1, ..stage },
            false => Stage::after(stage.steps + 1),
        }
    }

    /// Whether the step's cost is set by its own area.
    pub fn is_quick(&self, index: usize) -> bool {
        let step = &self.steps[index];
        index >= self.on_canvas
            && match step.action {
                Action::Run(layer) => step.strokes().is_some() || layer.is_shape(),
                Action::Open(group) | Action::Close { group, .. } => group.is_unmixed(),
                Action::Cut | Action::Fold(_) | Action::Water => false,
            }
    }

    /// The key after the last step that is not quick, leaving out the water.
    pub fn slow_key(&self) -> u64 {
        self.key_of(Stage::after(self.land_count()))
    }

    /// How many steps reach up to that one's end.
    pub(super) fn land_count(&self) -> usize {
        (0..self.dry_count()).rfind(|&index| !self.is_quick(index)).map_or(0, |last| last + 1)
    }
}

impl<'a> Step<'a> {
    /// The layer that it finishes.
    pub fn layer(&self) -> Option<&'a Layer> {
        match self.action {
            Action::Run(layer) | Action::Close { group: layer, .. } => Some(layer),
            Action::Open(_) | Action::Cut | Action::Fold(_) | Action::Water => None,
        }
    }

    /// Its strokes, if each can be painted and undone by itself.
    pub fn strokes(&self) -> Option<&'a Strokes> {
        match self.layer()? {
            layer @ Layer { content: Content::Strokes(strokes), home: None, .. } if layer.is_unmixed() => Some(strokes),
            _ => None,
        }
    }

    pub fn pieces(&self) -> usize {
        self.strokes().map_or(1, |strokes| strokes.len().max(1))
    }
}
