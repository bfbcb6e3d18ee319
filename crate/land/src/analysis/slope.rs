//! What the 3×3 window around a sample says: slope and aspect by Horn (1981), hillshade and curvature.

use wide::f32x4;

use crate::Result;
use crate::field::lanes::{self, atan2, splat};
use crate::field::window::{self, Window};
use crate::field::{Grid, Rectangle, Terrain};

const DEGREES: f32 = 180.0 / std::f32::consts::PI;

/// The rise for each metre eastward and northward.
#[inline(always)]
pub fn gradient([[a, b, c], [d, _, f], [g, h, i]]: Window<3>, cell_size: f64) -> [f32x4; 2] {
    let scale = (0.125 / cell_size) as f32;
    // Differences first: they are exact, where sums of high ground would round a gentle slope away.
    [((c - a) + (i - g) + 2.0 * (f - d)) * scale, ((a - g) + (c - i) + 2.0 * (b - h)) * scale]
}

/// The slope of a [`gradient`].
#[inline(always)]
pub fn degrees([east, north]: [f32x4; 2]) -> f32x4 {
    atan2((east * east + north * north).sqrt(), splat(1.0)) * DEGREES
}

/// The aspect of a [`gradient`].
#[inline(always)]
pub fn bearing([east, north]: [f32x4; 2]) -> f32x4 {
    let angle = atan2(-east, -north) * DEGREES;
    let angle = angle.simd_lt(0.0).select(angle + 360.0, angle);
    (east.simd_eq(0.0) & north.simd_eq(0.0)).select(splat(-1.0), angle.simd_lt(360.0) & angle)
}

/// The curvature in the middle of a window.
#[inline(always)]
pub fn bend([[_, north, _], [west, middle, east], [_, south, _]]: Window<3>, cell_size: f64) -> f32x4 {
    (((middle - north) + (middle - south)) + ((middle - west) + (middle - east)))
        * (1.0 / (cell_size * cell_size)) as f32
}

/// That of the quadratic which fits all nine heights best, which a bump under one of them sways less (Evans, 1980).
#[inline(always)]
pub fn fitted_bend([[a, b, c], [d, e, f], [g, h, i]]: Window<3>, cell_size: f64) -> f32x4 {
    let corners = ((e - a) + (e - c)) + ((e - g) + (e - i));
    let sides = ((e - b) + (e - h)) + ((e - d) + (e - f));
    (2.0 * corners - sides) * (1.0 / (3.0 * cell_size * cell_size)) as f32
}

#[inline(always)]
fn from_gradient(
    terrain: &Terrain,
    area: Rectangle,
    kernel: impl Fn(f32x4, f32x4) -> f32x4 + Sync + Copy,
) -> Result<Grid> {
    let cell_size = terrain.cell_size;
    window::map(
        &terrain.heights,
        area,
        #[inline(always)]
        move |window| {
            let [east, north] = gradient(window, cell_size);
            kernel(east, north)
        },
    )
}

/// Degrees from level.
pub fn slope(terrain: &Terrain, area: Rectangle) -> Result<Grid> {
    from_gradient(
        terrain,
        area,
        #[inline(always)]
        |east, north| degrees([east, north]),
    )
}

/// The parts of the unit normal: east, up and south.
pub fn normal(terrain: &Terrain, area: Rectangle) -> Result<[Grid; 3]> {
    let part = |axis: usize| {
        from_gradient(terrain, area, |east, north| {
            [0.0 - east, splat(1.0), north][axis] / (1.0 + east * east + north * north).sqrt()
        })
    };
    Ok([part(0)?, part(1)?, part(2)?])
}

/// The way the ground faces, in degrees clockwise from north; −1 where it is level.
pub fn aspect(terrain: &Terrain) -> Result<Grid> {
    from_gradient(
        terrain,
        terrain.heights.whole(),
        #[inline(always)]
        |east, north| bearing([east, north]),
    )
}

/// Gives the share of sunlight that ground with a [`gradient`] catches. The sun's angles are in degrees.
pub fn sunlight(altitude: f64, azimuth: f64) -> impl Fn(f32x4, f32x4) -> f32x4 + Sync + Copy {
    let (up, level) = libm::sincos(altitude.to_radians());
    let (sine, cosine) = libm::sincos(azimuth.to_radians());
    let up = up as f32;
    let sun_east = (level * sine) as f32;
    let sun_north = (level * cosine) as f32;
    #[inline(always)]
    move |east, north| {
        lanes::saturate((up - east * sun_east - north * sun_north) / (1.0 + east * east + north * north).sqrt())
    }
}

pub fn hillshade(terrain: &Terrain, altitude: f64, azimuth: f64) -> Result<Grid> {
    from_gradient(terrain, terrain.heights.whole(), sunlight(altitude, azimuth))
}

/// The negated Laplacian, per metre: positive on crests and negative in hollows.
pub fn curvature(terrain: &Terrain, area: Rectangle) -> Result<Grid> {
    let cell_size = terrain.cell_size;
    window::map(&terrain.heights, area, move |window| bend(window, cell_size))
}
