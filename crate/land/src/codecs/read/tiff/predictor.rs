//! Undoes the differences that a TIFF stores in place of its values, as they pack better.

use wide::u8x16;

use crate::codecs::read::ByteOrder;
use crate::codecs::read::numbers::NumberType;

const HORIZONTAL: u64 = 2;
const FLOATING_POINT: u64 = 3;

/// Gives one row's values and their type. `stride` is the values in a pixel, and `scratch` is as long as the row.
pub fn undo<'a>(
    predictor: u64,
    number: NumberType,
    stride: usize,
    row: &'a mut [u8],
    scratch: &'a mut [u8],
) -> (NumberType, &'a [u8]) {
    let little = NumberType { order: ByteOrder::Little, ..number };
    match (predictor, number.bytes()) {
        (HORIZONTAL, 1) => sum_bytes(row, stride),
        (HORIZONTAL, 2) => sum_words::<2>(row, stride, number.order),
        (HORIZONTAL, 4) => sum_words::<4>(row, stride, number.order),
        (HORIZONTAL, _) => sum_words::<8>(row, stride, number.order),
        (FLOATING_POINT, size) => {
            sum_bytes(row, stride);
            match size {
                1 => return (little, row),
                2 => weave::<2>(row, scratch),
                4 => weave::<4>(row, scratch),
                _ => weave::<8>(row, scratch),
            }
            return (little, scratch);
        }
        _ => return (number, row),
    }
    (little, row)
}

fn sum_bytes(row: &mut [u8], stride: usize) {
    let mut done = 0;
    if stride == 1 {
        let mut carry = u8x16::ZERO;
        for block in row.as_chunks_mut::<16>().0 {
            let mut sums = u8x16::from_array(*block);
            // Each round doubles the bytes that a lane has summed. An index beyond the lanes gives zero.
            for reach in [1, 2, 4, 8] {
                sums += sums
                    .shuffle_zeroing(u8x16::from_array(std::array::from_fn(|lane| (lane as u8).wrapping_sub(reach))));
            }
            sums += carry;
            carry = sums.shuffle(u8x16::splat(15));
            *block = sums.to_array();
            done += 16;
        }
    }
    (done.max(stride)..row.len()).for_each(|at| row[at] = row[at].wrapping_add(row[at - stride]));
}

/// Leaves them little-endian.
fn sum_words<const BYTES: usize>(row: &mut [u8], stride: usize, order: ByteOrder) {
    let words = row.as_chunks_mut::<BYTES>().0;
    if order == ByteOrder::Big {
        words.iter_mut().for_each(|word| word.reverse());
    }
    for band in 0..stride.min(words.len()) {
        let mut sum = 0_u64;
        for word in words[band..].iter_mut().step_by(stride) {
            let mut wide = [0; 8];
            wide[..BYTES].copy_from_slice(word);
            sum = sum.wrapping_add(u64::from_le_bytes(wide));
            word.copy_from_slice(&sum.to_le_bytes()[..BYTES]);
        }
    }
}

/// The row has the highest bytes of all its values, then the next highest, and so on.
fn weave<const BYTES: usize>(row: &[u8], woven: &mut [u8]) {
    let words = woven.as_chunks_mut::<BYTES>().0;
    let count = words.len();
    let planes: [&[u8]; BYTES] = std::array::from_fn(|place| &row[(BYTES - 1 - place) * count..][..count]);
    for (at, word) in words.iter_mut().enumerate() {
        let value = (0..BYTES).fold(0_u64, |value, place| value | u64::from(planes[place][at]) << (8 * place));
        word.copy_from_slice(&value.to_le_bytes()[..BYTES]);
    }
}
