//! Each rule and combination agrees with a plain reference, and is the same at any size.

use serde_json::{Value, json};
use terrasketch::Project;
use terrasketch::field::{Grid, Terrain};
use terrasketch::operations::{Assets, apply};
use terrasketch::project::EditOptions;

use crate::common::*;
use crate::driving::*;

const ROAD: [[f64; 2]; 2] = [[100.0, 150.0], [900.0, 600.0]];
const CORNERS: [[f64; 2]; 5] = [[120.0, 90.0], [700.0, 130.0], [400.0, 380.0], [820.0, 700.0], [90.0, 610.0]];

fn places(points: &[[f64; 2]]) -> Value {
    points.iter().map(|[x, y]| json!({ "x": x, "y": y })).collect()
}

/// With a sea, a road and a round pad. Those two have no banks, so that the land stays smooth.
fn settled(size: usize) -> Project {
    let mut project = level(json!({ "size": size, "extent": 1000, "seaLevel": -20 }));
    add(&mut project, "noise", json!({ "octaves": 3, "wavelength": 600 }), None);
    add(&mut project, "path", json!({ "points": places(&ROAD), "width": 20, "strength": 1e-6 }), None);
    add(&mut project, "pad", json!({ "x": 300, "y": 800, "width": 100, "shape": "round", "strength": 1e-6 }), None);
    project
}

fn weights(project: &mut Project, mask: &Value, size: Option<f64>) -> Grid {
    project.mask_weights(mask, size, &Assets::new()).unwrap()
}

fn fade(outside: f64, softness: f64) -> f64 {
    let share = (1.0 - outside / softness).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

fn to_segment([x, y]: [f64; 2], [from, to]: [[f64; 2]; 2]) -> f64 {
    let [east, south] = [to[0] - from[0], to[1] - from[1]];
    let share = (((x - from[0]) * east + (y - from[1]) * south) / (east * east + south * south)).clamp(0.0, 1.0);
    (x - from[0] - share * east).hypot(y - from[1] - share * south)
}

/// Zero inside, which is told by the angle that the edges sweep.
fn to_outline(place: [f64; 2]) -> f64 {
    let edges = || (0..CORNERS.len()).map(|index| [CORNERS[index], CORNERS[(index + 1) % CORNERS.len()]]);
    let sweep = |ends: [[f64; 2]; 2]| {
        let [[a, b], [c, d]] = ends.map(|end| [end[0] - place[0], end[1] - place[1]]);
        (a * d - b * c).atan2(a * c + b * d)
    };
    let is_inside = edges().map(sweep).sum::<f64>().abs() > 3.0;
    if is_inside { 0.0 } else { edges().map(|edge| to_segment(place, edge)).fold(f64::MAX, f64::min) }
}

/// The rise for each metre east and south, and the curvature, over `scale` metres.
fn shape_at(land: &Terrain, [x, y]: [f64; 2], scale: f64) -> [f64; 3] {
    let step = scale / 2.0;
    let at = |east: f64, south: f64| f64::from(land.height_at(x + east * step, y + south * step));
    let lines = [(-1.0, 1.0), (0.0, 2.0), (1.0, 1.0)];
    let east = lines.map(|(line, weight)| weight * (at(1.0, line) - at(-1.0, line))).iter().sum::<f64>();
    let south = lines.map(|(line, weight)| weight * (at(line, 1.0) - at(line, -1.0))).iter().sum::<f64>();
    let bend = |(line, _)| {
        2.0 * at(0.0, line) - at(1.0, line) - at(-1.0, line) + 2.0 * at(line, 0.0) - at(line, 1.0) - at(line, -1.0)
    };
    [east / (8.0 * step), south / (8.0 * step), lines.map(bend).iter().sum::<f64>() / (3.0 * step * step)]
}

type Reference<'a> = Box<dyn Fn([f64; 2]) -> f64 + 'a>;

/// Each mask, what it should be, and how near to that it must come.
fn cases(land: &Terrain) -> Vec<(Value, Reference<'_>, f64)> {
    let samples = |test: &dyn Fn(f32) -> bool| {
        let place =
            |cell: usize| [cell % land.heights.width, cell / land.heights.width].map(|at| at as f64 * land.cell_size);
        Vec::from_iter((0..land.heights.values.len()).filter(|&cell| test(land.heights.values[cell])).map(place))
    };
    let nearest = |[x, y]: [f64; 2], places: &[[f64; 2]]| {
        places.iter().map(|place| (place[0] - x).powi(2) + (place[1] - y).powi(2)).fold(f64::MAX, f64::min).sqrt()
    };
    let sea = samples(&|height| height < -20.0);
    assert!(sea.len() > 200);

    let high = json!({ "by": "height", "min": 20, "softness": 25 });
    let is_high = |[x, y]: [f64; 2]| fade(20.0 - f64::from(land.height_at(x, y)), 25.0);
    let steep = json!({ "by": "slope", "min": 30, "softness": 12, "scale": 45 });
    let is_steep = |place| {
        let [east, south, _] = shape_at(land, place, 45.0);
        fade(30.0 - east.hypot(south).atan().to_degrees(), 12.0)
    };
    let facing = json!({ "by": "aspect", "toward": 340, "within": 40, "softness": 50, "scale": 60 });
    let is_facing = |place| {
        let [east, south, _] = shape_at(land, place, 60.0);
        let turn = ((-east).atan2(south).to_degrees() - 340.0).rem_euclid(360.0);
        fade(turn.min(360.0 - turn) - 40.0, 50.0)
    };
    let outline = json!({ "by": "outline", "points": places(&CORNERS), "softness": 70 });
    let with = |name: &str, metres: f64| {
        let mut mask = outline.clone();
        mask[name] = json!(metres);
        mask
    };
    let offsets = |radius: f64| {
        let steps = || (-12..=12).map(|step| f64::from(step) / 12.0);
        Vec::from_iter(steps().flat_map(|south| steps().map(move |east| [east * radius, south * radius])))
    };
    let rim = |radius: f64| {
        (0..90).map(move |step| f64::from(4 * step).to_radians().sin_cos()).map(move |(a, b)| [a * radius, b * radius])
    };
    let outlined = |[x, y]: [f64; 2], [east, south]: [f64; 2]| fade(to_outline([x + east, y + south]), 70.0);
    let gaussian = |[east, south]: [f64; 2]| (-(east * east + south * south) / (2.0 * 20.0 * 20.0)).exp();
    let blurring = offsets(60.0);
    vec![
        (high.clone(), Box::new(is_high), 1e-4),
        (steep.clone(), Box::new(is_steep), 1e-3),
        (facing.clone(), Box::new(is_facing), 1e-2),
        (
            json!({ "by": "curvature", "min": 0.01, "softness": 0.02, "scale": 80 }),
            Box::new(|place| fade(0.01 - shape_at(land, place, 80.0)[2], 0.02)),
            1e-3,
        ),
        (outline.clone(), Box::new(|place| fade(to_outline(place), 70.0)), 1e-3),
        (
            json!({ "by": "distance", "to": "road", "min": 60, "max": 110, "softness": 50 }),
            Box::new(|place| {
                let metres = (to_segment(place, ROAD) - 10.0).max(0.0);
                fade((60.0 - metres).max(metres - 110.0), 50.0)
            }),
            1e-3,
        ),
        (
            json!({ "by": "distance", "to": "pad", "max": 30, "softness": 90 }),
            Box::new(|[x, y]| fade((x - 300.0).hypot(y - 800.0) - 50.0 - 30.0, 90.0)),
            1e-3,
        ),
        (
            json!({ "by": "distance", "to": "sea", "max": 40, "softness": 120 }),
            Box::new(move |place| fade(nearest(place, &sea) - land.cell_size / 2.0 - 40.0, 120.0)),
            1e-3,
        ),
        (with("grow", 50.0), Box::new(|place| fade(to_outline(place) - 50.0, 70.0)), 0.12),
        (
            with("grow", -30.0),
            Box::new(move |place| rim(30.0).map(|step| outlined(place, step)).fold(1.0, f64::min)),
            0.12,
        ),
        (
            with("blur", 20.0),
            Box::new(move |place| {
                let sum = blurring.iter().map(|&step| gaussian(step) * outlined(place, step)).sum::<f64>();
                sum / blurring.iter().copied().map(gaussian).sum::<f64>()
            }),
            0.01,
        ),
        (
            json!({ "all": [steep, { "any": [high, { "not": facing }] }], "invert": true }),
            Box::new(move |place| 1.0 - is_steep(place).min(is_high(place).max(1.0 - is_facing(place)))),
            1e-2,
        ),
    ]
}

#[test]
fn each_rule_and_combination_agrees_with_a_plain_reference() {
    let mut project = settled(201);
    let land = fresh(&project, None);
    for (mask, expected, tolerance) in cases(&land) {
        let found = weights(&mut project, &mask, None);
        // Away from the borders, where a window stops.
        let cells = || (13..188).step_by(5).flat_map(|row| (13..188).step_by(3).map(move |column| [column, row]));
        let found = Vec::from_iter(cells().map(|[column, row]| f64::from(found.at(column, row))));
        let expected = Vec::from_iter(cells().map(|cell| expected(cell.map(|at| 5.0 * at as f64))));
        assert!(expected.iter().any(|&weight| weight < 0.01) && expected.iter().any(|&weight| weight > 0.99), "{mask}");
        let worst = found.iter().zip(&expected).map(|(found, expected)| (found - expected).abs()).fold(0.0, f64::max);
        assert!(worst <= tolerance, "{mask} is off by {worst}");
    }
}

#[test]
fn each_is_the_same_at_513_and_2049() {
    let land = fresh(&settled(65), None);
    let [mut coarse, mut fine] = [513, 2049].map(settled);
    [&mut coarse, &mut fine].into_iter().for_each(|project| project.refresh().unwrap());
    let masks = cases(&land).into_iter().map(|(mask, ..)| mask).chain([json!({ "by": "noise" })]);
    for mask in masks {
        let [coarse, fine] = [&mut coarse, &mut fine].map(|project| weights(project, &mask, None));
        let difference = root_mean_square(shared_differences(&coarse, &fine));
        assert!(difference < 0.01, "{mask} differs by {difference}");
    }
}

#[test]
fn a_layer_gets_the_weights_that_the_finished_land_does_and_follows_a_named_mask() {
    let mut project = settled(129);
    let before = fresh(&project, None);
    let masks = cases(&before).into_iter().map(|(mask, ..)| mask).chain([json!({ "by": "theme", "cover": "forest" })]);
    edit(&mut project, json!({ "setMask": { "name": "here" } }));
    let lift = json!({ "min": 8, "max": 8, "blend": "add", "mask": { "by": "mask", "name": "here" } });
    let expected = Vec::from_iter(masks.map(|mask| (weights(&mut project, &mask, None), mask)));
    add(&mut project, "bicubic", lift, None);
    for (weights, mask) in expected {
        edit(&mut project, json!({ "setMask": { "name": "here", "mask": mask } }));
        let mut rise = project.build(None).unwrap().terrain.heights;
        rise.zip(&before.heights, |new, old| (new - old) / 8.0);
        assert_near(&rise.values, &weights.values, 1e-3);
    }
}

#[test]
fn a_scale_measures_a_plane_right_up_to_its_borders_on_any_map() {
    for (width, height) in [(40, 31), (3, 3), (300, 3)] {
        let plane = drawn(width, height, |column, _| column as f32);
        let mut project = Project::from_terrain(plane, "plane").unwrap();
        for scale in [0.01, 7.0, 1e6] {
            let mask = json!({ "by": "slope", "min": 44.9, "max": 45.1, "scale": scale });
            assert_eq!(weights(&mut project, &mask, None).level(), Some(1.0), "{width} × {height} over {scale}");
        }
    }
}

#[test]
fn masks_that_refer_to_themselves_or_to_nothing_are_refused_and_change_nothing() {
    let mut project = settled(17);
    let named = |name: &str| json!({ "by": "mask", "name": name });
    let set = |name: &str, mask: Value| json!({ "setMask": { "name": name, "mask": mask } });
    edit(&mut project, set("a", json!({ "by": "noise" })));
    edit(&mut project, set("b", json!({ "not": named("a") })));
    add(&mut project, "hill", json!({ "mask": named("b") }), None);
    let before = project.document().clone();
    let layer = |mask: Value| json!({ "addLayer": { "layer": { "operation": "blur", "mask": mask } } });
    for (refused, message) in [
        (set("c", named("c")), r#"mask "c": a mask cannot refer to itself: "c" uses "c""#),
        (set("a", named("b")), r#"mask "a": a mask cannot refer to itself: "a" uses "b" uses "a""#),
        (layer(named("d")), r#"layer "Blur": there is no mask "d"; the choices are a, b"#),
        (layer(json!({ "by": "woods" })), r#"layer "Blur": only objects and holes can follow a material or the woods"#),
        (json!({ "removeMask": { "name": "b" } }), r#"the mask "b" is still used by layer "Hill""#),
        (json!({ "renameMask": { "name": "b", "to": "A" } }), r#"two named masks cannot both be named "A""#),
    ] {
        assert_eq!(try_edit(&mut project, refused, EditOptions::default()).unwrap_err().to_string(), message);
        assert!(*project.document() == before);
    }
    let land = shown(&mut project);
    edit(&mut project, json!({ "renameMask": { "name": "b", "to": "<b>" } }));
    edit(&mut project, json!({ "renameMask": { "name": "a", "to": "b" } }));
    assert_eq!(shown(&mut project), land);

    let refusal = apply(&mut blank(9, 9, 1.0), "blur", &json!({ "mask": named("a") })).unwrap_err();
    assert!(refusal.to_string().contains("use this mask in a Project"));
}

#[test]
fn masks_that_would_double_at_each_name_are_refused() {
    let mut project = settled(17);
    let mut mask = json!({ "by": "noise" });
    let refusal = (0..16).find_map(|level| {
        let name = format!("level {level}");
        let part = json!({ "by": "mask", "name": name });
        let set = json!({ "setMask": { "name": name, "mask": std::mem::replace(&mut mask, json!({ "all": [part, part] })) } });
        try_edit(&mut project, set, EditOptions::default()).err()
    });
    assert!(refusal.unwrap().to_string().contains("more than 1024 parts"));
}
