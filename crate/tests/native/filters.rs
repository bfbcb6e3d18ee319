//! The fast kernels against their definitions, written out plainly.

use serde_json::json;
use terrasketch::field::{Grid, Terrain, resample};

use crate::common::*;

const SIZES: [(usize, usize); 6] = [(2, 2), (3, 7), (4, 4), (9, 3), (21, 18), (50, 37)];

fn grainy(width: usize, height: usize) -> Terrain {
    after(rough(width, height, 1.0), "jaggie", json!({ "amplitude": 3 }))
}

#[test]
fn roughen_smooth_matches_its_definition() {
    for ((width, height), neighbors) in SIZES.into_iter().flat_map(|size| [4, 8, 24].map(|count| (size, count))) {
        let old = grainy(width, height).heights;
        let expected = drawn(width, height, |column, row| {
            let is_neighbor = |cell: &usize| {
                let across = column.abs_diff(cell % width);
                let down = row.abs_diff(cell / width);
                across + down > 0
                    && if neighbors == 4 { across + down == 1 } else { across.max(down) <= neighbors / 16 + 1 }
            };
            let around: Vec<_> = (0..width * height).filter(is_neighbor).map(|cell| old.values[cell]).collect();
            2.0 * old.at(column, row) - around.iter().sum::<f32>() / around.len() as f32
        });
        let actual = after(grainy(width, height), "roughenSmooth", json!({ "neighbors": neighbors, "roughen": true }));
        assert_near(&actual.heights.values, &expected.heights.values, 1e-4);
    }
}

#[test]
fn crawler_smooth_matches_one_window_at_a_time() {
    for ((width, height), limit) in SIZES.into_iter().flat_map(|size| [1.5, 1e6].map(|limit| (size, limit))) {
        let mut map = grainy(width, height).heights.values;
        for corner in (0..height - 2).flat_map(|row| (0..width - 2).map(move |column| row * width + column)) {
            let cell = |index: usize| corner + index / 3 * width + index % 3;
            for (side, a, b) in [(1, 0, 2), (3, 0, 6), (5, 2, 8), (7, 6, 8)] {
                if map[cell(side)].abs() <= limit {
                    map[cell(side)] = map[cell(side)] / 2.0 + (map[cell(a)] + map[cell(b)]) / 4.0;
                }
            }
            if map[cell(4)].abs() <= limit {
                map[cell(4)] = (map[cell(4)] + (0..9).map(|index| map[cell(index)]).sum::<f32>()) / 10.0;
            }
        }
        let actual = after(grainy(width, height), "crawlerSmooth", json!({ "minHeight": -limit, "maxHeight": limit }));
        assert_near(&actual.heights.values, &map, 1e-4);
    }
}

#[test]
fn band_smooth_matches_four_sweeps() {
    for (width, height) in SIZES {
        let mut map = grainy(width, height).heights.values;
        let rows = (0..height).map(|row| (0..width).map(|column| row * width + column).collect::<Vec<_>>());
        let columns = (0..width).map(|column| (0..height).map(|row| row * width + column).collect());
        for mut line in rows.chain(columns) {
            for _way in 0..2 {
                line.windows(2).for_each(|pair| map[pair[1]] = 0.7 * map[pair[0]] + 0.3 * map[pair[1]]);
                line.reverse();
            }
        }
        assert_near(&after(grainy(width, height), "bandSmooth", json!({ "carry": 0.7 })).heights.values, &map, 1e-4);
    }
}

#[test]
fn blur_is_within_a_hundredth_of_the_exact_filter() {
    let turned_pass = |grid: &Grid, sigma: f64| {
        let reach = (6.0 * sigma).ceil() as isize;
        let weights_for = |column: usize| {
            let mut weights = vec![0.0; grid.width];
            for offset in -reach..=reach {
                let source = column.saturating_add_signed(offset).min(grid.width - 1);
                weights[source] += (-0.5 * (offset as f64 / sigma).powi(2)).exp();
            }
            let total: f64 = weights.iter().sum();
            weights.iter().map(|weight| weight / total).collect()
        };
        let weights: Vec<Vec<f64>> = (0..grid.width).map(weights_for).collect();
        let exact = |row: usize, column: usize| {
            let terms = weights[column].iter().zip(grid.row(row));
            terms.map(|(weight, &height)| weight * f64::from(height)).sum::<f64>() as f32
        };
        drawn(grid.height, grid.width, exact).heights
    };
    let cliffs = || drawn(90, 70, |column, row| f32::from(column == 0 || (column > 40 && row > 30)));
    for make in [&cliffs as &dyn Fn() -> Terrain, &|| grainy(75, 41), &|| grainy(2, 30)] {
        for sigma in [0.3, 1.0, 2.4, 2.5, 7.0, 30.0, 400.0] {
            let expected = turned_pass(&turned_pass(&make().heights, sigma), sigma);
            let actual = after(make(), "blur", json!({ "sigma": sigma }));
            assert_near(&actual.heights.values, &expected.values, 0.01 * f64::from(relief(&make())));
        }
    }
}

#[test]
fn level_ground_stays_exactly_level() {
    for name in ["smooth", "blur", "roughenSmooth", "bandSmooth", "crawlerSmooth", "warp"] {
        assert_eq!(after(drawn(37, 29, |_, _| 1234.567), name, json!({})).heights.level(), Some(1234.567), "{name}");
    }
}

#[test]
fn resampling_keeps_a_plane() {
    for (width, height) in [(2, 2), (7, 40), (33, 21), (100, 9)] {
        let actual = resample::cubic(&drawn(33, 21, |x, y| 2.0 * x as f32 - y as f32).heights, width, height).unwrap();
        let expected =
            drawn(width, height, |x, y| 64.0 * x as f32 / (width - 1) as f32 - 20.0 * y as f32 / (height - 1) as f32);
        assert_near(&actual.values, &expected.heights.values, 0.05);
    }
}

#[test]
fn shrinking_averages_fine_detail_away() {
    let stripes = drawn(301, 301, |column, _| (column as f32 * 2.1).sin());
    let small = resample::cubic(&stripes.heights, 51, 51).unwrap();
    assert_near(&small.row(25)[2..49], &[0.0; 47], 0.02);
}

#[test]
fn symmetry_is_exact_and_keeps_its_source() {
    type Image = fn(usize, usize) -> (usize, usize);
    let modes: [(&str, Image); 5] = [
        ("mirrorX", |x, y| (39 - x, y)),
        ("mirrorY", |x, y| (x, 39 - y)),
        ("mirrorBoth", |x, y| (39 - x, 39 - y)),
        ("rotate2", |x, y| (39 - x, 39 - y)),
        ("rotate4", |x, y| (39 - y, x)),
    ];
    for (mode, image) in modes {
        let heights = after(grainy(40, 40), "symmetry", json!({ "mode": mode })).heights;
        assert_eq!(drawn(40, 40, |x, y| heights.at(image(x, y).0, image(x, y).1)).heights, heights, "{mode}");
        assert_eq!(heights.row(5)[..12], grainy(40, 40).heights.row(5)[..12], "{mode}");
    }
}

#[test]
fn terrace_makes_benches_and_never_runs_backward() {
    let heights =
        after(drawn(200, 2, |column, _| column as f32 * 0.2), "terrace", json!({ "step": 10, "sharpness": 0.8 }))
            .heights;
    assert_near(&heights.row(0)[32..68], &[10.0; 36], 1e-4);
    assert!(heights.row(0).is_sorted_by(|a, b| *a <= b + 1e-4));
}

#[test]
fn an_island_has_land_in_the_middle_and_sea_all_round() {
    for seed in 0..10 {
        let parameters = json!({ "seed": seed, "seaLevel": 20, "size": 1, "raggedness": 1 });
        let heights = after(drawn(90, 60, |_, _| 100.0), "island", parameters).heights;
        let sides = heights.rows().flat_map(|line| [line[0], line[89]]);
        assert!(sides.chain(heights.row(0).iter().chain(heights.row(59)).copied()).all(|height| height < 20.0));
        assert!(heights.at(45, 30) > 30.0);
    }
}
