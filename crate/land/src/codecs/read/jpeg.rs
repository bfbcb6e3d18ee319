//! JPEG. This decoder is a quarter of the size of the image crate's, and a JPEG is seldom large.

use jpeg_decoder::{Decoder, Error, PixelFormat};

use super::Cause;
use super::picture::Picture;
use crate::codecs::heightmap::check_size;

const CUT_SHORT: &str = "the JPEG file is cut short";
/// A block of 64 pixels takes at least a bit.
const MOST_PIXELS_IN_BYTE: usize = 512;

pub fn picture(bytes: &[u8]) -> Result<Picture, Cause> {
    let damaged = |error| match error {
        Error::Io(_) => Cause::from(CUT_SHORT),
        other => format!("the JPEG file is damaged or of a kind that is not supported ({other})").into(),
    };
    let mut decoder = Decoder::new(bytes);
    decoder.read_info().map_err(damaged)?;
    let info = decoder.info().ok_or(CUT_SHORT)?;
    let (width, height) = (info.width.into(), info.height.into());
    check_size(width, height)?;
    if width * height / MOST_PIXELS_IN_BYTE > bytes.len() || !has_end(bytes) {
        return Err(CUT_SHORT.into());
    }
    if !matches!(info.pixel_format, PixelFormat::L8 | PixelFormat::RGB24) {
        return Err("only a JPEG of 8-bit grey or RGB can be read".into());
    }
    let pixels = decoder.decode().map_err(damaged)?;
    let channels = info.pixel_format.pixel_bytes();
    if pixels.len() != width * height * channels {
        return Err(CUT_SHORT.into());
    }
    Ok(Picture { pixels, width, height, channels, is_deep: false, is_exact: false, has_alpha: false })
}

/// Steps over the segments before the pixels, since a thumbnail in them has an end of its own.
fn has_end(bytes: &[u8]) -> bool {
    let mut rest = &bytes[2..];
    loop {
        rest = match rest {
            [0xff, 0xda, ..] => return rest.windows(2).rev().any(|pair| pair == [0xff, 0xd9]),
            [0xff, 0xc0..=0xfe, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or_default()
            }
            [_, after @ ..] => after,
            [] => return false,
        }
    }
}
