//! The arms in which a river runs on into a shallow sea, over land of its own making.

use super::line::{self, Place, Station};
use super::meanders::Pattern;
use super::shaping::{Shaping, spacing};
use super::streams::Streams;
use crate::operations::prelude::*;

/// A river builds one from this many times the usual width, unless its last stretch is steeper than this.
const LEAST_WIDTH: f32 = 1.9;
const STEEPEST: f32 = 0.06;
/// In widths: its length at full `deltas`, the least that counts, and the deepest sea that it fills.
const LENGTH: f32 = 52.0;
const SHORTEST: f32 = 5.0;
const DEEPEST: f32 = 2.0;
/// Each arm's parent, the share of that at which it leaves, its turn in radians, and its shares of the length and width.
const ARMS: [(usize, f32, f32, f32, f32); 5] = [
    (0, 0.0, 0.1, 1.0, 0.85),
    (0, 0.03, -0.85, 0.85, 0.65),
    (0, 0.2, 0.9, 0.62, 0.6),
    (0, 0.5, -0.55, 0.44, 0.5),
    (1, 0.45, 0.5, 0.44, 0.42),
];
/// How far an arm wanders from its heading, in radians, and the share of the delta's length that one wander takes.
const WANDER: f32 = 0.9;
const WANDER_LENGTH: f32 = 0.16;
/// The land beside an arm, against the delta's length, and the share of the arm by which that has ended.
const SPREAD: f32 = 0.24;
const LAND_ENDS: f32 = 0.85;

/// Those beyond the last of a river's stations, which lies in the sea. The first carries on from it.
pub fn arms(shaping: Shaping, river: &[Station]) -> Vec<Vec<Station>> {
    let Shaping { terrain, catchments, streams, pattern, sea } = shaping;
    Delta { terrain, streams, pattern, sea, cell_size: catchments.cell_size() }.arms(river)
}

struct Delta<'a> {
    terrain: &'a Terrain,
    streams: &'a Streams,
    pattern: &'a Pattern,
    sea: f32,
    /// That of the working grid.
    cell_size: f32,
}

impl Delta<'_> {
    fn arms(&self, river: &[Station]) -> Vec<Vec<Station>> {
        let mouth = river[river.len() - 1];
        let inland = river[river.len().saturating_sub(16)].place;
        let fall = line::ground_at(self.terrain, inland) - self.sea;
        if mouth.width < LEAST_WIDTH * self.streams.usual_width()
            || fall > STEEPEST * line::distance(inland, mouth.place)
        {
            return Vec::new();
        }
        let wanted = LENGTH * self.streams.deltas * mouth.width;
        let heading = self.seaward(mouth.place, line::direction(inland, mouth.place), 0.5 * wanted);
        let length = wanted * self.open_share(mouth, heading, wanted);
        let mut arms: Vec<(Vec<Station>, Place)> = Vec::new();
        for (parent, share, turn, reach, width) in ARMS {
            let (start, heading) = match arms.get(parent) {
                None => (Some(mouth), heading),
                Some((own, heading)) => (own.get((share * own.len() as f32) as usize).copied(), *heading),
            };
            let (sine, cosine) = libm::sincosf(turn * self.pattern.handedness(mouth.place));
            let heading = line::beside([0.0; 2], heading, cosine, sine);
            let arm = |start: Station| {
                let start =
                    Station { width: width * mouth.width, depth: self.streams.depth_of(width * mouth.width), ..start };
                self.arm(start, heading, reach * length, length)
            };
            arms.push((start.filter(|_| length > SHORTEST * mouth.width).and_then(arm).unwrap_or_default(), heading));
        }
        arms.into_iter().map(|(arm, _)| arm).filter(|arm| !arm.is_empty()).collect()
    }

    /// Toward the open water within `reach` of a place.
    fn seaward(&self, place: Place, heading: Place, reach: f32) -> Place {
        let mut sum = heading;
        for step in 0..16 {
            let (sine, cosine) = libm::sincosf(step as f32 * std::f32::consts::TAU / 16.0);
            if line::ground_at(self.terrain, line::beside(place, [cosine, sine], reach, 0.0)) < self.sea {
                sum = [sum[0] + cosine, sum[1] + sine];
            }
        }
        line::direction([0.0; 2], sum)
    }

    fn is_shallow(&self, place: Place, width: f32) -> bool {
        let far = self.terrain.frame().far_corner();
        let depth = self.sea - line::ground_at(self.terrain, place);
        (0..2).all(|axis| (0.0..far[axis] as f32).contains(&place[axis])) && depth > 0.0 && depth < DEEPEST * width
    }

    /// The share of `length` along a heading that is shallow sea. It must not fill a strait from shore to shore.
    fn open_share(&self, mouth: Station, heading: Place, length: f32) -> f32 {
        let is_open = |step: &usize| {
            self.is_shallow(line::beside(mouth.place, heading, *step as f32 * length / 10.0, 0.0), mouth.width)
        };
        (2..15).take_while(is_open).count() as f32 / 13.0
    }

    /// None, if it would end on land.
    fn arm(&self, start: Station, heading: Place, length: f32, whole: f32) -> Option<Vec<Station>> {
        let step = spacing(start.width, self.cell_size);
        let count = (length / step) as usize + 2;
        let far = self.terrain.frame().far_corner();
        let mut place = start.place;
        let mut stations = Vec::new();
        for index in 0..count {
            let gone = index as f32 / count as f32;
            let ragged = 1.0 + 0.5 * self.pattern.at(place, 0.5 * WANDER_LENGTH * whole, false);
            let left = LAND_ENDS - gone;
            let land = if left > 0.0 { SPREAD * ragged * (2.5 * left * length).min(whole) } else { left };
            stations.push(Station { place, delta: Some(land), freedom: 1.0, filled: None, ..start });
            let (sine, cosine) = libm::sincosf(WANDER * self.pattern.at(place, WANDER_LENGTH * whole, true));
            place = line::beside(place, heading, step * cosine, step * sine);
            place = [0, 1].map(|axis| place[axis].clamp(0.0, far[axis] as f32));
        }
        stations[count / 2..]
            .iter()
            .all(|station| line::ground_at(self.terrain, station.place) < self.sea)
            .then_some(stations)
    }
}
