//! The nodes that put one model in many places.

use std::io::Write;

use serde_json::json;

use super::Scene;
use crate::Result;
use crate::codecs::write::gltf::Gltf;
use crate::codecs::write::objects::push_vector;
use crate::materials::Object;

const INSTANCING: &str = "EXT_mesh_gpu_instancing";
/// More than all of a plain node can take but its name.
const NODE_BYTES: usize = 512;

/// A turn by so many degrees, clockwise seen from above, and then a lean as an [`Object`] has one.
pub fn quaternion(degrees: f32, [east, south]: [f32; 2]) -> [f32; 4] {
    let (sine, cosine) = libm::sincosf(-degrees.to_radians() / 2.0);
    let up = (1.0 - east * east - south * south).max(0.0).sqrt();
    let scale = 1.0 / (2.0 + 2.0 * up).sqrt();
    let [x, z, w] = [south, -east, 1.0 + up].map(|part| part * scale);
    [x * cosine - z * sine, w * sine, z * cosine + x * sine, w * cosine]
}

/// Adds a node for each chunk, so that an engine can leave out those that are not in view.
pub fn add_instanced(
    file: &mut Gltf,
    Scene { seams, terrain, .. }: &Scene,
    (name, mesh): (&str, usize),
    objects: &[Object],
    nodes: &mut Vec<usize>,
) -> Result<()> {
    let [across, down] = seams.counts();
    let mut chunks = vec![[const { Vec::new() }; 3]; across * down];
    for object in objects {
        let sample = [object.x, object.y].map(|metres| (f64::from(metres) / terrain.cell_size) as usize);
        let [places, turns, scales] = &mut chunks[seams.chunk_at(sample)];
        places.extend([object.x, object.elevation, object.y]);
        turns.extend(quaternion(object.rotation, object.lean));
        scales.extend([object.scale; 3]);
    }
    for (index, [places, turns, scales]) in chunks.iter().enumerate().filter(|(_, [places, ..])| !places.is_empty()) {
        let attributes = [("TRANSLATION", 3, &places[..]), ("ROTATION", 4, turns), ("SCALE", 3, scales)];
        let extensions = json!({ INSTANCING: { "attributes": file.add_attributes(&attributes, false)? } });
        let name = format!("{name}_x{}_y{}", index % across, index / across);
        nodes.push(file.add_node(&json!({ "name": name, "mesh": mesh, "extensions": extensions }))?);
    }
    // An importer that passed over it would show one model at the origin, and say nothing.
    file.require(INSTANCING);
    Ok(())
}

/// Adds a node for each. Their numbers go on from those of `nodes`.
pub fn add_plain(
    file: &mut Gltf,
    (name, mesh): (&str, usize),
    objects: &[Object],
    nodes: &mut Vec<usize>,
) -> Result<()> {
    let quoted = json!(name).to_string();
    let unclosed = &quoted[..quoted.len() - 1];
    for object in objects {
        let number = nodes.len() + 1;
        nodes.push(file.add_written_node(quoted.len() + NODE_BYTES, &|bytes| {
            _ = write!(bytes, r#"{{"name":{unclosed}_{number}","mesh":{mesh},"translation":"#);
            push_vector::<6>(bytes, &[object.x, object.elevation, object.y].map(f64::from));
            bytes.extend(br#","rotation":"#);
            push_vector::<6>(bytes, &quaternion(object.rotation, object.lean).map(f64::from));
            bytes.extend(br#","scale":"#);
            push_vector::<4>(bytes, &[object.scale.into(); 3]);
            bytes.push(b'}');
        })?);
    }
    Ok(())
}
