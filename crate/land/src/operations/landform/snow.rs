//! `snow`: a blanket that wind and weight move about. It only ever adds to the ground.

use super::weather::{self, Patterns, between, downwind, lower};
use crate::analysis::slope::gradient;
use crate::field::resample::Interpolation;
use crate::field::{Channel, Rows, gaussian, window};
use crate::operations::prelude::*;
use crate::operations::zoom::{MARGIN, Zoom, covering};
use crate::steps::finish;

/// The share of the relief that lies below an automatic snow line.
const USUAL_LINE: f32 = 0.55;
/// In depths: the bumps that snow smooths over, the ground that a crest stands out from, and the longest drift.
const SMOOTHED: f64 = 1.5;
const SURROUNDINGS: f64 = 12.0;
const LONGEST_DRIFT: f64 = 20.0;
/// In depths: how far what slides is spread.
const RUNOUT: f64 = 6.0;
/// In depths: the climb from the first patches to a full cover.
const PATCHY_CLIMB: f32 = 50.0;
/// How a drift's top falls away behind what shelters it.
const DRIFT_SLOPE: f32 = 0.1;
/// Snow starts to slide at 37°, and none stays at 55°.
const SLIDES: f32 = 0.75;
const SHEER: f32 = 1.43;

parameters! {
    /// Lays snow on the heights. It lies lower on north slopes, is blown from crests into drifts and cornices, and
    /// slides off steep ground.
    pub struct Snow {
        /// Another number gives other patches.
        seed: u32 = Parameter::seed(),
        /// On open, level ground well above the snow line. Deeper snow buries larger bumps.
        depth: f64 = Parameter::distance(Fixed(3.0), 0.01).slider(0.0, 12.0),
        /// The height at which about half of the ground is covered.
        snow_line: Option<f32> = Parameter::height(Extent(0.1)).automatic("55% of the way up the land"),
        /// Higher strips the crests, and builds deeper drifts behind them.
        drift: f32 = Parameter::share(0.6),
        /// Where the wind comes from, clockwise from north.
        wind: f64 = weather::wind(),
    }
}

impl Operation for Snow {
    const CATEGORY: Category = Category::Landform;
    const SOURCE: Option<&str> = Some("Tabler, Predicting Profiles of Snowdrifts in Topographic Catchments (1975)");

    fn reach(&self, frame: Frame) -> Reach {
        let blurs = [SMOOTHED, SURROUNDINGS, 1.25 * RUNOUT]
            .map(|depths| gaussian::reach(depths * self.depth / frame.cell_size));
        let metres = (blurs.iter().sum::<f64>() + 16.0) * frame.cell_size;
        if self.snow_line.is_some() { Reach::Distance(metres) } else { Reach::Map }
    }

    fn cost(&self, frame: Frame) -> f64 {
        45.0 * frame.whole().work()
    }

    /// It lies where it does on the overview, but for the steep ground and the bumps that only a tile shows.
    fn zoom(&self, overview: &Terrain, context: &Context) -> Result<Option<Zoom>> {
        if self.depth < 1e-6 {
            return Ok(None);
        }
        let lying = covering(overview, finish(self.lying(overview, context))?.0);
        let depth = self.depth;
        Zoom::redraws(move |terrain, tile| {
            if lying.range_in(tile.raster.region())[1] <= 0.0 {
                return super::leave(terrain, Channel::SNOW, Grid::new(2, 2)?);
            }
            let cells = |depths: f64| (depths * depth / terrain.cell_size).min(MARGIN as f64 / 8.0);
            let smooth = gaussian::blurred(&terrain.heights, cells(SMOOTHED))?;
            let mut snow = lying.read(tile.raster, Interpolation::Cubic)?;
            slide(&mut snow, &smooth, terrain.cell_size, cells(RUNOUT))?;
            bury(terrain, snow, smooth, depth as f32, tile.context)
        })
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        if (self.depth as f32) < 1e-6 {
            return super::leave(terrain, Channel::SNOW, Grid::new(2, 2)?);
        }
        let (mut snow, smooth) = self.lying(terrain, context).await?;
        slide(&mut snow, &smooth, terrain.cell_size, RUNOUT * self.depth / terrain.cell_size)?;
        bury(terrain, snow, smooth, self.depth as f32, context)
    }
}

/// Lays the `snow`, which is in depths, and fills the hollows beneath the `smooth` ground.
fn bury(terrain: &mut Terrain, mut snow: Grid, smooth: Grid, depth: f32, context: &Context) -> Result<()> {
    let ground = &terrain.heights;
    snow.update(|column, row, lying| {
        let buried = (smooth.lanes(column, row) - ground.lanes(column, row)) * between(lying, 0.0, 0.4);
        lanes::max(lying * depth + lanes::min(buried, splat(depth)), splat(0.0))
    });
    drop(smooth);
    if let Some(sea) = context.sea_level {
        snow.zip(ground, |snow, ground| snow * between(ground - sea, 0.0, 2.0 * depth));
    }
    weather::lay(terrain, Channel::SNOW, snow)
}

impl Snow {
    /// In depths, before any slides, and the smooth ground that it lies on.
    async fn lying(&self, terrain: &Terrain, context: &Context<'_>) -> Result<(Grid, Grid)> {
        let frame = terrain.frame();
        let patterns = Patterns { seed: self.seed, frame, offset: context.offset() };
        let smooth = weather::smoothed(&terrain.heights, SMOOTHED * self.depth / frame.cell_size)?;
        let mut snow = self.shelter(&smooth, frame.cell_size)?;
        context.progress.reach(1, 3).await;
        self.settle(&mut snow, &smooth, patterns, context.sea_level)?;
        context.progress.reach(2, 3).await;
        Ok((snow, smooth))
    }

    /// Turns `shelter` into the snow that neither melts nor blows away, in depths. Bare ground is below zero.
    fn settle(&self, shelter: &mut Grid, smooth: &Grid, patterns: Patterns, sea: Option<f32>) -> Result<()> {
        let depth = self.depth as f32;
        let (line, climb) = match self.snow_line {
            Some(line) => (line, PATCHY_CLIMB * depth),
            None => {
                let [low, high] = smooth.range();
                let low = sea.map_or(low, |sea| low.max(sea));
                (low + USUAL_LINE * (high - low), (0.4 * (high - low)).clamp(depth, PATCHY_CLIMB * depth))
            }
        };
        let cell_size = patterns.cell();
        let around = weather::smoothed(smooth, SURROUNDINGS * self.depth / cell_size)?;
        let patches = patterns.over(smooth.whole(), 0, 120.0 * self.depth, 3)?;
        let deepest = 2.2 * self.drift + 1e-3;
        let lip = patterns.shown(3.0 * self.depth);
        shelter.update(|column, row, shelter| {
            let height = smooth.lanes(column, row);
            let patches = patches.lanes(column, row);
            let north = row.saturating_sub(1);
            let south = (row + 1).min(smooth.height - 1);
            let shade = (around.lanes(column, south) - around.lanes(column, north))
                / ((south - north) as f64 * cell_size) as f32;
            let cold = (height - line) / climb + 1.3 * lanes::clamp(shade, -0.7, 0.7) + 0.15 * patches;
            let fallen = lower(1.5 * cold, splat(1.0), 0.8);
            let crest = (height - around.lanes(column, row)) / depth;
            let scoured = crest / (1.0 + 0.6 * crest.abs()) * (0.2 + 0.5 * self.drift);
            // A drift fills its shelter until it is too deep to stand. Behind a crest it breaks off as a cornice.
            let sheltered = (shelter - height) / depth;
            let cornice = lip * between(crest, 0.5, 2.5) * between(sheltered, 1.4 * deepest, 0.9 * deepest);
            let drift = lower(sheltered, deepest * (0.5 + 0.7 * cornice), 0.4 * deepest) + 0.1 * deepest;
            let open = (fallen - scoured + 0.08 * patches) * (1.0 - 0.4 * self.drift);
            lanes::max(open, splat(-3.0)) + lanes::min(drift, sheltered) * between(fallen, -2.0, 0.6)
        });
        Ok(())
    }

    /// The surface that drifts would fill up to. Each pass halves the step, so together they try every distance.
    fn shelter(&self, smooth: &Grid, cell_size: f64) -> Result<Grid> {
        let mut shelter = smooth.try_clone()?;
        let mut step = 0.5 * LONGEST_DRIFT * self.depth;
        for _ in 0..8 {
            let cells = downwind(self.wind).map(|part| -part * step / cell_size);
            shelter = higher_of_shifted(&shelter, cells, DRIFT_SLOPE * step as f32)?;
            step /= 2.0;
            if step < 0.7 * cell_size {
                break;
            }
        }
        Ok(shelter)
    }
}

/// The higher of each value, and of that so many cells east and south less `fall`. Borders are extended.
fn higher_of_shifted(grid: &Grid, [east, south]: [f64; 2], fall: f32) -> Result<Grid> {
    let width = grid.width;
    let east = east.clamp(-(width as f64), width as f64);
    let first = (width as f64 + east.floor()) as usize;
    let mut padded = vec![0.0; 3 * width + 1];
    Grid::from_rows(width, grid.height, |row, line| {
        let [upper, lower] = [0.0, 1.0].map(|next| grid.nearest_row((row as f64 + south.floor() + next) as usize));
        let down = splat((south - south.floor()) as f32);
        let (west, rest) = padded.split_at_mut(width);
        let (middle, rest) = rest.split_at_mut(width);
        lanes::update(middle, |at, _| lanes::lerp(lanes::load(upper, at), lanes::load(lower, at), down));
        west.fill(middle[0]);
        rest.fill(middle[width - 1]);
        let across = splat((east - east.floor()) as f32);
        lanes::update(line, |at, _| {
            let shifted = lanes::lerp(lanes::load(&padded, first + at), lanes::load(&padded, first + at + 1), across);
            lanes::max(grid.lanes(at, row), shifted - fall)
        });
    })
}

/// Takes the snow off steep ground, and heaps it on what is near.
fn slide(snow: &mut Grid, smooth: &Grid, cell_size: f64, runout: f64) -> Result<()> {
    let mut steepness = window::map(smooth, smooth.whole(), move |window| {
        let [east, north] = gradient(window, cell_size);
        between((east * east + north * north).sqrt(), SLIDES, SHEER)
    })?;
    gaussian::blur(&mut steepness, 0.25 * runout)?;
    let mut shed = steepness.try_clone()?;
    shed.zip(snow, |steepness, snow| steepness * lanes::max(snow, splat(0.0)));
    gaussian::blur(&mut shed, runout)?;
    snow.update(|column, row, snow| {
        let heaped = snow + shed.lanes(column, row) * lanes::saturate(snow);
        lanes::lerp(heaped, lanes::min(snow, splat(-0.45)), steepness.lanes(column, row))
    });
    Ok(())
}
