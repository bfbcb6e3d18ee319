//! Editing, undo, saving and the terrain on show always agree with a fresh build.

use proptest::prelude::*;
use serde_json::{Value, json};
use terrasketch::Project;
use terrasketch::build::Built;
use terrasketch::document::Change;
use terrasketch::edit::Given;
use terrasketch::landscapes::landscapes;
use terrasketch::project::EditOptions;
use terrasketch::project::measuring::{self, Walker};
use terrasketch::saving;
use terrasketch::steps::{Progress, finish};

use crate::common::*;
use crate::driving::*;

const KINDS: u8 = 42;

/// For an edit that what is there may rule out.
fn attempt(project: &mut Project, edit: Value, options: EditOptions) {
    let before = project.document().clone();
    if let Err(refusal) = try_edit(project, edit, options) {
        let is_expected = ["a lock holds", "there is no ma", "still used", "outline"]
            .iter()
            .any(|why| refusal.to_string().contains(why));
        assert!(is_expected && *project.document() == before, "{refusal}");
    }
}

fn random_edit(project: &mut Project, (kind, pick, x, y): (u8, usize, f64, f64)) {
    let layers = project.document().layers.all();
    let count = project.document().layers.len();
    let layer = layers.get(pick % layers.len().max(1)).map(|layer| (layer.id, layer.visible));
    let group = layers.iter().filter(|layer| layer.members().is_some()).map(|layer| layer.id).nth(pick % 2);
    let outermost =
        project.document().layers[..].get(pick % count.max(1)).filter(|layer| layer.visible).map(|layer| layer.id);
    let region = project.document().layers.regions().last().map(|layer| layer.id);
    let landscape = &landscapes()[pick % landscapes().len()].name;
    let corners = [[x, y], [y, x], [500.0, 90.0]].map(|[x, y]| json!({ "x": x, "y": y }));
    let target = ["detail", "shape"][pick / 10 % 2];
    let material = &project.document().materials()[0].read.name;
    let brush = json!({ "brush": BRUSHES[pick % 10], "material": material, "radius": 90, "target": target, "addErosion": pick % 3 == 0 });
    let change = |project: &mut Project, id, changes: Value| {
        let options = EditOptions { amend: pick % 4 == 0, ..EditOptions::default() };
        attempt(project, json!({ "updateLayer": { "id": id, "changes": changes } }), options);
    };
    let masks = [
        json!({ "by": "slope" }),
        json!({ "by": "noise" }),
        json!({ "any": [{ "by": "height", "min": 0 }, { "not": { "by": "noise" } }] }),
        json!({ "by": "mask", "name": "named", "grow": 30 }),
        json!({ "by": "distance", "to": (["road", "pad", "sea", "river"][pick / 5 % 4]), "max": 90 }),
    ];
    match (kind, layer) {
        (0..=4, _) => {
            draw(project, brush, [[x, y, 0.0], [y, x, 100.0], [x + 70.0, y, 400.0]]);
            if kind == 4 { project.cancel_stroke() } else { project.end_stroke().unwrap() }
        }
        (5, _) => _ = add(project, ["hill", "pad"][pick % 2], json!({ "x": x, "y": y }), Some(pick % (count + 1))),
        (6, _) => _ = add(project, ["smooth", "terrace", "jaggie", "rivers"][pick % 4], json!({}), None),
        (7, _) => _ = add(project, "path", json!({ "maxGrade": ([0.001, 5.0][pick % 2]) }), None),
        (8, Some((id, visible))) => change(project, id, json!({ "visible": !visible })),
        (9, Some((id, _))) => {
            let layers = &project.document().layers;
            let index = pick / 7 % layers.list(layers.slot_of(id).unwrap().group).unwrap().len();
            edit(project, json!({ "moveLayer": { "id": id, "position": { "index": index } } }));
        }
        (10, Some((id, _))) => _ = edit(project, json!({ "removeLayer": { "id": id } })),
        (11, _) => reseed(project, pick as u32),
        (12, _) => update(project, json!({ "size": 90 + pick % 20, "seaLevel": x / 50.0 })),
        (13, Some((id, _))) => change(project, id, json!({ "strength": y / 800.0, "name": format!("{pick}") })),
        (14, Some((id, _))) => change(project, id, json!({ "mask": masks[pick % 5] })),
        (15, Some((id, _))) if project.document().layers.get(id).unwrap().lock().is_none() => {
            sculpt(
                project,
                json!({ "brush": "mask", "layer": id, "radius": 200, "invert": pick % 2 == 0 }),
                [[x, y, 0.0]],
            );
        }
        (16, Some((id, _))) => _ = edit(project, json!({ "duplicateLayer": { "id": id } })),
        (17, _) => _ = outermost.map(|id| project.bake_layer(id).unwrap()),
        (18, _) => {
            crop(project, json!({ "x": x / 4.0 - 100.0, "y": y / 4.0 - 100.0, "width": 900, "height": 600 + pick / 3 }))
        }
        (19, _) => update(project, json!({ "extent": 800 + pick / 2 })),
        (20, _) => _ = edit(project, json!({ "addMarker": { "marker": { "x": x, "y": y } } })),
        (21, _) => _ = edit(project, json!({ "addGroup": { "group": { "strength": ([1.0, 0.6][pick % 2]) } } })),
        (22 | 23, Some((id, _))) => {
            // A group cannot go within itself.
            let into_group = json!({ "moveLayer": { "id": id, "position": { "index": 0, "group": group } } });
            _ = try_edit(project, into_group, EditOptions::default());
        }
        (24, _) => {
            project.begin_transaction();
            add(project, "pad", json!({ "x": x, "y": y }), None);
            reseed(project, 1);
            project.end_transaction(pick % 2 == 0).unwrap();
        }
        (31, _) => {
            update(project, json!({ "symmetry": ([json!("rotate2"), json!("mirrorBoth"), Value::Null][pick % 3]) }))
        }
        (32, _) => {
            edit(project, json!({ "addLock": { "lock": { "points": corners } } }));
        }
        (33, _) => {
            edit(project, json!({ "setMask": { "name": "named", "mask": masks[[0, 1, 2, 4][pick % 4]] } }));
            sculpt(project, json!({ "brush": "mask", "maskName": "named", "radius": 150 }), [[x, y, 0.0]]);
        }
        (34, _) => {
            let materials =
                json!([{ "name": format!("soil {}", pick % 2) }, { "name": "top", "mask": masks[pick % 5] }]);
            attempt(project, json!({ "setMaterials": { "materials": materials } }), EditOptions::default());
        }
        (35, _) => {
            edit(project, json!({ "addScatter": { "scatter": { "spacing": 40, "mask": masks[pick % 3] } } }));
            sculpt(project, json!({ "brush": (["scatter", "hole"][pick % 2]), "radius": 150 }), [[x, y, 0.0]]);
        }
        (36, _) => attempt(project, json!({ "removeMask": { "name": "named" } }), EditOptions::default()),
        (37, _) => _ = group.map(|id| project.import_group(&project.save_group(id).unwrap(), "it").unwrap()),
        (38 | 39, _) => {
            let region = json!({ "landscape": landscape, "outline": corners });
            attempt(project, json!({ "addRegion": { "region": region } }), EditOptions::default());
        }
        (40, _) if region.is_some() => {
            let changes =
                [json!({ "outline": corners }), json!({ "height": y + 1.0 }), json!({ "landscape": landscape })];
            let options = EditOptions { amend: pick % 2 == 0, ..EditOptions::default() };
            attempt(project, json!({ "updateRegion": { "id": region, "changes": changes[pick % 3] } }), options);
        }
        (41, _) => update(project, json!({ "theme": (["desert", "green", "clay"][pick % 3]) })),
        (25..=28, _) => _ = project.undo().unwrap(),
        _ => _ = project.redo().unwrap(),
    }
}

/// Through JSON, as a host's server would pass them on.
fn pass_changes(from: &mut Project, to: &mut Project) {
    for Change { command, assets } in from.take_changes() {
        let assets: Value =
            assets.iter().map(|(id, terrain)| (&id.asset, saving::encode_asset(terrain).unwrap())).collect();
        let change = json!({ "version": saving::VERSION, "command": command, "assets": assets });
        to.apply(saving::decode_change(&change.to_string()).unwrap()).unwrap();
    }
}

/// The heights, channels, features and warnings.
fn are_alike(one: &Built, other: &Built) -> bool {
    bits(&one.terrain) == bits(&other.terrain)
        && one.terrain.channels == other.terrain.channels
        && one.report == other.report
}

fn on_show(project: &mut Project) -> Built {
    project.refresh().unwrap();
    project.live().unwrap().built.try_clone().unwrap()
}

proptest! {
    #![proptest_config(crate::seeded(30))]

    #[test]
    fn edits_equal_a_fresh_build_and_undo_and_save_exactly(edits in proptest::collection::vec((0..KINDS, 0..1000_usize, -50.0..1050.0, 0.0..800.0), 1..30)) {
        let mut project = hills(97);
        let mut copy = hills(97);
        let first_document = project.document().clone();
        let first = on_show(&mut project);
        project.take_changes();
        for step in edits {
            random_edit(&mut project, step);
            pass_changes(&mut project, &mut copy);
            prop_assert!(are_alike(&on_show(&mut project), &built_afresh(&project, None)));
        }
        let last = on_show(&mut project);
        let [whole, recipe] = [true, false].map(|heights| Project::open(&project.save(heights).unwrap(), "it").unwrap());
        for mut other in [copy, whole, recipe] {
            prop_assert!(other.document() == project.document() && are_alike(&on_show(&mut other), &last));
            prop_assert!(other.material_weights(None) == project.material_weights(None));
            prop_assert_eq!(other.warnings(), project.warnings());
            prop_assert!(are_alike(&built_afresh(&other, Some(50.0)), &built_afresh(&project, Some(50.0))));
        }
        let undone = std::iter::repeat_with(|| project.undo().unwrap()).take_while(|&is_done| is_done).count();
        prop_assert!(*project.document() == first_document && are_alike(&on_show(&mut project), &first));
        (0..undone).for_each(|_| assert!(project.redo().unwrap()));
        prop_assert!(are_alike(&on_show(&mut project), &last));
    }
}

#[test]
fn a_stroke_and_its_undo_touch_only_their_own_ground() {
    let mut project = hills(1025);
    project.refresh().unwrap();
    project.take_changed();
    sculpt(&mut project, json!({ "radius": 20 }), [[500.0, 400.0, 0.0]]);
    for step in [Project::undo, Project::redo] {
        assert!(step(&mut project).unwrap() && project.is_current());
    }
    let changed = project.take_changed();
    assert!((40..=128).contains(&changed.width) && (40..=128).contains(&changed.height));
}

#[test]
fn a_ray_meets_the_ground_as_it_was_before_the_stroke() {
    let mut project = hills(257);
    project.refresh().unwrap();
    let aim = |project: &Project| project.cast_ray([500.0, 900.0, 1300.0], [0.0, -1.0, -1.0], false).unwrap().unwrap();
    let [x, y, z] = aim(&project);
    assert_near(&[y as f32], &[project.shown().unwrap().height_at(x, z)], 1e-3);
    draw(&mut project, json!({}), [[x, z, 0.0], [x, z, 2000.0]]);
    assert_near(&aim(&project), &[x, y, z], 1e-3);
    project.end_stroke().unwrap();
    assert!(aim(&project)[2] > z + 20.0);
    assert_eq!(project.cast_ray([500.0, 900.0, 1300.0], [0.0, 1.0, -1.0], false), Ok(None));
}

#[test]
fn a_layer_that_counts_cells_stays_editable_at_another_size() {
    let mut project = hills(65);
    let id = add(&mut project, "droplets", json!({}), None);
    update(&mut project, json!({ "size": 4097 }));
    change(&mut project, id, json!({ "parameters": { "seed": 2 } }));
    assert_eq!(project.document().layers[1].applied().unwrap().parameters()["seed"], 2);
}

#[test]
fn a_build_that_arrives_late_keeps_the_strokes_made_meanwhile() {
    let mut project = hills(97);
    project.refresh().unwrap();
    reseed(&mut project, 9);
    let stroke_count = project.stroke_count();
    let under_way = project.recipe();
    for x in [300, 600] {
        project.begin_stroke(Given::default()).unwrap();
        project.move_stroke(Given::unchecked(json!({ "x": x, "y": 300 }))).unwrap();
        if x == 300 {
            project.end_stroke().unwrap();
        }
    }
    let built = finish(under_way.build(project.frame(), None, Progress::default())).unwrap();
    project.show(built, stroke_count).unwrap();
    project.end_stroke().unwrap();
    assert!(project.is_current());
    assert_eq!(shown(&mut project), bits(&fresh(&project, None)));
}

#[test]
fn a_refused_transaction_leaves_undo_and_redo_as_they_were() {
    let mut project = hills(9);
    let id = add(&mut project, "hill", json!({ "height": 10 }), None);
    change(&mut project, id, json!({ "name": "Second" }));
    project.undo().unwrap();
    let before = project.document().clone();
    project.begin_transaction();
    let amended = json!({ "updateLayer": { "id": id, "changes": { "strength": 0.5 } } });
    try_edit(&mut project, amended, EditOptions { amend: true, ..EditOptions::default() }).unwrap();
    project.end_transaction(false).unwrap();
    assert!(*project.document() == before && project.redo().unwrap());
    assert_eq!(project.document().layers[1].name, "Second");
}

#[test]
fn names_are_never_blank_and_default_ones_never_repeat() {
    let mut project = hills(9);
    let first = add(&mut project, "hill", json!({}), None);
    for _ in 0..2 {
        add(&mut project, "hill", json!({}), None);
    }
    let mark = |project: &mut Project| edit(project, json!({ "addMarker": { "marker": { "x": 0, "y": 0 } } }));
    let marker = mark(&mut project);
    mark(&mut project);
    edit(&mut project, json!({ "removeMarker": { "id": marker } }));
    mark(&mut project);
    for _ in 0..2 {
        edit(&mut project, json!({ "duplicateLayer": { "id": first } }));
    }
    let document = project.document();
    let names =
        document.layers.iter().map(|layer| &layer.name).chain(document.markers.iter().map(|marker| &marker.name));
    let expected = ["Noise", "Hill", "Hill copy 2", "Hill copy", "Hill 2", "Hill 3", "Marker 2", "Marker 3"];
    assert_eq!(names.collect::<Vec<_>>(), expected);
    for blank in [
        json!({ "updateLayer": { "id": first, "changes": { "name": " " } } }),
        json!({ "update": { "changes": { "name": "" } } }),
    ] {
        let refusal = try_edit(&mut project, blank, EditOptions::default()).unwrap_err();
        assert_eq!(refusal.to_string(), "name must be some text, but is empty");
    }
}

#[test]
fn a_group_mixes_what_its_layers_do_as_one() {
    let mut project = level(json!({ "size": 11, "extent": 100 }));
    let group = edit(&mut project, json!({ "addGroup": { "group": { "strength": 0.5 } } })).unwrap();
    let mut last = 0;
    for (operation, parameters) in
        [("flatten", json!({ "elevation": 40, "radius": 500 })), ("clamp", json!({ "max": 30 }))]
    {
        let layer = json!({ "operation": operation, "parameters": parameters });
        last = edit(&mut project, json!({ "addLayer": { "layer": layer, "position": { "group": group } } })).unwrap();
    }
    assert_eq!(project.build(None).unwrap().terrain.heights.level(), Some(15.0));
    change(&mut project, last, json!({ "parameters": { "max": 20 } }));
    assert_eq!(project.build(None).unwrap().terrain.heights.level(), Some(10.0));
    change(&mut project, group, json!({ "visible": false }));
    assert_eq!(project.build(None).unwrap().terrain.heights.level(), Some(0.0));
}

#[test]
fn the_cache_keeps_erosion_over_newer_work_that_is_cheap() {
    let mut project = hills(65);
    let erosion = add(&mut project, "rivers", json!({}), None);
    let eroded = project.build(None).unwrap().key;
    change(&mut project, erosion, json!({ "visible": false }));
    let top = add(&mut project, "terrace", json!({}), None);
    for step in 1..=300 {
        change(&mut project, top, json!({ "parameters": { "step": step } }));
        project.build(None).unwrap();
    }
    assert!(project.recipe().cache.get(eroded).is_some());
}

#[test]
fn a_ray_goes_down_a_hole_unless_the_ground_is_taken_as_solid() {
    let mut project = level(json!({ "size": 101, "extent": 1000 }));
    add(&mut project, "hill", json!({ "x": 500, "y": 500, "radius": 200, "height": 150 }), None);
    add(&mut project, "hill", json!({ "x": 850, "y": 500, "radius": 100, "height": 150 }), None);
    let aim = |project: &Project, is_solid| project.cast_ray([0.0, 60.0, 500.0], [1.0, 0.0, 0.0], is_solid).unwrap();
    project.refresh().unwrap();
    let [mouth, ..] = aim(&project, false).unwrap();
    sculpt(&mut project, json!({ "brush": "hole", "radius": 40 }), [[mouth, 500.0, 0.0]]);
    assert!(aim(&project, true).unwrap()[0] == mouth && (750.0..850.0).contains(&aim(&project, false).unwrap()[0]));
    let walker = Walker { max_slope: 89.0, max_depth: 1.0, from: None };
    let (_, states) = measuring::walkable(&project, walker).unwrap();
    assert_eq!([mouth - 100.0, mouth].map(|x| states[50 * 101 + (x / 10.0) as usize]), [2, 0]);
    edit(&mut project, json!({ "setHoles": { "mask": { "by": "height", "min": 20 } } }));
    assert_eq!(aim(&project, false), None);
}

#[test]
fn a_saved_group_builds_the_same_in_another_project_with_its_own_masks() {
    let mut project = hills(65);
    let mut other = hills(65);
    let set = |name: &str, mask: Value| json!({ "setMask": { "name": name, "mask": mask } });
    edit(&mut project, set("patches", json!({ "by": "noise" })));
    edit(&mut project, set("where", json!({ "not": { "by": "mask", "name": "patches" } })));
    sculpt(&mut project, json!({ "brush": "mask", "maskName": "where", "radius": 200 }), [[300.0, 300.0, 0.0]]);
    edit(&mut other, set("patches", json!({ "by": "nowhere" })));
    let group =
        edit(&mut project, json!({ "addGroup": { "group": { "mask": { "by": "mask", "name": "where" } } } })).unwrap();
    let mut options = EditOptions::default();
    let layer = json!({ "terrain": options.bring(rough(9, 7, 100.0)), "strength": 0.5 });
    try_edit(&mut project, json!({ "addLayer": { "layer": layer, "position": { "group": group } } }), options).unwrap();
    let before = other.document().clone();
    other.import_group(&project.save_group(group).unwrap(), "it").unwrap();
    assert!(shown(&mut other) == shown(&mut project) && other.document().cover.masks.len() == 3);
    assert!(other.undo().unwrap() && *other.document() == before);
}
