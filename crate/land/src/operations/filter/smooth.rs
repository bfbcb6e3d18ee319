//! `smooth`: halfway to the mean of the neighbors.

use super::roughen_smooth::toward_neighbors;
use crate::operations::prelude::*;

parameters! {
    /// Takes the edge off: each pass moves every sample halfway to the mean of its eight neighbors.
    pub struct Smooth {
        /// More passes smooth wider features. For many, `blur` is faster.
        passes: usize = Parameter::count(1, 0, 1000).slider(1.0, 20.0),
    }
}

impl Operation for Smooth {
    const CATEGORY: Category = Category::Filter;
    const SPREADS: bool = true;
    const COUNTS_CELLS: bool = true;

    fn reach(&self, frame: Frame) -> Reach {
        Reach::Distance(self.passes as f64 * frame.cell_size)
    }

    fn cost(&self, frame: Frame) -> f64 {
        1.2 * self.passes as f64 * frame.whole().work()
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        for pass in 0..self.passes {
            toward_neighbors(&mut terrain.heights, |height, mean| (height + mean) * 0.5);
            context.progress.reach(pass + 1, self.passes).await;
        }
        Ok(())
    }
}
