//! Curves through points on a line.

use super::grid::catmull_rom;
use crate::{Error, Result};

const MAX_SAMPLES: f64 = 16_777_216.0;
/// Positions times points in each fit.
const MAX_FIT_WORK: usize = 1 << 30;

fn check_finite(name: &str, values: &[f64]) -> Result<()> {
    match values.iter().position(|value| !value.is_finite()) {
        Some(index) => Err(Error::invalid(format!("{name}[{index}]"), "finite", values[index])),
        None => Ok(()),
    }
}

fn check_points(xs: &[f64], ys: &[f64], fewest: usize) -> Result<()> {
    if xs.len() < fewest {
        return Err(Error::invalid("the length of xs", format!("at least {fewest}"), xs.len()));
    }
    if ys.len() != xs.len() {
        return Err(Error::invalid("the length of ys", format!("{}, as that of xs", xs.len()), ys.len()));
    }
    check_finite("xs", xs).and(check_finite("ys", ys))
}

/// The curve through the points, every `step` from the first x to the last: a cubic Hermite on each segment.
pub fn cubic_interpolate(xs: &[f64], ys: &[f64], step: f64) -> Result<Vec<f64>> {
    check_points(xs, ys, 2)?;
    if let Some(index) = (1..xs.len()).find(|&index| xs[index] <= xs[index - 1]) {
        return Err(Error::invalid(format!("xs[{index}]"), format!("above {}", xs[index - 1]), xs[index]));
    }
    let last = xs.len() - 1;
    let intervals = (xs[last] - xs[0]) / step;
    if !(step > 0.0 && step.is_finite() && intervals < MAX_SAMPLES) {
        return Err(Error::invalid("step", format!("above 0 and give at most {MAX_SAMPLES} samples"), step));
    }
    let sample = |index: usize| {
        let x = (xs[0] + index as f64 * step).min(xs[last]);
        let segment = xs[1..last].partition_point(|&start| start <= x);
        let weights = catmull_rom((x - xs[segment]) / (xs[segment + 1] - xs[segment]));
        (0..4).map(|tap| weights[tap] * ys[(segment + tap).saturating_sub(1).min(last)]).sum()
    };
    // The slack keeps the last sample when the step divides the length but for rounding.
    Ok((0..=(intervals + 1e-9) as usize).map(sample).collect())
}

/// A LOESS fit at `at` to the `nearest` of the rising `xs`, as the first point used and the weights of the ys.
pub fn loess_weights(xs: &[f64], at: f64, nearest: usize) -> (usize, Vec<f64>) {
    let nearest = nearest.clamp(1, xs.len());
    let above = xs.partition_point(|&x| x < at);
    let mut first = above;
    let mut end = above;
    let mut reach = 0.0;
    // Points tied with the farthest come along, so that the fit favors neither side.
    loop {
        let left = first.checked_sub(1).map_or(f64::INFINITY, |index| at - xs[index]);
        let right = xs.get(end).map_or(f64::INFINITY, |x| x - at);
        if end - first == xs.len() || (end - first >= nearest && left.min(right) > reach) {
            break;
        }
        reach = left.min(right);
        if left <= right {
            first -= 1;
        } else {
            end += 1;
        }
    }
    let offsets: Vec<_> = xs[first..end].iter().map(|x| if reach > 0.0 { (x - at) / reach } else { 0.0 }).collect();
    let cube = |value: f64| value * value * value;
    let mut closeness: Vec<_> = offsets.iter().map(|offset| cube(1.0 - cube(offset.abs()))).collect();
    if closeness.iter().all(|&weight| weight <= 0.0) {
        closeness.fill(1.0);
    }
    (first, fit_at_zero(&offsets, &closeness))
}

/// Weighted least squares up to degree 2, through polynomials that are orthogonal under the weights.
fn fit_at_zero(offsets: &[f64], closeness: &[f64]) -> Vec<f64> {
    let inner = |a: &[f64], b: &[f64]| (0..offsets.len()).map(|at| closeness[at] * a[at] * b[at]).sum::<f64>();
    let mut weights = vec![0.0; offsets.len()];
    // Each polynomial is its values at the offsets, then its value at zero.
    let mut basis: Vec<Vec<f64>> = Vec::new();
    for _degree in 0..3 {
        let mut next: Vec<_> = match basis.last() {
            None => vec![1.0; offsets.len() + 1],
            Some(lower) => lower.iter().zip(offsets.iter().chain(&[0.0])).map(|(value, x)| value * x).collect(),
        };
        let before = inner(&next, &next);
        for lower in &basis {
            let share = inner(&next, lower) / inner(lower, lower);
            next.iter_mut().zip(lower).for_each(|(value, lower)| *value -= share * lower);
        }
        let norm = inner(&next, &next);
        // Nothing left means too few weighted points for this degree.
        if norm <= 1e-18 * before {
            break;
        }
        (0..offsets.len()).for_each(|at| weights[at] += closeness[at] * next[at] * next[offsets.len()] / norm);
        basis.push(next);
    }
    weights
}

/// Cleveland's local regression: a weighted quadratic through the nearest `span` of the points, at each of `at`.
pub fn loess_fit(xs: &[f64], ys: &[f64], at: &[f64], span: f64) -> Result<Vec<f64>> {
    check_points(xs, ys, 1).and(check_finite("at", at))?;
    if !(span > 0.0 && span <= 1.0) {
        return Err(Error::invalid("span", "above 0 and at most 1", span));
    }
    let nearest = (span * xs.len() as f64 + 1e-9) as usize;
    if nearest.saturating_mul(at.len()) > MAX_FIT_WORK {
        let given = format!("{} × {nearest}", at.len());
        return Err(Error::invalid("positions × points in the span", format!("at most {MAX_FIT_WORK}"), given));
    }
    let mut points: Vec<_> = xs.iter().copied().zip(ys.iter().copied()).collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (xs, ys): (Vec<_>, Vec<_>) = points.into_iter().unzip();
    let fit = |&position: &f64| {
        let (first, weights) = loess_weights(&xs, position, nearest);
        weights.iter().zip(&ys[first..]).map(|(weight, y)| weight * y).sum()
    };
    Ok(at.iter().map(fit).collect())
}
