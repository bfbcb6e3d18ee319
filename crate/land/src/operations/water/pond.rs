//! A lake as it is planned, before it meets a terrain of any one size.

use super::catchments::Catchments;
use super::line::{self, Place};
use crate::field::gaussian::blur;
use crate::operations::prelude::*;

/// In cells: the margin that a zone's grid has, and the blur that rounds its edge.
const MARGIN: usize = 4;
const ROUNDING: f64 = 1.0;
/// In cells: the most that a rim is raised above the water on the working grid.
const RIM: f32 = 0.01;

pub struct Pond {
    /// That of a placed lake.
    pub id: Option<usize>,
    pub level: f32,
    /// The working cell that it is filled from.
    pub seed: usize,
    /// The working cells that hold some of its water.
    pub cells: Vec<usize>,
    pub zone: Zone,
    pub dug: Option<Pit>,
    pub has_outlet: bool,
}

pub struct Pit {
    /// A closed line.
    pub outline: Vec<[f64; 2]>,
    pub depth: f32,
    /// The rise for each metre of the slope that it is dug into.
    pub tilt: f32,
}

impl Pond {
    /// The cells that its outlets are followed from: one, or one on each side of a mirror that it lies across.
    pub fn springs(&self, catchments: &Catchments) -> Vec<usize> {
        let mut cells = std::iter::once(self.seed).chain(self.cells.iter().copied());
        let first = cells.find(|&cell| !catchments.is_wall(cell)).unwrap_or(self.seed);
        catchments.images(first).filter(|cell| *cell == first || self.cells.contains(cell)).collect()
    }

    /// Makes the working grid hold it, whose cells are too coarse for a thin rim.
    pub fn enclose(&self, catchments: &mut Catchments) -> Result<()> {
        let step = RIM * catchments.cell_size();
        let floors = Vec::from_iter(self.cells.iter().map(|&cell| catchments.floors.values[cell]));
        let frame = catchments.frame;
        for cell in self.cells.iter().flat_map(|&cell| line::neighbors(frame, cell)) {
            // The rim is lowest, and so spills, where the ground beneath it is.
            let lack = self.level - catchments.floors.values[cell];
            if lack > 0.0 {
                catchments.set_floor(cell, self.level + step * step / (step + RIM * lack));
            }
        }
        for (&cell, floor) in self.cells.iter().zip(floors) {
            catchments.set_floor(cell, floor.min(self.level - step));
            catchments.is_land[cell] &= self.has_outlet;
            catchments.take(catchments.place(cell), MARGIN as f32 * catchments.cell_size())?;
        }
        Ok(())
    }
}

/// The ground that a lake may cover. Where it would run out of that, it is dammed.
pub struct Zone {
    shares: Grid,
    corner: Place,
    cell_size: f32,
}

impl Zone {
    /// Some cells, of which there is at least one, and about one more around them.
    pub fn around(catchments: &Catchments, cells: &[usize]) -> Result<Self> {
        let frame = catchments.frame;
        let own =
            |&cell: &usize| Rectangle { column: cell % frame.width, row: cell / frame.width, width: 1, height: 1 };
        let area = cells.iter().map(own).fold(Rectangle::EMPTY, Rectangle::union).grown(MARGIN, frame.whole());
        let mut shares = Grid::new(area.width, area.height)?;
        for cell in cells.iter().flat_map(|&cell| line::neighbors(frame, cell).chain([cell])) {
            shares.row_mut(cell / frame.width - area.row)[cell % frame.width - area.column] = 1.0;
        }
        blur(&mut shares, ROUNDING)?;
        let corner = catchments.place(area.row * frame.width + area.column);
        Ok(Self { shares, corner, cell_size: catchments.cell_size() })
    }

    pub fn holds(&self, [x, y]: Place) -> bool {
        let place = [x - self.corner[0], y - self.corner[1]];
        line::across(&self.shares, self.cell_size, place, [0.0; 2], f32x4::ZERO).to_array()[0] > 0.5
    }
}
