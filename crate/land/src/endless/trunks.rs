//! The rivers that run from basin to basin, and the base level that they set between them.

use std::rc::Rc;

use super::Window;
use super::cache::Cache;
use super::layout::{Bends, Draw, Layout, Site};
use crate::field::Region;
use crate::field::footprint::{Footprint, distances};
use crate::field::resample::Interpolation;
use crate::operations::prelude::*;
use crate::operations::water::fixed::{FixedRiver, Valley};

// Lengths are in pitches.

/// One noise bends every valley, so that none crosses another.
const BENDS: Bends = Bends { wavelength: 0.8, amplitude: 0.135, octaves: 4, draw: Draw::Trunks };
/// How far a valley can stray from the line between its sites.
const STRAY: f64 = 0.3;
/// The points along a valley, and how many of them make a step of the base level.
const POINTS: usize = 96;
const STRIDE: usize = 8;
/// A trunk sets the base level this far around it, and alone within about the second.
const INFLUENCE: [f64; 2] = [1.0, 0.02];
/// The share of a first valley that has no trunk, and is left to the basin's own streams.
const HEADWATERS: f64 = 0.25;
/// A trunk is as wide as if so much of one basin fed it, times this power of their number.
const FED_SHARE: f64 = 0.55;
const FED_POWER: f64 = 0.6;
/// The metres that every trunk lies beneath its floodplain.
const FREEBOARD: f32 = 1.5;
const MOST_BYTES: usize = 8 << 20;

/// From one site to the one below it.
pub struct Trunk {
    /// Its places count from here.
    origin: [f64; 2],
    /// Places along its valley, each with the height of the floodplain.
    steps: Vec<([f32; 2], f32)>,
    bed: Vec<Footprint>,
    floodplain: Vec<Footprint>,
    pub river: Option<Rc<FixedRiver>>,
}

pub struct Trunks(Cache<Site, Trunk>);

impl Trunks {
    pub fn new() -> Self {
        Self(Cache::new(MOST_BYTES))
    }

    /// All that can set the base level in a region.
    pub fn near(&self, layout: &Layout, region: Region) -> Result<Vec<Rc<Trunk>>> {
        let trunk = |site: Site| match self.0.get(&site) {
            Some(trunk) => Ok(trunk),
            None => Trunk::new(layout, site).map(|trunk| {
                let bytes =
                    2 * size_of_val(&trunk.floodplain[..]) + trunk.river.as_ref().map_or(0, |river| river.bytes());
                self.0.keep(site, trunk, bytes + size_of::<Trunk>())
            }),
        };
        layout.sites_near(region, 1.0 + INFLUENCE[0]).into_iter().map(trunk).collect()
    }
}

impl Trunk {
    fn new(layout: &Layout, site: Site) -> Result<Self> {
        let below = layout.below(site);
        let bounds = Region::between(layout.place(site), layout.place(below)).grown(STRAY * layout.pitch);
        let field = layout.field_around(bounds);
        let origin = field.origin();
        let (count, main) = layout.catchment(site);
        let (_, main_below) = layout.catchment(below);
        let is_main = main_below == Some(site);

        // The main river turns smoothly at each site.
        let place = |site: Site| [0, 1].map(|axis| (layout.place(site)[axis] - origin[axis]) as f32);
        let [from, to] = [site, below].map(place);
        let beyond = |own: [f32; 2], other: [f32; 2]| [0, 1].map(|axis| 2.0 * own[axis] - other[axis]);
        let before = main.filter(|_| below != site).map_or(beyond(from, to), place);
        let after = if is_main { place(layout.below(below)) } else { beyond(to, from) };
        let pushes = layout.pushes(&BENDS, field)?;
        let point = |index: usize| {
            let weights = crate::field::catmull_rom(index as f32 / POINTS as f32);
            let along =
                |axis: usize| [before, from, to, after].iter().zip(weights).map(|(at, weight)| at[axis] * weight).sum();
            let straight: [f32; 2] = [0, 1].map(along);
            let [x, y] = straight.map(|metres| splat(metres / field.frame.cell_size as f32));
            [0, 1].map(|axis| straight[axis] + pushes[axis].cubic_call(x, y).to_array()[0])
        };
        let line = Vec::from_iter((0..=POINTS).map(point));
        let [top, bottom] = [site, below].map(|site| layout.level(site));
        let levels = Vec::from_iter((0..=POINTS).map(|index| top + (bottom - top) * index as f32 / POINTS as f32));
        let steps = line.iter().copied().zip(levels.iter().copied()).step_by(STRIDE).collect();
        let mut trunk = Self { origin, steps, bed: Vec::new(), floodplain: Vec::new(), river: None };
        if below == site {
            return Ok(trunk);
        }

        let recipes = [site, below].map(|site| layout.recipe(site));
        let drained =
            |count: u32| (FED_SHARE * layout.pitch * layout.pitch * libm::pow(count.into(), FED_POWER)) as f32;
        let first = if main.is_some() { 0 } else { (HEADWATERS * POINTS as f64) as usize };
        let valley = Valley {
            origin,
            line: &line[first..],
            levels: &levels[first..],
            drained: [drained(count), drained(count + 1)],
            winding: recipes[0].winding.min(recipes[1].winding),
            seed: layout.seed_of(site, Draw::Trunks),
        };
        let river = FixedRiver::down(&valley, &layout.recipes[0].streams, FREEBOARD);

        let head = Vec::from_iter(line[..=first].iter().map(|place| place.map(f64::from)));
        let strip = |widths: [f32; 2]| Footprint::along(&head, 0.0).chain(river.footprints(widths)).collect();
        trunk.bed = strip([1.0; 2]);
        trunk.floodplain = strip(recipes.map(|recipe| recipe.floodplain));
        trunk.river = (top > -layout.sea[1]).then(|| river.into());
        Ok(trunk)
    }

    fn offset_in(&self, window: Window) -> [f64; 2] {
        [0, 1].map(|axis| self.origin[axis] - window.origin()[axis])
    }
}

/// The metres from each sample to the nearest trunk, and to its floodplain, up to `limit`.
pub fn distances_to(trunks: &[Rc<Trunk>], window: Window, limit: f64) -> Result<[Grid; 2]> {
    // Distances are smooth, so half the samples will do.
    let coarse = Window::holding(window.region(), 2.0 * window.frame.cell_size);
    let measure = |footprints: fn(&Trunk) -> &[Footprint]| {
        let mut all = Vec::new();
        for trunk in trunks {
            all.extend(footprints(trunk).iter().map(|footprint| footprint.moved(trunk.offset_in(coarse))));
        }
        let away = distances(&all, coarse.frame, coarse.frame.whole(), limit)?;
        window.read(away.map_or_else(|| Grid::level_at(2, 2, limit as f32), Ok)?, coarse, Interpolation::Linear)
    };
    Ok([measure(|trunk| &trunk.bed)?, measure(|trunk| &trunk.floodplain)?])
}

/// The height of the floodplain along each trunk, and a smooth surface between them.
pub fn base_level(trunks: &[Rc<Trunk>], layout: &Layout, window: Window) -> Result<Grid> {
    let field = layout.field_around(window.region());
    let [far, near] = INFLUENCE.map(|pitches| (pitches * layout.pitch) as f32);
    let mut steps = Vec::new();
    for trunk in trunks {
        let offset = trunk.offset_in(field);
        let local = |(place, level): ([f32; 2], f32)| ([0, 1].map(|axis| place[axis] + offset[axis] as f32), level);
        steps.extend(trunk.steps.windows(2).map(|ends| [local(ends[0]), local(ends[1])]));
    }
    let reached = Region::of(field.frame).grown(far.into());
    steps.retain(|[(from, _), (to, _)]| Region::between(from.map(f64::from), to.map(f64::from)).meets(reached));
    let cell_size = field.frame.cell_size as f32;
    let base = Grid::from_lanes(field.frame.width, field.frame.height, |column, row| {
        let mut sum = f32x4::ZERO;
        let mut total = splat(1e-20);
        for &[(from, top), (to, bottom)] in &steps {
            let x = lanes::counting(column) * cell_size - from[0];
            let y = splat(row as f32 * cell_size - from[1]);
            let [east, south] = [to[0] - from[0], to[1] - from[1]];
            let along = lanes::saturate((x * east + y * south) * (1.0 / (east * east + south * south + 1.0)));
            let squared = (x - along * east) * (x - along * east) + (y - along * south) * (y - along * south);
            let weight = lanes::max(far * far - squared, f32x4::ZERO) / (squared + near * near);
            sum += weight * weight * (top + along * (bottom - top));
            total += weight * weight;
        }
        sum / total
    })?;
    window.read(base, field, Interpolation::Cubic)
}
