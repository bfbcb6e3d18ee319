//! Builds a layer of a host's operation: by asking the host, or where that is not defined from what a file kept.

use std::cmp::Reverse;
use std::sync::Arc;

use super::plan::has_water;
use super::runs::Run;
use super::{Plan, Recipe, Runner, Stage};
use crate::codecs::lossless::{asset_id, checksum};
use crate::document::{Command, Document, Kept, Layer, chain, chain_region};
use crate::field::Raster;
use crate::operations::hosted::{Hosted, exact};
use crate::operations::prelude::*;
use crate::operations::{Call, Runnable};
use crate::steps::{Progress, Work};

/// Stands in for the operation of a `call`, as the step after so many.
pub(super) struct HostedStep<'a> {
    pub runner: &'a Runner<'a>,
    pub steps: usize,
    pub raster: Raster,
    pub call: &'a Call,
    /// As the document holds it.
    pub layer: &'a Layer,
}

impl Runnable for HostedStep<'_> {
    fn category(&self) -> Category {
        Category::Filter
    }

    fn any_area(&self, frame: Frame) -> Rectangle {
        frame.whole()
    }

    fn start<'a>(&'a self, terrain: &'a mut Terrain, context: &'a Context) -> Work<'a, Result<()>> {
        Box::pin(async move {
            match self.layer.definition() {
                Some(_) => self.run(terrain, context).await,
                None => self.redo_kept(terrain, context),
            }
        })
    }
}

impl HostedStep<'_> {
    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let Runner { plan, runs, .. } = self.runner;
        let source = source_of(plan.document, self.layer);
        let ground = checksum(terrain);
        let samples = terrain.heights.values.len();
        // It leaves out the strength and the mask, so that changing those does not run the host's code again.
        let parts = [source.0.into(), source.1, self.layer.hash_of_source(), ground.into(), samples as u64];
        let key = chain_region(parts.into_iter().fold(plan.lineage_at(self.steps), chain), self.raster.region());
        if let Some(run) = runs.find(key) {
            runs.note(&run);
            return exact::redo(&mut terrain.heights, self.raster, run.origin, run.grids.each_ref().map(Arc::as_ref));
        }
        let heights = Hosted::new(&self.call.entry, &self.call.values).heights_for(terrain, context).await?;
        let (area, grids) = exact::between(&terrain.heights, &heights)?;
        terrain.heights = heights;
        let grids = grids.map(|grid| Arc::new(Terrain::of(grid, terrain.cell_size)));
        let lineage = plan.lineage_at(self.steps);
        runs.note(&Arc::new(Run {
            key,
            source,
            lineage,
            samples,
            ground,
            origin: self.raster.part(area).origin,
            grids,
        }));
        Ok(())
    }

    /// The run that was made on this very ground, or else the first.
    fn redo_kept(&self, terrain: &mut Terrain, context: &Context) -> Result<()> {
        let ground = checksum(terrain);
        let all = &self.layer.kept;
        let Some(kept) = all.iter().find(|kept| kept.ground == ground).or(all.first()) else { return Ok(()) };
        let [change, rounding] = kept.grids.each_ref().map(|id| context.unchecked_asset("its output", id));
        exact::redo(&mut terrain.heights, self.raster, kept.origin, [change?, rounding?])
    }
}

fn source_of(document: &Document, layer: &Layer) -> (u32, u64) {
    (layer.id, layer.applied().map_or(0, |applied| applied.hash(document.settings.sea_level)))
}

/// Changes whenever what a file must keep of the host's operations may have. With none defined, it is 0.
pub fn hosted_key(document: &Document) -> u64 {
    let live = Vec::from_iter(document.hosted_layers().into_iter().filter(|layer| layer.definition().is_some()));
    if live.is_empty() {
        return 0;
    }
    let plan = Plan::new(document, document.settings.frame);
    let hash = |layer: &&Layer| {
        let (id, parameters) = source_of(document, layer);
        let beneath = plan.count_beneath(id).map_or(0, |steps| plan.key_of(Stage::after(steps)));
        [id.into(), parameters, layer.hash_of_source()].into_iter().fold(beneath, chain)
    };
    live.iter().map(hash).chain(rebuilds(&plan)).fold(1, chain)
}

/// How much it has of each thing that builds the land beneath it again: water, locks, and a cropped map's canvas.
fn rebuilds(plan: &Plan) -> [u64; 3] {
    [has_water(plan.document).into(), plan.document.frozen.len() as u64, plan.canvas_count() as u64]
}

impl Recipe {
    /// A copy in which each layer of a host's operation keeps what it builds now. One that cannot be built keeps what
    /// it had, as it must not keep the project from being saved.
    pub async fn keeping_outputs(&self, progress: Progress) -> Self {
        let recipe = Self { cache: self.cache.for_saving(), ..self.clone() };
        recipe.run_hosted(progress).await;
        let runs = recipe.cache.runs.held();
        let Self { mut document, mut assets, .. } = recipe;
        document.change_hosted(&mut |holder, layer| {
            let mut own = Vec::from_iter(runs.iter().filter(|run| run.source == source_of(holder, layer)));
            if own.is_empty() {
                return;
            }
            // The first stands in on any other ground, so it is the fullest one of the layer's own step.
            let whole = Document { frozen: self.document.frozen.clone(), ..holder.clone() };
            let plan = Plan::new(&whole, whole.settings.frame);
            let lineage = plan.count_beneath(layer.id).map(|steps| plan.lineage_at(steps));
            own.sort_by_key(|run| (Ok(run.lineage) != lineage, Reverse(run.samples)));
            *layer = Layer { kept: Vec::new(), ..layer.as_defined(&holder.settings).into_owned() };
            for Run { ground, origin, grids, .. } in own.into_iter().map(Arc::as_ref) {
                if layer.kept.iter().all(|kept| kept.ground != *ground) {
                    let ids = grids.each_ref().map(|grid| asset_id(grid));
                    assets.extend(ids.iter().cloned().zip(grids.iter().cloned()));
                    layer.kept.push(Kept { ground: *ground, origin: *origin, grids: ids });
                }
            }
        });
        Self { document, assets, ..self.clone() }
    }

    /// Makes every run that the map needs at its own size, and one for each layer that is hidden or has no strength.
    async fn run_hosted(&self, progress: Progress) {
        let document = &self.document;
        let frame = document.settings.frame;
        let plan = Plan::new(document, frame);
        let is_live = |layer: &Layer| layer.definition().is_some();
        let last = plan.steps.iter().rposition(|step| step.layer().is_some_and(is_live));
        let steps = if rebuilds(&plan) != [0; 3] { plan.steps.len() } else { last.map_or(0, |last| last + 1) };
        _ = self.build_steps(&plan, steps, progress.part(0.0, 0.9)).await;
        for holder in document.with_frozen() {
            for layer in holder.layers.all().into_iter().filter(|layer| is_live(layer)) {
                if self.cache.runs.held().iter().any(|run| run.source == source_of(holder, layer)) {
                    continue;
                }
                let Ok(shown) = showing(holder, layer) else { continue };
                let recipe = Self { document: Document { frozen: document.frozen.clone(), ..shown }, ..self.clone() };
                _ = recipe.build(holder.settings.frame, Some(layer.id), progress.part(0.9, 1.0)).await;
            }
        }
    }
}

/// The document with a layer at full strength, and the groups around it visible.
fn showing(document: &Document, layer: &Layer) -> Result<Document> {
    let mut shown = document.clone();
    shown.apply(Command::changing(&Layer::new(layer.id, layer.name.clone(), layer.content.clone())))?;
    let mut id = layer.id;
    while let Some(group) = document.layers.slot_of(id)?.group {
        shown.apply(Command::changing(&Layer { visible: true, ..document.layers.get(group)?.clone() }))?;
        id = group;
    }
    Ok(shown)
}
