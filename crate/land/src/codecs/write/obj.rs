//! Wavefront OBJ, with the material file that names its color map.

use super::{NUMBER_BYTES, make_room, pace, push_number};
use crate::Result;
use crate::codecs::Mesh;
use crate::steps::{Progress, Work};

pub const MATERIAL_FILE: &str = "terrain.mtl";
pub const COLOR_FILE: &str = "color.png";

pub fn material() -> Vec<u8> {
    format!("newmtl ground\nKd 1 1 1\nKs 0 0 0\nmap_Kd {COLOR_FILE}\n").into()
}

pub fn write<'a>(mesh: &'a Mesh, has_material: bool, progress: &'a Progress) -> Work<'a, Result<Vec<u8>>> {
    Box::pin(async move {
        let mut bytes = Vec::from(if has_material {
            format!("mtllib {MATERIAL_FILE}\no Terrain\nusemtl ground\n")
        } else {
            "o Terrain\n".into()
        });
        let normals = mesh.normals()?;
        let mut uvs = mesh.uvs()?;
        // OBJ counts a picture's rows from the bottom.
        uvs.iter_mut().for_each(|[_, v]| *v = 1.0 - *v);
        let lists = [
            ("v ", mesh.positions.as_flattened(), 3),
            ("vt ", uvs.as_flattened(), 2),
            ("vn ", normals.as_flattened(), 3),
        ];
        for (list, (keyword, numbers, in_line)) in lists.into_iter().enumerate() {
            let progress = progress.nth(list, 4);
            for (index, line) in numbers.chunks_exact(in_line).enumerate() {
                make_room(&mut bytes, 4 * NUMBER_BYTES)?;
                bytes.extend(keyword.as_bytes());
                for (at, number) in line.iter().enumerate() {
                    let separator = if at + 1 == in_line { b'\n' } else { b' ' };
                    push_number(&mut bytes, *number, separator);
                }
                pace(&progress, index, mesh.positions.len(), in_line).await;
            }
        }
        let progress = progress.nth(3, 4);
        for (index, triangle) in mesh.triangles.iter().enumerate() {
            make_room(&mut bytes, 10 * NUMBER_BYTES)?;
            bytes.extend(b"f ");
            for (corner, separators) in triangle.iter().zip([b"// ", b"// ", b"//\n"]) {
                separators.iter().for_each(|&separator| push_number(&mut bytes, corner + 1, separator));
            }
            pace(&progress, index, mesh.triangles.len(), 3).await;
        }
        Ok(bytes)
    })
}
