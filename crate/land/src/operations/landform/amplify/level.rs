//! One level of `amplify`, a tile at a time: enlarge the detail so far, roughen it, drain it, and cut where water gathers.

use super::{Amplify, BUMP_CELLS, crests};
use crate::analysis::drainage::{self, Drainage};
use crate::field::gaussian::{blur, blurred};
use crate::field::random::stream;
use crate::field::{Channel, Region, filled, parallel, resample, window};
use crate::operations::generate::noise::Noise;
use crate::operations::landform::working::{blurred_slope, sampled};
use crate::operations::prelude::*;
use crate::steps::Progress;

/// In cells. A tile goes on past its share of the map, which is far enough for its streams to find their beds.
const TILE: usize = 352;
const MARGIN: usize = 16;
/// In cells: how far enlarging bends the detail, which keeps gullies off the grid's axes.
const WARP: f32 = 0.6;
/// Rough and gullied ground come in patches of about so many cells. Those of each coarser level count this much.
const PATCH_CELLS: f64 = 34.0;
const PATCH_KEPT: f32 = 0.8;
/// A steeper slope gets no more detail than this one.
const STEEPEST: f32 = 1.2;
/// Nearly level ground is as uneven as ground this much steeper.
const LEAST_SLOPE: f32 = 0.03;
/// In metres. On finer levels than this the ground is ever smoother, as soil hides the rock.
const SOIL_CELL: f32 = 30.0;
const SOIL_POWER: f32 = 0.3;
/// In metres. Coarser levels leave fans and floodplains alone. Finer ones cut the beds of their streams.
const STREAM_CELL: f32 = 7.0;
/// Alluvium hides the rock from this many metres deep, and this share of a cell.
const BURYING: [f32; 2] = [0.3, 0.05];
/// The input gets all of a level's detail if it bends less than this for its slope, and none if more than that.
const OWN_DETAIL: [f32; 2] = [0.4, 0.9];
/// At full roughness, against the rise over a cell. Alluvium has this share of them.
const BUMP_HEIGHT: f32 = 0.7;
const ALLUVIUM_BUMPS: f32 = 0.4;
/// The doublings by which a patch is rougher, or has more gullies, for each unit of its noise.
const ROUGH_DOUBLINGS: f32 = 1.4;
const GULLIED_DOUBLINGS: f32 = 2.3;
/// The height of the bumps that only water sees, against the rise over a cell.
const WANDERING: f32 = 0.35;
/// A gully starts where it drains so many cells, and so many square metres. The `gullies` setting spans so many doublings.
const HEAD_CELLS: f32 = 11.0;
const HEAD_AREA: f32 = 3000.0;
const HEAD_DOUBLINGS: f32 = 8.0;
/// More doublings than any map has.
const NEVER: f32 = 99.0;
/// With the most gullies, against the rise over a cell.
const GULLY_DEPTH: f32 = 1.8;
/// From this many doublings of a square metre, a stream cuts a bed as if the ground rose so much for each metre.
const STREAM_AREA: f32 = 17.0;
const STREAM_DEPTH: f32 = 0.25;
/// A gully is full-grown after so many doublings of its drained area.
const GROWTH: f32 = 4.0;

/// Blurs, in cells.
mod sigma {
    pub const SLOPE: f64 = 1.2;
    pub const OWN_DETAIL: f64 = 2.4;
    pub const GULLY: f64 = 0.6;
    pub const SHOULDERS: f64 = 2.4;
}

/// What the levels so far have made.
pub struct Detail {
    pub change: Grid,
    /// Their depth.
    pub gullies: Grid,
    /// The area that drains across each metre.
    runoff: Grid,
}

impl Detail {
    pub fn none() -> Result<Self> {
        Ok(Self { change: Grid::new(2, 2)?, gullies: Grid::new(2, 2)?, runoff: Grid::new(2, 2)? })
    }
}

pub struct Level<'a> {
    pub amplify: &'a Amplify,
    pub depth: u32,
    /// The metres that size its detail. Its frame's cells are only about that.
    pub cell_size: f32,
    pub frame: Frame,
    pub input: &'a Grid,
    pub alluvium: Option<&'a Grid>,
    pub sea: f32,
    pub offset: [f64; 2],
    pub is_last: bool,
}

/// Part of a level, as it is being worked.
struct Tile {
    area: Rectangle,
    heights: Grid,
    slope: Grid,
    /// From 0 to 1: how much detail the input lacks.
    wanted: Grid,
    /// 0 on fans and floodplains, and 1 elsewhere.
    bedrock: Grid,
}

impl Level<'_> {
    /// Adds this level to the `coarser` ones, on the ground that is `wanted`.
    pub async fn refine(&self, coarser: Detail, wanted: Region, progress: &Progress) -> Result<Detail> {
        let Frame { width, height, .. } = self.frame;
        let keeps_gullies = Channel::frame_for(self.frame) == self.frame;
        let mut change = Grid::new(width, height)?;
        let mut gullies = keeps_gullies.then(|| Grid::new(width, height)).transpose()?;
        let mut runoff = (!self.is_last).then(|| Grid::new(width, height)).transpose()?;
        let wanted = self.frame.covering(wanted.corner(), wanted.far_corner());
        let shares = self.frame.whole().tiles([width, height].map(|side| side.div_ceil(side.div_ceil(TILE))));
        let shares = Vec::from_iter(shares.filter(|share| !share.intersection(wanted).is_empty()));
        let step = parallel::threads();
        for (index, some) in shares.chunks(step).enumerate() {
            for (share, made) in some.iter().zip(parallel::map(some.iter(), |&share| self.work(share, &coarser))) {
                let wholes = [Some(&mut change), gullies.as_mut(), runoff.as_mut()];
                for (whole, part) in wholes.into_iter().zip(made?) {
                    whole.into_iter().for_each(|whole| whole.paste(&part, share.column, share.row));
                }
            }
            progress.reach(index * step + some.len(), shares.len()).await;
        }
        if let Some(gullies) = &mut gullies {
            gullies.add(&resample::linear(&coarser.gullies, width, height)?);
        }
        Ok(Detail { change, gullies: gullies.unwrap_or(coarser.gullies), runoff: runoff.unwrap_or(coarser.runoff) })
    }

    /// The change, this level's gullies and the runoff, on a share of the map.
    fn work(&self, share: Rectangle, coarser: &Detail) -> Result<[Grid; 3]> {
        let area = share.grown(MARGIN, self.frame.whole());
        let input = self.input.crop(area)?;
        let bumps = self.noise(0, BUMP_CELLS, area)?;
        let bends = self.noise(1, 0.86 * BUMP_CELLS, area)?;
        let mut tile = self.enlarged(area, &input, &coarser.change, [&bumps, &bends])?;
        let soil = self.amplify.soil;
        if soil > 0.5 {
            crests::round(&mut tile.heights, 2.0 * soil - 1.0);
        }
        let sharpness = (1.0 - 2.0 * soil).max(0.0);
        crests::sharpen(&mut tile.heights, &tile.slope, &tile.wanted, self.frame.cell_size as f32, sharpness);
        self.roughen(&mut tile, &bumps)?;
        let mut runoff = self.drained_area(&tile, bends, &coarser.runoff)?;
        let gullies = self.gullies(&tile, &runoff)?;
        // What a gully loses is heaped on its shoulders, so that the land keeps its height.
        let mut change = blurred(&gullies, sigma::SHOULDERS)?;
        change.update(|column, row, shoulders| {
            (tile.heights.lanes(column, row) - input.lanes(column, row)) + (shoulders - gullies.lanes(column, row))
        });
        runoff.scale(1.0 / self.frame.cell_size as f32);
        let inner = share.seen_from(area);
        Ok([change.crop(inner)?, gullies.crop(inner)?, runoff.crop(inner)?])
    }

    fn noise(&self, index: u32, cells: f64, area: Rectangle) -> Result<Grid> {
        let seed = stream(self.amplify.seed, 4 * self.depth + index);
        Noise::plain(seed, cells * f64::from(self.cell_size), 1).moved(self.offset).over(self.frame, area)
    }

    /// Patches within patches: each level adds an octave, and the coarser ones fade.
    fn patches(&self, index: u32, area: Rectangle) -> Result<Grid> {
        let octaves = self.depth + 2;
        let wavelength = PATCH_CELLS * f64::from(self.cell_size) * f64::from(1 << (octaves - 1));
        let plain = Noise::plain(stream(self.amplify.seed, index), wavelength, octaves);
        let amplitude = libm::powf(PATCH_KEPT, (octaves - 1) as f32);
        Noise { amplitude, persistence: 1.0 / PATCH_KEPT, ..plain }.moved(self.offset).roughly_over(self.frame, area)
    }

    fn has_streams(&self) -> bool {
        self.cell_size < STREAM_CELL
    }

    fn enlarged(&self, area: Rectangle, input: &Grid, change: &Grid, [east, south]: [&Grid; 2]) -> Result<Tile> {
        let mut bedrock = match self.alluvium {
            Some(alluvium) => sampled(alluvium, self.frame, area)?,
            None => Grid::new(area.width, area.height)?,
        };
        let burying = BURYING[0] + BURYING[1] * self.cell_size;
        bedrock.map(|depth| 1.0 - lanes::ease(depth / burying));
        let across = (change.width - 1) as f32 / (self.frame.width - 1) as f32;
        let down = (change.height - 1) as f32 / (self.frame.height - 1) as f32;
        let warp = WARP * self.cell_size / self.frame.cell_size as f32;
        let least = splat(self.has_streams().into());
        let heights = Grid::from_lanes(area.width, area.height, |column, row| {
            let x = lanes::counting(area.column + column) + east.lanes(column, row) * warp;
            let y = (area.row + row) as f32 + south.lanes(column, row) * warp;
            input.lanes(column, row)
                + change.cubic(x * across, y * down) * lanes::max(bedrock.lanes(column, row), least)
        })?;
        let slope = blurred_slope(&heights, self.frame.cell_size, sigma::SLOPE)?;

        // Land that bends much for its slope has detail of this size already.
        let mut wanted = window::map(input, input.whole(), |[[_, north, _], [west, own, east], [_, south, _]]| {
            (((north - own) + (south - own)) + ((west - own) + (east - own))).abs()
        })?;
        repeat_inner_ring(&mut wanted);
        blur(&mut wanted, sigma::OWN_DETAIL)?;
        let per_rise = self.cell_size / (self.frame.cell_size * self.frame.cell_size) as f32;
        let [smooth, detailed] = OWN_DETAIL;
        wanted.zip(&slope, |bend, slope| {
            lanes::ease((detailed - bend * per_rise / (slope + 1e-4)) / (detailed - smooth))
        });
        Ok(Tile { area, heights, slope, wanted, bedrock })
    }

    fn roughen(&self, tile: &mut Tile, bumps: &Grid) -> Result<()> {
        let patches = self.patches(2, tile.area)?;
        let showing = libm::powf((self.cell_size / SOIL_CELL).min(1.0), SOIL_POWER);
        let rise = BUMP_HEIGHT * self.amplify.roughness * self.cell_size * showing;
        let on_alluvium = splat(if self.has_streams() { ALLUVIUM_BUMPS } else { 0.0 });
        tile.heights.update(|column, row, height| {
            let patch = lanes::rough_exp2(lanes::clamp(patches.lanes(column, row) * ROUGH_DOUBLINGS, -4.0, 1.0));
            let share = lanes::max(tile.bedrock.lanes(column, row), on_alluvium) * tile.wanted.lanes(column, row);
            height + bumps.lanes(column, row) * ruggedness(tile.slope.lanes(column, row)) * patch * share * rise
        });
        Ok(())
    }

    /// In square metres. Water wanders by the `bends`, and comes into the tile as the coarser level's `runoff` did.
    fn drained_area(&self, tile: &Tile, mut bends: Grid, runoff: &Grid) -> Result<Grid> {
        let wander = WANDERING * self.cell_size;
        bends.update(|column, row, bend| {
            tile.heights.lanes(column, row) + bend * tile.slope.lanes(column, row) * wander
        });
        let Rectangle { width, height, .. } = tile.area;
        let cell_size = self.frame.cell_size as f32;
        let mut rain = filled(width * height, cell_size * cell_size)?;
        let across = (runoff.width - 1) as f32 / (self.frame.width - 1) as f32;
        let down = (runoff.height - 1) as f32 / (self.frame.height - 1) as f32;
        for row in 1..height - 1 {
            let step = if row == 1 || row == height - 2 { 1 } else { width.saturating_sub(3).max(1) };
            for column in (1..width - 1).step_by(step) {
                let [x, y] = [tile.area.column + column, tile.area.row + row].map(|cells| splat(cells as f32));
                rain[row * width + column] += runoff.linear(x * across, y * down).to_array()[0] * cell_size;
            }
        }
        let is_land = drainage::land(&bends, self.sea)?;
        let mut area = Grid { width, height, values: Drainage::new(&bends, &is_land, rain, 1e-4 * cell_size)?.area };
        repeat_inner_ring(&mut area);
        Ok(area)
    }

    fn gullies(&self, tile: &Tile, drained: &Grid) -> Result<Grid> {
        let Amplify { gullies, soil, .. } = *self.amplify;
        // Areas are in doublings of a square metre. A gully needs some cells, and at least a real gully's catchment.
        let of_cells = libm::log2f(HEAD_CELLS * self.cell_size * self.cell_size);
        let of_ground = libm::log2f(HEAD_AREA) + (0.5 - gullies) * HEAD_DOUBLINGS;
        let on_alluvium = if self.has_streams() { GROWTH } else { NEVER };
        let depth = GULLY_DEPTH * gullies * self.cell_size;
        let stream = if self.has_streams() { STREAM_DEPTH } else { 0.0 };
        let mut cut = self.patches(3, tile.area)?;
        cut.update(|column, row, patch| {
            let slope = lanes::min(tile.slope.lanes(column, row), splat(STEEPEST));
            let area = lanes::rough_log2(drained.lanes(column, row));
            let head = lanes::max(
                of_cells - lanes::clamp(patch * GULLIED_DOUBLINGS, -3.0, 1.2),
                of_ground - patch * GULLIED_DOUBLINGS,
            ) - 0.8 * lanes::rough_log2(slope + 0.05)
                + (1.0 - tile.bedrock.lanes(column, row)) * on_alluvium;
            let vigor = lanes::rough_exp2(lanes::clamp(patch * 0.6, -2.0, 0.6)) * tile.wanted.lanes(column, row);
            let gully = lanes::ease((area - head) / GROWTH) * ruggedness(slope) * vigor;
            let bed = lanes::ease((area - STREAM_AREA) / GROWTH) * lanes::min(slope * 100.0, splat(stream));
            let above_sea = lanes::max(tile.heights.lanes(column, row) - self.sea, f32x4::ZERO);
            lanes::min(lanes::max(gully, bed) * depth, above_sea * 0.5)
        });
        blur(&mut cut, sigma::GULLY + 0.3 * f64::from(soil))?;
        Ok(cut)
    }
}

/// The slope that sizes the detail. Level ground gets none.
#[inline(always)]
fn ruggedness(slope: f32x4) -> f32x4 {
    lanes::min(slope, splat(STEEPEST)) + lanes::min(slope * 4.0, splat(LEAST_SLOPE))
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
