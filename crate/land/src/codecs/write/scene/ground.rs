//! A scene's ground: one mesh cut into chunks, each with maps of its own.

use super::{Scene, normal_map};
use crate::analysis::occlusion::occlusion;
use crate::codecs::Mesh;
use crate::codecs::write::glb::WHITE;
use crate::codecs::write::gltf::{Gltf, material, textured};
use crate::codecs::write::{Pixels, make_room, png};
use crate::field::filled;
use crate::materials::LandCover;
use crate::operations::prelude::*;
use crate::steps::Progress;

const UNUSED: u32 = u32::MAX;

/// Its vertices keep the whole mesh's places and normals, so those that it shares are the same to the bit.
#[derive(Default)]
pub struct Chunk {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    /// The column and row of each vertex, within the chunk.
    pub samples: Vec<[i32; 2]>,
    pub triangles: Vec<[u32; 3]>,
}

pub async fn add(
    file: &mut Gltf,
    scene: &Scene<'_>,
    cover: &LandCover<'_>,
    mesh: &Mesh,
    progress: &Progress,
) -> Result<()> {
    let Scene { terrain, seams, .. } = scene;
    let [across, down] = seams.counts();
    let sample_of = |vertex: u32| {
        let [x, _, z] = mesh.positions[vertex as usize];
        [x, z].map(|metres| (f64::from(metres) / terrain.cell_size + 0.5) as usize)
    };
    let mut sorted = vec![Vec::new(); across * down];
    for &triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(sample_of);
        let own = &mut sorted[seams.chunk_at([0, 1].map(|axis| a[axis].min(b[axis]).min(c[axis])))];
        make_room(own, 1)?;
        own.push(triangle);
    }
    let normals = mesh.normals()?;
    let hidden = occlusion(terrain)?;
    let mut numbers = filled(mesh.positions.len(), UNUSED)?;
    let mut nodes = Vec::new();
    for (index, triangles) in sorted.into_iter().enumerate().filter(|(_, triangles)| !triangles.is_empty()) {
        let area = seams.area(index);
        let mut chunk = Chunk::default();
        let mut number = |vertex: u32| {
            let number = &mut numbers[vertex as usize];
            if *number == UNUSED {
                let [column, row] = sample_of(vertex);
                *number = chunk.positions.len() as u32;
                chunk.positions.push(mesh.positions[vertex as usize]);
                chunk.normals.push(normals[vertex as usize]);
                chunk.samples.push([(column - area.column) as i32, (row - area.row) as i32]);
            }
            *number
        };
        chunk.triangles = triangles.iter().map(|triangle| triangle.map(&mut number)).collect();
        triangles.as_flattened().iter().for_each(|&vertex| numbers[vertex as usize] = UNUSED);

        let progress = progress.nth(index, across * down);
        let name = format!("Ground_x{}_y{}", index % across, index / across);
        let whole = area.seen_from(area);
        let colors = Pixels { bytes: &cover.colors(area)?, whole, channels: 4 };
        let colors = colors.write(whole, 0..3, None, &progress.nth(0, 3)).await?;
        let relief = Pixels { bytes: &normal_map::bake(terrain, area, &chunk)?, whole, channels: 3 };
        let relief = relief.write(whole, 0..3, None, &progress.nth(1, 3)).await?;
        let sky = |row: usize, line: &mut [u8]| {
            let shares = &hidden.row(area.row + row)[area.columns()];
            line.iter_mut().zip(shares).for_each(|(byte, hidden)| *byte = (255.5 - 255.0 * hidden) as u8);
        };
        let sky = png::write([area.width, area.height], 1, &sky, &progress.nth(2, 3)).await?;
        nodes.push(chunk.add(file, &name, area, [colors, relief, sky])?);
        progress.reach(1, 1).await;
    }
    let group = file.add_group("Ground", &nodes)?;
    file.show(group);
    Ok(())
}

impl Chunk {
    /// Its maps have a pixel for each sample. Gives its node.
    fn add(&self, file: &mut Gltf, name: &str, area: Rectangle, [colors, relief, sky]: [Vec<u8>; 3]) -> Result<usize> {
        let mut look = textured(material(name, WHITE, 1.0), file.add_texture(&format!("{name}_color"), colors));
        look["normalTexture"] = file.add_texture(&format!("{name}_normal"), relief);
        look["occlusionTexture"] = file.add_texture(&format!("{name}_occlusion"), sky);
        let look = file.add("materials", look);
        let uv = |&[column, row]: &[i32; 2]| {
            [(column as f32 + 0.5) / area.width as f32, (row as f32 + 0.5) / area.height as f32]
        };
        let uvs = Vec::from_iter(self.samples.iter().map(uv));
        let handed = |[x, y]: [f32; 2]| [x, y, 0.0, 1.0];
        let tangents = Vec::from_iter(self.normals.iter().copied().map(normal_map::tangent).map(handed));
        let attributes = [
            ("NORMAL", 3, self.normals.as_flattened()),
            ("TANGENT", 4, tangents.as_flattened()),
            ("TEXCOORD_0", 2, uvs.as_flattened()),
        ];
        let mesh = file.add_mesh(name, &self.positions, &attributes, &self.triangles, look)?;
        file.add_mesh_node(name, mesh)
    }
}
