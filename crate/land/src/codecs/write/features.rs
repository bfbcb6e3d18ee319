//! Objects, roads, rivers, pads and markers as JSON, in an engine's own coordinates. What is off the map is left out.

use serde::Serialize;

use super::clip::Clip;
use super::{Axes, objects};
use crate::Result;
use crate::field::Terrain;
use crate::materials::{LandCover, Route, Scenery};
use crate::steps::{Progress, Work};

/// The share of the progress that goes to placing the objects.
const PLACING: f32 = 0.6;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FeatureFile<'a> {
    unit: &'a str,
    /// The ways that x, y and z run.
    axes: [&'a str; 3],
    sea_level: f32,
    markers: Vec<MarkerRecord<'a>>,
    roads: Vec<RouteRecord<'a>>,
    rivers: Vec<RouteRecord<'a>>,
    pads: Vec<PadRecord<'a>>,
}

#[derive(Serialize)]
struct MarkerRecord<'a> {
    name: &'a str,
    position: [f32; 3],
}

#[derive(Serialize)]
struct RouteRecord<'a> {
    name: &'a str,
    width: f64,
    points: Vec<[f32; 3]>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PadRecord<'a> {
    name: &'a str,
    position: [f32; 3],
    width: f64,
    length: f64,
    rotation: f64,
    is_round: bool,
}

pub fn write<'a>(
    terrain: &'a Terrain,
    scenery: &'a Scenery,
    cover: &'a LandCover,
    axes: Axes,
    progress: &'a Progress,
) -> Work<'a, Result<Vec<u8>>> {
    Box::pin(async move {
        let clip = Clip::to(terrain.frame());
        let on_ground = |[x, y]: [f64; 2]| axes.place(x, y, terrain.height_at(x, y)).map(|part| part as f32 + 0.0);
        let mut sets = Vec::new();
        let mut count = 0;
        for (index, set) in scenery.scatters.iter().enumerate() {
            let progress = progress.part(0.0, PLACING).nth(index, scenery.scatters.len());
            let placed = cover.all_objects(set, count, &progress).await?;
            count += placed.len();
            sets.push((&set.scatter, placed));
        }
        let lines = |routes: &'a [Route]| {
            let mut lines = Vec::new();
            for Route { name, width, points, .. } in routes {
                for piece in clip.line(points) {
                    lines.push(RouteRecord {
                        name,
                        width: axes.length(*width),
                        points: piece.into_iter().map(on_ground).collect(),
                    });
                }
            }
            lines
        };
        let markers = scenery.markers.iter().filter_map(|marker| {
            Some(MarkerRecord { name: &marker.name, position: on_ground(clip.point([marker.x, marker.y])?) })
        });
        let pads = scenery.features.pads.iter().filter_map(|pad| {
            Some(PadRecord {
                name: &pad.name,
                position: on_ground(clip.point([pad.x, pad.y])?),
                width: axes.length(pad.width),
                length: axes.length(pad.length),
                rotation: axes.turn(pad.rotation),
                is_round: pad.is_round,
            })
        });
        let features = FeatureFile {
            unit: axes.unit,
            axes: axes.names(),
            sea_level: axes.height(scenery.sea_level) as f32,
            markers: markers.collect(),
            roads: lines(&scenery.features.roads),
            rivers: lines(&scenery.features.rivers),
            pads: pads.collect(),
        };
        let mut bytes = serde_json::to_vec(&features).expect("plain data");
        let closing = bytes.pop();
        objects::write(&mut bytes, &sets, axes, terrain.cell_size, &progress.part(PLACING, 1.0)).await?;
        bytes.extend(closing);
        Ok(bytes)
    })
}
