//! Gaussian blur with extended borders, at a cost that does not grow with its width.

use super::Grid;
use super::grid::catmull_rom;
use super::separable::{Border, Taps, filter_in_place, filter_into, filtered};
use crate::Result;

/// The tails beyond this many sigmas hold 0.3% of the weight.
const REACH: f64 = 3.0;
/// A blurred map is smooth enough to be sampled this many sigmas apart and interpolated.
const SPACING: f64 = 0.75;
/// From this sigma on, sampling sparsely is the faster way.
const SPARSE_FROM: f64 = 2.5;
/// A narrower blur gives the neighbors no weight that would show.
const LEAST_SIGMA: f64 = 0.1;

/// Weights centered on `center(output)`, which may lie between samples or off the line.
fn taps(inputs: usize, outputs: usize, sigma: f64, center: impl Fn(usize) -> f64) -> Taps {
    let last = (inputs - 1) as f64;
    let density = |distance: f64| libm::exp(-0.5 * (distance / sigma) * (distance / sigma));
    let reach = (REACH * sigma).ceil();
    if sigma < SPARSE_FROM {
        let weights: Vec<_> = (-reach as isize..=reach as isize).map(|offset| density(offset as f64)).collect();
        return Taps::new(inputs, outputs, Border::Repeat, |at| ((center(at) - reach) as isize, weights.clone()));
    }
    // The whole tail past a border falls on the border's sample, however long the tail is.
    let tail = |distance: f64| sigma * std::f64::consts::FRAC_PI_2.sqrt() * libm::erfc(distance / sigma / 2f64.sqrt());
    Taps::new(inputs, outputs, Border::Repeat, |output| {
        let center = center(output);
        let [first, end] = [center - reach, center + reach].map(|input| input.round().clamp(0.0, last) as isize);
        let weight = |input: isize| match input as f64 {
            0.0 => tail(center - 0.5),
            place if place == last => tail(last - 0.5 - center),
            place => density(place - center),
        };
        (first, (first..=end).map(weight).collect())
    })
}

/// Taps that blur onto a sparse line, with one more sample past each end, and taps that come back.
fn there_and_back(samples: usize, sigma: f64) -> (Taps, Taps) {
    let intervals = ((samples - 1) as f64 / (SPACING * sigma)).ceil() as usize;
    let spacing = (samples - 1) as f64 / intervals as f64;
    let there = taps(samples, intervals + 3, sigma, |output| (output as f64 - 1.0) * spacing);
    let back = Taps::new(intervals + 3, samples, Border::Repeat, |output| {
        let place = output as f64 / spacing;
        (place as isize, catmull_rom(place.fract()).to_vec())
    });
    (there, back)
}

/// The farthest that [`blur`] carries a value, in samples. Interpolating reaches two sparse samples farther.
pub fn reach(sigma: f64) -> f64 {
    (REACH * sigma).ceil() + if sigma < SPARSE_FROM { 0.0 } else { 2.0 * SPACING * sigma + 1.0 }
}

/// `sigma` is in samples.
pub fn blur(grid: &mut Grid, sigma: f64) -> Result<()> {
    if sigma < LEAST_SIGMA || grid.level().is_some() {
        return Ok(());
    }
    if sigma < SPARSE_FROM {
        let [across, down] = [grid.width, grid.height].map(|side| taps(side, side, sigma, |output| output as f64));
        return filter_in_place(grid, &across, &down);
    }
    let (sparse, [across, down]) = sparse_blur(grid, sigma)?;
    filter_into(&sparse, &across, &down, grid)
}

/// The blur at few samples, and the taps that interpolate it across and down.
fn sparse_blur(grid: &Grid, sigma: f64) -> Result<(Grid, [Taps; 2])> {
    let (across, back_across) = there_and_back(grid.width, sigma);
    let (down, back_down) = there_and_back(grid.height, sigma);
    Ok((filtered(grid, &across, &down)?, [back_across, back_down]))
}

pub fn blurred(grid: &Grid, sigma: f64) -> Result<Grid> {
    if sigma >= SPARSE_FROM {
        // This spares a copy. `filtered` would round level ground otherwise than `blur` does.
        let (sparse, [across, down]) = sparse_blur(grid, sigma)?;
        if sparse.level().is_none() {
            return filtered(&sparse, &across, &down);
        }
    }
    let mut copy = grid.try_clone()?;
    blur(&mut copy, sigma)?;
    Ok(copy)
}
