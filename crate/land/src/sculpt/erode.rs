//! The erode brush: rain runs down a small grid of its own, and cuts gullies where it gathers.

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

/// `area` of the terrain after one shower around `center`.
pub fn worn(terrain: &Terrain, area: Rectangle, center: [f64; 2], radius: f64) -> Result<Grid> {
    let (frame, cell_size) = (terrain.frame(), radius / FINENESS);
    // The grid is fixed to the map, so that each dab deepens the gullies of the last.
    let [column, row] = center.map(|metres| ((metres / cell_size).floor() - REACH as f64).max(0.0));
    let scale = (cell_size / frame.cell_size) as f32;
    let mut ground = Grid::from_lanes(SIDE, SIDE, |across, down| {
        let (x, y) = (lanes::counting(across) + column as f32, splat(down as f32 + row as f32));
        terrain.heights.cubic(x * scale, y * scale)
    })?;
    // Water that saw the finest detail would take another way at another resolution.
    gaussian::blur(&mut ground, 1.2)?;
    let slopes = Grid::from_lanes(SIDE, SIDE, |across, down| {
        let at = |east: f32, south: f32| ground.linear(lanes::counting(across) + east, splat(down as f32 + south));
        let (east, south) = (at(1.0, 0.0) - at(-1.0, 0.0), at(0.0, 1.0) - at(0.0, -1.0));
        lanes::min((east * east + south * south).sqrt() * 0.5, splat(cell_size as f32))
    })?;
    let window = Rectangle { column: column as usize % 65_536, row: row as usize % 65_536, width: SIDE, height: SIDE };
    let own = Frame { width: 1 << 17, height: 1 << 17, cell_size: 1.0 };
    // On a smooth face, these bumps give the water somewhere to gather.
    let mut bumps = Noise::plain(11, 7.0, 2).over(own, window)?;
    bumps.zip(&slopes, |bump, slope| bump * slope * 0.45);
    ground.zip(&bumps, |height, bump| height + bump);
    let mut cut = drainage::flow(&ground, 1.0, f32::MIN)?;
    cut.zip(&slopes, |drained, slope| (drained.sqrt() - 1.0) / (1.0 + drained.sqrt() * 0.08) * slope * CUTTING);
    let mut mean = gaussian::blurred(&cut, 3.0)?;
    // Most of the even wear is given back, so that the brush carves the land more than it lowers it.
    mean.zip(&cut, |mean, cut| cut - 0.8 * mean);
    gaussian::blur(&mut mean, 0.6)?;
    Grid::from_lanes(area.width, area.height, |across, down| {
        let x = lanes::counting(area.column + across) / scale - column as f32;
        let y = splat((area.row + down) as f32 / scale - row as f32);
        terrain.heights.lanes(area.column + across, area.row + down) - mean.cubic(x, y)
    })
}
