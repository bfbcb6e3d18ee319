//! One of the things that the ground is made of.

use crate::operations::parameter::Kind;
use crate::operations::prelude::*;
use crate::operations::{Color, Mask};

/// What four splat maps hold.
pub const MOST_MATERIALS: usize = 16;
const GREY: Color = Color(0x808080);

choices! {
    pub enum Detail { Plain, Grass, Forest, Sand, Dirt, Rock, Scree, Snow, Water }
}

parameters! {
    /// A material covers those beneath it by its mask.
    pub struct Material {
        /// What exports, masks and the brush call it.
        name: String = Parameter::text(),
        /// Its color. A texture is tinted to it.
        color: Option<Color> = Parameter::of(Kind::Color).automatic("the texture's, or grey"),
        /// The color that it shades toward: where grass is dry, in some beds of rock, and otherwise in mottles.
        second_color: Option<Color> = Parameter::of(Kind::Color).automatic("the first"),
        /// Evenly spaced colors that take the place of those two.
        ramp: Option<Vec<Color>> = Parameter::of(Kind::Colors { count: [2, 8] }).automatic("none").advanced(),
        /// Runs through the colors: the first where this mask is 0, and the last where it is 1.
        ramp_mask: Option<Mask> = Parameter::mask("the detail's own pattern").advanced(),
        /// Its look up close. The theme's trees grow on `forest`, and no object stands on `water`.
        detail: Detail = Parameter::choice(Detail::Plain),
        /// A picture that tiles over it in the view.
        texture: Option<AssetId> = Parameter::of(Kind::Texture).automatic("none").advanced(),
        /// The side of one tile of the texture.
        texture_size: f64 = Parameter::length(Fixed(8.0), 0.02).slider(0.5, 100.0).advanced(),
        /// Where it lies. The bottom material lies everywhere.
        mask: Option<Mask> = Parameter::mask("everywhere"),
        /// Paint that lies over every material's mask, and under the brush's strokes.
        paint: Option<Mask> = Parameter::mask("none").advanced(),
        /// Paves the roads and pads. Otherwise the first material of `dirt` does, or the bottom one.
        roads: bool = Parameter::flag(false).advanced(),
    }
}

impl Material {
    /// Two or more.
    pub fn colors(&self) -> Vec<Color> {
        let first = self.color.unwrap_or(GREY);
        self.ramp.clone().unwrap_or_else(|| vec![first, self.second_color.unwrap_or(first)])
    }

    pub fn mean_color(&self) -> Color {
        Color::mean(self.colors().into_iter())
    }

    pub fn masks(&self) -> impl Iterator<Item = &Mask> {
        [&self.mask, &self.ramp_mask, &self.paint].into_iter().flatten()
    }
}

/// The index of the material that roads and pads are of.
pub fn paving(materials: &[Material]) -> usize {
    let chosen = materials.iter().rposition(|material| material.roads);
    chosen.or(first_of(materials, Detail::Dirt)).unwrap_or(0)
}

pub fn first_of(materials: &[Material], detail: Detail) -> Option<usize> {
    materials.iter().position(|material| material.detail == detail)
}
