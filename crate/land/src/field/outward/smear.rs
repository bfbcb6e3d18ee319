//! The way that format 1 carried a change outward. Maps that were extended with it keep it.

use crate::Result;
use crate::field::lanes::{self, splat};
use crate::field::{Grid, Rectangle, resample};

/// The samples along each side of the smooth copy of the change.
const COARSE: usize = 65;
const SMOOTHING_PASSES: usize = 32;
/// The smooth copy takes over within this share of the area's longer side.
const FADE: f32 = 0.05;

/// Adds `change`, which covers `area`, to the ground around that. It is the border's change, ever smoother outward.
pub fn smear(heights: &mut Grid, area: Rectangle, change: &Grid) -> Result<()> {
    let mut soft = resample::linear(change, COARSE, COARSE)?;
    // Smoothed along the border alone, as the land inside it is no guide to what lies outside.
    let last = COARSE - 1;
    let sides = (0..last).flat_map(|step| [(step, 0), (last, step), (last - step, last), (0, last - step)]);
    let mut ring: Vec<_> = sides.enumerate().map(|(index, (column, row))| (index % 4, row * COARSE + column)).collect();
    ring.sort_by_key(|(side, _)| *side);
    for _ in 0..SMOOTHING_PASSES {
        let old: Vec<_> = ring.iter().map(|(_, cell)| soft.values[*cell]).collect();
        for (index, (_, cell)) in ring.iter().enumerate() {
            let next = old[(index + 1) % old.len()];
            let previous = old[(index + old.len() - 1) % old.len()];
            soft.values[*cell] = 0.5 * old[index] + 0.25 * (next + previous);
        }
    }
    let [last_column, last_row] = [area.width - 1, area.height - 1].map(|last| last as f32);
    let fade = FADE * area.width.max(area.height) as f32;
    heights.update(|column, row, height| {
        let x = lanes::counting(column) - area.column as f32;
        let y = splat(row as f32 - area.row as f32);
        let east = x - lanes::clamp(x, 0.0, last_column);
        let south = y - lanes::clamp(y, 0.0, last_row);
        let far = soft.cubic(x * ((COARSE - 1) as f32 / last_column), y * ((COARSE - 1) as f32 / last_row));
        height + lanes::mix(change.linear(x, y), far, lanes::ease((east * east + south * south).sqrt() / fade))
    });
    Ok(())
}
