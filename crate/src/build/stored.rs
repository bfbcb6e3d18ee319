//! The built results that came in a project's file.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Built, Plan, Report, Stage};
use crate::Result;
use crate::field::Terrain;
use crate::operations::Category;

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
