//! Binary glTF 2.0: any of the ground with its color map inside, the water and the roads.

use serde_json::{Value, json};

use crate::Result;
use crate::codecs::{Mesh, RoadMesh, WaterMesh};
use crate::field::reserved;

// glTF's codes.
const FLOAT: u32 = 5126;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;
const CLAMP_TO_EDGE: u32 = 33071;

/// The name and the linear grey of each finish of a road.
const FINISHES: [(&str, f64); 3] = [("Roads", 0.09), ("Bridges and portals", 0.42), ("Tunnels", 0.16)];

/// One node, with one mesh of one material.
struct Part<'a> {
    name: &'a str,
    material: Value,
    positions: &'a [[f32; 3]],
    normals: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    triangles: &'a [[u32; 3]],
    /// The same, if they fit.
    short: Option<Vec<u16>>,
}

/// The largest 16-bit index is reserved, to restart strips.
fn shortened(triangles: &[[u32; 3]], count: usize) -> Option<Vec<u16>> {
    (count <= usize::from(u16::MAX)).then(|| triangles.as_flattened().iter().map(|&index| index as u16).collect())
}

/// `colors` is a PNG file, for the ground.
pub fn write(
    ground: Option<&Mesh>,
    colors: Option<&[u8]>,
    water: Option<&WaterMesh>,
    roads: Option<&RoadMesh>,
) -> Result<Vec<u8>> {
    let mut parts = Vec::new();
    if let Some(mesh) = ground {
        parts.push(Part {
            name: "Terrain",
            material: json!({ "name": "Ground", "pbrMetallicRoughness": { "metallicFactor": 0 } }),
            positions: &mesh.positions,
            normals: mesh.normals()?,
            uvs: mesh.uvs()?,
            triangles: &mesh.triangles,
            short: shortened(&mesh.triangles, mesh.positions.len()),
        });
    }
    let surface = Vec::from_iter(water.iter().flat_map(|mesh| &mesh.vertices).map(|vertex| vertex.position));
    if let Some(mesh) = water.filter(|mesh| !mesh.triangles.is_empty()) {
        let look = json!({ "baseColorFactor": [0.03, 0.13, 0.18, 0.8], "metallicFactor": 0, "roughnessFactor": 0.1 });
        parts.push(Part {
            name: "Water",
            material: json!({ "name": "Water", "alphaMode": "BLEND", "pbrMetallicRoughness": look }),
            positions: &surface,
            normals: vec![[0.0, 1.0, 0.0]; surface.len()],
            uvs: mesh.vertices.iter().map(|vertex| vertex.uv).collect(),
            triangles: &mesh.triangles,
            short: shortened(&mesh.triangles, surface.len()),
        });
    }
    for (faces, (name, grey)) in
        roads.iter().flat_map(|mesh| &mesh.0).zip(FINISHES).filter(|(faces, _)| !faces.triangles.is_empty())
    {
        let look = json!({ "baseColorFactor": [grey, grey, grey, 1], "metallicFactor": 0 });
        parts.push(Part {
            name,
            material: json!({ "name": name, "pbrMetallicRoughness": look }),
            positions: &faces.positions,
            normals: faces.normals.clone(),
            uvs: faces.uvs.clone(),
            triangles: &faces.triangles,
            short: shortened(&faces.triangles, faces.positions.len()),
        });
    }
    let mut blocks = Vec::from_iter(parts.iter().flat_map(Part::blocks));
    blocks.extend(colors);

    let mut document = json!({ "asset": { "version": "2.0", "generator": "Terrasketch" }, "scene": 0, "scenes": [{}] });
    let mut views = Vec::new();
    let mut length = 0;
    for (index, block) in blocks.iter().enumerate() {
        views.push(json!({ "buffer": 0, "byteOffset": length, "byteLength": block.len() }));
        if index < 4 * parts.len() {
            views[index]["target"] = json!(if index % 4 == 3 { INDICES } else { VERTICES });
        }
        length += block.len().next_multiple_of(4);
    }
    // glTF allows no empty list.
    if !parts.is_empty() {
        let each = |describe: &dyn Fn(usize, &Part) -> Value| {
            parts.iter().enumerate().map(|(index, part)| describe(index, part)).collect()
        };
        document["scenes"][0]["nodes"] = each(&|index, _| json!(index));
        document["nodes"] = each(&|index, part| json!({ "name": part.name, "mesh": index }));
        document["materials"] = each(&|_, part| part.material.clone());
        document["meshes"] = each(&|index, _| {
            let attributes = json!({ "POSITION": 4 * index, "NORMAL": 4 * index + 1, "TEXCOORD_0": 4 * index + 2 });
            json!({ "primitives": [{ "attributes": attributes, "indices": 4 * index + 3, "material": index }] })
        });
        document["accessors"] = parts.iter().enumerate().flat_map(|(index, part)| part.accessors(4 * index)).collect();
        document["bufferViews"] = views.into();
        document["buffers"] = json!([{ "byteLength": length }]);
    }
    if colors.is_some() {
        document["images"] = json!([{ "name": "color", "bufferView": blocks.len() - 1, "mimeType": "image/png" }]);
        document["samplers"] = json!([{ "wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE }]);
        document["textures"] = json!([{ "source": 0, "sampler": 0 }]);
        document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
    }

    let text = document.to_string();
    let text_length = text.len().next_multiple_of(4);
    let total = 20 + text_length + if length > 0 { 8 + length } else { 0 };
    let mut bytes = reserved(total)?;
    let word = |number: usize| (number as u32).to_le_bytes();
    bytes.extend([*b"glTF", word(2), word(total), word(text_length), *b"JSON"].as_flattened());
    bytes.extend(text.as_bytes());
    bytes.resize(20 + text_length, b' ');
    if length > 0 {
        bytes.extend([word(length), *b"BIN\0"].as_flattened());
    }
    for block in blocks {
        bytes.extend_from_slice(block);
        bytes.resize(bytes.len().next_multiple_of(4), 0);
    }
    Ok(bytes)
}

impl Part<'_> {
    fn blocks(&self) -> [&[u8]; 4] {
        let indices = self.short.as_deref().map_or(bytemuck::cast_slice(self.triangles), bytemuck::cast_slice);
        [
            bytemuck::cast_slice(self.positions),
            bytemuck::cast_slice(&self.normals),
            bytemuck::cast_slice(&self.uvs),
            indices,
        ]
    }

    /// For its blocks, which start at the view `first`.
    fn accessors(&self, first: usize) -> [Value; 4] {
        let count = self.positions.len();
        let bound = |pick: fn(f32, f32) -> f32| {
            [0, 1, 2].map(|axis| self.positions.iter().map(|place| place[axis]).reduce(pick))
        };
        let index_type = if self.short.is_some() { UNSIGNED_SHORT } else { UNSIGNED_INT };
        [
            json!({ "bufferView": first, "componentType": FLOAT, "count": count, "type": "VEC3", "min": bound(f32::min), "max": bound(f32::max) }),
            json!({ "bufferView": first + 1, "componentType": FLOAT, "count": count, "type": "VEC3" }),
            json!({ "bufferView": first + 2, "componentType": FLOAT, "count": count, "type": "VEC2" }),
            json!({ "bufferView": first + 3, "componentType": index_type, "count": 3 * self.triangles.len(), "type": "SCALAR" }),
        ]
    }
}
