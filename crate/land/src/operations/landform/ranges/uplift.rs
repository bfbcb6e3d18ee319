//! One level of `ranges`. Each step drains the land, and rebuilds every slope as steep as its drained area allows.

use super::trunk::Trunk;
use crate::analysis::drainage::{Drainage, around};
use crate::field::gaussian::blur;
use crate::field::random::stream;
use crate::field::resample;
use crate::operations::erode::rivers::carve::{UNSOLVED, height_above};
use crate::operations::erode::rivers::erosion::highest_around;
use crate::operations::erode::rivers::turned::{angle, tiles};
use crate::operations::generate::noise::Noise;
use crate::operations::prelude::*;

/// These levels settle the main valleys and the height of the peaks. Finer ones add spurs, and steepen hard rock.
const MAIN_LEVELS: usize = 2;
/// The share of each step's change that is kept.
const RATE: f32 = 0.7;
/// The seeded bumps that decide where the main valleys go, against the rise over one cell.
const FIRST_BUMPS: f32 = 3.0;
/// The cells that an enlargement bends the land by.
const WARP: f32 = 1.3;
/// The doublings by which slopes vary within a few cells, and over this share of the spacing, as benches and uplands.
const VARIETY: [f32; 2] = [0.45, 1.3];
const BROAD: f64 = 1.3;
/// Drained areas, in squares of the spacing. From the first a side valley gets no gentler, and at the second a river
/// levels off: each at the least grade and at the most. The third is too large for hard rock to steepen.
const SIDE_VALLEY: [f32; 2] = [3.0, 0.1];
const TRUNK: [f32; 2] = [0.15, 1.2];
const GORGE: f32 = 0.04;
/// The doublings of slope for each unit of hardness above the ordinary.
const HARD_DOUBLINGS: f32 = 6.0;
/// Rivers leave the apron at this share of the ground's height above the floor.
const OUTLET: f32 = 0.2;
/// The peaks are brought to this share of it. The finer levels add the rest.
const PEAKS: f32 = 0.75;
/// An automatic talus grows with the steepness from this share of its greatest.
const STEEPENING_FROM: f32 = 0.6;
/// Rivers end where the mask is fainter than this.
const LEAST_MASK: f32 = 0.02;
/// A given river is this many cells wide to each side, so that every level sees it, and its height holds so many times as far.
const GIVEN_CELLS: f32 = 0.7;
const GIVEN_MARGIN: f32 = 3.0;

// These pairs are for the least branching and the most.

/// The bumps at later levels.
const BUMPS: [f32; 2] = [0.35, 0.9];
/// Slopes are plain until they drain a square of this share of the spacing. Then they fall as a power of the area.
const HILLSIDE: [f32; 2] = [0.1, 0.05];
const CONCAVITY: [f32; 2] = [0.42, 0.62];
/// The greatest steepness, against the talus.
const STEEPEST: [f32; 2] = [4.0, 10.0];

/// What all levels share. The grids lie on the finest.
pub struct Setting {
    pub seed: u32,
    pub branching: f32,
    pub grade: f32,
    pub spacing: f32,
    pub floor: f32,
    pub relief: f32,
    pub sea: f32,
    pub talus: f32,
    /// How many times steeper than that a hillside may be, where the peaks fall short.
    pub most_steepening: f32,
    pub ground: Grid,
    pub hardness: Grid,
    pub mask: Grid,
    pub trunk: Option<Trunk>,
}

impl Setting {
    fn by_branching(&self, [least, most]: [f32; 2]) -> f32 {
        least + (most - least) * self.branching
    }
}

pub struct Uplift<'a> {
    pub heights: Grid,
    setting: &'a Setting,
    depth: usize,
    frame: Frame,
    /// The slope of a hillside, but for the talus.
    steepness: Grid,
    variety: Grid,
    ground: Grid,
    hardness: Grid,
    /// 1 on land that may be cut.
    is_free: Grid,
    /// The height that a river has if it ends here.
    outlets: Grid,
    rain: Grid,
    /// Steps so far.
    turns: usize,
}

impl<'a> Uplift<'a> {
    /// Starts from the `coarser` level, or from the ground.
    pub fn new(setting: &'a Setting, depth: usize, frame: Frame, coarser: Option<Self>) -> Result<Self> {
        let Setting { floor, sea, talus, .. } = *setting;
        let fit = |grid: &Grid| resample::linear(grid, frame.width, frame.height);
        let noise = |index: u32, cells: f64| {
            Noise::plain(stream(setting.seed, 8 * depth as u32 + index), cells * frame.cell_size, 2)
                .over(frame, frame.whole())
        };
        let ground = fit(&setting.ground)?;
        let mut is_free = fit(&setting.mask)?;
        is_free.zip(&ground, |mask, ground| mask.simd_gt(LEAST_MASK) & ground.simd_gt(sea) & f32x4::ONE);
        let of_trunk = |field: fn(&Trunk) -> &Grid, usual: f32| match &setting.trunk {
            Some(trunk) => fit(field(trunk)),
            None => Grid::level_at(frame.width, frame.height, usual),
        };
        let mut outlets = of_trunk(|trunk| &trunk.outlets, OUTLET)?;
        outlets.update(|column, row, share| {
            let ground = ground.lanes(column, row);
            let shore = lanes::max(ground, splat(sea));
            lanes::min(shore, lanes::mix(shore, floor + share * (ground - floor), is_free.lanes(column, row)))
        });
        if let Some(away) = setting.trunk.as_ref().and_then(|trunk| trunk.away.as_ref()) {
            let away = fit(away)?;
            let half_width = GIVEN_CELLS * frame.cell_size as f32;
            is_free.zip(&away, |is_free, away| away.simd_gt(half_width) & is_free);
            // Wider than that, or a turned grid would mix the rim's height into the river's.
            outlets.zip(&away, |outlet, away| away.simd_gt(GIVEN_MARGIN * half_width).select(outlet, splat(floor)));
        }
        let (mut heights, steepness) = match &coarser {
            Some(coarser) => (coarser.doubled([noise(0, 7.0)?, noise(1, 7.0)?])?, fit(&coarser.steepness)?),
            None => {
                let mut steepness = ground.try_clone()?;
                steepness.map(|ground| lanes::max(ground - floor, f32x4::ZERO) / setting.spacing);
                let mut start = of_trunk(|trunk| &trunk.start, 1.0)?;
                start.zip(&ground, |share, ground| floor + share * (ground - floor));
                (start, steepness)
            }
        };
        let mut bumps = noise(2, 4.0)?;
        let rise = if depth == 0 { FIRST_BUMPS } else { setting.by_branching(BUMPS) } * frame.cell_size as f32;
        bumps.zip(&steepness, |bump, steepness| bump * lanes::min(steepness, splat(talus)) * rise);
        if depth == 0 {
            bumps.zip(&of_trunk(|trunk| &trunk.start, 1.0)?, |bump, share| bump * share);
        }
        heights.add(&bumps);
        let mut variety = noise(3, 8.0)?;
        let broad = Noise::plain(stream(setting.seed, u32::MAX - 1), BROAD * f64::from(setting.spacing), 2);
        variety.zip(&broad.over(frame, frame.whole())?, |fine, broad| {
            lanes::rough_exp2(fine * VARIETY[0] + lanes::min(broad * VARIETY[1], splat(VARIETY[0])))
        });
        let hardness = fit(&setting.hardness)?;
        let rain = of_trunk(|trunk| &trunk.rain, 1.0)?;
        let turns = coarser.map_or(0, |coarser| coarser.turns);
        Ok(Self { heights, setting, depth, frame, steepness, variety, ground, hardness, is_free, outlets, rain, turns })
    }

    /// The heights on twice the cells, bent by two noises.
    fn doubled(&self, [east, south]: [Grid; 2]) -> Result<Grid> {
        Grid::from_lanes(east.width, east.height, |column, row| {
            let x = lanes::counting(column) + east.lanes(column, row) * WARP;
            let y = row as f32 + south.lanes(column, row) * WARP;
            self.heights.cubic(x * 0.5, y * 0.5)
        })
    }

    pub fn step(&mut self) -> Result<()> {
        let settled = self.settled()?;
        self.heights.zip(&settled, |height, settled| lanes::lerp(height, settled, splat(RATE)));
        if self.depth < MAIN_LEVELS { self.aim_peaks(&settled) } else { Ok(()) }
    }

    /// The land that today's rivers would keep in balance with the uplift. Each step has a grid at a new angle.
    fn settled(&mut self) -> Result<Grid> {
        self.turns += 1;
        let tile = tiles(self.frame, angle(self.setting.seed, self.turns)).remove(0);
        let mut heights = tile.field(&self.heights)?;
        let mut is_land = tile.land(&heights, f32::MIN)?;
        let is_free = tile.field(&self.is_free)?;
        let mut solved = tile.field(&self.outlets)?;
        for (cell, is_land) in is_land.iter_mut().enumerate() {
            *is_land &= is_free.values[cell] > 0.5;
            match *is_land {
                true => solved.values[cell] = UNSOLVED,
                false => heights.values[cell] = solved.values[cell],
            }
        }
        let mut drainage = Drainage::new(&heights, &is_land, tile.field(&self.rain)?.values, self.trifle())?;

        let cell_size = self.frame.cell_size as f32;
        let talus = self.setting.talus;
        let concavity = self.setting.by_branching(CONCAVITY);
        let hillside = self.setting.by_branching(HILLSIDE);
        let spacing = self.setting.spacing / cell_size;
        let [side_valley, trunk] =
            [SIDE_VALLEY, TRUNK].map(|[least, most]| least * libm::powf(most / least, self.setting.grade));
        let steepest = self.setting.by_branching(STEEPEST) * talus * STEEPENING_FROM;
        let doublings = if self.depth < MAIN_LEVELS { 0.0 } else { HARD_DOUBLINGS };
        let mut rise = tile.field(&self.steepness)?;
        let variety = tile.field(&self.variety)?;
        let hardness = tile.field(&self.hardness)?;
        // A river that crosses dry ground is as steep there as a small one, and so loses its water to others.
        if self.setting.trunk.as_ref().is_some_and(|trunk| trunk.away.is_some()) {
            let rain = tile.field(&self.rain)?;
            lanes::update(&mut drainage.area, |at, area| area * lanes::load(&rain.values, at));
        }
        lanes::update(&mut rise.values, |at, steepness| {
            let area = lanes::load(&drainage.area, at) / (spacing * spacing);
            let hillsides = lanes::min(area, splat(side_valley)) / (hillside * hillside);
            let falling = lanes::rough_exp2(-concavity * lanes::rough_log2(1.0 + hillsides)) / (1.0 + area / trunk);
            let hard = lanes::max(lanes::load(&hardness.values, at) - 0.5, f32x4::ZERO);
            let slope = steepness * falling * lanes::rough_exp2(hard * doublings / (1.0 + area / GORGE));
            let steepening = lanes::clamp(steepness / steepest, 1.0, self.setting.most_steepening);
            lanes::min(slope, talus * steepening * (1.0 + hard)) * lanes::load(&variety.values, at) * cell_size
        });
        for cell in drainage.order.iter().map(|&cell| cell as usize) {
            solved.values[cell] = height_above(around(&solved.values, cell, tile.width), rise.values[cell]);
        }
        // Again, now that each cell can see across its divide. Otherwise a cliff stands where two basins meet.
        for cell in drainage.order.iter().rev().map(|&cell| cell as usize) {
            let steepest = lanes::higher(rise.values[cell], talus * cell_size);
            let lower = height_above(around(&solved.values, cell, tile.width), steepest);
            solved.values[cell] = -lanes::higher(-solved.values[cell], -lower);
        }
        let mut settled = Grid::new(self.frame.width, self.frame.height)?;
        tile.add_to(0, &mut settled.values, &solved);
        Ok(settled)
    }

    /// Steepens the land where its peaks fall short of the old ground, and eases it where they outgrow that.
    fn aim_peaks(&mut self, settled: &Grid) -> Result<()> {
        let Setting { floor, talus, most_steepening, .. } = *self.setting;
        let trifle = self.trifle();
        let steepest = splat(self.setting.by_branching(STEEPEST) * talus * most_steepening);
        let mut reached = highest_around(settled)?;
        reached.zip(&highest_around(&self.ground)?, |peak, ground| {
            lanes::clamp((peak - floor + trifle) / lanes::max(ground - floor, splat(trifle)), 0.6, 1.6)
        });
        blur(&mut reached, 1.5 * f64::from(1 << self.depth))?;
        self.steepness.zip(&reached, |steepness, reached| lanes::min(steepness * (PEAKS / reached).sqrt(), steepest));
        Ok(())
    }

    /// A height too small to show.
    fn trifle(&self) -> f32 {
        (1e-5 * self.setting.relief).max(1e-20)
    }
}
