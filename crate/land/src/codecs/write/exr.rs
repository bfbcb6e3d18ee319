//! OpenEXR: one float channel named Y, in scan lines, with the ZIP codec that every reader has.
//!
//! The exr crate's writer would bring every one of its codecs, and their tables, into the download.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;

use super::{failed, make_room, pace};
use crate::Result;
use crate::codecs::Label;
use crate::field::Grid;
use crate::steps::Progress;

const ROWS_IN_BLOCK: usize = 16;
/// Rough ground hardly shrinks, and trying takes most of the time. So after a block that shrinks by less than this
/// share, so many are stored as they are.
const LEAST_GAIN: f64 = 0.02;
const BLOCKS_UNTRIED: usize = 3;

fn header(grid: &Grid, label: Option<&Label>) -> Vec<u8> {
    let words = |words: &[usize]| Vec::from_iter(words.iter().flat_map(|&word| (word as u32).to_le_bytes()));
    let window = words(&[0, 0, grid.width - 1, grid.height - 1]);
    let one = 1_f32.to_le_bytes();
    // Its name, that it is a float, that it is linear, and that it has a value for every column and row.
    let channels = [b"Y\0", &words(&[2, 1, 1, 1])[..], b"\0"].concat();
    let attributes: [(&str, &[u8]); 8] = [
        ("channels\0chlist\0", &channels),
        ("compression\0compression\0", &[3]),
        ("dataWindow\0box2i\0", &window),
        ("displayWindow\0box2i\0", &window),
        ("lineOrder\0lineOrder\0", &[0]),
        ("pixelAspectRatio\0float\0", &one),
        ("screenWindowCenter\0v2f\0", &[0; 8]),
        ("screenWindowWidth\0float\0", &one),
    ];
    let mut bytes = vec![0x76, 0x2f, 0x31, 0x01, 2, 0, 0, 0];
    let label = label.map(|label| (format!("{}\0string\0", Label::NAME), label.text()));
    for (name_and_type, value) in
        attributes.into_iter().chain(label.iter().map(|(name, text)| (name.as_str(), text.as_bytes())))
    {
        bytes.extend([name_and_type.as_bytes(), &words(&[value.len()]), value].concat());
    }
    bytes.push(0);
    bytes
}

/// The even bytes and then the odd ones, each as a difference from the one before, and deflated.
fn pack(block: &[u8]) -> std::io::Result<Vec<u8>> {
    let pairs = block.as_chunks::<2>().0.iter().map(|&pair| u16::from_le_bytes(pair));
    let mut ordered = Vec::with_capacity(1 + block.len());
    ordered.push(128);
    ordered.extend(pairs.clone().map(|pair| pair as u8));
    ordered.extend(pairs.map(|pair| (pair >> 8) as u8));
    let differences =
        Vec::from_iter(ordered[1..].iter().zip(&ordered).map(|(byte, last)| byte.wrapping_sub(*last) ^ 128));
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(&differences)?;
    encoder.finish()
}

/// Stores each value's share of the way from `min` to `max`. A range of 0 to 1 stores the values themselves.
pub async fn write(grid: &Grid, [min, max]: [f64; 2], label: Option<&Label>, progress: &Progress) -> Result<Vec<u8>> {
    let mut bytes = header(grid, label);
    let blocks = grid.values.chunks(ROWS_IN_BLOCK * grid.width);
    let table = bytes.len();
    let count = blocks.len();
    bytes.resize(table + 8 * count, 0);
    let mut next_tried = 0;
    for (index, values) in blocks.enumerate() {
        let plain: Vec<_> = if [min, max] == [0.0, 1.0] {
            values.iter().map(|value| value.to_le_bytes()).collect()
        } else {
            values.iter().map(|&value| (((f64::from(value) - min) / (max - min)) as f32).to_le_bytes()).collect()
        };
        let plain = plain.as_flattened();
        let start = bytes.len() as u64;
        let packed =
            (index >= next_tried).then(|| pack(plain)).transpose().map_err(|cause| failed("OpenEXR", cause))?;
        if packed.as_ref().is_some_and(|packed| packed.len() as f64 > (1.0 - LEAST_GAIN) * plain.len() as f64) {
            next_tried = index + 1 + BLOCKS_UNTRIED;
        }
        // A reader knows a block that is not packed by its length.
        let stored = packed.as_deref().filter(|packed| packed.len() < plain.len()).unwrap_or(plain);
        make_room(&mut bytes, 8 + stored.len())?;
        bytes[table + 8 * index..][..8].copy_from_slice(&start.to_le_bytes());
        bytes.extend([index * ROWS_IN_BLOCK, stored.len()].map(|word| (word as u32).to_le_bytes()).as_flattened());
        bytes.extend_from_slice(stored);
        pace(progress, index, count, values.len()).await;
    }
    Ok(bytes)
}
