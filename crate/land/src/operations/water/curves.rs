//! The lines that rivers are exported and drawn as, true to the ground and the water that were laid.

use super::River;
use super::junctions::{Course, Mouth};
use super::line::{self, Station};
use super::profile::Profile;
use crate::operations::prelude::*;

/// How far a river's points may stray from its stations, in widths, and how many times as much its level counts.
const TOLERANCE: f32 = 0.06;
const LEVEL_WEIGHT: f32 = 4.0;
/// A line is tried against the ground so many times in each cell.
const TRIES: f32 = 4.0;
/// The same between two stations.
const LIPS: usize = 8;

/// `levels` holds the water's height at each sample.
pub fn rivers(courses: &[Course], profiles: &mut [Profile], terrain: &Terrain, levels: &Grid) -> Vec<River> {
    let mut rivers = Vec::new();
    for (index, course) in courses.iter().enumerate() {
        let mouth = match course.mouth {
            Mouth::Joins { course, station } => profiles[course].levels[station],
            _ => f32::MIN,
        };
        settle(&course.stations, &mut profiles[index], mouth, terrain, levels);
        add_runs(course, &profiles[index], terrain, &mut rivers);
    }
    rivers
}

/// A river sinks where a lower one has taken its water, and runs over held ground that stands above it.
fn settle(stations: &[Station], profile: &mut Profile, mouth: f32, terrain: &Terrain, water: &Grid) {
    let Profile { levels, is_drowned, .. } = profile;
    let mut lowest = mouth;
    for (at, station) in stations.iter().enumerate().rev() {
        let samples = line::corners(terrain.frame(), station.place).map(|(sample, _)| sample);
        let wet = samples.into_iter().filter(|&sample| water.values[sample] > terrain.heights.values[sample]);
        let laid = wet.map(|sample| water.values[sample]).reduce(f32::max).filter(|_| !is_drowned[at]);
        let own = levels[at].min(laid.map_or(f32::MAX, |laid| laid + station.depth / 4.0));
        let is_inside = is_drowned[at] && is_drowned.get(at + 1) != Some(&false);
        let below = if is_inside { f32::MIN } else { lowest };
        let next = stations.get(at + 1).filter(|_| !is_inside).unwrap_or(station).place;
        let ground =
            |step: usize| line::ground_at(terrain, line::between(station.place, next, step as f32 / LIPS as f32));
        // Most ground lies far beneath the water, and only a ford's or a fall's needs a closer look.
        let steps = if ground(0).max(ground(LIPS)) > own - station.depth / 2.0 { LIPS } else { 1 };
        lowest = (0..steps).map(ground).fold(below.max(own), f32::max);
        levels[at] = lowest;
    }
}

/// One for each run of a course between lakes, reaching a station into each. What was drawn is a river of its own.
fn add_runs(course: &Course, Profile { levels, is_drowned, .. }: &Profile, terrain: &Terrain, rivers: &mut Vec<River>) {
    let kind =
        |index: &usize| (is_drowned[*index] && is_drowned[index + 1], course.stations[index + 1].filled.is_some());
    let stretches = Vec::from_iter(0..course.stations.len() - 1);
    for run in stretches.chunk_by(|a, b| kind(a) == kind(b)) {
        let (is_in_lake, is_drawn) = kind(&run[0]);
        if !is_in_lake {
            let points = points(&course.stations[run[0]..][..run.len() + 1], &levels[run[0]..], terrain);
            rivers.push(River { id: course.id.filter(|_| is_drawn), points });
        }
    }
}

/// As few as follow the stations closely, and pass through no ground.
fn points(stations: &[Station], levels: &[f32], terrain: &Terrain) -> Vec<[f32; 5]> {
    let point = |at: usize| {
        let Station { place: [x, y], width, .. } = stations[at];
        f32x4::from_array([x, y, LEVEL_WEIGHT * levels[at], width])
    };
    let is_needed = line::needed(stations.len(), &point, &|at| TOLERANCE * stations[at].width);
    let is_clear = |from: usize, to: usize| {
        let [start, end] = [stations[from].place, stations[to].place];
        let steps = (TRIES * line::distance(start, end) / terrain.cell_size as f32 / lanes::LANES as f32) as usize + 1;
        (0..steps).all(|step| {
            let shares = lanes::counting(step * lanes::LANES) / (steps * lanes::LANES) as f32;
            let [x, y] =
                [0, 1].map(|axis| (start[axis] + shares * (end[axis] - start[axis])) / terrain.cell_size as f32);
            let clearance = stations[from].depth / 8.0;
            (terrain.heights.linear(x, y) + clearance)
                .simd_le(levels[from] + shares * (levels[to] - levels[from]))
                .all()
        })
    };
    let mut kept = vec![0];
    for at in (1..stations.len()).filter(|&at| is_needed[at]) {
        let before = kept[kept.len() - 1];
        kept.extend(if is_clear(before, at) { at..=at } else { before + 1..=at });
    }
    let record = |at: usize| {
        let Station { place: [x, y], width, depth, .. } = stations[at];
        [x, y, levels[at], width, depth]
    };
    let mut points = vec![record(0)];
    for pair in kept.windows(2) {
        let [from, to] = [record(pair[0]), record(pair[1])];
        points.extend((pair[0] + 1 == pair[1]).then(|| lip(from, to, terrain)).flatten());
        points.push(to);
    }
    points
}

/// The point that a fall starts from, if the ground between two stations stands above the line that joins them.
fn lip(from: [f32; 5], to: [f32; 5], terrain: &Terrain) -> Option<[f32; 5]> {
    let point = |share: f32| std::array::from_fn(|part| line::lerp(from[part], to[part], share));
    let ground = |[x, y, ..]: [f32; 5]| line::ground_at(terrain, [x, y]);
    let is_buried = |&share: &f32| ground(point(share)) > point(share)[2];
    let steps = (1..LIPS).map(|step| step as f32 / LIPS as f32);
    // The ground is creased along the lines of the grid, so a crest there can lie between two steps.
    let creases = (0..2).flat_map(|axis| crossings(from[axis], to[axis], terrain.cell_size as f32));
    let last = point(steps.chain(creases).filter(is_buried).reduce(f32::max)?);
    Some([last[0], last[1], from[2], last[3], last[4]])
}

/// The shares of the way along one axis at which it crosses a line of the grid.
fn crossings(from: f32, to: f32, cell_size: f32) -> impl Iterator<Item = f32> {
    let [from, to] = [from / cell_size, to / cell_size];
    let lines = from.min(to) as usize + 1..from.max(to).ceil() as usize;
    lines.map(move |line| (line as f32 - from) / (to - from))
}
