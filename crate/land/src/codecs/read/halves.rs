//! Tells half floats from whole numbers of 16 bits, which look as smooth as they do.

use super::NumberKind;
use super::numbers::{NumberType, Raster};

const PROBES: usize = 1 << 15;
/// The bits from one power of two to the next, which are split into so many bins.
const OCTAVE: usize = 1024;
const BINS: usize = 8;
const SIGN: usize = 1 << 15;
/// The bits of the highest point, if that is a fraction above an eighth, or from 32 to 16,384 m.
const TOPS: [std::ops::RangeInclusive<usize>; 2] = [0x3000..=0x3c80, 0x5000..=0x7400];
const FEWEST_STEPS: f64 = 16.0;
/// How many times as fast the bits rise below a power of two as above it. Half floats have 2, and whole numbers 1.
const KINK: f64 = 1.45;
/// The same from one whole octave to the next, which land's own slopes blur.
const TREND: f64 = 1.3;

/// The sum and the count of the steps between neighbors.
#[derive(Clone, Copy, Default)]
struct Steps([f64; 2]);

impl Steps {
    fn sum(bins: &[Self]) -> Self {
        Self([0, 1].map(|part| bins.iter().map(|bin| bin.0[part]).sum()))
    }
}

/// The geometric mean of the steps below each boundary over those above it, and how many boundaries had both.
fn ratio(pairs: impl Iterator<Item = [Steps; 2]>) -> (f64, usize) {
    let measured = pairs.filter(|pair| pair.iter().all(|Steps([sum, count])| *count >= FEWEST_STEPS && *sum > 0.0));
    let logs = Vec::from_iter(
        measured.map(|[Steps(below), Steps(above)]| libm::log(below[0] / below[1] * above[1] / above[0])),
    );
    (libm::exp(logs.iter().sum::<f64>() / logs.len().max(1) as f64), logs.len())
}

pub fn seem_likely(raster: Raster, file: &[u8]) -> bool {
    let whole = NumberType { kind: NumberKind::Unsigned, ..raster.number };
    let mut bins = [Steps::default(); SIGN / OCTAVE * BINS];
    let mut top = 0;
    for at in raster.probes(PROBES) {
        for stride in raster.strides {
            let [one, other] = [at, at + stride].map(|at| whole.value(&file[at..]) as usize);
            top = top.max(one % SIGN);
            // Level ground, such as a sea, tells nothing.
            if one != other && one.max(other) < SIGN {
                let Steps([sum, count]) = &mut bins[one.midpoint(other) * BINS / OCTAVE];
                *sum += one.abs_diff(other) as f64;
                *count += 1.0;
            }
        }
    }
    let octaves = || bins.chunks(BINS).zip(bins.chunks(BINS).skip(1));
    let (kink, kinks) = ratio(octaves().map(|(below, above)| [below[BINS - 1], above[0]]));
    let (trend, trends) = ratio(octaves().map(|(below, above)| [below, above].map(Steps::sum)));
    TOPS.iter().any(|range| range.contains(&top)) && (kinks > 0 && kink > KINK || trends > 1 && trend > TREND)
}
