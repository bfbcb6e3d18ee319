//! The beam search. A way grows by arcs, and its height follows the ground as fast as its grade allows.

use std::f32::consts::TAU;

use super::super::line::Place;
use super::super::profile::ease;
use super::Limits;
use super::chart::{Chart, Cover};
use super::guide::Guide;
use crate::analysis::flood::entry;
use crate::field::filled;
use crate::operations::prelude::*;
use crate::steps::Progress;

const HEADINGS: usize = 48;
/// The turns that an arc can make, in headings. The last is most of a hairpin.
const TURNS: [i32; 11] = [0, 1, -1, 3, -3, 6, -6, 11, -11, 20, -20];
/// Ways that end in one square, with headings in one of so many sectors, are rivals.
const SECTORS: usize = 12;
const MOST_SQUARES: f32 = 400.0;
/// How many of a beam may end in one square, so that it stays wide.
const CROWD: u8 = 3;
/// The guide knows nothing of earthworks, so it counts for more than it says.
const GUIDE_WEIGHT: f32 = 1.35;
/// What a metre costs in a span, and what a turn of one radian costs in steps.
const SPAN_COST: f32 = 22.0;
const TURN_COST: f32 = 0.9;
/// A way's height lags the ground's, and the road will share that between cut and fill. These are lags, in greatest
/// depths: one that doubles a road's cost, and one that makes it a span.
const COSTLY_LAG: f32 = 0.42;
const SPAN_LAG: f32 = 1.45;
/// The share of the road that would make up a lag which is counted against a way.
const LAG_WEIGHT: f32 = 0.8;
/// A way must meet a road or a pad at its height, so a lag there counts this many times.
const MEETING: f32 = 3.0;
/// How many of its own last arcs a way is kept clear of.
const REMEMBERED: usize = 20;
/// In steps: how near the end a way may make straight for it.
const LAST_STRETCH: f32 = 4.0;

#[derive(Clone, Copy, Default)]
struct Arc {
    /// Four places along it, from its start. The last is its end.
    x: f32x4,
    y: f32x4,
    length: f32,
    /// The most that it can rise between two of those.
    rise: f32,
    cost: f32,
    heading: u8,
}

#[derive(Clone, Copy)]
struct Way {
    place: [f32; 2],
    level: f32,
    heading: u8,
    turn: u8,
    /// The metres of the span that it is in.
    spanned: f32,
    lag: f32,
    cost: f32,
    before: u32,
}

struct Search<'a> {
    chart: &'a Chart<'a>,
    limits: Limits,
    arcs: Vec<[Arc; TURNS.len()]>,
    ways: Vec<Way>,
}

fn bearing(heading: usize) -> f32 {
    heading as f32 * TAU / HEADINGS as f32
}

fn arc(heading: usize, turn: i32, limits: Limits, cell_size: f64) -> Arc {
    let angle = turn as f32 * bearing(1);
    let length = limits.step.max(limits.radius * angle.abs());
    let places = [0.25, 0.5, 0.75, 1.0].map(|share: f32| {
        let chord = if turn == 0 { share * length } else { 2.0 * length / angle * libm::sinf(share * angle / 2.0) };
        let (south, east) = libm::sincosf(bearing(heading) + share * angle / 2.0);
        [chord * east, chord * south]
    });
    let eased = ease((angle.abs() / length).into(), cell_size) / ease(0.0, cell_size);
    Arc {
        x: places.map(|place| place[0]).into(),
        y: places.map(|place| place[1]).into(),
        length,
        rise: limits.grade * eased as f32 * length / 4.0,
        cost: TURN_COST * limits.step * angle.abs() * (0.4 + angle.abs()),
        heading: (heading as i32 + turn).rem_euclid(HEADINGS as i32) as u8,
    }
}

/// Gives places along the way, or the nearest that it came.
pub async fn search(
    chart: &Chart<'_>,
    guide: &Guide,
    [from, to]: [Place; 2],
    limits: Limits,
    beam: usize,
    progress: &Progress,
) -> Result<Result<Vec<Place>, Place>> {
    let arcs = (0..HEADINGS).map(|heading| TURNS.map(|turn| arc(heading, turn, limits, chart.terrain.cell_size)));
    let mut search = Search { chart, limits, arcs: arcs.collect(), ways: Vec::new() };
    let [start, end] = [from, to].map(|place| place.map(|metres| metres as f32));
    let [start_level, end_level] = [start, end].map(|place| search.level_at(place));
    let first = Way {
        place: start,
        level: start_level,
        heading: 0,
        turn: 0,
        spanned: 0.0,
        lag: 0.0,
        cost: 0.0,
        before: u32::MAX,
    };
    search.ways.extend((0..HEADINGS as u8).map(|heading| Way { heading, ..first }));

    let side = (0.8 * limits.step).max(chart.region.extent() as f32 / MOST_SQUARES);
    let [across, down] = [chart.region.width, chart.region.height].map(|metres| (metres as f32 / side) as usize + 1);
    let square_of = |[x, y]: [f32; 2]| {
        let [column, row] =
            [x - chart.region.x as f32, y - chart.region.y as f32].map(|metres| (metres / side) as usize);
        row.min(down - 1) * across + column.min(across - 1)
    };
    let slot_of = |way: &Way| square_of(way.place) * SECTORS + usize::from(way.heading) * SECTORS / HEADINGS;
    let mut best_scores = filled(across * down * SECTORS, f32::MAX)?;
    let mut crowds = filled(across * down, 0_u8)?;
    let rest = |[x, y]: [f32; 2]| guide.cost_from(splat(x), splat(y)).to_array()[0];
    let whole = rest(start).min(40.0 * chart.region.extent() as f32);
    let most_steps = (2.0 * whole / limits.step) as usize + 60;

    let mut nearest = (f32::MAX, from);
    let mut finished: Option<(f32, usize)> = None;
    let mut front = 0..search.ways.len();
    let mut grown: Vec<(f32, Way)> = Vec::new();
    let mut ranks = Vec::new();
    for step in 0..most_steps {
        grown.clear();
        for index in front.clone() {
            let way = search.ways[index];
            if let Some(cost) =
                search.finishing(&way, end, end_level).filter(|&cost| finished.is_none_or(|best| cost < best.0))
            {
                finished = Some((cost, index));
            }
            for next in (0..TURNS.len()).filter_map(|turn| search.grow(index, turn)) {
                let climb = (end_level - next.level).abs() / limits.grade.max(1e-6);
                let lag = LAG_WEIGHT * next.lag / limits.grade.max(1e-6);
                let score = next.cost + GUIDE_WEIGHT * lanes::higher(rest(next.place) + lag, climb);
                if score < best_scores[slot_of(&next)] && finished.is_none_or(|(cost, _)| score < cost) {
                    grown.push((score, next));
                }
            }
        }
        ranks.clear();
        ranks.extend(grown.iter().enumerate().map(|(index, (score, _))| entry(*score, index)));
        ranks.sort_unstable();
        front = front.end..front.end;
        for (score, way) in ranks.iter().map(|&rank| grown[rank as u32 as usize]) {
            if front.len() < beam
                && crowds[square_of(way.place)] < CROWD
                && score < best_scores[slot_of(&way)]
                && search.is_clear(&way)
            {
                best_scores[slot_of(&way)] = score;
                crowds[square_of(way.place)] += 1;
                search.ways.push(way);
                front.end += 1;
            }
        }
        for way in &search.ways[front.clone()] {
            crowds[square_of(way.place)] = 0;
        }
        let Some(leader) = search.ways[front.clone()].first() else { break };
        if rest(leader.place) < nearest.0 && leader.spanned == 0.0 {
            nearest = (rest(leader.place), leader.place.map(f64::from));
        }
        if step % 16 == 0 {
            progress.reach((100.0 * (1.0 - nearest.0 / whole)) as usize, 100).await;
        }
    }
    Ok(finished.map(|(_, last)| search.places(last, [from, to])).ok_or(nearest.1))
}

impl Search<'_> {
    fn level_at(&self, [x, y]: [f32; 2]) -> f32 {
        let cell = self.chart.cells[self.chart.cells_at(splat(x), splat(y))[0] as usize];
        let ground = self.chart.terrain.height_at(x.into(), y.into());
        if cell.cover == Cover::Land { ground } else { cell.level.max(ground) }
    }

    /// None, if it would leave the chart or make too long a span.
    #[inline(always)]
    fn grow(&self, index: usize, turn: usize) -> Option<Way> {
        let Limits { depth, span, half_width, .. } = self.limits;
        let Chart { terrain, region, cells, .. } = self.chart;
        let way = &self.ways[index];
        let arc = &self.arcs[usize::from(way.heading)][turn];
        let [x, y] = [arc.x + way.place[0], arc.y + way.place[1]];
        let [[west, north], [east, south]] =
            [region.corner(), region.far_corner()].map(|place| place.map(|metres| metres as f32));
        let inset = lanes::least(lanes::min(lanes::min(x - west, east - x), lanes::min(y - north, south - y)));
        if inset < 0.0 {
            return None;
        }
        let scale = 1.0 / terrain.cell_size as f32;
        let grounds = terrain.heights.linear(x * scale, y * scale).to_array();
        let quarter = arc.length / 4.0;
        let mut next = Way {
            place: [x.to_array()[3], y.to_array()[3]],
            heading: arc.heading,
            turn: turn as u8,
            before: index as u32,
            ..*way
        };
        next.cost += arc.cost + if inset < half_width { arc.length } else { 0.0 };
        for (cell, ground) in self.chart.cells_at(x, y).into_iter().map(|cell| cells[cell as usize]).zip(grounds) {
            // It may pass over or under a road.
            let is_met =
                matches!(cell.cover, Cover::Road | Cover::Pad) && (cell.level - next.level).abs() < SPAN_LAG * depth;
            let is_wet = matches!(cell.cover, Cover::River | Cover::OpenWater);
            let wanted = if is_met {
                cell.level
            } else if is_wet {
                lanes::higher(cell.level, ground)
            } else {
                ground
            };
            next.level += (wanted - next.level).clamp(-arc.rise, arc.rise);
            next.lag = (wanted - next.level).abs();
            let felt = next.lag * if is_met { MEETING } else { 1.0 } / (COSTLY_LAG * depth);
            let is_deep = next.lag > SPAN_LAG * depth;
            next.cost += quarter * (cell.cost + if is_deep { SPAN_COST } else { felt * felt });
            next.spanned = if is_deep || cell.cover == Cover::OpenWater { next.spanned + quarter } else { 0.0 };
        }
        (next.spanned <= span).then_some(next)
    }

    /// Whether it keeps off its own last bends.
    fn is_clear(&self, way: &Way) -> bool {
        let apart = 2.2 * self.limits.half_width;
        let skipped = (2.0 * apart / self.limits.step) as usize + 1;
        let earlier = std::iter::successors(Some(way), |way| self.ways.get(way.before as usize));
        let least = apart * apart + 0.25 * self.limits.step * self.limits.step;
        earlier.skip(skipped + 1).take(REMEMBERED).all(|other| {
            let [east, south] = [other.place[0] - way.place[0], other.place[1] - way.place[1]];
            east * east + south * south > least
        })
    }

    /// The whole cost, if one more arc takes it to the end.
    fn finishing(&self, way: &Way, end: [f32; 2], level: f32) -> Option<f32> {
        let [x, y] = [end[0] - way.place[0], end[1] - way.place[1]];
        let length = (x * x + y * y).sqrt();
        if length > LAST_STRETCH * self.limits.step {
            return None;
        }
        let (south, east) = libm::sincosf(bearing(way.heading.into()));
        let [ahead, aside] = [x * east + y * south, (y * east - x * south).abs()];
        let is_first = way.before == u32::MAX;
        let can_turn = ahead > 0.9 * length && (is_first || 2.0 * aside * self.limits.radius <= length * length);
        // The whole road can shift a little.
        let can_climb =
            (level - way.level).abs() <= self.limits.grade * length + 0.1 * self.limits.depth * f32::from(!is_first);
        let probes = f32x4::from([0.2, 0.4, 0.6, 0.8]);
        let cells = self.chart.cells_at(probes * x + way.place[0], probes * y + way.place[1]);
        let each = cells.iter().map(|&cell| self.chart.cells[cell as usize].cost).sum::<f32>() / 4.0;
        let lag = way.lag / (COSTLY_LAG * self.limits.depth);
        (can_turn && can_climb).then_some(way.cost + length * (each + lag * lag) + aside)
    }

    /// Along the way that ends with `last`, and on to the end.
    fn places(&self, last: usize, [from, to]: [Place; 2]) -> Vec<Place> {
        let way = &self.ways[last];
        let own = way.place.map(f64::from);
        let (south, east) = libm::sincosf(bearing(way.heading.into()));
        let corner = super::line::moved(own, [east.into(), south.into()], super::line::distance(own, to) / 2.0);
        let bend = |share: f64| {
            super::line::between(
                super::line::between(own, corner, share),
                super::line::between(corner, to, share),
                share,
            )
        };
        let count = (4.0 * super::line::distance(own, to) / f64::from(self.limits.step)).round();
        let mut places = vec![to];
        places
            .extend((1..count as usize).rev().filter(|_| way.before != u32::MAX).map(|step| bend(step as f64 / count)));
        for way in std::iter::successors(Some(way), |way| self.ways.get(way.before as usize)) {
            let Some(before) = self.ways.get(way.before as usize) else { break };
            let arc = &self.arcs[usize::from(before.heading)][usize::from(way.turn)];
            let [xs, ys] = [(arc.x + before.place[0]).to_array(), (arc.y + before.place[1]).to_array()];
            places.extend(xs.into_iter().zip(ys).rev().map(|(x, y)| [f64::from(x), f64::from(y)]));
        }
        places.push(from);
        places.reverse();
        places
    }
}
