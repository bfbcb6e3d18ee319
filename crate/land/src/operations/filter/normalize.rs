//! `normalize`: a new range of heights.

use super::check_order;
use crate::operations::prelude::*;

parameters! {
    /// Stretches the heights to fill a range. A flat map lands on `min`.
    pub struct Normalize {
        /// The new lowest height.
        min: f32 = Parameter::height(Fixed(0.0)),
        /// The new highest height.
        max: f32 = Parameter::height(Extent(1.0 / 6.0)),
    }
}

impl Operation for Normalize {
    const CATEGORY: Category = Category::Filter;

    fn check(&self, _: Frame) -> Result<()> {
        check_order(["min", "max"], Some(self.min), Some(self.max))
    }

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        rescale(&mut terrain.heights, self.min, self.max);
        Ok(())
    }
}

/// The lowest value becomes exactly `min`, and the highest exactly `max`.
pub fn rescale(grid: &mut Grid, min: f32, max: f32) {
    let [low, high] = grid.range();
    let span = if high > low { high - low } else { 1.0 };
    grid.map(|value| lanes::min(lanes::mix(splat(min), splat(max), (value - low) / span), splat(max)));
}
