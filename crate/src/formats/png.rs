//! PNG pictures as heights. Gamma, color and transparency chunks are ignored: the stored values are the data.

use std::io::{Cursor, Write};

use png::{BitDepth, ColorType, Compression, DecodingError, Filter, Transformations};

use super::heightmap::{Heightmap, Unit, check_size};
use crate::field::{Grid, filled};
use crate::{Error, Result};

type Cause = Box<dyn std::error::Error>;

/// Deflate cannot pack more bytes than this into one.
const BEST_COMPRESSION: usize = 1032;
/// fast-png 8 silently misreads a chunk that holds over 128 KB without a repeat, so chunks stay well below that.
const CHUNK_BYTES: usize = 16_384;
const EARTH_HEIGHTS: std::ops::RangeInclusive<f32> = -11_000.0..=9000.0;

pub fn read(bytes: &[u8]) -> Result<Heightmap, Cause> {
    let cut_short = || Cause::from("the PNG file is cut short");
    let damaged = |error| match error {
        DecodingError::IoError(_) => cut_short(),
        other => format!("the PNG file is damaged ({other})").into(),
    };
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(damaged)?;
    let (width, height) = (header.width as usize, header.height as usize);
    check_size(width, height)?;
    if header.raw_row_length() / BEST_COMPRESSION * height > bytes.len() {
        return Err(cut_short());
    }
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut pixels = filled(reader.output_buffer_size().unwrap_or(usize::MAX), 0)?;
    let frame = reader.next_frame(&mut pixels).map_err(damaged)?;
    Ok(Picture {
        pixels: &pixels,
        width,
        height,
        channels: frame.color_type.samples(),
        is_deep: frame.bit_depth == BitDepth::Sixteen,
    }
    .heights()?)
}

struct Picture<'a> {
    pixels: &'a [u8],
    width: usize,
    height: usize,
    channels: usize,
    is_deep: bool,
}

impl Picture<'_> {
    fn heights(&self) -> Result<Heightmap> {
        let (mut notes, scale) = (Vec::new(), if self.is_deep { 65535.0 } else { 255.0 });
        let map = |heights, unit, notes| Heightmap { heights, unit, cell_size: None, notes };
        // Grey saved as RGB can differ by a step between channels.
        let slack = scale / 255.0 * 2.0;
        let is_color = self.channels >= 3
            && self.colors().any(|[red, green, blue]| (red - green).abs().max((blue - green).abs()) > slack);
        if is_color && let Some((heights, encoding)) = self.packed_heights()? {
            return Ok(map(
                heights,
                Unit::Meter,
                vec![format!("The colors were read as {encoding} heights in metres.")],
            ));
        }
        if is_color {
            notes.push("The picture is in color, so its brightness was taken as height.".into());
        }
        if !self.is_deep {
            notes.push("The picture has at most 256 levels, so gentle slopes may show steps.".into());
        }
        let heights = match (self.channels, self.is_deep) {
            (1, true) => self.grid(2, |pixel| f32::from(u16::from_be_bytes([pixel[0], pixel[1]])) / scale),
            (1, false) => self.grid(1, |pixel| f32::from(pixel[0]) / scale),
            (2, _) => self.grid(self.pixel_bytes(), |pixel| self.channel(pixel, 0) / scale),
            _ => self.grid(self.pixel_bytes(), |pixel| self.color(pixel).iter().sum::<f32>() / (3.0 * scale)),
        };
        Ok(map(heights?, Unit::Fraction, notes))
    }

    /// Map tiles pack metres into their three channels and do not say so, but only the right reading gives
    /// heights found on Earth. Stray pixels become voids.
    fn packed_heights(&self) -> Result<Option<(Grid, &'static str)>> {
        let encodings = [("Terrain-RGB", 10.0, 10_000.0), ("Terrarium", 256.0, 32_768.0)];
        for (name, divisor, offset) in encodings.into_iter().filter(|_| !self.is_deep) {
            let metres = |[red, green, blue]: [f32; 3]| {
                (f64::from(65_536.0 * red + 256.0 * green + blue) / divisor - offset) as f32
            };
            let strays = self.colors().filter(|&color| !EARTH_HEIGHTS.contains(&metres(color))).count();
            if strays <= self.width * self.height / 100 {
                let height =
                    |pixel: &[u8]| Some(metres(self.color(pixel))).filter(|metres| EARTH_HEIGHTS.contains(metres));
                return Ok(Some((self.grid(self.pixel_bytes(), |pixel| height(pixel).unwrap_or(f32::NAN))?, name)));
            }
        }
        Ok(None)
    }

    fn pixel_bytes(&self) -> usize {
        self.channels << usize::from(self.is_deep)
    }

    #[inline(always)]
    fn channel(&self, pixel: &[u8], index: usize) -> f32 {
        if self.is_deep {
            u16::from_be_bytes([pixel[2 * index], pixel[2 * index + 1]]).into()
        } else {
            pixel[index].into()
        }
    }

    #[inline(always)]
    fn color(&self, pixel: &[u8]) -> [f32; 3] {
        [self.channel(pixel, 0), self.channel(pixel, 1), self.channel(pixel, 2)]
    }

    fn colors(&self) -> impl Iterator<Item = [f32; 3]> {
        self.pixels.chunks_exact(self.pixel_bytes()).map(|pixel| self.color(pixel))
    }

    #[inline(always)]
    fn grid(&self, pixel_bytes: usize, value: impl Fn(&[u8]) -> f32) -> Result<Grid> {
        Grid::from_rows(self.width, self.height, |row, line| {
            let pixels = self.pixels[row * self.width * pixel_bytes..].chunks_exact(pixel_bytes);
            line.iter_mut().zip(pixels).for_each(|(height, pixel)| *height = value(pixel));
        })
    }
}

/// 16-bit grey. `fill(row, bytes)` writes one row of big-endian samples.
pub fn write(width: usize, height: usize, fill: impl Fn(usize, &mut [u8])) -> Result<Vec<u8>> {
    // The fast compressor's longest code is 12 bits for a byte.
    let mut bytes = crate::field::reserved(3 * (width + 2) * (height + height / 64) + 1024)?;
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(ColorType::Grayscale);
    encoder.set_depth(BitDepth::Sixteen);
    encoder.set_compression(Compression::Fast);
    encoder.set_filter(Filter::Up);
    let write = || -> Result<(), png::EncodingError> {
        let (mut writer, mut line) = (encoder.write_header()?, vec![0; 2 * width]);
        let mut stream = writer.stream_writer_with_size(CHUNK_BYTES)?;
        for row in 0..height {
            fill(row, &mut line);
            stream.write_all(&line)?;
        }
        stream.finish()?;
        writer.finish()
    };
    write().map_err(|cause| Error::Refused(format!("cannot write the PNG file: {cause}")))?;
    Ok(bytes)
}
