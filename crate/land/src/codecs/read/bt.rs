//! The Virtual Terrain Project's Binary Terrain: a header of 256 bytes, and then columns that run north.

use super::numbers::{NumberType, Raster};
use super::{Cause, GeoTransform, NumberKind, Sheet, ValueUnit};
use crate::geography::CoordinateSystem;

pub const SIGNATURE: &[u8] = b"binterr1.";
const HEADER_BYTES: usize = 256;
/// WGS 84's, by EPSG and by the older numbers of USGS.
const WGS84_DATUMS: [i16; 2] = [6326, 23];

pub fn read(bytes: &[u8]) -> Result<Sheet, Cause> {
    let header: &[u8; HEADER_BYTES] = bytes.first_chunk().ok_or("the BT file is cut short")?;
    let short = |at: usize| i16::from_le_bytes([header[at], header[at + 1]]);
    let [width, height] = [10, 14].map(|at| u32::from_le_bytes(std::array::from_fn(|byte| header[at + byte])) as usize);
    let [west, east, south, north] =
        [28, 36, 44, 52].map(|at| f64::from_le_bytes(std::array::from_fn(|byte| header[at + byte])));
    let kind = if short(20) == 1 { NumberKind::Float } else { NumberKind::Signed };
    let number = NumberType::little(kind, 8 * usize::from(short(18).cast_unsigned()));
    let strides = [height.saturating_mul(number.bytes()), number.bytes()];
    let raster = Raster { width, height, number, start: HEADER_BYTES, strides, is_south_first: true };
    let stated = Some(NumberType::little(NumberKind::Float, 32).value(&header[62..])).filter(|&metres| metres > 0.0);
    let mut sheet = Sheet::new(raster.grid(bytes)?, ValueUnit::Of(stated.map_or(1.0, f64::from)));
    sheet.make_void(i16::MIN.into());
    // Its edges are those of the outer cells, as GDAL has it.
    let step = [(east - west) / width as f64, (north - south) / height as f64];
    sheet.transform = Some(GeoTransform { first: [west + step[0] / 2.0, north - step[1] / 2.0], step });
    sheet.system = match (short(22), short(24), WGS84_DATUMS.contains(&short(26))) {
        (0, ..) => CoordinateSystem::of_code(4326),
        (1, zone @ 1..=60, true) => CoordinateSystem::of_code(32600 + u32::from(zone.unsigned_abs())),
        (1, zone @ -60..=-1, true) => CoordinateSystem::of_code(32700 + u32::from(zone.unsigned_abs())),
        (unit, ..) => CoordinateSystem::local(unit > 1),
    };
    Ok(sheet)
}
