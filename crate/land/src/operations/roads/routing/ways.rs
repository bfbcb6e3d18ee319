//! The tree of ways that a search has taken. A way's height follows the ground as fast as its grade allows.

use super::super::line::{self, Place};
use super::Limits;
use super::arcs::{Arc, HEADINGS, TURNS, arc, bearing, place_on};
use super::chart::{Cell, Chart, Cover};
use crate::operations::prelude::*;

/// What a metre costs in a span.
const SPAN_COST: f32 = 30.0;
/// A way's height lags the ground's, and the road will share that between cut and fill. These are lags, in greatest
/// depths: one that doubles a road's cost, and one that makes it a span.
const COSTLY_LAG: f32 = 0.42;
const SPAN_LAG: f32 = 1.45;
/// In greatest depths: how far over or under a span a way must be, to pass clear of it.
const HEADROOM: f32 = 1.6;
/// In steps: how near the end a way may make straight for it.
const LAST_STRETCH: f32 = 4.0;

#[derive(Clone, Copy)]
pub struct Way {
    pub place: [f32; 2],
    pub level: f32,
    pub heading: u8,
    turn: u8,
    /// The metres of the span that it is in.
    pub spanned: f32,
    /// Metres from its height to the one that it should have.
    pub lag: f32,
    /// How far below and above its height it could be instead, with other cut and fill.
    leeway: [f32; 2],
    pub cost: f32,
    before: u32,
    /// Metres from its start.
    along: f32,
}

/// What a look back along a way reads of it.
#[derive(Clone, Copy)]
struct Trace {
    place: [f32; 2],
    along: f32,
    before: u32,
    /// An earlier way that it grew from, 1, 3, 7 or more arcs back, so that a few leaps reach any other.
    landmark: u32,
    /// The arcs and the metres since that.
    leap: (u32, f32),
}

pub struct Ways<'a> {
    chart: &'a Chart<'a>,
    limits: Limits,
    arcs: Vec<[Arc; TURNS.len()]>,
    pub taken: Vec<Way>,
    traces: Vec<Trace>,
}

impl<'a> Ways<'a> {
    /// With one for each heading.
    pub fn starting_at(place: [f32; 2], chart: &'a Chart<'a>, limits: Limits) -> Self {
        let arcs = (0..HEADINGS).map(|heading| TURNS.map(|turn| arc(heading, turn, limits, chart.terrain.cell_size)));
        let level = chart.level_at(place);
        let first = |heading| Way {
            place,
            level,
            heading,
            turn: 0,
            spanned: 0.0,
            lag: 0.0,
            leeway: [0.0; 2],
            cost: 0.0,
            before: u32::MAX,
            along: 0.0,
        };
        let trace = Trace { place, along: 0.0, before: u32::MAX, landmark: u32::MAX, leap: (0, f32::MAX) };
        let taken = (0..HEADINGS as u8).map(first).collect();
        Self { chart, limits, arcs: arcs.collect(), taken, traces: vec![trace; HEADINGS] }
    }

    pub fn take(&mut self, way @ Way { place, along, before, .. }: Way) {
        let parent = self.traces[before as usize];
        let (landmark, arcs) = match self.traces.get(parent.landmark as usize) {
            Some(earlier) if earlier.leap.0 == parent.leap.0 => (earlier.landmark, 2 * parent.leap.0 + 1),
            _ => (before, 1),
        };
        let leap = (arcs, along - self.traces[landmark as usize].along);
        self.traces.push(Trace { place, along, before, landmark, leap });
        self.taken.push(way);
    }

    /// None, if it would leave the chart, make too long a span, or touch a road at another height.
    #[inline(always)]
    pub fn grow(&self, index: usize, turn: usize) -> Option<Way> {
        let Limits { depth, span, half_width, .. } = self.limits;
        let Chart { terrain, region, cells, .. } = self.chart;
        let way = &self.taken[index];
        let arc = &self.arcs[usize::from(way.heading)][turn];
        let [x, y] = [arc.x + way.place[0], arc.y + way.place[1]];
        let [[west, north], [east, south]] =
            [region.corner(), region.far_corner()].map(|place| place.map(|metres| metres as f32));
        let inset = lanes::least(lanes::min(lanes::min(x - west, east - x), lanes::min(y - north, south - y)));
        // The curve through its points strays a little, and must not leave the map.
        if inset < lanes::lower(half_width, way.along) / 2.0 {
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
            along: way.along + arc.length,
            ..*way
        };
        next.cost += arc.cost + if inset < half_width { arc.length } else { 0.0 };
        for (cell, ground) in self.chart.cells_at(x, y).into_iter().map(|cell| cells[cell as usize]).zip(grounds) {
            let before = next.level;
            let is_wet = matches!(cell.cover, Cover::River | Cover::OpenWater);
            let wanted = if is_wet { lanes::higher(cell.level, ground) } else { ground };
            next.level += (wanted - before).clamp(-arc.rise, arc.rise);
            let climbed = next.level - before;
            next.leeway = [next.leeway[0] + climbed, next.leeway[1] - climbed]
                .map(|leeway| lanes::lower(leeway + arc.rise, depth));
            next.lag = (wanted - next.level).abs();
            if !is_wet && cell.cover != Cover::Land && !self.passes_clear(cell, next.level) {
                // A road that is there may be as steep as this one is allowed to be.
                next.leeway = next.leeway.map(|leeway| leeway + (self.limits.steepest * quarter - arc.rise).max(0.0));
                if !self.can_meet(cell, &next) {
                    return None;
                }
                // The jump stands for the earthworks that lead up to it.
                let jump = (cell.level - next.level) / (COSTLY_LAG * depth);
                next.cost += jump * jump * half_width;
                // What it has overdrawn is kept, or it could follow a steeper road for ever.
                let rise = cell.level - next.level;
                let leeway = [next.leeway[0] + rise, next.leeway[1] - rise].map(|leeway| lanes::lower(leeway, 0.0));
                next = Way { level: cell.level, lag: 0.0, leeway, ..next };
            }
            let felt = next.lag / (COSTLY_LAG * depth);
            let is_deep = next.lag > SPAN_LAG * depth;
            next.cost += quarter * (cell.cost + if is_deep { SPAN_COST } else { felt * felt });
            next.spanned = if is_deep || cell.cover == Cover::OpenWater { next.spanned + quarter } else { 0.0 };
        }
        (next.spanned <= span).then_some(next)
    }

    fn passes_clear(&self, cell: Cell, level: f32) -> bool {
        cell.cover == Cover::Span && (cell.level - level).abs() > HEADROOM * self.limits.depth
    }

    fn can_meet(&self, cell: Cell, way: &Way) -> bool {
        // The chart has a road's height only so finely.
        let blur = 1.5 * self.limits.steepest * self.chart.frame.cell_size as f32;
        let rise = cell.level - way.level;
        cell.cover != Cover::Barred && -rise <= way.leeway[0] + blur && rise <= way.leeway[1] + blur
    }

    /// Whether it keeps off itself. Legs that shared samples would have to share their heights.
    pub fn is_clear(&self, way: &Way) -> bool {
        let apart = 2.2 * self.limits.half_width;
        let least = (apart * apart + 0.25 * self.limits.step * self.limits.step).sqrt();
        let mut earlier = self.traces.get(way.before as usize);
        while let Some(other) = earlier {
            let [east, south] = [other.place[0] - way.place[0], other.place[1] - way.place[1]];
            let gap = (east * east + south * south).sqrt() - least;
            // Half a circle is no longer than this.
            if gap <= 0.0 && way.along - other.along > 1.6 * least {
                return false;
            }
            earlier = self.traces.get(if other.leap.1 < gap { other.landmark } else { other.before } as usize);
        }
        true
    }

    /// The whole cost, if one more arc takes it to the end.
    pub fn finishing(&self, way: &Way, end: [f32; 2], level: f32) -> Option<f32> {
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
        let is_blocked = |(cell, share): (i32, f32)| {
            let cell = self.chart.cells[cell as usize];
            let own =
                Way { level: way.level + share * (level - way.level), leeway: [0.1 * self.limits.depth; 2], ..*way };
            matches!(cell.cover, Cover::Road | Cover::Verge | Cover::Span)
                && !self.passes_clear(cell, own.level)
                && !self.can_meet(cell, &own)
        };
        let can_pass = !cells.into_iter().zip(probes.to_array()).any(is_blocked);
        let lag = way.lag / (COSTLY_LAG * self.limits.depth);
        (can_turn && can_climb && can_pass).then_some(way.cost + length * (each + lag * lag) + aside)
    }

    /// Along the way that ends with `last`, and on to the end.
    pub fn places(&self, last: usize, [from, to]: [Place; 2]) -> Vec<Place> {
        let way = &self.taken[last];
        let own = way.place.map(f64::from);
        let (south, east) = libm::sincosf(bearing(way.heading.into()));
        let corner = line::moved(own, [east.into(), south.into()], line::distance(own, to) / 2.0);
        let bend =
            |share: f64| line::between(line::between(own, corner, share), line::between(corner, to, share), share);
        let count = (4.0 * line::distance(own, to) / f64::from(self.limits.step)).round();
        let mut places = vec![to];
        places
            .extend((1..count as usize).rev().filter(|_| way.before != u32::MAX).map(|step| bend(step as f64 / count)));
        for way in std::iter::successors(Some(way), |way| self.taken.get(way.before as usize)) {
            let Some(before) = self.taken.get(way.before as usize) else { break };
            let length = way.along - before.along;
            let count = (8.0 * length / self.limits.step).round();
            for step in (1..=count as usize).rev() {
                let turn = TURNS[usize::from(way.turn)];
                let offset = place_on(before.heading.into(), turn, length, step as f32 / count);
                places.push([0, 1].map(|axis| f64::from(before.place[axis] + offset[axis])));
            }
        }
        places.push(from);
        places.reverse();
        places
    }
}
