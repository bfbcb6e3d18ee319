//! What `ranges`, `glaciers`, `fans` and `amplify` promise.

use serde_json::{Value, json};
use terrasketch::analysis::slope::slope;
use terrasketch::field::{Channel, Frame, Grid, Terrain};

use crate::common::*;

fn upland(size: usize) -> Terrain {
    ground(size, 8000.0, |x, y| 1500.0 + 100.0 * (x / 2000.0).sin() * (y / 2500.0).cos())
}

fn range(size: usize) -> Terrain {
    after(upland(size), "ranges", json!({ "spacing": 2500, "floor": 0 }))
}

/// A V that falls to the south, between ridges 3 km apart.
fn gorge() -> Terrain {
    ground(193, 6000.0, |x, y| 2000.0 - 0.12 * y + 0.55 * (1500.0 - ((x - 3000.0).abs() - 1500.0).abs()))
}

/// The metres across the gorge, `south` of its head, that lie within 15 m of its bed.
fn floor_width(terrain: &Terrain, south: f64) -> usize {
    let section = Vec::from_iter((2000..4000).map(|x| terrain.height_at(f64::from(x), south)));
    let bed = section.iter().copied().fold(f32::MAX, f32::min);
    section.iter().filter(|&&height| height < bed + 15.0).count()
}

fn mean_slope(terrain: &Terrain) -> f32 {
    let slopes = slope(terrain, terrain.heights.whole()).unwrap().values;
    slopes.iter().sum::<f32>() / slopes.len() as f32
}

#[test]
fn ranges_cut_an_upland_toward_its_floor_and_keep_its_peaks() {
    let cut = range(129);
    let [lowest, highest] = cut.heights.range();
    assert!((0.0..600.0).contains(&lowest) && (1250.0..2000.0).contains(&highest), "{lowest} to {highest} m");
    assert!((15.0..35.0).contains(&mean_slope(&cut)), "{}°", mean_slope(&cut));
    let gap = root_mean_square(shared_differences(&cut.heights, &range(513).heights));
    assert!(gap < 0.01 * relief(&cut), "{gap} m");
}

#[test]
fn ranges_leave_hard_rock_as_a_plateau_and_the_hardest_whole() {
    let standing = |hardness: f32| {
        let mut start = upland(129);
        start.channels.set(Channel::HARDNESS, Grid::level_at(2, 2, hardness).unwrap());
        let end = changed(&start, "ranges", json!({ "spacing": 2500, "floor": 1000 }));
        share_over(&rise(&start, &end), -30.0)
    };
    let [usual, hard, hardest] = [0.5, 0.85, 1.0].map(standing);
    assert!(usual < 0.1 && hard > 0.2 && hardest == 1.0, "{usual}, {hard} and {hardest}");
}

#[test]
fn ice_turns_a_gorge_into_a_trough_and_only_cuts() {
    let start = gorge();
    let end = changed(&start, "glaciers", json!({ "snowLine": 1500, "width": 600 }));
    assert!(floor_width(&end, 4000.0) > 4 * floor_width(&start, 4000.0), "{} m", floor_width(&end, 4000.0));
    let mut depth = rise(&end, &start);
    assert!(depth.range()[0] >= 0.0);
    depth.subtract_from(&end.channel(Channel::ICE).unwrap());
    assert!(root_mean_square(depth.values.into_iter()) < 0.01);
    assert_eq!(changed(&start, "glaciers", json!({ "snowLine": 5000 })).heights, start.heights);
}

#[test]
fn fans_only_add_and_make_gentle_ground() {
    let start = range(257);
    let end = changed(&start, "fans", json!({ "size": 400 }));
    let laid = rise(&start, &end);
    assert!(laid.range()[0] >= 0.0 && (0.02..0.3).contains(&share_over(&laid, 1.0)), "{}", share_over(&laid, 1.0));
    assert_near(&end.channel(Channel::ALLUVIUM).unwrap().values, &laid.values, 1e-3);
    let gentle = |terrain: &Terrain| 1.0 - share_over(&slope(terrain, terrain.heights.whole()).unwrap(), 6.0);
    assert!(gentle(&end) > 1.5 * gentle(&start), "{} against {}", gentle(&end), gentle(&start));
}

#[test]
fn amplify_adds_detail_and_keeps_the_given_shapes() {
    let coarse = after(range(129), "rivers", json!({ "amount": 0.4 }));
    let enlarged = coarse.resampled(Frame { width: 513, height: 513, cell_size: coarse.cell_size / 4.0 }).unwrap();
    let fine = changed(&enlarged, "amplify", Value::Null);
    let averaged = fine.resampled(coarse.frame()).unwrap();
    let moved = root_mean_square(shared_differences(&coarse.heights, &averaged.heights));
    assert!(moved < 0.01 * relief(&coarse), "{moved} m of {} m", relief(&coarse));

    let grain = |terrain: &Terrain| {
        let smooth = changed(terrain, "blur", json!({ "sigma": terrain.cell_size }));
        root_mean_square(rise(&smooth, terrain).values.into_iter())
    };
    assert!(grain(&fine) > 1.5 * grain(&enlarged), "{} against {}", grain(&fine), grain(&enlarged));
    assert!(fine.channel(Channel::GULLIES).unwrap().range()[1] > 1.0);
}

#[test]
fn amplify_has_detail_at_half_a_metre() {
    let hillside = |size: usize| after(ground(size, 128.0, |x, _| 0.4 * x), "amplify", json!({ "size": 12 }));
    let fine = hillside(257);
    let finest = rise(&hillside(129).resampled(fine.frame()).unwrap(), &fine);
    let size = root_mean_square(finest.values.into_iter());
    assert!((0.005..0.2).contains(&size), "{size} m");
}

#[test]
fn level_maps_stay_level_and_the_sea_floor_is_not_cut() {
    for name in ["ranges", "glaciers", "fans", "amplify"] {
        for size in [2, 40] {
            assert_eq!(
                after(ground(size, 900.0, |_, _| 70.0), name, Value::Null).heights.level(),
                Some(70.0),
                "{name}"
            );
        }
    }
    for name in ["ranges", "glaciers", "fans"] {
        assert_eq!(after(gorge(), name, json!({ "seaLevel": 5000 })).heights, gorge().heights, "{name}");
    }
}

#[test]
fn ice_digs_into_no_plain_and_opens_no_pool_of_sea() {
    let hill = || after(blank(129, 129, 30.0), "hill", json!({ "radius": 1300, "height": 900 }));
    assert_eq!(after(hill(), "glaciers", json!({ "snowLine": 0, "seaLevel": -10 })).heights.range()[0], 0.0);
    let lowest = |mut parameters: Value| {
        parameters["amount"] = json!(4);
        parameters["snowLine"] = json!(1000);
        after(gorge(), "glaciers", parameters).heights.range()[0]
    };
    assert!(lowest(json!({})) < 1200.0);
    assert!(lowest(json!({ "floor": 1270 })) >= 1270.0);
    assert!(lowest(json!({ "seaLevel": 1270 })) > 1265.0);
}
