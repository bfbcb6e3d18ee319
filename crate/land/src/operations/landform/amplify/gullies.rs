//! The gullies and rills that one level cuts into hillsides.

use super::level::Level;
use super::tile::{STEEPEST, Tile};
use crate::field::gaussian::blur;
use crate::field::window;
use crate::operations::prelude::*;

/// A gully starts where it drains so many cells, and so many square metres. The `gullies` setting spans so many doublings.
const HEAD_CELLS: f32 = 11.0;
const HEAD_AREA: f32 = 3000.0;
const HEAD_DOUBLINGS: f32 = 8.0;
/// The doublings by which that area is less for each unit of a patch's noise, and for each doubling of the slope.
const PATCH_DOUBLINGS: f32 = 2.3;
const SLOPE_DOUBLINGS: f32 = 0.8;
/// A gully is full-grown after so many doublings of its drained area, and a rill after so many.
const GROWTH: f32 = 4.0;
const RILL_GROWTH: f32 = 6.0;
/// With the most gullies, against the rise over a cell.
const DEPTH: f32 = 2.8;
const RILL_DEPTH: f32 = 0.17;
/// Gullies fade in between these rises for each metre. Gentler ground has only streams.
const HILLSIDE: [f32; 2] = [0.05, 0.22];
/// With no soil and with the most: how steep its sides are against the hillside, and the cells that they are blurred by.
const SIDES: [f32; 2] = [0.55, 0.3];
const BLURS: [f32; 2] = [0.42, 0.9];
/// The least share of a gully's depth that is lost in each cell out from its line, or its rim would be a square.
const SHALLOWING: [f32; 3] = [0.3, 0.45, 0.7];

/// Their depth.
pub fn cut(level: &Level, tile: &Tile, drained: &Grid) -> Result<Grid> {
    let amount = level.amplify.gullies;
    // Areas are in doublings of a square metre.
    let one_cell = 2.0 * libm::log2f(level.cell_size);
    let of_cells = one_cell + libm::log2f(HEAD_CELLS);
    let of_ground = libm::log2f(HEAD_AREA) + (0.5 - amount) * HEAD_DOUBLINGS;
    let mut depth = Grid::from_lanes(drained.width, drained.height, |column, row| {
        let patch = tile.gullied.lanes(column, row);
        let slope = lanes::min(tile.slope.lanes(column, row), splat(STEEPEST));
        let area = lanes::rough_log2(drained.lanes(column, row));
        let earlier = patch * PATCH_DOUBLINGS;
        let head = lanes::max(of_cells - lanes::clamp(earlier, -3.0, 1.2), of_ground - earlier)
            - SLOPE_DOUBLINGS * lanes::rough_log2(slope + HILLSIDE[0]);
        let vigor = lanes::rough_exp2(lanes::clamp(patch * 0.6, -2.0, 0.6)) * tile.bedrock.lanes(column, row);
        let on_hillside = lanes::ease((slope - HILLSIDE[0]) / (HILLSIDE[1] - HILLSIDE[0]));
        let gully = lanes::ease((area - head) / GROWTH) * slope * vigor * on_hillside;
        // Gentle fans have them too.
        let rill = lanes::saturate((area - one_cell) / RILL_GROWTH) * lanes::min(slope * 6.0, slope + 0.4);
        let depth = (gully * DEPTH + rill * RILL_DEPTH) * tile.wanted.lanes(column, row) * (amount * level.cell_size);
        lanes::min(depth, 0.5 * lanes::max(tile.heights.lanes(column, row) - level.sea, f32x4::ZERO))
    })?;
    let by_soil = |[bare, deep]: [f32; 2]| bare + (deep - bare) * level.amplify.soil;
    widen(&mut depth, &tile.slope, by_soil(SIDES) * level.cell_size);
    blur(&mut depth, by_soil(BLURS).into())?;
    Ok(depth)
}

/// Opens each groove into a V, so that a deep gully is a wide one, and neighbors meet in a spur.
fn widen(depth: &mut Grid, slope: &Grid, rise_per_slope: f32) {
    for share in SHALLOWING {
        window::update(depth, |column, row, [[a, b, c], [d, e, f], [g, h, i]]| {
            let rise = lanes::min(slope.lanes(column, row), splat(STEEPEST)) * rise_per_slope;
            let beside = |depth: f32x4, cells: f32| depth - lanes::max(rise, depth * share) * cells;
            let sides = beside(lanes::max(lanes::max(b, h), lanes::max(d, f)), 1.0);
            let corners = beside(lanes::max(lanes::max(a, c), lanes::max(g, i)), std::f32::consts::SQRT_2);
            lanes::max(e, lanes::max(sides, corners))
        });
    }
}
