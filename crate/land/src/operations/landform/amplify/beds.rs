//! The beds of streams. Each is cut at the levels that match its width, winds at the next, and gets its banks at the last.

use super::level::{Level, Noises};
use super::tile::Tile;
use crate::field::gaussian::blur;
use crate::operations::prelude::*;

/// A level cuts the streams that drain a square of so many of its cells. The `gullies` setting spans so many doublings.
const CATCHMENT_CELLS: f32 = 38.0;
const CATCHMENT_DOUBLINGS: f32 = 3.0;
/// In doublings of that area: a bed is full after the first, and over the second fades to the third share of that.
const GROWTH: f32 = 3.0;
const FADING: f32 = 4.0;
const FADED: f32 = 0.08;
/// A narrow bed's depth in cells. One whose cells are so many metres has half of that.
const DEPTH: f32 = 0.6;
const BROAD_CELL: f32 = 25.0;
/// Rises for each metre. Bedrock that is gentler than the first has shallower beds. Below the second it has none.
const GENTLE: f32 = 0.14;
const LEVEL: f32 = 0.0005;
/// In cells.
const WIDTH: f64 = 0.85;
const MEANDER_LENGTH: f64 = 16.0;
const MEANDER_WIDTH: f32 = 3.5;
/// Streams wind ever less on levels finer than so many metres, and half as much on this slope.
const MEANDER_CELL: f32 = 4.0;
const CONFINING: f32 = 0.12;
/// The lowest bank in metres, and the doublings of depth from one bank to the next.
const LOWEST_BANK: f32 = 0.25;
const BANK_DOUBLINGS: f32 = 1.7;
/// How many times steeper a bank is than the smooth bed, and the share of the bed that is stepped.
const BANK_STEEPNESS: f32 = 2.5;
const STEPPED: f32 = 0.75;
/// The share of its height above the sea that a bed may be cut into the ground.
const DEEPEST: f32 = 0.7;

/// The depth of the `coarser` levels' beds. They wind where the ground is level enough to let them.
pub fn meandering(level: &Level, tile: &Tile, coarser: &Grid) -> Result<Grid> {
    if level.depth == 0 {
        return Grid::new(tile.area.width, tile.area.height);
    }
    let push = |which: Noises| -> Result<Grid> {
        let mut push = level.noise(which, MEANDER_LENGTH, tile.area)?;
        push.zip(&tile.slope, |push, slope| push / (1.0 + slope / CONFINING));
        Ok(push)
    };
    let pushes = [push(Noises::MeandersEast)?, push(Noises::MeandersSouth)?];
    level.bent(coarser, tile.area, pushes.each_ref(), MEANDER_WIDTH * (level.cell_size / MEANDER_CELL).min(1.0))
}

/// The depth that this level adds. `drained` gathers water into single lines.
pub fn cut(level: &Level, tile: &Tile, drained: &Grid) -> Result<Grid> {
    let gullies = level.amplify.gullies;
    let least = 2.0 * libm::log2f(CATCHMENT_CELLS * level.cell_size) + (0.5 - gullies) * CATCHMENT_DOUBLINGS;
    let depth = DEPTH * level.cell_size * (2.0 * gullies).min(0.5 + gullies) / (1.0 + level.cell_size / BROAD_CELL);
    // No level is left for the largest rivers but the first.
    let fading = if level.depth == 0 { 0.0 } else { 1.0 - FADED };
    let mut beds = Grid::from_lanes(drained.width, drained.height, |column, row| {
        let grown = lanes::rough_log2(drained.lanes(column, row)) - least;
        let share = lanes::ease(grown / GROWTH) * (1.0 - lanes::ease((grown - GROWTH) / FADING) * fading);
        let slope = tile.slope.lanes(column, row);
        let vigor = lanes::rough_exp2(lanes::clamp(tile.gullied.lanes(column, row) * 0.7, -1.5, 0.7));
        // Only a large stream cuts far into alluvium, or a valley's floor would be scored all over.
        let loose = 1.0 - tile.bedrock.lanes(column, row);
        let in_alluvium = 0.15 + 0.85 * lanes::ease(grown / GROWTH - 0.7);
        let yielding = lanes::lerp(lanes::clamp(slope / GENTLE, 0.15, 1.0), in_alluvium, loose);
        share * vigor * yielding * lanes::ease(slope / LEVEL) * depth
    })?;
    blur(&mut beds, WIDTH)?;
    Ok(beds)
}

/// How far a bed of some `depth` lowers the `ground`.
#[inline(always)]
pub fn cut_into(ground: f32x4, depth: f32x4, sea: f32) -> f32x4 {
    lanes::min(banked(depth), DEEPEST * lanes::max(ground - sea, f32x4::ZERO))
}

/// A smooth bed's `depth`, as level floors and terraces between cut banks.
#[inline(always)]
fn banked(depth: f32x4) -> f32x4 {
    let depth = lanes::max(depth, f32x4::ZERO);
    let banks = lanes::rough_log2(1.0 + depth / LOWEST_BANK) / BANK_DOUBLINGS;
    let stairs = banks.floor() + lanes::ease((banks - banks.floor() - 0.5) * BANK_STEEPNESS + 0.5);
    lanes::lerp(depth, (lanes::rough_exp2(stairs * BANK_DOUBLINGS) - 1.0) * LOWEST_BANK, splat(STEPPED))
}
