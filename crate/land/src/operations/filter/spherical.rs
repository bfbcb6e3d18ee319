//! `spherical`: ready for a globe.

use crate::operations::prelude::*;

parameters! {
    /// Prepares the map for wrapping on a globe: each pole becomes one height, and the east border meets the west.
    pub struct Spherical {
        /// The share of each row's eastern half that is blended into the west, even at the equator.
        offset: f64 = Parameter::share(0.25),
    }
}

impl Operation for Spherical {
    const CATEGORY: Category = Category::Filter;

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        let Frame { width, height, .. } = terrain.frame();
        let half = width as f64 / 2.0;
        terrain.heights.each_row_of(terrain.heights.whole(), &|row, line| {
            let latitude = 2.0 * row as f64 / (height - 1) as f64 - 1.0;
            let girth = (1.0 - latitude * latitude).sqrt();
            let old = Grid { width, height: 2, values: line.repeat(2) };
            let middle = splat(half as f32);
            let scale = splat(girth as f32);
            lanes::update(
                line,
                #[inline(always)]
                |column, _| old.linear((lanes::counting(column) - middle) * scale + middle, f32x4::ZERO),
            );
            let blended = ((half * (1.0 - girth * (1.0 - self.offset))) as usize).max(1);
            for column in 0..blended {
                let west = line[column];
                let east = &mut line[width - 1 - column];
                *east = west + (*east - west) * (column as f32 / blended as f32);
            }
        });
        Ok(())
    }
}
