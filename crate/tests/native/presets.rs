//! What every preset promises.

use serde_json::json;
use terrasketch::analysis::slope::slope;
use terrasketch::field::{Grid, Terrain};
use terrasketch::landscapes::presets;
use terrasketch::project::presets::{Variant, project};

use crate::common::*;
use crate::driving::*;

fn with_land() -> impl Iterator<Item = &'static str> {
    presets().iter().map(|preset| preset.name.as_str()).filter(|&name| name != "flat")
}

#[test]
fn every_preset_is_the_same_land_at_another_size() {
    for name in with_land() {
        let project = preset(name, 3, 1025);
        let [coarse, fine] = [513.0, 2049.0].map(|size| fresh(&project, Some(size)));
        let difference = root_mean_square(shared_differences(&coarse.heights, &fine.heights)) / relief(&fine);
        assert!(difference < 0.02, "{name}: {difference}");
    }
}

/// The 99th percentile of the change beyond three radii of a hill added beneath the erosion, as a share of the relief.
fn reach_of_an_edit(name: &str, seed: u32) -> f32 {
    let mut project = preset(name, seed, 1025);
    let before = project.build(Some(257.0)).unwrap().terrain;
    let extent = project.frame().extent();
    let [x, y] = [0.618, 0.37].map(|step| extent * (0.25 + 0.5 * (f64::from(seed) * step).fract()));
    let index = Some(erosion_index(&project));
    add(
        &mut project,
        "hill",
        json!({ "x": x, "y": y, "radius": 0.05 * extent, "height": 0.15 * relief(&before) }),
        index,
    );
    let Grid { values, .. } = project.build(Some(257.0)).unwrap().terrain.heights;
    let is_far = |cell: &usize| {
        ((cell % 257) as f64 * before.cell_size - x).hypot((cell / 257) as f64 * before.cell_size - y) > 0.15 * extent
    };
    let mut changes: Vec<_> =
        (0..values.len()).filter(is_far).map(|cell| (values[cell] - before.heights.values[cell]).abs()).collect();
    changes.sort_by(f32::total_cmp);
    changes[changes.len() * 99 / 100] / relief(&before)
}

#[test]
fn an_edit_stays_local() {
    for name in with_land() {
        let reaches: Vec<_> = (1..=crate::rounds(10)).map(|seed| reach_of_an_edit(name, seed)).collect();
        assert!(reaches.iter().filter(|&&reach| reach >= 0.01).count() <= reaches.len() / 10, "{name}: {reaches:?}");
    }
}

fn over(name: &str, extent: f64) -> Terrain {
    fresh(&project(name, Variant { seed: 2, size: Some(129.0), extent: Some(extent) }).unwrap(), None)
}

#[test]
fn a_small_map_is_a_hillside_and_not_a_toy_range() {
    for name in with_land() {
        let small = over(name, 500.0);
        let slopes = slope(&small, small.heights.whole()).unwrap().values;
        let mean = slopes.iter().sum::<f32>() / slopes.len() as f32;
        assert!(mean < 45.0 && (1.0..600.0).contains(&relief(&small)), "{name}: {mean}°, {} m", relief(&small));
        assert!(small.heights.range()[1] > 1.0, "{name} is all sea");
    }
    // A range shrunk to 500 m would rise and fall many times across it.
    let hillside = over("alpine", 500.0);
    let broad = after(hillside.try_clone().unwrap(), "blur", json!({ "sigma": 25 }));
    let detail = root_mean_square(shared_differences(&hillside.heights, &broad.heights));
    assert!(detail < 0.03 * relief(&hillside), "{detail} m of {} m", relief(&hillside));
}
