//! Builds the ground that a lock keeps, and brings it back.

use super::{Built, Plan, Recipe, Report};
use crate::document::{Document, Hashed, Lock, chain, chain_region};
use crate::field::{MAX_SIDE, Raster};
use crate::operations::Transform;
use crate::operations::prelude::*;
use crate::sculpt::Touch;
use crate::steps::Progress;

pub const LOPSIDED: &str =
    "the map is not symmetric here, as the locked ground lies on its own copy or on another lock's: unlock it";
/// In cells. Heights that differ by less do so by rounding.
const ROUNDING: f64 = 1e-3;

/// The samples of `raster` that a lock has ground for. The map may have been extended since.
pub(super) fn held_area(lock: &Lock, document: &Document, raster: Raster) -> Rectangle {
    let then = Transform::scaling(lock.scale).region(document.frozen[&lock.frozen].settings.map().region());
    let then = then.seen_from(raster.origin).grown(raster.frame.cell_size / 2.0);
    let area = lock.ground(raster.origin).area(raster.frame);
    let area = area.intersection(raster.frame.covering(then.corner(), then.far_corner()));
    if area.width.min(area.height) < 2 { Rectangle::EMPTY } else { area }
}

/// Brings back the `held` ground as the step after so many, and repeats it on a symmetric map. Gives whether that
/// is still symmetric.
pub fn restore(
    lock: &Lock,
    plan: &Plan,
    steps: usize,
    terrain: &mut Terrain,
    held: &Grid,
    touch: Touch,
) -> Result<bool> {
    let raster = plan.raster(steps);
    let area = held_area(lock, plan.document, raster);
    let ground = lock.ground(raster.origin);
    let guard = plan.guard(steps, raster.origin);
    let before = guard.before(terrain, area, touch)?;
    ground.restore(terrain, area, held)?;
    guard.after(terrain, before)?;
    if guard.repeat.is_none() {
        return Ok(true);
    }
    // Props stand on the ground that was locked, so it wins over any copy.
    let mut change = terrain.heights.crop(area)?;
    ground.core().restore(terrain, area, held)?;
    change.subtract_from(&terrain.heights.crop(area)?);
    Ok(change.range().iter().all(|&metres| f64::from(metres.abs()) < ROUNDING * raster.frame.cell_size))
}

impl Recipe {
    /// For the document that a lock keeps to.
    pub(super) fn frozen_by(&self, lock: &Lock) -> Self {
        let frozen = &self.document.frozen[&lock.frozen];
        let document = Document { frozen: self.document.frozen.clone(), ..Document::clone(frozen) };
        Self { document, assets: self.assets.clone(), stored: self.stored.clone(), cache: self.cache.clone() }
    }

    /// Its terrain holds the heights of the [`held_area`], as they were when they were locked. Unless it `is_wet`,
    /// that is before any water was laid, so that the rivers are traced again just as they were.
    pub(super) async fn held(
        &self,
        lock: &Hashed<Lock>,
        raster: Raster,
        &Plan { is_bare, .. }: &Plan<'_>,
        is_wet: bool,
        progress: Progress,
    ) -> Result<Option<Built>> {
        let area = held_area(lock, &self.document, raster);
        if area.is_empty() {
            return Ok(None);
        }
        let frozen = &self.document.frozen[&lock.frozen];
        let part = raster.part(area);
        let own = lock.hash() ^ self.document.hash_of_frozen_definitions();
        let key = chain_region(chain(chain(own, frozen.hash()), part.frame.cell_size.to_bits()), part.region());
        let key = chain(key, (is_wet && super::plan::has_water(frozen)).into());
        let key = chain(key, (is_bare && super::plan::is_paved(frozen)).into());
        if let Some((held, _)) = self.cache.get(key) {
            return held.try_clone().map(Some);
        }
        let map = frozen.settings.map();
        let cells = (map.frame.extent() * lock.scale / raster.frame.cell_size).round() as usize;
        let recipe = self.frozen_by(lock);
        let frame = map.frame.with_size(cells.clamp(1, MAX_SIDE - 1) + 1);
        let plan = Plan::of(&recipe.document, frame, is_bare);
        let steps = if is_wet { plan.steps.len() } else { plan.dry_count() };
        let mut built = Box::pin(recipe.build_steps(&plan, steps, progress)).await?;
        if built.terrain.frame() != frame {
            built.terrain = plan.water_raster().cut(&built.terrain, plan.map)?;
        }
        let mut terrain = Terrain::of(built.terrain.heights, frame.cell_size * lock.scale);
        terrain.heights.scale(lock.scale as f32);
        let then = Raster { frame: terrain.frame(), origin: Transform::scaling(lock.scale).place(map.origin) };
        let held = Built { terrain: then.cut(&terrain, part)?, report: Report::default(), key };
        // It stands for a whole build, of perhaps a microsecond a sample.
        self.cache.keep(&held, 1e3 * frame.whole().work());
        Ok(Some(held))
    }
}
