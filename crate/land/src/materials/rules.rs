//! Which of the theme's materials nature puts on a piece of ground.

use serde::Serialize;

use super::sites::Site;
use super::theme::Country;
use super::{Overview, Scenery};
use crate::field::lanes::{ease, max, min};
use crate::operations::Mask;
use crate::operations::mask::{Cover, ThemeCover};
use crate::operations::prelude::*;

pub const GRASS: usize = 0;
pub const FOREST: usize = 1;
pub const SAND: usize = 2;
pub const ROCK: usize = 4;
pub const SCREE: usize = 5;
pub const SNOW: usize = 6;
pub const WATER: usize = 7;
pub const THEME_MATERIALS: usize = 8;

/// The level of a sea that is not there.
const NO_SEA: f32 = -1e30;
/// So many reliefs up, a snow line is out of any stroke's reach.
const NO_SNOW: f32 = 1e9;
/// Beaches reach this share of the extent above the sea, up to so many metres. A lake's are so many times narrower.
const BEACH_HEIGHT: f32 = 0.0005;
const HIGHEST_BEACH: f32 = 6.0;
const LAKE_BEACH_NARROWING: f32 = 3.0;
/// In degrees. A right angle has no tangent.
const STEEPEST_ROCK_SLOPE: f32 = 89.9;
/// Drained areas, in halvings from the whole map's: about −6 for a main river, and −14 for a gully.
const UNDRAINED: f32 = -16.0;
const DAMP_FROM: f32 = -15.0;
/// A river starts this many halvings down, and so many more at full rainfall.
const RIVER_HALVINGS: f32 = 6.2;
const RIVER_HALVINGS_BY_RAIN: f32 = 4.6;
/// Far enough below a river's start to leave no trace of one.
const NO_RIVER: f32 = -9.0;
/// Sediment counts as silt from about this share of the extent deep, on ground that rises less than so much a metre.
const SILT_DEPTH: f32 = 0.0006;
const STEEPEST_SILT: f32 = 0.2;
/// Steeper ground is no shadier or sunnier.
const FULL_SHADE_SLOPE: f32 = 0.7;
/// How well ground must suit trees to be wooded, and how much less at full woodland.
const WOODS_FROM: f32 = 1.78;
const WOODS_FROM_BY_WOODLAND: f32 = 2.4;
/// How much of the scree and of the snow a wood hides.
const SCREE_UNDER_WOODS: f32 = 0.85;
pub const SNOW_UNDER_WOODS: f32 = 0.6;
/// Snow clings up to this rise for each metre, even where rock shows on gentler ground.
const SNOW_CLINGS: f32 = 0.8;
/// The share of a river's banks that is gravel.
const BANK_GRAVEL: f32 = 0.6;
/// The chance of a tree on the best open ground, at full woodland.
const LONE_TREES: f32 = 0.09;
/// The rise for each metre that no tree stands on, even where forest is painted.
const STEEPEST_WOODS: f32 = 1.5;

/// Those of a theme's materials. Dirt lies only on roads, on pads and where it is painted.
pub fn masks() -> [Option<Mask>; THEME_MATERIALS] {
    use Cover::*;
    let of = |cover| Some(Mask::Theme(ThemeCover { cover }));
    [None, of(Forest), of(Sand), Some(Mask::Nowhere), of(Rock), of(Scree), of(Snow), of(Water)]
}

pub fn index_of(cover: Cover) -> usize {
    [FOREST, SAND, ROCK, SCREE, SNOW, WATER][cover as usize]
}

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
    /// Whether rivers are guessed from erosion's flow.
    #[serde(skip)]
    pub(super) guesses_rivers: bool,
    #[serde(skip)]
    elevations: Elevations,
}

/// The heights and lengths that the rules measure against, in metres.
#[derive(Debug, Clone, Copy)]
struct Elevations {
    base: f32,
    relief: f32,
    /// The sea's level, if there is a sea, and how far above it beaches reach.
    sea: f32,
    beach: f32,
    /// Above this, height alone puts snow on the ground.
    white: f32,
    extent: f64,
}

/// What a site is like.
pub struct Conditions {
    /// The rise for each metre.
    pub slope: f32x4,
    /// As a share of the relief.
    pub altitude: f32x4,
    /// The area drained, in halvings from the whole map's.
    pub drained: f32x4,
    /// From 0 to 1.
    pub silt: f32x4,
    pub damp: f32x4,
    /// Positive where the ground faces away from the noon sun.
    pub shade: f32x4,
    /// Positive above the tree line.
    pub exposure: f32x4,
}

/// The theme's materials at four places in a row.
pub struct Mix {
    /// These sum to one.
    pub weights: [f32x4; THEME_MATERIALS],
    /// The chance of a tree on forest, and on open ground.
    pub growth: [f32x4; 2],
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

impl Rules {
    pub fn new(scenery: &Scenery, overview: &Overview, frame: Frame) -> Self {
        let Scenery { style, sea_level, .. } = scenery;
        let country = style.theme.country();
        let Overview { base, relief, has_sea, .. } = *overview;
        let rock_slope = style.rock_slope.unwrap_or(country.rock_slope);
        let extent = scenery.look_region(frame).extent();
        let snow_line = style.snow_line.unwrap_or(base + country.snow_line * relief);
        Self {
            country,
            tree_line: style.tree_line.unwrap_or(base + country.tree_line * relief),
            snow_line,
            rock_slope,
            woodland: style.woodland.unwrap_or(country.woodland),
            rainfall: style.rainfall(),
            tree_density: style.tree_density,
            tree_seed: style.tree_seed,
            rock_rise: libm::tanf(rock_slope.min(STEEPEST_ROCK_SLOPE).to_radians()),
            guesses_rivers: style.rainfall() > 0.0 && !scenery.features.has_streams(),
            // A map that merely starts at sea level has no sea, and so no beach.
            elevations: Elevations {
                base,
                relief,
                sea: if has_sea { *sea_level } else { NO_SEA },
                beach: (BEACH_HEIGHT * extent as f32).min(HIGHEST_BEACH),
                white: snow_line,
                extent,
            },
        }
    }

    /// For land that has snow of its own, to which the theme adds none.
    pub fn without_snow(self) -> Self {
        let Elevations { base, relief, .. } = self.elevations;
        Self { elevations: Elevations { white: base + NO_SNOW * relief, ..self.elevations }, ..self }
    }

    /// How far a height is above the tree line, in shares of the relief.
    #[inline(always)]
    pub fn exposure(&self, height: f32x4) -> f32x4 {
        (height - self.tree_line) * (1.0 / self.elevations.relief)
    }

    /// What the theme's lengths are shares of.
    pub fn extent(&self) -> f64 {
        self.elevations.extent
    }

    pub fn relief(&self) -> f32 {
        self.elevations.relief
    }

    /// From 0 to 1, how much water stains rock and feeds lichen.
    pub fn wetness(&self) -> f32 {
        (2.0 * self.rainfall).min(1.0)
    }

    #[inline(always)]
    pub fn conditions(&self, site: &Site, [_, broad, fine]: [f32x4; 3]) -> Conditions {
        let Site { height, gradient: [east, north], crest, erosion, .. } = *site;
        let Elevations { base, relief, extent, .. } = self.elevations;
        let slope = (east * east + north * north).sqrt();
        let [drained, silt] = erosion.map_or([splat(UNDRAINED), f32x4::ZERO], |[flow, sediment, _]| {
            let drained = lanes::rough_log2(max(flow * (1.0 / (extent * extent)) as f32, splat(1e-9)));
            let silt_depth = SILT_DEPTH * extent as f32;
            [drained, above(sediment, silt_depth, silt_depth) * below(slope, STEEPEST_SILT, 0.12)]
        });
        Conditions {
            slope,
            altitude: (height - base) * (1.0 / relief),
            drained,
            silt,
            damp: above(drained, DAMP_FROM, 4.0),
            shade: lanes::clamp(-north, -FULL_SHADE_SLOPE, FULL_SHADE_SLOPE),
            exposure: self.exposure(height) + broad * 0.04 + fine * 0.025 + crest * 0.12,
        }
    }

    /// A score that is positive in a river, and the share of the site that is above the sea and the lakes.
    #[inline(always)]
    fn river(&self, site: &Site, &Conditions { drained, slope, .. }: &Conditions) -> [f32x4; 2] {
        let Elevations { sea, beach, .. } = self.elevations;
        let halvings = RIVER_HALVINGS + RIVER_HALVINGS_BY_RAIN * self.rainfall;
        let flowing = drained + halvings - slope * 1.6 - max(site.crest, f32x4::ZERO) * 12.0;
        let ashore = above(site.height - max(splat(sea), site.lake_level), -0.5 * beach, 0.5 * beach);
        [if self.guesses_rivers { flowing } else { splat(NO_RIVER) }, ashore]
    }

    /// The weight of water, which needs no noise.
    #[inline(always)]
    pub fn stream(&self, site: &Site) -> f32x4 {
        let [flowing, ashore] = self.river(site, &self.conditions(site, [f32x4::ZERO; 3]));
        above(flowing, 0.2, 0.9) * ashore
    }

    /// Each material has a score, a weighted sum of the site's measures, and is laid where that passes an edge.
    #[inline(always)]
    pub fn mix(&self, site: &Site, noise @ [woods, broad, fine]: [f32x4; 3]) -> Mix {
        let Site { height, crest, lake_level, .. } = *site;
        let Elevations { relief, sea, beach, .. } = self.elevations;
        let conditions @ Conditions { slope, silt, damp, shade, exposure, .. } = self.conditions(site, noise);
        let zero = f32x4::ZERO;
        let sheltered = below(exposure, 0.0, 0.05);
        let mut mix = Mix { weights: [zero; THEME_MATERIALS], growth: [zero; 2] };
        mix.weights[GRASS] = f32x4::ONE;

        // Woods favor slopes, hollows and damp, shaded ground.
        let steepness = min(slope, splat(0.6));
        let suitability =
            woods * 0.36 + fine * 0.1 + steepness * 1.15 - crest * 0.5 + damp * 0.22 + shade * 0.15 - silt * 0.35;
        let woods_from = WOODS_FROM - WOODS_FROM_BY_WOODLAND * self.woodland;
        let wooded = if self.woodland > 0.0 { above(suitability, woods_from, 0.12) * sheltered } else { zero };
        mix.lay(FOREST, wooded);

        let drift = self.country.drift;
        let sandy = broad * 0.5 + fine * 0.12 - slope * 5.0 + damp * 0.4;
        let drifted = max(silt, above(sandy, -0.05, 0.35));
        mix.lay(SAND, drifted * (1.0 - wooded) * drift);

        // Above the trees less holds the soil, so stone shows on gentler ground.
        let thin_soil = lanes::clamp(exposure - 0.04, 0.0, 0.4);
        let bare = slope + fine * 0.07 + broad * 0.04 + thin_soil * 1.1 - self.rock_rise;
        let stony = bare + damp * 0.25 - crest * 0.3 + min(exposure, zero) * 0.6 * (1.0 - drift);
        let loose = above(stony, -0.1 - 0.1 * drift, 0.14);
        mix.lay(SCREE, loose * (1.0 - SCREE_UNDER_WOODS * wooded));

        let shore = min(height - sea, (height - lake_level) * LAKE_BEACH_NARROWING) + fine * (0.25 * beach);
        mix.lay(SAND, below(shore, beach, 0.6 * beach));
        mix.lay(ROCK, above(bare + crest * 0.55 - wooded * 0.12, 0.0, 0.11));

        let over_snow_line = (height - self.elevations.white) * (1.0 / relief);
        let cold = over_snow_line + broad * 0.035 + fine * 0.02 - crest * 0.2 + shade * 0.06 + damp * 0.04;
        let sliding = slope + crest * 0.5 + fine * 0.12 - min(cold, splat(0.25)) * 2.6;
        let sheds = above(sliding, self.rock_rise.max(SNOW_CLINGS), 0.14);
        let snowy = above(cold, 0.0, 0.025) * (1.0 - sheds);
        mix.lay(SNOW, snowy * (1.0 - SNOW_UNDER_WOODS * mix.weights[FOREST]) * above(shore, 0.0, beach));

        let [flowing, ashore] = self.river(site, &conditions);
        mix.lay(SCREE, above(flowing + fine * 0.5, -0.3, 0.7) * ashore * BANK_GRAVEL);
        mix.lay(WATER, self.stream(site));

        let stands = slope.simd_lt(STEEPEST_WOODS) & below(flowing, -0.9, 0.4);
        let lone = sheltered * above(suitability, 0.5, 0.9) * (LONE_TREES * self.woodland.sqrt());
        mix.growth = [stands, stands * lone];
        mix
    }
}
