//! Each file format's writer. They know nothing of engines.

mod ascii;
mod axes;
mod clip;
pub mod control;
mod currents;
mod decimal;
mod exr;
pub mod features;
pub mod geojson;
pub mod glb;
mod gltf;
mod maps;
pub mod obj;
mod objects;
mod pixels;
mod png;
mod raw;
mod scene;
pub mod stl;
mod tiff;
mod values;

pub use axes::Axes;
pub use clip::Clip;
pub use maps::{Green, Measure, TextureMap, chief_colors};
pub use pixels::{Pixels, solid_cells};
pub use scene::Scene;
pub use values::GridFormat;

use super::Label;
use crate::field::Rectangle;
use crate::geography::Metadata;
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

/// Makes room for `more` items, so that running out of memory is an error and not a trap.
fn make_room<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    items.try_reserve(more).map_err(|_| Error::OutOfMemory { bytes: size_of::<T>() * items.len().max(more) })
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

/// Where a grid lies.
pub struct TileOrigin {
    /// The coordinates of its north-west sample, east and north.
    pub first: [f64; 2],
    pub label: Label,
}

impl TileOrigin {
    /// That of some samples of a map. One with no georeference has its north-west sample at 0, 0.
    pub fn of(area: Rectangle, cell_size: f64, whole: &Metadata) -> Self {
        let corner = [area.column, area.row].map(|samples| samples as f64 * cell_size);
        let georeference = whole.georeference.as_ref().map(|own| own.seen_from(corner));
        Self {
            first: georeference.as_ref().map_or([corner[0], -corner[1]], |own| own.origin),
            label: Label {
                width: area.width,
                height: area.height,
                cell_size,
                metadata: Metadata { georeference, ..whole.clone() },
            },
        }
    }

    /// The outer corner of the first cell, east and north, as GIS programs count.
    fn corner(&self) -> [f64; 2] {
        let [across, down] = self.label.steps();
        [self.first[0] - across / 2.0, self.first[1] + down / 2.0]
    }
}
