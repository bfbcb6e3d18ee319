//! Closes a surface with walls and a floor, so that it can be printed.

use super::Mesh;
use crate::{Error, Result};

/// The mesh must have no holes, and `floor` must lie below every vertex.
pub fn close(mesh: &mut Mesh, floor: f32) -> Result<()> {
    let [east, south] = mesh.far_corner;
    // Vertices come row by row, so each side is found in order.
    let side = |axis: usize, place: f32| {
        (0..mesh.positions.len() as u32)
            .filter(|&vertex| mesh.positions[vertex as usize][axis] == place)
            .collect::<Vec<_>>()
    };
    let mut sides = [side(0, 0.0), side(2, south), side(0, east), side(2, 0.0)];
    sides[2..].iter_mut().for_each(|side| side.reverse());
    let rim: Vec<_> = sides.iter().flat_map(|side| &side[1..]).copied().collect();
    let reserved = mesh.triangles.try_reserve_exact(3 * rim.len()).and(mesh.positions.try_reserve_exact(rim.len() + 1));
    reserved.map_err(|_| Error::OutOfMemory { bytes: size_of_val(&mesh.triangles[..]) })?;

    // The floor is a fan from its middle: one from a corner would have triangles of no area.
    let middle = mesh.positions.len() as u32;
    mesh.positions.push([east / 2.0, floor, south / 2.0]);
    for (index, &top) in rim.iter().enumerate() {
        let [x, _, z] = mesh.positions[top as usize];
        let after = (index + 1) % rim.len();
        let foot = middle + 1 + index as u32;
        let next_foot = middle + 1 + after as u32;
        mesh.positions.push([x, floor, z]);
        mesh.triangles.extend([[top, foot, next_foot], [top, next_foot, rim[after]], [middle, next_foot, foot]]);
    }
    Ok(())
}
