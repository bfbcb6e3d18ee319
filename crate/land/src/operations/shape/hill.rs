//! `hill`: a Gaussian mound or hollow.

use super::{Outline, eastings};
use crate::operations::prelude::*;

parameters! {
    /// Adds a bell-shaped hill, or digs a hollow.
    pub struct Hill {
        /// The center, east of the north-west corner.
        x: f64 = Parameter::east(0.5),
        /// The center, south of the north-west corner.
        y: f64 = Parameter::south(0.5),
        /// Nothing changes beyond this.
        radius: f64 = Parameter::length(ShortSide(0.35), 0.75),
        /// The rise at the center. A negative height digs.
        height: f32 = Parameter::height(ShortSide(0.12)),
        /// The bell's width. Higher is broader.
        sigma: Option<f64> = Parameter::length(Fixed(1.0), 0.3).automatic("a third of the radius").advanced(),
        /// The outer share of the radius over which the bell is brought down to nothing.
        falloff: f32 = Parameter::share(0.1).advanced(),
        /// `square` makes a pyramid with the bell's profile.
        outline: Outline = Parameter::choice(Outline::Round).advanced(),
    }
}

impl Operation for Hill {
    const CATEGORY: Category = Category::Shape;

    fn area(&self, frame: Frame) -> Rectangle {
        frame.around(self.x, self.y, self.radius)
    }

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        let (area, sigma) = (self.area(terrain.frame()), self.sigma.unwrap_or(self.radius / 3.0) as f32);
        // A Gaussian is a product of one along each axis, so only a row and a column need `exp`.
        let bell = |offset: f32| libm::expf(-0.5 * (offset / sigma) * (offset / sigma));
        let east = eastings(area, terrain.cell_size, self.x);
        let across: Vec<_> = east.iter().map(|&offset| bell(offset)).collect();
        for row in area.rows() {
            let south = (row as f64 * terrain.cell_size - self.y) as f32;
            let (down, is_round) = (bell(south), self.outline == Outline::Round);
            lanes::update(&mut terrain.heights.row_mut(row)[area.columns()], |at, height| {
                let across = lanes::load(&across, at);
                let rise = if is_round {
                    across * (self.height * down)
                } else {
                    lanes::min(across, splat(down)) * self.height
                };
                height + rise * self.outline.taper(lanes::load(&east, at), south, self.radius as f32, self.falloff)
            });
        }
        Ok(())
    }
}
