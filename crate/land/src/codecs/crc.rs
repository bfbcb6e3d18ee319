//! CRC-32 at the speed of memory, by Chorba (Russell 2024): wasm has no carry-less multiplication, and tables are slow.

use crc32fast::Hasher;
use wide::u32x4;

/// x³⁰⁰ + x¹⁵⁵ + x¹¹⁷ + x⁸⁹ + 1 is a multiple of the polynomial, and so are its repeated squares. So a word can be
/// cleared by adding it to the words that lie this far on.
const LAGS: [usize; 4] = [145, 183, 211, DEGREE];
const DEGREE: usize = 300;
const RING: usize = DEGREE.next_power_of_two();

pub fn crc32(bytes: &[u8]) -> u32 {
    let (words, tail) = bytes.as_chunks::<16>();
    let Some(cleared) = words.len().checked_sub(DEGREE) else { return crc32fast::hash(bytes) };
    let mut ring = [u32x4::ZERO; RING];
    // A CRC starts from all ones, which is the same as adding those to its first word.
    ring[RING - DEGREE] = u32x4::from_array([u32::MAX, 0, 0, 0]);
    let sum = |ring: &[u32x4; RING], index: usize| {
        LAGS.iter().fold(bytemuck::cast(words[index]), |sum: u32x4, &lag| sum ^ ring[index.wrapping_sub(lag) % RING])
    };
    for index in 0..cleared {
        ring[index % RING] = sum(&ring, index);
    }
    let mut rest = [u32x4::ZERO; DEGREE];
    for (index, word) in (cleared..).zip(&mut rest) {
        *word = sum(&ring, index);
        ring[index % RING] = u32x4::ZERO;
    }
    let mut hasher = Hasher::new_with_initial(u32::MAX);
    hasher.update(bytemuck::cast_slice(&rest));
    hasher.update(tail);
    hasher.finalize()
}
