//! The terrain on show. Strokes, and their undo, change it in place at a cost set by their area.

use std::collections::{BTreeMap, VecDeque};

use super::Built;
use super::plan::Plan;
use crate::Result;
use crate::field::{Grid, Rectangle, Terrain};
use crate::operations::Context;
use crate::sculpt::Touch;
use crate::steps::finish;

const TILE: usize = 64;
/// Older undo steps still work, by building again.
const MAX_PATCH_BYTES: usize = 128 << 20;

/// The tiles that one step changed, as they were before it, by the column and row of their corner.
#[derive(Default)]
pub struct Patch(BTreeMap<(usize, usize), Grid>);

impl Patch {
    fn save(&mut self, heights: &Grid, area: Rectangle) -> Result<()> {
        for row in (area.row / TILE * TILE..area.rows().end).step_by(TILE) {
            for column in (area.column / TILE * TILE..area.columns().end).step_by(TILE) {
                if let std::collections::btree_map::Entry::Vacant(tile) = self.0.entry((column, row)) {
                    let (width, height) = (TILE.min(heights.width - column), TILE.min(heights.height - row));
                    tile.insert(heights.crop(Rectangle { column, row, width, height })?);
                }
            }
        }
        Ok(())
    }

    /// The height between samples, as it was before the step.
    pub fn height_before(&self, terrain: &Terrain, x: f64, y: f64) -> f32 {
        let (heights, [x, y]) = (&terrain.heights, [x, y].map(|metres| metres / terrain.cell_size));
        let (column, row) = ((x as usize).min(heights.width - 2), (y as usize).min(heights.height - 2));
        let old = |cell: usize| {
            let (column, row) = (column + cell % 2, row + cell / 2);
            let tile = self.0.get(&(column / TILE * TILE, row / TILE * TILE));
            tile.map_or(heights.at(column, row), |tile| tile.at(column % TILE, row % TILE))
        };
        let cell = Terrain::of(Grid { width: 2, height: 2, values: (0..4).map(old).collect() }, 1.0);
        cell.height_at(x - column as f64, y - row as f64)
    }

    fn bytes(&self) -> usize {
        self.0.values().map(Grid::bytes).sum()
    }
}

pub struct Live {
    pub terrain: Terrain,
    /// Holds every height, and may be wider.
    pub bounds: [f32; 2],
    /// The range as last built. Colors keep to it, so that a stroke repaints only its own ground.
    pub built_range: [f32; 2],
    /// What has changed since the view last took it.
    pub changed: Rectangle,
    pub(super) key: u64,
    /// For each recent step, the key before it and the way back there. The newest is last.
    trail: VecDeque<(u64, Patch)>,
    trail_bytes: usize,
}

impl Live {
    pub(super) fn new(Built { terrain, key }: Built) -> Self {
        let (range, changed) = (terrain.heights.range(), terrain.heights.whole());
        Self { terrain, bounds: range, built_range: range, changed, key, trail: VecDeque::new(), trail_bytes: 0 }
    }

    /// Runs `change`, saving what it touches in `patch`.
    pub(super) fn edit(
        &mut self,
        patch: &mut Patch,
        change: impl FnOnce(&mut Terrain, Touch) -> Result<()>,
    ) -> Result<()> {
        let mut touched = Rectangle::EMPTY;
        let result = change(&mut self.terrain, &mut |terrain, area| {
            touched = touched.union(area);
            patch.save(&terrain.heights, area)
        });
        let [low, high] = self.terrain.heights.range_in(touched);
        self.bounds = [self.bounds[0].min(low), self.bounds[1].max(high)];
        self.changed = self.changed.union(touched);
        result
    }

    pub(super) fn restore(&mut self, patch: &Patch) {
        for (&(column, row), tile) in &patch.0 {
            self.terrain.heights.paste(tile, column, row);
            self.changed = self.changed.union(Rectangle { column, row, ..tile.whole() });
        }
    }

    /// Records that the edits in `patch` have made this the terrain with `key`.
    pub(super) fn advance(&mut self, key: u64, patch: Patch) {
        self.trail_bytes += patch.bytes();
        self.trail.push_back((std::mem::replace(&mut self.key, key), patch));
        while self.trail_bytes > MAX_PATCH_BYTES {
            self.trail_bytes -= self.trail.pop_front().map_or(0, |(_, oldest)| oldest.bytes());
        }
    }

    /// Reaches the plan's terrain if going back along the trail and on by quick steps can; gives whether it did.
    pub(super) fn catch_up(&mut self, plan: &Plan, context: &Context) -> bool {
        let keys = std::iter::once(self.key).chain(self.trail.iter().rev().map(|(key, _)| *key));
        let Some((back, steps)) = keys.enumerate().find_map(|(back, key)| Some((back, plan.quick_steps_after(key)?)))
        else {
            return false;
        };
        for (key, patch) in self.trail.split_off(self.trail.len() - back).into_iter().rev() {
            self.restore(&patch);
            (self.key, self.trail_bytes) = (key, self.trail_bytes - patch.bytes());
        }
        for step in steps {
            let mut patch = Patch::default();
            // A step that fails here fails in the next build too, which reports it.
            if self.edit(&mut patch, |terrain, touch| finish(step.run(terrain, context, touch))).is_err() {
                self.restore(&patch);
                return false;
            }
            self.advance(step.key, patch);
        }
        true
    }
}
