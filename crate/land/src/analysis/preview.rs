//! A grey picture of a heightmap, to tell at a glance whether it was read right.

use super::slope;
use crate::Result;
use crate::field::Terrain;

/// The sun of a GIS program's hillshade, in degrees.
const SUN_ALTITUDE: f64 = 45.0;
const SUN_AZIMUTH: f64 = 315.0;
/// The darkest grey, and what height and light add to it. Together they make white.
const DARKEST: f32 = 20.0;
const FROM_HEIGHT: f32 = 110.0;
const FROM_LIGHT: f32 = 125.0;

/// RGBA bytes: brighter where it is higher, and lit from the north-west.
pub fn shaded(terrain: &Terrain) -> Result<Vec<u8>> {
    let [low, high] = terrain.heights.range();
    let light = slope::hillshade(terrain, SUN_ALTITUDE, SUN_AZIMUTH)?;
    let span = (high - low).max(1e-20);
    let grey =
        |(height, light): (&f32, f32)| (DARKEST + FROM_HEIGHT * (height - low) / span + FROM_LIGHT * light) as u8;
    Ok(terrain.heights.values.iter().zip(light.values).map(grey).flat_map(|grey| [grey, grey, grey, 255]).collect())
}
