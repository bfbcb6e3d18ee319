//! Opens the hollows that are left where one patch's valley ends against another's hillside.

use std::f32::consts::SQRT_2;

use super::multiply;
use crate::analysis::drainage::{Drainage, neighbors};
use crate::field::{filled, gaussian};
use crate::operations::prelude::*;
use crate::steps::Progress;

/// The half width of each pass's cut, in cells. Wide cuts come first: they tilt the ground and leave its forms.
const HALF_WIDTHS: [f32; 3] = [7.0, 3.0, 1.2];
/// The share of a hollow's depth that each pass fills. It cuts the rest out of the rim.
const FILLING: f32 = 0.35;
/// Shares of the sketch's relief: the fall of a drained floor across the map, and the depth of a basin that was meant.
const FALL: f32 = 0.01;
const MEANT: f32 = 0.05;
/// Water may end on ground that has less freedom than this.
const FIXED: f32 = 0.02;

/// `freedom` is 0 where the sketch stays as it is. Water may end there, at the border, and in the sketch's own basins.
pub async fn drain(heights: &mut Grid, sketch: &Grid, freedom: &Grid, sea: f32, progress: Progress) -> Result<()> {
    let Grid { width, height, .. } = *heights;
    let [low, high] = sketch.range();
    let fall = FALL * (high - low) / width.max(height) as f32;
    let flood = |heights: &Grid, is_land: &[bool]| Drainage::new(heights, is_land, filled(width * height, 0.0)?, fall);
    let mut is_land = filled(width * height, false)?;
    for cell in (1..height - 1).flat_map(|row| row * width + 1..(row + 1) * width - 1) {
        is_land[cell] = freedom.values[cell] > FIXED && sketch.values[cell] > sea;
    }
    let spills = flood(sketch, &is_land)?.filled;
    for (is_land, (spill, ground)) in is_land.iter_mut().zip(spills.iter().zip(&sketch.values)) {
        *is_land &= spill - ground < MEANT * (high - low);
    }

    for (pass, half_width) in HALF_WIDTHS.into_iter().enumerate() {
        progress.reach(pass, HALF_WIDTHS.len()).await;
        let Drainage { order, filled, ways, .. } = flood(heights, &is_land)?;
        let mut change = heights.try_clone()?;
        change.subtract_from(&Grid { width, height, values: filled });
        change.scale(FILLING);
        let mut raised = heights.try_clone()?;
        raised.add(&change);
        let mut cut = raised.try_clone()?;
        for cell in order.iter().rev().map(|&cell| cell as usize) {
            let next = neighbors(cell, width).as_flattened()[usize::from(ways[cell])];
            if is_land[next] && cut.values[cell] - fall < cut.values[next] {
                cut.values[next] = cut.values[cell] - fall;
            }
        }
        cut.subtract_from(&raised);
        widen(&mut cut, half_width);
        cut.subtract_from(&change);
        apply(heights, cut, freedom, 0.5 + 0.3 * half_width)?;
    }
    let mut fill = heights.try_clone()?;
    fill.subtract_from(&Grid { width, height, values: flood(heights, &is_land)?.filled });
    // A floor that was filled exactly would keep only the detail that this grid misses, as a speckle.
    apply(heights, fill, freedom, 1.0)
}

fn apply(heights: &mut Grid, mut change: Grid, freedom: &Grid, sigma: f32) -> Result<()> {
    gaussian::blur(&mut change, sigma.into())?;
    multiply(&mut change, freedom);
    heights.add(&change);
    Ok(())
}

/// Gives each cut banks that die away with distance.
fn widen(cut: &mut Grid, half_width: f32) {
    let straight = libm::expf(-1.0 / half_width);
    let diagonal = libm::expf(-SQRT_2 / half_width);
    let width = cut.width;
    for _ in 0..2 {
        for row in 1..cut.height {
            let (above, line) = cut.values[(row - 1) * width..][..2 * width].split_at_mut(width);
            for column in 1..width {
                let corner = lanes::higher(above[column - 1], above[(column + 1).min(width - 1)]);
                let side = lanes::higher(above[column], line[column - 1]);
                line[column] = lanes::higher(line[column], lanes::higher(side * straight, corner * diagonal));
            }
        }
        cut.values.reverse();
    }
}
