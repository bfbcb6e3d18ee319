//! PNG, with no gamma or color chunk that could make a reader bend the values.

use std::io::Write;

use png::{BitDepth, ColorType, Compression, Filter};

use super::{failed, pace};
use crate::Result;
use crate::steps::Progress;

/// fast-png 8 silently misreads a chunk that holds over 128 KB without a repeat, so chunks stay well below that.
const CHUNK_BYTES: usize = 16_384;

/// Writes the bytes of the row with this number.
pub type Fill<'a> = &'a dyn Fn(usize, &mut [u8]);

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
    encoder.set_compression(Compression::Fast);
    encoder.set_filter(Filter::Up);
    let mut writer = encoder.write_header().map_err(failed)?;
    let mut line = vec![0; pixel_bytes * width];
    let mut stream = writer.stream_writer_with_size(CHUNK_BYTES).map_err(failed)?;
    for row in 0..height {
        fill(row, &mut line);
        stream.write_all(&line).map_err(|cause| failed(cause.into()))?;
        pace(progress, row, height, width).await;
    }
    stream.finish().map_err(failed)?;
    writer.finish().map_err(failed)?;
    // An export holds many pictures at once.
    bytes.shrink_to_fit();
    Ok(bytes)
}
