//! The erode brush: rain runs down a small grid of its own, and cuts gullies where it gathers.

use super::dab::PlacedDab;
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
/// Blurs, in cells: of the heights that the water sees, of the wear that counts as even, and of the result.
const HEIGHTS_SIGMA: f64 = 1.2;
const EVEN_WEAR_SIGMA: f64 = 3.0;
const WEAR_SIGMA: f64 = 0.6;
/// The bumps' wavelength in cells, and their height against the rise over one cell.
const BUMP_WAVELENGTH: f64 = 7.0;
const BUMP_HEIGHT: f32 = 0.45;
/// Higher makes the cut of a large stream level off sooner.
const SATURATION: f32 = 0.08;
/// Most of the even wear is given back, so that the brush carves the land more than it lowers it.
const GIVEN_BACK: f32 = 0.8;

/// `area` of the terrain after one shower.
pub(super) fn worn(placed: &PlacedDab, terrain: &Terrain, area: Rectangle) -> Result<Grid> {
    let cell_size = placed.brush.radius / FINENESS;
    // The grid is fixed to the ground, so that each dab deepens the gullies of the last.
    let center = [placed.dab.x + placed.offset[0], placed.dab.y + placed.offset[1]];
    let least = if placed.revision == 1 { 0.0 } else { f64::MIN };
    let [column, row] = center.map(|metres| ((metres / cell_size).floor() - REACH as f64).max(least));
    // Its corner in its own cells, from the terrain's.
    let west = (column - placed.offset[0] / cell_size) as f32;
    let north = (row - placed.offset[1] / cell_size) as f32;
    let scale = (cell_size / terrain.cell_size) as f32;
    let mut heights = Grid::from_lanes(SIDE, SIDE, |across, down| {
        terrain.heights.cubic((lanes::counting(across) + west) * scale, splat(down as f32 + north) * scale)
    })?;
    // Water that saw the finest detail would take another way at another resolution.
    gaussian::blur(&mut heights, HEIGHTS_SIGMA)?;
    let slopes = Grid::from_lanes(SIDE, SIDE, |across, down| {
        let at = |east: f32, south: f32| heights.linear(lanes::counting(across) + east, splat(down as f32 + south));
        let (east, south) = (at(1.0, 0.0) - at(-1.0, 0.0), at(0.0, 1.0) - at(0.0, -1.0));
        lanes::min((east * east + south * south).sqrt() * 0.5, splat(cell_size as f32))
    })?;
    let own = Frame { width: SIDE, height: SIDE, cell_size: 1.0 };
    // On a smooth face, these bumps give the water somewhere to gather.
    let mut bumps =
        Noise::plain(11, BUMP_WAVELENGTH, 2).moved([column % PERIOD, row % PERIOD]).over(own, own.whole())?;
    bumps.zip(&slopes, |bump, slope| bump * slope * BUMP_HEIGHT);
    heights.zip(&bumps, |height, bump| height + bump);
    let mut cut = drainage::flow(&heights, 1.0, f32::MIN)?;
    cut.zip(&slopes, |drained, slope| (drained.sqrt() - 1.0) / (1.0 + drained.sqrt() * SATURATION) * slope * CUTTING);
    let mut wear = gaussian::blurred(&cut, EVEN_WEAR_SIGMA)?;
    wear.zip(&cut, |even, cut| cut - GIVEN_BACK * even);
    gaussian::blur(&mut wear, WEAR_SIGMA)?;
    Grid::from_lanes(area.width, area.height, |across, down| {
        let x = lanes::counting(area.column + across) / scale - west;
        let y = splat((area.row + down) as f32 / scale - north);
        terrain.heights.lanes(area.column + across, area.row + down) - wear.cubic(x, y)
    })
}
