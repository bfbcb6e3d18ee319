//! The plans of the formats that belong to no engine, and the maps that engines share with them.

use serde_json::json;

use super::file_writer::{FileContent, MeshFormat};
use super::plan::{ExportPlan, ExportRequest};
use crate::codecs::write::{Axes, Green, GridFormat, TextureMap, obj};

pub fn heights(request: &ExportRequest, plan: &mut ExportPlan, grid_format: GridFormat) {
    let layout = request.layout;
    let extension = match grid_format {
        GridFormat::Png16 | GridFormat::Png8 | GridFormat::Packed => "png",
        GridFormat::R16 | GridFormat::R16SouthFirst => "r16",
        GridFormat::R32 => "r32",
        GridFormat::Exr | GridFormat::ExrFractions => "exr",
        GridFormat::Tiff => "tif",
        GridFormat::Ascii => "asc",
    };
    let name = |tile: super::layout::Tile| {
        // A file with no header carries its size in its name.
        let size = extension.starts_with('r').then(|| format!("_{}x{}", tile.area.width, tile.area.height));
        format!("heightmap{}{}.{extension}", size.unwrap_or_default(), layout.suffix(tile))
    };
    plan.add_named(&name, FileContent::Values(grid_format));
    let [min, max] = request.range;
    let step = plan.step(format!("{}.", request.format.help)).number("Metres between samples", layout.frame.cell_size);
    if request.format.options.contains(&"min") {
        step.number("Lowest value, in metres", min)
            .number("Highest value, in metres", max)
            .number("Height range, in metres", max - min);
    }
    if request.sea_level.is_some() {
        step.number("Sea level, in metres", request.sea());
    }
    if grid_format == GridFormat::Png8 {
        plan.notes.push("256 levels show as terraces on gentle slopes. Use 16 bits wherever they are accepted.".into());
    }
}

pub fn measure(request: &ExportRequest, plan: &mut ExportPlan) {
    plan.add(request.format.name, "png", FileContent::Values(GridFormat::Png16));
    plan.step(format!("{}, as 16-bit grey.", request.format.help))
        .number("Black", request.range[0])
        .number("White", request.range[1]);
}

pub fn mesh(request: &ExportRequest, plan: &mut ExportPlan, mesh_format: MeshFormat) {
    plan.add_once(&format!("terrain.{}", request.format.name), FileContent::Mesh(mesh_format));
    if mesh_format == MeshFormat::Obj && request.options.maps {
        plan.add_once(obj::MATERIAL_FILE, FileContent::Material);
        plan.add_once(obj::COLOR_FILE, FileContent::Texture);
    }
    let step = plan.step(format!("{}.", request.format.help));
    if request.sea_level.is_some() {
        step.number("Sea level, in metres", request.sea());
    }
}

fn picture(plan: &mut ExportPlan, stem: &str, map: TextureMap) {
    plan.add(stem, "png", FileContent::picture(map, 0, 3));
}

pub fn color(_: &ExportRequest, plan: &mut ExportPlan) {
    picture(plan, "color", TextureMap::Color);
}

pub fn relief(_: &ExportRequest, plan: &mut ExportPlan) {
    picture(plan, "relief", TextureMap::Relief);
}

pub fn normal(request: &ExportRequest, plan: &mut ExportPlan) {
    picture(plan, "normal", TextureMap::Normal(request.options.green));
}

/// The materials of each splat picture, by channel.
pub fn splat_layers(plan: &mut ExportPlan) -> String {
    plan.set("materials", json!(plan.materials));
    let pictures =
        plan.materials.chunks(4).enumerate().map(|(index, names)| format!("splat{index} holds {}", names.join(", ")));
    format!("In red, green, blue and alpha, {}.", pictures.collect::<Vec<_>>().join("; "))
}

pub fn add_splats(plan: &mut ExportPlan) {
    plan.set("materials", json!(plan.materials));
    for index in 0..plan.materials.len().div_ceil(4) {
        plan.add(&format!("splat{index}"), "png", FileContent::picture(TextureMap::Weights, 4 * index, 4));
    }
}

pub fn splat(_: &ExportRequest, plan: &mut ExportPlan) {
    add_splats(plan);
    let layers = splat_layers(plan);
    plan.step(layers);
}

pub fn features(_: &ExportRequest, plan: &mut ExportPlan) {
    plan.add_once("features.json", FileContent::Features(Axes::GLTF));
}

/// The color and normal maps.
pub fn textures(plan: &mut ExportPlan, green: Green) {
    picture(plan, "color", TextureMap::Color);
    picture(plan, "normal", TextureMap::Normal(green));
}
