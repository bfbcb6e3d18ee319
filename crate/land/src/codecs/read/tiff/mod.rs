//! TIFF and GeoTIFF. The first image is read, with its mask. Any others are overviews.

mod compression;
mod geo_tags;
mod predictor;
mod samples;

use std::io::Cursor;

use geo_tags::GeoTags;
use samples::SampleLayout;
use serde_json::json;
use tiff::TiffError;
use tiff::tags::Tag;

use super::options::HeightUnit;
use super::picture::Picture;
use super::{Cause, NumberKind, ReadOptions, Sheet, Sidecars, ValueUnit, ask};
use crate::field::{Grid, filled};

/// In metres, a little above Everest.
const HIGHEST_LAND: f32 = 9000.0;
/// In millimetres, which is the least unit that heights are counted in.
const HIGHEST_COUNT: f32 = 1000.0 * HIGHEST_LAND;
/// The bits of an image's type that make it an overview, and a mask.
const OVERVIEW: u64 = 1;
const MASK: u64 = 4;
/// A mask comes before the overviews or just after them.
const MOST_IMAGES: usize = 40;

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

pub fn first_band(bytes: &[u8]) -> Result<Grid, Cause> {
    let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(damaged)?;
    SampleLayout::of(&mut decoder, "")?.band(0, bytes)
}

pub fn read(bytes: &[u8], name: &str, options: &ReadOptions, sidecars: &Sidecars) -> Result<Sheet, Cause> {
    let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(damaged)?;
    let samples = SampleLayout::of(&mut decoder, name)?;
    let tags = GeoTags::of(&mut decoder)?;
    let is_placed = tags.affine.is_some() || sidecars.have_place();
    let is_color = samples.number.bits == 8 && samples.number.kind == NumberKind::Unsigned && samples.bands >= 3;
    let mut sheet = match &samples.palette {
        // A survey's palette only tints its heights.
        Some(palette) if !is_placed || is_grey(palette) => {
            colored(&samples.band(0, bytes)?, palette)?.heights(name, options)?
        }
        None if is_color && options.band.is_none() => picture(&samples, bytes)?.heights(name, options)?,
        _ => numbers(&samples, &tags, is_placed, bytes, options)?,
    };
    if let Some(alpha) = samples.alpha {
        let alpha = samples.band(alpha, bytes)?;
        // A picture that is all clear holds something else there.
        if alpha.range()[1] > 0.0 {
            sheet.hide(&alpha);
        }
    }
    if let Some(mask) = mask(&mut decoder, bytes)?.filter(|mask| mask.whole() == sheet.heights.whole()) {
        sheet.hide(&mask);
    }
    tags.place(&mut sheet)?;
    Ok(sheet)
}

fn numbers(
    samples: &SampleLayout,
    tags: &GeoTags,
    is_placed: bool,
    bytes: &[u8],
    options: &ReadOptions,
) -> Result<Sheet, Cause> {
    let band = options.band.unwrap_or(1) - 1;
    let mut sheet = Sheet::new(samples.band(band, bytes)?, ValueUnit::Lengths);
    tags.void.into_iter().for_each(|mark| sheet.make_void(mark));
    let [scale, offset] = ["scale", "offset"].map(|role| tags.item(role, band).and_then(|text| text.parse().ok()));
    sheet.rescale(scale.unwrap_or(1.0), offset.unwrap_or(0.0));
    let others = samples.bands - 1 - usize::from(samples.alpha.is_some());
    sheet.notes.extend((others > 0).then(|| format!("Band {} of its {} was read.", band + 1, samples.bands)));
    if let Some(metres) = tags.height_unit(band) {
        sheet.values = ValueUnit::Of(metres);
        return Ok(sheet);
    }
    let is_survey = is_placed || tags.void.is_some();
    if samples.number.kind == NumberKind::Float && !is_survey {
        sheet.values = ValueUnit::Unstated;
    }
    if samples.number.kind != NumberKind::Unsigned || scale.or(offset).is_some() {
        return Ok(sheet);
    }
    // Image editors save TIFF too. Their values reach far beyond any height on Earth.
    let beyond = if samples.number.bits > 16 { HIGHEST_COUNT } else { HIGHEST_LAND };
    let largest = samples.number.largest() as f32;
    let is_picture = match options.height_unit {
        Some(unit) => unit == HeightUnit::Fraction,
        None if !is_survey => samples.number.bits <= 8 || sheet.heights.range()[1] > beyond,
        None if tags.is_in_feet() => false,
        None if sheet.heights.count(|value| value > HIGHEST_LAND && value < largest)
            > sheet.heights.values.len() / 100 =>
        {
            let cause =
                format!("its values reach {}, which is too high for metres; give heightUnit", sheet.heights.range()[1]);
            return Err(ask(
                cause,
                json!({ "heightUnit": if samples.number.bits > 16 { "centimeter" } else { "fraction" } }),
            ));
        }
        None => false,
    };
    if is_picture {
        sheet.heights.map(|value| if samples.is_inverted { (largest - value) / largest } else { value / largest });
        sheet.values = ValueUnit::Fractions;
        sheet.notes.extend((!is_survey).then(|| "It has no map coordinates, so it was read as a picture.".into()));
    }
    Ok(sheet)
}

fn picture(samples: &SampleLayout, bytes: &[u8]) -> Result<Picture, Cause> {
    let mut pixels = Vec::new();
    for band in 0..3 {
        let values = samples.band(band, bytes)?.values;
        if band == 0 {
            pixels = filled(3 * values.len(), 0)?;
        }
        pixels[band..].iter_mut().step_by(3).zip(values).for_each(|(byte, value)| *byte = value as u8);
    }
    let [width, height] = samples.sides;
    Ok(Picture { pixels, width, height, channels: 3, is_deep: false, is_exact: true, has_alpha: false })
}

fn is_grey(palette: &[[u8; 3]]) -> bool {
    palette.iter().all(|[red, green, blue]| red == green && green == blue)
}

fn colored(indices: &Grid, palette: &[[u8; 3]]) -> Result<Picture, Cause> {
    let mut pixels = filled(3 * indices.values.len(), 0)?;
    for (pixel, index) in pixels.as_chunks_mut().0.iter_mut().zip(&indices.values) {
        *pixel = palette.get(*index as usize).copied().unwrap_or_default();
    }
    let Grid { width, height, .. } = *indices;
    Ok(Picture { pixels, width, height, channels: 3, is_deep: false, is_exact: true, has_alpha: false })
}

/// GDAL keeps one as a later image of the file. An overview that cannot be read ends the search.
fn mask(decoder: &mut Decoder, bytes: &[u8]) -> Result<Option<Grid>, Cause> {
    for _ in 0..MOST_IMAGES {
        if !decoder.more_images() || decoder.next_image().is_err() {
            break;
        }
        let kind = decoder.find_tag_unsigned::<u64>(Tag::NewSubfileType).map_err(damaged)?;
        if kind.is_some_and(|kind| kind & (MASK | OVERVIEW) == MASK) {
            return SampleLayout::of(decoder, "")?.band(0, bytes).map(Some);
        }
    }
    Ok(None)
}
