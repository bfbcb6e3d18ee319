//! A chunk's normal map, which gives back the slopes that its triangles leave out.

use super::ground::Chunk;
use crate::analysis::slope;
use crate::field::{filled, reserved};
use crate::operations::prelude::*;

/// The parts east and up of the way east along a surface. Importers that work tangents out find the same.
#[inline(always)]
pub fn tangent([east, up, _]: [f32; 3]) -> [f32; 2] {
    let scale = 1.0 / (east * east + up * up).sqrt();
    [up * scale, -east * scale]
}

/// RGB bytes for `area`: the ground's true normals, as seen from the mesh's own.
pub fn bake(terrain: &Terrain, area: Rectangle, chunk: &Chunk) -> Result<Vec<u8>> {
    let [easts, ups, souths] = slope::normal(terrain, area)?;
    let shaded = interpolated(area, chunk)?;
    let mut pixels = reserved(shaded.len())?;
    let wanted = easts.values.iter().zip(&ups.values).zip(&souths.values);
    pixels.extend(shaded.iter().zip(wanted).map(|(&[x, y, z], ((&east, &up), &south))| {
        let scale = 1.0 / (x * x + y * y + z * z).sqrt();
        let [x, y, z] = [x * scale, y * scale, z * scale];
        let [along_x, along_y] = tangent([x, y, z]);
        let across = along_x * east + along_y * up;
        // The normal crossed with the tangent runs north, which is up in the picture.
        let northward = z * (along_x * up - along_y * east) + (x * along_y - y * along_x) * south;
        let outward = (x * east + y * up + z * south).max(0.0);
        [across, northward, outward].map(|part| (127.5 * part + 128.0) as u8)
    }));
    Ok(pixels.into_flattened())
}

/// What a renderer makes of the vertices' normals at each sample, at any length. In a hole it is upright.
fn interpolated(area: Rectangle, chunk: &Chunk) -> Result<Vec<[f32; 3]>> {
    let mut normals = filled(area.width * area.height, [0.0, 1.0, 0.0])?;
    for triangle in &chunk.triangles {
        let [a, b, c] = triangle.map(|vertex| chunk.samples[vertex as usize]);
        let corners = triangle.map(|vertex| chunk.normals[vertex as usize]);
        let span = |axis: usize| a[axis].min(b[axis]).min(c[axis])..a[axis].max(b[axis]).max(c[axis]) + 1;
        for row in span(1) {
            for column in span(0) {
                let weight = |from: [i32; 2], to: [i32; 2]| {
                    (to[1] - from[1]) * (column - from[0]) - (to[0] - from[0]) * (row - from[1])
                };
                let weights = [weight(b, c), weight(c, a), weight(a, b)];
                if weights[0] | weights[1] | weights[2] >= 0 {
                    let part = |axis: usize| (0..3).map(|at| weights[at] as f32 * corners[at][axis]).sum();
                    normals[row as usize * area.width + column as usize] = [part(0), part(1), part(2)];
                }
            }
        }
    }
    Ok(normals)
}
