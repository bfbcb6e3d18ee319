//! PNG, with no gamma or color chunk that could make a reader bend the values.

use std::io::{self, BufWriter, Write};

use fdeflate::Compressor;
use png::{BitDepth, ColorType};

use super::{failed, pace};
use crate::Result;
use crate::steps::Progress;

/// fast-png 8 silently misreads a chunk that holds over 128 KB without a repeat, so chunks stay well below that.
const CHUNK_BYTES: usize = 16_384;
/// The filter that stores each byte less the one above it.
const UP: u8 = 2;

/// Writes the bytes of the row with this number.
pub type Fill<'a> = &'a dyn Fn(usize, &mut [u8]);

/// Makes a chunk of each write. The png crate's own stream is slower, as it is fed eight bytes at a time.
struct Chunks<'a, Sink: Write>(&'a mut png::Writer<Sink>);

impl<Sink: Write> Write for Chunks<'_, Sink> {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        self.0.write_chunk(png::chunk::IDAT, data)?;
        Ok(data.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A pixel of 2 bytes is 16-bit grey. One of 1, 3 or 4 is 8-bit grey, RGB or RGBA.
pub async fn write(
    [width, height]: [usize; 2],
    pixel_bytes: usize,
    fill: Fill<'_>,
    progress: &Progress,
) -> Result<Vec<u8>> {
    let failed = |cause: png::EncodingError| failed("PNG", cause);
    // The fast compressor's longest code is 12 bits for a byte.
    let mut bytes = crate::field::reserved(3 * (width * pixel_bytes / 2 + 2) * (height + height / 64) + 1024)?;
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(match pixel_bytes {
        3 => ColorType::Rgb,
        4 => ColorType::Rgba,
        _ => ColorType::Grayscale,
    });
    encoder.set_depth(if pixel_bytes == 2 { BitDepth::Sixteen } else { BitDepth::Eight });
    let mut writer = encoder.write_header().map_err(failed)?;
    let compressed = async {
        let mut line = vec![0; pixel_bytes * width];
        let mut above = line.clone();
        let mut stream = Compressor::new(BufWriter::with_capacity(CHUNK_BYTES, Chunks(&mut writer)))?;
        for row in 0..height {
            fill(row, &mut line);
            above.iter_mut().zip(&line).for_each(|(above, byte)| *above = byte.wrapping_sub(*above));
            stream.write_data(&[UP])?;
            stream.write_data(&above)?;
            std::mem::swap(&mut line, &mut above);
            pace(progress, row, height, width).await;
        }
        stream.finish()?.flush()
    };
    compressed.await.map_err(|cause| failed(cause.into()))?;
    writer.finish().map_err(failed)?;
    // An export holds many pictures at once.
    bytes.shrink_to_fit();
    Ok(bytes)
}
