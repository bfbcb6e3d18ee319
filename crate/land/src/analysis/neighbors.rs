//! Sums and means over the samples around one.

use crate::field::{Grid, Rectangle};

/// The square that reaches `size` samples from (`column`, `row`), clipped to the map.
pub fn square(grid: &Grid, column: usize, row: usize, size: usize) -> Rectangle {
    Rectangle { column, row, width: 1, height: 1 }.grown(size, grid.whole())
}

/// The sum over that square without its center, and the number of samples in the sum.
pub fn sum_and_count(grid: &Grid, column: usize, row: usize, size: usize) -> (f64, usize) {
    let area = square(grid, column, row, size);
    let mut sum = 0.0;
    for line in area.rows() {
        let others = area.columns().filter(|&at| (at, line) != (column, row));
        sum += others.map(|at| f64::from(grid.at(at, line))).sum::<f64>();
    }
    (sum, area.width * area.height - 1)
}
