//! The distance to the nearest marked sample, exactly and in linear time.
//!
//! Felzenszwalb and Huttenlocher, Distance Transforms of Sampled Functions (2012).

use crate::field::Grid;
use crate::field::lanes::{self, splat};

/// More cells than any grid has a side.
const FAR: f32 = 1e5;

/// Replaces each value by the cells from it to the nearest one above a half.
pub fn to_marked(grid: &mut Grid) {
    grid.map(|mark| mark.simd_gt(0.5).select(splat(0.0), splat(FAR)));
    let mut before = vec![FAR; grid.width];
    let rows = 0..grid.height;
    for row in rows.clone().chain(rows.rev()) {
        lanes::update(grid.row_mut(row), |at, own| lanes::min(own, lanes::load(&before, at) + 1.0));
        before.copy_from_slice(grid.row(row));
    }
    let mut envelope = Vec::new();
    grid.rows_mut().for_each(|line| along_row(line, &mut envelope));
}

/// The squared distance from one column's nearest mark, as it grows along a row.
struct Parabola {
    column: f64,
    /// At column zero.
    value: f64,
    /// The column from which it is the lowest.
    start: f64,
}

fn along_row(line: &mut [f32], envelope: &mut Vec<Parabola>) {
    envelope.clear();
    for (column, &down) in line.iter().enumerate().filter(|(_, down)| **down < FAR) {
        let column = column as f64;
        let value = f64::from(down) * f64::from(down) + column * column;
        let mut start = f64::MIN;
        while let Some(last) = envelope.last() {
            start = (value - last.value) / (2.0 * (column - last.column));
            if start > last.start {
                break;
            }
            envelope.pop();
        }
        envelope.push(Parabola { column, value, start });
    }
    let mut rest = envelope.as_slice();
    for (column, distance) in line.iter_mut().enumerate() {
        let column = column as f64;
        while rest.get(1).is_some_and(|next| next.start <= column) {
            rest = &rest[1..];
        }
        if let Some(lowest) = rest.first() {
            *distance = ((lowest.value + column * (column - 2.0 * lowest.column)) as f32).sqrt();
        }
    }
}
