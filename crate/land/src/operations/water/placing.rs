//! Settles the level and the reach of a lake that was placed: it fills a hollow, is dammed, or is dug.

use std::f32::consts::TAU;

use super::basins::basins;
use super::catchments::Catchments;
use super::filling::{self, bounds_of, joined};
use super::hollow::{Hollow, Hollows};
use super::lake::Lake;
use super::line::{self, Place};
use super::meanders::Pattern;
use super::pond::{Pit, Pond, Zone};
use crate::field::Region;
use crate::operations::mask::is_inside;
use crate::operations::prelude::*;

/// A lake that fills its hollow stays this share of its depth below the rim.
const FREEBOARD: f32 = 0.01;
/// The depth of a dammed lake with no level, against the radius, and of a dug one, against its breadth.
const DAMMED_DEPTH: f32 = 0.1;
const DUG_DEPTH: f32 = 0.05;
/// The most of its height above the sea that a lake is dug.
const DEEPEST: f32 = 0.9;
/// How far a dam or a tarn's shore strays from its circle, against the radius.
const STRAYING: f32 = 0.2;
/// Where the ground falls by more than this share of the radius toward a dam, a tarn is dug instead.
const STEEPEST: f32 = 0.22;
/// A tarn's radius against a dam's, and the fall across it that it is squeezed for, against its own.
const TARN: f32 = 0.6;
const TARN_FALL: f32 = 0.25;
const TARN_CORNERS: usize = 12;
/// Ground is a plain if it rises by less for each metre than the first along its drainage, and the second across.
const PLAIN: [f32; 2] = [0.002, 0.02];
/// The share of a dug lake's shore that lies lower than its automatic level.
const LOW_SHORE: f32 = 0.1;
/// Each round cuts every corner of an outline, until it has about so many.
const SMOOTH_CORNERS: usize = 96;

pub struct Placing<'a> {
    hollows: Hollows<'a>,
    pattern: &'a Pattern,
}

/// A lake, if there is one, and what its owner should be told.
type Placed = (Option<Pond>, Option<String>);

impl<'a> Placing<'a> {
    pub fn new(terrain: &'a Terrain, catchments: &'a Catchments, pattern: &'a Pattern, sea: f32) -> Result<Self> {
        let runoff = catchments.run_off()?;
        let basins = basins(catchments, &runoff, sea)?;
        Ok(Self { hollows: Hollows { terrain, catchments, runoff, basins, sea }, pattern })
    }

    /// Gives those that hold water, and builds their dams and shores on `ground`, which is a copy of the terrain.
    pub fn place(
        &self,
        lakes: &[(usize, Lake)],
        ground: &mut Terrain,
        warnings: &mut Vec<(usize, String)>,
    ) -> Result<Vec<Pond>> {
        let Hollows { catchments, sea, .. } = self.hollows;
        let frame = ground.frame();
        let mut planned = Vec::new();
        let mut told = Vec::new();
        for (id, lake) in lakes.iter().filter(|(_, lake)| bounds_of(&lake.places()).meets(Region::of(frame))) {
            match if lake.outline.is_some() { self.dug(lake, lake.places())? } else { self.filled(lake)? } {
                (Some(pond), _) if pond.level <= sea => {
                    warnings.push((*id, format!("its level of {:.1} m is not above the sea", pond.level)));
                }
                (Some(pond), warning) => {
                    planned.push(Pond { id: Some(*id), ..pond });
                    told.push((*id, warning));
                }
                (None, warning) => warnings.extend(warning.map(|message| (*id, message))),
            }
        }
        let (_, samples) = filling::fill(&planned, ground, catchments.frame, sea)?;
        let mut ponds = Vec::new();
        for ((pond, samples), (id, mut warning)) in planned.into_iter().zip(samples).zip(told) {
            let cells = catchments.cells_of(frame, &samples)?;
            match cells.first() {
                Some(&seed) => ponds.push(Pond { seed, cells, ..pond }),
                None => warning = Some("another lake or a dam covers its place, so it holds no water".into()),
            }
            warnings.extend(warning.map(|message| (id, message)));
        }
        Ok(ponds)
    }

    fn pond(&self, lake: &Lake, level: f32, cells: Vec<usize>, dug: Option<Pit>) -> Result<Option<Pond>> {
        let zone = Zone::around(self.hollows.catchments, &cells)?;
        Ok(Some(Pond { id: None, level, seed: cells[0], cells, zone, dug, has_outlet: lake.outlet }))
    }

    fn filled(&self, lake: &Lake) -> Result<Placed> {
        let Hollows { terrain, catchments, .. } = self.hollows;
        let place = [lake.x as f32, lake.y as f32];
        let radius = (lake.radius as f32).clamp(2.0 * catchments.cell_size(), 2.0 * terrain.frame().extent() as f32);
        let Some(Hollow { bottom, spill }) = self.hollows.below(place, radius)? else {
            return self.dammed(lake, place, radius);
        };
        let heights = &terrain.heights.values;
        let brim = spill - FREEBOARD * (spill - heights[bottom]);
        let asked = lake.level.unwrap_or(brim);
        if asked > spill && lake.dam {
            return self.dammed(lake, place, radius);
        }
        let level = if asked > spill { brim } else { asked };
        let nearest = self.hollows.descend(place, f32::MAX);
        // A wide hollow has many floors, and a low level fills only the nearest.
        let start = if heights[nearest] < level && line::ground_at(terrain, place) < spill { nearest } else { bottom };
        let warning = format!("the ground cannot hold a level of {asked:.1} m, so it is lowered to {level:.1} m");
        self.flooded(lake, level, start, &|_| true, (level < asked).then_some(warning))
    }

    fn dammed(&self, lake: &Lake, place: Place, radius: f32) -> Result<Placed> {
        let Hollows { terrain, catchments, .. } = self.hollows;
        let ground = line::ground_at(terrain, place);
        let is_within = |cell: usize| {
            let own = catchments.place(cell);
            let away = line::distance(own, place) / radius;
            away < 1.0 + 2.0 * STRAYING && away < 1.0 + STRAYING * self.pattern.at(own, radius, false)
        };
        let mut is_behind = Vec::from_iter((0..catchments.is_land.len()).map(is_within));
        let floors = catchments.floors.values.iter().zip(&is_behind).filter(|(_, is_within)| **is_within);
        let lowest = floors.fold(ground, |lowest, (&floor, _)| lowest.min(floor));
        // A tarn that was raised far above its place would stand on a mound.
        let is_raised = lake.level.is_some_and(|level| level - ground > 0.5 * STEEPEST * radius);
        if !(lake.dam || is_raised) && (ground - lowest > STEEPEST * radius || lowest < self.hollows.sea) {
            let tarn = Lake { level: lake.level.or(Some(ground)), ..lake.clone() };
            return self.dug(&tarn, self.tarn(place, TARN * radius));
        }
        let flow = &self.hollows.runoff.courses;
        for cell in flow.order.iter().map(|&cell| cell as usize) {
            let below = flow.below[cell] as usize;
            // It reaches up a valley, but across a plain all that drains through it may lie lower.
            is_behind[cell] |= is_behind[below] && !is_plain(catchments, cell, below);
        }
        let is_open =
            |sample: usize| is_behind[line::nearest_sample(catchments.frame, line::place_of(terrain.frame(), sample))];
        let level = lake.level.unwrap_or(ground + DAMMED_DEPTH * radius);
        let warning = format!("the ground cannot hold a level of {level:.1} m, so the lake is dammed");
        self.flooded(lake, level, self.hollows.descend(place, 0.5 * radius), &is_open, Some(warning))
    }

    /// The lake over the open samples that are joined to `start`.
    fn flooded(
        &self,
        lake: &Lake,
        level: f32,
        start: usize,
        is_open: &dyn Fn(usize) -> bool,
        warning: Option<String>,
    ) -> Result<Placed> {
        let Hollows { terrain, catchments, .. } = self.hollows;
        let frame = terrain.frame();
        let samples = joined(frame, start, &|sample| terrain.heights.values[sample] < level && is_open(sample))?;
        if samples.is_empty() {
            let advice =
                format!("the ground there lies above its level of {level:.1} m: raise that, or dig an outline");
            return Ok((None, Some(advice)));
        }
        Ok((self.pond(lake, level, catchments.cells_of(frame, &samples)?, None)?, warning))
    }

    /// The corners of a shore that lies along a slope, and more in the hill than out of it.
    fn tarn(&self, place: Place, radius: f32) -> Vec<[f64; 2]> {
        let ground = |heading: Place, ahead: f32| {
            line::ground_at(self.hollows.terrain, line::beside(place, heading, ahead, 0.0))
        };
        let rises =
            [[1.0, 0.0], [0.0, 1.0]].map(|heading| ground(heading, 0.5 * radius) - ground(heading, -0.5 * radius));
        let rise = line::distance([0.0; 2], rises);
        let uphill = if rise > 0.0 { line::direction([0.0; 2], rises) } else { [1.0, 0.0] };
        let squeezed = radius * (TARN_FALL * radius / rise).clamp(0.5, 1.0);
        let corner = |index: usize| {
            let (sine, cosine) = libm::sincosf(index as f32 * TAU / TARN_CORNERS as f32);
            let at = |share: f32| line::beside(place, uphill, (0.3 + share * cosine) * squeezed, share * sine * radius);
            at(1.0 + 1.5 * STRAYING * self.pattern.at(at(1.0), radius, false)).map(f64::from)
        };
        (0..TARN_CORNERS).map(corner).collect()
    }

    fn dug(&self, lake: &Lake, corners: Vec<[f64; 2]>) -> Result<Placed> {
        let Hollows { terrain, catchments, .. } = self.hollows;
        let outline = rounded(corners);
        let frame = catchments.frame;
        let bounds = bounds_of(&outline);
        let area = frame.covering(bounds.corner(), bounds.far_corner());
        let all = frame.samples_in(area);
        let mut cells = Vec::from_iter(all.filter(|&cell| is_inside(&outline, catchments.place(cell).map(f64::from))));
        if cells.is_empty() {
            cells.push(line::nearest_sample(frame, bounds.center().map(|metres| metres as f32)));
        }
        // It is filled from the first, which must lie well inside.
        let middle = cells.len() / 2;
        cells.swap(0, middle);
        let breadth = (cells.len() as f32).sqrt() * catchments.cell_size();

        let mut shore = Vec::from_iter(outline.iter().map(|&[x, y]| terrain.height_at(x, y)));
        shore.sort_unstable_by(f32::total_cmp);
        let depth = lake.depth.map_or(DUG_DEPTH * breadth, |depth| depth as f32);
        let level = lake.level.unwrap_or(shore[(LOW_SHORE * shore.len() as f32) as usize] - FREEBOARD * depth);
        // A floor beneath the sea would be taken for the sea.
        let depth = depth.min(DEEPEST * (level - self.hollows.sea).max(0.0));
        let lack = level - shore[0];
        let warning = (lake.level.is_some() && lack > FREEBOARD * depth).then(|| {
            format!(
                "the ground cannot hold a level of {level:.1} m, so the lake is dug, and dammed by up to {lack:.1} m"
            )
        });
        let tilt = (shore[shore.len() - 1] - shore[0]) / breadth;
        Ok((self.pond(lake, level, cells, Some(Pit { outline, depth, tilt }))?, warning))
    }
}

fn is_plain(catchments: &Catchments, cell: usize, below: usize) -> bool {
    let floors = &catchments.floors.values;
    let rise = |other: usize| (floors[cell] - floors[other]) / catchments.cell_size();
    rise(below) <= PLAIN[0] && line::neighbors(catchments.frame, cell).all(|other| rise(other).abs() < PLAIN[1])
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
