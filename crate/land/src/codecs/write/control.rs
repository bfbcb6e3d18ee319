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
    let heaviest = |other_than: Option<usize>| {
        let present = (0..weights.len()).filter(|&material| weights[material] > 0 && Some(material) != other_than);
        present.max_by_key(|&material| weights[material])
    };
    let base = heaviest(None).unwrap_or(0);
    let overlay = heaviest(Some(base));
    let blend = overlay.map_or(0, |overlay| {
        let share = u32::from(weights[overlay]);
        let both = share + u32::from(weights[base]);
        (255 * share + both / 2) / both
    });
    ((base as u32) << BASE_SHIFT) | ((overlay.unwrap_or(base) as u32) << OVERLAY_SHIFT) | (blend << BLEND_SHIFT)
}
