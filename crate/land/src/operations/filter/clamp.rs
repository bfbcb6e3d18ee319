//! `clamp`: a floor and a ceiling.

use super::check_order;
use crate::operations::prelude::*;

parameters! {
    /// Cuts off the land below a floor and above a ceiling, leaving level plains and tables.
    pub struct Clamp {
        /// The floor.
        min: Option<f32> = Parameter::height(Fixed(0.0)).automatic("no floor, or with no ceiling either, a third of the way up"),
        /// The ceiling.
        max: Option<f32> = Parameter::height(Fixed(0.0)).automatic("no ceiling"),
    }
}

impl Operation for Clamp {
    const CATEGORY: Category = Category::Filter;
    const SPREADS: bool = true;

    fn check(&self, _: Frame) -> Result<()> {
        check_order(["min", "max"], self.min, self.max)
    }

    fn reach(&self, _: Frame) -> Reach {
        if self.min.is_some() || self.max.is_some() { Reach::Point } else { Reach::Map }
    }

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        let third = || {
            let [low, high] = terrain.heights.range();
            low + (high - low) / 3.0
        };
        let floor = self.min.unwrap_or_else(|| if self.max.is_some() { f32::MIN } else { third() });
        terrain.heights.map(|height| lanes::clamp(height, floor, self.max.unwrap_or(f32::MAX)));
        Ok(())
    }
}
