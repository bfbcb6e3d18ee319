//! The weights of a project's regions, each of which covers those beneath it.

use super::land_cover::TILE;
use super::rules::above;
use super::{LandCover, PaintedMask};
use crate::operations::Mask;
use crate::operations::generate::noise::Noise;
use crate::operations::mask::{InRegions, Weights};
use crate::operations::prelude::*;

/// A patchy edge lies where the weight passes about this, give or take so much. That is hardly ever above a half, so
/// that two regions which meet leave no gap.
const EDGE: f32 = 0.36;
const EDGE_SWING: f32 = 0.22;
const EDGE_SOFTNESS: f32 = 0.13;
const PATCH_OCTAVES: u32 = 5;
const PATCH_PERSISTENCE: f32 = 0.75;

impl LandCover<'_> {
    /// A tile at a time, as most lie wholly inside or outside each outline.
    pub(super) fn in_regions(&self, rule: &InRegions, area: Rectangle) -> Result<Weights> {
        if area.width <= TILE[0] && area.height <= TILE[1] {
            return self.in_regions_on_tile(rule, area);
        }
        let mut whole = Grid::new(area.width, area.height)?;
        for tile in area.tiles(TILE) {
            let own = self.in_regions_on_tile(rule, tile)?;
            if !own.is(0.0) {
                whole.paste(&own.into_grid(tile)?, tile.column - area.column, tile.row - area.row);
            }
        }
        Ok(Weights::of(whole))
    }

    fn with_margin(&self, mask: &PaintedMask, margin: f32, tile: Rectangle) -> Result<Weights> {
        let mut wider = mask.clone();
        if let Some(Mask::Outline(outline)) = &mut wider.rule {
            outline.softness *= f64::from(1.0 + margin);
        }
        let at_foot = lanes::ease(splat(margin / (1.0 + margin)));
        Ok(self.painted(&wider, tile)?.map(|weight| lanes::ease(weight / at_foot)))
    }

    fn in_regions_on_tile(&self, rule: &InRegions, tile: Rectangle) -> Result<Weights> {
        let mut weights = Weights::NONE;
        for region in &self.scenery.regions {
            let wanted = f32::from(rule.regions.contains(&region.id));
            if !weights.is(wanted) {
                let own = match rule.margin {
                    Some(margin) => self.with_margin(&region.mask, margin, tile)?,
                    None => self.painted(&region.mask, tile)?,
                };
                let mix = |beneath, own| lanes::mix(beneath, splat(wanted), own * region.strength);
                weights = if own.is(0.0) { weights } else { weights.zip(&own, mix)?.simplified() };
            }
        }
        let Some(size) = rule.patch_size.filter(|_| !weights.is(0.0) && !weights.is(1.0)) else { return Ok(weights) };
        let noise = Noise { persistence: PATCH_PERSISTENCE, ..Noise::plain(0, size, PATCH_OCTAVES) }
            .moved(self.scenery.origin)
            .roughly_over(self.frame(), tile)?;
        let patchy = |weight, noise| above(weight + lanes::clamp(noise, -1.0, 1.0) * EDGE_SWING, EDGE, EDGE_SOFTNESS);
        weights.zip(&Weights::Varied(noise), patchy).map(Weights::simplified)
    }
}
