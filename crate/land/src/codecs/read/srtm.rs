//! SRTM tiles: one degree square, with the south-west corner in the name.

use super::georeference::CoordinateSystem;
use super::{Cause, Georeference, ReadOptions, Sheet, ValueUnit};
use crate::field::Grid;

const SIZES: [[usize; 2]; 3] = [[1201, 1201], [3601, 3601], [1801, 3601]];

pub fn size_of_file(length: usize) -> Option<[usize; 2]> {
    SIZES.into_iter().find(|[width, height]| 2 * width * height == length)
}

pub fn read(bytes: &[u8], name: &str, options: &ReadOptions) -> Result<Sheet, Cause> {
    let [width, height] = size_of_file(bytes.len()).ok_or_else(|| {
        format!(
            "it is cut short or is no SRTM tile: its {} bytes are not 1201², 3601² or 1801 × 3601 samples",
            bytes.len()
        )
    })?;
    let heights = Grid::from_rows(width, height, |row, line| {
        for (metres, pair) in line.iter_mut().zip(bytes[2 * row * width..].as_chunks().0) {
            let stored = i16::from_be_bytes(*pair);
            *metres = if stored == i16::MIN { f32::NAN } else { stored.into() };
        }
    })?;
    let mut sheet = Sheet::new(heights, ValueUnit::Lengths(1.0));
    let step = [width, height].map(|side| 1.0 / (side - 1) as f64);
    let corner = corner(name).or(options.latitude.map(|south| [0.0, south]));
    let [west, south] = corner.unwrap_or_else(|| {
        let note = "Its name gives no corner such as N44W072, so it is as wide as a tile at the equator; latitude corrects that.";
        sheet.notes.push(note.into());
        [0.0; 2]
    });
    sheet.georeference = Some(Georeference { first: [west, south + 1.0], step, system: CoordinateSystem::Degrees });
    Ok(sheet)
}

/// Degrees east and north, from a name such as `N44W072.hgt`.
fn corner(name: &str) -> Option<[f64; 2]> {
    name.to_ascii_uppercase().as_bytes().windows(7).rev().find_map(|word| {
        let degrees = |part: &[u8], [plus, minus]: [u8; 2]| {
            let size = f64::from(std::str::from_utf8(&part[1..]).ok()?.parse::<u8>().ok()?);
            (part[0] == plus).then_some(size).or((part[0] == minus).then_some(-size))
        };
        Some([degrees(&word[3..], *b"EW")?, degrees(&word[..3], *b"NS")?])
    })
}
