//! Unreal: a height is the Z location plus (value − 32768) / 128 times the Z scale, in centimetres.

use serde_json::json;

use crate::codecs::write::{Axes, Green, GridFormat, TextureMap};
use crate::formats::export::file_writer::FileContent;
use crate::formats::export::layout::Tile;
use crate::formats::export::plan::{ExportPlan, ExportRequest, number, vector};
use crate::formats::export::range::BINARY_REACH;
use crate::formats::export::{ground, meshes, plain, water};

const CENTIMETRES: f64 = 100.0;
/// What all 65536 values span at a Z scale of 1, as each is 1/128.
const UNSCALED_SPAN: f64 = 512.0;
/// The quads along a section that the sizes in the catalog are made of.
const LARGE_SECTION: usize = 127;
const SMALL_SECTION: usize = 63;
/// With more layers, two textures for each would pass the 16 samplers that a material has.
const MANY_LAYERS: usize = 8;

fn add_weights(request: &ExportRequest, plan: &mut ExportPlan) {
    let names = ground::list_materials(request, plan);
    let mut text =
        String::from("To paint it, pick a landscape material first, and give each of its layers a weight file.");
    let mut files = Vec::new();
    for (index, (stem, name)) in request.material_stems().iter().zip(&names).enumerate() {
        let content = FileContent::picture(TextureMap::Splat(index / 4), index % 4, 1);
        let file = plan.add(&format!("weight_{stem}"), "png", content);
        if stem != name {
            text += &format!(" For {name}, it is {file}.");
        }
        files.push(file);
    }
    plan.set("weightFiles", json!(files));
    plan.step(text);
    if names.len() > MANY_LAYERS {
        plan.step(format!(
            "This map has {} materials, and an Unreal material has 16 texture samplers. Set each texture's Sampler Source to Shared: Wrap. Every layer that shows in a component slows all of that component.",
            names.len()
        ));
    }
}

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
        add_weights(request, plan);
        plain::color_and_normal(plan, Green::South);
        ground::add_textures(request, plan);
    }
    if ground::writes_holes(request, plan) {
        let file = ground::add_holes(plan, "visibility");
        plan.step(format!(
            "To open the holes, make the landscape material Masked, with a Landscape Visibility Mask node in its Opacity Mask. Give {file} to the visibility layer that this adds to the list."
        ));
    }
    plan.step("Press Import. Put any water at sea level.").number("Water Z", request.sea() * CENTIMETRES);
    let axes = Axes { origin: [center[0], center[1], 0.0], ..Axes::UNREAL };
    let splines = " Or make Water Body splines from the rivers and lakes in features.json, with Affects Landscape off, as their beds are cut already.";
    meshes::add(request, plan, axes, "Import it and place it in the level.", splines);
    water::add_maps(request, plan, Green::South, &|tile| layout.suffix(tile));
    super::add_features(request, plan, axes);
}
