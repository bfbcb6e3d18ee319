//! A smooth mapping of one grid on to another, worked out at a few samples and interpolated between them.

use wide::f32x4;

use super::lanes::counting;
use super::{Frame, Grid};
use crate::Result;

/// The cells from one knot to the next. It is a multiple of the lanes.
const SPACING: usize = 8;

pub struct Lattice {
    frame: Frame,
    /// Knots in a row.
    width: usize,
    /// Each one's column and row in the other grid.
    knots: Vec<[f64; 2]>,
}

impl Lattice {
    /// `locate` takes metres east and south.
    pub fn of(frame: Frame, locate: impl Fn([f64; 2]) -> [f64; 2]) -> Self {
        let [width, height] = [frame.width, frame.height].map(|samples| (samples - 1).div_ceil(SPACING) + 1);
        let knot =
            |index: usize| locate([index % width, index / width].map(|at| (at * SPACING) as f64 * frame.cell_size));
        Self { frame, width, knots: (0..width * height).map(knot).collect() }
    }

    /// The least column and row, and the greatest. They are NaN if any knot is.
    pub fn bounds(&self) -> [[f64; 2]; 2] {
        let end = |sign: f64| {
            let farther = |best: f64, own: f64| if own.is_nan() || sign * own > sign * best { own } else { best };
            [0, 1].map(|axis| self.knots.iter().map(|knot| knot[axis]).fold(self.knots[0][axis], farther))
        };
        [end(-1.0), end(1.0)]
    }

    pub fn count_from(&mut self, corner: [f64; 2]) {
        self.knots.iter_mut().for_each(|knot| *knot = [knot[0] - corner[0], knot[1] - corner[1]]);
    }

    /// Cubic. A sample near a void is one too.
    pub fn sample(&self, source: &Grid) -> Result<Grid> {
        Grid::from_lanes(self.frame.width, self.frame.height, |column, row| {
            let [x, y] = self.at(column, row);
            source.cubic_call(x, y)
        })
    }

    /// Gives `value` to the samples of `target` that it maps to before zero, or past the `far_corner`.
    pub fn fill_beyond(&self, target: &mut Grid, far_corner: [f64; 2], value: f32) {
        target.update(|column, row, own| {
            let place = self.at(column, row);
            let is_within = |axis: usize| place[axis].simd_ge(0.0) & place[axis].simd_le(far_corner[axis] as f32);
            (is_within(0) & is_within(1)).select(own, value.into())
        });
    }

    #[inline(always)]
    fn at(&self, column: usize, row: usize) -> [f32x4; 2] {
        let height = self.knots.len() / self.width;
        let west = (column / SPACING).min(self.width - 2);
        let north = (row / SPACING).min(height - 2);
        let down = (row - north * SPACING) as f64 / SPACING as f64;
        let across = counting(column - west * SPACING) / SPACING as f32;
        [0, 1].map(|axis| {
            let knot = |column: usize, row: usize| self.knots[row * self.width + column][axis];
            let [from, to] =
                [west, west + 1].map(|column| knot(column, north) * (1.0 - down) + knot(column, north + 1) * down);
            across * (to - from) as f32 + from as f32
        })
    }
}
