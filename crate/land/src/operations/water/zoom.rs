//! Water that was laid on an overview, and is laid again on each tile with the same levels.

use super::beds::{self, Stretch};
use super::profile::Profile;
use super::sealing::{LIP, seal};
use super::{Held, Network, Sources, UNSET, Water, filling};
use crate::field::resample::Interpolation;
use crate::field::{Change, Channel, Coverage, Raster, Region, gaussian, window};
use crate::operations::landform::working::blurred_slope;
use crate::operations::prelude::*;

/// In the overview's cells: how far a tile's ground may lie above or below the overview's.
const SLACK: f32 = 0.25;
/// The same for how far a river may shape the ground, besides so many of its widths.
const FARTHEST_CELLS: f64 = 5.0;
const FARTHEST_WIDTHS: f32 = 6.0;
/// And for how far above a lake its rim is held.
const RIM: f32 = 10.0 * LIP;
/// And for the depth from which its bed is free of the overview's straight lines.
const SHALLOWS: f32 = 0.1;
/// A bluff has the bumps that a blur of so many of a tile's cells would take, and all of them from this slope on.
const ROUGHNESS_CELLS: f64 = 4.0;
const BLUFF: f32 = 0.8;

/// Places count from the overview's corner.
pub struct LaidWater {
    network: Network,
    profiles: Vec<Profile>,
    /// Each course's.
    bounds: Vec<Region>,
    pub water: Water,
    /// With its dams and dug lakes, but no river's bed.
    ground: Coverage,
    earthworks: Option<Change>,
    lakes: Option<Lakes>,
    cell_size: f64,
}

struct Lakes {
    /// 1 under water, and 0 elsewhere.
    wet: Coverage,
    /// The same, a cell farther out.
    rim: Coverage,
    /// These go on two cells beyond the water.
    levels: Coverage,
}

impl Network {
    /// As [`Self::lay`], but it leaves `overview` dry.
    pub fn lay_for_tiles(self, overview: &Terrain, sources: &Sources, held: &Held) -> Result<LaidWater> {
        let raster = Raster::from(overview.frame());
        let (water, profiles) = self.lay_with_profiles(&mut overview.try_clone()?, sources, held)?;
        let mut filled = overview.try_clone()?;
        let (levels, _) = filling::fill(&self.ponds, &mut filled, self.frame, sources.sea())?;
        let bounds = self.courses.iter().map(|course| {
            let boxes = course.stations.iter().map(|station| reach_of(station, overview.cell_size));
            boxes.reduce(Region::union).expect("a station")
        });
        Ok(LaidWater {
            bounds: bounds.collect(),
            earthworks: Change::between([&overview.heights, &filled.heights], raster, f32::MIN)?,
            lakes: (!self.ponds.is_empty()).then(|| Lakes::of(levels, raster.region())).transpose()?,
            ground: Coverage::new(filled.heights, raster.region()),
            cell_size: overview.cell_size,
            network: self,
            profiles,
            water,
        })
    }
}

fn reach_of(station: &super::line::Station, cell_size: f64) -> Region {
    let place = station.place.map(f64::from);
    let own = FARTHEST_WIDTHS * station.width + 2.0 * station.delta.unwrap_or(0.0).max(0.0);
    Region::between(place, place).grown(FARTHEST_CELLS * cell_size + f64::from(own))
}

/// Gives the bluffs that rivers have cut the roughness of the `uncut` ground, or they would be smooth as concrete. It only
/// raises dry ground, and so lets no water out.
fn roughen(terrain: &mut Terrain, uncut: &Grid, levels: &Grid) -> Result<()> {
    let smooth = gaussian::blurred(uncut, ROUGHNESS_CELLS)?;
    let slopes = blurred_slope(&terrain.heights, terrain.cell_size, 0.0)?;
    terrain.heights.update(|column, row, height| {
        let at = |grid: &Grid| grid.lanes(column, row);
        let bump = (at(uncut) - at(&smooth)).abs() * lanes::ease(at(&slopes) / BLUFF);
        height + (height.simd_ge(at(levels)) & lanes::min(bump, lanes::max(at(uncut) - height, f32x4::ZERO)))
    });
    Ok(())
}

impl Lakes {
    fn of(levels: Grid, region: Region) -> Result<Self> {
        let spread = |levels: &Grid| {
            window::map::<3>(levels, levels.whole(), |window| {
                let lowest = window.as_flattened().iter().copied().fold(splat(UNSET), lanes::min);
                window[1][1].simd_eq(UNSET).select(lowest, window[1][1])
            })
        };
        let shares = |mut levels: Grid| {
            levels.map(|level| level.simd_lt(UNSET) & f32x4::ONE);
            Coverage::new(levels, region)
        };
        let wider = spread(&levels)?;
        Ok(Self { levels: Coverage::new(spread(&wider)?, region), rim: shares(wider), wet: shares(levels) })
    }
}

impl LaidWater {
    /// See [`Network::warnings`].
    pub fn warnings(&self) -> &[(usize, String)] {
        &self.network.warnings
    }

    /// Cuts the beds of a tile that lies on `raster`, and leaves its channels. `banks` is the frame of that channel.
    pub fn lay(&self, terrain: &mut Terrain, raster: Raster, banks: Frame) -> Result<()> {
        let region = raster.region();
        let sea = self.water.sea_level;
        self.earthworks.iter().try_for_each(|earthworks| earthworks.add_to(&mut terrain.heights, raster))?;
        let lakes = self.fill(terrain, raster)?;
        let mut levels = lakes.try_clone()?;
        let mut stretches = Vec::new();
        let uncut = terrain.heights.try_clone()?;
        let courses = self.network.courses.iter().zip(&self.profiles).zip(&self.bounds);
        for ((course, profile), _) in courses.filter(|(_, bounds)| bounds.meets(region)) {
            let stations = &course.stations;
            let near = (0..stations.len() - 1).filter(|&at| reach_of(&stations[at], self.cell_size).meets(region));
            let stretch = |at: usize| {
                let ground = self.ground.at(stations[at].place.map(f64::from));
                let stretch = Stretch::new(stations, profile, at, terrain.cell_size as f32)?;
                Some(stretch.on_tile(raster.origin, ground, SLACK * self.cell_size as f32))
            };
            let own = Vec::from_iter(near.filter_map(stretch));
            beds::lay(&own, terrain, &mut levels, sea);
            stretches.extend(own);
        }
        levels.zip(&lakes, |level, lake| {
            let level = lake.simd_lt(UNSET).select(lake, level);
            level.simd_eq(UNSET).select(splat(sea), lanes::max(level, splat(sea)))
        });
        if !stretches.is_empty() {
            roughen(terrain, &uncut, &levels)?;
        }
        seal(terrain, &mut levels, &Held::default(), sea);
        terrain.channels.set(Channel::BANK, self.network.banks(banks, &stretches, &self.water.lakes_in(region))?);
        terrain.channels.set(Channel::WATER_LEVEL, levels);
        Ok(())
    }

    /// Gives the lakes' levels. Their rims are kept as high as the overview has them, so that no finer gully drains one.
    fn fill(&self, terrain: &mut Terrain, raster: Raster) -> Result<Grid> {
        let Some(lakes) = self.lakes.as_ref().filter(|lakes| lakes.rim.range_in(raster.region())[1] > 0.0) else {
            return Grid::level_at(raster.frame.width, raster.frame.height, UNSET);
        };
        let mut levels = lakes.levels.read(raster, Interpolation::Nearest)?;
        let wet = lakes.wet.read(raster, Interpolation::Linear)?;
        let rim = lakes.rim.read(raster, Interpolation::Linear)?;
        let ground = self.ground.read(raster, Interpolation::Linear)?;
        let smooth = self.ground.read(raster, Interpolation::Cubic)?;
        let cell_size = self.cell_size as f32;
        terrain.heights.update(|column, row, height| {
            let at = |grid: &Grid| grid.lanes(column, row);
            // The lake's outline follows straight lines between the overview's samples, so its shore must too.
            let offshore = lanes::ease((at(&levels) - at(&ground)) / (SHALLOWS * cell_size));
            let held = lanes::lerp(lanes::max(at(&ground), at(&smooth)), at(&smooth), offshore);
            let outside = 1.0 - at(&rim);
            let brink = SLACK * cell_size * outside * outside / (at(&rim) + 1e-6);
            lanes::max(height, lanes::min(held, at(&levels) + RIM * cell_size) - brink)
        });
        levels.update(|column, row, level| {
            let is_wet = wet.lanes(column, row).simd_gt(0.0) & terrain.heights.lanes(column, row).simd_lt(level);
            is_wet.select(level, splat(UNSET))
        });
        Ok(levels)
    }
}
