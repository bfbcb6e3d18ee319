//! Runs a document's steps, from the last one that is cached or stored.

use super::{Action, Budget, Built, Plan, Report, Runner, SharedCache, Stage, StoredOutputs, cost_of};
use crate::document::{Content, Document, Layer};
use crate::operations::Assets;
use crate::operations::prelude::*;
use crate::steps::Progress;

/// All that a build needs. It owns its parts, so the project can be edited while the build goes on.
#[derive(Clone)]
pub struct Recipe {
    pub document: Document,
    pub assets: Assets,
    pub stored: StoredOutputs,
    pub cache: SharedCache,
}

impl Recipe {
    /// Stops after the layer `last`, if one is given.
    pub async fn build(&self, frame: Frame, last: Option<u32>, progress: Progress) -> Result<Built> {
        let plan = Plan::new(&self.document, frame);
        self.build_steps(&plan, plan.count_to(last)?, progress).await
    }

    /// The map's part of the land that a layer's mask reads.
    pub async fn build_beneath(&self, frame: Frame, layer: u32, progress: Progress) -> Result<Built> {
        let plan = Plan::new(&self.document, frame);
        let steps = plan.count_beneath(layer)?;
        let built = self.build_steps(&plan, steps, progress).await?;
        Ok(Built { terrain: plan.raster(steps).cut(&built.terrain, plan.map)?, ..built })
    }

    pub(super) async fn build_steps(&self, plan: &Plan<'_>, end: usize, progress: Progress) -> Result<Built> {
        let known = plan.stages_back(end).find_map(|stage| Some((stage, self.known(plan, stage)?)));
        let mut stage = known.as_ref().map_or(Stage::after(0), |(stage, _)| *stage);
        let stages = (stage.steps..end).map(|steps| if steps == stage.steps { stage } else { Stage::after(steps) });
        let costs: Vec<_> = stages.map(|stage| cost_of(plan, stage) + 1.0).collect();
        let total: f64 = costs.iter().sum();
        // A larger size than the document's own is the caller's choice.
        if !Budget::PROJECT.allows(total) {
            Budget::PROJECT.check(&self.document, Some(end))?;
        }
        let (mut built, known_cost) = match known {
            Some((_, known)) => known?,
            None => (Built { terrain: Terrain::new(plan.raster(0).frame)?, report: Report::default(), key: 0 }, 0.0),
        };
        built.key = plan.key_of(stage);

        let runner = Runner::new(plan, &self.assets);
        let mut beneath_groups = Vec::new();
        let mut spent = 0.0;
        for cost in costs {
            let index = stage.steps;
            let step = &plan.steps[index];
            let progress = progress.part((spent / total) as f32, ((spent + cost) / total) as f32);
            let beneath = match step.action {
                Action::Open(group) if !group.is_unmixed() => {
                    beneath_groups.push(built.try_clone()?);
                    None
                }
                Action::Close { group, opened } if !group.is_unmixed() => Some(match beneath_groups.pop() {
                    Some(beneath) => beneath,
                    // This build began within the group.
                    None => Box::pin(self.build_steps(plan, opened, progress.part(0.0, 0.0))).await?,
                }),
                Action::Run(Layer { content: Content::Lock(lock), .. }) => {
                    self.held(lock, plan.raster(index), false, progress.clone()).await?
                }
                Action::Water => self.water(plan, &mut built, progress.clone()).await.map(|()| None)?,
                _ => None,
            };
            while stage.steps == index {
                let piece = progress.nth(stage.strokes, step.pieces());
                runner.run(stage, &mut built, beneath.as_ref(), piece, &mut |_, _| Ok(())).await?;
                progress.reach(stage.strokes + 1, step.pieces()).await;
                stage = plan.next(stage);
                built.key = plan.key_of(stage);
            }
            spent += cost;
            // A shape is laid again in less time than a copy of the map takes.
            if step.layer().is_none_or(|layer| !layer.is(Category::Shape)) {
                self.cache.keep(&built, known_cost + spent);
            }
        }
        Ok(built)
    }

    /// A copy of the result at a stage, and what that cost to build.
    fn known(&self, plan: &Plan, stage: Stage) -> Option<Result<(Built, f64)>> {
        if let Some(stored) = self.stored.find(plan, stage) {
            return Some(stored.map(|built| (built, 0.0)));
        }
        let (built, cost) = self.cache.get(plan.key_of(stage))?;
        Some(built.try_clone().map(|built| (built, cost)))
    }
}
