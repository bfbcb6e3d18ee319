//! One step of `rivers` on one tile: drain it, then rebuild its slopes from the outlets up.

use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

use super::turned::TurnedTile;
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
pub const UNSOLVED: f32 = 1e30;
/// The slope of a filled basin, against the least of any land.
const FLAT_SLOPE: f32 = 0.4;
/// The slope of the valley that opens a large basin, against that of the land.
const OUTLET_SLOPE: f32 = 0.05;
/// A river that drains this many cells can bury so many times the rise over one cell.
const LARGE_RIVER: f32 = 1000.0;
const DEEPEST_BURIAL: f32 = 6.0;
/// Against the slope of the land around it: a valley floor's least slope, its greatest, and what full sediment adds.
const FLATTEST_FLOOR: f32 = 0.02;
const STEEPEST_FLOOR: f32 = 0.08;
const STEEPEST_FLOOR_BY_AMOUNT: f32 = 0.17;

/// How water drains the map at one level.
pub struct Runoff<'a> {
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
pub struct TargetSlopes<'a> {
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

impl Runoff<'_> {
    fn drain(&self, tile: &TurnedTile, map: &Grid) -> Result<Drained> {
        let heights = tile.heights(map)?;
        let is_land = tile.land(&heights, self.sea)?;
        let mut rain = filled(heights.values.len(), 1.0)?;
        if let Some(flow) = self.inflow {
            // Square metres across one of the flow's cells, as cells across one of these.
            let scale = 1.0 / (flow.cell_size as f32 * self.cell_size);
            tile.along_edge(&flow.heights, |cell, area| rain[cell] += area * scale);
        }
        let flat_rise = FLAT_SLOPE * DRAINING_SLOPE * self.grade * self.cell_size;
        let drainage = Drainage::new(&heights, &is_land, rain, flat_rise)?;
        Ok(Drained { heights, is_land, drainage })
    }

    fn shore(&self) -> f32 {
        self.floor.max(self.sea + DRAINING_SLOPE * self.grade * self.cell_size)
    }

    /// The change that brings each slope toward steepness · area^−concavity. `pull` is added first.
    pub fn carve(&self, tile: &TurnedTile, map: &Grid, pull: &Grid, slopes: &TargetSlopes) -> Result<Grid> {
        let Drained { heights, is_land, drainage } = self.drain(tile, map)?;
        let mut start = tile.field(pull)?;
        lanes::update(&mut start.values, |at, pull| {
            pull + lanes::lerp(lanes::load(&heights.values, at), lanes::load(&drainage.filled, at), splat(FILLING))
        });
        self.breach(&mut start, &drainage, |_| CUT_SLOPE * self.grade);

        // The talus grid is read, and then reused for the grip.
        let mut rise = tile.field(&slopes.steepness)?;
        let mut grip = tile.field(&slopes.talus)?;
        lanes::update(&mut rise.values, |at, steepness| {
            let area = lanes::load(&drainage.area, at);
            let halvings = lanes::rough_log2(lanes::min(area, splat(slopes.largest_area)));
            let talus = lanes::load(&grip.values, at);
            let firmness = slopes.grip[0] * lanes::rough_exp2(slopes.grip[1] * halvings);
            // Below 1, so that a change fades within a few cells upstream.
            lanes::store(&mut grip.values, at, 1.0 - 1.0 / (1.0 + firmness));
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
            let around = around(&solved, cell, tile.width);
            let start = start.values[cell];
            let rise = rise.values[cell];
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
    fn breach(&self, heights: &mut Grid, drainage: &Drainage, slope: impl Fn(usize) -> f32) {
        let shore = self.shore();
        for cell in drainage.order.iter().rev().map(|&cell| cell as usize) {
            let below = neighbors(cell, heights.width).as_flattened()[usize::from(drainage.ways[cell] & 7)];
            let channel = lanes::higher(heights.values[cell] - slope(cell) * self.cell_size, shore);
            heights.values[below] = -lanes::higher(-heights.values[below], -channel);
        }
    }

    /// How deep the channels must be cut for every basin to drain down a small share of the land's `slope`.
    pub fn cut(&self, tile: &TurnedTile, map: &Grid, slope: &Grid) -> Result<Grid> {
        let Drained { heights, drainage, .. } = self.drain(tile, map)?;
        let slope = tile.field(slope)?;
        let mut cut = heights.try_clone()?;
        self.breach(&mut cut, &drainage, |cell| OUTLET_SLOPE * slope.values[cell]);
        cut.subtract_from(&heights);
        Ok(cut)
    }

    /// The depth of sediment that levels the floors of large valleys. `amount` is from 0 to 1.
    pub fn sediment(&self, tile: &TurnedTile, map: &Grid, ruggedness: &Grid, amount: f32) -> Result<Grid> {
        let Drained { heights, is_land, drainage } = self.drain(tile, map)?;
        let ruggedness = tile.field(ruggedness)?.values;
        let known = |cell: usize| if is_land[cell] { UNSOLVED } else { heights.values[cell].max(self.sea) };
        let mut floor: Vec<_> = (0..is_land.len()).map(known).collect();
        let mut laid = Grid::new(tile.width, tile.height)?;
        for cell in drainage.order.iter().map(|&cell| cell as usize) {
            let around = around(&floor, cell, tile.width);
            let height = heights.values[cell];
            let rise = self.cell_size * ruggedness[cell];
            let river = drainage.area[cell] / LARGE_RIVER;
            let load = DEEPEST_BURIAL * amount * rise * river.min(1.0).sqrt();
            let least_rise = (FLATTEST_FLOOR * rise).min(CUT_SLOPE * self.grade * self.cell_size);
            let most_rise = (STEEPEST_FLOOR + STEEPEST_FLOOR_BY_AMOUNT * amount) * rise / (1.0 + river);
            let flattest = height_above(around, least_rise);
            let steepest = height_above(around, most_rise);
            floor[cell] = (height + load).min(steepest).max(flattest).max(height);
            laid.values[cell] = floor[cell] - height;
        }
        Ok(laid)
    }
}

/// The lowest height that climbs `rise` a cell from the solved neighbors, across the eight triangles between them.
#[inline(always)]
pub fn height_above([axes, diagonals]: [f32x4; 2], rise: f32) -> f32 {
    // Of an axis's two triangles, the one with the lower diagonal gives the lower height.
    let sideways = axes - lanes::min(diagonals, diagonals.shuffle_consts::<3, 0, 1, 2>());
    let sideways = lanes::clamp(sideways, 0.0, rise * FRAC_1_SQRT_2);
    lanes::least(lanes::min(axes + (rise * rise - sideways * sideways).sqrt(), diagonals + rise * SQRT_2))
}
