//! Where the cliffs and the beaches go. Lengths are in coves.

use super::super::weather::{Patterns, between};
use super::super::working_frame;
use super::Shore;
use crate::analysis::distance;
use crate::analysis::slope::gradient;
use crate::field::resample::{self, Inset, Interpolation};
use crate::field::{Channel, Raster, gaussian, window};
use crate::operations::generate::noise::{Basis, Noise};
use crate::operations::prelude::*;

/// No cliff and no beach lies farther than these from the foot.
pub const INLAND: f32 = 1.2;
pub const OFFSHORE: f32 = 2.0;
/// The plan's cell, and its greatest size.
const CELL: f64 = 0.07;
const LARGEST: usize = 513;
/// The water within these makes a headland, and an open sea.
const NEARBY: f64 = 1.3;
const FETCH: f64 = 6.0;
/// The soft rock of a bay is cut back up to so many times the usual way.
const MOST_RETREAT: f32 = 3.0;
/// Waves smooth a beach's line over this length.
const SWEEP: f64 = 0.3;
/// The share of the way to the water's edge at which a cut is decided.
const TOWARD_COAST: f64 = 0.6;

pub struct Plan {
    frame: Frame,
    /// Coves inland of the cliffs' foot.
    pub foot: Grid,
    /// Coves inland of the beaches' waterline.
    pub waterline: Grid,
    /// From 0 in shelter to 1 where there are cliffs.
    pub exposure: Grid,
}

impl Plan {
    /// Gives none for a map without a coast.
    pub fn new(shore: &Shore, terrain: &Terrain, sea: f32, patterns: Patterns) -> Result<Option<Self>> {
        let frame = working_frame(terrain.frame(), CELL * shore.cove_size, LARGEST);
        let patterns = Patterns { frame, ..patterns };
        let cove = shore.cove_size / frame.cell_size;
        let ground = resample::linear(&terrain.heights, frame.width, frame.height)?;
        let mut water = ground.try_clone()?;
        water.map(|height| height.simd_le(sea) & splat(1.0));
        if water.level().is_some() {
            return Ok(None);
        }
        let inland = inland(&water, cove)?;
        let exposure = exposure(shore, &water, &inland, patterns)?;
        let hardness = match terrain.channels.get(Channel::HARDNESS) {
            Some(hardness) => gaussian::blurred(&Channel::HARDNESS.resampled(hardness, frame)?, 0.1 * cove)?,
            None => Grid::level_at(frame.width, frame.height, 0.5)?,
        };
        let retreat = (shore.retreat / shore.cove_size).min(100.0) as f32;
        let bite = retreat.min(0.45);
        let bays = patterns.over(frame.whole(), 1, 3.0 * shore.cove_size, 2)?;
        // Each point of a cellular noise bites a round cove, and leaves sharp points between it and the next.
        let coves = Noise {
            basis: Basis::Cellular,
            warp: 0.2 * shore.cove_size as f32,
            ..patterns.noise(2, shore.cove_size, 1)
        };
        let mut cut = coves.over(frame, frame.whole())?;
        cut.update(|column, row, coves| {
            let at = |grid: &Grid| grid.lanes(column, row);
            retreat * (1.0 + 0.6 * at(&bays)) * (1.7 - 1.4 * at(&hardness)) - 1.1 * bite * coves
        });
        let mut foot = seen_from_coast(&cut, &inland, cove)?;
        foot.update(|column, row, cut| inland.lanes(column, row) - exposure.lanes(column, row) * cut);
        let mut depth = ground;
        depth.map(|height| lanes::clamp((sea - height) / shore.cove_size as f32, 0.0, 1.0));
        gaussian::blur(&mut depth, SWEEP * cove)?;
        let width = (shore.beach_width / shore.cove_size).min(1.0) as f32;
        let mut waterline = gaussian::blurred(&foot, SWEEP * cove)?;
        waterline.update(|column, row, inland| {
            let at = |grid: &Grid| grid.lanes(column, row);
            // Sand is lost down a steep sea floor.
            let lost = 0.5 * between(at(&depth), 0.025, 0.13);
            inland + width * (0.6 + 0.35 * at(&bays) - at(&exposure)) - lost
        });
        Ok(Some(Self { frame, foot, waterline, exposure }))
    }

    /// The same on a tile of the map `outer`, if the coast may touch it.
    pub fn over(&self, shore: &Shore, outer: Frame, tile: Raster) -> Result<Option<Self>> {
        let coarse = self.frame;
        let region = tile.region();
        let slack = 3.0 * coarse.cell_size;
        let far_corner = [region.x + region.width + slack, region.y + region.height + slack];
        let [least, most] = self.foot.range_in(coarse.covering([region.x - slack, region.y - slack], far_corner));
        let farthest_cut = MOST_RETREAT * (shore.retreat / shore.cove_size) as f32;
        if least > INLAND || most < -OFFSHORE - farthest_cut {
            return Ok(None);
        }
        let inset = Inset { frame: tile.frame, origin: tile.origin, outer: outer.far_corner() };
        Ok(Some(Self {
            frame: tile.frame,
            foot: inset.read(&self.foot, Interpolation::Cubic)?,
            waterline: inset.read(&self.waterline, Interpolation::Cubic)?,
            exposure: inset.read(&self.exposure, Interpolation::Linear)?,
        }))
    }
}

/// The distance from the water's edge, which is negative at sea.
fn inland(water: &Grid, cove: f64) -> Result<Grid> {
    let mut inland = water.try_clone()?;
    let mut offshore = water.try_clone()?;
    offshore.map(|water| 1.0 - water);
    distance::to_marked(&mut inland);
    distance::to_marked(&mut offshore);
    inland.zip(&offshore, |inland, offshore| inland.simd_gt(0.0).select(inland - 0.5, 0.5 - offshore) / cove as f32);
    gaussian::blur(&mut inland, 1.2)?;
    Ok(inland)
}

/// Reads `grid` nearer to the water's edge. Cuts then deepen from the sea, and seldom open as pits behind the cliffs.
fn seen_from_coast(grid: &Grid, inland: &Grid, cove: f64) -> Result<Grid> {
    let mut seen = gaussian::blurred(inland, SWEEP * cove)?;
    window::update(&mut seen, |column, row, window| {
        let [east, north] = gradient(window, 1.0 / cove);
        let cells = inland.lanes(column, row) * (TOWARD_COAST * cove) as f32;
        grid.linear(lanes::counting(column) - east * cells, row as f32 + north * cells)
    });
    Ok(seen)
}

fn exposure(shore: &Shore, water: &Grid, inland: &Grid, patterns: Patterns) -> Result<Grid> {
    let cove = shore.cove_size / patterns.cell();
    let nearby = gaussian::blurred(water, NEARBY * cove)?;
    let open = gaussian::blurred(water, FETCH * cove)?;
    let mut edge = inland.try_clone()?;
    let band = (1.0 / cove).max(0.15) as f32;
    edge.map(|inland| {
        let away = inland / band;
        1.0 / (1.0 + away * away * away * away)
    });
    let mut exposure = patterns.over(water.whole(), 0, 5.0 * shore.cove_size, 2)?;
    exposure.update(|column, row, luck| {
        let at = |grid: &Grid| grid.lanes(column, row);
        let enclosed = lanes::max(0.4 - at(&open), splat(0.0));
        let reached = at(&nearby) - 1.5 * enclosed + 0.1 * luck + 0.6 * (shore.waves - 0.5);
        between(reached, 0.4, 0.6) * at(&edge) * (10.0 * shore.waves).min(1.0)
    });
    // It is measured at the water's edge, and carried from there to both sides.
    gaussian::blur(&mut exposure, 0.5 * cove)?;
    gaussian::blur(&mut edge, 0.5 * cove)?;
    exposure.zip(&edge, |sum, weight| lanes::saturate(sum / lanes::max(weight, splat(1e-20))));
    Ok(exposure)
}
