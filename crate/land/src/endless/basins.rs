//! The land and the water of all the basins together.

use std::rc::Rc;

use super::Window;
use super::basin::{Basin, FARTHEST, KEPT, OVERLAP};
use super::cache::Cache;
use super::layout::{Layout, Site};
use super::trunks::{Trunks, base_level};
use crate::field::Coverage;
use crate::field::resample::Interpolation;
use crate::operations::prelude::*;
use crate::operations::water::fixed::FixedWater;
use crate::steps::Progress;

const MOST_BYTES: usize = 64 << 20;

pub struct Basins {
    pub layout: Layout,
    trunks: Trunks,
    cache: Cache<Site, Basin>,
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
        let mut waters =
            Vec::from_iter(self.layout.has_water().then(|| Rc::new(FixedWater { rivers, lakes: Vec::new() })));
        // The last basins of a large window are the ones that are still kept.
        for site in self.sites_on(window, OVERLAP / 2.0)?.into_iter().rev() {
            waters.push(self.basin(site, progress).await?.water.clone());
        }
        Ok(waters)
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
        let basin = Basin::new(&self.layout, &self.trunks, site, progress).await?;
        let bytes = basin.bytes();
        Ok(self.cache.keep(site, basin, bytes))
    }
}
