//! Drives a project with the JSON that JavaScript would send.

use serde_json::{Value, json};
use terrasketch::build::{Built, Recipe, SharedCache};
use terrasketch::edit::Given;
use terrasketch::field::Terrain;
use terrasketch::project::{EditOptions, presets};
use terrasketch::steps::{Progress, finish};
use terrasketch::{Error, Project, Result};

use crate::common::*;

/// All but the mask brush, which needs a layer.
pub const BRUSHES: [&str; 10] =
    ["hill", "flatten", "ramp", "ridge", "smooth", "roughen", "terrace", "stamp", "erode", "material"];

pub fn level(options: Value) -> Project {
    Project::new(Given::unchecked(options)).unwrap()
}

pub fn preset(name: &str, seed: u32, size: usize) -> Project {
    presets::project(name, presets::Variant { seed, size: Some(size as f64), extent: None }).unwrap()
}

pub fn hide_streams(project: &mut Project) {
    let id = project.document().layers.iter().find(|layer| layer.is_operation("streams")).unwrap().id;
    change(project, id, json!({ "visible": false }));
}

/// A preset whose land has no beds cut into it.
pub fn dry_preset(name: &str, seed: u32, size: usize) -> Project {
    let mut project = preset(name, seed, size);
    hide_streams(&mut project);
    project
}

/// Where the lowest `rivers` lies among the outermost layers.
pub fn erosion_index(project: &Project) -> usize {
    project.document().layers.iter().position(|layer| layer.is_operation("rivers")).expect("a layer of erosion")
}

pub fn hills(size: usize) -> Project {
    let mut project = level(json!({ "size": size, "extent": 1000, "aspect": 4.0 / 3.0 }));
    add(&mut project, "noise", json!({ "octaves": 4 }), None);
    project.clear_history();
    project
}

pub fn try_edit(project: &mut Project, edit: Value, options: EditOptions) -> Result<Option<u32>> {
    project.edit_with(serde_json::from_value(edit).map_err(|cause| Error::Refused(cause.to_string()))?, options)
}

#[track_caller]
pub fn edit(project: &mut Project, edit: Value) -> Option<u32> {
    try_edit(project, edit, EditOptions::default()).unwrap()
}

#[track_caller]
pub fn add(project: &mut Project, operation: &str, mut parameters: Value, index: Option<usize>) -> u32 {
    let mut options = EditOptions::default();
    if matches!(operation, "imitate" | "inlay") {
        parameters[if operation == "inlay" { "image" } else { "example" }] = json!(options.bring(example()));
    }
    let layer = json!({ "operation": operation, "parameters": parameters });
    let edit = json!({ "addLayer": { "layer": layer, "position": { "index": index } } });
    try_edit(project, edit, options).unwrap().unwrap()
}

#[track_caller]
pub fn change(project: &mut Project, id: u32, changes: Value) {
    edit(project, json!({ "updateLayer": { "id": id, "changes": changes } }));
}

#[track_caller]
pub fn update(project: &mut Project, changes: Value) {
    edit(project, json!({ "update": { "changes": changes } }));
}

#[track_caller]
pub fn crop(project: &mut Project, region: Value) {
    edit(project, json!({ "crop": { "region": region } }));
}

pub fn reseed(project: &mut Project, seed: u32) {
    edit(project, json!({ "reseed": { "seed": { "seed": seed } } }));
}

/// Begins a stroke, and moves it through samples of x, y and time.
pub fn draw(project: &mut Project, settings: Value, samples: impl IntoIterator<Item = [f64; 3]>) {
    project.refresh().unwrap();
    project.begin_stroke(Given::unchecked(settings)).unwrap();
    for [x, y, time] in samples {
        project.move_stroke(Given::unchecked(json!({ "x": x, "y": y, "time": time }))).unwrap();
    }
}

/// A whole stroke.
pub fn sculpt(project: &mut Project, settings: Value, samples: impl IntoIterator<Item = [f64; 3]>) {
    draw(project, settings, samples);
    project.end_stroke().unwrap();
}

pub fn shown(project: &mut Project) -> Vec<u32> {
    project.refresh().unwrap();
    bits(project.shown().unwrap())
}

/// As a worker builds it: from JSON, with nothing cached.
pub fn built_afresh(project: &Project, size: Option<f64>) -> Built {
    let document = serde_json::from_str(&serde_json::to_string(project.document()).unwrap()).unwrap();
    let recipe = Recipe { document, cache: SharedCache::default(), ..project.recipe() };
    let frame = recipe.document.settings.frame_at(size).unwrap();
    finish(recipe.build(frame, None, Progress::default())).unwrap()
}

pub fn fresh(project: &Project, size: Option<f64>) -> Terrain {
    built_afresh(project, size).terrain
}
