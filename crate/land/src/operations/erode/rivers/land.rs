//! The land as far as `rivers` has worked it, and what happens to all of it at each level.

use super::Rivers;
use super::carve::{Slopes, Water};
use super::levels::Level;
use super::turned::{LARGEST_WHOLE, Tile, tiles};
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

pub struct Land<'a> {
    pub map: Grid,
    pub flow: Option<Terrain>,
    pub sediment: Option<Grid>,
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

impl<'a> Land<'a> {
    /// `inputs` holds the terrain at each level's resolution.
    pub fn new(rivers: &'a Rivers, sea: f32, mask: Option<&'a Grid>, level: Level, inputs: &[&Grid]) -> Result<Self> {
        let ceiling = blurred(&highest_around(&highest_around(inputs[1.min(inputs.len() - 1)])?)?, 1.0)?;
        let (lowest, highest) = (inputs[0].range()[0], blurred(inputs[0], 1.5)?.range()[1]);
        let (map, relief) = (inputs[0].try_clone()?, (highest - lowest.max(sea)).max(0.0));
        Ok(Self { map, flow: None, sediment: None, rivers, sea, mask, level, ceiling, lowest, relief, turns: 0 })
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
        let mut enlarged = resample::linear(&self.level_plains(coarse_input)?, width, height)?;
        let smooth = resample::cubic(coarse_input, width, height)?;
        enlarged.update(|column, row, shown| (input.lanes(column, row) - smooth.lanes(column, row)) * shown);
        drop(smooth);
        progress.reach(1, 3).await;

        self.level = level;
        let pushes = [self.noise(0, 1.5, level.frame)?, self.noise(1, 1.5, level.frame)?];
        progress.reach(2, 3).await;
        let (last, warp) = ([width, height].map(|side| (side - 1) as f32), WARP * self.vigor(1.0));
        let scale = [(self.map.width - 1) as f32 / last[0], (self.map.height - 1) as f32 / last[1]];
        enlarged.update(|column, row, detail| {
            // The coast and the border stay where they were drawn.
            let warp = lanes::ease((input.lanes(column, row) - self.sea) * (5.0 / cell_size as f32)) * warp;
            let bend = |place: f32x4, axis: usize| {
                let room = lanes::saturate(lanes::min(place, last[axis] - place) * 0.25);
                (place + pushes[axis].lanes(column, row) * warp * room) * scale[axis]
            };
            self.map.cubic(bend(lanes::counting(column), 0), bend(splat(row as f32), 1)) + detail
        });
        self.map = enlarged;
        progress.reach(3, 3).await;
        Ok(())
    }

    /// `detailed` is the input at the level that holds the valley floors.
    pub async fn erode(&mut self, input: &Grid, detailed: &Grid, progress: &Progress) -> Result<()> {
        let (level, frame) = (self.level, self.level.frame);
        let mask = self.mask.map(|mask| resample::linear(mask, frame.width, frame.height)).transpose()?;
        let flow = self.flow.take();
        let water = Water {
            cell_size: frame.cell_size as f32,
            sea: self.sea,
            grade: self.relief / frame.extent() as f32,
            floor: self.lowest - 0.08 * self.relief,
            inflow: flow.as_ref().filter(|_| frame.size() > LARGEST_WHOLE),
        };
        if level.depth == 0 {
            self.open_basins(&water, &progress.part(0.0, 0.0)).await?;
        }
        let outline = self.map.try_clone()?;
        let slopes = self.roughen(mask.as_ref())?;
        progress.reach(1, 10 * level.steps).await;

        for step in 0..level.steps {
            // Holding the blurred land to the level's input keeps the outline, and keeps an edit local.
            let mut pull = outline.try_clone()?;
            pull.zip(&self.map, |wanted, now| (wanted - now) * OUTLINE_PULL);
            blur(&mut pull, level.outline_sigma)?;
            let (tiles, progress) = (self.turn(), progress.nth(step, level.steps));
            let change = self.over(&tiles, &progress, |tile| water.carve(tile, &self.map, &pull, &slopes)).await?;
            let rate = level.rate * self.vigor(0.6);
            self.map.zip(&change, |height, change| height + change * rate);
            self.soften();
        }
        drop((outline, slopes));
        if !level.adds_only_gullies() && (level.depth > 0 || level.holds_floors) {
            self.hold_peaks()?;
        }
        if level.holds_floors {
            self.lay_sediment(&water, &progress.part(1.0, 1.0)).await?;
        }
        self.spare_real_land(input, detailed)?;
        self.flow = if frame.size() <= LARGEST_FLOW { Some(self.trace_flow()?) } else { flow };
        self.put_back(input, mask.as_ref());
        Ok(())
    }

    /// How much of an effect the settings leave, where softness hides `hidden` of it at the finest levels.
    fn vigor(&self, hidden: f32) -> f32 {
        self.rivers.amount.min(1.0)
            * if self.level.adds_only_gullies() { 1.0 - hidden * self.rivers.softness } else { 1.0 }
    }

    /// About ±1, and different at each level and for each `purpose`. Blurred static has no lattice to show through.
    fn noise(&self, purpose: u32, sigma: f32, frame: Frame) -> Result<Grid> {
        let seed = stream(self.rivers.seed, 16 * self.level.depth as u32 + purpose);
        let mut noise = Grid::from_lanes(frame.width, frame.height, |column, row| {
            random::along_row(column, row, seed) * (2.6 * sigma)
        })?;
        blur(&mut noise, sigma.into())?;
        Ok(noise)
    }

    /// A map's slope at this level, blurred. The sea is level.
    fn slope_of(&self, map: &Grid, sigma: f64) -> Result<Grid> {
        let (scale, sea) = ((0.5 / self.level.frame.cell_size) as f32, splat(self.sea));
        let mut slope = window::map(map, map.whole(), |[[_, north, _], [west, _, east], [_, south, _]]| {
            let (across, down) =
                (lanes::max(east, sea) - lanes::max(west, sea), lanes::max(south, sea) - lanes::max(north, sea));
            lanes::min((across * across + down * down).sqrt() * scale, splat(20.0))
        })?;
        blur(&mut slope, sigma)?;
        slope.map(|slope| lanes::max(slope, f32x4::ZERO));
        Ok(slope)
    }

    /// Tiles at a new angle. Golden-ratio steps around a quarter turn never come back near an earlier one.
    fn turn(&mut self) -> Vec<Tile> {
        self.turns += 1;
        let share = f64::from(random::at(0, 0, self.rivers.seed)) + self.turns as f64 * 0.618_034;
        tiles(self.level.frame, share.rem_euclid(1.0) * std::f64::consts::FRAC_PI_2)
    }

    /// Brings what `solve` gives for each tile back to the map's grid.
    async fn over(
        &self,
        tiles: &[Tile],
        progress: &Progress,
        solve: impl Fn(&Tile) -> Result<Grid> + Sync,
    ) -> Result<Grid> {
        let mut sum = Grid::new(self.map.width, self.map.height)?;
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
    async fn open_basins(&mut self, water: &Water<'_>, progress: &Progress) -> Result<()> {
        for _ in 0..BASIN_ROUNDS {
            let (smooth, slope, tiles) = (blurred(&self.map, 0.8)?, self.slope_of(&self.map, 4.0)?, self.turn());
            let cut = blurred(&self.over(&tiles, progress, |tile| water.cut(tile, &smooth, &slope)).await?, 1.0)?;
            let depth = 1.5 * self.vigor(0.0);
            self.map.zip(&cut, |height, cut| height - cut * depth);
        }
        Ok(())
    }

    /// Adds this level's bumps, and gives the slopes that its steps will work toward.
    fn roughen<'b>(&mut self, mask: Option<&'b Grid>) -> Result<Slopes<'b>> {
        let (level, frame) = (self.level, self.level.frame);
        let mut steepness = self.slope_of(&self.map, level.slope_sigma)?;
        let rise = level.bumps * self.vigor(0.8) * frame.cell_size as f32;
        let (fine, broad) = (self.noise(2, 0.9, frame)?, self.noise(5, 1.8, frame)?);
        self.map.update(|column, row, height| {
            height
                + (fine.lanes(column, row) + 1.2 * broad.lanes(column, row))
                    * lanes::min(steepness.lanes(column, row), splat(1.5))
                    * rise
        });
        drop((fine, broad));
        let vary = |noise: f32x4| lanes::rough_exp2(noise * 0.43);
        let steepening = 1.0 + (level.steepening - 1.0) * self.rivers.amount;
        steepness.zip(&self.noise(3, 1.3, frame)?, |slope, noise| slope * vary(noise) * steepening);
        let (mut talus, usual) = (
            self.noise(4, 1.0, frame.with_size(frame.size() / 2 + 1))?,
            libm::tan(self.rivers.talus.to_radians()) as f32,
        );
        talus.map(|noise| vary(noise) * usual);
        Ok(Slopes {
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
        let (everywhere, on_crests) = (0.04 * self.vigor(0.0) / passes, rounding / passes);
        for _ in 0..passes as usize {
            window::update(&mut self.map, |_, _, [[a, b, c], [d, e, f], [g, h, i]]| {
                let (sides, corners) =
                    (((b - e) + (h - e)) + ((d - e) + (f - e)), ((a - e) + (c - e)) + ((g - e) + (i - e)));
                let hollow = sides * (1.0 / 6.0) + corners * (1.0 / 24.0);
                e + hollow * everywhere + lanes::min(hollow, f32x4::ZERO) * on_crests
            });
        }
    }

    /// Lowers each peak that has outgrown the input as a whole, so that it keeps its shape.
    fn hold_peaks(&mut self) -> Result<()> {
        let mut excess = resample::cubic(&self.ceiling, self.map.width, self.map.height)?;
        excess.zip(&self.map, |ceiling, height| lanes::max(height - ceiling, f32x4::ZERO));
        let (excess, share) = (blurred(&highest_around(&excess)?, 1.5)?, self.vigor(0.0));
        self.map.zip(&excess, |height, excess| height - excess * share);
        Ok(())
    }

    async fn lay_sediment(&mut self, water: &Water<'_>, progress: &Progress) -> Result<()> {
        let (ruggedness, tiles) = (self.slope_of(&self.map, 8.0)?, self.turn());
        let mut laid = self
            .over(&tiles, progress, |tile| water.sediment(tile, &self.map, &ruggedness, self.rivers.sediment))
            .await?;
        let share = self.vigor(0.0) * (5.0 * self.rivers.sediment).min(1.0);
        laid.map(|depth| lanes::max(depth, f32x4::ZERO) * share);
        self.map.add(&laid);
        self.sediment = Some(laid);
        Ok(())
    }

    /// Smooths the plains that erosion has levelled. Gives the share of the input's finer detail that is not buried.
    fn level_plains(&mut self, input: &Grid) -> Result<Grid> {
        let mut shown = self.slope_of(&self.map, 0.8)?;
        shown.zip(&self.slope_of(input, 1.5)?, |now, before| lanes::ease((now + 1e-6) / (0.8 * before + 1e-6)));
        shown.zip(input, |shown, height| height.simd_le(self.sea).select(f32x4::ONE, shown));
        let smooth = blurred(&self.map, 1.2)?;
        self.map.update(|column, row, height| lanes::mix(smooth.lanes(column, row), height, shown.lanes(column, row)));
        Ok(shown)
    }

    /// Where most of the input's slope lies in shapes too fine for this level, it has valleys of its own that the
    /// level cannot see. The level's work is then taken back, or it would dam and bury them.
    fn spare_real_land(&mut self, input: &Grid, detailed: &Grid) -> Result<()> {
        if detailed.width > input.width {
            let finer = (detailed.width.max(detailed.height) - 1) as f32 / (self.level.frame.size() - 1) as f32;
            let mut bareness = resample::linear(&self.slope_of(detailed, 0.0)?, input.width, input.height)?;
            blur(&mut bareness, 3.0)?;
            bareness.zip(&self.slope_of(input, 3.0)?, |all, seen| {
                lanes::ease(((seen + 1e-9) / (all * finer + 1e-9) - 0.5) * 4.0)
            });
            self.map.update(|column, row, height| {
                lanes::mix(input.lanes(column, row), height, bareness.lanes(column, row))
            });
        }
        Ok(())
    }

    /// Restores the sea floor and the masked ground. Only the finer levels may move the coast.
    fn put_back(&mut self, input: &Grid, mask: Option<&Grid>) {
        let (shelf, may_advance) = (0.003 * self.level.frame.extent() as f32, self.level.depth >= 2);
        self.map.update(|column, row, height| {
            let input = input.lanes(column, row);
            let highest = if may_advance { lanes::max(input, height) } else { input };
            let weight = lanes::ease((highest - self.sea) / shelf + 1.0)
                * mask.map_or(f32x4::ONE, |mask| mask.lanes(column, row));
            lanes::mix(input, height, weight)
        });
    }

    /// At the last levels that trace it, the large rivers also cut their beds, so that they show across plains.
    fn trace_flow(&mut self) -> Result<Terrain> {
        let frame = self.level.frame;
        let flow = drainage::flow(&self.map, frame.cell_size, self.sea)?;
        if self.level.holds_floors || self.level.adds_only_gullies() {
            let mut bed = flow.try_clone()?;
            let river = (0.06 * frame.extent() * 0.06 * frame.extent()) as f32;
            bed.map(|area| lanes::ease(lanes::rough_log2(area / river) * 0.25));
            blur(&mut bed, 0.7)?;
            let (depth, sea) = (0.15 * frame.cell_size as f32 * self.vigor(0.0), self.sea);
            let deepest = 0.003 * self.relief;
            self.map.zip(&bed, |height, bed| {
                height - lanes::min(bed * depth.min(deepest), lanes::max(height - sea, f32x4::ZERO) * 0.5)
            });
        }
        Ok(Terrain::of(flow, frame.cell_size))
    }
}

fn highest_around(grid: &Grid) -> Result<Grid> {
    window::map::<5>(grid, grid.whole(), |window| window.as_flattened().iter().copied().fold(window[0][0], lanes::max))
}
