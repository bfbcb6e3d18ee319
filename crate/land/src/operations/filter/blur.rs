//! `blur`: Gaussian.

use crate::field::gaussian;
use crate::field::resample::Interpolation;
use crate::operations::prelude::*;
use crate::operations::zoom::{Zoom, covering};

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

    /// A tile blurs only what it has more than the overview, which needs no ground from far around.
    fn zoom(&self, overview: &Terrain, _: &Context) -> Result<Option<Zoom>> {
        let sigma = self.sigma;
        let before = covering(overview, overview.heights.try_clone()?);
        let after = covering(overview, gaussian::blurred(&overview.heights, sigma / overview.cell_size)?);
        Zoom::redraws(move |terrain, tile| {
            let mut detail = before.read(tile.raster, Interpolation::Cubic)?;
            detail.subtract_from(&terrain.heights);
            gaussian::blur(&mut detail, sigma / terrain.cell_size)?;
            detail.add(&after.read(tile.raster, Interpolation::Cubic)?);
            terrain.heights = detail;
            Ok(())
        })
    }

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        gaussian::blur(&mut terrain.heights, self.sigma / terrain.cell_size)
    }
}
