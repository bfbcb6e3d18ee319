//! Tells a file's format by its content, and by its name and length only where it has no header.

mod ascii;
mod bmp;
mod exr;
mod georeference;
mod jpeg;
mod mosaic;
mod options;
mod picture;
mod png;
mod raw;
mod srtm;
mod strays;
mod tiff;

use serde::Serialize;
use serde_json::Value;

pub use georeference::{CoordinateSystem, Georeference};
pub use mosaic::Mosaic;
use options::HeightUnit;
pub use options::{ReadOptions, ReadRequest};
pub use picture::Picture;
pub use raw::UNITY_NOTE;

use super::Cause;
use super::heightmap::{Heightmap, Unit};
use crate::field::Grid;

pub const MAX_FILE_BYTES: usize = 1 << 30;
/// Deflate cannot pack more bytes than this into one.
pub const BEST_COMPRESSION: usize = 1032;
const FOOT: f64 = 0.3048;

/// A file that can be read in more than one way.
#[derive(Debug, Clone, Serialize, thiserror::Error)]
#[error("{cause}")]
pub struct Question {
    #[serde(skip)]
    pub cause: String,
    /// The likeliest values of the options that settle it.
    pub guess: Value,
    /// For an archive, the files to choose from.
    pub entries: Vec<String>,
}

fn ask(cause: String, guess: Value) -> Cause {
    Question { cause, guess, entries: Vec::new() }.into()
}

/// What a file's numbers stand for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ValueUnit {
    Fractions,
    /// In units of so many metres.
    Lengths(f64),
    /// Fractions if all lie from 0 to 1, and metres otherwise.
    Unstated,
}

/// One file's grid, which may be a tile of a larger map.
pub struct Sheet {
    pub heights: Grid,
    pub values: ValueUnit,
    pub georeference: Option<Georeference>,
    /// The gap between storable values, where it is coarse enough to show.
    pub step: Option<f32>,
    pub notes: Vec<String>,
}

impl Sheet {
    fn new(heights: Grid, values: ValueUnit) -> Self {
        Self { heights, values, georeference: None, step: None, notes: Vec::new() }
    }

    /// Makes metres of fractions.
    pub fn stretch(&mut self, min: f64, max: f64) {
        self.heights.values.iter_mut().for_each(|value| *value = (min + f64::from(*value) * (max - min)) as f32);
        self.step = self.step.map(|step| step * (max - min) as f32);
    }
}

pub fn extension(name: &str) -> String {
    name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default()
}

/// The format that a name promises, among those that have a header.
fn promised(name: &str) -> Option<&'static str> {
    Some(match extension(name).as_str() {
        "png" | "pngraw" => "a PNG",
        "jpg" | "jpeg" => "a JPEG",
        "bmp" => "a BMP",
        "tif" | "tiff" | "geotiff" => "a TIFF",
        "exr" => "an OpenEXR",
        "asc" => "an ESRI ASCII grid",
        "zip" => "a zip",
        "gz" => "a gzip",
        _ => return None,
    })
}

/// Whether a name's extension is one that heightmaps have.
pub fn is_named(name: &str) -> bool {
    promised(name).is_some() || raw::is_named(name)
}

/// Reads anything but an archive.
pub fn read(bytes: &[u8], name: &str, options: &ReadOptions) -> Result<Sheet, Cause> {
    let with_header = match bytes {
        [] => Err("the file is empty".into()),
        [0x89, b'P', b'N', b'G', ..] => png::read(bytes, name, options),
        [0xff, 0xd8, 0xff, ..] => jpeg::picture(bytes).and_then(|picture| picture.heights(name, options)),
        [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => {
            bmp::picture(bytes).and_then(|picture| picture.heights(name, options))
        }
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => tiff::read(bytes, name, options),
        [0x76, 0x2f, 0x31, 0x01, ..] => exr::read(bytes),
        _ if ascii::has_header(bytes) => ascii::read(bytes),
        _ => return read_headless(bytes, name, options),
    };
    or_raw(with_header, bytes, name, options)
}

/// The first samples of a RAW file can spell a short signature by chance, so one that failed is tried again.
pub fn or_raw(
    with_header: Result<Sheet, Cause>,
    bytes: &[u8],
    name: &str,
    options: &ReadOptions,
) -> Result<Sheet, Cause> {
    let may_be_raw = raw::is_named(name) && !bytes.is_empty();
    with_header.or_else(|cause| if may_be_raw { raw::read(bytes, name, options).or(Err(cause)) } else { Err(cause) })
}

fn read_headless(bytes: &[u8], name: &str, options: &ReadOptions) -> Result<Sheet, Cause> {
    if raw::is_named(name) || options.describes_raw() {
        return raw::read(bytes, name, options);
    }
    if let Some(format) = promised(name) {
        return Err(format!("it is not {format} file, though it is named as one").into());
    }
    if extension(name) == "hgt" || srtm::size_of_file(bytes.len()).is_some() {
        return srtm::read(bytes, name, options);
    }
    let unknown = "it is not a PNG, JPEG, BMP, TIFF, OpenEXR, ESRI ASCII, SRTM, zip or gzip file. \
        If it is RAW, name it .raw or give its width";
    raw::read(bytes, name, options).map_err(|_| unknown.into())
}

/// What is the same for every format, and is decided for all tiles at once.
pub fn settle(sheet: Sheet, options: &ReadOptions) -> Result<Heightmap, Cause> {
    let Sheet { mut heights, values, georeference, mut step, mut notes } = sheet;
    if values != ValueUnit::Fractions {
        notes.extend(strays::make_void(&mut heights));
    }
    if heights.values.iter().all(|height| height.is_nan()) {
        return Err("it holds only voids".into());
    }
    let (unit, metres) = match (values, options.height_unit) {
        (ValueUnit::Fractions, _) => (Unit::Fraction, 1.0),
        (_, Some(HeightUnit::Foot)) => (Unit::Meter, FOOT),
        (ValueUnit::Unstated, None) if heights.range().iter().all(|end| (0.0..=1.0).contains(end)) => {
            (Unit::Fraction, 1.0)
        }
        (ValueUnit::Lengths(metres), None) => (Unit::Meter, metres),
        _ => (Unit::Meter, 1.0),
    };
    let cell_size =
        georeference.map(|georeference| georeference.cell_size(&heights, options, &mut notes)).transpose()?;
    if metres != 1.0 {
        heights.values.iter_mut().for_each(|height| *height = (f64::from(*height) * metres) as f32);
    }
    if unit == Unit::Fraction && step.is_none() && heights.level().is_none() && has_256_levels(&heights) {
        step = Some(1.0 / 255.0);
    }
    if step.is_some() {
        notes.push("It has at most 256 levels, so gentle slopes may show steps.".into());
    }
    if options.flip {
        flip(&mut heights);
    }
    Ok(Heightmap { heights, unit, cell_size, step, notes })
}

/// An 8-bit picture is often saved again with more bits.
fn has_256_levels(fractions: &Grid) -> bool {
    fractions.values.iter().all(|value| (value * 255.0 - (value * 255.0).round()).abs() < 1e-4)
}

pub fn flip(grid: &mut Grid) {
    let mut rows = grid.rows_mut();
    while let (Some(north), Some(south)) = (rows.next(), rows.next_back()) {
        north.swap_with_slice(south);
    }
}

/// The runs of digits in a name, without its extension.
fn numbers_in(name: &str) -> Vec<u32> {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem).trim_end_matches("@2x");
    stem.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}
