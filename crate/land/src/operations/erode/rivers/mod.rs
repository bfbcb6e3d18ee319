//! `rivers`: a drainage network, carved from coarse to fine.
//!
//! The coarse levels are the same at every output size, so a preview and an export show the same valleys.
//! Everything scales with the slope already there, so plains stay plains.

pub mod carve;
pub mod erosion;
mod levels;
pub mod plains;
pub mod turned;

use self::erosion::Erosion;
use crate::field::{Channel, resample};
use crate::operations::landform::amplify::Amplify;
use crate::operations::prelude::*;
use crate::operations::zoom::Zoom;

const NO_SEA: f32 = -1e20;
/// The share of a level's progress that goes to enlarging the last.
const ENLARGING: f32 = 0.15;
/// The share of its height above the sea that land keeps, if it must stay dry.
const LEAST_FREEBOARD: f32 = 0.1;
/// The gullies and the roughness of the levels that are finer than an overview, for each unit of the amount.
const FINE_GULLIES: f32 = 0.55;
const FINE_ROUGHNESS: f32 = 0.3;

parameters! {
    /// Turns any lumps into real-looking land, with ridges, branching valleys and flat valley floors. It keeps
    /// the large shapes and the peak heights.
    pub struct Rivers {
        /// Another number puts the valleys elsewhere.
        seed: u32 = Parameter::seed(),
        /// Higher cuts deeper valleys between sharper ridges.
        amount: f32 = Parameter::number(1.0, 0.0, 2.0),
        /// About the width of the largest valleys, held to between 1/64 and 1/2 of the extent.
        valley_size: f64 = Parameter::length(Extent(0.125), 0.4),
        /// The steepest slope that holds, on average.
        talus: f64 = Parameter::degrees(42.0, 5.0, 85.0),
        /// Higher lays wider flat floors in the large valleys.
        sediment: f32 = Parameter::share(0.5),
        /// Higher rounds the crests and hides small gullies, as soil does.
        softness: f32 = Parameter::share(0.1),
        /// No valleys narrower than about this are cut, which saves time and leaves the hillsides to `amplify`.
        smallest_valley: f64 = Parameter::distance(Fixed(0.0), 0.05).formerly(0.into()).advanced(),
        /// Rivers end here, and the deep sea floor is left alone.
        sea_level: Option<f32> = Parameter::height(Fixed(0.0)).automatic("the project's, or no sea").advanced(),
        /// Rivers run out over the level ground that the land stands on. Without this they cut into it.
        keep_plains: bool = Parameter::flag(true).formerly(false.into()).advanced(),
        /// Dry land stays above the sea. Without this, valleys near the sea's level are drowned as bays and pools.
        keep_dry: bool = Parameter::flag(true).formerly(false.into()).advanced(),
    }
}

impl Operation for Rivers {
    const CATEGORY: Category = Category::Erode;
    const SOURCE: Option<&str> = Some("Whipple and Tucker, Dynamics of the Stream-Power River Incision Model (1999)");

    fn cost(&self, frame: Frame) -> f64 {
        let finest = levels::plan(frame, self.valley_size, self.smallest_valley).pop().map_or(frame, |last| last.frame);
        f64::max(300.0 * finest.whole().work(), 20.0 * frame.whole().work())
    }

    /// Its own fine levels pull toward an outline that is wider than a tile, so those of `amplify` stand in for them.
    fn zoom(&self, overview: &Terrain, context: &Context) -> Result<Option<Zoom>> {
        let gullies = Amplify {
            seed: self.seed,
            size: self.valley_size,
            gullies: (FINE_GULLIES * self.amount).min(1.0),
            roughness: FINE_ROUGHNESS * self.amount,
            soil: self.softness,
            sea_level: self.sea_level,
        };
        let goes_finer = self.amount > 0.0 && self.smallest_valley < overview.cell_size;
        Ok(goes_finer.then(|| gullies.refining(overview.frame(), context)))
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let sea = self.sea_level.or(context.sea_level).unwrap_or(NO_SEA);
        if self.amount == 0.0 || terrain.heights.level().is_some() || terrain.heights.range()[1] <= sea {
            let nothing = || Grid::new(2, 2).map(Some);
            return super::commit(terrain, context, &terrain.heights.try_clone()?, nothing()?, nothing()?);
        }
        // A plain that lies exactly at sea level is land. As a shore, every rounding error on it would be an island.
        let is_lowest_at_sea = terrain.heights.range()[0] == sea;
        let plains = if self.keep_plains { plains::find(&terrain.heights) } else { Vec::new() };
        let shore = if is_lowest_at_sea || plains.contains(&sea) { NO_SEA } else { sea };
        let levels = levels::plan(terrain.frame(), self.valley_size, self.smallest_valley);
        let mut pyramid: Vec<Grid> = Vec::new();
        for level in levels.iter().rev().filter(|level| level.frame != terrain.frame()) {
            let finer = pyramid.last().unwrap_or(&terrain.heights);
            pyramid.push(resample::cubic(finer, level.frame.width, level.frame.height)?);
        }
        let inputs: Vec<_> = pyramid.iter().rev().chain([&terrain.heights]).collect();
        let mut erosion = Erosion::new(self, shore, context.weights, levels[0], &inputs)?;
        erosion.hardness = terrain.channels.get(Channel::HARDNESS);

        let detailed = inputs[levels.iter().position(|level| level.holds_floors).unwrap_or(0)];
        let total = levels.iter().map(|level| level.cost()).sum::<f32>();
        let mut spent = 0.0;
        for &level in &levels {
            let progress = context.progress.part(spent / total, (spent + level.cost()) / total);
            let input = inputs[level.depth];
            if level.depth > 0 {
                erosion.enlarge(level, inputs[level.depth - 1], input, &progress.part(0.0, ENLARGING)).await?;
            }
            erosion.erode(input, detailed, &progress.part(ENLARGING, 1.0)).await?;
            spent += level.cost();
        }
        if inputs.len() > levels.len() {
            erosion.finish_on(inputs[levels.len() - 1], &terrain.heights)?;
        }
        let Erosion { mut heights, flow, sediment, .. } = erosion;
        if is_lowest_at_sea {
            heights.map(|height| lanes::max(height, splat(sea)));
        }
        if self.keep_dry && sea != NO_SEA {
            keep_dry(&mut heights, &terrain.heights, sea);
        }
        let mut flow = flow.map(|flow| flow.heights);
        for plain in plains {
            plains::restore(&mut heights, &terrain.heights, plain);
            flow.iter_mut().for_each(|flow| plains::dry(flow, &terrain.heights, plain));
        }
        super::commit(terrain, context, &heights, flow, sediment)
    }
}

/// Keeps `worn` above the sea wherever `input` is.
pub fn keep_dry(worn: &mut Grid, input: &Grid, sea: f32) {
    worn.zip(input, |height, input| {
        input.simd_gt(sea).select(lanes::max(height, sea + (input - sea) * LEAST_FREEBOARD), height)
    });
}
