//! The water that roads and pads must keep above.

use super::line::{Line, Place};
use crate::field::Region;
use crate::operations::mask::is_inside;
use crate::operations::water::{Water, half_width};

/// Metres from water up to a deck or a pad.
pub const CLEARANCE: f64 = 2.0;
/// In cells: how far beyond a river's edge lie samples that its bed is read from. A road so near is a bridge.
pub const WATER_MARGIN: f64 = 0.7;

/// Places count from a terrain's corner.
#[derive(Clone, Default)]
pub struct Waterways {
    /// Each is as wide as its wet samples lie, and has the level at each station.
    pub(super) rivers: Vec<(Line, Vec<f32>)>,
    /// Each has its shore, which is closed.
    pub(super) lakes: Vec<(Line, f32)>,
    pub(super) sea_level: Option<f32>,
    cell_size: f64,
}

impl Waterways {
    pub fn of_sea(sea_level: Option<f32>) -> Self {
        Self { sea_level, ..Self::default() }
    }

    /// Adds what there is of `water` in a region. Its places count from `origin`.
    pub fn with(mut self, water: Option<&Water>, origin: Place, region: Region, cell_size: f64) -> Self {
        self.cell_size = cell_size;
        let place = |x: f32, y: f32| [f64::from(x) + origin[0], f64::from(y) + origin[1]];
        for river in water.iter().flat_map(|water| &water.rivers) {
            let places = river.points.iter().map(|point| place(point[0], point[1]));
            let halves = river.points.iter().map(|point| half_width(point[3], cell_size as f32).into());
            let line = Line::new(places.collect(), halves.collect());
            if line.bounds.meets(region) {
                self.rivers.push((line, river.points.iter().map(|point| point[2]).collect()));
            }
        }
        for lake in water.iter().flat_map(|water| &water.lakes) {
            let places = lake.outline.iter().chain(&lake.outline[..1]).map(|&[x, y]| place(x, y));
            let shore = Line::new(places.collect(), vec![0.0; lake.outline.len() + 1]);
            if shore.bounds.meets(region) {
                self.lakes.push((shore, lake.level));
            }
        }
        self
    }

    /// That of the highest river or lake within `reach` of a place, or of the sea if that covers its `ground`.
    pub(super) fn level_near(&self, place: Place, reach: f64, ground: f64) -> Option<f64> {
        let is_near = |(shore, _): &&(Line, f32)| {
            shore.bounds.meets(Region::between(place, place).grown(reach))
                && (shore.nearest(place, reach).is_some() || is_inside(&shore.places, place))
        };
        let lakes = self.lakes.iter().filter(is_near).map(|&(_, level)| f64::from(level));
        let sea = self.sea_level.map(f64::from).filter(|&sea| ground < sea);
        // On a grid, a steep river's level reaches a sample downstream.
        let upstream = |(line, levels): &(Line, Vec<f32>)| {
            let along = line.nearest(place, reach)?.value(&line.along);
            Some(line.foot_at(along - self.cell_size).value(levels))
        };
        let rivers = self.rivers.iter().filter_map(upstream);
        lakes.chain(sea).chain(rivers).reduce(f64::max)
    }
}
