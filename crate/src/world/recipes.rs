//! Makes a landscape endless, by adding the erosion that worlds.json gives it.

use serde::Deserialize;
use serde_json::Value;
use terrasketch_land::endless::{Layer, Recipe};

use crate::Result;
use crate::landscapes::{LayerRecipe, landscape};
use crate::operations::{Call, read};

/// These look only at the ground nearby, and need fine cells, so tiles run them. A basin runs the rest.
const DETAIL: [&str; 6] = ["strata", "amplify", "crags", "scree", "snow", "dunes"];

/// Most of its fields are those of a [`Recipe`].
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Written {
    name: String,
    pitch: f64,
    cell_size: f64,
    #[serde(default)]
    valley: f32,
    /// The metres by which its snow lines are lowered, as its peaks are lower than on a map of its own.
    #[serde(default)]
    cooling: f64,
    floodplain: f32,
    winding: f32,
    sea: [f32; 2],
    /// These go between the landscape's ground and its surface.
    erosion: Vec<LayerRecipe>,
    streams: Value,
}

pub fn recipe(name: &str) -> Result<Recipe> {
    let landscape = landscape(name)?;
    let all: Vec<Written> = serde_json::from_str(include_str!("worlds.json")).expect("valid recipes");
    let written = all.into_iter().find(|own| own.name == name).expect("every landscape has one");
    let frame = landscape.frame();
    let materials = landscape.materials.iter().map(|material| read(material, frame));
    let mut recipe = Recipe {
        name: &landscape.name,
        theme: landscape.theme,
        materials: materials.collect::<Result<_>>()?,
        height: landscape.height as f32,
        extent: landscape.extent,
        pitch: written.pitch,
        cell_size: written.cell_size,
        valley: written.valley,
        floodplain: written.floodplain,
        winding: written.winding,
        sea: written.sea,
        ground: Vec::new(),
        erosion: Vec::new(),
        coast: Vec::new(),
        detail: Vec::new(),
        streams: read(&written.streams, frame)?,
    };
    let layers = landscape.ground.iter().chain(&written.erosion).chain(&landscape.surface);
    for (index, LayerRecipe(_, operation, parameters)) in layers.enumerate() {
        let Call { entry, mut values, .. } = Call::new(operation, parameters, frame)?;
        values.get_mut("seed").into_iter().for_each(|seed| *seed = index.into());
        if let Some(line) = values.get_mut("snowLine") {
            *line = line.as_f64().map(|metres| metres - written.cooling).into();
        }
        // A layer that only sets the hardness is for the erosion after it.
        let is_detail = DETAIL.contains(&operation.as_str()) && parameters["amount"] != 0;
        let stage = match operation.as_str() {
            _ if index < landscape.ground.len() => &mut recipe.ground,
            _ if is_detail => &mut recipe.detail,
            "shore" => &mut recipe.coast,
            _ => &mut recipe.erosion,
        };
        stage.push(Layer { entry, values });
    }
    Ok(recipe)
}
