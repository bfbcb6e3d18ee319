//! What the engines' plans share of a map's rivers and lakes.

use super::file_writer::FileContent;
use super::plan::{ExportPlan, ExportRequest};
use crate::codecs::write::{Green, TextureMap};

/// Whether the plan should have them.
pub fn is_wanted(request: &ExportRequest) -> bool {
    request.has_water && request.options.maps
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
