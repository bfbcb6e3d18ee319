//! The plans of the formats that belong to no engine, and the maps that engines share with them.

use super::file_writer::{FileContent, MeshFormat};
use super::ground;
use super::plan::{ExportPlan, ExportRequest};
use crate::codecs::write::{Axes, Green, GridFormat, TextureMap, obj};
use crate::operations::water::FASTEST;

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
    let system = request.metadata.earthly_system();
    if let Some(system) = system.filter(|_| grid_format == GridFormat::Ascii) {
        if system.text().is_some() {
            plan.add("heightmap", "prj", FileContent::Projection);
        } else {
            plan.notes
                .push(format!("Its coordinates are in {}, which only a GeoTIFF of it would say.", system.title()));
        }
    }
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
    ground::note_lost_holes(request, plan, "A heightmap cannot hold them, but the Holes format has them as a picture.");
    if grid_format == GridFormat::Png8 {
        plan.notes.push("256 levels show as terraces on gentle slopes. Use 16 bits wherever they are accepted.".into());
    }
}

pub fn measure(request: &ExportRequest, plan: &mut ExportPlan) {
    plan.add(request.format.name, "png", FileContent::Values(GridFormat::Png16));
    plan.step(format!("{}, as 16-bit grey.", request.format.help))
        .number("Black", request.range[0])
        .number("White", request.range[1]);
    if request.options.lacks_mask(request.format) {
        plan.notes.push("No mask was chosen, so the picture is all white.".into());
    }
}

pub fn mesh(request: &ExportRequest, plan: &mut ExportPlan, mesh_format: MeshFormat) {
    plan.add_once(&format!("terrain.{}", request.format.name), FileContent::Mesh(mesh_format));
    if mesh_format == MeshFormat::Obj && request.options.maps {
        plan.add_once(obj::MATERIAL_FILE, FileContent::ObjMaterial);
        plan.add_once(obj::COLOR_FILE, FileContent::MeshColors);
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

pub fn current(request: &ExportRequest, plan: &mut ExportPlan) {
    picture(plan, "flowDirection", TextureMap::Current(request.options.green));
    plan.step(format!("{}. Red and green are 128 in still water.", request.format.help))
        .number("Full scale, in metres a second", FASTEST.into());
}

pub fn water(request: &ExportRequest, plan: &mut ExportPlan) {
    plan.add_once("water.glb", FileContent::WaterMesh { has_sea: true });
    plan.step(format!("{}, in the coordinates of the GLB format. V runs down each river.", request.format.help));
}

pub fn roads(request: &ExportRequest, plan: &mut ExportPlan) {
    plan.add_once("roads.glb", FileContent::RoadMesh);
    plan.step(format!("{}, in the coordinates of the GLB format. V runs along each road.", request.format.help));
}

pub fn features(_: &ExportRequest, plan: &mut ExportPlan) {
    plan.add_once("features.json", FileContent::Features(Axes::GLTF));
}

pub fn geojson(request: &ExportRequest, plan: &mut ExportPlan) {
    plan.add_once("features.geojson", FileContent::GeoJson);
    let system = request.metadata.earthly_system();
    plan.step(match system {
        Some(system) if system.definition().conversion().is_some() => {
            "Each position is a longitude, a latitude and a height in metres.".into()
        }
        Some(system) => format!(
            "Positions are in {}, as the map's GeoTIFF is. QGIS and GDAL read that, but web maps do not.",
            system.title()
        ),
        None => "This map lies nowhere on Earth, so positions are on the local grid of its GeoTIFF.".into(),
    });
}

/// The color and normal maps.
pub fn color_and_normal(plan: &mut ExportPlan, green: Green) {
    picture(plan, "color", TextureMap::Color);
    picture(plan, "normal", TextureMap::Normal(green));
}
