//! Settles the streams and lakes of some coarse land.

use std::rc::Rc;

use super::{FixedLake, FixedRiver, FixedWater, SEA};
use crate::field::footprint::distances;
use crate::field::{Channel, window};
use crate::operations::landform::courses::around;
use crate::operations::prelude::*;
use crate::operations::water::catchments::Catchments;
use crate::operations::water::junctions::{Course, Mouth};
use crate::operations::water::line::{self, Place, Station};
use crate::operations::water::meanders::Pattern;
use crate::operations::water::profile::Surveyor;
use crate::operations::water::shaping::Shaping;
use crate::operations::water::streams::Streams;
use crate::operations::water::{Held, Sources, basins, filling, tracing};

/// While streams are traced, all that they may end in is sunk to the first height, beneath a sea at the second.
const SUNKEN: [f32; 2] = [-3000.0, -2000.0];
/// In cells: how far from its outlet a stream's line may end, and how far from water the ground counts as its bank.
const MOUTH_CELLS: f32 = 4.0;
const BANK_CELLS: f32 = 2.0;
/// With fewer stations than this, a stream is none.
const FEWEST_STATIONS: usize = 6;
/// In the cells that it was planned on: how far finer ground may lie above or below those.
const SLACK: f32 = 0.1;

/// The streams and lakes of some land, which end in the sea or in rivers that are fixed already.
pub struct Planning<'a> {
    pub origin: [f64; 2],
    pub streams: &'a Streams,
    pub seed: u32,
    pub outlets: &'a [Rc<FixedRiver>],
    /// No water stands above these. A stream starts below the last place where it would.
    pub ceilings: &'a Grid,
}

impl Planning<'_> {
    /// It builds the dams that lakes need, but cuts no beds. The channel `bank` says where the ground must stay as it is.
    pub fn plan(&self, terrain: &mut Terrain) -> Result<FixedWater> {
        let frame = terrain.frame();
        let cell_size = frame.cell_size as f32;
        let streams = Streams { seed: self.seed, deltas: 0.0, ..self.streams.clone() };
        let pattern = Pattern { seed: self.seed, ..Pattern::default() };
        let (sunken, mut banks) = self.sunken(terrain)?;
        let sea = SUNKEN[1];
        let sources = Sources { sea_level: Some(sea), ..Sources::default() };
        let mut catchments = Catchments::new(&sunken, &sources, &streams, &pattern)?;
        let mut ponds = Vec::new();
        let runoff = basins::fill(&sunken, &mut catchments, &streams, sea, &mut ponds)?;
        let ceiling = |place: Place| self.ceiling(terrain, place);
        ponds.retain(|pond| {
            pond.level > SEA && pond.cells.iter().all(|&cell| pond.level < ceiling(catchments.place(cell)))
        });
        let shaping = Shaping { terrain: &sunken, catchments: &catchments, pattern: &pattern, streams: &streams, sea };
        let courses = tracing::courses(shaping, &runoff, &ponds, &[])?;
        let (levels, lakes) = filling::fill(&ponds, terrain, catchments.frame, SEA)?;

        let held = Held::default();
        let surveyor = Surveyor { terrain, levels: &levels, ponds: &ponds, held: &held, pattern: &pattern, sea: SEA };
        let mut water = FixedWater { rivers: self.rivers(courses, &surveyor), lakes: Vec::new() };

        let mut mark = |place: Place, half_width: f32| {
            let reach = half_width + BANK_CELLS * cell_size;
            around(&mut banks, frame, place, reach, |squared, most| {
                lanes::max(most, lanes::ease((reach - squared.sqrt()) / ((BANK_CELLS - 0.5) * cell_size)))
            });
        };
        let stations = water.rivers.iter().flat_map(|river| river.stations.iter().step_by(2));
        stations.for_each(|station| mark(station.place, station.width / 2.0));
        for (pond, samples) in ponds.iter().zip(lakes).filter(|(_, samples)| !samples.is_empty()) {
            samples.iter().for_each(|&sample| mark(line::place_of(frame, sample), cell_size));
            water.lakes.push(self.lake(pond.level, &samples, frame)?);
        }
        terrain.channels.set(Channel::BANK, banks);
        Ok(water)
    }

    fn ceiling(&self, terrain: &Terrain, place: Place) -> f32 {
        self.ceilings.values[line::nearest_sample(terrain.frame(), place)]
    }

    /// The part of each course that is beneath the ceilings, if the water that it ends in is kept too.
    fn rivers(&self, courses: Vec<Course>, surveyor: &Surveyor) -> Vec<Rc<FixedRiver>> {
        let terrain = surveyor.terrain;
        let cell_size = terrain.cell_size as f32;
        // For each course, the first station that is kept, and the river from there on.
        let mut kept: Vec<Option<(usize, Rc<FixedRiver>)>> = Vec::new();
        for Course { mut stations, mouth, .. } in courses {
            let mouth = match mouth {
                Mouth::Sea => self.lead_out(&mut stations, terrain),
                Mouth::Lake { level } => Some((level, true)),
                Mouth::Joins { course, station } => kept[course].as_ref().and_then(|(first, river)| {
                    let at = station.checked_sub(*first)?;
                    Some((river.profile.levels[at], river.profile.is_drowned[at]))
                }),
                Mouth::Ends => None,
            };
            let first = stations
                .iter()
                .rposition(|station| line::ground_at(terrain, station.place) > self.ceiling(terrain, station.place));
            let first = first.map_or(0, |last_unsafe| last_unsafe + 1);
            let river = mouth.filter(|_| first + FEWEST_STATIONS <= stations.len()).and_then(|mouth| {
                let stations = stations.split_off(first);
                let profile = surveyor.profile(&stations, Some(mouth));
                let grounds = stations.iter().map(|station| line::ground_at(terrain, station.place)).collect();
                // One that leaves a lake which is lower than its mouth would have to rise.
                let falls = profile.levels.is_sorted_by(|upper, lower| upper >= lower);
                falls.then(|| Rc::new(FixedRiver::new(self.origin, stations, profile, grounds, SLACK * cell_size)))
            });
            kept.push(river.map(|river| (first, river)));
        }
        kept.into_iter().flatten().map(|(_, river)| river).collect()
    }

    /// The ground with its outlets sunk, and their banks.
    fn sunken(&self, terrain: &Terrain) -> Result<(Terrain, Grid)> {
        let frame = terrain.frame();
        let cell_size = frame.cell_size as f32;
        let mut beds = Vec::new();
        for river in self.outlets {
            let offset = [0, 1].map(|axis| river.origin[axis] - self.origin[axis]);
            beds.extend(
                river.footprints([1.0; 2]).into_iter().map(|bed| bed.moved(offset).widened(1.5 * frame.cell_size)),
            );
        }
        let reach = BANK_CELLS * cell_size;
        let away = distances(&beds, frame, frame.whole(), reach.into())?;
        let mut away = away.map_or_else(|| Grid::level_at(frame.width, frame.height, reach), Ok)?;
        let mut heights = terrain.heights.try_clone()?;
        heights.zip(&away, |height, away| (away.simd_lt(0.0) | height.simd_lt(SEA)).select(splat(SUNKEN[0]), height));
        away.map(|metres| lanes::ease(1.0 - metres / reach));
        Ok((Terrain { channels: terrain.channels.clone(), ..Terrain::of(heights, frame.cell_size) }, away))
    }

    /// Carries a line on into the outlet that it ends beside, and gives the level there, or the sea's.
    fn lead_out(&self, stations: &mut Vec<Station>, terrain: &Terrain) -> Option<(f32, bool)> {
        let end = stations[stations.len() - 1];
        let mut nearest = (f32::MAX, end.place, SEA);
        for river in self.outlets {
            for at in 0..river.stations.len() {
                let place = river.place_from(at, self.origin);
                let gap = line::distance(end.place, place) - river.stations[at].width;
                if gap < nearest.0 {
                    nearest = (gap, place, river.profile.levels[at]);
                }
            }
        }
        let (gap, place, level) = nearest;
        if gap > MOUTH_CELLS * terrain.cell_size as f32 || line::ground_at(terrain, end.place) < SEA {
            return Some((SEA, false));
        }
        stations.extend(&line::respaced(&[end, Station { place, ..end }], &|width| width)[1..]);
        Some((level, false))
    }

    fn lake(&self, level: f32, samples: &[usize], frame: Frame) -> Result<FixedLake> {
        let own = |&sample: &usize| Rectangle {
            column: sample % frame.width,
            row: sample / frame.width,
            width: 1,
            height: 1,
        };
        let area = samples.iter().map(own).fold(Rectangle::EMPTY, Rectangle::union).grown(2, frame.whole());
        let mut zone = Grid::new(area.width, area.height)?;
        samples
            .iter()
            .for_each(|sample| zone.row_mut(sample / frame.width - area.row)[sample % frame.width - area.column] = 1.0);
        // Finer ground has its shore anywhere up to the next sample.
        window::update::<3>(&mut zone, |_, _, around| {
            around.as_flattened().iter().copied().fold(f32x4::ZERO, lanes::max)
        });
        let corner = frame.region_of(area).corner();
        Ok(FixedLake {
            origin: [0, 1].map(|axis| self.origin[axis] + corner[axis]),
            cell_size: frame.cell_size,
            level,
            zone,
        })
    }
}
