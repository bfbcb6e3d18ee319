//! What `imitate` keeps of the sketch, and what it takes from the example.

use serde_json::{Value, json};
use terrasketch::analysis::drainage::Drainage;
use terrasketch::field::{Channel, Grid, Terrain, gaussian};
use terrasketch::operations::parameter::AssetId;
use terrasketch::operations::{Assets, Call, Context};
use terrasketch::project::EditOptions;
use terrasketch::steps::finish;
use terrasketch::{Project, Result};

use crate::common::*;
use crate::driving::*;

const EXTENT: f32 = 4000.0;
const SIZE: usize = 129;
/// Each one's place and height, in metres.
const PEAKS: [[f32; 3]; 2] = [[1300.0, 1500.0, 520.0], [2700.0, 2600.0, 430.0]];

/// A map whose heights are given by place, in metres.
fn map(size: usize, height_at: impl Fn(f32, f32) -> f32) -> Terrain {
    ground(size, EXTENT, height_at)
}

fn dome(east: f32, south: f32, radius: f32) -> f32 {
    (1.0 - (east * east + south * south) / (radius * radius)).max(0.0).powi(2)
}

fn lumps(x: f32, y: f32) -> f32 {
    PEAKS.iter().map(|[east, south, height]| height * dome(x - east, y - south, 1250.0)).sum()
}

fn ridges() -> Terrain {
    after(blank(161, 161, 30.0), "noise", json!({ "fractal": "ridged", "wavelength": 700, "amplitude": 110 }))
}

fn try_imitating(mut sketch: Terrain, example: Terrain, mut parameters: Value) -> Result<Terrain> {
    let assets: Assets = [(AssetId { asset: "it".into() }, example.into())].into();
    parameters["example"] = json!({ "asset": "it" });
    let call = Call::new("imitate", &parameters, sketch.frame())?;
    finish(call.run(&mut sketch, &Context { assets: Some(&assets), ..Context::default() }))?;
    Ok(sketch)
}

fn imitating(sketch: Terrain, example: Terrain) -> Terrain {
    try_imitating(sketch, example, json!({})).unwrap()
}

/// What a blur of `sigma` metres takes away.
fn ripples(terrain: &Terrain, sigma: f64) -> Grid {
    let mut ripples = gaussian::blurred(&terrain.heights, sigma / terrain.cell_size).unwrap();
    ripples.subtract_from(&terrain.heights);
    ripples
}

/// The size of the ripples under 40 m of blur, against those under 120 m.
fn fineness(terrain: &Terrain) -> f32 {
    let [fine, coarse] = [40.0, 120.0].map(|sigma| root_mean_square(ripples(terrain, sigma).values.into_iter()));
    fine / coarse
}

#[test]
fn peaks_stay_and_so_do_plains_and_the_sea_floor() {
    let sketch = map(SIZE, lumps);
    let land = imitating(map(SIZE, lumps), ridges());
    let change = root_mean_square(shared_differences(&sketch.heights, &land.heights)) / relief(&sketch);
    assert!((0.01..0.07).contains(&change), "{change}");
    for [x, y, height] in PEAKS {
        let summit = land.heights.range_in(land.frame().around(x.into(), y.into(), 300.0))[1];
        assert_near(&[summit], &[height], f64::from(0.15 * height));
    }
    assert_eq!([land.height_at(3700.0, 300.0), land.height_at(300.0, 3700.0)], [0.0; 2]);

    let mesa = imitating(map(SIZE, |x, y| lumps(x, y).clamp(60.0, 300.0)), ridges());
    assert_near(&mesa.heights.range(), &[60.0, 300.0], 30.0);

    let slope = || map(SIZE, |x, y| 0.3 * (x - 2000.0) + 20.0 * (y / 90.0).sin());
    let coast = try_imitating(slope(), ridges(), json!({ "seaLevel": 0 })).unwrap();
    assert!(coast.heights.rows().zip(slope().heights.rows()).all(|(new, old)| new[..45] == old[..45] && new != old));
}

#[test]
fn the_land_is_as_fine_as_its_example_at_the_scale_that_is_asked() {
    let waves = |octaves: u32| {
        after(blank(161, 161, 30.0), "noise", json!({ "wavelength": 600, "amplitude": 110, "octaves": octaves }))
    };
    let of = |example, scale: f64| {
        let sketch = after(blank(SIZE, SIZE, 30.0), "noise", json!({ "wavelength": 2000, "octaves": 1 }));
        fineness(&try_imitating(sketch, example, json!({ "scale": scale })).unwrap())
    };
    let [smooth, rough] = [waves(1), waves(5)].map(|example| fineness(&example));
    assert!(rough > 1.4 * smooth, "{smooth} {rough}");
    assert_near(&[of(waves(5), 1.0)], &[rough], f64::from(0.2 * rough));
    assert!(of(waves(1), 1.0) < 0.8 * rough);
    assert!(of(waves(1), 0.35) > 1.25 * of(waves(1), 1.0));
}

#[test]
fn detail_that_is_too_fine_for_the_example_stays() {
    let grain = |terrain: &Terrain| root_mean_square(ripples(terrain, 0.7 * terrain.cell_size).values.into_iter());
    let mut sketch = map(513, lumps);
    sketch.heights.update(|column, row, height| height + terrasketch::field::random::along_row(column, row, 1) * 3.0);
    let before = grain(&sketch);
    let coarse = ridges().resampled(ridges().frame().with_size(64)).unwrap();
    let kept = grain(&imitating(sketch, coarse));
    assert!(kept > 0.9 * before, "{kept} of {before}");
}

#[test]
fn an_edit_shows_and_stays_local() {
    let before = imitating(map(SIZE, lumps), ridges());
    let knoll = |x: f32, y: f32| dome(x - 1900.0, y - 1400.0, 220.0);
    let edited = imitating(map(SIZE, |x, y| lumps(x, y) + 120.0 * knoll(x, y)), ridges());
    assert!(edited.height_at(1900.0, 1400.0) > before.height_at(1900.0, 1400.0) + 40.0);
    let is_far = map(SIZE, |x, y| (x - 1900.0).hypot(y - 1400.0) - 1300.0).heights.values.into_iter().map(|m| m > 0.0);
    for (difference, is_far) in shared_differences(&before.heights, &edited.heights).zip(is_far) {
        assert!(!is_far || difference.abs() < 0.01 * relief(&before), "{difference}");
    }
}

#[test]
fn water_drains_but_a_crater_stays() {
    let ponded = |land: &Terrain| {
        let is_inside = |at: usize| (1..SIZE - 1).contains(&at);
        let is_land = Vec::from_iter((0..SIZE * SIZE).map(|cell| is_inside(cell % SIZE) && is_inside(cell / SIZE)));
        let filled = Drainage::new(&land.heights, &is_land, vec![0.0; SIZE * SIZE], 0.0).unwrap().filled;
        Vec::from_iter(filled.iter().zip(&land.heights.values).map(|(filled, height)| filled - height))
    };
    let land = imitating(map(SIZE, |x, y| lumps(x, y) + 0.05 * x), ridges());
    let ponds = ponded(&land).into_iter().filter(|&depth| depth > 0.002 * relief(&land)).count();
    assert!(ponds < SIZE * SIZE / 50, "{ponds}");
    let volcano = |x: f32, y: f32| 700.0 * dome(x - 2e3, y - 2e3, 1900.0) - 450.0 * dome(x - 2e3, y - 2e3, 600.0);
    assert!(ponded(&imitating(map(SIZE, volcano), ridges()))[SIZE * SIZE / 2] > 150.0);
}

#[test]
fn rivers_move_to_the_new_valleys() {
    let land = imitating(after(map(SIZE, lumps), "rivers", json!({})), ridges());
    let flow = land.channel(Channel::FLOW).unwrap().values;
    let beds = ripples(&land, 60.0).values.into_iter().zip(flow).filter(|&(_, flow)| flow > 1e5);
    let (hollows, crests): (Vec<_>, Vec<_>) = beds.partition(|&(rise, _)| rise < 0.0);
    assert!(hollows.len() > 9 * crests.len(), "{} {}", hollows.len(), crests.len());
}

#[test]
fn a_grain_is_turned_every_way_and_leaves_no_seam() {
    let furrows = map(161, |x, y| 14.0 * (x / 35.0).sin() + 90.0 * (y / 260.0).sin());
    let sharpest = |terrain: &Terrain| {
        let bend = |run: &[f32]| (run[0] - 2.0 * run[1] + run[2]).abs() / terrain.cell_size.powi(2) as f32;
        terrain.heights.rows().flat_map(|line| line.windows(3).map(bend)).fold(0.0, f32::max)
    };
    let limit = 3.0 * sharpest(&furrows);
    let land = imitating(map(513, |x, y| 500.0 * dome(x - 2000.0, y - 2000.0, 1950.0)), furrows);
    assert!(sharpest(&land) < limit, "{} {limit}", sharpest(&land));
    let mut bias = 0.0;
    let mut total = 0.0;
    for (column, row) in (1..512).flat_map(|row| (1..512).map(move |column| (column, row))) {
        let east = land.heights.at(column + 1, row) - land.heights.at(column - 1, row);
        let south = land.heights.at(column, row + 1) - land.heights.at(column, row - 1);
        bias += f64::from(east.hypot(south) * (4.0 * south.atan2(east)).cos());
        total += f64::from(east.hypot(south));
    }
    assert!((bias / total).abs() < 0.03, "{}", bias / total);
}

#[test]
fn the_examples_lakes_do_not_become_tilted_planes() {
    let mut lakeland = ridges();
    let mut heights = lakeland.heights.values.clone();
    heights.sort_by(f32::total_cmp);
    lakeland = after(lakeland, "clamp", json!({ "min": heights[heights.len() / 4] }));
    let land = imitating(map(SIZE, |x, _| 0.25 * x), lakeland);
    let mut roughness = ripples(&land, 30.0);
    roughness.map(|ripple| ripple.abs());
    gaussian::blur(&mut roughness, 1.5).unwrap();
    let usual = root_mean_square(roughness.values.iter().copied());
    let bare = roughness.values.iter().filter(|&&roughness| roughness < 0.2 * usual).count();
    assert!(bare < SIZE * SIZE / 100, "{bare}");
}

#[test]
fn an_example_of_any_size_or_steepness_gives_land_like_the_sketch() {
    let sketch = map(65, lumps);
    for (cell_size, amplitude) in [(0.01, 0.1), (3.0, 20.0), (5000.0, 900.0), (60.0, 2.0), (60.0, 5000.0)] {
        let example = after(blank(48, 90, cell_size), "noise", json!({ "amplitude": amplitude }));
        let land = imitating(map(65, lumps), example);
        let change = root_mean_square(shared_differences(&sketch.heights, &land.heights)) / relief(&sketch);
        assert!((0.004..0.09).contains(&change), "{cell_size} {amplitude}: {change}");
    }
}

#[test]
fn a_missing_tiny_or_level_example_is_refused_when_the_layer_is_added() {
    let mut project = hills(33);
    let cases = [
        (None, "imitate: example must be a Terrain, but is missing"),
        (Some(rough(200, 8, 1.0)), "imitate: example must be at least 32 samples along each side, but is 200 × 8"),
        (Some(blank(64, 64, 1.0)), "imitate: example must be land with hills or valleys, but is level"),
    ];
    for (example, message) in cases {
        let mut options = EditOptions::default();
        let parameters = json!({ "example": example.map(|example| options.bring(example)) });
        let layer = json!({ "operation": "imitate", "parameters": parameters });
        let refusal = try_edit(&mut project, json!({ "addLayer": { "layer": layer } }), options).unwrap_err();
        assert_eq!(refusal.to_string(), message);
    }
    assert!(try_imitating(map(9, lumps), blank(64, 64, 1.0), json!({})).is_err());
}

#[test]
fn its_layer_goes_above_erosion_and_shaping_and_beneath_what_is_built() {
    let mut project = hills(33);
    let stroke = |project: &mut Project, target| sculpt(project, json!({ "target": target }), [[500.0, 300.0, 0.0]]);
    add(&mut project, "pad", json!({}), None);
    add(&mut project, "rivers", json!({}), None);
    add(&mut project, "hill", json!({}), None);
    stroke(&mut project, "detail");
    add(&mut project, "path", json!({}), None);
    add(&mut project, "imitate", json!({}), None);
    stroke(&mut project, "shape");
    let names = Vec::from_iter(project.document().layers.iter().map(|layer| layer.name.as_str()));
    assert_eq!(names, ["Noise", "Sketch", "Pad", "Rivers", "Hill", "Imitate", "Sculpting", "Path"]);
}

#[test]
fn its_layer_is_saved_and_grows_with_the_map() {
    let mut project = hills(65);
    add(&mut project, "imitate", json!({}), None);
    let land = fresh(&project, None);
    let mut project = Project::open(&project.save(false).unwrap(), "it").unwrap();
    assert_eq!(bits(&fresh(&project, None)), bits(&land));
    update(&mut project, json!({ "extent": 3000 }));
    let expected = land.scaled(3.0).unwrap();
    let drift = root_mean_square(shared_differences(&expected.heights, &fresh(&project, None).heights));
    assert!(drift < 0.002 * relief(&expected), "{drift}");
}
