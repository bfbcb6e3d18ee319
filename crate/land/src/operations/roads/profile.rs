//! The heights that a road would have by itself: near the ground, but straight across gorges and through ridges.

use super::grading::{self, Edge};
use super::line::{self, Line};
use super::{Deck, Span};

/// The share of its grade that a road takes of its own accord. The rest is kept for the junctions that may come.
const EASE: f64 = 0.95;
/// How much a bend flattens a road, for each cell over its radius. A grid cannot hold a tight, steep bend.
const BEND_FLATTENING: f64 = 0.7;
const SMOOTHING_PASSES: usize = 12;
/// In the deepest cut or fill. Ground that is farther off cannot be shared between the two, and is left to a span.
const OUT_OF_REACH: f64 = 2.0;

/// The share of its grade that a road takes in a bend.
pub fn ease(curvature: f64, cell_size: f64) -> f64 {
    EASE / (1.0 + BEND_FLATTENING * cell_size * curvature)
}

/// The share that it may take there if it must. On a straight that is all of it.
pub fn utmost(ease: f64) -> f64 {
    f64::midpoint(ease / EASE, 1.0)
}

/// [`ease`] for one stretch of a line.
pub fn ease_of(line: &Line, stretch: usize, cell_size: f64) -> f64 {
    let bend = |station: usize| {
        let own = station.clamp(1, line.last() - 1);
        line::curvature(line.places[own - 1], line.places[own], line.places[own + 1])
    };
    ease(if line.last() > 1 { bend(stretch).max(bend(stretch + 1)) } else { 0.0 }, cell_size)
}

/// `surface` is the ground at each station, or the height that clears its water.
pub fn own_levels(line: &Line, deck: &Deck, surface: &[f64], grade: f64, cell_size: f64) -> Vec<f64> {
    let edge = |from: usize| {
        let length = line.along[from + 1] - line.along[from];
        (from, from + 1, grade * length * ease_of(line, from, cell_size))
    };
    let edges = Vec::from_iter((0..line.last()).map(edge));
    let mut levels = surface.to_vec();
    for run in deck.chosen.iter().filter(|run| run.kind != Span::Ground) {
        straighten(&mut levels, line, run.from, run.to);
    }
    if let Some(most) = deck.max_depth.map(f64::from) {
        let middle = least_earthworks(&levels, &edges);
        let depths =
            Vec::from_iter((0..levels.len()).map(|station| (station, (levels[station] - middle[station]).abs())));
        for deep in depths.split(|&(_, depth)| depth < most / 2.0) {
            if deep.iter().any(|&(_, depth)| depth > OUT_OF_REACH * most) {
                let from = deep[0].0.saturating_sub(1);
                let to = line.last().min(deep[deep.len() - 1].0 + 1);
                straighten(&mut levels, line, from, to);
            }
        }
    }
    for _ in 0..2 {
        smooth(&mut levels, line);
        grading::balance(&mut levels, &edges);
    }
    // The network would reach them too, but with the grade that is kept for junctions and bends.
    let ends = [0, line.last()].map(|end| (end, surface[end], surface[end]));
    grading::grant(&mut levels, &edges, &ends);
    levels
}

pub fn straighten(levels: &mut [f64], line: &Line, from: usize, to: usize) {
    let length = (line.along[to] - line.along[from]).max(1e-30);
    for station in from + 1..to {
        levels[station] = line::lerp(levels[from], levels[to], (line.along[station] - line.along[from]) / length);
    }
}

fn smooth(levels: &mut [f64], Line { along, .. }: &Line) {
    for _ in 0..SMOOTHING_PASSES {
        let mut before = levels[0];
        for station in 1..levels.len() - 1 {
            let share = (along[station] - along[station - 1]) / (along[station + 1] - along[station - 1]).max(1e-30);
            let smoothed = (levels[station] + line::lerp(before, levels[station + 1], share)) / 2.0;
            before = std::mem::replace(&mut levels[station], smoothed);
        }
    }
}

/// The heights within the rises whose distances from the ground have the least sum, which a narrow gorge does not
/// drag down. That sum is convex in the last height, so only the places where its slope changes need be kept.
fn least_earthworks(ground: &[f64], edges: &[Edge]) -> Vec<f64> {
    // Those below and above the best heights, sorted so that the nearest is last. Each list has drifted by `spread`.
    let mut below: Vec<f64> = Vec::new();
    let mut above: Vec<f64> = Vec::new();
    let mut spread = 0.0;
    let mut best = Vec::new();
    let insert = |list: &mut Vec<f64>, value: f64| list.insert(list.partition_point(|&own| own < value), value);
    for (station, &height) in ground.iter().enumerate() {
        insert(&mut below, height + spread);
        let highest_below = below.pop().unwrap_or_default() - spread;
        insert(&mut above, spread - highest_below);
        insert(&mut above, spread - height);
        let lowest_above = spread - above.pop().unwrap_or_default();
        insert(&mut below, lowest_above + spread);
        best.push([below[below.len() - 1] - spread, spread - above[above.len() - 1]]);
        spread += edges.get(station).map_or(0.0, |edge| edge.2);
    }
    let mut levels = ground.to_vec();
    let mut next = ground[ground.len() - 1];
    for (station, [low, high]) in best.into_iter().enumerate().rev() {
        let rise = edges.get(station).map_or(f64::INFINITY, |edge| edge.2);
        next = next.max(low).min(high).clamp(next - rise, next + rise);
        levels[station] = next;
    }
    levels
}
