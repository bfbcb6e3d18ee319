//! Godot's Terrain3D: an EXR in metres, as Godot cuts PNG to 8 bits, that fills whole regions from the origin.

use serde_json::json;

use crate::codecs::write::{Axes, Green, GridFormat, TextureMap};
use crate::formats::export::file_writer::FileContent;
use crate::formats::export::layout::{Layout, Tile};
use crate::formats::export::plan::{ExportPlan, ExportRequest, number, vector};
use crate::formats::export::{ground, meshes, water};

/// The regions that fit east or south of the origin.
pub const MOST_REGIONS: usize = 16;
/// Along that many of the largest regions.
pub const MOST_SAMPLES: usize = MOST_REGIONS * 2048;
const SMALLEST_REGION: usize = 64;
const USUAL_REGION: usize = 256;
/// The least and the greatest vertex spacing, in metres.
const SPACINGS: [f64; 2] = [0.25, 100.0];
/// The inspector of Terrain3D 1.0 rounds the vertex spacing to this, and the import scale to the next.
const SPACING_STEP: f64 = 0.05;
const SCALE_STEP: f64 = 0.001;
/// A map that is stretched by no more than this share keeps its heights in true metres.
const SLIGHT_STRETCH: f64 = 0.01;

/// The smallest region size at which a map of this many samples fits.
pub fn least_region(samples: usize) -> usize {
    samples.div_ceil(MOST_REGIONS).next_power_of_two().max(SMALLEST_REGION)
}

/// Of the sizes that divide every tile, the nearest to Terrain3D's own.
fn region_size(layout: Layout) -> usize {
    let whole = layout.padded();
    let largest = 1 << (layout.side | whole.width | whole.height).trailing_zeros();
    USUAL_REGION.min(largest).max(least_region(whole.size()))
}

/// The nearest to the map's true size that can be typed in.
struct WorldScale {
    spacing: f64,
    /// Units for each metre.
    across: f64,
    up: f64,
}

impl WorldScale {
    fn of(cell_size: f64) -> Self {
        let snap = |value: f64, step: f64| (value / step).round().max(1.0) * step;
        let spacing = snap(cell_size, SPACING_STEP).clamp(SPACINGS[0], SPACINGS[1]);
        let across = spacing / cell_size;
        let up = if (across - 1.0).abs() <= SLIGHT_STRETCH { 1.0 } else { snap(across, SCALE_STEP) };
        Self { spacing, across, up }
    }
}

pub fn godot(request: &ExportRequest, plan: &mut ExportPlan) {
    let layout = request.layout;
    let WorldScale { spacing, across, up } = WorldScale::of(layout.frame.cell_size);
    let region = region_size(layout);
    let water = request.sea() * up;
    plan.set_all(json!({
        "regionSize": region, "vertexSpacing": number(spacing), "importScale": number(up), "heightOffset": 0,
        "horizontalScale": number(across), "waterY": number(water),
    }));
    plan.set_for_tiles("importPosition", &|tile| json!({ "x": tile.area.column, "y": tile.area.row }));
    plan.set_for_tiles("position", &|tile| {
        let [x, z] = tile.first(spacing);
        vector([x, 0.0, z])
    });

    // Terrain3D 1.0 takes a position in metres and later versions in samples. At a spacing of 1 they agree.
    plan.step("With the Terrain3D add-on, open addons/terrain_3d/tools/importer.tscn and select Importer. Leave its Vertex Spacing at 1.")
        .number("Region Size", region as f64);
    let heights = plan.add("heightmap", "exr", FileContent::Values(GridFormat::Exr));
    let name = |tile: Tile| format!("heightmap_{}x{}{}.r16", tile.area.width, tile.area.height, layout.suffix(tile));
    let raw = plan.add_named(&name, FileContent::Values(GridFormat::R16));
    let mut text = format!("Pick {heights} as the height file");
    if request.options.maps {
        let color = plan.add("color", "png", FileContent::picture(TextureMap::TintAndRoughness, 0, 4));
        let control = plan.add("control", "exr", FileContent::Control);
        text += &format!(", {control} as the control file and {color} as the color file");
    }
    plan.step(text + ", and press Run Import.").number("Import Scale", up).number("Height Offset", 0.0);
    if layout.is_tiled() {
        plan.step(
            "Import each tile the same way, with the x and y in its name times the tile's side as its Import Position.",
        )
        .number("Tile side", layout.side as f64);
    }
    plan.step("Choose a Destination Directory and press Save to Disk. Give that folder to your scene's Terrain3D as its Data Directory, and set its spacing.")
        .number("Vertex Spacing", spacing);
    plan.step("Put any water at sea level.").number("Water Y", water);
    if ground::writes_holes(request, plan) {
        plan.step("The control file also opens the holes.");
    }
    if request.options.maps {
        let names = ground::list_materials(request, plan);
        plan.step(format!(
            "To paint it, add a texture for each of {}, in that order. The color file tints them, so leave it out of the import if yours have their own colors.",
            names.join(", ")
        ));
        ground::add_splats(request, plan);
        plan.add("normal", "png", FileContent::picture(TextureMap::Normal(Green::North), 0, 3));
        ground::add_textures(request, plan);
    }
    let axes = Axes { scale: [across, up], ..Axes::GLTF };
    meshes::add(request, plan, axes, "Copy it into the project, and drag it into the scene.", "");
    water::add_maps(request, plan, Green::North, &|tile| layout.suffix(tile));
    super::add_features(request, plan, axes);
    let others = if request.options.maps { " The splat and normal maps are for other tools too." } else { "" };
    let [width, height] = layout.tile_sides();
    plan.step(format!("For a tool that takes RAW, {raw} holds the same heights.{others}"))
        .choice("R16 Size", &format!("{width}×{height}"))
        .number("R16 Range X", request.range[0])
        .number("R16 Range Y", request.range[1]);

    if let Some(size) = request.options.size.filter(|&size| size != layout.side) {
        plan.notes.push(format!("Terrain3D takes whole regions, so the size is {} and not {size}.", layout.side));
    }
    if up != 1.0 {
        plan.notes.push(format!(
            "Terrain3D takes a vertex spacing from {} to {} in steps of {SPACING_STEP}, so the whole world is {} times its true size.",
            SPACINGS[0],
            SPACINGS[1],
            number(up)
        ));
    }
}
