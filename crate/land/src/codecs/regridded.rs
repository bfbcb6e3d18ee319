//! A tile on another tile's grid. It is read with its own values repeated, as GDAL joins tiles, and so invents none.
//! A terrain has them interpolated, as repeats would show as stripes.

use serde::{Deserialize, Serialize};

use crate::field::lanes::{counting, splat};
use crate::field::{Grid, Rectangle};
use crate::{Error, Result};

/// Puts a sample that lies midway between two with the later, whatever the rounding.
const DUST: f64 = 1e-6;

/// Each pair is east and south.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Regridded {
    /// Its samples in the map.
    pub area: Rectangle,
    /// The cells of the map from its own first sample to the first of those.
    pub offset: [f64; 2],
    /// The cells of the map in one of its own.
    pub ratio: [f64; 2],
}

impl Regridded {
    /// The index of its own sample that is nearest to one of the area's.
    fn nearest(&self, axis: usize, at: usize) -> usize {
        ((at as f64 + self.offset[axis]) / self.ratio[axis] + DUST).round() as usize
    }

    pub fn repeat(&self, own: &Grid) -> Result<Grid> {
        Grid::from_rows(self.area.width, self.area.height, |row, line| {
            let source = own.row(self.nearest(1, row).min(own.height - 1));
            line.iter_mut()
                .enumerate()
                .for_each(|(column, height)| *height = source[self.nearest(0, column).min(own.width - 1)]);
        })
    }

    pub fn interpolate(&self, map: &mut Grid) -> Result<()> {
        let Self { area, offset, ratio } = *self;
        let fits =
            area.column.saturating_add(area.width) <= map.width && area.row.saturating_add(area.height) <= map.height;
        if !fits || !ratio.iter().chain(&offset).all(|part| part.abs() < 1e6) {
            return Err(Error::invalid("regridded", "as it was read", "changed"));
        }
        // One of the area's samples for each of its own.
        let [columns, rows] = [(0, area.width), (1, area.height)].map(|(axis, count)| {
            Vec::from_iter((0..count).filter(|&at| at == 0 || self.nearest(axis, at) != self.nearest(axis, at - 1)))
        });
        if columns.len().min(rows.len()) < 2 {
            return Ok(());
        }
        let own = Grid::from_rows(columns.len(), rows.len(), |row, line| {
            let source = &map.row(area.row + rows[row])[area.column..];
            line.iter_mut().zip(&columns).for_each(|(height, &column)| *height = source[column]);
        })?;
        let smooth = Grid::from_lanes(area.width, area.height, |column, row| {
            own.linear(
                (counting(column) + offset[0] as f32) / ratio[0] as f32,
                splat(((row as f64 + offset[1]) / ratio[1]) as f32),
            )
        })?;
        map.paste(&smooth, area.column, area.row);
        Ok(())
    }
}
