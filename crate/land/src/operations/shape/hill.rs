//! `hill`: a Gaussian mound or hollow.

use super::{Outline, eastings};
use crate::operations::prelude::*;

/// In radii. A wider bell gives the same dome, with fewer good digits.
const WIDEST: f64 = 1.4;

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
        /// Cuts the bell off along a straight taper over this outer share of the radius, which gives it a visible foot.
        falloff: Option<f32> = Parameter::share(0.1).automatic("none: it meets the ground smoothly").advanced(),
        /// `square` makes a pyramid with the bell's profile.
        outline: Outline = Parameter::choice(Outline::Round).advanced(),
    }
}

impl Operation for Hill {
    const CATEGORY: Category = Category::Shape;

    fn area(&self, frame: Frame) -> Rectangle {
        frame.around(self.x, self.y, self.radius)
    }

    fn reach(&self, _: Frame) -> Reach {
        Reach::Point
    }

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        let sigma = self.sigma.unwrap_or(self.radius / 3.0);
        let radius = self.radius as f32;
        let is_round = self.outline == Outline::Round;
        if let Some(falloff) = self.falloff {
            self.raise(terrain, sigma, |[across, down], east, south| {
                let rise =
                    if is_round { across * (down * self.height) } else { lanes::min(across, down) * self.height };
                rise * self.outline.taper(east, south, radius, falloff)
            });
            return Ok(());
        }
        // Against the square of the distance, the bell's tangent at the rim lies wholly beneath it. Taking that away
        // leaves neither height nor slope there.
        let sigma = sigma.min(WIDEST * self.radius);
        let decay = 0.5 * (self.radius / sigma) * (self.radius / sigma);
        let rim = libm::exp(-decay) as f32;
        let lean = (decay * libm::exp(-decay)) as f32;
        let peak = 1.0 - (rim + lean);
        let scale = 1.0 / (radius * radius);
        self.raise(terrain, sigma, |[across, down], east, south| {
            let (bell, squared) = match is_round {
                true => (across * down, east * east + south * south),
                false => (lanes::min(across, down), lanes::max(east * east, splat(south * south))),
            };
            let inward = 1.0 - squared * scale;
            let share = lanes::max(bell - (rim + lean * inward), f32x4::ZERO) / peak;
            inward.simd_gt(0.0) & (share * self.height)
        });
        Ok(())
    }
}

impl Hill {
    /// Adds `rise(the bell along each axis, metres east, metres south)`.
    #[inline(always)]
    fn raise(&self, terrain: &mut Terrain, sigma: f64, rise: impl Fn([f32x4; 2], f32x4, f32) -> f32x4) {
        let area = self.area(terrain.frame());
        let sigma = sigma as f32;
        // A Gaussian is a product of one along each axis, so only a row and a column need `exp`.
        let bell = |offset: f32| libm::expf(-0.5 * (offset / sigma) * (offset / sigma));
        let east = eastings(area, terrain.cell_size, self.x);
        let across: Vec<_> = east.iter().map(|&offset| bell(offset)).collect();
        for row in area.rows() {
            let south = (row as f64 * terrain.cell_size - self.y) as f32;
            let down = splat(bell(south));
            lanes::update(&mut terrain.heights.row_mut(row)[area.columns()], |at, height| {
                height + rise([lanes::load(&across, at), down], lanes::load(&east, at), south)
            });
        }
    }
}
