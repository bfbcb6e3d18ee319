//! Makes water and ground agree, sample by sample, whatever the shaping has left.

use super::line::{self, Place};
use super::{Held, UNSET};
use crate::operations::prelude::*;
use crate::operations::repeat::Repeat;

/// In cells: how far above the water a bank is raised.
pub const LIP: f32 = 1e-3;
/// A place whose wet samples weigh less than this is not dug for.
const LEAST_WEIGHT: f32 = 0.2;

/// Gives each sample the least value of its copies.
pub fn symmetrize(grid: &mut Grid, frame: Frame, repeat: Option<Repeat>) -> Result<()> {
    let Some(area) = repeat.map(|repeat| repeat.area(frame)).filter(|area| !area.is_empty()) else { return Ok(()) };
    let own = grid.crop(area)?;
    let mut least = own.try_clone()?;
    for copy in Repeat::copies(repeat).skip(1) {
        least.zip(&copy.grid(&own)?, lanes::min);
    }
    grid.paste(&least, area.column, area.row);
    Ok(())
}

/// Cuts the sample nearest to a place `depth` under its water, if too little is wet there to be dredged.
pub fn breach(terrain: &mut Terrain, levels: &Grid, place: Place, depth: f32) {
    let frame = terrain.frame();
    let heights = &mut terrain.heights.values;
    let levels = &levels.values;
    let nearest = line::nearest_sample(frame, place);
    if heights[nearest] < levels[nearest] {
        return;
    }
    let is_wet = |&(sample, _): &(usize, f32)| levels[sample] != UNSET && heights[sample] < levels[sample];
    let wet: f32 = line::corners(frame, place).into_iter().filter(is_wet).map(|(_, weight)| weight).sum();
    if wet < LEAST_WEIGHT {
        heights[nearest] = levels[nearest] - depth;
    }
}

/// Raises each dry sample that lies lower than the water beside it. Where it is held, the water gives way instead.
pub fn seal(terrain: &mut Terrain, levels: &mut Grid, held: &Held, sea: f32) {
    let frame = terrain.frame();
    let heights = &mut terrain.heights.values;
    let levels = &mut levels.values;
    let mut wet = Vec::new();
    for (index, four) in levels.chunks(lanes::LANES).enumerate() {
        if lanes::load(four, 0).simd_gt(sea).any() {
            wet.extend((0..four.len()).map(|lane| index * lanes::LANES + lane).filter(|&sample| levels[sample] > sea));
        }
    }
    let mut waiting = if held.is_empty() { Vec::new() } else { wet.clone() };
    while let Some(sample) = waiting.pop() {
        let is_wall = |&other: &usize| held.holds(other) && heights[other] >= levels[other];
        let lowest =
            line::neighbors(frame, sample).filter(is_wall).map(|other| heights[other]).fold(f32::MAX, f32::min);
        if heights[sample] < levels[sample] && lowest < levels[sample] {
            levels[sample] = lowest.max(sea);
            if heights[sample] >= levels[sample] && held.holds(sample) {
                waiting.extend(line::neighbors(frame, sample));
            }
        }
    }
    let lip = LIP * frame.cell_size as f32;
    for &sample in &wet {
        let level = levels[sample];
        if heights[sample] >= level {
            continue;
        }
        line::neighbors(frame, sample).for_each(|other| {
            if heights[other] < level + lip && heights[other] >= levels[other] && !held.holds(other) {
                heights[other] = level + lip;
            }
        });
    }
}

/// Lowers the wet samples around a place until the ground there is no higher than `bed`.
pub fn dredge(terrain: &mut Terrain, levels: &Grid, held: &Held, place: Place, bed: f32) {
    let frame = terrain.frame();
    let heights = &mut terrain.heights.values;
    let is_open = |heights: &[f32], sample: usize| heights[sample] < levels.values[sample] && !held.holds(sample);
    let nearest = line::nearest_sample(frame, place);
    if is_open(heights, nearest) {
        heights[nearest] = heights[nearest].min(bed);
    }
    let corners = line::corners(frame, place);
    let excess: f32 = corners.iter().map(|&(sample, weight)| (heights[sample] - bed) * weight).sum();
    let open = corners.map(|(sample, weight)| if is_open(heights, sample) { weight } else { 0.0 });
    let total: f32 = open.iter().sum();
    if excess > 0.0 && total >= LEAST_WEIGHT {
        for (&(sample, _), weight) in corners.iter().zip(open) {
            heights[sample] -= if weight > 0.0 { excess / total } else { 0.0 };
        }
    }
}
