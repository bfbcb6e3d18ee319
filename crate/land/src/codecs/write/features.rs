//! Trees, roads, rivers, pads and markers as JSON, in an engine's own coordinates. What is off the map is left out.

use serde::Serialize;

use super::clip::Clip;
use super::tidy;
use crate::Result;
use crate::field::Terrain;
use crate::materials::{LandCover, ObjectKind, Route, Scenery};
use crate::steps::{Progress, Work};

#[derive(Clone, Copy)]
pub struct Axes {
    pub unit: &'static str,
    pub is_z_up: bool,
    /// Whether the second level axis runs north, and not south. The first always runs east.
    pub runs_north: bool,
    /// In metres east, south and up from the map's corner.
    pub origin: [f64; 3],
    /// Units for each metre, level and upward.
    pub scale: [f64; 2],
}

impl Axes {
    pub const GLTF: Self = Self { unit: "meter", is_z_up: false, runs_north: false, origin: [0.0; 3], scale: [1.0; 2] };
    pub const UNITY: Self = Self { runs_north: true, ..Self::GLTF };
    pub const UNREAL: Self = Self { unit: "centimeter", is_z_up: true, scale: [100.0; 2], ..Self::GLTF };
    pub const BLENDER: Self = Self { is_z_up: true, runs_north: true, ..Self::GLTF };

    fn place(&self, x: f64, y: f64, height: f32) -> [f32; 3] {
        let east = (x - self.origin[0]) * self.scale[0];
        let south = (y - self.origin[1]) * self.scale[0];
        let along = if self.runs_north { -south } else { south };
        let up = self.height(height);
        let parts = if self.is_z_up { [east, along, up] } else { [east, up, along] };
        parts.map(|part| part as f32 + 0.0)
    }

    fn height(&self, metres: f32) -> f64 {
        (f64::from(metres) - self.origin[2]) * self.scale[1]
    }

    fn length(&self, metres: f64) -> f64 {
        tidy(metres * self.scale[0])
    }

    /// Degrees about the up axis. Seen from above they run clockwise in left-handed engines only.
    fn turn(&self, clockwise: f64) -> f64 {
        (if self.is_z_up == self.runs_north { -clockwise } else { clockwise }) + 0.0
    }
}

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
    trees: Vec<TreeRecord>,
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

#[derive(Serialize)]
struct TreeRecord {
    kind: &'static str,
    position: [f32; 3],
    height: f32,
    rotation: f64,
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
        let on_ground = |[x, y]: [f64; 2]| axes.place(x, y, terrain.height_at(x, y));
        let mut trees = Vec::new();
        for set in &scenery.scatters {
            for object in cover.all_objects(set, trees.len(), progress).await? {
                let kind = match object.kind() {
                    ObjectKind::Broadleaf => "broadleaf",
                    ObjectKind::Conifer => "conifer",
                    ObjectKind::Bush => "shrub",
                    _ => continue,
                };
                trees.push(TreeRecord {
                    kind,
                    position: axes.place(object.x.into(), object.y.into(), object.elevation),
                    height: object.kind().height() * object.scale * axes.scale[1] as f32,
                    rotation: axes.turn(object.rotation.into()),
                });
            }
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
        let along = if axes.runs_north { "north" } else { "south" };
        let features = FeatureFile {
            unit: axes.unit,
            axes: if axes.is_z_up { ["east", along, "up"] } else { ["east", "up", along] },
            sea_level: axes.height(scenery.sea_level) as f32,
            markers: markers.collect(),
            roads: lines(&scenery.features.roads),
            rivers: lines(&scenery.features.rivers),
            pads: pads.collect(),
            trees,
        };
        Ok(serde_json::to_vec(&features).expect("plain data"))
    })
}
