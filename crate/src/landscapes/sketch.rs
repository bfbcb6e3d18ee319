//! The erosion and the water that a first stroke adds.

use serde_json::json;

use super::LayerRecipe;

/// On a map of this many metres a sketch is a range. On a smaller one it is ever more a hill, with soil and few valleys.
const RANGE: f64 = 3000.0;
/// Shares of the extent, as strokes are drawn in proportion to the map.
const VALLEY: f64 = 0.16;
const SMALLEST_VALLEY: f64 = 0.015;
const FAN: f64 = 0.03;
const DETAIL: f64 = 0.055;
/// In metres. Detail has its real size on any map.
const DETAIL_SIZES: [f64; 2] = [80.0, 500.0];

/// For a map of `extent` metres.
pub fn sketch_erosion(extent: f64) -> [LayerRecipe; 5] {
    let hundredths = |share: f64| (share * 100.0).round() / 100.0;
    let wildness = (extent / RANGE).min(1.0);
    let soil = hundredths(0.9 - 0.75 * wildness);
    let rivers = json!({
        "valleySize": VALLEY * extent,
        "smallestValley": SMALLEST_VALLEY * extent,
        "amount": hundredths(0.3 + 0.3 * wildness),
        "talus": 34,
        "sediment": 0.15,
        "softness": soil,
    });
    let detail_size = (DETAIL * extent).clamp(DETAIL_SIZES[0], DETAIL_SIZES[1]);
    let detail = json!({ "size": detail_size, "roughness": 0.3, "soil": soil });
    let crags = json!({ "amount": 0.6, "size": detail_size / 2.0, "steepness": 44, "scour": 0.15 });
    [
        LayerRecipe("Erosion".into(), "rivers".into(), rivers),
        LayerRecipe("Fans".into(), "fans".into(), json!({ "size": FAN * extent, "floodplains": 0.2 })),
        LayerRecipe("Amplify".into(), "amplify".into(), detail),
        LayerRecipe("Crags".into(), "crags".into(), crags),
        LayerRecipe("Streams".into(), "streams".into(), json!({})),
    ]
}
