//! Cities: Skylines II: 4096 samples 3.5 m apart, where a value over 65535 is a share of the height scale.

use serde_json::json;

use crate::codecs::write::{Axes, Codec};
use crate::formats::export::parts::Content;
use crate::formats::export::recipe::{Order, Recipe, number};

const CELL_SIZE: f64 = 3.5;
const LARGEST_SCALE: f64 = 10_000.0;
const HIGHEST_SEA: f64 = 2000.0;

pub fn skylines(order: &Order, recipe: &mut Recipe) {
    let (layout, [min, max]) = (order.layout, order.range);
    let (stretch, across, sea) =
        (CELL_SIZE / layout.frame.cell_size, CELL_SIZE * layout.side as f64, order.sea() - min);
    recipe.add("heightmap", "png", Content::Values(Codec::Png16));
    recipe.set_all(json!({
        "heightScale": number(max - min), "gameSeaLevel": number(sea), "mapSize": across, "horizontalScale": number(stretch),
    }));

    recipe.step(
        "Copy heightmap.png to AppData\\LocalLow\\Colossal Order\\Cities Skylines II\\Heightmaps in your user folder.",
    );
    recipe
        .step("In the Editor's terrain panel, import the heightmap and set its scale.")
        .number("Height Scale", max - min);
    // Land that lies wholly above its sea needs none.
    recipe.step("Set the sea in the water panel.").number("Sea Level", sea.max(0.0));
    if (stretch - 1.0).abs() > 0.01 {
        let change = if stretch > 1.0 { "gentler" } else { "steeper" };
        recipe.notes.push(format!(
            "The game's map is {across} m across, {stretch:.2} times this one. Heights stay in true metres, so slopes are {change}."
        ));
    }
    if max - min > LARGEST_SCALE || sea > HIGHEST_SEA {
        recipe.notes.push(format!(
            "The Editor takes a height scale up to {LARGEST_SCALE} and a sea level up to {HIGHEST_SEA}. Divide both by one number to fit."
        ));
    }
    let middle = across / 2.0 / stretch;
    let origin = [middle, layout.padded().far_corner()[1] - middle, min];
    super::add_features(order, recipe, Axes { origin, scale: [stretch, 1.0], ..Axes::UNITY });
}
