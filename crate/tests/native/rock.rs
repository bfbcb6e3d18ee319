//! What `strata`, `crags` and `scree` promise.

use serde_json::{Value, json};
use terrasketch::field::{Channel, Grid, Terrain};

use crate::common::*;

const ROCK: [&str; 3] = ["strata", "crags", "scree"];

/// A map of 1 km, from its height at metres east and south of the middle.
fn land(size: usize, height_at: impl Fn(f32, f32) -> f32) -> Terrain {
    ground(size, 1000.0, |x, y| height_at(x - 500.0, y - 500.0))
}

/// A steep, ribbed peak on a plain.
fn peak(size: usize) -> Terrain {
    land(size, |x, y| (380.0 - 1.4 * x.hypot(y) * (1.0 + 0.1 * (7.0 * y.atan2(x)).sin())).max(0.0))
}

fn change(start: &Terrain, name: &str, parameters: Value) -> (Grid, Terrain) {
    let end = changed(start, name, parameters);
    (rise(start, &end), end)
}

fn size_of(grid: &Grid) -> f32 {
    root_mean_square(grid.values.iter().copied())
}

fn mean(grid: &Grid) -> f32 {
    grid.values.iter().sum::<f32>() / grid.values.len() as f32
}

#[test]
fn level_ground_stays_level() {
    for name in ROCK {
        assert_eq!(change(&land(65, |_, _| 70.0), name, Value::Null).0.range(), [0.0; 2], "{name}");
    }
    // Nor does a moat open around a peak.
    let start = peak(129);
    let (cut, end) = change(&start, "strata", json!({ "amount": 1 }));
    assert!(cut.range()[0] < -20.0 && cut.range()[1] <= 0.0, "{:?}", cut.range());
    assert!(end.heights.range()[0] >= 0.0);
}

#[test]
fn the_rock_is_the_same_at_any_resolution() {
    for name in ROCK {
        let [coarse, fine] = [129, 257].map(|size| change(&peak(size), name, Value::Null).0);
        let gap = root_mean_square(shared_differences(&coarse, &fine));
        assert!(gap < 0.25 * size_of(&coarse), "{name}: {gap} m of {} m", size_of(&coarse));
    }
}

#[test]
fn an_edit_changes_no_rock_far_away() {
    let hills = |x: f32, y: f32| 40.0 * ((x / 35.0).sin() + (y / 45.0).sin());
    let edited = |x: f32, y: f32| hills(x, y) + (150.0 - 1.5 * (x + 400.0).hypot(y + 400.0)).max(0.0);
    for (name, size) in ROCK.into_iter().zip(["thickness", "size", "size"]) {
        let [one, other] = [land(129, hills), land(129, edited)].map(|land| change(&land, name, json!({ size: 60 })).0);
        let far = |grid: &Grid| Vec::from_iter((90..129).flat_map(|row| grid.row(row).to_vec()));
        assert!(root_mean_square(far(&one).into_iter()) > 0.1, "{name}");
        assert_near(&far(&one), &far(&other), 1e-3);
    }
}

#[test]
fn strata_turn_an_even_slope_into_hard_cliffs_and_soft_benches() {
    let start = land(257, |_, y| 0.6 * y);
    let end = after(start, "strata", json!({ "amount": 1, "dip": 0, "breaks": 0.2 }));
    let hardness = end.channel(Channel::HARDNESS).unwrap();
    let outcrop = end.channel(Channel::OUTCROP).unwrap();
    let slope = |cell: usize| (end.heights.values[cell + 257] - end.heights.values[cell - 257]) / 7.8;
    let mean_where = |grid: &Grid, least: f32, most: f32| {
        let cells = Vec::from_iter((257..256 * 257).filter(|&cell| (least..most).contains(&slope(cell))));
        assert!(cells.len() > 2000, "{} slopes from {least} to {most}", cells.len());
        cells.iter().map(|&cell| grid.values[cell]).sum::<f32>() / cells.len() as f32
    };
    assert!(mean_where(&hardness, 1.4, 99.0) > mean_where(&hardness, 0.0, 0.4) + 0.2);
    assert!(mean_where(&outcrop, 1.4, 99.0) > 0.9 && mean_where(&outcrop, 0.0, 0.4) < 0.05);
}

#[test]
fn level_beds_dig_no_trench_across_a_hillside() {
    for seed in 1..=4 {
        let end =
            after(land(257, |_, y| 0.8 * y), "strata", json!({ "seed": seed, "dip": 0, "folds": 0, "breaks": 0.7 }));
        let heights = &end.heights.values;
        let worst = (257..heights.len()).map(|cell| heights[cell - 257] - heights[cell]).fold(0.0, f32::max);
        assert!(worst < 2.0, "the ground falls back by {worst} m in one cell");
    }
}

#[test]
fn strata_of_no_amount_only_set_the_hardness() {
    let start = land(129, |x, y| 0.3 * (x + y));
    let set = |variation: f32| {
        let parameters = json!({ "amount": 0, "thickness": 30, "hardness": 0.3, "variation": variation });
        let (cut, end) = change(&start, "strata", parameters);
        assert_eq!(cut.range(), [0.0; 2]);
        assert!(end.channels.get(Channel::OUTCROP).is_none());
        end.channels.get(Channel::HARDNESS).unwrap().try_clone().unwrap()
    };
    assert_eq!(set(0.0).level(), Some(0.3));
    let varied = set(0.5);
    assert!((mean(&varied) - 0.3).abs() < 0.05, "{}", mean(&varied));
    assert!(varied.range()[0] < 0.15 && varied.range()[1] > 0.45);
}

#[test]
fn crags_follow_hardness_and_spare_loose_ground() {
    let with = |channel: Channel, value: f32| {
        let mut start = land(129, |x, _| 0.7 * x);
        start.channels.set(channel, Grid::level_at(2, 2, value).unwrap());
        let (change, end) = change(&start, "crags", Value::Null);
        [size_of(&change), mean(&end.channel(Channel::OUTCROP).unwrap())]
    };
    let soft = with(Channel::HARDNESS, 0.1);
    let hard = with(Channel::HARDNESS, 0.9);
    assert!(hard[0] > 1.5 * soft[0] && hard[1] > 1.5 * soft[1], "{hard:?} against {soft:?}");
    for channel in [Channel::ALLUVIUM, Channel::SCREE, Channel::SAND] {
        assert_eq!(with(channel, 3.0), [0.0; 2]);
    }
}

#[test]
fn scree_lowers_no_bedrock_beyond_what_it_moves() {
    let start = peak(129);
    let (mut bedrock, end) = change(&start, "scree", Value::Null);
    let rubble = end.channel(Channel::SCREE).unwrap();
    assert!(rubble.range()[1] > 10.0);
    assert!(mean(&bedrock).abs() < 0.02 * mean(&rubble), "{} m gained of {} m", mean(&bedrock), mean(&rubble));
    bedrock.zip(&rubble, |change, rubble| change - rubble);
    assert!(bedrock.range()[1] < 1e-3);
    assert!(end.heights.range()[0] > -0.3, "the plain was lowered");
    // The cliffs wear back evenly, so their edges stay sharp.
    let on_cliffs = (1..129 * 129).filter(|&cell| start.heights.values[cell] > 40.0);
    assert!(on_cliffs.map(|cell| bedrock.values[cell] - bedrock.values[cell - 1]).all(|step| step.abs() < 0.5));
    assert_eq!(change(&land(65, |x, y| 0.4 * (x + y)), "scree", Value::Null).0.range(), [0.0; 2]);
}

#[test]
fn a_cone_below_a_gully_is_round_and_rests_at_its_angle() {
    for turn in [0.0_f32, 0.4, 0.8] {
        let place = |x: f32, y: f32| [x * turn.cos() + y * turn.sin(), y * turn.cos() - x * turn.sin()];
        let start = land(257, |x, y| {
            let [ahead, aside] = place(x, y);
            (-1.2 * ahead - (60.0 - 0.8 * aside.abs()).max(0.0) * (-ahead / 60.0).clamp(0.0, 1.0)).max(0.0)
        });
        let end = after(start, "scree", json!({ "boulders": 0 }));
        let rubble = end.channel(Channel::SCREE).unwrap();
        let at = |cell: usize| end.heights.values[cell];
        let fall = |cell: usize| place((at(cell - 1) - at(cell + 1)) / 7.8, (at(cell - 257) - at(cell + 257)) / 7.8);
        let is_inside = |cell: &usize| (30..227).contains(&(cell % 257)) && rubble.values[*cell] > 6.0;
        let falls = Vec::from_iter((30 * 257..227 * 257).filter(is_inside).map(fall));
        let mut slopes = Vec::from_iter(falls.iter().map(|[ahead, aside]| ahead.hypot(*aside).atan().to_degrees()));
        slopes.sort_by(f32::total_cmp);
        let [toes, usual, steepest] = [1, 5, 9].map(|tenths| slopes[slopes.len() * tenths / 10]);
        assert!(toes < 24.0 && usual > 26.0 && steepest < 35.0, "{toes}°, {usual}° and {steepest}° at {turn}");
        // A pyramid would face only a few ways.
        for sector in -2..2 {
            let faces = |[ahead, aside]: &&[f32; 2]| (4.0 * aside.atan2(*ahead)).floor() as i32 == sector;
            assert!(falls.iter().filter(faces).count() > falls.len() / 25, "sector {sector} at {turn}");
        }
        let in_gully = end.height_at(f64::from(500.0 - 70.0 * turn.cos()), f64::from(500.0 - 70.0 * turn.sin()));
        assert!(in_gully > 24.0 + 10.0, "the gully's floor is at {in_gully} m");
    }
}
