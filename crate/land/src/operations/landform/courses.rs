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
        let diagonal_weights = drainage::diagonal_weights(heights.whole())?;
        let mut is_unseen = drainage::land(heights, sea)?;
        let mut reached = heights.try_clone()?.values;
        let around = |cell: usize| drainage::neighbors(cell, heights.width);
        let mut waiting = BinaryHeap::new();
        for cell in (0..reached.len()).filter(|&cell| is_unseen[cell]) {
            reached[cell] = UNSOLVED;
            if around(cell).as_flattened().iter().any(|&next| !is_unseen[next]) {
                waiting.push(Reverse(entry(heights.values[cell], cell)));
            }
        }
        waiting.iter().for_each(|waiting| is_unseen[waiting.0 as u32 as usize] = false);
        let mut below = Vec::from_iter(0..reached.len() as u32);
        let mut order = Vec::new();
        while let Some(Reverse(lowest)) = waiting.pop() {
            let cell = lowest as u32 as usize;
            reached[cell] = heights.values[cell];
            below[cell] = drainage::steepest_neighbor(&reached, cell, &diagonal_weights) as u32;
            order.push(cell as u32);
            for &next in around(cell).as_flattened() {
                if std::mem::take(&mut is_unseen[next]) {
                    waiting.push(Reverse(entry(heights.values[next], next)));
                }
            }
        }
        Ok(Self { order, below, frame: land.frame })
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
