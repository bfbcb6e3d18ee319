//! The samples that lie in holes, and the cells that are cut away with them.

use super::scan::Vertex;
use crate::field::reserved;
use crate::materials::LandCover;
use crate::operations::prelude::*;
use crate::steps::{Progress, Work};

/// Rows worked out between pauses.
const BAND_ROWS: usize = 64;

pub struct Holes {
    /// For each sample, 255 in a hole and 0 on solid ground.
    pub bytes: Vec<u8>,
    pub whole: Rectangle,
}

impl Holes {
    /// None, if no sample lies in one.
    pub fn find<'a>(cover: &'a LandCover, progress: &'a Progress) -> Work<'a, Result<Option<Self>>> {
        Box::pin(async move {
            let whole = cover.frame().whole();
            let mut bytes = reserved(whole.width * whole.height)?;
            for band in whole.tiles([whole.width, BAND_ROWS]) {
                let weights = cover.holes(band)?.into_grid(band)?;
                bytes.extend(weights.values.iter().map(|&weight| if weight >= 0.5 { u8::MAX } else { 0 }));
                progress.reach(band.row, whole.height).await;
            }
            Ok(bytes.contains(&u8::MAX).then_some(Self { bytes, whole }))
        })
    }

    pub fn none(whole: Rectangle) -> Result<Self> {
        Ok(Self { bytes: crate::field::zeroed_bytes(whole.width * whole.height)?, whole })
    }

    /// The map's last row goes on for ever.
    pub fn row(&self, row: usize) -> &[u8] {
        &self.bytes[row.min(self.whole.height - 1) * self.whole.width..][..self.whole.width]
    }

    /// Whether the cell south-east of a sample is cut away. One corner in a hole is enough, so that no ground hangs
    /// over a hole and no small one is lost.
    #[inline(always)]
    pub fn cuts(&self, column: usize, row: usize) -> bool {
        let [west, east] = [column, column + 1].map(|column| column.min(self.whole.width - 1));
        [row, row + 1].into_iter().map(|row| self.row(row)).any(|line| line[west] | line[east] != 0)
    }

    /// The samples that have both a cut cell and a whole one around them, row by row.
    pub(super) fn rim(&self) -> Result<Vec<Vertex>> {
        let Rectangle { width, height, .. } = self.whole;
        let cells = |row: usize| {
            let corners =
                Vec::from_iter(self.row(row).iter().zip(self.row(row + 1)).map(|(north, south)| north | south));
            Vec::from_iter(corners.iter().zip(&corners[1..]).map(|(west, east)| west | east))
        };
        let mut rim = Vec::new();
        let mut north = cells(0);
        for row in 0..height {
            let south = cells(row.min(height - 2));
            if north.contains(&u8::MAX) || south.contains(&u8::MAX) {
                rim.try_reserve(width).map_err(|_| Error::OutOfMemory { bytes: size_of_val(&rim[..]) })?;
                for column in 0..width {
                    let west = column.saturating_sub(1);
                    let east = column.min(width - 2);
                    if [north[east], south[west], south[east]] != [north[west]; 3] {
                        rim.push(Vertex::new(column as i32, row as i32));
                    }
                }
            }
            north = south;
        }
        Ok(rim)
    }

    /// For a triangle that lies wholly on one side of the rim.
    pub(super) fn swallows(&self, corners: [Vertex; 3]) -> bool {
        let middle = |place: fn(Vertex) -> i32| corners.map(place).iter().sum::<i32>() as usize / 3;
        self.cuts(middle(Vertex::column), middle(Vertex::row))
    }
}
