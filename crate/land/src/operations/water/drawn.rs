//! Drawn rivers, as runs of working cells that the rain must follow.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::catchments::{Catchments, NONE};
use super::line::{self, Station};
use super::pond::Pond;
use super::streams::Streams;
use super::{DrawnRiver, Sources};
use crate::analysis::flood::entry;
use crate::field::filled;
use crate::operations::prelude::*;

/// The share of its trough's depth that a drawn river fills.
const FILLED: f32 = 0.5;
/// How far a trough reaches to each side, in widths.
const TROUGH_WIDTHS: f32 = 1.5;
/// No river is wider than this share of the extent.
const WIDEST: f64 = 0.125;
/// What is left of a river beyond another that it has met counts only if it crosses so many cells.
const FEWEST_CELLS: usize = 4;

/// A stretch of a drawn river. It belongs to the chain with its own index.
pub struct Drawn {
    pub id: usize,
    pub stations: Vec<Station>,
}

/// Gives the stretches that lie on land, each as far as the first river that it meets, and adds their chains.
pub fn lay_out(
    catchments: &mut Catchments,
    terrain: &Terrain,
    sources: &Sources,
    ponds: &[Pond],
    streams: &Streams,
) -> Result<Vec<Drawn>> {
    let sea = sources.sea();
    let frame = catchments.frame;
    let mut owners = filled(catchments.is_land.len(), usize::MAX)?;
    let mut stretches = Vec::new();
    for river in &sources.rivers {
        for mut run in runs_on_map(river, terrain, streams) {
            run_downhill(&mut run, terrain, sources)?;
            let run = line::respaced(&run, &|width| super::shaping::spacing(width, frame.cell_size as f32));
            let mut first = 0;
            while first + 1 < run.len() {
                let own = stretches.len();
                let mut chain: Vec<u32> = Vec::new();
                let mut end = first;
                while let Some(station) = run.get(end) {
                    let cell = line::nearest_sample(frame, station.place);
                    let is_met = owners[cell] < own;
                    let is_at_sea =
                        line::ground_at(terrain, station.place) + station.filled.unwrap_or(0.0) / FILLED < sea;
                    end += 1;
                    if chain.is_empty() && (is_met || is_at_sea) {
                        first = end - 1;
                        continue;
                    }
                    if owners[cell] != own {
                        chain.push(cell as u32);
                        owners[cell] = owners[cell].min(own);
                    }
                    if is_met || is_at_sea {
                        break;
                    }
                }
                if chain.len() >= if first > 0 { FEWEST_CELLS } else { 1 } && end - first > 1 {
                    let stations = run[first..end].to_vec();
                    catchments.rain.values[chain[0] as usize] += streams.drained_by(stations[0].width);
                    sink(catchments, &chain);
                    catchments.chains.push(chain);
                    stretches.push(Drawn { id: river.id, stations });
                } else {
                    owners.iter_mut().filter(|owner| **owner == own).for_each(|owner| *owner = usize::MAX);
                }
                // Its trough has ended at the sea.
                first = if line::ground_at(terrain, run[end - 1].place) + river.depth as f32 <= sea {
                    run.len()
                } else {
                    end
                };
            }
        }
    }
    for (stretch, chain) in stretches.iter().zip(catchments.chains.clone()) {
        for station in &stretch.stations {
            catchments.take(station.place, trough_reach(station, catchments))?;
        }
        let end = chain[chain.len() - 1] as usize;
        let is_own = owners[end] == owners[chain[0] as usize];
        if is_own && catchments.is_land[end] && !ponds.iter().any(|pond| pond.cells.contains(&end)) {
            lead_on(catchments, stretch, end, &owners)?;
        }
    }
    Ok(stretches)
}

fn trough_reach(station: &Station, catchments: &Catchments) -> f32 {
    TROUGH_WIDTHS * station.width + 1.5 * catchments.cell_size()
}

/// Steers the water on from a river's `end`, by the lowest way that is not back along its own trough.
fn lead_on(catchments: &mut Catchments, Drawn { stations, .. }: &Drawn, end: usize, owners: &[usize]) -> Result<()> {
    let frame = catchments.frame;
    let last = stations[stations.len() - 1];
    let reach = |station: &Station| trough_reach(station, catchments);
    let heading = line::heading(stations, stations.len() - 1, 4);
    let mut froms = filled(owners.len(), NONE)?;
    for station in stations {
        let area = frame.around(station.place[0].into(), station.place[1].into(), reach(station).into());
        for cell in frame.samples_in(area) {
            let [x, y] = catchments.place(cell);
            let ahead = (x - last.place[0]) * heading[0] + (y - last.place[1]) * heading[1];
            let is_beyond = ahead > 0.0 && line::distance([x, y], last.place) < 2.0 * reach(&last);
            if !is_beyond && line::distance([x, y], station.place) < reach(station) {
                froms[cell] = cell as u32;
            }
        }
    }
    let level = catchments.floors.values[end];
    let mut waiting = BinaryHeap::from([Reverse(entry(level, end))]);
    froms[end] = end as u32;
    while let Some(Reverse(next)) = waiting.pop() {
        let cell = next as u32 as usize;
        let is_away = line::distance(catchments.place(cell), last.place) > reach(&last);
        let is_met = owners[cell] != usize::MAX && owners[cell] != owners[end];
        if !catchments.is_land[cell] || is_met || (is_away && catchments.floors.values[cell] < level) {
            let back = std::iter::successors(Some(cell), |&cell| Some(froms[cell] as usize));
            let way = Vec::from_iter(back.skip(1).take_while(|&cell| cell != end));
            let rim = way.iter().fold(level, |rim, &cell| rim.max(catchments.floors.values[cell]));
            // A hollow that is deeper than the trough may still hold a lake.
            let is_cut = rim - level < 2.0 * last.filled.unwrap_or(0.0) / FILLED;
            for cell in way {
                let floor = catchments.floors.values[cell].min(level);
                if is_cut { catchments.set_floor(cell, floor) } else { catchments.steer_as(cell, floor) }
            }
            break;
        }
        for other in line::neighbors(frame, cell) {
            if froms[other] == NONE {
                froms[other] = cell as u32;
                waiting.push(Reverse(entry(catchments.steered(other), other)));
            }
        }
    }
    Ok(())
}

/// A drawn river cuts through whatever has been raised across it.
fn sink(catchments: &mut Catchments, chain: &[u32]) {
    let mut lowest = f32::MAX;
    for cell in chain.iter().map(|&cell| cell as usize) {
        lowest = lowest.min(catchments.floors.values[cell]);
        catchments.set_floor(cell, lowest);
    }
}

/// Each reaches the border where it leaves the map.
fn runs_on_map(river: &DrawnRiver, terrain: &Terrain, streams: &Streams) -> Vec<Vec<Station>> {
    let frame = terrain.frame();
    let far = frame.far_corner();
    let is_on_map = |index: usize| (0..2).all(|axis| (0.0..=far[axis]).contains(&river.points[index][axis]));
    let station = |index: usize| {
        let width = river.widths[index].clamp(1e-3 * frame.cell_size, WIDEST * frame.extent()) as f32;
        let filled = FILLED * river.depth.min(frame.extent()) as f32;
        Station {
            place: [0, 1].map(|axis| river.points[index][axis].clamp(0.0, far[axis]) as f32),
            width,
            depth: filled.max(0.25 * streams.depth_of(width)),
            filled: Some(filled),
            ..Station::default()
        }
    };
    let indexes = Vec::from_iter(0..river.points.len());
    let runs = indexes.split(|&index| !is_on_map(index)).filter(|run| !run.is_empty());
    let widened = runs.map(|run| run[0].saturating_sub(1)..(run[run.len() - 1] + 2).min(indexes.len()));
    widened.map(|run| run.map(station).collect()).collect()
}

/// One that starts in a lake keeps only its last station there.
fn run_downhill(run: &mut Vec<Station>, terrain: &Terrain, sources: &Sources) -> Result<()> {
    let ground = |station: &Station| line::ground_at(terrain, station.place);
    let trough = run[0].filled.unwrap_or(0.0) / FILLED;
    let [first, last] = [run[0], run[run.len() - 1]];
    let mut lakes = [sources.lake_over(terrain, first.place, trough)?, sources.lake_over(terrain, last.place, trough)?];
    // A trough lies lower than the lake that it feeds across a plain.
    let slack = if lakes == [None; 2] { 0.01 * first.depth } else { 1.5 * trough };
    if lakes[1].unwrap_or(ground(&last)) > lakes[0].unwrap_or(ground(&first)) + slack {
        run.reverse();
        lakes.reverse();
    }
    if let Some(level) = lakes[0] {
        let shore = run.iter().position(|station| ground(station) >= level - 0.5 * FILLED * trough);
        run.drain(..shore.unwrap_or(0).saturating_sub(1));
    }
    Ok(())
}
