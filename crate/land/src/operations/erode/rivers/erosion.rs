//! The land as far as `rivers` has worked it, and what happens to all of it at each level.

use super::Rivers;
use super::carve::{Runoff, TargetSlopes};
use super::levels::Level;
use super::turned::{LARGEST_WHOLE, TurnedTile, angle, tiles};
use crate::analysis::drainage;
use crate::field::gaussian::{blur, blurred};
use crate::field::random::{self, stream};
use crate::field::{parallel, resample, window};
use crate::operations::prelude::*;
use crate::steps::Progress;

/// Flow is traced over the whole map up to this size.
const LARGEST_FLOW: usize = 600;
/// The rows of the map that a thread adds tiles to at a time.
const ADDED_ROWS: usize = 32;
const BASIN_ROUNDS: usize = 8;
/// The cells that an enlargement bends the land by.
const WARP: f32 = 1.3;
/// Above 1, because only part of it survives a step.
const OUTLINE_PULL: f32 = 1.3;
/// The warp fades in over the first of this many parts of a cell's length above the sea, and over so many cells from
/// the border.
const COAST_PARTS: f32 = 5.0;
const BORDER_CELLS: f32 = 4.0;
/// How much of each effect full softness hides at the finest levels.
const SOFT_WARP: f32 = 1.0;
const SOFT_CARVING: f32 = 0.6;
const SOFT_BUMPS: f32 = 0.8;
/// No channel is cut more than this share of the relief below the lowest input.
const DEEPEST_CUT: f32 = 0.08;
/// Times its sigma, this brings blurred static back to about ±1.
const NOISE_GAIN: f32 = 2.6;
/// Rises for each metre. A steeper slope counts as the first, and has bumps no higher than the second has.
const STEEPEST: f32 = 20.0;
const STEEPEST_FOR_BUMPS: f32 = 1.5;
/// How much of the blurred cut through a basin's rim is taken in each round.
const BASIN_CUTTING: f32 = 1.5;
/// The height of the broad bumps against the fine ones.
const BROAD_BUMPS: f32 = 1.2;
/// The doublings by which steepness and talus vary from place to place.
const VARIETY: f32 = 0.43;
/// The doublings by which the hardest rock stands steeper than the softest, and the share of the carving that it withstands.
const HARD_DOUBLINGS: f32 = 1.2;
const HARDEST_WITHSTANDS: f32 = 0.8;
/// The share of each hollow and crest that one step smooths away, whatever the softness.
const SMOOTHING: f32 = 0.04;
/// Sediment fades in over the first of this many parts of its range.
const SEDIMENT_PARTS: f32 = 5.0;
/// Ground that keeps this share of its input's slope shows all of the finer detail.
const UNBURIED_SLOPE: f32 = 0.8;
/// The sea floor is left alone from this share of the extent below the sea.
const SHELF_DEPTH: f32 = 0.003;
/// A river cuts a bed once it drains a square of this share of the extent, and a full one after so many doublings.
const BED_CATCHMENT: f64 = 0.06;
const BED_DOUBLINGS: f32 = 4.0;
/// A bed's depth in cells, and at most as a share of the relief.
const BED_DEPTH: f32 = 0.15;
const DEEPEST_BED: f32 = 0.003;

/// Blurs, in cells of the level at work.
mod sigma {
    pub const CEILING: f64 = 1.0;
    pub const SUMMIT: f64 = 1.5;
    pub const EXCESS: f64 = 1.5;
    pub const BASIN_HEIGHTS: f64 = 0.8;
    pub const BASIN_SLOPE: f64 = 4.0;
    pub const BASIN_CUT: f64 = 1.0;
    pub const RUGGEDNESS: f64 = 8.0;
    pub const ERODED_SLOPE: f64 = 0.8;
    pub const INPUT_SLOPE: f64 = 1.5;
    pub const PLAINS: f64 = 1.2;
    pub const BARENESS: f64 = 3.0;
    pub const BED: f64 = 0.7;
}

/// One of a level's noises.
struct LevelNoise {
    /// Sets its seed apart from the others'.
    index: u32,
    /// In cells.
    sigma: f32,
}

const WARP_EAST: LevelNoise = LevelNoise { index: 0, sigma: 1.5 };
const WARP_SOUTH: LevelNoise = LevelNoise { index: 1, sigma: 1.5 };
const FINE_NOISE: LevelNoise = LevelNoise { index: 2, sigma: 0.9 };
const STEEPNESS_NOISE: LevelNoise = LevelNoise { index: 3, sigma: 1.3 };
const TALUS_NOISE: LevelNoise = LevelNoise { index: 4, sigma: 1.0 };
const BROAD_NOISE: LevelNoise = LevelNoise { index: 5, sigma: 1.8 };

pub struct Erosion<'a> {
    pub heights: Grid,
    pub flow: Option<Terrain>,
    pub sediment: Option<Grid>,
    pub hardness: Option<&'a Grid>,
    rivers: &'a Rivers,
    sea: f32,
    mask: Option<&'a Grid>,
    level: Level,
    /// The highest input around each place, which the ridges may not outgrow.
    ceiling: Grid,
    /// Of the coarsest input. The relief reaches to its blurred top, which one stroke hardly changes.
    lowest: f32,
    relief: f32,
    /// Grids turned so far.
    turns: usize,
}

impl<'a> Erosion<'a> {
    /// `inputs` holds the terrain at each level's resolution.
    pub fn new(rivers: &'a Rivers, sea: f32, mask: Option<&'a Grid>, level: Level, inputs: &[&Grid]) -> Result<Self> {
        let second = inputs[1.min(inputs.len() - 1)];
        let ceiling = blurred(&highest_around(&highest_around(second)?)?, sigma::CEILING)?;
        let [lowest, _] = inputs[0].range();
        let [_, highest] = blurred(inputs[0], sigma::SUMMIT)?.range();
        let heights = inputs[0].try_clone()?;
        let relief = (highest - lowest.max(sea)).max(0.0);
        Ok(Self {
            heights,
            flow: None,
            sediment: None,
            hardness: None,
            rivers,
            sea,
            mask,
            level,
            ceiling,
            lowest,
            relief,
            turns: 0,
        })
    }

    /// Goes to the next level through a slight warp, which bends the valleys, and adds the input's detail at that scale.
    pub async fn enlarge(
        &mut self,
        level: Level,
        coarse_input: &Grid,
        input: &Grid,
        progress: &Progress,
    ) -> Result<()> {
        let Frame { width, height, cell_size } = level.frame;
        let mut enlarged = self.unburied_detail(coarse_input, input)?;
        progress.reach(1, 3).await;

        self.level = level;
        let pushes = [self.noise(WARP_EAST, level.frame)?, self.noise(WARP_SOUTH, level.frame)?];
        progress.reach(2, 3).await;
        let last = [width, height].map(|side| (side - 1) as f32);
        let warp = WARP * self.vigor(SOFT_WARP);
        let scale = [(self.heights.width - 1) as f32 / last[0], (self.heights.height - 1) as f32 / last[1]];
        enlarged.update(|column, row, detail| {
            // The coast and the border stay where they were drawn.
            let warp = lanes::ease((input.lanes(column, row) - self.sea) * (COAST_PARTS / cell_size as f32)) * warp;
            let bend = |place: f32x4, axis: usize| {
                let room = lanes::saturate(lanes::min(place, last[axis] - place) * (1.0 / BORDER_CELLS));
                (place + pushes[axis].lanes(column, row) * warp * room) * scale[axis]
            };
            self.heights.cubic(bend(lanes::counting(column), 0), bend(splat(row as f32), 1)) + detail
        });
        self.heights = enlarged;
        progress.reach(3, 3).await;
        Ok(())
    }

    /// Goes to the input's own resolution, where the levels stop short of it.
    pub fn finish_on(&mut self, coarse_input: &Grid, input: &Grid) -> Result<()> {
        let mut finished = self.unburied_detail(coarse_input, input)?;
        finished.add(&resample::cubic(&self.heights, input.width, input.height)?);
        self.heights = finished;
        let mask = self.mask.map(|mask| resample::linear(mask, input.width, input.height)).transpose()?;
        self.put_back(input, mask.as_ref());
        Ok(())
    }

    /// What `input` has that is too fine for this level, where erosion has not buried it.
    fn unburied_detail(&mut self, coarse_input: &Grid, input: &Grid) -> Result<Grid> {
        let mut detail = resample::linear(&self.level_plains(coarse_input)?, input.width, input.height)?;
        let smooth = resample::cubic(coarse_input, input.width, input.height)?;
        detail.update(|column, row, shown| (input.lanes(column, row) - smooth.lanes(column, row)) * shown);
        Ok(detail)
    }

    /// `detailed` is the input at the level that holds the valley floors.
    pub async fn erode(&mut self, input: &Grid, detailed: &Grid, progress: &Progress) -> Result<()> {
        let level = self.level;
        let frame = self.level.frame;
        let mask = self.mask.map(|mask| resample::linear(mask, frame.width, frame.height)).transpose()?;
        let flow = self.flow.take();
        let runoff = Runoff {
            cell_size: frame.cell_size as f32,
            sea: self.sea,
            grade: self.relief / frame.extent() as f32,
            floor: self.lowest - DEEPEST_CUT * self.relief,
            inflow: flow.as_ref().filter(|_| frame.size() > LARGEST_WHOLE),
        };
        if level.depth == 0 {
            self.open_basins(&runoff, &progress.part(0.0, 0.0)).await?;
        }
        let outline = self.heights.try_clone()?;
        let hardness =
            self.hardness.map(|hardness| resample::linear(hardness, frame.width, frame.height)).transpose()?;
        let slopes = self.roughen(mask.as_ref(), hardness.as_ref())?;
        progress.reach(1, 10 * level.steps).await;

        for step in 0..level.steps {
            // Holding the blurred land to the level's input keeps the outline, and keeps an edit local.
            let mut pull = outline.try_clone()?;
            pull.zip(&self.heights, |wanted, now| (wanted - now) * OUTLINE_PULL);
            blur(&mut pull, level.outline_sigma)?;
            let tiles = self.turn();
            let progress = progress.nth(step, level.steps);
            let change = self.over(&tiles, &progress, |tile| runoff.carve(tile, &self.heights, &pull, &slopes)).await?;
            let rate = level.rate * self.vigor(SOFT_CARVING);
            self.heights.zip(&change, |height, change| height + change * rate);
            self.soften();
        }
        if let Some(hardness) = hardness {
            self.heights.update(|column, row, height| {
                let withstood = lanes::saturate(2.0 * hardness.lanes(column, row) - 1.0) * HARDEST_WITHSTANDS;
                lanes::lerp(height, outline.lanes(column, row), withstood)
            });
        }
        drop((outline, slopes));
        if !level.adds_only_gullies() && (level.depth > 0 || level.holds_floors) {
            self.hold_peaks()?;
        }
        if level.holds_floors {
            self.lay_sediment(&runoff, &progress.part(1.0, 1.0)).await?;
        }
        self.spare_real_land(input, detailed)?;
        self.flow = if frame.size() <= LARGEST_FLOW { Some(self.trace_flow()?) } else { flow };
        self.put_back(input, mask.as_ref());
        Ok(())
    }

    /// How much of an effect the settings leave, where softness hides `hidden` of it at the finest levels.
    fn vigor(&self, hidden: f32) -> f32 {
        let shown = if self.level.adds_only_gullies() { 1.0 - hidden * self.rivers.softness } else { 1.0 };
        self.rivers.amount.min(1.0) * shown
    }

    /// About ±1, and different at each level and for each index. Blurred static has no lattice to show through.
    fn noise(&self, LevelNoise { index, sigma }: LevelNoise, frame: Frame) -> Result<Grid> {
        let seed = stream(self.rivers.seed, 16 * self.level.depth as u32 + index);
        let mut noise = Grid::from_lanes(frame.width, frame.height, |column, row| {
            random::along_row(column, row, seed) * (NOISE_GAIN * sigma)
        })?;
        blur(&mut noise, sigma.into())?;
        Ok(noise)
    }

    /// A map's slope at this level, blurred. The sea is level.
    fn slope_of(&self, map: &Grid, sigma: f64) -> Result<Grid> {
        let scale = (0.5 / self.level.frame.cell_size) as f32;
        let sea = splat(self.sea);
        let mut slope = window::map(map, map.whole(), |[[_, north, _], [west, _, east], [_, south, _]]| {
            let across = lanes::max(east, sea) - lanes::max(west, sea);
            let down = lanes::max(south, sea) - lanes::max(north, sea);
            lanes::min((across * across + down * down).sqrt() * scale, splat(STEEPEST))
        })?;
        blur(&mut slope, sigma)?;
        slope.map(|slope| lanes::max(slope, f32x4::ZERO));
        Ok(slope)
    }

    /// Tiles at a new angle.
    fn turn(&mut self) -> Vec<TurnedTile> {
        self.turns += 1;
        tiles(self.level.frame, angle(self.rivers.seed, self.turns))
    }

    /// Brings what `solve` gives for each tile back to the map's grid.
    async fn over(
        &self,
        tiles: &[TurnedTile],
        progress: &Progress,
        solve: impl Fn(&TurnedTile) -> Result<Grid> + Sync,
    ) -> Result<Grid> {
        let mut sum = Grid::new(self.heights.width, self.heights.height)?;
        let step = parallel::pieces();
        for (index, some) in tiles.chunks(step).enumerate() {
            let solved: Vec<_> = parallel::map(some.iter(), &solve).into_iter().collect::<Result<_>>()?;
            // Where tiles overlap, they are added in the same order on any number of threads.
            let width = sum.width;
            parallel::each(sum.values.chunks_mut(ADDED_ROWS * width).enumerate(), |(band, rows)| {
                some.iter().zip(&solved).for_each(|(tile, values)| tile.add_to(band * ADDED_ROWS, rows, values));
            });
            progress.reach(index * step + some.len(), tiles.len()).await;
        }
        Ok(sum)
    }

    /// Gives each large basin a wide valley to drain by. The narrow cuts of later steps would silt up again,
    /// and leave it one vast plain.
    async fn open_basins(&mut self, runoff: &Runoff<'_>, progress: &Progress) -> Result<()> {
        for _ in 0..BASIN_ROUNDS {
            let smooth = blurred(&self.heights, sigma::BASIN_HEIGHTS)?;
            let slope = self.slope_of(&self.heights, sigma::BASIN_SLOPE)?;
            let tiles = self.turn();
            let narrow = self.over(&tiles, progress, |tile| runoff.cut(tile, &smooth, &slope)).await?;
            let cut = blurred(&narrow, sigma::BASIN_CUT)?;
            let depth = BASIN_CUTTING * self.vigor(0.0);
            self.heights.zip(&cut, |height, cut| height - cut * depth);
        }
        Ok(())
    }

    /// Adds this level's bumps, and gives the slopes that its steps will work toward.
    fn roughen<'b>(&mut self, mask: Option<&'b Grid>, hardness: Option<&Grid>) -> Result<TargetSlopes<'b>> {
        let level = self.level;
        let frame = self.level.frame;
        let mut steepness = self.slope_of(&self.heights, level.slope_sigma)?;
        let rise = level.bumps * self.vigor(SOFT_BUMPS) * frame.cell_size as f32;
        let fine = self.noise(FINE_NOISE, frame)?;
        let broad = self.noise(BROAD_NOISE, frame)?;
        self.heights.update(|column, row, height| {
            let bump = fine.lanes(column, row) + BROAD_BUMPS * broad.lanes(column, row);
            let slope = lanes::min(steepness.lanes(column, row), splat(STEEPEST_FOR_BUMPS));
            height + bump * slope * rise
        });
        drop((fine, broad));
        let vary = |noise: f32x4| lanes::rough_exp2(noise * VARIETY);
        let steepening = 1.0 + (level.steepening - 1.0) * self.rivers.amount;
        steepness.zip(&self.noise(STEEPNESS_NOISE, frame)?, |slope, noise| slope * vary(noise) * steepening);
        let mut talus = self.noise(TALUS_NOISE, frame.with_size(frame.size() / 2 + 1))?;
        let usual = libm::tan(self.rivers.talus.to_radians()) as f32;
        talus.map(|noise| vary(noise) * usual);
        if let Some(hardness) = hardness {
            let firmer = |slope: f32x4, hardness: f32x4| slope * lanes::rough_exp2((hardness - 0.5) * HARD_DOUBLINGS);
            steepness.zip(hardness, firmer);
            talus.zip(&resample::linear(hardness, talus.width, talus.height)?, firmer);
        }
        Ok(TargetSlopes {
            steepness,
            talus,
            mask,
            grip: level.grip,
            largest_area: level.largest_area(),
            trunk_area: level.trunk_area(),
        })
    }

    /// Takes the edge off everything, and with softness rounds the crests while the channels stay sharp.
    fn soften(&mut self) {
        let rounding = self.rivers.softness * self.rivers.softness * self.level.rounding * self.vigor(0.0);
        let passes = rounding.ceil().max(1.0);
        let everywhere = SMOOTHING * self.vigor(0.0) / passes;
        let on_crests = rounding / passes;
        for _ in 0..passes as usize {
            window::update(&mut self.heights, |_, _, [[a, b, c], [d, e, f], [g, h, i]]| {
                let sides = ((b - e) + (h - e)) + ((d - e) + (f - e));
                let corners = ((a - e) + (c - e)) + ((g - e) + (i - e));
                let hollow = sides * (1.0 / 6.0) + corners * (1.0 / 24.0);
                e + hollow * everywhere + lanes::min(hollow, f32x4::ZERO) * on_crests
            });
        }
    }

    /// Lowers each peak that has outgrown the input as a whole, so that it keeps its shape.
    fn hold_peaks(&mut self) -> Result<()> {
        let mut excess = resample::cubic(&self.ceiling, self.heights.width, self.heights.height)?;
        excess.zip(&self.heights, |ceiling, height| lanes::max(height - ceiling, f32x4::ZERO));
        let excess = blurred(&highest_around(&excess)?, sigma::EXCESS)?;
        let share = self.vigor(0.0);
        self.heights.zip(&excess, |height, excess| height - excess * share);
        Ok(())
    }

    async fn lay_sediment(&mut self, runoff: &Runoff<'_>, progress: &Progress) -> Result<()> {
        let ruggedness = self.slope_of(&self.heights, sigma::RUGGEDNESS)?;
        let tiles = self.turn();
        let mut laid = self
            .over(&tiles, progress, |tile| runoff.sediment(tile, &self.heights, &ruggedness, self.rivers.sediment))
            .await?;
        let share = self.vigor(0.0) * (SEDIMENT_PARTS * self.rivers.sediment).min(1.0);
        laid.map(|depth| lanes::max(depth, f32x4::ZERO) * share);
        self.heights.add(&laid);
        self.sediment = Some(laid);
        Ok(())
    }

    /// Smooths the plains that erosion has levelled. Gives the share of the input's finer detail that is not buried.
    fn level_plains(&mut self, input: &Grid) -> Result<Grid> {
        let mut shown = self.slope_of(&self.heights, sigma::ERODED_SLOPE)?;
        let input_slope = self.slope_of(input, sigma::INPUT_SLOPE)?;
        shown.zip(&input_slope, |now, before| lanes::ease((now + 1e-6) / (UNBURIED_SLOPE * before + 1e-6)));
        drop(input_slope);
        shown.zip(input, |shown, height| height.simd_le(self.sea).select(f32x4::ONE, shown));
        let smooth = blurred(&self.heights, sigma::PLAINS)?;
        self.heights
            .update(|column, row, height| lanes::mix(smooth.lanes(column, row), height, shown.lanes(column, row)));
        Ok(shown)
    }

    /// Where most of the input's slope lies in shapes too fine for this level, it has valleys of its own that the
    /// level cannot see. The level's work is then taken back, or it would dam and bury them.
    fn spare_real_land(&mut self, input: &Grid, detailed: &Grid) -> Result<()> {
        if detailed.width > input.width {
            let finer = (detailed.width.max(detailed.height) - 1) as f32 / (self.level.frame.size() - 1) as f32;
            let mut bareness = resample::linear(&self.slope_of(detailed, 0.0)?, input.width, input.height)?;
            blur(&mut bareness, sigma::BARENESS)?;
            bareness.zip(&self.slope_of(input, sigma::BARENESS)?, |all, seen| {
                // Ground is bare where the level sees three quarters of its slope, and not at all where it sees half.
                let share_seen = (seen + 1e-9) / (all * finer + 1e-9);
                lanes::ease((share_seen - 0.5) * 4.0)
            });
            self.heights.update(|column, row, height| {
                lanes::mix(input.lanes(column, row), height, bareness.lanes(column, row))
            });
        }
        Ok(())
    }

    /// Restores the sea floor and the masked ground. Only the finer levels may move the coast.
    fn put_back(&mut self, input: &Grid, mask: Option<&Grid>) {
        let shelf = SHELF_DEPTH * self.level.frame.extent() as f32;
        let may_advance = self.level.depth >= 2;
        self.heights.update(|column, row, height| {
            let input = input.lanes(column, row);
            let highest = if may_advance { lanes::max(input, height) } else { input };
            let above_shelf = lanes::ease((highest - self.sea) / shelf + 1.0);
            let weight = above_shelf * mask.map_or(f32x4::ONE, |mask| mask.lanes(column, row));
            lanes::mix(input, height, weight)
        });
    }

    /// At the last levels that trace it, the large rivers also cut their beds, so that they show across plains.
    fn trace_flow(&mut self) -> Result<Terrain> {
        let frame = self.level.frame;
        let flow = drainage::flow(&self.heights, frame.cell_size, self.sea)?;
        if self.level.holds_floors || self.level.adds_only_gullies() {
            let mut bed = flow.try_clone()?;
            let river = (BED_CATCHMENT * frame.extent() * BED_CATCHMENT * frame.extent()) as f32;
            bed.map(|area| lanes::ease(lanes::rough_log2(area / river) * (1.0 / BED_DOUBLINGS)));
            blur(&mut bed, sigma::BED)?;
            let depth = BED_DEPTH * frame.cell_size as f32 * self.vigor(0.0);
            let sea = self.sea;
            let deepest = DEEPEST_BED * self.relief;
            self.heights.zip(&bed, |height, bed| {
                let above_sea = lanes::max(height - sea, f32x4::ZERO);
                height - lanes::min(bed * depth.min(deepest), above_sea * 0.5)
            });
        }
        Ok(Terrain::of(flow, frame.cell_size))
    }
}

pub fn highest_around(grid: &Grid) -> Result<Grid> {
    window::map::<5>(grid, grid.whole(), |window| window.as_flattened().iter().copied().fold(window[0][0], lanes::max))
}
