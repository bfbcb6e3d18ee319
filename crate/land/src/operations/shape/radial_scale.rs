//! `radialScale`: rings.

use super::reshape;
use crate::field::HEIGHT_LIMIT;
use crate::operations::filter::check_order;
use crate::operations::prelude::*;

choices! {
    pub enum RingMode { Add, Multiply }
}

parameters! {
    /// Raises or scales the ground in rings, for craters and atolls.
    pub struct RadialScale {
        /// The center, east of the north-west corner.
        x: f64 = Parameter::east(0.5),
        /// The center, south of the north-west corner.
        y: f64 = Parameter::south(0.5),
        /// The rise on a ring's crest. With `multiply`, the share of its own height that it gains.
        amount: f32 = Parameter::height(ShortSide(0.05)),
        /// Where the rings begin.
        min_distance: f64 = Parameter::distance(Fixed(0.0), 0.5),
        /// Where the rings end.
        max_distance: f64 = Parameter::length(ShortSide(0.4), 0.75),
        /// The share of each ring's flank that is rounded into the ground.
        smoothness: f32 = Parameter::share(0.7),
        /// The number of rings.
        frequency: u32 = Parameter::count(1, 1, 1000).slider(1.0, 10.0),
        /// Whether the rings add to the ground or scale it.
        mode: RingMode = Parameter::choice(RingMode::Add),
    }
}

impl Operation for RadialScale {
    const CATEGORY: Category = Category::Shape;

    fn check(&self, _: Frame) -> Result<()> {
        check_order(["minDistance", "maxDistance"], Some(self.min_distance), Some(self.max_distance))
    }

    fn area(&self, frame: Frame) -> Rectangle {
        if self.min_distance == self.max_distance {
            Rectangle::EMPTY
        } else {
            frame.around(self.x, self.y, self.max_distance)
        }
    }

    fn reach(&self, _: Frame) -> Reach {
        Reach::Point
    }

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        let rings = self.frequency as f32;
        let smoothness = self.smoothness.max(1e-20);
        let rings_a_metre = (f64::from(self.frequency) / (self.max_distance - self.min_distance)).min(1e20) as f32;
        reshape(terrain, self.area(terrain.frame()), [self.x, self.y, self.max_distance], |east, south, height| {
            let distance = (east * east + south * south).sqrt();
            let place = lanes::clamp((distance - self.min_distance as f32) * rings_a_metre, 0.0, rings);
            let rise = 1.0 - (2.0 * (place - place.floor()) - 1.0).abs();
            let rounding = (1.0 - lanes::cos(lanes::min(rise * (3.0 / smoothness), splat(3.0)))) * 0.5;
            let gain = rise.simd_lt(smoothness).select(rise * rounding, rise) * self.amount;
            match self.mode {
                RingMode::Add => height + gain,
                RingMode::Multiply => lanes::clamp(height * (1.0 + gain), -HEIGHT_LIMIT, HEIGHT_LIMIT),
            }
        });
        Ok(())
    }
}
