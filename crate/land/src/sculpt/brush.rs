//! A brush's settings.

use crate::operations::prelude::*;
use crate::operations::shape::{Outline, flatten::FlattenMode, stamp::Form};

choices! {
    pub enum Tool { Hill, Flatten, Ramp, Ridge, Smooth, Roughen, Terrace, Stamp, Erode, Mask, Material, Scatter, Hole }
}

choices! {
    pub enum Target { Detail, Shape }
}

parameters! {
    /// How a stroke changes the ground.
    pub struct Brush {
        /// What the stroke does.
        brush: Tool = Parameter::choice(Tool::Hill),
        /// How far the brush reaches from the pointer.
        radius: f64 = Parameter::length(Extent(0.08), 0.3),
        /// Higher works faster.
        strength: Option<f32> = Parameter::share(1.0).automatic("1 for flatten, ramp and the brushes that paint, otherwise 0.5"),
        /// The outer share of the radius over which the brush fades.
        falloff: f32 = Parameter::share(0.5),
        /// Higher makes hill and ridge rise unevenly, for spurs and bays.
        roughness: f32 = Parameter::share(0.0),
        /// The brush's footprint. A ramp, a ridge and a stamp have their own.
        outline: Outline = Parameter::choice(Outline::Round),
        /// Makes hill, ridge and stamp dig, and the brushes that paint erase.
        invert: bool = Parameter::flag(false),
        /// The height that flatten levels to.
        elevation: Option<f32> = Parameter::height(Fixed(0.0)).automatic("where the stroke begins"),
        /// `fill` makes flatten only raise, and `shave` only lower.
        mode: FlattenMode = Parameter::choice(FlattenMode::Both),
        /// `shape` goes beneath erosion, which then follows the stroke. `detail` lands on top, exactly as drawn.
        target: Target = Parameter::choice(Target::Detail),
        /// Makes a `shape` stroke add an erosion layer above itself, if the map has none.
        add_erosion: Option<bool> = Parameter::flag(false).automatic("false"),
        /// The height from one of terrace's benches to the next.
        step: Option<f64> = Parameter::length(Fixed(1.0), 0.03).automatic("a tenth of the radius"),
        /// What stamp presses into the ground.
        form: Form = Parameter::choice(Form::Mesa),
        /// The name of what the material brush paints.
        material: String = Parameter::text().default("grass".into()),
        /// The id of the set that the scatter brush adds to.
        scatter: Option<u32> = Parameter::count(0, 0, u32::MAX).automatic("the newest set"),
        /// The named mask that the mask brush paints, instead of a layer's.
        mask_name: Option<String> = Parameter::text().automatic("none"),
        /// The id of the layer whose mask is painted.
        layer: Option<u32> = Parameter::count(0, 0, u32::MAX).automatic("the top layer"),
    }
}

impl Brush {
    pub fn force(&self) -> f32 {
        let is_absolute = matches!(self.brush, Tool::Flatten | Tool::Ramp) || !self.brush.changes_heights();
        self.strength.unwrap_or(if is_absolute { 1.0 } else { 0.5 })
    }

    /// From 1 in the middle to 0 at the outline, at metres east and south of the pointer.
    #[inline(always)]
    pub(super) fn weight(&self, east: f32x4, south: f32) -> f32x4 {
        lanes::ease(self.outline.taper(east, south, self.radius as f32, self.falloff))
    }
}

impl Tool {
    /// Raise this with any change to what a brush does, and keep what the earlier ones did for stored strokes.
    pub fn revision(self) -> u32 {
        match self {
            Self::Hill | Self::Ramp | Self::Ridge | Self::Roughen | Self::Erode => 2,
            _ => 1,
        }
    }

    /// About the nanoseconds that a dab takes for each sample that it covers.
    pub(super) fn cost(self) -> f64 {
        match self {
            Self::Hill | Self::Ridge | Self::Roughen | Self::Smooth | Self::Erode => 8.0,
            _ => 3.0,
        }
    }

    pub fn changes_heights(self) -> bool {
        !matches!(self, Self::Mask | Self::Material | Self::Scatter | Self::Hole)
    }

    /// Whether a drag moves the one thing that it lays, instead of adding dabs.
    pub fn is_laid_afresh(self) -> bool {
        matches!(self, Self::Ramp | Self::Stamp)
    }

    /// The travel between dabs, as a share of the radius.
    pub(super) fn spacing(self) -> f64 {
        match self {
            Self::Ridge => 0.06,
            Self::Erode => 0.25,
            _ => 0.15,
        }
    }

    /// Whether a pointer held still goes on working.
    pub(super) fn builds_up(self) -> bool {
        self != Self::Ridge && self.changes_heights()
    }
}
