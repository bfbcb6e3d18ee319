//! Runs one step of a plan.

use std::cell::{Cell, RefCell};

use super::bridging::BareWater;
use super::growth::Made;
use super::hosting::HostedStep;
use super::locked::{LOPSIDED, restore};
use super::masking::LastMask;
use super::paving::{Paved, Paving};
use super::runs::Runs;
use super::{Action, Built, Masking, Plan, Stage, Warning};
use crate::document::{Applied, Content, Feature, Geometry, Layer};
use crate::field::outward::{continue_smoothly, smear};
use crate::field::{Channel, Raster, Region, resample};
use crate::operations::guard::Guard;
use crate::operations::prelude::*;
use crate::operations::water::lake::Lake;
use crate::operations::{Assets, Call, Transform, run_blended};
use crate::sculpt::Touch;
use crate::steps::Progress;

pub struct Runner<'a> {
    pub plan: &'a Plan<'a>,
    pub assets: &'a Assets,
    bare: Option<&'a BareWater>,
    last_mask: LastMask,
    pub(super) runs: Runs,
    /// The roads that the last step has regraded, as they were, each with its index among the features.
    pub regraded: RefCell<Vec<(usize, Feature)>>,
}

impl<'a> Runner<'a> {
    pub fn new(plan: &'a Plan<'a>, assets: &'a Assets) -> Self {
        Self {
            plan,
            assets,
            bare: None,
            last_mask: LastMask::default(),
            runs: Runs::default(),
            regraded: RefCell::default(),
        }
    }

    /// With the water that its roads must clear, where that is still to be laid.
    pub(super) fn over(self, bare: Option<&'a BareWater>) -> Self {
        Self { bare, ..self }
    }

    pub(super) fn noting(self, runs: &Runs) -> Self {
        Self { runs: runs.clone(), ..self }
    }

    /// Takes `built` from `stage` to the next, but for its key. A mixed group needs what lay `beneath` it, and a lock
    /// the ground that it holds.
    pub async fn run(
        &self,
        stage: Stage,
        built: &mut Built,
        beneath: Option<&Built>,
        progress: Progress,
        touch: Touch<'_>,
    ) -> Result<()> {
        let step = &self.plan.steps[stage.steps];
        let raster = self.plan.raster(stage.steps);
        let Built { terrain, report, .. } = built;
        let (layer, group_result) = match (step.action, beneath) {
            (Action::Run(Layer { id, content: Content::Lock(lock), .. }), held) => {
                let Some(held) = held else { return Ok(()) };
                if !restore(lock, self.plan, stage.steps, terrain, &held.terrain.heights, touch)? {
                    report.warnings.push(Warning {
                        layer: *id,
                        message: LOPSIDED.into(),
                        lineage: step.lineage,
                        place: None,
                    });
                }
                return Ok(());
            }
            (Action::Run(layer), _) => (layer, None),
            (Action::Close { group, .. }, Some(beneath)) => {
                let laid_within = report.features.iter_mut().skip(beneath.report.features.len());
                laid_within.for_each(|feature| feature.is_laid &= group.blend().strength != 0.0);
                (group, Some(std::mem::replace(terrain, beneath.terrain.try_clone()?)))
            }
            (Action::Open(_) | Action::Close { .. } | Action::Water, _) => return Ok(()),
            (Action::Cut, _) if self.plan.overview().is_some() => return Ok(()),
            (Action::Cut, _) => return raster.cut(terrain, self.plan.map).map(|map| *terrain = map),
            (Action::Fold(seam), _) => return self.plan.guard(stage.steps, raster.origin).fold(terrain, seam),
        };
        let within = |error: Error| error.within(format!("layer \"{}\"", layer.name));
        if let Some(strokes) = step.strokes() {
            let Some(stroke) = strokes.get(stage.strokes) else { return Ok(()) };
            let guard = self.plan.guard(stage.steps, raster.origin);
            return stroke.paint(0, terrain, [raster.origin; 2], &guard, touch).map_err(within);
        }
        let run = LayerRun {
            layer,
            canvas: raster,
            runner: self,
            steps: stage.steps,
            masking: Masking { document: self.plan.document, assets: self.assets, report },
            group_result,
            warning: Cell::default(),
            paved: Cell::default(),
            context: Context {
                assets: Some(self.assets),
                sea_level: Some(self.plan.document.settings.sea_level),
                defers_water: true,
                progress,
                ..Context::default()
            },
        };
        if layer.is_operation("lake") {
            let is_laid = run.shows_lake(terrain).map_err(within)?;
            report.features.extend(Feature::repeated_of(layer, self.plan.repeat()).into_iter().filter(|_| is_laid));
            return Ok(());
        }
        run.on_canvas(terrain, touch).await.map_err(within)?;
        let mut paved = run.paved.take();
        let warning = |message, place| Warning { layer: layer.id, message, lineage: step.lineage, place };
        let own = run.warning.take();
        report.warnings.extend(own.map(|message| warning(message, None)));
        // Each copy on a symmetric map says the same.
        let mut faults = paved.as_mut().map_or(Vec::new(), |paved| std::mem::take(&mut paved.faults));
        faults.sort_by(|one, other| one.message.cmp(&other.message));
        faults.dedup_by(|one, other| one.message == other.message);
        report.warnings.extend(faults.into_iter().map(|fault| warning(fault.message, Some(fault.place))));
        let is_stripped =
            |feature: &Feature| self.plan.is_bare && layer.bare.is_some() && feature.geometry.bounds().is_some();
        report
            .features
            .extend(Feature::repeated_of(layer, self.plan.repeat()).into_iter().filter(|own| !is_stripped(own)));
        self.regraded.replace(paved.filter(|_| layer.is_unmixed()).map_or(Vec::new(), |paved| paved.record(report)));
        if !layer.is_local() && !layer.is_water() && layer.members().is_none() {
            let baked = layer.land_range.filter(|_| layer.is_unmixed());
            report.land_range = baked.or_else(|| Some(terrain.heights.range()));
        }
        Ok(())
    }
}

struct LayerRun<'a> {
    layer: &'a Layer,
    canvas: Raster,
    runner: &'a Runner<'a>,
    /// How many lie beneath it.
    steps: usize,
    masking: Masking<'a>,
    /// The canvas as a group's layers left it.
    group_result: Option<Terrain>,
    warning: Cell<Option<String>>,
    paved: Cell<Option<Paved>>,
    context: Context<'a>,
}

/// The canvas, then each smaller ground that a layer was built on before, ending with its home.
pub fn runs_of(layer: &Layer, canvas: Raster) -> Vec<Raster> {
    let mut rasters = vec![canvas];
    for region in layer.home.iter().flat_map(|home| home.regions().rev()) {
        let outer = rasters[rasters.len() - 1];
        let area = outer.nearest(region);
        rasters.extend((area != outer.frame.whole()).then(|| outer.part(area)));
    }
    rasters
}

/// A layer's `home` as its operation and its mask are told it, when it runs on `raster`.
pub fn home_seen_from(layer: &Layer, home: Raster, raster: Raster) -> Option<Region> {
    let made_for = layer.home.as_ref().and_then(|home| home.made_for);
    made_for.or((home != raster).then(|| home.region())).map(|ground| ground.seen_from(raster.origin))
}

impl LayerRun<'_> {
    /// A lake is whole or not there, as its mask is at its place.
    fn shows_lake(&self, terrain: &Terrain) -> Result<bool> {
        let places = self.layer.applied().and_then(Applied::read::<Lake>).map_or(Vec::new(), |lake| lake.places());
        let [x, y] = Region::of(terrain.frame()).nearest(self.canvas.local(places[0]));
        let area = terrain.frame().around(x, y, 1.01 * terrain.cell_size);
        let weights = self.masking.weights(self.layer, self.canvas.origin, terrain, area, &self.context)?;
        Ok(weights.is_none_or(|weights| weights.range()[1] >= 0.5))
    }

    async fn on_canvas(&self, terrain: &mut Terrain, touch: Touch<'_>) -> Result<()> {
        let rasters = runs_of(self.layer, self.canvas);
        match rasters[..] {
            [home] => self.on(home, home, terrain, touch).await,
            [canvas, .., home] if self.spreads() && self.is_the_same_on_any_ground() => {
                self.on(canvas, home, terrain, touch).await
            }
            _ => self.on_each(&rasters, terrain).await,
        }
    }

    /// On each ground, a layer builds just what it did when that was all there was. `terrain` lies on the first.
    async fn on_each(&self, rasters: &[Raster], terrain: &mut Terrain) -> Result<()> {
        let home = rasters[rasters.len() - 1];
        let &[outer, inner, ..] = rasters else { return self.on(home, home, terrain, &mut |_, _| Ok(())).await };
        let area = outer.nearest(inner.region());
        let mut inside = outer.cut(terrain, inner)?;
        let channels = inside.channels.clone();
        if self.spreads() {
            self.on(outer, home, terrain, &mut |_, _| Ok(())).await?;
        }
        Box::pin(self.on_each(&rasters[1..], &mut inside)).await?;
        if !self.spreads() && !inside.channels.are_shared_with(&channels) {
            terrain.channels = inside.channels.moved(inner, outer)?;
        }
        // A filter that saw the new ground can differ all along the border, which would leave a step there.
        if !self.spreads() || self.layer.is(Category::Filter) {
            let mut change = terrain.heights.crop(area)?;
            change.subtract_from(&inside.heights);
            let grown = self.layer.home.as_ref().and_then(|home| home.grows_from).map(|ground| outer.nearest(ground));
            if grown.is_some_and(|grown| grown.intersection(area) == grown) {
                continue_smoothly(&mut terrain.heights, area, &change)?;
                let made = Made { raster: inner, terrain: &inside, change: &change, channels: &channels };
                self.runner.grow(self.layer, self.steps, made, (outer, terrain), &self.context.progress).await?;
            } else {
                smear(&mut terrain.heights, area, &change)?;
            }
        }
        terrain.heights.paste(&inside.heights, area.column, area.row);
        Ok(())
    }

    fn spreads(&self) -> bool {
        self.layer.home.as_ref().is_some_and(|home| home.spreads)
    }

    /// Whether one run over the canvas leaves its home as it was. Shapes read no ground beyond their home.
    fn is_the_same_on_any_ground(&self) -> bool {
        let is_local = |applied: &Applied| {
            let entry = applied.entry();
            entry.category == Category::Shape || entry.reach(applied.parameters(), self.canvas.frame) == Reach::Point
        };
        !self.layer.is_masked() && self.layer.applied().is_some_and(is_local)
    }

    /// `terrain` lies on `raster`.
    async fn on(&self, raster: Raster, home: Raster, terrain: &mut Terrain, touch: Touch<'_>) -> Result<()> {
        let context = Context { home: home_seen_from(self.layer, home, raster), ..self.context.clone() };
        let guard = self.runner.plan.guard(self.steps, raster.origin);
        let guard = if self.layer.is_local() { guard } else { guard.of_locks() };
        if Geometry::is_joined_by(self.layer) {
            return self.pave(raster, terrain, &context, &guard, touch).await;
        }
        if let Some(applied) = self.layer.applied() {
            return self.operate(applied, raster, terrain, &context, &guard, touch).await;
        }
        let blend = self.layer.blend();
        let weights = self.masking.weights(self.layer, raster.origin, terrain, raster.frame.whole(), &context)?;
        let change = async |terrain: &mut Terrain| {
            match (&self.layer.content, &self.group_result) {
                (Content::Import(id), _) => {
                    let id = self.layer.bare.as_ref().filter(|_| self.runner.plan.is_bare).unwrap_or(id);
                    let before = guard.before(terrain, raster.frame.whole(), &mut |_, _| Ok(()))?;
                    let beneath = std::mem::replace(terrain, context.asset("the import", id)?.resampled(raster.frame)?);
                    // Other land does not stop the rain.
                    if let (Some(rain), None) =
                        (beneath.channels.get(Channel::RAIN), terrain.channels.get(Channel::RAIN))
                    {
                        terrain.channels.set(Channel::RAIN, rain.try_clone()?);
                    }
                    guard.after(terrain, before)?;
                }
                (Content::Strokes(strokes), _) => {
                    for (index, stroke) in strokes.iter().enumerate() {
                        stroke.paint(0, terrain, [raster.origin, home.origin], &guard, &mut |_, _| Ok(()))?;
                        context.progress.reach(index + 1, strokes.len()).await;
                    }
                }
                (_, Some(result)) if raster == self.canvas => *terrain = result.try_clone()?,
                (_, Some(result)) => *terrain = self.canvas.cut(result, raster)?,
                (_, None) => {}
            }
            Ok(())
        };
        blend.around(terrain, &Context { weights: weights.as_ref(), ..context.clone() }, change).await
    }

    async fn pave(
        &self,
        raster: Raster,
        terrain: &mut Terrain,
        context: &Context<'_>,
        guard: &Guard,
        touch: Touch<'_>,
    ) -> Result<()> {
        let Runner { plan, bare, .. } = *self.runner;
        let design = Paving { plan, report: self.masking.report, bare, raster }.design(self.layer, terrain, context);
        let area = design.earthworks.area();
        let before = guard.before(terrain, area, touch)?;
        if !area.is_empty() {
            let weights = self.masking.weights(self.layer, raster.origin, terrain, area, context)?;
            let context = Context { weights: weights.as_ref(), ..context.clone() };
            run_blended(&design.earthworks, self.layer.blend(), terrain, &context).await?;
        }
        self.paved.set(Some(Paved::of(design, raster.origin)));
        guard.after(terrain, before)
    }

    async fn operate(
        &self,
        applied: &Applied,
        raster: Raster,
        terrain: &mut Terrain,
        context: &Context<'_>,
        guard: &Guard,
        touch: Touch<'_>,
    ) -> Result<()> {
        let own = applied.frame_for(raster.frame);
        let defined = self.layer.as_defined(&self.runner.plan.document.settings);
        let parameters = defined.parameters(Transform::seen_from(raster.origin));
        let call = Call::of(defined.applied().unwrap_or(applied).entry(), &parameters.into(), own)?;
        let report = self.masking.report;
        let pads = if self.layer.is_operation("path") { report.pads(raster.origin) } else { Vec::new() };
        let is_river =
            self.layer.is_operation("path") && !report.features.is_empty() && Geometry::asks_for_water(self.layer);
        let water = is_river.then(|| self.runner.plan.sources(report, raster));
        let warn = |warning| self.warning.set(Some(warning));
        let run = async |terrain: &mut Terrain| {
            let weights =
                self.runner.last_mask.weights(self.masking, self.layer, raster.origin, terrain, call.area, context);
            let weights = weights.map_err(|error| error.within(&applied.entry().name))?;
            let context = Context {
                weights: weights.as_deref(),
                pads: &pads,
                water: water.as_ref(),
                on_warning: Some(&warn),
                ..context.clone()
            };
            if call.entry.is_hosted {
                let step =
                    HostedStep { runner: self.runner, steps: self.steps, raster, call: &call, layer: self.layer };
                return call.run_as(&step, terrain, &context).await.map(drop);
            }
            call.run(terrain, &context).await.map(drop)
        };
        let before =
            guard.before(terrain, if own == raster.frame { call.area } else { raster.frame.whole() }, touch)?;
        if own == raster.frame {
            run(terrain).await?;
            return guard.after(terrain, before);
        }
        // The one rule for operations that count cells: run on a grid of the layer's own cell size, and bring back
        // only the change, so that finer detail beneath it is kept.
        let mut changed = terrain.resampled(own)?;
        let mut change = changed.heights.try_clone()?;
        run(&mut changed).await?;
        change.subtract_from(&changed.heights);
        terrain.heights.add(&resample::cubic(&change, raster.frame.width, raster.frame.height)?);
        terrain.channels = changed.channels;
        guard.after(terrain, before)
    }
}
