//! One GLB of all that a map shows: its ground in chunks, water, roads, objects, markers and pads.

mod ground;
mod instances;
mod normal_map;
mod objects;
mod water;

use serde_json::json;

use super::features::FeatureFile;
use super::gltf::Gltf;
use super::{Axes, glb};
use crate::codecs::RoadMesh;
use crate::codecs::mesh::{Detail, Guides, Holes, Mesher, Seams, limits};
use crate::materials::{LandCover, Overview, Scenery, Tints};
use crate::operations::Color;
use crate::operations::prelude::*;
use crate::steps::{Progress, Work};

/// The shares of the progress at which meshing ends, and then the ground's chunks.
const MESHED: f32 = 0.4;
const CHUNKED: f32 = 0.8;
/// Packed gravel is this much of the way from its earth's color to grey.
const GRAVEL_GREY: f32 = 0.6;

pub struct Scene<'a> {
    pub terrain: &'a Terrain,
    pub scenery: &'a Scenery,
    pub overview: &'a Overview,
    pub holes: Option<&'a Holes>,
    pub detail: Detail,
    pub seams: Seams,
    /// Otherwise each object is a node.
    pub is_instanced: bool,
    pub most_objects: Option<usize>,
    pub credits: &'a [String],
}

pub struct SceneFile {
    pub bytes: Vec<u8>,
    /// Those of the ground.
    pub triangles: usize,
    pub max_error: f32,
    pub objects: usize,
}

impl Scene<'_> {
    pub fn write<'a>(&'a self, progress: &'a Progress) -> Work<'a, Result<SceneFile>> {
        Box::pin(async move {
            let Self { terrain, scenery, overview, holes, .. } = *self;
            // These may be refused, so they come before the slow work.
            let sets = objects::place(self, &progress.part(0.0, 0.0)).await?;
            let cover = LandCover::new(terrain, scenery, overview);
            let guides = Guides { holes, limits: Some(limits(terrain, &cover, overview)?), seams: Some(&self.seams) };
            let mut mesher = Mesher::run(terrain, guides, &self.detail, progress.part(0.0, MESHED)).await?;
            let mesh = mesher.mesh()?;
            let mut file = Gltf::default();
            ground::add(&mut file, self, &cover, &mesh, &progress.part(MESHED, CHUNKED)).await?;
            water::add(&mut file, self, &progress.part(CHUNKED, CHUNKED)).await?;
            glb::add_roads(&mut file, &RoadMesh::new(&scenery.features.roads, terrain, true), self.gravel())?;
            let objects = objects::add(&mut file, self, sets, &mut mesher, &progress.part(CHUNKED, 1.0)).await?;
            self.add_places(&mut file, &mut mesher)?;
            drop(mesher);
            let bytes = file.finish(self.credits)?;
            Ok(SceneFile { bytes, triangles: mesh.triangles.len(), max_error: mesh.max_error, objects })
        })
    }

    fn gravel(&self) -> [f32; 3] {
        let earth = Color(Tints::of(self.scenery).road);
        let grey = Color::of([earth.channels().iter().sum::<f32>() / 3.0; 3]);
        earth.toward(grey, GRAVEL_GREY).linear()
    }

    /// Markers and pads are empty nodes.
    fn add_places(&self, file: &mut Gltf, mesher: &mut Mesher) -> Result<()> {
        let features = FeatureFile::of(self.terrain, &[], self.scenery, Axes::GLTF);
        let mut markers = Vec::new();
        for marker in &features.markers {
            let [x, y, z] = marker.position;
            let translation = [x, mesher.height_at(x, z).unwrap_or(y), z];
            markers.push(file.add_node(&json!({ "name": marker.name, "translation": translation }))?);
        }
        let mut pads = Vec::new();
        for pad in &features.pads {
            pads.push(file.add_node(&json!({
                "name": pad.name,
                "translation": pad.position,
                "rotation": instances::quaternion(-pad.rotation as f32, [0.0; 2]),
                "extras": { "width": pad.width, "length": pad.length, "isRound": pad.is_round },
            }))?);
        }
        for (name, nodes) in [("Markers", markers), ("Pads", pads)] {
            let group = file.add_group(name, &nodes)?;
            file.show(group);
        }
        Ok(())
    }
}
