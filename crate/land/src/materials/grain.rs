//! Tiling patterns, from which the view makes detail finer than the map's.

use std::ops::Range;

use super::maps::store_pixels;
use crate::field::filled;
use crate::operations::generate::noise::{Basis, Noise};
use crate::operations::prelude::*;

/// The mean of one octave of cellular noise.
const CELLULAR_MEAN: f32 = -0.16;

/// RGBA bytes for some rows of a square pattern: a relief's slopes east and south, its height, and a smooth noise.
/// 128 stands for zero. The relief is of rounded lumps, as of crowns or stones, or else of crags.
pub fn grain(is_lumpy: bool, size: usize, rows: Range<usize>) -> Result<Vec<u8>> {
    let frame = Frame { width: size + 1, height: size + 1, cell_size: 1.0 };
    // With a border, taken from the tiles before.
    let area = Rectangle { column: size - 1, row: rows.start + size - 1, width: size + 2, height: rows.len() + 2 };
    let noise = |basis, (wavelength, octaves, persistence): (f64, u32, f32)| {
        let plain = Noise::plain(wavelength as u32, wavelength, octaves);
        Noise { basis, persistence, wrap: true, ..plain }.over(frame, area)
    };
    let (shape, smooth, steepness, rise) = match is_lumpy {
        true => ((12.0, 2, 0.22), (170.0, 7, 0.54), -220.0, -130.0),
        false => ((64.0, 5, 0.58), (56.0, 5, 0.72), 420.0, 110.0),
    };
    let (relief, smooth) = (noise(Basis::Cellular, shape)?, noise(Basis::Simplex, smooth)?);
    let mean = (0..shape.1).fold(0.0, |finer, _| CELLULAR_MEAN + shape.2 * finer);
    let mut bytes = filled(4 * size * rows.len(), 0)?;
    for (row, line) in bytes.chunks_mut(4 * size).enumerate() {
        for column in (0..size).step_by(lanes::LANES) {
            let at = |east: usize, south: usize| relief.lanes(column + east, row + south);
            let channels = [
                (at(2, 1) - at(0, 1)) * steepness,
                (at(1, 2) - at(1, 0)) * steepness,
                (at(1, 1) - mean) * rise,
                smooth.lanes(column + 1, row + 1) * 75.0,
            ];
            store_pixels(line, column, channels.map(|channel| channel + 128.0));
        }
    }
    Ok(bytes)
}
