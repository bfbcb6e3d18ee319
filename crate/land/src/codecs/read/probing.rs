//! Judges a guess at how a file holds its numbers, by whether they then look like land.

use std::cmp::Ordering;

use super::NumberKind;
use super::numbers::{NumberType, Raster};

/// The places at which roughness is measured.
pub const PROBES: usize = 2048;
/// The rows in which the sign of whole numbers is looked for.
const SIGN_ROWS: usize = 256;
/// That of 16 bits, which as a signed number marks a void.
const MIDDLE: f32 = 32768.0;
/// That of bytes which cannot be these numbers.
const ABSURD: f64 = 1e30;

impl Raster {
    /// For whole numbers of 16 bits, the kind under which the ground does not leap from one end of them to the other.
    pub fn with_likelier_sign(self, file: &[u8]) -> Self {
        if self.number.bits != 16 || self.number.kind == NumberKind::Float {
            return self;
        }
        let unsigned = NumberType { kind: NumberKind::Unsigned, ..self.number };
        let mut line = vec![0.0; self.width];
        // The crossings of zero by signed numbers, and of the middle by unsigned ones.
        let mut crossings = [0; 2];
        let mut has_voids = false;
        let mut is_low = true;
        for row in (0..self.height).step_by(self.height.div_ceil(SIGN_ROWS)) {
            unsigned.decode(&file[self.start + row * self.strides[1]..], self.strides[0], &mut line);
            for pair in line.windows(2).filter(|pair| (pair[0] < MIDDLE) != (pair[1] < MIDDLE)) {
                let [low, high] = [pair[0].min(pair[1]), pair[0].max(pair[1])];
                has_voids |= high == MIDDLE;
                // A picture may be white beside black.
                crossings[0] += usize::from(high - low > MIDDLE && high < 65535.0 && high > 1.5 * MIDDLE);
                crossings[1] += usize::from(high - low < MIDDLE / 8.0);
            }
            is_low &= line.iter().all(|&value| value < MIDDLE / 2.0 || value == MIDDLE);
        }
        let kind = match crossings[0].cmp(&crossings[1]) {
            Ordering::Greater => NumberKind::Signed,
            Ordering::Less => NumberKind::Unsigned,
            Ordering::Equal if has_voids && is_low => NumberKind::Signed,
            Ordering::Equal => self.number.kind,
        };
        Self { number: NumberType { kind, ..self.number }, ..self }
    }

    /// The offsets of up to `most` samples that have a neighbor to the east and to the south.
    pub fn probes(self, most: usize) -> impl Iterator<Item = usize> {
        let cells = (self.width - 1) * (self.height - 1);
        // A prime stride visits every part of the map and falls into step with no width.
        (0..most.min(cells) as u64).map(move |probe| {
            let cell = (probe * 2_654_435_761 % cells as u64) as usize;
            self.start + cell % (self.width - 1) * self.strides[0] + cell / (self.width - 1) * self.strides[1]
        })
    }

    /// The mean step between neighbors over the mean distance from the mean. Noise has about 1.4.
    pub fn roughness(self, file: &[u8]) -> f64 {
        let is_float = self.number.kind == NumberKind::Float;
        let mut heights = Vec::new();
        let mut steps = 0.0;
        let mut absurd = 0;
        for at in self.probes(PROBES) {
            let three =
                [0, self.strides[0], self.strides[1]].map(|aside| f64::from(self.number.value(&file[at + aside..])));
            // Other bytes taken for floats are mostly huge or tiny. The very largest mark voids.
            let size = three[0].abs();
            absurd += usize::from(is_float && (size != 0.0 && size < 1e-12 || (1e9..1e38).contains(&size)));
            if three.iter().all(|height| !is_float || height.abs() < 1e9) {
                steps += ((three[1] - three[0]).abs() + (three[2] - three[0]).abs()) / 2.0;
                heights.push(three[0]);
            }
        }
        let mean = heights.iter().sum::<f64>() / heights.len() as f64;
        let spread = heights.iter().map(|height| (height - mean).abs()).sum::<f64>();
        let is_absurd = heights.is_empty() || absurd > self.probes(PROBES).size_hint().0 / 10;
        if is_absurd { ABSURD } else { steps / (spread + 1e-9) }
    }
}
