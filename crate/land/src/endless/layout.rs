//! Where the basins lie, which landscape each has, and which drains into which.
//!
//! Each has a site, on a jittered lattice of triangles. Lengths are in pitches unless they say otherwise.

use super::{Recipe, Window};
use crate::field::Region;
use crate::field::random::{self, stream};
use crate::operations::generate::noise::Noise;
use crate::operations::prelude::*;

/// Steps east, and south-south-east.
pub type Site = [i64; 2];

const NEIGHBORS: [Site; 6] = [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]];
const ROW_SPACING: f64 = 0.866_025_403_784_438_6;
const JITTER: f64 = 0.17;
/// There is a sea in each block of so many sites a side, and a landscape in each of so many.
const SEA_BLOCK: i64 = 8;
const PROVINCE: i64 = 3;
/// How much farther from its sea a site may seem. It is less than any step toward that gains, so every river gets there.
const DETOUR: f64 = 0.7;
/// The fall from one site to the next, as a share of the lowest landscape's height.
const FALL: f32 = 0.035;
/// A sea has its full depth this far from its shore.
const SHELF: f32 = 0.75;
/// Between the samples of fields that are the same for every window.
const FIELD_CELL: f64 = 1.0 / 48.0;

/// Each has a seed of its own.
#[derive(Clone, Copy)]
pub enum Draw {
    East,
    South,
    SeaEast,
    SeaSouth,
    Detour,
    ProvinceEast,
    ProvinceSouth,
    Landscape,
    Borders,
    Trunks,
    Ground,
    Basin,
    Peak,
    District,
    Bays,
}

pub struct Bends {
    pub wavelength: f64,
    pub amplitude: f64,
    pub octaves: u32,
    pub draw: Draw,
}

pub struct Layout {
    /// From the lowest to the highest.
    pub recipes: Vec<Recipe>,
    /// In metres.
    pub pitch: f64,
    /// The radius and the depth of the widest landscape's sea, or else the lowest one's.
    pub sea: [f32; 2],
    seed: u32,
}

fn plus(site: Site, step: Site) -> Site {
    [site[0] + step[0], site[1] + step[1]]
}

/// Without any jitter.
fn distance(from: Site, to: Site) -> f64 {
    let [east, south] = [to[0] - from[0], to[1] - from[1]];
    ((east * east + east * south + south * south) as f64).sqrt()
}

impl Layout {
    pub fn new(mut recipes: Vec<Recipe>, seed: u32) -> Self {
        recipes.sort_unstable_by_key(|recipe| (recipe.height as u32, recipe.name));
        let pitch = recipes.iter().map(|recipe| recipe.pitch).fold(0.0, f64::max);
        let sea =
            recipes.iter().fold(recipes[0].sea, |widest, own| if own.sea[0] > widest[0] { own.sea } else { widest });
        Self { recipes, pitch, sea, seed }
    }

    pub fn seed_of(&self, [column, row]: [i64; 2], draw: Draw) -> u32 {
        stream(stream(stream(self.seed, draw as u32), column as u32), row as u32)
    }

    /// From 0 to 1.
    fn dice(&self, site: Site, draw: Draw) -> f64 {
        0.5 + 0.5 * f64::from(random::at(0, 0, self.seed_of(site, draw)))
    }

    /// In metres.
    pub fn place(&self, site: Site) -> [f64; 2] {
        let [east, south] = [Draw::East, Draw::South].map(|draw| JITTER * (2.0 * self.dice(site, draw) - 1.0));
        let [column, row] = site.map(|steps| steps as f64);
        [column + row / 2.0 + east, row * ROW_SPACING + south].map(|pitches| pitches * self.pitch)
    }

    /// All within `margin` of a region, and some more, row by row.
    pub fn sites_near(&self, region: Region, margin: f64) -> Vec<Site> {
        let region = region.grown((margin + JITTER) * self.pitch);
        let [first, last] = [region.corner(), region.far_corner()].map(|place| place.map(|metres| metres / self.pitch));
        let span = |from: f64, to: f64| from.ceil() as i64..=to.floor() as i64;
        let along =
            |row: i64| span(first[0] - row as f64 / 2.0, last[0] - row as f64 / 2.0).map(move |column| [column, row]);
        span(first[1] / ROW_SPACING, last[1] / ROW_SPACING).flat_map(along).collect()
    }

    /// Of the sites that are drawn one from each block, `inset` from its edges, the nearest and its distance.
    fn nearest_drawn(&self, site: Site, block: i64, inset: i64, draws: [Draw; 2]) -> (Site, f64) {
        let own = site.map(|steps| steps.div_euclid(block));
        let mut nearest = (site, f64::MAX);
        for index in (0..9).map(|around| plus(own, [around % 3 - 1, around / 3 - 1])) {
            let within = draws.map(|draw| inset + (self.dice(index, draw) * (block - 2 * inset) as f64) as i64);
            let drawn = plus(index.map(|blocks| blocks * block), within);
            if distance(site, drawn) < nearest.1 {
                nearest = (drawn, distance(site, drawn));
            }
        }
        nearest
    }

    pub fn has_water(&self) -> bool {
        self.recipes.iter().any(|recipe| recipe.streams.rivers > 0.0)
    }

    /// The index of its recipe.
    pub fn landscape(&self, site: Site) -> usize {
        let (middle, _) = self.nearest_drawn(site, PROVINCE, 0, [Draw::ProvinceEast, Draw::ProvinceSouth]);
        ((self.dice(middle, Draw::Landscape) * self.recipes.len() as f64) as usize).min(self.recipes.len() - 1)
    }

    pub fn recipe(&self, site: Site) -> &Recipe {
        &self.recipes[self.landscape(site)]
    }

    /// How far it seems from the middle of a sea.
    fn remoteness(&self, site: Site) -> f64 {
        let (_, away) = self.nearest_drawn(site, SEA_BLOCK, SEA_BLOCK / 4, [Draw::SeaEast, Draw::SeaSouth]);
        if away > 0.0 { away + DETOUR * self.dice(site, Draw::Detour) } else { 0.0 }
    }

    /// The site that its trunk runs to. That in the middle of a sea is its own.
    pub fn below(&self, site: Site) -> Site {
        let around = NEIGHBORS.map(|step| (plus(site, step), self.remoteness(plus(site, step))));
        around.into_iter().fold((site, self.remoteness(site)), |best, next| if next.1 < best.1 { next } else { best }).0
    }

    /// The number of basins that drain through a site, and the neighbor that brings most of them.
    pub fn catchment(&self, site: Site) -> (u32, Option<Site>) {
        let mut total = 1;
        let mut main = (0, None);
        for above in NEIGHBORS.map(|step| plus(site, step)).into_iter().filter(|&above| self.below(above) == site) {
            let (count, _) = self.catchment(above);
            total += count;
            main = if count > main.0 { (count, Some(above)) } else { main };
        }
        (total, main.1)
    }

    /// The height of its floodplain in metres. Above the sea, it falls from each site to the one below.
    pub fn level(&self, site: Site) -> f32 {
        let [radius, depth] = self.sea;
        let inland = self.remoteness(site) as f32 - radius;
        match inland > 0.0 {
            true => inland * FALL * self.recipes[0].height,
            false => (inland / SHELF).max(-1.0) * depth,
        }
    }

    /// The samples around a region, of a field that is the same for every window.
    pub fn field_around(&self, region: Region) -> Window {
        Window::holding(region, FIELD_CELL * self.pitch).grown(2)
    }

    /// The metres that each sample is pushed east and south.
    pub fn pushes(&self, bends: &Bends, window: Window) -> Result<[Grid; 2]> {
        let push = |axis: i64| {
            let noise = Noise::plain(self.seed_of([axis, 0], bends.draw), bends.wavelength * self.pitch, bends.octaves);
            let amplitude = (bends.amplitude * self.pitch) as f32;
            Noise { amplitude, ..noise }.moved(window.origin()).over(window.frame, window.frame.whole())
        };
        Ok([push(0)?, push(1)?])
    }
}
