//! `symmetry`: the same ground for every player.

use crate::operations::prelude::*;

choices! {
    pub enum SymmetryMode { MirrorX, MirrorY, MirrorBoth, Rotate2, Rotate4 }
}

parameters! {
    /// Repeats the west, north or north-west of the map by mirroring or turning, for fair multiplayer maps.
    pub struct Symmetry {
        /// `mirrorX` copies west to east and `mirrorY` north to south. `rotate4` needs a square map.
        mode: SymmetryMode = Parameter::choice(SymmetryMode::MirrorX),
        /// The width of the band in which the copies fade into each other, so that no crease shows.
        width: f64 = Parameter::distance(Extent(0.12), 0.5),
    }
}

impl Operation for Symmetry {
    const CATEGORY: Category = Category::Filter;

    fn check(&self, frame: Frame) -> Result<()> {
        self.mode.check(frame)
    }

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        fold(&mut terrain.heights, self.mode, self.width / terrain.cell_size)
    }
}

impl SymmetryMode {
    pub fn check(self, Frame { width, height, .. }: Frame) -> Result<()> {
        if self == Self::Rotate4 && width != height {
            return Err(Error::invalid("the map, for mode \"rotate4\",", "square", format!("{width} × {height}")));
        }
        Ok(())
    }

    /// Whether only the west is repeated, and whether only the north.
    pub fn halves(self) -> [bool; 2] {
        [self != Self::MirrorY, !matches!(self, Self::MirrorX | Self::Rotate2)]
    }

    /// How much of its own each column and each row of a grid keeps: 1 before the middle, and 0 after it.
    pub fn shares(self, sides: [usize; 2], band: f64) -> [Vec<f32>; 2] {
        let band = (band as f32).max(1e-3);
        [0, 1].map(|axis| {
            let mut shares = vec![1.0; sides[axis]];
            if self.halves()[axis] {
                let middle = (sides[axis] - 1) as f32 / 2.0;
                lanes::update(&mut shares, |at, _| lanes::ease(0.5 + (middle - lanes::counting(at)) / band));
            }
            shares
        })
    }
}

/// Makes a grid symmetric. The copies fade into each other over a `band` of cells.
pub fn fold(grid: &mut Grid, mode: SymmetryMode, band: f64) -> Result<()> {
    let [west, north] = mode.shares([grid.width, grid.height], band);
    let own = |column, row| grid.lanes(column, row) * lanes::load(&west, column) * north[row];
    let mut land = Grid::from_lanes(grid.width, grid.height, own)?;
    // Sums of the same terms in either order are equal, so the result is symmetric to the bit.
    match mode {
        SymmetryMode::MirrorX => add_copy(&mut land, true, false),
        SymmetryMode::MirrorY => add_copy(&mut land, false, true),
        SymmetryMode::MirrorBoth => {
            add_copy(&mut land, true, false);
            add_copy(&mut land, false, true);
        }
        SymmetryMode::Rotate2 | SymmetryMode::Rotate4 => add_copy(&mut land, true, true),
    }
    if mode == SymmetryMode::Rotate4 {
        for (row, line) in grid.rows_mut().enumerate() {
            let turned = |column: usize| land.at(row, land.width - 1 - column);
            line.iter_mut().enumerate().for_each(|(column, height)| *height = land.at(column, row) + turned(column));
        }
    } else {
        grid.paste(&land, 0, 0);
    }
    Ok(())
}

/// Adds the grid to itself, flipped along either axis or both.
fn add_copy(grid: &mut Grid, across: bool, down: bool) {
    let mut sum = vec![0.0; grid.width];
    let rows = if down { grid.height.div_ceil(2) } else { grid.height };
    for row in 0..rows {
        let other = if down { grid.height - 1 - row } else { row };
        sum.copy_from_slice(grid.row(other));
        if across {
            sum.reverse();
        }
        lanes::update(&mut sum, |at, copy| copy + grid.lanes(at, row));
        grid.row_mut(row).copy_from_slice(&sum);
        if across {
            sum.reverse();
        }
        grid.row_mut(other).copy_from_slice(&sum);
    }
}
