//! Drawn rivers, as runs of working cells that the rain must follow.

use super::DrawnRiver;
use super::catchments::Catchments;
use super::line::{self, Station};
use super::streams::Streams;
use crate::field::filled;
use crate::operations::prelude::*;

/// The share of its trough's depth that a drawn river fills.
const FILLED: f32 = 0.5;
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
    rivers: &[DrawnRiver],
    streams: &Streams,
    sea: f32,
) -> Result<Vec<Drawn>> {
    let frame = catchments.frame;
    let mut owners = filled(catchments.is_land.len(), usize::MAX)?;
    let mut stretches = Vec::new();
    for river in rivers {
        for run in runs_on_map(river, terrain, streams, frame.cell_size as f32) {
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
                first = end;
            }
        }
    }
    Ok(stretches)
}

/// A drawn river cuts through whatever has been raised across it.
fn sink(catchments: &mut Catchments, chain: &[u32]) {
    let mut lowest = f32::MAX;
    for cell in chain.iter().map(|&cell| cell as usize) {
        lowest = lowest.min(catchments.floors.values[cell]);
        catchments.set_floor(cell, lowest);
    }
}

/// Each runs downhill, and reaches the border where it leaves the map.
fn runs_on_map(river: &DrawnRiver, terrain: &Terrain, streams: &Streams, cell_size: f32) -> Vec<Vec<Station>> {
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
    let mut runs = Vec::from_iter(widened.map(|run| Vec::from_iter(run.map(station))));
    for run in &mut runs {
        let [head, mouth] = [run[0], run[run.len() - 1]].map(|end| line::ground_at(terrain, end.place));
        if mouth > head + 0.01 * run[0].depth {
            run.reverse();
        }
        *run = line::respaced(run, &|width| super::shaping::spacing(width, cell_size));
    }
    runs
}
