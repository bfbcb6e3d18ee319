//! Tiling patterns, from which the view makes detail finer than the map's.

use std::ops::Range;

use super::maps::store_pixels;
use crate::field::filled;
use crate::operations::generate::noise::{Basis, Noise};
use crate::operations::prelude::*;

/// The mean of one octave of cellular noise.
const CELLULAR_MEAN: f32 = -0.16;
/// Bytes for each unit of the smooth noise.
const SMOOTH_SCALE: f32 = 75.0;

#[derive(Clone, Copy)]
struct NoiseSettings {
    wavelength: f64,
    octaves: u32,
    persistence: f32,
}

struct Pattern {
    relief: NoiseSettings,
    smooth: NoiseSettings,
    /// Bytes for each unit of the relief's slope, and of its height. Negative ones turn it over.
    steepness: f32,
    rise: f32,
}

const LUMPS: Pattern = Pattern {
    relief: NoiseSettings { wavelength: 12.0, octaves: 2, persistence: 0.22 },
    smooth: NoiseSettings { wavelength: 170.0, octaves: 7, persistence: 0.54 },
    steepness: -220.0,
    rise: -130.0,
};

const CRAGS: Pattern = Pattern {
    relief: NoiseSettings { wavelength: 64.0, octaves: 5, persistence: 0.58 },
    smooth: NoiseSettings { wavelength: 56.0, octaves: 5, persistence: 0.72 },
    steepness: 420.0,
    rise: 110.0,
};

/// RGBA bytes for some rows of a square pattern: a relief's slopes east and south, its height, and a smooth noise.
/// 128 stands for zero. The relief is of rounded lumps, as of crowns or stones, or else of crags.
pub fn grain(is_lumpy: bool, size: usize, rows: Range<usize>) -> Result<Vec<u8>> {
    let frame = Frame { width: size + 1, height: size + 1, cell_size: 1.0 };
    // With a border, taken from the tiles before.
    let area = Rectangle { column: size - 1, row: rows.start + size - 1, width: size + 2, height: rows.len() + 2 };
    let noise = |basis, NoiseSettings { wavelength, octaves, persistence }| {
        let plain = Noise::plain(wavelength as u32, wavelength, octaves);
        Noise { basis, persistence, wrap: true, ..plain }.over(frame, area)
    };
    let pattern = if is_lumpy { LUMPS } else { CRAGS };
    let relief = noise(Basis::Cellular, pattern.relief)?;
    let smooth = noise(Basis::Simplex, pattern.smooth)?;
    let mean = (0..pattern.relief.octaves).fold(0.0, |finer, _| CELLULAR_MEAN + pattern.relief.persistence * finer);
    let mut bytes = filled(4 * size * rows.len(), 0)?;
    for (row, line) in bytes.chunks_mut(4 * size).enumerate() {
        for column in (0..size).step_by(lanes::LANES) {
            let at = |east: usize, south: usize| relief.lanes(column + east, row + south);
            let channels = [
                (at(2, 1) - at(0, 1)) * pattern.steepness,
                (at(1, 2) - at(1, 0)) * pattern.steepness,
                (at(1, 1) - mean) * pattern.rise,
                smooth.lanes(column + 1, row + 1) * SMOOTH_SCALE,
            ];
            store_pixels(line, column, channels.map(|channel| channel + 128.0));
        }
    }
    Ok(bytes)
}
