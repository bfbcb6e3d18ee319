//! Heightmap files, in and out.

mod export;
mod heightmap;
mod png;
mod voids;

pub use export::{Export, File, export};
pub use heightmap::{Heightmap, Placement, Unit, read_heightmap};
