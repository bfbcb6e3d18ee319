//! Water whose heights are settled once, on coarse ground, so that any piece of finer ground can be given its part.

use std::rc::Rc;

use super::beds::Stretch;
use super::catchments::Catchments;
use super::junctions::{Course, Mouth};
use super::line::{self, Place, Station};
use super::meanders::{self, Pattern};
use super::profile::{Profile, Surveyor};
use super::sealing::seal;
use super::shaping::{SWINGS, Shaping};
use super::streams::Streams;
use super::{Held, Sources, UNSET, basins, beds, filling, tracing};
use crate::field::footprint::{Footprint, distances};
use crate::field::{Channel, Raster, Region, window};
use crate::operations::landform::courses::around;
use crate::operations::prelude::*;

const SEA: f32 = 0.0;
/// While streams are traced, all that they may end in is sunk to the first height, beneath a sea at the second.
const SUNKEN: [f32; 2] = [-3000.0, -2000.0];
/// In cells: how far from its outlet a stream's line may end, and how far from water the ground counts as its bank.
const MOUTH_CELLS: f32 = 4.0;
const BANK_CELLS: f32 = 2.0;
/// The widths between the stations of a river down a given valley.
const SPACING: f32 = 0.6;
/// It winds in some reaches and not in others, each of about so many widths.
const CALM_WIDTHS: f32 = 30.0;
/// The stations that one piece of its floodplain spans.
const PLAIN_STATIONS: usize = 3;
/// A river that is narrower than this share of a cell is left out.
const NARROWEST: f32 = 0.08;
/// A river shapes no ground beyond so many widths, so many times the height of its banks, and so many cells.
const REACH: [f32; 3] = [4.0, 4.0, 4.0];
/// With fewer stations than this, a stream is none.
const FEWEST_STATIONS: usize = 6;
/// In the cells that it was planned on: how far finer ground may lie above or below those.
const SLACK: f32 = 0.1;

pub struct FixedRiver {
    /// Its places count from here.
    origin: [f64; 2],
    stations: Vec<Station>,
    profile: Profile,
    /// The ground at each station, and how far from that it may turn out to be.
    grounds: Vec<f32>,
    slack: f32,
    /// Of the ground that it shapes, on cells of no size.
    bounds: Region,
}

pub struct FixedLake {
    origin: [f64; 2],
    cell_size: f64,
    level: f32,
    /// 1 where it may lie.
    zone: Grid,
}

#[derive(Default)]
pub struct FixedWater {
    pub rivers: Vec<Rc<FixedRiver>>,
    pub lakes: Vec<FixedLake>,
}

/// One that a river is to run down.
pub struct Valley<'a> {
    pub origin: [f64; 2],
    pub line: &'a [Place],
    /// The floodplain's height at each of those places, never rising.
    pub levels: &'a [f32],
    /// The square metres that feed its first place and its last.
    pub drained: [f32; 2],
    /// The share of a full swing that it has room for.
    pub winding: f32,
    pub seed: u32,
}

impl FixedRiver {
    fn new(origin: [f64; 2], stations: Vec<Station>, profile: Profile, grounds: Vec<f32>, slack: f32) -> Self {
        let bounds = filling::bounds_of(&Vec::from_iter(stations.iter().map(|station| station.place.map(f64::from))));
        let mut river = Self { origin, stations, profile, grounds, slack, bounds };
        river.bounds = bounds.grown((0..river.stations.len()).map(|at| river.reach(at)).fold(0.0, f32::max).into());
        river
    }

    /// Its ends are those of the valley, and its height there depends on nothing but the valley's.
    pub fn down(valley: &Valley, streams: &Streams, freeboard: f32) -> Self {
        let last = valley.line.len() - 1;
        let station = |(index, &place): (usize, &Place)| {
            let width = streams.width_of(line::lerp(valley.drained[0], valley.drained[1], index as f32 / last as f32));
            // Until it has been wound, this carries the floodplain's height.
            Station { place, width, depth: valley.levels[index], ..Station::default() }
        };
        let given = Vec::from_iter(valley.line.iter().enumerate().map(station));
        let mut stations = line::respaced(&given, &|width| SPACING * width);
        let pattern = Pattern { seed: valley.seed, ..Pattern::default() };
        for (scale, share) in SWINGS {
            let size = CALM_WIDTHS * stations[0].width;
            let room = |station: &Station| {
                valley.winding * share * line::ramp(pattern.at(station.place, size, false), -1.0, 0.5)
            };
            let rooms = Vec::from_iter(stations.iter().map(room));
            meanders::wind(&mut stations, &[rooms.clone(), rooms], scale, &pattern);
            stations = line::respaced(&stations, &|width| SPACING * width);
        }
        line::smooth_places(&mut stations, 2);
        let banks = Vec::from_iter(stations.iter().map(|station| station.depth));
        stations.iter_mut().for_each(|station| station.depth = streams.depth_of(station.width));
        let levels = Vec::from_iter(banks.iter().map(|bank| (bank - freeboard).max(SEA)));
        let grounds = banks.clone();
        let is_drowned = banks.iter().map(|&bank| bank < SEA).collect();
        Self::new(valley.origin, stations, Profile { levels, is_drowned, banks }, grounds, freeboard)
    }

    /// Of a strip along it, from so many times its width at its start to so many at its end.
    pub fn footprints(&self, [first, last]: [f32; 2]) -> Vec<Footprint> {
        let end = self.stations.len() - 1;
        let piece = |at: usize| Footprint::Segment {
            ends: [at, (at + PLAIN_STATIONS).min(end)].map(|at| self.stations[at].place.map(f64::from)),
            width: (self.stations[at].width * line::lerp(first, last, at as f32 / end as f32)).into(),
        };
        (0..end).step_by(PLAIN_STATIONS).map(piece).collect()
    }

    pub fn bytes(&self) -> usize {
        self.stations.len() * (size_of::<Station>() + 4 * size_of::<f32>())
    }

    fn reach(&self, at: usize) -> f32 {
        let level = self.profile.levels[at];
        let banks = (self.grounds[at] - level).max(level - self.profile.banks[at]) + self.slack;
        REACH[0] * self.stations[at].width + REACH[1] * banks.min(10.0 * self.stations[at].width)
    }

    /// Where a station lies, counted from `origin`.
    fn place_from(&self, at: usize, origin: [f64; 2]) -> Place {
        [0, 1].map(|axis| (self.origin[axis] - origin[axis] + f64::from(self.stations[at].place[axis])) as f32)
    }

    /// Those near a terrain whose corner is at `origin`.
    fn stretches(&self, frame: Frame, origin: [f64; 2]) -> Vec<Stretch> {
        let cell_size = frame.cell_size as f32;
        let corner = [0, 1].map(|axis| origin[axis] - self.origin[axis]);
        let seen = Raster { frame, origin: corner }.region().grown((REACH[2] * cell_size).into());
        if !self.bounds.meets(seen) {
            return Vec::new();
        }
        let is_near = |&at: &usize| {
            let Station { place, width, .. } = self.stations[at];
            let place = place.map(f64::from);
            width >= NARROWEST * cell_size && Region::between(place, place).grown(self.reach(at).into()).meets(seen)
        };
        let stretch = |at: usize| {
            let stretch = Stretch::new(&self.stations, &self.profile, at, cell_size)?;
            Some(stretch.on_tile(corner, self.grounds[at], self.slack))
        };
        (0..self.stations.len() - 1).filter(is_near).filter_map(stretch).collect()
    }
}

impl FixedLake {
    fn fill(&self, terrain: &Terrain, origin: [f64; 2], levels: &mut Grid) {
        let own = Frame { width: self.zone.width, height: self.zone.height, cell_size: self.cell_size };
        let seen = Region::of(terrain.frame()).seen_from([0, 1].map(|axis| self.origin[axis] - origin[axis]));
        if !seen.meets(Region::of(own)) {
            return;
        }
        let [east, south] = seen.corner().map(|metres| (metres / self.cell_size) as f32);
        let scale = (terrain.cell_size / self.cell_size) as f32;
        levels.update(|column, row, level| {
            let zone = self.zone.linear(lanes::counting(column) * scale + east, splat(row as f32 * scale + south));
            (zone.simd_gt(0.5) & terrain.heights.lanes(column, row).simd_lt(self.level))
                .select(splat(self.level), level)
        });
    }
}

impl FixedWater {
    pub fn bytes(&self) -> usize {
        self.rivers.iter().map(|river| river.bytes()).chain(self.lakes.iter().map(|lake| lake.zone.bytes())).sum()
    }
}

/// Cuts the beds in a terrain whose corner is at `origin`, and gives the channels `waterLevel` and `bank`.
pub fn lay(waters: &[Rc<FixedWater>], terrain: &mut Terrain, origin: [f64; 2]) -> Result<[Grid; 2]> {
    let frame = terrain.frame();
    let mut levels = Grid::level_at(frame.width, frame.height, UNSET)?;
    let mut banks = Grid::new(frame.width, frame.height)?;
    waters.iter().flat_map(|water| &water.lakes).for_each(|lake| lake.fill(terrain, origin, &mut levels));
    let rivers = waters.iter().flat_map(|water| &water.rivers);
    let stretches = Vec::from_iter(rivers.flat_map(|river| river.stretches(frame, origin)));
    beds::lay(&stretches, terrain, &mut levels, SEA);
    stretches.iter().for_each(|stretch| stretch.dampen(&mut banks, frame.cell_size as f32));
    levels.map(|level| level.simd_eq(UNSET).select(splat(SEA), lanes::max(level, splat(SEA))));
    seal(terrain, &mut levels, &Held::default(), SEA);
    Ok([levels, banks])
}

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
        let ceiling = |place: Place| self.ceilings.values[line::nearest_sample(frame, place)];
        ponds.retain(|pond| {
            pond.level > SEA && pond.cells.iter().all(|&cell| pond.level < ceiling(catchments.place(cell)))
        });
        let shaping = Shaping { terrain: &sunken, catchments: &catchments, pattern: &pattern, streams: &streams, sea };
        let courses = tracing::courses(shaping, &runoff, &ponds, &[])?;
        let (levels, lakes) = filling::fill(&ponds, terrain, catchments.frame, SEA)?;

        let mut water = FixedWater::default();
        let held = Held::default();
        let surveyor = Surveyor { terrain, levels: &levels, ponds: &ponds, held: &held, pattern: &pattern, sea: SEA };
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
            let first =
                stations.iter().rposition(|station| line::ground_at(terrain, station.place) > ceiling(station.place));
            let first = first.map_or(0, |last_unsafe| last_unsafe + 1);
            let river = mouth.filter(|_| first + FEWEST_STATIONS <= stations.len()).and_then(|mouth| {
                let stations = stations.split_off(first);
                let profile = surveyor.profile(&stations, Some(mouth));
                let grounds = stations.iter().map(|station| line::ground_at(terrain, station.place)).collect();
                let falls = profile.levels.is_sorted_by(|upper, lower| upper >= lower);
                falls.then(|| Rc::new(FixedRiver::new(self.origin, stations, profile, grounds, SLACK * cell_size)))
            });
            water.rivers.extend(river.clone());
            kept.push(river.map(|river| (first, river)));
        }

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
