//! Terrain3D's control map: two textures and their blend for each sample, as the bits of a float in an EXR.

use wide::{f32x4, i32x4, u32x4};

use super::{Pixels, exr};
use crate::Result;
use crate::field::lanes::{self, LANES};
use crate::field::{Grid, Rectangle};
use crate::steps::{Progress, Work};

const BASE_SHIFT: u32 = 27;
const OVERLAY_SHIFT: u32 = 22;
const BLEND_SHIFT: u32 = 14;
const HOLE: u32 = 1 << 2;
/// The weights that are read at once.
const WORD: usize = size_of::<u32>();

/// `weights` has a byte for each material. The part of `area` that lies beyond the map is a hole.
pub fn write<'a>(weights: &'a Pixels, area: Rectangle, progress: &'a Progress) -> Work<'a, Result<Vec<u8>>> {
    Box::pin(async move {
        let Pixels { bytes, whole, channels } = *weights;
        let columns = area.intersection(whole).columns();
        // With room for the words that reach past the last sample.
        let mut padded = vec![0; (columns.len() + LANES) * channels + WORD];
        let grid = Grid::from_rows(area.width, area.height, |row, line| {
            let row = area.row + row;
            let (inside, outside) = line.split_at_mut(if row < whole.height { columns.len() } else { 0 });
            outside.fill(f32::from_bits(HOLE));
            if !inside.is_empty() {
                let samples = &bytes[(row * whole.width + columns.start) * channels..][..inside.len() * channels];
                padded[..samples.len()].copy_from_slice(samples);
                lanes::update(inside, |at, _| f32x4::from_bits(control(&padded[at * channels..], channels)));
            }
        })?;
        // With fewer than 15 materials no value is a NaN, so a range of 0 to 1 stores every bit.
        exr::write(&grid, [0.0, 1.0], progress).await
    })
}

/// For four samples of `count` weights each. The heaviest material is the base, and the next is the overlay.
#[inline(always)]
fn control(weights: &[u8], count: usize) -> u32x4 {
    let byte = u32x4::splat(255);
    // Each is a weight above its material's number, so that comparing them needs no branch.
    let mut first = u32x4::ZERO;
    let mut second = u32x4::ZERO;
    for start in (0..count).step_by(WORD) {
        let word = |lane: usize| u32::from_le_bytes(*weights[lane * count + start..].first_chunk().expect("padding"));
        let mut words = u32x4::from_array([word(0), word(1), word(2), word(3)]);
        for material in start..count.min(start + WORD) {
            let ranked = (words & byte) << 8u32 | u32x4::splat(material as u32);
            second = second.max(ranked.min(first));
            first = first.max(ranked);
            words >>= 8u32;
        }
    }
    let is_absent = |ranked: u32x4| (ranked >> 8u32).simd_eq(u32x4::ZERO);
    let base = is_absent(first).select(u32x4::ZERO, first & byte);
    let overlay = is_absent(second).select(base, second & byte);
    let share = (second >> 8u32).cast_signed();
    let both = (share + (first >> 8u32).cast_signed()).max(i32x4::ONE);
    // These numbers are small enough for floats to divide exactly as integers do.
    let scaled = (share * i32x4::splat(255) + (both >> 1u32)).round_float();
    let blend = lanes::whole((scaled / both.round_float()).floor()).cast_unsigned();
    (base << BASE_SHIFT) | (overlay << OVERLAY_SHIFT) | (blend << BLEND_SHIFT)
}
