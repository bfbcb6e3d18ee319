//! `normalize`: a new range of heights.

use super::check_order;
use crate::operations::prelude::*;
use crate::operations::zoom::Zoom;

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

    /// Detail that passes the overview's range is cut off.
    fn zoom(&self, overview: &Terrain, _: &Context) -> Result<Option<Zoom>> {
        let Self { min, max } = *self;
        let range = overview.heights.range();
        Zoom::redraws(move |terrain, _| {
            terrain.heights.map(|height| lanes::max(height, splat(range[0])));
            rescale_from(&mut terrain.heights, range, min, max);
            Ok(())
        })
    }

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        rescale(&mut terrain.heights, self.min, self.max);
        Ok(())
    }
}

/// The lowest value becomes exactly `min`, and the highest exactly `max`.
pub fn rescale(grid: &mut Grid, min: f32, max: f32) {
    rescale_from(grid, grid.range(), min, max);
}

fn rescale_from(grid: &mut Grid, [low, high]: [f32; 2], min: f32, max: f32) {
    let span = if high > low { high - low } else { 1.0 };
    grid.map(|value| lanes::min(lanes::mix(splat(min), splat(max), (value - low) / span), splat(max)));
}
