//! Binary STL, with x east, y north and z up, as slicers expect.

use crate::Result;
use crate::codecs::mesh::{Mesh, face, unit};
use crate::field::reserved;

/// The south-west corner lies at x = 0, y = 0.
pub fn write(mut mesh: Mesh) -> Result<Vec<u8>> {
    let [_, south] = mesh.far_corner;
    mesh.positions.iter_mut().for_each(|place| *place = [place[0], south - place[2], place[1]]);
    let mut bytes = reserved(84 + 50 * mesh.triangles.len())?;
    // A header that began with "solid" would be taken for the text form.
    bytes.extend(b"Terrasketch");
    bytes.resize(80, b' ');
    bytes.extend((mesh.triangles.len() as u32).to_le_bytes());
    for &triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|corner| mesh.positions[corner as usize]);
        bytes.extend_from_slice(bytemuck::bytes_of(&[unit(face(&mesh.positions, triangle)), a, b, c]));
        bytes.extend([0, 0]);
    }
    Ok(bytes)
}
