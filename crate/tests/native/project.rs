use proptest::prelude::*;
use serde_json::{Value, json};
use terrasketch::field::Terrain;
use terrasketch::operations::Assets;
use terrasketch::project::{Project, Recipe, SharedCache};
use terrasketch::steps::{Progress, finish};

use crate::common::*;

pub fn add(project: &mut Project, operation: &str, parameters: Value, index: Option<usize>) -> u32 {
    project.add_layer(&json!({ "operation": operation, "parameters": parameters }), index, Assets::new()).unwrap()
}

fn hills(size: usize) -> Project {
    let mut project = Project::new(&json!({ "size": size, "extent": 1000, "aspect": 4.0 / 3.0 })).unwrap();
    add(&mut project, "noise", json!({ "octaves": 4 }), None);
    project.clear_history();
    project
}

fn draw(project: &mut Project, settings: Value, samples: impl IntoIterator<Item = [f64; 3]>) {
    project.refresh().unwrap();
    project.begin_stroke(&settings).unwrap();
    samples.into_iter().for_each(|[x, y, time]| project.move_stroke(&json!({ "x": x, "y": y, "time": time })).unwrap());
}

fn shown(project: &mut Project) -> Vec<u32> {
    project.refresh().unwrap();
    bits(&project.live().unwrap().terrain)
}

/// As a worker builds it: from JSON, with nothing cached.
fn fresh(project: &Project, size: Option<f64>) -> Terrain {
    let recipe = project.recipe(size).unwrap();
    let document = serde_json::from_str(&serde_json::to_string(&recipe.document).unwrap()).unwrap();
    finish(Recipe { document, ..recipe }.build(SharedCache::default(), Progress::default())).unwrap().terrain
}

fn edit(project: &mut Project, (kind, pick, x, y): (u8, usize, f64, f64)) {
    let count = project.document().layers.len();
    let id = project.document().layers.get(pick % count.max(1)).map(|layer| layer.id);
    let brush = json!({ "brush": (["hill", "flatten", "ramp"][pick % 3]), "radius": 90, "target": (["detail", "shape"][pick / 3 % 2]) });
    match (kind, id) {
        (0..=3, _) => {
            draw(project, brush, [[x, y, 0.0], [y, x, 100.0], [x + 70.0, y, 400.0]]);
            if kind == 3 { project.cancel_stroke() } else { project.end_stroke().unwrap() }
        }
        (4, _) => drop(add(project, "hill", json!({ "x": x, "y": y, "radius": 120 }), Some(pick % (count + 1)))),
        (5, _) => drop(add(project, ["smooth", "terrace", "jaggie"][pick % 3], json!({}), None)),
        (6, Some(id)) => {
            project.update_layer(id, &json!({ "visible": pick.is_multiple_of(2) }), Assets::new(), false).unwrap()
        }
        (7, Some(id)) => project.move_layer(id, pick / 7 % count).unwrap(),
        (8, Some(id)) => project.remove_layer(id).unwrap(),
        (9, _) => project.reseed(pick as u32).unwrap(),
        (10, _) => project.update(&json!({ "size": 90 + pick % 20 }), false).unwrap(),
        (11..=13, _) => drop(project.undo().unwrap()),
        _ => drop(project.redo().unwrap()),
    }
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn edits_equal_a_fresh_build_and_undo_exactly(edits in proptest::collection::vec((0..16_u8, 0..1000_usize, -50.0..1050.0, 0.0..800.0), 1..30)) {
        let mut project = hills(97);
        let first = (project.document().clone(), shown(&mut project));
        for step in edits {
            edit(&mut project, step);
            prop_assert!(shown(&mut project) == bits(&fresh(&project, None)));
        }
        let (last, mut undone) = (shown(&mut project), 0);
        while project.undo().unwrap() {
            undone += 1;
        }
        prop_assert!((project.document().clone(), shown(&mut project)) == first);
        (0..undone).for_each(|_| assert!(project.redo().unwrap()));
        prop_assert!(shown(&mut project) == last);
    }
}

#[test]
fn a_stroke_and_its_undo_touch_only_their_own_ground() {
    let mut project = hills(1025);
    draw(&mut project, json!({ "radius": 20 }), []);
    project.live().unwrap().changed = Default::default();
    project.move_stroke(&json!({ "x": 500, "y": 400 })).unwrap();
    project.end_stroke().unwrap();
    for step in [Project::undo, Project::redo] {
        assert!(step(&mut project).unwrap() && project.is_current());
    }
    let changed = project.live().unwrap().changed;
    assert!((40..=128).contains(&changed.width) && (40..=128).contains(&changed.height));
}

#[test]
fn a_ray_meets_the_ground_as_it_was_before_the_stroke() {
    let mut project = hills(257);
    project.refresh().unwrap();
    let aim = |project: &Project| project.cast_ray([500.0, 900.0, 1300.0], [0.0, -1.0, -1.0]).unwrap();
    let [x, y, z] = aim(&project);
    assert_near(&[y as f32], &[project.live().unwrap().terrain.height_at(x, z)], 1e-3);
    draw(&mut project, json!({}), [[x, z, 0.0], [x, z, 2000.0]]);
    assert_near(&aim(&project), &[x, y, z], 1e-3);
    project.end_stroke().unwrap();
    assert!(aim(&project)[2] > z + 20.0);
    assert_eq!(project.cast_ray([500.0, 900.0, 1300.0], [0.0, 1.0, -1.0]), None);
}

#[test]
fn a_layer_that_counts_cells_stays_editable_at_another_size() {
    let mut project = hills(65);
    let id = add(&mut project, "droplets", json!({}), None);
    project.update(&json!({ "size": 4097 }), false).unwrap();
    assert_eq!(project.update_layer(id, &json!({ "parameters": { "seed": 2 } }), Assets::new(), false), Ok(()));
}

#[test]
fn the_rate_of_events_does_not_change_a_stroke() {
    let [slow, fast] = [60, 240].map(|rate| {
        let mut project = Project::new(&json!({ "size": 129, "extent": 1000 })).unwrap();
        let times = (0..=2 * rate).map(|event| f64::from(event) / f64::from(rate));
        draw(
            &mut project,
            json!({ "radius": 80 }),
            times.map(|time| [200.0 + 600.0 * time.min(1.0), 500.0, 1000.0 * time]),
        );
        project.end_stroke().unwrap();
        fresh(&project, None)
    });
    assert!(slow.height_at(800.0, 500.0) > 2.0 * slow.height_at(500.0, 500.0), "holding still builds up");
    assert_near(&slow.heights.values, &fast.heights.values, 0.001 * f64::from(relief(&slow)));
}

#[test]
fn strokes_and_cell_counting_layers_give_the_same_land_at_another_size() {
    let mut project = hills(129);
    for brush in ["hill", "flatten", "ramp"] {
        draw(&mut project, json!({ "brush": brush }), [[200.0, 200.0, 0.0], [700.0, 500.0, 300.0]]);
        project.end_stroke().unwrap();
    }
    add(&mut project, "smooth", json!({ "passes": 40 }), None);
    let (own, fine) = (fresh(&project, None), fresh(&project, Some(513.0)));
    assert!(root_mean_square(shared_differences(&own.heights, &fine.heights)) < 0.002 * relief(&own));
}

#[test]
fn a_build_that_arrives_late_keeps_the_strokes_made_meanwhile() {
    let mut project = hills(97);
    project.refresh().unwrap();
    project.reseed(9).unwrap();
    project.expect_build();
    let under_way = project.recipe(None).unwrap();
    for x in [300, 600] {
        project.begin_stroke(&json!({})).unwrap();
        project.move_stroke(&json!({ "x": x, "y": 300 })).unwrap();
        if x == 300 {
            project.end_stroke().unwrap();
        }
    }
    project.show(finish(under_way.build(SharedCache::default(), Progress::default())).unwrap()).unwrap();
    project.end_stroke().unwrap();
    assert!(project.is_current());
    assert_eq!(shown(&mut project), bits(&fresh(&project, None)));
}
