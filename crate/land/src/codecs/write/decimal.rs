//! Numbers as text with a few decimals, several times as fast as their shortest form.

/// The digits that one word holds.
const DIGITS: usize = 8;
const WORD_LIMIT: u64 = 100_000_000;
const ZEROS: u64 = u64::from_le_bytes([b'0'; DIGITS]);

/// Writes numbers with at most `PLACES` decimals, which must be fewer than eight.
#[inline(always)]
pub fn push<const PLACES: u32>(bytes: &mut Vec<u8>, number: f64) {
    let unit = 10_u64.pow(PLACES);
    let steps = (number.abs() * unit as f64 + 0.5) as u64;
    if number < 0.0 && steps > 0 {
        bytes.push(b'-');
    }
    let whole = steps / unit;
    if whole < WORD_LIMIT {
        let word = digits(whole);
        let leading = (word.trailing_zeros() as usize / 8).min(DIGITS - 1);
        push_first(bytes, word >> (8 * leading), DIGITS - leading);
    } else {
        bytes.extend(whole.to_string().as_bytes());
    }
    if !steps.is_multiple_of(unit) {
        let word = digits(steps % unit * (WORD_LIMIT / unit));
        bytes.push(b'.');
        push_first(bytes, word, DIGITS - word.leading_zeros() as usize / 8);
    }
}

/// A copy of a fixed length is one instruction, and any other is a call.
#[inline(always)]
fn push_first(bytes: &mut Vec<u8>, word: u64, count: usize) {
    let end = bytes.len() + count;
    bytes.extend_from_slice(&(word | ZEROS).to_le_bytes());
    bytes.truncate(end);
}

/// A digit in each byte, the first in the lowest. Each step halves every group, dividing by a product and a shift.
#[inline(always)]
fn digits(number: u64) -> u64 {
    let fours = (number / 10_000) | ((number % 10_000) << 32);
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007f_0000_007f;
    let pairs = hundreds | ((fours - 100 * hundreds) << 16);
    let tens = ((pairs * 103) >> 10) & 0x000f_000f_000f_000f;
    tens | ((pairs - 10 * tens) << 8)
}
