//! Whether the land runs on from one tile into the next.

use crate::field::Grid;

/// In steps from one line of samples to the next: how far apart shared lines may be, and lines that lie side by side.
const SHARED: f64 = 0.2;
const ADJACENT: f64 = 3.0;

pub struct Seam<'a> {
    pub before: &'a Grid,
    pub after: &'a Grid,
    /// 0 if `after` lies to the east, and 1 if to the south.
    pub axis: usize,
}

/// A column or a row of a tile.
type Line<'a> = (&'a Grid, usize);

impl Seam<'_> {
    fn lines_in(&self, grid: &Grid) -> usize {
        [grid.width, grid.height][self.axis]
    }

    fn samples<'a>(&self, (grid, line): Line<'a>) -> impl Iterator<Item = f32> + use<'a> {
        let (first, stride, count) =
            if self.axis == 0 { (line, grid.width, grid.height) } else { (line * grid.width, 1, grid.width) };
        grid.values[first..].iter().step_by(stride).take(count).copied()
    }

    /// The sum of the differences, leaving out voids.
    fn gap(&self, one: Line, other: Line) -> f64 {
        let differences = self.samples(one).zip(self.samples(other)).map(|(a, b)| f64::from((a - b).abs()));
        differences.filter(|difference| difference.is_finite()).sum()
    }

    /// If the tiles share so many lines.
    pub fn meets(&self, overlap: usize) -> bool {
        let Self { before, after, .. } = *self;
        let count = self.lines_in(before);
        if overlap > count.min(self.lines_in(after)) {
            return false;
        }
        let step = f64::midpoint(self.gap((before, count - 1), (before, count - 2)), self.gap((after, 0), (after, 1)));
        match overlap {
            0 => self.gap((before, count - 1), (after, 0)) <= ADJACENT * step.max(self.along() / 2.0),
            _ => (0..overlap).all(|line| self.gap((before, count - overlap + line), (after, line)) <= SHARED * step),
        }
    }

    /// The sum of the steps along the seam itself.
    fn along(&self) -> f64 {
        let edge = || self.samples((self.after, 0));
        edge().zip(edge().skip(1)).map(|(a, b)| f64::from((a - b).abs())).filter(|step| step.is_finite()).sum()
    }

    pub fn has_relief(&self) -> bool {
        self.along() > 0.0
    }
}
