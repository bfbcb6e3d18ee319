//! The level ground that the land stands on, which rivers run out over and never cut into.

use crate::operations::prelude::*;

/// The share of the map that its lowest height must cover to be a plain.
const LEAST_AREA: f64 = 0.01;
/// The share of the border that one height must run along to be a plain.
const LEAST_BORDER: f64 = 1.0 / 16.0;

/// Their heights.
pub fn find(heights: &Grid) -> Vec<f32> {
    lowest_plain(heights).into_iter().chain(border_plain(heights)).collect()
}

/// Raises `eroded` back to a plain, wherever `input` was at least as high.
pub fn restore(eroded: &mut Grid, input: &Grid, plain: f32) {
    eroded.zip(input, |height, input| input.simd_ge(plain).select(lanes::max(height, splat(plain)), height));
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
    let longest = border.chunk_by(|a, b| a == b).max_by_key(|run| run.len())?;
    (longest.len() > 2 && longest.len() as f64 >= LEAST_BORDER * border.len() as f64).then_some(longest[0])
}
