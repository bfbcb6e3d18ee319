use serde_json::{Value, json};
use terrasketch::analysis::drainage::{Drainage, neighbors};
use terrasketch::analysis::slope::{curvature, slope};
use terrasketch::field::{Channel, Grid, Terrain};

use crate::common::*;

const KINDS: [&str; 3] = ["rivers", "droplets", "thermal"];

fn volume(terrain: &Terrain) -> f64 {
    terrain.heights.values.iter().copied().map(f64::from).sum()
}

fn moved(a: &Terrain, b: &Terrain) -> f64 {
    a.heights.values.iter().zip(&b.heights.values).map(|(a, b)| f64::from((a - b).abs())).sum()
}

/// Steep, rough ground in a bowl, which no drop can leave.
fn bowl() -> Terrain {
    let mut terrain = rough(120, 90, 1.0);
    let wall = drawn(120, 90, |x, y| 0.03 * ((x as f32 - 60.0).powi(2) + (y as f32 - 45.0).powi(2)) - 60.0).heights;
    terrain.heights.zip(&wall, |height, wall| height * 0.3 + wall);
    terrain
}

#[test]
fn a_flood_orders_all_the_land_and_fills_no_higher_than_the_spill() {
    let terraced = after(rough(70, 50, 1.0), "terrace", json!({ "sharpness": 1 }));
    for heights in [rough(70, 50, 1.0), terraced, blank(70, 50, 1.0)].map(|terrain| terrain.heights) {
        let is_land: Vec<_> =
            (0..3500).map(|cell| (1..69).contains(&(cell % 70)) && (1..49).contains(&(cell / 70))).collect();
        let Drainage { order, filled, .. } = Drainage::new(&heights, &is_land, vec![1.0; 3500], 2e-4).unwrap();
        assert_eq!(order.len(), 68 * 48);
        let mut is_known: Vec<_> = is_land.iter().map(|is_land| !is_land).collect();
        for cell in order.into_iter().map(|cell| cell as usize) {
            let lower: Vec<_> =
                neighbors(cell, 70).concat().into_iter().filter(|&next| filled[next] < filled[cell]).collect();
            assert!(!is_known[cell] && !lower.is_empty() && lower.iter().all(|&next| is_known[next]));
            let spill = lower.iter().map(|&next| filled[next]).fold(f32::MAX, f32::min);
            assert!(
                filled[cell] == heights.values[cell]
                    || (filled[cell] > heights.values[cell] && filled[cell] < spill + 1e-3)
            );
            is_known[cell] = true;
        }
    }
}

#[test]
fn thermal_and_droplets_conserve_volume_with_or_without_a_mask() {
    for (name, mask) in ["thermal", "droplets"]
        .into_iter()
        .flat_map(|name| [Value::Null, json!({ "by": "noise" })].map(|mask| (name, mask)))
    {
        let eroded = after(bowl(), name, json!({ "mask": mask }));
        let moved = moved(&eroded, &bowl());
        let lost = volume(&bowl()) - volume(&eroded);
        assert!(moved > 500.0 && lost.abs() < 1e-3 * moved, "{name} {mask}: moved {moved}, lost {lost}");
    }
}

#[test]
fn drops_that_run_off_the_map_only_remove_ground() {
    let slope = || drawn(60, 60, |x, _| x as f32);
    assert!(volume(&after(slope(), "droplets", json!({}))) < volume(&slope()) - 100.0);
}

#[test]
fn endless_rain_wears_the_land_down_and_no_further() {
    let [low, high] = rough(20, 20, 1.0).heights.range();
    let worn = after(rough(20, 20, 1.0), "droplets", json!({ "count": 1_000_000 }));
    assert!(
        worn.heights.values.iter().all(|height| (low - 0.25 * (high - low)..high).contains(height)),
        "{:?}",
        worn.heights.range()
    );
}

#[test]
fn a_spike_becomes_a_round_cone_at_the_talus_angle() {
    let spike = drawn(61, 61, |x, y| if (x, y) == (30, 30) { 3000.0 } else { 0.0 });
    let cone = after(spike, "thermal", json!({ "talus": 30, "iterations": 4000 }));
    let ring = [(10, 0), (8, 6), (6, 8), (0, 10)].map(|(x, y)| cone.heights.at(30 + x, 30 + y));
    assert_near(&ring, &[cone.height_at(37.071, 37.071); 4], 0.1);
    assert_near(&[slope(&cone, cone.heights.whole()).unwrap().at(38, 36)], &[30.0], 0.5);
}

#[test]
fn level_maps_and_the_sea_floor_are_left_alone() {
    for name in KINDS {
        for (width, height) in [(2, 2), (50, 40)] {
            assert_eq!(after(drawn(width, height, |_, _| -7.0), name, json!({})).heights.level(), Some(-7.0), "{name}");
        }
    }
    assert_eq!(after(bowl(), "rivers", json!({ "seaLevel": 500 })).heights, bowl().heights);
}

#[test]
fn rivers_carve_the_same_at_any_datum() {
    let mut sunk = rough(97, 65, 50.0);
    sunk.heights.map(|height| height - 3000.0);
    let mut sunk = after(sunk, "rivers", json!({}));
    let usual = after(rough(97, 65, 50.0), "rivers", json!({}));
    sunk.heights.map(|height| height + 3000.0);
    assert!(root_mean_square(shared_differences(&sunk.heights, &usual.heights)) < 0.01 * relief(&usual));
}

#[test]
fn masked_ground_keeps_its_bits_and_the_rest_erodes() {
    let start = || rough(130, 100, 30.0);
    for name in KINDS {
        let mut parameters = json!({ "mask": { "by": "height", "min": 0 } });
        if name == "thermal" {
            parameters["talus"] = json!(10);
        }
        let eroded = after(start(), name, parameters);
        let pairs: Vec<_> = start().heights.values.into_iter().zip(eroded.heights.values).collect();
        assert!(pairs.iter().all(|(old, new)| *old >= 0.0 || old == new), "{name}");
        assert!(pairs.iter().filter(|(old, new)| (old - new).abs() > 0.1).count() > 1000, "{name}");
    }
}

#[test]
fn a_mask_of_everything_is_no_mask() {
    for name in ["rivers", "thermal"] {
        let [plain, masked] = [Value::Null, json!({ "by": "height" })]
            .map(|mask| after(rough(400, 90, 30.0), name, json!({ "mask": mask })));
        assert_near(&plain.heights.values, &masked.heights.values, 0.01);
    }
}

#[test]
fn erosion_leaves_maps_that_account_for_the_change_and_can_mask() {
    for name in ["droplets", "thermal"] {
        let mut eroded = after(bowl(), name, json!({ "strength": 0.7 }));
        let [wear, sediment] = [Channel::WEAR, Channel::SEDIMENT].map(|channel| eroded.channel(channel).unwrap());
        eroded.heights.zip(&wear, |height, wear| height + wear);
        eroded.heights.zip(&sediment, |height, sediment| height - sediment);
        assert_near(&eroded.heights.values, &bowl().heights.values, 1e-4);
    }
    let eroded = after(rough(129, 129, 30.0), "rivers", json!({}));
    let flow = eroded.channel(Channel::FLOW).unwrap();
    let marked = after(
        eroded.try_clone().unwrap(),
        "normalize",
        json!({ "min": -9e3, "max": -9e3, "mask": { "by": "flow", "min": 5e5 } }),
    );
    assert!(flow.range()[1] > 1e6 && eroded.channel(Channel::SEDIMENT).unwrap().range()[1] > 1.0);
    assert!(marked.heights.values.iter().zip(flow.values).all(|(&height, flow)| (height == -9e3) == (flow >= 5e5)));
}

#[test]
fn three_hills_keep_their_places_and_heights_and_become_a_range() {
    let hills = [(2200.0, 2000.0, 1100.0), (5200.0, 2900.0, 1500.0), (7900.0, 1900.0, 900.0)];
    let raise = |terrain, (x, y, height)| {
        after(terrain, "hill", json!({ "x": x, "y": y, "height": height, "radius": 3000, "sigma": 850 }))
    };
    let sketch = || hills.into_iter().fold(blank(401, 201, 25.0), raise);
    let bend =
        |terrain: &Terrain| root_mean_square(curvature(terrain, terrain.heights.whole()).unwrap().values.into_iter());
    for seed in 1..=6 {
        let range = after(sketch(), "rivers", json!({ "seed": seed }));
        for (x, y, _) in hills {
            let peak =
                |radius: f64| range.heights.range_in(range.frame().around(x, y, radius))[1] / sketch().height_at(x, y);
            assert!(
                (0.85..=1.15).contains(&peak(450.0)) && peak(450.0) > 0.97 * peak(1200.0),
                "seed {seed}: {} at {x}",
                peak(450.0)
            );
        }
        assert!(bend(&range) > 10.0 * bend(&sketch()));
    }
}

#[test]
fn wide_land_with_valleys_of_its_own_stays_recognizable() {
    let mut land =
        after(blank(513, 513, 200.0), "noise", json!({ "wavelength": 9000, "amplitude": 500, "octaves": 3 }));
    land = after(land, "rivers", json!({ "valleySize": 2500 }));
    let again = after(land.try_clone().unwrap(), "rivers", json!({ "seed": 2 }));
    let difference = root_mean_square(shared_differences(&land.heights, &again.heights)) / relief(&land);
    // Land whose valleys are dammed and buried moves by a tenth of its relief.
    assert!(difference < 0.07, "{difference}");
}

#[test]
fn rivers_wear_hard_rock_less() {
    let worn = |hardness: f32| {
        let mut start = after(blank(129, 129, 30.0), "hill", json!({ "radius": 1900, "height": 900 }));
        start.channels.set(Channel::HARDNESS, Grid::level_at(2, 2, hardness).unwrap());
        moved(&after(start.try_clone().unwrap(), "rivers", json!({})), &start)
    };
    let [usual, hard] = [0.5, 1.0].map(worn);
    assert!(hard < 0.6 * usual, "{hard} against {usual}");
}

#[test]
fn rivers_leave_dry_land_dry_unless_told_otherwise() {
    let start = || rough(129, 129, 30.0);
    let drowned = |keep_dry: bool| {
        let end = after(start(), "rivers", json!({ "seaLevel": -50, "keepDry": keep_dry })).heights.values;
        start().heights.values.into_iter().zip(end).filter(|&(old, new)| old > -49.0 && new <= -50.0).count()
    };
    assert!(drowned(true) == 0 && drowned(false) > 0);
}
