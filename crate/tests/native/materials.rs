//! The rules of the ground, on small maps whose answers are known.

use serde_json::{Value, json};
use terrasketch::Project;
use terrasketch::field::{Channel, Frame, Grid, Rectangle, Terrain};
use terrasketch::materials::*;
use terrasketch::operations::roads::{Plot, Route};
use terrasketch::operations::{Assets, Mask, apply, parameter::Choices, read};
use terrasketch::project::EditOptions;

use crate::driving::*;

const GRASS: usize = 0;
const SAND: usize = 2;
const DIRT: usize = 3;
const ROCK: usize = 4;
const SCREE: usize = 5;
const SNOW: usize = 6;
const WATER: usize = 7;

fn shaped(size: usize, cell_size: f64, height: impl Fn(f32, f32) -> f32) -> Terrain {
    let metres = |index: usize| (index as f64 * cell_size) as f32;
    let heights = Grid::from_rows(size, size, |row, line| {
        line.iter_mut().enumerate().for_each(|(column, value)| *value = height(metres(column), metres(row)));
    });
    Terrain::of(heights.unwrap(), cell_size)
}

fn eroded() -> Terrain {
    let mut terrain = Terrain::new(Frame::new(150.0, 141.0, 12.0).unwrap()).unwrap();
    apply(&mut terrain, "noise", &json!({ "amplitude": 200 })).unwrap();
    apply(&mut terrain, "rivers", &json!({})).unwrap();
    terrain
}

fn styled(style: Value) -> Scenery {
    Scenery::styled(read(&style, Frame::UNIT).unwrap())
}

/// One grid of bytes for each channel.
fn channels(pictures: &[u8], Rectangle { width, height, .. }: Rectangle) -> Vec<Grid> {
    let channel = |picture: &[u8], index: usize| picture[index..].iter().step_by(4).map(|&byte| byte.into()).collect();
    let four = |picture| [0, 1, 2, 3].map(|index| Grid { width, height, values: channel(picture, index) });
    pictures.chunks(4 * width * height).flat_map(four).collect()
}

fn all_weights(terrain: &Terrain, scenery: &Scenery) -> Vec<Grid> {
    let whole = terrain.heights.whole();
    channels(&LandCover::new(terrain, scenery, &Overview::new(terrain, scenery).unwrap()).splats(whole).unwrap(), whole)
}

fn weights_of(project: &mut Project) -> Vec<Grid> {
    let (frame, splats) = project.material_weights(None).unwrap();
    channels(&splats, frame.whole())
}

fn set(project: &mut Project, materials: Value) {
    edit(project, json!({ "setMaterials": { "materials": materials } }));
}

fn listed(project: &Project) -> Vec<Value> {
    project.document().materials().iter().map(|material| material.values.clone().into()).collect()
}

#[test]
fn the_view_has_the_exports_colors_and_weights_which_sum_to_one_whatever_the_rectangle() {
    let terrain = eroded();
    let whole = terrain.heights.whole();
    let wide =
        json!({ "name": "wide", "mask": { "by": "distance", "to": "river", "max": 30, "blur": 25, "grow": 15 } });
    for theme in Theme::options() {
        let mut scenery = styled(json!({ "theme": theme }));
        scenery.materials.push(read(&wide, Frame::UNIT).unwrap());
        let weights = all_weights(&terrain, &scenery);
        assert!(
            (0..150 * 141).all(|cell| weights.iter().map(|grid| grid.values[cell]).sum::<f32>() == 255.0),
            "{theme}"
        );
        let colors = channels(&color_map(&terrain, &scenery).unwrap().2, whole);

        let area = Rectangle { column: 37, row: 5, width: 113, height: 136 };
        let overview = Overview::new(&terrain, &scenery).unwrap();
        let texels = channels(&LandCover::new(&terrain, &scenery, &overview).texels(area).unwrap(), area);
        let cropped = |grids: &[Grid]| Vec::from_iter(grids.iter().map(|grid| grid.crop(area).unwrap()));
        assert!(texels[..4] == cropped(&colors) && texels[8..] == cropped(&weights), "{theme}");
    }
}

#[test]
fn each_material_covers_those_beneath_it_by_its_mask() {
    let mut project = hills(65);
    let masks =
        Vec::from_iter((0..16).map(|seed| json!({ "by": "noise", "seed": seed, "coverage": 0.2, "softness": 0.8 })));
    set(
        &mut project,
        masks.iter().enumerate().map(|(index, mask)| json!({ "name": format!("{index}"), "mask": mask })).collect(),
    );
    let found = weights_of(&mut project);
    let mut open = vec![255.0; found[0].values.len()];
    for (index, mask) in masks.iter().enumerate().rev() {
        let shares = project.mask_weights(mask, None, &Assets::new()).unwrap().values;
        let expected =
            Vec::from_iter(open.iter().zip(shares).map(|(open, share)| if index == 0 { *open } else { open * share }));
        crate::common::assert_near(&found[index].values, &expected, 1.01);
        open.iter_mut().zip(expected).for_each(|(open, taken)| *open -= taken);
    }
}

#[test]
fn a_theme_is_an_ordinary_list_that_still_follows_the_look() {
    let mut project = preset("alpine", 1, 97);
    let before = weights_of(&mut project);
    let mut list = listed(&project);
    list[DIRT]["mask"] = json!({ "by": "height", "max": -1000 });
    list[ROCK]["color"] = json!("#F00");
    set(&mut project, list.into());
    for (found, expected) in weights_of(&mut project).iter().zip(&before) {
        crate::common::assert_near(&found.values, &expected.values, 1.01);
    }
    hide_streams(&mut project);
    update(&mut project, json!({ "theme": "desert", "snowLine": 0, "rockSlope": 90 }));
    let list = listed(&project);
    assert_eq!([&list[0]["color"], &list[ROCK]["color"]], ["#9f7d55", "#ff0000"]);
    assert!(weights_of(&mut project)[SNOW].values.iter().filter(|&&byte| byte == 255.0).count() > 8000);
}

#[test]
fn paint_follows_its_material_through_a_new_name_and_a_new_order() {
    let mut project = level(json!({ "size": 33, "extent": 320 }));
    let material = |name: &str| json!({ "name": name, "mask": { "by": "nowhere" } });
    set(&mut project, json!([material("soil"), material("wheat"), material("moss")]));
    sculpt(&mut project, json!({ "brush": "material", "material": "wheat", "radius": 60 }), [[160.0, 160.0, 0.0]]);
    edit(&mut project, json!({ "addScatter": { "scatter": { "mask": { "by": "material", "name": "wheat" } } } }));
    let painted = |project: &mut Project| weights_of(project).iter().position(|grid| grid.at(16, 16) == 255.0).unwrap();
    set(&mut project, json!([material("soil"), material("barley"), material("moss")]));
    edit(
        &mut project,
        json!({ "updateMaterial": { "name": "barley", "changes": { "name": "rye", "color": "#123" } } }),
    );
    assert_eq!(painted(&mut project), 1);
    set(&mut project, json!([material("soil"), material("moss"), material("rye")]));
    assert_eq!(painted(&mut project), 2);

    let before = project.document().clone();
    let seventeen = Value::from_iter((0..17).map(|index| material(&format!("{index}"))));
    let set_to = |materials: Value| json!({ "setMaterials": { "materials": materials } });
    for (refused, message) in [
        (
            json!({ "removeMaterial": { "name": "rye" } }),
            r#"the material "rye" is still used by the set of objects "objects""#,
        ),
        (set_to(seventeen), "a project can have at most 16 materials"),
        (set_to(json!([material("rye"), material("Rye")])), r#"two materials cannot both be named "Rye""#),
        (
            set_to(json!([{ "name": "rye", "color": "tan" }])),
            r##"material "rye": color must be a color such as "#6b5a43", but is "tan""##,
        ),
    ] {
        assert_eq!(try_edit(&mut project, refused, EditOptions::default()).unwrap_err().to_string(), message);
        assert!(*project.document() == before);
    }
}

#[test]
fn a_ramp_runs_through_its_colors_along_its_mask() {
    let mut project = Project::from_terrain(shaped(5, 1.0, |x, _| x), "slope").unwrap();
    let along = json!({ "by": "height", "min": 4, "softness": 4 });
    set(&mut project, json!([{ "name": "bands", "ramp": ["#f00", "#0f0", "#00f"], "rampMask": along }]));
    project.refresh().unwrap();
    let colors = color_map(project.shown().unwrap(), &project.scenery()).unwrap().2;
    assert_eq!([0, 2, 4].map(|column| &colors[4 * column..][..3]), [[255, 0, 0], [0, 255, 0], [0, 0, 255]]);
}

#[test]
fn the_relief_is_lit_from_the_north_west_and_has_its_sea_in_any_rectangle() {
    let cone = shaped(65, 10.0, |x, y| 150.0 - 0.5 * (x - 320.0).hypot(y - 320.0));
    let clay = styled(json!({ "theme": "clay" }));
    let whole = thumbnail(&cone, &clay).unwrap();
    let pixel = |column: usize, row: usize| &whole[4 * (row * 65 + column)..][..4];
    assert!(pixel(22, 22)[0] > pixel(42, 42)[0] + 60 && pixel(0, 0) == [26, 88, 124, 255]);
    let overview = Overview::new(&cone, &clay).unwrap();
    let part = LandCover::new(&cone, &clay, &overview).relief(Rectangle { column: 3, row: 20, width: 62, height: 1 });
    assert_eq!(part.unwrap(), whole[4 * (20 * 65 + 3)..4 * 21 * 65]);
}

#[test]
fn the_lines_and_the_rock_slope_lie_where_they_are_set() {
    let slope = shaped(129, 20.0, |x, _| 0.4 * x);
    let scenery = styled(json!({ "snowLine": 750, "treeLine": 400, "woodland": 1, "rockSlope": 80 }));
    let snow = &all_weights(&slope, &scenery)[SNOW];
    assert!((0..129).all(|row| snow.at(75, row) == 0.0 && snow.at(112, row) == 255.0));
    let rock = |degrees| all_weights(&slope, &styled(json!({ "rockSlope": degrees })))[ROCK].at(20, 60);
    assert_eq!([rock(3), rock(40)].map(|byte| (byte / 255.0).round()), [1.0, 0.0]);
}

/// The terrain, with a channel of `value` on its west half and zero on its east.
fn with_west(mut terrain: Terrain, channel: Channel, value: f32) -> Terrain {
    terrain.channels.set(channel, shaped(33, 1.0, |x, _| if x < 16.0 { value } else { 0.0 }).heights);
    terrain
}

#[test]
fn each_deposit_shows_where_it_lies_and_changes_nothing_elsewhere() {
    let plain = || shaped(65, 20.0, |x, y| 100.0 + 0.03 * x + 0.02 * y);
    let scenery = styled(json!({ "woodland": 1, "treeLine": 5000 }));
    let before = all_weights(&plain(), &scenery);
    let [west, east] = [0, 34].map(|column| Rectangle { column, row: 0, width: 28, height: 65 });
    for (channel, material) in [
        (Channel::ALLUVIUM, GRASS),
        (Channel::OUTCROP, ROCK),
        (Channel::SCREE, SCREE),
        (Channel::SAND, SAND),
        (Channel::SNOW, SNOW),
    ] {
        let after = all_weights(&with_west(plain(), channel, 9.0), &scenery);
        let least = if channel == Channel::SNOW { 100.0 } else { 230.0 };
        assert!(after[material].range_in(west)[0] > least, "{}", channel.name());
        assert!(before[material].range_in(west)[0] < 10.0, "{}", channel.name());
        assert!(after.iter().zip(&before).all(|(after, before)| after.crop(east) == before.crop(east)));
    }
}

#[test]
fn land_with_its_own_snow_has_no_other_unless_a_snow_line_is_set() {
    let slope = || shaped(65, 20.0, |x, _| 0.4 * x);
    let summit = |terrain: &Terrain, style| all_weights(terrain, &styled(style))[SNOW].at(60, 30);
    let snowy = with_west(slope(), Channel::SNOW, 2.0);
    assert_eq!(summit(&slope(), json!({ "theme": "alpine" })), 255.0);
    assert_eq!(summit(&snowy, json!({ "theme": "alpine" })), 0.0);
    assert_eq!(summit(&snowy, json!({ "theme": "alpine", "snowLine": 200 })), 255.0);
}

#[test]
fn a_river_crosses_a_beach_but_not_a_dune() {
    let water = |sand: f32| {
        let mut terrain = eroded();
        terrain.channels.set(Channel::SAND, Grid::level_at(2, 2, sand).unwrap());
        all_weights(&terrain, &styled(json!({})))[WATER].range()[1]
    };
    assert_eq!([water(2.0), water(10.0)], [255.0, 0.0]);
}

#[test]
fn no_tree_stands_on_sand_or_scree() {
    for (theme, channel) in [("green", Channel::SAND), ("desert", Channel::SAND), ("alpine", Channel::SCREE)] {
        let terrain = with_west(shaped(65, 20.0, |x, _| 100.0 + 0.3 * x), channel, 9.0);
        let scenery = styled(json!({ "theme": theme, "woodland": 0.7, "treeLine": 5000 }));
        let overview = Overview::new(&terrain, &scenery).unwrap();
        let woods = LandCover::new(&terrain, &scenery, &overview).mask(&Mask::Woods, terrain.heights.whole()).unwrap();
        let [west, east] = [0, 34].map(|column| woods.range_in(Rectangle { column, row: 0, width: 28, height: 65 })[1]);
        assert!(west < 1e-6 && east > 0.1, "{theme}: {west} and {east}");
    }
}

#[test]
fn roads_rivers_and_pads_are_bare_even_where_the_cells_are_far_wider() {
    let terrain = shaped(33, 32.0, |_, _| 10.0);
    let route = |points: &[[f64; 2]]| {
        vec![Route { name: String::new(), width: 6.0, points: points.into(), ..Route::default() }]
    };
    let pad =
        Plot { name: String::new(), x: 704.0, y: 704.0, width: 300.0, length: 60.0, rotation: 45.0, ..Plot::default() };
    let features =
        Features::new(route(&[[0.0, 320.0], [1024.0, 320.0]]), route(&[[128.0, 0.0], [128.0, 1024.0]]), vec![pad]);
    let mut scenery = Scenery { features, ..styled(json!({ "woodland": 1 })) };
    let shares = all_weights(&terrain, &scenery);
    assert_eq!([shares[DIRT].at(20, 10), shares[WATER].at(4, 20), shares[DIRT].at(24, 24)], [255.0; 3]);
    assert_eq!([shares[DIRT].at(20, 12), shares[DIRT].at(24, 20)], [0.0; 2]);
    scenery.materials[ROCK].roads = true;
    assert_eq!(all_weights(&terrain, &scenery)[ROCK].at(20, 10), 255.0);
}

#[test]
fn a_basin_holds_a_level_lake_that_grows_with_the_rain_but_never_spills() {
    let bowl = shaped(129, 10.0, |x, y| 50.0 + 0.2 * (x - 640.0).hypot(y - 640.0));
    let lakes =
        |terrain, rainfall: f32| Overview::new(terrain, &styled(json!({ "rainfall": rainfall }))).unwrap().lakes;
    let [small] = &lakes(&bowl, 0.5)[..] else { panic!("one lake in light rain") };
    let [large] = &lakes(&bowl, 1.0)[..] else { panic!("one lake in heavy rain") };
    assert!(60.0 < small.level && small.level + 10.0 < large.level && lakes(&bowl, 0.0).is_empty());
    let mut project = Project::from_terrain(bowl.try_clone().unwrap(), "bowl").unwrap();
    update(&mut project, json!({ "rainfall": 1, "woodland": 1 }));
    assert!(project.objects(0).unwrap().iter().all(|tree| tree.elevation >= large.level));
    let shore = (large.level - 50.0) / 0.2 / 10.0;
    let near =
        project.mask_weights(&json!({ "by": "distance", "to": "lake", "max": 50 }), None, &Assets::new()).unwrap();
    assert_eq!([3.5, 6.5].map(|cells| near.at(64 + (shore + cells).round() as usize, 64)), [1.0, 0.0]);

    let mut breached = bowl.try_clone().unwrap();
    breached.heights.row_mut(64)[..64].iter_mut().for_each(|height| *height = height.min(62.0));
    assert!((59.0..=62.0).contains(&lakes(&breached, 1.0)[0].level));
}

#[test]
fn the_smallest_and_thinnest_maps_have_a_ground() {
    for (width, height, cell_size) in [(2.0, 2.0, 1e-4), (2.0, 2.0, 1e6), (8193.0, 2.0, 1.0), (3.0, 2500.0, 30.0)] {
        let mut terrain = Terrain::new(Frame::new(width, height, cell_size).unwrap()).unwrap();
        apply(&mut terrain, "noise", &json!({})).unwrap();
        let (across, down, colors) = color_map(&terrain, &Scenery::default()).unwrap();
        assert!(colors.len() == 4 * across * down && colors.chunks(4).all(|pixel| pixel[1] > 30));
        let [east, south] = terrain.frame().far_corner().map(|side| side as f32);
        let mut project = Project::from_terrain(terrain, "thin").unwrap();
        let wide = json!({ "by": "curvature", "min": 0, "scale": 90, "grow": 40, "blur": 9 });
        edit(&mut project, json!({ "setHoles": { "mask": wide } }));
        assert!(project.objects(0).unwrap().iter().all(|tree| tree.x <= east && tree.y <= south));
    }
}
