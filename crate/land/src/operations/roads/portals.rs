//! Where the ground crosses a tunnel: at its mouths, and wherever else it lies too shallow.

use super::{Line, MARGIN, Route, Span};
use crate::field::Terrain;
use crate::field::footprint::Footprint;

/// A tunnel's height is its width times this, but no less than so many metres.
const HEIGHT: [f64; 2] = [0.3, 5.5];
/// In cells: how far a hole reaches beyond the samples between which the ground climbs over the roof.
const OPENING: f64 = 1.1;

/// A length of tunnel over which the ground is a hole.
pub struct Portal {
    /// Metres along its road.
    pub from: f64,
    pub to: f64,
    /// That of the hole.
    pub half_width: f64,
}

pub fn height(width: f64) -> f64 {
    (HEIGHT[0] * width).max(HEIGHT[1])
}

pub fn portals(route: &Route, line: &Line, terrain: &Terrain) -> Vec<Portal> {
    let Some(deck) = &route.deck else { return Vec::new() };
    let cell_size = terrain.cell_size;
    let mut portals: Vec<Portal> = Vec::new();
    for run in deck.spans.iter().filter(|run| run.kind == Span::Tunnel) {
        let [start, end] = [line.along[run.from], line.along[run.to]];
        let count = (4.0 * (end - start) / cell_size).ceil().clamp(1.0, 65_536.0);
        let first = portals.len();
        for along in (0..=count as usize).map(|step| start + (end - start) * step as f64 / count) {
            let foot = line.foot_at(along);
            let [x, y] = line.place_of(foot);
            let width = route.width_at(foot.station());
            if f64::from(terrain.height_at(x, y)) - foot.value(&deck.levels) >= height(width) {
                continue;
            }
            let reach = OPENING * cell_size;
            let [from, to] = [(along - reach).max(start), (along + reach).min(end)];
            match portals[first..].last_mut().filter(|last| last.to >= from) {
                Some(last) => last.to = to,
                None => portals.push(Portal { from, to, half_width: (width / 2.0).max(MARGIN / 2.0 * cell_size) }),
            }
        }
    }
    portals
}

pub fn holes(route: &Route, terrain: &Terrain) -> Vec<Footprint> {
    if !route.kinds().contains(&Span::Tunnel) {
        return Vec::new();
    }
    let line = route.line(0.0);
    let pieces = |Portal { from, to, half_width }: Portal| {
        let count = ((to - from) / (4.0 * half_width)).ceil().max(1.0);
        let place = |piece: f64| line.place_of(line.foot_at(from + (to - from) * piece / count));
        Vec::from_iter((0..count as usize).map(|piece| {
            let [start, end] = [place(piece as f64), place(piece as f64 + 1.0)];
            let [east, south] = super::direction(start, end);
            let sides = [1.05 * (to - from) / count, 2.0 * half_width];
            Footprint::Rectangle { center: super::line::between(start, end, 0.5), sides, turn: (south, east) }
        }))
    };
    portals(route, &line, terrain).into_iter().flat_map(pieces).collect()
}
