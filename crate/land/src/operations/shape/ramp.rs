//! `ramp`: an even slope between two points.

use super::{reshape, taper_at};
use crate::operations::prelude::*;

/// Beyond a round end the ground may rise or fall this steeply, so that a ramp which meets it there keeps its slope.
const LANDING_GRADE: f32 = 0.35;

choices! {
    pub enum Ends { Round, Square }
}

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
        /// `round` ends meet the ground as the sides do. `square` ends stop short, in a wall if the ground is elsewhere.
        ends: Ends = Parameter::choice(Ends::Round).formerly("square".into()).advanced(),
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
        let Self { from, to, radius, .. } = *self;
        let [east, south] = match self.ends {
            Ends::Round => [radius; 2],
            Ends::Square => [to.y - from.y, to.x - from.x].map(|span| span.abs() / self.length() * radius),
        };
        frame.covering(
            [from.x.min(to.x) - east, from.y.min(to.y) - south],
            [from.x.max(to.x) + east, from.y.max(to.y) + south],
        )
    }

    fn reach(&self, _: Frame) -> Reach {
        Reach::Point
    }

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        let Self { from, to, border, ends, .. } = *self;
        let radius = self.radius as f32;
        let length = self.length() as f32;
        let [x, y] = [to.x - from.x, to.y - from.y].map(|span| (span / self.length()) as f32);
        let landing_grade = LANDING_GRADE.max((to.elevation - from.elevation).abs() / length);
        let level = move |along: f32x4| lanes::mix(splat(from.elevation), splat(to.elevation), along);
        reshape(
            terrain,
            self.area(terrain.frame()),
            [from.x, from.y, f64::INFINITY],
            #[inline(always)]
            move |east, south, height| {
                let aside = east * y - south * x;
                if aside.abs().simd_gt(radius).all() {
                    return height;
                }
                let along = (east * x + south * y) / length;
                let nearest = lanes::saturate(along);
                if along.simd_eq(nearest).all() {
                    return lanes::mix(height, level(along), taper_at(aside.abs(), radius, border));
                }
                if ends == Ends::Square {
                    // The slack keeps the samples at both ends, which rounding could put just outside.
                    let is_between = along.simd_ge(-1e-6) & along.simd_le(1.0 + 1e-6);
                    return lanes::mix(height, level(along), is_between & taper_at(aside.abs(), radius, border));
                }
                let beyond = (along - nearest).abs() * length;
                let leeway = beyond * landing_grade;
                let target = lanes::min(lanes::max(height, level(nearest) - leeway), level(nearest) + leeway);
                let distance = (aside * aside + beyond * beyond).sqrt();
                lanes::mix(height, target, taper_at(distance, radius, border))
            },
        );
        Ok(())
    }
}
