//! Makes a project of a preset. Each is a stack of ordinary layers.
//!
//! The great valleys are cut beneath the user's strokes, and nothing above those is normalized, so a stroke changes only
//! its own ground.

use serde_json::{Value, json};

use super::Project;
use crate::Result;
use crate::edit::{Edit, Given, Seeded};
use crate::field::random::{self, stream};
use crate::landscapes::{LayerRecipe, RegionRecipe, preset};
use crate::operations::parameter::{Amount::Fixed, Parameter, parameters, title};

/// The share of the map by which a seed moves each corner of a region.
const JITTER: f64 = 0.03;

parameters! {
    /// Which of a preset's endless maps.
    pub struct Variant {
        /// Another number gives other land.
        seed: u32 = Parameter::seed(),
        /// Samples along each side.
        size: Option<f64> = Parameter::map_side().automatic("1025"),
        /// Each side's length. Landforms keep their real size, so a small map is a small piece of the land.
        extent: Option<f64> = Parameter::length(Fixed(1.0), 1.0).automatic("the preset's own"),
    }
}

pub fn project(name: &str, Variant { seed, size, extent }: Variant) -> Result<Project> {
    let preset = preset(name)?;
    let extent = extent.unwrap_or(preset.extent());
    let theme = preset.landscape().map(|own| own.theme);
    let settings = json!({ "size": size, "extent": extent, "seaLevel": preset.sea_level, "theme": theme });
    let mut project = Project::new(Given::unchecked(settings).named(&title(name)))?;
    for (index, LayerRecipe(name, operation, parameters)) in preset.layers(extent)?.into_iter().enumerate() {
        let layer = json!({ "name": name, "operation": operation, "parameters": parameters });
        let position = Given::unchecked(json!({ "index": index }));
        project.edit(Edit::AddLayer { layer: Some(layer).try_into()?, position })?;
    }
    let (sine, cosine) = libm::sincos(std::f64::consts::PI * f64::from(random::at(0, 0, stream(seed, 0))));
    for (index, RegionRecipe { landscape, outline, base }) in preset.regions.iter().enumerate() {
        let corner = |(corner, place): (usize, &[f64; 2])| {
            let jitter = |axis: usize| JITTER * f64::from(random::at(2 * corner + axis, index, stream(seed, 1)));
            let [east, south] = [0, 1].map(|axis| (place[axis] - 0.5 + jitter(axis)) * extent);
            let turned = [east * cosine - south * sine, east * sine + south * cosine];
            let [x, y] = turned.map(|metres| metres + extent / 2.0);
            json!({ "x": x, "y": y })
        };
        let outline: Value = outline.iter().enumerate().map(corner).collect();
        project.edit(Edit::AddRegion {
            region: Given::unchecked(json!({ "landscape": landscape, "outline": outline, "base": base * extent })),
        })?;
    }
    project.edit(Edit::Reseed { seed: Seeded { seed }.into() })?;
    project.clear_history();
    Ok(project)
}
