//! Settles the level and the reach of a lake that was placed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::catchments::{Catchments, Runoff};
use super::lake::Lake;
use super::line::{self, Place};
use super::meanders::Pattern;
use super::pond::{Pond, Zone};
use crate::analysis::flood::entry;
use crate::field::filled;
use crate::operations::mask::is_inside;
use crate::operations::prelude::*;

/// Ground is a hollow if it holds water this deep, against the radius.
const LEAST_HOLLOW: f32 = 0.02;
/// A lake that fills its hollow stays this share of its depth below the rim.
const FREEBOARD: f32 = 0.01;
/// The depth of a dammed lake with no level, against the radius, and of a dug one, against its breadth.
const DAMMED_DEPTH: f32 = 0.1;
const DUG_DEPTH: f64 = 0.05;
/// How far a dam strays from its circle, against the radius.
const STRAYING: f32 = 0.2;
/// The share of a dug lake's shore that lies lower than its automatic level.
const LOW_SHORE: f32 = 0.1;
/// Each round cuts every corner of an outline, until it has about so many.
const SMOOTH_CORNERS: usize = 96;

pub struct Placing<'a> {
    pub terrain: &'a Terrain,
    pub runoff: &'a Runoff,
    pub pattern: &'a Pattern,
    pub sea: f32,
}

/// A lake, its working cells, and what its owner should be told.
type Placed = (Option<(Pond, Vec<usize>)>, Option<String>);

fn refused(reason: String) -> Result<Placed> {
    Ok((None, Some(reason)))
}

impl Placing<'_> {
    /// Gives the lake and any warning, and makes the working grid hold it.
    pub fn place(&self, catchments: &mut Catchments, id: usize, lake: &Lake) -> Result<(Option<Pond>, Option<String>)> {
        let (found, warning) =
            if lake.outline.is_some() { self.dug(catchments, lake)? } else { self.filled(catchments, lake)? };
        let Some((pond, cells)) = found else { return Ok((None, warning)) };
        if pond.level <= self.sea {
            return Ok((None, Some(format!("its level of {:.1} m is not above the sea", pond.level))));
        }
        let step = 0.01 * catchments.cell_size();
        let mut is_wet = filled(catchments.is_land.len(), false)?;
        cells.iter().for_each(|&cell| is_wet[cell] = true);
        for &cell in &cells {
            catchments.set_floor(cell, catchments.floors.values[cell].min(pond.level - step));
            catchments.is_land[cell] &= pond.has_outlet;
            for shore in line::neighbors(catchments.frame, cell).filter(|&shore| !is_wet[shore]) {
                // A dam is lowest, and so spills, where the ground beneath it is.
                let lack = pond.level - catchments.floors.values[shore];
                if lack > 0.0 {
                    catchments.set_floor(shore, pond.level + step * step / (step + 0.01 * lack));
                }
            }
        }
        Ok((Some(Pond { id: Some(id), ..pond }), warning))
    }

    fn filled(&self, catchments: &Catchments, lake: &Lake) -> Result<Placed> {
        let frame = self.terrain.frame();
        let [east, south] = frame.far_corner();
        if !((0.0..=east).contains(&lake.x) && (0.0..=south).contains(&lake.y)) {
            return Ok((None, None));
        }
        let heights = &self.terrain.heights.values;
        let place = [lake.x as f32, lake.y as f32];
        let radius = (lake.radius as f32).clamp(2.0 * catchments.cell_size(), 2.0 * frame.extent() as f32);
        let (bottom, spill) = self.hollow(place, radius)?;
        let is_hollow = spill - heights[bottom] > LEAST_HOLLOW * radius;
        let brim = spill - FREEBOARD * (spill - heights[bottom]);
        let usual = if is_hollow { brim } else { line::ground_at(self.terrain, place) + DAMMED_DEPTH * radius };
        let asked = lake.level.unwrap_or(usual);
        let is_dammed = asked > spill && (lake.dam || !is_hollow);
        let level = if is_dammed || asked <= spill { asked } else { brim };

        let is_behind_dam = if is_dammed { Some(self.behind_dam(catchments, place, radius)?) } else { None };
        let cell_of = |sample: usize| line::nearest_sample(catchments.frame, line::place_of(frame, sample));
        let is_open = |sample: usize| is_behind_dam.as_ref().is_none_or(|is_behind| is_behind[cell_of(sample)]);
        let start = if is_dammed { self.descend(place, 0.5 * radius) } else { bottom };
        let mut is_found = filled(heights.len(), false)?;
        let samples = super::filling::spread(frame, start, &mut |sample| {
            heights[sample] < level && is_open(sample) && !std::mem::replace(&mut is_found[sample], true)
        });
        if samples.is_empty() {
            return refused(format!(
                "the ground there lies above its level of {level:.1} m: raise that, or dig an outline"
            ));
        }
        let mut is_listed = filled(catchments.is_land.len(), false)?;
        let cells = samples.into_iter().map(cell_of);
        let cells = Vec::from_iter(cells.filter(|&cell| !std::mem::replace(&mut is_listed[cell], true)));
        let warning = match (is_dammed, level < asked) {
            (true, _) => Some(format!("the ground cannot hold a level of {level:.1} m, so the lake is dammed")),
            (_, true) => {
                Some(format!("the ground cannot hold a level of {asked:.1} m, so it is lowered to {level:.1} m"))
            }
            _ => None,
        };
        let zone = Zone::around(catchments, &cells)?;
        let pond = Pond { id: None, level, seed: cells[0], zone, dug: None, has_outlet: lake.outlet };
        Ok((Some((pond, cells)), warning))
    }

    /// The sample that a walk down from a place stops at, within `radius` of it.
    fn descend(&self, place: Place, radius: f32) -> usize {
        let frame = self.terrain.frame();
        let heights = &self.terrain.heights.values;
        let mut own = line::nearest_sample(frame, place);
        loop {
            let near =
                line::neighbors(frame, own).filter(|&next| line::distance(line::place_of(frame, next), place) < radius);
            let lowest = near.fold(own, |low, next| if heights[next] < heights[low] { next } else { low });
            if lowest == std::mem::replace(&mut own, lowest) {
                return own;
            }
        }
    }

    /// The bottom of the hollow that a place lies in or above, and the level at which that spills to the border or the sea.
    fn hollow(&self, place: Place, radius: f32) -> Result<(usize, f32)> {
        let frame = self.terrain.frame();
        let heights = &self.terrain.heights.values;
        let start = self.descend(place, f32::MAX);
        let mut is_seen = filled(heights.len(), false)?;
        let mut waiting = BinaryHeap::from([Reverse(entry(heights[start], start))]);
        let mut spill = heights[start];
        let mut lowest = start;
        let mut bottom = start;
        let mut has_left = false;
        while let Some(Reverse(next)) = waiting.pop() {
            let sample = next as u32 as usize;
            if heights[sample] > spill {
                spill = heights[sample];
                bottom = lowest;
            }
            // From a mere dent in a slope, the water runs on into the hollow below.
            if !has_left
                && heights[sample] < heights[start] - LEAST_HOLLOW * radius
                && spill - heights[bottom] < LEAST_HOLLOW * radius
            {
                spill = heights[sample];
                bottom = sample;
            }
            has_left |= line::distance(line::place_of(frame, sample), place) > 4.0 * radius;
            lowest = if heights[sample] < heights[lowest] { sample } else { lowest };
            if heights[sample] < self.sea || line::neighbors(frame, sample).count() < 8 {
                break;
            }
            for other in line::neighbors(frame, sample).filter(|&other| !std::mem::replace(&mut is_seen[other], true)) {
                waiting.push(Reverse(entry(heights[other], other)));
            }
        }
        // One far down the valley is not the hollow that was meant.
        let own = line::ground_at(self.terrain, place);
        let is_far = line::distance(line::place_of(frame, bottom), place) > 4.0 * radius && own > spill;
        Ok(if is_far { (self.descend(place, 0.5 * radius), f32::MIN) } else { (bottom, spill) })
    }

    /// Whether each cell lies within about `radius` of a place, or drains through there.
    fn behind_dam(&self, catchments: &Catchments, place: Place, radius: f32) -> Result<Vec<bool>> {
        let is_within = |cell: usize| {
            let own = catchments.place(cell);
            let away = line::distance(own, place) / radius;
            away < 1.0 + 2.0 * STRAYING && away < 1.0 + STRAYING * self.pattern.at(own, radius, false)
        };
        let mut is_behind = Vec::from_iter((0..catchments.is_land.len()).map(is_within));
        for cell in self.runoff.courses.order.iter().map(|&cell| cell as usize) {
            let below = self.runoff.courses.below[cell] as usize;
            // Across a plain, all that drains through it may lie lower than the lake.
            let rise = catchments.floors.values[cell] - catchments.floors.values[below];
            is_behind[cell] |=
                is_behind[below] && (rise > 0.002 * catchments.cell_size() || !self.is_flat(catchments, cell));
        }
        Ok(is_behind)
    }

    fn is_flat(&self, catchments: &Catchments, cell: usize) -> bool {
        let floors = &catchments.floors.values;
        line::neighbors(catchments.frame, cell)
            .all(|other| (floors[other] - floors[cell]).abs() < 0.02 * catchments.cell_size())
    }

    fn dug(&self, catchments: &Catchments, lake: &Lake) -> Result<Placed> {
        let outline = rounded(lake.places());
        let frame = catchments.frame;
        let bounds =
            outline.iter().map(|&at| crate::field::Region::between(at, at)).reduce(crate::field::Region::union);
        let bounds = bounds.expect("three corners");
        let area = frame.covering(bounds.corner(), bounds.far_corner());
        let all = area.rows().flat_map(|row| area.columns().map(move |column| row * frame.width + column));
        let mut cells = Vec::from_iter(all.filter(|&cell| is_inside(&outline, catchments.place(cell).map(f64::from))));
        if !bounds.meets(crate::field::Region::of(frame)) {
            return Ok((None, None));
        }
        let middle = line::nearest_sample(frame, bounds.center().map(|metres| metres as f32));
        let seed = if cells.is_empty() || cells.contains(&middle) { middle } else { cells[cells.len() / 2] };
        let breadth = (cells.len().max(1) as f64).sqrt() * frame.cell_size;
        cells.extend(cells.is_empty().then_some(seed));

        let mut shore = Vec::from_iter(outline.iter().map(|&[x, y]| self.terrain.height_at(x, y)));
        shore.sort_unstable_by(f32::total_cmp);
        let depth = lake.depth.unwrap_or(DUG_DEPTH * breadth) as f32;
        let level = lake.level.unwrap_or(shore[(LOW_SHORE * shore.len() as f32) as usize] - FREEBOARD * depth);
        let lack = level - shore[0];
        let warning = (lake.level.is_some() && lack > FREEBOARD * depth).then(|| {
            format!("the ground cannot hold a level of {level:.1} m, so the lake is dammed by up to {lack:.1} m")
        });
        let zone = Zone::around(catchments, &cells)?;
        let pond = Pond { id: None, level, seed, zone, dug: Some((outline, depth)), has_outlet: lake.outlet };
        Ok((Some((pond, cells)), warning))
    }
}

/// A smooth, closed line inside some corners (Chaikin 1974).
fn rounded(mut corners: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
    // The first cut is small, so that a square stays near its corners.
    let mut cut = 0.15;
    while corners.len() < SMOOTH_CORNERS {
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        let along = |from: &[f64; 2], to: &[f64; 2], share: f64| {
            [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]))
        };
        corners = sides.flat_map(|(from, to)| [along(from, to, cut), along(from, to, 1.0 - cut)]).collect();
        cut = 0.25;
    }
    corners.push(corners[0]);
    corners
}
