//! `faults`: ground raised on one side of many random lines.

use rand::RngExt;

use crate::field::random::sequence;
use crate::operations::prelude::*;

/// Many sheer steps would look like scratches. So each fault adds this share of the extent to the softness, up to a limit.
const SOFTNESS_A_FAULT: f64 = 1e-5;
const SOFTEST: f64 = 0.007;
const ROWS_BETWEEN_PAUSES: usize = 128;

parameters! {
    /// Broken plateaus and scarps: each fault raises one side of a random line. The lowest ground lies at zero.
    pub struct Faults {
        /// Another number gives other land.
        seed: u32 = Parameter::seed(),
        /// More faults hide their straight lines in rough ground.
        count: usize = Parameter::count(3000, 1, 100_000).slider(1.0, 10_000.0),
        /// How far the first fault raises its side.
        first_step: f64 = Parameter::distance(Extent(0.003), 0.02).upward(),
        /// How far the last one does.
        last_step: f64 = Parameter::distance(Extent(0.0004), 0.02).upward(),
        /// How far each scarp is worn back into a slope. Zero leaves sheer steps.
        softness: Option<f64> = Parameter::distance(Fixed(0.0), 0.03).automatic("grows with count, up to 0.007 × extent"),
    }
}

/// A line, as the column at which it crosses row 0 and its shift for each row.
struct Fault {
    column: f64,
    lean: f64,
    /// The rise on crossing it eastward, and the height west of it.
    step: f64,
    west: f64,
}

impl Operation for Faults {
    const CATEGORY: Category = Category::Generate;
    const SOURCE: Option<&str> = Some("Krten, Generating Realistic Terrain (1994)");

    fn cost(&self, frame: Frame) -> f64 {
        3.0 * self.count as f64 * frame.height as f64 + 10.0 * frame.whole().work()
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let frame = terrain.frame();
        let faults = self.faults(frame);
        let west: f64 = faults.iter().map(|fault| fault.west).sum();
        // Each fault is one step in a row, so a running sum costs faults plus cells, not faults times cells.
        let mut steps = vec![0.0; frame.width + 1];
        let mut land = Grid::new(frame.width, frame.height)?;
        for row in 0..frame.height {
            steps.fill(0.0);
            for fault in &faults {
                let first_east = (fault.column + fault.lean * row as f64 + 1.0) as i32;
                steps[first_east.clamp(0, frame.width as i32) as usize] += fault.step;
            }
            let mut height = west;
            for (sample, step) in land.row_mut(row).iter_mut().zip(&steps) {
                height += step;
                *sample = height as f32;
            }
            if (row + 1).is_multiple_of(ROWS_BETWEEN_PAUSES) {
                context.progress.reach(row, frame.height).await;
            }
        }
        let usual = (self.count as f64 * SOFTNESS_A_FAULT).min(SOFTEST) * frame.extent();
        let softness = self.softness.unwrap_or(usual);
        crate::field::gaussian::blur(&mut land, softness / frame.cell_size)?;
        let [lowest, _] = land.range();
        terrain.heights.zip(&land, |_, height| lanes::min(height - lowest, splat(crate::field::HEIGHT_LIMIT)));
        Ok(())
    }
}

impl Faults {
    fn faults(&self, frame: Frame) -> Vec<Fault> {
        let mut random = sequence(self.seed);
        let fault = |index: usize| {
            let [column, row] = [frame.width, frame.height].map(|side| random.random::<f64>() * (side - 1) as f64);
            let (sine, cosine) = libm::sincos(random.random::<f64>() * std::f64::consts::TAU);
            let rise =
                self.first_step + (self.last_step - self.first_step) * index as f64 / (self.count - 1).max(1) as f64;
            let lean = (-sine / cosine).clamp(-1e9, 1e9);
            let (step, west) = if cosine > 0.0 { (rise, 0.0) } else { (-rise, rise) };
            Fault { column: column - lean * row, lean, step, west }
        };
        (0..self.count).map(fault).collect()
    }
}
