//! The plan of a scene: one GLB of all that the studio shows.

use super::file_writer::FileContent;
use super::plan::{ExportPlan, ExportRequest};
use crate::codecs::mesh::Seams;

/// Chunks along the longer side, unless the caller chooses: few, but none of more cells than this.
const FEWEST_CHUNKS: usize = 4;
const WIDEST_CHUNK: usize = 512;

pub fn seams(request: &ExportRequest) -> Seams {
    let frame = request.layout.frame;
    let usual = (frame.size() - 1).div_ceil(WIDEST_CHUNK).max(FEWEST_CHUNKS);
    Seams::new(frame.whole(), request.options.chunks.unwrap_or(usual))
}

pub fn scene(request: &ExportRequest, plan: &mut ExportPlan) {
    plan.add_once("scene.glb", FileContent::Scene);
    plan.set("chunks", seams(request).counts().into());
    plan.step("Import scene.glb, which holds the ground, water, roads, objects and markers. It is in metres with Y up, and the map's north-west corner lies at the origin.");
    plan.step("It has no light and no camera. To see all of it, let your camera reach this far.")
        .number("Far clip, in metres", super::engines::clip_end(request.layout.frame));
    plan.step(match request.options.instancing {
        true => {
            "Its objects are instances. For an importer that has none, such as that of Godot 4.5, export it with Instancing off."
        }
        false => "Each object is a node of its own. If the import is slow, export it with a lower number in Most objects.",
    });
}
