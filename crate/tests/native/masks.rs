use serde_json::{Value, json};
use terrasketch::field::Terrain;

use crate::common::*;

/// The weights themselves: how much of a rise of one metre is kept.
fn weights(make: impl Fn() -> Terrain, mask: Value) -> Vec<f32> {
    let raised = after(make(), "hill", json!({ "radius": 1e6, "sigma": 1e8, "falloff": 0, "height": 1, "mask": mask }));
    raised.heights.values.iter().zip(make().heights.values).map(|(new, old)| new - old).collect()
}

#[test]
fn a_height_range_has_soft_ends_and_inverts() {
    let slope = || drawn(9, 2, |column, _| column as f32);
    let mask = |invert| json!({ "by": "height", "min": 3, "max": 4, "softness": 2, "invert": invert });
    assert_near(&weights(slope, mask(false))[..9], &[0.0, 0.0, 0.5, 1.0, 1.0, 0.5, 0.0, 0.0, 0.0], 1e-5);
    assert_near(&weights(slope, mask(true))[..9], &[1.0, 1.0, 0.5, 0.0, 0.0, 0.5, 1.0, 1.0, 1.0], 1e-5);
}

#[test]
fn slope_and_curvature_pick_cliffs_and_crests() {
    let step = || of_rows(&[[0.0, 0.0, 0.0, 4.0, 4.0, 4.0]; 2]);
    assert_near(&weights(step, json!({ "by": "slope", "min": 45 }))[..6], &[0.0, 0.0, 1.0, 1.0, 0.0, 0.0], 1e-5);
    assert_near(&weights(step, json!({ "by": "curvature", "min": 1 }))[..6], &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0], 1e-5);
}

#[test]
fn a_noise_mask_covers_about_its_share() {
    for coverage in [0.0, 0.2, 0.5, 0.8, 1.0] {
        let weights =
            weights(|| blank(300, 300, 1.0), json!({ "by": "noise", "wavelength": 15, "coverage": coverage }));
        assert_near(&[weights.iter().sum::<f32>() / 90_000.0], &[coverage], 0.06);
    }
}

#[test]
fn generators_blend_with_the_old_heights() {
    let old = || drawn(5, 5, |_, _| 6.0);
    for (blend, expected) in [
        ("replace", 2.0),
        ("add", 8.0),
        ("subtract", 4.0),
        ("multiply", 12.0),
        ("divide", 3.0),
        ("min", 2.0),
        ("max", 6.0),
    ] {
        let terrain = after(old(), "bicubic", json!({ "min": 2, "max": 2, "blend": blend, "strength": 0.5 }));
        assert_eq!(terrain.heights.level(), Some((6.0 + expected) / 2.0), "{blend}");
    }
}

#[test]
fn masks_combine() {
    let slope = || drawn(5, 2, |column, _| column as f32);
    let high = json!({ "by": "height", "min": 4, "softness": 4 });
    let low = json!({ "by": "height", "max": 2 });
    let combined = |mask: Value| weights(slope, mask)[..5].to_vec();
    assert_near(&combined(json!({ "all": [high, low] })), &[0.0, 0.15625, 0.5, 0.0, 0.0], 1e-5);
    assert_near(&combined(json!({ "any": [high, low] })), &[1.0, 1.0, 1.0, 0.84375, 1.0], 1e-5);
    assert_near(&combined(json!({ "not": { "any": [high, low] } })), &[0.0, 0.0, 0.0, 0.15625, 0.0], 1e-5);
}
