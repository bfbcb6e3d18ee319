//! What each engine takes, and the numbers that make it show the land at its true size.

mod blender;
pub mod godot;
mod print;
pub mod roblox;
pub mod roblox_key;
mod skylines;
mod unity;
mod unreal;

pub use blender::blender;
pub use godot::godot;
pub use print::{Print, print};
pub use roblox::roblox;
pub use skylines::skylines;
pub use unity::unity;
pub use unreal::unreal;

use super::file_writer::FileContent;
use super::plan::{ExportPlan, ExportRequest};
use crate::codecs::write::Axes;

/// Only a project has roads and markers.
fn add_features(request: &ExportRequest, plan: &mut ExportPlan, axes: Axes) {
    if request.options.maps && request.sea_level.is_some() {
        plan.add_once("features.json", FileContent::Features(axes));
        if request.layout.is_streamed() {
            let file = plan.add("objects", "json", FileContent::Objects(axes));
            plan.step(format!("features.json places the roads, rivers, lakes, pads and markers, in the same coordinates. The objects are in a file for each tile, from {file} in the north-west."));
        } else {
            plan.step(
                "features.json places the objects, roads, rivers, lakes, pads and markers, in the same coordinates.",
            );
        }
    }
}
