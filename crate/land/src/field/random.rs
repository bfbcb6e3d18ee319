//! Randomness that is the same on every platform.

use rand::SeedableRng;
use rand::rngs::Xoshiro128PlusPlus;
use wide::{f32x4, u32x4};

use super::lanes;
use crate::{Error, Result};

/// A seed from the system, for the dice. Nothing else draws on the system's randomness.
pub fn fresh_seed() -> Result<u32> {
    // Six digits can be read aloud and typed again.
    getrandom::u32().map(|bits| bits % 1_000_000).map_err(|cause| Error::Refused(format!("no random seed: {cause}")))
}

/// A sequence, for work that draws in a fixed order.
pub fn sequence(seed: u32) -> Xoshiro128PlusPlus {
    Xoshiro128PlusPlus::seed_from_u64(seed.into())
}

/// An unrelated seed for each `index`, such as an octave or a level.
pub fn stream(seed: u32, index: u32) -> u32 {
    hash(u32x4::splat(seed), u32x4::splat(index), 0x51ed_270b).to_array()[0]
}

/// Random bits for each lattice point, whatever the order in which points are asked for.
#[inline(always)]
pub fn hash(x: u32x4, y: u32x4, seed: u32) -> u32x4 {
    let bits = (x * u32x4::splat(0x9e37_79b1)) ^ (y * u32x4::splat(0x85eb_ca77) + u32x4::splat(seed));
    let bits = (bits ^ (bits >> 15u32)) * u32x4::splat(0x2c1b_3c6d);
    (bits ^ (bits >> 13u32)) * u32x4::splat(0x297a_2d39)
}

/// Uniform from −1 to 1, from the high bits.
#[inline(always)]
pub fn signed(bits: u32x4) -> f32x4 {
    bits.cast_signed().round_float() * (1.0 / 2_147_483_648.0)
}

/// Uniform from −1 to 1, for four neighbors in a row.
#[inline(always)]
pub fn along_row(column: usize, row: usize, seed: u32) -> f32x4 {
    signed(hash(u32x4::splat(column as u32) + u32x4::from_array([0, 1, 2, 3]), u32x4::splat(row as u32), seed))
}

/// One number, uniform from −1 to 1.
pub fn at(column: usize, row: usize, seed: u32) -> f32 {
    along_row(column, row, seed).to_array()[0]
}

/// Smooth noise from about −1 to 1, at places that need not lie on a grid. Its features are about 1 across.
pub fn smooth(x: f32x4, y: f32x4, seed: u32) -> f32x4 {
    // Turned, so that the lattice does not lie along the map's axes.
    let [x, y] = [0.8 * x + 0.6 * y, 0.8 * y - 0.6 * x];
    let [column, row] = [x, y].map(|place| lanes::whole(place.floor()).cast_unsigned());
    let [east, south] = [x, y].map(|place| place - place.floor());
    let corner = |across: u32, down: u32| {
        let bits = hash(column + u32x4::splat(across), row + u32x4::splat(down), seed);
        let bits = bits ^ (bits >> 16u32);
        let slope = signed(bits) * (east - across as f32) + signed(bits << 11u32) * (south - down as f32);
        1.6 * slope + 0.5 * signed(bits << 22u32)
    };
    let [across, down] = [east, south].map(|t| t * t * t * ((6.0 * t - 15.0) * t + 10.0));
    let line = |down: u32| lanes::lerp(corner(0, down), corner(1, down), across);
    lanes::lerp(line(0), line(1), down)
}
