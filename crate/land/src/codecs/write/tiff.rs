//! GeoTIFF: floats on a local grid in metres, which names no place on Earth.

use std::io::Cursor;

use tiff::encoder::TiffEncoder;
use tiff::encoder::colortype::Gray32Float;
use tiff::tags::Tag;

use super::{TileOrigin, failed};
use crate::Result;
use crate::field::{Grid, reserved};

/// Version 1.1.0 and two keys: a pixel is an area, and the linear unit is the metre.
const KEYS: [u16; 12] = [1, 1, 0, 2, 1025, 0, 1, 1, 3076, 0, 1, 9001];

pub fn write(grid: &Grid, origin: TileOrigin) -> Result<Vec<u8>> {
    let mut file = Cursor::new(reserved(grid.bytes() + 8 * grid.height + 1024)?);
    let mut write = || {
        let mut encoder = TiffEncoder::new(&mut file)?;
        let mut image = encoder.new_image::<Gray32Float>(grid.width as u32, grid.height as u32)?;
        let [west, north] = origin.corner();
        let tags = image.encoder();
        tags.write_tag(Tag::ModelPixelScaleTag, &[origin.cell_size, origin.cell_size, 0.0][..])?;
        tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, west, north, 0.0][..])?;
        tags.write_tag(Tag::GeoKeyDirectoryTag, &KEYS[..])?;
        image.write_data(&grid.values)
    };
    write().map_err(|cause| failed("TIFF", cause))?;
    Ok(file.into_inner())
}
