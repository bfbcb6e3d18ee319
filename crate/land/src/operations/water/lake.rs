//! `lake`: a lake at a chosen place and level.

use serde::{Deserialize, Serialize};

use super::Sources;
use crate::operations::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Corner {
    pub x: f64,
    pub y: f64,
}

parameters! {
    /// Fills the hollow at a place with water, or digs a lake inside an outline. A level that the ground cannot hold is
    /// lowered or dammed, with a warning. In a project the water follows the finished ground, wherever this layer lies.
    pub struct Lake {
        /// A place in it or on its shore, east of the north-west corner.
        x: f64 = Parameter::east(0.5),
        /// The same place, south of the north-west corner.
        y: f64 = Parameter::south(0.5),
        /// The height of its surface.
        level: Option<f32> = Parameter::height(Fixed(0.0)).automatic("as high as the ground holds"),
        /// The corners of a shore to dig it inside, instead of filling a hollow.
        outline: Option<Vec<Corner>> = Parameter::corners().automatic("none").advanced(),
        /// How deep an outline is dug.
        depth: Option<f64> = Parameter::length(Fixed(1.0), 0.02).automatic("a twentieth of its breadth").advanced(),
        /// Cuts a river out of it, through the lowest part of its rim.
        outlet: bool = Parameter::flag(true),
        /// Dams a hollow that is too shallow for the level. Ground with no hollow is always dammed.
        dam: bool = Parameter::flag(false),
        /// How far from its place a dam is built.
        radius: f64 = Parameter::length(Extent(0.03), 0.15).advanced(),
    }
}

impl<'de> Deserialize<'de> for Lake {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        crate::operations::deserialize(deserializer)
    }
}

impl Operation for Lake {
    const CATEGORY: Category = Category::Shape;

    fn cost(&self, frame: Frame) -> f64 {
        25.0 * frame.whole().work()
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        Sources { lakes: vec![(0, self.clone())], ..Sources::default() }.run(terrain, context).await
    }
}

impl Lake {
    /// Its own, or its outline's corners.
    pub fn places(&self) -> Vec<[f64; 2]> {
        self.outline.as_ref().map_or(vec![[self.x, self.y]], |corners| corners.iter().map(|at| [at.x, at.y]).collect())
    }

    /// With each place moved, and all lengths and heights multiplied by `scale`.
    pub fn moved(&self, place: &dyn Fn([f64; 2]) -> [f64; 2], scale: f64) -> Self {
        let moved = |corner: &Corner| {
            let [x, y] = place([corner.x, corner.y]);
            Corner { x, y }
        };
        let [x, y] = place([self.x, self.y]);
        Self {
            x,
            y,
            level: self.level.map(|level| level * scale as f32),
            outline: self.outline.as_ref().map(|corners| corners.iter().map(moved).collect()),
            depth: self.depth.map(|depth| depth * scale),
            radius: self.radius * scale,
            ..*self
        }
    }
}
