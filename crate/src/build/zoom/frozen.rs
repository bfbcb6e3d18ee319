//! Locked ground on a large map. The overview has its shape already, so a tile has only to take back its detail.

use std::sync::Arc;

use super::pyramid::Pyramid;
use super::survey::{Finish, Piece};
use crate::build::locked::held_area;
use crate::build::{Plan, Recipe};
use crate::document::{Document, Lock};
use crate::field::resample::Interpolation;
use crate::field::{Coverage, Raster};
use crate::operations::Transform;
use crate::operations::prelude::*;
use crate::operations::water::Held;
use crate::steps::{Progress, finish};

/// The samples that a cubic reads around a place.
const READ: usize = 2;

/// A lock, with the surveys of the document that it keeps to.
pub struct Frozen {
    lock: Lock,
    document: Document,
    key: u64,
    canvas: Raster,
    land: Arc<Vec<Piece>>,
    finish: Arc<Finish>,
}

impl Recipe {
    pub(super) async fn frozen_for(&self, lock: &Lock, progress: Progress) -> Result<Frozen> {
        let recipe = self.frozen_by(lock);
        let plan = Plan::new(&recipe.document, recipe.document.settings.overview());
        let (land, finish) = Box::pin(recipe.surveys(&plan, progress)).await?;
        Ok(Frozen {
            lock: lock.clone(),
            key: plan.slow_key(),
            canvas: plan.raster(0),
            land,
            finish,
            document: recipe.document.clone(),
        })
    }
}

impl Frozen {
    /// Brings back its ground on a finished tile that lies on `raster`, and adds that to what is `held`.
    pub fn restore(&self, recipe: &Recipe, terrain: &mut Terrain, raster: Raster, held: &mut Held) -> Result<()> {
        let Self { lock, document, .. } = self;
        let area = held_area(lock, &recipe.document, raster);
        if area.is_empty() {
            return Ok(());
        }
        let part = raster.part(area);
        let own = document.settings.map();
        let cells = (own.frame.extent() * lock.scale / raster.frame.cell_size).round().max(1.0);
        let map = Raster { frame: document.settings.full_frame().with_size(cells as usize + 1), ..own };
        let wanted =
            map.nearest(Transform::scaling(1.0 / lock.scale).region(part.region())).grown(READ, map.frame.whole());
        let frozen = Recipe { document: document.clone(), ..recipe.clone() };
        let pyramid = Pyramid::new(&frozen, self.key, &self.land, &self.finish);
        let (then, inner) = finish(pyramid.window([map, self.canvas], wanted, false, Progress::default()))?;
        let region = Transform::scaling(lock.scale).region(map.part(wanted).region());
        let mut heights = Coverage::new(then.heights.crop(inner)?, region).read(part, Interpolation::Cubic)?;
        heights.scale(lock.scale as f32);
        let ground = lock.ground(raster.origin);
        ground.restore(terrain, area, &heights)?;
        ground.core().restore(held.terrain(raster.frame)?, area, &heights)
    }
}
