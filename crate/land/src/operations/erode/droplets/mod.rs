//! `droplets`: rain, one drop at a time.

mod kernel;
mod rain;
mod rounds;

use std::ops::Range;

use self::kernel::Kernel;
use self::rain::{HeightBand, Rain};
use self::rounds::Rounds;
use crate::field::lanes::LANES;
use crate::field::parallel;
use crate::field::random::{along_row, stream};
use crate::operations::prelude::*;

/// Drops start tile by tile, so that the ground under them stays in the cache.
const TILE: usize = 64;
/// Drops for each sample in one round over the tiles. More would let the order of the tiles show.
const ROUND_DENSITY: f64 = 0.04;
const MAX_RADIUS_CELLS: f64 = 32.0;
/// The most work that one call may ask for.
const MOST_WORK: f64 = 3e10;

parameters! {
    /// Rains on the land: each drop cuts a little where it speeds up and silts where it slows, leaving gullies and fans.
    pub struct Droplets {
        /// Another number gives other rain.
        seed: u32 = Parameter::seed(),
        /// More drops cut deeper.
        count: Option<usize> = Parameter::count(0, 0, 100_000_000).slider(0.0, 2e6).automatic("one for every three samples"),
        /// How wide each drop cuts, up to 32 cells. Higher gives softer gullies.
        radius: f64 = Parameter::length(Cells(3.0), 0.01),
        /// The cells that a drop travels before it lays down its load.
        lifetime: usize = Parameter::count(30, 1, 1000).slider(5.0, 120.0),
        /// How much a drop can carry. Higher cuts deeper.
        capacity: f32 = Parameter::number(3.0, 0.0, 100.0).slider(0.0, 8.0),
        /// The share of its direction that a drop keeps. Higher gives straighter gullies.
        inertia: f32 = Parameter::share(0.25).advanced(),
        /// The share of its spare capacity that a drop fills in one step.
        erode_rate: f32 = Parameter::share(0.08).advanced(),
        /// The share of its excess load that a drop sheds in one step.
        deposit_rate: f32 = Parameter::share(0.05).advanced(),
        /// The share of its water that a drop loses in one step.
        evaporation: f32 = Parameter::share(0.05).advanced(),
    }
}

impl Operation for Droplets {
    const CATEGORY: Category = Category::Erode;
    const SOURCE: Option<&str> = Some("Beyer, Implementation of a Method for Hydraulic Erosion (2015)");
    const COUNTS_CELLS: bool = true;

    fn check(&self, frame: Frame) -> Result<()> {
        let cells = self.radius / frame.cell_size;
        if cells > MAX_RADIUS_CELLS {
            return Err(Error::invalid(
                "radius",
                format!("at most {MAX_RADIUS_CELLS} cells ({} m)", MAX_RADIUS_CELLS * frame.cell_size),
                self.radius,
            ));
        }
        super::check_work("count × lifetime × (radius in cells, at least 3)²", self.work(frame), MOST_WORK)
    }

    fn cost(&self, frame: Frame) -> f64 {
        2.0 * self.work(frame) + 10.0 * frame.whole().work()
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let frame = terrain.frame();
        let count = self.count(frame);
        let cells = (frame.width - 1) * (frame.height - 1);
        // Rows a power of two apart would all compete for one set of the cache, so they are padded.
        let stride = (frame.width.div_ceil(16) | 3) * 16;
        let mut heights = Grid::new(stride, frame.height)?;
        heights.paste(&terrain.heights, 0, 0);
        let mut passed = Grid::new((frame.width / 2).max(2), (frame.height / 2).max(2))?;
        let kernel = Kernel::new((self.radius / frame.cell_size) as f32);
        let floor = terrain.heights.range()[0];
        // A drop goes one cell in a step, but for rounding.
        let reach = (self.lifetime + kernel.rows() / 2 + 3).next_multiple_of(2);
        let rows = (frame.height - 1).div_ceil(TILE);
        let round_count = self.rounds(frame);
        let lag = 1 + (2 * reach).div_ceil(TILE);
        let mut rounds = Rounds::new(round_count, rows, lag);
        let mut done = 0;
        let passed_width = passed.width;
        let passed_height = passed.height;
        while done < round_count * rows {
            let turns = rounds.take(parallel::threads());
            let band = |row: usize| (row * TILE).saturating_sub(reach)..frame.height.min((row + 1) * TILE + reach);
            let bands: Vec<_> = turns.iter().map(|&(_, row)| band(row)).collect();
            let halves = bands.iter().map(|band| band.start / 2..band.end.div_ceil(2).min(passed_height));
            let parts = split(&mut heights, bands.iter().cloned()).into_iter().zip(split(&mut passed, halves));
            let mask = context.weights;
            parallel::each(parts.zip(&bands).zip(&turns), |(((values, passed), band), &(round, row))| {
                let mask = mask.map(|mask| &mask.values[band.start * frame.width..]);
                let mut rain = Rain {
                    droplets: self,
                    band: HeightBand { values, mask, width: frame.width, height: band.len(), stride },
                    top: band.start,
                    map_height: frame.height,
                    passed,
                    passed_width,
                    kernel: &kernel,
                    floor,
                    cell_size: frame.cell_size as f32,
                };
                self.cross(&mut rain, frame, round, row * TILE);
            });
            done += turns.len();
            context.progress.reach(done, round_count * rows).await;
        }
        let area_a_drop = (cells as f64 * frame.cell_size * frame.cell_size / count.max(1) as f64) as f32;
        passed.scale(area_a_drop / 2.0);
        super::commit(terrain, context, &heights.crop(frame.whole())?, Some(passed), None)
    }
}

impl Droplets {
    fn count(&self, frame: Frame) -> usize {
        self.count.unwrap_or(frame.width * frame.height / 3)
    }

    fn work(&self, frame: Frame) -> f64 {
        let cells = (self.radius / frame.cell_size).max(3.0);
        self.count(frame) as f64 * self.lifetime as f64 * cells * cells
    }

    fn rounds(&self, frame: Frame) -> usize {
        let cells = (frame.width - 1) * (frame.height - 1);
        (self.count(frame) as f64 / (ROUND_DENSITY * cells.max(TILE * TILE) as f64)).ceil() as usize
    }

    /// Rains one round's drops on the row of tiles that starts at row `top`.
    fn cross(&self, rain: &mut Rain, frame: Frame, round: usize, top: usize) {
        let across = frame.width - 1;
        let down = frame.height - 1;
        let seed = stream(self.seed, 0);
        let cells = (across * down) as f64;
        let height = TILE.min(down - top);
        let count = self.count(frame) as f64;
        let all = self.rounds(frame) as f64 * cells;
        // The drops that have fallen by the time that the round comes to a column.
        let fallen = |column: usize| {
            (count * ((round as f64 * cells + (top * across + column * height) as f64) / all)).round() as usize
        };
        for left in (0..across).step_by(TILE) {
            let width = TILE.min(across - left);
            let due = fallen(left + width);
            for first in (fallen(left)..due).step_by(LANES) {
                let place = |axis: usize, start: usize, length: usize| {
                    start as f32 + (along_row(first, axis, seed) + 1.0) * (0.5 * length as f32)
                };
                let alive = lanes::counting(0).simd_lt((due - first) as f32);
                rain.fall(place(0, left, width), place(1, top, height), alive);
            }
        }
    }
}

/// The values in each range of rows. The ranges go from north to south, and do not overlap.
fn split(grid: &mut Grid, ranges: impl Iterator<Item = Range<usize>>) -> Vec<&mut [f32]> {
    let width = grid.width;
    let mut rest = grid.values.as_mut_slice();
    let mut end = 0;
    let part = |rows: Range<usize>| {
        let taken = rest.split_off_mut(..(rows.end - end) * width).expect("rows of the grid");
        let skipped = rows.start - std::mem::replace(&mut end, rows.end);
        &mut taken[skipped * width..]
    };
    ranges.map(part).collect()
}
