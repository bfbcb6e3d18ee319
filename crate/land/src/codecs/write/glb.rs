//! Binary glTF 2.0: one mesh, with its color map inside.

use serde_json::json;

use crate::Result;
use crate::codecs::Mesh;
use crate::field::reserved;

// glTF's codes.
const FLOAT: u32 = 5126;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;
const CLAMP_TO_EDGE: u32 = 33071;

/// `colors` is a PNG file.
pub fn write(mesh: &Mesh, colors: Option<&[u8]>) -> Result<Vec<u8>> {
    let normals = mesh.normals()?;
    let uvs = mesh.uvs()?;
    let count = mesh.positions.len();
    // The largest 16-bit index is reserved, to restart strips.
    let short: Option<Vec<_>> = (count <= usize::from(u16::MAX))
        .then(|| mesh.triangles.as_flattened().iter().map(|&index| index as u16).collect());
    let indices = short.as_deref().map_or(bytemuck::cast_slice(&mesh.triangles), bytemuck::cast_slice);
    let mut blocks: Vec<&[u8]> = vec![
        bytemuck::cast_slice(&mesh.positions),
        bytemuck::cast_slice(&normals),
        bytemuck::cast_slice(&uvs),
        indices,
    ];
    blocks.extend(colors);

    let mut views = Vec::new();
    let mut length = 0;
    for (index, block) in blocks.iter().enumerate() {
        views.push(json!({ "buffer": 0, "byteOffset": length, "byteLength": block.len() }));
        if let Some(target) = [VERTICES, VERTICES, VERTICES, INDICES].get(index) {
            views[index]["target"] = json!(target);
        }
        length += block.len().next_multiple_of(4);
    }
    let bound =
        |pick: fn(f32, f32) -> f32| [0, 1, 2].map(|axis| mesh.positions.iter().map(|place| place[axis]).reduce(pick));
    let index_type = if short.is_some() { UNSIGNED_SHORT } else { UNSIGNED_INT };
    let mut document = json!({
        "asset": { "version": "2.0", "generator": "Terrasketch" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": "Terrain", "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2 }, "indices": 3, "material": 0 }] }],
        "materials": [{ "name": "Ground", "pbrMetallicRoughness": { "metallicFactor": 0 } }],
        "accessors": [
            { "bufferView": 0, "componentType": FLOAT, "count": count, "type": "VEC3", "min": bound(f32::min), "max": bound(f32::max) },
            { "bufferView": 1, "componentType": FLOAT, "count": count, "type": "VEC3" },
            { "bufferView": 2, "componentType": FLOAT, "count": count, "type": "VEC2" },
            { "bufferView": 3, "componentType": index_type, "count": 3 * mesh.triangles.len(), "type": "SCALAR" },
        ],
        "bufferViews": views,
        "buffers": [{ "byteLength": length }],
    });
    if colors.is_some() {
        document["images"] = json!([{ "name": "color", "bufferView": 4, "mimeType": "image/png" }]);
        document["samplers"] = json!([{ "wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE }]);
        document["textures"] = json!([{ "source": 0, "sampler": 0 }]);
        document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
    }

    let text = document.to_string();
    let text_length = text.len().next_multiple_of(4);
    let total = 28 + text_length + length;
    let mut bytes = reserved(total)?;
    let word = |number: usize| (number as u32).to_le_bytes();
    bytes.extend([*b"glTF", word(2), word(total), word(text_length), *b"JSON"].as_flattened());
    bytes.extend(text.as_bytes());
    bytes.resize(20 + text_length, b' ');
    bytes.extend([word(length), *b"BIN\0"].as_flattened());
    for block in blocks {
        bytes.extend_from_slice(block);
        bytes.resize(bytes.len().next_multiple_of(4), 0);
    }
    Ok(bytes)
}
