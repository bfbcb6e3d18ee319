//! Godot's Terrain3D: an EXR in metres, as Godot cuts PNG to 8 bits, that fills whole regions from the origin.

use serde_json::json;

use crate::codecs::write::{Axes, Codec, Green, Map};
use crate::formats::export::layout::{Layout, Tile};
use crate::formats::export::parts::Content;
use crate::formats::export::plain;
use crate::formats::export::recipe::{Order, Recipe, number, vector};
use crate::materials::MATERIALS;

/// The regions that fit east or south of the origin.
pub const MOST_REGIONS: usize = 16;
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
struct Scale {
    spacing: f64,
    /// Units for each metre.
    across: f64,
    up: f64,
}

impl Scale {
    fn of(cell_size: f64) -> Self {
        let snap = |value: f64, step: f64| (value / step).round().max(1.0) * step;
        let spacing = snap(cell_size, SPACING_STEP).clamp(SPACINGS[0], SPACINGS[1]);
        let across = spacing / cell_size;
        let up = if (across - 1.0).abs() <= SLIGHT_STRETCH { 1.0 } else { snap(across, SCALE_STEP) };
        Self { spacing, across, up }
    }
}

pub fn godot(order: &Order, recipe: &mut Recipe) {
    let layout = order.layout;
    let Scale { spacing, across, up } = Scale::of(layout.frame.cell_size);
    let region = region_size(layout);
    let water = order.sea() * up;
    recipe.set_all(json!({
        "regionSize": region, "vertexSpacing": number(spacing), "importScale": number(up), "heightOffset": 0,
        "horizontalScale": number(across), "waterY": number(water),
    }));
    recipe.set_for_tiles("importPosition", &|tile| json!({ "x": tile.area.column, "y": tile.area.row }));
    recipe.set_for_tiles("position", &|tile| {
        let [x, z] = tile.first(spacing);
        vector([x, 0.0, z])
    });

    // Terrain3D 1.0 takes a position in metres and later versions in samples. At a spacing of 1 they agree.
    recipe
        .step("With the Terrain3D add-on, open addons/terrain_3d/tools/importer.tscn and select Importer. Leave its Vertex Spacing at 1.")
        .number("Region Size", region as f64);
    let heights = recipe.add("heightmap", "exr", Content::Values(Codec::Exr));
    let name = |tile: Tile| format!("heightmap_{}x{}{}.r16", tile.area.width, tile.area.height, layout.suffix(tile));
    let raw = recipe.add_named(&name, Content::Values(Codec::R16));
    let mut text = format!("Pick {heights} as the height file");
    if order.options.maps {
        let color = recipe.add("color", "png", Content::picture(Map::TintAndRoughness, 0, 4));
        let control = recipe.add("control", "exr", Content::Control);
        text += &format!(", {control} as the control file and {color} as the color file");
    }
    recipe.step(text + ", and press Run Import.").number("Import Scale", up).number("Height Offset", 0.0);
    if layout.is_tiled() {
        recipe
            .step("Import each tile the same way, with the x and y in its name times the tile's side as its Import Position.")
            .number("Tile side", layout.side as f64);
    }
    recipe
        .step("Choose a Destination Directory and press Save to Disk. Give that folder to your scene's Terrain3D as its Data Directory, and set its spacing.")
        .number("Vertex Spacing", spacing);
    recipe.step("Put any water at sea level.").number("Water Y", water);
    if order.options.maps {
        recipe.step(format!(
            "To paint it, add a texture for each of {}, in that order. The color file tints them, so leave it out of the import if yours have their own colors.",
            MATERIALS.join(", ")
        ));
        plain::add_splats(recipe);
        recipe.add("normal", "png", Content::picture(Map::Normal(Green::North), 0, 3));
    }
    super::add_features(order, recipe, Axes { scale: [across, up], ..Axes::GLTF });
    let others = if order.options.maps { " The splat and normal maps are for other tools too." } else { "" };
    let [width, height] = layout.tile_sides();
    recipe
        .step(format!("For a tool that takes RAW, {raw} holds the same heights.{others}"))
        .choice("R16 Size", &format!("{width}×{height}"))
        .number("R16 Range X", order.range[0])
        .number("R16 Range Y", order.range[1]);

    if let Some(size) = order.options.size.filter(|&size| size != layout.side) {
        recipe.notes.push(format!("Terrain3D takes whole regions, so the size is {} and not {size}.", layout.side));
    }
    if up != 1.0 {
        recipe.notes.push(format!(
            "Terrain3D takes a vertex spacing from {} to {} in steps of {SPACING_STEP}, so the whole world is {} times its true size.",
            SPACINGS[0],
            SPACINGS[1],
            number(up)
        ));
    }
}
