//! The levels of `amplify` that are finer than an overview, each on one tile.

use super::level::{Detail, Level};
use super::{Amplify, BUMP_CELLS, LAST_CELL, SHELF, beds, shown};
use crate::field::Channel;
use crate::operations::prelude::*;
use crate::operations::zoom::{Tile, Zoom};

impl Amplify {
    pub fn refining(&self, overview: Frame, context: &Context) -> Zoom {
        let amplify = Self { size: self.size.min(overview.extent()), ..*self };
        let sea = self.sea_level.or(context.sea_level).unwrap_or(f32::MIN);
        Zoom::Refines(Box::new(move |terrain, tile| amplify.refine(terrain, tile, sea, overview.cell_size)))
    }

    fn refine(&self, terrain: &mut Terrain, tile: &Tile, sea: f32, overview_cell: f64) -> Result<Vec<Grid>> {
        let frame = terrain.frame();
        let shelf = (SHELF * self.size) as f32;
        let mut cell_sizes = std::iter::successors(Some(self.size / BUMP_CELLS), |cell| Some(cell / 2.0)).zip(0..);
        let (cell_size, depth) = cell_sizes.find(|(cell, _)| *cell < LAST_CELL * frame.cell_size).expect("they shrink");
        if 2.0 * cell_size < LAST_CELL * frame.cell_size || terrain.heights.range()[1] <= sea - shelf {
            return Ok(Vec::new());
        }
        let mut coarser = Detail::none()?;
        if let [change, beds, runoff] = tile.coarser {
            coarser.change = change.try_clone()?;
            coarser.beds = beds.try_clone()?;
            coarser.runoff = runoff.try_clone()?;
        } else if let Some(flow) = terrain.channels.get(Channel::FLOW) {
            coarser.runoff = flow.try_clone()?;
            coarser.runoff.scale(1.0 / overview_cell as f32);
        }
        let level = Level {
            amplify: self,
            depth,
            cell_size: cell_size as f32,
            frame,
            input: &terrain.heights,
            alluvium: terrain.channels.get(Channel::ALLUVIUM),
            sea,
            offset: tile.context.offset(),
            corner: Some(tile.corner),
            is_last: false,
        };
        let [change, _, beds, runoff] = level.work(frame.whole(), &coarser)?;
        let mut banked = change.try_clone()?;
        banked.update(|column, row, change| {
            change - beds::cut_into(terrain.heights.lanes(column, row) + change, beds.lanes(column, row), sea)
        });
        terrain.heights = shown(banked, &terrain.heights, sea, shelf);
        Ok(vec![change, beds, runoff])
    }
}
