//! The land that edits give where two features meet.

use serde_json::{Value, json};
use terrasketch::Project;
use terrasketch::field::{Channel, Terrain};
use terrasketch::project::{EditOptions, measuring};

use crate::common::*;
use crate::driving::*;

#[test]
fn the_sea_moves_and_the_land_stays() {
    for name in ["island", "alpine"] {
        let mut project = dry_preset(name, 1, 65);
        let before = shown(&mut project);
        for (level, amend) in [(150, false), (-40, true)] {
            let edit = json!({ "update": { "changes": { "seaLevel": level } } });
            try_edit(&mut project, edit, EditOptions { amend, ..EditOptions::default() }).unwrap();
            assert!(project.is_current() && bits(&fresh(&project, None)) == before, "{name}");
            assert_eq!(project.scenery().sea_level, level as f32);
        }
        project.undo().unwrap();
        assert!(project.document() == dry_preset(name, 1, 65).document());
        // All that is left to undo is the hiding of its streams.
        project.undo().unwrap();
        assert!(project.document() == preset(name, 1, 65).document() && !project.can_undo());
    }
}

#[test]
fn a_stroke_that_raises_never_lowers_level_ground() {
    for (extent, brush, has_pit) in [(300.0, "ridge", false), (4000.0, "hill", false), (300.0, "ridge", true)] {
        let mut project = preset("flat", 1, 129);
        update(&mut project, json!({ "extent": extent }));
        let shape = |brush: &str, invert: bool| json!({ "brush": brush, "radius": 0.12 * extent, "invert": invert, "roughness": 0.7, "target": "shape", "addErosion": true });
        if has_pit {
            sculpt(&mut project, shape("hill", true), [[0.8 * extent, 0.15 * extent, 0.0]]);
        }
        sculpt(
            &mut project,
            shape(brush, false),
            [[0.2 * extent, 0.5 * extent, 0.0], [0.8 * extent, 0.6 * extent, 900.0]],
        );
        // Only a river's bed may lie lower.
        hide_streams(&mut project);
        let eroded = fresh(&project, None);
        for id in Vec::from_iter(project.document().layers.iter().skip(1).map(|layer| layer.id)) {
            change(&mut project, id, json!({ "visible": false }));
        }
        let drawn = fresh(&project, None);
        let pairs = drawn.heights.values.iter().zip(&eroded.heights.values);
        assert_eq!(pairs.filter(|&(&drawn, &eroded)| drawn >= 0.0 && eroded < 0.0).count(), 0, "{extent} {brush}");
        assert!(eroded.channel(Channel::WEAR).unwrap().range()[1] > 0.05 * relief(&drawn), "it still erodes");
    }
}

#[test]
fn a_blended_heightmap_keeps_its_share_of_the_channels() {
    let mut project = preset("hills", 1, 65);
    let wear = |project: &Project| fresh(project, None).channel(Channel::WEAR).map(|wear| wear.values);
    let before = wear(&project).unwrap();
    let mut options = EditOptions::default();
    let layer = json!({ "terrain": options.bring(rough(9, 9, 1.0)) });
    let id = try_edit(&mut project, json!({ "addLayer": { "layer": layer } }), options).unwrap().unwrap();
    assert!(wear(&project).is_err());
    for strength in [0.0, 0.25] {
        change(&mut project, id, json!({ "strength": strength }));
        let expected: Vec<_> = before.iter().map(|depth| depth * (1.0 - strength)).collect();
        assert_near(&wear(&project).unwrap(), &expected, 1e-4);
    }
}

#[test]
fn baking_keeps_roads_rivers_and_pads() {
    let mut project = hills(129);
    let pad = add(&mut project, "pad", json!({ "x": 800, "y": 200, "width": 150, "elevation": 160 }), None);
    let points = json!([{ "x": 100, "y": 600 }, { "x": 990, "y": 150 }]);
    let road = add(&mut project, "path", json!({ "points": points }), None);
    let river = add(&mut project, "path", json!({ "profile": "river" }), None);
    let heights = shown(&mut project);
    let scenery = project.scenery();
    let drawn = scenery.features.water.as_ref().unwrap().rivers().filter(|(name, _)| name.starts_with("Path")).count();
    assert_eq!([scenery.features.pads.len(), scenery.features.roads.len(), drawn], [1; 3]);
    for id in [river, pad, road] {
        project.bake_layer(id).unwrap();
        project = Project::open(&project.save(false).unwrap(), "it").unwrap();
        assert!(shown(&mut project) == heights && project.scenery().features == scenery.features);
    }
    update(&mut project, json!({ "extent": 2000 }));
    crop(&mut project, json!({ "x": 1000, "width": 1000, "height": 1000 }));
    project.refresh().unwrap();
    let pad = &project.scenery().features.pads[0];
    assert_eq!([pad.x, pad.y, pad.width], [600.0, 400.0, 300.0]);
}

/// The greatest rise between neighbors, for each metre.
fn steepest(terrain: &Terrain) -> f32 {
    let heights = &terrain.heights;
    let steps = [1, heights.width].into_iter().flat_map(|step| {
        let cells = (0..heights.values.len() - step).filter(move |cell| step > 1 || (cell + 1) % heights.width != 0);
        cells.map(move |cell| (heights.values[cell + step] - heights.values[cell]).abs())
    });
    steps.fold(0.0, f32::max) / terrain.cell_size as f32
}

#[test]
fn ramps_end_no_more_steeply_than_their_sides_and_join_without_needles() {
    let ramp = |terrain, [from, to]: [[i32; 3]; 2]| {
        let end = |[x, y, elevation]: [i32; 3]| -> Value { json!({ "x": x, "y": y, "elevation": elevation }) };
        after(terrain, "ramp", json!({ "from": end(from), "to": end(to), "radius": 20 }))
    };
    let corners = [[30, 40, 0], [150, 40, 20], [150, 160, 40]];
    let first = ramp(blank(201, 201, 1.0), [corners[0], corners[1]]);
    assert!(steepest(&first) <= 2.01, "the sides fall 20 m in 10: {}", steepest(&first));
    let both = ramp(first, [corners[1], corners[2]]);
    assert!(steepest(&both) <= 4.01, "{}", steepest(&both));
    let way = (30..=150).map(|x| both.heights.at(x, 40)).chain((41..=160).map(|y| both.heights.at(150, y)));
    let way: Vec<_> = way.collect();
    assert!(way.windows(2).all(|pair| (-1e-4..0.5).contains(&(pair[1] - pair[0]))), "{way:?}");
    assert_near(&[way[100], way[120], way[180]], &[100.0 / 6.0, 20.0, 30.0], 1e-3);
    // On the outside of the bend, where neither ramp has a side.
    assert!((1..7).all(|out| (both.heights.at(150 + out, 40 - out) - 20.0).abs() < 2.2));
}

#[test]
fn a_hill_has_no_ring_at_its_foot() {
    let mut project = level(json!({ "size": 401, "extent": 400 }));
    sculpt(&mut project, json!({ "radius": 150, "strength": 1 }), [[200.0, 200.0, 0.0], [200.0, 200.0, 800.0]]);
    let laid =
        |sigma: Value| after(blank(401, 401, 1.0), "hill", json!({ "radius": 150, "height": 100, "sigma": sigma }));
    for terrain in [laid(Value::Null), laid(json!(70)), fresh(&project, None)] {
        let bends: Vec<_> =
            terrain.heights.row(200)[200..].windows(3).map(|run| run[0] - 2.0 * run[1] + run[2]).collect();
        // A ring is a crease, where the ground bends more sharply than on the summit, or crests a second time.
        assert!(bends[100..].iter().all(|&bend| (-1e-4..-bends[0]).contains(&bend)), "{:?}", &bends[130..155]);
        assert_eq!(terrain.heights.at(351, 200), 0.0);
    }
}

#[test]
fn a_lake_bed_cannot_be_walked_on() {
    let mut project = level(json!({ "size": 129, "extent": 2000, "seaLevel": -500, "rainfall": 1 }));
    add(&mut project, "hill", json!({ "height": -60, "radius": 700 }), None);
    let middle = |project: &mut Project| {
        project.refresh().unwrap();
        measuring::walkable(project, measuring::Walker { max_slope: 45.0, max_depth: 1.0, from: None }).unwrap().1
            [64 * 129 + 64]
    };
    assert_eq!(middle(&mut project), 0);
    update(&mut project, json!({ "rainfall": 0 }));
    assert_eq!(middle(&mut project), 2);
}

#[test]
fn a_nearby_size_exports_the_land_that_was_seen() {
    let mut project = dry_preset("island", 1, 257);
    let seen = project.build(None).unwrap().terrain;
    let export = project.export("r32", &json!({ "size": 253 })).unwrap();
    let heights: Vec<_> = export.files[0].bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    assert_near(&heights, &seen.resampled(seen.frame().with_size(253)).unwrap().heights.values, 0.0);
}

#[test]
fn a_river_goes_beneath_the_roads_and_a_pad_on_top() {
    let mut project = hills(9);
    let ids = ["road", "river", "road"].map(|profile| add(&mut project, "path", json!({ "profile": profile }), None));
    let pad = add(&mut project, "pad", json!({}), None);
    let order: Vec<_> = project.document().layers.iter().skip(1).map(|layer| layer.id).collect();
    assert_eq!(order, [ids[1], ids[0], ids[2], pad]);
}
