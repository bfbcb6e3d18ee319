//! Lays the water on dry land, in fixed tiles, so that each sample is worked out in one way only.

use std::rc::Rc;

use super::Window;
use crate::field::Channel;
use crate::operations::prelude::*;
use crate::operations::water::fixed::{FixedWater, lay};

/// In cells. The margin holds the water that a tile's banks are sealed against.
const SIDE: usize = 64;
const MARGIN: usize = 2;

/// The dry land that a window's water needs.
pub fn needed_for(window: Window) -> Window {
    let side = SIDE as i64;
    let first = window.corner.map(|at| at.div_euclid(side) * side);
    let last = window.last().map(|at| (at.div_euclid(side) + 1) * side - 1);
    Window::between(first, last, window.frame.cell_size).grown(MARGIN)
}

/// The land on `window`, from the `dry` land that is [`needed_for`] it, which lies on `outer`.
pub fn wet(dry: &Terrain, outer: Window, window: Window, waters: &[Rc<FixedWater>]) -> Result<Terrain> {
    let Frame { width, height, cell_size } = window.frame;
    let mut land = window.cut_from(dry, outer)?;
    let mut levels = Grid::new(width, height)?;
    let mut banks = Grid::new(width, height)?;
    for index in window.tiles(SIDE) {
        let own = Window::tile(index, SIDE, cell_size);
        let worked = own.grown(MARGIN);
        let mut tile = Terrain::of(dry.heights.crop(outer.shared_with(worked))?, cell_size);
        let [own_levels, own_banks] = lay(waters, &mut tile, worked.origin())?;
        let part = own.shared_with(window);
        let from = Rectangle { column: part.column + MARGIN, row: part.row + MARGIN, ..part };
        let to = window.shared_with(own);
        for (whole, grid) in [(&mut land.heights, &tile.heights), (&mut levels, &own_levels), (&mut banks, &own_banks)]
        {
            whole.paste(&grid.crop(from)?, to.column, to.row);
        }
    }
    land.channels.set(Channel::WATER_LEVEL, levels);
    land.channels.set(Channel::BANK, banks);
    Ok(land)
}
