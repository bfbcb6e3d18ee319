//! Heights in metres, on square cells.

use wide::u32x4;

use super::lanes::{self, LANES, splat};
use super::{Channel, Channels, Frame, Grid, Rectangle, parallel};
use crate::geography::{Georeference, Metadata};
use crate::{Error, Result};

/// Far beyond any land, yet small enough that squared slopes fit a float.
pub const HEIGHT_LIMIT: f32 = 1e12;

#[derive(Debug, PartialEq)]
pub struct Terrain {
    /// JavaScript looks at this memory, so operations write into it and never swap it for another.
    pub heights: Grid,
    pub cell_size: f64,
    pub channels: Channels,
    /// Only one that was read from files, or built by a project, has any.
    pub metadata: Option<Box<Metadata>>,
}

impl Terrain {
    /// Level ground at height zero.
    pub fn new(frame: Frame) -> Result<Self> {
        Ok(Self::of(Grid::new(frame.width, frame.height)?, frame.cell_size))
    }

    pub fn of(heights: Grid, cell_size: f64) -> Self {
        Self { heights, cell_size, channels: Channels::default(), metadata: None }
    }

    pub fn try_clone(&self) -> Result<Self> {
        let heights = self.heights.try_clone()?;
        Ok(Self {
            heights,
            cell_size: self.cell_size,
            channels: self.channels.clone(),
            metadata: self.metadata.clone(),
        })
    }

    /// The heights, then the channels.
    pub fn grids(&self) -> impl Iterator<Item = &Grid> {
        std::iter::once(&self.heights).chain(self.channels.iter().map(|(_, grid)| grid))
    }

    pub fn bytes(&self) -> usize {
        self.grids().map(Grid::bytes).sum()
    }

    /// The same land, `scale` times as large.
    pub fn scaled(&self, scale: f64) -> Result<Self> {
        let mut heights = self.heights.try_clone()?;
        heights.scale(scale as f32);
        Ok(Self { channels: self.channels.scaled(scale as f32)?, ..Self::of(heights, self.cell_size * scale) })
    }

    pub fn georeference(&self) -> Option<&Georeference> {
        self.metadata.as_ref()?.georeference.as_ref()
    }

    pub fn with_metadata(self, metadata: Metadata) -> Self {
        Self { metadata: (metadata != Metadata::default()).then(|| metadata.into()), ..self }
    }

    pub fn frame(&self) -> Frame {
        Frame { width: self.heights.width, height: self.heights.height, cell_size: self.cell_size }
    }

    /// The height between samples, at a position in metres. Off the map it is the nearest border's.
    pub fn height_at(&self, x: f64, y: f64) -> f32 {
        self.heights.linear(splat((x / self.cell_size) as f32), splat((y / self.cell_size) as f32)).to_array()[0]
    }

    /// A channel at this terrain's resolution. The water's level is NaN where the ground is dry.
    pub fn channel(&self, channel: Channel) -> Result<Grid> {
        let source = channel.declared().source;
        let missing = || Error::Refused(format!("there is no {} map until {source} has run", channel.name()));
        let mut grid = channel.resampled(self.channels.get(channel).ok_or_else(missing)?, self.frame())?;
        if channel == Channel::WATER_LEVEL {
            grid.zip(&self.heights, |level, ground| ground.simd_lt(level).select(level, splat(f32::NAN)));
        }
        Ok(grid)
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
