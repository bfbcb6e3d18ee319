//! Works out masks that look far around in fixed blocks, and keeps those. A small rectangle then neither pays for a
//! wide margin again, nor gets other values than a large one.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::{Mask, Weights};
use crate::operations::prelude::*;

/// In cells. A block is also at least twice its margin, which bounds the work that margins add.
const LEAST_SIDE: usize = 128;
const MOST_BYTES: usize = 96 << 20;

#[derive(Default)]
pub struct BlockCache {
    blocks: RefCell<Vec<Block>>,
    version: Cell<u64>,
}

struct Block {
    area: Rectangle,
    frame: Frame,
    mask: Mask,
    weights: Rc<Weights>,
}

impl BlockCache {
    /// Forgets all that was worked out for another version of the land.
    pub fn keep_for(&self, version: u64) {
        if self.version.replace(version) != version {
            self.blocks.take();
        }
    }

    /// `work_out` is given a block with the margin that the mask needs.
    pub(super) fn weights(
        &self,
        mask: &Mask,
        frame: Frame,
        area: Rectangle,
        work_out: &dyn Fn(Rectangle) -> Result<Weights>,
    ) -> Result<Weights> {
        let margin = ((mask.own_reach(frame.cell_size) / frame.cell_size) as usize).min(frame.size()) + 2;
        let side = (2 * margin).next_power_of_two().max(LEAST_SIDE);
        let mut weights = Grid::new(area.width, area.height)?;
        for block in blocks_over(area, side, frame) {
            let known = self.find(mask, frame, block);
            let own = known.map_or_else(|| self.add(mask, frame, block, margin, work_out), Ok)?;
            let part = block.intersection(area);
            let grid = match &*own {
                Weights::Even(weight) if part == area => return Ok(Weights::Even(*weight)),
                Weights::Even(weight) => Grid::level_at(part.width, part.height, *weight)?,
                Weights::Varied(grid) => grid.crop(part.seen_from(block))?,
            };
            weights.paste(&grid, part.column - area.column, part.row - area.row);
        }
        Ok(Weights::of(weights))
    }

    fn find(&self, mask: &Mask, frame: Frame, area: Rectangle) -> Option<Rc<Weights>> {
        let is_wanted = |block: &&Block| block.area == area && block.frame == frame && block.mask == *mask;
        self.blocks.borrow().iter().rev().find(is_wanted).map(|block| block.weights.clone())
    }

    fn add(
        &self,
        mask: &Mask,
        frame: Frame,
        area: Rectangle,
        margin: usize,
        work_out: &dyn Fn(Rectangle) -> Result<Weights>,
    ) -> Result<Rc<Weights>> {
        let around = area.grown(margin, frame.whole());
        let weights = Rc::new(match work_out(around)? {
            Weights::Varied(grid) => Weights::of(grid.crop(area.seen_from(around))?),
            even => even,
        });
        let mut blocks = self.blocks.borrow_mut();
        // Maps are gone through from north to south.
        if blocks.iter().filter_map(|block| block.weights.grid()).map(Grid::bytes).sum::<usize>() > MOST_BYTES {
            blocks.retain(|block| block.area.rows().end > area.row);
        }
        blocks.push(Block { area, frame, mask: mask.clone(), weights: weights.clone() });
        Ok(weights)
    }
}

/// The last block along each side takes in what is left over, as a map is most often one sample past a power of two.
fn blocks_over(area: Rectangle, side: usize, frame: Frame) -> Vec<Rectangle> {
    let spans = |first: usize, end: usize, samples: usize| {
        let last = (samples - 2) / side;
        let length = move |index: usize| if index == last { samples - index * side } else { side };
        ((first / side).min(last)..=((end - 1) / side).min(last)).map(move |index| (index * side, length(index)))
    };
    let across = |(row, height)| {
        let columns = spans(area.column, area.columns().end, frame.width);
        columns.map(move |(column, width)| Rectangle { column, row, width, height })
    };
    spans(area.row, area.rows().end, frame.height).flat_map(across).collect()
}
