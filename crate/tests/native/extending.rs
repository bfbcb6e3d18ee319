//! The ground that is added to a map looks like the old.

use serde_json::{Value, json};
use terrasketch::Project;
use terrasketch::field::{Channel, Grid, Rectangle, Terrain};

use crate::common::*;
use crate::driving::*;

const CELLS: usize = 96;

/// By so many cells to the west, the north, the east and the south.
fn extend(project: &mut Project, cells: [usize; 4]) {
    let [west, north, east, south] = cells.map(|cells| cells as f64 * project.frame().cell_size);
    let [width, height] = project.frame().far_corner();
    crop(project, json!({ "x": -west, "y": -north, "width": west + width + east, "height": north + height + south }));
}

fn imported() -> Project {
    let ground = after(blank(CELLS + 1, CELLS + 1, 40.0), "noise", json!({ "wavelength": 1500, "amplitude": 200 }));
    let mut project = Project::from_terrain(after(ground, "rivers", json!({})), "it").unwrap();
    update(&mut project, json!({ "seaLevel": -1000 }));
    project
}

fn part(heights: &Grid, [column, row]: [usize; 2], [width, height]: [usize; 2]) -> Grid {
    heights.crop(Rectangle { column, row, width, height }).unwrap()
}

/// How much the slope changes from one sample to the next: eastward, and southward.
fn bends(heights: &Grid) -> [f32; 2] {
    [1, heights.width].map(|step| {
        let is_inside = |cell: &usize| (1..heights.width - 1).contains(&(cell % heights.width));
        let cells = (heights.width..heights.values.len() - heights.width).filter(is_inside);
        root_mean_square(
            cells.map(|cell| heights.values[cell - step] - 2.0 * heights.values[cell] + heights.values[cell + step]),
        )
    })
}

#[track_caller]
fn assert_alike(what: &str, one: f32, other: f32, factor: f32) {
    assert!(one < factor * other && other < factor * one, "{what}: {one} against {other}");
}

/// Stripes bend along the border and not away from it. `heights` has `new` cells on each side of the old land.
#[track_caller]
fn assert_no_stripes(name: &str, heights: &Grid, new: usize) {
    let rim = CELLS / 4;
    let far = new + CELLS + 1;
    for (axis, start, old, border) in
        [(0, 0, new, new), (0, far, far - rim, far - 1), (1, 0, new, new), (1, far, far - rim, far - 1)]
    {
        let strip = |start: usize, depth: usize| match axis {
            0 => bends(&part(heights, [start, new], [depth, CELLS])),
            _ => bends(&part(heights, [new, start], [CELLS, depth])),
        };
        let grown = strip(start, new);
        assert_alike(&format!("{name}, across and along"), grown[0], grown[1], 1.6);
        assert_alike(&format!("{name}, new and old"), grown[axis], strip(old, rim)[axis], 2.0);
        let at_border = strip(border - 2, 5)[axis];
        assert!(at_border < 1.7 * strip(old, rim)[axis].max(grown[axis]), "{name} has a crease of {at_border}");
    }
}

#[test]
fn new_ground_has_no_stripes_and_no_crease() {
    let new = 64;
    let presets = ["alpine", "hills"].map(|name| (name, preset(name, 3, CELLS + 1)));
    for (name, mut project) in [("an import", imported())].into_iter().chain(presets) {
        extend(&mut project, [new; 4]);
        assert_no_stripes(name, &fresh(&project, None).heights, new);
    }
}

#[test]
fn new_ground_has_like_relief_and_is_no_mirror_image() {
    let mut project = imported();
    let old = fresh(&project, None);
    extend(&mut project, [0, 0, 4 * CELLS, 0]);
    let terrain = fresh(&project, None);
    assert_eq!(part(&terrain.heights, [0, 0], [CELLS + 1; 2]), old.heights);
    for block in 1..5 {
        let new = Terrain::of(part(&terrain.heights, [block * CELLS, 0], [CELLS + 1; 2]), 1.0);
        assert_alike("relief", relief(&new), relief(&old), 1.6);
        assert_alike("roughness", bends(&new.heights)[0], bends(&old.heights)[0], 1.6);
    }
    let slope = |column: usize, row: usize| terrain.heights.at(column, row + 1) - terrain.heights.at(column, row);
    let pairs =
        || (6..24).flat_map(|out| (0..CELLS).map(move |row| [slope(CELLS - out, row), slope(CELLS + out, row)]));
    assert!(
        root_mean_square(pairs().map(|[old, new]| old - new)) > 0.8 * root_mean_square(pairs().map(|[old, _]| old))
    );

    let wear = part(&terrain.channel(Channel::WEAR).unwrap(), [CELLS + 8, 0], [CELLS; 2]);
    assert_alike("wear, across and along", bends(&wear)[0], bends(&wear)[1], 1.6);
}

#[test]
fn new_ground_is_the_same_at_any_size_and_in_any_steps() {
    let mut project = hills(CELLS + 1);
    add(&mut project, "ranges", json!({ "spacing": 300 }), None);
    let mut stepped = Project::open(&project.save(false).unwrap(), "it").unwrap();
    extend(&mut project, [48, 24, 48, 0]);
    let whole = fresh(&project, None);
    let fine = fresh(&project, Some(385.0));
    assert!(root_mean_square(shared_differences(&whole.heights, &fine.heights)) < 0.02 * relief(&whole));
    for cells in [[10, 0, 0, 0], [0, 24, 7, 0], [38, 0, 41, 0]] {
        extend(&mut stepped, cells);
    }
    assert_near(&fresh(&stepped, None).heights.values, &whole.heights.values, 2e-3);
}

#[test]
fn sea_stays_sea_and_level_ground_level() {
    let mut island = hills(65);
    add(&mut island, "island", json!({}), None);
    let mut plain = level(json!({ "size": 65, "extent": 1000 }));
    add(&mut plain, "stamp", json!({ "radius": 300 }), None);
    let erosion = add(&mut plain, "rivers", json!({}), None);
    plain.bake_layer(erosion).unwrap();
    for (mut project, [lowest, highest]) in [(island, [f32::MIN, 0.0]), (plain, [-1e-3, 1e-3])] {
        let old = project.frame().whole();
        extend(&mut project, [70; 4]);
        let mut heights = fresh(&project, None).heights;
        assert!(heights.range()[1] > 5.0);
        heights.paste(&Grid::new(old.width, old.height).unwrap(), 70, 70);
        let [low, high] = heights.range();
        assert!(lowest <= low && high <= highest, "{low} to {high}");
    }
}

#[test]
fn ranges_stay_and_so_do_the_patterns_of_what_runs_again() {
    for (operation, margin, share) in
        [("ranges", 0, 0.0), ("imitate", 0, 0.0), ("crags", 12, 0.25), ("strata", 12, 0.25), ("amplify", 12, 0.5)]
    {
        let mut project = imported();
        let bare = fresh(&project, None).heights;
        // Gullies follow the drainage, which the new ground changes.
        add(&mut project, operation, if operation == "amplify" { json!({ "gullies": 0 }) } else { json!({}) }, None);
        let before = fresh(&project, None).heights;
        extend(&mut project, [30, 17, 0, 0]);
        let now = part(&fresh(&project, None).heights, [30, 17], [CELLS + 1; 2]);
        let gap = |other: &Grid| {
            let [one, other] = [&before, other].map(|grid| part(grid, [margin; 2], [CELLS - 2 * margin; 2]).values);
            root_mean_square(one.iter().zip(&other).map(|(one, other)| one - other))
        };
        assert!(gap(&now) <= share * gap(&bare), "{operation} made {} m and moved {} m", gap(&bare), gap(&now));
    }
}

#[test]
fn what_format_1_drew_outward_stays_and_new_land_grows_beyond_it() {
    let mut project = imported();
    let side = project.frame().extent();
    extend(&mut project, [0, 0, 32, 0]);
    let home = json!({ "x": 0, "y": 0, "width": side, "height": side });
    let command: Value = json!({ "setHome": { "id": project.document().layers[0].id, "home": home } });
    let change = json!({ "version": 1, "command": command }).to_string();
    project.apply(terrasketch::saving::decode_change(&change).unwrap()).unwrap();
    let drawn = fresh(&project, None).heights;
    assert!(bends(&part(&drawn, [CELLS + 8, 0], [24, CELLS]))[0] < 1e-3);
    extend(&mut project, [0, 0, 0, 48]);
    let grown = fresh(&project, None).heights;
    assert_eq!(part(&grown, [0, 0], [drawn.width, drawn.height]), drawn);
    let [across, down] = bends(&part(&grown, [0, CELLS], [CELLS, 48]));
    assert_alike("across and along", across, down, 1.6);
}

#[test]
fn maps_of_any_shape_and_symmetry_extend() {
    for (width, height, symmetry) in
        [(2, 2, None), (200, 2, None), (3, 40, None), (9, 9, None), (33, 33, Some("rotate4"))]
    {
        let mut project = Project::from_terrain(rough(width, height, 10.0), "it").unwrap();
        update(&mut project, json!({ "symmetry": symmetry }));
        add(&mut project, "thermal", json!({}), None);
        add(&mut project, "noise", json!({ "blend": "add" }), None);
        extend(&mut project, [100, 3, 0, 97]);
        for size in [None, Some(5.0)] {
            assert_eq!(fresh(&project, size).check(), Ok(()));
        }
    }
}

#[test]
fn a_lone_peak_gets_foothills() {
    let ground = after(blank(65, 65, 40.0), "noise", json!({ "wavelength": 600, "amplitude": 30 }));
    let peak = after(ground, "stamp", json!({ "form": "cone", "radius": 1200, "height": 900 }));
    let mut project = Project::from_terrain(peak, "it").unwrap();
    update(&mut project, json!({ "seaLevel": -1000 }));
    extend(&mut project, [0, 0, 128, 0]);
    let [_, highest] = part(&fresh(&project, None).heights, [65, 0], [128, 65]).range();
    assert!((20.0..300.0).contains(&highest), "{highest}");
}
