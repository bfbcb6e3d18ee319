//! Operations at one place. Their cost is set by their own size, and they may lie off the map.

pub mod cliff;
pub mod course;
pub mod flatten;
pub mod hill;
pub mod inlay;
pub mod pad;
pub mod path;
pub mod radial_scale;
pub mod ramp;
pub mod stamp;
pub mod sweep;
pub mod valley;

use super::prelude::*;

choices! {
    pub enum Outline { Round, Square }
}

impl Outline {
    /// 1 in the middle, falling over the outer `falloff` share of the radius, and 0 outside.
    #[inline(always)]
    pub fn taper(self, east: f32x4, south: f32, radius: f32, falloff: f32) -> f32x4 {
        match self {
            Self::Round => taper(east, south, radius, falloff),
            Self::Square => taper(lanes::max(east.abs(), splat(south.abs())), 0.0, radius, falloff),
        }
    }
}

/// How far east of `x` each column of `area` lies, rounded only once so that far positions stay precise.
fn eastings(area: Rectangle, cell_size: f64, x: f64) -> Vec<f32> {
    area.columns().map(|column| (column as f64 * cell_size - x) as f32).collect()
}

/// Replaces each height in `area` by `kernel(metres east, metres south, height)`,
/// measured from (`x`, `y`). Samples well beyond `reach` of it are passed over.
#[inline(always)]
pub fn reshape(
    terrain: &mut Terrain,
    area: Rectangle,
    [x, y, reach]: [f64; 3],
    kernel: impl Fn(f32x4, f32, f32x4) -> f32x4,
) {
    let east = eastings(area, terrain.cell_size, x);
    for row in area.rows() {
        let south = (row as f64 * terrain.cell_size - y) as f32;
        let half = ((reach * reach - f64::from(south * south)).max(0.0).sqrt() + terrain.cell_size) as f32;
        let chord = east.partition_point(|&east| east < -half)..east.partition_point(|&east| east <= half);
        let line = &mut terrain.heights.row_mut(row)[area.columns()][chord.clone()];
        let east = &east[chord];
        lanes::update(line, |at, height| kernel(lanes::load(east, at), south, height));
    }
}

/// 1 in the middle of a disc, falling over the outer `falloff` share of its radius, and 0 outside.
#[inline(always)]
fn taper(east: f32x4, south: f32, radius: f32, falloff: f32) -> f32x4 {
    taper_at((east * east + south * south).sqrt(), radius, falloff)
}

#[inline(always)]
fn taper_at(distance: f32x4, radius: f32, falloff: f32) -> f32x4 {
    let inside = radius - distance;
    if falloff * radius < 1e-30 {
        inside.simd_ge(0.0) & f32x4::ONE
    } else {
        lanes::saturate(inside * (1.0 / (falloff * radius)))
    }
}
