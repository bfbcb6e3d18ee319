//! Part of one level, as it is enlarged, roughened and drained.

use super::level::{Level, Noises};
use crate::analysis::drainage::{self, Drainage};
use crate::field::gaussian::blur;
use crate::field::{random, window};
use crate::operations::landform::working::{blurred_slope, sampled};
use crate::operations::prelude::*;

/// A steeper slope gets no more detail than this one.
pub const STEEPEST: f32 = 1.2;
/// In cells: how far enlarging bends the detail, which keeps gullies off the grid's axes.
const WARP: f32 = 0.6;
/// In cells.
const SLOPE_BLUR: f64 = 1.2;
const OWN_DETAIL_BLUR: f64 = 2.4;
/// The input gets all of a level's detail if it bends less than this for its slope, and none if more than that.
const OWN_DETAIL: [f32; 2] = [0.4, 0.9];
/// Alluvium hides the rock from this many metres deep, and this share of a cell.
const BURYING: [f32; 2] = [0.3, 0.05];
/// In metres. Coarser levels wipe the hillsides' detail off the alluvium beside them, as far as that is deep.
const WIPING_CELL: f32 = 12.0;
/// They refill a gully by only this share of that, or a patch of silt would stand above the cut ground around it.
const REFILLED: f32 = 0.15;
/// At full roughness, against the rise over a cell. On levels finer than so many metres they shrink as a power.
const BUMP_HEIGHT: f32 = 0.7;
const SOIL_CELL: f32 = 30.0;
const SOIL_POWER: f32 = 0.3;
/// The doublings by which a patch is rougher, for each unit of its noise.
const ROUGH_DOUBLINGS: f32 = 1.5;
/// The unevenness of soil in cells, which is half as much on levels of so many metres. Only level ground has none.
const GRAIN: f32 = 0.025;
const GRAIN_CELL: f32 = 40.0;
const LEVEL: f32 = 0.01;
/// That of single samples, against it.
const GRIT: f32 = 1.5;
/// The height of the bumps that only water sees, against the rise over a cell.
const WANDERING: f32 = 0.35;

pub struct Tile {
    pub area: Rectangle,
    pub heights: Grid,
    pub slope: Grid,
    /// From 0 to 1: how much detail the input lacks.
    pub wanted: Grid,
    /// 0 on fans and floodplains, and 1 elsewhere.
    pub bedrock: Grid,
    /// About ±1, in patches.
    pub gullied: Grid,
}

impl Tile {
    /// The `input` with the coarser levels' `change`, bent by two noises.
    pub fn new(level: &Level, area: Rectangle, input: &Grid, change: &Grid, pushes: [&Grid; 2]) -> Result<Self> {
        let mut bedrock = match level.alluvium {
            Some(alluvium) => sampled(alluvium, level.frame, area)?,
            None => Grid::new(area.width, area.height)?,
        };
        let mut heights = level.bent(change, area, pushes, WARP)?;
        if level.cell_size > WIPING_CELL {
            heights.zip(&bedrock, |change, depth| change - lanes::min(lanes::max(change, depth * -REFILLED), depth));
        }
        let burying = BURYING[0] + BURYING[1] * level.cell_size;
        bedrock.map(|depth| 1.0 - lanes::ease(depth / burying));
        heights.add(input);
        let slope = blurred_slope(&heights, level.frame.cell_size, SLOPE_BLUR)?;

        // Land that bends much for its slope has detail of this size already.
        let mut wanted = window::map(input, input.whole(), |[[_, north, _], [west, own, east], [_, south, _]]| {
            (((north - own) + (south - own)) + ((west - own) + (east - own))).abs()
        })?;
        repeat_inner_ring(&mut wanted);
        blur(&mut wanted, OWN_DETAIL_BLUR)?;
        let per_rise = level.cell_size / (level.frame.cell_size * level.frame.cell_size) as f32;
        let [smooth, detailed] = OWN_DETAIL;
        wanted.zip(&slope, |bend, slope| {
            lanes::ease((detailed - bend * per_rise / (slope + 1e-4)) / (detailed - smooth))
        });
        Ok(Self { area, heights, slope, wanted, bedrock, gullied: level.patches(Noises::Gullied, area)? })
    }

    pub fn roughen(&mut self, level: &Level, bumps: &Grid) -> Result<()> {
        let Level { amplify, cell_size, .. } = *level;
        let patches = level.patches(Noises::Rough, self.area)?;
        let showing = libm::powf((cell_size / SOIL_CELL).min(1.0), SOIL_POWER);
        let rise = BUMP_HEIGHT * amplify.roughness * cell_size * showing;
        let grain =
            GRAIN * (4.0 * amplify.roughness).min(0.5 + amplify.roughness) * cell_size / (1.0 + cell_size / GRAIN_CELL);
        let grit = if level.is_last { GRIT } else { 0.0 };
        self.heights.update(|column, row, height| {
            let patch = patches.lanes(column, row);
            let slope = lanes::min(self.slope.lanes(column, row), splat(STEEPEST));
            let rough = lanes::rough_exp2(lanes::clamp(patch * ROUGH_DOUBLINGS, -4.0, 1.0));
            let rock = slope * rough * self.bedrock.lanes(column, row) * rise;
            let soil = lanes::saturate(slope / LEVEL) * lanes::rough_exp2(lanes::clamp(-patch, -2.0, 0.5)) * grain;
            let speck = random::along_row(self.area.column + column, self.area.row + row, amplify.seed) * grit;
            height + (bumps.lanes(column, row) * (rock + soil) + speck * soil) * self.wanted.lanes(column, row)
        });
        Ok(())
    }

    /// The square metres that drain through each sample: where water spreads, and where it keeps to single lines.
    /// It wanders by the `bends`, follows the `beds`, and comes into the tile as the coarser level's `runoff` did.
    pub fn drain(&self, level: &Level, mut bends: Grid, beds: &Grid, runoff: &Grid) -> Result<[Grid; 2]> {
        let wandering = WANDERING * level.cell_size;
        bends.update(|column, row, bend| {
            self.heights.lanes(column, row) - beds.lanes(column, row) + bend * self.slope.lanes(column, row) * wandering
        });
        let Rectangle { width, height, .. } = self.area;
        let cell_size = level.frame.cell_size as f32;
        let mut gathered = Grid::level_at(width, height, cell_size * cell_size)?;
        let [across, down] = level.scale_to(runoff);
        // No water comes in over the map's own border.
        let is_inland = |column: usize, row: usize| {
            level.corner.is_some()
                || (2..level.frame.width - 2).contains(&(self.area.column + column))
                    && (2..level.frame.height - 2).contains(&(self.area.row + row))
        };
        for row in 1..height - 1 {
            let step = if row == 1 || row == height - 2 { 1 } else { width.saturating_sub(3).max(1) };
            for column in (1..width - 1).step_by(step).filter(|&column| is_inland(column, row)) {
                let [x, y] = [self.area.column + column, self.area.row + row].map(|cells| splat(cells as f32));
                gathered.values[row * width + column] += runoff.linear(x * across, y * down).to_array()[0] * cell_size;
            }
        }
        let is_land = drainage::land(&bends, level.sea)?;
        let drainage = Drainage::new(&bends, &is_land, gathered.try_clone()?.values, 1e-4 * cell_size)?;
        let [column, row] = level.corner.unwrap_or([self.area.column, self.area.row]);
        let diagonal_weights = drainage::diagonal_weights(Rectangle { column, row, ..self.area })?;
        for cell in drainage.order.iter().rev().map(|&cell| cell as usize) {
            let below = drainage::steepest_neighbor(&drainage.filled, cell, &diagonal_weights);
            gathered.values[below] += gathered.values[cell];
        }
        let mut areas = [Grid { width, height, values: drainage.area }, gathered];
        areas.iter_mut().for_each(repeat_inner_ring);
        Ok(areas)
    }
}

/// For measures that are wrong on a grid's outer ring.
fn repeat_inner_ring(grid: &mut Grid) {
    let Grid { width, height, .. } = *grid;
    for line in grid.rows_mut() {
        line[0] = line[1];
        line[width - 1] = line[width - 2];
    }
    grid.values.copy_within(width..2 * width, 0);
    grid.values.copy_within((height - 2) * width..(height - 1) * width, (height - 1) * width);
}
