//! The result on show. Strokes and shapes, and their undo, change it in place at a cost set by their area.
//!
//! On a map with water they are laid over the beds that it has, and stand in until a build brings the true ones.

use std::collections::{BTreeMap, VecDeque};

use super::patch::Patch;
use crate::Result;
use crate::build::{Built, Plan, Runner, Stage};
use crate::document::{Feature, Geometry};
use crate::field::{Channel, Rectangle};
use crate::operations::Transform;
use crate::sculpt::Touch;
use crate::steps::{Progress, finish};

/// Older undo steps still work, by building again.
const MAX_TRAIL_BYTES: usize = 128 << 20;
/// The samples that catching up may visit. More is left to a build, which need not hold this thread.
const MAX_QUICK_WORK: f64 = (12 << 20) as f64;
/// A shape visits each of its samples about this often.
const SHAPE_PASSES: f64 = 4.0;
/// How far a river's damp ground may reach beyond the heights that it has changed.
const BANK_SAMPLES: usize = 16;

pub struct Live {
    pub built: Built,
    /// Holds every height, and may be wider.
    pub bounds: [f32; 2],
    /// What has changed since the view last took it.
    pub changed: Rectangle,
    /// The key of the dry land that it is, or stands in for.
    pub(super) dry_key: u64,
    trail: Trail,
}

/// The way back from one step.
struct Footstep {
    key: u64,
    patch: Patch,
    /// How many features and warnings there were.
    counts: [usize; 2],
    /// The roads that it regraded, as they were.
    regraded: Vec<(usize, Feature)>,
}

/// The recent steps, the newest last.
#[derive(Default)]
struct Trail {
    steps: VecDeque<Footstep>,
    /// How often each key is on it.
    keys: BTreeMap<u64, usize>,
    bytes: usize,
}

impl Trail {
    fn push(&mut self, step: Footstep) {
        self.bytes += step.patch.bytes();
        *self.keys.entry(step.key).or_default() += 1;
        self.steps.push_back(step);
        while self.bytes > MAX_TRAIL_BYTES {
            self.take(VecDeque::pop_front);
        }
    }

    fn take(&mut self, end: fn(&mut VecDeque<Footstep>) -> Option<Footstep>) -> Option<Footstep> {
        let step = end(&mut self.steps)?;
        self.bytes -= step.patch.bytes();
        if let Some(count @ 2..) = self.keys.remove(&step.key) {
            self.keys.insert(step.key, count - 1);
        }
        Some(step)
    }
}

impl Live {
    pub(super) fn new(built: Built) -> Self {
        let heights = &built.terrain.heights;
        Self {
            bounds: heights.range(),
            changed: heights.whole(),
            dry_key: built.dry_key(),
            built,
            trail: Trail::default(),
        }
    }

    /// Takes over from a stand-in for the same dry land. The view is told only of what differs, and quick undo goes on.
    pub(super) fn succeed(&mut self, earlier: Self) {
        let [own, other] = [&self.built.terrain, &earlier.built.terrain];
        if self.built.report.water.is_none() || self.dry_key != earlier.dry_key || own.frame() != other.frame() {
            return;
        }
        let [own_levels, other_levels] = [own, other].map(|terrain| terrain.channels.get(Channel::WATER_LEVEL));
        if let Some((own_levels, other_levels)) = own_levels.zip(other_levels) {
            let differences = own.heights.differences(&other.heights).union(own_levels.differences(other_levels));
            self.changed = earlier.changed.union(differences.grown(BANK_SAMPLES, own.heights.whole()));
        }
        if self.trail.steps.is_empty() {
            self.trail = earlier.trail;
        }
    }

    /// Shows a late build's water on this ground, so that a lake follows its slider.
    pub(super) fn borrow_water(&mut self, late: Self) {
        if late.built.report.water.is_some() && late.built.terrain.frame() == self.built.terrain.frame() {
            self.built.report.water = late.built.report.water;
            self.set_key(self.dry_key);
            // Any change makes the view look at the water again.
            self.changed = self.changed.union(Rectangle { column: 0, row: 0, width: 1, height: 1 });
        }
    }

    /// Runs `change`, saving what it touches in `patch`. Gives the rectangle around that.
    pub(super) fn edit(
        &mut self,
        patch: &mut Patch,
        change: impl FnOnce(&mut Built, Touch) -> Result<()>,
    ) -> Result<Rectangle> {
        let mut touched = Rectangle::EMPTY;
        let result = change(&mut self.built, &mut |terrain, area| {
            touched = touched.union(area);
            patch.save(&terrain.heights, area)
        });
        let [low, high] = self.built.terrain.heights.range_in(touched);
        self.bounds = [self.bounds[0].min(low), self.bounds[1].max(high)];
        self.changed = self.changed.union(touched);
        result.map(|()| touched)
    }

    pub(super) fn restore(&mut self, patch: &Patch) {
        self.changed = self.changed.union(patch.restore(&mut self.built.terrain.heights));
    }

    pub(super) fn trail_bytes(&self) -> usize {
        self.trail.bytes
    }

    /// Records that the stroke in `patch` has made this the result with `key`.
    pub(super) fn advance(&mut self, key: u64, patch: Patch) {
        self.step_on(key, patch, self.counts(), Vec::new());
    }

    /// Reaches the plan's dry land if going back along the trail and on by a few quick steps can; gives whether it did.
    pub(super) fn catch_up(&mut self, runner: &Runner) -> bool {
        let plan = runner.plan;
        let Some(mut stage) = self.nearest_stage(plan) else { return false };
        while self.dry_key != plan.key_of(stage)
            && let Some(Footstep { key, patch, counts: [features, warnings], regraded }) =
                self.trail.take(VecDeque::pop_back)
        {
            self.restore(&patch);
            self.set_key(key);
            self.built.report.features.truncate(features);
            self.built.report.warnings.truncate(warnings);
            regraded.into_iter().for_each(|(index, feature)| self.built.report.features[index] = feature);
        }
        while stage.steps < plan.dry_count() {
            let counts = self.counts();
            let mut patch = Patch::default();
            let run =
                |built: &mut Built, touch: Touch| finish(runner.run(stage, built, None, Progress::default(), touch));
            // A step that fails here fails in the next build too, which reports it.
            if self.edit(&mut patch, run).is_err() {
                self.restore(&patch);
                return false;
            }
            stage = plan.next(stage);
            self.step_on(plan.key_of(stage), patch, counts, runner.regraded.take());
        }
        true
    }

    fn counts(&self) -> [usize; 2] {
        [self.built.report.features.len(), self.built.report.warnings.len()]
    }

    fn step_on(&mut self, key: u64, patch: Patch, counts: [usize; 2], regraded: Vec<(usize, Feature)>) {
        self.trail.push(Footstep { key: self.dry_key, patch, counts, regraded });
        self.set_key(key);
    }

    /// A stand-in gets a key that no result has.
    fn set_key(&mut self, dry_key: u64) {
        self.dry_key = dry_key;
        self.built.key = if self.built.report.water.is_some() { !dry_key } else { dry_key };
    }

    /// The last stage that this is at or has been at, if the rest of the plan is quick.
    fn nearest_stage(&self, plan: &Plan) -> Option<Stage> {
        let mut work = 0.0;
        for (back, stage) in plan.stages_back(plan.dry_count()).enumerate() {
            if back > 0 {
                work += quick_work(plan, stage)?;
                // One stroke was quick enough to draw, so it is quick enough to redo.
                let is_one_stroke = back == 1 && plan.steps[stage.steps].strokes().is_some();
                if work > MAX_QUICK_WORK && !is_one_stroke {
                    return None;
                }
            }
            let key = plan.key_of(stage);
            if key == self.dry_key || self.trail.keys.contains_key(&key) {
                return Some(stage);
            }
        }
        None
    }
}

/// About how many samples are visited from `stage` to the next, if that is quick.
fn quick_work(plan: &Plan, stage: Stage) -> Option<f64> {
    let step = plan.steps.get(stage.steps).filter(|_| plan.is_quick(stage.steps))?;
    if let Some(strokes) = step.strokes() {
        return Some(strokes.get(stage.strokes).map_or(0.0, |stroke| stroke.samples(plan.map.frame)));
    }
    let Some(applied) = step.layer().filter(|layer| !layer.is_water()).and_then(|layer| layer.applied()) else {
        return Some(0.0);
    };
    let parameters = applied.transformed_parameters(Transform::seen_from(plan.map.origin));
    let area = applied.entry().area(&parameters, plan.map.frame).work();
    // A road's area is far more than it visits.
    let is_road = step.layer().is_some_and(Geometry::is_joined_by);
    Some(if is_road {
        area / 2.0 + applied.entry().cost(&parameters, plan.map.frame) / 4.0
    } else {
        SHAPE_PASSES * area
    })
}
