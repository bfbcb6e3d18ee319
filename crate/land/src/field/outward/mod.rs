//! Carries what was made for part of a map on to the ground around it.
//!
//! Each new sample depends only on the old ground and on where it lies from that. So a wider extension has the same
//! land as a narrower one where they overlap, and extending twice is the same as extending once.

mod border;
mod collage;
mod layout;
mod smear;

pub use collage::NewLand;
pub use layout::SURVEY_CELLS;
pub use smear::smear;

use wide::f32x4;

use self::border::{Border, Outside};
use super::lanes::{self, splat};
use super::{Grid, Rectangle};
use crate::Result;

/// Adds `change`, which covers `area`, to the ground around that: the border's heights and slopes, ever smoother outward.
pub fn continue_smoothly(heights: &mut Grid, area: Rectangle, change: &Grid) -> Result<()> {
    if change.level() == Some(0.0) {
        return Ok(());
    }
    let border = Border::of(change)?;
    update_around(heights, area, heights.whole(), &|x, y, height| height + border.at(&Outside::new(change, x, y)));
    Ok(())
}

/// Replaces each value of some whole `rows` that lies outside `area` by `kernel(x, y, value)`.
/// Places are in cells from the area's corner.
fn update_around(
    grid: &mut Grid,
    area: Rectangle,
    rows: Rectangle,
    kernel: &(dyn Fn(f32x4, f32x4, f32x4) -> f32x4 + Sync),
) {
    grid.each_row_of(rows, &|index, line| {
        let row = rows.row + index;
        let y = splat(row as f32 - area.row as f32);
        let skipped = if area.rows().contains(&row) { area.columns() } else { 0..0 };
        for columns in [0..skipped.start, skipped.end..line.len()] {
            let first = columns.start as f32 - area.column as f32;
            lanes::update(&mut line[columns], |at, value| kernel(lanes::counting(at) + first, y, value));
        }
    });
}
