//! A layer's mask, with what is painted on it and all that it reads of its project.

use std::cell::Cell;
use std::rc::Rc;

use super::Report;
use crate::document::{Document, Layer};
use crate::field::Raster;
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

/// The layers of a region follow each other with one mask, which is worked out once if it does not read the land.
#[derive(Default)]
pub struct LastMask(Cell<Option<(MaskedGround, Rc<Grid>)>>);

#[derive(PartialEq)]
struct MaskedGround(Mask, Raster, Rectangle);

impl LastMask {
    /// As [`Masking::weights`].
    pub fn weights(
        &self,
        masking: Masking,
        layer: &Layer,
        origin: [f64; 2],
        terrain: &Terrain,
        area: Rectangle,
        context: &Context,
    ) -> Result<Option<Rc<Grid>>> {
        let is_outlined = |region: &Layer| matches!(region.mask(), Some(Mask::Outline(_)));
        let is_fixed = |mask: &&Mask| {
            matches!(mask, Mask::Region(_))
                && layer.mask_strokes.is_empty()
                && masking.document.layers.regions().into_iter().all(is_outlined)
        };
        let raster = Raster { frame: terrain.frame(), origin };
        let ground = layer.mask().filter(is_fixed).map(|mask| MaskedGround(mask.clone(), raster, area));
        let weights = match self.0.take().filter(|(last, _)| Some(last) == ground.as_ref()) {
            Some((_, weights)) => Some(weights),
            None => masking.weights(layer, origin, terrain, area, context)?.map(Rc::new),
        };
        self.0.set(ground.zip(weights.clone()));
        Ok(weights)
    }
}
