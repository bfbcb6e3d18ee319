//! Every river and lake of a map, seen from above.

use super::Sources;
use super::catchments::{Catchments, Runoff, lowest_place};
use super::deltas::Delta;
use super::drawn::{self, Drawn};
use super::line::{self, Place, Station};
use super::meanders::Pattern;
use super::placing::Placing;
use super::pond::Pond;
use super::shaping::{Shaping, spacing};
use super::streams::Streams;
use crate::field::filled;
use crate::operations::prelude::*;

const NONE: u32 = u32::MAX;
/// A river is followed up to where this share of the least river's land drains through it, so that it starts narrow.
const SPRING: f32 = 0.2;
/// Against the usual width: the narrowest that any river is, and the narrowest outlet of a lake.
const NARROWEST: f32 = 0.1;
const NARROWEST_OUTLET: f32 = 0.7;
/// The stations over which a river dries up.
const DRYING_STATIONS: usize = 24;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mouth {
    Sea,
    /// A station of an earlier course.
    Joins {
        course: usize,
        station: usize,
    },
    /// At the border, in a lake with no outlet, or where no rain falls.
    Ends,
}

pub(super) struct Course {
    /// That of the drawn river that its first stations are.
    pub id: Option<usize>,
    pub stations: Vec<Station>,
    pub mouth: Mouth,
}

pub struct Network {
    pub(super) frame: Frame,
    /// Each comes after the one that it joins.
    pub(super) courses: Vec<Course>,
    pub(super) ponds: Vec<Pond>,
    pub(super) streams: Streams,
    pub(super) pattern: Pattern,
    /// Each with the id of its lake.
    pub warnings: Vec<(usize, String)>,
}

impl Network {
    pub fn trace(terrain: &Terrain, sources: &Sources) -> Result<Self> {
        let streams = Streams::of(sources, terrain.frame())?;
        let pattern = Pattern { seed: streams.seed, offset: sources.offset, repeat: sources.repeat };
        let sea = sources.sea();
        let mut catchments = Catchments::new(terrain, sources, &streams, &pattern)?;
        let mut ponds = Vec::new();
        let mut warnings = Vec::new();
        if !sources.lakes.is_empty() {
            let placing = Placing { terrain, runoff: &catchments.run_off()?, pattern: &pattern, sea };
            for (id, lake) in &sources.lakes {
                let (pond, warning) = placing.place(&mut catchments, *id, lake)?;
                ponds.extend(pond);
                warnings.extend(warning.map(|message| (*id, message)));
            }
        }
        let drawn = drawn::lay_out(&mut catchments, terrain, &sources.rivers, &streams, sea)?;
        let runoff = super::basins::fill(&mut catchments, &streams, sea, &mut ponds)?;
        let shaping = Shaping { terrain, catchments: &catchments, pattern: &pattern, meanders: streams.meanders };
        let courses = Tracing::new(shaping, &runoff, &streams, &ponds, &drawn, sea)?.courses();
        Ok(Self { frame: catchments.frame, courses, ponds, streams, pattern, warnings })
    }
}

struct Tracing<'a> {
    shaping: Shaping<'a>,
    runoff: &'a Runoff,
    streams: &'a Streams,
    ponds: &'a [Pond],
    drawn: &'a [Drawn],
    sea: f32,
    /// For each cell, the least width of the river that must run through it, or zero.
    least_widths: Vec<f32>,
    /// The cell that feeds it most.
    mains: Vec<u32>,
    /// The drawn stretch that it belongs to.
    owners: Vec<u32>,
    /// The last of the `laid` stations that lies in it.
    firsts: Vec<u32>,
    /// Each station's course and index, and the one before it in its cell.
    laid: Vec<[u32; 3]>,
    courses: Vec<Course>,
}

impl<'a> Tracing<'a> {
    fn new(
        shaping: Shaping<'a>,
        runoff: &'a Runoff,
        streams: &'a Streams,
        ponds: &'a [Pond],
        drawn: &'a [Drawn],
        sea: f32,
    ) -> Result<Self> {
        let drained = &runoff.drained.values;
        let narrowest = NARROWEST * streams.usual_width();
        let least_river = streams.least_river();
        let mut least_widths =
            Vec::from_iter(drained.iter().map(|&area| if area >= least_river { narrowest } else { 0.0 }));
        for pond in ponds.iter().filter(|pond| pond.has_outlet && (pond.id.is_some() || streams.rivers > 0.0)) {
            least_widths[pond.seed] = NARROWEST_OUTLET * streams.usual_width();
        }
        let mut owners = filled(drained.len(), NONE)?;
        for (index, chain) in shaping.catchments.chains.iter().enumerate().rev() {
            chain.iter().for_each(|&cell| owners[cell as usize] = index as u32);
            least_widths[chain[0] as usize] = narrowest;
        }
        let mut mains = filled(drained.len(), NONE)?;
        for cell in runoff.courses.order.iter().rev().map(|&cell| cell as usize) {
            let below = runoff.courses.below[cell] as usize;
            least_widths[below] = least_widths[below].max(least_widths[cell]);
            let rank = |cell: usize| (least_widths[cell] > 0.0, drained[cell]);
            let is_main = match owners[below] {
                NONE => mains[below] == NONE || rank(cell) > rank(mains[below] as usize),
                owner => owners[cell] == owner,
            };
            if is_main {
                mains[below] = cell as u32;
            }
        }
        let firsts = filled(drained.len(), NONE)?;
        Ok(Self {
            shaping,
            runoff,
            streams,
            ponds,
            drawn,
            sea,
            least_widths,
            mains,
            owners,
            firsts,
            laid: Vec::new(),
            courses: Vec::new(),
        })
    }

    fn courses(mut self) -> Vec<Course> {
        let flow = &self.runoff.courses;
        for (index, chain) in self.shaping.catchments.chains.iter().enumerate() {
            // One that lies wholly in one outlet's cell is in no order.
            if chain.len() == 1 && flow.is_outlet(chain[0] as usize) {
                self.add(Some(self.drawn[index].id), self.drawn[index].stations.clone(), Some(chain[0] as usize));
            }
        }
        for cell in flow.order.iter().map(|&cell| cell as usize) {
            let below = flow.below[cell] as usize;
            if self.least_widths[cell] > 0.0 && (flow.is_outlet(below) || self.mains[below] != cell as u32) {
                self.trace_up_from(cell, below);
            }
        }
        self.courses
    }

    fn trace_up_from(&mut self, last: usize, mouth: usize) {
        let Shaping { terrain, catchments, .. } = self.shaping;
        let drained = &self.runoff.drained.values;
        let spring = SPRING * self.streams.least_river();
        let is_wet = |cell: &usize| self.least_widths[*cell] > 0.0 || drained[*cell] >= spring;
        let above = |&cell: &usize| Some(self.mains[cell]).filter(|&main| main != NONE).map(|main| main as usize);
        let mut cells = Vec::from_iter(std::iter::successors(Some(last), above).take_while(is_wet));
        cells.reverse();
        let station = |cell: usize, place: Place| {
            let width = self.streams.width_of(drained[cell]).max(self.least_widths[cell]);
            Station { place, width, depth: self.streams.depth_of(width), ..Station::default() }
        };
        let owner = self.owners[cells[0]];
        let drawn = self.drawn.get(owner as usize);
        let mut stations = drawn.map_or_else(Vec::new, |drawn| self.widened(drawn, owner));
        let natural = cells.iter().filter(|&&cell| self.owners[cell] == NONE);
        let mut rest = Vec::from_iter(stations.last().map(|&end| Station { filled: None, ..end }));
        rest.extend(natural.map(|&cell| station(cell, lowest_place(terrain, catchments.frame, cell))));
        let is_outlet = self.runoff.courses.is_outlet(mouth);
        let end = if is_outlet { self.outlet_place(mouth) } else { lowest_place(terrain, catchments.frame, mouth) };
        rest.push(Station { place: end, ..rest[rest.len() - 1] });
        let is_whole = drawn.is_some() && self.owners[mouth] != NONE && !is_outlet;
        if !is_whole {
            stations.pop();
            let joint = drawn.map(|drawn| drawn.stations[drawn.stations.len() - 1].filled);
            let first = stations.len();
            stations.extend(self.shaping.shape(&rest));
            stations[first].filled = joint.flatten();
        }
        self.add(drawn.map(|drawn| drawn.id), stations, is_outlet.then_some(mouth));
    }

    /// A drawn river grows with what it has taken in since its source.
    fn widened(&self, drawn: &Drawn, owner: u32) -> Vec<Station> {
        let catchments = self.shaping.catchments;
        let drained = &self.runoff.drained.values;
        let at_source = drained[catchments.chains[owner as usize][0] as usize];
        let mut taken_in = 0.0_f32;
        let mut stations = drawn.stations.clone();
        for station in &mut stations {
            let cell = line::nearest_sample(catchments.frame, station.place);
            if self.owners[cell] == owner && !self.runoff.courses.is_outlet(cell) {
                taken_in = taken_in.max(drained[cell] - at_source);
            }
            if taken_in > 0.0 {
                station.width = self.streams.width_of(self.streams.drained_by(station.width) + taken_in);
            }
        }
        line::smooth_each(&mut stations, 8, &|station| &mut station.width);
        stations
    }

    /// On the border, or else at the lowest ground in the cell.
    fn outlet_place(&self, cell: usize) -> Place {
        let Shaping { terrain, catchments, .. } = self.shaping;
        let Frame { width, height, .. } = catchments.frame;
        let far = terrain.frame().far_corner();
        let lowest = lowest_place(terrain, catchments.frame, cell);
        let along = |axis: usize, index: usize, count: usize| match index {
            0 => 0.0,
            _ if index == count - 1 => far[axis] as f32,
            _ => lowest[axis],
        };
        [along(0, cell % width, width), along(1, cell / width, height)]
    }

    /// Ends a line at the sea or at the first river that it meets. With no `outlet`, it must join one.
    fn add(&mut self, id: Option<usize>, mut stations: Vec<Station>, outlet: Option<usize>) {
        let terrain = self.shaping.terrain;
        let cell_size = self.shaping.catchments.cell_size();
        let last_drawn = stations.iter().rposition(|station| station.filled.is_some()).unwrap_or(0);
        let mut mouth = None;
        for (index, station) in stations.iter().enumerate().skip(last_drawn.max(1)) {
            let is_at_sea = line::ground_at(terrain, station.place) < self.sea;
            mouth = self.met_by(station).or(is_at_sea.then_some(Mouth::Sea));
            if mouth.is_some() {
                stations.truncate(index + 1);
                break;
            }
        }
        let end = stations[stations.len() - 1];
        let is_sea = |cell: usize| self.shaping.catchments.floors.values[cell] < self.sea;
        let mouth = mouth.unwrap_or_else(|| match outlet {
            Some(cell) if is_sea(cell) => Mouth::Sea,
            Some(_) => Mouth::Ends,
            None => self.nearest(end.place),
        });
        let mut arms = Vec::new();
        match mouth {
            Mouth::Joins { course, station } => {
                let place = self.courses[course].stations[station].place;
                let link = line::respaced(&[end, Station { place, ..end }], &|width| spacing(width, cell_size));
                stations.extend(link.into_iter().skip(1).filter(|_| place != end.place));
            }
            Mouth::Sea if id.is_none() || stations.len() > last_drawn + 16 => {
                let spacing = &|width| spacing(width, cell_size);
                let delta =
                    Delta { terrain, streams: self.streams, pattern: self.shaping.pattern, sea: self.sea, spacing };
                arms = delta.arms(&stations);
            }
            Mouth::Ends if outlet.is_some_and(|cell| self.is_dry(cell)) => {
                for (left, station) in stations.iter_mut().rev().take(DRYING_STATIONS).enumerate() {
                    let share = (left + 2) as f32 / (DRYING_STATIONS + 1) as f32;
                    station.width *= share;
                    station.depth *= share;
                }
            }
            _ => {}
        }
        // One that meets another river at once is no river.
        if id.is_some() || stations.len() > 4 {
            self.push(Course { id, stations, mouth });
        }
        arms.into_iter().for_each(|stations| self.push(Course { id: None, stations, mouth: Mouth::Sea }));
    }

    fn is_dry(&self, outlet: usize) -> bool {
        let catchments = self.shaping.catchments;
        let is_inland = line::neighbors(catchments.frame, outlet).count() == 8;
        is_inland && !self.ponds.iter().any(|pond| pond.zone.holds(catchments.place(outlet)))
    }

    fn push(&mut self, course: Course) {
        for (index, station) in course.stations.iter().enumerate() {
            let first = &mut self.firsts[line::nearest_sample(self.shaping.catchments.frame, station.place)];
            let before = std::mem::replace(first, self.laid.len() as u32);
            self.laid.push([self.courses.len() as u32, index as u32, before]);
        }
        self.courses.push(course);
    }

    /// The nearest station of an earlier river whose water touches this one's.
    fn met_by(&self, own: &Station) -> Option<Mouth> {
        let Shaping { catchments, .. } = self.shaping;
        let cell = line::nearest_sample(catchments.frame, own.place);
        let mut nearest = (0.0, None);
        for cell in line::neighbors(catchments.frame, cell).chain([cell]) {
            let mut next = self.firsts[cell];
            while let Some(&[course, station, before]) = self.laid.get(next as usize) {
                let other = &self.courses[course as usize].stations[station as usize];
                let reach = (0.6 * (own.width + other.width)).max(0.35 * catchments.cell_size());
                let gap = line::distance(own.place, other.place) - reach;
                if gap < nearest.0 {
                    nearest = (gap, Some(Mouth::Joins { course: course as usize, station: station as usize }));
                }
                next = before;
            }
        }
        nearest.1
    }

    fn nearest(&self, place: Place) -> Mouth {
        let mut nearest = (f32::MAX, Mouth::Ends);
        for &[course, station, _] in &self.laid {
            let [course, station] = [course as usize, station as usize];
            let away = line::distance(place, self.courses[course].stations[station].place);
            if away < nearest.0 {
                nearest = (away, Mouth::Joins { course, station });
            }
        }
        nearest.1
    }
}
