//! Roads, rivers, lakes, pads and markers as GeoJSON.

use serde_json::{Value, json};

use super::Axes;
use super::features::{FeatureFile, RouteRecord};
use crate::field::Terrain;
use crate::geography::{Georeference, Metadata};
use crate::materials::Scenery;

/// The steps in a degree and in any other unit, which are about a millimetre.
const DEGREE_STEPS: f64 = 1e8;
const LENGTH_STEPS: f64 = 1e3;

fn rounded(number: f64, steps: f64) -> f64 {
    (number * steps).round() / steps + 0.0
}

/// In longitudes and latitudes if the map's system allows. Otherwise in that system, which the file then names.
pub fn write(terrain: &Terrain, scenery: &Scenery, metadata: &Metadata) -> Vec<u8> {
    let georeference = metadata.georeference.clone().unwrap_or_else(Georeference::local);
    let to_globe = georeference.to_globe();
    let position = |&[x, height, y]: &[f32; 3]| {
        let place = [x, y].map(f64::from);
        let [east, north] = to_globe.as_ref().map_or_else(|| georeference.coordinates(place), |convert| convert(place));
        let steps = if to_globe.is_some() || georeference.scale[0] < 1e-3 { DEGREE_STEPS } else { LENGTH_STEPS };
        [rounded(east, steps), rounded(north, steps), rounded(height.into(), LENGTH_STEPS)]
    };
    let feature = |shape: &str, coordinates: Value, properties: Value| json!({ "type": "Feature", "properties": properties, "geometry": { "type": shape, "coordinates": coordinates } });
    let line = |kind: &str, RouteRecord { name, width, points, .. }: &RouteRecord| {
        feature(
            "LineString",
            json!(Vec::from_iter(points.iter().map(position))),
            json!({ "kind": kind, "name": name, "width": width }),
        )
    };
    let file = FeatureFile::of(terrain, &[], scenery, Axes::GLTF);
    let mut features = Vec::from_iter(file.roads.iter().map(|road| line("road", road)));
    features.extend(file.rivers.iter().map(|river| line("river", river)));
    for lake in &file.lakes {
        // A ring is closed, and runs anticlockwise.
        let ring = Vec::from_iter(lake.outline.iter().chain(lake.outline.first()).rev().map(position));
        let level = rounded(lake.level.into(), LENGTH_STEPS);
        features.push(feature("Polygon", json!([ring]), json!({ "kind": "lake", "name": lake.name, "level": level })));
    }
    let pads = file.pads.iter().map(|pad| ("pad", pad.name, pad.position));
    for (kind, name, at) in pads.chain(file.markers.iter().map(|marker| ("marker", marker.name, marker.position))) {
        features.push(feature("Point", json!(position(&at)), json!({ "kind": kind, "name": name })));
    }
    let mut collection = json!({ "type": "FeatureCollection" });
    collection["features"] = features.into();
    if let Some(name) = georeference.system.name().filter(|_| to_globe.is_none()) {
        collection["crs"] = json!({ "type": "name", "properties": { "name": name } });
    }
    if !metadata.credits.is_empty() {
        collection["credits"] = json!(metadata.credits);
    }
    serde_json::to_vec(&collection).expect("plain data")
}
