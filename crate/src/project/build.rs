//! Runs a document's steps, from the last one that is cached or stored.

use std::borrow::Cow;

use serde_json::Value;

use super::canvas::Ground;
use super::plan::{Place, Plan};
use super::saving::stored;
use super::{Content, Document, Layer, SharedCache};
use crate::field::{continue_outward, resample};
use crate::formats::{self, Export, Source};
use crate::operations::prelude::*;
use crate::operations::shape::pad::Pad;
use crate::operations::{Assets, Blend, Call, Transform, mask};
use crate::sculpt::Touch;
use crate::steps::Progress;

/// All that a build needs. It owns its parts, so the project can be edited while the build goes on.
pub struct Recipe {
    pub document: Document,
    pub assets: Assets,
    pub frame: Frame,
}

pub struct Built {
    pub terrain: Terrain,
    pub key: u64,
}

impl Recipe {
    /// With no `size`, the document's own.
    pub fn new(document: Document, assets: Assets, size: Option<f64>) -> Result<Self> {
        let own = document.settings.frame;
        Ok(Self { frame: size.map_or(Ok(own), |size| own.checked_with_size(size))?, document, assets })
    }

    pub async fn build(self, cache: SharedCache, progress: Progress) -> Result<Built> {
        self.build_to(None, &cache, progress).await
    }

    /// Stops after the layer `last`, if one is given.
    pub async fn build_to(&self, last: Option<u32>, cache: &SharedCache, progress: Progress) -> Result<Built> {
        let plan = Plan::new(&self.document, self.frame);
        let end = last.map_or(Ok(plan.steps.len()), |id| plan.count_to(id))?;
        let known = |place| {
            Some((
                place,
                stored::find(&self.assets, &plan, place)
                    .or_else(|| Some(cache.get(plan.key_of(place))?.try_clone()))?,
            ))
        };
        let level = || (Place { steps: 0, strokes: 0 }, Terrain::new(plan.ground(0).frame));
        let (mut place, terrain) = plan.places_back(end).find_map(known).unwrap_or_else(level);
        let (mut terrain, builder) =
            (terrain?, Builder { document: &self.document, plan: &plan, assets: &self.assets, cache });
        let (total, mut spent) = ((place.steps..end).map(|index| builder.cost(index)).sum::<f32>(), 0.0);
        for index in place.steps..end {
            let progress = progress.part(spent / total, (spent + builder.cost(index)) / total);
            let count = plan.steps[index].strokes().map_or(1, |strokes| strokes.len().max(1));
            while place.steps == index {
                builder.run(place, &mut terrain, progress.nth(place.strokes, count), &mut |_, _| Ok(())).await?;
                progress.reach(place.strokes + 1, count).await;
                place = plan.after(place);
            }
            if plan.steps[index].layer.is_none_or(|layer| !layer.is(Category::Shape)) {
                cache.keep(plan.key_of(place), &terrain);
            }
            spent += builder.cost(index);
        }
        Ok(Built { terrain, key: plan.key_at(end) })
    }

    /// Builds at the size that the format needs. `ready` may give that terrain with no building.
    pub async fn export<'a>(
        mut self,
        format: &str,
        options: &Value,
        ready: impl FnOnce(Frame) -> Option<&'a Terrain>,
        cache: &SharedCache,
        progress: Progress,
    ) -> Result<Export> {
        let (size, options) = formats::prepare_export(self.frame, format, options)?;
        self.frame = self.frame.checked_with_size(size as f64)?;
        let built;
        let terrain = match ready(self.frame) {
            Some(terrain) => terrain,
            None => {
                built = self.build_to(None, cache, progress.part(0.0, 0.7)).await?;
                &built.terrain
            }
        };
        let (scenery, kept_range) = (self.document.scenery(), self.document.export_ranges.get(format).copied());
        formats::export(
            Source { terrain, scenery: Some(&scenery), kept_range },
            format,
            &options,
            progress.part(0.7, 1.0),
        )
        .await
    }
}

pub struct Builder<'a> {
    pub document: &'a Document,
    pub plan: &'a Plan<'a>,
    pub assets: &'a Assets,
    pub cache: &'a SharedCache,
}

impl Builder<'_> {
    /// A step's rough share of the progress bar.
    fn cost(&self, index: usize) -> f32 {
        match self.plan.steps[index].layer {
            Some(layer) if layer.is(Category::Erode) => 20.0,
            Some(Layer { content: Content::Strokes(strokes), .. }) => 0.05 * (strokes.len() + 1) as f32,
            _ => 1.0,
        }
    }

    /// Takes the terrain from `place` to the next.
    pub async fn run(&self, place: Place, terrain: &mut Terrain, progress: Progress, touch: Touch<'_>) -> Result<()> {
        let (step, ground) = (&self.plan.steps[place.steps], self.plan.ground(place.steps));
        let Some(layer) = step.layer else {
            return ground.cut(terrain, self.plan.ground(place.steps + 1)).map(|map| *terrain = map);
        };
        let (area, home) = layer.home.map_or((ground.frame.whole(), ground), |home| ground.window(home));
        let shift = Transform::shifting(home.origin.map(|metres| -metres));
        let run = async {
            if let Some(strokes) = step.strokes() {
                return (!strokes.is_empty()).then(|| strokes.get(place.strokes)).map_or(Ok(()), |stroke| {
                    match shift == Transform::NONE {
                        true => stroke.paint(0, terrain, touch),
                        false => stroke.transformed(shift).paint(0, terrain, touch),
                    }
                });
            }
            let beneath = self.plan.steps[..place.steps].iter().filter_map(|step| step.layer?.applied()?.read::<Pad>());
            let pads: Vec<_> =
                beneath.map(|pad| Pad { x: pad.x + shift.shift[0], y: pad.y + shift.shift[1], ..pad }).collect();
            let warn = |warning| self.cache.set_warning(step.lineage, Some(warning));
            self.cache.set_warning(step.lineage, None);
            let (assets, sea_level) = (Some(self.assets), Some(self.document.settings.sea_level));
            let context =
                Context { assets, sea_level, pads: &pads, on_warning: Some(&warn), progress, ..Context::default() };
            let layer =
                if shift == Transform::NONE { Cow::Borrowed(layer) } else { Cow::Owned(layer.transformed(shift)?) };
            match area == ground.frame.whole() {
                true => layer.run(terrain, &context, touch).await,
                false => layer.run_at_home(terrain, ground, &context).await,
            }
        };
        run.await.map_err(|error| error.within(format!("layer \"{}\"", layer.name)))
    }
}

impl Layer {
    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>, touch: Touch<'_>) -> Result<()> {
        let frame = terrain.frame();
        let Some(applied) = self.applied() else {
            let weights = self.painted_mask(terrain, frame.whole(), context)?;
            let change = async |terrain: &mut Terrain| {
                if let Content::Import(id) = &self.content {
                    *terrain = context.asset("the import", id)?.resampled(frame)?;
                } else if let Content::Strokes(strokes) = &self.content {
                    for (index, stroke) in strokes.iter().enumerate() {
                        stroke.paint(0, terrain, &mut |_, _| Ok(()))?;
                        context.progress.reach(index + 1, strokes.len()).await;
                    }
                }
                Ok(())
            };
            return Blend::read(&self.mixing.values)
                .around(terrain, &Context { weights: weights.as_ref(), ..context.clone() }, change)
                .await;
        };
        let own = applied.frame_for(frame);
        let call = Call::new(&applied.operation, &self.parameters().into(), own)?;
        let run = async |terrain: &mut Terrain| {
            let weights = self.painted_mask(terrain, call.area, context)?;
            call.run(terrain, &Context { weights: weights.as_ref(), ..context.clone() }).await.map(drop)
        };
        if own == frame {
            touch(terrain, call.area)?;
            return run(terrain).await;
        }
        // The one rule for operations that count cells: run on a grid of the layer's own cell size, and bring back
        // only the change, so that finer detail beneath it is kept.
        let mut changed = terrain.resampled(own)?;
        let mut change = changed.heights.try_clone()?;
        run(&mut changed).await?;
        change.subtract_from(&changed.heights);
        terrain.heights.add(&resample::cubic(&change, frame.width, frame.height)?);
        terrain.erosion = changed.erosion;
        Ok(())
    }

    async fn run_at_home(&self, terrain: &mut Terrain, canvas: Ground, context: &Context<'_>) -> Result<()> {
        let (area, home) = canvas.window(self.home.unwrap_or(canvas.region()));
        let mut part = canvas.cut(terrain, home)?;
        let (mut change, maps) = (part.heights.try_clone()?, part.erosion.clone());
        self.run(&mut part, context, &mut |_, _| Ok(())).await?;
        change.subtract_from(&part.heights);
        continue_outward(&mut terrain.heights, area, &change)?;
        terrain.heights.paste(&part.heights, area.column, area.row);
        if part.erosion != maps {
            terrain.erosion = home.maps_on(&part, canvas)?;
        }
        Ok(())
    }

    /// The mask over `area`, if any of it was painted. With no rule, it starts from the opposite of the first stroke.
    pub(super) fn painted_mask(&self, terrain: &Terrain, area: Rectangle, context: &Context) -> Result<Option<Grid>> {
        let Some(first) = self.mask_strokes.iter().next().filter(|_| !area.is_empty()) else { return Ok(None) };
        let mut weights = match self.mixing.values.get("mask") {
            Some(rule) => mask::weights(rule, terrain, area, context).map_err(|error| error.within("mask"))?,
            None => Grid::level_at(area.width, area.height, first.brush().invert.into())?,
        };
        self.mask_strokes.iter().try_for_each(|stroke| stroke.paint_mask(terrain.frame(), area, &mut weights))?;
        Ok(Some(weights))
    }
}
