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

/// The colors that stains tend to, as factors of the ground's own brightness.
const RUST: [f32; 3] = [1.24, 0.96, 0.72];
const BLEACHED: [f32; 3] = [1.5, 1.4, 1.22];
const SEEPAGE: [f32; 3] = [0.56, 0.56, 0.56];
const LICHEN: [f32; 3] = [0.8, 0.88, 0.66];
const LUSH: [f32; 3] = [0.8, 1.3, 0.55];
const STRAW: [f32; 3] = [1.4, 1.3, 0.75];
/// Rock whose red exceeds its blue by this many times its brightness is a desert's, and no wetter than that on any map.
const RED: f32 = 0.6;
const ARID: f32 = 0.4;

/// For four places in a row, and each kind of [`Detail`].
pub struct Shades {
    /// From a material's first color, at 0, to its last.
    tones: [f32x4; 9],
    /// Of rock, of scree, of plants, of bare soil and of red rock.
    stains: [Stain; 5],
}

/// A stain keeps a color's brightness as its measure, so it suits black lava as well as red sandstone.
#[derive(Clone, Copy)]
struct Stain {
    /// The share of the color that shows through.
    kept: f32x4,
    /// What is added, for each unit of its brightness.
    added: [f32x4; 3],
}

impl Stain {
    const NONE: Self = Self { kept: f32x4::ONE, added: [f32x4::ZERO; 3] };

    #[inline(always)]
    fn under(self, color: [f32; 3], share: f32x4) -> Self {
        let added = |part: usize| lerp(self.added[part], splat(color[part]), share);
        Self { kept: self.kept * (1.0 - share), added: [added(0), added(1), added(2)] }
    }

    #[inline(always)]
    fn toward(self, other: Self, share: f32x4) -> Self {
        let added = |part: usize| lerp(self.added[part], other.added[part], share);
        Self { kept: lerp(self.kept, other.kept, share), added: [added(0), added(1), added(2)] }
    }

    #[inline(always)]
    fn weakened(self, share: f32) -> Self {
        let [red, green, blue] = self.added;
        Self { kept: 1.0 + (self.kept - 1.0) * share, added: [red * share, green * share, blue * share] }
    }
}

impl Shades {
    #[inline(always)]
    pub fn tone(&self, detail: Detail) -> f32x4 {
        self.tones[detail as usize]
    }

    #[inline(always)]
    pub fn stained(&self, detail: Detail, color @ [red, green, blue]: [f32x4; 3]) -> [f32x4; 3] {
        let brightness = (red + green + blue) * (1.0 / 3.0);
        let Stain { kept, added } = match detail {
            Detail::Rock => self.stains[0].toward(self.stains[4], above((red - blue) / (brightness + 1e-6), RED, 0.1)),
            Detail::Scree => self.stains[1],
            Detail::Grass | Detail::Forest => self.stains[2],
            Detail::Sand | Detail::Dirt => self.stains[3],
            Detail::Plain | Detail::Snow | Detail::Water => return color,
        };
        [red * kept + added[0] * brightness, green * kept + added[1] * brightness, blue * kept + added[2] * brightness]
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
        let rusty = saturate(iron * (0.25 + 0.3 * strata) + patches * 0.4 - shade * 0.2 + 0.17);
        let bleached = saturate(pale * (0.2 + 0.35 * strata) + fresh * 0.7 - shade * 0.15 + crest * 0.3 + 0.17);
        // Water streaks it, and lichen grows where it is old, shaded and not too high.
        let seepage = above(drained, -14.0, 2.5) * 0.6;
        let lichen = saturate(0.2 + shade * 0.6 - fresh - exposure * 0.9 + fine * 0.3) * 0.7;
        let bedded = Stain::NONE.under(RUST, rusty).under(BLEACHED, bleached);
        let rock = bedded.under(LICHEN, lichen * self.wetness()).under(SEEPAGE, seepage * self.wetness());
        let arid = self.wetness().min(ARID);
        let red_rock = bedded.under(LICHEN, lichen * arid).under(SEEPAGE, seepage * arid);
        let parched = saturate(patches * 0.3 + broad * 0.12 - shade * 0.15 + 0.04);
        let plants = Stain::NONE.under(STRAW, parched).under(LUSH, silt * 0.25 + damp * 0.08);
        let amount = self.country.roughness;
        let stains = [
            rock.weakened(amount),
            rock.weakened(0.6 * amount),
            plants.weakened(amount),
            rock.weakened(0.15 * amount),
            red_rock.weakened(amount),
        ];
        Shades { tones, stains }
    }
}
