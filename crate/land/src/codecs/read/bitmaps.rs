//! The pictures that the image crate decodes: BMP, WebP, TGA, and PGM with its kin.

use std::io::Cursor;

use image::codecs::{bmp::BmpDecoder, pnm::PnmDecoder, tga::TgaDecoder, webp::WebPDecoder};
use image::{ImageDecoder, ImageError, ImageResult};

use super::picture::Picture;
use super::{BEST_COMPRESSION, Cause, extension};
use crate::codecs::heightmap::check_size;
use crate::field::filled;

/// The most pixels in one of a TGA's runs, which takes two bytes or more.
const LONGEST_RUN: usize = 128;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Bmp,
    Webp,
    Tga,
    Pgm,
}

impl Format {
    pub fn of(bytes: &[u8], name: &str) -> Option<Self> {
        Some(match bytes {
            [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => Self::Bmp,
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Self::Webp,
            [b'P', b'2' | b'3' | b'5' | b'6', b'\n' | b'\r' | b' ' | b'\t', ..] => Self::Pgm,
            // It has no signature at its start, and only its second version has one at its end.
            [_, 0 | 1, 1..=3 | 9..=11, ..] if extension(name) == "tga" || bytes.ends_with(b"TRUEVISION-XFILE.\0") => {
                Self::Tga
            }
            _ => return None,
        })
    }

    fn title(self) -> &'static str {
        match self {
            Self::Bmp => "BMP",
            Self::Webp => "WebP",
            Self::Tga => "TGA",
            Self::Pgm => "PGM",
        }
    }

    fn decoder<'a>(self, bytes: &'a [u8]) -> ImageResult<Box<dyn ImageDecoder + 'a>> {
        let file = Cursor::new(bytes);
        Ok(match self {
            Self::Bmp => Box::new(BmpDecoder::new(file)?),
            Self::Webp => Box::new(WebPDecoder::new(file)?),
            Self::Tga => Box::new(TgaDecoder::new(file)?),
            Self::Pgm => Box::new(PnmDecoder::new(file)?),
        })
    }

    /// Whether the file is too short for its pixels, which is known before any are allocated.
    fn is_cut_short(self, bytes: &[u8], pixels: usize) -> bool {
        let stated = |at: usize| bytes[at..].first_chunk().map_or(0, |word| u32::from_le_bytes(*word) as usize);
        match self {
            Self::Bmp => {
                let is_run_length = matches!(bytes.get(30), Some(1 | 2));
                // Some writers count padding that they leave out.
                let padding = bytes.len() / 64 + 64;
                stated(2) > bytes.len() + padding
                    || pixels / if is_run_length { BEST_COMPRESSION } else { 8 } > bytes.len()
            }
            Self::Webp => stated(4) > bytes.len(),
            Self::Tga => pixels / LONGEST_RUN > bytes.len(),
            Self::Pgm => pixels > bytes.len(),
        }
    }
}

pub fn picture(bytes: &[u8], format: Format) -> Result<Picture, Cause> {
    let title = format.title();
    let cut_short = || Cause::from(format!("the {title} file is cut short"));
    let damaged = |error| match error {
        ImageError::IoError(_) => cut_short(),
        other => format!("the {title} file is damaged or of a kind that is not supported ({other})").into(),
    };
    let decoder = format.decoder(bytes).map_err(damaged)?;
    let [width, height] = <[u32; 2]>::from(decoder.dimensions()).map(|side| side as usize);
    check_size(width, height)?;
    if format.is_cut_short(bytes, width * height) {
        return Err(cut_short());
    }
    let colors = decoder.color_type();
    let channels = usize::from(colors.channel_count());
    let is_deep = usize::from(colors.bytes_per_pixel()) == 2 * channels;
    let mut pixels = filled(decoder.total_bytes() as usize, 0)?;
    decoder.read_image_boxed(&mut pixels).map_err(damaged)?;
    if is_deep {
        pixels.as_chunks_mut().0.iter_mut().for_each(|pair| *pair = u16::from_ne_bytes(*pair).to_be_bytes());
    }
    let is_exact = format != Format::Webp || !is_lossy(bytes);
    Ok(Picture { pixels, width, height, channels, is_deep, is_exact, has_alpha: colors.has_alpha() })
}

fn is_lossy(webp: &[u8]) -> bool {
    let mut rest = webp.get(12..).unwrap_or_default();
    while let Some((&[a, b, c, d, ref length @ ..], after)) = rest.split_first_chunk::<8>() {
        if [a, b, c, d] == *b"VP8 " {
            return true;
        }
        let length = u32::from_le_bytes(*length) as usize;
        rest = after.get(length.saturating_add(length % 2)..).unwrap_or_default();
    }
    false
}
