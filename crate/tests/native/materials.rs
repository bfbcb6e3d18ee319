//! The rules of the ground, on small maps whose answers are known.

use serde_json::json;
use terrasketch::field::{Frame, Grid, Rectangle, Terrain};
use terrasketch::materials::rules::{DIRT, ROCK, SAND, SNOW, WATER};
use terrasketch::materials::*;
use terrasketch::operations::{apply, parameter::Choices, read};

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

fn styled(style: serde_json::Value) -> Scenery {
    Scenery { style: read(&style, Frame::UNIT).unwrap(), ..Scenery::default() }
}

fn all_weights(terrain: &Terrain, scenery: &Scenery) -> Vec<Grid> {
    weights(terrain, scenery, terrain.heights.whole()).unwrap()
}

#[test]
fn weights_sum_to_one_whatever_the_rectangle() {
    let terrain = eroded();
    for theme in Theme::options() {
        let scenery = styled(json!({ "theme": theme }));
        let whole = all_weights(&terrain, &scenery);
        for cell in 0..terrain.heights.values.len() {
            let shares = || whole.iter().map(|grid| grid.values[cell]);
            assert!(shares().all(|share| share >= 0.0) && (shares().sum::<f32>() - 1.0).abs() < 1e-5, "{theme}");
        }
        let area = Rectangle { column: 37, row: 5, width: 113, height: 136 };
        let expected: Vec<_> = whole.iter().map(|grid| grid.crop(area).unwrap()).collect();
        assert!(weights(&terrain, &scenery, area).unwrap() == expected, "{theme}");
    }
}

#[test]
fn the_color_map_and_the_weights_are_the_views() {
    let terrain = eroded();
    let scenery = styled(json!({ "theme": "alpine" }));
    let overview = Overview::new(&terrain, &scenery).unwrap();
    let texels = LandCover::new(&terrain, &scenery, &overview).texels(1, terrain.heights.whole()).unwrap();
    let (width, height, colors) = color_map(&terrain, &scenery).unwrap();
    let weights = all_weights(&terrain, &scenery);
    assert_eq!((width, height), (150, 141));
    for cell in 0..width * height {
        assert_eq!(colors[4 * cell..][..3], texels[4 * cell..][..3]);
        for (material, picture, channel) in [(WATER, 0, 3), (ROCK, 1, 3), (SAND, 2, 0), (SNOW, 2, 3)] {
            let byte = texels[4 * (picture * width * height + cell) + channel];
            assert!((f32::from(byte) - 255.0 * weights[material].values[cell]).abs() <= 0.51);
        }
    }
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
    assert!((0..129).all(|row| snow.at(75, row) == 0.0 && snow.at(112, row) == 1.0));
    let highest = trees(&slope, &scenery).unwrap().iter().map(|tree| tree.elevation).fold(0.0, f32::max);
    assert!((350.0..540.0).contains(&highest), "{highest}");
    let rock = |degrees| all_weights(&slope, &styled(json!({ "rockSlope": degrees })))[ROCK].at(20, 60);
    assert_eq!([rock(3), rock(40)].map(f32::round), [1.0, 0.0]);
}

#[test]
fn trees_stand_on_dry_ground_by_seed_and_density() {
    let terrain = eroded();
    let scenery = styled(json!({ "woodland": 1 }));
    let all = trees(&terrain, &scenery).unwrap();
    assert!(all.len() > 3000 && terrain.heights.range()[0] < -20.0);
    for tree in &all {
        let ground = terrain.height_at(tree.x.into(), tree.y.into());
        assert!(tree.elevation >= 0.0 && (tree.elevation - ground).abs() < 0.01 && (2.0..=25.0).contains(&tree.height));
    }
    let count =
        |density: f32| trees(&terrain, &styled(json!({ "woodland": 1, "treeDensity": density }))).unwrap().len();
    assert!(count(0.0) == 0 && (count(0.5) as f32 / count(1.0) as f32 - 0.5).abs() < 0.05);
    assert!(trees(&terrain, &styled(json!({ "woodland": 1, "treeSeed": 2 }))).unwrap()[..9] != all[..9]);
}

#[test]
fn roads_rivers_and_pads_are_bare_and_move_no_other_tree() {
    // Cells far wider than the road: trees must keep off it all the same.
    let terrain = shaped(33, 32.0, |_, _| 10.0);
    let wild = styled(json!({ "woodland": 1 }));
    let route = |points: &[[f64; 2]]| vec![Route { name: String::new(), width: 6.0, points: points.into() }];
    let pad =
        Plot { name: String::new(), x: 704.0, y: 704.0, width: 300.0, length: 60.0, rotation: 45.0, is_round: false };
    let roads = route(&[[0.0, 320.0], [1024.0, 320.0]]);
    let rivers = route(&[[128.0, 0.0], [128.0, 1024.0]]);
    let settled = Scenery { roads, rivers, pads: vec![pad], ..wild.clone() };
    let shares = all_weights(&terrain, &settled);
    assert_eq!([shares[DIRT].at(20, 10), shares[WATER].at(4, 20), shares[DIRT].at(24, 24)].map(f32::round), [1.0; 3]);
    assert_eq!([shares[DIRT].at(20, 12), shares[DIRT].at(24, 20)], [0.0; 2]);

    let clearance = |tree: &Tree| {
        let [along, across] = [tree.x + tree.y - 1408.0, tree.x - tree.y].map(|part| part.abs() / 2.0_f32.sqrt());
        ((tree.y - 320.0).abs() - 3.0).min((tree.x - 128.0).abs() - 3.0).min((along - 150.0).max(across - 30.0))
    };
    let mut before = trees(&terrain, &wild).unwrap();
    let after = trees(&terrain, &settled).unwrap();
    assert!(before.iter().filter(|tree| clearance(tree) < 0.0).count() > 200);
    before.retain(|tree| clearance(tree) >= 4.0);
    assert!(before == after);
}

#[test]
fn a_basin_holds_a_level_lake_that_grows_with_the_rain_but_never_spills() {
    let bowl = shaped(129, 10.0, |x, y| 50.0 + 0.2 * (x - 640.0).hypot(y - 640.0));
    let lakes =
        |terrain, rainfall: f32| Overview::new(terrain, &styled(json!({ "rainfall": rainfall }))).unwrap().lakes;
    let [small] = &lakes(&bowl, 0.5)[..] else { panic!("one lake in light rain") };
    let [large] = &lakes(&bowl, 1.0)[..] else { panic!("one lake in heavy rain") };
    assert!(60.0 < small.level && small.level + 10.0 < large.level && lakes(&bowl, 0.0).is_empty());
    let wet = styled(json!({ "rainfall": 1, "woodland": 1 }));
    assert!(trees(&bowl, &wet).unwrap().iter().all(|tree| tree.elevation >= large.level));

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
        assert!(trees(&terrain, &Scenery::default()).unwrap().iter().all(|tree| tree.x <= east && tree.y <= south));
    }
}
