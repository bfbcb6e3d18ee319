//! `lift`: the same land, higher or lower.

use crate::operations::prelude::*;

parameters! {
    /// Raises or lowers all of the land, and keeps its shape.
    pub struct Lift {
        /// How far it rises. Below zero it sinks.
        height: f32 = Parameter::height(Extent(0.02)),
    }
}

impl Operation for Lift {
    const CATEGORY: Category = Category::Filter;
    const SPREADS: bool = true;

    fn reach(&self, _: Frame) -> Reach {
        Reach::Point
    }

    fn cost(&self, frame: Frame) -> f64 {
        frame.whole().work()
    }

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        terrain.heights.map(|height| height + self.height);
        Ok(())
    }
}
