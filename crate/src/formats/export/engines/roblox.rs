//! Roblox: a pixel is a voxel of 4 studs, black is the bottom of the region, and white is its top.

use serde_json::json;

use super::roblox_key::counterpart;
use crate::codecs::write::{Axes, GridFormat};
use crate::formats::export::file_writer::FileContent;
use crate::formats::export::ground;
use crate::formats::export::layout::{Layout, Tile};
use crate::formats::export::plan::{ExportPlan, ExportRequest, number, vector};
use crate::formats::export::range::is_on_grid;
use crate::{Error, Result};

const VOXEL: f64 = 4.0;
/// The volume that one import can fill: as much as 16384 × 16384 × 1024 studs.
const MOST_VOXELS: f64 = 4096.0 * 4096.0 * 256.0;
const MOST_TILES: usize = 32;

/// The layout, cut into more tiles if its regions would be too large for Roblox.
pub fn importable(layout: Layout, [min, max]: [f64; 2]) -> Result<Layout> {
    // Roblox widens a region to whole voxels.
    let layers = (max / layout.frame.cell_size).ceil() - (min / layout.frame.cell_size).floor();
    let fits = |layout: &Layout| {
        let [width, height] = layout.tile_sides();
        (width * height) as f64 * layers <= MOST_VOXELS
    };
    let [across, down] = layout.counts();
    let smaller = (across.max(down) + 1..=MOST_TILES).map(|tiles| layout.cut_into(tiles));
    let too_tall =
        || Error::Refused(format!("the heights span {layers} voxels at this size, which is too many for Roblox"));
    std::iter::once(layout).chain(smaller).find(fits).ok_or_else(too_tall)
}

fn describe_colormap(request: &ExportRequest, plan: &mut ExportPlan) {
    let names = ground::list_materials(request, plan);
    let counterparts = Vec::from_iter(request.materials.iter().map(|material| counterpart(material).0));
    let pairs = Vec::from_iter(names.iter().zip(&counterparts).map(|(name, theirs)| format!("{name} is {theirs}")));
    plan.set("robloxMaterials", json!(counterparts));
    plan.step(format!(
        "In the colormap, {}. To choose another of Roblox's materials, name yours after it.",
        pairs.join(", ")
    ));
}

pub fn roblox(request: &ExportRequest, plan: &mut ExportPlan) {
    let layout = request.layout;
    let [min, max] = request.range;
    let cell_size = layout.frame.cell_size;
    let studs = VOXEL / cell_size;
    // The map is centered as nearly as it can be with its edges on the voxel grid.
    let center = [layout.frame.width, layout.frame.height].map(|samples| ((samples / 2) as f64 - 0.5) * cell_size);
    let size = |tile: Tile| [VOXEL * tile.area.width as f64, (max - min) * studs, VOXEL * tile.area.height as f64];
    let position = |tile: Tile| {
        let [x, y] = tile.middle(cell_size);
        // Rounding clears what is left where two large numbers cancel.
        let across = |metres: f64| (metres * studs).round();
        [across(x - center[0]), (min + max) / 2.0 * studs, across(y - center[1])]
    };
    let file = plan.add("heightmap", "png", FileContent::Values(GridFormat::Png16));
    plan.set_all(json!({ "studsPerMeter": number(studs), "waterY": number(request.sea() * studs) }));
    plan.set_for_tiles("size", &|tile| vector(size(tile)));
    plan.set_for_tiles("position", &|tile| vector(position(tile)));

    let mut text = format!("In the Terrain Editor's Create tab, choose Import, and pick {file} as the heightmap");
    if request.options.maps {
        let colormap = plan.add("colormap", "png", FileContent::ColorKey);
        text += &format!(" and {colormap} as the colormap");
    }
    plan.step(text + ".");
    if let Some(tile) = layout.tiles().next() {
        plan.step("Set the region, and press Generate.").vector("Size", size(tile)).vector("Position", position(tile));
    }
    if layout.is_tiled() {
        plan.step("Import the other tiles the same way. settings.json has each one's size and position.");
    }
    plan.step("For water, use the Edit tab's Sea Level tool, with the top of its region here.")
        .number("Water Y", request.sea() * studs);
    if request.options.maps {
        describe_colormap(request, plan);
        ground::add_textures(request, plan);
    }
    if ground::writes_holes(request, plan) {
        plan.step("The holes are Air in the colormap, so each is a shaft through all the ground.");
    }
    plan.notes.push(format!("A metre becomes {studs:.3} studs. A larger size makes a larger world."));
    let [across, down] = layout.counts();
    if across.max(down) > layout.asked_tiles {
        plan.notes.push(format!(
            "One import can fill as much as 16384 × 16384 × 1024 studs, so the map is cut into {across} × {down} tiles."
        ));
    }
    if !is_on_grid(min, cell_size) || !is_on_grid(max, cell_size) {
        plan.notes.push(
            "This height range does not end on whole voxels, so Roblox may move the ground by up to 4 studs.".into(),
        );
    }
    let origin = [center[0], center[1], 0.0];
    super::add_features(request, plan, Axes { unit: "stud", origin, scale: [studs; 2], ..Axes::GLTF });
}
