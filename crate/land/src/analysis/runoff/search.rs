//! Finds the few cells that need work, sixteen at a time.

use wide::u8x16;

pub const RUN: usize = 16;

/// A bit for each of the [`RUN`] bytes from `first` that is `wanted`. Those past the end are not.
#[inline(always)]
pub fn matches(bytes: &[u8], first: usize, wanted: u8) -> u32 {
    match bytes.get(first..first + RUN) {
        Some(run) => bytemuck::pod_read_unaligned::<u8x16>(run).simd_eq(u8x16::splat(wanted)).to_bitmask(),
        None => last_matches(bytes, first, wanted),
    }
}

#[cold]
fn last_matches(bytes: &[u8], first: usize, wanted: u8) -> u32 {
    bytes.iter().skip(first).rev().fold(0, |bits, &byte| bits << 1 | u32::from(byte == wanted))
}

/// The places of the bits that are set, from the lowest.
#[inline(always)]
pub fn places(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}
