//! `dunes`: barchans where sand is scarce, and transverse ridges where it is plentiful.
//!
//! Each dune is the lower of two surfaces: a rounded heap, and a face that rises from its toe at the angle of repose.
//! The brink is where they cross, so it is sharp at any resolution.

mod barchans;
mod ridges;

use super::strips;
use super::wanted::wanted_area;
use super::weather::{self, Patterns, between};
use crate::analysis::slope::gradient;
use crate::field::resample::Interpolation;
use crate::field::{Channel, gaussian, window};
use crate::operations::prelude::*;
use crate::operations::zoom::{Zoom, covering};

/// The slope of a slip face: 32°.
const REPOSE: f32 = 0.625;
/// In spacings: the tallest dune, the bumps that sand buries, and the ground that a place is low or high against.
const TALLEST: f64 = 0.15;
const BURIED: f64 = 0.2;
const SURROUNDINGS: f64 = 2.5;
/// The slopes between which sand thins out.
const GENTLE: f32 = 0.1;
const STEEP: f32 = 0.3;
/// With less than this, even barchans fade away.
const LEAST_SUPPLY: f32 = 0.08;

parameters! {
    /// Wind-blown sand, with gentle windward slopes and steep slip faces. It gathers on low, gentle ground, and keeps
    /// off steep ground and the sea.
    pub struct Dunes {
        /// Another number gives other dunes.
        seed: u32 = Parameter::seed(),
        /// A little gives lone crescents on bare ground. More joins them into ridges, and then buries the ground.
        sand: f32 = Parameter::share(0.7),
        /// From one crest to the next.
        spacing: f64 = Parameter::length(Fixed(180.0), 0.2).slider(20.0, 800.0),
        /// That of a large dune, held to 15% of the spacing.
        height: f64 = Parameter::distance(Fixed(16.0), 0.02).slider(0.0, 80.0),
        /// Where the wind comes from, clockwise from north. Slip faces look the other way.
        wind: f64 = weather::wind(),
        /// No sand lies below this.
        sea_level: Option<f32> = Parameter::height(Fixed(0.0)).automatic("the project's, or no sea").advanced(),
    }
}

impl Operation for Dunes {
    const CATEGORY: Category = Category::Landform;

    fn reach(&self, frame: Frame) -> Reach {
        let cells = gaussian::reach(SURROUNDINGS * self.spacing / frame.cell_size) + 2.0;
        Reach::Distance(cells * frame.cell_size + self.spacing)
    }

    fn cost(&self, frame: Frame) -> f64 {
        50.0 * frame.whole().work()
    }

    fn zoom(&self, overview: &Terrain, context: &Context) -> Result<Option<Zoom>> {
        if self.is_idle() {
            return Ok(None);
        }
        let [smooth, supply] = self.survey(overview, context)?.map(|grid| covering(overview, grid));
        let dunes = self.clone();
        Zoom::redraws(move |terrain, tile| {
            let frame = terrain.frame();
            let patterns = Patterns { seed: dunes.seed, frame, offset: tile.context.offset() };
            let smooth = smooth.read(tile.raster, Interpolation::Cubic)?;
            let grids = [&terrain.heights, &smooth, &supply.read(tile.raster, Interpolation::Cubic)?];
            let [west, north] = tile.raster.origin;
            let depth = dunes.sand(patterns, frame.whole(), grids, &|x, y| splat(supply.at([west + x, north + y])))?;
            weather::lay(terrain, Channel::SAND, depth)
        })
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let frame = terrain.frame();
        if self.is_idle() {
            return super::leave(terrain, Channel::SAND, Grid::new(2, 2)?);
        }
        let patterns = Patterns { seed: self.seed, frame, offset: context.offset() };
        let [smooth, supply] = self.survey(terrain, context)?;
        let mut depth = Grid::new(frame.width, frame.height)?;
        let cells = |metres: f64| splat((metres / frame.cell_size) as f32);
        let supply_at = |x, y| supply.linear(cells(x), cells(y));
        let shape = |strip| Ok(vec![self.sand(patterns, strip, [&terrain.heights, &smooth, &supply], &supply_at)?]);
        strips::fill(&mut [&mut depth], wanted_area(terrain, context, 0.0), context.progress.clone(), &shape).await?;
        drop((smooth, supply));
        weather::lay(terrain, Channel::SAND, depth)
    }
}

/// Brinks and toes are rounded over this height, which keeps them from showing the grid's steps.
fn brink_rounding(patterns: Patterns) -> f32 {
    0.7 * REPOSE * patterns.cell() as f32
}

impl Dunes {
    fn tallest(&self) -> f32 {
        self.height.min(TALLEST * self.spacing) as f32
    }

    fn is_idle(&self) -> bool {
        self.sand == 0.0 || self.tallest() < 1e-9
    }

    /// The ground without the bumps that sand buries, and the supply of sand.
    fn survey(&self, terrain: &Terrain, context: &Context) -> Result<[Grid; 2]> {
        let patterns = Patterns { seed: self.seed, frame: terrain.frame(), offset: context.offset() };
        let smooth = weather::smoothed(&terrain.heights, BURIED * self.spacing / terrain.cell_size)?;
        let supply = self.supply(&terrain.heights, &smooth, patterns, self.sea_level.or(context.sea_level))?;
        Ok([smooth, supply])
    }

    /// Its depth over a strip. `supply_at` knows places in metres beyond the grids too.
    fn sand(
        &self,
        patterns: Patterns,
        strip: Rectangle,
        [ground, smooth, supply]: [&Grid; 3],
        supply_at: &dyn Fn(f64, f64) -> f32x4,
    ) -> Result<Grid> {
        let height = self.tallest();
        let mut sand = ridges::over(self, height, patterns, strip, &supply.crop(strip)?)?;
        barchans::add(self, height, patterns, strip, supply_at, &mut sand);
        sand.update(|column, row, sand| {
            let at = |grid: &Grid| grid.lanes(strip.column + column, strip.row + row);
            let sand = sand * between(at(supply), 0.0, LEAST_SUPPLY);
            // Deep sand takes no notice of the bumps beneath it.
            let buried = (at(smooth) - at(ground)) * between(sand, 0.0, 0.3 * height);
            lanes::max(sand + lanes::min(buried, sand), f32x4::ZERO)
        });
        Ok(sand)
    }

    /// How much sand reaches each place, on the scale of `sand`.
    fn supply(&self, ground: &Grid, smooth: &Grid, patterns: Patterns, sea: Option<f32>) -> Result<Grid> {
        let spacing = self.spacing as f32;
        let patches = patterns.over(ground.whole(), 0, 9.0 * self.spacing, 2)?;
        let mut supply = gaussian::blurred(ground, SURROUNDINGS * self.spacing / patterns.cell())?;
        supply.update(|column, row, around| {
            let lowness = lanes::clamp((around - smooth.lanes(column, row)) / (0.25 * spacing), -1.0, 0.4);
            self.sand * (1.0 + 0.5 * lowness + 0.3 * patches.lanes(column, row))
        });
        drop(patches);
        let cell_size = patterns.cell();
        let gentleness = window::map(smooth, smooth.whole(), move |window| {
            let [east, north] = gradient(window, cell_size);
            between((east * east + north * north).sqrt(), STEEP, GENTLE)
        })?;
        supply.zip(&gentleness, |supply, gentleness| supply * gentleness);
        if let Some(sea) = sea {
            supply.zip(ground, |supply, ground| supply * between(ground - sea, 0.0, 0.04 * spacing));
        }
        Ok(supply)
    }
}
