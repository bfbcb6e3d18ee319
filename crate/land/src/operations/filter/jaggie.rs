//! `jaggie`: grain.

use crate::field::random::{along_row, stream};
use crate::operations::prelude::*;

parameters! {
    /// Adds grain: a random nudge to every sample.
    pub struct Jaggie {
        /// Another number gives other grain.
        seed: u32 = Parameter::seed(),
        /// The largest nudge, up or down.
        amplitude: f32 = Parameter::distance(Cells(0.2), 0.005),
    }
}

impl Operation for Jaggie {
    const CATEGORY: Category = Category::Filter;
    const COUNTS_CELLS: bool = true;

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        let seed = stream(self.seed, 0);
        terrain.heights.update(|column, row, height| height + along_row(column, row, seed) * self.amplitude);
        Ok(())
    }
}
