//! `flatten`: a level disc.

use super::{Outline, reshape};
use crate::operations::prelude::*;

choices! {
    pub enum FlattenMode { Both, Fill, Shave }
}

parameters! {
    /// Levels a disc of ground to one height.
    pub struct Flatten {
        /// The center, east of the north-west corner.
        x: f64 = Parameter::east(0.5),
        /// The center, south of the north-west corner.
        y: f64 = Parameter::south(0.5),
        /// The disc's radius.
        radius: f64 = Parameter::length(ShortSide(0.2), 0.5),
        /// The height to level to.
        elevation: f32 = Parameter::height(Fixed(0.0)),
        /// `fill` only raises, and `shave` only lowers.
        mode: FlattenMode = Parameter::choice(FlattenMode::Both),
        /// The outer share of the radius over which the effect eases to nothing.
        falloff: f32 = Parameter::share(0.0),
        /// A square reaches `radius` along each axis.
        outline: Outline = Parameter::choice(Outline::Round).advanced(),
    }
}

impl Operation for Flatten {
    const CATEGORY: Category = Category::Shape;

    fn area(&self, frame: Frame) -> Rectangle {
        frame.around(self.x, self.y, self.radius)
    }

    fn reach(&self, _: Frame) -> Reach {
        Reach::Point
    }

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        let floor = splat(if self.mode == FlattenMode::Shave { f32::MIN } else { self.elevation });
        let ceiling = splat(if self.mode == FlattenMode::Fill { f32::MAX } else { self.elevation });
        let reach = self.radius * if self.outline == Outline::Round { 1.0 } else { 2.0 };
        reshape(terrain, self.area(terrain.frame()), [self.x, self.y, reach], |east, south, height| {
            let level = lanes::min(lanes::max(height, floor), ceiling);
            lanes::mix(height, level, lanes::ease(self.outline.taper(east, south, self.radius as f32, self.falloff)))
        });
        Ok(())
    }
}
