//! The land of one basin, eroded down to the trunks, with its own streams and lakes.

use std::rc::Rc;

use super::ground::{Ground, run_placed};
use super::layout::{Draw, Layout, Site};
use super::recipe::context_at;
use super::trunks::{Trunk, Trunks, base_level, distances_to};
use super::{Recipe, Window};
use crate::field::resample::Interpolation;
use crate::field::{Channel, Channels, Coverage, Region};
use crate::operations::generate::noise::Noise;
use crate::operations::landform::ranges::Ranges;
use crate::operations::parameter::Parameters;
use crate::operations::prelude::*;
use crate::operations::water::fixed::{FixedWater, Planning};
use crate::steps::Progress;

// Lengths are in pitches.

/// A basin's land goes on this far past its border, rising until its neighbors' is sure to be lower.
pub const OVERLAP: f64 = 0.12;
/// No part of a basin is farther from its site.
pub const FARTHEST: f64 = 1.1;
/// In a mix, a basin has no more cells than this for each pitch.
const MOST_CELLS: f64 = 260.0;
/// The size of the bays in the edge of a floodplain, and how deep they go.
const BAY_SIZE: f64 = 0.12;
const BAY_DEPTH: f32 = 0.012;
/// How far the same noise pushes the rim about, which would otherwise be a smooth wall.
const RAGGEDNESS: f32 = 0.014;
/// The land comes down to a floodplain over this distance.
const TOE: f32 = 0.022;
/// The least rise for each pitch away from a trunk, as a share of the usual top: beside it, and farther out. Without it,
/// streams would run along the floodplain and never join.
const LEAST_RISE: [f32; 2] = [0.1, 0.04];
/// The hills have sunk away where the base level lies at this share of the sea's depth, which leaves open water.
const OPEN_SEA: f32 = 0.6;
/// Rain fades to this share over this distance from the border, so that valleys keep away from it.
const LEAST_RAIN: f32 = 0.04;
const DRY_RIM: f32 = 0.09;
/// How far its streams keep from a basin's border, in cells.
const BORDER_CELLS: f32 = 1.5;
/// The channels that later layers or the materials read.
pub const KEPT: [Channel; 4] = [Channel::ALLUVIUM, Channel::OUTCROP, Channel::SAND, Channel::BANK];

pub struct Basin {
    pub heights: Coverage,
    /// Those that are [`KEPT`].
    pub channels: Channels,
    pub water: Rc<FixedWater>,
}

/// What is known of a basin's ground before it is eroded.
struct Setting<'a> {
    layout: &'a Layout,
    recipe: &'a Recipe,
    seed: u32,
    window: Window,
    trunks: Vec<Rc<Trunk>>,
    /// In metres: how far each sample lies within the border, from the nearest trunk, and from its floodplain.
    depths: Grid,
    from_beds: Grid,
    from_floodplains: Grid,
    /// About ±1.
    bays: Grid,
    base: Grid,
}

impl Basin {
    pub async fn new(layout: &Layout, trunks: &Trunks, site: Site, progress: &Progress) -> Result<Self> {
        let setting = Setting::new(layout, trunks, site)?;
        let mut ground = setting.eroded(progress).await?;
        let ceilings = setting.raise_rim(&mut ground)?;
        let mut terrain = ground.terrain;
        let water = if layout.has_water() { setting.water(&mut terrain, &ceilings)? } else { FixedWater::default() };
        let mut channels = Channels::default();
        for (channel, grid) in terrain.channels.iter().filter(|(channel, _)| KEPT.contains(channel)) {
            if grid.level() != Some(0.0) {
                channels.set(channel, grid.try_clone()?);
            }
        }
        Ok(Self { heights: Coverage::new(terrain.heights, setting.window.region()), channels, water: water.into() })
    }

    pub fn bytes(&self) -> usize {
        let channels = self.channels.iter().map(|(_, grid)| grid.bytes());
        self.heights.grid.bytes() + channels.sum::<usize>() + self.water.bytes()
    }
}

/// The samples that a basin is built on, and how many metres each lies within it.
fn outline(layout: &Layout, site: Site) -> Result<(Window, Grid)> {
    let place = layout.place(site);
    let borders = layout.borders(Region::between(place, place).grown(FARTHEST * layout.pitch))?;
    let depths = borders.depths(&|other| other == site)?;
    let is_reached = |&cell: &usize| f64::from(depths.values[cell]) > -OVERLAP * layout.pitch;
    let own = |cell: usize| Rectangle { column: cell % depths.width, row: cell / depths.width, width: 1, height: 1 };
    let area = (0..depths.values.len()).filter(is_reached).map(own).fold(Rectangle::EMPTY, Rectangle::union);
    let cell_size = layout.recipe(site).cell_size.max(layout.pitch / MOST_CELLS);
    let window = Window::holding(borders.window.raster().part(area).region(), cell_size);
    Ok((window, window.read(depths, borders.window, Interpolation::Cubic)?))
}

/// What a basin's land is raised by, as a share of the usual top, at some share of the overlap past its border.
#[inline(always)]
fn rim(past: f32x4) -> f32x4 {
    let past = lanes::clamp(past, 0.0, 1.5);
    past * (0.08 + past * (0.6 + 4.0 * past * past))
}

impl<'a> Setting<'a> {
    fn new(layout: &'a Layout, trunks: &Trunks, site: Site) -> Result<Self> {
        let (window, depths) = outline(layout, site)?;
        let trunks = trunks.near(layout, window.region())?;
        let [from_beds, mut from_floodplains] = distances_to(&trunks, window, layout.pitch / 2.0)?;
        let noise = Noise::plain(layout.seed_of([0, 0], Draw::Bays), BAY_SIZE * layout.pitch, 4);
        let bays = noise.moved(window.origin()).over(window.frame, window.frame.whole())?;
        let bay_depth = BAY_DEPTH * layout.pitch as f32;
        from_floodplains.zip(&bays, |away, bay| away - lanes::max(bay + 0.3, f32x4::ZERO) * bay_depth);
        let base = base_level(&trunks, layout, window)?;
        let recipe = layout.recipe(site);
        let seed = layout.seed_of(site, Draw::Basin);
        Ok(Self { layout, recipe, seed, window, trunks, depths, from_beds, from_floodplains, bays, base })
    }

    fn metres(&self, pitches: f32) -> f32 {
        pitches * self.layout.pitch as f32
    }

    /// It is worked with every floodplain at zero, and then set on the base level.
    async fn eroded(&self, progress: &Progress) -> Result<Ground> {
        let Self { layout, recipe, window, from_floodplains: away, .. } = self;
        // Patterns count from the basin's own corner, as some operations lose them far from it.
        let context = |index: usize, sea_level: Option<f32>| Context {
            sea_level,
            progress: progress.nth(index, recipe.erosion.len() + 2),
            ..context_at(*window, window.region())
        };
        let mut ground = Ground::new(layout, recipe, *window, away, &context(0, None)).await?;
        let terrain = &mut ground.terrain;
        let open_sea = OPEN_SEA * layout.sea[1];
        terrain.heights.zip(&self.base, |height, base| height * lanes::saturate(1.0 + base / open_sea));
        let mut rain = self.depths.try_clone()?;
        let dry_rim = self.metres(DRY_RIM);
        rain.map(|depth| LEAST_RAIN + (1.0 - LEAST_RAIN) * lanes::ease(depth / dry_rim));
        terrain.channels.set(Channel::RAIN, rain);
        for (layer, index) in recipe.erosion.iter().map(|layer| layer.seeded(self.seed)).zip(1..) {
            if layer.is("ranges") {
                Ranges::from_resolved(&layer.values).cut(terrain, &context(index, None), Some(away)).await?;
            } else {
                // To erosion the floodplains are a sea, which rivers end in and which nothing moves.
                terrain.heights.zip(away, |height, away| away.simd_lt(0.0).select(splat(-1.0), height));
                run_placed(layout, recipe, layer, terrain, *window, &context(index, Some(0.0))).await?;
            }
        }
        self.set_on_base(&mut ground);
        for layer in &recipe.coast {
            layer.seeded(self.seed).run(&mut ground.terrain, &context(recipe.erosion.len() + 1, Some(0.0))).await?;
        }
        Ok(ground)
    }

    fn set_on_base(&self, Ground { terrain, tops }: &mut Ground) {
        let Self { from_beds, from_floodplains, base, .. } = self;
        let pitch = self.metres(1.0);
        terrain.heights.update(|column, row, height| {
            let out = lanes::max(from_beds.lanes(column, row), f32x4::ZERO) / pitch;
            let least = tops.lanes(column, row) * lanes::min(out * LEAST_RISE[0], LEAST_RISE[1] * (out + TOE));
            let toe = lanes::ease(from_floodplains.lanes(column, row) / (TOE * pitch));
            base.lanes(column, row) + lanes::max(height * toe, least)
        });
    }

    /// Gives the heights that no neighbor's land lies beneath, as it has a rim too. Water is safe below those.
    fn raise_rim(&self, Ground { terrain, tops }: &mut Ground) -> Result<Grid> {
        let Self { depths, bays, base, .. } = self;
        let overlap = self.metres(OVERLAP as f32);
        let raggedness = self.metres(RAGGEDNESS);
        let rim_at = |column: usize, row: usize, past: f32x4| {
            tops.lanes(column, row) * rim((past + (bays.lanes(column, row) - 1.0) * raggedness) / overlap)
        };
        terrain.heights.update(|column, row, height| height + rim_at(column, row, -depths.lanes(column, row)));
        let border = BORDER_CELLS * terrain.cell_size as f32;
        Grid::from_lanes(base.width, base.height, |column, row| {
            let depth = depths.lanes(column, row);
            depth.simd_gt(border).select(base.lanes(column, row) + rim_at(column, row, depth), splat(f32::MIN))
        })
    }

    /// All of each floodplain counts as a bank, so that it gets little detail.
    fn water(&self, terrain: &mut Terrain, ceilings: &Grid) -> Result<FixedWater> {
        let outlets = Vec::from_iter(self.trunks.iter().filter_map(|trunk| trunk.river.clone()));
        let origin = self.window.origin();
        let planning = Planning { origin, streams: &self.recipe.streams, seed: self.seed, outlets: &outlets, ceilings };
        let water = planning.plan(terrain)?;
        let edge = BORDER_CELLS * terrain.cell_size as f32;
        let mut floodplains = self.from_floodplains.try_clone()?;
        floodplains.map(|away| lanes::ease(0.5 - away / edge));
        terrain.channels.accumulate(Channel::BANK, floodplains, self.window.frame)?;
        Ok(water)
    }
}
