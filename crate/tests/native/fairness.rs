//! A symmetric map is the same for every player, and locked ground stays as it is.

use serde_json::{Value, json};
use terrasketch::Project;
use terrasketch::field::{Grid, Rectangle};
use terrasketch::operations::repeat::Repeat;
use terrasketch::project::EditOptions;

use crate::common::*;
use crate::driving::*;

const MODES: [&str; 5] = ["mirrorX", "mirrorY", "mirrorBoth", "rotate2", "rotate4"];

fn is_symmetric(project: &Project, grid: &Grid, tolerance: f32) -> bool {
    Repeat::copies(project.document().settings.repeat())
        .all(|copy| copy.grid(grid).unwrap().values.iter().zip(&grid.values).all(|(a, b)| (a - b).abs() <= tolerance))
}

/// All of it is drawn in the south-east, which is not the part that the land repeats.
fn arena(mode: &str) -> Project {
    let mut project = preset("island", 2, 97);
    update(&mut project, json!({ "extent": 960, "symmetry": mode }));
    let line = [[700.0, 650.0, 0.0], [430.0, 560.0, 300.0]];
    sculpt(&mut project, json!({ "radius": 70, "target": "shape", "roughness": 0.6 }), line);
    add(&mut project, "pad", json!({ "x": 640, "y": 720, "width": 60, "length": 30, "rotation": 20 }), None);
    add(&mut project, "path", json!({ "points": [{ "x": 640, "y": 720 }, { "x": 520, "y": 600 }], "width": 12 }), None);
    sculpt(&mut project, json!({ "brush": "flatten", "radius": 50 }), line);
    sculpt(&mut project, json!({ "brush": "material", "material": "snow", "radius": 40 }), [[700.0, 560.0, 0.0]]);
    sculpt(&mut project, json!({ "brush": "hole", "radius": 25 }), [[560.0, 700.0, 0.0]]);
    edit(&mut project, json!({ "addMarker": { "marker": { "name": "Spawn", "x": 640, "y": 720 } } }));
    edit(&mut project, json!({ "addMarker": { "marker": { "name": "Flag", "x": 480, "y": 480 } } }));
    project
}

#[test]
fn land_features_paint_and_objects_all_repeat() {
    for mode in MODES {
        let mut project = arena(mode);
        let copies = Vec::from_iter(Repeat::copies(project.document().settings.repeat()));
        let sunny = json!({ "spacing": 7, "lean": 1, "clumping": 0.5, "mask": { "by": "aspect", "within": 100 } });
        let rocks = edit(&mut project, json!({ "addScatter": { "scatter": sunny } })).unwrap();
        assert_eq!(shown(&mut project), bits(&fresh(&project, None)), "{mode}");
        assert!(is_symmetric(&project, &project.shown().unwrap().heights, 0.0), "{mode}");
        assert!(is_symmetric(&project, &fresh(&project, Some(150.0)).heights, 0.0), "{mode}");

        let scenery = project.scenery();
        let counts = [scenery.features.roads.len(), scenery.features.pads.len(), scenery.markers.len() - 1];
        assert_eq!(counts, [copies.len(); 3], "{mode}");
        let land = project.shown().unwrap();
        for pad in &scenery.features.pads {
            let (sine, cosine) = pad.rotation.to_radians().sin_cos();
            let ends = [-1.0, 1.0].map(|way| land.height_at(pad.x + 22.0 * way * cosine, pad.y + 22.0 * way * sine));
            assert!((ends[0] - ends[1]).abs() < 1.0, "{mode}: a pad's copy lies as its ground does");
        }

        let (frame, splats) = project.material_weights(None).unwrap();
        for material in 0..8 {
            let bytes = splats[material / 4 * splats.len() / 2 + material % 4..].iter().step_by(4);
            let values = bytes.take(frame.width * frame.height).map(|&byte| byte.into()).collect();
            let weights = Grid { width: frame.width, height: frame.height, values };
            assert!(
                is_symmetric(&project, &weights, 1.0) && (material != 6 || weights.at(70, 56) == 255.0),
                "{mode}: material {material}"
            );
        }
        for id in [0, rocks] {
            let objects = project.objects(id).unwrap();
            assert!(objects.len() > 200, "{mode}");
            for (object, copy) in
                objects.iter().step_by(7).flat_map(|object| copies.iter().map(move |copy| (object, copy)))
            {
                let [x, y] = copy.place([object.x.into(), object.y.into()]).map(|metres| metres as f32);
                let twins = Vec::from_iter(objects.iter().filter(|other| (other.x - x).hypot(other.y - y) < 5.9));
                let [twin] = twins[..] else { panic!("{mode}: {} objects at {x}, {y}", twins.len()) };
                assert!((twin.x - x).abs() < 1e-3 && (twin.elevation - object.elevation).abs() < 1e-2, "{mode}");
                assert_eq!([twin.scale, twin.kind], [object.scale, object.kind]);
            }
        }
    }
}

#[test]
fn a_stroke_repeats_while_it_is_drawn_and_is_not_doubled_on_the_axis() {
    let rise = |symmetry: Value, x: f64| {
        let mut project = level(json!({ "size": 101, "extent": 1000, "symmetry": symmetry }));
        draw(&mut project, json!({ "radius": 100 }), [[x, 300.0, 0.0]]);
        let land = project.shown().unwrap();
        [land.height_at(x, 300.0), land.height_at(1000.0 - x, 300.0)]
    };
    let [alone, _] = rise(Value::Null, 800.0);
    assert!(alone > 0.0 && [800.0, 500.0].map(|x| rise(json!("mirrorX"), x)) == [[alone; 2]; 2]);
}

#[test]
fn a_symmetric_map_stays_as_it_is_through_an_even_crop_and_a_bake() {
    let mut project = arena("rotate2");
    let before = fresh(&project, None).heights.crop(Rectangle { column: 10, row: 20, width: 77, height: 57 }).unwrap();
    crop(&mut project, json!({ "x": 100, "y": 200, "width": 760, "height": 560 }));
    assert_near(&fresh(&project, None).heights.values, &before.values, 2e-3);
    project.bake_layer(project.document().layers.last().unwrap().id).unwrap();
    project.refresh().unwrap();
    assert_near(&project.shown().unwrap().heights.values, &before.values, 2e-3);
    assert_eq!(project.scenery().features.roads.len(), 2);

    let square = json!({ "update": { "changes": { "symmetry": "rotate4" } } });
    assert!(try_edit(&mut project, square, EditOptions::default()).unwrap_err().to_string().contains("must be square"));
    crop(&mut project, json!({ "width": 500, "height": 300 }));
    assert!(is_symmetric(&project, &fresh(&project, None).heights, 0.0));
}

fn lock(project: &mut Project, [west, north, east, south]: [i32; 4]) -> u32 {
    let points = [[west, north], [east, north], [east, south], [west, south]].map(|[x, y]| json!({ "x": x, "y": y }));
    edit(project, json!({ "addLock": { "lock": { "points": points } } })).unwrap()
}

#[test]
fn locked_ground_stays_exactly_as_it_was_at_any_size_whatever_is_done() {
    let mut project = preset("hills", 1, 101);
    update(&mut project, json!({ "extent": 1000 }));
    sculpt(&mut project, json!({ "radius": 90 }), [[400.0, 400.0, 0.0]]);
    // Heights between samples, right out to the outline, which lies `corner` metres from the map's own.
    let inside = |project: &Project, corner: f64| {
        [None, Some((project.frame().size() * 2 - 1) as f64)].map(|size| {
            let land = fresh(project, size);
            let places = || (0..=16).map(|step| corner + 12.5 * f64::from(step));
            Vec::from_iter(places().flat_map(|y| places().map(move |x| [x, y])).map(|[x, y]| land.height_at(x, y)))
        })
    };
    let whole = fresh(&project, None);
    let before = inside(&project, 305.0);
    let id = lock(&mut project, [305, 305, 505, 505]);
    // A bed that crosses the lock's edge is deepened on one side alone.
    assert_near(&fresh(&project, None).heights.values, &whole.heights.values, 0.02);

    let across = [[200.0, 380.0, 0.0], [700.0, 420.0, 500.0]];
    let edits: [&dyn Fn(&mut Project); 9] = [
        &|project| sculpt(project, json!({ "radius": 120 }), across),
        &|project| sculpt(project, json!({ "radius": 120, "target": "shape" }), across),
        &|project| _ = add(project, "path", json!({ "width": 40 }), None),
        &|project| reseed(project, 8),
        &|project| _ = add(project, "rivers", json!({}), None),
        &|project| _ = lock(project, [400, 400, 800, 800]),
        &|project| update(project, json!({ "symmetry": "mirrorBoth" })),
        &|project| sculpt(project, json!({ "radius": 120 }), [[600.0, 600.0, 0.0]]),
        &|project| *project = Project::open(&project.save(false).unwrap(), "it").unwrap(),
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        edit(&mut project);
        assert!(inside(&project, 305.0) == before, "after edit {index}");
        assert!(shown(&mut project) == bits(&fresh(&project, None)) && shown(&mut project) != bits(&whole));
    }
    update(&mut project, json!({ "symmetry": null }));
    crop(&mut project, json!({ "x": 100, "y": 100, "width": 1000, "height": 1000 }));
    assert_near(inside(&project, 205.0).concat().as_slice(), &before.concat(), 1e-3);
    project.bake_layer(project.document().layers.last().unwrap().id).unwrap();
    assert_near(inside(&project, 205.0).concat().as_slice(), &before.concat(), 1e-3);

    // The second lock keeps the first one's ground too, for as long as it is there.
    let second = project.document().layers.last().unwrap().id;
    let counts = [id, second].map(|id| {
        edit(&mut project, json!({ "removeLayer": { "id": id } }));
        project.document().frozen.len()
    });
    assert_eq!(counts, [2, 0]);
}

#[test]
fn a_lock_grows_with_the_map_and_cannot_be_weakened() {
    let mut project = hills(101);
    let id = lock(&mut project, [200, 200, 500, 500]);
    let before = fresh(&project, None).height_at(300.0, 400.0);
    reseed(&mut project, 3);
    update(&mut project, json!({ "extent": 3000 }));
    assert_near(&[fresh(&project, None).height_at(900.0, 1200.0)], &[3.0 * before], 1e-3);
    let weaken = json!({ "updateLayer": { "id": id, "changes": { "strength": 0.5 } } });
    assert!(
        try_edit(&mut project, weaken, EditOptions::default()).unwrap_err().to_string().contains("a lock holds all")
    );
}

#[test]
fn a_lock_takes_a_new_softness_and_outline_with_the_ground_that_it_first_held() {
    let mut project = hills(101);
    let heights = |project: &Project| [300.0, 600.0].map(|x| fresh(project, None).height_at(x, 400.0));
    let old = heights(&project);
    let id = lock(&mut project, [200, 200, 400, 500]);
    reseed(&mut project, 3);
    let narrow = heights(&project);
    change(&mut project, id, json!({ "parameters": { "softness": 400 } }));
    let soft = heights(&project);
    assert!(soft[0] == old[0] && (soft[1] - old[1]).abs() < 0.9 * (narrow[1] - old[1]).abs());
    let points = json!([{ "x": 200, "y": 200 }, { "x": 900, "y": 400 }, { "x": 200, "y": 600 }]);
    change(&mut project, id, json!({ "parameters": { "points": points } }));
    assert_eq!(heights(&project), old);
    project.undo().unwrap();
    assert_eq!(heights(&project), soft);
}

#[test]
fn a_lock_leaves_a_map_fair_whenever_its_symmetry_was_set_or_says_why_not() {
    for (mode, is_locked_first) in MODES.into_iter().flat_map(|mode| [(mode, true), (mode, false)]) {
        let mut project = preset("hills", 1, 51);
        update(&mut project, json!({ "extent": 1000, "symmetry": (!is_locked_first).then_some(mode) }));
        let before = fresh(&project, None).height_at(700.0, 800.0);
        lock(&mut project, [620, 700, 780, 900]);
        update(&mut project, json!({ "symmetry": mode }));
        reseed(&mut project, 5);
        add(&mut project, "noise", json!({ "blend": "add" }), None);
        sculpt(&mut project, json!({ "radius": 150 }), [[300.0, 800.0, 0.0], [300.0, 200.0, 900.0]]);
        assert_eq!(shown(&mut project), bits(&fresh(&project, None)), "{mode}");
        let land = fresh(&project, None);
        assert!(is_symmetric(&project, &land.heights, 1e-3) && land.height_at(700.0, 800.0) == before, "{mode}");
        assert_eq!(project.warnings(), []);

        crop(&mut project, json!({ "x": 100, "y": 100, "width": 800, "height": 800 }));
        project.refresh().unwrap();
        sculpt(&mut project, json!({ "radius": 300 }), [[200.0, 700.0, 0.0], [200.0, 100.0, 900.0]]);
        assert!(shown(&mut project) == bits(&fresh(&project, None)), "{mode}, cropped");
    }
    let mut project = hills(101);
    let id = lock(&mut project, [300, 200, 700, 400]);
    update(&mut project, json!({ "symmetry": "mirrorX" }));
    project.refresh().unwrap();
    assert_eq!(Vec::from_iter(project.warnings().iter().map(|warning| warning.layer)), [Some(id)]);
}
