//! What `dunes`, `shore` and `snow` promise.

use serde_json::json;
use terrasketch::analysis::slope::{aspect, slope};
use terrasketch::field::{Channel, Grid, Terrain};

use crate::common::*;

/// The mean over a box, in metres.
fn mean_in(grid: &Grid, terrain: &Terrain, from: [f64; 2], to: [f64; 2]) -> f32 {
    let values = grid.crop(terrain.frame().covering(from, to)).unwrap().values;
    values.iter().sum::<f32>() / values.len() as f32
}

#[test]
fn snow_and_dunes_only_add_and_their_channels_say_how_much() {
    for start in [rough(97, 80, 1.0), rough(97, 80, 25.0), ground(65, 900.0, |x, _| 0.02 * x)] {
        for (name, channel) in [("snow", Channel::SNOW), ("dunes", Channel::SAND)] {
            let end = changed(&start, name, json!({}));
            let rise = rise(&start, &end);
            let [least, most] = rise.range();
            assert!(least >= 0.0 && most > 0.1, "{name} moved the ground by {least} to {most} m");
            assert_eq!(end.channel(channel).unwrap(), rise, "{name}");
        }
    }
}

#[test]
fn little_sand_leaves_bare_ground_and_much_buries_it() {
    let plain = blank(129, 129, 12.0);
    let covered = |sand: f32| share_over(&changed(&plain, "dunes", json!({ "sand": sand })).heights, 0.3);
    assert!((0.03..0.25).contains(&covered(0.15)), "{}", covered(0.15));
    assert!(covered(1.0) > 0.98);
}

#[test]
fn slip_faces_look_downwind_and_rest_at_32_degrees() {
    for (sand, wind) in [(0.2, 270.0), (0.8, 270.0), (0.8, 30.0)] {
        let dunes = after(blank(257, 257, 3.0), "dunes", json!({ "sand": sand, "wind": wind }));
        let slopes = slope(&dunes, dunes.heights.whole()).unwrap().values;
        let mut faces = Vec::from_iter(slopes.into_iter().zip(aspect(&dunes).unwrap().values));
        faces.retain(|&(slope, _)| slope > 27.0);
        let count = faces.len() as f32;
        let mean = faces.iter().map(|(slope, _)| slope).sum::<f32>() / count;
        assert!((29.5..34.0).contains(&mean), "{mean}° with {sand} of sand");
        let downwind = faces.iter().filter(|(_, facing)| (facing - wind).to_radians().cos() < 0.0).count();
        assert!(downwind as f32 > 0.9 * count, "{downwind} of {count}");
    }
}

#[test]
fn sand_keeps_off_steep_ground_and_the_sea() {
    let start = ground(129, 3000.0, |x, _| 0.02 * (x - 800.0) + 0.6 * (x - 2200.0).max(0.0));
    let sand = rise(&start, &changed(&start, "dunes", json!({ "seaLevel": 0 })));
    let across = |from, to| mean_in(&sand, &start, [from, 0.0], [to, 3000.0]);
    assert_eq!([across(0.0, 790.0), across(2350.0, 3000.0)], [0.0; 2]);
    assert!(across(1200.0, 2000.0) > 3.0);
}

#[test]
fn snow_lies_lower_on_north_slopes_and_not_on_cliffs() {
    let ridge = ground(129, 2000.0, |_, y| 500.0 - 0.5 * (y - 1000.0).abs());
    let snow = rise(&ridge, &changed(&ridge, "snow", json!({ "snowLine": 300 })));
    let along = |y: f64| mean_in(&snow, &ridge, [0.0, y - 30.0], [2000.0, y + 30.0]);
    assert!(along(600.0) > 1.0 && along(1400.0) < 0.1 && along(50.0) == 0.0);

    let step = ground(129, 500.0, |x, _| 2.5 * (x - 200.0).clamp(0.0, 100.0));
    let snow = rise(&step, &changed(&step, "snow", json!({ "snowLine": -1000, "drift": 0 })));
    let across = |x: f64| mean_in(&snow, &step, [x - 10.0, 0.0], [x + 10.0, 500.0]);
    assert!(across(250.0) == 0.0 && across(175.0) > across(40.0) && across(40.0) > 2.5);
}

#[test]
fn snow_drifts_to_the_lee_and_hides_small_bumps() {
    let ridge = ground(129, 400.0, |x, _| (20.0 - 0.4 * (x - 200.0).abs()).max(0.0));
    for (wind, lee) in [(270, 1.0), (90, -1.0)] {
        let snow = rise(&ridge, &changed(&ridge, "snow", json!({ "snowLine": -1000, "wind": wind })));
        let beside = |metres: f64| mean_in(&snow, &ridge, [196.0 + metres, 0.0], [204.0 + metres, 400.0]);
        assert!(beside(25.0 * lee) > beside(-25.0 * lee) + 1.5 && beside(0.0) < beside(150.0));
    }
    let bumpy = after(blank(129, 129, 0.5), "noise", json!({ "wavelength": 3, "amplitude": 0.4 }));
    let roughness =
        |terrain: &Terrain| root_mean_square(slope(terrain, terrain.heights.whole()).unwrap().values.into_iter());
    assert!(roughness(&changed(&bumpy, "snow", json!({ "snowLine": -1000 }))) < 0.2 * roughness(&bumpy));
}

/// Land to the north, with a headland at 1 km east and a bay at 3 km.
fn coast(size: usize) -> Terrain {
    ground(size, 4000.0, |x, y| {
        let inland = 2000.0 + 700.0 * (x / 4000.0 * std::f32::consts::TAU).sin() - y;
        inland * if inland > 0.0 { 0.3 } else { 0.04 }
    })
}

#[test]
fn headlands_get_cliffs_and_bays_get_beaches_and_inland_keeps_its_bits() {
    let start = coast(257);
    let end = changed(&start, "shore", json!({}));
    let rise = rise(&start, &end);
    let [sand, rock] = [Channel::SAND, Channel::OUTCROP].map(|channel| end.channel(channel).unwrap());
    let headland = |grid| mean_in(grid, &start, [700.0, 2450.0], [1300.0, 2750.0]);
    let bay = |grid| mean_in(grid, &start, [2700.0, 1250.0], [3300.0, 1450.0]);
    assert!(headland(&rise) < -2.0 && bay(&rise) > -0.2, "{} and {}", headland(&rise), bay(&rise));
    assert!(headland(&rock) > 0.15 && bay(&rock) < 0.01);
    assert!(bay(&sand) > 0.2 && bay(&sand) > 2.0 * headland(&sand));
    assert!(slope(&end, end.heights.whole()).unwrap().range()[1] > 45.0);
    let mut inland = start.heights.values.iter().zip(&end.heights.values).filter(|(old, _)| **old > 200.0);
    assert!(inland.all(|(old, new)| old.to_bits() == new.to_bits()));
}

#[test]
fn hard_rock_stands_up_to_the_sea() {
    let lost = |hardness: f32| {
        let mut start = coast(129);
        start.channels.set(Channel::HARDNESS, Grid::level_at(2, 2, hardness).unwrap());
        share_over(&start.heights, 3.0) - share_over(&changed(&start, "shore", json!({ "waves": 1 })).heights, 3.0)
    };
    assert!(lost(0.1) > 2.0 * lost(0.9) && lost(0.9) > 0.0);
}

#[test]
fn a_fjord_and_a_map_without_a_coast_are_left_alone() {
    let fjord = ground(129, 5000.0, |x, _| (x - 2500.0).abs() - 400.0);
    let rise = rise(&fjord, &changed(&fjord, "shore", json!({})));
    assert!(root_mean_square(rise.values.into_iter()) < 0.1);
    for sea_level in [-1e4, 1e4] {
        let end = changed(&fjord, "shore", json!({ "seaLevel": sea_level }));
        assert_eq!(bits(&end), bits(&fjord));
        assert_eq!(end.channel(Channel::SAND).unwrap().range(), [0.0; 2]);
    }
}

#[test]
fn a_finer_grid_has_the_same_dunes_cliffs_and_drifts() {
    let plain = |size| ground(size, 1000.0, |x, _| 0.03 * x);
    let knolls = |size| ground(size, 1000.0, |x, y| 30.0 * (x / 70.0).sin() * (y / 110.0).sin());
    let cliffs = |size| ground(size, 1000.0, |x, y| 0.3 * (x - 300.0) + 20.0 * (y / 150.0).sin());
    type Start = fn(usize) -> Terrain;
    let cases: [(_, _, Start); 3] =
        [("dunes", json!({}), plain), ("snow", json!({}), knolls), ("shore", json!({ "waves": 1 }), cliffs)];
    for (name, parameters, start) in cases {
        let [coarse, fine] = [129, 513].map(|size| after(start(size), name, parameters.clone()));
        let difference = root_mean_square(shared_differences(&coarse.heights, &fine.heights));
        assert!(difference < 0.02 * relief(&fine), "{name} differs by {difference} m");
    }
}
