//! Portable float maps: three lines of text, and then floats with the south row first.

use super::numbers::{NumberType, Raster};
use super::{ByteOrder, Cause, NumberKind, Sheet, ValueUnit};

const LONGEST_HEADER: usize = 256;

pub fn read(bytes: &[u8]) -> Result<Sheet, Cause> {
    let raster = header(bytes).ok_or("the PFM file's header is cut short or damaged")?;
    Ok(Sheet::new(raster.grid(bytes)?, ValueUnit::Unstated))
}

fn header(bytes: &[u8]) -> Option<Raster> {
    let mut pieces = bytes[..bytes.len().min(LONGEST_HEADER)].split_inclusive(u8::is_ascii_whitespace);
    let mut start = 0;
    let mut word = || {
        let word =
            pieces.by_ref().inspect(|piece| start += piece.len()).map(<[u8]>::trim_ascii).find(|word| !word.is_empty());
        str::from_utf8(word?).ok()
    };
    let channels = if word()? == "PF" { 3 } else { 1 };
    let (width, height) = (word()?.parse().ok()?, word()?.parse().ok()?);
    let order = if word()?.parse::<f32>().ok()? < 0.0 { ByteOrder::Little } else { ByteOrder::Big };
    // A header that was written as text on Windows ends in two bytes.
    start += usize::from(bytes[start - 1..].starts_with(b"\r\n"));
    let raster = Raster::rows(width, height, NumberType { kind: NumberKind::Float, bits: 32, order });
    Some(Raster { start, is_south_first: true, ..raster.first_of(channels) })
}
