//! A grey picture of a heightmap, to tell at a glance whether it was read right.

use super::slope;
use crate::Result;
use crate::field::Terrain;

/// RGBA bytes: brighter where it is higher, and lit from the north-west.
pub fn shaded(terrain: &Terrain) -> Result<Vec<u8>> {
    let [low, high] = terrain.heights.range();
    let light = slope::hillshade(terrain, 45.0, 315.0)?;
    let grey =
        |(height, light): (&f32, f32)| (20.0 + 110.0 * (height - low) / (high - low).max(1e-20) + 125.0 * light) as u8;
    Ok(terrain.heights.values.iter().zip(light.values).map(grey).flat_map(|grey| [grey, grey, grey, 255]).collect())
}
