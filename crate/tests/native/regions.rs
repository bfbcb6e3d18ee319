//! A region is one thing: it meets its neighbors, leaves other land alone, and takes every edit whole.

use serde_json::{Value, json};
use terrasketch::Project;
use terrasketch::field::Terrain;
use terrasketch::landscapes::landscapes;
use terrasketch::project::EditOptions;
use terrasketch::project::state::{RegionInfo, State};

use crate::common::*;
use crate::driving::*;

const SIZE: usize = 65;
const WEST: [f64; 4] = [500.0, 2500.0, 3000.0, 5500.0];
const EAST: [f64; 4] = [3000.0, 2500.0, 5500.0, 5500.0];

/// Level ground at a height, 8 km across.
fn plain(height: f64) -> Project {
    let mut project = level(json!({ "size": SIZE, "extent": 8000 }));
    add(&mut project, "lift", json!({ "height": height }), None);
    project.clear_history();
    project
}

fn outline([west, north, east, south]: [f64; 4]) -> Value {
    [[west, north], [east, north], [east, south], [west, south]]
        .iter()
        .map(|[x, y]| json!({ "x": x, "y": y }))
        .collect()
}

fn add_region(project: &mut Project, landscape: &str, bounds: [f64; 4]) -> u32 {
    edit(project, json!({ "addRegion": { "region": { "landscape": landscape, "outline": outline(bounds) } } })).unwrap()
}

fn revise(project: &mut Project, id: u32, changes: Value, amend: bool) {
    let options = EditOptions { amend, ..EditOptions::default() };
    try_edit(project, json!({ "updateRegion": { "id": id, "changes": changes } }), options).unwrap();
}

fn regions(project: &Project) -> Vec<RegionInfo> {
    State::of(project).regions
}

fn land(project: &mut Project) -> Terrain {
    project.build(None).unwrap().terrain
}

/// The land as it is before any erosion.
fn ground(project: &Project) -> Terrain {
    let top = regions(project).last().unwrap().id;
    terrasketch::steps::finish(project.recipe().build(project.frame(), Some(top), Default::default())).unwrap().terrain
}

fn weight_at(project: &mut Project, mask: Value, [x, y]: [f64; 2]) -> f32 {
    let weights = project.mask_weights(&mask, None, &Default::default()).unwrap();
    Terrain::of(weights, project.frame().cell_size).height_at(x, y)
}

fn names(project: &Project) -> Vec<&str> {
    project.document().layers.iter().map(|layer| layer.name.as_str()).collect()
}

#[test]
fn each_landscape_rises_from_the_land_or_the_sea_and_leaves_far_ground_alone() {
    for (index, landscape) in landscapes().iter().enumerate() {
        let floor = [900.0, -200.0][index % 2];
        let mut project = plain(floor);
        let before = project.document().clone();
        let id = add_region(&mut project, &landscape.name, [500.0, 500.0, 4000.0, 4500.0]);
        let RegionInfo { base, height, .. } = regions(&project).remove(0);
        assert_eq!(base, floor.max(2.0));
        let terrain = land(&mut project);
        let rise = f64::from(terrain.heights.range()[1]) - base;
        assert!((0.3..1.6).contains(&(rise / height)), "{} rises {rise} m of {height} m", landscape.name);
        assert!((0..SIZE).all(|row| terrain.heights.row(row)[56..].iter().all(|&own| own == floor as f32)));

        change(&mut project, id, json!({ "visible": false }));
        assert_eq!(land(&mut project).heights.level(), Some(floor as f32));
        edit(&mut project, json!({ "removeLayer": { "id": id } }));
        assert!(*project.document() == before, "{}", landscape.name);
    }
}

#[test]
fn a_region_that_fills_the_map_has_valleys_down_to_its_base() {
    let mut project = plain(500.0);
    let id = add_region(&mut project, "woodedRanges", [0.0, 0.0, 8000.0, 8000.0]);
    for base in [500.0, 100.0] {
        revise(&mut project, id, json!({ "base": base }), false);
        let [low, high] = land(&mut project).heights.range();
        assert!(low < base + 0.4 * (high - base), "from {low} to {high}");
    }
}

#[test]
fn neighbors_meet_with_no_moat_or_wall() {
    for overlap in [0.0, 900.0] {
        let mut project = plain(100.0);
        for bounds in [WEST, [EAST[0] - overlap, EAST[1], EAST[2], EAST[3]]] {
            let id = add_region(&mut project, "hills", bounds);
            // A level table in place of its hills shows just how the two are mixed.
            let layer = json!({ "operation": "clamp", "parameters": { "min": 400, "max": 400 } });
            edit(&mut project, json!({ "addLayer": { "layer": layer, "position": { "group": id } } }));
        }
        assert_eq!(regions(&project)[1].base, 100.0);
        let terrain = ground(&project);
        assert!((4..=44).all(|column| terrain.heights.row(32)[column] == 400.0));
    }
}

#[test]
fn a_region_leaves_no_step_in_sloping_land_around_it() {
    let mut project = level(json!({ "size": 193, "extent": 6000, "seaLevel": -900 }));
    add(&mut project, "noise", json!({ "amplitude": 200, "wavelength": 5000, "octaves": 2 }), None);
    let before = land(&mut project).heights;
    add_region(&mut project, "woodedRanges", [1800.0, 1800.0, 4200.0, 4200.0]);
    let after = land(&mut project).heights;
    // The first samples that change on the way in, from either side.
    for row in 0..before.height {
        let change = Vec::from_iter(after.row(row).iter().zip(before.row(row)).map(|(new, old)| (new - old).abs()));
        let changed = Vec::from_iter(change.into_iter().filter(|&metres| metres > 0.0));
        assert!(changed.iter().take(2).chain(changed.iter().rev().take(2)).all(|&metres| metres < 5.0), "row {row}");
    }
}

#[test]
fn a_low_region_beside_a_high_one_leaves_room_for_its_foothills() {
    let softness = |beside: &str| {
        let mut project = plain(100.0);
        add_region(&mut project, beside, WEST);
        let id = add_region(&mut project, "farmland", EAST);
        project.document().layers.get(id).unwrap().outline().unwrap().softness
    };
    assert!(softness("alpine") > 1.3 * softness("farmland"));
}

#[test]
fn regions_share_the_erosion_and_keep_a_sketch_between_their_halves() {
    let mut project = level(json!({ "size": SIZE, "extent": 8000 }));
    let shaping = json!({ "radius": 500, "target": "shape", "addErosion": true });
    let dabs = [[1500.0, 4000.0, 0.0], [1500.0, 4000.0, 1000.0]];
    sculpt(&mut project, shaping.clone(), dabs);
    add(&mut project, "path", json!({}), None);
    add_region(&mut project, "dunes", WEST);
    add_region(&mut project, "volcano", EAST);
    sculpt(&mut project, shaping, dabs);
    let order = ["Dunes", "Volcano", "Ranges", "Sketch", "Erosion", "Dunes surface", "Volcano surface", "Path"];
    assert_eq!(Vec::from_iter(names(&project).into_iter().filter(|name| order.contains(name))), order);
    let count = |operation| project.document().layers.all().iter().filter(|own| own.is_operation(operation)).count();
    assert_eq!(count("rivers"), 1);
    assert_eq!(State::of(&project).layers.iter().filter_map(|layer| layer.stroke_count).collect::<Vec<_>>(), [2]);
}

#[test]
fn a_sketch_outside_the_regions_is_eroded_too() {
    let mut project = plain(100.0);
    add_region(&mut project, "hills", WEST);
    let is_masked = |project: &Project| {
        project.document().layers.iter().find(|own| own.is_operation("rivers")).unwrap().is_masked()
    };
    for (x, stays_masked) in [(1500.0, true), (7000.0, false)] {
        sculpt(&mut project, json!({ "radius": 500, "target": "shape", "addErosion": true }), [[x, 4000.0, 0.0]]);
        assert_eq!(is_masked(&project), stays_masked);
    }
}

#[test]
fn on_a_preset_a_region_stands_in_the_valleys_and_takes_the_place_of_its_landforms() {
    let mut project = preset("alpine", 1, SIZE);
    let before = project.document().clone();
    let first = land(&mut project);
    let [low, high] = first.heights.range().map(f64::from);
    let id = add_region(&mut project, "farmland", [2000.0, 2000.0, 8000.0, 8000.0]);
    assert!(regions(&project)[0].base < low + 0.4 * (high - low));
    let layers = project.document().layers.clone();
    assert!(
        layers
            .iter()
            .filter(|own| own.is_operation("rivers") || own.is_operation("ranges"))
            .all(|own| !own.is_masked())
    );
    let snow = layers.iter().find(|own| own.is_operation("snow")).unwrap().mask().unwrap().to_value();
    assert_eq!([[5000.0, 5000.0], [0.0, 0.0]].map(|place| weight_at(&mut project, snow.clone(), place)), [0.0, 1.0]);
    change(&mut project, id, json!({ "visible": false }));
    assert!(bits(&land(&mut project)) == bits(&first));
    change(&mut project, id, json!({ "visible": true }));
    assert!(project.document().layers == layers);
    edit(&mut project, json!({ "removeLayer": { "id": id } }));
    assert!(*project.document() == before);
}

#[test]
fn a_drag_is_one_step_and_the_shapes_follow_it() {
    let mut project = plain(100.0);
    let id = add_region(&mut project, "volcano", WEST);
    let before = project.document().clone();
    let peak = |project: &Project| {
        let heights = ground(project).heights;
        let index = heights.values.iter().position(|&own| own == heights.range()[1]).unwrap();
        ((index % SIZE) as f64 * 125.0, heights.range()[1] - 100.0)
    };
    let (_, rise) = peak(&project);
    revise(&mut project, id, json!({ "outline": outline(EAST) }), false);
    assert!((peak(&project).0 - 4250.0).abs() < 400.0);
    let height = regions(&project)[0].height;
    revise(&mut project, id, json!({ "height": height / 2.0 }), true);
    assert!((peak(&project).1 / rise - 0.5).abs() < 0.08);
    let mask = json!({ "by": "outline", "points": outline(WEST), "softness": 700 });
    change(&mut project, id, json!({ "parameters": { "mask": mask } }));
    assert!((peak(&project).0 - 1750.0).abs() < 400.0);
    revise(&mut project, id, json!({ "landscape": "dunes" }), true);
    assert_eq!(regions(&project)[0].name, "Dunes");
    assert!(project.undo().unwrap() && project.undo().unwrap() && *project.document() == before);
}

#[test]
fn the_look_follows_the_group_and_the_theme() {
    let mut project = plain(100.0);
    let id = add_region(&mut project, "badlands", WEST);
    let middle = [1750.0, 4000.0];
    let red = json!({ "any": [{ "by": "material", "name": "red earth" }, { "by": "material", "name": "red rock" }] });
    let is_red = |project: &mut Project, place| weight_at(project, red.clone(), place) > 0.3;
    assert!(is_red(&mut project, middle) && !is_red(&mut project, [7000.0, 4000.0]));
    assert_eq!(weight_at(&mut project, json!({ "by": "woods" }), middle), 0.0);
    add_region(&mut project, "hills", WEST);
    assert!(!is_red(&mut project, middle));
    project.undo().unwrap();
    sculpt(
        &mut project,
        json!({ "brush": "mask", "layer": id, "radius": 900, "strength": 1 }),
        [[7000.0, 4000.0, 0.0]],
    );
    assert!(is_red(&mut project, [7000.0, 4000.0]));
    change(&mut project, id, json!({ "visible": false }));
    assert!(!is_red(&mut project, middle));
    project.undo().unwrap();
    update(&mut project, json!({ "theme": "clay" }));
    assert_eq!(project.document().cover.materials, None);
    update(&mut project, json!({ "theme": "arctic" }));
    assert!(is_red(&mut project, middle));

    let heights = bits(&land(&mut project));
    let top = project.document().layers.last().unwrap().id;
    project.bake_layer(top).unwrap();
    assert!(is_red(&mut project, middle) && bits(&land(&mut project)) == heights);
}

#[test]
fn all_landscapes_fit_on_a_map_of_any_theme_and_a_full_list_says_what_it_lacks() {
    for theme in ["green", "alpine", "desert", "arctic", "volcanic", "clay"] {
        let mut project = level(json!({ "size": 9, "extent": 8000, "theme": theme }));
        landscapes().iter().for_each(|landscape| _ = add_region(&mut project, &landscape.name, WEST));
        let missing = Vec::from_iter(regions(&project).into_iter().flat_map(|region| region.missing_materials));
        assert!(missing.is_empty(), "{theme} lacks {missing:?}");
    }
    let mut project = plain(0.0);
    let materials = Vec::from_iter((0..16).map(|index| json!({ "name": format!("soil {index}") })));
    edit(&mut project, json!({ "setMaterials": { "materials": materials } }));
    let id = add_region(&mut project, "mesas", WEST);
    assert!(regions(&project)[0].missing_materials.contains(&"red earth".into()));
    edit(&mut project, json!({ "setMaterials": { "materials": null } }));
    revise(&mut project, id, json!({ "landscape": "mesas" }), false);
    assert!(regions(&project)[0].missing_materials.is_empty());
}

#[test]
fn a_copy_is_whole_in_the_same_project_or_another() {
    let mut project = plain(100.0);
    let id = add_region(&mut project, "dunes", WEST);
    let heights = bits(&land(&mut project));
    let materials = project.material_weights(None).unwrap();
    let mut other = plain(100.0);
    add(&mut other, "lift", json!({ "height": 0 }), None);
    other.import_group(&project.save_group(id).unwrap(), "it").unwrap();
    edit(&mut project, json!({ "duplicateLayer": { "id": id } }));
    edit(&mut project, json!({ "removeLayer": { "id": id } }));
    let mut linked = Project::from_link(&project.to_link().unwrap()).unwrap();
    for copy in [&mut project, &mut other, &mut linked] {
        assert!(bits(&land(copy)) == heights && copy.material_weights(None).unwrap() == materials);
    }
}

#[test]
fn regions_have_seeds_of_their_own_and_reseed() {
    let mut project = plain(100.0);
    add_region(&mut project, "hills", WEST);
    let first = ground(&project).height_at(1750.0, 4000.0);
    add_region(&mut project, "hills", WEST);
    let second = ground(&project).height_at(1750.0, 4000.0);
    reseed(&mut project, 5);
    assert!(first != second && second != ground(&project).height_at(1750.0, 4000.0));
}

#[test]
fn a_region_keeps_to_locks_symmetry_crops_and_scale() {
    let mut project = plain(100.0);
    edit(&mut project, json!({ "addLock": { "lock": { "points": outline([1000.0, 3000.0, 1500.0, 3500.0]) } } }));
    update(&mut project, json!({ "symmetry": "mirrorX" }));
    let id = add_region(&mut project, "mesas", WEST);
    let whole = land(&mut project);
    assert_eq!(whole.height_at(1250.0, 3250.0), 100.0);
    assert!(whole.height_at(2500.0, 5000.0) != 100.0);
    assert_near(&[whole.height_at(5500.0, 5000.0)], &[whole.height_at(2500.0, 5000.0)], 1e-3);

    update(&mut project, json!({ "symmetry": null }));
    let whole = land(&mut project);
    crop(&mut project, json!({ "x": 1000, "y": 2000, "width": 4000, "height": 4000 }));
    assert_eq!(land(&mut project).height_at(1500.0, 3000.0), whole.height_at(2500.0, 5000.0));
    assert_eq!(regions(&project)[0].outline[0].x, WEST[0] - 1000.0);
    let RegionInfo { height, base, .. } = regions(&project).remove(0);
    update(&mut project, json!({ "extent": 2000 }));
    assert_eq!([regions(&project)[0].height, regions(&project)[0].base], [height / 2.0, base / 2.0]);
    revise(&mut project, id, json!({ "outline": outline([1000.0, 0.0, 2000.0, 1000.0]) }), false);
    assert_eq!(weight_at(&mut project, json!({ "by": "region", "regions": [id] }), [1500.0, 500.0]), 1.0);
}

#[test]
fn bad_regions_are_refused_in_plain_words() {
    let mut project = plain(0.0);
    let id = add_region(&mut project, "hills", WEST);
    let other = add_region(&mut project, "dunes", EAST);
    let before = project.document().clone();
    let region = |landscape: &str, outline: Value| json!({ "addRegion": { "region": { "landscape": landscape, "outline": outline } } });
    for (refused, words) in [
        (region("moon", outline(WEST)), "woodedRanges"),
        (region("hills", json!([{ "x": 0, "y": 0 }, { "x": 9, "y": 9 }])), "outline must be"),
        (region("hills", outline([0.0, 100.0, 5000.0, 100.0])), "holds no ground"),
        (region("hills", outline([9000.0, 0.0, 12_000.0, 5000.0])), "outside the map"),
        (json!({ "updateRegion": { "id": id, "changes": { "height": 0 } } }), "height must be"),
        (json!({ "updateRegion": { "id": 1, "changes": {} } }), "the project's regions"),
        (json!({ "moveLayer": { "id": other, "position": { "group": id } } }), "inside a region"),
        (
            json!({ "updateLayer": { "id": id, "changes": { "mask": { "by": "region", "regions": [id] } } } }),
            "own mask",
        ),
    ] {
        let refusal = try_edit(&mut project, refused, EditOptions::default()).unwrap_err().to_string();
        assert!(refusal.contains(words) && *project.document() == before, "{refusal}");
    }
}

#[test]
fn a_higher_region_has_higher_peaks() {
    let mut project = plain(0.0);
    let id = add_region(&mut project, "alpine", [2000.0, 2000.0, 6000.0, 6000.0]);
    for height in [600.0, 1200.0, 2400.0] {
        revise(&mut project, id, json!({ "height": height }), false);
        let top = land(&mut project).heights.range()[1];
        assert!((0.7..1.2).contains(&(top / height)), "{top} m for {height} m");
    }
}

#[test]
fn a_region_just_above_the_sea_lets_none_in() {
    for landscape in landscapes() {
        let mut project = plain(2.0);
        let bounds = [300.0, 300.0, 7700.0, 7700.0];
        add_region(&mut project, &landscape.name, bounds);
        let lowest = fresh(&project, Some(257.0)).heights.range()[0];
        assert!(lowest > 0.0, "{} reaches {lowest} m", landscape.name);
    }
}

#[test]
fn layers_follow_a_region_whose_mask_reads_the_land() {
    let mut project = plain(0.0);
    let id = add_region(&mut project, "alpine", WEST);
    change(&mut project, id, json!({ "parameters": { "mask": { "by": "height", "max": 300, "softness": 200 } } }));
    let whole = bits(&fresh(&project, None));
    // A build that goes on from each cached layer works out every mask anew.
    for layer in Vec::from_iter(project.document().layers.all().into_iter().map(|layer| layer.id)) {
        terrasketch::steps::finish(project.recipe().build(project.frame(), Some(layer), Default::default())).unwrap();
    }
    assert_eq!(bits(&land(&mut project)), whole);
}
