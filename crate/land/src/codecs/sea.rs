//! A sea that a survey stores as level ground at 0 m.

use crate::Result;
use crate::analysis::distance;
use crate::field::Grid;
use crate::field::lanes::splat;

/// The level that covers it, and is beneath the lowest land of a survey in whole metres.
pub const RAISED: f32 = 0.25;
/// It is at least one sample in this many.
const SAMPLES_A_SEA: usize = 200;
/// In metres: the depth that its floor tends to, and how far from the shore it has half of that.
const SHELF_DEPTH: f32 = 80.0;
const SHELF_WIDTH: f32 = 900.0;

/// Its samples, if land rises from a sheet of zeros.
pub fn flat_samples(heights: &Grid) -> Option<usize> {
    let zeros = heights.count(|height| height == 0.0);
    if zeros < heights.values.len().div_ceil(SAMPLES_A_SEA) {
        return None;
    }
    // Zeros that a slope in whole metres passes through lie in lines, and not in sheets.
    let is_zero = |run: &&[f32; 4]| **run == [0.0; 4];
    let in_runs = 4 * heights.values.as_chunks().0.iter().filter(is_zero).count();
    (2 * in_runs > zeros && heights.range()[1] > RAISED).then_some(zeros)
}

/// Lowers each zero by its distance from any other height.
pub fn deepen(heights: &mut Grid, cell_size: f64) -> Result<()> {
    let mut cells = heights.try_clone()?;
    // Resampled coasts are ringed by heights that are nearly zero, and those are sea too.
    cells.map(|height| height.abs().simd_gt(RAISED / 10.0) & splat(1.0));
    distance::to_marked(&mut cells);
    heights.zip(&cells, |height, cells| {
        let metres = cells * cell_size as f32;
        cells.simd_gt(0.0).select(-RAISED - SHELF_DEPTH * metres / (metres + SHELF_WIDTH), height)
    });
    Ok(())
}
