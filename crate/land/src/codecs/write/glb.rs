//! A GLB of any of the ground in one piece, the water and the roads.

use serde_json::Value;

use super::gltf::{Attribute, Gltf, material, textured, translucent};
use crate::Result;
use crate::codecs::{Mesh, RoadMesh, WaterMesh};

pub(super) const WHITE: [f32; 4] = [1.0; 4];
/// These colors are linear.
const WATER: [f32; 4] = [0.03, 0.13, 0.18, 0.8];
const ASPHALT: [f32; 3] = [0.09; 3];
const CONCRETE: [f32; 3] = [0.39, 0.37, 0.32];
const LINING: [f32; 3] = [0.16; 3];
pub(super) const WATER_ROUGHNESS: f32 = 0.125;

/// `colors` is a PNG file, for the ground.
pub fn write(
    ground: Option<&Mesh>,
    colors: Option<Vec<u8>>,
    water: Option<&WaterMesh>,
    roads: Option<&RoadMesh>,
) -> Result<Vec<u8>> {
    let mut file = Gltf::default();
    if let Some(mesh) = ground {
        let plain = material("Ground", WHITE, 1.0);
        let look = match colors {
            Some(png) => textured(plain, file.add_texture("color", png)),
            None => plain,
        };
        let look = file.add("materials", look);
        let normals = mesh.normals()?;
        let uvs = mesh.uvs()?;
        let attributes = [("NORMAL", 3, normals.as_flattened()), ("TEXCOORD_0", 2, uvs.as_flattened())];
        let mesh = file.add_mesh("Terrain", &mesh.positions, &attributes, &mesh.triangles, look)?;
        let node = file.add_mesh_node("Terrain", mesh)?;
        file.show([node]);
    }
    if let Some(mesh) = water.filter(|mesh| !mesh.triangles.is_empty()) {
        let look = file.add("materials", translucent(material("Water", WATER, WATER_ROUGHNESS)));
        let uvs = Vec::from_iter(mesh.vertices.iter().flat_map(|vertex| vertex.uv));
        let node = add_water(&mut file, "Water", mesh, &[("TEXCOORD_0", 2, &uvs)], look)?;
        file.show([node]);
    }
    if let Some(mesh) = roads {
        add_roads(&mut file, mesh, ASPHALT)?;
    }
    file.finish(&[])
}

/// Gives its node.
pub(super) fn add_water(
    file: &mut Gltf,
    name: &str,
    mesh: &WaterMesh,
    more: &[Attribute],
    look: usize,
) -> Result<usize> {
    let positions = Vec::from_iter(mesh.vertices.iter().map(|vertex| vertex.position));
    let normals = [0.0, 1.0, 0.0].repeat(positions.len());
    let attributes = [&[("NORMAL", 3, &normals[..])], more].concat();
    let mesh = file.add_mesh(name, &positions, &attributes, &mesh.triangles, look)?;
    file.add_mesh_node(name, mesh)
}

/// With a node for each finish that they have.
pub(super) fn add_roads(file: &mut Gltf, RoadMesh(finishes): &RoadMesh, paving: [f32; 3]) -> Result<()> {
    let looks = [("Roads", paving), ("Bridges and portals", CONCRETE), ("Tunnels", LINING)];
    for (faces, (name, color)) in finishes.iter().zip(looks).filter(|(faces, _)| !faces.triangles.is_empty()) {
        let look = file.add("materials", opaque(name, color));
        let attributes = [("NORMAL", 3, faces.normals.as_flattened()), ("TEXCOORD_0", 2, faces.uvs.as_flattened())];
        let mesh = file.add_mesh(name, &faces.positions, &attributes, &faces.triangles, look)?;
        let node = file.add_mesh_node(name, mesh)?;
        file.show([node]);
    }
    Ok(())
}

/// A matt material of one linear color.
pub(super) fn opaque(name: &str, [red, green, blue]: [f32; 3]) -> Value {
    material(name, [red, green, blue, 1.0], 1.0)
}
