//! Runs a document's steps, from the last one that is cached.

use super::plan::{Action, Plan, Step};
use super::{Document, SharedCache};
use crate::Result;
use crate::field::{Frame, Terrain, resample};
use crate::operations::{Assets, Call, Category, Context};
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

impl Document {
    pub(super) fn context<'a>(&self, assets: &'a Assets) -> Context<'a> {
        Context { assets: Some(assets), sea_level: Some(self.settings.sea_level), ..Context::default() }
    }
}

impl Recipe {
    pub async fn build(self, cache: SharedCache, progress: Progress) -> Result<Built> {
        let plan = Plan::new(&self.document, self.frame);
        let cached =
            plan.steps.iter().enumerate().rev().find_map(|(index, step)| Some((index + 1, cache.get(step.key)?)));
        let (done, mut terrain) = match cached {
            Some((done, terrain)) => (done, terrain.try_clone()?),
            None => (0, Terrain::new(self.frame)?),
        };
        let steps = &plan.steps[done..];
        let (total, mut spent) = (steps.iter().map(Step::cost).sum::<f32>(), 0.0);
        for (index, step) in steps.iter().enumerate() {
            let progress = progress.part(spent / total, (spent + step.cost()) / total);
            let context = Context { progress, ..self.document.context(&self.assets) };
            step.run(&mut terrain, &context, &mut |_, _| Ok(())).await?;
            let ends_layer = steps.get(index + 1).is_none_or(|next| next.layer.id != step.layer.id);
            if ends_layer && !matches!(step.action, Action::Operation(_) if step.is_quick()) {
                cache.keep(step.key, &terrain);
            }
            spent += step.cost();
            context.progress.reach(1, 1).await;
        }
        Ok(Built { terrain, key: plan.key() })
    }
}

impl Step<'_> {
    /// Its rough share of the progress bar.
    fn cost(&self) -> f32 {
        match self.action {
            Action::Operation(applied) if applied.is(Category::Erode) => 20.0,
            _ if self.is_quick() => 0.05,
            _ => 1.0,
        }
    }

    pub async fn run(&self, terrain: &mut Terrain, context: &Context<'_>, touch: Touch<'_>) -> Result<()> {
        let frame = terrain.frame();
        let run = async {
            match self.action {
                Action::Stroke(stroke) => stroke.paint(0, terrain, touch),
                Action::Import(id) => context.asset("the import", id)?.resampled(frame).map(|import| *terrain = import),
                Action::Operation(applied) => {
                    let own = applied.frame_for(frame);
                    let call = Call::new(&applied.operation, &applied.parameters, own)?;
                    if own != frame {
                        return run_on_own_grid(&call, own, terrain, context).await;
                    }
                    touch(terrain, call.area)?;
                    call.run(terrain, context).await.map(drop)
                }
            }
        };
        run.await.map_err(|error| error.within(format!("layer \"{}\"", self.layer.name)))
    }
}

/// The one rule for operations that count cells: run on a grid of the layer's own cell size, and bring back only
/// the change, so that finer detail beneath it is kept.
async fn run_on_own_grid(call: &Call, own: Frame, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
    let mut changed = terrain.resampled(own)?;
    let before = changed.heights.try_clone()?;
    call.run(&mut changed, context).await?;
    changed.heights.zip(&before, |after, before| after - before);
    let change = resample::cubic(&changed.heights, terrain.heights.width, terrain.heights.height)?;
    terrain.heights.zip(&change, |height, change| height + change);
    terrain.erosion = changed.erosion;
    Ok(())
}
