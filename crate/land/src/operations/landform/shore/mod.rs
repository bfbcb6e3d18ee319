//! `shore`: cliffs where waves reach the land, and beaches where they do not.
//!
//! The coast is planned on a coarse grid, as distances from the cliffs' foot and from the beaches' waterline. Only the
//! tiles along it are then cut and filled.

mod beaches;
mod cliffs;
mod plan;

use self::plan::Plan;
use super::leave;
use super::wanted::wanted_area;
use super::weather::Patterns;
use crate::field::Channel;
use crate::operations::prelude::*;

/// Small, so that most of a map lies in tiles that the coast does not touch.
const TILE: [usize; 2] = [64, 64];
/// In coves: the depth of sand that hides rock.
const HIDING: f64 = 0.00125;

parameters! {
    /// Cuts cliffs, coves and stacks where the coast faces open water, and lays beaches in the bays. Hard rock stands
    /// out as headlands.
    pub struct Shore {
        /// Another number gives other coves and stacks.
        seed: u32 = Parameter::seed(),
        /// Higher turns more of the coast to cliffs: first the headlands, and last the bays.
        waves: f32 = Parameter::share(0.5),
        /// How far the sea has cut back into the land. Farther gives taller cliffs.
        retreat: f64 = Parameter::distance(Fixed(90.0), 0.1).slider(0.0, 400.0),
        /// About the width of a beach.
        beach_width: f64 = Parameter::distance(Fixed(45.0), 0.05).slider(0.0, 150.0),
        /// About the width of a cove. Clefts and stacks grow with it.
        cove_size: f64 = Parameter::length(Fixed(220.0), 0.2).slider(40.0, 800.0),
        /// The height of the water.
        sea_level: Option<f32> = Parameter::height(Fixed(0.0)).automatic("the project's, or 0").advanced(),
    }
}

impl Operation for Shore {
    const CATEGORY: Category = Category::Landform;

    fn cost(&self, frame: Frame) -> f64 {
        40.0 * frame.whole().work()
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let frame = terrain.frame();
        let sea = self.sea_level.or(context.sea_level).unwrap_or(0.0);
        let patterns = Patterns { seed: self.seed, frame, offset: context.offset() };
        let Some(plan) = Plan::new(self, terrain, sea, patterns)? else {
            leave(terrain, Channel::SAND, Grid::new(2, 2)?)?;
            return leave(terrain, Channel::OUTCROP, Grid::new(2, 2)?);
        };
        let mut heights = terrain.heights.try_clone()?;
        let mut sand = Grid::new(frame.width, frame.height)?;
        let mut outcrop = Grid::new(frame.width, frame.height)?;
        let area = wanted_area(terrain, context, 0.0);
        for tile in area.tiles(TILE) {
            let Some(coast) = plan.over(self, frame, tile)? else { continue };
            let mut ground = heights.crop(tile)?;
            outcrop.paste(&cliffs::cut(self, sea, &coast, patterns, tile, &mut ground)?, tile.column, tile.row);
            sand.paste(&beaches::fill(self, sea, &coast, patterns, tile, &mut ground)?, tile.column, tile.row);
            heights.paste(&ground, tile.column, tile.row);
            context.progress.reach(tile.row - area.row, area.height).await;
        }
        outcrop.zip(&sand, |rock, sand| rock * lanes::saturate(1.0 - sand / (HIDING * self.cove_size) as f32));
        leave(terrain, Channel::SAND, sand)?;
        leave(terrain, Channel::OUTCROP, outcrop)?;
        terrain.heights.paste(&heights, 0, 0);
        Ok(())
    }
}
