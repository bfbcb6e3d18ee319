//! Brushes, paths, pads and layers, as a level designer uses them.

use serde_json::json;
use terrasketch::field::{Channel, Terrain, gaussian};
use terrasketch::operations::parameter::Point;
use terrasketch::operations::roads::Span;
use terrasketch::operations::{Category, apply, registry};
use terrasketch::project::measuring::{self, Measurement, Walker};
use terrasketch::project::{Warning, state::State};
use terrasketch::{Edit, Project};

use crate::common::*;
use crate::driving::*;

fn differences<'a>(a: &'a Terrain, b: &'a Terrain) -> impl Iterator<Item = f32> + 'a {
    a.heights.values.iter().zip(&b.heights.values).map(|(a, b)| a - b)
}

/// The difference between an edit's effect at 513 and at 2049 samples, as a share of that effect.
/// Detail finer than `sigma` metres is left out.
fn drift(sigma: f64, edit: impl Fn(&mut Project)) -> f32 {
    let mut project = hills(513);
    let before = [513.0, 2049.0].map(|size| project.build(Some(size)).unwrap().terrain);
    edit(&mut project);
    let [coarse, fine] = [0, 1].map(|index| {
        let mut after = project.build(Some(before[index].frame().size() as f64)).unwrap().terrain;
        after.heights.zip(&before[index].heights, |after, before| after - before);
        gaussian::blurred(&after.heights, sigma / after.cell_size).unwrap()
    });
    root_mean_square(shared_differences(&coarse, &fine)) / root_mean_square(coarse.values.iter().copied())
}

#[test]
fn each_brush_gives_the_same_land_at_any_size() {
    for brush in BRUSHES.into_iter().filter(|&brush| brush != "material") {
        for outline in ["round", "square"] {
            let drift = drift(0.0, |project| {
                let settings = json!({ "brush": brush, "radius": 90, "outline": outline, "roughness": 0.5 });
                draw(project, settings, [[200.0, 200.0, 0.0], [700.0, 500.0, 300.0]]);
                project.end_stroke().unwrap();
            });
            assert!(drift < 0.05, "{outline} {brush}: {drift}");
        }
    }
}

#[test]
fn each_kind_of_layer_gives_the_same_land_at_any_size() {
    // These cut finer gullies into a finer grid, so the tests of presets compare them against the relief. A bed is
    // never narrower than the grid can hold, so the tests of water compare where rivers lie.
    let others = ["rivers", "amplify", "streams", "lake"];
    let drifts = registry().iter().filter(|entry| !others.contains(&entry.name.as_str())).map(|entry| {
        let parameters = match (entry.category, entry.name.as_str()) {
            (Category::Generate, _) => json!({ "seed": 9 }),
            // An abutment is a wall, which stands where the samples let it. The tests of roads compare the spans.
            (_, "path") => json!({ "maxDepth": 1000, "seaLevel": -1000 }),
            _ => json!({}),
        };
        let sigma = if entry.category == Category::Erode { 12.0 } else { 0.0 };
        (&entry.name, drift(sigma, |project| _ = add(project, &entry.name, parameters.clone(), None)))
    });
    let strays: Vec<_> = drifts.filter(|(_, drift)| drift.is_nan() || *drift >= 0.05).collect();
    assert_eq!(strays, []);
}

#[test]
fn the_rate_of_events_does_not_change_a_stroke() {
    for brush in BRUSHES.into_iter().filter(|&brush| brush != "material") {
        let [slow, fast] = [60, 240].map(|rate| {
            let mut project = hills(129);
            let times = (0..=2 * rate).map(|event| f64::from(event) / f64::from(rate));
            let place =
                |time: f64| [200.0 + 600.0 * time.min(1.0), 400.0 + 150.0 * (3.0 * time.min(1.0)).sin(), 1000.0 * time];
            draw(&mut project, json!({ "brush": brush, "radius": 80 }), times.map(place));
            project.end_stroke().unwrap();
            fresh(&project, None)
        });
        let effect = root_mean_square(differences(&slow, &fresh(&hills(129), None)));
        let share = root_mean_square(differences(&slow, &fast)) / effect;
        assert!(share < 0.01, "{brush}: {share}");
    }
}

fn line(project: &mut Project, id: u32) -> Measurement {
    project.refresh().unwrap();
    measuring::measure_layer(project, id).unwrap()
}

#[test]
fn a_road_keeps_its_grade_and_a_pad_stays_level_whatever_lies_beneath() {
    let mut project = hills(513);
    update(&mut project, json!({ "seaLevel": -1000 }));
    add(&mut project, "pad", json!({ "x": 800, "y": 200, "width": 90, "length": 60, "rotation": 30 }), None);
    let points =
        json!([{ "x": 100, "y": 600 }, { "x": 700, "y": 620 }, { "x": 300, "y": 400 }, { "x": 800, "y": 200 }]);
    let road = add(&mut project, "path", json!({ "points": points, "width": 12, "maxGrade": 0.12 }), None);
    let mut levels = Vec::new();
    for seed in 0..6 {
        reseed(&mut project, seed);
        let steepest = line(&mut project, road).steepest;
        assert!((0.05..0.1225).contains(&steepest), "seed {seed}: {steepest}");
        assert_eq!(project.warnings(), []);
        let terrain = fresh(&project, None);
        let route = project.scenery().features.roads[0].clone();
        let kinds = route.kinds();
        for [x, y] in [[780.0, 200.0], [825.0, 215.0], [795.0, 220.0], [770.0, 175.0]] {
            assert_eq!(terrain.height_at(x, y), terrain.height_at(800.0, 200.0));
        }
        for (ends, _) in
            route.points.windows(3).zip(kinds.windows(2)).step_by(9).filter(|(_, kinds)| *kinds == [Span::Ground; 2])
        {
            let [x, y] = ends[1];
            let east = ends[2][0] - ends[0][0];
            let south = ends[2][1] - ends[0][1];
            let [left, right] = [-3.0, 3.0]
                .map(|side| side / east.hypot(south))
                .map(|side| terrain.height_at(x - south * side, y + east * side));
            assert_near(&[left], &[right], 0.2);
        }
        levels.push(terrain.height_at(800.0, 200.0));
    }
    assert!(levels.windows(2).all(|pair| pair[0] != pair[1]), "the pad follows the land");
}

#[test]
fn a_road_that_cannot_climb_says_so() {
    let end = |x: i32, elevation: Option<i32>| json!({ "x": x, "y": 50, "elevation": elevation });
    let slope = || drawn(101, 101, |column, _| column as f32 * 0.5);
    for points in [[end(10, Some(0)), end(90, Some(40))], [end(10, None), end(90, None)]] {
        let message =
            apply(&mut slope(), "path", &json!({ "points": points, "maxGrade": 0.1 })).unwrap_err().to_string();
        assert!(message.contains("cannot climb 40.0 m in 80.0 m") && message.ends_with("0.5"), "{message}");
    }
    let ramp = after(
        slope(),
        "path",
        json!({ "points": [end(10, Some(100)), end(90, Some(108))], "maxGrade": 0.1, "width": 6 }),
    );
    assert_near(&[10, 50, 90].map(|column| ramp.heights.at(column, 52)), &[100.0, 104.0, 108.0], 1e-3);

    let mut project = hills(257);
    let road = add(&mut project, "path", json!({ "maxGrade": 0.001 }), None);
    assert!(line(&mut project, road).steepest < 0.0011);
    assert!(
        matches!(&project.warnings()[..], [Warning { layer: Some(id), message, .. }] if *id == road && message.contains("cannot climb"))
    );
    change(&mut project, road, json!({ "parameters": { "maxGrade": null } }));
    line(&mut project, road);
    assert_eq!(project.warnings(), []);
}

#[test]
fn a_painted_river_never_rises() {
    for seed in 0..6 {
        let mut project = hills(513);
        add(&mut project, "path", json!({ "profile": "river", "joinsWater": false }), None);
        reseed(&mut project, seed);
        let terrain = project.build(None).unwrap().terrain;
        let bed: Vec<_> =
            project.scenery().features.rivers[0].points.iter().map(|&[x, y]| terrain.height_at(x, y)).collect();
        assert!(bed.windows(2).all(|pair| pair[1] <= pair[0] + 1e-3) && bed.len() > 50, "seed {seed}");
    }
}

#[test]
fn any_layer_takes_a_strength_and_a_painted_mask() {
    let mut project = level(json!({ "size": 101, "extent": 1000 }));
    draw(&mut project, json!({ "brush": "flatten", "elevation": 40, "radius": 5000 }), [[500.0, 500.0, 0.0]]);
    project.end_stroke().unwrap();
    let id = project.document().layers[0].id;
    let at = |project: &Project, x| fresh(project, None).height_at(x, 500.0);
    change(&mut project, id, json!({ "strength": 0.25 }));
    assert_eq!(at(&project, 100.0), 10.0);
    for (x, invert, radius) in [(300.0, false, 300), (350.0, true, 40)] {
        draw(
            &mut project,
            json!({ "brush": "mask", "layer": id, "radius": radius, "invert": invert }),
            [[x, 500.0, 0.0]],
        );
        project.end_stroke().unwrap();
    }
    assert_eq!([200.0, 350.0, 800.0].map(|x| at(&project, x)), [10.0, 0.0, 0.0]);
    project.edit(Edit::ClearMask { id: terrasketch::edit::Id(id) }).unwrap();
    assert_eq!(at(&project, 800.0), 10.0);
}

fn island() -> Project {
    let mut project = preset("island", 3, 129);
    for target in ["shape", "detail"] {
        draw(&mut project, json!({ "target": target }), [[3000.0, 3000.0, 0.0], [5000.0, 3500.0, 200.0]]);
        project.end_stroke().unwrap();
    }
    add(&mut project, "path", json!({}), None);
    edit(&mut project, json!({ "addMarker": { "marker": { "x": 4000, "y": 5000 } } }));
    project
}

#[test]
fn baking_and_cropping_keep_the_land() {
    let mut project = island();
    let whole = fresh(&project, None);
    crop(&mut project, json!({ "x": 2500, "y": 1250, "width": 4000, "height": 5000 }));
    let kept =
        whole.heights.crop(terrasketch::field::Rectangle { column: 40, row: 20, width: 65, height: 81 }).unwrap();
    assert_near(&fresh(&project, None).heights.values, &kept.values, 1e-3);
    let marker = &State::of(&project).markers[0];
    assert_eq!([marker.x, marker.y], [1500.0, 3750.0]);

    let before = shown(&mut project);
    let ids = |project: &Project| Vec::from_iter(project.document().layers.iter().map(|layer| layer.id));
    let from_erosion = ids(&project).split_off(erosion_index(&project));
    project.bake_layer(from_erosion[0]).unwrap();
    assert_eq!(ids(&project)[1..], from_erosion[1..]);
    assert_eq!(shown(&mut project), before);
    assert!(!fresh(&project, None).channels.is_empty());
    crop(&mut project, json!({ "x": -2500, "y": -1250, "width": 8000, "height": 8000 }));
    assert_near(&fresh(&project, None).heights.values, &whole.heights.values, 1e-3);
}

#[test]
fn new_ground_continues_the_border_and_can_be_sketched_on() {
    let mut project = island();
    let whole = fresh(&project, None);
    crop(&mut project, json!({ "x": -4000, "width": 12_000, "height": 8000 }));
    let wide = fresh(&project, None);
    // The erosion runs again and cuts other valleys, so only the large shapes are compared.
    let moved = drawn(129, 129, |column, row| wide.heights.at(64 + column, row) - whole.heights.at(column, row));
    assert!(
        root_mean_square(gaussian::blurred(&moved.heights, 4.0).unwrap().values.into_iter()) < 0.05 * relief(&whole)
    );
    assert!(
        (wide.height_at(3950.0, 500.0) - wide.height_at(4000.0, 500.0)).abs() < 3.0
            && wide.height_at(1500.0, 2000.0) < 0.0
    );
    draw(&mut project, json!({ "target": "shape", "radius": 1200 }), [[1500.0, 2000.0, 0.0], [1500.0, 2000.0, 800.0]]);
    project.end_stroke().unwrap();
    let sketched = fresh(&project, None);
    assert!(sketched.height_at(1500.0, 2000.0) > 100.0 && sketched.channel(Channel::WEAR).unwrap().at(26, 34) > 0.0);
}

#[test]
fn a_new_extent_scales_everything() {
    let mut project = island();
    hide_streams(&mut project);
    let baked = project.document().layers[1].id;
    project.bake_layer(baked).unwrap();
    update(&mut project, json!({ "seaLevel": 8 }));
    let mut expected = fresh(&project, None);
    expected.heights.map(|height| height / 4.0);
    update(&mut project, json!({ "extent": 2000 }));
    let small = fresh(&project, None);
    let document = project.document();
    assert!(root_mean_square(differences(&small, &expected)) < 0.002 * relief(&expected));
    assert_eq!((small.frame().extent(), document.settings.sea_level, document.markers[0].x), (2000.0, 2.0, 1000.0));
}

#[test]
fn a_new_extent_leaves_ratios_alone() {
    let generators = registry().iter().filter(|entry| entry.category == Category::Generate);
    let blended = generators.map(|entry| (entry.name.as_str(), json!({ "blend": "multiply" })));
    let others = [
        ("bicubic", json!({ "blend": "divide", "min": 1, "max": 3 })),
        ("radialScale", json!({ "mode": "multiply", "amount": 0.5 })),
        ("merge", json!({ "operation": "multiply" })),
        ("merge", json!({ "operation": "divide" })),
    ];
    for (name, parameters) in blended.chain(others) {
        let mut project = hills(65);
        add(&mut project, name, parameters.clone(), None);
        let mut expected = fresh(&project, None);
        expected.heights.scale(2.0);
        update(&mut project, json!({ "extent": 2000 }));
        let gap = root_mean_square(differences(&fresh(&project, None), &expected));
        assert!(gap < 1e-4 * root_mean_square(expected.heights.values.iter().copied()), "{name} {parameters}: {gap}");
    }
}

#[test]
fn a_new_extent_scales_the_look_and_the_grid() {
    let options = json!({ "extent": 1000, "snowLine": 300, "treeLine": 200, "rockSlope": 40, "grid": 10 });
    let mut project = level(options);
    update(&mut project, json!({ "extent": 3000, "treeLine": 250 }));
    let grid = project.document().settings.grid;
    let style = &project.document().settings.style.read;
    assert_eq!(
        (grid, style.snow_line, style.tree_line, style.rock_slope),
        (30.0, Some(900.0), Some(250.0), Some(40.0))
    );
}

#[test]
fn ground_is_reachable_only_where_a_way_leads() {
    let mut project = level(json!({ "size": 101, "extent": 100, "seaLevel": -1, "rainfall": 0 }));
    add(&mut project, "flatten", json!({ "x": 70, "y": 50, "radius": 20, "elevation": 8 }), None);
    add(&mut project, "flatten", json!({ "x": 20, "y": 80, "radius": 10, "elevation": -2 }), None);
    let states = |project: &mut Project| {
        project.refresh().unwrap();
        let states = measuring::walkable(
            project,
            Walker { max_slope: 30.0, max_depth: 1.0, from: Some(Point { x: 5.0, y: 5.0, elevation: 0.0 }) },
        )
        .unwrap()
        .1;
        [(95, 95), (70, 50), (90, 50), (20, 80)].map(|(column, row)| states[row * 101 + column])
    };
    assert_eq!(states(&mut project), [2, 1, 0, 0]);
    let end = |x, elevation| json!({ "x": x, "y": 50, "elevation": elevation });
    let ramp = add(&mut project, "ramp", json!({ "from": end(25, 0), "to": end(55, 8), "radius": 8 }), None);
    assert_eq!(states(&mut project), [2, 2, 0, 0]);
    let measured = line(&mut project, ramp);
    let figures = [measured.distance, measured.rise, measured.grade, measured.over_ground];
    assert_near(&figures, &[30.0, 8.0, 8.0 / 30.0, 30_f64.hypot(8.0)], 1e-3);
}

#[test]
fn history_and_saved_ground_stay_within_their_limits() {
    let mut project = hills(1025);
    for index in 0..2000 {
        let radius = if index % 20 == 0 { 400 } else { 4 };
        draw(&mut project, json!({ "radius": radius }), [[f64::from(index % 997), 375.0, 0.0]]);
        project.end_stroke().unwrap();
    }
    let history = project.memory().history;
    let stroke_undo = project.memory().stroke_undo;
    assert!(history < 4 << 20 && (100 << 20..=128 << 20).contains(&stroke_undo), "{history}, {stroke_undo}");
    project.take_changed();
    assert!(project.undo().unwrap() && project.is_current() && project.take_changed().width <= 128);

    for round in 0..60 {
        project.edit(Edit::SetTrace { picture: Some(vec![round; 3 << 20]), region: None }).unwrap();
    }
    assert!((100 << 20..=128 << 20).contains(&project.memory().history));
    assert!(project.undo().unwrap() && project.document().trace.as_ref().unwrap().bytes().unwrap()[0] == 58);
}
