//! The copies that a symmetric map has of each place.

use super::filter::symmetry::SymmetryMode;
use super::prelude::*;
use crate::field::{Raster, Region};

/// A symmetry about a center.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Repeat {
    pub mode: SymmetryMode,
    pub center: [f64; 2],
}

/// One mirroring or turning: east and south change places first, and then each may be reversed.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Isometry {
    swaps: bool,
    flips: [bool; 2],
    center: [f64; 2],
}

impl Repeat {
    pub fn of(mode: SymmetryMode, map: Raster) -> Self {
        Self { mode, center: map.region().center() }
    }

    /// The same, counted from `origin`.
    pub fn seen_from(self, origin: [f64; 2]) -> Self {
        Self { center: [0, 1].map(|axis| self.center[axis] - origin[axis]), ..self }
    }

    /// The first changes nothing, and with no symmetry is the only one.
    pub fn copies(repeat: Option<Self>) -> impl Iterator<Item = Isometry> + Clone {
        const EAST: [bool; 2] = [true, false];
        const SOUTH: [bool; 2] = [false, true];
        const BOTH: [bool; 2] = [true; 2];
        let others: &[(bool, [bool; 2])] = match repeat.map(|repeat| repeat.mode) {
            None => &[],
            Some(SymmetryMode::MirrorX) => &[(false, EAST)],
            Some(SymmetryMode::MirrorY) => &[(false, SOUTH)],
            Some(SymmetryMode::MirrorBoth) => &[(false, EAST), (false, SOUTH), (false, BOTH)],
            Some(SymmetryMode::Rotate2) => &[(false, BOTH)],
            Some(SymmetryMode::Rotate4) => &[(true, EAST), (false, BOTH), (true, SOUTH)],
        };
        let center = repeat.map_or([0.0; 2], |repeat| repeat.center);
        let others = others.iter().map(move |&(swaps, flips)| Isometry { swaps, flips, center });
        std::iter::once(Isometry::default()).chain(others)
    }

    /// The east and south borders of the part that the rest of the map repeats.
    pub fn source_limits(self) -> [f64; 2] {
        [0, 1].map(|axis| if self.mode.halves()[axis] { self.center[axis] } else { f64::INFINITY })
    }

    /// The most samples of a grid whose copies are all on it. The center counts from its corner.
    pub fn area(self, frame: Frame) -> Rectangle {
        let doubled = self.center.map(|metres| (2.0 * metres / frame.cell_size).round());
        let room = |axis: usize, samples: usize| doubled[axis].min(2.0 * (samples - 1) as f64 - doubled[axis]);
        let mut spans = [room(0, frame.width), room(1, frame.height)];
        if self.mode == SymmetryMode::Rotate4 {
            spans = [spans[0].min(spans[1]); 2];
        }
        if spans[0].min(spans[1]) < 1.0 {
            return Rectangle::EMPTY;
        }
        let [column, row] = [0, 1].map(|axis| ((doubled[axis] - spans[axis]) / 2.0) as usize);
        Rectangle { column, row, width: spans[0] as usize + 1, height: spans[1] as usize + 1 }
    }
}

impl Isometry {
    pub fn inverse(self) -> Self {
        let [east, south] = self.flips;
        Self { flips: if self.swaps { [south, east] } else { self.flips }, ..self }
    }

    /// Whether it makes left into right.
    pub fn mirrors(self) -> bool {
        self.swaps ^ self.flips[0] ^ self.flips[1]
    }

    pub fn direction<T: Copy + std::ops::Neg<Output = T>>(self, [east, south]: [T; 2]) -> [T; 2] {
        let parts = if self.swaps { [south, east] } else { [east, south] };
        [0, 1].map(|axis| if self.flips[axis] { -parts[axis] } else { parts[axis] })
    }

    pub fn place(self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [east, south] = self.direction([x - self.center[0], y - self.center[1]]);
        [self.center[0] + east, self.center[1] + south]
    }

    pub fn region(self, region: Region) -> Region {
        Region::between(self.place(region.corner()), self.place(region.far_corner()))
    }

    /// Degrees clockwise from north.
    pub fn bearing(self, degrees: f64) -> f64 {
        if self == Self::default() {
            return degrees;
        }
        let swapped = if self.swaps { 270.0 - degrees } else { degrees };
        let mirrored = if self.flips[0] { -swapped } else { swapped };
        (if self.flips[1] { 180.0 - mirrored } else { mirrored }).rem_euclid(360.0) + 0.0
    }

    /// Where it takes `part` of the [`Repeat::area`] `whole`.
    pub fn rectangle(self, part: Rectangle, whole: Rectangle) -> Rectangle {
        let Rectangle { mut column, mut row, mut width, mut height } = part.seen_from(whole);
        if self.swaps {
            [column, row, width, height] = [row, column, height, width];
        }
        column = if self.flips[0] { whole.width - column - width } else { column };
        row = if self.flips[1] { whole.height - row - height } else { row };
        Rectangle { column: whole.column + column, row: whole.row + row, width, height }
    }

    pub fn grid(self, grid: &Grid) -> Result<Grid> {
        let [width, height] = if self.swaps { [grid.height, grid.width] } else { [grid.width, grid.height] };
        Grid::from_rows(width, height, |row, line| {
            let row = if self.flips[1] { height - 1 - row } else { row };
            match self.swaps {
                true => line.iter_mut().zip(grid.rows()).for_each(|(value, source)| *value = source[row]),
                false => line.copy_from_slice(grid.row(row)),
            }
            if self.flips[0] {
                line.reverse();
            }
        })
    }
}
