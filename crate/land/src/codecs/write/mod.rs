//! Each file format's writer. They know nothing of engines.

mod ascii;
mod axes;
mod clip;
pub mod control;
mod currents;
mod decimal;
mod exr;
pub mod features;
pub mod glb;
mod maps;
pub mod obj;
mod objects;
mod pixels;
mod png;
mod raw;
pub mod stl;
mod tiff;
mod values;

pub use axes::Axes;
pub use maps::{Green, Measure, TextureMap, chief_colors};
pub use pixels::{Pixels, solid_cells};
pub use values::GridFormat;

use crate::steps::Progress;
use crate::{Error, Result};

/// Writers pause after about this many samples, vertices or triangles.
const BATCH: usize = 1 << 17;

/// Pauses now and then, in a loop over `count` items of `size` samples each.
async fn pace(progress: &Progress, index: usize, count: usize, size: usize) {
    if (index + 1).is_multiple_of(BATCH.div_ceil(size)) {
        progress.reach(index, count).await;
    }
}

/// Makes room for `more` bytes, so that running out of memory is an error and not a trap.
fn make_room(bytes: &mut Vec<u8>, more: usize) -> Result<()> {
    bytes.try_reserve(more).map_err(|_| Error::OutOfMemory { bytes: bytes.len().max(more) })
}

/// The most that [`push_number`] writes, with a separator.
const NUMBER_BYTES: usize = 24;

/// The shortest digits that read back as the same number. JSON's are several times as fast as `write!`.
fn push_number(bytes: &mut Vec<u8>, number: impl serde::Serialize, separator: u8) {
    serde_json::to_writer(&mut *bytes, &number).expect("a vector takes any bytes");
    bytes.push(separator);
}

/// Drops the dust that binary fractions leave, which no one wants to type.
pub fn tidy(number: f64) -> f64 {
    format!("{number:.11e}").parse().unwrap_or(number) + 0.0
}

pub fn failed(format: &str, cause: impl std::fmt::Display) -> Error {
    Error::Refused(format!("cannot write the {format} file: {cause}"))
}

/// Where a grid lies: its cell size, and its north-west sample in metres east and south of the whole map's.
#[derive(Clone, Copy)]
pub struct TileOrigin {
    pub cell_size: f64,
    pub first: [f64; 2],
}

impl TileOrigin {
    /// The outer corner of the first cell, east and north, as GIS programs count.
    fn corner(self) -> [f64; 2] {
        [self.first[0] - self.cell_size / 2.0, self.cell_size / 2.0 - self.first[1]]
    }
}
