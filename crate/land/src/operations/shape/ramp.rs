//! `ramp`: an even slope between two points.

use super::reshape;
use crate::operations::prelude::*;

fn end(east: f64, elevation: f64) -> Parameter {
    let elevation = Parameter::height(if elevation == 0.0 { Fixed(0.0) } else { Extent(elevation) });
    Parameter::point([("x", Parameter::east(east)), ("y", Parameter::south(0.5)), ("elevation", elevation)])
}

parameters! {
    /// Lays an even slope from one point to another.
    pub struct Ramp {
        /// One end, and its height.
        from: Point = end(0.2, 0.0),
        /// The other end, and its height.
        to: Point = end(0.8, 0.08),
        /// Half the width.
        radius: f64 = Parameter::length(ShortSide(0.08), 0.25),
        /// The outer share of the radius over which the ramp meets the ground.
        border: f32 = Parameter::share(0.5),
    }
}

impl Ramp {
    pub fn length(&self) -> f64 {
        libm::hypot(self.to.x - self.from.x, self.to.y - self.from.y)
    }
}

impl Operation for Ramp {
    const CATEGORY: Category = Category::Shape;

    fn check(&self, _: Frame) -> Result<()> {
        if self.length() < 1e-6 {
            return Err(Error::invalid(
                "to",
                "another place than from",
                format!("({}, {}) as well", self.to.x, self.to.y),
            ));
        }
        Ok(())
    }

    fn area(&self, frame: Frame) -> Rectangle {
        let (from, to) = (self.from, self.to);
        let [east, south] = [to.y - from.y, to.x - from.x].map(|span| span.abs() / self.length() * self.radius);
        frame.covering(
            [from.x.min(to.x) - east, from.y.min(to.y) - south],
            [from.x.max(to.x) + east, from.y.max(to.y) + south],
        )
    }

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        let (from, to, radius, length) = (self.from, self.to, self.radius as f32, self.length() as f32);
        let [x, y] = [to.x - from.x, to.y - from.y].map(|span| (span / self.length()) as f32);
        reshape(terrain, self.area(terrain.frame()), [from.x, from.y, f64::INFINITY], |east, south, height| {
            let (along, aside) = ((east * x + south * y) / length, east * y - south * x);
            // The slack keeps the samples at both ends, which rounding could put just outside.
            let is_between = along.simd_ge(-1e-6) & along.simd_le(1.0 + 1e-6);
            let slope = lanes::mix(splat(from.elevation), splat(to.elevation), along);
            lanes::mix(height, slope, is_between & super::taper(aside, 0.0, radius, self.border))
        });
        Ok(())
    }
}
