//! `blur`: Gaussian.

use crate::field::gaussian;
use crate::operations::prelude::*;

parameters! {
    /// A Gaussian blur, with the borders extended. A wide one costs no more than a narrow one.
    pub struct Blur {
        /// Features smaller than about twice this fade away.
        sigma: f64 = Parameter::distance(Extent(0.005), 0.05),
    }
}

impl Operation for Blur {
    const CATEGORY: Category = Category::Filter;
    const SPREADS: bool = true;

    fn reach(&self, frame: Frame) -> Reach {
        Reach::Distance(gaussian::reach(self.sigma / frame.cell_size) * frame.cell_size)
    }

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        gaussian::blur(&mut terrain.heights, self.sigma / terrain.cell_size)
    }
}
