//! Fills gaps in survey data from the ground around them.

use crate::field::{Grid, resample};
use crate::{Error, Result};

const SWEEPS: usize = 6;

/// Replaces each NaN from a half-size copy, itself filled the same way, so that the cost is linear in cells.
pub fn fill(grid: &mut Grid) -> Result<()> {
    if !grid.values.iter().any(|value| value.is_nan()) {
        return Ok(());
    }
    if grid.width <= 2 && grid.height <= 2 {
        let mean = known_mean(grid.values.iter());
        grid.map(|value| value.is_nan().select(mean.into(), value));
        return if mean.is_nan() { Err(Error::Refused("the heightmap holds only voids".into())) } else { Ok(()) };
    }
    let mut half = Grid::from_rows(grid.width / 2 + 1, grid.height / 2 + 1, |row, line| {
        for (column, value) in line.iter_mut().enumerate() {
            let square = crate::analysis::neighbors::square(grid, 2 * column, 2 * row, 1);
            *value = known_mean(square.rows().flat_map(|row| &grid.row(row)[square.columns()]));
        }
    })?;
    fill(&mut half)?;
    let guess = resample::linear(&half, grid.width, grid.height)?;
    let mut is_void = crate::field::reserved(grid.values.len())?;
    is_void.extend(grid.values.iter().map(|value| value.is_nan()));
    grid.zip(&guess, |value, guess| value.is_nan().select(guess, value));
    relax(grid, &is_void);
    Ok(())
}

/// Sets each void to the mean of its neighbors a few times, so that the fill meets the ground without a ledge.
fn relax(grid: &mut Grid, is_void: &[bool]) {
    let (width, height) = (grid.width, grid.height);
    let rows: Vec<_> = is_void.chunks(width).enumerate().filter(|(_, line)| line.contains(&true)).collect();
    for &(row, line) in (0..SWEEPS).flat_map(|_| &rows) {
        let north = row.saturating_sub(1);
        let south = (row + 1).min(height - 1);
        for column in (0..width).filter(|&column| line[column]) {
            let beside = grid.at(column.saturating_sub(1), row) + grid.at((column + 1).min(width - 1), row);
            grid.values[row * width + column] = (beside + grid.at(column, north) + grid.at(column, south)) / 4.0;
        }
    }
}

fn known_mean<'a>(values: impl Iterator<Item = &'a f32>) -> f32 {
    let (sum, count) =
        values.filter(|value| !value.is_nan()).fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}
