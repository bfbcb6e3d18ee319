//! Sets of objects: where they stand, and what leaves them there.

use serde_json::{Value, json};
use terrasketch::Project;
use terrasketch::materials::{Object, ObjectKind};
use terrasketch::project::EditOptions;
use terrasketch::project::state::State;

use crate::driving::*;

const TREES: u32 = 0;

fn plain() -> Project {
    level(json!({ "size": 129, "extent": 1000, "seaLevel": -5 }))
}

fn scatter(project: &mut Project, settings: Value) -> u32 {
    edit(project, json!({ "addScatter": { "scatter": settings } })).unwrap()
}

fn from(object: &Object, [x, y]: [f32; 2]) -> f32 {
    (object.x - x).hypot(object.y - y)
}

fn beyond(objects: Vec<Object>, place: [f32; 2], radius: f32) -> Vec<Object> {
    objects.into_iter().filter(|object| from(object, place) > radius).collect()
}

#[test]
fn they_keep_their_spacing_their_scales_and_their_mask() {
    let mut project = plain();
    let id = scatter(&mut project, json!({ "kind": "rock", "spacing": 12, "scale": [0.5, 2] }));
    let all = project.objects(id).unwrap();
    let density = all.len() as f32 * 144.0 / 1e6;
    assert!((0.72..0.78).contains(&density), "{density}");
    for (index, object) in all.iter().enumerate() {
        assert!((0.5..=2.0).contains(&object.scale) && object.kind() == ObjectKind::Rock && object.lean == [0.0; 2]);
        assert!(all[..index].iter().all(|other| from(other, [object.x, object.y]) >= 11.999));
    }
    assert!(all.iter().any(|object| object.scale < 0.52) && all.iter().any(|object| object.scale > 1.98));

    let mut count = |changes: Value| {
        edit(&mut project, json!({ "updateScatter": { "id": id, "changes": changes } }));
        let some = project.objects(id).unwrap();
        project.undo().unwrap();
        assert!(some.iter().all(|object| all.contains(object)));
        some.len() as f32 / all.len() as f32
    };
    let west = json!([{ "x": 0, "y": 0 }, { "x": 1000, "y": 0 }, { "x": 0, "y": 1000 }]);
    assert!((count(json!({ "density": 0.3 })) - 0.3).abs() < 0.02);
    assert!((count(json!({ "mask": { "by": "outline", "points": west } })) - 0.5).abs() < 0.02);
    assert!((0.3..0.6).contains(&count(json!({ "clumping": 1 }))));
}

#[test]
fn they_lean_to_the_slope() {
    let mut project = Project::from_terrain(crate::common::drawn(65, 65, |column, _| column as f32), "ramp").unwrap();
    for (lean, degrees) in [(1.0, 45.0_f32), (0.5, 22.5)] {
        let id = scatter(&mut project, json!({ "spacing": 5, "lean": lean }));
        for object in project.objects(id).unwrap().iter().filter(|object| (1.0..63.0).contains(&object.x)) {
            assert!((object.lean[0] + degrees.to_radians().sin()).abs() < 1e-3 && object.lean[1].abs() < 1e-3);
        }
    }
}

#[test]
fn they_keep_off_roads_pads_water_and_holes_and_no_other_moves() {
    // Cells far wider than the road: objects must keep off it all the same.
    let mut project = level(json!({ "size": 33, "extent": 1024, "seaLevel": -5, "woodland": 1 }));
    let sets = [TREES, scatter(&mut project, json!({ "spacing": 8 }))];
    let wild = sets.map(|id| project.objects(id).unwrap());
    let line = |ends: [[i32; 2]; 2]| ends.map(|[x, y]| json!({ "x": x, "y": y, "elevation": 0 }));
    add(&mut project, "path", json!({ "points": line([[0, 320], [1024, 320]]), "width": 6 }), None);
    let river = json!({ "points": line([[128, 0], [128, 1024]]), "width": 6, "profile": "river", "strength": 1e-9 });
    add(&mut project, "path", river, None);
    add(&mut project, "pad", json!({ "x": 704, "y": 704, "width": 200, "shape": "round" }), None);
    let clearance = |object: &Object| {
        ((object.y - 320.0).abs() - 3.0).min((object.x - 128.0).abs() - 3.0).min(from(object, [704.0; 2]) - 100.0)
    };
    let places = |objects: &[Object]| Vec::from_iter(objects.iter().map(|object| [object.x, object.y]));
    for (id, mut before) in sets.into_iter().zip(wild) {
        assert!(before.iter().filter(|object| clearance(object) < 0.0).count() > 200);
        before.retain(|object| clearance(object) >= 4.0);
        assert!(places(&before) == places(&project.objects(id).unwrap()));
    }

    add(&mut project, "hill", json!({ "x": 400, "y": 800, "radius": 150, "height": -40 }), None);
    sculpt(&mut project, json!({ "brush": "hole", "radius": 100, "falloff": 0 }), [[800.0, 120.0, 0.0]]);
    sculpt(&mut project, json!({ "brush": "material", "material": "water", "radius": 100 }), [[400.0, 120.0, 0.0]]);
    for object in sets.into_iter().flat_map(|id| project.objects(id).unwrap()) {
        assert!(
            object.elevation >= -5.0 && from(&object, [800.0, 120.0]) > 75.0 && from(&object, [400.0, 120.0]) > 50.0
        );
    }
}

#[test]
fn an_edit_moves_no_object_elsewhere_even_if_it_makes_the_highest_peak() {
    let mut project = preset("alpine", 1, 129);
    update(&mut project, json!({ "extent": 2000, "rainfall": 0 }));
    let mask = json!({ "all": [{ "by": "slope", "min": 20, "scale": 40 }, { "by": "noise" }], "grow": 20 });
    let sets = [TREES, scatter(&mut project, json!({ "spacing": 9, "clumping": 0.6, "mask": mask }))];
    let far = |project: &mut Project| sets.map(|id| beyond(project.objects(id).unwrap(), [600.0; 2], 350.0));
    let before = far(&mut project);
    assert!(before.iter().all(|objects| objects.len() > 2000));
    let peak = add(&mut project, "hill", json!({ "x": 600, "y": 600, "radius": 200, "height": 900 }), None);
    sculpt(&mut project, json!({ "radius": 150, "invert": true }), [[600.0, 600.0, 0.0], [600.0, 600.0, 900.0]]);
    assert!(far(&mut project) == before);
    project.bake_layer(peak).unwrap();
    project = Project::open(&project.save(true).unwrap(), "it").unwrap();
    assert!(far(&mut project) == before);
}

#[test]
fn a_crop_leaves_them_where_they_stand() {
    let mut project = preset("hills", 1, 129);
    update(&mut project, json!({ "extent": 1280, "rainfall": 0 }));
    let sets = [TREES, scatter(&mut project, json!({ "spacing": 9, "clumping": 0.6, "mask": { "by": "noise" } }))];
    let inner = |project: &mut Project, id, [x, y]: [f32; 2]| {
        let objects = project.objects(id).unwrap().into_iter().filter(|object| from(object, [x, y]) < 200.0);
        Vec::from_iter(objects.map(|object| [object.x - x, object.y - y]))
    };
    let before = sets.map(|id| inner(&mut project, id, [700.0, 600.0]));
    crop(&mut project, json!({ "x": 400, "y": 300, "width": 700, "height": 600 }));
    for (id, before) in sets.into_iter().zip(before) {
        let after = inner(&mut project, id, [300.0; 2]);
        let is_kept = |[x, y]: &&[f32; 2]| after.iter().any(|other| (other[0] - x).hypot(other[1] - y) < 0.01);
        let kept = before.iter().filter(is_kept).count();
        assert!(kept > 100 && kept * 100 >= 99 * before.len().max(after.len()), "{kept} of {}", before.len());
    }
}

#[test]
fn a_brush_adds_them_whatever_the_mask_and_erases_them() {
    let mut project = plain();
    let id = scatter(&mut project, json!({ "spacing": 10, "clumping": 1, "mask": { "by": "nowhere" } }));
    assert_eq!(project.objects(id).unwrap(), []);
    sculpt(&mut project, json!({ "brush": "scatter", "radius": 200, "falloff": 0 }), [[500.0, 500.0, 0.0]]);
    sculpt(
        &mut project,
        json!({ "brush": "scatter", "radius": 100, "falloff": 0, "invert": true }),
        [[500.0, 500.0, 0.0]],
    );
    let ring = project.objects(id).unwrap();
    assert!(
        (660..760).contains(&ring.len()) && ring.iter().all(|object| (90.0..210.0).contains(&from(object, [500.0; 2])))
    );
    edit(&mut project, json!({ "removeScatter": { "id": id } }));
    project.undo().unwrap();
    assert_eq!(project.objects(id).unwrap(), ring);
}

#[test]
fn the_looks_settings_still_rule_the_trees() {
    let mut project = hills(129);
    let mut trees = |look: Value| {
        update(&mut project, look);
        project.objects(TREES).unwrap()
    };
    let all = trees(json!({ "woodland": 1, "treeDensity": 1, "seaLevel": -500, "treeLine": 500 }));
    assert!(
        all.len() > 3000 && (trees(json!({ "treeDensity": 0.5 })).len() as f32 / all.len() as f32 - 0.5).abs() < 0.05
    );
    assert!(trees(json!({ "treeDensity": 1, "treeSeed": 2 }))[..9] != all[..9]);
    let highest = |trees: &[Object]| trees.iter().map(|tree| tree.elevation).fold(f32::MIN, f32::max);
    assert!(highest(&all) > 60.0 && (-10.0..25.0).contains(&highest(&trees(json!({ "treeLine": 0 })))));
    assert_eq!(trees(json!({ "treeDensity": 0 })), []);
}

#[test]
fn a_set_past_its_limit_is_refused_and_nothing_is_lost() {
    let mut project = plain();
    scatter(&mut project, json!({ "name": "pebbles", "spacing": 0.25 }));
    let before = project.document().clone();
    let too_close = json!({ "addScatter": { "scatter": { "name": "dust", "spacing": 0.01 } } });
    let too_large = json!({ "crop": { "region": { "width": 4000, "height": 4000 } } });
    for (refused, message) in
        [(too_close, "\"dust\": spacing must be at least 0.217 m"), (too_large, "\"pebbles\": spacing")]
    {
        let refusal = try_edit(&mut project, refused, EditOptions::default()).unwrap_err().to_string();
        assert!(refusal.contains(message) && *project.document() == before, "{refusal}");
    }
}

#[test]
fn none_stands_on_a_brook_one_sample_wide_and_no_tree_in_a_field() {
    let mut project = dry_preset("hills", 1, 129);
    let field = json!({ "name": "wheat", "detail": "grass", "mask": { "by": "slope", "max": 8 } });
    let mut materials = Vec::from_iter(State::of(&project).materials.into_iter().map(Value::from));
    materials.insert(7, field);
    edit(&mut project, json!({ "setMaterials": { "materials": materials } }));
    let rocks = edit(&mut project, json!({ "addScatter": { "scatter": { "spacing": 20 } } })).unwrap();
    let (frame, splats) = project.material_weights(None).unwrap();
    let weight = |material: usize, [column, row]: [usize; 2]| {
        splats[4 * ((material / 4 * frame.height + row) * frame.width + column) + material % 4]
    };
    let sample = |object: &Object, round: fn(f64) -> f64| {
        [object.x, object.y].map(|metres| round(f64::from(metres) / frame.cell_size) as usize)
    };
    let wettest = project.objects(rocks).unwrap().iter().map(|rock| weight(8, sample(rock, f64::round))).max();
    assert!((1..=128).contains(&wettest.unwrap()));
    let is_in_field = |tree: &Object| {
        let [column, row] = sample(tree, f64::floor);
        [[0, 0], [0, 1], [1, 0], [1, 1]].iter().all(|[east, south]| weight(7, [column + east, row + south]) == 255)
    };
    assert!(project.objects(rocks).unwrap().iter().any(is_in_field));
    assert!(!project.objects(0).unwrap().iter().any(is_in_field));
}
