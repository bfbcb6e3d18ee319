//! The meshes of water and of roads that come with an engine's heights.

use super::file_writer::FileContent;
use super::plan::{ExportPlan, ExportRequest};
use super::water;
use crate::codecs::write::Axes;

/// `import` says how the engine takes a GLB, and `of_water` what else it can do with rivers and lakes.
pub fn add(request: &ExportRequest, plan: &mut ExportPlan, axes: Axes, import: &str, of_water: &str) {
    if water::is_wanted(request) {
        plan.add_once("water.glb", FileContent::WaterMesh { has_sea: false });
        place(plan, "Water", axes, format!("water.glb holds the surfaces of the rivers and lakes. {import}{of_water}"));
    }
    if request.has_roads && request.options.maps {
        plan.add_once("roads.glb", FileContent::RoadMesh);
        place(plan, "Road", axes, format!("roads.glb holds the roads, with their bridges and tunnels. {import}"));
    }
}

/// A mesh's origin belongs at the map's corner in `axes`.
fn place(plan: &mut ExportPlan, title: &str, axes: Axes, text: String) {
    let step = plan.step(text);
    step.vector(&format!("{title} mesh position"), axes.place(0.0, 0.0, 0.0));
    if axes.runs_north && !axes.is_z_up {
        step.number(&format!("{title} mesh rotation Y"), 180.0);
    }
    // Importers convert units themselves.
    if axes.unit == Axes::GLTF.unit && axes.scale != [1.0; 2] {
        step.vector(&format!("{title} mesh scale"), [axes.scale[0], axes.scale[1], axes.scale[0]]);
    }
}
