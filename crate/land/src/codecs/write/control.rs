//! Terrain3D's control map: two textures and their blend for each sample, as the bits of a float in an EXR.

use wide::{f32x4, i32x4, u32x4};

use super::exr;
use crate::Result;
use crate::codecs::Holes;
use crate::field::lanes::{self, LANES};
use crate::field::{Grid, Rectangle};
use crate::steps::{Progress, Work};

const BASE_SHIFT: u32 = 27;
const OVERLAY_SHIFT: u32 = 22;
const BLEND_SHIFT: u32 = 14;
const HOLE: u32 = 1 << 2;

/// `splats` are RGBA pictures of the `whole` map. The part of `area` that lies beyond the map is a hole too.
pub fn write<'a>(
    splats: &'a [&'a [u8]],
    holes: Option<&'a Holes>,
    whole: Rectangle,
    area: Rectangle,
    progress: &'a Progress,
) -> Work<'a, Result<Vec<u8>>> {
    Box::pin(async move {
        let columns = area.intersection(whole).columns();
        let grid = Grid::from_rows(area.width, area.height, |row, line| {
            let row = area.row + row;
            let (inside, outside) = line.split_at_mut(if row < whole.height { columns.len() } else { 0 });
            outside.fill(f32::from_bits(HOLE));
            lanes::update(inside, |at, _| f32x4::from_bits(control(splats, row * whole.width + columns.start + at)));
            let openings = holes.map_or(&[][..], |holes| &holes.row(row)[columns.clone()]);
            for (word, &opening) in inside.iter_mut().zip(openings) {
                *word = f32::from_bits(word.to_bits() | u32::from(opening) & HOLE);
            }
        })?;
        // A NaN or an infinity would need an overlay of 30 or more. Still, this range copies the bits untouched.
        exr::write(&grid, [0.0, 1.0], None, progress).await
    })
}

/// Four pixels, or as many as are left.
#[inline(always)]
fn pixels(splat: &[u8], first: usize) -> u32x4 {
    let rest = &splat[4 * first..];
    let padded = || std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0));
    bytemuck::cast::<[u8; 4 * LANES], _>(rest.first_chunk().copied().unwrap_or_else(padded))
}

/// For four samples. The heaviest material is the base, and the next is the overlay.
#[inline(always)]
fn control(splats: &[&[u8]], sample: usize) -> u32x4 {
    let byte = u32x4::splat(255);
    // Each is a weight above its material's number, so that comparing them needs no branch.
    let mut first = u32x4::ZERO;
    let mut second = u32x4::ZERO;
    for (index, splat) in splats.iter().enumerate() {
        let mut words = pixels(splat, sample);
        for channel in 0..4 {
            let ranked = (words & byte) << 8u32 | u32x4::splat(4 * index as u32 + channel);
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
