//! Puts a binary glTF 2.0 file together.

use serde_json::{Map, Value, json};

use super::make_room;
use crate::field::reserved;
use crate::{Error, Result};

// glTF's codes.
const FLOAT: u32 = 5126;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;
const CLAMP_TO_EDGE: u32 = 33071;
const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;

/// The name of a vertex attribute, its floats for each vertex, and all of them.
pub type Attribute<'a> = (&'static str, usize, &'a [f32]);

/// Whatever is added gives its index in its own list.
#[derive(Default)]
pub struct Gltf {
    document: Map<String, Value>,
    /// As text, with a comma after each, since there can be a million.
    nodes: Vec<u8>,
    node_count: usize,
    roots: Vec<usize>,
    blocks: Vec<Vec<u8>>,
    length: usize,
}

impl Gltf {
    pub fn add(&mut self, list: &str, item: Value) -> usize {
        let list = self.document.entry(list).or_insert_with(|| json!([])).as_array_mut().expect("a list");
        list.push(item);
        list.len() - 1
    }

    pub fn require(&mut self, extension: &str) {
        for list in ["extensionsUsed", "extensionsRequired"] {
            self.document.insert(list.into(), json!([extension]));
        }
    }

    pub fn add_node(&mut self, node: &Value) -> Result<usize> {
        let text = node.to_string();
        self.add_written_node(text.len(), &|bytes| bytes.extend(text.as_bytes()))
    }

    /// `write` adds at most `length` bytes of JSON.
    pub fn add_written_node(&mut self, length: usize, write: &dyn Fn(&mut Vec<u8>)) -> Result<usize> {
        make_room(&mut self.nodes, length + 1)?;
        write(&mut self.nodes);
        self.nodes.push(b',');
        self.node_count += 1;
        Ok(self.node_count - 1)
    }

    /// A node that only holds others. There is none for no children, as glTF allows no empty list.
    pub fn add_group(&mut self, name: &str, children: &[usize]) -> Result<Option<usize>> {
        (!children.is_empty()).then(|| self.add_node(&json!({ "name": name, "children": children }))).transpose()
    }

    /// Puts nodes at the top of the scene.
    pub fn show(&mut self, nodes: impl IntoIterator<Item = usize>) {
        self.roots.extend(nodes);
    }

    fn add_view(&mut self, block: Vec<u8>, target: Option<u32>) -> usize {
        let mut view = json!({ "buffer": 0, "byteOffset": self.length, "byteLength": block.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.length += block.len().next_multiple_of(4);
        self.blocks.push(block);
        self.add("bufferViews", view)
    }

    fn add_accessor(&mut self, bytes: &[u8], target: Option<u32>, code: u32, shape: [usize; 2]) -> Result<usize> {
        let [count, width] = shape;
        let mut block = reserved(bytes.len())?;
        block.extend_from_slice(bytes);
        let view = self.add_view(block, target);
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1];
        Ok(self.add("accessors", json!({ "bufferView": view, "componentType": code, "count": count, "type": kind })))
    }

    /// Gives their accessors by name.
    pub fn add_attributes(&mut self, attributes: &[Attribute], is_of_vertices: bool) -> Result<Value> {
        let mut accessors = json!({});
        for &(name, width, floats) in attributes {
            let target = is_of_vertices.then_some(VERTICES);
            let shape = [floats.len() / width, width];
            accessors[name] = self.add_accessor(bytemuck::cast_slice(floats), target, FLOAT, shape)?.into();
        }
        Ok(accessors)
    }

    /// It must have a triangle.
    pub fn add_mesh(
        &mut self,
        name: &str,
        positions: &[[f32; 3]],
        others: &[Attribute],
        triangles: &[[u32; 3]],
        material: usize,
    ) -> Result<usize> {
        let attributes = self.add_attributes(&[&[("POSITION", 3, positions.as_flattened())], others].concat(), true)?;
        let accessor = &mut self.document["accessors"][attributes["POSITION"].as_u64().expect("an index") as usize];
        for (end, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            accessor[end] = json!([0, 1, 2].map(|axis| positions.iter().map(|place| place[axis]).reduce(pick)));
        }
        let corners = triangles.as_flattened();
        let shape = [corners.len(), 1];
        // The largest 16-bit index is reserved, to restart strips.
        let indices = if positions.len() <= usize::from(u16::MAX) {
            let short = Vec::from_iter(corners.iter().map(|&index| index as u16));
            self.add_accessor(bytemuck::cast_slice(&short), Some(INDICES), UNSIGNED_SHORT, shape)?
        } else {
            self.add_accessor(bytemuck::cast_slice(corners), Some(INDICES), UNSIGNED_INT, shape)?
        };
        let primitive = json!({ "attributes": attributes, "indices": indices, "material": material });
        Ok(self.add("meshes", json!({ "name": name, "primitives": [primitive] })))
    }

    /// A node that shows a mesh where it lies.
    pub fn add_mesh_node(&mut self, name: &str, mesh: usize) -> Result<usize> {
        self.add_node(&json!({ "name": name, "mesh": mesh }))
    }

    /// Gives what a material refers to it by.
    pub fn add_texture(&mut self, name: &str, png: Vec<u8>) -> Value {
        self.add_filtered_texture(name, png, LINEAR_MIPMAP_LINEAR)
    }

    /// For one whose edges must stay as they are from afar.
    pub fn add_texture_without_mipmaps(&mut self, name: &str, png: Vec<u8>) -> Value {
        self.add_filtered_texture(name, png, LINEAR)
    }

    fn add_filtered_texture(&mut self, name: &str, png: Vec<u8>, filter: u32) -> Value {
        let view = self.add_view(png, None);
        let image = self.add("images", json!({ "name": name, "bufferView": view, "mimeType": "image/png" }));
        let sampler =
            json!({ "wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE, "magFilter": LINEAR, "minFilter": filter });
        let sampler = self.add("samplers", sampler);
        json!({ "index": self.add("textures", json!({ "source": image, "sampler": sampler })) })
    }

    /// `credits` are those that its land must be shown with.
    pub fn finish(mut self, credits: &[String]) -> Result<Vec<u8>> {
        let mut asset = json!({ "version": "2.0", "generator": "Terrasketch" });
        if !credits.is_empty() {
            asset["copyright"] = credits.join(" ").into();
        }
        self.document.insert("asset".into(), asset);
        self.document.insert("scene".into(), 0.into());
        self.add("scenes", if self.roots.is_empty() { json!({}) } else { json!({ "nodes": self.roots }) });
        if self.length > 0 {
            self.add("buffers", json!({ "byteLength": self.length }));
        }
        let head = Value::from(self.document).to_string();
        let text: &[&[u8]] = match self.nodes.pop() {
            Some(_) => &[&head.as_bytes()[..head.len() - 1], br#","nodes":["#, &self.nodes, b"]}"],
            None => &[head.as_bytes()],
        };
        let text_length = text.iter().map(|part| part.len()).sum::<usize>().next_multiple_of(4);
        let total = 20 + text_length + if self.length > 0 { 8 + self.length } else { 0 };
        if u32::try_from(total).is_err() {
            return Err(Error::Refused("a GLB cannot be larger than 4 GB: choose a smaller size".into()));
        }
        let mut bytes = reserved(total)?;
        let word = |number: usize| (number as u32).to_le_bytes();
        bytes.extend([*b"glTF", word(2), word(total), word(text_length), *b"JSON"].as_flattened());
        text.iter().for_each(|part| bytes.extend_from_slice(part));
        bytes.resize(20 + text_length, b' ');
        if self.length > 0 {
            bytes.extend([word(self.length), *b"BIN\0"].as_flattened());
        }
        for block in self.blocks {
            bytes.extend(block);
            bytes.resize(bytes.len().next_multiple_of(4), 0);
        }
        Ok(bytes)
    }
}

/// A material that is no metal. `color` is linear, with its alpha.
pub fn material(name: &str, color: [f32; 4], roughness: f32) -> Value {
    let look = json!({ "baseColorFactor": color, "metallicFactor": 0, "roughnessFactor": roughness });
    json!({ "name": name, "pbrMetallicRoughness": look })
}

pub fn textured(mut material: Value, colors: Value) -> Value {
    material["pbrMetallicRoughness"]["baseColorTexture"] = colors;
    material
}

/// What lies behind it shows through, by its alpha.
pub fn translucent(mut material: Value) -> Value {
    material["alphaMode"] = "BLEND".into();
    material
}
