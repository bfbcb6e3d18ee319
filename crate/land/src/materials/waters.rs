//! What the materials know of rivers and lakes that have been laid.

use std::sync::Arc;

use super::LandCover;
use crate::field::Channel;
use crate::field::footprint::{Footprint, distances};
use crate::operations::mask::{Polygon, Weights};
use crate::operations::prelude::*;
use crate::operations::repeat::Isometry;
use crate::operations::water::{LakeSurface, River, Water};

/// A map's water, and what its parts are called.
#[derive(Debug, Clone, PartialEq)]
pub struct NamedWater {
    pub water: Arc<Water>,
    /// By the id of a drawn river or a placed lake.
    pub names: Vec<String>,
}

impl NamedWater {
    pub fn rivers(&self) -> impl Iterator<Item = (String, &River)> {
        self.named("Stream", self.water.rivers.iter().map(|river| (river.id, river)))
    }

    pub fn lakes(&self) -> impl Iterator<Item = (String, &LakeSurface)> {
        self.named("Natural lake", self.water.lakes.iter().map(|lake| (lake.id, lake)))
    }

    /// Those that were drawn or placed come first.
    fn named<T>(
        &self,
        title: &str,
        parts: impl Iterator<Item = (Option<usize>, T)>,
    ) -> impl Iterator<Item = (String, T)> {
        let (own, natural): (Vec<_>, Vec<_>) = parts.partition(|(id, _)| id.is_some());
        let own =
            own.into_iter().map(|(id, part)| (id.and_then(|id| self.names.get(id)).cloned().unwrap_or_default(), part));
        own.chain(natural.into_iter().zip(1..).map(move |((_, part), number)| (format!("{title} {number}"), part)))
    }

    /// Those of the stretches that are deeper than so many metres.
    pub fn footprints(&self, depth: f32, copy: Isometry) -> impl Iterator<Item = Footprint> {
        let stretches = self.water.rivers.iter().flat_map(|river| river.points.windows(2));
        stretches.filter(move |ends| ends[0][4].min(ends[1][4]) > depth).map(move |ends| Footprint::Segment {
            ends: [ends[0], ends[1]].map(|[x, y, ..]| copy.place([x.into(), y.into()])),
            width: f64::from(ends[0][3] + ends[1][3]) / 2.0,
        })
    }
}

impl LandCover<'_> {
    /// 1 where a lake that has been laid is deeper than so many metres, and otherwise 0.
    pub(super) fn laid_lakes(&self, area: Rectangle, depth: f32) -> Result<Weights> {
        let levels = self.terrain.channels.get(Channel::WATER_LEVEL);
        let Some((named, levels)) = self.scenery.features.water.as_ref().zip(levels) else { return Ok(Weights::NONE) };
        let land = self.evaluator.land;
        let mut inside = Weights::NONE;
        for lake in &named.water.lakes {
            let points =
                lake.outline.iter().map(|&[x, y]| Point { x: x.into(), y: y.into(), elevation: 0.0 }).collect();
            let outline = Polygon { points, softness: 0.0, wander: None };
            if outline.bounds().meets(land.frame.region_of(area)) {
                inside = inside.greatest(outline.weights(land.frame, area, 0.0, None)?)?;
            }
        }
        if inside.is(0.0) {
            return Ok(inside);
        }
        let mut deep = land.read(levels, area, 0)?;
        deep.zip(&land.heights(area)?, |level, ground| (level - ground).simd_gt(depth) & f32x4::ONE);
        inside.times(&Weights::of(deep))
    }

    /// 1 where a river or a lake that has been laid is too deep to wade, and otherwise 0.
    pub fn deep_water(&self, area: Rectangle, depth: f32) -> Result<Weights> {
        let Some(named) = &self.scenery.features.water else { return Ok(Weights::NONE) };
        let cell_size = self.frame().cell_size;
        // No way across may slip between its samples.
        let deep = Vec::from_iter(
            named.footprints(depth, Isometry::default()).map(|footprint| footprint.widened(1.1 * cell_size)),
        );
        let within = |away: Grid| Weights::Varied(away).map(|metres| metres.simd_lt(0.0) & f32x4::ONE);
        let rivers = distances(&deep, self.frame(), area, cell_size)?.map_or(Weights::NONE, within);
        rivers.greatest(self.laid_lakes(area, depth)?)
    }
}
