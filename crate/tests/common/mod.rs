//! Maps and comparisons for every test.

#![allow(dead_code, reason = "each test program uses some of these")]

use serde_json::{Value, json};
use terrasketch::field::{Frame, Grid, Terrain};
use terrasketch::operations::apply;

pub fn blank(width: usize, height: usize, cell_size: f64) -> Terrain {
    Terrain::new(Frame { width, height, cell_size }).unwrap()
}

pub fn drawn(width: usize, height: usize, height_at: impl Fn(usize, usize) -> f32) -> Terrain {
    let values = (0..width * height).map(|cell| height_at(cell % width, cell / width)).collect();
    Terrain::of(Grid { width, height, values }, 1.0)
}

pub fn of_rows<const WIDTH: usize>(rows: &[[f32; WIDTH]]) -> Terrain {
    drawn(WIDTH, rows.len(), |column, row| rows[row][column])
}

pub fn after(mut terrain: Terrain, name: &str, parameters: Value) -> Terrain {
    apply(&mut terrain, name, &parameters).unwrap();
    terrain
}

/// A square of `extent` metres, whose heights are given by metres east and south.
pub fn ground(size: usize, extent: f32, height_at: impl Fn(f32, f32) -> f32) -> Terrain {
    let cell = extent / (size - 1) as f32;
    let heights = drawn(size, size, |column, row| height_at(column as f32 * cell, row as f32 * cell)).heights;
    Terrain::of(heights, cell.into())
}

pub fn changed(start: &Terrain, name: &str, parameters: Value) -> Terrain {
    after(start.try_clone().unwrap(), name, parameters)
}

pub fn rise(start: &Terrain, end: &Terrain) -> Grid {
    let mut rise = start.heights.try_clone().unwrap();
    rise.subtract_from(&end.heights);
    rise
}

pub fn share_over(grid: &Grid, least: f32) -> f32 {
    grid.values.iter().filter(|&&value| value > least).count() as f32 / grid.values.len() as f32
}

pub fn rough(width: usize, height: usize, cell_size: f64) -> Terrain {
    after(blank(width, height, cell_size), "noise", json!({ "seed": 5 }))
}

/// For `imitate` and `inlay`, which cannot run on their defaults.
pub fn example() -> Terrain {
    after(blank(48, 48, 20.0), "noise", json!({ "seed": 8, "fractal": "ridged" }))
}

pub fn bits(terrain: &Terrain) -> Vec<u32> {
    terrain.heights.values.iter().map(|height| height.to_bits()).collect()
}

pub fn relief(terrain: &Terrain) -> f32 {
    let [low, high] = terrain.heights.range();
    high - low
}

pub fn root_mean_square(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + f64::from(value).powi(2), count + 1.0));
    (sum / count).sqrt() as f32
}

/// The differences at the samples that a coarse map shares with a finer one.
pub fn shared_differences<'a>(coarse: &'a Grid, fine: &'a Grid) -> impl Iterator<Item = f32> + 'a {
    let step = (fine.width - 1) / (coarse.width - 1);
    let fine_at = move |cell: usize| fine.at(cell % coarse.width * step, cell / coarse.width * step);
    coarse.values.iter().enumerate().map(move |(cell, value)| value - fine_at(cell))
}

#[track_caller]
pub fn assert_near<T: Copy + Into<f64>>(actual: &[T], expected: &[T], tolerance: f64) {
    assert_eq!(actual.len(), expected.len());
    for (index, (&actual, &expected)) in actual.iter().zip(expected).enumerate() {
        let actual = actual.into();
        let expected = expected.into();
        assert!((actual - expected).abs() <= tolerance, "item {index} is {actual}, not {expected}");
    }
}
