//! The colors of what is not ground, which follow the materials and the theme.

use serde::Serialize;

use super::material::{first_of, paving};
use super::{Detail, ObjectKind, Scenery};
use crate::operations::Color;

/// For cliffs and boulders, where no material is of rock.
const STONE: u32 = 0x7a756c;
const STAND_IN: u32 = 0xc9c2b4;

/// sRGB, as 0xRRGGBB.
#[derive(Clone, Copy, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Tints {
    pub scrub: u32,
    pub rock: u32,
    pub road: u32,
    pub river: u32,
    pub stand_in: u32,
    /// The darkest leaves and the lightest.
    #[serde(skip)]
    foliage: [u32; 2],
}

impl Tints {
    pub fn of(scenery: &Scenery) -> Self {
        let country = scenery.style.theme.country();
        let materials = &scenery.materials;
        let color = |index: Option<usize>| Some(materials.get(index?)?.mean_color().0);
        Self {
            scrub: color(first_of(materials, Detail::Forest)).unwrap_or(country.foliage[0]),
            rock: color(first_of(materials, Detail::Rock)).unwrap_or(STONE),
            road: color(Some(paving(materials))).unwrap_or(STONE),
            river: color(first_of(materials, Detail::Water)).unwrap_or(country.water[1]),
            stand_in: STAND_IN,
            foliage: country.foliage,
        }
    }

    /// That of an object's leaves or stone, a `share` of the way from the darkest to the lightest.
    pub fn of_object(&self, kind: ObjectKind, own: Option<Color>, share: f32) -> Color {
        let tones = |color: Color, shares: [f32; 2]| shares.map(|share| color.scaled(share));
        let [dark, light] = match kind {
            ObjectKind::StandIn => [own.unwrap_or(Color(self.stand_in)); 2],
            ObjectKind::Rock => tones(own.unwrap_or(Color(self.rock).scaled(1.12)), [0.84, 1.14]),
            _ => own.map_or(self.foliage.map(Color), |own| tones(own, [0.8, 1.25])),
        };
        let is_conifer = matches!(kind, ObjectKind::Tree | ObjectKind::Conifer) && own.is_none();
        dark.toward(light, if is_conifer { 0.5 * share } else { share })
    }
}
