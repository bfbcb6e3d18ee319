//! A picture of a heightmap, to tell at a glance whether it was read right.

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
/// The shares of its red, green and blue that are left under water, and the blue that is added.
const UNDER_WATER: [f32; 3] = [0.3, 0.55, 0.6];
const WATER_BLUE: f32 = 60.0;

/// RGBA bytes: brighter where it is higher, lit from the north-west, and blue below any sea.
pub fn shaded(terrain: &Terrain, sea_level: Option<f32>) -> Result<Vec<u8>> {
    let [low, high] = terrain.heights.range();
    let light = slope::hillshade(terrain, SUN_ALTITUDE, SUN_AZIMUTH)?;
    let span = (high - low).max(1e-20);
    let pixel = |(&height, light): (&f32, f32)| {
        let grey = DARKEST + FROM_HEIGHT * (height - low) / span + FROM_LIGHT * light;
        let [red, green, blue] = UNDER_WATER.map(|share| share * grey);
        let is_wet = sea_level.is_some_and(|level| height < level);
        if is_wet { [red, green, blue + WATER_BLUE, 255.0] } else { [grey, grey, grey, 255.0] }.map(|part| part as u8)
    };
    Ok(terrain.heights.values.iter().zip(light.values).flat_map(pixel).collect())
}
