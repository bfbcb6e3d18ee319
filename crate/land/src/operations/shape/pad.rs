//! `pad`: level ground to build on.

use super::reshape;
use crate::operations::prelude::*;
use crate::operations::roads::{Design, MARGIN, Place, Plot, Proposal};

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
        /// Makes it level right out to its edges, and gives it one height with the roads and pads that it touches.
        /// Without this it is laid over whatever lies beneath it.
        joins_roads: bool = Parameter::flag(true).formerly(false.into()).advanced(),
    }
}

/// Levels a plot and a `margin` around it, which takes up to half of its `shoulder`.
pub fn level(plot: &Plot, margin: f64, shoulder: f64, terrain: &mut Terrain) {
    let widened = Plot { width: plot.width + 2.0 * margin, length: plot.length + 2.0 * margin, ..plot.clone() };
    let pad = Pad { shoulder: Some((shoulder - margin).max(shoulder / 2.0)), ..Pad::of(&widened) };
    pad.lay(plot.level.unwrap_or_default(), terrain);
}

impl Pad {
    pub fn of(&Plot { x, y, width, length, rotation, is_round, .. }: &Plot) -> Self {
        let shape = if is_round { Shape::Round } else { Shape::Rectangle };
        Self { x, y, shape, width, length: Some(length), rotation, elevation: None, shoulder: None, joins_roads: false }
    }

    pub fn plot(&self) -> Plot {
        let Self { x, y, rotation, shape, .. } = *self;
        let [width, length] = self.sides();
        Plot { x, y, width, length, rotation, is_round: shape == Shape::Round, is_level: true, ..Plot::default() }
    }

    /// For its own `plot`, or a copy of that.
    pub fn proposal(&self, plot: Plot, ground: &dyn Fn(Place) -> f64) -> Proposal {
        let level = self.elevation.unwrap_or_else(|| self.mean_height(ground));
        Proposal::Pad { plot, shoulder: self.shoulder(), level, is_given: self.elevation.is_some() }
    }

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

    pub fn shoulder(&self) -> f64 {
        self.shoulder.unwrap_or(self.width / 2.0)
    }

    fn radius(&self) -> f64 {
        let [width, length] = self.sides();
        libm::hypot(width, length) / 2.0 + self.shoulder()
    }

    /// Over the same places at every resolution.
    fn mean_height(&self, ground: &dyn Fn(Place) -> f64) -> f32 {
        let (sine, cosine) = libm::sincos(self.rotation.to_radians());
        let [width, length] = self.sides();
        let shares = || (-PROBES / 2..=PROBES / 2).map(|at| f64::from(at) / f64::from(PROBES));
        let lattice = shares().flat_map(|down| shares().map(move |across| [across, down]));
        let heights: Vec<_> = lattice
            .filter(|[across, down]| self.shape == Shape::Rectangle || across * across + down * down <= 0.25)
            .map(|[across, down]| (across * width, down * length))
            .map(|(x, y)| ground([self.x + x * cosine - y * sine, self.y + x * sine + y * cosine]))
            .collect();
        (heights.iter().sum::<f64>() / heights.len() as f64) as f32
    }

    fn lay(&self, level: f32, terrain: &mut Terrain) {
        let outside = self.outside();
        let shoulder = (self.shoulder() as f32).max(1e-20);
        reshape(terrain, self.area(terrain.frame()), [self.x, self.y, self.radius()], |east, south, height| {
            lanes::mix(height, splat(level), lanes::ease(1.0 - outside(east, south) / shoulder))
        });
    }

    /// From its center to the farthest ground that it may change.
    fn outermost(&self, frame: Frame) -> f64 {
        self.radius() + (2.0 + if self.joins_roads { 1.5 * MARGIN } else { 0.0 }) * frame.cell_size
    }
}

impl Operation for Pad {
    const CATEGORY: Category = Category::Shape;

    fn area(&self, frame: Frame) -> Rectangle {
        frame.around(self.x, self.y, self.outermost(frame))
    }

    fn reach(&self, frame: Frame) -> Reach {
        Reach::Distance(2.0 * self.outermost(frame))
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let ground = |place| context.height_at(terrain, place);
        if self.joins_roads {
            return Design::lay_alone(self.proposal(self.plot(), &ground), None, terrain, context);
        }
        self.lay(self.elevation.unwrap_or_else(|| self.mean_height(&ground)), terrain);
        Ok(())
    }
}
