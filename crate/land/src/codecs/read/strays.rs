//! Finds the voids and bad pixels that a file does not declare, before they are drawn as pits and spikes.

use crate::field::{Grid, HEIGHT_LIMIT};

/// Heights that need no second look. The low end leaves out −9999, the usual mark of a void.
const ORDINARY: std::ops::RangeInclusive<f32> = -9998.0..=9000.0;
/// Real land that goes beyond the ordinary gets there by smaller steps than this.
const GAP: f32 = 500.0;
/// The mark of a void in 16-bit surveys.
const SHORT_VOID: f32 = -32768.0;
/// What else fills a survey's gaps. Level ground at any other height is a plateau or a trench.
const MARKS: [f32; 10] =
    [-99999.0, -32767.0, -10000.0, -9999.0, 9999.0, 32767.0, 65535.0, 99999.0, 999_999.0, -999_999.0];
/// No plateau is this high, even on Mars.
const BEYOND_ANY_LAND: f32 = 30_000.0;
/// Outliers are few if no more than one sample in this many is one.
const SAMPLES_AN_OUTLIER: usize = 100;

/// The samples beyond one end of the ordinary.
#[derive(Clone, Copy)]
struct Outliers {
    count: usize,
    nearest: f32,
    farthest: f32,
}

/// Gives a note if it changed anything. `metres` are those in a unit of height.
pub fn make_void(heights: &mut Grid, metres: f64) -> Option<String> {
    // Land reaches higher numbers in a smaller unit, but a void's mark is the same in any.
    let ordinary = *ORDINARY.start()..=ORDINARY.end() / metres.min(1.0) as f32;
    let gap = GAP / metres.min(1.0) as f32;
    if heights.range().iter().all(|end| ordinary.contains(end)) {
        return None;
    }
    let is_never_land = |height: f32| height.abs() > HEIGHT_LIMIT || height == SHORT_VOID;
    // Sizes, so that both ends are treated alike.
    let mut ends = [Outliers { count: 0, nearest: f32::INFINITY, farthest: 0.0 }; 2];
    let mut low = f32::INFINITY;
    let mut high = f32::NEG_INFINITY;
    for &height in heights.values.iter().filter(|height| !height.is_nan() && !is_never_land(**height)) {
        if ordinary.contains(&height) {
            low = low.min(height);
            high = high.max(height);
        } else {
            let end = &mut ends[usize::from(height > 0.0)];
            *end = Outliers {
                count: end.count + 1,
                nearest: end.nearest.min(height.abs()),
                farthest: end.farthest.max(height.abs()),
            };
        }
    }
    let few = heights.values.len() / SAMPLES_AN_OUTLIER;
    let is_mark = |height: f32| MARKS.contains(&height.round()) || height.abs() * metres as f32 > BEYOND_ANY_LAND;
    let is_stray = [(ends[0], -low, -1.0), (ends[1], high, 1.0)].map(|(end, land, sign)| {
        let is_filler = end.nearest == end.farthest && is_mark(sign * end.nearest);
        low <= high && (is_filler && end.nearest > land + GAP || end.count <= few && end.nearest > land + gap)
    });
    let mut count = 0;
    let mut example = 0.0;
    for height in heights.values.iter_mut().filter(|height| !height.is_nan() && !ordinary.contains(height)) {
        if is_never_land(*height) || is_stray[usize::from(*height > 0.0)] {
            count += 1;
            example = std::mem::replace(height, f32::NAN);
        }
    }
    match count {
        0 => None,
        1 => Some(format!("One sample of {example:?}, far from the rest of the land, was taken as a void.")),
        _ => Some(format!("{count} samples such as {example:?}, far from the rest of the land, were taken as voids.")),
    }
}
