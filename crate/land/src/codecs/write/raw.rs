//! Values as whole numbers or floats, with no header.

use crate::Result;
use crate::field::{Grid, filled, reserved};

/// Stores `values` in `BYTES` bytes each, where `min` is 0 and `max` is all ones. It works in double precision, so
/// that every value comes back within half a step.
#[inline(always)]
pub fn quantize<const BYTES: usize>(values: &[f32], [min, max]: [f64; 2], is_big_endian: bool, bytes: &mut [u8]) {
    // Adding 2⁵² leaves the nearest integer in the low bits, which is faster than wasm's saturating conversion.
    const ROUNDER: f64 = 4_503_599_627_370_496.0;
    let largest = f64::from((1_u32 << (8 * BYTES)) - 1);
    let scale = largest / (max - min);
    for (stored, &value) in bytes.as_chunks_mut::<BYTES>().0.iter_mut().zip(values) {
        let whole = (((f64::from(value) - min) * scale).clamp(0.0, largest) + ROUNDER).to_bits() as u32;
        let rank = |byte: usize| if is_big_endian { BYTES - 1 - byte } else { byte };
        *stored = std::array::from_fn(|byte| (whole >> (8 * rank(byte))) as u8);
    }
}

/// Little-endian.
pub fn write_16(grid: &Grid, range: [f64; 2], is_south_first: bool) -> Result<Vec<u8>> {
    let mut bytes = filled(2 * grid.values.len(), 0)?;
    for (index, line) in bytes.chunks_exact_mut(2 * grid.width).enumerate() {
        let row = if is_south_first { grid.height - 1 - index } else { index };
        quantize::<2>(grid.row(row), range, false, line);
    }
    Ok(bytes)
}

/// Little-endian.
pub fn write_floats(grid: &Grid) -> Result<Vec<u8>> {
    let mut bytes = reserved(grid.bytes())?;
    bytes.extend(grid.values.iter().flat_map(|value| value.to_le_bytes()));
    Ok(bytes)
}
