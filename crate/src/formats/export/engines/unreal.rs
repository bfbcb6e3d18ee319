//! Unreal: a height is the Z location plus (value − 32768) / 128 times the Z scale, in centimetres.

use serde_json::json;

use crate::codecs::write::{Axes, Green, GridFormat, TextureMap};
use crate::formats::export::file_writer::FileContent;
use crate::formats::export::layout::Tile;
use crate::formats::export::plain;
use crate::formats::export::plan::{ExportPlan, ExportRequest, number, vector};
use crate::formats::export::range::BINARY_REACH;

const CENTIMETRES: f64 = 100.0;
/// What all 65536 values span at a Z scale of 1, as each is 1/128.
const UNSCALED_SPAN: f64 = 512.0;
/// The quads along a section that the sizes in the catalog are made of.
const LARGE_SECTION: usize = 127;
const SMALL_SECTION: usize = 63;

pub fn unreal(request: &ExportRequest, plan: &mut ExportPlan) {
    let layout = request.layout;
    let [min, max] = request.range;
    let span = (max - min) / BINARY_REACH;
    let cell_size = layout.frame.cell_size;
    let scale = [cell_size, cell_size, span / UNSCALED_SPAN].map(|metres| metres * CENTIMETRES);
    // The New Landscape panel takes a landscape's middle, so the whole map is centered on the origin.
    let center = layout.padded().far_corner().map(|metres| metres / 2.0);
    let location = |tile: Tile| {
        let [x, y] = tile.middle(cell_size);
        [x - center[0], y - center[1], min + span / 2.0].map(|metres| metres * CENTIMETRES)
    };
    let quads = if (layout.side - 1).is_multiple_of(LARGE_SECTION) { LARGE_SECTION } else { SMALL_SECTION };
    let components = (layout.side - 1) / (2 * quads);
    let file = plan.add("heightmap", "png", FileContent::Values(GridFormat::Png16));
    plan.set_all(json!({
        "scale": vector(scale), "sectionSize": quads, "sectionsPerComponent": 4, "components": components,
        "waterZ": number(request.sea() * CENTIMETRES),
    }));
    plan.set_for_tiles("location", &|tile| vector(location(tile)));

    let first = layout.tiles().next().map(location).unwrap_or_default();
    plan.step(format!(
        "In Landscape mode, choose Manage > New > Import from File, and pick {file}. Leave Flip Y Axis off."
    ))
    .vector("Location", first)
    .vector("Scale", scale)
    .choice("Section Size", &format!("{quads}×{quads} Quads"))
    .choice("Sections Per Component", "2×2 Sections")
    .choice("Number of Components", &format!("{components}×{components}"));
    if layout.is_tiled() {
        plan.step("Answer No to using a tiled image, which would double the borders that tiles share. Import each tile the same way, adding the tile's side to Location X for each x in its name, and to Location Y for each y.")
            .number("Tile side", (layout.side - 1) as f64 * scale[0]);
    }
    if request.options.maps {
        for (index, material) in plan.materials.clone().iter().enumerate() {
            plan.add(&format!("weight_{material}"), "png", FileContent::picture(TextureMap::Weights, index, 1));
        }
        plain::textures(plan, Green::South);
        plan.set("materials", json!(plan.materials));
        plan.step("To paint it, pick a landscape material first, and give each of its layers a weight file.");
    }
    plan.step("Press Import. Put any water at sea level.").number("Water Z", request.sea() * CENTIMETRES);
    super::add_features(request, plan, Axes { origin: [center[0], center[1], 0.0], ..Axes::UNREAL });
}
