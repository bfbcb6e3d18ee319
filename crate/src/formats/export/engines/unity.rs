//! Unity: a value over 65536 is a share of the terrain's height, and a RAW file's first row lies at z = 0.

use serde_json::json;

use crate::codecs::write::{Axes, Green, GridFormat, TextureMap};
use crate::formats::export::file_writer::FileContent;
use crate::formats::export::layout::Tile;
use crate::formats::export::plan::{ExportPlan, ExportRequest, vector};
use crate::formats::export::range::BINARY_REACH;
use crate::formats::export::{ground, meshes, water};

/// The most terrain layers that the High Definition Render Pipeline draws.
const HDRP_LAYERS: usize = 8;
/// Unity has no command that imports holes.
const HOLES_SCRIPT: &str = "ImportHoles.cs";

pub fn unity(request: &ExportRequest, plan: &mut ExportPlan) {
    let layout = request.layout;
    let [min, max] = request.range;
    let side = (layout.side - 1) as f64 * layout.frame.cell_size;
    let size = [side, (max - min) / BINARY_REACH, side];
    // Terrain Tools reads a tile's place along x and z from the end of its name, and z runs north.
    let place = |Tile { index: [x, y], .. }| [x, layout.counts()[1] - 1 - y];
    let suffix =
        |tile| if layout.is_tiled() { format!("_{}_{}", place(tile)[0], place(tile)[1]) } else { String::new() };
    let position = |tile| vector([place(tile)[0] as f64 * side, min, place(tile)[1] as f64 * side]);
    let file = plan
        .add_named(&|tile| format!("heightmap{}.raw", suffix(tile)), FileContent::Values(GridFormat::R16SouthFirst));
    plan.set_all(json!({ "resolution": layout.side, "depth": 16, "byteOrder": "Windows", "flipVertically": false, "terrainSize": vector(size) }));
    plan.set_for_tiles("position", &position);

    let file = if layout.is_tiled() { "a tile's .raw file, once for each tile" } else { &file };
    plan.step(format!(
        "Add a Terrain (GameObject > 3D Object). In its Terrain Settings, press Import Raw and pick {file}."
    ))
    .choice("Depth", "Bit 16")
    .number("Resolution", layout.side as f64)
    .choice("Byte Order", "Windows")
    .choice("Flip Vertically", "off")
    .vector("Terrain Size", size);
    let placing = match layout.is_tiled() {
        true => plan.step("Move each heightmap_X_Z to its X and Z times the tile's side.").number("Tile side", side),
        false => plan.step("Set the Terrain's position in its Transform."),
    };
    placing.number("Position Y", min);
    plan.step("Put any water at sea level.").number("Water Y", request.sea());
    if request.options.maps {
        // Unity's control textures are a power of two across.
        let splat_size = layout.side - 1;
        plan.set("splatSize", splat_size.into());
        for index in 0..request.splat_count() {
            let content =
                FileContent::Picture { map: TextureMap::Splat(index), first: 0, count: 4, side: Some(splat_size) };
            plan.add_named(&|tile| format!("splat{index}{}.png", suffix(tile)), content);
        }
        for (stem, map) in [("color", TextureMap::Color), ("normal", TextureMap::Normal(Green::North))] {
            plan.add_named(&|tile| format!("{stem}{}.png", suffix(tile)), FileContent::picture(map, 0, 3));
        }
        let layers = ground::splat_layers(request, plan);
        plan.step("To paint it, copy the splat maps into Assets. They hold weights and not colors, so set these in their Import Settings.")
            .choice("sRGB (Color Texture)", "off")
            .choice("Alpha Is Transparency", "off")
            .choice("Read/Write", "on")
            .number("Max Size", splat_size as f64)
            .choice("Compression", "None");
        plan.step(format!(
            "Add a terrain layer for each material, and import the splat maps with the Terrain Tools package. {layers}"
        ));
        ground::add_textures(request, plan);
        if request.materials.len() > HDRP_LAYERS {
            plan.notes.push(format!(
                "This map has {} materials. Unity's HDRP draws only {HDRP_LAYERS} terrain layers, and its other pipelines draw the terrain once more for every four.",
                request.materials.len()
            ));
        }
    }
    if ground::writes_holes(request, plan) {
        let file = plan.add_named(&|tile| format!("holes{}.png", suffix(tile)), FileContent::SolidCells);
        let file = if layout.is_tiled() { "that tile's holes file" } else { &file };
        plan.add_once(HOLES_SCRIPT, FileContent::Text(include_str!("ImportHoles.cs")));
        plan.step(format!(
            "To open the holes, copy {HOLES_SCRIPT} into Assets/Editor. Choose Import Holes in the Terrain component's ⋮ menu, and pick {file}. In URP or HDRP, turn terrain holes on in the pipeline's asset."
        ));
    }
    let origin = [0.0, layout.padded().far_corner()[1], 0.0];
    let axes = Axes { origin, ..Axes::UNITY };
    meshes::add(
        request,
        plan,
        axes,
        "Import it with the glTFast package, add it to the scene, and set its Transform.",
        "",
    );
    water::add_maps(request, plan, Green::North, &suffix);
    super::add_features(request, plan, axes);
}
