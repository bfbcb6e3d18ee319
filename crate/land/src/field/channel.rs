//! The named grids that lie on a terrain beside its heights.
//!
//! A channel is declared here alone. Masks, baking, cropping, scaling, saving and the workers all follow from that.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::lanes::{self, splat};
use super::resample::Interpolation;
use super::{Coverage, Frame, Grid, HEIGHT_LIMIT, Raster};
use crate::{Error, Result};

/// A channel's greatest size, which keeps it small beside a large terrain.
const LARGEST: usize = 2049;
/// On fewer samples than this, the shorter side of a step would be rounded too far.
const LEAST_STEP: usize = 257;

pub struct Declaration {
    pub name: &'static str,
    pub help: &'static str,
    pub unit: &'static str,
    /// About the greatest value that a mask would ask for, on a map of 1 km.
    pub usual_most: f64,
    /// The operations that leave it, for messages.
    pub source: &'static str,
    /// The power of a length that it grows with when the land is scaled.
    pub dimension: u8,
    pub interpolation: Interpolation,
    /// How what an operation leaves meets what is there.
    pub accumulation: Accumulation,
    /// What it fades toward where land that lacks it is blended in.
    pub background: f32,
}

pub enum Accumulation {
    Sum,
    Greatest,
    Latest,
}

const EROSION: &str = "rivers, droplets or thermal";

/// Metres that add up.
const fn depth(name: &'static str, help: &'static str, usual_most: f64, source: &'static str) -> Declaration {
    Declaration {
        name,
        help,
        unit: "m",
        usual_most,
        source,
        dimension: 1,
        interpolation: Interpolation::Linear,
        accumulation: Accumulation::Sum,
        background: 0.0,
    }
}

/// From 0 to 1.
const fn share(name: &'static str, help: &'static str, source: &'static str) -> Declaration {
    Declaration { unit: "", dimension: 0, accumulation: Accumulation::Greatest, ..depth(name, help, 1.0, source) }
}

const DECLARED: &[Declaration] = &[
    Declaration {
        unit: "m²",
        dimension: 2,
        accumulation: Accumulation::Greatest,
        ..depth(
            "flow",
            "The area that drained through a place during erosion.",
            1e6,
            "rivers, droplets, thermal or amplify",
        )
    },
    depth("wear", "The depth that erosion removed.", 20.0, EROSION),
    depth("sediment", "The depth that erosion laid down.", 5.0, EROSION),
    Declaration {
        accumulation: Accumulation::Latest,
        background: 0.5,
        ..share("hardness", "How well the rock stands up to erosion, from 0 to 1. Ordinary rock has 0.5.", "strata")
    },
    depth("ice", "The depth that glaciers carved away.", 30.0, "glaciers"),
    share("outcrop", "How much of the ground is bare rock, from 0 to 1.", "crags, strata or shore"),
    depth("scree", "The depth of rubble.", 2.0, "scree"),
    depth("alluvium", "The depth of fans and floodplains.", 3.0, "fans"),
    depth("sand", "The depth of dunes and beaches.", 3.0, "dunes or shore"),
    depth("snow", "The depth of snow.", 2.0, "snow"),
    depth("gullies", "The depth of small gullies.", 2.0, "amplify"),
    share("rain", "How much of the rain that feeds natural rivers falls here, from 0 to 1.", "streams"),
    share("bank", "From 1 at the edge of a river or a lake, to 0 where its damp ground ends.", "streams or lake"),
    Declaration {
        accumulation: Accumulation::Latest,
        background: -HEIGHT_LIMIT,
        interpolation: Interpolation::Nearest,
        ..depth("waterLevel", "The height of the sea, a lake or a river.", 250.0, "streams or lake")
    },
];

/// One of the declarations above.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Channel(usize);

impl Channel {
    pub const FLOW: Self = Self(0);
    pub const WEAR: Self = Self(1);
    pub const SEDIMENT: Self = Self(2);
    pub const HARDNESS: Self = Self(3);
    pub const ICE: Self = Self(4);
    pub const OUTCROP: Self = Self(5);
    pub const SCREE: Self = Self(6);
    pub const ALLUVIUM: Self = Self(7);
    pub const SAND: Self = Self(8);
    pub const SNOW: Self = Self(9);
    pub const GULLIES: Self = Self(10);
    pub const RAIN: Self = Self(11);
    pub const BANK: Self = Self(12);
    /// It has a value for each of its terrain's samples, or one for all. Ground that is not beneath that is dry.
    pub const WATER_LEVEL: Self = Self(13);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..DECLARED.len()).map(Self)
    }

    pub fn named(name: &str) -> Result<Self> {
        let found = Self::all().find(|channel| channel.name() == name);
        found.ok_or_else(|| Error::unknown("channel", name, Self::all().map(Self::name)))
    }

    pub fn declared(self) -> &'static Declaration {
        &DECLARED[self.0]
    }

    pub fn name(self) -> &'static str {
        self.declared().name
    }

    /// The grid that a terrain of `frame` keeps its channels on.
    pub fn frame_for(frame: Frame) -> Frame {
        frame.with_size(frame.size().min(LARGEST))
    }

    pub fn resampled(self, grid: &Grid, frame: Frame) -> Result<Grid> {
        self.declared().interpolation.resample(grid, frame.width, frame.height)
    }
}

/// Each grid covers its terrain corner on corner, at a resolution of its own. Copies share them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Channels(BTreeMap<Channel, Arc<Grid>>);

impl Channels {
    pub fn get(&self, channel: Channel) -> Option<&Grid> {
        self.0.get(&channel).map(Arc::as_ref)
    }

    pub fn shared(&self, channel: Channel) -> Option<Arc<Grid>> {
        self.0.get(&channel).cloned()
    }

    pub fn set(&mut self, channel: Channel, grid: Grid) {
        self.0.insert(channel, Arc::new(grid));
    }

    pub fn iter(&self) -> impl Iterator<Item = (Channel, &Grid)> {
        self.0.iter().map(|(&channel, grid)| (channel, grid.as_ref()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether one is an untouched copy of the other.
    pub fn are_shared_with(&self, other: &Self) -> bool {
        self.0.keys().eq(other.0.keys()) && self.0.values().zip(other.0.values()).all(|(a, b)| Arc::ptr_eq(a, b))
    }

    /// Whether both have the same untouched grid for a channel.
    pub fn share(&self, other: &Self, channel: Channel) -> bool {
        self.0.get(&channel).zip(other.0.get(&channel)).is_some_and(|(a, b)| Arc::ptr_eq(a, b))
    }

    /// Adds what an operation has left, which lies on `frame`.
    pub fn accumulate(&mut self, channel: Channel, mut grid: Grid, frame: Frame) -> Result<()> {
        if let Some(earlier) = self.get(channel) {
            let earlier = channel.resampled(earlier, frame)?;
            match channel.declared().accumulation {
                Accumulation::Sum => grid.add(&earlier),
                Accumulation::Greatest => grid.zip(&earlier, lanes::max),
                Accumulation::Latest => {}
            }
        }
        self.set(channel, grid);
        Ok(())
    }

    /// These, moved toward `new` by `strength` times the `weights` of a terrain of `frame`.
    pub fn blended(&self, new: &Self, strength: f32, weights: Option<&Grid>, frame: Frame) -> Result<Self> {
        if self.are_shared_with(new) {
            return Ok(self.clone());
        }
        let frame = Channel::frame_for(frame);
        let fits = |grid: &&Grid| grid.whole() == frame.whole();
        let resize = |weights| Interpolation::Linear.resample(weights, frame.width, frame.height);
        let resized = weights.filter(|weights| !fits(weights)).map(resize).transpose()?;
        let weights = resized.as_ref().or(weights);
        let mut blended = Self::default();
        for channel in Channel::all().filter(|channel| self.0.contains_key(channel) || new.0.contains_key(channel)) {
            if let Some((own, _)) = self.0.get(&channel).zip(new.0.get(&channel)).filter(|(a, b)| Arc::ptr_eq(a, b)) {
                blended.0.insert(channel, own.clone());
                continue;
            }
            // Half of a level is no level.
            if channel == Channel::WATER_LEVEL {
                blended.0.extend(new.0.get(&channel).map(|levels| (channel, levels.clone())));
                continue;
            }
            let mut grid = self.filled_in(channel, frame)?;
            let target = new.filled_in(channel, frame)?;
            grid.update(|column, row, old| {
                let weight = weights.map_or(splat(1.0), |weights| weights.lanes(column, row));
                lanes::mix(old, target.lanes(column, row), weight * strength)
            });
            blended.set(channel, grid);
        }
        Ok(blended)
    }

    /// For the same land, `scale` times as large.
    pub fn scaled(&self, scale: f32) -> Result<Self> {
        self.map(|channel, grid| {
            let mut copy = grid.try_clone()?;
            copy.scale((0..channel.declared().dimension).map(|_| scale).product());
            Ok(copy)
        })
    }

    /// These lie on `from`. Beyond it, they repeat its border.
    pub fn moved(&self, from: Raster, to: Raster) -> Result<Self> {
        self.map(|channel, grid| {
            let frame = if channel == Channel::WATER_LEVEL { to.frame } else { Channel::frame_for(to.frame) };
            from.inset(Raster { frame, ..to }).read(grid, channel.declared().interpolation)
        })
    }

    /// The steps from these to `after`, on a terrain that lies on `raster`. Water has none, as half of a level is no level.
    pub fn steps_to(&self, after: &Self, raster: Raster) -> Result<Vec<(Channel, Coverage)>> {
        let mut steps = Vec::new();
        for channel in Channel::all().filter(|&channel| !self.share(after, channel) && channel != Channel::WATER_LEVEL)
        {
            let Some(size) =
                [self, after].iter().filter_map(|own| own.get(channel)).map(|grid| grid.width.max(grid.height)).max()
            else {
                continue;
            };
            let frame = raster.frame.with_size(size.clamp(LEAST_STEP.min(raster.frame.size()), raster.frame.size()));
            let step = Coverage::step(
                &self.filled_in(channel, frame)?,
                &after.filled_in(channel, frame)?,
                Raster { frame, ..raster },
            )?;
            steps.extend(step.map(|step| (channel, step)));
        }
        Ok(steps)
    }

    /// Takes one of [`Self::steps_to`] on a tile that lies on `raster`, at that resolution or the channel's own.
    pub fn take_step(&mut self, channel: Channel, step: &Coverage, raster: Raster) -> Result<()> {
        let size = self.get(channel).map_or(0, |grid| grid.width).max(raster.frame.width);
        let frame = raster.frame.with_size(size);
        let mut grid = self.filled_in(channel, frame)?;
        let most = if channel.declared().dimension == 0 { 1.0 } else { f32::MAX };
        grid.zip(&step.read(Raster { frame, ..raster }, Interpolation::Linear)?, |own, step| {
            lanes::clamp(own + step, 0.0, most)
        });
        self.set(channel, grid);
        Ok(())
    }

    /// The same channels but the water's level, each with only its background.
    pub fn blank(&self) -> Result<Self> {
        let mut blank = self.map(|channel, _| Grid::level_at(2, 2, channel.declared().background))?;
        blank.0.remove(&Channel::WATER_LEVEL);
        Ok(blank)
    }

    fn filled_in(&self, channel: Channel, frame: Frame) -> Result<Grid> {
        match self.get(channel) {
            Some(grid) => channel.resampled(grid, frame),
            None => Grid::level_at(frame.width, frame.height, channel.declared().background),
        }
    }

    fn map(&self, change: impl Fn(Channel, &Grid) -> Result<Grid>) -> Result<Self> {
        let changed = self.iter().map(|(channel, grid)| Ok((channel, Arc::new(change(channel, grid)?))));
        changed.collect::<Result<_>>().map(Self)
    }
}
