//! Beaches: a face that rises to a berm, and a floor that steepens out to sea.

use super::super::weather::{Patterns, between, lower};
use super::Shore;
use super::plan::{INLAND, OFFSHORE, Plan};
use crate::operations::prelude::*;

/// In coves: the berm's height on a beach that is one cove wide, and the length and the depth of its cusps.
const BERM: f32 = 0.02;
const CUSP_LENGTH: f64 = 0.11;
const CUSP_DEPTH: f32 = 0.007;
/// In berms: the depths between which waves stop moving sand, and the tallest bump that they plane down.
const SHALLOW: f32 = 2.0;
const DEEP: f32 = 9.0;
const PLANED: f32 = 2.0;
/// In berms: the sand that is left where they have.
const THINNEST: f32 = 0.5;

/// Lays the beaches on `ground`, and gives their depth.
pub fn fill(
    shore: &Shore,
    sea: f32,
    coast: &Plan,
    patterns: Patterns,
    tile: Rectangle,
    ground: &mut Grid,
) -> Result<Grid> {
    let cove = shore.cove_size as f32;
    let width = (shore.beach_width as f32 / cove).min(1.0);
    if width < 1e-6 {
        return Grid::new(tile.width, tile.height);
    }
    let berm = BERM * width.sqrt() * cove;
    let mut sand = patterns.over(tile, 8, CUSP_LENGTH * shore.cove_size, 2)?;
    for row in 0..tile.height {
        let line = sand.row_mut(row);
        lanes::update(ground.row_mut(row), |column, old| {
            let at = |grid: &Grid| grid.lanes(column, row);
            let cusps = lanes::load(line, column);
            let inland = at(&coast.waterline) + CUSP_DEPTH * cusps;
            let widths = inland / width;
            let out = lanes::max(-inland - width, f32x4::ZERO);
            let backshore = 0.9 + 0.15 * widths + 0.07 * cusps;
            let beach = sea + berm * lower(1.6 * widths, backshore, 0.3) - 0.6 * cove * out * out;
            let foot = at(&coast.foot);
            let is_near = between(foot, INLAND, 0.8 * INLAND) * between(foot, -OFFSHORE, -0.5 * OFFSHORE);
            let within = is_near * between(widths, 2.2, 1.2) * between((sea - old) / berm, DEEP, SHALLOW);
            let is_low = between((old - beach) / berm, PLANED, 0.3);
            let planed = is_low * between(widths, -3.0, -1.0) * between(at(&coast.exposure), 0.8, 0.3);
            let new = lanes::mix(old, lanes::max(lanes::mix(old, beach, planed), beach), within);
            let cover = planed * within * between((new - beach) / berm, 0.8, 0.1);
            lanes::store(line, column, lanes::max(new - old, THINNEST * berm * cover));
            new
        });
    }
    Ok(sand)
}
