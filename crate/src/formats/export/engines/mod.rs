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
use crate::field::Frame;

/// A view reaches this many times the extent, and never less far than Blender's own default.
const CLIP_EXTENTS: f64 = 4.0;
const USUAL_CLIP_END: f64 = 1000.0;

/// How far a camera must see to show the whole map.
pub fn clip_end(frame: Frame) -> f64 {
    (CLIP_EXTENTS * frame.extent()).ceil().max(USUAL_CLIP_END)
}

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
