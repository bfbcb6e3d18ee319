//! `strata`: beds of hard and soft rock, and the cliffs and benches that they weather to.

mod beds;
mod wear;

use self::beds::Bedding;
use self::wear::Wear;
use super::rock::{home, slopes};
use super::wanted::Wanted;
use super::{leave, strips, working_frame};
use crate::field::resample::Interpolation;
use crate::field::{Channel, gaussian, resample};
use crate::operations::prelude::*;
use crate::operations::zoom::{Zoom, covering};

/// As a share of the extent.
const THICKEST: f64 = 0.25;
/// Each metre of a fan keeps so many metres of ground from being cut.
const SHELTER: f32 = 6.0;
/// A slope of 45° can be cut down by so many thicknesses, and one half as steep by a quarter of that.
const DEEPEST_CUT: f64 = 3.0;
/// In thicknesses. Cuts stop this far above the sea, as enlarging their floor overshoots a little.
const FREEBOARD: f64 = 0.02;

parameters! {
    /// Lays the land in beds of rock. Hard beds stand as cliffs, and soft ones wear back to slopes and benches.
    pub struct Strata {
        /// Another number gives other beds.
        seed: u32 = Parameter::seed(),
        /// Higher cuts taller cliffs and flatter benches. At 0 only the hardness is set.
        amount: f32 = Parameter::share(0.6),
        /// The usual height from one main cliff to the next, held to 25% of the extent. Thinner beds lie within.
        thickness: f64 = Parameter::length(Fixed(120.0), 0.1),
        /// The share of the rock that is hard. Higher gives more cliff and less slope.
        cliffs: f32 = Parameter::share(0.5),
        /// How steeply the beds tilt.
        dip: f64 = Parameter::degrees(12.0, 0.0, 90.0),
        /// The way that the beds tilt down, clockwise from north.
        direction: f64 = Parameter::degrees(150.0, 0.0, 360.0),
        /// How far folds lift and lower the beds.
        folds: f32 = Parameter::distance(Fixed(30.0), 0.05),
        /// Higher makes cliffs thin out and break off. Lower keeps them running for miles.
        breaks: f32 = Parameter::share(0.5),
        /// The height of the top of a thick, hard bed, in the middle of the map. Set it to a plateau's for cap rock.
        cap: f32 = Parameter::height(Fixed(0.0)).advanced(),
        /// How well the rock stands up to the erosion above this layer, on average.
        hardness: f32 = Parameter::share(0.5).advanced(),
        /// Higher sets the hardness of hard and soft beds farther apart.
        variation: f32 = Parameter::share(0.6).advanced(),
        /// Nothing is cut below this height.
        sea_level: Option<f32> = Parameter::height(Fixed(0.0)).automatic("the project's, or no sea").advanced(),
    }
}

impl Operation for Strata {
    const CATEGORY: Category = Category::Landform;

    fn cost(&self, frame: Frame) -> f64 {
        (if self.amount == 0.0 { 5.0 } else { 70.0 }) * frame.whole().work()
    }

    fn zoom(&self, overview: &Terrain, context: &Context) -> Result<Option<Zoom>> {
        if self.amount == 0.0 {
            return Ok(None);
        }
        let Lie { strata, floor, crossings, .. } = Lie::under(self, overview, context)?;
        let [floor, crossings] = [floor, crossings].map(|grid| covering(overview, grid));
        let middle = home(overview.frame(), context).center();
        let sea = self.sea(context);
        Zoom::redraws(move |terrain, tile| {
            let frame = terrain.frame();
            if terrain.heights.range()[1] <= sea {
                return Ok(());
            }
            let middle = tile.raster.local(middle);
            let wear = Wear {
                bedding: Bedding { strata: &strata, frame, offset: tile.context.offset(), middle },
                heights: &terrain.heights,
                floor: floor.read(tile.raster, Interpolation::Cubic)?,
                crossings: crossings.read(tile.raster, Interpolation::Cubic)?,
            };
            let mut worn = wear.worn(frame.whole())?;
            leave(terrain, Channel::HARDNESS, worn.remove(1))?;
            expose(terrain, &worn[0])
        })
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let own = terrain.frame();
        let cuts = self.amount > 0.0;
        let sea = self.sea(context);
        let Lie { ref strata, coarse, smooth, floor, crossings } = Lie::under(self, terrain, context)?;
        // Hardness alone needs only the coarse grid.
        let frame = if cuts { own } else { coarse };
        // Read in straight lines from the coarse grid, its cells would show on the benches.
        let finer = working_frame(frame, coarse.cell_size / 3.0, usize::MAX);
        let wear = Wear {
            bedding: Bedding { strata, frame, offset: context.offset(), middle: home(own, context).center() },
            heights: if cuts { &terrain.heights } else { &smooth },
            floor: resample::cubic(&floor, frame.width, frame.height)?,
            crossings: resample::cubic(&crossings, finer.width, finer.height)?,
        };
        let area = if cuts {
            Wanted::new(terrain, context.weights, sea, 2.0 * coarse.cell_size).area(own)
        } else {
            frame.whole()
        };
        let mut heights = wear.heights.try_clone()?;
        let mut hardness = Grid::level_at(frame.width, frame.height, self.hardness)?;
        strips::fill(&mut [&mut heights, &mut hardness], area, context.progress.clone(), &|rows| wear.worn(rows))
            .await?;
        drop(wear);
        leave(terrain, Channel::HARDNESS, hardness)?;
        if cuts { expose(terrain, &heights) } else { Ok(()) }
    }
}

impl Strata {
    fn sea(&self, context: &Context) -> f32 {
        self.sea_level.or(context.sea_level).unwrap_or(f32::MIN)
    }
}

/// How the beds lie under a whole map, on a coarse grid.
struct Lie {
    /// Held to the map's size.
    strata: Strata,
    coarse: Frame,
    smooth: Grid,
    floor: Grid,
    crossings: Grid,
}

impl Lie {
    fn under(given: &Strata, terrain: &Terrain, context: &Context) -> Result<Self> {
        let home = home(terrain.frame(), context);
        let strata = Strata { thickness: given.thickness.min(THICKEST * home.extent()), ..*given };
        let coarse = working_frame(terrain.frame(), strata.thickness / 4.0, 257);
        let smooth = resample::linear(&terrain.heights, coarse.width, coarse.height)?;
        let bedding = Bedding { strata: &strata, frame: coarse, offset: context.offset(), middle: home.center() };
        let mut crossings = slopes(&bedding.levels(&bedding.base(coarse.whole())?, &smooth)?, coarse.cell_size)?;
        crossings.zip(&slopes(&smooth, coarse.cell_size)?, lanes::min);
        gaussian::blur(&mut crossings, 2.2)?;
        let cuts = strata.amount > 0.0;
        let mut floor = if cuts { floor(&smooth, coarse.cell_size, strata.thickness)? } else { smooth.try_clone()? };
        if let Some(alluvium) = terrain.channels.get(Channel::ALLUVIUM) {
            floor.zip(&Channel::ALLUVIUM.resampled(alluvium, coarse)?, |floor, depth| floor + SHELTER * depth);
        }
        let dry = strata.sea(context) + (FREEBOARD * strata.thickness) as f32;
        floor.map(|floor| lanes::max(floor, splat(dry)));
        Ok(Self { strata, coarse, smooth, floor, crossings })
    }
}

/// Puts the new `heights` in place. Rock is bare where they are steep, and steeper than they were.
fn expose(terrain: &mut Terrain, heights: &Grid) -> Result<()> {
    let mut outcrop = slopes(heights, terrain.cell_size)?;
    let before = slopes(&terrain.heights, terrain.cell_size)?;
    outcrop.zip(&before, |now, before| lanes::ease(2.5 * now - 1.3) * lanes::ease(4.0 * (now - before)));
    leave(terrain, Channel::OUTCROP, outcrop)?;
    terrain.heights.paste(heights, 0, 0);
    Ok(())
}

/// How low each place may be cut: the least of parabolas that stand on the ground around it. Level ground and the
/// floors of valleys are their own floor, so no cut digs a moat beside them.
fn floor(heights: &Grid, cell_size: f64, thickness: f64) -> Result<Grid> {
    let curve = (cell_size * cell_size / (4.0 * DEEPEST_CUT * thickness)) as f32;
    let reach =
        (1.5 * DEEPEST_CUT * thickness / cell_size).ceil().min(heights.width.max(heights.height) as f64) as usize;
    let mut floor = heights.try_clone()?;
    // Down the columns, and again after turning them into rows.
    for _ in 0..2 {
        let lowered = Grid::from_lanes(floor.width, floor.height, |column, row| {
            let near = row.saturating_sub(reach)..(row + reach + 1).min(floor.height);
            near.fold(floor.lanes(column, row), |least, other| {
                lanes::min(least, floor.lanes(column, other) + curve * row.abs_diff(other).pow(2) as f32)
            })
        })?;
        floor = Grid::from_rows(lowered.height, lowered.width, |column, line| {
            line.iter_mut().enumerate().for_each(|(row, value)| *value = lowered.at(column, row));
        })?;
    }
    // Smoothed and lifted a little, it can be enlarged without dipping under a plain.
    gaussian::blur(&mut floor, 1.0)?;
    floor.map(|height| height + (0.002 * thickness) as f32);
    Ok(floor)
}
