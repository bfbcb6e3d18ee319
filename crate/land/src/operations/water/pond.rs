//! A lake as it is planned, before it meets a terrain of any one size.

use super::catchments::Catchments;
use super::line::{self, Place};
use crate::field::gaussian::blur;
use crate::operations::prelude::*;

/// In cells: the margin that a zone's grid has, and the blur that rounds its edge.
const MARGIN: usize = 4;
const ROUNDING: f64 = 1.0;

pub struct Pond {
    /// That of a placed lake.
    pub id: Option<usize>,
    pub level: f32,
    /// The working cell that it is filled from.
    pub seed: usize,
    pub zone: Zone,
    /// The closed line that it is dug inside, and how deep.
    pub dug: Option<(Vec<[f64; 2]>, f32)>,
    pub has_outlet: bool,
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
