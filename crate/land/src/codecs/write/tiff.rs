//! GeoTIFF: floats in metres, in the map's own coordinate system or on a local grid.

use std::io::Cursor;

use tiff::encoder::TiffEncoder;
use tiff::encoder::colortype::Gray32Float;
use tiff::tags::Tag;

use super::{TileOrigin, failed};
use crate::Result;
use crate::field::{Grid, reserved};
use crate::geography::CoordinateSystem;
use crate::geography::geo_keys::{GeoKeys, KeyValue, RASTER};

const PIXEL_IS_AREA: u16 = 1;
const GDAL_METADATA: Tag = Tag::Unknown(42112);
/// Without it, the heights of a map whose cells are in feet would be taken for feet too.
const IN_METRES: &str = r#"<GDALMetadata><Item name="UNITTYPE" sample="0" role="unittype">metre</Item></GDALMetadata>"#;

/// The directory of the keys, and the numbers and the text that it points into.
fn key_tags(GeoKeys(mut keys): GeoKeys) -> (Vec<u16>, Vec<f64>, String) {
    keys.push((RASTER, KeyValue::Code(PIXEL_IS_AREA)));
    keys.sort_by_key(|pair| pair.0);
    // Version 1.1.0.
    let mut directory = vec![1, 1, 0, keys.len() as u16];
    let mut numbers = Vec::new();
    let mut text = String::new();
    for (key, value) in keys {
        let (holder, start, end) = match value {
            KeyValue::Code(code) => (0, usize::from(code), usize::from(code) + 1),
            KeyValue::Numbers(own) => {
                let start = numbers.len();
                numbers.extend(own);
                (Tag::GeoDoubleParamsTag.to_u16(), start, numbers.len())
            }
            KeyValue::Text(own) => {
                let start = text.len();
                text.extend(
                    own.chars().map(|letter| if letter.is_ascii_graphic() { letter } else { ' ' }).chain(['|']),
                );
                (Tag::GeoAsciiParamsTag.to_u16(), start, text.len())
            }
        };
        directory.extend([key, holder, (end - start) as u16, start as u16]);
    }
    (directory, numbers, text)
}

pub fn write(grid: &Grid, origin: &TileOrigin) -> Result<Vec<u8>> {
    let system =
        origin.label.metadata.georeference.as_ref().map(|own| own.system.keys()).filter(|keys| !keys.is_empty());
    let (directory, numbers, text) = key_tags(system.unwrap_or(CoordinateSystem::local(false).keys()));
    let label = origin.label.text();
    let mut file = Cursor::new(reserved(grid.bytes() + 8 * grid.height + label.len() + text.len() + 2048)?);
    let mut write = || {
        let mut encoder = TiffEncoder::new(&mut file)?;
        let mut image = encoder.new_image::<Gray32Float>(grid.width as u32, grid.height as u32)?;
        let [west, north] = origin.corner();
        let [across, down] = origin.label.steps();
        let tags = image.encoder();
        tags.write_tag(Tag::ImageDescription, label.as_str())?;
        tags.write_tag(Tag::ModelPixelScaleTag, &[across, down, 0.0][..])?;
        tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, west, north, 0.0][..])?;
        tags.write_tag(Tag::GeoKeyDirectoryTag, &directory[..])?;
        if !numbers.is_empty() {
            tags.write_tag(Tag::GeoDoubleParamsTag, &numbers[..])?;
        }
        if !text.is_empty() {
            tags.write_tag(Tag::GeoAsciiParamsTag, text.as_str())?;
        }
        tags.write_tag(GDAL_METADATA, IN_METRES)?;
        image.write_data(&grid.values)
    };
    write().map_err(|cause| failed("TIFF", cause))?;
    Ok(file.into_inner())
}
