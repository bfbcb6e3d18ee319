//! Blender: a GLB, or a grid whose Displace modifier moves it by (value − midlevel) × strength.

use serde_json::json;

use crate::codecs::write::{Axes, Green, GridFormat};
use crate::formats::export::file_writer::{FileContent, MeshFormat};
use crate::formats::export::plan::{ExportPlan, ExportRequest, number, vector};
use crate::formats::export::{ground, plain, water};

pub fn blender(request: &ExportRequest, plan: &mut ExportPlan) {
    let frame = request.layout.frame;
    let [min, max] = request.range;
    let [east, south] = frame.far_corner();
    let subdivisions = [frame.width - 1, frame.height - 1];
    // With a midlevel of zero the grid's own height carries the lowest point, and no number needs many digits.
    let location = [east / 2.0, -south / 2.0, min];
    let dimensions = [east, south, 0.0];
    plan.add_once("terrain.glb", FileContent::Mesh(MeshFormat::Glb));
    plan.add_once("displacement.exr", FileContent::Values(GridFormat::ExrFractions));
    plan.set_all(json!({
        "strength": number(max - min), "midlevel": 0, "subdivisions": subdivisions,
        "location": vector(location), "dimensions": vector(dimensions),
    }));

    plan.step("Choose File > Import > glTF 2.0, and pick terrain.glb. To see all of it, set the clipping in the sidebar's View tab.")
        .number("Clip End", super::clip_end(frame));
    plan.step("Put any water at sea level.").number("Water Z", request.sea());
    plan.step("Or, for every sample, choose Add > Mesh > Grid, and set these.")
        .number("X Subdivisions", subdivisions[0] as f64)
        .number("Y Subdivisions", subdivisions[1] as f64)
        .number("Dimensions X", east)
        .number("Dimensions Y", south)
        .vector("Location", location);
    plan.step("Give the grid a Displace modifier, with displacement.exr as its image texture.")
        .choice("Coordinates", "UV")
        .number("Strength", max - min)
        .number("Midlevel", 0.0)
        .choice("Color Space", "Non-Color")
        .choice("Extension", "Extend")
        .choice("Interpolation", "off");
    if request.options.maps {
        plain::color_and_normal(plan, Green::North);
        ground::splat(request, plan);
        ground::add_textures(request, plan);
    }
    if request.has_holes {
        plan.notes.push("terrain.glb has the holes cut out of it, but a displaced grid has not.".into());
    }
    if request.has_holes && request.options.maps {
        let file = ground::add_holes(plan, "holes");
        plan.step(format!(
            "{file} is white in the holes. To hide them on the grid, invert it into its material's Alpha."
        ));
    }
    if water::is_wanted(request) {
        plan.step("The object Water in terrain.glb holds the surfaces of the rivers and lakes.");
    }
    if request.has_roads && request.options.maps {
        plan.step("The object Roads in terrain.glb holds the roads. Any bridges and tunnels are objects beside it.");
    }
    water::add_maps(request, plan, Green::North, &|_| String::new());
    super::add_features(request, plan, Axes::BLENDER);
}
