//! Heights in metres, on square cells.

use std::sync::Arc;

use wide::u32x4;

use super::lanes::{self, LANES, splat};
use super::{Frame, Grid, Rectangle, parallel};
use crate::{Error, Result};

/// Far beyond any land, yet small enough that squared slopes fit a float.
pub const HEIGHT_LIMIT: f32 = 1e12;

#[derive(Debug, PartialEq)]
pub struct Terrain {
    /// JavaScript looks at this memory, so operations write into it and never swap it for another.
    pub heights: Grid,
    pub cell_size: f64,
    pub erosion: Option<Arc<ErosionMaps>>,
}

/// What erosion left behind. Each grid covers the map corner on corner, at a resolution of its own.
#[derive(Debug, PartialEq)]
pub struct ErosionMaps {
    /// The area that drained through each place, in square metres.
    pub flow: Grid,
    /// Ground removed, in metres.
    pub wear: Grid,
    /// Ground laid down, in metres.
    pub sediment: Grid,
}

impl ErosionMaps {
    pub fn all(&self) -> [&Grid; 3] {
        [&self.flow, &self.wear, &self.sediment]
    }

    /// For the same land, `scale` times as large.
    pub fn scaled(&self, scale: f32) -> Result<Self> {
        let times = |grid: &Grid, factor: f32| {
            let mut copy = grid.try_clone()?;
            copy.scale(factor);
            Ok::<_, Error>(copy)
        };
        Ok(Self {
            flow: times(&self.flow, scale * scale)?,
            wear: times(&self.wear, scale)?,
            sediment: times(&self.sediment, scale)?,
        })
    }

    pub fn named(&self, name: &str) -> Result<&Grid> {
        match name {
            "flow" => Ok(&self.flow),
            "wear" => Ok(&self.wear),
            "sediment" => Ok(&self.sediment),
            _ => Err(Error::unknown("erosion map", name, ["flow", "wear", "sediment"])),
        }
    }
}

impl Terrain {
    /// Level ground at height zero.
    pub fn new(frame: Frame) -> Result<Self> {
        Ok(Self::of(Grid::new(frame.width, frame.height)?, frame.cell_size))
    }

    pub fn of(heights: Grid, cell_size: f64) -> Self {
        Self { heights, cell_size, erosion: None }
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { heights: self.heights.try_clone()?, cell_size: self.cell_size, erosion: self.erosion.clone() })
    }

    /// The heights, then any erosion maps.
    pub fn grids(&self) -> impl Iterator<Item = &Grid> {
        std::iter::once(&self.heights).chain(self.erosion.iter().flat_map(|maps| maps.all()))
    }

    pub fn frame(&self) -> Frame {
        Frame { width: self.heights.width, height: self.heights.height, cell_size: self.cell_size }
    }

    /// The height between samples, at a position in metres. Off the map it is the nearest border's.
    pub fn height_at(&self, x: f64, y: f64) -> f32 {
        self.heights.linear(splat((x / self.cell_size) as f32), splat((y / self.cell_size) as f32)).to_array()[0]
    }

    /// One of the erosion maps, at this terrain's resolution.
    pub fn erosion_map(&self, name: &str) -> Result<Grid> {
        let missing = || Error::Refused(format!("there is no {name} map until rivers, droplets or thermal has run"));
        let maps = self.erosion.as_ref().ok_or_else(missing)?;
        super::resample::linear(maps.named(name)?, self.heights.width, self.heights.height)
    }

    pub fn check(&self) -> Result<()> {
        self.check_in(self.heights.whole())
    }

    /// Refuses what a host can write into shared memory but no kernel can use.
    pub fn check_in(&self, area: Rectangle) -> Result<()> {
        parallel::map_bands(area, |band| self.check_band(band)).into_iter().collect()
    }

    fn check_band(&self, area: Rectangle) -> Result<()> {
        // Without its sign, a float's bits rise with its size, and NaN's are the highest.
        let size = |values: &[f32], at| lanes::load(values, at).abs().to_bits();
        for row in area.rows() {
            let line = &self.heights.row(row)[area.columns()];
            let (blocks, tail) = line.as_chunks::<{ 4 * LANES }>();
            let largest = blocks.iter().fold(u32x4::ZERO, |largest, block| {
                largest.max(size(block, 0).max(size(block, 4)).max(size(block, 8).max(size(block, 12))))
            });
            let suspects = if largest.reduce_max() > HEIGHT_LIMIT.to_bits() { line } else { tail };
            if let Some(index) = suspects.iter().position(|height| height.abs().to_bits() > HEIGHT_LIMIT.to_bits()) {
                let column = area.columns().end - suspects.len() + index;
                let given = format!("{:?}", suspects[index]).replace("inf", "Infinity");
                let name = format!("the height at column {column}, row {row}");
                return Err(Error::invalid(name, format!("finite and within ±{HEIGHT_LIMIT:e} m"), given));
            }
        }
        Ok(())
    }
}
