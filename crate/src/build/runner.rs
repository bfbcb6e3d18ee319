//! Runs one step of a plan.

use super::{Action, Built, Plan, Stage, Warning};
use crate::document::{Applied, Content, Feature, Layer};
use crate::field::{Raster, continue_outward, resample};
use crate::operations::prelude::*;
use crate::operations::{Assets, Blend, Call, Transform};
use crate::sculpt::Touch;
use crate::steps::Progress;

pub struct Runner<'a> {
    pub plan: &'a Plan<'a>,
    pub assets: &'a Assets,
}

impl Runner<'_> {
    /// Takes `built` from `stage` to the next, but for its key. A mixed group needs what lay `beneath` it.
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
            (Action::Run(layer), _) => (layer, None),
            (Action::Close { group, .. }, Some(beneath)) => {
                let laid_within = report.features.iter_mut().skip(beneath.report.features.len());
                laid_within.for_each(|feature| feature.is_laid &= group.blend().strength != 0.0);
                (group, Some(std::mem::replace(terrain, beneath.terrain.try_clone()?)))
            }
            (Action::Open(_) | Action::Close { .. }, _) => return Ok(()),
            (Action::Cut, _) => return raster.cut(terrain, self.plan.map).map(|map| *terrain = map),
        };
        let within = |error: Error| error.within(format!("layer \"{}\"", layer.name));
        if let Some(strokes) = step.strokes() {
            let stroke = strokes.get(stage.strokes);
            return stroke.map_or(Ok(()), |stroke| stroke.paint(0, terrain, [raster.origin; 2], touch)).map_err(within);
        }
        let run = LayerRun {
            layer,
            canvas: raster,
            features: &report.features,
            group_result,
            warning: Default::default(),
            context: Context {
                assets: Some(self.assets),
                sea_level: Some(self.plan.sea_level),
                progress,
                ..Context::default()
            },
        };
        run.on_canvas(terrain, touch).await.map_err(within)?;
        let warning = run.warning.take().map(|message| Warning { layer: layer.id, message, lineage: step.lineage });
        report.warnings.extend(warning);
        report.features.extend(Feature::all_of(layer));
        Ok(())
    }
}

struct LayerRun<'a> {
    layer: &'a Layer,
    canvas: Raster,
    /// Those beneath it.
    features: &'a [Feature],
    /// The canvas as a group's layers left it.
    group_result: Option<Terrain>,
    warning: std::cell::Cell<Option<String>>,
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

impl LayerRun<'_> {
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
        // A filter that saw the new ground can differ all along the border, which would leave a step there.
        if !self.spreads() || self.layer.is(Category::Filter) {
            let mut change = terrain.heights.crop(area)?;
            change.subtract_from(&inside.heights);
            continue_outward(&mut terrain.heights, area, &change)?;
        }
        terrain.heights.paste(&inside.heights, area.column, area.row);
        if !self.spreads() && !inside.channels.are_shared_with(&channels) {
            terrain.channels = inside.channels.moved(inner, outer)?;
        }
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
        let own_home = (home != raster).then(|| home.region().seen_from(raster.origin));
        let context = Context { home: own_home, ..self.context.clone() };
        if let Some(applied) = self.layer.applied() {
            return self.operate(applied, raster, terrain, &context, touch).await;
        }
        let blend = Blend::read(&self.layer.transformed_mixing(Transform::seen_from(raster.origin)));
        let weights = painted_mask(self.layer, raster.origin, terrain, raster.frame.whole(), &context)?;
        let change = async |terrain: &mut Terrain| {
            match (&self.layer.content, &self.group_result) {
                (Content::Import(id), _) => *terrain = context.asset("the import", id)?.resampled(raster.frame)?,
                (Content::Strokes(strokes), _) => {
                    for (index, stroke) in strokes.iter().enumerate() {
                        stroke.paint(0, terrain, [raster.origin, home.origin], &mut |_, _| Ok(()))?;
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

    async fn operate(
        &self,
        applied: &Applied,
        raster: Raster,
        terrain: &mut Terrain,
        context: &Context<'_>,
        touch: Touch<'_>,
    ) -> Result<()> {
        let own = applied.frame_for(raster.frame);
        let parameters = self.layer.parameters(Transform::seen_from(raster.origin));
        let call = Call::new(&applied.entry().name, &parameters.into(), own)?;
        let features = if applied.entry().name == "path" { self.features } else { &[] };
        let pads: Vec<_> = features.iter().filter_map(|feature| feature.geometry.pad(raster.origin)).collect();
        let warn = |warning| self.warning.set(Some(warning));
        let run = async |terrain: &mut Terrain| {
            let weights = painted_mask(self.layer, raster.origin, terrain, call.area, context)?;
            let context =
                Context { weights: weights.as_ref(), pads: &pads, on_warning: Some(&warn), ..context.clone() };
            call.run(terrain, &context).await.map(drop)
        };
        if own == raster.frame {
            touch(terrain, call.area)?;
            return run(terrain).await;
        }
        // The one rule for operations that count cells: run on a grid of the layer's own cell size, and bring back
        // only the change, so that finer detail beneath it is kept.
        let mut changed = terrain.resampled(own)?;
        let mut change = changed.heights.try_clone()?;
        run(&mut changed).await?;
        change.subtract_from(&changed.heights);
        terrain.heights.add(&resample::cubic(&change, raster.frame.width, raster.frame.height)?);
        terrain.channels = changed.channels;
        Ok(())
    }
}

/// A layer's mask over `area` of a terrain whose corner lies at `origin`, if any of it was painted. With no rule, it
/// starts from the opposite of the first stroke.
pub fn painted_mask(
    layer: &Layer,
    origin: [f64; 2],
    terrain: &Terrain,
    area: Rectangle,
    context: &Context,
) -> Result<Option<Grid>> {
    let Some(first) = layer.mask_strokes.iter().next().filter(|_| !area.is_empty()) else { return Ok(None) };
    let mut weights = match Blend::read(&layer.transformed_mixing(Transform::seen_from(origin))).mask {
        Some(mask) => mask.weights(terrain, area, context).map_err(|error| error.within("mask"))?,
        None => Grid::level_at(area.width, area.height, first.brush().invert.into())?,
    };
    let raster = Raster { frame: terrain.frame(), origin };
    layer.mask_strokes.iter().try_for_each(|stroke| stroke.paint_mask(raster, area, &mut weights))?;
    Ok(Some(weights))
}
