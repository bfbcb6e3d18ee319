//! The weights of a project's regions, each of which covers those beneath it.

use super::LandCover;
use super::land_cover::TILE;
use super::rules::above;
use crate::operations::generate::noise::Noise;
use crate::operations::mask::{InRegions, Weights};
use crate::operations::prelude::*;

/// A patchy edge lies where the weight passes about this, give or take so much. That is always below a half, so that
/// two regions which meet leave no gap.
const EDGE: f32 = 0.3;
const EDGE_SWING: f32 = 0.2;
const EDGE_SOFTNESS: f32 = 0.09;
const PATCH_OCTAVES: u32 = 4;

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

    fn in_regions_on_tile(&self, rule: &InRegions, tile: Rectangle) -> Result<Weights> {
        let mut weights = Weights::NONE;
        for region in &self.scenery.regions {
            let wanted = f32::from(rule.regions.contains(&region.id));
            if !weights.is(wanted) {
                let own = self.painted(&region.mask, tile)?;
                let mix = |beneath, own| lanes::mix(beneath, splat(wanted), own * region.strength);
                weights = if own.is(0.0) { weights } else { weights.zip(&own, mix)?.simplified() };
            }
        }
        if rule.gain != 1.0 {
            weights = weights.map(|weight| lanes::saturate(weight * rule.gain)).simplified();
        }
        let Some(size) = rule.patch_size.filter(|_| !weights.is(0.0) && !weights.is(1.0)) else { return Ok(weights) };
        let noise = Noise::plain(0, size, PATCH_OCTAVES).moved(self.scenery.origin).roughly_over(self.frame(), tile)?;
        let patchy = |weight, noise| above(weight + lanes::clamp(noise, -1.0, 1.0) * EDGE_SWING, EDGE, EDGE_SOFTNESS);
        weights.zip(&Weights::Varied(noise), patchy).map(Weights::simplified)
    }
}
