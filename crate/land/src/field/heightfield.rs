//! Heights as Rapier's heightfield takes them: column by column, about their middle.

use serde::Serialize;

use super::{Rectangle, Terrain, filled};
use crate::{Error, Result};

/// The rows that are turned together, so that each column's writes fill whole cache lines.
const BAND_ROWS: usize = 32;

/// In metres: x east, y up and z south.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Xyz {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// For Rapier: `ColliderDesc.heightfield(rows, columns, heights, scale)`, moved by `translation`.
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Heightfield {
    /// Cells from north to south, which is one less than the samples.
    pub rows: usize,
    /// Cells from west to east.
    pub columns: usize,
    /// In metres, column by column from the west, each from north to south.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Float32Array"))]
    pub heights: Vec<f32>,
    /// Its sides, and 1 for the heights.
    pub scale: Xyz,
    /// Its middle, from the terrain's north-west corner.
    pub translation: Xyz,
}

impl Heightfield {
    /// Of an `area` of its samples, or of all.
    pub fn of(terrain: &Terrain, area: Option<Rectangle>) -> Result<Self> {
        let grid = &terrain.heights;
        let area = area.unwrap_or(grid.whole());
        let fits = |first: usize, count: usize, room: usize| count >= 2 && first < room && count <= room - first;
        if !fits(area.column, area.width, grid.width) || !fits(area.row, area.height, grid.height) {
            let wanted = format!("at least 2 × 2 samples, inside {} × {}", grid.width, grid.height);
            return Err(Error::invalid("rectangle", wanted, serde_json::json!(area)));
        }
        terrain.check_in(area)?;
        let mut heights = filled(area.width * area.height, 0.0)?;
        for first in (0..area.height).step_by(BAND_ROWS) {
            let band = first..area.height.min(first + BAND_ROWS);
            for (column, line) in area.columns().zip(heights.chunks_exact_mut(area.height)) {
                for (row, height) in band.clone().zip(&mut line[band.clone()]) {
                    *height = grid.at(column, area.row + row);
                }
            }
        }
        let rows = area.height - 1;
        let columns = area.width - 1;
        let metres = |cells: usize| cells as f64 * terrain.cell_size;
        let scale = Xyz { x: metres(columns), y: 1.0, z: metres(rows) };
        let translation = Xyz { x: metres(area.column) + scale.x / 2.0, y: 0.0, z: metres(area.row) + scale.z / 2.0 };
        Ok(Self { rows, columns, heights, scale, translation })
    }
}
