//! What a layer that keeps to its home lays on the ground that has been added around that.
//!
//! Each continues its change smoothly, and those add up to a smooth continuation of the land. Relief is then grown
//! once for them all, from the land that they made together, as one may have cut away what another raised.

use super::{Action, Built, Plan, Report, Runner, Stage};
use crate::document::{Document, Layer};
use crate::field::outward::{NewLand, SURVEY_CELLS};
use crate::field::{Channels, Raster, Region, resample};
use crate::operations::prelude::*;
use crate::steps::Progress;

/// A home of fewer cells than this has no land to learn from.
const FEWEST_CELLS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Growth {
    /// A layer above it grows the relief.
    Smooth,
    /// The last beneath the erosion grows it from the land, at this sea level.
    Land(f32),
    /// One above the erosion, or in a masked group, grows it from its own change.
    Change,
}

impl Growth {
    /// None for a layer that spreads, or that format 1 extended.
    pub fn of(layer: &Layer, document: &Document) -> Option<Self> {
        let ground = grows_from(layer)?;
        let layers = up_to_grower(document, &|other| grows_from(other) == Some(ground));
        Some(match layers.iter().rev().position(|&id| id == layer.id) {
            Some(0) => Self::Land(document.settings.sea_level),
            Some(_) => Self::Smooth,
            None => Self::Change,
        })
    }

    pub fn hash(self) -> u64 {
        match self {
            Self::Smooth => 0,
            Self::Change => 1,
            Self::Land(sea_level) => 2 << 32 | u64::from(sea_level.to_bits()),
        }
    }
}

/// The ids of the visible layers, up to the last beneath the erosion that `keeps_home`.
pub fn up_to_grower(document: &Document, keeps_home: &dyn Fn(&Layer) -> bool) -> Vec<u32> {
    let mut layers = Vec::new();
    list_shown(&document.layers, true, &mut layers);
    let erosion = layers.iter().position(|(layer, _)| layer.is(Category::Erode)).unwrap_or(layers.len());
    let grower = layers[..erosion].iter().rposition(|&(layer, is_whole)| is_whole && keeps_home(layer));
    layers[..grower.map_or(0, |last| last + 1)].iter().map(|(layer, _)| layer.id).collect()
}

fn grows_from(layer: &Layer) -> Option<Region> {
    layer.home.as_ref().filter(|home| !home.spreads)?.grows_from
}

/// Bottom first, each with whether the groups around it keep all that it does.
fn list_shown<'a>(layers: &'a [Layer], is_whole: bool, list: &mut Vec<(&'a Layer, bool)>) {
    for layer in layers.iter().filter(|layer| layer.visible) {
        if let Some(members) = layer.members() {
            list_shown(members, is_whole && layer.is_unmixed(), list);
        }
        list.push((layer, is_whole));
    }
}

/// What a layer has made of the ground that it keeps to.
pub struct Made<'a> {
    pub raster: Raster,
    pub terrain: &'a Terrain,
    pub change: &'a Grid,
    /// As they were before it.
    pub channels: &'a Channels,
}

impl Runner<'_> {
    /// Gives relief and channels to the rest of `terrain`, which lies on `outer`, for the layer after so many `steps`.
    pub(super) async fn grow(
        &self,
        layer: &Layer,
        steps: usize,
        made: Made<'_>,
        (outer, terrain): (Raster, &mut Terrain),
        progress: &Progress,
    ) -> Result<()> {
        let document = self.plan.document;
        let (old, sea_level) = match Growth::of(layer, document) {
            Some(Growth::Land(sea_level)) => (&made.terrain.heights, Some(sea_level)),
            Some(Growth::Change) => (made.change, None),
            _ => return Ok(()),
        };
        let ground = grows_from(layer).expect("it grows");
        let cells = layer.home.as_ref().and_then(|home| home.survey_cells).unwrap_or(SURVEY_CELLS).min(SURVEY_CELLS);
        if cells < FEWEST_CELLS || old.level().is_some() {
            return Ok(());
        }
        let cell_size = ground.extent() / cells as f64;
        let [width, height] =
            [ground.width, ground.height].map(|side| ((side / cell_size).round() as usize).max(1) + 1);
        let survey = match self.plan.is_survey {
            true => resample::cubic(old, width, height)?,
            false => {
                let raster = Raster { frame: Frame { width, height, cell_size }, origin: ground.corner() };
                Box::pin(self.survey(raster, steps, sea_level.is_none(), progress.part(0.0, 0.0))).await?
            }
        };
        let area = outer.nearest(made.raster.region());
        let land = NewLand::around(old, &survey, area, outer.frame, progress).await?;
        land.add_relief(&mut terrain.heights, sea_level, progress).await?;
        for (channel, old) in made.terrain.channels.iter() {
            if sea_level.is_some() || !made.terrain.channels.share(made.channels, channel) {
                let mut grid = terrain.channels.get(channel).map_or_else(|| Grid::new(2, 2), Grid::try_clone)?;
                land.spread(channel, old, &mut grid, outer.frame);
                terrain.channels.set(channel, grid);
            }
        }
        Ok(())
    }

    /// Builds the land on `raster` afresh, up to the layer after so many `steps`. Gives that, or the layer's change.
    /// It is the same to the bit at every size of the map, which a reduced copy of the land would not be.
    async fn survey(&self, raster: Raster, steps: usize, is_change: bool, progress: Progress) -> Result<Grid> {
        let plan: &Plan = &self.plan.survey(raster);
        let runner = Runner::new(plan, self.assets).noting(&self.runs);
        let canvas = plan.raster(0);
        let mut built = Built { terrain: Terrain::new(canvas.frame)?, report: Report::default(), key: 0 };
        let mut beneath_groups = Vec::new();
        let mut before = Grid::new(raster.frame.width, raster.frame.height)?;
        let mut stage = Stage::after(0);
        while stage.steps <= steps {
            if is_change && stage == Stage::after(steps) {
                before = canvas.cut(&built.terrain, raster)?.heights;
            }
            let mut beneath = None;
            match plan.steps[stage.steps].action {
                Action::Open(group) if !group.is_unmixed() => beneath_groups.push(built.try_clone()?),
                Action::Close { group, .. } if !group.is_unmixed() => beneath = beneath_groups.pop(),
                _ => {}
            }
            runner.run(stage, &mut built, beneath.as_ref(), progress.clone(), &mut |_, _| Ok(())).await?;
            stage = plan.next(stage);
        }
        before.subtract_from(&canvas.cut(&built.terrain, raster)?.heights);
        Ok(before)
    }
}
