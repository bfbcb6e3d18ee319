//! How an operation that needs the whole map goes on at finer cells, a tile at a time.
//!
//! It has run on an overview. Unless it says otherwise here, the change that it made there is enlarged.

use super::prelude::*;
use crate::field::{Coverage, Raster, Region};

/// The cells that a tile has on each side of its own, and so how far an operation may look on one.
pub const MARGIN: usize = 16;

/// Works on a tile's terrain, and gives the grids that it wants back at the next finer level.
pub type Draw = Box<dyn Fn(&mut Terrain, &Tile) -> Result<Vec<Grid>> + Send + Sync>;

pub enum Zoom {
    /// Does all of its work again, from the plan that it made on the overview.
    Redraws(Draw),
    /// Adds finer detail to its enlarged change, at each level from that of the last.
    Refines(Draw),
}

pub struct Tile<'a> {
    /// Counted from the overview's corner.
    pub raster: Raster,
    /// Its first sample among those of its level, which seeds what varies from sample to sample.
    pub corner: [usize; 2],
    /// What the level before gave for the same ground, at half the resolution. The first level has nothing.
    pub coarser: &'a [Grid],
    pub context: &'a Context<'a>,
}

impl Zoom {
    pub fn redraws(draw: impl Fn(&mut Terrain, &Tile) -> Result<()> + Send + Sync + 'static) -> Result<Option<Self>> {
        Ok(Some(Self::Redraws(Box::new(move |terrain, tile| draw(terrain, tile).map(|()| Vec::new())))))
    }
}

/// For a grid that covers the overview at any resolution.
pub fn covering(overview: &Terrain, grid: Grid) -> Coverage {
    Coverage::new(grid, Region::of(overview.frame()))
}
