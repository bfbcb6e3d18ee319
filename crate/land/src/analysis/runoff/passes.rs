//! Finds the places where rising water can first cross from one basin to another: saddles, and the border.

use super::basins::{Basins, OUTSIDE};
use super::search::{RUN, matches, places};
use super::ways::{self, AXES, WAYS};
use crate::Result;
use crate::field::{Grid, reserved};

pub struct Pass {
    pub height: f32,
    pub basins: [u32; 2],
}

/// One from each group of `ways` that touch each other.
#[inline(always)]
fn sides(ways: u8) -> u8 {
    let axes = ways & AXES;
    let diagonals = ways >> 4;
    let axes_clockwise = axes >> 1 | (axes & 1) << 3;
    let last_axes = axes & !axes_clockwise;
    let lone_diagonals = diagonals & !axes & !axes_clockwise;
    last_axes | lone_diagonals << 4
}

/// Whether the lower neighbors lie on several sides.
#[inline(always)]
fn is_saddle(ways: u8) -> bool {
    sides(ways) & sides(ways).wrapping_sub(1) != 0
}

/// Every basin has a pass, so `basins` knows them all afterwards.
pub fn find(heights: &Grid, is_land: &[bool], downhill: &[u8], basins: &mut Basins) -> Result<Vec<Pass>> {
    let (width, height) = (heights.width, heights.height);
    let mut saddles = reserved(downhill.len())?;
    saddles.extend(downhill.iter().map(|&ways| u8::from(is_saddle(ways))));
    let runs = (0..downhill.len()).step_by(RUN);
    let count: u32 = runs.clone().map(|first| matches(&saddles, first, 1).count_ones()).sum();
    // A saddle has up to four sides, which three passes join.
    let mut passes = reserved(3 * count as usize + 2 * (width + height))?;
    let mut add = |height: f32, basins: [u32; 2]| {
        if basins[0] != basins[1] {
            passes.push(Pass { height, basins });
        }
    };

    let steps = ways::steps(width);
    for first in runs {
        for cell in places(matches(&saddles, first, 1)).map(|place| first + place) {
            let mut sides = places(sides(downhill[cell]).into()).map(|way| basins.of(ways::stepped(cell, steps[way])));
            let one = sides.next().unwrap_or(OUTSIDE);
            sides.for_each(|other| add(heights.values[cell], [one, other]));
        }
    }

    for row in 1..height - 1 {
        let is_by_border = row == 1 || row == height - 2;
        let stride = if is_by_border { 1 } else { (width - 3).max(1) };
        for cell in (row * width + 1..(row + 1) * width - 1).step_by(stride) {
            let outlets = (0..WAYS).filter(|&way| !is_land[ways::stepped(cell, steps[way])]);
            // A lower outlet is one of the cell's own sides, and so has been seen to.
            if outlets.clone().all(|way| downhill[cell] >> way & 1 == 0) {
                let rims = outlets.map(|way| heights.values[ways::stepped(cell, steps[way])]);
                add(rims.fold(f32::MAX, f32::min), [basins.of(cell), OUTSIDE]);
            }
        }
    }
    Ok(passes)
}
