//! A grid of numbers, in each of the formats that hold one.

use super::raw::{self, quantize};
use super::{TileOrigin, ascii, exr, png, tiff};
use crate::operations::prelude::*;
use crate::steps::{Progress, Work};

#[derive(Clone, Copy, PartialEq)]
pub enum GridFormat {
    Png16,
    Png8,
    Packed,
    R16,
    R16SouthFirst,
    R32,
    Exr,
    ExrFractions,
    Tiff,
    Ascii,
}

impl GridFormat {
    /// Writes `area` of `whole`. `range` is what the lowest and highest storable values stand for.
    pub fn write<'a>(
        self,
        whole: &'a Grid,
        area: Rectangle,
        range: [f64; 2],
        origin: &'a TileOrigin,
        progress: &'a Progress,
    ) -> Work<'a, Result<Vec<u8>>> {
        Box::pin(async move {
            let cut = (area != whole.whole()).then(|| cut(whole, area)).transpose()?;
            let grid = cut.as_ref().unwrap_or(whole);
            let sides = [area.width, area.height];
            match self {
                Self::Png8 | Self::Png16 | Self::Packed => {
                    let (pixel_bytes, fill): (_, png::Fill) = match self {
                        Self::Png8 => (1, &|row, line| quantize::<1>(grid.row(row), range, true, line)),
                        Self::Png16 => (2, &|row, line| quantize::<2>(grid.row(row), range, true, line)),
                        _ => (3, &|row, line| quantize::<3>(grid.row(row), range, true, line)),
                    };
                    png::write(sides, pixel_bytes, fill, progress).await
                }
                Self::R16 | Self::R16SouthFirst => raw::write_16(grid, range, self == Self::R16SouthFirst),
                Self::R32 => raw::write_floats(grid),
                Self::Exr => exr::write(grid, [0.0, 1.0], Some(&origin.label), progress).await,
                Self::ExrFractions => exr::write(grid, range, None, progress).await,
                Self::Tiff => tiff::write(grid, origin),
                Self::Ascii => ascii::write(grid, origin, progress).await,
            }
        })
    }
}

/// A copy of `area`, where the grid's last column and row go on for ever.
fn cut(grid: &Grid, area: Rectangle) -> Result<Grid> {
    let columns = area.intersection(grid.whole()).columns();
    Grid::from_rows(area.width, area.height, |row, line| {
        let source = &grid.row((area.row + row).min(grid.height - 1))[columns.clone()];
        let (inside, padding) = line.split_at_mut(columns.len());
        inside.copy_from_slice(source);
        padding.fill(source[source.len() - 1]);
    })
}
