//! Bends a line from side to side, as a damped swing that noise keeps going (Ferguson 1976).
//!
//! The noise belongs to the ground and the swing soon forgets, so a change to a river moves only the bends near it.

use std::f32::consts::TAU;

use super::line::{self, Place, Station};
use crate::field::random;
use crate::operations::prelude::*;
use crate::operations::repeat::{Isometry, Repeat};

/// In widths: the length of a meander down its valley, how far it swings, and how far its loops are drawn back.
const LENGTH: f32 = 12.0;
pub const SWING: f32 = 4.1;
const LOOPING: f32 = 1.05;
/// In radians of the swing.
const MEMORY: f32 = 5.0;
/// A swing that is weaker than about this leaves a straight reach.
const WEAK: f32 = 0.55;
/// How much the length and the swing vary from bend to bend, and how far a loop leans upstream, against its swing.
const LENGTH_VARIETY: f32 = 0.5;
const SWING_VARIETY: f32 = 0.55;
const LEANING: f32 = 0.22;
/// In widths from each end.
const TAPER: f32 = 4.0;

/// Noise that is the same on each copy of a symmetric map.
#[derive(Clone, Copy, Default)]
pub struct Pattern {
    pub seed: u32,
    pub offset: [f64; 2],
    pub repeat: Option<Repeat>,
}

impl Pattern {
    /// About ±1, with features of `size` metres. With `is_handed`, a mirror image has the other sign.
    pub fn at(&self, place: Place, size: f32, is_handed: bool) -> f32 {
        let source = self.copy_to_source(place).place(place.map(f64::from));
        let [x, y] = [0, 1].map(|axis| splat((source[axis] + self.offset[axis]) as f32 / size));
        let noise = random::smooth(x, y, self.seed).to_array()[0];
        if is_handed { noise * self.handedness(place) } else { noise }
    }

    /// −1 in a mirror image, and otherwise 1.
    pub fn handedness(&self, place: Place) -> f32 {
        if self.copy_to_source(place).mirrors() { -1.0 } else { 1.0 }
    }

    /// The nearest place on the line of a mirror, if the map has one.
    pub fn on_mirror(&self, place: Place) -> Option<Place> {
        let images = Repeat::copies(self.repeat).filter(|copy| copy.mirrors());
        let feet = images.map(|copy| line::between(place, copy.place(place.map(f64::from)).map(|at| at as f32), 0.5));
        feet.min_by(|a, b| line::distance(place, *a).total_cmp(&line::distance(place, *b)))
    }

    fn copy_to_source(&self, place: Place) -> Isometry {
        let Some(limits) = self.repeat.map(Repeat::source_limits) else { return Isometry::default() };
        let is_source = |[x, y]: [f64; 2]| x <= limits[0] && y <= limits[1];
        Repeat::copies(self.repeat).find(|copy| is_source(copy.place(place.map(f64::from)))).unwrap_or_default()
    }
}

/// `rooms` holds the shares of a full swing that each station has to its left and to its right. The bends are those of a
/// river `scale` times as wide.
pub fn wind(stations: &mut [Station], rooms: &[Vec<f32>; 2], scale: f32, pattern: &Pattern) {
    let center = stations.to_vec();
    let along = line::lengths(&center);
    let length = along[along.len() - 1];
    let mut swing = [0.0_f32; 2];
    for (index, station) in stations.iter_mut().enumerate().skip(1) {
        let width = scale * station.width;
        // A size that changed smoothly with the width would sweep the noise along.
        let size = f32::from_bits((0.6 * LENGTH * width).to_bits() & 0x7f80_0000);
        let variety = pattern.at(station.place, 2.0 * size, false);
        let wavelength = LENGTH * width * libm::exp2f(LENGTH_VARIETY * variety);
        let turn = (TAU * (along[index] - along[index - 1]) / wavelength).min(2.0);
        let (sine, cosine) = libm::sincosf(turn);
        let kept = 1.0 / (1.0 + turn / MEMORY);
        let push = turn * pattern.at(station.place, size, true);
        swing = [kept * (swing[0] * cosine - swing[1] * sine) + push, kept * (swing[0] * sine + swing[1] * cosine)];

        let strength = (swing[0] * swing[0] + swing[1] * swing[1] + WEAK * WEAK).sqrt();
        let [ahead, aside] = swing.map(|part| part / strength);
        let taper = line::ramp(along[index].min(length - along[index]), 0.0, TAPER * width);
        let [left, right] = [rooms[0][index], rooms[1][index]].map(|room| room * taper);
        let room = (left + right) / 2.0;
        let vigor = 1.0 + SWING_VARIETY * (0.6 * variety + pattern.at(station.place, 4.0 * size, false));
        let aside = aside * vigor.clamp(0.35, 1.3);
        let back = -(2.0 * LOOPING * ahead + LEANING * SWING * aside) * aside * width * room * room;
        let out = SWING * width * (aside * room + (right - left) / 2.0);
        station.place = line::beside(station.place, line::heading(&center, index, 5), back, out);
        station.freedom = room;
    }
}
