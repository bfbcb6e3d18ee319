//! Tells a file's format by its content, and by its name and length only where it has no header.

mod ascii;
mod bitmaps;
mod bt;
mod exr;
mod foreign;
mod halves;
mod hdr;
mod jpeg;
mod mosaic;
mod numbers;
mod options;
mod pfm;
mod picture;
mod png;
mod probing;
mod raw;
mod settle;
mod sheet;
mod sidecars;
mod srtm;
mod strays;
mod terragen;
mod text;
mod tiff;
mod transform;
mod xyz;

use serde::Serialize;
use serde_json::Value;

pub use foreign::in_command;
pub use mosaic::Mosaic;
pub use options::{ByteOrder, Encoding, NumberKind, ReadOptions, ReadRequest, TileOrder};
pub use picture::Picture;
pub use settle::settle;
pub use sheet::{Sheet, ValueUnit};
pub use sidecars::{Sidecar, Sidecars};
pub use text::xml;
pub use transform::GeoTransform;

use super::Cause;

pub const MAX_FILE_BYTES: usize = 1 << 30;
/// Deflate cannot pack more bytes than this into one.
pub const BEST_COMPRESSION: usize = 1032;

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

pub fn extension(name: &str) -> String {
    name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default()
}

/// The format that a name promises, among those that have a header.
fn promised(name: &str) -> Option<&'static str> {
    Some(match extension(name).as_str() {
        "png" | "pngraw" => "a PNG",
        "jpg" | "jpeg" => "a JPEG",
        "bmp" => "a BMP",
        "webp" => "a WebP",
        "pgm" | "ppm" | "pnm" => "a PGM",
        "pfm" => "a PFM",
        "tif" | "tiff" | "geotiff" => "a TIFF",
        "exr" => "an OpenEXR",
        "ter" => "a Terragen",
        "bt" => "a BT",
        "asc" => "an ESRI ASCII grid",
        "zip" => "a zip",
        "gz" | "tgz" => "a gzip",
        "tar" => "a tar",
        _ => return None,
    })
}

/// Whether a name's extension is one that heightmaps have, even in a format that is not read.
pub fn is_named(name: &str) -> bool {
    promised(name).is_some()
        || raw::is_named(name)
        || foreign::is_named(name)
        || matches!(extension(name).as_str(), "hgt" | "tga" | "xyz")
}

/// Reads anything but an archive.
pub fn read(bytes: &[u8], name: &str, options: &ReadOptions, sidecars: &Sidecars) -> Result<Sheet, Cause> {
    let with_header = match bytes {
        [] => Err("the file is empty".into()),
        [0x89, b'P', b'N', b'G', ..] => png::read(bytes, name, options),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => tiff::read(bytes, name, options, sidecars),
        [0x76, 0x2f, 0x31, 0x01, ..] => exr::read(bytes, options),
        [b'P', b'f' | b'F', b'\n' | b'\r' | b' ', ..] => pfm::read(bytes),
        _ if bytes.starts_with(terragen::SIGNATURE) => terragen::read(bytes),
        _ if bytes.starts_with(bt::SIGNATURE) => bt::read(bytes),
        _ if ascii::has_header(bytes) => ascii::read(bytes, options),
        _ => match Picture::decode(bytes, name) {
            Some(picture) => picture.and_then(|picture| picture.heights(name, options)),
            None => return sidecars.complete(read_headless(bytes, name, options, sidecars)?),
        },
    };
    sidecars.complete(or_raw(with_header, bytes, name, options, sidecars)?)
}

/// The first samples of a RAW file can spell a short signature by chance, so one that failed is tried again.
pub fn or_raw(
    with_header: Result<Sheet, Cause>,
    bytes: &[u8],
    name: &str,
    options: &ReadOptions,
    sidecars: &Sidecars,
) -> Result<Sheet, Cause> {
    let may_be_raw = raw::is_named(name) && !bytes.is_empty();
    let again = |cause| read_headless(bytes, name, options, sidecars).or(Err(cause));
    with_header.or_else(|cause| if may_be_raw { again(cause) } else { Err(cause) })
}

fn read_headless(bytes: &[u8], name: &str, options: &ReadOptions, sidecars: &Sidecars) -> Result<Sheet, Cause> {
    if let Some(header) = sidecars.text(Sidecar::Header).filter(|_| promised(name).is_none()) {
        return hdr::read(bytes, name, &header, options);
    }
    if raw::is_named(name) || options.describes_raw() {
        return raw::read(bytes, name, options);
    }
    if extension(name) == "hgt" {
        return srtm::read(bytes, name, options);
    }
    if let Some(refusal) = foreign::refusal(bytes, name) {
        return Err(refusal);
    }
    if matches!(extension(name).as_str(), "xyz" | "csv" | "tsv") || xyz::has_points(bytes) {
        return xyz::read(bytes, options);
    }
    if let Some(format) = promised(name) {
        return Err(format!("it is not {format} file, though it is named as one").into());
    }
    if srtm::is_tile(bytes) {
        return srtm::read(bytes, name, options);
    }
    let unknown = "it is not a PNG, JPEG, TIFF, OpenEXR or ASCII grid, nor in any other format that is read. \
        If it is RAW, name it .raw or give its width";
    raw::read(bytes, name, options).map_err(|_| unknown.into())
}

/// The runs of digits in a name, without its extension.
fn numbers_in(name: &str) -> Vec<u32> {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem).trim_end_matches("@2x");
    stem.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}
