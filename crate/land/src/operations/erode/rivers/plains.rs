//! The level ground that the land stands on, which rivers run out over and never cut into.

use crate::operations::prelude::*;

/// The share of the map that its lowest height must cover to be a plain.
const LEAST_AREA: f64 = 0.01;
/// The share of the border that one height must cover to be a plain.
const LEAST_BORDER: f64 = 0.5;
/// A hollow in a plain may be cut to this many times its depth, so that no cliff is left at its rim.
const DEEPENING: f32 = 4.0;
/// The coarse levels leave ripples on a plain, which stay under this share of the land's height above it.
const RIPPLES: f32 = 0.015;

/// Their heights.
pub fn find(heights: &Grid) -> Vec<f32> {
    lowest_plain(heights).into_iter().chain(border_plain(heights)).collect()
}

/// Levels `eroded` where `input` is the plain, and keeps it from going deeper wherever `input` is at least as high.
pub fn restore(eroded: &mut Grid, input: &Grid, plain: f32) {
    let [_, highest] = input.range();
    let ripples = RIPPLES * (highest - plain);
    eroded.zip(input, |height, input| {
        let raised = lanes::max(height - input, f32x4::ZERO);
        let planed = height - lanes::min(raised, lanes::max(ripples - (input - plain).abs(), f32x4::ZERO));
        lanes::max(planed, deepest(input, plain))
    });
}

/// Keeps the plains of `input` level in `worn`, and the rest from going beneath them. Gives their heights.
pub fn spare(worn: &mut Grid, input: &Grid) -> Vec<f32> {
    let plains = find(input);
    for &plain in &plains {
        worn.zip(input, |height, input| input.simd_eq(plain).select(input, lanes::max(height, deepest(input, plain))));
    }
    plains
}

/// The lowest that ground of height `input` may be cut to.
#[inline(always)]
fn deepest(input: f32x4, plain: f32) -> f32x4 {
    plain - lanes::max(plain - input, f32x4::ZERO) * DEEPENING
}

/// Takes the streams off a plain. Water has no reason to gather on level ground, so they come only from the solver.
pub fn dry(flow: &mut Grid, input: &Grid, plain: f32) {
    let nearest = |index: usize, own: usize, samples: usize| (index * (samples - 1) + (own - 1) / 2) / (own - 1);
    let columns: Vec<_> = (0..flow.width).map(|column| nearest(column, flow.width, input.width)).collect();
    for row in 0..flow.height {
        let heights = input.row(nearest(row, flow.height, input.height));
        for (drained, &column) in flow.row_mut(row).iter_mut().zip(&columns) {
            if heights[column] == plain {
                *drained = 0.0;
            }
        }
    }
}

fn lowest_plain(heights: &Grid) -> Option<f32> {
    let [lowest, _] = heights.range();
    let count = heights.values.iter().filter(|&&height| height == lowest).count();
    (count > 2 && count as f64 >= LEAST_AREA * heights.values.len() as f64).then_some(lowest)
}

/// This one need not be the lowest, where a hollow has been dug in it.
fn border_plain(heights: &Grid) -> Option<f32> {
    let column = |column: usize| heights.rows().map(|row| row[column]).collect::<Vec<_>>();
    let sides = [heights.row(0), heights.row(heights.height - 1), &column(0), &column(heights.width - 1)];
    let border = sides.concat();
    let level = border.chunk_by(|a, b| a == b).max_by_key(|run| run.len())?[0];
    let count = border.iter().filter(|&&height| height == level).count();
    (count as f64 >= LEAST_BORDER * border.len() as f64).then_some(level)
}
