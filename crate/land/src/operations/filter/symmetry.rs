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
        if self.mode == SymmetryMode::Rotate4 && frame.width != frame.height {
            return Err(Error::invalid(
                "the map, for mode \"rotate4\",",
                "square",
                format!("{} × {}", frame.width, frame.height),
            ));
        }
        Ok(())
    }

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        let frame = terrain.frame();
        let band = ((self.width / frame.cell_size) as f32).max(1e-3);
        // The share of a sample's own height: 1 before the middle, 0 after it.
        let own = |samples: usize| {
            let mut shares = vec![0.0; samples];
            lanes::update(&mut shares, |at, _| {
                lanes::ease(0.5 + ((samples - 1) as f32 / 2.0 - lanes::counting(at)) / band)
            });
            shares
        };
        let (west, north) = (own(frame.width), own(frame.height));
        let keeps_west = !matches!(self.mode, SymmetryMode::MirrorY);
        let keeps_north = !matches!(self.mode, SymmetryMode::MirrorX | SymmetryMode::Rotate2);
        let mut land = Grid::from_lanes(frame.width, frame.height, |column, row| {
            let across = if keeps_west { lanes::load(&west, column) } else { f32x4::ONE };
            let down = if keeps_north { north[row] } else { 1.0 };
            terrain.heights.lanes(column, row) * across * down
        })?;
        // Sums of the same terms in either order are equal, so the result is symmetric to the bit.
        match self.mode {
            SymmetryMode::MirrorX => add_copy(&mut land, true, false),
            SymmetryMode::MirrorY => add_copy(&mut land, false, true),
            SymmetryMode::MirrorBoth => {
                add_copy(&mut land, true, false);
                add_copy(&mut land, false, true);
            }
            SymmetryMode::Rotate2 | SymmetryMode::Rotate4 => add_copy(&mut land, true, true),
        }
        if self.mode == SymmetryMode::Rotate4 {
            for (row, line) in terrain.heights.rows_mut().enumerate() {
                let turned = |column: usize| land.at(row, frame.width - 1 - column);
                line.iter_mut()
                    .enumerate()
                    .for_each(|(column, height)| *height = land.at(column, row) + turned(column));
            }
        } else {
            terrain.heights.paste(&land, 0, 0);
        }
        Ok(())
    }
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
