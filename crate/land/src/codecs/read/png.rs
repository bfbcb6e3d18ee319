//! PNG. Gamma, color and transparency chunks are ignored: the stored values are the data.

use std::io::Cursor;

use png::{BitDepth, ColorType, DecodingError, Transformations};

use super::picture::Picture;
use super::{BEST_COMPRESSION, Cause, ReadOptions, Sheet, ValueUnit};
use crate::codecs::heightmap::check_size;
use crate::field::{Grid, filled, reserved};

const CUT_SHORT: &str = "the PNG file is cut short";

type Reader<'a> = png::Reader<Cursor<&'a [u8]>>;

pub fn read(bytes: &[u8], name: &str, options: &ReadOptions) -> Result<Sheet, Cause> {
    let mut reader = open(bytes)?;
    let is_deep_grey = reader.output_color_type() == (ColorType::Grayscale, BitDepth::Sixteen);
    if !is_deep_grey || reader.info().interlaced || options.encoding.is_some() {
        return decode(reader)?.heights(name, options);
    }
    // The usual heightmap goes row by row, which keeps it in the cache.
    let (width, height) = (reader.info().width as usize, reader.info().height as usize);
    let mut values = reserved(width * height)?;
    while let Some(row) = reader.next_row().map_err(damaged)? {
        values.extend(row.data().as_chunks().0.iter().map(|pair| f32::from(u16::from_be_bytes(*pair)) / 65535.0));
    }
    if values.len() != width * height {
        return Err(CUT_SHORT.into());
    }
    Ok(Sheet::new(Grid { width, height, values }, ValueUnit::Fractions))
}

pub fn picture(bytes: &[u8]) -> Result<Picture, Cause> {
    decode(open(bytes)?)
}

fn damaged(error: DecodingError) -> Cause {
    match error {
        DecodingError::IoError(_) => CUT_SHORT.into(),
        other => format!("the PNG file is damaged ({other})").into(),
    }
}

fn open(bytes: &[u8]) -> Result<Reader<'_>, Cause> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(damaged)?;
    let (width, height) = (header.width as usize, header.height as usize);
    check_size(width, height)?;
    if header.raw_row_length() * height / BEST_COMPRESSION > bytes.len() || !has_end(bytes) {
        return Err(CUT_SHORT.into());
    }
    decoder.read_info().map_err(damaged)
}

fn decode(mut reader: Reader) -> Result<Picture, Cause> {
    let mut pixels = filled(reader.output_buffer_size().unwrap_or(usize::MAX), 0)?;
    let frame = reader.next_frame(&mut pixels).map_err(damaged)?;
    let (width, height) = (frame.width as usize, frame.height as usize);
    let is_deep = frame.bit_depth == BitDepth::Sixteen;
    let has_alpha = matches!(reader.info().color_type, ColorType::GrayscaleAlpha | ColorType::Rgba);
    Ok(Picture { pixels, width, height, channels: frame.color_type.samples(), is_deep, is_exact: true, has_alpha })
}

/// Whether every chunk is whole, which is known long before the pixels would run out.
fn has_end(bytes: &[u8]) -> bool {
    let mut rest = bytes.get(8..);
    while let Some([a, b, c, d, after @ ..]) = rest {
        if after.starts_with(b"IEND") {
            return true;
        }
        rest = after.get((u32::from_be_bytes([*a, *b, *c, *d]) as usize).saturating_add(8)..);
    }
    rest.is_some()
}
