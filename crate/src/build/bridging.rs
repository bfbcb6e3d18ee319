//! Builds a map that has both water and roads or pads.
//!
//! The water is laid on the bare land, without them. So they can be designed to clear it, and they never move it.

use std::ops::Range;
use std::sync::Arc;

use super::recipe::Leg;
use super::watering::bring_to_paving;
use super::{Built, Plan, Recipe, Stage};
use crate::document::{Geometry, chain};
use crate::field::Raster;
use crate::operations::prelude::*;
use crate::operations::roads::Place;
use crate::operations::water::Water;
use crate::steps::Progress;

/// The share of the progress that the bare land takes.
const BARE: f32 = 0.9;

/// The bare land before and after its water. Both lie on `raster`, and so do the water's places.
pub struct BareWater {
    pub raster: Raster,
    dry: Terrain,
    pub wet: Built,
}

impl BareWater {
    /// How much the water has raised the ground at a place in the document.
    pub fn carved_at(&self, place: Place) -> f64 {
        let [x, y] = self.raster.local(place);
        (self.wet.terrain.height_at(x, y) - self.dry.height_at(x, y)).into()
    }
}

/// Of all that roads and pads have taken from the water.
pub(super) fn hash_of_levels(built: &Built) -> u64 {
    let of_feature = |geometry: &Geometry| match geometry {
        Geometry::Road(route) => route.deck.iter().fold(0, |hash, deck| {
            let spans = deck.spans.iter().flat_map(|run| [run.from as u64, run.to as u64]);
            deck.levels.iter().map(|level| level.to_bits().into()).chain(spans).fold(hash, chain)
        }),
        Geometry::Pad(plot) => plot.level.unwrap_or_default().to_bits().into(),
        _ => 0,
    };
    built.report.features.iter().map(|feature| of_feature(&feature.geometry)).fold(1, chain)
}

impl Recipe {
    /// `works` are the steps from the first road or pad to the last, and `end` is past the first.
    pub(super) async fn build_over_water(
        &self,
        plan: &Plan<'_>,
        works: Range<usize>,
        end: usize,
        progress: Progress,
    ) -> Result<Built> {
        let is_wet = end == plan.steps.len();
        if let Some(known) = self.known(plan, Stage::after(end), 0).filter(|_| is_wet) {
            return known.map(|(built, _)| built);
        }
        let bare_plan = plan.bare();
        let mut wet = Box::pin(self.build_steps(&bare_plan, bare_plan.dry_count(), progress.part(0.0, 0.7))).await?;
        let beneath = match wet.key == plan.key_of(Stage::after(works.start)) {
            true => wet.try_clone()?,
            false => Box::pin(self.build_steps(plan, works.start, progress.part(0.0, 0.0))).await?,
        };
        let wide = self.widened(&bare_plan, &wet.terrain, progress.part(0.0, 0.0)).await?;
        let dry = wide.map_or_else(|| wet.terrain.try_clone(), Ok)?;
        wet = self
            .run_leg(
                &bare_plan,
                Leg::after(wet, bare_plan.dry_count()),
                bare_plan.steps.len(),
                progress.part(0.7, BARE),
            )
            .await?;
        let bare = BareWater { raster: plan.water_raster(), dry, wet };

        // Layers above the roads are built again only if the water has changed those.
        let paved = works.end.min(end);
        let leg = Leg { salt: bare.wet.key, bare: Some(&bare), ..Leg::after(beneath, works.start) };
        let built = self.run_leg(plan, leg, paved, progress.part(BARE, 0.95)).await?;
        let leg = Leg { salt: hash_of_levels(&built), ..Leg::after(built, paved) };
        let mut built = self.run_leg(plan, leg, end.min(plan.dry_count()), progress.part(0.95, 1.0)).await?;
        if is_wet {
            self.bring_water(plan, &mut built, bare, progress.part(1.0, 1.0)).await?;
            self.cache.keep(&built, 100.0 * plan.map.frame.whole().work());
        }
        Ok(built)
    }

    async fn bring_water(&self, plan: &Plan<'_>, built: &mut Built, bare: BareWater, progress: Progress) -> Result<()> {
        let BareWater { raster, mut dry, wet: Built { terrain: mut wet, report: bare_report, .. } } = bare;
        let map = plan.map;
        if raster != map {
            dry = raster.cut(&dry, map)?;
            wet = raster.cut(&wet, map)?;
        }
        let Built { terrain, report, .. } = built;
        let mut water = bare_report.water.as_deref().cloned().unwrap_or_else(Water::default);
        water.count_from(raster.local(map.origin));
        let locked = self.locked_ground(plan, map, progress).await?;
        bring_to_paving(terrain, [&dry, &wet], &water, &plan.sources(report, map), report, locked)?;

        let ids =
            water.rivers.iter_mut().map(|river| &mut river.id).chain(water.lakes.iter_mut().map(|lake| &mut lake.id));
        for id in ids {
            *id = id.and_then(|id| report.features.iter().position(|feature| *feature == bare_report.features[id]));
        }
        for mut warning in bare_report.warnings {
            if self.document.layers.get(warning.layer)?.shows(&Geometry::asks_for_water) {
                warning.lineage = plan.lineage_at(plan.count_to(Some(warning.layer))?);
                report.warnings.extend((!report.warnings.contains(&warning)).then_some(warning));
            }
        }
        report.water = Some(Arc::new(water));
        report.dry_key = plan.dry_key();
        built.key = plan.key();
        Ok(())
    }
}
