//! Unity: a value over 65536 is a share of the terrain's height, and a RAW file's first row lies at z = 0.

use serde_json::json;

use crate::codecs::write::{Axes, Codec, Green, Map};
use crate::formats::export::layout::Tile;
use crate::formats::export::parts::Content;
use crate::formats::export::plain;
use crate::formats::export::range::BINARY_REACH;
use crate::formats::export::recipe::{Order, Recipe, vector};
use crate::materials::MATERIALS;

pub fn unity(order: &Order, recipe: &mut Recipe) {
    let layout = order.layout;
    let [min, max] = order.range;
    let side = (layout.side - 1) as f64 * layout.frame.cell_size;
    let size = [side, (max - min) / BINARY_REACH, side];
    // Terrain Tools reads a tile's place along x and z from the end of its name, and z runs north.
    let place = |Tile { index: [x, y], .. }| [x, layout.counts()[1] - 1 - y];
    let suffix =
        |tile| if layout.is_tiled() { format!("_{}_{}", place(tile)[0], place(tile)[1]) } else { String::new() };
    let position = |tile| vector([place(tile)[0] as f64 * side, min, place(tile)[1] as f64 * side]);
    let file =
        recipe.add_named(&|tile| format!("heightmap{}.raw", suffix(tile)), Content::Values(Codec::R16SouthFirst));
    recipe.set_all(json!({ "resolution": layout.side, "depth": 16, "byteOrder": "Windows", "flipVertically": false, "terrainSize": vector(size) }));
    recipe.set_for_tiles("position", &position);

    let file = if layout.is_tiled() { "a tile's .raw file, once for each tile" } else { &file };
    recipe
        .step(format!(
            "Add a Terrain (GameObject > 3D Object). In its Terrain Settings, press Import Raw and pick {file}."
        ))
        .choice("Depth", "Bit 16")
        .number("Resolution", layout.side as f64)
        .choice("Byte Order", "Windows")
        .choice("Flip Vertically", "off")
        .vector("Terrain Size", size);
    match layout.is_tiled() {
        true => recipe.step("Move each heightmap_X_Z to its X and Z times the tile's side.").number("Tile side", side),
        false => recipe.step("Set the Terrain's position in its Transform."),
    }
    .number("Position Y", min);
    recipe.step("Put any water at sea level.").number("Water Y", order.sea());
    if order.options.maps {
        // Unity's control textures are a power of two across.
        let splat_size = layout.side - 1;
        recipe.set("splatSize", splat_size.into());
        for index in 0..MATERIALS.len() / 4 {
            let content = Content::Picture { map: Map::Weights, first: 4 * index, count: 4, side: Some(splat_size) };
            recipe.add_named(&|tile| format!("splat{index}{}.png", suffix(tile)), content);
        }
        for (stem, map) in [("color", Map::Color), ("normal", Map::Normal(Green::North))] {
            recipe.add_named(&|tile| format!("{stem}{}.png", suffix(tile)), Content::picture(map, 0, 3));
        }
        let layers = plain::splat_layers(recipe);
        recipe
            .step("To paint it, copy the splat maps into Assets. They hold weights and not colors, so set these in their Import Settings.")
            .choice("sRGB (Color Texture)", "off")
            .choice("Alpha Is Transparency", "off")
            .choice("Read/Write", "on")
            .number("Max Size", splat_size as f64)
            .choice("Compression", "None");
        recipe.step(format!(
            "Add a terrain layer for each material, and import the splat maps with the Terrain Tools package. {layers}"
        ));
    }
    let origin = [0.0, layout.padded().far_corner()[1], 0.0];
    super::add_features(order, recipe, Axes { origin, ..Axes::UNITY });
}
