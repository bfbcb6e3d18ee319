//! Thins a surveyed line to the points of a curve that follows it.

use wide::f32x4;

use crate::operations::shape::path::MOST_POINTS;
use crate::operations::water::needed;

/// In cells: how far a line may stray from the file's.
const TOLERANCE: f64 = 0.5;
/// A curve swings wide of a corner by a share of the stretch beside it, so that is cut to so many cells.
const BESIDE_CORNER: f64 = 3.0;

/// As few of its points as keep near it, and no more than a line can have.
pub fn simplified(points: &[[f64; 2]], cell_size: f64, is_curved: bool) -> Vec<[f64; 2]> {
    // Evenly thinned first, as the search is slow on a long line that winds in on itself.
    let stride = points.len().div_ceil(16 * MOST_POINTS);
    let points = Vec::from_iter(points.iter().step_by(stride).chain(points.last()));
    let point = |index: usize| f32x4::from_array([points[index][0] as f32, points[index][1] as f32, 0.0, 0.0]);
    let mut tolerance = TOLERANCE * cell_size;
    loop {
        let is_needed = needed(points.len(), &point, &|_| tolerance as f32);
        let mut kept = Vec::from_iter(points.iter().zip(is_needed).filter(|pair| pair.1).map(|pair| **pair.0));
        kept.dedup();
        if is_curved && kept.len() > 2 {
            kept = tightened(&kept, BESIDE_CORNER * tolerance / TOLERANCE);
        }
        if kept.len() <= MOST_POINTS {
            return kept;
        }
        tolerance *= 1.5;
    }
}

/// With one more point `reach` from each end of a long stretch, so that a curve through them keeps to that.
fn tightened(points: &[[f64; 2]], reach: f64) -> Vec<[f64; 2]> {
    let mut all = vec![points[0]];
    for pair in points.windows(2) {
        let share = reach / libm::hypot(pair[1][0] - pair[0][0], pair[1][1] - pair[0][1]);
        let at = |share: f64| [0, 1].map(|axis| pair[0][axis] + share * (pair[1][axis] - pair[0][axis]));
        all.extend([share, 1.0 - share].map(at).into_iter().filter(|_| share < 1.0 / 3.0));
        all.push(pair[1]);
    }
    all
}
