//! Follows each river up from its mouth to its spring.

use super::catchments::{NONE, Runoff, lowest_place};
use super::drawn::Drawn;
use super::junctions::{Course, Junctions, Reach};
use super::line::{self, Place, Station};
use super::pond::Pond;
use super::shaping::Shaping;
use crate::field::filled;
use crate::operations::prelude::*;

/// A river is followed up to where this share of the least river's land drains through it, so that it starts narrow.
const SPRING: f32 = 0.2;
/// Against the usual width: the narrowest that any river is, and the narrowest outlet of a lake.
const NARROWEST: f32 = 0.1;
const NARROWEST_OUTLET: f32 = 0.7;

struct Tracing<'a> {
    shaping: Shaping<'a>,
    runoff: &'a Runoff,
    drawn: &'a [Drawn],
    /// For each cell, the least width of the river that must run through it, or zero.
    least_widths: Vec<f32>,
    /// The cell that feeds it most.
    mains: Vec<u32>,
    /// The drawn stretch that it belongs to.
    owners: Vec<u32>,
}

/// Each comes after the one that it joins.
pub fn courses(shaping: Shaping, runoff: &Runoff, ponds: &[Pond], drawn: &[Drawn]) -> Result<Vec<Course>> {
    let tracing = Tracing::new(shaping, runoff, ponds, drawn)?;
    let flow = &runoff.courses;
    let mut junctions = Junctions::new(shaping, &runoff.drained, ponds)?;
    for (Drawn { id, stations }, chain) in drawn.iter().zip(&shaping.catchments.chains) {
        let cell = chain[0] as usize;
        // One that lies wholly in one outlet's cell is in no order.
        if chain.len() == 1 && flow.is_outlet(cell) {
            junctions.add(Reach { id: Some(*id), stations: stations.clone(), cells: &[], outlet: Some(cell) });
        }
    }
    for cell in flow.order.iter().map(|&cell| cell as usize) {
        let mouth = flow.below[cell] as usize;
        if tracing.least_widths[cell] > 0.0 && (flow.is_outlet(mouth) || tracing.mains[mouth] != cell as u32) {
            junctions.add(tracing.reach(&tracing.cells_down_to(cell), mouth));
        }
    }
    Ok(junctions.courses)
}

impl<'a> Tracing<'a> {
    fn new(shaping: Shaping<'a>, runoff: &'a Runoff, ponds: &[Pond], drawn: &'a [Drawn]) -> Result<Self> {
        let streams = shaping.streams;
        let drained = &runoff.drained.values;
        let narrowest = NARROWEST * streams.usual_width();
        let least_river = streams.least_river();
        let mut least_widths =
            Vec::from_iter(drained.iter().map(|&area| if area >= least_river { narrowest } else { 0.0 }));
        for pond in ponds.iter().filter(|pond| pond.has_outlet && (pond.id.is_some() || streams.rivers > 0.0)) {
            for cell in pond.springs(shaping.catchments) {
                least_widths[cell] = NARROWEST_OUTLET * streams.usual_width();
            }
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
        Ok(Self { shaping, runoff, drawn, least_widths, mains, owners })
    }

    fn cells_down_to(&self, last: usize) -> Vec<usize> {
        let spring = SPRING * self.shaping.streams.least_river();
        let is_wet = |cell: &usize| self.least_widths[*cell] > 0.0 || self.runoff.drained.values[*cell] >= spring;
        let above = |&cell: &usize| Some(self.mains[cell]).filter(|&main| main != NONE).map(|main| main as usize);
        let mut cells = Vec::from_iter(std::iter::successors(Some(last), above).take_while(is_wet));
        cells.reverse();
        cells
    }

    /// The line down some cells, and into the one that is their `mouth`.
    fn reach<'b>(&self, cells: &'b [usize], mouth: usize) -> Reach<'b> {
        let Shaping { terrain, catchments, streams, .. } = self.shaping;
        let station = |&cell: &usize| {
            let place = lowest_place(terrain, catchments.frame, cell);
            let width = streams.width_of(self.runoff.drained.values[cell]).max(self.least_widths[cell]);
            Station { place, width, depth: streams.depth_of(width), ..Station::default() }
        };
        let owner = self.owners[cells[0]];
        let drawn = self.drawn.get(owner as usize);
        let mut stations = drawn.map_or_else(Vec::new, |drawn| self.widened(drawn, owner));
        let is_outlet = self.runoff.courses.is_outlet(mouth);
        let far = terrain.frame().far_corner();
        let leaves_map = |end: &Station| (0..2).any(|axis| [0.0, far[axis] as f32].contains(&end.place[axis]));
        let ends_as_drawn =
            stations.last().is_some_and(|end| self.owners[mouth] != NONE && (!is_outlet || leaves_map(end)));
        if !ends_as_drawn {
            let joint = stations.pop();
            let mut rest = Vec::from_iter(joint.map(|end| Station { filled: None, ..end }));
            rest.extend(cells.iter().filter(|&&cell| self.owners[cell] == NONE).map(station));
            let end = if is_outlet { self.outlet_place(mouth) } else { lowest_place(terrain, catchments.frame, mouth) };
            rest.push(Station { place: end, ..rest[rest.len() - 1] });
            let mut rest = self.shaping.shape(&rest);
            rest[0].filled = joint.and_then(|end| end.filled);
            stations.extend(rest);
        }
        Reach { id: drawn.map(|drawn| drawn.id), stations, cells, outlet: is_outlet.then_some(mouth) }
    }

    /// A drawn river grows with what it has taken in since its source.
    fn widened(&self, drawn: &Drawn, owner: u32) -> Vec<Station> {
        let Shaping { catchments, streams, .. } = self.shaping;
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
                station.width = streams.width_of(streams.drained_by(station.width) + taken_in);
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
}
