//! Turns a way into the few points whose curve follows it.

use super::super::Work;
use super::super::line::{self, Foot, Line, Place};
use super::Limits;
use crate::operations::shape::course::{self, Spline};
use crate::operations::shape::path::MOST_POINTS;

/// In steps: how near a road a way must run, and for how long, to be taken as running on it.
const NEAR_ROAD: f64 = 0.55;
const SHORTEST_SHARED: f64 = 1.5;
/// In steps: how far the curve may stray from the way. On a road it may stray a third of that.
const STRAYING: f64 = 0.16;
const MOST_ROUNDS: usize = 40;
const MOST_EASINGS: usize = 200;

pub fn along(way: Vec<Place>, works: &[Work], limits: Limits, turn_radius: f64) -> Vec<Place> {
    let step = f64::from(limits.step);
    let roads = works.iter().filter_map(|work| match work {
        Work::Road(route) if route.grade.is_some() => {
            Some(Line::new(route.points.clone(), vec![0.0; route.points.len()]))
        }
        _ => None,
    });
    let roads = Vec::from_iter(roads);
    let reach = (NEAR_ROAD * step).max(2.0 * f64::from(limits.half_width));
    let way = roads.iter().fold(way, |way, road| onto(way, road, reach, step));
    let way = eased(evenly(way, (step / 4.0).min(f64::from(limits.radius) / 2.0)), 1.15 * turn_radius);
    let straying = |&place: &Place| {
        let is_shared = roads.iter().any(|road| road.nearest(place, reach / 8.0).is_some());
        STRAYING * step / if is_shared { 3.0 } else { 1.0 }
    };
    fewest(&way, &Vec::from_iter(way.iter().map(straying)), turn_radius)
}

/// Moves the stretches of a way that run along a road onto its center line.
fn onto(way: Vec<Place>, road: &Line, reach: f64, step: f64) -> Vec<Place> {
    let feet = Vec::from_iter(way.iter().map(|&place| (place, road.nearest(place, reach))));
    let along = |foot: Foot| foot.value(&road.along);
    let runs_on = |one: &(Place, Option<Foot>), other: &(Place, Option<Foot>)| {
        one.1.zip(other.1).is_some_and(|(one, other)| (along(one) - along(other)).abs() < 2.0 * step)
    };
    let mut moved = Vec::new();
    for run in feet.chunk_by(runs_on) {
        // It joins and leaves at an angle, over the length that it is aside.
        let inset = |(first, last): (Foot, Foot)| {
            let length = along(last) - along(first);
            let is_shared = length.abs() > SHORTEST_SHARED * step + first.gap + last.gap;
            is_shared.then(|| [along(first) + first.gap.copysign(length), along(last) - last.gap.copysign(length)])
        };
        match run[0].1.zip(run[run.len() - 1].1).and_then(inset) {
            Some([first, last]) => {
                let count = (4.0 * (last - first).abs() / step).ceil().max(1.0);
                let shares = (0..=count as usize).map(|index| index as f64 / count);
                moved.extend(shares.map(|share| road.place_of(road.foot_at(line::lerp(first, last, share)))));
            }
            None => moved.extend(run.iter().map(|&(place, _)| place)),
        }
    }
    [&way[..1], &moved, &way[way.len() - 1..]].concat()
}

fn evenly(way: Vec<Place>, spacing: f64) -> Vec<Place> {
    let ends = [way[0], way[way.len() - 1]];
    let line = Line::new(way.clone(), vec![0.0; way.len()]);
    let count = (line.length() / spacing).round().clamp(1.0, 2e4);
    let inner = (1..count as usize).map(|index| line.place_of(line.foot_at(line.length() * index as f64 / count)));
    let mut places = Vec::from_iter(ends[..1].iter().copied().chain(inner).chain([ends[1]]));
    // That takes off the corners between the arcs' places.
    for _ in 0..2 {
        places = pulled(&places, &|_| true);
    }
    places
}

/// Draws each place that passes `test` halfway to the middle of its neighbors.
fn pulled(places: &[Place], test: &dyn Fn(usize) -> bool) -> Vec<Place> {
    let pull = |index: usize| match index > 0 && index + 1 < places.len() && test(index) {
        true => line::between(places[index], line::between(places[index - 1], places[index + 1], 0.5), 0.5),
        false => places[index],
    };
    (0..places.len()).map(pull).collect()
}

/// Opens the corners where it joins and leaves a road.
fn eased(mut places: Vec<Place>, radius: f64) -> Vec<Place> {
    for _ in 0..MOST_EASINGS {
        let is_tight =
            Vec::from_iter(places.windows(3).map(|three| line::curvature(three[0], three[1], three[2]) * radius > 1.0));
        if !is_tight.contains(&true) {
            break;
        }
        places = pulled(&places, &|index| {
            is_tight[index.saturating_sub(2)..(index + 1).min(is_tight.len())].contains(&true)
        });
    }
    places
}

/// Starts from the two ends, and splits each piece of the curve that strays or bends too tightly.
fn fewest(way: &[Place], straying: &[f64], radius: f64) -> Vec<Place> {
    let mut kept = vec![0, way.len() - 1];
    let points = |kept: &[usize]| Vec::from_iter(kept.iter().map(|&index| way[index]));
    for _ in 0..MOST_ROUNDS {
        let spacing = line::distance(way[0], way[1]) / 2.0;
        let course = course::through(&points(&kept), spacing, Spline::Round);
        let starts = Vec::from_iter((0..course.len()).filter(|&station| course[station].point.is_some()));
        let places = Vec::from_iter(course.iter().map(|station| station.place));
        let mut added = Vec::new();
        for (ends, stations) in kept.windows(2).zip(starts.windows(2)).filter(|(ends, _)| ends[1] - ends[0] > 1) {
            let piece = &places[stations[0]..=stations[1]];
            let curve = Line::new(piece.to_vec(), vec![0.0; piece.len()]);
            let strays = (ends[0] + 1..ends[1]).any(|index| curve.nearest(way[index], straying[index]).is_none());
            let around = &places[stations[0].saturating_sub(1)..places.len().min(stations[1] + 2)];
            let is_tight = around.windows(3).any(|three| line::curvature(three[0], three[1], three[2]) * radius > 0.95);
            added.extend((strays || is_tight).then(|| split(way, ends[0], ends[1])));
        }
        if added.is_empty() || kept.len() + added.len() > MOST_POINTS {
            break;
        }
        kept.extend(added);
        kept.sort_unstable();
    }
    points(&kept)
}

/// The place that is farthest from the chord, in the middle half of a piece so that its parts are alike in length.
fn split(way: &[Place], from: usize, to: usize) -> usize {
    let margin = ((to - from) / 4).max(1);
    let heading = line::direction(way[from], way[to]);
    let aside = |index: &usize| line::sine(heading, [way[*index][0] - way[from][0], way[*index][1] - way[from][1]]);
    (from + margin..=to - margin).max_by(|one, other| aside(one).total_cmp(&aside(other))).unwrap_or(from + 1)
}
