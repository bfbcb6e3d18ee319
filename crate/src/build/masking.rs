//! A layer's mask, with what is painted on it and all that it reads of its project.

use super::Report;
use crate::document::{Document, Layer};
use crate::materials::{LandCover, Overview};
use crate::operations::mask::Weights;
use crate::operations::prelude::*;
use crate::operations::{Assets, Blend, Mask, Transform};
use crate::sculpt::Painting;

/// What lies beneath a layer.
#[derive(Clone, Copy)]
pub struct Masking<'a> {
    pub document: &'a Document,
    pub assets: &'a Assets,
    pub report: &'a Report,
}

impl Masking<'_> {
    /// Over `area` of a terrain whose corner lies at `origin`, if the layer has a mask. With no rule, it starts from
    /// the opposite of the first stroke.
    pub fn weights(
        self,
        layer: &Layer,
        origin: [f64; 2],
        terrain: &Terrain,
        area: Rectangle,
        context: &Context,
    ) -> Result<Option<Grid>> {
        if !layer.is_masked() || area.is_empty() {
            return Ok(None);
        }
        let ruled = match Blend::read(&layer.transformed_mixing(Transform::seen_from(origin))).mask {
            Some(mask) => Weights::Varied(
                self.ruled(&mask, origin, terrain, area, context).map_err(|error| error.within("mask"))?,
            ),
            None => Weights::Even(layer.mask_strokes.get(0).is_some_and(|first| first.brush().invert).into()),
        };
        let repeat = self.document.settings.repeat().map(|repeat| repeat.seen_from(origin));
        let painting = Painting::new(layer.mask_strokes.iter().cloned(), origin, repeat);
        painting.over(ruled, terrain.frame(), area)?.into_grid(area).map(Some)
    }

    /// Over all of the terrain. A layer with no mask has full weight everywhere.
    pub fn whole(self, layer: &Layer, origin: [f64; 2], terrain: &Terrain, context: &Context) -> Result<Grid> {
        let whole = terrain.heights.whole();
        self.weights(layer, origin, terrain, whole, context)?.map_or_else(|| Weights::FULL.into_grid(whole), Ok)
    }

    /// As [`Self::weights`], for a mask by itself.
    pub fn ruled(
        self,
        mask: &Mask,
        origin: [f64; 2],
        terrain: &Terrain,
        area: Rectangle,
        context: &Context,
    ) -> Result<Grid> {
        if !mask.reads_surroundings() {
            return mask.weights(terrain, area, context, None);
        }
        let scenery = self.report.scenery_from(origin, self.document, self.assets, None);
        let overview = Overview::for_mask(terrain, &scenery, Some(mask))?;
        mask.weights(terrain, area, context, Some(&LandCover::new(terrain, &scenery, &overview)))
    }
}
