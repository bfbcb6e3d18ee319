//! The generations of `crags` that are too small for an overview, each drawn on the tiles of one level.

use super::generation::{Generation, SHOWN};
use super::{Crags, dry, expose, sharpened};
use crate::field::resample::{self, Interpolation};
use crate::operations::prelude::*;
use crate::operations::zoom::{Tile, Zoom, covering};

/// A level draws the blocks that lie between this many of its cells apart and twice as many. Larger ones would reach
/// beyond a tile's margin, as fractures do.
const SPACING_CELLS: f64 = 3.6;
/// The cells from one node of the patches to the next. Neighboring tiles must have theirs in the same places.
const PATCH_STEP: usize = 4;

impl Crags {
    pub(super) fn refining(self, overview: &Terrain) -> Result<Zoom> {
        let exposure = covering(overview, self.exposure(overview)?);
        let drawn = f64::from(SHOWN[0]) * overview.cell_size;
        Ok(Zoom::Refines(Box::new(move |terrain, tile| {
            let exposure = sharpened(exposure.read(tile.raster, Interpolation::Cubic)?);
            if exposure.level() == Some(0.0) { Ok(Vec::new()) } else { self.refine(terrain, tile, exposure, drawn) }
        })))
    }

    /// The overview has the blocks that lie more than `drawn` metres apart.
    fn refine(&self, terrain: &mut Terrain, tile: &Tile, exposure: Grid, drawn: f64) -> Result<Vec<Grid>> {
        let frame = terrain.frame();
        let mut relief = match tile.coarser {
            [coarser] => resample::cubic(coarser, frame.width, frame.height)?,
            _ => Grid::new(frame.width, frame.height)?,
        };
        let mut heights = relief.try_clone()?;
        heights.add(&terrain.heights);
        let least = SPACING_CELLS * frame.cell_size;
        let is_own = |&(spacing, _): &(f64, u32)| spacing > least && spacing <= drawn.min(2.0 * least);
        for (spacing, index) in self.spacings().zip(0..).filter(is_own) {
            let frames = [frame, frame.strided(PATCH_STEP)];
            let generation = Generation::new(self, index, spacing, frames, &heights, terrain, tile.context)?;
            let mut blocks = generation.relief(frame.whole(), false)?;
            blocks.zip(&exposure, |block, exposure| block * exposure);
            relief.add(&blocks);
            heights.add(&blocks);
        }
        dry(&mut heights, terrain, tile.context);
        expose(terrain, &heights, exposure)?;
        Ok(vec![relief])
    }
}
