use terrasketch::analysis::drainage::{self, Drainage};
use terrasketch::analysis::{neighbors, occlusion::occlusion, palette::palette, runoff, slope};
use terrasketch::field::curves::{cubic_interpolate, loess_fit};
use terrasketch::field::{Grid, random};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::common::*;

#[test]
fn slope_aspect_and_hillshade_follow_horn() {
    let terrain = of_rows(&[[1.0, 2.0, 4.0], [1.0, 3.0, 5.0], [2.0, 4.0, 7.0]]);
    assert_near(&[slope::slope(&terrain, terrain.heights.whole()).unwrap().at(1, 1)], &[65.90516], 2e-5);
    assert_near(&[slope::aspect(&terrain).unwrap().at(1, 1)], &[296.56505], 5e-5);
    assert_near(&[slope::hillshade(&terrain, 40.0, 270.0).unwrap().at(1, 1)], &[0.887_89], 1e-6);
}

#[test]
fn aspect_names_each_way_and_level_ground() {
    let facing = |east: f32, south: f32| {
        slope::aspect(&drawn(3, 3, |x, y| -east * x as f32 - south * y as f32)).unwrap().at(1, 1)
    };
    let found = [facing(0.0, -1.0), facing(1.0, 0.0), facing(0.0, 1.0), facing(-1.0, 0.0), facing(0.0, 0.0)];
    assert_near(&found, &[0.0, 90.0, 180.0, 270.0, -1.0], 1e-4);
}

#[test]
fn curvature_is_positive_on_a_crest() {
    let mut dome = drawn(5, 5, |x, y| -((x as f32 - 2.0).powi(2) + (y as f32 - 2.0).powi(2)));
    dome.cell_size = 2.0;
    assert_eq!(slope::curvature(&dome, dome.heights.whole()).unwrap().at(2, 2), 1.0);
}

#[test]
fn flow_gathers_in_a_valley_and_crosses_a_pit() {
    let mut valley = drawn(21, 40, |x, y| 3.0 * (x as f32 - 10.0).abs() - 0.2 * y as f32);
    valley.heights.row_mut(20)[10] = -50.0;
    for flow in [drainage::flow, runoff::flow] {
        let flow = flow(&valley.heights, 2.0, f32::MIN).unwrap();
        // Each of the 19 × 38 inner cells reaches a border, and all but a few do so down the valley.
        assert_near(&[flow.row(0).iter().chain(flow.row(39)).sum::<f32>() / 4.0 - 42.0], &[19.0 * 38.0], 0.01);
        assert!(flow.at(10, 39) / 4.0 > 0.95 * 19.0 * 38.0);
        assert!(flow.at(1, 20) < 8.0);
    }
}

/// From 0 to 1.
fn chance(x: usize, y: usize, seed: u32) -> f32 {
    0.5 + 0.5 * random::at(x, y, seed)
}

/// Pits within pits, terraces, level ground, and falls too slight to cube.
fn awkward_ground(width: usize, height: usize, seed: u32) -> [Grid; 5] {
    let of = |height_at: &dyn Fn(usize, usize) -> f32| drawn(width, height, height_at).heights;
    [
        of(&|x, y| chance(x, y, seed)),
        of(&|x, y| (4.0 * chance(x, y, seed)).floor()),
        of(&|x, y| (3.0 * chance(x / 5, y / 4, seed)).floor()),
        of(&|_, _| 0.0),
        of(&|x, y| 1e-42 * chance(x, y, seed)),
    ]
}

#[test]
fn all_runoff_reaches_the_border_or_the_sea() {
    let sizes = [[2, 2], [2, 9], [3, 3], [3, 20], [20, 3], [4, 4], [5, 7], [16, 17], [33, 18], [61, 47]];
    for (seed, [width, height]) in (0..).zip(sizes.repeat(4)) {
        for heights in awkward_ground(width, height, seed) {
            for sea in [f32::MIN, 0.1] {
                let flow = runoff::flow(&heights, 3.0, sea).unwrap();
                let is_land = drainage::land(&heights, sea).unwrap();
                let outlets = flow.values.iter().zip(is_land).filter(|(_, is_land)| !is_land);
                let left: f64 = outlets.map(|(&area, _)| f64::from(area)).sum();
                assert_near(&[left / (9 * width * height) as f64], &[1.0], 1e-5);
                assert!(flow.range()[0] >= 9.0);
            }
        }
    }
}

#[test]
fn runoff_agrees_with_the_flood_wherever_there_is_no_lake() {
    for seed in 0..40 {
        let (width, height) = (6 + seed as usize, 45 - seed as usize);
        // No two are level, and there is room between them for the flood's lakes to rise.
        let step = |x, y| (8.0 * chance(x / 6, y / 6, seed) + 8.0 * chance(x, y, seed)).floor();
        let heights = drawn(width, height, |x, y| step(x, y) + (y * width + x) as f32 / 1024.0).heights;
        let sea = if seed % 2 == 0 { f32::MIN } else { 3.0 };
        let is_land = drainage::land(&heights, sea).unwrap();
        let flood = Drainage::new(&heights, &is_land, vec![1.0; width * height], 0.0).unwrap();
        let flow = runoff::flow(&heights, 1.0, sea).unwrap();
        for cell in (0..width * height).filter(|&cell| flood.filled[cell] == heights.values[cell]) {
            assert_near(&[flow.values[cell] / flood.area[cell]], &[1.0], 0.01);
        }
    }
}

#[test]
fn runoff_has_the_same_bits_everywhere() {
    let flows = awkward_ground(61, 47, 1).map(|heights| runoff::flow(&heights, 3.0, f32::MIN).unwrap());
    let bits = flows.iter().flat_map(|flow| &flow.values).map(|area| area.to_bits());
    assert_eq!(bits.fold(0_u32, |hash, bits| hash.wrapping_mul(31).wrapping_add(bits)), 3_514_052_304);
}

#[test]
fn occlusion_is_zero_in_the_open_and_high_in_a_pit() {
    assert_eq!(occlusion(&drawn(40, 30, |_, _| 7.0)).unwrap().range(), [0.0, 0.0]);
    // A funnel at 45° hides sin 45° of the sky from its bottom.
    let funnel = drawn(65, 65, |x, y| (x as f32 - 32.0).hypot(y as f32 - 32.0));
    assert_near(&[occlusion(&funnel).unwrap().at(32, 32)], &[0.707], 0.03);
}

#[test]
fn neighbors_are_clipped_to_the_map() {
    let grid = of_rows(&[[1.0, 2.0, 4.0], [1.0, 3.0, 5.0], [2.0, 4.0, 7.0]]).heights;
    assert_eq!(neighbors::sum_and_count(&grid, 1, 1, 1), (26.0, 8));
    assert_eq!(neighbors::sum_and_count(&grid, 0, 0, 1), (6.0, 3));
    assert_eq!(neighbors::sum_and_count(&grid, 2, 0, 9), (25.0, 8));
}

#[test]
fn palettes_run_through_their_stops() {
    assert_eq!(palette("terrain", 3).unwrap(), [[0, 166, 0, 255], [230, 230, 0, 255], [242, 242, 242, 255]]);
    let topo = palette("topo", 4).unwrap();
    assert_near(
        topo.as_flattened(),
        [[76, 0, 255, 255], [0, 255, 76, 255], [255, 255, 0, 255], [255, 224, 178, 255]].as_flattened(),
        1.0,
    );
}

#[test]
fn cubic_interpolation_is_hermite_on_each_segment() {
    let curve = cubic_interpolate(&[1.0, 5.0, 10.0, 20.0], &[0.5, 7.0, 5.0, 10.0], 0.5).unwrap();
    assert_eq!(curve.len(), 39);
    assert_near(&[curve[0], curve[4], curve[13], curve[28], curve[38]], &[0.5, 3.875, 6.09375, 7.375, 10.0], 1e-12);
}

#[test]
fn loess_agrees_with_a_direct_fit() {
    let xs: Vec<_> = (1..=10).map(f64::from).collect();
    let ys = [0.0, 1.0, 4.0, 2.0, 8.0, 5.0, 7.0, 3.0, 9.0, 6.0];
    let fitted = loess_fit(&xs, &ys, &[1.0, 2.0, 5.0, 10.0], 0.75).unwrap();
    assert_near(&fitted, &[-0.004_750_5, 1.328_222_9, 5.602_334_6, 6.954_284_6], 1e-7);
}

#[test]
fn loess_lowers_its_degree_when_points_are_few() {
    assert_near(&loess_fit(&[0.0, 1.0, 9.0], &[2.0, 4.0, 0.0], &[0.5], 1.0).unwrap(), &[3.0], 1e-12);
    assert_near(&loess_fit(&[1.0, 1.0], &[2.0, 4.0], &[1.0, 5.0], 0.5).unwrap(), &[3.0, 3.0], 1e-12);
}
