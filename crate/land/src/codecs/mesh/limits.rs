//! Where a mesh must keep close to the ground, or it would bury what lies on it and move the shores.

use crate::field::footprint::{Footprint, distances};
use crate::field::window::{self, Window};
use crate::materials::{LandCover, Overview};
use crate::operations::mask::{Landmark, Surroundings};
use crate::operations::prelude::*;

/// In metres: just less than a road's mesh lies above the ground.
const CLOSEST: f32 = 0.05;
/// In cells. It takes in every corner of a cell that a footprint touches.
const MARGIN: f64 = 1.42;
/// Ground may stray by this share of its height above or below the water beside it.
const SHORE_SHARE: f32 = 0.5;

/// For each sample, the metres by which a mesh may miss it.
pub fn limits(terrain: &Terrain, cover: &LandCover, overview: &Overview) -> Result<Grid> {
    let frame = terrain.frame();
    let sea = splat(cover.scenery.sea_level);
    let lakes = &overview.levels;
    let levels = Grid::from_lanes(frame.width, frame.height, |column, row| {
        lanes::max(lakes.from(column, row, frame.cell_size), sea)
    });
    let highest = |around: Window<3>| around.into_iter().flatten().fold(sea, lanes::max);
    let mut limits = window::map(&levels?, frame.whole(), highest)?;
    limits.zip(&terrain.heights, |level, ground| lanes::max(SHORE_SHARE * (ground - level).abs(), splat(CLOSEST)));

    let spots = cover.scenery.markers.iter().map(|marker| [marker.x, marker.y]);
    let mut footprints = Vec::from_iter(spots.map(|place| Footprint::Segment { ends: [place; 2], width: 0.0 }));
    for landmark in [Landmark::Road, Landmark::Pad, Landmark::River] {
        footprints.extend(cover.footprints(landmark));
    }
    let margin = MARGIN * frame.cell_size;
    if let Some(away) = distances(&footprints, frame, frame.whole(), margin)? {
        limits.zip(&away, |limit, away| away.simd_lt(margin as f32).select(splat(CLOSEST), limit));
    }
    Ok(limits)
}
