//! The lines that water or ice follows down a working grid.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::working::WorkingGrid;
use crate::analysis::drainage;
use crate::analysis::flood::entry;
use crate::operations::erode::rivers::carve::UNSOLVED;
use crate::operations::prelude::*;

pub struct Courses {
    /// The cells, each after the one that it drains to.
    pub order: Vec<u32>,
    /// The cell that each drains to. An outlet's is itself.
    pub below: Vec<u32>,
    frame: Frame,
}

impl Courses {
    /// Down `heights`, to the border or to ground no higher than `sea`. A course keeps to the floor of a basin and
    /// climbs out at its lowest rim, so a dam moves none of those above it.
    pub fn new(land: &WorkingGrid, heights: &Grid, sea: f32) -> Result<Self> {
        let is_land = drainage::land(heights, sea)?;
        Self::along(land.frame, heights, is_land, &drainage::diagonal_weights(heights.whole())?, &[])
    }

    /// The same down to any cell that is not land. Each of a chain's cells drains to its next, whatever their heights.
    /// Only a chain's last cell may be part of another, which must be an earlier one.
    pub fn along(
        frame: Frame,
        heights: &Grid,
        is_land: Vec<bool>,
        diagonal_weights: &Grid,
        chains: &[Vec<u32>],
    ) -> Result<Self> {
        let mut search = Search {
            heights,
            reached: heights.try_clone()?.values,
            is_unseen: is_land,
            waiting: BinaryHeap::new(),
            courses: Self { order: Vec::new(), below: Vec::from_iter(0..heights.values.len() as u32), frame },
            chains: chains.iter().map(Vec::as_slice).collect(),
        };
        search.start();
        loop {
            while let Some(Reverse(lowest)) = search.waiting.pop() {
                let cell = lowest as u32 as usize;
                search.reached[cell] = heights.values[cell];
                search.reach(cell, drainage::steepest_neighbor(&search.reached, cell, diagonal_weights));
                search.follow_chains(cell);
            }
            // One that has shut its own mouth in ends there.
            let Some(chain) = search.chains.first() else { return Ok(search.courses) };
            let mouth = chain[chain.len() - 1] as usize;
            search.is_unseen[mouth] = false;
            search.follow_chains(mouth);
        }
    }

    /// Adds to each cell's amount what reaches it from above. Nothing below zero is passed on.
    pub fn gather(&self, amounts: &mut Grid) {
        for cell in self.order.iter().rev().map(|&cell| cell as usize) {
            amounts.values[self.below[cell] as usize] += lanes::higher(amounts.values[cell], 0.0);
        }
    }

    /// A cell, and then each below it, with the outlet over and over.
    pub fn downstream(&self, cell: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(cell), |&cell| Some(self.below[cell] as usize))
    }

    pub fn is_outlet(&self, cell: usize) -> bool {
        self.below[cell] as usize == cell
    }

    /// In metres.
    pub fn place(&self, cell: usize) -> [f32; 2] {
        [cell % self.frame.width, cell / self.frame.width].map(|cells| cells as f32 * self.frame.cell_size as f32)
    }

    pub fn distance(&self, from: usize, to: usize) -> f32 {
        let [from, to] = [from, to].map(|cell| self.place(cell));
        let [east, south] = [0, 1].map(|axis| to[axis] - from[axis]);
        (east * east + south * south).sqrt()
    }
}

/// A priority flood, from the outlets up.
struct Search<'a> {
    heights: &'a Grid,
    /// The heights of the cells that have been reached.
    reached: Vec<f32>,
    is_unseen: Vec<bool>,
    waiting: BinaryHeap<Reverse<u64>>,
    courses: Courses,
    /// Those that have not been reached.
    chains: Vec<&'a [u32]>,
}

impl Search<'_> {
    fn start(&mut self) {
        // Water that a chain leads away from an outlet must not come back to it.
        let chained = Vec::from_iter(self.chains.iter().flat_map(|chain| &chain[..chain.len() - 1]));
        chained.iter().for_each(|&&cell| self.is_unseen[cell as usize] = true);
        let mut shore = Vec::new();
        for cell in (0..self.reached.len()).filter(|&cell| self.is_unseen[cell]) {
            self.reached[cell] = UNSOLVED;
            let is_outlet = |&next: &usize| !self.is_unseen[next];
            if (chained.is_empty() || !self.courses.frame.is_on_border(cell))
                && drainage::neighbors(cell, self.heights.width).as_flattened().iter().any(is_outlet)
            {
                shore.push(cell);
            }
        }
        let mouths = Vec::from_iter(self.chains.iter().map(|chain| chain[chain.len() - 1] as usize));
        let outlets = Vec::from_iter(mouths.into_iter().filter(|&mouth| !self.is_unseen[mouth]));
        chained.iter().for_each(|&&cell| self.is_unseen[cell as usize] = false);
        shore.into_iter().for_each(|cell| self.queue(cell));
        outlets.into_iter().for_each(|outlet| self.follow_chains(outlet));
    }

    #[inline(always)]
    fn queue(&mut self, cell: usize) {
        if std::mem::take(&mut self.is_unseen[cell]) {
            self.waiting.push(Reverse(entry(self.heights.values[cell], cell)));
        }
    }

    /// For a cell inside the border.
    #[inline(always)]
    fn reach(&mut self, cell: usize, below: usize) {
        self.courses.below[cell] = below as u32;
        self.courses.order.push(cell as u32);
        drainage::neighbors(cell, self.heights.width).as_flattened().iter().for_each(|&next| self.queue(next));
    }

    /// Reaches all the cells of the chains that end at `mouth`, and of those that end in them.
    #[inline(always)]
    fn follow_chains(&mut self, mouth: usize) {
        while let Some(index) = self.chains.iter().position(|chain| chain[chain.len() - 1] as usize == mouth) {
            let chain = self.chains.remove(index);
            self.follow(chain);
        }
    }

    fn follow(&mut self, chain: &[u32]) {
        for pair in chain.windows(2).rev() {
            let [cell, below] = [pair[0] as usize, pair[1] as usize];
            self.reached[cell] = self.heights.values[cell];
            if self.courses.frame.is_on_border(cell) {
                self.courses.below[cell] = below as u32;
                self.courses.order.push(cell as u32);
            } else {
                self.reach(cell, below);
            }
            self.follow_chains(cell);
        }
    }
}

/// Replaces the values within `radius` metres of a place by `kernel(squared distance, value)`. Some farther ones too.
#[inline(always)]
pub fn around(grid: &mut Grid, frame: Frame, [x, y]: [f32; 2], radius: f32, kernel: impl Fn(f32x4, f32x4) -> f32x4) {
    let cell_size = frame.cell_size as f32;
    let area = frame.around(x.into(), y.into(), radius.into());
    for row in area.rows() {
        let south = row as f32 * cell_size - y;
        let half = (radius * radius - south * south).max(0.0).sqrt();
        let first = ((x - half) / cell_size) as usize;
        let end = (((x + half) / cell_size) as usize + 2).min(frame.width);
        let line = grid.row_mut(row);
        for column in (first..end).step_by(lanes::LANES) {
            let east = lanes::counting(column) * cell_size - x;
            lanes::store(line, column, kernel(east * east + south * south, lanes::load(line, column)));
        }
    }
}
