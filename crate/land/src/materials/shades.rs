//! How the color of each kind of ground varies from place to place.

use wide::u32x4;

use super::rules::{Conditions, above};
use super::sites::Site;
use super::{Detail, Rules};
use crate::field::lanes::{ease, lerp, saturate};
use crate::field::random;
use crate::operations::prelude::*;

/// The beds of rock in the land's relief, and the thin ones in each of those.
const BEDS: f32 = 11.0;
const THIN_BEDS: f32 = 2.7;
/// Rock counts as half freshly bared where erosion has removed this share of the relief.
const FRESH_WEAR: f32 = 0.06;

/// Each is what the full effect adds to the factors of red, green and blue.
const IRON: [f32; 3] = [0.2, 0.02, -0.17];
const PALE: [f32; 3] = [0.17, 0.16, 0.13];
const SEEPAGE: [f32; 3] = [-0.33, -0.29, -0.23];
const LICHEN: [f32; 3] = [-0.15, -0.04, -0.17];
const LUSH: [f32; 3] = [-0.1, 0.05, -0.08];
const STRAW: [f32; 3] = [0.13, 0.05, 0.0];

/// For four places in a row, and each kind of [`Detail`].
pub struct Shades {
    /// From a material's first color, at 0, to its last.
    tones: [f32x4; 9],
    /// What multiplies the red, green and blue of rock, of scree, of plants and of bare soil.
    tints: [[f32x4; 3]; 4],
}

impl Shades {
    #[inline(always)]
    pub fn tone(&self, detail: Detail) -> f32x4 {
        self.tones[detail as usize]
    }

    #[inline(always)]
    pub fn tint(&self, detail: Detail) -> [f32x4; 3] {
        match detail {
            Detail::Rock => self.tints[0],
            Detail::Scree => self.tints[1],
            Detail::Grass | Detail::Forest => self.tints[2],
            Detail::Sand | Detail::Dirt => self.tints[3],
            Detail::Plain | Detail::Snow | Detail::Water => [f32x4::ONE; 3],
        }
    }
}

/// From 0 up to 1 and back, once for each whole number.
#[inline(always)]
fn wave(value: f32x4) -> f32x4 {
    ((value - value.floor()) * 2.0 - 1.0).abs()
}

/// Two numbers from −1 to 1 that are each bed's own. The top of a bed fades into the next.
#[inline(always)]
fn of_bed(beds: f32x4) -> [f32x4; 2] {
    let floor = beds.floor();
    let own = |step| random::hash(lanes::whole(floor).cast_unsigned() + u32x4::splat(step), u32x4::ZERO, 0x5eed_bed5);
    let [lower, upper] = [own(0), own(1)];
    let share = ease((beds - floor) * 2.5 - 1.5);
    [0_u32, 9].map(|shift| lerp(random::signed(lower << shift), random::signed(upper << shift), share))
}

impl Rules {
    #[inline(always)]
    pub fn shades(&self, site: &Site, noise @ [patches, broad, fine]: [f32x4; 3]) -> Shades {
        let Conditions { slope, altitude, drained, silt, damp, shade, exposure } = self.conditions(site, noise);
        let crest = site.crest;
        let strata = self.country.strata;
        let windswept = above(exposure, 0.0, 0.25);
        let dryness =
            saturate(0.34 + broad * 0.2 + fine * 0.1 + crest * 0.7 - damp * 0.3 - shade * 0.2 + windswept * 0.55);
        let beds = altitude * BEDS + broad * 0.3 + patches * 0.2 + fine * 0.04;
        let bedding = (wave(beds) - 0.5) * 0.8 + (wave(beds * THIN_BEDS) - 0.5) * 0.7;
        let mottle = saturate(0.5 + fine * 0.3 + broad * 0.2);
        let tones = [
            mottle,
            dryness,
            saturate(mottle + crest * 0.6 - shade * 0.2),
            mottle,
            mottle,
            saturate(0.45 + bedding * strata + fine * 0.12 + broad * 0.15 - crest * 0.5),
            saturate(mottle + (damp - 0.3) * 0.5),
            mottle,
            saturate(slope * 3.0),
        ];

        // Beds differ in their iron and their paleness. Rock that was bared of late is pale, and so is rock in the sun.
        let [iron, pale] = of_bed(beds * 1.9);
        let wear = site.erosion.map_or(splat(FRESH_WEAR), |[.., wear]| wear * (1.0 / self.relief()));
        let fresh = wear / (wear + FRESH_WEAR) - 0.5;
        let iron = iron * (0.45 + 0.35 * strata) + patches * 0.45 - shade * 0.25 + 0.15;
        let pale = pale * (0.4 + 0.4 * strata) + fresh * 1.3 - shade * 0.3 + crest * 0.6 + 0.15;
        // Water streaks it, and lichen grows where it is old, shaded and not too high.
        let seepage = above(drained, -14.0, 2.5) * self.wetness();
        let lichen = saturate(0.3 + shade * 0.8 - fresh - exposure * 0.9 + fine * 0.3) * self.wetness();
        let lush = silt * 0.8 + damp * 0.4;
        let straw = patches * 0.5 + broad * 0.2 - shade * 0.3;
        let amount = self.country.roughness;
        let rock = [0, 1, 2].map(|part| iron * IRON[part] + pale * PALE[part] + lichen * LICHEN[part]);
        let tint = |added: &dyn Fn(usize) -> f32x4| [0, 1, 2].map(|part| 1.0 + added(part) * amount);
        let tints = [
            tint(&|part| rock[part] + seepage * SEEPAGE[part]),
            tint(&|part| rock[part] * 0.55 + seepage * (0.3 * SEEPAGE[part])),
            tint(&|part| lush * LUSH[part] + straw * STRAW[part]),
            tint(&|part| patches * (0.25 * IRON[part]) + silt * (0.3 * PALE[part]) + seepage * (0.25 * SEEPAGE[part])),
        ];
        Shades { tones, tints }
    }
}
