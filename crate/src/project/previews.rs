//! Small pictures of masks, to tint the ground by while one is edited.

use serde_json::Value;

use super::Project;
use crate::build::{Built, Masking, Plan, Stage};
use crate::document::Onto;
use crate::edit::Id;
use crate::field::resample::{Inset, Interpolation};
use crate::materials::{LandCover, Overview};
use crate::operations::Assets;
use crate::operations::prelude::*;

/// The most places along a side of a preview on the finished land.
const FINE_SIZE: usize = 513;
/// The same for a coarse one, and on the land beneath a layer, which has to be built.
const COARSE_SIZE: usize = 257;

#[derive(Default, serde::Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct PreviewOptions {
    /// The layer that the mask is meant for.
    pub layer: Option<Id>,
    /// With a quarter of the places, for trying many masks.
    pub coarse: bool,
}

/// What the land beneath a layer is built on.
pub fn beneath_frame(map: Frame) -> Frame {
    map.with_size(map.size().min(COARSE_SIZE))
}

impl Project {
    /// Keeps what `Recipe::build_beneath` gave on the `beneath_frame`, for the previews of that layer's mask.
    pub fn keep_beneath(&mut self, built: Built) {
        self.beneath = Some(built);
    }

    /// With any stroke under way. It reads the terrain on show, or as a `layer`'s mask the land beneath that.
    pub fn preview_mask(&self, mask: &Value, PreviewOptions { layer, coarse }: PreviewOptions) -> Result<Grid> {
        let mask = self.read_mask(mask, &Assets::new())?;
        if let Some(Id(id)) = layer {
            return self.on_land_beneath(id, |masking, origin, terrain, context| {
                masking.ruled(&mask, origin, terrain, terrain.heights.whole(), context)
            });
        }
        let terrain = self.shown()?;
        let scenery = self.scenery();
        let overview = Overview::for_mask(terrain, &scenery, Some(&mask))?;
        let size = if coarse { COARSE_SIZE } else { FINE_SIZE };
        let stride = (terrain.frame().size() - 1).div_ceil(size - 1);
        let cover = LandCover::strided(terrain, &scenery, &overview, stride);
        cover.mask(&mask, cover.frame().whole())
    }

    /// A layer's own mask with what is painted on it, and any stroke under way.
    pub fn mask_of(&self, id: u32) -> Result<Grid> {
        let mut layer = self.document().layers.get(id)?.clone();
        if let Some(stroke) = self.stroke_bound_for(Onto::Mask(id)) {
            layer.mask_strokes.push(stroke.clone().into());
        }
        self.on_land_beneath(id, |masking, origin, terrain, context| masking.whole(&layer, origin, terrain, context))
    }

    /// Until that land is kept, and once it is out of date, the terrain on show stands in for it.
    fn on_land_beneath(
        &self,
        id: u32,
        weigh: impl FnOnce(Masking, [f64; 2], &Terrain, &Context) -> Result<Grid>,
    ) -> Result<Grid> {
        let document = self.document();
        let frame = beneath_frame(self.frame());
        let plan = Plan::new(document, frame);
        let key = plan.count_beneath(id).ok().map(|steps| plan.key_of(Stage::after(steps)));
        let Built { terrain, report, .. } = match self.beneath.as_ref().filter(|built| Some(built.key) == key) {
            Some(beneath) => beneath,
            None => &self.live()?.built,
        };
        let inset = Inset { frame, origin: [0.0; 2], outer: terrain.frame().far_corner() };
        let heights = inset.read(&terrain.heights, Interpolation::Linear)?;
        let terrain = Terrain { channels: terrain.channels.clone(), ..Terrain::of(heights, frame.cell_size) };
        let origin = document.settings.origin;
        let home = document.layers.get(id)?.home.as_ref().map(|home| home.of_patterns().seen_from(origin));
        let sea_level = Some(document.settings.sea_level);
        let context = Context { assets: Some(self.assets()), sea_level, home, ..Context::default() };
        weigh(Masking { document, assets: self.assets(), report }, origin, &terrain, &context)
    }
}
