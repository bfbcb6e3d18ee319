use serde_json::json;
use terrasketch::field::Terrain;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::common::*;

fn level(width: usize, height: usize, elevation: f32) -> Terrain {
    drawn(width, height, |_, _| elevation)
}

#[track_caller]
fn assert_rows<const WIDTH: usize>(terrain: &Terrain, rows: &[[f32; WIDTH]]) {
    assert_near(&terrain.heights.values, rows.as_flattened(), 1e-5);
}

#[test]
fn diamond_square_averages_its_corners() {
    let terrain = after(level(3, 3, 0.0), "diamondSquare", json!({ "roughness": 0, "corners": [2, 1, 1, 0] }));
    assert_rows(&terrain, &[[2.0, 4.0 / 3.0, 1.0], [4.0 / 3.0, 1.0, 2.0 / 3.0], [1.0, 2.0 / 3.0, 0.0]]);
}

#[test]
fn smooth_averages_the_existing_neighbors() {
    let spikes = drawn(4, 4, |column, row| if column == row && (1..=2).contains(&row) { 20.0 } else { 0.0 });
    let corner = 10.0 / 3.0;
    let expected = [[corner, 2.0, 2.0, 0.0], [2.0, 11.25, 2.5, 2.0], [2.0, 2.5, 11.25, 2.0], [0.0, 2.0, 2.0, corner]];
    assert_rows(&after(spikes, "smooth", json!({})), &expected);
}

#[test]
fn roughen_smooth_at_half_strength() {
    let spike = drawn(4, 4, |column, row| if (column, row) == (1, 1) { 8.0 } else { 0.0 });
    let heights = after(spike, "roughenSmooth", json!({ "neighbors": 8, "strength": 0.5 })).heights;
    assert_eq!([heights.at(1, 1), heights.at(2, 2)], [4.0, 0.5]);
}

#[test]
fn band_smooth_sweeps_east_then_west() {
    let terrain = after(of_rows(&[[0.0, 0.0, 8.0, 0.0, 0.0]; 3]), "bandSmooth", json!({ "carry": 0.5 }));
    assert_rows(&terrain, &[[0.6875, 1.375, 2.75, 1.5, 1.0]; 3]);
}

#[test]
fn crawler_smooth_updates_sides_then_center() {
    let terrain = after(of_rows(&[[16.0, 0.0, 0.0], [0.0; 3], [0.0; 3]]), "crawlerSmooth", json!({}));
    assert_rows(&terrain, &[[16.0, 4.0, 0.0], [4.0, 2.4, 0.0], [0.0; 3]]);
}

#[test]
fn constant_edge_ramps_to_the_border() {
    assert_eq!(
        after(level(5, 5, 10.0), "constantEdge", json!({ "width": 2 })).heights.row(2),
        [0.0, 5.0, 10.0, 5.0, 0.0]
    );
    assert_eq!(after(level(5, 5, 10.0), "constantEdge", json!({ "width": 0 })), level(5, 5, 10.0));
}

#[test]
fn spherical_closes_rows_and_poles() {
    let heights = after(of_rows(&[[0.0, 10.0, 20.0, 30.0]; 5]), "spherical", json!({ "offset": 1 })).heights;
    assert_near(heights.row(1), &[2.679, 11.340, 15.670, 2.679], 1e-3);
    assert_eq!([heights.row(0), heights.row(4)], [[20.0; 4]; 2]);
}

#[test]
fn flatten_levels_fills_or_shaves() {
    let center = |mode| {
        let parameters = json!({ "x": 2, "y": 2, "radius": 1, "elevation": 4, "strength": 0.5, "mode": mode });
        after(level(5, 5, 10.0), "flatten", parameters).heights.row(2).to_vec()
    };
    assert_eq!(center("both"), [10.0, 7.0, 7.0, 7.0, 10.0]);
    assert_eq!(center("shave"), center("both"));
    assert_eq!(center("fill"), [10.0; 5]);
}

#[test]
fn hill_is_a_tapered_gaussian() {
    let terrain = after(
        level(9, 9, 0.0),
        "hill",
        json!({ "x": 4, "y": 4, "radius": 3, "height": 1, "sigma": 2, "falloff": 0.5 }),
    );
    assert_near(terrain.heights.row(4), &[0.0, 0.0, 0.4044, 0.8825, 1.0, 0.8825, 0.4044, 0.0, 0.0], 1e-4);
}

#[test]
fn radial_scale_raises_a_ring() {
    let parameters = json!({ "x": 0, "y": 0, "minDistance": 0, "maxDistance": 8, "smoothness": 0.5, "amount": 1 });
    let heights = after(level(10, 2, 0.0), "radialScale", parameters).heights;
    assert_near(
        &[1, 3, 4, 7, 8, 9].map(|column| heights.at(column, 0)),
        &[0.11616, 0.75, 1.0, 0.11616, 0.0, 0.0],
        1e-5,
    );
}

#[test]
fn ramp_blends_at_its_border() {
    let end = |x: i32, elevation: i32| json!({ "x": x, "y": 4, "elevation": elevation });
    let parameters = json!({ "from": end(2, 0), "to": end(10, 8), "radius": 4, "ends": "square" });
    let heights = after(level(13, 9, 10.0), "ramp", parameters).heights;
    assert_eq!(heights.at(6, 7), 7.0);
    assert_near(heights.row(4), &[10.0, 10.0, 0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 10.0, 10.0], 1e-5);
}

#[test]
fn normalize_clamp_and_curve_remap_heights() {
    let steps = || of_rows(&[[2.0, 4.0], [6.0, 10.0]]);
    assert_rows(&after(steps(), "normalize", json!({ "min": -4, "max": 4 })), &[[-4.0, -2.0], [0.0, 4.0]]);
    assert_rows(&after(level(2, 2, 9.0), "normalize", json!({ "min": 3, "max": 4 })), &[[3.0; 2]; 2]);
    assert_rows(&after(steps(), "clamp", json!({ "min": 3, "max": 7 })), &[[3.0, 4.0], [6.0, 7.0]]);
    let points = json!([{ "x": 0, "y": 0 }, { "x": 0.25, "y": 0.5 }, { "x": 0.5, "y": 0.5 }, { "x": 1, "y": 0.75 }]);
    assert_rows(&after(steps(), "curve", json!({ "points": points })), &[[2.0, 6.0], [6.0, 8.0]]);
}
