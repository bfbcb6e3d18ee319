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
use crate::field::{Channel, Raster};
use crate::operations::prelude::*;
use crate::operations::zoom::Zoom;
use crate::steps::finish;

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

    fn zoom(&self, overview: &Terrain, context: &Context) -> Result<Option<Zoom>> {
        let Some(plan) = self.plan(overview, context)? else { return Ok(None) };
        let outer = overview.frame();
        let shore = self.clone();
        Zoom::redraws(move |terrain, tile| {
            finish(shore.shape(terrain, (&plan, outer), tile.raster.origin, tile.context))
        })
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let Some(plan) = self.plan(terrain, context)? else {
            leave(terrain, Channel::SAND, Grid::new(2, 2)?)?;
            return leave(terrain, Channel::OUTCROP, Grid::new(2, 2)?);
        };
        self.shape(terrain, (&plan, terrain.frame()), [0.0; 2], context).await
    }
}

impl Shore {
    fn sea(&self, context: &Context) -> f32 {
        self.sea_level.or(context.sea_level).unwrap_or(0.0)
    }

    fn patterns(&self, terrain: &Terrain, context: &Context) -> Patterns {
        Patterns { seed: self.seed, frame: terrain.frame(), offset: context.offset() }
    }

    fn plan(&self, terrain: &Terrain, context: &Context) -> Result<Option<Plan>> {
        Plan::new(self, terrain, self.sea(context), self.patterns(terrain, context))
    }

    /// The plan was made for `outer`, and the terrain's corner lies at `origin` on that.
    async fn shape(
        &self,
        terrain: &mut Terrain,
        (plan, outer): (&Plan, Frame),
        origin: [f64; 2],
        context: &Context<'_>,
    ) -> Result<()> {
        let frame = terrain.frame();
        let sea = self.sea(context);
        let patterns = self.patterns(terrain, context);
        let mut heights = terrain.heights.try_clone()?;
        let mut sand = Grid::new(frame.width, frame.height)?;
        let mut outcrop = Grid::new(frame.width, frame.height)?;
        let area = wanted_area(terrain, context, 0.0);
        for tile in area.tiles(TILE) {
            let Some(coast) = plan.over(self, outer, Raster { frame, origin }.part(tile))? else { continue };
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
