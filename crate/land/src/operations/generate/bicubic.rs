//! `bicubic`: lattices of random heights under smooth curves.

use crate::field::random::{along_row, stream};
use crate::field::resample::cubic_taps;
use crate::field::separable::{Border, Filter};
use crate::operations::filter::{check_order, normalize::rescale};
use crate::operations::prelude::*;

parameters! {
    /// Smooth, rolling land, from a few lattices of random heights.
    pub struct Bicubic {
        /// Another number gives other land.
        seed: u32 = Parameter::seed(),
        /// The lattices to sum. Octave o has lacunarity^(o − 1) intervals; one finer than two cells is skipped.
        octaves: Vec<u32> = Parameter::count(1, 1, 16).list(1, 16).default([1, 2, 3].into()),
        /// How many times finer each octave is than the one before.
        lacunarity: f64 = Parameter::number(3.0, 1.0, 16.0).slider(1.5, 6.0),
        /// Each octave's amplitude against the one before. Higher is bumpier.
        persistence: f64 = Parameter::share(0.5),
        /// The lowest height.
        min: f32 = Parameter::height(Fixed(0.0)),
        /// The highest height.
        max: f32 = Parameter::height(Extent(0.12)),
    }
}

impl Operation for Bicubic {
    const CATEGORY: Category = Category::Generate;
    const SOURCE: Option<&str> = Some("Catmull and Rom, A Class of Local Interpolating Splines (1974)");

    fn check(&self, _: Frame) -> Result<()> {
        check_order(["min", "max"], Some(self.min), Some(self.max))
    }

    fn cost(&self, frame: Frame) -> f64 {
        2.0 * self.octaves.len() as f64 * frame.whole().work()
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let frame = terrain.frame();
        let mut sum = Grid::new(frame.width, frame.height)?;
        let mut line = vec![0.0; frame.width];
        for (index, &octave) in self.octaves.iter().enumerate() {
            let power = f64::from(octave - 1);
            let intervals = libm::pow(self.lacunarity, power).round();
            // One interval is the map itself, however few cells that is.
            if intervals > 1.0 && 2.0 * intervals > (frame.size() - 1) as f64 {
                continue;
            }
            let side = intervals as usize + 1;
            let seed = stream(self.seed, octave);
            let amplitude = libm::pow(self.persistence, power) as f32;
            let lattice = Grid::from_lanes(side, side, |column, row| along_row(column, row, seed) * amplitude)?;
            let [across, down] = [frame.width, frame.height].map(|samples| cubic_taps(side, samples, Border::Repeat));
            let mut filter = Filter::new(&lattice, &across, &down)?;
            for (row, sums) in sum.rows_mut().enumerate() {
                filter.row(row, &lattice, &mut line);
                lanes::update(sums, |at, sum| sum + lanes::load(&line, at));
            }
            context.progress.reach(index + 1, self.octaves.len()).await;
        }
        rescale(&mut sum, self.min, self.max);
        terrain.heights.paste(&sum, 0, 0);
        Ok(())
    }
}
