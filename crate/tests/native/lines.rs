//! `valley` and `cliff`.

use serde_json::{Value, json};
use terrasketch::Project;
use terrasketch::analysis::flood::flood;
use terrasketch::field::{Grid, Terrain};
use terrasketch::operations::registry;

use crate::common::*;
use crate::driving::*;

const BENDS: [[i32; 2]; 5] = [[20, 30], [60, 25], [70, 60], [50, 90], [110, 100]];

fn line(places: &[[i32; 2]]) -> Value {
    places.iter().map(|[x, y]| json!({ "x": x, "y": y })).collect()
}

fn sections(operation: &str) -> Vec<Value> {
    let entry = registry().iter().find(|entry| entry.name == operation).unwrap();
    let shapes = entry.parameters.iter().find_map(|parameter| parameter.shapes).unwrap();
    shapes.iter().map(|shape| shape.points.iter().map(|[x, y]| json!({ "x": x, "y": y })).collect()).collect()
}

/// It falls to the east, but for a ridge across it.
fn hillside() -> Terrain {
    let ridge = |column: usize| (8.0 - (column as f32 - 64.0).abs() * 0.4).max(0.0);
    drawn(129, 129, |column, row| 40.0 - 0.2 * column as f32 + ridge(column) + 0.01 * row as f32)
}

fn ponds(heights: &Grid) -> Vec<f32> {
    let (width, height) = (heights.width, heights.height);
    let is_inside = |cell: usize| (1..width - 1).contains(&(cell % width)) && (1..height - 1).contains(&(cell / width));
    let (_, levels) = flood(heights, &Vec::from_iter((0..width * height).map(is_inside)), 0.0).unwrap();
    levels.iter().zip(&heights.values).map(|(level, ground)| level - ground).collect()
}

fn largest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(0.0, f32::max)
}

#[test]
fn a_valley_drains_whichever_way_it_is_drawn() {
    let reversed = Vec::from_iter(BENDS.into_iter().rev());
    for section in sections("valley") {
        for (seed, places) in [(1, &BENDS[..]), (2, &reversed), (3, &[[10, 64], [120, 60]])] {
            let parameters =
                json!({ "points": line(places), "width": 30, "depth": 8, "section": section, "seed": seed });
            let valley = after(hillside(), "valley", parameters).heights;
            let cuts = Vec::from_iter(hillside().heights.values.iter().zip(&valley.values).map(|(old, new)| old - new));
            assert!(cuts.iter().all(|&cut| cut >= 0.0) && largest(cuts) > 7.0);
            let pond = largest(ponds(&valley));
            assert!(pond < 0.4, "{places:?} holds {pond} m of water");
        }
    }
}

#[test]
fn a_floor_falls_all_the_way_even_in_level_ground() {
    for (ground, end) in [(hillside(), 115), (blank(129, 129, 1.0), 115), (blank(129, 129, 1.0), 128)] {
        let parameters = json!({ "points": line(&[[10, 64], [end, 64]]), "width": 24, "depth": 6, "roughness": 0 });
        let before = ground.heights.at(90, 64);
        let valley = after(ground, "valley", parameters).heights;
        let floor = &valley.row(64)[12..end as usize - 3];
        assert!(floor.windows(4).all(|floor| floor[3] <= floor[0] + 0.01), "{floor:?}");
        assert!(valley.at(60, 64) > valley.at(90, 64) && valley.at(90, 64) < before - 2.0);
        assert_eq!(largest(ponds(&valley)) < 0.2, end == 128 || before > 0.0);
    }
}

#[test]
fn a_valley_ends_at_the_shore() {
    let parameters = json!({ "points": line(&[[10, 64], [128, 64]]), "width": 24, "depth": 9, "seaLevel": 22 });
    let valley = after(hillside(), "valley", parameters).heights;
    let cuts = || hillside().heights.values.into_iter().zip(&valley.values).filter(|(old, new)| old > new);
    assert!(cuts().count() > 1000 && cuts().all(|(_, &new)| new > 21.5));
}

#[test]
fn a_valley_that_leaves_the_map_lets_no_sea_in() {
    let parameters = json!({ "points": line(&[[10, 64], [128, 64]]), "width": 30, "depth": 30, "seaLevel": 0 });
    let lowest = after(hillside(), "valley", parameters).heights.range()[0];
    assert!((0.5..4.0).contains(&lowest), "{lowest} m");
}

#[test]
fn a_cliff_raises_one_side_and_fades_into_the_land() {
    for section in sections("cliff") {
        for (flip, high, low) in [(false, 54, 74), (true, 74, 54)] {
            let points = line(&[[10, 64], [118, 64]]);
            let parameters =
                json!({ "points": points, "height": 5, "width": 8, "section": section, "flip": flip, "roughness": 0 });
            let cliff = after(blank(129, 129, 1.0), "cliff", parameters).heights;
            assert!((4.3..=5.0).contains(&cliff.at(64, high)), "{}", cliff.at(64, high));
            assert_eq!([cliff.at(64, low), cliff.at(64, 10), cliff.at(64, 118), cliff.at(8, high)], [0.0; 4]);
            assert!(largest(cliff.row(high).windows(2).map(|pair| (pair[1] - pair[0]).abs())) < 0.3);
        }
    }
}

const RING: [[i32; 2]; 6] = [[20, 24], [64, 16], [108, 24], [108, 104], [64, 112], [20, 104]];

#[test]
fn a_closed_cliff_is_a_plateau_with_no_way_up() {
    let reversed = Vec::from_iter(RING.into_iter().rev());
    let repeated = [&RING[..], &RING[..1]].concat();
    for (seed, places) in [(1, &RING[..]), (2, &reversed), (3, &repeated)] {
        let parameters = json!({ "points": line(places), "closed": true, "height": 8, "width": 6, "seed": seed });
        let heights = after(blank(129, 129, 1.0), "cliff", parameters).heights;
        assert_eq!(
            [heights.at(64, 64), heights.at(45, 80), heights.at(64, 2), heights.at(3, 64)],
            [8.0, 8.0, 0.0, 0.0]
        );
        for degrees in 0..360 {
            let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
            let at = |out: i32| [cosine, sine].map(|part| (64.0 + part * f64::from(out)).clamp(0.0, 128.0) as usize);
            let way = Vec::from_iter((0..90).map(at).map(|[x, y]| heights.at(x, y)));
            assert!(largest(way.windows(2).map(|pair| pair[0] - pair[1])) > 1.5, "a way up from {degrees}°");
            assert!(way[..30].windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.3), "a step on top at {degrees}°");
        }
    }
}

#[test]
fn a_closed_cliff_that_is_flipped_walls_its_ground_in() {
    let parameters =
        json!({ "points": line(&RING), "closed": true, "flip": true, "height": 8, "width": 6, "roughness": 0 });
    let heights = after(blank(129, 129, 1.0), "cliff", parameters).heights;
    assert_eq!([heights.at(64, 64), heights.at(64, 24)], [0.0; 2]);
    for [x, y] in [[64, 11], [64, 117], [16, 20], [112, 108]] {
        assert!(heights.at(x, y) > 7.0, "{} at {x}, {y}", heights.at(x, y));
    }
}

/// Across a crease the slope jumps, however small the cells. On a smooth surface it changes by half as much when they halve.
#[test]
fn bends_leave_no_crease() {
    let smooth = json!([{ "x": 0, "y": 0 }, { "x": 0.2, "y": 0 }, { "x": 0.8, "y": 1 }, { "x": 1, "y": 1 }]);
    for operation in ["valley", "cliff"] {
        let [coarse, fine] = [257, 513].map(|size| {
            let cell_size = 128.0 / (size - 1) as f64;
            let parameters = json!({ "points": line(&BENDS), "width": 40, "section": smooth, "roughness": 0 });
            let heights = after(blank(size, size, cell_size), operation, parameters).heights;
            let bend = |three: &[f32]| (three[0] - 2.0 * three[1] + three[2]).abs() / cell_size as f32;
            largest(heights.rows().flat_map(|row| row.windows(3).map(bend)))
        });
        assert!(fine < 0.7 * coarse, "{operation}: {coarse}, then {fine}");
    }
}

#[test]
fn they_follow_their_seed_and_not_the_resolution() {
    for operation in ["valley", "cliff"] {
        let build = |size: usize, seed: u32| {
            after(blank(size, size, 1024.0 / (size - 1) as f64), operation, json!({ "seed": seed }))
        };
        let [coarse, fine, other] = [build(129, 1), build(513, 1), build(513, 2)];
        let gap = |fine: &Terrain| root_mean_square(shared_differences(&coarse.heights, &fine.heights)) / relief(fine);
        assert!(gap(&fine) < 0.02 && gap(&other) > 3.0 * gap(&fine), "{operation}: {}, {}", gap(&fine), gap(&other));
    }
}

fn operations(project: &Project) -> Vec<&str> {
    project.document().layers.iter().map(|layer| layer.applied().map_or("", |applied| &applied.entry().name)).collect()
}

#[test]
fn a_valley_goes_beneath_the_erosion_and_a_cliff_above_it() {
    let mut project = hills(33);
    for operation in ["ranges", "rivers", "fans", "amplify", "crags", "path", "valley", "cliff"] {
        add(&mut project, operation, json!({}), None);
    }
    let stack = ["noise", "ranges", "valley", "rivers", "fans", "cliff", "amplify", "crags", "path"];
    assert_eq!(operations(&project), stack);
    add(&mut project, "valley", json!({}), Some(stack.len()));
    assert_eq!(operations(&project).last(), Some(&"valley"));
    assert_eq!(built_afresh(&project, None).report.features.len(), 1);

    let mut sketch = level(json!({ "size": 33 }));
    add(&mut sketch, "valley", json!({}), None);
    add(&mut sketch, "cliff", json!({}), None);
    sculpt(&mut sketch, json!({ "target": "shape", "addErosion": true }), [[10.0, 10.0, 0.0]]);
    let place = |name| operations(&sketch).iter().position(|operation| *operation == name);
    assert!(place("valley") < place("rivers") && place("rivers") < place("cliff"));
}

#[test]
fn landforms_go_in_their_order_and_beneath_roads() {
    let mut project = hills(33);
    for operation in ["rivers", "crags", "streams", "path", "snow", "strata", "scree", "glaciers"] {
        add(&mut project, operation, json!({}), None);
    }
    let stack = ["noise", "rivers", "glaciers", "strata", "crags", "streams", "scree", "snow", "path"];
    assert_eq!(operations(&project), stack);

    add(&mut project, "hill", json!({}), None);
    add(&mut project, "crags", json!({}), None);
    assert_eq!(operations(&project)[stack.len()..], ["hill", "crags"], "it dresses what was shaped last");

    let alpine = preset("alpine", 1, 33);
    let place = |name| operations(&alpine).iter().rposition(|operation| *operation == name);
    assert!(place("strata") < place("fans"), "a preset keeps its own order");
}

#[test]
fn they_are_mirrored_locked_undone_and_saved() {
    for operation in ["valley", "cliff"] {
        let mut project = hills(65);
        update(&mut project, json!({ "symmetry": "mirrorX" }));
        let outline = json!({ "points": line(&[[200, 150], [330, 150], [330, 260], [200, 260]]), "softness": 20 });
        edit(&mut project, json!({ "addLock": { "lock": outline } }));
        let before = fresh(&project, None);
        add(&mut project, operation, json!({ "points": line(&[[700, 60], [760, 300], [680, 700]]) }), None);
        let laid = fresh(&project, None);
        assert_eq!(shown(&mut project), bits(&laid));
        assert!(laid.heights.rows().all(|row| row.iter().eq(row.iter().rev())) && laid != before);
        for x in [210.0, 260.0, 320.0, 740.0] {
            assert_eq!(laid.height_at(x, 200.0), before.height_at(x, 200.0));
        }
        let opened = Project::open(&project.save(false).unwrap(), "it").unwrap();
        assert_eq!(fresh(&opened, None), laid);
        project.undo().unwrap();
        assert_eq!(shown(&mut project), bits(&before));
    }
}
