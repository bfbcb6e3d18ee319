//! The materials and the colors of a chunk. Each landscape keeps the look of its own theme.

use std::sync::Arc;

use super::borders::MINGLING;
use super::layout::Layout;
use super::{Recipe, Window};
use crate::field::{Channel, Region, filled};
use crate::materials::{Features, LandCover, Material, NamedWater, Overview, Scenery, Style};
use crate::operations::prelude::*;
use crate::operations::water::Water;

/// RGBA pictures, with a pixel for each sample.
pub struct Cover {
    /// Unlit, and without water.
    pub colors: Vec<u8>,
    /// One after another, with the weights of four materials in each. Each sample's sum to 255.
    pub splats: Vec<u8>,
    /// As the second picture of [`LandCover::texels`]. Its normals look past the borders, so neighbors agree on them.
    pub relief: Vec<u8>,
}

/// A recipe's, as the world calls them. Where themes are mixed, each has its own grass, rock and so on.
fn materials_of(layout: &Layout, recipe: &Recipe) -> Vec<Material> {
    let mut materials = recipe.theme.materials();
    if layout.recipes.iter().any(|other| other.theme != recipe.theme) {
        let theme = serde_json::json!(recipe.theme);
        materials.iter_mut().for_each(|own| own.name = format!("{} {}", theme.as_str().unwrap_or_default(), own.name));
    }
    materials.extend(recipe.materials.iter().cloned());
    materials
}

pub fn materials(layout: &Layout) -> Vec<Material> {
    let mut all: Vec<Material> = Vec::new();
    for material in layout.recipes.iter().flat_map(|recipe| materials_of(layout, recipe)) {
        if all.iter().all(|other| other.name != material.name) {
            all.push(material);
        }
    }
    all
}

/// Nothing in it depends on the chunk's own heights, or tree lines would step from one to the next.
fn scenery(layout: &Layout, recipe: &Recipe, window: Window) -> Scenery {
    let water = Water { is_natural: true, lowest: -recipe.height, ..Water::default() };
    let named = NamedWater { water: Arc::new(water), names: Vec::new() };
    Scenery {
        materials: materials_of(layout, recipe),
        features: Features::default().with_water(Some(named), None),
        origin: window.origin(),
        look_home: Some(Region::of(recipe.frame()).seen_from(window.origin())),
        land_range: Some([0.0, recipe.height]),
        ..Scenery::styled(Style { theme: recipe.theme, ..Style::default() })
    }
}

impl Cover {
    /// On `window`, of land that lies on `outer`.
    pub(super) fn of(layout: &Layout, land: &Terrain, outer: Window, window: Window) -> Result<Self> {
        let all = materials(layout);
        let area = outer.shared_with(window);
        let samples = area.width * area.height;
        let splats = filled(4 * all.len().div_ceil(4) * samples, 0)?;
        let mut cover = Self { colors: Vec::new(), splats, relief: Vec::new() };
        let byte_of = |material: usize, sample: usize| 4 * (material / 4 * samples + sample) + material % 4;
        for (recipe, shares) in layout.landscapes_on(window, MINGLING)? {
            let scenery = scenery(layout, recipe, outer);
            // A theme adds no snow to land that has the channel.
            let has_snow = recipe.detail.iter().any(|layer| layer.is("snow"));
            let mut seen = Terrain::of(land.heights.try_clone()?, land.cell_size);
            for (channel, grid) in land.channels.iter().filter(|&(channel, _)| has_snow || channel != Channel::SNOW) {
                seen.channels.set(channel, grid.try_clone()?);
            }
            let overview = Overview::new(&seen, &scenery)?;
            let own = LandCover::new(&seen, &scenery, &overview);
            let texels = own.texels(area)?;
            let (colors, rest) = texels.split_at(4 * samples);
            let (relief, splats) = rest.split_at(4 * samples);
            cover.relief = relief.to_vec();
            let index_of = |own: &Material| all.iter().position(|other| other.name == own.name);
            let indexes = Vec::from_iter(scenery.materials.iter().filter_map(index_of));
            cover.colors.resize(colors.len(), 0);
            for sample in 0..samples {
                let share = shares.as_ref().map_or(1.0, |shares| shares.values[sample]);
                let mix = |old: u8, new: u8| f32::from(old) + (f32::from(new) - f32::from(old)) * share;
                for (old, &new) in cover.colors[4 * sample..][..4].iter_mut().zip(&colors[4 * sample..]) {
                    *old = (mix(*old, new) + 0.5) as u8;
                }
                // Rounding the running total keeps the sum.
                let mut total = 0.5;
                for material in 0..all.len() {
                    let new = indexes
                        .iter()
                        .position(|&index| index == material)
                        .map_or(0, |own| splats[byte_of(own, sample)]);
                    let byte = &mut cover.splats[byte_of(material, sample)];
                    let given = total as u8;
                    total += mix(*byte, new);
                    *byte = total as u8 - given;
                }
            }
        }
        Ok(cover)
    }
}
