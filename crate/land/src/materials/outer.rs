//! The whole map around a window, for the masks that look farther than the window's margin.

use std::sync::Arc;

use super::{LandCover, Overview, Scenery};
use crate::field::resample::Interpolation;
use crate::field::{Coverage, Raster};
use crate::operations::Mask;
use crate::operations::mask::{Landmark, Target, Weights};
use crate::operations::prelude::*;

/// The cells of ground that a window needs around it for its materials.
pub const WINDOW_MARGIN: usize = 16;

pub struct Outer {
    terrain: Arc<dyn AsRef<Terrain>>,
    scenery: Scenery,
    pub(super) overview: Overview,
    /// Where the window's corner lies on it.
    pub(super) corner: [f64; 2],
}

impl Outer {
    pub fn new(terrain: Arc<dyn AsRef<Terrain>>, scenery: Scenery, corner: [f64; 2]) -> Result<Self> {
        let overview = Overview::new((*terrain).as_ref(), &scenery)?;
        Ok(Self { terrain, scenery, overview, corner })
    }

    /// For `area` of a window of `frame`, if the mask is not one that the window can work out.
    pub(super) fn weights(&self, mask: &Mask, frame: Frame, area: Rectangle) -> Result<Option<Weights>> {
        let is_drawn = matches!(mask, Mask::Distance(Target { to: Landmark::Road | Landmark::Pad }, _));
        let is_far = mask.own_reach(frame.cell_size) > (WINDOW_MARGIN - 2) as f64 * frame.cell_size && !is_drawn;
        if !is_far && !matches!(mask, Mask::Image(_)) {
            return Ok(None);
        }
        let terrain = (*self.terrain).as_ref();
        let whole = Raster::from(terrain.frame());
        let part = Raster { frame, origin: self.corner }.part(area);
        let around = whole.nearest(part.region()).grown(2, whole.frame.whole());
        let cover = LandCover::new(terrain, &self.scenery, &self.overview);
        // It is read in the map's own coordinates, which those of its places are not.
        let weights = cover.mask(&mask.moved(self.corner), around)?;
        Coverage::new(weights, whole.part(around).region()).read(part, Interpolation::Linear).map(Weights::of).map(Some)
    }
}
