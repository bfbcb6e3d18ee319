//! Estimates how long a build takes, so that one which asks too much is refused before it starts.

use super::growth::Growth;
use super::{Action, Plan, Stage, runs_of};
use crate::document::{Content, Document, Layer, Owner, Strokes};
use crate::field::{Frame, Raster};
use crate::operations::Transform;
use crate::{Error, Result};

const NANOSECONDS_A_MINUTE: f64 = 6e10;
/// Nanoseconds for each sample that is copied or resampled.
const COPYING: f64 = 6.0;
/// And for each sample of new land around an extended map.
const GROWING: f64 = 300.0;
/// And for each sample of a map that has rivers or lakes.
const WATERING: f64 = 40.0;
/// And for each sample of a window of an overview.
const ZOOMING: f64 = 600.0;

/// The most work that a document may ask for at its own size.
#[derive(Clone, Copy)]
pub struct Budget {
    minutes: f64,
    holder: &'static str,
}

impl Budget {
    pub const PROJECT: Self = Self { minutes: 10.0, holder: "a project" };
    /// Less, as a link is built the moment that it is followed.
    pub const LINK: Self = Self { minutes: 2.0, holder: "a link" };

    pub fn allows(self, cost: f64) -> bool {
        cost <= self.minutes * NANOSECONDS_A_MINUTE
    }

    /// Weighs the first `steps` steps, or with none all of them and what lies on the ground.
    pub fn check(self, document: &Document, steps: Option<usize>) -> Result<()> {
        let frame = document.settings.frame;
        let plan = Plan::new(document, frame);
        let cover = if steps.is_none() { cover_cost(document) } else { 0.0 };
        let steps = 0..steps.unwrap_or(plan.steps.len());
        let costs: Vec<_> = steps.map(|steps| cost_of(&plan, Stage::after(steps))).collect();
        let total = costs.iter().sum::<f64>() + cover;
        if self.allows(total) {
            return Ok(());
        }
        let slowest =
            costs.iter().zip(&plan.steps).filter(|(cost, _)| **cost > cover).max_by(|a, b| a.0.total_cmp(b.0));
        let slowest = slowest.and_then(|(_, step)| step.layer());
        let slowest = slowest.map_or("its materials, objects and paint".into(), |layer| format!("\"{}\"", layer.name));
        Err(Error::Refused(format!(
            "the map would take about {} minutes to build, and {} may ask for {}: lower its size, or lighten {slowest}",
            (total / NANOSECONDS_A_MINUTE).ceil(),
            self.holder,
            self.minutes,
        )))
    }
}

/// About the nanoseconds from `stage` to the end of its step, on one thread.
pub fn cost_of(plan: &Plan, stage: Stage) -> f64 {
    let step = &plan.steps[stage.steps];
    let raster = plan.raster(stage.steps);
    if let Some(strokes) = step.strokes() {
        return strokes.iter().skip(stage.strokes).map(|stroke| stroke.cost(raster.frame)).sum();
    }
    let copy = COPYING * raster.frame.whole().work();
    if matches!(step.action, Action::Water) {
        return WATERING * plan.water_raster().frame.whole().work();
    }
    if matches!(step.action, Action::Cut) && plan.overview().is_some() {
        return ZOOMING * plan.map.frame.whole().work();
    }
    let (Action::Run(layer) | Action::Close { group: layer, .. }) = step.action else { return copy };
    let runs = runs_of(layer, raster);
    let nested = runs.len() - 1;
    let skipped = if layer.home.as_ref().is_some_and(|home| home.spreads) { 0 } else { nested };
    let new_ground = raster.frame.whole().work() - runs[nested].frame.whole().work();
    let growing = match Growth::of(layer, plan.document) {
        Some(Growth::Land(_) | Growth::Change) => GROWING * new_ground,
        _ => 0.0,
    };
    runs.into_iter().skip(skipped).map(|raster| layer_cost(plan.document, layer, raster)).sum::<f64>()
        + nested as f64 * copy
        + growing
}

fn layer_cost(document: &Document, layer: &Layer, Raster { frame, origin }: Raster) -> f64 {
    let copy = COPYING * frame.whole().work();
    let (work, area, own) = match &layer.content {
        Content::Operation(_) if layer.is_water() => (0.0, frame.whole(), frame),
        Content::Operation(applied) => {
            let own = applied.frame_for(frame);
            let values = applied.transformed_parameters(Transform::seen_from(origin));
            // A stamp's image is read whole, however small it is laid.
            let resampling = if own != frame || applied.assets().next().is_some() { 2.0 * copy } else { 0.0 };
            (applied.entry().cost(&values, own) + resampling, applied.entry().area(&values, own), own)
        }
        Content::Strokes(strokes) => (strokes_cost(strokes, frame) + copy, frame.whole(), frame),
        Content::Import(_) | Content::Group(_) => (copy, frame.whole(), frame),
        Content::Lock(lock) => {
            // The locks within it are counted as the document's own.
            let frozen = document
                .frozen
                .get(&lock.frozen)
                .map(|frozen| Plan::new(frozen, frozen.settings.frame.with_size(frame.size())));
            let cost = |plan: Plan| (0..plan.steps.len()).map(|steps| cost_of(&plan, Stage::after(steps))).sum();
            (frozen.map_or(0.0, cost) + copy, frame.whole(), frame)
        }
    };
    let masked = if layer.mask().is_some_and(|mask| mask.reads_a_grid()) { own.whole() } else { area };
    work + layer.mask().map_or(0.0, |mask| document.mask_cost(mask) * masked.work())
        + strokes_cost(&layer.mask_strokes, own)
}

/// That of the materials, the objects' masks and all that is painted.
fn cover_cost(document: &Document) -> f64 {
    let frame = document.settings.frame;
    let masks =
        document.masks_in_use().into_iter().filter(|(owner, _)| !matches!(owner, Owner::Layer(_) | Owner::Mask(_)));
    let ruled = masks.map(|(_, mask)| document.mask_cost(mask)).sum::<f64>() * frame.whole().work();
    ruled + document.painted().map(|(_, strokes)| strokes_cost(strokes, frame)).sum::<f64>()
}

fn strokes_cost(strokes: &Strokes, frame: Frame) -> f64 {
    strokes.iter().map(|stroke| stroke.cost(frame)).sum()
}
