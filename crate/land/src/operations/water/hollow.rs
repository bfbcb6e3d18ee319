//! Finds the hollow that a place lies in or above.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Sources;
use super::basins::Basin;
use super::catchments::{Catchments, Runoff, lowest_place};
use super::filling::bounds_of;
use super::line::{self, Place};
use crate::analysis::flood::entry;
use crate::field::filled;
use crate::operations::prelude::*;

/// Against a lake's radius: the least depth of a hollow, and how far downstream one is looked for.
const LEAST_DEPTH: f32 = 0.02;
const FARTHEST: f32 = 4.0;

pub struct Hollow {
    /// Its lowest sample.
    pub bottom: usize,
    /// The height at which it overflows.
    pub spill: f32,
}

pub struct Hollows<'a> {
    pub terrain: &'a Terrain,
    pub catchments: &'a Catchments,
    pub runoff: Runoff,
    pub basins: Vec<Basin>,
    pub sea: f32,
}

impl Hollows<'_> {
    /// From a mere dent in a slope, the water runs on to the next.
    pub fn below(&self, place: Place, radius: f32) -> Result<Option<Hollow>> {
        let Self { terrain, catchments, .. } = *self;
        let flow = &self.runoff.courses;
        let is_near = |cell: usize| line::distance(catchments.place(cell), place) < FARTHEST * radius;
        let way = flow.downstream(line::nearest_sample(catchments.frame, place));
        let mut bottoms = filled(flow.below.len(), None)?;
        for basin in &self.basins {
            let bottom = basin.bottom(catchments);
            if basin.spill - catchments.floors.values[bottom] > LEAST_DEPTH * radius {
                basin.cells.iter().for_each(|&cell| bottoms[cell] = Some(bottom));
            }
        }
        let found = way.take_while(|&cell| is_near(cell) && !flow.is_outlet(cell)).find_map(|cell| bottoms[cell]);
        // The working grid misses a hollow of a few cells, or one with a thin rim.
        let bottom = match found {
            Some(cell) => line::nearest_sample(terrain.frame(), lowest_place(terrain, catchments.frame, cell)),
            None => self.descend(place, radius),
        };
        let spill = spill(terrain, bottom, self.sea)?;
        Ok((spill - terrain.heights.values[bottom] > LEAST_DEPTH * radius).then_some(Hollow { bottom, spill }))
    }

    /// The sample that a walk down from a place stops at, within `radius` of it.
    pub fn descend(&self, place: Place, radius: f32) -> usize {
        let frame = self.terrain.frame();
        let is_near = |sample: &usize| line::distance(line::place_of(frame, *sample), place) < radius;
        let mut own = line::nearest_sample(frame, place);
        loop {
            let lowest = line::lowest_of(&self.terrain.heights, own, line::neighbors(frame, own).filter(is_near));
            if lowest == std::mem::replace(&mut own, lowest) {
                return own;
            }
        }
    }
}

/// The highest ground on the lowest way from a sample to the border or the sea.
fn spill(terrain: &Terrain, start: usize, sea: f32) -> Result<f32> {
    let frame = terrain.frame();
    let heights = &terrain.heights.values;
    let mut is_seen = filled(heights.len(), false)?;
    let mut waiting = BinaryHeap::from([Reverse(entry(heights[start], start))]);
    let mut spill = heights[start];
    while let Some(Reverse(next)) = waiting.pop() {
        let sample = next as u32 as usize;
        spill = spill.max(heights[sample]);
        if heights[sample] < sea || frame.is_on_border(sample) {
            break;
        }
        for other in line::neighbors(frame, sample).filter(|&other| !std::mem::replace(&mut is_seen[other], true)) {
            waiting.push(Reverse(entry(heights[other], other)));
        }
    }
    Ok(spill)
}

impl Sources {
    /// The level of the lake that will cover a place. A natural one counts only if it is deeper there than `depth`.
    pub fn lake_over(&self, terrain: &Terrain, place: Place, depth: f32) -> Result<Option<f32>> {
        let are_natural = self.streams.as_ref().is_some_and(|streams| streams.lakes > 0.0);
        let ground = line::ground_at(terrain, place);
        if (!are_natural && self.lakes.is_empty()) || ground < self.sea() {
            return Ok(None);
        }
        let spill_from = |place: Place| spill(terrain, line::nearest_sample(terrain.frame(), place), self.sea());
        let own = spill_from(place)?;
        if own <= ground {
            return Ok(None);
        }
        for (_, lake) in &self.lakes {
            // Places that spill at just the same height lie in one hollow.
            if spill_from(bounds_of(&lake.places()).center().map(|metres| metres as f32))? == own {
                // One that is dug stands no higher than its shore, however deep the hollow around it.
                let shore = lake.outline.iter().flatten().map(|corner| terrain.height_at(corner.x, corner.y));
                let level = lake.level.or(shore.reduce(f32::min)).map_or(own, |level| level.min(own));
                return Ok(Some(level).filter(|&level| level > ground));
            }
        }
        Ok((are_natural && own - ground > depth).then_some(own))
    }
}
