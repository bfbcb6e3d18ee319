//! `scree`: cones of rubble below cliffs, and the rock that the cliffs lose to them.
//!
//! The cones are placed on a coarse grid that is the same at any resolution, and drawn exactly on the map's own.

mod cones;

use self::cones::Hillside;
use super::blocks::{Block, Scatter, turned};
use super::rock::{home, slopes};
use super::{leave, strips, wanted_area, working_frame};
use crate::field::random::stream;
use crate::field::{Channel, gaussian, resample};
use crate::operations::generate::noise::Noise;
use crate::operations::prelude::*;

/// As a share of the extent.
const LARGEST_SIZE: f64 = 0.4;
/// The coarse grid's cells in one size.
const CELLS_A_SIZE: f64 = 20.0;
/// The length of the largest ripples in the rubble, in sizes.
const GRAIN: f64 = 0.1;
/// The spacing of the largest boulders, in sizes.
const BOULDER_SPACING: f64 = 0.12;

parameters! {
    /// Sheds rubble from cliffs, and heaps it in cones below gullies and in aprons below walls. The cliffs lose only
    /// what is heaped.
    pub struct Scree {
        /// Another number gives other cones and boulders.
        seed: u32 = Parameter::seed(),
        /// Higher sheds more rubble, which climbs farther up the cliffs.
        amount: f32 = Parameter::number(1.0, 0.0, 2.0),
        /// About the length of the largest cones, held to 40% of the extent.
        size: f64 = Parameter::length(Fixed(240.0), LARGEST_SIZE),
        /// The slope that rubble rests at. Steeper ground sheds it.
        talus: f64 = Parameter::degrees(34.0, 10.0, 45.0),
        /// Higher strews more boulders, where the cells are small enough to show them.
        boulders: f32 = Parameter::share(0.4),
    }
}

impl Operation for Scree {
    const CATEGORY: Category = Category::Landform;

    fn cost(&self, frame: Frame) -> f64 {
        40.0 * frame.whole().work()
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let frame = terrain.frame();
        let size = self.size.min(LARGEST_SIZE * home(frame, context).extent());
        let coarse = working_frame(frame, size / CELLS_A_SIZE, 513);
        let heights = resample::cubic(&terrain.heights, coarse.width, coarse.height)?;
        let repose = libm::tan(self.talus.to_radians()) as f32;
        let mut steepness = slopes(&heights, coarse.cell_size)?;
        steepness.scale(1.0 / repose);
        let mut supply = steepness.try_clone()?;
        supply.map(|steepness| lanes::saturate(1.6 * (steepness - 1.1)));
        let cell_size = coarse.cell_size as f32;
        let hillside = Hillside {
            heights: &heights,
            cell_size,
            size: size as f32 / cell_size,
            repose: repose * cell_size,
            offset: context.offset().map(|metres| metres as f32 / cell_size),
        };
        let cones = hillside.cones(&supply, self.amount, self.seed)?;
        let offset = context.offset();
        let mut rubble = Grid::new(frame.width, frame.height)?;
        let area = wanted_area(frame, context, 3.0 * size);
        strips::fill(&mut [&mut rubble], area, context.progress.clone(), &|strip| {
            let mut rubble = Grid::new(strip.width, strip.height)?;
            cones.iter().for_each(|cone| cone.draw(&mut rubble, strip, terrain));
            self.strew(&mut rubble, strip, size, frame, offset)?;
            Ok(vec![rubble])
        })
        .await?;
        let mut change = resample::cubic(&shed(&steepness, &rubble, hillside.size)?, frame.width, frame.height)?;
        change.zip(&rubble, |lost, heaped| heaped - lanes::max(lost, f32x4::ZERO));
        leave(terrain, Channel::SCREE, rubble)?;
        terrain.heights.add(&change);
        Ok(())
    }
}

/// The depth that the cliffs lose. Each heap is charged to the cliffs near it, so an edit changes nothing far away.
fn shed(steepness: &Grid, rubble: &Grid, size: f32) -> Result<Grid> {
    let sigma = f64::from(size).clamp(2.0, 512.0);
    // Walls wear back evenly, which keeps their edges. Level ground loses nothing.
    let mut supply = steepness.try_clone()?;
    supply.map(|steepness| lanes::ease(steepness - 0.7));
    gaussian::blur(&mut supply, 0.2 * sigma)?;
    supply.zip(steepness, |supply, steepness| supply * lanes::ease(1.5 * steepness));
    // Inside a rim of zeros a blur gives as much from one place to another as it does back, which keeps the volume.
    let spread = |grid: &Grid| {
        let mut rimmed = Grid::new(grid.width + 2, grid.height + 2)?;
        rimmed.paste(grid, 1, 1);
        gaussian::blur(&mut rimmed, sigma)?;
        rimmed.crop(Rectangle { column: 1, row: 1, ..grid.whole() })
    };
    let mut owed = resample::linear(rubble, supply.width, supply.height)?;
    owed.zip(&spread(&supply)?, |depth, near| depth / lanes::max(near, splat(1e-3)));
    let owed = spread(&owed)?;
    supply.zip(&owed, |supply, owed| supply * lanes::max(owed, f32x4::ZERO));
    Ok(supply)
}

impl Scree {
    /// Adds boulders, most of them on the thin toes, where the largest stones roll to.
    fn strew(&self, rubble: &mut Grid, strip: Rectangle, size: f64, frame: Frame, offset: [f64; 2]) -> Result<()> {
        let cell_size = frame.cell_size;
        let mut boulders = Grid::new(strip.width, strip.height)?;
        for (index, share) in [1.0, 0.4, 0.16].into_iter().enumerate() {
            let spacing = share * BOULDER_SPACING * size / cell_size;
            if spacing < 5.0 {
                break;
            }
            let offset = offset.map(|metres| metres / cell_size);
            Scatter { seed: stream(self.seed, index as u32), spacing, offset }.each(
                strip,
                spacing,
                &mut |center, draws| {
                    let [chance, size, east, skew, tilt_east, tilt_south, left, right, turn, ..] = *draws;
                    let half_width = spacing as f32 * (0.085 + 0.04 * size);
                    let height = 0.9 * half_width * cell_size as f32 * (2.0 * half_width - 1.2).clamp(0.0, 1.0);
                    if 0.5 * (chance + 1.0) < 0.6 * self.boulders {
                        let block = Block {
                            center,
                            strike: turned(turned([1.0, 0.0], 2.0 * east), 2.0 * turn),
                            half_length: 1.5 * half_width,
                            half_width,
                            skew,
                            bend: 0.0,
                            height,
                            tilt: [tilt_east, tilt_south].map(|tilt| 0.4 * tilt * height / half_width),
                            bevels: [0.5 + 0.3 * left, 0.5 + 0.3 * right],
                            roundness: 0.2,
                        };
                        block.draw(&mut boulders, strip);
                    }
                },
            );
        }
        let wavelength = GRAIN * size;
        if wavelength > 3.0 * cell_size {
            let octaves = ((wavelength / cell_size / 1.2) as u32).ilog2().min(6);
            let grain = Noise {
                amplitude: (0.007 * wavelength) as f32,
                persistence: 0.6,
                ..Noise::plain(self.seed, wavelength, octaves)
            };
            let grain = grain.moved(offset).over(frame, strip)?;
            rubble.zip(&grain, |depth, grain| depth + grain * lanes::saturate(depth * (15.0 / wavelength) as f32));
        }
        let toe = 0.004 * size as f32;
        rubble.zip(&boulders, |depth, boulder| {
            depth + boulder * lanes::ease(depth * (4.0 / toe)) * (0.15 + 0.85 * lanes::ease(1.3 - depth * (0.25 / toe)))
        });
        Ok(())
    }
}
