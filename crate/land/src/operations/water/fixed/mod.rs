//! Water whose heights are settled once, on coarse ground, so that any piece of finer ground can be given its part.

mod planning;

use std::rc::Rc;

pub use self::planning::Planning;
use super::beds::{self, Stretch};
use super::line::{self, Place, Station};
use super::meanders::{self, Pattern};
use super::profile::Profile;
use super::sealing::seal;
use super::shaping::SWINGS;
use super::streams::Streams;
use super::{Held, UNSET, filling};
use crate::field::footprint::Footprint;
use crate::field::{Raster, Region};
use crate::operations::prelude::*;

const SEA: f32 = 0.0;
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
        // It is cut on under the sea, or a beach could close its mouth.
        let grounds = banks.iter().map(|bank| bank.max(SEA + 2.0 * freeboard)).collect();
        let is_drowned = vec![false; banks.len()];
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
