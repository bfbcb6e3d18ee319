//! What only a look at the whole map can tell: how high its land is, and where lakes stand.

use std::sync::Arc;

use serde::Serialize;
use wide::f32x4;

use super::{Outer, Scenery};
use crate::Result;
use crate::analysis::drainage::{Drainage, neighbors};
use crate::field::{Channel, Frame, Grid, Rectangle, Terrain, filled, lanes};
use crate::operations::Mask;
use crate::operations::mask::BlockCache;

/// Blocks along the longer side. Few enough to look over again after every stroke.
const BLOCKS: usize = 256;
/// The level of a block that holds no lake.
const DRY: f32 = -1e30;
/// Resampling leaves a plain at sea level this far beneath it, as a share of the extent.
const ROUNDING: f32 = 1e-6;
const FEWEST_LAKE_BLOCKS: usize = 14;
/// Low country has no tree line, however its few metres are spread. So its relief counts as at least this share of
/// the extent, up to so many metres.
const LEAST_RELIEF: f32 = 0.12;
const LEAST_RELIEF_CAP: f32 = 1200.0;
/// The steps that the base and the relief are rounded to, in each doubling of the relief.
const RELIEF_STEPS: f32 = 8.0;
const EXPONENT_BITS: u32 = 0x7f80_0000;
/// The share of its catchment that a lake covers at full rainfall.
const WETTEST_LAKE_SHARE: f32 = 0.25;
/// A lake is at least this share of the extent deep, up to so many metres.
const LEAST_LAKE_DEPTH: f32 = 0.0006;
const LEAST_LAKE_DEPTH_CAP: f32 = 10.0;
/// A block is part of a basin if it lies this share of a lake's least depth below the spill.
const BASIN_DEPTH: f32 = 0.05;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Lake {
    pub level: f32,
    /// The blocks that hold it.
    pub area: Rectangle,
}

pub struct Overview {
    /// Where the land starts and how far it rises, rounded so that few edits move the tree and snow lines.
    pub base: f32,
    pub relief: f32,
    pub has_sea: bool,
    pub lakes: Vec<Lake>,
    pub levels: LakeLevels,
    /// The masks that look far around, as far as they have been asked for.
    pub blocks: BlockCache,
    /// The whole map, if its terrain is only a window.
    pub(super) outer: Option<Box<Outer>>,
}

pub struct LakeLevels {
    /// That of the lake in each block, or one far below any ground.
    pub grid: Grid,
    /// A block's side in metres.
    pub block_size: f64,
    /// Where the terrain's corner lies on the blocks.
    corner: [f64; 2],
    has_lakes: bool,
    laid: Option<Laid>,
}

/// The levels of the rivers and lakes that have been laid, at each sample. Elsewhere they are the sea's.
struct Laid {
    levels: Arc<Grid>,
    samples_a_metre: f64,
    sea: f32,
}

impl Laid {
    fn of(terrain: &Terrain, scenery: &Scenery) -> Option<Self> {
        let levels = terrain.channels.shared(Channel::WATER_LEVEL).filter(|_| scenery.features.water.is_some())?;
        let samples_a_metre = (levels.width.max(levels.height) - 1) as f64 / terrain.frame().extent();
        // The sea may have been moved since.
        let sea = scenery.features.water.as_ref()?.water.sea_level;
        Some(Self { levels, samples_a_metre, sea })
    }

    fn changed_since(&self, earlier: &Self, frame: Frame) -> Rectangle {
        let is_same = Arc::ptr_eq(&self.levels, &earlier.levels);
        let area = if is_same { Rectangle::EMPTY } else { self.levels.differences(&earlier.levels) };
        if area.is_empty() {
            return area;
        }
        let place = |samples: [usize; 2], margin: f64| samples.map(|at| (at as f64 + margin) / self.samples_a_metre);
        frame.covering(
            place([area.column, area.row], -1.0),
            place([area.column + area.width, area.row + area.height], 0.0),
        )
    }

    #[inline(always)]
    fn at(&self, x: f32x4, y: f32x4) -> f32x4 {
        let level = self.levels.nearest(x * self.samples_a_metre as f32, y * self.samples_a_metre as f32);
        level.simd_gt(self.sea).select(level, DRY.into())
    }
}

impl LakeLevels {
    pub fn is_dry(&self) -> bool {
        !self.has_lakes && self.laid.is_none()
    }

    /// At a place in metres.
    #[inline(always)]
    pub fn at(&self, x: f64, y: f64) -> f32 {
        let laid = self.laid.as_ref().map(|laid| laid.at(lanes::splat(x as f32), lanes::splat(y as f32)).to_array()[0]);
        lanes::higher(self.in_block(x, y), laid.unwrap_or(DRY))
    }

    #[inline(always)]
    fn in_block(&self, x: f64, y: f64) -> f32 {
        let block = |metres: f64, blocks: usize| ((metres / self.block_size) as usize).min(blocks - 1);
        self.grid.at(block(x + self.corner[0], self.grid.width), block(y + self.corner[1], self.grid.height))
    }

    /// At four neighbors in a row of a grid.
    #[inline(always)]
    pub fn from(&self, column: usize, row: usize, cell_size: f64) -> f32x4 {
        let guessed = self.guessed_from(column, row, cell_size);
        let Some(laid) = &self.laid else { return guessed };
        let cell_size = cell_size as f32;
        lanes::max(guessed, laid.at(lanes::counting(column) * cell_size, lanes::splat(row as f32 * cell_size)))
    }

    /// The same for the theme's lakes alone.
    #[inline(always)]
    pub fn guessed_from(&self, column: usize, row: usize, cell_size: f64) -> f32x4 {
        if !self.has_lakes {
            return DRY.into();
        }
        let level = |lane: usize| self.in_block((column + lane) as f64 * cell_size, row as f64 * cell_size);
        f32x4::from_array(std::array::from_fn(level))
    }
}

impl Overview {
    pub fn new(terrain: &Terrain, scenery: &Scenery) -> Result<Self> {
        let frame = terrain.frame();
        let sea = scenery.sea_level;
        let step = (frame.size() - 1).div_ceil(BLOCKS);
        let (floors, highest) = floors(&terrain.heights, step)?;
        let lowest = floors.range()[0];
        let [low, high] = scenery.land_range.filter(|[low, high]| low < high).unwrap_or([lowest, highest]);
        let extent = scenery.look_region(frame).extent() as f32;
        let relief = (high - low.max(sea)).max((LEAST_RELIEF * extent).min(LEAST_RELIEF_CAP));
        let unit = f32::from_bits(relief.to_bits() & EXPONENT_BITS) / RELIEF_STEPS;
        let grid = Grid { values: filled(floors.values.len(), DRY)?, ..floors };
        let mut overview = Self {
            base: ((low / unit).round() * unit).max(sea),
            relief: (relief / unit).round() * unit,
            has_sea: scenery.features.water.as_ref().map_or(lowest, |named| named.water.lowest).min(low)
                < sea - ROUNDING * extent,
            lakes: vec![],
            levels: LakeLevels {
                grid,
                block_size: step as f64 * frame.cell_size,
                corner: [0.0; 2],
                has_lakes: false,
                laid: Laid::of(terrain, scenery),
            },
            blocks: BlockCache::default(),
            outer: None,
        };
        let rainfall = scenery.style.rainfall();
        let has_own = scenery.features.water.as_ref().is_some_and(|named| !named.water.lakes.is_empty());
        if rainfall > 0.0 && !has_own && !scenery.features.has_streams() && floors.width.min(floors.height) > 2 {
            let share = WETTEST_LAKE_SHARE * rainfall * rainfall;
            let least_depth = (LEAST_LAKE_DEPTH * extent).min(LEAST_LAKE_DEPTH_CAP);
            overview.fill_basins(&floors, sea, share, least_depth)?;
            overview.levels.has_lakes = !overview.lakes.is_empty();
        }
        Ok(overview)
    }

    /// For a `terrain` that is a window of a larger map.
    pub fn within(outer: Outer, terrain: &Terrain, scenery: &Scenery) -> Result<Self> {
        let Self { base, relief, has_sea, ref levels, .. } = outer.overview;
        let levels = LakeLevels {
            grid: levels.grid.try_clone()?,
            corner: outer.corner,
            laid: Laid::of(terrain, scenery),
            ..*levels
        };
        Ok(Self {
            base,
            relief,
            has_sea,
            lakes: vec![],
            levels,
            blocks: BlockCache::default(),
            outer: Some(outer.into()),
        })
    }

    /// Enough for one mask. Most need no look at the whole map.
    pub fn for_mask(terrain: &Terrain, scenery: &Scenery, mask: Option<&Mask>) -> Result<Self> {
        if mask.is_some_and(|mask| scenery.is_of_the_look(mask)) {
            return Self::new(terrain, scenery);
        }
        let levels = LakeLevels {
            grid: Grid::level_at(1, 1, DRY)?,
            block_size: 1.0,
            corner: [0.0; 2],
            has_lakes: false,
            laid: None,
        };
        Ok(Self {
            base: 0.0,
            relief: 1.0,
            has_sea: false,
            lakes: vec![],
            levels,
            blocks: BlockCache::default(),
            outer: None,
        })
    }

    /// The part of `frame` whose ground is other than it was under an `earlier` overview.
    pub fn changed_since(&self, earlier: &Self, frame: Frame) -> Rectangle {
        let outline =
            |overview: &Self| (overview.base, overview.relief, overview.has_sea, overview.levels.grid.whole());
        if outline(self) != outline(earlier) {
            return frame.whole();
        }
        let laid = match (&self.levels.laid, &earlier.levels.laid) {
            (Some(own), Some(other)) => own.changed_since(other, frame),
            (None, None) => Rectangle::EMPTY,
            _ => frame.whole(),
        };
        let width = self.levels.grid.width;
        (0..self.levels.grid.values.len())
            .filter(|&block| self.levels.grid.values[block] != earlier.levels.grid.values[block])
            .map(|block| [block % width, block / width].map(|index| (index as f64 + 0.5) * self.levels.block_size))
            .map(|[x, y]| frame.around(x, y, self.levels.block_size))
            .fold(laid, Rectangle::union)
    }

    /// A lake rises until it spills, or until it covers `share` of the land that feeds it and evaporation keeps pace.
    fn fill_basins(&mut self, floors: &Grid, sea: f32, share: f32, least_depth: f32) -> Result<()> {
        let Grid { width, height, values: ref floor } = *floors;
        let is_inside = |block| (1..width - 1).contains(&(block % width)) && (1..height - 1).contains(&(block / width));
        let is_land: Vec<_> = (0..floor.len()).map(|block| is_inside(block) && floor[block] > sea).collect();
        let drainage = Drainage::new(floors, &is_land, filled(floor.len(), 1.0)?, 0.0)?;
        let mut is_sunken: Vec<_> =
            drainage.filled.iter().zip(floor).map(|(spill, floor)| spill - floor > BASIN_DEPTH * least_depth).collect();
        for first in 0..floor.len() {
            if !std::mem::take(&mut is_sunken[first]) {
                continue;
            }
            let mut basin = vec![first];
            let mut reached = 0;
            while let Some(&block) = basin.get(reached) {
                let around = neighbors(block, width).into_iter().flatten();
                basin.extend(around.filter(|&next| std::mem::take(&mut is_sunken[next])));
                reached += 1;
            }
            if basin.len() < FEWEST_LAKE_BLOCKS {
                continue;
            }
            let fed = basin.iter().map(|&block| drainage.area[block]).fold(basin.len() as f32, f32::max);
            let mut heights: Vec<_> = basin.iter().map(|&block| floor[block]).collect();
            heights.sort_unstable_by(f32::total_cmp);
            let level = heights[((share * fed) as usize).min(heights.len() - 1)];
            basin.retain(|&block| floor[block] < level);
            if basin.len() >= FEWEST_LAKE_BLOCKS && level - heights[0] >= least_depth {
                basin.iter().for_each(|&block| self.levels.grid.values[block] = level);
                let place =
                    |&block: &usize| Rectangle { column: block % width, row: block / width, width: 1, height: 1 };
                self.lakes.push(Lake { level, area: basin.iter().map(place).fold(Rectangle::EMPTY, Rectangle::union) });
            }
        }
        Ok(())
    }
}

/// The lowest height in each block, borders included, so that no valley is dammed; and the highest of all.
fn floors(heights: &Grid, step: usize) -> Result<(Grid, f32)> {
    let mut high = lanes::splat(f32::MIN);
    let stride = step.div_ceil(4);
    let blocks = |samples: usize| (samples - 1).div_ceil(step);
    let offsets = Vec::from_iter((0..=step.div_ceil(stride)).map(|index| (index * stride).min(step)));
    let floors = Grid::from_rows(blocks(heights.width), blocks(heights.height), |row, line| {
        line.fill(f32::MAX);
        for samples in offsets.iter().map(|down| heights.row((row * step + down).min(heights.height - 1))) {
            lanes::update(line, |column, mut floor| {
                for across in &offsets {
                    let sample = |lane: usize| samples[((column + lane) * step + across).min(samples.len() - 1)];
                    let height = f32x4::from_array([sample(0), sample(1), sample(2), sample(3)]);
                    floor = lanes::min(floor, height);
                    high = lanes::max(high, height);
                }
                floor
            });
        }
    })?;
    Ok((floors, -lanes::least(-high)))
}
