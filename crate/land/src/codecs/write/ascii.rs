//! ESRI ASCII grids.

use super::{NUMBER_BYTES, Position, make_room, pace, push_number};
use crate::Result;
use crate::field::Grid;
use crate::steps::Progress;

pub async fn write(grid: &Grid, position: Position, progress: &Progress) -> Result<Vec<u8>> {
    let (Grid { width, height, .. }, cell_size, [west, north]) = (grid, position.cell_size, position.corner());
    let south = north - cell_size * *height as f64;
    // Readers assume a mark for voids if none is given, so it must be one that no height has.
    let void = Some(grid.range()[0]).filter(|&low| low <= -9999.0).map_or(-9999.0, |low| (2.0 * low).floor());
    let mut bytes = format!(
        "ncols {width}\nnrows {height}\nxllcorner {west}\nyllcorner {south}\ncellsize {cell_size}\nNODATA_value {void}\n"
    )
    .into_bytes();
    for (row, line) in grid.rows().enumerate() {
        make_room(&mut bytes, width * NUMBER_BYTES)?;
        for (column, value) in line.iter().enumerate() {
            push_number(&mut bytes, value, if column + 1 == *width { b'\n' } else { b' ' });
        }
        pace(progress, row, *height, *width).await;
    }
    Ok(bytes)
}
