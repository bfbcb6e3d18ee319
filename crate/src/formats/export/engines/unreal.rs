//! Unreal: a height is the Z location plus (value − 32768) / 128 times the Z scale, in centimetres.

use serde_json::json;

use crate::codecs::write::{Axes, Codec, Green, Map};
use crate::formats::export::layout::Tile;
use crate::formats::export::parts::Content;
use crate::formats::export::plain;
use crate::formats::export::range::BINARY_REACH;
use crate::formats::export::recipe::{Order, Recipe, number, vector};
use crate::materials::MATERIALS;

const CENTIMETRES: f64 = 100.0;

pub fn unreal(order: &Order, recipe: &mut Recipe) {
    let (layout, [min, max]) = (order.layout, order.range);
    let (span, cell_size) = ((max - min) / BINARY_REACH, layout.frame.cell_size);
    let scale = [cell_size, cell_size, span / 512.0].map(|metres| metres * CENTIMETRES);
    // The New Landscape panel takes a landscape's middle, so the whole map is centered on the origin.
    let center = layout.padded().far_corner().map(|metres| metres / 2.0);
    let location = |tile: Tile| {
        let [x, y] = tile.middle(cell_size);
        [x - center[0], y - center[1], min + span / 2.0].map(|metres| metres * CENTIMETRES)
    };
    let quads = if (layout.side - 1) % 127 == 0 { 127 } else { 63 };
    let components = (layout.side - 1) / (2 * quads);
    let file = recipe.add("heightmap", "png", Content::Values(Codec::Png16));
    recipe.set_all(json!({
        "scale": vector(scale), "sectionSize": quads, "sectionsPerComponent": 4, "components": components,
        "waterZ": number(order.sea() * CENTIMETRES),
    }));
    recipe.set_for_tiles("location", &|tile| vector(location(tile)));

    let first = layout.tiles().next().map(location).unwrap_or_default();
    recipe
        .step(format!(
            "In Landscape mode, choose Manage > New > Import from File, and pick {file}. Leave Flip Y Axis off."
        ))
        .vector("Location", first)
        .vector("Scale", scale)
        .choice("Section Size", &format!("{quads}×{quads} Quads"))
        .choice("Sections Per Component", "2×2 Sections")
        .choice("Number of Components", &format!("{components}×{components}"));
    if layout.is_tiled() {
        recipe
            .step("Answer No to using a tiled image, which would double the borders that tiles share. Import each tile the same way, adding the tile's side to Location X for each x in its name, and to Location Y for each y.")
            .number("Tile side", (layout.side - 1) as f64 * scale[0]);
    }
    if order.options.maps {
        for (index, material) in MATERIALS.iter().enumerate() {
            recipe.add(&format!("weight_{material}"), "png", Content::picture(Map::Weights, index, 1));
        }
        plain::textures(recipe, Green::South);
        recipe.set("materials", json!(MATERIALS));
        recipe.step("To paint it, pick a landscape material first, and give each of its layers a weight file.");
    }
    recipe.step("Press Import. Put any water at sea level.").number("Water Z", order.sea() * CENTIMETRES);
    super::add_features(order, recipe, Axes { origin: [center[0], center[1], 0.0], ..Axes::UNREAL });
}
