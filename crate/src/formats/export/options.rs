//! What a caller can ask of an export. Each format takes some of these.

use serde_json::Value;

use super::Format;
use super::plan::Figure;
use crate::codecs::Detail;
use crate::codecs::write::Green;
use crate::operations::prelude::*;
use crate::operations::{Mask, mask};

/// The steps of the last export. No kind of parameter holds those, so they are read apart.
pub const PREVIOUS: &str = "previous";

parameters! {
    /// How an export is written.
    pub struct Options {
        /// Samples along the longer side of each file. More than 8193 are those of the whole map, which is then cut into tiles.
        size: Option<usize> = Parameter::map_side().automatic("the map's own, or the nearest that the engine takes"),
        /// Cuts the map into this many tiles along its longer side. Neighbors share their border samples.
        tiles: Option<usize> = Parameter::count(1, 1, 128).slider(1.0, 8.0).automatic("1, or as many as a large map needs"),
        /// The height that the lowest storable value stands for.
        min: Option<f64> = Parameter::height(Fixed(0.0)).automatic("the lowest point, with room to spare for an engine").advanced(),
        /// The height that the highest storable value stands for.
        max: Option<f64> = Parameter::height(Fixed(0.0)).automatic("the highest point, with room to spare for an engine").advanced(),
        /// The `min` and `max` of an earlier export to this engine, used again if the land fits. Left out, a project uses those that it keeps.
        keep: Option<[f64; 2]> = Parameter::height(Fixed(0.0)).list(2, 2).automatic("a new range").advanced(),
        /// Drops the height range that a project keeps from its last export to this engine, and fits a new one to the land.
        refit: bool = Parameter::flag(false).advanced(),
        /// Adds the color, normal and splat maps that the format takes, and a project's textures, objects, roads, water and markers.
        maps: bool = Parameter::flag(true).advanced(),
        /// A print's size from west to east.
        width: f64 = Parameter::number(150.0, 1.0, 10_000.0).measured_in("mm", [Fixed(50.0), Fixed(300.0)]),
        /// A print's thickness under its lowest point.
        base: f64 = Parameter::number(3.0, 0.1, 1000.0).measured_in("mm", [Fixed(1.0), Fixed(20.0)]),
        /// Multiplies a print's heights.
        exaggeration: f64 = Parameter::number(1.0, 0.01, 1000.0).slider(0.5, 5.0),
        /// The farthest that any sample may lie above or below a mesh.
        max_error: Option<f32> = Detail::error(),
        /// The most triangles that a mesh may have.
        max_triangles: Option<usize> = Detail::budget(),
        /// Cuts a scene's ground into this many chunks along its longer side.
        chunks: Option<usize> = Parameter::count(4, 1, 64).slider(1.0, 16.0).automatic("4, or one for each 512 cells").advanced(),
        /// Writes a scene's objects as instances. Turn it off for an importer that has none, and each is a plain node.
        instancing: bool = Parameter::flag(true),
        /// Thins a scene's largest sets of objects, until there are no more than this.
        max_objects: Option<usize> = Parameter::count(0, 0, 4_000_000).slider(0.0, 200_000.0).automatic("all"),
        /// The way that bright green faces in a map of normals or currents: north for OpenGL's Y+, and south for DirectX's Y−.
        green: Green = Parameter::choice(Green::North),
        /// The sun's height above the horizon.
        altitude: f64 = Parameter::degrees(45.0, 0.0, 90.0),
        /// The sun's direction, clockwise from north.
        azimuth: f64 = Parameter::degrees(315.0, -360.0, 360.0).slider(0.0, 360.0),
        /// The mask to draw, on the finished land.
        mask: Option<Mask> = Parameter::mask("everywhere"),
        /// The id of a layer or a group whose mask is drawn instead, with its strokes, on the land beneath it.
        layer: Option<u32> = Parameter::count(0, 0, u32::MAX).automatic("none"),
        /// Packs the files into one zip, with the import steps and the settings.
        zip: bool = Parameter::flag(false),
    }
}

impl Options {
    /// Whether it is for the `mask` format, but names no mask.
    pub(super) fn lacks_mask(&self, format: &Format) -> bool {
        format.options.contains(&"mask") && self.mask.is_none() && self.layer.is_none()
    }

    /// An option that the format would ignore is refused, as a misspelt one is.
    pub(super) fn read(format: &Format, given: &Value, frame: Frame) -> Result<Self> {
        let known = || format.options.iter().copied().chain(["size", "zip"]);
        let mut names =
            given.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()).map(|(name, _)| name);
        if let Some(name) = names.find(|name| !known().any(|known| known == *name)) {
            return Err(Error::unknown("parameter", name, known()));
        }
        let mut declared = given.clone();
        if let Some(declared) = declared.as_object_mut() {
            declared.remove(PREVIOUS);
        }
        if format.options.contains(&"mask") {
            check_mask_choice(&mut declared)?;
        }
        let options: Self = crate::operations::read(&declared, frame)?;
        if let Some([min, max]) = options.keep.filter(|[min, max]| min >= max) {
            return Err(Error::invalid("keep", "a lower height and then a higher one", format!("[{min}, {max}]")));
        }
        match (options.min, options.max) {
            (Some(min), Some(max)) if min >= max => {
                Err(Error::invalid("max", format!("above the bottom of the range ({min} m)"), max))
            }
            _ => Ok(options),
        }
    }
}

fn check_mask_choice(options: &mut Value) -> Result<()> {
    let given = match (options["mask"].is_null(), options["layer"].is_null()) {
        (false, false) => return Err(Error::Refused("choose a mask or a layer to export, and not both".into())),
        (true, _) => return Ok(()),
        (false, true) => &mut options["mask"],
    };
    // Options are plain JSON, so they can bring no array of weights.
    let mut is_of_rules = true;
    mask::each_part(given, &mut |part| is_of_rules &= part.is_object());
    let advice =
        r#"mask must be made of rules: for an array of weights, name it with setMask and give { by: "mask", name }"#;
    is_of_rules.then_some(()).ok_or_else(|| Error::Refused(advice.into()))
}

/// The figures of the [`PREVIOUS`] steps, if any were given.
pub fn previous_figures(given: &Value) -> Result<Option<Vec<Figure>>> {
    let steps = &given[PREVIOUS];
    if steps.is_null() {
        return Ok(None);
    }
    let refusal = || Error::invalid(PREVIOUS, "the steps of an earlier export", steps);
    let mut figures = Vec::new();
    for step in steps.as_array().ok_or_else(refusal)? {
        for figure in step["figures"].as_array().ok_or_else(refusal)? {
            let label = figure["label"].as_str().ok_or_else(refusal)?;
            figures.push(Figure { label: label.into(), value: figure["value"].clone() });
        }
    }
    Ok(Some(figures))
}
