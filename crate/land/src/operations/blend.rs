//! Strength, masks and blending, for every operation: the result is lerp(old, new, strength · mask).

use serde_json::{Map, Value, json};

use super::Mask;
use super::operation::Runnable;
use super::parameter::{Choices, field};
use super::prelude::*;
use crate::field::{Channels, HEIGHT_LIMIT};

choices! {
    pub enum Combine { Add, Subtract, Multiply, Divide, Min, Max }
}

impl Combine {
    #[inline(always)]
    pub fn of(self, a: f32x4, b: f32x4) -> f32x4 {
        let result = match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => b.simd_eq(0.0).select(a, a / b),
            Self::Min => lanes::min(a, b),
            Self::Max => lanes::max(a, b),
        };
        lanes::clamp(result, -HEIGHT_LIMIT, HEIGHT_LIMIT)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Blend {
    pub strength: f32,
    pub mask: Option<Mask>,
    /// With none, the new heights replace the old.
    pub combine: Option<Combine>,
}

impl Blend {
    /// Of the parameters that every operation has.
    pub const NAMES: [&str; 2] = ["strength", "mask"];

    pub fn at(strength: f32) -> Self {
        Self { strength, mask: None, combine: None }
    }

    pub fn declared_for(category: Category) -> Vec<Parameter> {
        let modes = [json!("replace")].into_iter().chain(Combine::options()).collect();
        let blend = Parameter::one_of(modes, json!("replace")).named("blend", "How the new heights meet the old.");
        let strength = Parameter::share(1.0).named("strength", "How much of the change is kept.");
        let mask = Parameter::mask("everywhere").named("mask", "Where the change is kept.");
        if category == Category::Generate { vec![blend, strength, mask] } else { vec![strength, mask] }
    }

    pub fn read(values: &Map<String, Value>) -> Self {
        let combine = values.get("blend").is_some_and(|blend| blend != "replace").then(|| field(values, "blend"));
        Self { combine, ..Self::read_shared(values) }
    }

    /// Only the strength and the mask.
    pub fn read_shared(values: &Map<String, Value>) -> Self {
        Self { strength: field(values, "strength"), mask: values.get("mask").map(Mask::from_resolved), combine: None }
    }

    /// Blends any change to the whole map, as [`run_blended`] does an operation's.
    pub async fn around(
        &self,
        terrain: &mut Terrain,
        context: &Context<'_>,
        change: impl AsyncFnOnce(&mut Terrain) -> Result<()>,
    ) -> Result<()> {
        let area = terrain.heights.whole();
        let [weights, old] = self.prepare(Category::Generate, area, terrain, context)?;
        if self.strength == 0.0 {
            return Ok(());
        }
        let old_channels = terrain.channels.clone();
        change(terrain).await?;
        let Some(old) = old else { return Ok(()) };
        let weights = context.weights.or(weights.as_ref());
        self.mix(&mut terrain.heights, area, &old, weights, Category::Generate);
        terrain.channels = old_channels.blended(&terrain.channels, self.strength, weights, terrain.frame())?;
        Ok(())
    }

    /// Gives the mask and the old heights, where the mix will need them.
    fn prepare(
        &self,
        category: Category,
        area: Rectangle,
        terrain: &Terrain,
        context: &Context,
    ) -> Result<[Option<Grid>; 2]> {
        let keeps_all =
            self.strength == 1.0 && self.mask.is_none() && self.combine.is_none() && context.weights.is_none();
        if category != Category::Generate || !keeps_all {
            terrain.check_in(area)?;
        }
        let mask = self.mask.as_ref().filter(|_| context.weights.is_none());
        let weights = mask.map(|mask| mask.weights(terrain, area, context, None));
        let old = (!keeps_all).then(|| terrain.heights.crop(area));
        Ok([weights.transpose().map_err(|error| error.within("mask"))?, old.transpose()?])
    }

    fn mix(&self, heights: &mut Grid, area: Rectangle, old: &Grid, weights: Option<&Grid>, category: Category) {
        heights.each_row_of(area, &|index, line| {
            let old = old.row(index);
            let weights = weights.map(|weights| weights.row(index));
            lanes::update(line, |at, new| {
                let old = lanes::load(old, at);
                let weight = weights.map_or(splat(1.0), |weights| lanes::load(weights, at));
                // Erosion has already weighed its own work.
                let weight = if category == Category::Erode { weight.simd_gt(0.0) & splat(1.0) } else { weight };
                lanes::mix(old, self.combine.map_or(new, |combine| combine.of(old, new)), weight * self.strength)
            });
        });
    }
}

/// Runs an operation whose parameters are known to be good, and gives the rectangle that it changed.
pub async fn run_blended(
    operation: &dyn Runnable,
    blend: &Blend,
    terrain: &mut Terrain,
    context: &Context<'_>,
) -> Result<Rectangle> {
    let area = operation.any_area(terrain.frame());
    let category = operation.category();
    if area.is_empty() {
        return Ok(Rectangle::EMPTY);
    }
    let [weights, old] = blend.prepare(category, area, terrain, context)?;
    if blend.strength == 0.0 {
        return Ok(Rectangle::EMPTY);
    }
    let weights = context.weights.or(weights.as_ref());
    let old_channels = terrain.channels.clone();
    operation.start(terrain, &Context { weights, strength: blend.strength, ..context.clone() }).await?;
    if matches!(category, Category::Landform | Category::Shape) && old.is_some() {
        terrain.channels = old_channels.blended(&terrain.channels, blend.strength, weights, terrain.frame())?;
    }
    match old {
        Some(old) => blend.mix(&mut terrain.heights, area, &old, weights, category),
        // The eroded land is gone, and its channels with it.
        None if category == Category::Generate => terrain.channels = Channels::default(),
        None => {}
    }
    Ok(area)
}
