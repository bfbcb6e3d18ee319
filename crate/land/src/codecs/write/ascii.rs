//! ESRI ASCII grids.

use super::{NUMBER_BYTES, TileOrigin, make_room, pace, push_number};
use crate::Result;
use crate::field::Grid;
use crate::steps::Progress;

const USUAL_VOID: f32 = -9999.0;

pub async fn write(grid: &Grid, origin: &TileOrigin, progress: &Progress) -> Result<Vec<u8>> {
    let Grid { width, height, .. } = grid;
    let [across, down] = origin.label.steps();
    // Few programs take oblong cells, so those that only rounding has made oblong are written as square.
    let is_square = (down / across - 1.0).abs() * (*width.max(height) as f64) <= 0.5;
    let square = if width >= height { across } else { down };
    let (cells, down) = match is_square {
        true => (format!("cellsize {square}"), square),
        false => (format!("dx {across}\ndy {down}"), down),
    };
    let [west, north] = origin.corner();
    let south = north - down * *height as f64;
    // Readers assume a mark for voids if none is given, so it must be one that no height has.
    let [low, _] = grid.range();
    let void = if low <= USUAL_VOID { (2.0 * low).floor() } else { USUAL_VOID };
    let mut bytes =
        format!("ncols {width}\nnrows {height}\nxllcorner {west}\nyllcorner {south}\n{cells}\nNODATA_value {void}\n")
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
