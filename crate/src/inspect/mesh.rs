//! A terrain as the arrays that a renderer takes.

use crate::Result;
use crate::codecs::{Detail, mesh};
use crate::field::Terrain;
use crate::steps::{Progress, finish};

#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), serde(rename_all = "camelCase"))]
pub struct Mesh {
    /// x east, y up and z south, in metres from the north-west corner.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Float32Array"))]
    pub positions: Vec<[f32; 3]>,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Float32Array"))]
    pub normals: Vec<[f32; 3]>,
    /// From 0 at the north-west corner to 1 at the south-east.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Float32Array"))]
    pub uvs: Vec<[f32; 2]>,
    /// Three for each triangle, counter-clockwise seen from above.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Uint32Array"))]
    pub indices: Vec<[u32; 3]>,
    /// The farthest that a sample lies above or below the mesh, in metres.
    pub max_error: f32,
}

impl Mesh {
    pub fn of(terrain: &Terrain, detail: &Detail) -> Result<Self> {
        terrain.check()?;
        let mesh = finish(mesh(terrain, Default::default(), detail, Progress::default()))?;
        Ok(Self {
            normals: mesh.normals()?,
            uvs: mesh.uvs()?,
            positions: mesh.positions,
            indices: mesh.triangles,
            max_error: mesh.max_error,
        })
    }
}
