//! Runs a document's steps, from the last one that is cached or stored.

use super::bridging::BareWater;
use super::{Action, Budget, Built, Plan, Report, Runner, SharedCache, Stage, StoredOutputs, cost_of};
use crate::document::{Content, Document, Layer, chain};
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

/// A part of a build.
#[derive(Default)]
pub(super) struct Leg<'a> {
    /// What it starts from unless a later stage is known, and how many steps that has had. With none, level ground.
    pub start: Option<(Built, usize)>,
    /// Of whatever else its results depend on than their keys say, or 0.
    pub salt: u64,
    pub bare: Option<&'a BareWater>,
    /// Whether its results are not worth the room that the cache would give them.
    pub is_fleeting: bool,
}

impl Leg<'_> {
    pub fn after(built: Built, steps: usize) -> Self {
        Self { start: Some((built, steps)), ..Self::default() }
    }
}

fn salted(key: u64, salt: u64) -> u64 {
    if salt == 0 { key } else { chain(key, salt) }
}

impl Recipe {
    /// Stops after the layer `last`, if one is given.
    pub async fn build(&self, frame: Frame, last: Option<u32>, progress: Progress) -> Result<Built> {
        let plan = Plan::new(&self.document, frame);
        self.build_steps(&plan, plan.count_to(last)?, progress).await
    }

    /// What baking a layer must keep besides its heights: the land without its roads and pads, if water is laid on that.
    pub async fn build_bare(&self, layer: u32, progress: Progress) -> Result<Option<Built>> {
        match Plan::new(&self.document, self.document.settings.frame).bare_to(layer)? {
            Some((plan, steps)) => self.build_steps(&plan, steps, progress).await.map(Some),
            None => Ok(None),
        }
    }

    /// The map's part of the land that a layer's mask reads.
    pub async fn build_beneath(&self, frame: Frame, layer: u32, progress: Progress) -> Result<Built> {
        let plan = Plan::new(&self.document, frame);
        let steps = plan.count_beneath(layer)?;
        let built = self.build_steps(&plan, steps, progress).await?;
        Ok(Built { terrain: plan.raster(steps).cut(&built.terrain, plan.map)?, ..built })
    }

    pub(super) async fn build_steps(&self, plan: &Plan<'_>, end: usize, progress: Progress) -> Result<Built> {
        let source = plan.source.map(|frame| (frame, plan.source_count()));
        let works = plan.works_over_water().filter(|works| end > works.start);
        match (source, works) {
            (Some((_, steps)), _) if end < steps => {
                Box::pin(self.build_steps(&plan.at(plan.map.frame), end, progress)).await
            }
            (Some((frame, steps)), works) if end == steps || works.is_none() => {
                let mut built = Box::pin(self.build_steps(&plan.at(frame), steps, progress.part(0.0, 0.8))).await?;
                built.terrain = built.terrain.resampled(plan.map.frame)?;
                self.run_leg(plan, Leg::after(built, steps), end, progress.part(0.8, 1.0)).await
            }
            (_, Some(works)) => {
                let start = works.start.max(source.map_or(0, |(_, steps)| steps));
                self.build_over_water(plan, start..works.end.max(start), end, progress).await
            }
            (_, None) => self.run_leg(plan, Leg::default(), end, progress).await,
        }
    }

    pub(super) async fn run_leg(&self, plan: &Plan<'_>, leg: Leg<'_>, end: usize, progress: Progress) -> Result<Built> {
        let Leg { start, salt, bare, is_fleeting } = leg;
        let first = start.as_ref().map(|(_, steps)| Stage::after(*steps));
        let mut later = plan.stages_back(end).take_while(|&stage| Some(stage) != first);
        let known = later.find_map(|stage| Some((stage, self.known(plan, stage, salt)?)));
        let known = known.or(first.zip(start.map(|(built, _)| Ok((built, 0.0)))));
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

        let runner = Runner::new(plan, &self.assets).over(bare).noting(&self.cache.runs);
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
                    self.held(lock, plan.raster(index), plan, false, progress.clone()).await?
                }
                Action::Cut if plan.overview().is_some() => {
                    Box::pin(self.cut_from_overview(plan, &mut built, progress.clone())).await.map(|()| None)?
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
            if !is_fleeting && step.layer().is_none_or(|layer| !layer.is_shape()) {
                built.key = salted(built.key, salt);
                self.cache.keep(&built, known_cost + spent);
                built.key = plan.key_of(stage);
            }
        }
        Ok(built)
    }

    /// A copy of the result at a stage, and what that cost to build.
    pub(super) fn known(&self, plan: &Plan, stage: Stage, salt: u64) -> Option<Result<(Built, f64)>> {
        let is_as_stored = salt == 0 || self.stored.irreplaceable(plan, stage.steps).is_some();
        if let Some(stored) = is_as_stored.then(|| self.stored.find(plan, stage)).flatten() {
            return Some(stored.map(|built| (built, 0.0)));
        }
        let (built, cost) = self.cache.get(salted(plan.key_of(stage), salt))?;
        Some(built.try_clone().map(|built| (built, cost)))
    }
}
