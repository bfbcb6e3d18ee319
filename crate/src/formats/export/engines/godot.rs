//! Godot: it cuts PNG to 8 bits, so heights go as an EXR in metres, and as R16 with its range.

use serde_json::json;

use crate::codecs::write::{Axes, Codec, Green};
use crate::formats::export::layout::Tile;
use crate::formats::export::parts::Content;
use crate::formats::export::plain;
use crate::formats::export::recipe::{Order, Recipe, number, vector};

pub fn godot(order: &Order, recipe: &mut Recipe) {
    let (layout, [min, max]) = (order.layout, order.range);
    let (cell_size, [width, height]) = (layout.frame.cell_size, layout.tile_sides());
    let exr = recipe.add("heightmap", "exr", Content::Values(Codec::Exr));
    let name = |tile: Tile| format!("heightmap_{}x{}{}.r16", tile.area.width, tile.area.height, layout.suffix(tile));
    let raw = recipe.add_named(&name, Content::Values(Codec::R16));
    recipe.set_all(json!({ "vertexSpacing": number(cell_size), "importScale": 1, "heightOffset": 0 }));
    recipe.set_for_tiles("position", &|tile| vector([tile.first(cell_size)[0], 0.0, tile.first(cell_size)[1]]));

    recipe
        .step("With the Terrain3D add-on, open addons/terrain_3d/tools/importer.tscn and select Importer. Set its spacing first.")
        .number("Vertex Spacing", cell_size);
    let color = if order.options.maps { " and the color map as the color file" } else { "" };
    recipe
        .step(format!(
            "Pick {exr} as the height file{color}, then Run Import and save the data. The heights are in metres."
        ))
        .number("Import Scale", 1.0)
        .number("Height Offset", 0.0);
    if layout.is_tiled() {
        let side = (layout.side - 1) as f64 * cell_size;
        recipe
            .step("Import each tile at the x and y in its name times the tile's side, as X and Z.")
            .number("Tile side", side);
    }
    recipe
        .step(format!("For a tool that takes RAW, {raw} holds the same heights."))
        .choice("R16 Size", &format!("{width}×{height}"))
        .number("R16 Range X", min)
        .number("R16 Range Y", max);
    recipe.step("Put any water at sea level.").number("Water Y", order.sea());
    if order.options.maps {
        plain::textures(recipe, Green::North);
        plain::splat(order, recipe);
    }
    super::add_features(order, recipe, Axes::GLTF);
}
