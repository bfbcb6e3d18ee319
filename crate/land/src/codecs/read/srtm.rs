//! SRTM tiles: one degree square, with the south-west corner in the name.

use super::numbers::{NumberType, Raster};
use super::{ByteOrder, Cause, GeoTransform, NumberKind, ReadOptions, Sheet, ValueUnit};
use crate::geography::{CoordinateSystem, metres_in_degree};

const NUMBER: NumberType = NumberType { kind: NumberKind::Signed, bits: 16, order: ByteOrder::Big };
const SIZES: [[usize; 2]; 3] = [[1201, 1201], [3601, 3601], [1801, 3601]];

pub fn size_of_file(length: usize) -> Option<[usize; 2]> {
    SIZES.into_iter().find(|[width, height]| 2 * width * height == length)
}

/// For a file whose name does not say. Others of the same length have their bytes the other way round.
pub fn is_tile(bytes: &[u8]) -> bool {
    size_of_file(bytes.len()).is_some_and(|[width, height]| {
        let roughness = |order| Raster::rows(width, height, NumberType { order, ..NUMBER }).roughness(bytes);
        roughness(ByteOrder::Big) <= roughness(ByteOrder::Little)
    })
}

pub fn read(bytes: &[u8], name: &str, options: &ReadOptions) -> Result<Sheet, Cause> {
    let [width, height] = size_of_file(bytes.len()).ok_or_else(|| {
        format!(
            "it is cut short or is no SRTM tile: its {} bytes are not 1201², 3601² or 1801 × 3601 samples",
            bytes.len()
        )
    })?;
    let mut sheet = Sheet::new(Raster::rows(width, height, NUMBER).grid(bytes)?, ValueUnit::Of(1.0));
    sheet.make_void(i16::MIN.into());
    if let Some(corner) = corner(name) {
        place(&mut sheet, corner);
        return Ok(sheet);
    }
    if options.latitude.is_none() {
        let note = "Its name gives no corner such as N44W072, so it is as wide as a tile at the equator; latitude corrects that.";
        sheet.notes.push(note.into());
    }
    // It has a size, but no place.
    let [across, down] = metres_in_degree(options.latitude.unwrap_or(0.0) + 0.5);
    let step = [across * (1.0 / (width - 1) as f64), down * (1.0 / (height - 1) as f64)];
    sheet.transform = Some(GeoTransform { first: [0.0; 2], step });
    sheet.system = CoordinateSystem::local(false);
    Ok(sheet)
}

/// Makes it the degree square with this south-west corner.
pub fn place(sheet: &mut Sheet, [west, south]: [f64; 2]) {
    let step = [sheet.heights.width, sheet.heights.height].map(|side| 1.0 / (side - 1) as f64);
    sheet.transform = Some(GeoTransform { first: [west, south + 1.0], step });
    sheet.system = CoordinateSystem::of_code(4326);
}

/// Degrees east and north, from a name such as `N44W072.hgt` or `n44_w072_3arc_v2.bil`.
pub fn corner(name: &str) -> Option<[f64; 2]> {
    name.to_ascii_uppercase().replace('_', "").as_bytes().windows(7).rev().find_map(|word| {
        let degrees = |part: &[u8], [plus, minus]: [u8; 2]| {
            let size = f64::from(std::str::from_utf8(&part[1..]).ok()?.parse::<u8>().ok()?);
            (part[0] == plus).then_some(size).or((part[0] == minus).then_some(-size))
        };
        Some([degrees(&word[3..], *b"EW")?, degrees(&word[..3], *b"NS")?])
    })
}
