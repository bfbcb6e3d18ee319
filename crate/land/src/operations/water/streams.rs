//! `streams`: natural rivers and lakes.

use super::Sources;
use crate::field::Channel;
use crate::operations::landform::leave;
use crate::operations::prelude::*;

/// A river's width for each metre along the side of a square of the land that it drains.
const WIDTH: f32 = 0.007;
/// A river that drains a square of the `size` is this many times as wide as it is deep.
const WIDTH_IN_DEPTHS: f32 = 12.0;
/// The most squares of the `size` across a map, which the working grid must be able to tell apart.
const MOST_SQUARES: f64 = 40.0;
/// The `rivers` and `lakes` settings span so many halvings of the land that must feed one.
const RIVER_HALVINGS: f32 = 8.0;
const LAKE_HALVINGS: f32 = 10.0;

parameters! {
    /// Runs rivers down the land in beds of their own, and fills hollows with lakes. In a project the water follows the
    /// finished ground, wherever this layer lies.
    pub struct Streams {
        /// Another number gives other bends.
        seed: u32 = Parameter::seed(),
        /// Higher gives more and smaller tributaries. Zero gives no natural rivers.
        rivers: f32 = Parameter::share(0.5),
        /// Higher fills smaller hollows. At zero, rivers cut their way out of every one.
        lakes: f32 = Parameter::share(0.5),
        /// Higher makes every river wider and deeper.
        width: f32 = Parameter::number(1.0, 0.1, 10.0).slider(0.3, 4.0),
        /// Higher makes rivers wind more, where their valleys leave room.
        meanders: f32 = Parameter::share(0.8),
        /// Higher builds larger deltas, where a large river meets a shallow sea.
        deltas: f32 = Parameter::share(0.5),
        /// The side of a square of land that feeds a small river. It is held to at least 1/40 of the extent.
        size: f64 = Parameter::length(Extent(0.1), 0.4).advanced(),
        /// Rivers end here on a bare terrain. In a project they end at its sea.
        sea_level: Option<f32> = Parameter::height(Fixed(0.0)).automatic("the project's, or no sea").advanced(),
    }
}

impl Operation for Streams {
    const CATEGORY: Category = Category::Landform;

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        if context.defers_water {
            // Masks and strengths weigh this, and so say where it rains.
            return leave(terrain, Channel::RAIN, Grid::level_at(2, 2, 1.0)?);
        }
        let sea_level = self.sea_level.or(context.sea_level);
        let sources =
            Sources { streams: Some(self.clone()), sea_level, offset: context.offset(), ..Sources::default() };
        sources.run(terrain, context).await
    }
}

impl Streams {
    /// Those of a map, held to its size. Without any, what carries on from drawn rivers and placed lakes.
    pub(super) fn of(sources: &Sources, frame: Frame) -> Result<Self> {
        use crate::operations::parameter::Parameters;
        let own = sources.streams.clone().unwrap_or(Self { rivers: 0.0, lakes: 0.0, ..Self::defaults(frame)? });
        Ok(Self { size: own.size.clamp(frame.extent() / MOST_SQUARES, frame.extent()), ..own })
    }

    /// The square metres that must drain through a place for a river to run there.
    pub(super) fn least_river(&self) -> f32 {
        self.least_area(self.rivers, RIVER_HALVINGS)
    }

    /// The same for a hollow to hold a lake.
    pub(super) fn least_lake(&self) -> f32 {
        self.least_area(self.lakes, LAKE_HALVINGS).min(self.least_river())
    }

    fn least_area(&self, amount: f32, halvings: f32) -> f32 {
        let square = (self.size * self.size) as f32;
        if amount > 0.0 { square * libm::exp2f(halvings * (0.5 - amount)) } else { f32::MAX }
    }

    /// That of a river which drains a square of the `size`.
    pub(super) fn usual_width(&self) -> f32 {
        WIDTH * self.width * self.size as f32
    }

    /// Width grows as the square root of the flow, and depth as its 0.4th power (Leopold and Maddock 1953).
    pub(super) fn width_of(&self, drained: f32) -> f32 {
        WIDTH * self.width * drained.sqrt()
    }

    pub(super) fn depth_of(&self, width: f32) -> f32 {
        self.usual_width() / WIDTH_IN_DEPTHS * libm::powf(width / self.usual_width(), 0.8)
    }

    /// The square metres that a river of this width drains.
    pub(super) fn drained_by(&self, width: f32) -> f32 {
        let side = width / (WIDTH * self.width);
        side * side
    }
}

impl<'de> serde::Deserialize<'de> for Streams {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        crate::operations::deserialize(deserializer)
    }
}
