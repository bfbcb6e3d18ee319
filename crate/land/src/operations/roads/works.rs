//! Roads and pads as geometry.

use serde::{Deserialize, Serialize};

use super::line::{self, Line, Place};
use super::{Deck, MARGIN, Span, half_width};
use crate::field::Region;
use crate::field::footprint::Footprint;
use crate::operations::prelude::*;

#[derive(Debug, Clone, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "nearly all are roads")]
pub enum Work {
    Road(Route),
    Pad(Plot),
}

/// A road's or a river's course.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Route {
    pub name: String,
    pub width: f64,
    /// Metres east and south, close enough together to be joined by straight lines. A river's run downstream.
    pub points: Vec<Place>,
    /// One for each point, if they differ.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub widths: Vec<f64>,
    /// That of a river's trough, if it is filled with the map's water.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<f64>,
    /// The grade that a road keeps to. One that is weakened or masked keeps to none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grade: Option<f64>,
    /// With none, its heights are the terrain's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deck: Option<Deck>,
    /// Whether its deck is truer than the terrain that it is read with, which is then only an overview.
    #[serde(skip)]
    pub keeps_to_deck: bool,
}

/// The level part of a building pad.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Plot {
    pub name: String,
    pub x: f64,
    pub y: f64,
    /// From west to east before it is turned. A round pad's diameter.
    pub width: f64,
    /// From north to south before it is turned. A round pad's diameter.
    pub length: f64,
    /// Degrees clockwise, seen from above.
    pub rotation: f64,
    pub is_round: bool,
    /// It is not, if it is weakened or masked.
    #[serde(default)]
    pub is_level: bool,
    /// Its height, if it is levelled right out to its edges.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<f32>,
}

impl Route {
    pub fn width_at(&self, index: usize) -> f64 {
        self.widths.get(index).copied().unwrap_or(self.width)
    }

    pub fn scale(&mut self, factor: f64) {
        self.widths.iter_mut().chain(&mut self.depth).chain([&mut self.width]).for_each(|length| *length *= factor);
        self.deck.iter_mut().for_each(|deck| deck.scale(factor));
    }

    pub fn is_sound(&self) -> bool {
        self.points.len() > 1
            && self.grade.is_none_or(|grade| grade >= 0.0)
            && self.deck.as_ref().is_none_or(|deck| deck.is_sound(self.points.len()))
    }

    /// A box that holds its center line. That of a road with a deck is loose, but quick to find.
    pub fn bounds(&self) -> Region {
        let ends = Region::between(self.points[0], self.points[self.points.len() - 1]);
        match &self.deck {
            Some(deck) => ends.grown(deck.length / 2.0),
            None => self.points.iter().fold(ends, |bounds, &place| bounds.union(Region::between(place, place))),
        }
    }

    /// As wide as the ground that is levelled for it. With no cell size, as wide as itself.
    pub fn line(&self, cell_size: f64) -> Line {
        let halves = (0..self.points.len()).map(|index| half_width(self.width_at(index), cell_size));
        Line::new(self.points.clone(), halves.collect())
    }

    /// That of each stretch.
    pub fn kinds(&self) -> Vec<Span> {
        self.deck.as_ref().map_or_else(|| vec![Span::Ground; self.points.len() - 1], Deck::kinds)
    }

    /// At each point: the deck's in a span, and elsewhere the finished ground's.
    pub fn heights(&self, terrain: &Terrain) -> Vec<f32> {
        if let Some(deck) = self.deck.as_ref().filter(|_| self.keeps_to_deck) {
            return deck.levels.clone();
        }
        let mut heights = Vec::from_iter(self.points.iter().map(|&[x, y]| terrain.height_at(x, y)));
        for (deck, run) in self.deck.iter().flat_map(|deck| deck.spans.iter().map(move |run| (deck, run))) {
            heights[run.from..=run.to].copy_from_slice(&deck.levels[run.from..=run.to]);
        }
        heights
    }

    /// The height of its deck, if a place is on one of its bridges.
    pub fn bridge_at(&self, place: Place) -> Option<f32> {
        let deck = self.deck.as_ref()?;
        let mut stretches = deck.spans.iter().filter(|run| run.kind == Span::Bridge).flat_map(|run| run.from..run.to);
        stretches.find(|&stretch| self.footprint(stretch, 0.0).distance_to(place) <= 0.0).map(|at| deck.levels[at + 1])
    }

    /// That of one stretch, as wide as [`Self::line`] is.
    pub fn footprint(&self, stretch: usize, cell_size: f64) -> Footprint {
        let width = 2.0 * half_width((self.width_at(stretch) + self.width_at(stretch + 1)) / 2.0, cell_size);
        Footprint::Segment { ends: [self.points[stretch], self.points[stretch + 1]], width }
    }

    /// Those of its stretches of one kind.
    pub fn footprints(&self, kind: Span, cell_size: f64) -> impl Iterator<Item = Footprint> {
        let stretches = self.kinds().into_iter().enumerate().filter(move |&(_, own)| own == kind);
        stretches.map(move |(stretch, _)| self.footprint(stretch, cell_size))
    }

    /// The ground beneath its bridges and over its tunnels, which it leaves alone. Each stops short of the samples
    /// that the road on the ground is read from.
    pub fn corridors(&self, cell_size: f64) -> Vec<Footprint> {
        let Some(deck) = self.deck.as_ref().filter(|deck| !deck.spans.is_empty()) else { return Vec::new() };
        let line = self.line(cell_size);
        let mut corridors = Vec::new();
        for run in &deck.spans {
            let first = line.along[run.from] + MARGIN * cell_size;
            let last = line.along[run.to] - MARGIN * cell_size;
            for stretch in run.from..run.to {
                // They overlap, so that a bend leaves no wedge between two.
                let from = (line.along[stretch] - 0.2 * cell_size).max(first);
                let to = (line.along[stretch + 1] + 0.2 * cell_size).min(last);
                let heading @ [east, south] = line::direction(line.places[stretch], line.places[stretch + 1]);
                let center = line::moved(line.places[stretch], heading, (from + to) / 2.0 - line.along[stretch]);
                let sides = [to - from, 2.0 * line.halves[stretch] + cell_size];
                corridors.extend((from < to).then_some(Footprint::Rectangle { center, sides, turn: (south, east) }));
            }
        }
        corridors
    }
}

impl Plot {
    pub fn center(&self) -> Place {
        [self.x, self.y]
    }

    /// With a margin of so many metres.
    pub fn footprint(&self, margin: f64) -> Footprint {
        let sides = [self.width, self.length].map(|side| side + 2.0 * margin);
        match self.is_round {
            true => Footprint::Segment { ends: [self.center(); 2], width: sides[0] },
            false => {
                Footprint::Rectangle { center: self.center(), sides, turn: libm::sincos(self.rotation.to_radians()) }
            }
        }
    }

    /// The ground that is levelled for it.
    pub fn flat(&self, cell_size: f64) -> Footprint {
        self.footprint(if self.level.is_some() { MARGIN * cell_size } else { 0.0 })
    }

    /// Places all over it and along its edge, less an `inset`. They are about `spacing` apart, or at most `most` a side.
    pub fn probes(&self, inset: f64, spacing: f64, most: f64) -> Vec<Place> {
        let (sine, cosine) = libm::sincos(self.rotation.to_radians());
        let halves = [self.width, self.length].map(|side| (side / 2.0 - inset).max(0.0));
        let shares = |half: f64| {
            let count = (half / spacing).ceil().clamp(1.0, most / 2.0) as i32;
            (-count..=count).map(move |step| f64::from(step) / f64::from(count))
        };
        let probe = |across: f64, down: f64| {
            let drawn_in = if self.is_round { line::distance([0.0; 2], [across, down]).max(1.0) } else { 1.0 };
            let [x, y] = [across * halves[0] / drawn_in, down * halves[1] / drawn_in];
            [self.x + x * cosine - y * sine, self.y + x * sine + y * cosine]
        };
        shares(halves[1]).flat_map(|down| shares(halves[0]).map(move |across| probe(across, down))).collect()
    }
}

impl Work {
    /// The ground that is levelled for it.
    pub fn flats(&self, cell_size: f64) -> Vec<Footprint> {
        match self {
            Self::Road(route) => route.footprints(Span::Ground, cell_size).collect(),
            Self::Pad(plot) => vec![plot.flat(cell_size)],
        }
    }
}
