//! Finds the voids and bad pixels that a file does not declare, before they are drawn as pits and spikes.

use crate::field::{Grid, HEIGHT_LIMIT};

/// Heights that need no second look. The low end leaves out −9999, the usual mark of a void.
const ORDINARY: std::ops::RangeInclusive<f32> = -9998.0..=9000.0;
/// Real land that goes beyond the ordinary gets there by smaller steps than this.
const GAP: f32 = 500.0;
/// The mark of a void in 16-bit surveys.
const SHORT_VOID: f32 = -32768.0;
/// Outliers are few if no more than one sample in this many is one.
const SAMPLES_AN_OUTLIER: usize = 100;

/// The samples beyond one end of the ordinary.
#[derive(Clone, Copy)]
struct Outliers {
    count: usize,
    nearest: f32,
    farthest: f32,
}

/// Gives a note if it changed anything.
pub fn make_void(heights: &mut Grid) -> Option<String> {
    if heights.range().iter().all(|end| ORDINARY.contains(end)) {
        return None;
    }
    let is_never_land = |height: f32| height.abs() > HEIGHT_LIMIT || height == SHORT_VOID;
    // Sizes, so that both ends are treated alike.
    let mut ends = [Outliers { count: 0, nearest: f32::INFINITY, farthest: 0.0 }; 2];
    let mut low = f32::INFINITY;
    let mut high = f32::NEG_INFINITY;
    for &height in heights.values.iter().filter(|height| !height.is_nan() && !is_never_land(**height)) {
        if ORDINARY.contains(&height) {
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
    let is_stray = [(ends[0], -low), (ends[1], high)].map(|(end, land)| {
        low <= high && end.nearest > land + GAP && (end.count <= few || end.nearest == end.farthest)
    });
    let mut count = 0;
    let mut example = 0.0;
    for height in heights.values.iter_mut().filter(|height| !height.is_nan() && !ORDINARY.contains(height)) {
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
