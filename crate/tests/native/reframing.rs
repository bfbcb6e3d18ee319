//! Cropping, extending and a change of size leave the land that stays as it was.

use proptest::prelude::*;
use serde_json::{Value, json};
use terrasketch::Project;
use terrasketch::field::{Channel, Rectangle, Terrain};
use terrasketch::operations::{Category, mask_rules, registry};
use terrasketch::project::{EditOptions, measuring, state::State};

use crate::common::*;
use crate::driving::*;

/// Shapes are laid from another corner after an extension, which rounds their places another way.
const ROUNDING: f64 = 2e-3;

/// A stroke of each brush that changes heights, a heightmap, a group, and a layer of each operation.
fn subjects() -> Vec<(&'static str, &'static str)> {
    let brushes = BRUSHES.into_iter().filter(|&brush| brush != "material").map(|brush| ("brush", brush));
    let operations = registry().iter().map(|entry| ("operation", entry.name.as_str()));
    brushes.chain(operations).chain([("import", ""), ("group", "")]).collect()
}

/// None, painted, and each rule that a layer can have and that does not look over the whole map.
fn masks() -> Vec<&'static str> {
    let others = ["region", "theme", "material", "woods", "nowhere"];
    let channels = fresh(&worn_hills(), None).channels;
    let is_missing = |name: &str| Channel::named(name).is_ok_and(|channel| channels.get(channel).is_none());
    let rules = mask_rules().iter().map(|rule| rule.name).filter(|name| !others.contains(name) && !is_missing(name));
    ["", "painted"].into_iter().chain(rules).collect()
}

/// The place is in shares of the map, and may lie off it.
fn add_subject(project: &mut Project, (kind, name): (&str, &str), mask: &str, [x, y]: [f64; 2]) {
    let [east, south] = project.frame().far_corner();
    let [x, y] = [x * east, y * south];
    let line = [[x, y, 0.0], [0.5 * east, 0.4 * south, 200.0], [-20.0, 0.1 * south, 400.0]];
    let mut options = EditOptions::default();
    let id = match (kind, name) {
        ("brush", _) => {
            sculpt(project, json!({ "brush": name, "radius": 130, "roughness": 0.7 }), line);
            project.document().layers.last().unwrap().id
        }
        ("import", _) => {
            let layer = json!({ "terrain": options.bring(rough(9, 7, 100.0)), "strength": 0.5 });
            try_edit(project, json!({ "addLayer": { "layer": layer } }), std::mem::take(&mut options)).unwrap().unwrap()
        }
        ("group", _) => {
            let group = edit(project, json!({ "addGroup": { "group": {} } })).unwrap();
            edit(project, json!({ "addLayer": { "layer": { "operation": "blur" }, "position": { "group": group } } }));
            group
        }
        (_, "path" | "valley" | "cliff") => {
            add(project, name, json!({ "points": line.map(|[x, y, _]| json!({ "x": x, "y": y })) }), None)
        }
        (_, "hill" | "flatten" | "pad" | "stamp" | "inlay" | "radialScale") => {
            add(project, name, json!({ "x": x, "y": y }), None)
        }
        // Few patches are quick to lay, and few valleys to cut.
        (_, "imitate") => add(project, name, json!({ "patchSize": 1000 }), None),
        (_, "ranges") => add(project, name, json!({ "spacing": 1000 }), None),
        _ => add(project, name, json!({}), None),
    };
    let rule = match mask {
        "" => return,
        "painted" => return sculpt(project, json!({ "brush": "mask", "layer": id, "radius": 250 }), line),
        "noise" | "parcels" => json!({ "by": mask }),
        "image" => {
            json!({ "by": mask, "image": options.bring(drawn(5, 4, |column, row| (column * row) as f32 / 12.0)) })
        }
        "slope" => json!({ "by": mask, "min": 12, "softness": 3 }),
        "curvature" => json!({ "by": mask, "min": 0, "softness": 0.002 }),
        "aspect" => json!({ "by": mask, "softness": 40, "scale": 60, "blur": 20 }),
        "distance" => json!({ "by": mask, "to": "sea", "max": 20, "softness": 60 }),
        "outline" => json!({ "by": mask, "points": line.map(|[x, y, _]| json!({ "x": x, "y": y })), "softness": 90 }),
        "mask" => {
            edit(project, json!({ "setMask": { "name": "patches", "mask": { "by": "noise", "wavelength": 300 } } }));
            json!({ "by": mask, "name": "patches" })
        }
        "flow" => json!({ "by": mask, "min": 3000, "softness": 3000 }),
        _ => json!({ "by": mask, "min": 3, "softness": 3 }),
    };
    try_edit(project, json!({ "updateLayer": { "id": id, "changes": { "mask": rule } } }), options).unwrap();
}

/// Moves each border outward by so many cells, and compares the land that stays. Gives the new land.
fn move_borders(project: &mut Project, [west, north, east, south]: [isize; 4]) -> Result<Terrain, TestCaseError> {
    let before = fresh(project, None);
    let frame = project.frame();
    let metres = |cells: isize| cells as f64 * frame.cell_size;
    let [width, height] = frame.far_corner();
    let region = json!({
        "x": -metres(west), "y": -metres(north),
        "width": width + metres(west + east), "height": height + metres(north + south),
    });
    crop(project, region);
    let inward = |cells: isize| (-cells).max(0) as usize;
    let width = frame.width - inward(west) - inward(east);
    let height = frame.height - inward(north) - inward(south);
    let part = |terrain: &Terrain, column, row| terrain.heights.crop(Rectangle { column, row, width, height }).unwrap();
    let old = part(&before, inward(west), inward(north));
    let after = fresh(project, None);
    let new = part(&after, inward(-west), inward(-north));
    let gap = old.values.iter().zip(&new.values).map(|(old, new)| (old - new).abs()).fold(0.0, f32::max);
    prop_assert!(f64::from(gap) <= ROUNDING, "the land moved by {gap} m");
    Ok(after)
}

fn change_size_and_back(project: &mut Project, size: usize, before: &Terrain) -> Result<(), TestCaseError> {
    let frame = project.frame();
    let document = project.document().clone();
    update(project, json!({ "size": size }));
    update(project, json!({ "size": frame.size() }));
    let is_same = *project.document() == document || bits(&fresh(project, None)) == bits(before);
    prop_assert!(project.frame() == frame && is_same, "a change of size moved the land");
    Ok(())
}

/// Eroded and baked, so that there are channels to mask by, and no erosion to run again.
fn worn_hills() -> Project {
    let mut project = hills(41);
    add(&mut project, "rivers", json!({}), None);
    let snow = add(&mut project, "snow", json!({}), None);
    project.bake_layer(snow).unwrap();
    project
}

#[test]
fn every_brush_operation_and_mask_keeps_its_land() {
    let borders = || proptest::array::uniform4(-6..10_isize);
    let place = || proptest::array::uniform2(-0.05..1.05);
    let strategy = (place(), place(), borders(), borders(), 17..80_usize);
    let masks = masks();
    let start = worn_hills().save(true).unwrap();
    // Each subject takes the masks up where the last left off.
    let next_mask = std::cell::Cell::new(0);
    for subject in subjects() {
        let is_erosion = registry().iter().any(|entry| {
            subject == ("operation", &entry.name)
                && (matches!(entry.category, Category::Erode | Category::Landform) || entry.name == "lake")
        });
        let runner = &mut proptest::test_runner::TestRunner::new(ProptestConfig {
            max_shrink_iters: 0,
            ..crate::seeded(masks.len().div_ceil(2) as u32)
        });
        let outcome = runner.run(&strategy, |(first, second, borders, later_borders, size)| {
            let mask = masks[next_mask.replace(next_mask.get() + 1) % masks.len()];
            let mut project = Project::open(&start, "it").unwrap();
            // Erosion and water run again over an extended map, so they are only cropped.
            let allowed =
                |borders: [isize; 4]| borders.map(|cells| if is_erosion { -(cells.abs() % 7) } else { cells });
            for (place, borders) in [(first, borders), (second, later_borders)] {
                add_subject(&mut project, subject, mask, place);
                let land = move_borders(&mut project, allowed(borders))
                    .map_err(|error| TestCaseError::fail(format!("{mask}: {error}")))?;
                change_size_and_back(&mut project, size, &land)?;
                // A generator takes the channels away. A mask that is added after a crop knows no rain beyond that.
                if land.channels.is_empty() || (subject.1 == "streams" && !mask.is_empty()) {
                    break;
                }
            }
            Ok(())
        });
        outcome.unwrap_or_else(|failure| panic!("{subject:?}: {failure}"));
    }
}

#[test]
fn a_long_map_keeps_its_shape_through_any_sizes() {
    let mut project = level(json!({ "size": 1025, "aspect": 1024.0 / 307.0 }));
    let frame = project.frame();
    for size in [129, 2, 4000, 1025] {
        update(&mut project, json!({ "size": size }));
        project = Project::open(&project.save(false).unwrap(), "it").unwrap();
    }
    assert_eq!((project.frame(), frame.height), (frame, 308));
}

#[test]
fn places_count_from_the_new_corner() {
    let mut project = hills(101);
    crop(&mut project, json!({ "x": 300, "y": -100, "width": 500, "height": 500 }));
    let place = json!({ "x": 100.1, "y": 250.3 });
    let pad = add(&mut project, "pad", json!({ "x": 100.1, "y": 250.3, "elevation": 77, "width": 40 }), None);
    change(&mut project, pad, json!({ "parameters": { "rotation": 10 } }));
    edit(&mut project, json!({ "addMarker": { "marker": place } }));
    sculpt(&mut project, json!({ "brush": "flatten", "elevation": 55, "radius": 40 }), [[400.0, 400.0, 0.0]]);
    let state = State::of(&project);
    let parameters = state.layers[1].parameters.as_ref().unwrap();
    assert_eq!(json!({ "x": parameters["x"], "y": parameters["y"] }), place);
    assert_eq!(json!({ "x": state.markers[0].x, "y": state.markers[0].y }), place);
    assert_eq!(project.scenery().features.pads[0].x, 100.1);
    let terrain = fresh(&project, None);
    assert_eq!([terrain.height_at(100.0, 250.0), terrain.height_at(400.0, 400.0)], [77.0, 55.0]);
}

#[test]
fn a_picture_that_masks_an_older_layer_covers_the_map_as_it_is_now() {
    let mut project = level(json!({ "size": 11, "extent": 100 }));
    let id = add(&mut project, "flatten", json!({ "elevation": 10, "radius": 500 }), None);
    crop(&mut project, json!({ "x": 60, "y": 0, "width": 40, "height": 100 }));
    let mut options = EditOptions::default();
    let mask = json!({ "by": "image", "image": options.bring(drawn(5, 11, |column, _| column as f32 / 4.0)) });
    try_edit(&mut project, json!({ "updateLayer": { "id": id, "changes": { "mask": mask } } }), options).unwrap();
    assert_near(fresh(&project, None).heights.row(3), &[0.0, 2.5, 5.0, 7.5, 10.0], 1e-4);
}

#[test]
fn a_road_that_is_moved_on_to_new_ground_follows_it() {
    let mut project = level(json!({ "size": 101, "extent": 1000 }));
    let points = |end: i32| -> Value { json!([{ "x": 100, "y": 500 }, { "x": end, "y": 500 }]) };
    let road = add(&mut project, "path", json!({ "points": points(800) }), None);
    crop(&mut project, json!({ "width": 2000, "height": 1000 }));
    add(&mut project, "flatten", json!({ "x": 1800, "y": 500, "radius": 150, "elevation": 60 }), Some(0));
    change(&mut project, road, json!({ "parameters": { "points": points(1800) } }));
    project.refresh().unwrap();
    assert_near(&[measuring::measure_layer(&project, road).unwrap().rise], &[60.0], 0.01);
}
