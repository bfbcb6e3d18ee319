//! A material's tiling texture. It is kept as a grid, so that it is saved, sent and undone as any other asset is.
//!
//! Each value is a color as 0xRRGGBB, which a float holds exactly.

use super::read::Picture;
use crate::field::resample;
use crate::operations::Color;
use crate::operations::prelude::*;

/// The pixels along each side that are kept.
pub const SIDE: usize = 512;

/// Reads a picture file, and stretches it to a square.
pub fn read(bytes: &[u8]) -> Result<Terrain> {
    let picture = Picture::read(bytes).map_err(|cause| Error::unreadable("the texture", cause))?;
    let plane =
        |index: usize| resample::linear(&picture.plane(if picture.channels < 3 { 0 } else { index })?, SIDE, SIDE);
    let planes = [plane(0)?, plane(1)?, plane(2)?];
    let color = |pixel: usize| Color::of(planes.each_ref().map(|plane| 255.0 * plane.values[pixel])).0 as f32;
    Ok(Terrain::of(Grid { width: SIDE, height: SIDE, values: (0..SIDE * SIDE).map(color).collect() }, 1.0))
}

/// Row by row. Any grid gives [`SIDE`] of them a side, so that no stored one can be wrong.
fn colors(Terrain { heights: grid, .. }: &Terrain) -> impl ExactSizeIterator<Item = Color> {
    let value = |pixel: usize| grid.at(pixel % SIDE * grid.width / SIDE, pixel / SIDE * grid.height / SIDE);
    (0..SIDE * SIDE).map(move |pixel| Color(value(pixel) as u32))
}

pub fn mean_color(texture: &Terrain) -> Color {
    Color::mean(colors(texture))
}

pub fn rgba(texture: &Terrain) -> Vec<u8> {
    colors(texture).flat_map(|Color(color)| (color << 8 | 0xff).to_be_bytes()).collect()
}
