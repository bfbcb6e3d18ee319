//! Blender: a GLB, or a grid whose Displace modifier moves it by (value − midlevel) × strength.

use serde_json::json;

use crate::codecs::write::{Axes, Codec, Green};
use crate::formats::export::parts::{Content, Shape};
use crate::formats::export::plain;
use crate::formats::export::recipe::{Order, Recipe, number, vector};

pub fn blender(order: &Order, recipe: &mut Recipe) {
    let (frame, [min, max]) = (order.layout.frame, order.range);
    let ([east, south], subdivisions) = (frame.far_corner(), [frame.width - 1, frame.height - 1]);
    // With a midlevel of zero the grid's own height carries the lowest point, and no number needs many digits.
    let (location, dimensions) = ([east / 2.0, -south / 2.0, min], [east, south, 0.0]);
    recipe.add_once("terrain.glb", Content::Mesh(Shape::Glb));
    recipe.add_once("displacement.exr", Content::Values(Codec::ExrFractions));
    recipe.set_all(json!({
        "strength": number(max - min), "midlevel": 0, "subdivisions": subdivisions,
        "location": vector(location), "dimensions": vector(dimensions),
    }));

    recipe
        .step("Choose File > Import > glTF 2.0, and pick terrain.glb. To see all of it, set the clipping in the sidebar's View tab.")
        .number("Clip End", (4.0 * frame.extent()).ceil().max(1000.0));
    recipe.step("Put any water at sea level.").number("Water Z", order.sea());
    recipe
        .step("Or, for every sample, choose Add > Mesh > Grid, and set these.")
        .number("X Subdivisions", subdivisions[0] as f64)
        .number("Y Subdivisions", subdivisions[1] as f64)
        .number("Dimensions X", east)
        .number("Dimensions Y", south)
        .vector("Location", location);
    recipe
        .step("Give the grid a Displace modifier, with displacement.exr as its image texture.")
        .choice("Coordinates", "UV")
        .number("Strength", max - min)
        .number("Midlevel", 0.0)
        .choice("Color Space", "Non-Color")
        .choice("Extension", "Extend")
        .choice("Interpolation", "off");
    if order.options.maps {
        plain::textures(recipe, Green::North);
        plain::splat(order, recipe);
    }
    super::add_features(order, recipe, Axes::BLENDER);
}
