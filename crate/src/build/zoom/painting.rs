//! Strokes on tiles. Most brushes read only the sample that they change. Those that look around are painted once on a
//! grid of the stroke's own, as the ground that they need is seldom all on one tile.

use std::sync::Arc;

use crate::field::resample::Interpolation::Cubic;
use crate::field::{Coverage, Raster, Region};
use crate::operations::guard::Guard;
use crate::operations::prelude::*;
use crate::sculpt::{Stroke, Tool};

/// A stroke's own grid has this many cells in a radius, and at most so many along a side.
const CELLS_A_RADIUS: f64 = 16.0;
const MOST_CELLS: f64 = 1024.0;
/// In radii: how far from a dab any brush reads or writes.
const REACH: f64 = 1.6;

pub struct TiledStroke {
    stroke: Arc<Stroke>,
    bounds: Region,
    /// The overview's ground on its own grid, before and after it.
    ground: Option<[Coverage; 2]>,
}

pub fn looks_around(stroke: &Stroke) -> bool {
    matches!(stroke.brush().brush, Tool::Smooth | Tool::Erode)
}

fn paint(stroke: &Stroke, terrain: &mut Terrain, origins: [[f64; 2]; 2]) -> Result<()> {
    stroke.paint(0, terrain, origins, &Guard::default(), &mut |_, _| Ok(()))
}

impl TiledStroke {
    /// `overview` is needed if any stroke of its layer [`looks_around`], and is painted with this one.
    pub fn new(stroke: &Arc<Stroke>, overview: Option<(&mut Terrain, Raster)>, home: [f64; 2]) -> Result<Option<Self>> {
        let radius = stroke.brush().radius;
        let places = stroke.dabs.iter().map(|dab| Region::between([dab.x, dab.y], [dab.x, dab.y]));
        let Some(bounds) = places.reduce(Region::union).map(|bounds| bounds.grown(REACH * radius)) else {
            return Ok(None);
        };
        let mut ground = None;
        if let Some((overview, raster)) = overview {
            if looks_around(stroke) {
                let cell_size = (radius / CELLS_A_RADIUS).min(overview.cell_size).max(bounds.extent() / MOST_CELLS);
                let [width, height] = [bounds.width, bounds.height].map(|side| (side / cell_size).ceil() as usize + 2);
                let own = Raster { frame: Frame { width, height, cell_size }, origin: bounds.corner() };
                let nearby = Coverage::part(&overview.heights, raster, raster.nearest(own.region()))?;
                let before = nearby.read(own, Cubic)?;
                let mut after = Terrain::of(before.try_clone()?, cell_size);
                paint(stroke, &mut after, [own.origin, home])?;
                ground = Some([before, after.heights].map(|grid| Coverage::new(grid, own.region())));
            }
            paint(stroke, overview, [raster.origin, home])?;
        }
        Ok(Some(Self { stroke: stroke.clone(), bounds, ground }))
    }

    pub fn paint(&self, terrain: &mut Terrain, raster: Raster, home: [f64; 2]) -> Result<()> {
        if !self.bounds.meets(raster.region()) {
            return Ok(());
        }
        let Some([before, after]) = &self.ground else { return paint(&self.stroke, terrain, [raster.origin, home]) };
        let before = before.read(raster, Cubic)?;
        let mut change = before.try_clone()?;
        change.subtract_from(&after.read(raster, Cubic)?);
        if self.stroke.brush().brush == Tool::Smooth {
            // Smoothing is linear, so the tile's own detail can be smoothed apart from the slopes that it lies on.
            let mut detail = before;
            detail.subtract_from(&terrain.heights);
            let mut smoothed = Terrain::of(detail.try_clone()?, terrain.cell_size);
            paint(&self.stroke, &mut smoothed, [raster.origin, home])?;
            detail.subtract_from(&smoothed.heights);
            change.add(&detail);
        }
        terrain.heights.add(&change);
        Ok(())
    }
}
