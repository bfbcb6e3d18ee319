//! A scene's sea, lakes and rivers, with their colors by depth painted in.

use super::Scene;
use crate::codecs::WaterMesh;
use crate::codecs::write::glb::{WATER_ROUGHNESS, WHITE, add_water};
use crate::codecs::write::gltf::{Gltf, material, textured, translucent};
use crate::codecs::write::png;
use crate::materials::{NamedWater, Tints, color_stride};
use crate::operations::Color;
use crate::operations::prelude::*;
use crate::steps::Progress;

/// Depths count in this share of the extent, up to so many metres, so that a map of any size has its shallows.
const DEPTH_UNIT: f32 = 0.001;
const LARGEST_UNIT: f32 = 12.0;
/// Fresh water is this many times as murky as the sea.
const MURK: f32 = 3.0;
/// In units. Deeper water looks the same.
const DEEPEST: f32 = 16.0;
/// In units: how deep a river looks.
const RIVER_DEPTH: f32 = 2.0;
const SHADES: usize = 128;
/// The pixels across a river's picture. Those at its edges are clear.
const RIVER_PIXELS: usize = 16;
/// These are linear.
const BED: [f32; 3] = [0.4, 0.35, 0.24];
const FOAM: f32 = 0.6;

pub async fn add(file: &mut Gltf, scene: &Scene<'_>, progress: &Progress) -> Result<()> {
    let Scene { terrain, scenery, overview, .. } = *scene;
    let frame = terrain.frame();
    let named = scenery.features.water.as_ref();
    let mut sheets = Vec::new();
    if terrain.heights.range()[0] < scenery.sea_level {
        sheets.push(("Sea".to_string(), WaterMesh::of_sea(scenery.sea_level, frame)));
    }
    let laid = named.into_iter().flat_map(NamedWater::lakes);
    sheets.extend(laid.map(|(name, lake)| (name, WaterMesh::of_lake(lake, frame))));
    for (lake, number) in overview.lakes.iter().zip(1..) {
        sheets.push((format!("Natural lake {number}"), WaterMesh::of_blocks(lake, &overview.levels, frame)));
    }
    sheets.retain(|(_, mesh)| !mesh.triangles.is_empty());

    let mut nodes = Vec::new();
    if !sheets.is_empty() {
        let pixels = frame.strided(color_stride(frame));
        let colors = file.add_texture("Water_color", picture(scene, pixels, progress).await?);
        let look = file.add("materials", translucent(textured(material("Water", WHITE, WATER_ROUGHNESS), colors)));
        let share = |metres: f32, count: usize| (metres / pixels.cell_size as f32 + 0.5) / count as f32;
        for (name, mesh) in &sheets {
            let places = mesh.vertices.iter().map(|vertex| vertex.position);
            let uvs = Vec::from_iter(places.flat_map(|[x, _, z]| [share(x, pixels.width), share(z, pixels.height)]));
            nodes.push(add_water(file, name, mesh, &[("TEXCOORD_0", 2, &uvs)], look)?);
        }
    }
    let rivers = named.map(|named| WaterMesh::of_rivers(&named.water, frame));
    if let Some(mesh) = rivers.filter(|mesh| !mesh.triangles.is_empty()) {
        nodes.push(add_rivers(file, scene, &mesh, progress).await?);
    }
    let group = file.add_group("Water", &nodes)?;
    file.show(group);
    Ok(())
}

/// A river may be narrower than a cell, so it has no place in the map's picture.
async fn add_rivers(file: &mut Gltf, scene: &Scene<'_>, mesh: &WaterMesh, progress: &Progress) -> Result<usize> {
    let (color, opacity) = shade(scene, true, RIVER_DEPTH);
    let across = |_: usize, line: &mut [u8]| {
        line.fill(u8::MAX);
        for (index, pixel) in line.chunks_mut(4).enumerate() {
            pixel[3] = if (1..RIVER_PIXELS - 1).contains(&index) { (255.0 * opacity) as u8 } else { 0 };
        }
    };
    let edges = png::write([RIVER_PIXELS, 1], 4, &across, progress).await?;
    let edges = file.add_texture_without_mipmaps("Rivers_edges", edges);
    let look = file.add("materials", translucent(textured(material("Rivers", WHITE, WATER_ROUGHNESS), edges)));
    let uvs = Vec::from_iter(mesh.vertices.iter().flat_map(|vertex| vertex.uv));
    let foamed = |foam: f32| color.map(|part| part + (FOAM - part) * 0.5 * foam * foam);
    let colors = Vec::from_iter(mesh.vertices.iter().flat_map(|vertex| foamed(vertex.foam)));
    add_water(file, "Rivers", mesh, &[("TEXCOORD_0", 2, &uvs), ("COLOR_0", 3, &colors)], look)
}

/// A PNG of the sea and the lakes over the whole map, which is clear where it is dry.
async fn picture(scene: &Scene<'_>, pixels: Frame, progress: &Progress) -> Result<Vec<u8>> {
    let Scene { terrain, scenery, overview, .. } = *scene;
    let heights = &terrain.heights;
    let stride = color_stride(terrain.frame());
    let unit = (DEPTH_UNIT * terrain.frame().extent() as f32).min(LARGEST_UNIT);
    // The steps grow with depth, as the color changes fastest in the shallows.
    let ramps = [false, true].map(|is_fresh| {
        std::array::from_fn::<_, SHADES, _>(|step| {
            let (color, opacity) = shade(scene, is_fresh, DEEPEST * (step as f32 / SHADES as f32).powi(2));
            let [_, red, green, blue] = Color::of_linear(color).0.to_be_bytes();
            [red, green, blue, if step == 0 { 0 } else { (255.0 * opacity + 0.5) as u8 }]
        })
    });
    let fill = |row: usize, line: &mut [u8]| {
        let grounds = heights.row((row * stride).min(heights.height - 1));
        for (column, pixel) in line.as_chunks_mut().0.iter_mut().enumerate() {
            let lake = overview.levels.at(column as f64 * pixels.cell_size, row as f64 * pixels.cell_size);
            let is_fresh = lake > scenery.sea_level;
            let depth = lake.max(scenery.sea_level) - grounds[(column * stride).min(heights.width - 1)];
            let units = depth.max(0.0) / unit * if is_fresh { MURK } else { 1.0 };
            let step = ((units / DEEPEST).sqrt() * SHADES as f32).ceil() as usize;
            *pixel = ramps[usize::from(is_fresh)][step.min(SHADES - 1)];
        }
    };
    png::write([pixels.width, pixels.height], 4, &fill, progress).await
}

/// The linear color and the opacity of water that is so many units deep.
///
/// Water takes more red than blue from its bed, which one opacity cannot. So the color makes up the difference.
fn shade(scene: &Scene, is_fresh: bool, units: f32) -> ([f32; 3], f32) {
    let [shallows, deeps] = scene.scenery.style.theme.country().water.map(Color);
    let river = Color(Tints::of(scene.scenery).river);
    let fresh = f32::from(is_fresh);
    let shallows = shallows.toward(river, 0.7 * fresh).linear();
    let deeps = deeps.toward(river.scaled(0.55), 0.6 * fresh).linear();
    let brightest = shallows[1].max(shallows[2]).max(f32::EPSILON);
    let clear = shallows.map(|part| libm::expf(-units * (0.22 + 0.9 * (1.0 - part / brightest).max(0.0))));
    let seen = 0.8 * clear[0].min(clear[1]).min(clear[2]);
    let color = [0, 1, 2].map(|part| {
        let body = deeps[part] + (0.45 * shallows[part] - deeps[part]) * libm::expf(-0.33 * units);
        (body * (1.0 - clear[part]) + BED[part] * (0.8 * clear[part] - seen)) / (1.0 - seen)
    });
    (color, 1.0 - seen)
}
