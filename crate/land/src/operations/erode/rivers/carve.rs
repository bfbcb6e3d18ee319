//! One step of `rivers` on one tile: drain it, then rebuild its slopes from the outlets up.

use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

use super::turned::Tile;
use crate::analysis::drainage::{Drainage, around, neighbors};
use crate::field::filled;
use crate::operations::prelude::*;

/// A channel's slope falls with its drained area to this power.
const CONCAVITY: f32 = 0.42;
/// The least slopes of a cut through a basin's rim, and of any land, against the whole map's relief over its extent.
const CUT_SLOPE: f32 = 0.01;
const DRAINING_SLOPE: f32 = 0.0025;
/// The share of a basin's depth that one step fills. Filling carries an edit far upstream, and cutting does not.
const FILLING: f32 = 0.1;
/// Stands for a height that is not known yet, and is safe to subtract.
const UNSOLVED: f32 = 1e30;

pub struct Water<'a> {
    pub cell_size: f32,
    pub sea: f32,
    /// The map's relief over its extent, so that a wide, gentle map is treated as a small, steep one is.
    pub grade: f32,
    /// No channel is cut below this.
    pub floor: f32,
    /// The whole map's flow, for the rivers that enter a tile from outside.
    pub inflow: Option<&'a Terrain>,
}

/// What the steps at one level work toward. The fields cover the map at any resolution.
pub struct Slopes<'a> {
    /// The slope of a channel that drains one cell.
    pub steepness: Grid,
    pub talus: Grid,
    pub mask: Option<&'a Grid>,
    pub grip: [f32; 2],
    pub largest_area: f32,
    pub trunk_area: f32,
}

struct Drained {
    heights: Grid,
    is_land: Vec<bool>,
    drainage: Drainage,
}

impl Water<'_> {
    fn drain(&self, tile: &Tile, map: &Grid) -> Result<Drained> {
        let heights = tile.heights(map)?;
        let (is_land, mut rain) = (tile.land(&heights, self.sea)?, filled(heights.values.len(), 1.0)?);
        if let Some(flow) = self.inflow {
            // Square metres across one of the flow's cells, as cells across one of these.
            let scale = 1.0 / (flow.cell_size as f32 * self.cell_size);
            tile.along_edge(&flow.heights, |cell, area| rain[cell] += area * scale);
        }
        let drainage = Drainage::new(&heights, &is_land, rain, 0.4 * DRAINING_SLOPE * self.grade * self.cell_size)?;
        Ok(Drained { heights, is_land, drainage })
    }

    fn shore(&self) -> f32 {
        self.floor.max(self.sea + DRAINING_SLOPE * self.grade * self.cell_size)
    }

    /// The change that brings each slope toward steepness · area^−concavity. `pull` is added first.
    pub fn carve(&self, tile: &Tile, map: &Grid, pull: &Grid, slopes: &Slopes) -> Result<Grid> {
        let Drained { heights, is_land, drainage } = self.drain(tile, map)?;
        let mut start = tile.field(pull)?;
        lanes::update(&mut start.values, |at, pull| {
            pull + lanes::lerp(lanes::load(&heights.values, at), lanes::load(&drainage.filled, at), splat(FILLING))
        });
        self.breach(&mut start, &drainage, |_| CUT_SLOPE * self.grade);

        // The talus grid is read, and then reused for the grip.
        let (mut rise, mut grip) = (tile.field(&slopes.steepness)?, tile.field(&slopes.talus)?);
        lanes::update(&mut rise.values, |at, steepness| {
            let area = lanes::load(&drainage.area, at);
            let halvings = lanes::rough_log2(lanes::min(area, splat(slopes.largest_area)));
            let talus = lanes::load(&grip.values, at);
            // Below 1, so that a change fades within a few cells upstream.
            lanes::store(
                &mut grip.values,
                at,
                1.0 - 1.0 / (1.0 + slopes.grip[0] * lanes::rough_exp2(slopes.grip[1] * halvings)),
            );
            // Trunk rivers must run nearly level, or each gorge would dam the valleys above it.
            let trunk = 1.0 + area * (1.0 / slopes.trunk_area);
            lanes::min(steepness * lanes::rough_exp2(-CONCAVITY * halvings), talus) * self.cell_size / trunk
        });
        if let Some(mask) = slopes.mask {
            let mask = tile.field(mask)?;
            lanes::update(&mut start.values, |at, start| {
                lanes::mix(lanes::load(&heights.values, at), start, lanes::load(&mask.values, at))
            });
            grip.zip(&mask, |grip, weight| grip * weight);
        }

        let outlet = |cell: usize| {
            if heights.values[cell] <= self.sea { heights.values[cell] } else { start.values[cell].max(self.shore()) }
        };
        let mut solved: Vec<_> =
            (0..is_land.len()).map(|cell| if is_land[cell] { UNSOLVED } else { outlet(cell) }).collect();
        for cell in drainage.order.iter().map(|&cell| cell as usize) {
            let (around, start, rise) = (around(&solved, cell, tile.width), start.values[cell], rise.values[cell]);
            let wanted = start + (height_above(around, rise) - start) * grip.values[cell];
            let draining =
                lanes::least(lanes::min(around[0], around[1])) + DRAINING_SLOPE * self.grade * self.cell_size;
            solved[cell] = lanes::higher(wanted, draining);
        }
        let mut change = heights;
        lanes::update(&mut change.values, |at, height| lanes::load(&solved, at) - height);
        Ok(change)
    }

    /// Cuts a way down from every cell, through the rim of its basin if need be.
    fn breach(&self, ground: &mut Grid, drainage: &Drainage, slope: impl Fn(usize) -> f32) {
        let shore = self.shore();
        for cell in drainage.order.iter().rev().map(|&cell| cell as usize) {
            let below = neighbors(cell, ground.width).as_flattened()[usize::from(drainage.ways[cell] & 7)];
            let channel = lanes::higher(ground.values[cell] - slope(cell) * self.cell_size, shore);
            ground.values[below] = -lanes::higher(-ground.values[below], -channel);
        }
    }

    /// How deep the channels must be cut for every basin to drain down a twentieth of the land's `slope`.
    pub fn cut(&self, tile: &Tile, map: &Grid, slope: &Grid) -> Result<Grid> {
        let (Drained { heights, drainage, .. }, slope) = (self.drain(tile, map)?, tile.field(slope)?);
        let mut cut = heights.try_clone()?;
        self.breach(&mut cut, &drainage, |cell| 0.05 * slope.values[cell]);
        cut.subtract_from(&heights);
        Ok(cut)
    }

    /// The depth of sediment that levels the floors of large valleys. `amount` is from 0 to 1.
    pub fn sediment(&self, tile: &Tile, map: &Grid, ruggedness: &Grid, amount: f32) -> Result<Grid> {
        let Drained { heights, is_land, drainage } = self.drain(tile, map)?;
        let ruggedness = tile.field(ruggedness)?.values;
        let known = |cell: usize| if is_land[cell] { UNSOLVED } else { heights.values[cell].max(self.sea) };
        let (mut floor, mut laid): (Vec<_>, _) =
            ((0..is_land.len()).map(known).collect(), Grid::new(tile.width, tile.height)?);
        for cell in drainage.order.iter().map(|&cell| cell as usize) {
            let (around, height, rise) =
                (around(&floor, cell, tile.width), heights.values[cell], self.cell_size * ruggedness[cell]);
            // A river of a thousand cells can bury six times the rise over one cell.
            let load = 6.0 * amount * rise * (drainage.area[cell] / 1000.0).min(1.0).sqrt();
            let (flattest, steepest) = (
                height_above(around, (0.02 * rise).min(CUT_SLOPE * self.grade * self.cell_size)),
                height_above(around, (0.08 + 0.17 * amount) * rise / (1.0 + drainage.area[cell] / 1000.0)),
            );
            floor[cell] = (height + load).min(steepest).max(flattest).max(height);
            laid.values[cell] = floor[cell] - height;
        }
        Ok(laid)
    }
}

/// The lowest height that climbs `rise` a cell from the solved neighbors, across the eight triangles between them.
#[inline(always)]
fn height_above([axes, diagonals]: [f32x4; 2], rise: f32) -> f32 {
    // Of an axis's two triangles, the one with the lower diagonal gives the lower height.
    let sideways = axes - lanes::min(diagonals, diagonals.shuffle_consts::<3, 0, 1, 2>());
    let sideways = lanes::clamp(sideways, 0.0, rise * FRAC_1_SQRT_2);
    lanes::least(lanes::min(axes + (rise * rise - sideways * sideways).sqrt(), diagonals + rise * SQRT_2))
}
