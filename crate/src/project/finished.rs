//! What a host can read of the finished land without exporting it: masks, the materials' weights, and objects.

use serde_json::Value;

use super::Project;
use crate::build::{Built, Plan};
use crate::materials::{LandCover, Object, Overview, Scenery};
use crate::operations::prelude::*;
use crate::operations::{Assets, Mask, mask};
use crate::steps::{Progress, finish};

impl Project {
    /// With no `size`, at the project's own. `brought` holds any pictures that come with the mask.
    pub fn mask_weights(&mut self, mask: &Value, size: Option<f64>, brought: &Assets) -> Result<Grid> {
        let mask = self.read_mask(mask, brought)?;
        self.with_finished(size, |terrain, mut scenery| {
            scenery.assets.extend(brought.clone());
            let overview = Overview::for_mask(terrain, &scenery, Some(&mask))?;
            LandCover::new(terrain, &scenery, &overview).mask(&mask, terrain.heights.whole())
        })
    }

    /// See [`LandCover::splats`].
    pub fn material_weights(&mut self, size: Option<f64>) -> Result<(Frame, Vec<u8>)> {
        self.with_materials(size, |cover| Ok((cover.frame(), cover.splats(cover.frame().whole())?)))
    }

    /// For reading them a part at a time.
    pub fn with_materials<T>(&mut self, size: Option<f64>, read: impl FnOnce(&LandCover) -> Result<T>) -> Result<T> {
        self.with_finished(size, |terrain, scenery| {
            let mut masks = scenery.materials.iter().flat_map(|material| material.masks());
            let overview = Overview::for_mask(terrain, &scenery, masks.find(|mask| scenery.is_of_the_look(mask)))?;
            read(&LandCover::new(terrain, &scenery, &overview))
        })
    }

    /// Those of the set with `id`.
    pub fn objects(&mut self, id: u32) -> Result<Vec<Object>> {
        let index = self.document().cover.scatter_index(id)?;
        self.with_finished(None, |terrain, scenery| {
            let overview = Overview::new(terrain, &scenery)?;
            let cover = LandCover::of_color_map(terrain, &scenery, &overview);
            finish(cover.all_objects(&scenery.scatters[index], 0, &Progress::default()))
        })
    }

    pub(super) fn read_mask(&self, given: &Value, brought: &Assets) -> Result<Mask> {
        let mask = Mask::from_resolved(&mask::resolve(given, self.frame()).map_err(|error| error.within("mask"))?);
        self.document().check_mask(&mask)?;
        let assets = self.assets().iter().chain(brought).map(|(id, grid)| (id.clone(), grid.clone())).collect();
        mask.check_images(&Context { assets: Some(&assets), ..Context::default() }).map(|()| mask)
    }

    /// The terrain on show serves if it is the one, which spares a copy.
    fn with_finished<T>(&mut self, size: Option<f64>, read: impl FnOnce(&Terrain, Scenery) -> Result<T>) -> Result<T> {
        let size = size.or(Some(self.document().settings.full_frame().size() as f64));
        let key = Plan::new(self.document(), super::windows::held_frame(self.document(), size)?).key();
        let fresh: Built;
        let built = match self.surface.finished() {
            Some(shown) if shown.key == key => shown,
            _ => {
                fresh = self.build(size)?;
                &fresh
            }
        };
        read(&built.terrain, built.report.scenery(self.document(), self.assets()))
    }
}
