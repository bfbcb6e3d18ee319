//! Endless points that lie at least one unit apart: a square of them that joins up with its own copies.
//!
//! The square is filled by Bridson, Fast Poisson Disk Sampling in Arbitrary Dimensions (2007).

use std::sync::LazyLock;

use wide::f32x4;

use crate::field::lanes::{self, LANES};
use crate::field::{Region, random};

/// About how many there are in a square unit.
pub const DENSITY: f64 = 0.75;
/// The side of the square in buckets, and that of a bucket in units.
const BUCKETS: usize = 8;
const BUCKET_SIDE: usize = 7;
const SIDE: usize = BUCKETS * BUCKET_SIDE;
/// Cells to a unit, so that none holds two points.
const FINENESS: usize = 2;
const TRIES: usize = 20;
/// A new point is tried from this near to another, up to this much farther.
const NEAREST: f32 = 1.001;
const SLACK: f32 = 0.35;

/// Some points that lie together.
pub struct Bucket {
    /// Which one it is, east and south.
    pub index: [i64; 2],
    pub region: Region,
    /// Units east and south of its corner. The last four are filled up with NaN.
    pub points: &'static [[f32x4; 2]],
}

/// Those that meet `region`, for points `spacing` metres apart in a pattern whose corner lies at `anchor`.
pub fn buckets(region: Region, anchor: [f64; 2], spacing: f64) -> impl Iterator<Item = Bucket> {
    static SQUARE: LazyLock<Vec<Vec<[f32x4; 2]>>> = LazyLock::new(|| bucketed(&square()));
    let side = BUCKET_SIDE as f64 * spacing;
    let span = move |axis: usize| {
        let index = |metres: f64| ((metres - anchor[axis]) / side).floor() as i64;
        index(region.corner()[axis])..=index(region.far_corner()[axis])
    };
    let bucket = move |index: [i64; 2]| {
        let [x, y] = [0, 1].map(|axis| anchor[axis] + index[axis] as f64 * side);
        let [column, row] = index.map(|index| index.rem_euclid(BUCKETS as i64) as usize);
        Bucket { index, region: Region { x, y, width: side, height: side }, points: &SQUARE[row * BUCKETS + column] }
    };
    span(1).flat_map(move |row| span(0).map(move |column| bucket([column, row])))
}

fn square() -> Vec<[f32; 2]> {
    let side = SIDE as f32;
    let across = SIDE * FINENESS;
    let cell = |place: f32, step: usize| ((place * FINENESS as f32) as usize + across + step - FINENESS) % across;
    let mut cells = vec![[f32::NAN; 2]; across * across];
    let mut points = Vec::new();
    let mut add_if_clear = |[x, y]: [f32; 2], points: &mut Vec<[f32; 2]>| {
        let apart = |a: f32, b: f32| (a - b).abs().min(side - (a - b).abs()).powi(2);
        let is_near = |[east, south]: [f32; 2]| apart(x, east) + apart(y, south) < 1.0;
        let steps = || 0..=2 * FINENESS;
        if !steps().any(|down| steps().any(|step| is_near(cells[cell(y, down) * across + cell(x, step)]))) {
            cells[cell(y, FINENESS) * across + cell(x, FINENESS)] = [x, y];
            points.push([x, y]);
        }
    };
    add_if_clear([0.5; 2], &mut points);
    let mut next = 0;
    while let Some(&[x, y]) = points.get(next) {
        for attempt in (0..TRIES).step_by(LANES) {
            let [turn, far] = [1, 2].map(|seed| random::along_row(attempt, next, random::stream(seed, 0)));
            let cosine = lanes::cos(turn * std::f32::consts::PI);
            let sine = lanes::max(1.0 - cosine * cosine, f32x4::ZERO).sqrt().copysign(turn);
            let distance = NEAREST + SLACK * far * far;
            for (east, south) in (cosine * distance).to_array().into_iter().zip((sine * distance).to_array()) {
                add_if_clear([x + east, y + south].map(|place| (place + side) % side), &mut points);
            }
        }
        next += 1;
    }
    points
}

fn bucketed(points: &[[f32; 2]]) -> Vec<Vec<[f32x4; 2]>> {
    let mut buckets = vec![Vec::new(); BUCKETS * BUCKETS];
    for point in points {
        let [column, row] = point.map(|place| place as usize / BUCKET_SIDE);
        buckets[row * BUCKETS + column].push(point.map(|place| place % BUCKET_SIDE as f32));
    }
    let in_lanes = |four: &[[f32; 2]]| {
        let part = |axis: usize| std::array::from_fn(|lane| four.get(lane).map_or(f32::NAN, |point| point[axis]));
        [0, 1].map(|axis| f32x4::from_array(part(axis)))
    };
    buckets.iter().map(|bucket| bucket.chunks(LANES).map(in_lanes).collect()).collect()
}
