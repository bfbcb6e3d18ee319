//! Which materials nature puts on a piece of ground, and in which tones.

use serde::Serialize;

use super::theme::Country;
use super::{Overview, Scenery};
use crate::field::lanes::{ease, lerp, max, min, saturate};
use crate::operations::prelude::*;

pub const GRASS: usize = 0;
pub const FOREST: usize = 1;
pub const SAND: usize = 2;
pub const DIRT: usize = 3;
pub const ROCK: usize = 4;
pub const SCREE: usize = 5;
pub const SNOW: usize = 6;
pub const WATER: usize = 7;

/// A style with nothing left automatic.
#[derive(Debug, Clone, Copy, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Rules {
    pub country: Country,
    pub tree_line: f32,
    pub snow_line: f32,
    pub rock_slope: f32,
    pub woodland: f32,
    pub rainfall: f32,
    pub tree_density: f32,
    pub tree_seed: u32,
    #[serde(skip)]
    rock_rise: f32,
    #[serde(skip)]
    land: Land,
    /// The country's tones, by material, tone and channel.
    #[serde(skip)]
    paints: [[[f32x4; 3]; 2]; 8],
}

#[derive(Debug, Clone, Copy)]
struct Land {
    base: f32,
    relief: f32,
    /// The sea's level, if there is a sea, and how far above it beaches reach.
    sea: f32,
    beach: f32,
    extent: f32,
}

/// What the rules ask of four places in a row.
pub struct Site {
    pub height: f32x4,
    /// The rise for each metre eastward and northward.
    pub gradient: [f32x4; 2],
    /// Positive on ridges and negative in hollows.
    pub crest: f32x4,
    /// Square metres drained and metres laid down, if erosion has run.
    pub erosion: Option<[f32x4; 2]>,
    pub lake_level: f32x4,
    /// Noises of about ±1: broad for woods, broad for tones, and fine.
    pub noise: [f32x4; 3],
}

/// The materials at four places in a row.
pub struct Mix {
    /// These sum to one.
    pub weights: [f32x4; 8],
    /// From each material's first tone, at 0, to its second.
    pub tones: [f32x4; 8],
    /// The chance of a tree at each place where one could stand.
    pub growth: f32x4,
}

impl Mix {
    /// Lays a material over a share of all that is there.
    #[inline(always)]
    pub fn lay(&mut self, material: usize, share: f32x4) {
        self.weights.iter_mut().for_each(|weight| *weight *= 1.0 - share);
        self.weights[material] += share;
    }
}

/// 0 well below `edge`, and 1 well above.
#[inline(always)]
pub fn above(value: f32x4, edge: f32, softness: f32) -> f32x4 {
    ease((value - edge) * (0.5 / softness) + 0.5)
}

#[inline(always)]
fn below(value: f32x4, edge: f32, softness: f32) -> f32x4 {
    above(value, edge, -softness)
}

/// From 0 up to 1 and back, once for each whole number.
#[inline(always)]
fn wave(value: f32x4) -> f32x4 {
    ((value - value.floor()) * 2.0 - 1.0).abs()
}

impl Rules {
    pub fn new(Scenery { style, sea_level, .. }: &Scenery, overview: &Overview, frame: Frame) -> Self {
        let (country, &Overview { base, relief, has_sea, .. }) = (style.theme.country(), overview);
        let (rock_slope, extent) = (style.rock_slope.unwrap_or(country.rock_slope), frame.extent() as f32);
        Self {
            country,
            tree_line: style.tree_line.unwrap_or(base + country.tree_line * relief),
            snow_line: style.snow_line.unwrap_or(base + country.snow_line * relief),
            rock_slope,
            woodland: style.woodland.unwrap_or(country.woodland),
            rainfall: style.rainfall(),
            tree_density: style.tree_density,
            tree_seed: style.tree_seed,
            paints: country
                .tones
                .map(|tones| tones.map(|tone| [16, 8, 0].map(|shift| splat(f32::from((tone >> shift) as u8))))),
            rock_rise: libm::tanf(rock_slope.min(89.9).to_radians()),
            // A map that merely starts at sea level has no sea, and so no beach.
            land: Land {
                base,
                relief,
                sea: if has_sea { *sea_level } else { -1e30 },
                beach: (0.0005 * extent).min(6.0),
                extent,
            },
        }
    }

    /// How far a height is above the tree line, in shares of the relief.
    #[inline(always)]
    pub fn exposure(&self, height: f32x4) -> f32x4 {
        (height - self.tree_line) * (1.0 / self.land.relief)
    }

    #[inline(always)]
    pub fn mix(&self, site: &Site) -> Mix {
        let Site { height, gradient: [east, north], crest, erosion, lake_level, noise: [woods, broad, fine] } = *site;
        let (Land { base, relief, sea, beach, extent }, zero) = (self.land, f32x4::ZERO);
        let slope = (east * east + north * north).sqrt();
        let altitude = (height - base) * (1.0 / relief);
        // Halvings from the whole map's area: about −6 for a main river, and −14 for a gully.
        let [drained, silt] = erosion.map_or([splat(-16.0), zero], |[flow, sediment]| {
            let drained = lanes::rough_log2(max(flow * (1.0 / (extent * extent)), splat(1e-9)));
            [drained, above(sediment, 0.0006 * extent, 0.0006 * extent) * below(slope, 0.2, 0.12)]
        });
        let damp = above(drained, -15.0, 4.0);
        // Ground that rises to the south faces away from the noon sun.
        let shade = lanes::clamp(-north, -0.7, 0.7);
        let exposure = self.exposure(height) + broad * 0.04 + fine * 0.025 + crest * 0.12;
        let sheltered = below(exposure, 0.0, 0.05);

        let dryness = saturate(
            0.34 + broad * 0.2 + fine * 0.1 + crest * 0.7 - damp * 0.3 - shade * 0.2
                + above(exposure, 0.0, 0.25) * 0.55,
        );
        let beds = altitude * 11.0 + broad * 0.12 + fine * 0.03;
        let bedding = (wave(beds) - 0.5) * 0.8 + (wave(beds * 2.7) - 0.5) * 0.7;
        let mottle = saturate(0.5 + fine * 0.3 + broad * 0.2);
        let mut mix = Mix {
            weights: [f32x4::ONE, zero, zero, zero, zero, zero, zero, zero],
            tones: [
                dryness,
                saturate(mottle + crest * 0.6 - shade * 0.2),
                mottle,
                mottle,
                saturate(0.45 + bedding * self.country.strata + fine * 0.12 + broad * 0.15 - crest * 0.5),
                saturate(mottle + (damp - 0.3) * 0.5),
                mottle,
                saturate(slope * 3.0),
            ],
            growth: zero,
        };

        let thrift =
            woods * 0.36 + fine * 0.1 + min(slope, splat(0.6)) * 1.15 - crest * 0.5 + damp * 0.22 + shade * 0.15
                - silt * 0.35;
        let wooded =
            if self.woodland > 0.0 { above(thrift, 1.78 - 2.4 * self.woodland, 0.12) * sheltered } else { zero };
        mix.lay(FOREST, wooded);
        let drifted = max(silt, above(broad * 0.5 + fine * 0.12 - slope * 5.0 + damp * 0.4, -0.05, 0.35));
        mix.lay(SAND, drifted * (1.0 - wooded) * self.country.drift);
        // Above the trees less holds the soil, so stone shows on gentler ground.
        let bare = slope + fine * 0.07 + broad * 0.04 + lanes::clamp(exposure - 0.04, 0.0, 0.4) * 1.1 - self.rock_rise;
        let loose = above(
            bare + damp * 0.25 - crest * 0.3 + min(exposure, zero) * 0.6 * (1.0 - self.country.drift),
            -0.1 - 0.1 * self.country.drift,
            0.14,
        );
        mix.lay(SCREE, loose * (1.0 - 0.85 * wooded));
        let shore = min(height - sea, (height - lake_level) * 3.0) + fine * (0.25 * beach);
        mix.lay(SAND, below(shore, beach, 0.6 * beach));
        mix.lay(ROCK, above(bare + crest * 0.55 - wooded * 0.12, 0.0, 0.11));

        let cold = (height - self.snow_line) * (1.0 / relief) + broad * 0.035 + fine * 0.02 - crest * 0.2
            + shade * 0.06
            + damp * 0.04;
        let sheds =
            above(slope + crest * 0.5 + fine * 0.12 - min(cold, splat(0.25)) * 2.6, self.rock_rise.max(0.8), 0.14);
        mix.lay(
            SNOW,
            above(cold, 0.0, 0.025) * (1.0 - sheds) * (1.0 - 0.6 * mix.weights[FOREST]) * above(shore, 0.0, beach),
        );

        let flowing = if self.rainfall > 0.0 {
            drained + 6.2 + 4.6 * self.rainfall - slope * 1.6 - max(crest, zero) * 12.0
        } else {
            splat(-9.0)
        };
        let ashore = above(height - max(splat(sea), lake_level), -0.5 * beach, 0.5 * beach);
        mix.lay(SCREE, above(flowing + fine * 0.5, -0.3, 0.7) * ashore * 0.6);
        mix.lay(WATER, above(flowing, 0.2, 0.9) * ashore);

        let lone = sheltered * above(thrift, 0.5, 0.9) * (0.09 * self.woodland.sqrt());
        let open = mix.weights[GRASS] + mix.weights[SAND] * self.country.drift;
        mix.growth = (mix.weights[FOREST] + open * lone) * below(flowing, -0.9, 0.4);
        mix
    }

    /// Red, green and blue, from 0 to 255.
    #[inline(always)]
    pub fn color(&self, mix: &Mix) -> [f32x4; 3] {
        let mut color = [f32x4::ZERO; 3];
        for (material, [first, second]) in self.paints.iter().enumerate() {
            for channel in 0..3 {
                color[channel] += lerp(first[channel], second[channel], mix.tones[material]) * mix.weights[material];
            }
        }
        color
    }
}
