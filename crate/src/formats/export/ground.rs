//! What plans share of a map's materials and holes.

use serde_json::{Value, json};

use super::file_writer::FileContent;
use super::names::in_sentence;
use super::plan::{ExportPlan, ExportRequest, number};
use crate::codecs::write::TextureMap;

/// Sets the materials' names, and gives them as a sentence lists them.
pub fn list_materials(request: &ExportRequest, plan: &mut ExportPlan) -> Vec<String> {
    plan.set("materials", request.material_names().collect());
    request.material_names().map(in_sentence).collect()
}

/// The materials of each splat picture, by channel.
pub fn splat_layers(request: &ExportRequest, plan: &mut ExportPlan) -> String {
    let names = list_materials(request, plan);
    let pictures = names.chunks(4).enumerate().map(|(index, names)| format!("splat{index} holds {}", names.join(", ")));
    format!("In red, green, blue and alpha, {}.", Vec::from_iter(pictures).join("; "))
}

pub fn add_splats(request: &ExportRequest, plan: &mut ExportPlan) {
    for index in 0..request.splat_count() {
        plan.add(&format!("splat{index}"), "png", FileContent::picture(TextureMap::Splat(index), 0, 4));
    }
}

pub fn splat(request: &ExportRequest, plan: &mut ExportPlan) {
    add_splats(request, plan);
    let layers = splat_layers(request, plan);
    plan.step(layers);
}

/// Those of the materials that have one.
pub fn add_textures(request: &ExportRequest, plan: &mut ExportPlan) {
    let mut entries = Vec::new();
    let mut clauses = Vec::new();
    for (index, (material, stem)) in request.materials.iter().zip(request.material_stems()).enumerate() {
        if material.texture.is_some() {
            let file = format!("texture_{stem}.png");
            let side = number(material.texture_size);
            plan.add_once(&file, FileContent::MaterialTexture(index));
            clauses.push(format!("{file} is for {}, and repeats every {side} m", in_sentence(&material.name)));
            entries.push(json!({ "material": material.name, "file": file, "tileSize": side }));
        }
    }
    if !entries.is_empty() {
        plan.set("textures", Value::Array(entries));
        plan.step(format!("Of your own textures, {}.", clauses.join("; ")));
    }
}

/// White in a hole, with a pixel for each sample. Gives the first file's name.
pub fn add_holes(plan: &mut ExportPlan, stem: &str) -> String {
    plan.add(stem, "png", FileContent::Holes)
}

pub fn holes(_: &ExportRequest, plan: &mut ExportPlan) {
    add_holes(plan, "holes");
    plan.step("Holes are white and solid ground is black, in 8-bit grey.");
}

/// For an engine that takes its holes from one of its maps.
pub fn writes_holes(request: &ExportRequest, plan: &mut ExportPlan) -> bool {
    if !request.options.maps {
        note_lost_holes(request, plan, "They are in the maps, and those were not asked for.");
    }
    request.has_holes && request.options.maps
}

pub fn note_lost_holes(request: &ExportRequest, plan: &mut ExportPlan, reason: &str) {
    if request.has_holes {
        plan.notes.push(format!("The map's holes are left out. {reason}"));
    }
}
