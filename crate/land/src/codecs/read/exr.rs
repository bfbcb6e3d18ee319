//! OpenEXR: the channel that holds heights, at its full size.

use std::io::Cursor;

use exr::block::UncompressedBlock;
use exr::error::Error;
use exr::meta::attribute::{AttributeValue, SampleType};
use exr::meta::header::Header;
use exr::prelude::{Compression, Vec2, f16};
use serde_json::json;

use super::{Cause, MAX_FILE_BYTES, ReadOptions, Sheet, ValueUnit, ask};
use crate::codecs::Label;
use crate::codecs::heightmap::check_size;
use crate::field::{Grid, filled};

/// What the names of channels and layers of heights begin with.
const HEIGHT_WORDS: [&str; 5] = ["height", "elev", "displace", "altitude", "terrain"];

fn damaged(error: Error) -> Cause {
    match error {
        Error::NotSupported(what) => format!("this kind of OpenEXR file is not supported ({what})").into(),
        Error::Invalid(what) if !what.contains("missing bytes") => {
            format!("the OpenEXR file is damaged ({what})").into()
        }
        _ => "the OpenEXR file is cut short".into(),
    }
}

/// The layer and the channel that hold the heights, and their name if there was a choice.
fn choose(headers: &[Header], band: Option<usize>) -> Result<(usize, usize, Option<String>), Cause> {
    let mut all = Vec::new();
    for (layer, header) in headers.iter().enumerate() {
        let prefix = header.own_attributes.layer_name.as_ref().map(|name| format!("{name}.")).unwrap_or_default();
        all.extend(
            header.channels.list.iter().enumerate().map(|(index, own)| (layer, index, format!("{prefix}{}", own.name))),
        );
    }
    let rank = |name: &str| {
        let name = name.to_ascii_lowercase();
        let is_named = name.split('.').any(|part| HEIGHT_WORDS.iter().any(|word| part.starts_with(word)));
        let by_letter = match name.rsplit('.').next() {
            Some("a" | "alpha" | "mask") => return (false, 0),
            Some("y") => 3,
            Some("r") => 2,
            _ => 1,
        };
        // A layer's own letters count only if its name says that they are heights.
        (is_named, if is_named || !name.contains('.') || headers.len() == 1 && all.len() <= 4 { by_letter } else { 1 })
    };
    let best = all.iter().map(|own| rank(&own.2)).max().ok_or("it has no channel")?;
    let mut likeliest = (0..all.len()).filter(|&index| rank(&all[index].2) == best);
    let first = likeliest.next().unwrap_or(0);
    if band.is_none() && likeliest.next().is_some() {
        let listed = Vec::from_iter(all.iter().zip(1..=16).map(|(own, band)| format!("{band} is “{}”", own.2)));
        let cause = format!("any of its channels could hold the heights ({}); give band", listed.join(", "));
        return Err(ask(cause, json!({ "band": first + 1 })));
    }
    let beyond = || crate::Error::invalid("band", format!("at most {}", all.len()), band.unwrap_or(0));
    let (layer, channel, name) = all.get(band.map_or(first, |band| band - 1)).ok_or_else(beyond)?.clone();
    let is_plain = all.iter().all(|own| own.2.len() == 1) && band.is_none();
    Ok((layer, channel, (all.len() > 1 && !is_plain).then_some(name)))
}

pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<Sheet, Cause> {
    let reader = exr::block::read(Cursor::new(bytes), false).map_err(damaged)?;
    let meta = reader.meta_data().clone();
    let (layer, channel, chosen) = choose(&meta.headers, options.band)?;
    let header = &meta.headers[layer];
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
    // Every chunk is found before the grid is allocated, so that a file that is cut short costs little.
    let chunks: Vec<_> = reader.all_chunks(false).and_then(Iterator::collect).map_err(damaged)?;
    let mut heights = Grid { width, height, values: Vec::new() };
    for chunk in chunks.into_iter().filter(|chunk| chunk.layer_index == layer) {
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
    let mut sheet = Sheet::new(heights, ValueUnit::Unstated);
    sheet.notes.extend(chosen.map(|name| format!("Of its channels, “{name}” was read.")));
    let label = match header.own_attributes.other.get(Label::NAME.as_bytes()) {
        Some(AttributeValue::Text(text)) => Label::read(text.as_slice()),
        _ => None,
    };
    if let Some(label) = label.filter(|label| [label.width, label.height] == [width, height]) {
        sheet.restore(label);
    }
    Ok(sheet)
}
