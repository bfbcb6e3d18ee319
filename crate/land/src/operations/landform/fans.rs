//! `fans`: what streams drop where they slow.

use super::courses::{Courses, around};
use super::working::{WorkingGrid, blurred_slope};
use super::{leave, soft_depth};
use crate::analysis::drainage;
use crate::analysis::flood::flood;
use crate::field::gaussian::{blur, blurred};
use crate::field::random::stream;
use crate::field::{Channel, resample};
use crate::operations::prelude::*;

/// The working grid's cells along a fan, and the most cells and fans across a map.
const FAN_CELLS: f64 = 14.0;
const MOST_CELLS: f64 = 360.0;
const MOST_FANS: f64 = 64.0;
/// Drained areas, in squares as long as a fan: the least that builds one, a river's, and the most that counts.
const BROOK: f32 = 0.8;
const RIVER: f32 = 5.0;
const LARGEST: f32 = 60.0;
/// Grades and depths follow the slope of the land around, blurred over so many cells, up to so much rise for each metre.
const RUGGEDNESS_BLUR: f64 = 10.0;
const MOST_RUGGED: f32 = 0.6;
/// Nothing is laid where that slope is less than this, and all from twice it. So a plain stays level away from the hills.
const LEVEL: f32 = 0.002;
/// Against that slope: a floodplain's grade across its river, and its least and greatest along a river of size 1.
const CROSS_GRADE: f32 = 0.02;
const LEAST_GRADE: f32 = 0.003;
const RIVER_GRADE: f32 = 0.17;
/// A floodplain's depth, against the rise over a fan's length.
const FLOOD_DEPTH: f32 = 0.06;
/// In cells. It hides the seams between ground that drains to different reaches.
const FLOOD_BLUR: f64 = 1.6;
/// As a share of a fan's length: how far a floodplain's surface is followed into the hillside.
const BURIED: f32 = 0.05;
/// Between these rises for each metre, a floodplain's surface gives way to the hillside.
const HILLSIDE: [f32; 2] = [0.15, 0.5];
/// The steepest fan of size 1, against the slope around it.
const FAN_GRADE: f32 = 0.5;
/// A fan is steeper by this share at its tip, and gentler by it at its toe.
const SAG: f32 = 0.55;
/// A stream builds a fan where its bed sags beneath a straight line by this share of its fall.
const LEAST_SAG: f32 = 0.05;
/// The rise for each metre across a hollow that has silted up.
const SILT_GRADE: f32 = 0.001;
/// The most that is laid, against the rise over a fan's length.
const DEEPEST: f32 = 0.22;
/// Ground holds ever less of that between these rises for each metre.
const HOLDING: [f32; 2] = [0.3, 0.6];
/// The depth over which an edge thins out, against the rise over a fan's length.
const TOE: f32 = 0.015;

parameters! {
    /// Lays fans where steep streams come out on to gentle ground, and level floodplains along the rivers.
    pub struct Fans {
        /// Another number varies the fans.
        seed: u32 = Parameter::seed(),
        /// About the length of a fan. It is held to at least 1/64 of the extent.
        size: f64 = Parameter::length(Extent(0.05), 0.2),
        /// Higher builds steeper fans, which reach farther up their streams.
        amount: f32 = Parameter::number(1.0, 0.0, 2.0),
        /// Higher fills the valleys with wider floodplains.
        floodplains: f32 = Parameter::number(1.0, 0.0, 4.0),
        /// Streams end here.
        sea_level: Option<f32> = Parameter::height(Fixed(0.0)).automatic("the project's, or no sea").advanced(),
    }
}

/// A map's streams, on the working grid.
struct Streams {
    land: WorkingGrid,
    courses: Courses,
    drained: Grid,
    ruggedness: Grid,
    uneven: Grid,
    size: f32,
    sea: f32,
}

impl Operation for Fans {
    const CATEGORY: Category = Category::Landform;

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let own = terrain.frame();
        let size = self.size.clamp(own.extent() / MOST_FANS, own.extent());
        let sea = self.sea_level.or(context.sea_level).unwrap_or(f32::MIN);
        let land = WorkingGrid::new(terrain, context, (size / FAN_CELLS).max(own.extent() / MOST_CELLS))?;
        let courses = Courses::new(&land, &land.heights, sea)?;
        let share = (land.frame.cell_size / size) as f32;
        let mut drained = Grid::level_at(land.frame.width, land.frame.height, share * share)?;
        courses.gather(&mut drained);
        let mut ruggedness = land.slope(RUGGEDNESS_BLUR)?;
        ruggedness.map(|slope| lanes::clamp(slope - LEVEL, 0.0, MOST_RUGGED));
        let uneven = land.noise(stream(self.seed, 0), 2.0 * size, 2)?;
        let streams = Streams { land, courses, drained, ruggedness, uneven, size: size as f32, sea };
        context.progress.reach(1, 3).await;

        let mut surface = streams.floodplains(self.floodplains)?;
        streams.add_fans(&mut surface, self.amount)?;
        streams.silt_up(&mut surface)?;
        // A cone that spills over a brink would stand there as a dome.
        let deepest = DEEPEST * streams.size * self.amount.max(self.floodplains);
        let mut highest = blurred(&streams.land.heights, FLOOD_BLUR)?;
        let slope = streams.land.slope(FLOOD_BLUR)?;
        highest.update(|column, row, ground| {
            let holding = 1.0 - lanes::ease((slope.lanes(column, row) - HOLDING[0]) / (HOLDING[1] - HOLDING[0]));
            // It ends a little beneath steep ground, which the blur has lifted in each hollow.
            ground + streams.ruggedness.lanes(column, row) * (1.1 * holding - 0.1) * deepest
        });
        surface.zip(&highest, lanes::min);
        blur(&mut surface, 0.6)?;
        context.progress.reach(2, 3).await;
        let mut depth = resample::cubic(&surface, own.width, own.height)?;
        let ruggedness = resample::linear(&streams.ruggedness, own.width, own.height)?;
        let toe = TOE * streams.size;
        depth.update(|column, row, surface| {
            let ground = terrain.heights.lanes(column, row);
            let ruggedness = ruggedness.lanes(column, row);
            let share = lanes::ease((ground - sea) / toe) * lanes::ease(ruggedness / LEVEL);
            soft_depth(surface - ground, ruggedness * toe + 1e-20) * share
        });
        terrain.heights.add(&depth);
        leave(terrain, Channel::ALLUVIUM, depth)
    }
}

impl Streams {
    /// How large a stream's forms are, against those of one that drains a fan's square.
    fn bulk(&self, cell: usize) -> f32 {
        self.drained.values[cell].min(LARGEST).sqrt().sqrt()
    }

    /// The level that the rivers fill to, carried out to all the ground that drains to them.
    fn floodplains(&self, amount: f32) -> Result<Grid> {
        let Self { courses, land, .. } = self;
        let mut beds = land.heights.try_clone()?;
        beds.map(|height| lanes::max(height, splat(self.sea)));
        let mut surface = beds.try_clone()?;
        for cell in courses.order.iter().map(|&cell| cell as usize) {
            let below = courses.below[cell] as usize;
            let ruggedness = self.ruggedness.values[cell];
            let rise = ruggedness * courses.distance(cell, below);
            if self.drained.values[cell] < RIVER {
                surface.values[cell] = surface.values[below] + CROSS_GRADE * rise;
                continue;
            }
            let ground = land.heights.values[cell];
            let bulk = self.bulk(cell);
            let load = FLOOD_DEPTH * amount * self.size * ruggedness * bulk * (1.0 + 0.4 * self.uneven.values[cell]);
            // A river that leaves the map has its floodplain there too.
            if courses.is_outlet(below) && land.heights.values[below] > self.sea {
                beds.values[below] = land.heights.values[below] + load;
                surface.values[below] = beds.values[below];
            }
            let climb = RIVER_GRADE * rise / bulk;
            let bed = (beds.values[below] + climb).min(ground + load).max(beds.values[below] + LEAST_GRADE * rise);
            beds.values[cell] = bed.max(ground);
            surface.values[cell] = if bed > ground { bed } else { surface.values[below] + climb };
        }
        surface.zip(&land.heights, |surface, ground| lanes::max(surface, ground - BURIED * self.size));
        blur(&mut surface, FLOOD_BLUR)?;
        // The blur lifts it out of the ground at the foot of a cliff, where no river has been.
        let [level, steep] = HILLSIDE;
        surface.zip(&blurred_slope(&surface, land.frame.cell_size, 1.0)?, |surface, slope| {
            surface - lanes::ease((slope - level) / (steep - level)) * (BURIED * self.size)
        });
        Ok(surface)
    }

    /// Fills the hollows that are left, and those that a fan or a floodplain has dammed.
    fn silt_up(&self, surface: &mut Grid) -> Result<()> {
        let mut top = surface.try_clone()?;
        top.zip(&self.land.heights, lanes::max);
        let rise = SILT_GRADE * self.land.cell_size();
        let (_, filled) = flood(&top, &drainage::land(&top, self.sea)?, rise)?;
        lanes::update(&mut surface.values, |at, surface| {
            let filled = lanes::load(&filled, at);
            filled.simd_gt(lanes::load(&top.values, at)).select(filled, surface)
        });
        Ok(())
    }

    /// Spans each break in a stream's slope with a cone, whose tip lies on the stream's bed.
    fn add_fans(&self, surface: &mut Grid, amount: f32) -> Result<()> {
        let Self { courses, land, .. } = self;
        let mut floor = surface.try_clone()?;
        floor.zip(&land.heights, |surface, ground| lanes::max(lanes::max(surface, ground), splat(self.sea)));
        for cell in courses.order.iter().map(|&cell| cell as usize) {
            if !(BROOK..4.0 * RIVER).contains(&self.drained.values[cell]) {
                continue;
            }
            let bulk = self.bulk(cell);
            let steps = (self.size * bulk * (1.0 + 0.3 * self.uneven.values[cell]) / (1.2 * land.cell_size())) as usize;
            let mut course = courses.downstream(cell).step_by((steps / 2).max(1)).skip(1);
            let [middle, toe, past] = [(); 3].map(|()| course.next().unwrap_or(cell));
            let length = courses.distance(cell, toe);
            let apex = floor.values[cell];
            let fall = apex - floor.values[toe];
            let steepest = FAN_GRADE * amount * self.ruggedness.values[cell] / bulk;
            let hollow = apex - floor.values[middle] - fall * courses.distance(cell, middle) / length;
            let runs_out = floor.values[toe] - floor.values[past] < 0.4 * fall;
            if !(runs_out && fall > 0.0 && fall < steepest * length && hollow > LEAST_SAG * fall) {
                continue;
            }
            around(surface, land.frame, courses.place(cell), 2.0 * length, |squared, surface| {
                let out = squared.sqrt() / length;
                let within = lanes::min(out, f32x4::ONE);
                let beyond = out - within;
                let drop = within * (1.0 + SAG * (1.0 - within)) + beyond * (1.0 - SAG + beyond);
                lanes::max(surface, apex - drop * fall)
            });
        }
        Ok(())
    }
}
