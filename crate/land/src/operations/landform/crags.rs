//! `crags`: jointed rock, as blocks that stand out of the ground and clefts that are cut into it, large to small.

use super::blocks::{Block, Draws, Scatter, turned};
use super::{leave, strips, wanted_area, working_frame};
use crate::analysis::slope::gradient;
use crate::field::random::stream;
use crate::field::{Channel, Region, resample, window};
use crate::operations::generate::noise::Noise;
use crate::operations::prelude::*;

/// As a share of the extent.
const LARGEST_SIZE: f64 = 0.15;
/// Each generation of blocks is so many times smaller than the last.
const SHRINK: f64 = 2.1;
const MOST_GENERATIONS: u32 = 9;
/// Blocks fade in between these spacings, in cells.
const SHOWN: [f32; 2] = [1.6, 2.6];
/// How far a block and a fracture can reach from their centers, in spacings.
const BLOCK_REACH: f64 = 2.0;
const FRACTURE_REACH: f64 = 8.0;
/// Fractures lie so many times farther apart than blocks.
const FRACTURE_SPACING: f64 = 4.0;
/// The breadth of rough and smooth patches, in sizes.
const PATCH_SIZE: f64 = 7.0;
/// Loose ground this deep, in sizes, hides the rock.
const BURYING_DEPTH: f64 = 0.006;
/// Rock shows fully on slopes above the second of these, and not at all below the first.
const LEVEL_SLOPES: [f32; 2] = [0.02, 0.22];

parameters! {
    /// Breaks steep ground and crests into blocks, ledges and clefts, and scores gentler rock with fractures. It spares
    /// level ground, fans, scree and sand.
    pub struct Crags {
        /// Another number gives other blocks.
        seed: u32 = Parameter::seed(),
        /// Higher makes blocks stand out farther.
        amount: f32 = Parameter::number(1.0, 0.0, 2.0),
        /// About the width of the largest buttresses. Smaller blocks are added as far as the grid can show them.
        size: f64 = Parameter::length(Fixed(240.0), 0.1),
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
        (10.0 + 10.0 * self.spacings(frame).len() as f64) * frame.whole().work()
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let size = self.size.min(LARGEST_SIZE * home(terrain.frame(), context).extent());
        Self { size, ..*self }.build(terrain, context).await
    }
}

impl Crags {
    async fn build(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let frame = terrain.frame();
        let area = wanted_area(frame, context, BLOCK_REACH * self.size);
        let exposure = self.exposure(terrain)?;
        let mut heights = terrain.heights.try_clone()?;
        let mut relief = Grid::new(frame.width, frame.height)?;
        let spacings = self.spacings(frame);
        for (index, &spacing) in spacings.iter().enumerate() {
            let generation = Generation::new(self, index as u32, spacing, &heights, terrain, context)?;
            let progress = context.progress.nth(index, spacings.len());
            strips::fill(&mut [&mut relief], area, progress, &|strip| Ok(vec![generation.relief(strip)?])).await?;
            heights.update(|column, row, height| height + relief.lanes(column, row) * exposure.lanes(column, row));
        }
        // Rock is bare where the blocks have changed the slope.
        relief.paste(&terrain.heights, 0, 0);
        relief.subtract_from(&heights);
        drop(exposure);
        let mut outcrop = slopes(&relief, frame.cell_size)?;
        outcrop.map(|change| lanes::ease(change * 3.0 - 0.2));
        leave(terrain, Channel::OUTCROP, outcrop)?;
        terrain.heights.paste(&heights, 0, 0);
        Ok(())
    }
}

/// The ground that a layer was made for.
pub fn home(frame: Frame, context: &Context) -> Region {
    context.home.unwrap_or(Region::of(frame))
}

/// Rise over run.
pub fn slopes(heights: &Grid, cell_size: f64) -> Result<Grid> {
    window::map(heights, heights.whole(), move |window| {
        let [east, north] = gradient(window, cell_size);
        (east * east + north * north).sqrt()
    })
}

fn ease(share: f32) -> f32 {
    lanes::ease(splat(share)).to_array()[0]
}

/// The value of a grid of any resolution at a place given as shares of the way across and down.
fn sample(grid: &Grid, [across, down]: [f32; 2]) -> f32 {
    grid.linear(splat(across * (grid.width - 1) as f32), splat(down * (grid.height - 1) as f32)).to_array()[0]
}

impl Crags {
    /// The spacing of each generation that the grid can show, in metres.
    fn spacings(&self, frame: Frame) -> Vec<f64> {
        let all = std::iter::successors(Some(self.size), |spacing| Some(spacing / SHRINK));
        all.take(MOST_GENERATIONS as usize).take_while(|spacing| spacing / frame.cell_size > SHOWN[0].into()).collect()
    }

    /// From 0, where the ground is level or buried, to 1.
    fn exposure(&self, terrain: &Terrain) -> Result<Grid> {
        let frame = terrain.frame();
        let coarse = working_frame(frame, self.size / 12.0, 513);
        let mut exposure = slopes(&resample::cubic(&terrain.heights, coarse.width, coarse.height)?, coarse.cell_size)?;
        let [level, sloping] = LEVEL_SLOPES;
        exposure.map(|slope| lanes::ease((slope - level) / (sloping - level)));
        crate::field::gaussian::blur(&mut exposure, 1.2)?;
        exposure.map(|share| lanes::ease(share * 1.4 - 0.4));
        let mut exposure = resample::linear(&exposure, frame.width, frame.height)?;
        let burying = (BURYING_DEPTH * self.size) as f32;
        for channel in [Channel::ALLUVIUM, Channel::SCREE, Channel::SAND] {
            if terrain.channels.get(channel).is_some() {
                exposure.zip(&terrain.channel(channel)?, |share, depth| share * lanes::ease(1.0 - depth / burying));
            }
        }
        Ok(exposure)
    }
}

/// The blocks of one size.
struct Generation<'a> {
    crags: &'a Crags,
    /// With the larger blocks on them.
    heights: &'a Grid,
    /// Without them.
    ground: &'a Grid,
    /// Above zero where the rock is rough or hard.
    patches: Grid,
    scatter: Scatter,
    /// In metres.
    spacing: f32,
    /// The height of a full block, in metres.
    height: f32,
    strike: [f32; 2],
    craggy_slope: f32,
}

/// What the ground is like around a block.
struct Site {
    /// Rise over run, eastward and southward.
    rise: [f32; 2],
    slope: f32,
    /// Each from 0 to 1.
    craggy: f32,
    scoured: f32,
    patch: f32,
}

impl<'a> Generation<'a> {
    fn new(
        crags: &'a Crags,
        index: u32,
        spacing: f64,
        heights: &'a Grid,
        terrain: &'a Terrain,
        context: &Context,
    ) -> Result<Self> {
        let frame = terrain.frame();
        let cells = spacing / frame.cell_size;
        let coarse = working_frame(frame, spacing, 1025);
        let noise = Noise { persistence: 0.85, ..Noise::plain(crags.seed, PATCH_SIZE * crags.size, index + 2) };
        let mut patches = noise.moved(context.offset()).over(coarse, coarse.whole())?;
        if let Some(hardness) = terrain.channels.get(Channel::HARDNESS) {
            patches
                .zip(&Channel::HARDNESS.resampled(hardness, coarse)?, |patch, hardness| patch + 2.0 * (hardness - 0.5));
        }
        let (east, north) = libm::sincos(crags.direction.to_radians());
        let offset = context.offset().map(|metres| metres / frame.cell_size);
        Ok(Self {
            crags,
            heights,
            ground: &terrain.heights,
            patches,
            scatter: Scatter { seed: stream(crags.seed, 100 + index), spacing: cells, offset },
            spacing: spacing as f32,
            height: crags.amount
                * spacing as f32
                * ease((cells as f32 - SHOWN[0]) / (SHOWN[1] - SHOWN[0]))
                * (0.15 + 0.06 * (spacing / crags.size).sqrt() as f32),
            strike: [east as f32, -north as f32],
            craggy_slope: libm::tan(crags.steepness.to_radians()) as f32,
        })
    }

    fn site(&self, [x, y]: [f32; 2]) -> Site {
        let step = 0.5 * self.scatter.spacing as f32;
        let xs = f32x4::from_array([x + step, x - step, x, x]);
        let ys = f32x4::from_array([y, y, y + step, y - step]);
        let [east, west, south, north] = self.heights.linear(xs, ys).to_array();
        let rise = [(east - west) / self.spacing, (south - north) / self.spacing];
        let slope = (rise[0] * rise[0] + rise[1] * rise[1]).sqrt();
        let place = [x / (self.heights.width - 1) as f32, y / (self.heights.height - 1) as f32];
        let crest = (4.0 * sample(self.heights, place) - (east + west) - (south + north)) / self.spacing;
        let patch = sample(&self.patches, place);
        // The faces of larger blocks are bare, so smaller ones break them up.
        let [was_east, was_west, was_south, was_north] = self.ground.linear(xs, ys).to_array();
        let change = [(east - was_east) - (west - was_west), (south - was_south) - (north - was_north)];
        let bared = (change[0] * change[0] + change[1] * change[1]).sqrt() / self.spacing;
        let steep = (slope + 0.5 * crest.clamp(-0.4, 1.0)) / self.craggy_slope;
        let craggy = ease(1.3 * (steep * (1.0 + 0.6 * patch) - 0.55)).max(0.55 * ease(4.0 * bared - 0.15));
        let scour = self.crags.scour;
        let scoured = ease(0.9 * (patch + 2.4 * scour - 0.5)) * ease(5.0 * scour);
        Site { rise, slope, craggy, scoured, patch }
    }

    fn relief(&self, strip: Rectangle) -> Result<Grid> {
        let mut relief = Grid::new(strip.width, strip.height)?;
        let cells = self.scatter.spacing;
        let mut clefts = Vec::new();
        self.scatter.each(strip, BLOCK_REACH * cells, &mut |center, draws| match self.block(center, draws) {
            Some(block) if block.height < 0.0 => clefts.push(block),
            Some(block) => block.draw(&mut relief, strip),
            None => {}
        });
        let fractures = Scatter { seed: !self.scatter.seed, spacing: FRACTURE_SPACING * cells, ..self.scatter };
        fractures.each(strip, FRACTURE_REACH * cells, &mut |center, draws| clefts.extend(self.fracture(center, draws)));
        clefts.iter().for_each(|cleft| cleft.draw(&mut relief, strip));
        Ok(relief)
    }

    /// Most follow the main joints, and the rest cross them.
    fn joint(&self, set: f32, stray: f32) -> [f32; 2] {
        let [east, south] = self.strike;
        turned(if set < 0.3 { self.strike } else { turned([-south, east], 0.35) }, 0.3 * stray)
    }

    fn block(&self, center: [f32; 2], draws: &Draws) -> Option<Block> {
        let [chance, kind, set, stray, size, length, skew, bend, height, east, south, left, right, ..] = *draws;
        if height < -0.5 {
            return None;
        }
        let site = self.site(center);
        let crag = ease(2.0 * site.craggy - 0.5 * (chance + 1.0)) * site.slope.clamp(0.6, 1.5);
        let weight = crag.max(0.65 * site.scoured * (0.4 + site.slope).min(1.0));
        if weight == 0.0 {
            return None;
        }
        let cells = self.scatter.spacing as f32;
        let half_width = cells * (0.6 + 0.25 * size);
        let is_cleft = kind > 0.3;
        // A few blocks stand well out, and most hardly do.
        let prominence = 0.5 * (height + 1.0);
        let height = self.height * weight * (1.0 + 0.3 * size) * (0.1 + 1.7 * prominence * prominence);
        // Tops lean against the hillside, which makes ledges of them. A cleft's floor does too.
        let lean = if is_cleft { 0.45 } else { -0.45 } / site.slope.max(0.5);
        let tilt = |axis: usize, stray: f32| (lean * site.rise[axis] + 0.5 * stray) * height / half_width;
        let joint = self.joint(set, stray + site.patch);
        // On a steep face, ribs and chimneys are drawn toward the fall line.
        let pull = (joint[0] * site.rise[0] + joint[1] * site.rise[1]) * 1.2;
        let strike = [joint[0] + pull * site.rise[0], joint[1] + pull * site.rise[1]];
        let norm = (strike[0] * strike[0] + strike[1] * strike[1]).sqrt();
        Some(Block {
            center,
            strike: strike.map(|part| part / norm),
            half_length: cells * (1.2 + 0.4 * length),
            half_width: if is_cleft { 0.7 * half_width } else { half_width },
            skew,
            bend: 0.2 * bend,
            height: if is_cleft { -height * site.slope.min(1.0) } else { height },
            tilt: [tilt(0, east), tilt(1, south)],
            bevels: [0.75 + 0.5 * left, 0.75 + 0.5 * right],
            roundness: ease(1.4 - 1.6 * crag / weight * site.craggy) * 0.85,
        })
    }

    fn fracture(&self, center: [f32; 2], draws: &Draws) -> Option<Block> {
        let [_, _, set, stray, size, length, skew, bend, height, _, _, left, ..] = *draws;
        let site = self.site(center);
        let weight = (site.scoured * (0.4 + site.slope).min(1.0)).max(0.8 * site.craggy);
        let cells = self.scatter.spacing as f32;
        (weight > 0.0).then(|| Block {
            center,
            strike: self.joint(set, stray + site.patch),
            half_length: cells * (5.0 + 2.5 * length),
            half_width: (cells * (0.25 + 0.08 * size)).max(1.3),
            skew,
            bend: 0.12 * bend,
            height: -self.height * weight * (0.3 + 0.15 * height),
            tilt: [0.0; 2],
            bevels: [1.0 + 0.4 * left, 1.0 - 0.4 * left],
            roundness: 0.0,
        })
    }
}
