//! TIFF and GeoTIFF. Only the first image is read; those after it are overviews.

mod codec;
mod geography;
mod samples;

use std::io::Cursor;

use geography::Geography;
use samples::Samples;
use tiff::TiffError;

use super::picture::Picture;
use super::{Cause, Place, ReadOptions, Sheet, Values};
use crate::codecs::heightmap::check_size;
use crate::field::reserved;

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
    let samples = Samples::of(&mut decoder)?;
    let mut heights = samples.read(&mut decoder, [width, height], bytes)?;
    let geography = Geography::of(&mut decoder)?;
    let mut place = geography.place(&mut decoder)?;
    if let Some(Place { first: [_, north], step: [_, down], .. }) = place.as_mut().filter(|place| place.step[1] < 0.0) {
        (*north, *down) = (*north - *down * (height - 1) as f64, -*down);
        super::flip(&mut heights);
    }
    if samples.is_color() {
        let mut pixels = reserved(3 * width * height)?;
        heights.values.iter().for_each(|&color| pixels.extend_from_slice(&(color as u32).to_be_bytes()[1..]));
        let sheet = Picture { pixels: &pixels, width, height, channels: 3, is_deep: false, is_exact: true }
            .heights(name, options)?;
        return Ok(Sheet { place: place.or(sheet.place), ..sheet });
    }
    let (scale, offset) = (geography.item("scale"), geography.item("offset"));
    let [scale, offset] =
        [(scale, 1.0), (offset, 0.0)].map(|(text, default)| text.and_then(|text| text.parse().ok()).unwrap_or(default));
    if geography.void.is_some() || [scale, offset] != [1.0, 0.0] {
        for value in &mut heights.values {
            *value =
                if Some(*value) == geography.void { f32::NAN } else { (f64::from(*value) * scale + offset) as f32 };
        }
    }
    let mut notes =
        Vec::from_iter((samples.bands > 1).then(|| format!("The first of its {} bands was read.", samples.bands)));
    let is_survey = place.is_some() || geography.void.is_some();
    // Image editors save TIFF too. Their 16-bit values reach far beyond any height on Earth.
    let values = if !is_survey
        && samples.is_unsigned
        && (samples.bits == 8 || samples.bits == 16 && heights.range()[1] > 9000.0)
    {
        let largest = ((1_u32 << samples.bits) - 1) as f32;
        heights.map(|value| if samples.is_inverted { largest - value } else { value } / largest);
        notes.push("It has no map coordinates, so it was read as a picture.".into());
        Values::Fractions
    } else if is_survey || !samples.is_float {
        Values::Lengths(geography.height_unit(place, &mut notes))
    } else {
        Values::Unstated
    };
    Ok(Sheet { place, notes, ..Sheet::new(heights, values) })
}
