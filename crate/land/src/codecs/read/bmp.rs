//! BMP.

use std::io::Cursor;

use image::codecs::bmp::BmpDecoder;
use image::{ImageDecoder, ImageError};

use super::picture::Picture;
use super::{BEST_COMPRESSION, Cause};
use crate::codecs::heightmap::check_size;
use crate::field::filled;

const CUT_SHORT: &str = "the BMP file is cut short";

pub fn picture(bytes: &[u8]) -> Result<Picture, Cause> {
    let damaged = |error| match error {
        ImageError::IoError(_) => Cause::from(CUT_SHORT),
        other => format!("the BMP file is damaged or of a kind that is not supported ({other})").into(),
    };
    let decoder = BmpDecoder::new(Cursor::new(bytes)).map_err(damaged)?;
    let [width, height] = <[u32; 2]>::from(decoder.dimensions()).map(|side| side as usize);
    check_size(width, height)?;
    let is_run_length = matches!(bytes.get(30), Some(1 | 2));
    let stated = u32::from_le_bytes([bytes[2], bytes[3], bytes[4], bytes[5]]) as usize;
    // Some writers count padding that they leave out.
    let padding = bytes.len() / 64 + 64;
    let most_pixels_a_byte = if is_run_length { BEST_COMPRESSION } else { 8 };
    if stated > bytes.len() + padding || width * height / most_pixels_a_byte > bytes.len() {
        return Err(CUT_SHORT.into());
    }
    let channels = usize::from(decoder.color_type().channel_count());
    let mut pixels = filled(decoder.total_bytes() as usize, 0)?;
    decoder.read_image(&mut pixels).map_err(damaged)?;
    Ok(Picture { pixels, width, height, channels, is_deep: false, is_exact: true })
}
