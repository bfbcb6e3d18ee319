//! The tiles that one step changed, as they were before it.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use crate::Result;
use crate::field::{Grid, Rectangle, Terrain};

const TILE: usize = 64;

/// By the column and row of their corner.
#[derive(Default)]
pub struct Patch(BTreeMap<(usize, usize), Grid>);

impl Patch {
    pub fn save(&mut self, heights: &Grid, area: Rectangle) -> Result<()> {
        for row in (area.row / TILE * TILE..area.rows().end).step_by(TILE) {
            for column in (area.column / TILE * TILE..area.columns().end).step_by(TILE) {
                if let Entry::Vacant(tile) = self.0.entry((column, row)) {
                    let whole_tile = Rectangle { column, row, width: TILE, height: TILE };
                    tile.insert(heights.crop(whole_tile.intersection(heights.whole()))?);
                }
            }
        }
        Ok(())
    }

    /// Forgets the tiles that lie outside `area`, which must be as they were saved.
    pub fn keep(&mut self, area: Rectangle) {
        self.0.retain(|&(column, row), tile| !area.intersection(Rectangle { column, row, ..tile.whole() }).is_empty());
    }

    /// Gives the rectangle that it changed.
    pub fn restore(&self, heights: &mut Grid) -> Rectangle {
        let mut changed = Rectangle::EMPTY;
        for (&(column, row), tile) in &self.0 {
            heights.paste(tile, column, row);
            changed = changed.union(Rectangle { column, row, ..tile.whole() });
        }
        changed
    }

    /// The height between samples, as it was before the step.
    pub fn height_before(&self, terrain: &Terrain, x: f64, y: f64) -> f32 {
        let heights = &terrain.heights;
        let [x, y] = [x, y].map(|metres| metres / terrain.cell_size);
        let column = (x as usize).min(heights.width - 2);
        let row = (y as usize).min(heights.height - 2);
        let old = |corner: usize| {
            let (column, row) = (column + corner % 2, row + corner / 2);
            let tile = self.0.get(&(column / TILE * TILE, row / TILE * TILE));
            tile.map_or(heights.at(column, row), |tile| tile.at(column % TILE, row % TILE))
        };
        let cell = Terrain::of(Grid { width: 2, height: 2, values: (0..4).map(old).collect() }, 1.0);
        cell.height_at(x - column as f64, y - row as f64)
    }

    pub fn bytes(&self) -> usize {
        256 + self.0.values().map(Grid::bytes).sum::<usize>()
    }
}
