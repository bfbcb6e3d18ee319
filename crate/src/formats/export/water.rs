//! What the engines' plans share of a map's rivers and lakes.

use super::file_writer::FileContent;
use super::plan::{ExportPlan, ExportRequest};
use crate::codecs::write::{Axes, Green, TextureMap};

/// Whether the plan should have them.
pub fn is_wanted(request: &ExportRequest) -> bool {
    request.has_water && request.options.maps
}

/// `text` says how to import water.glb, whose origin then belongs at the map's corner in `axes`.
pub fn add_mesh(request: &ExportRequest, plan: &mut ExportPlan, axes: Axes, text: &str) {
    if !is_wanted(request) {
        return;
    }
    plan.add_once("water.glb", FileContent::WaterMesh { has_sea: false });
    let step = plan.step(format!("water.glb holds the surfaces of the rivers and lakes. {text}"));
    step.vector("Water mesh position", axes.place(0.0, 0.0, 0.0));
    if axes.runs_north && !axes.is_z_up {
        step.number("Water mesh rotation Y", 180.0);
    }
    // Importers convert units themselves.
    if axes.unit == Axes::GLTF.unit && axes.scale != [1.0; 2] {
        step.vector("Water mesh scale", [axes.scale[0], axes.scale[1], axes.scale[0]]);
    }
}

/// `suffix` names a tile, as it does for the engine's other maps.
pub fn add_maps(
    request: &ExportRequest,
    plan: &mut ExportPlan,
    green: Green,
    suffix: &dyn Fn(super::layout::Tile) -> String,
) {
    if !is_wanted(request) {
        return;
    }
    let depth = plan.add_named(&|tile| format!("water_depth{}.exr", suffix(tile)), FileContent::WaterDepth);
    let content = FileContent::picture(TextureMap::Current(green), 0, 3);
    let flow = plan.add_named(&|tile| format!("flow_direction{}.png", suffix(tile)), content);
    plan.step(format!(
        "For a water material, {depth} has its depth in metres, and {flow} its current, with red and green as in the normal map. Both cover the ground as the color map does, and neither is sRGB."
    ));
}
