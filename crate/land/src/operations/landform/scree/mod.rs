//! `scree`: cones of rubble below cliffs, and the rock that the cliffs lose to them.
//!
//! The cones are placed on a coarse grid that is the same at any resolution, and drawn exactly on the map's own.

mod cones;
mod stones;

use self::cones::Hillside;
use self::stones::Stones;
use super::rock::{home, slopes};
use super::wanted::wanted_area;
use super::{leave, strips, working_frame};
use crate::field::{Channel, gaussian, resample};
use crate::operations::prelude::*;

/// As a share of the extent.
const LARGEST_SIZE: f64 = 0.4;
/// Rubble this deep, in sizes, shelters the rock.
const BURYING_DEPTH: f64 = 0.04;
/// The share of the rock's roughness that shows in the rubble over it, and how broad that roughness is, in sizes.
const SHOWING_THROUGH: f32 = 0.27;
const SOFTENING: f64 = 0.025;
/// The coarse grid's cells in one size.
const CELLS_A_SIZE: f64 = 20.0;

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
        supply.map(|steepness| lanes::saturate(1.8 * (steepness - 1.3)));
        let cell_size = coarse.cell_size as f32;
        let hillside = Hillside {
            heights: &heights,
            cell_size,
            size: size as f32 / cell_size,
            repose: repose * cell_size,
            offset: context.offset().map(|metres| metres as f32 / cell_size),
        };
        let cones = hillside.cones(&supply, self.amount, self.seed)?;
        let stones = Stones { scree: self, size, frame, offset: context.offset() };
        let mut rubble = Grid::new(frame.width, frame.height)?;
        let area = wanted_area(terrain, context, 3.0 * size);
        strips::fill(&mut [&mut rubble], area, context.progress.clone(), &|strip| {
            let mut rubble = Grid::new(strip.width, strip.height)?;
            cones.iter().for_each(|cone| cone.draw(&mut rubble, strip, terrain));
            stones.ripple(&mut rubble, strip)?;
            stones.strew(&mut rubble, strip)?;
            Ok(vec![rubble])
        })
        .await?;
        // Some of the rock's shape shows through, and the edges are soft.
        let softened = gaussian::blurred(&rubble, SOFTENING * size / frame.cell_size)?;
        rubble.zip(&softened, |depth, soft| lanes::max(lanes::lerp(depth, soft, splat(SHOWING_THROUGH)), f32x4::ZERO));
        drop(softened);
        let mut change =
            resample::cubic(&shed(&steepness, &rubble, size, coarse.cell_size)?, frame.width, frame.height)?;
        change.zip(&rubble, |lost, heaped| heaped - lanes::max(lost, f32x4::ZERO));
        leave(terrain, Channel::SCREE, rubble)?;
        terrain.heights.add(&change);
        Ok(())
    }
}

/// The depth that the cliffs lose. Each heap is charged to the cliffs near it, so an edit changes nothing far away.
fn shed(steepness: &Grid, rubble: &Grid, size: f64, cell_size: f64) -> Result<Grid> {
    let sigma = (size / cell_size).max(2.0);
    let burying = (BURYING_DEPTH * size) as f32;
    let mut owed = resample::linear(rubble, steepness.width, steepness.height)?;
    // Walls wear back evenly, which keeps their edges. A bare plain at their foot loses nothing.
    let mut supply = steepness.try_clone()?;
    supply.zip(&owed, |steepness, depth| lanes::ease(steepness - 0.7) * lanes::ease(1.0 - depth / burying));
    gaussian::blur(&mut supply, 0.2 * sigma)?;
    // A crest is level too, but only along a line.
    let broad = gaussian::blurred(steepness, 1.5)?;
    supply.update(|column, row, share| {
        let is_off_plain = 2.5 * broad.lanes(column, row) - 0.9 + owed.lanes(column, row) / burying;
        lanes::ease(2.5 * share - 0.1) * lanes::ease(is_off_plain)
    });
    // Inside a rim of zeros a blur gives as much from one place to another as it does back, which keeps the volume.
    let spread = |grid: &Grid| {
        let mut rimmed = Grid::new(grid.width + 2, grid.height + 2)?;
        rimmed.paste(grid, 1, 1);
        gaussian::blur(&mut rimmed, sigma)?;
        rimmed.crop(Rectangle { column: 1, row: 1, ..grid.whole() })
    };

    owed.zip(&spread(&supply)?, |depth, near| depth / lanes::max(near, splat(1e-3)));
    let owed = spread(&owed)?;
    supply.zip(&owed, |supply, owed| supply * lanes::max(owed, f32x4::ZERO));
    Ok(supply)
}
