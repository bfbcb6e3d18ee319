//! `terrace`: benches and cliffs.

use crate::operations::prelude::*;

parameters! {
    /// Cuts slopes into benches and cliffs, as level beds of hard rock do.
    pub struct Terrace {
        /// The height from one bench to the next.
        step: f32 = Parameter::length(Extent(0.025), 0.1),
        /// Higher makes benches wider and cliffs steeper. Zero changes nothing.
        sharpness: f32 = Parameter::share(0.6),
        /// The height of one of the benches.
        offset: f32 = Parameter::height(Fixed(0.0)).advanced(),
    }
}

impl Operation for Terrace {
    const CATEGORY: Category = Category::Filter;
    const SPREADS: bool = true;

    fn reach(&self, _: Frame) -> Reach {
        Reach::Point
    }

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        // The share of each step that the cliff takes, and the slope that the bench gives up.
        let cliff = (1.0 - self.sharpness).max(1e-4);
        let levelling = (2.0 * self.sharpness).min(1.0);
        terrain.heights.map(|height| {
            let steps = (height - self.offset) / self.step;
            let within = steps - steps.floor();
            height + (lanes::ease((within - 0.5) * (1.0 / cliff) + 0.5) - within) * (levelling * self.step)
        });
        Ok(())
    }
}
