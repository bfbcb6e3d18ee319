//! `crags`: jointed rock, as blocks that stand out of the ground and clefts that are cut into it, large to small.

mod generation;
mod zoom;

use self::generation::{Generation, SHOWN};
use super::rock::{home, slopes};
use super::wanted::wanted_area;
use super::weather::between;
use super::{leave, strips, working_frame};
use crate::field::{Channel, gaussian, resample};
use crate::operations::erode::rivers::{keep_dry, plains};
use crate::operations::prelude::*;
use crate::operations::zoom::Zoom;

/// As a share of the extent.
const LARGEST_SIZE: f64 = 0.15;
/// Each generation of blocks is so many times smaller than the last.
const SHRINK: f64 = 2.1;
const MOST_GENERATIONS: usize = 9;
/// Large blocks are drawn with so many cells between them, and enlarged. Smaller ones give their edges detail.
const DRAWN_SPACING: f64 = 12.0;
/// Loose ground this deep, in sizes, hides the rock.
const BURYING_DEPTH: f64 = 0.006;
/// Rock shows fully on slopes above the second of these, and not at all below the first.
const LEVEL_SLOPES: [f32; 2] = [0.02, 0.22];
/// Rock is wholly bare where blocks have changed the slope by the second of these, and not at all below the first.
const BARING_SLOPES: [f32; 2] = [0.1, 0.45];

parameters! {
    /// Breaks steep ground and crests into blocks, ledges and clefts, and scores gentler rock with fractures. It spares
    /// level ground, fans, scree and sand.
    pub struct Crags {
        /// Another number gives other blocks.
        seed: u32 = Parameter::seed(),
        /// Higher makes blocks stand out farther.
        amount: f32 = Parameter::number(1.0, 0.0, 2.0),
        /// About the width of the largest buttresses, held to 15% of the extent. Smaller blocks lie on them.
        size: f64 = Parameter::length(Fixed(240.0), LARGEST_SIZE),
        /// Ground about this steep breaks into crags. Lower covers more of the land.
        steepness: f64 = Parameter::degrees(38.0, 5.0, 70.0),
        /// Higher spreads knobs and long fractures over more of the gentle ground, as ice leaves it.
        scour: f32 = Parameter::share(0.4),
        /// The way that the main joints run, clockwise from north.
        direction: f64 = Parameter::degrees(60.0, 0.0, 360.0),
    }
}

impl Operation for Crags {
    const CATEGORY: Category = Category::Landform;

    fn cost(&self, frame: Frame) -> f64 {
        80.0 * frame.whole().work()
    }

    fn zoom(&self, overview: &Terrain, context: &Context) -> Result<Option<Zoom>> {
        self.held_to(overview.frame(), context).refining(overview).map(Some)
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let frame = terrain.frame();
        let crags = self.held_to(frame, context);
        let count = crags.spacings().filter(|spacing| spacing / frame.cell_size > SHOWN[0].into()).count();
        if count == 0 {
            return leave(terrain, Channel::OUTCROP, Grid::new(2, 2)?);
        }
        let exposure = sharpened(resample::cubic(&crags.exposure(terrain)?, frame.width, frame.height)?);
        let area = wanted_area(terrain, context, 2.0 * crags.size);
        let mut heights = terrain.heights.try_clone()?;
        for (index, spacing) in crags.spacings().take(count).enumerate() {
            let coarse = working_frame(frame, spacing / DRAWN_SPACING, usize::MAX);
            let is_enlarged = 3 * coarse.size() < 2 * frame.size();
            let (canvas, area) = if is_enlarged { (coarse, coarse.whole()) } else { (frame, area) };
            let frames = [canvas, working_frame(canvas, 1.5 * spacing, 1025)];
            let generation = Generation::new(&crags, index as u32, spacing, frames, &heights, terrain, context)?;
            let mut relief = Grid::new(canvas.width, canvas.height)?;
            let progress = context.progress.nth(index, count);
            strips::fill(&mut [&mut relief], area, progress, &|strip| Ok(vec![generation.relief(strip, true)?]))
                .await?;
            if is_enlarged {
                relief = resample::cubic(&relief, frame.width, frame.height)?;
            }
            heights.update(|column, row, height| height + relief.lanes(column, row) * exposure.lanes(column, row));
        }
        plains::spare(dry(&mut heights, terrain, context), &terrain.heights);
        expose(terrain, &heights, exposure)
    }
}

/// Keeps the new `heights` above the sea wherever the old ones are.
fn dry<'a>(heights: &'a mut Grid, terrain: &Terrain, context: &Context) -> &'a mut Grid {
    context.sea_level.into_iter().for_each(|sea| keep_dry(heights, &terrain.heights, sea));
    heights
}

/// Puts the new `heights` in place, with the rock that they bare. `relief` is a grid of their size to work in.
fn expose(terrain: &mut Terrain, heights: &Grid, mut relief: Grid) -> Result<()> {
    relief.paste(&terrain.heights, 0, 0);
    relief.subtract_from(heights);
    let mut outcrop = slopes(&relief, terrain.cell_size)?;
    rise_between(&mut outcrop, BARING_SLOPES);
    leave(terrain, Channel::OUTCROP, outcrop)?;
    terrain.heights.paste(heights, 0, 0);
    Ok(())
}

/// Blocks that ended at an edge would stand there as a wall, so they fade on their own side of it.
fn sharpened(mut exposure: Grid) -> Grid {
    rise_between(&mut exposure, [0.4, 1.0]);
    exposure
}

fn rise_between(grid: &mut Grid, [low, high]: [f32; 2]) {
    grid.map(|value| between(value, low, high));
}

impl Crags {
    fn held_to(&self, frame: Frame, context: &Context) -> Self {
        Self { size: self.size.min(LARGEST_SIZE * home(frame, context).extent()), ..*self }
    }

    /// Those of its generations.
    fn spacings(&self) -> impl Iterator<Item = f64> {
        std::iter::successors(Some(self.size), |spacing| Some(spacing / SHRINK)).take(MOST_GENERATIONS)
    }

    /// From 0, where the ground is level or buried, to 1. It is coarse and blurred.
    fn exposure(&self, terrain: &Terrain) -> Result<Grid> {
        let frame = terrain.frame();
        let coarse = working_frame(frame, self.size / DRAWN_SPACING, 513);
        let mut exposure = slopes(&resample::cubic(&terrain.heights, coarse.width, coarse.height)?, coarse.cell_size)?;
        rise_between(&mut exposure, LEVEL_SLOPES);
        let burying = (BURYING_DEPTH * self.size) as f32;
        for channel in [Channel::ALLUVIUM, Channel::SCREE, Channel::SAND] {
            if let Some(depth) = terrain.channels.get(channel) {
                let depth = channel.resampled(depth, coarse)?;
                exposure.zip(&depth, |share, depth| share * lanes::ease(1.0 - depth / burying));
            }
        }
        gaussian::blur(&mut exposure, 1.5)?;
        Ok(exposure)
    }
}
