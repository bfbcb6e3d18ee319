//! A GeoTIFF's place, units and voids.

use tiff::TiffError;
use tiff::tags::Tag;

use super::{Decoder, damaged};
use crate::codecs::Label;
use crate::codecs::read::transform::Affine;
use crate::codecs::read::{Cause, Sheet, ValueUnit};
use crate::geography::geo_keys::{self, GeoKeys, KeyValue};
use crate::geography::{CoordinateSystem, MapUnit, metres_in};

const GDAL_METADATA: Tag = Tag::Unknown(42112);
/// The raster type whose coordinates are those of a cell's middle.
const PIXEL_IS_POINT: u16 = 2;
/// GeoTIFF defines fewer than this.
const MOST_KEYS: usize = 64;

/// What the GeoTIFF and GDAL tags say.
pub struct GeoTags {
    keys: GeoKeys,
    /// In lower case.
    metadata: String,
    label: Option<Label>,
    pub affine: Option<Affine>,
    pub void: Option<f32>,
}

fn text(decoder: &mut Decoder, tag: Tag) -> Result<String, Cause> {
    match decoder.find_tag(tag) {
        Err(error @ TiffError::IoError(_)) => Err(damaged(error)),
        found => Ok(found.ok().flatten().and_then(|value| value.into_string().ok()).unwrap_or_default()),
    }
}

fn numbers(decoder: &mut Decoder, tag: Tag) -> Result<Vec<f64>, Cause> {
    decoder.find_tag(tag).map_err(damaged)?.map_or(Ok(Vec::new()), |value| value.into_f64_vec().map_err(damaged))
}

fn keys(decoder: &mut Decoder) -> Result<GeoKeys, Cause> {
    let directory: Vec<u16> =
        decoder.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag).map_err(damaged)?.unwrap_or_default();
    let doubles = numbers(decoder, Tag::GeoDoubleParamsTag)?;
    let texts = text(decoder, Tag::GeoAsciiParamsTag)?;
    let read = |&[key, holder, count, start]: &[u16; 4]| {
        let range = usize::from(start)..usize::from(start) + usize::from(count);
        let value = match Tag::from_u16_exhaustive(holder) {
            Tag::GeoDoubleParamsTag => {
                KeyValue::Numbers(doubles.get(range).filter(|own| own.iter().all(|own| own.is_finite()))?.into())
            }
            Tag::GeoAsciiParamsTag => KeyValue::Text(texts.get(range)?.trim_end_matches('|').into()),
            _ => KeyValue::Code((holder == 0).then_some(start)?),
        };
        Some((key, value))
    };
    Ok(GeoKeys(directory.as_chunks().0.iter().skip(1).take(MOST_KEYS).filter_map(read).collect()))
}

fn affine(decoder: &mut Decoder) -> Result<Option<Affine>, Cause> {
    let scale = numbers(decoder, Tag::ModelPixelScaleTag)?;
    let tie = numbers(decoder, Tag::ModelTiepointTag)?;
    let matrix = numbers(decoder, Tag::ModelTransformationTag)?;
    let (first, to_next_column, to_next_row) = match (&scale[..], &tie[..], &matrix[..]) {
        (&[across, down, ..], &[column, row, _, x, y, ..], _) => {
            ([x - column * across, y + row * down], [across, 0.0], [0.0, -down])
        }
        (.., &[a, b, _, x, c, d, _, y, ..]) => ([x, y], [a, c], [b, d]),
        (&[across, down, ..], ..) => ([0.0; 2], [across, 0.0], [0.0, -down]),
        _ => return Ok(None),
    };
    Ok(Some(Affine { first, to_next_column, to_next_row }))
}

impl GeoTags {
    pub fn of(decoder: &mut Decoder) -> Result<Self, Cause> {
        let keys = keys(decoder)?;
        let is_centered = keys.code(geo_keys::RASTER) == Some(PIXEL_IS_POINT);
        Ok(Self {
            keys,
            metadata: text(decoder, GDAL_METADATA)?.to_lowercase(),
            label: Label::read(text(decoder, Tag::ImageDescription)?.as_bytes()),
            affine: affine(decoder)?.map(|affine| if is_centered { affine } else { affine.centered() }),
            void: text(decoder, Tag::GdalNodata)?.trim().replace(',', ".").parse::<f64>().ok().map(|void| void as f32),
        })
    }

    /// The text of GDAL's `<Item sample="…" role="…">`.
    pub fn item(&self, role: &str, band: usize) -> Option<&str> {
        let is_wanted =
            |item: &&str| item.contains(&format!("role=\"{role}\"")) && item.contains(&format!("sample=\"{band}\""));
        Some(self.metadata.split("<item").find(is_wanted)?.split_once('>')?.1.split_once('<')?.0.trim())
    }

    /// The metres in one unit of height, if it says.
    pub fn height_unit(&self, band: usize) -> Option<f64> {
        self.item("unittype", band).and_then(metres_in).or(self.keys.height_unit())
    }

    pub fn is_in_feet(&self) -> bool {
        matches!(self.keys.definition().unit, MapUnit::Lengths(..1.0))
    }

    pub fn place(self, sheet: &mut Sheet) -> Result<(), Cause> {
        if let Some(affine) = self.affine {
            affine.place(sheet)?;
            sheet.system = CoordinateSystem::of_keys(self.keys);
            // GDAL hands the label on to what it makes of our file, such as a picture of it.
            sheet.label = self.label.filter(|_| sheet.values == ValueUnit::Of(1.0));
        }
        Ok(())
    }
}
