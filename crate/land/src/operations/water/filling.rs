//! Fills a lake on a terrain, and digs or dams what it must.

use std::collections::BinaryHeap;

use super::UNSET;
use super::catchments::lowest_place;
use super::line;
use super::pond::{Pit, Pond};
use crate::analysis::flood::entry;
use crate::field::footprint::{Footprint, distances};
use crate::field::{Region, filled};
use crate::operations::landform::courses::around;
use crate::operations::mask::{Polygon, Weights};
use crate::operations::prelude::*;

/// Rises for each metre: of a dam's sides, and of the ground that is cut back around a dug lake.
const DAM_SLOPE: f32 = 0.45;
const CUT_SLOPE: f32 = 0.5;
/// Against a dam's height: how far it stands above the water, and half the width of its crest.
const FREEBOARD: f32 = 0.04;
const CREST: f32 = 0.3;
/// A dam that is taller than this share of its lake's breadth is steeper, up to so many times, or it would bury the lake.
const TALL_DAM: f32 = 0.1;
const MOST_STEEPENING: f32 = 4.0;
/// A crest is never narrower than so many cells to each side.
const CREST_CELLS: f32 = 1.5;
/// In depths: how far from a dug lake's shore it is deepest, and how wide its beach is.
const SHELF: f32 = 7.0;
const BEACH: f32 = 1.0;
const BEACH_SLOPE: f32 = 0.12;

/// The samples that are joined to `seed`, sides or corners. `take` must accept each only once.
fn spread(frame: Frame, seed: usize, take: &mut dyn FnMut(usize) -> bool) -> Vec<usize> {
    let mut samples = Vec::from_iter(take(seed).then_some(seed));
    let mut reached = 0;
    while let Some(&sample) = samples.get(reached) {
        line::neighbors(frame, sample).filter(|&next| take(next)).for_each(|next| samples.push(next));
        reached += 1;
    }
    samples
}

/// Of some places, of which there is at least one.
pub fn bounds_of(places: &[[f64; 2]]) -> Region {
    places.iter().map(|&place| Region::between(place, place)).reduce(Region::union).expect("a place")
}

/// The samples that are joined to `seed` and pass a `test`.
pub fn joined(frame: Frame, seed: usize, test: &dyn Fn(usize) -> bool) -> Result<Vec<usize>> {
    let mut is_found = filled(frame.width * frame.height, false)?;
    Ok(spread(frame, seed, &mut |sample| test(sample) && !std::mem::replace(&mut is_found[sample], true)))
}

/// Gives the level at each sample, or [`UNSET`], and each pond's samples. `working` is the frame that they were planned on.
pub fn fill(ponds: &[Pond], terrain: &mut Terrain, working: Frame, sea: f32) -> Result<(Grid, Vec<Vec<usize>>)> {
    for (pond, pit) in ponds.iter().filter_map(|pond| Some(pond).zip(pond.dug.as_ref())) {
        pond.dig(terrain, pit)?;
    }
    let mut levels = Grid::level_at(terrain.heights.width, terrain.heights.height, UNSET)?;
    let mut samples = vec![Vec::new(); ponds.len()];
    // The higher of two covers the other, or is dammed off from it.
    let mut waiting = BinaryHeap::from_iter(ponds.iter().enumerate().map(|(index, pond)| entry(pond.level, index)));
    while let Some(index) = waiting.pop().map(|highest| highest as u32 as usize) {
        samples[index] = ponds[index].fill(terrain, working, &mut levels, sea);
    }
    Ok((levels, samples))
}

impl Pond {
    fn fill(&self, terrain: &mut Terrain, working: Frame, levels: &mut Grid, sea: f32) -> Vec<usize> {
        let frame = terrain.frame();
        let seed = line::nearest_sample(frame, lowest_place(terrain, working, self.seed));
        let heights = &terrain.heights.values;
        let mut leaks = Vec::new();
        let samples = spread(frame, seed, &mut |sample| {
            if levels.values[sample] != UNSET || heights[sample] >= self.level {
                return false;
            }
            let is_held =
                self.zone.holds(line::place_of(frame, sample)) && (self.dug.is_some() || heights[sample] >= sea);
            match is_held {
                true => levels.values[sample] = self.level,
                false => leaks.push(sample),
            }
            is_held
        });
        if leaks.is_empty() || samples.is_empty() {
            return samples;
        }
        let lacks = Vec::from_iter(leaks.iter().map(|&leak| self.level - heights[leak]));
        let height = lacks.iter().copied().fold(0.0, f32::max);
        let breadth = (samples.len() as f32).sqrt() * frame.cell_size as f32;
        let steepening = (height / (TALL_DAM * breadth)).clamp(1.0, MOST_STEEPENING);
        for (leak, lack) in leaks.into_iter().zip(lacks) {
            if terrain.heights.values[leak] < self.level {
                self.dam(terrain, leak, lack, FREEBOARD * height, steepening);
            }
        }
        // The dam has buried some of it, and may have cut some off.
        samples.iter().for_each(|&sample| levels.values[sample] = UNSET);
        let deepest = line::lowest_of(&terrain.heights, seed, samples.into_iter());
        spread(frame, deepest, &mut |sample| {
            let is_wet = levels.values[sample] == UNSET && terrain.heights.values[sample] < self.level;
            if is_wet {
                levels.values[sample] = self.level;
            }
            is_wet
        })
    }

    /// Raises a mound over a sample that `lack`s so many metres.
    fn dam(&self, terrain: &mut Terrain, sample: usize, lack: f32, freeboard: f32, steepening: f32) {
        let frame = terrain.frame();
        let crest = (CREST * lack / (steepening * steepening)).max(CREST_CELLS * frame.cell_size as f32);
        let slope = DAM_SLOPE * steepening;
        let radius = crest + 2.0 * (lack + freeboard) / slope;
        around(&mut terrain.heights, frame, line::place_of(frame, sample), radius, |squared, ground| {
            let away = squared.sqrt();
            let fall = slope * lanes::max(away - crest, f32x4::ZERO) + super::beds::brink(away, radius);
            lanes::max(ground, (self.level + freeboard) - fall)
        });
    }

    fn dig(&self, terrain: &mut Terrain, &Pit { ref outline, depth, tilt }: &Pit) -> Result<()> {
        let frame = terrain.frame();
        let farthest = outline.iter().map(|&[x, y]| (terrain.height_at(x, y) - self.level).abs()).fold(0.0, f32::max);
        let crest = (BEACH * depth).max(2.0 * CREST_CELLS * frame.cell_size as f32);
        let reach = (2.0 * crest + 2.5 * farthest / DAM_SLOPE).min(frame.extent() as f32);
        let bounds = bounds_of(outline).grown(reach.into());
        let area = frame.covering(bounds.corner(), bounds.far_corner());
        let sides = Vec::from_iter(Footprint::along(outline, 0.0));
        let limit = reach.max(SHELF * depth);
        if area.is_empty() {
            return Ok(());
        }
        let Some(away) = distances(&sides, frame, area, limit.into())? else { return Ok(()) };
        let points = outline[1..].iter().map(|&[x, y]| Point { x, y, elevation: 0.0 }).collect();
        let inside: Weights = Polygon { points, softness: 0.0, wander: None }.weights(frame, area, 0.0, None)?;
        let shelf = (SHELF * depth).min(0.35 * bounds.grown(-f64::from(reach)).extent() as f32).max(1e-20);
        terrain.heights.each_row_of(area, &|row, heights| {
            lanes::update(heights, |column, ground| {
                let away = away.lanes(column, row);
                let within = lanes::saturate(away / shelf);
                let floor = self.level - depth * within * (2.0 - within);
                let beach = BEACH_SLOPE * lanes::min(away, splat(crest));
                let beyond = lanes::max(away - crest, f32x4::ZERO);
                let brink = super::beds::brink(away, reach);
                let highest = self.level + beach + (CUT_SLOPE + 1.6 * tilt) * beyond + brink;
                let lowest = self.level + 0.25 * beach - (DAM_SLOPE + tilt) * beyond - brink;
                let shore = lanes::min(lanes::max(ground, lowest), highest);
                // The dam's inner side runs on down under the water.
                let bed = lanes::min(lanes::max(ground, self.level - DAM_SLOPE * away - brink), floor);
                inside.lanes(column, row).simd_gt(0.5).select(bed, shore)
            });
        });
        Ok(())
    }
}
