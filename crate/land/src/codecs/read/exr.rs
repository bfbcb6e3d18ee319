//! OpenEXR: one channel of the first layer, at its full size.

use std::io::Cursor;

use exr::block::UncompressedBlock;
use exr::error::Error;
use exr::meta::attribute::SampleType;
use exr::prelude::{Compression, Vec2, f16};

use super::{Cause, MAX_FILE_BYTES, Sheet, ValueUnit};
use crate::codecs::heightmap::check_size;
use crate::field::{Grid, filled};

fn damaged(error: Error) -> Cause {
    match error {
        Error::NotSupported(what) => format!("this kind of OpenEXR file is not supported ({what})").into(),
        Error::Invalid(what) if !what.contains("missing bytes") => {
            format!("the OpenEXR file is damaged ({what})").into()
        }
        _ => "the OpenEXR file is cut short".into(),
    }
}

pub fn read(bytes: &[u8]) -> Result<Sheet, Cause> {
    let reader = exr::block::read(Cursor::new(bytes), false).map_err(damaged)?;
    let meta = reader.meta_data().clone();
    let header = &meta.headers[0];
    let Vec2(width, height) = header.layer_size;
    check_size(width, height)?;
    // It blurs heights as JPEG does, and the exr crate can panic on a damaged one.
    if matches!(header.compression, Compression::DWAA(_) | Compression::DWAB(_)) {
        return Err("it is compressed with DWA, which loses detail; save it with ZIP or PIZ".into());
    }
    let Vec2(across, down) = header.max_block_pixel_size();
    if across.saturating_mul(down).saturating_mul(header.channels.bytes_per_pixel) > MAX_FILE_BYTES {
        return Err("the OpenEXR file is damaged (its blocks are larger than 1 GiB)".into());
    }
    let channels = &header.channels.list;
    let named =
        |name: &str| channels.iter().position(|channel| channel.name.to_string().rsplit('.').next() == Some(name));
    let channel = named("Y").or(named("R")).unwrap_or(channels.len() - 1);
    // Every chunk is found before the grid is allocated, so that a file that is cut short costs little.
    let chunks: Vec<_> = reader.all_chunks(false).and_then(Iterator::collect).map_err(damaged)?;
    let mut heights = Grid { width, height, values: Vec::new() };
    for chunk in chunks.into_iter().filter(|chunk| chunk.layer_index == 0) {
        let block = UncompressedBlock::decompress_chunk(chunk, &meta, false).map_err(damaged)?;
        if heights.values.is_empty() {
            heights.values = filled(width * height, f32::NAN)?;
        }
        for line in block
            .lines(&header.channels)
            .filter(|line| line.location.channel == channel && line.location.level == Vec2(0, 0))
        {
            let Vec2(column, row) = line.location.position;
            let target = heights.row_mut(row)[column..].iter_mut();
            match channels[channel].sample_type {
                SampleType::F16 => {
                    target.zip(line.value.as_chunks().0).for_each(|(to, from)| *to = f16::from_ne_bytes(*from).into())
                }
                SampleType::F32 => {
                    target.zip(line.value.as_chunks().0).for_each(|(to, from)| *to = f32::from_ne_bytes(*from))
                }
                SampleType::U32 => {
                    target.zip(line.value.as_chunks().0).for_each(|(to, from)| *to = u32::from_ne_bytes(*from) as f32)
                }
            }
        }
    }
    if heights.values.is_empty() {
        return Err(damaged(Error::Aborted));
    }
    Ok(Sheet::new(heights, ValueUnit::Unstated))
}
