use serde_json::{Value, json};
use terrasketch::field::Grid;
use terrasketch::operations::{Category, registry};

use crate::common::*;

const BASES: [&str; 4] = ["simplex", "perlin", "value", "cellular"];

fn noises() -> impl Iterator<Item = Value> {
    let kinds = BASES.into_iter().flat_map(|basis| ["fbm", "ridged", "billow"].map(|fractal| (basis, fractal)));
    kinds.flat_map(|(basis, fractal)| [0, 9].map(|warp| json!({ "basis": basis, "fractal": fractal, "warp": warp })))
}

fn column(grid: &Grid, column: usize) -> Vec<f32> {
    grid.rows().map(|line| line[column]).collect()
}

#[test]
fn features_lie_at_the_same_places_at_every_resolution() {
    for entry in registry().iter().filter(|entry| entry.category == Category::Generate) {
        let [coarse, fine] = [1, 4]
            .map(|scale| after(blank(128 * scale + 1, 96 * scale + 1, 40.0 / scale as f64), &entry.name, json!({})));
        let difference = root_mean_square(shared_differences(&coarse.heights, &fine.heights));
        assert!(difference < 0.015 * relief(&fine), "{}: {}", entry.name, difference / relief(&fine));
        assert_ne!(coarse, after(blank(129, 97, 40.0), &entry.name, json!({ "seed": 2 })), "{}", entry.name);
    }
}

#[test]
fn adjoining_noise_maps_share_their_border() {
    for mut parameters in noises() {
        let mut tile = |x: f64, y: f64| {
            parameters["offset"] = json!({ "x": 3e6 + x, "y": y - 777.0 });
            after(blank(38, 150, 2.5), "noise", parameters.clone()).heights
        };
        let home = tile(0.0, 0.0);
        let east = tile(92.5, 0.0);
        let south = tile(0.0, 372.5);
        assert_eq!(column(&home, 37), column(&east, 0));
        assert_eq!(home.row(149), south.row(0));
        assert_ne!(home, east);
    }
}

#[test]
fn a_slight_warp_moves_noise_only_slightly() {
    // Warped noise is sampled point by point, and plain noise in runs. Both must be the same function.
    for basis in BASES {
        let [plain, warped] =
            [0.0, 1e-5].map(|warp| after(blank(70, 140, 1.0), "noise", json!({ "basis": basis, "warp": warp })));
        assert_near(&plain.heights.values, &warped.heights.values, 1e-3);
    }
}

#[test]
fn one_octave_is_continuous_and_keeps_to_its_amplitude() {
    for basis in BASES {
        let parameters = json!({ "basis": basis, "octaves": 1, "wavelength": 40, "amplitude": 1 });
        let heights = after(blank(600, 600, 1.0), "noise", parameters).heights;
        let [low, high] = heights.range();
        assert!((-1.0..-0.55).contains(&low) && (0.55..=1.0).contains(&high), "{basis}: {low} to {high}");
        assert_near(&heights.values[600..], &heights.values[..599 * 600], 0.14);
    }
}

/// Opposite borders are equal, and the land bends no more across the seam than it does elsewhere.
#[track_caller]
fn assert_tiles(grid: &Grid, label: &Value) {
    let turned = drawn(grid.height, grid.width, |x, y| grid.at(y, x)).heights;
    for grid in [grid, &turned] {
        let last = grid.width - 1;
        assert_eq!(column(grid, 0), column(grid, last), "{label}");
        let bend = |at: usize| {
            root_mean_square(grid.rows().map(|line| line[(at + last - 1) % last] + line[at + 1] - 2.0 * line[at]))
        };
        let elsewhere = (1..last).map(bend).fold(0.0, f32::max);
        assert!(bend(0) < 1.3 * elsewhere, "{label}: {} at the seam, {elsewhere} elsewhere", bend(0));
    }
}

#[test]
fn wrapped_maps_tile_without_a_crease() {
    for (width, height) in [(129, 129), (150, 67)] {
        for mut parameters in noises() {
            parameters["wrap"] = json!(true);
            assert_tiles(&after(blank(width, height, 1.0), "noise", parameters.clone()).heights, &parameters);
        }
        assert_tiles(
            &after(blank(width, height, 1.0), "diamondSquare", json!({ "wrap": true })).heights,
            &json!("diamondSquare"),
        );
        assert_tiles(&after(rough(width, height, 1.0), "seamless", json!({})).heights, &json!("seamless"));
    }
}

#[test]
fn diamond_square_keeps_its_corners_on_any_map() {
    for (width, height) in [(33, 33), (50, 21), (3, 200)] {
        let heights = after(blank(width, height, 1.0), "diamondSquare", json!({ "corners": [1, 2, 3, 4] })).heights;
        let corners = [(0, 0), (width - 1, 0), (0, height - 1), (width - 1, height - 1)].map(|(x, y)| heights.at(x, y));
        assert_near(&corners, &[1.0, 2.0, 3.0, 4.0], 1e-4);
    }
}

#[test]
fn one_fault_is_one_step() {
    let heights = after(blank(40, 40, 1.0), "faults", json!({ "count": 1, "firstStep": 5 })).heights;
    assert_eq!(heights.range(), [0.0, 5.0]);
    assert!(heights.values.iter().all(|height| [0.0, 5.0].contains(height)));
}

#[test]
fn a_caldera_sinks_the_summit() {
    let volcano = |caldera| {
        after(blank(161, 161, 1.0), "particles", json!({ "vents": 1, "caldera": caldera, "height": 1 })).heights
    };
    let summit = volcano(0.0).values.iter().position(|&height| height == 1.0).unwrap();
    assert!(volcano(0.3).values[summit] < 0.75);
}

#[test]
fn rescaled_generators_fill_their_range() {
    for name in ["bicubic", "loess"] {
        assert_eq!(after(blank(70, 45, 1.0), name, json!({ "min": -3, "max": 8 })).heights.range(), [-3.0, 8.0]);
    }
}
