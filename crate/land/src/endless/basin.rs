//! The land of each basin, eroded down to the trunks, with its own streams and lakes.

use std::rc::Rc;

use super::Window;
use super::cache::Cache;
use super::ground::{Ground, run_placed};
use super::layout::{Draw, Layout, Site};
use super::recipe::context_at;
use super::trunks::{Trunks, base_level, distances_to};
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
const OVERLAP: f64 = 0.12;
/// No part of a basin is farther from its site.
const FARTHEST: f64 = 1.1;
/// In a mix, a basin has no more cells than this for each pitch.
const MOST_CELLS: f64 = 260.0;
/// The edge of a floodplain wanders by this much, in bays of this size.
const BAYS: [f64; 2] = [0.012, 0.12];
/// The land comes down to it over this distance.
const TOE: f32 = 0.022;
/// The least rise for each pitch away from a trunk, as a share of the usual top: beside it, and farther out. Without it,
/// streams would run along the floodplain and never join.
const LEAST_RISE: [f32; 2] = [0.1, 0.04];
/// Rain fades to this share over this distance from the border, so that valleys keep away from it.
const LEAST_RAIN: f32 = 0.04;
const DRY_RIM: f32 = 0.09;
/// How far the same bays push the rim about, which would otherwise be a smooth wall.
const RAGGEDNESS: f32 = 0.014;
/// How far its streams keep from a basin's border, in cells.
const BORDER_CELLS: f32 = 1.5;
/// The channels that later layers or the materials read.
pub const KEPT: [Channel; 4] = [Channel::ALLUVIUM, Channel::OUTCROP, Channel::SAND, Channel::BANK];
const MOST_BYTES: usize = 64 << 20;

pub struct Basin {
    heights: Coverage,
    /// Those that are [`KEPT`].
    channels: Channels,
    water: Rc<FixedWater>,
}

pub struct Basins {
    pub layout: Layout,
    trunks: Trunks,
    cache: Cache<Site, Basin>,
}

/// What a basin's land is raised by, as a share of the usual top, at some share of the overlap past its border.
#[inline(always)]
fn rim(past: f32x4) -> f32x4 {
    let past = lanes::clamp(past, 0.0, 1.5);
    past * (0.08 + past * (0.6 + 4.0 * past * past))
}

impl Basins {
    pub fn new(layout: Layout) -> Self {
        Self { layout, trunks: Trunks::new(), cache: Cache::new(MOST_BYTES) }
    }

    pub fn base_level(&self, window: Window) -> Result<Grid> {
        base_level(&self.trunks.near(&self.layout, window.region())?, &self.layout, window)
    }

    /// The lowest of the basins at each sample.
    pub async fn read(&self, window: Window, progress: &Progress) -> Result<Terrain> {
        let Frame { width, height, cell_size } = window.frame;
        let mut lowest = Terrain::of(Grid::level_at(width, height, f32::MAX)?, cell_size);
        let sites = self.sites_on(window, OVERLAP)?;
        for (index, &site) in sites.iter().enumerate() {
            let basin = self.basin(site, &progress.nth(index, sites.len())).await?;
            let heights = basin.heights.read(window.raster(), Interpolation::Cubic)?;
            for channel in KEPT {
                let own = basin.channels.shared(channel);
                let other = lowest.channels.get(channel);
                if own.is_none() && other.is_none() {
                    continue;
                }
                let read = |grid| Coverage { grid, ..basin.heights }.read(window.raster(), Interpolation::Linear);
                let mut grid = own.map_or_else(|| Grid::new(width, height), read)?;
                if index > 0 {
                    grid.update(|column, row, own| {
                        let is_lower = heights.lanes(column, row).simd_lt(lowest.heights.lanes(column, row));
                        is_lower.select(own, other.map_or(f32x4::ZERO, |other| other.lanes(column, row)))
                    });
                }
                lowest.channels.set(channel, grid);
            }
            lowest.heights.zip(&heights, lanes::min);
        }
        Ok(lowest)
    }

    /// All that can touch a window.
    pub async fn waters_near(&self, window: Window, progress: &Progress) -> Result<Vec<Rc<FixedWater>>> {
        let trunks = self.trunks.near(&self.layout, window.region())?;
        let rivers = trunks.iter().filter_map(|trunk| trunk.river.clone()).collect();
        let mut waters = Vec::from_iter(self.has_water().then(|| Rc::new(FixedWater { rivers, lakes: Vec::new() })));
        for site in self.sites_on(window, OVERLAP / 2.0)? {
            waters.push(self.basin(site, progress).await?.water.clone());
        }
        Ok(waters)
    }

    fn has_water(&self) -> bool {
        self.layout.recipes.iter().any(|recipe| recipe.streams.rivers > 0.0)
    }

    /// Those whose basins come within `reach` of a window.
    fn sites_on(&self, window: Window, reach: f64) -> Result<Vec<Site>> {
        let borders = self.layout.borders(window.region())?;
        // The field has a margin, which is left out.
        let inner = Rectangle {
            column: 2,
            row: 2,
            width: borders.window.frame.width - 4,
            height: borders.window.frame.height - 4,
        };
        let mut sites = Vec::new();
        for site in self.layout.sites_near(window.region(), FARTHEST) {
            if f64::from(borders.depths(&|other| other == site)?.range_in(inner)[1]) > -reach * self.layout.pitch {
                sites.push(site);
            }
        }
        Ok(sites)
    }

    async fn basin(&self, site: Site, progress: &Progress) -> Result<Rc<Basin>> {
        if let Some(basin) = self.cache.get(&site) {
            return Ok(basin);
        }
        let basin = self.build(site, progress).await?;
        let bytes = basin.heights.grid.bytes()
            + basin.channels.iter().map(|(_, grid)| grid.bytes()).sum::<usize>()
            + basin.water.bytes();
        Ok(self.cache.keep(site, basin, bytes))
    }

    /// The samples that a basin is built on, and how many metres each lies within it.
    fn outline(&self, site: Site) -> Result<(Window, Grid)> {
        let Layout { pitch, .. } = self.layout;
        let place = self.layout.place(site);
        let borders = self.layout.borders(Region::between(place, place).grown(FARTHEST * pitch))?;
        let depths = borders.depths(&|other| other == site)?;
        let field = borders.window;
        let mut area = Rectangle::EMPTY;
        for (cell, _) in depths.values.iter().enumerate().filter(|&(_, &depth)| f64::from(depth) > -OVERLAP * pitch) {
            area = area.union(Rectangle { column: cell % depths.width, row: cell / depths.width, width: 1, height: 1 });
        }
        let region = field.frame.region_of(area).seen_from(field.origin().map(|metres| -metres));
        let window = Window::holding(region, self.layout.recipe(site).cell_size.max(pitch / MOST_CELLS));
        Ok((window, window.read(depths, field, Interpolation::Cubic)?))
    }

    async fn build(&self, site: Site, progress: &Progress) -> Result<Basin> {
        let layout = &self.layout;
        let recipe = layout.recipe(site);
        let pitch = layout.pitch as f32;
        let seed = layout.seed_of(site, Draw::Basin);
        let (window, depths) = self.outline(site)?;
        let trunks = self.trunks.near(layout, window.region())?;
        let [from_beds, mut away] = distances_to(&trunks, window, layout.pitch / 2.0)?;
        let bays = Noise::plain(layout.seed_of([1, 0], Draw::Ground), BAYS[1] * layout.pitch, 3).moved(window.origin());
        let bays = bays.over(window.frame, window.frame.whole())?;
        away.zip(&bays, |away, bay| away - lanes::max(bay + 0.3, f32x4::ZERO) * (BAYS[0] as f32 * pitch));

        // Patterns count from the basin's own corner, as some operations lose them far from it.
        let context = |index: usize| Context {
            progress: progress.nth(index, recipe.erosion.len() + 2),
            ..context_at(window, window.region())
        };
        let Ground { mut terrain, tops } = Ground::new(layout, recipe, window, &away, &context(0)).await?;
        let mut rain = depths.try_clone()?;
        rain.map(|depth| LEAST_RAIN + (1.0 - LEAST_RAIN) * lanes::ease(depth / (DRY_RIM * pitch)));
        terrain.channels.set(Channel::RAIN, rain);
        for (index, layer) in recipe.erosion.iter().enumerate() {
            let layer = layer.seeded(seed);
            let context = context(index + 1);
            if layer.is("ranges") {
                Ranges::from_resolved(&layer.values).cut(&mut terrain, &context, Some(&away)).await?;
            } else {
                // To erosion the floodplains are a sea, which rivers end in and which nothing moves.
                terrain.heights.zip(&away, |height, away| away.simd_lt(0.0).select(splat(-1.0), height));
                let context = Context { sea_level: Some(0.0), ..context };
                run_placed(layout, recipe, layer, &mut terrain, window, &context).await?;
            }
        }
        let base = base_level(&trunks, layout, window)?;
        terrain.heights.update(|column, row, height| {
            let out = lanes::max(from_beds.lanes(column, row), f32x4::ZERO) / pitch;
            let least = tops.lanes(column, row) * lanes::min(out * LEAST_RISE[0], LEAST_RISE[1] * (out + TOE));
            let toe = lanes::ease(away.lanes(column, row) / (TOE * pitch));
            base.lanes(column, row) + lanes::max(height * toe, least)
        });
        let context = Context { sea_level: Some(0.0), ..context(recipe.erosion.len() + 1) };
        for layer in &recipe.coast {
            layer.seeded(seed).run(&mut terrain, &context).await?;
        }

        let overlap = OVERLAP as f32 * pitch;
        let rim_at = |column: usize, row: usize, past: f32x4| {
            tops.lanes(column, row) * rim((past + (bays.lanes(column, row) - 1.0) * (RAGGEDNESS * pitch)) / overlap)
        };
        let border = BORDER_CELLS * window.frame.cell_size as f32;
        terrain.heights.update(|column, row, height| height + rim_at(column, row, -depths.lanes(column, row)));
        // A neighbor's land is no lower than its own rim, so beneath that this basin's water is safe.
        let mut ceilings = base;
        ceilings.update(|column, row, base| {
            let depth = depths.lanes(column, row);
            depth.simd_gt(border).select(base + rim_at(column, row, depth), splat(f32::MIN))
        });
        let outlets = Vec::from_iter(trunks.iter().filter_map(|trunk| trunk.river.clone()));
        let planning = Planning {
            origin: window.origin(),
            streams: &recipe.streams,
            seed,
            outlets: &outlets,
            ceilings: &ceilings,
        };
        let water = if self.has_water() { planning.plan(&mut terrain)? } else { FixedWater::default() };
        let mut floodplains = away;
        floodplains.map(|away| lanes::ease(0.5 - away / border));
        terrain.channels.accumulate(Channel::BANK, floodplains, window.frame)?;
        let mut channels = Channels::default();
        for (channel, grid) in
            terrain.channels.iter().filter(|(channel, grid)| KEPT.contains(channel) && grid.level() != Some(0.0))
        {
            channels.set(channel, grid.try_clone()?);
        }
        Ok(Basin { heights: Coverage::new(terrain.heights, window.region()), channels, water: water.into() })
    }
}
