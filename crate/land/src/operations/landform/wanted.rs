//! The ground where a landform would show. Work under a mask's zeros, or deep under the sea, would be thrown away.

use crate::field::Region;
use crate::operations::prelude::*;

/// The most blocks along the map's longer side.
const MOST_BLOCKS: usize = 32;

/// Square blocks of the map, each with a margin.
pub struct Wanted(Vec<Region>);

impl Wanted {
    /// Within `margin` metres of any ground above `deepest` that the mask keeps.
    pub fn new(terrain: &Terrain, weights: Option<&Grid>, deepest: f32, margin: f64) -> Self {
        let frame = terrain.frame();
        let is_wanted = |&block: &Rectangle| {
            weights.is_none_or(|weights| weights.range_in(block)[1] > 0.0)
                && terrain.heights.range_in(block)[1] > deepest
        };
        let blocks = frame.whole().tiles([frame.size().div_ceil(MOST_BLOCKS); 2]).filter(is_wanted);
        Self(blocks.map(|block| frame.region_of(block).grown(margin.max(frame.cell_size))).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The least part of the map that holds it all.
    pub fn area(&self, frame: Frame) -> Rectangle {
        self.within(frame.whole(), frame).unwrap_or(Rectangle::EMPTY)
    }

    /// The least part of `area` that holds all that is wanted of it.
    pub fn within(&self, area: Rectangle, frame: Frame) -> Option<Rectangle> {
        let parts = self.0.iter().map(|block| frame.covering(block.corner(), block.far_corner()).intersection(area));
        parts.filter(|part| !part.is_empty()).reduce(Rectangle::union)
    }
}

/// The samples within `margin` metres of any that the mask keeps, and some more.
pub fn wanted_area(terrain: &Terrain, context: &Context, margin: f64) -> Rectangle {
    match context.weights {
        Some(_) => Wanted::new(terrain, context.weights, f32::MIN, margin).area(terrain.frame()),
        None => terrain.heights.whole(),
    }
}
