//! Ends each river in the first water that it meets.

use super::catchments::{NONE, lowest_place};
use super::deltas;
use super::line::{self, Place, Station};
use super::pond::Pond;
use super::shaping::Shaping;
use crate::field::filled;
use crate::operations::prelude::*;

/// The stations over which a river dries up, and those that keep a spring clear of a lake.
const DRYING_STATIONS: usize = 24;
const CLEAR_STATIONS: usize = 12;
/// With fewer stations than this, a natural river is none.
const FEWEST_STATIONS: usize = 5;
/// Two rivers meet within this share of their widths together, or this share of a working cell.
const MEETING_WIDTHS: f32 = 0.6;
const MEETING_CELLS: f32 = 0.35;
/// A tributary that ends farther than so many working cells and widths from any river has lost its own.
const ADRIFT_CELLS: f32 = 8.0;
const ADRIFT_WIDTHS: f32 = 12.0;
/// A link to other water winds if it is longer than so many working cells.
const STRAIGHT_CELLS: f32 = 5.0;
/// In working cells: the most that a tributary is raised on its banks to reach a river.
const CLIMBED_CELLS: f32 = 0.3;

#[derive(Clone, Copy, PartialEq)]
pub enum Mouth {
    Sea,
    Lake {
        level: f32,
    },
    /// A station of an earlier course.
    Joins {
        course: usize,
        station: usize,
    },
    /// At the border, or where no rain falls.
    Ends,
}

pub struct Course {
    /// That of the drawn river that its first stations are.
    pub id: Option<usize>,
    pub stations: Vec<Station>,
    pub mouth: Mouth,
}

/// A line that has not met any other water yet.
pub struct Reach<'a> {
    pub id: Option<usize>,
    pub stations: Vec<Station>,
    /// The working cells that it was made of.
    pub cells: &'a [usize],
    /// The cell at which its water leaves the land. Without one it must join a river.
    pub outlet: Option<usize>,
}

pub struct Junctions<'a> {
    shaping: Shaping<'a>,
    ponds: &'a [Pond],
    /// For each pond, the cell that most water leaves it by, and the images of that.
    exits: Vec<Vec<usize>>,
    /// For each cell, the pond that it is part of.
    ponds_of: Vec<u32>,
    /// The last of the `laid` stations that lies in it.
    firsts: Vec<u32>,
    /// Each station's course and index, and the one before it in its cell.
    laid: Vec<[u32; 3]>,
    /// The greatest width among those.
    widest: f32,
    pub courses: Vec<Course>,
}

impl<'a> Junctions<'a> {
    pub fn new(shaping: Shaping<'a>, drained: &Grid, ponds: &'a [Pond]) -> Result<Self> {
        let mut ponds_of = filled(drained.values.len(), NONE)?;
        let mut exits = Vec::new();
        for (index, pond) in (0..).zip(ponds) {
            pond.cells.iter().for_each(|&cell| ponds_of[cell] = index);
            let fuller =
                |most: usize, &cell: &usize| if drained.values[cell] > drained.values[most] { cell } else { most };
            let exit = pond.cells.iter().fold(pond.seed, fuller);
            exits.push(shaping.catchments.images(exit).filter(|cell| pond.cells.contains(cell)).collect());
        }
        let firsts = filled(drained.values.len(), NONE)?;
        Ok(Self { shaping, ponds, exits, ponds_of, firsts, laid: Vec::new(), widest: 0.0, courses: Vec::new() })
    }

    pub fn add(&mut self, mut reach: Reach) {
        let Shaping { terrain, catchments, sea, .. } = self.shaping;
        let last_drawn = reach.stations.iter().rposition(|station| station.filled.is_some()).unwrap_or(0);
        let ends_by_mirror = reach.stations.last().is_some_and(|last| self.shaping.is_by_mirror(last));
        let mut mouth = None;
        for index in last_drawn + 1..reach.stations.len() {
            let station = &reach.stations[index];
            // Only one river leaves a lake.
            let is_outlet = |pond: usize| self.exits[pond].iter().any(|exit| reach.cells.contains(exit));
            if let Some(pond) = self.pond_at(station.place).filter(|&pond| !is_outlet(pond)) {
                return self.end_in_lake(reach, index, pond);
            }
            let is_at_sea = line::ground_at(terrain, station.place) < sea;
            // A river and its image may share the line of a mirror, and part again.
            let is_passing = !ends_by_mirror && self.shaping.is_by_mirror(station);
            mouth = self.met_by(station).filter(|_| !is_passing).or(is_at_sea.then_some(Mouth::Sea));
            if mouth.is_some() {
                reach.stations.truncate(index + 1);
                break;
            }
        }
        let Reach { id, mut stations, outlet, .. } = reach;
        let end = stations[stations.len() - 1];
        let mouth = mouth.unwrap_or_else(|| match outlet {
            Some(cell) if catchments.floors.values[cell] < sea => Mouth::Sea,
            Some(cell) if self.ponds_of[cell] != NONE => self.lead_into(&mut stations, self.ponds_of[cell] as usize),
            Some(_) => Mouth::Ends,
            None => self.nearest(end.place),
        });
        let mut arms = Vec::new();
        match mouth {
            Mouth::Joins { course, station } => {
                let joined = &self.courses[course].stations[..=station];
                let place = joined[station].place;
                let is_adrift = line::distance(end.place, place)
                    > ADRIFT_CELLS * catchments.cell_size() + ADRIFT_WIDTHS * joined[station].width;
                if id.is_none() && is_adrift {
                    return;
                }
                self.lead_to(&mut stations, place);
                if id.is_none() {
                    self.start_above(&mut stations, joined);
                }
            }
            Mouth::Sea => arms = deltas::arms(self.shaping, &stations),
            Mouth::Ends if outlet.is_some_and(|cell| !catchments.frame.is_on_border(cell)) => dry_up(&mut stations),
            _ => {}
        }
        self.push(Course { id, stations, mouth });
        arms.into_iter().for_each(|stations| self.push(Course { id: None, stations, mouth: Mouth::Sea }));
    }

    /// A tributary cannot climb out of a dry hollow that lies far lower than the river which it `joins`.
    fn start_above(&self, stations: &mut Vec<Station>, joined: &[Station]) {
        let surface = |station: &Station| match self.pond_at(station.place) {
            Some(pond) => self.ponds[pond].level,
            None => line::ground_at(self.shaping.terrain, station.place),
        };
        let level = joined.iter().map(surface).fold(f32::MAX, f32::min);
        let lowest = level - CLIMBED_CELLS * self.shaping.catchments.cell_size() - joined[joined.len() - 1].depth;
        if let Some(sunk) = stations.iter().rposition(|station| surface(station) < lowest) {
            let out = stations[sunk..].iter().position(|station| surface(station) >= level);
            stations.drain(..out.map_or(stations.len(), |out| sunk + out));
        }
    }

    fn pond_at(&self, place: Place) -> Option<usize> {
        let index = self.ponds_of[line::nearest_sample(self.shaping.catchments.frame, place)] as usize;
        let pond = self.ponds.get(index)?;
        let terrain = self.shaping.terrain;
        let is_wet = |&(sample, _): &(usize, f32)| terrain.heights.values[sample] < pond.level;
        line::corners(terrain.frame(), place).iter().any(is_wet).then_some(index)
    }

    /// The reach has entered a pond at a station. If it only grazes that, what lies beyond is another river.
    fn end_in_lake(&mut self, mut reach: Reach, entry: usize, pond: usize) {
        let is_in = |station: &Station| self.pond_at(station.place) == Some(pond);
        let drowned = reach.stations[entry..].iter().take_while(|station| is_in(station)).count();
        let mut stations = reach.stations[..entry + drowned].to_vec();
        let is_near = |station: &Station| self.ponds[pond].zone.holds(station.place);
        let clear = reach.stations.iter().rposition(is_near).unwrap_or(entry).max(entry) + CLEAR_STATIONS;
        if reach.id.is_some() || entry >= FEWEST_STATIONS {
            let mouth = self.lead_into(&mut stations, pond);
            self.push(Course { id: reach.id, stations, mouth });
        }
        if clear + FEWEST_STATIONS < reach.stations.len() {
            self.add(Reach { id: None, stations: reach.stations.split_off(clear), ..reach });
        }
    }

    /// Carries a line on to deep water nearby, which is part of the pond at any size.
    fn lead_into(&self, stations: &mut Vec<Station>, pond: usize) -> Mouth {
        let Shaping { terrain, catchments, .. } = self.shaping;
        let mut cell = line::nearest_sample(catchments.frame, stations[stations.len() - 1].place);
        for _ in 0..2 {
            let own = line::neighbors(catchments.frame, cell).filter(|&next| self.ponds_of[next] as usize == pond);
            cell = line::lowest_of(&catchments.floors, cell, own);
        }
        self.lead_to(stations, lowest_place(terrain, catchments.frame, cell));
        Mouth::Lake { level: self.ponds[pond].level }
    }

    fn lead_to(&self, stations: &mut Vec<Station>, place: Place) {
        let end = stations[stations.len() - 1];
        let cell_size = self.shaping.catchments.cell_size();
        let link = [end, Station { place, ..end }];
        // The river that it joins may have swung far away.
        if end.filled.is_none() && line::distance(end.place, place) > STRAIGHT_CELLS * cell_size {
            stations.extend(&self.shaping.shape(&line::respaced(&link, &|_| cell_size))[1..]);
        } else if place != end.place {
            stations.extend(&self.shaping.respaced(&link)[1..]);
        }
    }

    fn push(&mut self, course: Course) {
        if course.id.is_none() && course.stations.len() < FEWEST_STATIONS {
            return;
        }
        for (index, station) in course.stations.iter().enumerate() {
            let first = &mut self.firsts[line::nearest_sample(self.shaping.catchments.frame, station.place)];
            let before = std::mem::replace(first, self.laid.len() as u32);
            self.laid.push([self.courses.len() as u32, index as u32, before]);
            self.widest = self.widest.max(station.width);
        }
        self.courses.push(course);
    }

    /// The nearest station of an earlier river whose water touches this one's.
    fn met_by(&self, own: &Station) -> Option<Mouth> {
        let Shaping { catchments, .. } = self.shaping;
        let frame = catchments.frame;
        let farthest = MEETING_WIDTHS * (own.width + self.widest) + catchments.cell_size();
        let area = frame.around(own.place[0].into(), own.place[1].into(), farthest.into());
        let mut nearest = (0.0, None);
        for cell in frame.samples_in(area) {
            let mut next = self.firsts[cell];
            while let Some(&[course, station, before]) = self.laid.get(next as usize) {
                let other = &self.courses[course as usize].stations[station as usize];
                let reach = (MEETING_WIDTHS * (own.width + other.width)).max(MEETING_CELLS * catchments.cell_size());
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

fn dry_up(stations: &mut [Station]) {
    for (left, station) in stations.iter_mut().rev().take(DRYING_STATIONS).enumerate() {
        let share = (left + 2) as f32 / (DRYING_STATIONS + 1) as f32;
        station.width *= share;
        station.depth *= share;
    }
}
