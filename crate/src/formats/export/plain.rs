//! The recipes of the formats that belong to no engine, and the maps that engines share with them.

use serde_json::json;

use super::parts::{Content, Shape};
use super::recipe::{Order, Recipe};
use crate::codecs::write::{Axes, Codec, Green, Map, obj};
use crate::materials::MATERIALS;

pub fn heights(order: &Order, recipe: &mut Recipe, codec: Codec) {
    let layout = order.layout;
    let extension = match codec {
        Codec::Png16 | Codec::Png8 | Codec::Packed => "png",
        Codec::R16 | Codec::R16SouthFirst => "r16",
        Codec::R32 => "r32",
        Codec::Exr | Codec::ExrFractions => "exr",
        Codec::Tiff => "tif",
        Codec::Ascii => "asc",
    };
    let name = |tile: super::layout::Tile| {
        // A file with no header carries its size in its name.
        let size = extension.starts_with('r').then(|| format!("_{}x{}", tile.area.width, tile.area.height));
        format!("heightmap{}{}.{extension}", size.unwrap_or_default(), layout.suffix(tile))
    };
    recipe.add_named(&name, Content::Values(codec));
    let [min, max] = order.range;
    let step = recipe.step(format!("{}.", order.format.help)).number("Metres between samples", layout.frame.cell_size);
    if order.format.options.contains(&"min") {
        step.number("Lowest value, in metres", min)
            .number("Highest value, in metres", max)
            .number("Height range, in metres", max - min);
    }
    order.sea_level.map(|_| step.number("Sea level, in metres", order.sea()));
    if codec == Codec::Png8 {
        recipe
            .notes
            .push("256 levels show as terraces on gentle slopes. Use 16 bits wherever they are accepted.".into());
    }
}

pub fn measure(order: &Order, recipe: &mut Recipe) {
    recipe.add(order.format.name, "png", Content::Values(Codec::Png16));
    recipe
        .step(format!("{}, as 16-bit grey.", order.format.help))
        .number("Black", order.range[0])
        .number("White", order.range[1]);
}

pub fn mesh(order: &Order, recipe: &mut Recipe, shape: Shape) {
    recipe.add_once(&format!("terrain.{}", order.format.name), Content::Mesh(shape));
    if shape == Shape::Obj && order.options.maps {
        recipe.add_once(obj::MATERIAL_FILE, Content::Material);
        recipe.add_once(obj::COLOR_FILE, Content::Texture);
    }
    let step = recipe.step(format!("{}.", order.format.help));
    order.sea_level.map(|_| step.number("Sea level, in metres", order.sea()));
}

fn picture(recipe: &mut Recipe, stem: &str, map: Map) {
    recipe.add(stem, "png", Content::picture(map, 0, 3));
}

pub fn color(_: &Order, recipe: &mut Recipe) {
    picture(recipe, "color", Map::Color);
}

pub fn relief(_: &Order, recipe: &mut Recipe) {
    picture(recipe, "relief", Map::Relief);
}

pub fn normal(order: &Order, recipe: &mut Recipe) {
    picture(recipe, "normal", Map::Normal(order.options.green));
}

/// The materials of each splat picture, by channel.
pub fn splat_layers(recipe: &mut Recipe) -> String {
    recipe.set("materials", json!(MATERIALS));
    let pictures =
        MATERIALS.chunks(4).enumerate().map(|(index, names)| format!("splat{index} holds {}", names.join(", ")));
    format!("In red, green, blue and alpha, {}.", pictures.collect::<Vec<_>>().join("; "))
}

pub fn add_splats(recipe: &mut Recipe) {
    recipe.set("materials", json!(MATERIALS));
    for index in 0..MATERIALS.len() / 4 {
        recipe.add(&format!("splat{index}"), "png", Content::picture(Map::Weights, 4 * index, 4));
    }
}

pub fn splat(_: &Order, recipe: &mut Recipe) {
    add_splats(recipe);
    let layers = splat_layers(recipe);
    recipe.step(layers);
}

pub fn features(_: &Order, recipe: &mut Recipe) {
    recipe.add_once("features.json", Content::Features(Axes::GLTF));
}

/// The color and normal maps.
pub fn textures(recipe: &mut Recipe, green: Green) {
    picture(recipe, "color", Map::Color);
    picture(recipe, "normal", Map::Normal(green));
}
