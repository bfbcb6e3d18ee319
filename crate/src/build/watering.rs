//! The last step of a map that has water: its rivers and lakes are worked out together, on the finished ground.

use std::sync::Arc;

use super::locked::held_area;
use super::{Built, Plan, Recipe, Report, Warning};
use crate::document::{Document, Geometry};
use crate::field::resample::{self, Interpolation};
use crate::field::{Channel, Coverage, Raster};
use crate::operations::Transform;
use crate::operations::prelude::*;
use crate::operations::repeat::Repeat;
use crate::operations::roads::{Span, Work};
use crate::operations::water::{DrawnRiver, Held, LaidWater, Network, Sources, Water, bring_water};
use crate::steps::Progress;

/// Rivers are traced on the land at the project's own size, so that an export has them where the studio showed them.
/// That size is held to at least the first of these, and one above the second is replaced by the third.
const LEAST_SURVEY: usize = 513;
const LARGEST_SURVEY: usize = 1600;
const USUAL_SURVEY: usize = 1025;
/// A build of less than this share of that size is a preview, which traces its own.
const PREVIEW: f64 = 0.7;

/// Each with the index of its lake among the features.
type Warnings = Vec<(usize, String)>;

pub(super) fn traced_size(own: usize) -> usize {
    if own > LARGEST_SURVEY { USUAL_SURVEY } else { own.max(LEAST_SURVEY) }
}

/// What the rivers of a build on `frame` are traced on, if that is another.
fn survey_frame(plan: &Plan) -> Option<Frame> {
    let own = plan.document.settings.frame;
    // A cropped map counts with all the ground that it was cut from.
    let widening = plan.water_raster().frame.extent() / own.extent();
    let cells = |frame: Frame| (frame.size() - 1) as f64 * widening;
    let size = cells(own).round() as usize + 1;
    let wanted = traced_size(size);
    let survey = own.with_size((((wanted - 1) as f64 / widening).round() as usize).max(1) + 1);
    let least = if size < LEAST_SURVEY { 1.0 } else { PREVIEW };
    (survey != plan.map.frame && cells(plan.map.frame) > least * cells(survey)).then_some(survey)
}

/// Each id is an index into the report's features.
pub(super) fn sources(
    document: &Document,
    repeat: Option<Repeat>,
    report: &Report,
    Raster { frame, origin }: Raster,
) -> Sources {
    let mut sources = Sources {
        sea_level: Some(document.settings.sea_level),
        repeat: repeat.map(|repeat| repeat.seen_from(origin)),
        offset: origin,
        ..Sources::default()
    };
    for (id, feature) in report.features.iter().enumerate().filter(|(_, feature)| feature.is_laid) {
        match feature.geometry.transformed(Transform::seen_from(origin)) {
            Geometry::Road(route) => sources.paved.extend(route.footprints(Span::Ground, frame.cell_size)),
            Geometry::Pad(plot) => sources.paved.push(plot.flat(frame.cell_size)),
            Geometry::Streams(_, streams) => sources.streams = Some(streams),
            Geometry::Lake(_, lake) => sources.lakes.push((id, lake)),
            Geometry::River(route) => {
                let widths = (0..route.points.len()).map(|index| route.width_at(index)).collect();
                sources.rivers.extend(route.depth.map(|depth| DrawnRiver { id, points: route.points, widths, depth }));
            }
        }
    }
    sources
}

/// See [`bring_water`]. `report` has the roads and pads, and `sources` were made of it.
pub(super) fn bring_to_paving(
    terrain: &mut Terrain,
    bare: [&Terrain; 2],
    water: &Water,
    sources: &Sources,
    report: &Report,
    locked: Held,
) -> Result<()> {
    let cell_size = terrain.cell_size;
    let corridors = |work: Work| if let Work::Road(route) = work { route.corridors(cell_size) } else { Vec::new() };
    let corridors = Vec::from_iter(report.works(sources.offset).flat_map(corridors));
    bring_water(terrain, bare, water, sources, &corridors, locked)
}

impl Plan<'_> {
    pub(super) fn sources(&self, report: &Report, raster: Raster) -> Sources {
        sources(self.document, self.repeat(), report, raster)
    }
}

impl Recipe {
    /// `built` is the plan's dry land, and becomes its result but for the key.
    pub(super) async fn water(&self, plan: &Plan<'_>, built: &mut Built, progress: Progress) -> Result<()> {
        let (water, warnings) = match plan.overview() {
            Some(_) => self.water_window(plan, built, progress).await?,
            None => self.water_whole(plan, built, progress).await?,
        };
        let report = &mut built.report;
        for (id, message) in warnings {
            let Some(layer) = report.features[id].layer else { continue };
            // A lake that lies on its own copy is one lake with it.
            let geometry = &report.features[id].geometry;
            let is_copy = |other: usize| {
                let other = &report.features[other];
                other.layer == Some(layer) && other.geometry.name() == geometry.name()
            };
            let filled = || water.lakes.iter().filter_map(|lake| lake.id);
            if filled().all(|other| other != id) && filled().any(is_copy) {
                continue;
            }
            let warning =
                Warning { layer, message, lineage: plan.lineage_at(plan.count_to(Some(layer))?), place: None };
            // Each copy of a lake on a symmetric map says the same.
            if report.warnings.last() != Some(&warning) {
                report.warnings.push(warning);
            }
        }
        report.water = Some(Arc::new(water));
        report.dry_key = plan.dry_key();
        Ok(())
    }

    /// For a map that is a window of an overview, whose rivers run through it.
    async fn water_window(&self, plan: &Plan<'_>, built: &mut Built, progress: Progress) -> Result<(Water, Warnings)> {
        let (laid, origin) = self.water_for_tiles(plan, built, progress.clone()).await?;
        let raster = Raster { origin: Transform::seen_from(origin).place(plan.map.origin), ..plan.map };
        laid.lay(&mut built.terrain, raster, Channel::frame_for(raster.frame))?;
        let held = self.locked_ground(plan, plan.map, progress.part(1.0, 1.0)).await?;
        held.keep_from_water(&mut built.terrain, laid.water.sea_level)?;
        Ok((laid.water.seen_in(raster.region()), laid.warnings().to_vec()))
    }

    async fn water_whole(&self, plan: &Plan<'_>, built: &mut Built, progress: Progress) -> Result<(Water, Warnings)> {
        let raster = plan.water_raster();
        let mut wide = self.widened(plan, &built.terrain, progress.part(0.0, 0.0)).await?;
        let terrain = wide.as_mut().unwrap_or(&mut built.terrain);
        let own = plan.sources(&built.report, raster);
        let network = self.network(plan, terrain, &built.report, progress.part(0.0, 0.4)).await?;
        progress.reach(1, 2).await;
        let mut held = self.locked_ground(plan, raster, progress.part(0.0, 0.0)).await?;
        // Baked roads and pads get no beds.
        held.complete(terrain, &own)?;
        let mut water = network.lay(terrain, &own, &held)?;
        match wide {
            Some(wide) if plan.is_bare => built.terrain = wide,
            Some(wide) => {
                built.terrain = raster.cut(&wide, plan.map)?;
                water.count_from(raster.local(plan.map.origin));
            }
            None => {}
        }
        Ok((water, network.warnings))
    }

    /// As [`Self::water`], for tiles of the map that `dry` is. Its places count from the corner that it gives.
    pub(super) async fn water_for_tiles(
        &self,
        plan: &Plan<'_>,
        dry: &Built,
        progress: Progress,
    ) -> Result<(LaidWater, [f64; 2])> {
        let raster = plan.overview().unwrap_or(plan.water_raster());
        let wide = match plan.overview() {
            Some(_) => Some(self.overview_with(plan, &dry.terrain, progress.part(0.0, 0.0)).await?),
            None => self.widened(plan, &dry.terrain, progress.part(0.0, 0.0)).await?,
        };
        let terrain = wide.as_ref().unwrap_or(&dry.terrain);
        let own = plan.sources(&dry.report, raster);
        let network = match plan.overview() {
            Some(_) => Network::trace(terrain, &own)?,
            None => self.network(plan, terrain, &dry.report, progress.part(0.0, 0.4)).await?,
        };
        progress.reach(1, 2).await;
        let mut held = self.locked_ground(plan, raster, progress.part(1.0, 1.0)).await?;
        held.complete(terrain, &own)?;
        Ok((network.lay_for_tiles(terrain, &own, &held)?, raster.origin))
    }

    /// The overview that a map is a window of, with what layers have done to its `terrain` since it was cut from that.
    async fn overview_with(&self, plan: &Plan<'_>, terrain: &Terrain, progress: Progress) -> Result<Terrain> {
        let steps = plan.canvas_count();
        let raster = plan.raster(steps);
        let mut overview = Box::pin(self.build_steps(plan, steps, progress.clone())).await?.terrain;
        let cut = Box::pin(self.build_steps(plan, steps + 1, progress)).await?.terrain;
        if let Some(rain) =
            terrain.channels.get(Channel::RAIN).filter(|_| overview.channels.get(Channel::RAIN).is_none())
        {
            let rain = Coverage::new(rain.try_clone()?, plan.map.region());
            overview.channels.set(Channel::RAIN, rain.read(raster, Interpolation::Linear)?);
        }
        let mut change = cut.heights;
        change.subtract_from(&terrain.heights);
        let area = raster.nearest(plan.map.region());
        let mut changed = overview.heights.crop(area)?;
        changed.add(&resample::linear(&change, area.width, area.height)?);
        overview.heights.paste(&changed, area.column, area.row);
        Ok(overview)
    }

    /// `terrain` is the plan's dry land, on its water's raster.
    async fn network(
        &self,
        plan: &Plan<'_>,
        terrain: &Terrain,
        report: &Report,
        progress: Progress,
    ) -> Result<Network> {
        let Some(frame) = survey_frame(plan) else {
            return Network::trace(terrain, &plan.sources(report, plan.water_raster()));
        };
        let plan = plan.at(frame);
        let dry = Box::pin(self.build_steps(&plan, plan.dry_count(), progress.clone())).await?;
        let wide = self.widened(&plan, &dry.terrain, progress.part(0.0, 0.0)).await?;
        Network::trace(wide.as_ref().unwrap_or(&dry.terrain), &plan.sources(report, plan.water_raster()))
    }

    /// A cropped map's `terrain`, with the ground around it that still drains through it.
    pub(super) async fn widened(
        &self,
        plan: &Plan<'_>,
        terrain: &Terrain,
        progress: Progress,
    ) -> Result<Option<Terrain>> {
        let raster = plan.water_raster();
        if raster == plan.map {
            return Ok(None);
        }
        let mut wide = Box::pin(self.build_steps(plan, plan.canvas_count(), progress)).await?.terrain;
        let area = raster.nearest(plan.map.region());
        wide.heights.paste(&terrain.heights, area.column, area.row);
        // What layers have left since the crop lies on the map alone.
        let before = wide.channels.moved(raster, plan.map)?;
        let moved = terrain.channels.moved(plan.map, raster)?;
        for channel in Channel::all().filter(|&channel| terrain.channels.get(channel) != before.get(channel)) {
            moved
                .get(channel)
                .map(Grid::try_clone)
                .transpose()?
                .into_iter()
                .for_each(|grid| wide.channels.set(channel, grid));
        }
        Ok(Some(wide))
    }

    /// What the locks keep of `raster`, with the beds that it had.
    pub(super) async fn locked_ground(&self, plan: &Plan<'_>, raster: Raster, progress: Progress) -> Result<Held> {
        let mut held = Held::default();
        for lock in plan.locks() {
            if let Some(wet) = self.held(lock, raster, plan, true, progress.clone()).await? {
                let area = held_area(lock, &self.document, raster);
                lock.ground(raster.origin).core().restore(held.terrain(raster.frame)?, area, &wet.terrain.heights)?;
            }
        }
        Ok(held)
    }
}
