//! `glaciers`: a trough swept along each line of ice flow. Its head is a cirque, and what stands between two, an arête.

use super::courses::{Courses, around};
use super::working::WorkingGrid;
use super::{leave, soft_depth};
use crate::field::gaussian::{blur, blurred};
use crate::field::random::stream;
use crate::field::{Channel, resample};
use crate::operations::erode::rivers::plains;
use crate::operations::prelude::*;

// Lengths are in cirque widths, and amounts of ice in snowfields of that size, unless they say otherwise.

const CIRQUE_CELLS: f64 = 14.0;
const MOST_CIRQUES: f64 = 64.0;
/// Ice overrides shapes smaller than this many cells, and is led by bumps of this height for each unit of slope.
const OVERRIDING: f64 = 1.5;
const BUMPS: f32 = 0.07;
/// Snowfall rises to its full amount over this height about the snow line. Far below, ice melts at this share of it.
const SNOW_ZONE: f32 = 0.7;
const MELT: f32 = 0.3;
/// The least ice that carves, and the most that counts.
const LEAST_ICE: f32 = 0.22;
const MOST_ICE: f32 = 16.0;
/// Ice runs on over the sea floor down to this depth.
const GROUNDED: f32 = 0.2;
/// Of a glacier of size 1: its depth, half its width, and the most that its floor climbs for each metre.
const DEPTH: f32 = 0.05;
const HALF_WIDTH: f32 = 0.45;
const CLIMB: f32 = 0.22;
/// To hold that climb a floor may sink to so many times its depth. Then it steps up, and so side valleys hang.
const DEEPEST: f32 = 3.5;
/// On land a floor always climbs this much for each metre, so that it drains.
const LEAST_CLIMB: f32 = 0.005;
/// In half widths: the level part of the smallest trough and of the largest, and the curve from there into its wall.
const FLOORS: [f32; 2] = [0.05, 0.52];
const CURVE: f32 = 0.3;
/// A wall's rise for each metre.
const WALL: f32 = 0.76;
/// In half widths: from here a wall steepens out of the ground, and by here it has left it.
const SHOULDER: f32 = 1.5;
const RIM: f32 = 2.2;
/// How far the walls are pushed about.
const BENDING: f32 = 0.08;
/// The depth over which a trough's edge is rounded.
const EDGE: f32 = 0.03;
const CELLS_A_STEP: usize = 1 << 12;

parameters! {
    /// Carves the land as ice does: troughs with level floors, hanging side valleys, cirques and sharp ridges.
    pub struct Glaciers {
        /// Another number puts the cirques and steps elsewhere.
        seed: u32 = Parameter::seed(),
        /// Ice gathers above this height, and melts below it. Lower gives longer glaciers.
        snow_line: Option<f32> = Parameter::height(Fixed(0.0)).automatic("a third of the way up the land"),
        /// About the width of a cirque, held to at least 1/64 of the extent. The main troughs are twice as wide.
        width: f64 = Parameter::length(Extent(0.07), 0.2),
        /// Higher cuts deeper.
        amount: f32 = Parameter::number(1.0, 0.0, 6.0).slider(0.0, 3.0),
        /// No trough is cut below this height.
        floor: Option<f32> = Parameter::height(Fixed(0.0)).automatic("the plain that the land stands on, or none").advanced(),
        /// Troughs go on beneath this height, as fjords.
        sea_level: Option<f32> = Parameter::height(Fixed(0.0)).automatic("the project's, or no sea").advanced(),
    }
}

/// The ice of a map, on the working grid.
struct Ice<'a> {
    glaciers: &'a Glaciers,
    land: WorkingGrid,
    width: f32,
    sea: f32,
    floor: f32,
}

impl Operation for Glaciers {
    const CATEGORY: Category = Category::Landform;

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let own = terrain.frame();
        if self.amount == 0.0 || terrain.heights.level().is_some() {
            return leave(terrain, Channel::ICE, Grid::new(2, 2)?);
        }
        let width = self.width.clamp(own.extent() / MOST_CIRQUES, 2.0 * own.extent());
        let land = WorkingGrid::new(terrain, context, width / CIRQUE_CELLS)?;
        let sea = self.sea_level.or(context.sea_level).unwrap_or(f32::MIN);
        let plain = || plains::find(&terrain.heights).into_iter().find(|&plain| plain >= sea);
        let floor = self.floor.or_else(plain).unwrap_or(f32::MIN);
        let ice = Ice { glaciers: self, land, width: width as f32, sea, floor };
        let troughs = ice.bent(ice.troughs(context).await?)?;
        let mut depth = resample::cubic(&troughs, own.width, own.height)?;
        let edge = splat(EDGE * ice.width);
        depth.zip(&terrain.heights, |trough, ground| soft_depth(ground - lanes::max(trough, splat(floor)), edge));
        terrain.heights.zip(&depth, |height, depth| height - depth);
        leave(terrain, Channel::ICE, depth)
    }
}

impl Ice<'_> {
    fn noise(&self, index: u32, widths: f32, octaves: u32) -> Result<Grid> {
        self.land.noise(stream(self.glaciers.seed, index), f64::from(widths * self.width), octaves)
    }

    /// Where the ice runs, and how much of it.
    fn flow(&self) -> Result<(Courses, Grid)> {
        let Self { land, width, sea, .. } = self;
        let [lowest, highest] = land.heights.range().map(|height| height.max(*sea));
        let snow_line = self.glaciers.snow_line.unwrap_or(lowest + (highest - lowest) / 3.0);
        let mut surface = self.noise(0, 0.9, 3)?;
        surface.zip(&land.slope(2.0 * OVERRIDING)?, |bump, slope| bump * slope * (BUMPS * width));
        surface.add(&blurred(&land.heights, OVERRIDING)?);
        let courses = Courses::new(land, &surface, sea - GROUNDED * width)?;
        let side = land.cell_size() / width;
        surface.map(|height| {
            let snowfall = lanes::ease((height - snow_line) / (SNOW_ZONE * width) + 0.5);
            (snowfall * (1.0 + MELT) - MELT) * (side * side)
        });
        courses.gather(&mut surface);
        Ok((courses, surface))
    }

    /// The floor of each glacier's trough, for the `icy` cells in their order. Elsewhere it is the ground.
    fn beds(&self, courses: &Courses, icy: &[usize], sizes: &Grid, hardness: &Grid) -> Result<Grid> {
        let ground = &self.land.heights.values;
        let depth = |cell: usize| {
            DEPTH * self.width * self.glaciers.amount * sizes.values[cell] * (1.0 + 0.4 * hardness.values[cell])
        };
        let deepest = |cell: usize| (ground[cell] - DEEPEST * depth(cell)).max(self.floor);
        let mut beds = self.land.heights.try_clone()?;
        for &cell in icy {
            let below = courses.below[cell] as usize;
            let size = sizes.values[cell];
            let climb = CLIMB * (1.0 + 0.9 * hardness.values[cell]).max(0.1) / (size * size).max(1.0);
            let highest = beds.values[below] + climb * courses.distance(cell, below);
            // Only a trough that is open to the sea may lie beneath it.
            let lowest = if beds.values[below] > self.sea { self.sea.next_up() } else { f32::MIN };
            beds.values[cell] = (ground[cell] - depth(cell)).min(highest).max(deepest(cell)).max(lowest);
        }
        // Ice cuts through what would dam it. Raising the floor behind a dam would carry an edit far up the valley.
        for &cell in icy.iter().rev() {
            let below = courses.below[cell] as usize;
            let draining = beds.values[cell] - LEAST_CLIMB * courses.distance(cell, below);
            beds.values[below] = beds.values[below].min(draining.max(deepest(below)).max(self.sea));
        }
        Ok(beds)
    }

    /// The lowest of all troughs at each place, or a little above the ground.
    async fn troughs(&self, context: &Context<'_>) -> Result<Grid> {
        let Self { land, width, .. } = self;
        let (courses, mut sizes) = self.flow()?;
        let cells = courses.order.iter().map(|&cell| cell as usize);
        let icy = Vec::from_iter(cells.filter(|&cell| sizes.values[cell] >= LEAST_ICE));
        sizes.map(|flux| lanes::clamp(flux, 0.0, MOST_ICE).sqrt().sqrt());
        let hardness = self.noise(1, 2.6, 2)?;
        let beds = self.beds(&courses, &icy, &sizes, &hardness)?;
        let mut troughs = land.heights.try_clone()?;
        troughs.map(|height| height + 3.0 * EDGE * width);
        for (index, cells) in icy.chunks(CELLS_A_STEP).enumerate() {
            for &cell in cells {
                let uneven = hardness.values[cell];
                let bed = beds.values[cell];
                let half_width = HALF_WIDTH * width * sizes.values[cell].max(0.8) * (1.0 + 0.15 * uneven);
                let rise = WALL * (1.0 - 0.25 * uneven) * half_width;
                let floor = FLOORS[0] + (FLOORS[1] - FLOORS[0]) * (sizes.values[cell] - 1.0).max(0.0);
                around(&mut troughs, land.frame, courses.place(cell), RIM * half_width, |squared, trough| {
                    lanes::min(trough, bed + cross_section(squared.sqrt() / half_width, floor) * rise)
                });
            }
            context.progress.reach((index + 1) * CELLS_A_STEP, icy.len()).await;
        }
        Ok(troughs)
    }

    /// Real walls are not as plain as their formula.
    fn bent(&self, mut troughs: Grid) -> Result<Grid> {
        let east = self.noise(2, 1.6, 2)?;
        let south = self.noise(3, 1.6, 2)?;
        let push = BENDING * self.width / self.land.cell_size();
        blur(&mut troughs, 0.9)?;
        Grid::from_lanes(troughs.width, troughs.height, |column, row| {
            let x = lanes::counting(column) + east.lanes(column, row) * push;
            troughs.cubic(x, row as f32 + south.lanes(column, row) * push)
        })
    }
}

/// A trough's height so many half widths `out`: a floor, a curve, and a wall that rises 1 for each.
#[inline(always)]
fn cross_section(out: f32x4, floor: f32) -> f32x4 {
    let beyond = lanes::max(out - SHOULDER, f32x4::ZERO);
    0.03 * out + soft_depth(out - floor, splat(CURVE)) + 4.0 * beyond * beyond
}
