//! The ground that a cropped or extended map's older layers are built on.

use super::watering::traced_size;
use crate::document::Document;
use crate::field::{Frame, Raster, Region};

/// A canvas of more samples than this along a side is built as an overview, and the map is a window of that.
const LARGEST_WHOLE: f64 = 4097.0;
/// But only for cells finer than this share of those that the map was cropped at, so that cropping changes no land.
const FINER: f64 = 0.7;

#[derive(Clone, Copy)]
pub struct Canvas {
    pub raster: Raster,
    /// Whether it is only an overview, whose layers go on at the map's cells in tiles.
    pub is_overview: bool,
}

impl Canvas {
    /// For a `map` whose layers have `homes`.
    pub fn new(document: &Document, map: Raster, homes: Region) -> Self {
        let settings = &document.settings;
        let extent = homes.union(map.region()).extent();
        // A preview of a window is a window too.
        let is_large = extent / map.frame.cell_size.min(settings.frame.cell_size) + 1.0 > LARGEST_WHOLE + 0.5;
        let is_finer = |cropped_at: &f64| map.frame.cell_size < FINER * cropped_at;
        match settings.cropped_at.filter(is_finer).filter(|_| is_large && settings.symmetry.is_none()) {
            Some(cropped_at) => {
                // At the size that its rivers were traced at, so that they stay.
                let cells = traced_size((extent / cropped_at).round() as usize + 1) - 1;
                let frame = Frame { width: 2, height: 2, cell_size: extent / cells as f64 };
                let raster = Raster { frame, origin: homes.corner() }.holding(homes.union(map.region()));
                Self { raster, is_overview: true }
            }
            None => Self { raster: map.holding(homes), is_overview: false },
        }
    }
}
