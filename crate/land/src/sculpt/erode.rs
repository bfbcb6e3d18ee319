//! The erode brush: rain runs down a small grid of its own, and cuts gullies where it gathers.

use super::dab::Press;
use crate::analysis::drainage;
use crate::field::gaussian;
use crate::operations::generate::noise::Noise;
use crate::operations::prelude::*;

/// Cells of its own grid for each radius.
const FINENESS: f64 = 16.0;
/// The grid reaches this many cells each way, so that water arrives from beyond the brush.
const REACH: usize = 23;
const SIDE: usize = 2 * REACH + 2;
const CUTTING: f32 = 0.3;
/// The bumps repeat after this many cells.
const PERIOD: f64 = 65_536.0;

/// `area` of the terrain after one shower.
pub(super) fn worn(press: &Press, terrain: &Terrain, area: Rectangle) -> Result<Grid> {
    let cell_size = press.brush.radius / FINENESS;
    // The grid is fixed to the ground, so that each dab deepens the gullies of the last.
    let center = [press.dab.x + press.offset[0], press.dab.y + press.offset[1]];
    let least = if press.revision == 1 { 0.0 } else { f64::MIN };
    let [column, row] = center.map(|metres| ((metres / cell_size).floor() - REACH as f64).max(least));
    // Its corner in its own cells, from the terrain's.
    let west = (column - press.offset[0] / cell_size) as f32;
    let north = (row - press.offset[1] / cell_size) as f32;
    let scale = (cell_size / terrain.cell_size) as f32;
    let mut ground = Grid::from_lanes(SIDE, SIDE, |across, down| {
        terrain.heights.cubic((lanes::counting(across) + west) * scale, splat(down as f32 + north) * scale)
    })?;
    // Water that saw the finest detail would take another way at another resolution.
    gaussian::blur(&mut ground, 1.2)?;
    let slopes = Grid::from_lanes(SIDE, SIDE, |across, down| {
        let at = |east: f32, south: f32| ground.linear(lanes::counting(across) + east, splat(down as f32 + south));
        let (east, south) = (at(1.0, 0.0) - at(-1.0, 0.0), at(0.0, 1.0) - at(0.0, -1.0));
        lanes::min((east * east + south * south).sqrt() * 0.5, splat(cell_size as f32))
    })?;
    let own = Frame { width: SIDE, height: SIDE, cell_size: 1.0 };
    // On a smooth face, these bumps give the water somewhere to gather.
    let mut bumps = Noise::plain(11, 7.0, 2).moved([column % PERIOD, row % PERIOD]).over(own, own.whole())?;
    bumps.zip(&slopes, |bump, slope| bump * slope * 0.45);
    ground.zip(&bumps, |height, bump| height + bump);
    let mut cut = drainage::flow(&ground, 1.0, f32::MIN)?;
    cut.zip(&slopes, |drained, slope| (drained.sqrt() - 1.0) / (1.0 + drained.sqrt() * 0.08) * slope * CUTTING);
    let mut mean = gaussian::blurred(&cut, 3.0)?;
    // Most of the even wear is given back, so that the brush carves the land more than it lowers it.
    mean.zip(&cut, |mean, cut| cut - 0.8 * mean);
    gaussian::blur(&mut mean, 0.6)?;
    Grid::from_lanes(area.width, area.height, |across, down| {
        let x = lanes::counting(area.column + across) / scale - west;
        let y = splat((area.row + down) as f32 / scale - north);
        terrain.heights.lanes(area.column + across, area.row + down) - mean.cubic(x, y)
    })
}
