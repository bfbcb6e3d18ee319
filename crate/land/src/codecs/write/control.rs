//! Terrain3D's control map: two textures and their blend for each sample, as the bits of a float in an EXR.

use super::{Pixels, exr};
use crate::Result;
use crate::field::{Grid, Rectangle};
use crate::steps::{Progress, Work};

const BASE_SHIFT: u32 = 27;
const OVERLAY_SHIFT: u32 = 22;
const BLEND_SHIFT: u32 = 14;
const HOLE: u32 = 1 << 2;

/// `weights` has a byte for each material. The part of `area` that lies beyond the map is a hole.
pub fn write<'a>(weights: &'a Pixels, area: Rectangle, progress: &'a Progress) -> Work<'a, Result<Vec<u8>>> {
    Box::pin(async move {
        let Pixels { bytes, whole, channels } = *weights;
        let grid = Grid::from_rows(area.width, area.height, |row, line| {
            let row = area.row + row;
            for (column, stored) in area.columns().zip(line) {
                let is_on_map = column < whole.width && row < whole.height;
                let first = (row * whole.width + column) * channels;
                *stored = f32::from_bits(if is_on_map { control(&bytes[first..first + channels]) } else { HOLE });
            }
        })?;
        // With fewer than 15 materials no value is a NaN, so a range of 0 to 1 stores every bit.
        exr::write(&grid, [0.0, 1.0], progress).await
    })
}

/// The heaviest material is the base, and the next is the overlay.
fn control(weights: &[u8]) -> u32 {
    // Each is a weight above its material's number, so that comparing them needs no branch.
    let (mut first, mut second) = (0, 0);
    for (material, &weight) in (0..).zip(weights) {
        let ranked = u32::from(weight) << 8 | material;
        second = second.max(ranked.min(first));
        first = first.max(ranked);
    }
    let base = if first >> 8 > 0 { first & 255 } else { 0 };
    let share = second >> 8;
    let both = share + (first >> 8);
    let (overlay, blend) = if share > 0 { (second & 255, (255 * share + both / 2) / both) } else { (base, 0) };
    (base << BASE_SHIFT) | (overlay << OVERLAY_SHIFT) | (blend << BLEND_SHIFT)
}
