//! TIFF and GeoTIFF. Only the first image is read; those after it are overviews.

mod compression;
mod geo_tags;
mod samples;

use std::io::Cursor;

use geo_tags::GeoTags;
use samples::SampleLayout;
use tiff::TiffError;

use super::picture::Picture;
use super::{Cause, ReadOptions, Sheet, ValueUnit};
use crate::codecs::heightmap::check_size;
use crate::field::reserved;

/// In metres, a little above Everest.
const HIGHEST_LAND: f32 = 9000.0;

type Decoder<'a> = tiff::decoder::Decoder<Cursor<&'a [u8]>>;

fn damaged(error: TiffError) -> Cause {
    match error {
        TiffError::IoError(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
            "the TIFF file is cut short".into()
        }
        TiffError::UnsupportedError(other) => format!("this kind of TIFF file is not supported ({other})").into(),
        other => format!("the TIFF file is damaged ({other})").into(),
    }
}

pub fn read(bytes: &[u8], name: &str, options: &ReadOptions) -> Result<Sheet, Cause> {
    let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(damaged)?;
    let [width, height] = <[u32; 2]>::from(decoder.dimensions().map_err(damaged)?).map(|side| side as usize);
    check_size(width, height)?;
    let samples = SampleLayout::of(&mut decoder)?;
    let mut heights = samples.read(&mut decoder, [width, height], bytes)?;
    let geo_tags = GeoTags::of(&mut decoder)?;
    let mut georeference = geo_tags.georeference(&mut decoder)?;
    if let Some(south_first) = georeference.as_mut().filter(|georeference| georeference.step[1] < 0.0) {
        let down = south_first.step[1];
        south_first.first[1] -= down * (height - 1) as f64;
        south_first.step[1] = -down;
        super::flip(&mut heights);
    }
    if samples.is_color() {
        let mut pixels = reserved(3 * width * height)?;
        heights.values.iter().for_each(|&color| pixels.extend_from_slice(&(color as u32).to_be_bytes()[1..]));
        let sheet =
            Picture { pixels, width, height, channels: 3, is_deep: false, is_exact: true }.heights(name, options)?;
        return Ok(Sheet { georeference: georeference.or(sheet.georeference), ..sheet });
    }
    let number = |role: &str| geo_tags.item(role).and_then(|text| text.parse::<f64>().ok());
    let scale = number("scale").unwrap_or(1.0);
    let offset = number("offset").unwrap_or(0.0);
    if geo_tags.void.is_some() || [scale, offset] != [1.0, 0.0] {
        for value in &mut heights.values {
            *value = if Some(*value) == geo_tags.void { f32::NAN } else { (f64::from(*value) * scale + offset) as f32 };
        }
    }
    let mut notes = Vec::new();
    if samples.bands > 1 {
        notes.push(format!("The first of its {} bands was read.", samples.bands));
    }
    let is_survey = georeference.is_some() || geo_tags.void.is_some();
    // Image editors save TIFF too. Their 16-bit values reach far beyond any height on Earth.
    let has_picture_values = || samples.bits == 8 || samples.bits == 16 && heights.range()[1] > HIGHEST_LAND;
    let values = if !is_survey && samples.is_unsigned && has_picture_values() {
        let largest = ((1_u32 << samples.bits) - 1) as f32;
        heights.map(|value| {
            let brightness = if samples.is_inverted { largest - value } else { value };
            brightness / largest
        });
        notes.push("It has no map coordinates, so it was read as a picture.".into());
        ValueUnit::Fractions
    } else if is_survey || !samples.is_float {
        ValueUnit::Lengths(geo_tags.height_unit(georeference, &mut notes))
    } else {
        ValueUnit::Unstated
    };
    Ok(Sheet { georeference, notes, ..Sheet::new(heights, values) })
}
