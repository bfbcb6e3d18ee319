//! Cities: Skylines II: 4096 samples 3.5 m apart, where a value over 65535 is a share of the height scale.

use serde_json::json;

use crate::codecs::write::{Axes, GridFormat};
use crate::formats::export::file_writer::FileContent;
use crate::formats::export::ground;
use crate::formats::export::plan::{ExportPlan, ExportRequest, number};

const CELL_SIZE: f64 = 3.5;
const LARGEST_SCALE: f64 = 10_000.0;
const HIGHEST_SEA: f64 = 2000.0;
/// A map that is stretched by no more than this share needs no note.
const SLIGHT_STRETCH: f64 = 0.01;

pub fn skylines(request: &ExportRequest, plan: &mut ExportPlan) {
    let layout = request.layout;
    let [min, max] = request.range;
    let stretch = CELL_SIZE / layout.frame.cell_size;
    let across = CELL_SIZE * layout.side as f64;
    let sea = request.sea() - min;
    plan.add("heightmap", "png", FileContent::Values(GridFormat::Png16));
    plan.set_all(json!({
        "heightScale": number(max - min), "gameSeaLevel": number(sea), "mapSize": across, "horizontalScale": number(stretch),
    }));

    plan.step(
        "Copy heightmap.png to AppData\\LocalLow\\Colossal Order\\Cities Skylines II\\Heightmaps in your user folder.",
    );
    plan.step("In the Editor's terrain panel, import the heightmap and set its scale.")
        .number("Height Scale", max - min);
    // Land that lies wholly above its sea needs none.
    plan.step("Set the sea in the water panel.").number("Sea Level", sea.max(0.0));
    if (stretch - 1.0).abs() > SLIGHT_STRETCH {
        let change = if stretch > 1.0 { "gentler" } else { "steeper" };
        plan.notes.push(format!(
            "The game's map is {across} m across, {stretch:.2} times this one. Heights stay in true metres, so slopes are {change}."
        ));
    }
    if max - min > LARGEST_SCALE || sea > HIGHEST_SEA {
        plan.notes.push(format!(
            "The Editor takes a height scale up to {LARGEST_SCALE} and a sea level up to {HIGHEST_SEA}. Divide both by one number to fit."
        ));
    }
    ground::note_lost_holes(request, plan, "The game's terrain cannot have any.");
    let middle = across / 2.0 / stretch;
    let origin = [middle, layout.padded().far_corner()[1] - middle, min];
    super::add_features(request, plan, Axes { origin, scale: [stretch, 1.0], ..Axes::UNITY });
}
