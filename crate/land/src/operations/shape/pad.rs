//! `pad`: level ground to build on.

use super::reshape;
use crate::operations::prelude::*;

/// The mean height is taken at this many places along each side.
const PROBES: i32 = 11;

choices! {
    pub enum Shape { Round, Rectangle }
}

parameters! {
    /// Levels a round or rectangular plot, with a bank that meets the ground around it.
    pub struct Pad {
        /// The center, east of the north-west corner.
        x: f64 = Parameter::east(0.5),
        /// The center, south of the north-west corner.
        y: f64 = Parameter::south(0.5),
        /// The plot's outline.
        shape: Shape = Parameter::choice(Shape::Rectangle),
        /// From west to east before it is turned. A round pad's diameter.
        width: f64 = Parameter::length(ShortSide(0.2), 0.25),
        /// From north to south before it is turned. A round pad has none.
        length: Option<f64> = Parameter::length(Fixed(1.0), 0.25).automatic("the width"),
        /// The turn, clockwise seen from above.
        rotation: f64 = Parameter::degrees(0.0, -360.0, 360.0).slider(-180.0, 180.0),
        /// The plot's height.
        elevation: Option<f32> = Parameter::height(Fixed(0.0)).automatic("the mean of the ground beneath it"),
        /// The width of the bank.
        shoulder: Option<f64> = Parameter::distance(Fixed(0.0), 0.1).automatic("half the width"),
    }
}

impl Pad {
    /// Its width and its length.
    pub fn sides(&self) -> [f64; 2] {
        [self.width, self.length.filter(|_| self.shape == Shape::Rectangle).unwrap_or(self.width)]
    }

    /// Gives how far outside the plot a place lies, from its metres east and south of the center.
    pub fn outside(&self) -> impl Fn(f32x4, f32) -> f32x4 {
        let (sine, cosine) = libm::sincos(self.rotation.to_radians());
        let sine = sine as f32;
        let cosine = cosine as f32;
        let [east, south] = self.sides().map(|side| side as f32 / 2.0);
        let [east, south, rounding] = if self.shape == Shape::Round { [0.0, 0.0, east] } else { [east, south, 0.0] };
        move |x, y| {
            let across = lanes::max((x * cosine + y * sine).abs() - east, f32x4::ZERO);
            let down = lanes::max((y * cosine - x * sine).abs() - south, f32x4::ZERO);
            lanes::max((across * across + down * down).sqrt() - rounding, f32x4::ZERO)
        }
    }

    /// How far outside the plot a place lies.
    pub(super) fn distance_to(&self, [x, y]: [f64; 2]) -> f64 {
        let outside = self.outside();
        outside(splat((x - self.x) as f32), (y - self.y) as f32).to_array()[0].into()
    }

    pub(super) fn shoulder(&self) -> f64 {
        self.shoulder.unwrap_or(self.width / 2.0)
    }

    fn radius(&self) -> f64 {
        let [width, length] = self.sides();
        libm::hypot(width, length) / 2.0 + self.shoulder()
    }

    /// Over the same places at every resolution.
    fn mean_height(&self, terrain: &Terrain, context: &Context) -> f32 {
        let (sine, cosine) = libm::sincos(self.rotation.to_radians());
        let [width, length] = self.sides();
        let shares = || (-PROBES / 2..=PROBES / 2).map(|at| f64::from(at) / f64::from(PROBES));
        let lattice = shares().flat_map(|down| shares().map(move |across| [across, down]));
        let heights: Vec<_> = lattice
            .filter(|[across, down]| self.shape == Shape::Rectangle || across * across + down * down <= 0.25)
            .map(|[across, down]| (across * width, down * length))
            .map(|(x, y)| context.height_at(terrain, [self.x + x * cosine - y * sine, self.y + x * sine + y * cosine]))
            .collect();
        (heights.iter().sum::<f64>() / heights.len() as f64) as f32
    }
}

impl Operation for Pad {
    const CATEGORY: Category = Category::Shape;

    fn area(&self, frame: Frame) -> Rectangle {
        frame.around(self.x, self.y, self.radius() + 2.0 * frame.cell_size)
    }

    fn reach(&self, frame: Frame) -> Reach {
        Reach::Distance(2.0 * (self.radius() + frame.cell_size))
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let level = splat(self.elevation.unwrap_or_else(|| self.mean_height(terrain, context)));
        let outside = self.outside();
        let shoulder = (self.shoulder() as f32).max(1e-20);
        reshape(terrain, self.area(terrain.frame()), [self.x, self.y, self.radius()], |east, south, height| {
            lanes::mix(height, level, lanes::ease(1.0 - outside(east, south) / shoulder))
        });
        Ok(())
    }
}
