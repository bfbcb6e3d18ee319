//! Which hollows hold natural lakes.

use super::catchments::{Catchments, NONE, Runoff, lowest_place};
use super::pond::{Pond, Zone};
use super::streams::Streams;
use super::{filling, line};
use crate::field::filled;
use crate::operations::prelude::*;

/// A river cuts its way out of a hollow that is shallower than this share of the `size`, or has fewer cells.
const LEAST_DEPTH: f32 = 0.012;
const FEWEST_CELLS: usize = 8;
/// The `lakes` setting spans so many halvings of that depth.
const DEPTH_HALVINGS: f32 = 5.0;
/// How far a lake's outlet has cut down, against that depth.
const INCISION: f32 = 0.3;
/// At full `lakes`, the share of its catchment that a lake can cover before it loses all its water to the air.
const WETTEST: f32 = 0.6;
/// A lake with no outlet changes what runs on from its hollow, so the rain is run off again, up to so many times.
const MOST_ROUNDS: usize = 3;

/// The cells that lie lower than the crest over which they drain.
pub struct Basin {
    crest: usize,
    pub spill: f32,
    pub cells: Vec<usize>,
}

pub fn basins(catchments: &Catchments, runoff: &Runoff, sea: f32) -> Result<Vec<Basin>> {
    let floors = &catchments.floors.values;
    let mut spills = Vec::from_iter(floors.iter().map(|floor| floor.max(sea)));
    // That of the basin that a cell lies in, or is the crest of.
    let mut numbers = filled(floors.len(), NONE)?;
    let mut basins = Vec::new();
    for cell in runoff.courses.order.iter().map(|&cell| cell as usize) {
        let below = runoff.courses.below[cell] as usize;
        if floors[cell] >= spills[below] {
            continue;
        }
        if numbers[below] == NONE {
            numbers[below] = basins.len() as u32;
            basins.push(Basin { crest: below, spill: spills[below], cells: Vec::new() });
        }
        spills[cell] = spills[below];
        numbers[cell] = numbers[below];
        basins[numbers[cell] as usize].cells.push(cell);
    }
    Ok(basins)
}

/// Adds the natural lakes to the `ponds` that were placed, and gives how the rain then runs.
pub fn fill(
    terrain: &Terrain,
    catchments: &mut Catchments,
    streams: &Streams,
    sea: f32,
    ponds: &mut Vec<Pond>,
) -> Result<Runoff> {
    let mut round = 1;
    loop {
        let runoff = catchments.run_off()?;
        let mut found = Vec::new();
        for basin in basins(catchments, &runoff, sea)? {
            let is_filled = |pond: &Pond| pond.springs(catchments).iter().any(|cell| basin.cells.contains(cell));
            if basin.cells.len() >= FEWEST_CELLS && !ponds.iter().chain(&found).any(is_filled) {
                found.extend(basin.lake(terrain, catchments, &runoff, streams)?);
            }
        }
        if round == MOST_ROUNDS || found.iter().all(|pond| pond.has_outlet) {
            ponds.extend(found);
            return Ok(runoff);
        }
        for pond in found.into_iter().filter(|pond| !pond.has_outlet) {
            pond.cells.iter().for_each(|&cell| catchments.is_land[cell] = false);
            ponds.push(pond);
        }
        round += 1;
    }
}

impl Basin {
    pub fn bottom(&self, catchments: &Catchments) -> usize {
        line::lowest_of(&catchments.floors, self.cells[0], self.cells.iter().copied())
    }

    fn lake(
        &self,
        terrain: &Terrain,
        catchments: &Catchments,
        runoff: &Runoff,
        streams: &Streams,
    ) -> Result<Option<Pond>> {
        let floors = &catchments.floors.values;
        let seed = self.bottom(catchments);
        let drained = runoff.drained.values[self.crest];
        let least_depth = LEAST_DEPTH * streams.size as f32 * libm::exp2f(DEPTH_HALVINGS * (0.5 - streams.lakes));
        // No river can cut through a road.
        let is_paved = catchments.is_paved(self.crest) && drained >= streams.least_river();
        let is_wanted =
            streams.lakes > 0.0 && drained >= streams.least_lake() && self.spill - floors[seed] > least_depth;
        if !(is_wanted || is_paved) {
            return Ok(None);
        }
        let mut level = if is_paved { self.spill } else { self.spill - INCISION * least_depth };
        let most_cells = (WETTEST * streams.lakes * drained / catchments.cell_size().powi(2)) as usize;
        let mut heights = Vec::from_iter(self.cells.iter().map(|&cell| floors[cell]).filter(|&floor| floor < level));
        let mut has_outlet = true;
        if !is_paved && heights.len() > most_cells.max(FEWEST_CELLS) {
            heights.sort_unstable_by(f32::total_cmp);
            // On a level floor, that height would leave no water at all.
            let balanced = heights[most_cells.max(FEWEST_CELLS)].max(floors[seed] + INCISION * least_depth);
            has_outlet = balanced > level - least_depth;
            level = if has_outlet { level } else { balanced };
        }
        let mut is_own = filled(floors.len(), false)?;
        self.cells.iter().flat_map(|&cell| catchments.images(cell)).for_each(|cell| is_own[cell] = true);
        // A cell's floor is its lowest ground, which may be no part of this water.
        let frame = terrain.frame();
        let is_wet = |sample: usize| {
            terrain.heights.values[sample] < level
                && is_own[line::nearest_sample(catchments.frame, line::place_of(frame, sample))]
        };
        let bottom = line::nearest_sample(frame, lowest_place(terrain, catchments.frame, seed));
        let cells = catchments.cells_of(frame, &filling::joined(frame, bottom, &is_wet)?)?;
        if cells.len() < FEWEST_CELLS {
            return Ok(None);
        }
        let zone = Zone::around(catchments, &cells)?;
        // It fills a little more than its basin, and rivers must know of that too.
        let is_filled =
            |sample: usize| terrain.heights.values[sample] < level && zone.holds(line::place_of(frame, sample));
        let cells = catchments.cells_of(frame, &filling::joined(frame, bottom, &is_filled)?)?;
        Ok(Some(Pond { id: None, level, seed, cells, zone, dug: None, has_outlet }))
    }
}
