//! `loess`: random heights, filled in and smoothed by local regression.

use crate::field::curves::loess_weights;
use crate::field::random::{along_row, stream};
use crate::field::separable::{Border, Taps, filter_in_place, filtered};
use crate::operations::filter::{check_order, normalize::rescale};
use crate::operations::prelude::*;

/// The first lattice's intervals along the longer side.
const FIRST_INTERVALS: f64 = 8.0;
/// The points in a fit at a span of 0 and of 1.
const POINTS: [f64; 2] = [5.0, 16.0];
/// Each doubling's randomness against the one before.
const DECAY: f32 = 0.44;

parameters! {
    /// Soft, weathered land: random heights joined by local regression at ever finer spacing.
    pub struct Loess {
        /// Another number gives other land.
        seed: u32 = Parameter::seed(),
        /// How far each fit looks, from 5 known points at 0 to 16 at 1. Higher is smoother.
        span: f64 = Parameter::share(0.25),
        /// Rounds of smoothing along rows, columns and diagonals at the end.
        passes: usize = Parameter::count(1, 0, 20).slider(0.0, 5.0),
        /// The lowest height.
        min: f32 = Parameter::height(Fixed(0.0)),
        /// The highest height.
        max: f32 = Parameter::height(Extent(0.16)),
    }
}

impl Operation for Loess {
    const CATEGORY: Category = Category::Generate;
    const SOURCE: Option<&str> =
        Some("Cleveland, Robust Locally Weighted Regression and Smoothing Scatterplots (1979)");

    fn check(&self, _: Frame) -> Result<()> {
        check_order(["min", "max"], Some(self.min), Some(self.max))
    }

    fn cost(&self, frame: Frame) -> f64 {
        20.0 * (self.passes + 1) as f64 * frame.whole().work()
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let frame = terrain.frame();
        let mut land = Grid::new(frame.width, frame.height)?;
        super::spread(&self.lattice(frame)?, &mut land)?;
        let (across, down) = (self.fit(frame.width, 1), self.fit(frame.height, 1));
        for pass in 0..self.passes {
            filter_in_place(&mut land, &across, &down)?;
            land = self.along_diagonals(&self.along_diagonals(&land, 1)?, -1)?;
            context.progress.reach(pass + 1, self.passes).await;
        }
        rescale(&mut land, self.min, self.max);
        terrain.heights.paste(&land, 0, 0);
        Ok(())
    }
}

impl Loess {
    fn points(&self) -> usize {
        (POINTS[0] + self.span * (POINTS[1] - POINTS[0])).round() as usize
    }

    /// Fits a line of `known` samples at `density` places in each interval.
    fn fit(&self, known: usize, density: usize) -> Taps {
        let xs: Vec<_> = (0..known).map(|index| index as f64).collect();
        Taps::new(known, (known - 1) * density + 1, Border::Repeat, |output| {
            let (first, weights) = loess_weights(&xs, output as f64 / density as f64, self.points());
            (first as isize, weights)
        })
    }

    fn lattice(&self, frame: Frame) -> Result<Grid> {
        // Intervals are near square, and at least one spans the shorter side.
        let sides = frame.far_corner();
        let spacing = (frame.extent() / FIRST_INTERVALS).min(sides[0].min(sides[1]));
        let [width, height] = sides.map(|side| (side / spacing).round() as usize + 1);
        let mut lattice = Grid::new(width, height)?;
        let mut reach = 1.0;
        for level in 0.. {
            let seed = stream(self.seed, level);
            lattice.update(|column, row, height| height + along_row(column, row, seed) * reach);
            // The last doubling adds nothing: randomness in single cells would be grain, not land.
            if lattice.width >= frame.width && lattice.height >= frame.height {
                break;
            }
            lattice = filtered(&lattice, &self.fit(lattice.width, 2), &self.fit(lattice.height, 2))?;
            if 2 * lattice.width > frame.width + 1 && 2 * lattice.height > frame.height + 1 {
                break;
            }
            reach *= DECAY;
        }
        Ok(lattice)
    }

    /// On even spacing a fit is a fixed filter. Within its reach of a border, samples stay as they are.
    fn along_diagonals(&self, land: &Grid, lean: isize) -> Result<Grid> {
        let xs: Vec<_> = (-16..=16).map(f64::from).collect();
        let weights = loess_weights(&xs, 0.0, self.points()).1;
        let weights: Vec<_> = weights[1..weights.len() - 1].iter().map(|&weight| weight as f32).collect();
        let reach = weights.len() / 2;
        let fit = |row: usize, line: &mut [f32]| {
            line.copy_from_slice(land.row(row));
            if row < reach || row + reach >= land.height || land.width <= 2 * reach {
                return;
            }
            let inner = &mut line[reach..land.width - reach];
            inner.fill(0.0);
            for (tap, &weight) in weights.iter().enumerate() {
                let first = reach.wrapping_add_signed(lean * (tap as isize - reach as isize));
                let source = &land.row(row + tap - reach)[first..];
                lanes::update(inner, |at, sum| sum + lanes::load(source, at) * weight);
            }
        };
        Grid::from_bands(land.width, land.height, &|_| Ok(Box::new(fit)))
    }
}
