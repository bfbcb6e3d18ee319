//! The built results that came in a project's file.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Built, Plan, Report, Stage};
use crate::Result;
use crate::document::Layer;
use crate::field::Terrain;
use crate::operations::Category;

#[derive(Clone)]
pub struct StoredOutput {
    pub terrain: Arc<Terrain>,
    pub report: Report,
    /// That of the erosion which made it, or 0.
    pub revision: u32,
}

/// By lineage.
#[derive(Clone, Default)]
pub struct StoredOutputs(pub Arc<BTreeMap<u64, StoredOutput>>);

impl StoredOutputs {
    /// The revision of the erosion that ends after so many steps, or 0 if no erosion does.
    pub fn current_revision(plan: &Plan, steps: usize) -> u32 {
        let layer = steps.checked_sub(1).and_then(|last| plan.steps[last].layer());
        layer.filter(|layer| layer.is(Category::Erode)).map_or(0, |layer| layer.content.revision())
    }

    /// The output of erosion from another revision, which cannot be built again.
    pub fn irreplaceable(&self, plan: &Plan, steps: usize) -> Option<&StoredOutput> {
        let current = Self::current_revision(plan, steps);
        self.0.get(&plan.lineage_at(steps)).filter(|output| current > 0 && output.revision != current)
    }

    /// Without those that a host's operation which is defined here has a part in, as its code may have changed.
    pub fn without_live(&self, plan: &Plan) -> Self {
        let are_locks_live = plan.document.hash_of_frozen_definitions() != 0;
        let is_live = |layer: &Layer| layer.definition().is_some() || (are_locks_live && layer.lock().is_some());
        let Some(first) = plan.steps.iter().position(|step| step.layer().is_some_and(is_live)) else {
            return self.clone();
        };
        let mut outputs = BTreeMap::clone(&self.0);
        for steps in (first + 1..=plan.steps.len()).filter(|&steps| self.irreplaceable(plan, steps).is_none()) {
            outputs.remove(&plan.lineage_at(steps));
        }
        Self(outputs.into())
    }

    /// An output stands in for building at its own size, and an irreplaceable one at any.
    pub fn find(&self, plan: &Plan, stage: Stage) -> Option<Result<Built>> {
        let output = self.0.get(&plan.lineage(stage))?;
        let frame = plan.raster(stage.steps).frame;
        let is_irreplaceable = stage.strokes == 0 && self.irreplaceable(plan, stage.steps).is_some();
        let report =
            || Report { dry_key: output.report.water.as_ref().map_or(0, |_| plan.dry_key()), ..output.report.clone() };
        let built = |terrain| Built { terrain, report: report(), key: plan.key_of(stage) };
        (output.terrain.frame() == frame || is_irreplaceable).then(|| output.terrain.resampled(frame).map(built))
    }
}
