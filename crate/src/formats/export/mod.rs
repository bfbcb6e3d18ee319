//! Writes a terrain as the files that a format or an engine takes, with the numbers needed to read them back.

mod catalog;
mod engines;
mod layout;
mod options;
mod parts;
mod plain;
mod range;
mod recipe;

use serde_json::{Value, json};

pub use catalog::FORMATS;
use catalog::Format;
use layout::Layout;
pub use options::Options;
use parts::Workshop;
use recipe::{Order, Step};

use crate::operations::prelude::*;
use crate::steps::Progress;
use crate::surface::Scenery;

pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}

pub struct Export {
    pub files: Vec<File>,
    pub settings: Value,
    /// How to import the files, with the numbers to type.
    pub steps: Vec<Step>,
    /// What the user should know, such as the numbers that have changed since the last export.
    pub notes: Vec<String>,
    /// The height range that a project should pass to its next export in this format.
    pub kept_range: Option<[f64; 2]>,
}

/// What is exported.
pub struct Source<'a> {
    pub terrain: &'a Terrain,
    /// A bare terrain has none.
    pub scenery: Option<&'a Scenery>,
    pub kept_range: Option<[f64; 2]>,
}

/// An order with a range that stands in until the heights are known.
fn order(frame: Frame, format: &str, options: &Value, sea_level: Option<f32>) -> Result<Order> {
    let format = Format::named(format)?;
    let options = Options::read(format, options, frame)?;
    let layout = Layout::new(frame, format, &options)?;
    Ok(Order { format, options, layout, range: [0.0, 1.0], sea_level })
}

/// Checks a project's export before it is built. Gives the size to build it at, and the options for [`export`].
pub fn prepare_export(frame: Frame, format: &str, options: &Value) -> Result<(usize, Value)> {
    let (layout, mut options) = (order(frame, format, options, None)?.layout, options.clone());
    options["size"] = layout.side.into();
    Ok((layout.frame.size(), options))
}

parameters! {
    /// What a preview says of a project.
    pub struct Land {
        /// The lowest height.
        min: f64 = Parameter::height(Fixed(0.0)).required(),
        /// The highest height.
        max: f64 = Parameter::height(Fixed(0.0)).required(),
        /// The height of the sea.
        sea_level: f32 = Parameter::height(Fixed(0.0)),
    }
}

/// What a project's export will hold, without building it. Numbers that cannot be known yet are null.
pub fn plan_export(frame: Frame, format: &str, options: &Value, land: Option<Land>) -> Result<Value> {
    let mut order = order(frame, format, options, Some(land.as_ref().map_or(0.0, |land| land.sea_level)))?;
    // Whatever differs in an order for other land depends on the heights.
    let mut other = Order {
        range: [-123.0, 4567.0],
        sea_level: order.sea_level.filter(|_| land.is_some()).or(Some(8.0)),
        ..order.clone()
    };
    let kept = order.options.keep;
    let range = land
        .filter(|_| order.keeps_range())
        .map(|land| range::choose(&order, [land.min, land.max], kept))
        .transpose()?;
    if let Some(range) = range {
        (order.range, other.range) = (range, range);
    }
    let (mut recipe, other) = (order.recipe_after(range.and(kept)), other.recipe_after(range.and(kept)));
    for (figure, _) in recipe.figures_mut().zip(other.figures()).filter(|(one, other)| one.value != other.value) {
        figure.value = Value::Null;
    }
    recipe.notes.retain(|note| other.notes.contains(note));
    let (names, [width, height]) =
        (Vec::from_iter(recipe.parts.iter().map(|part| &part.name)), order.layout.tile_sides());
    Ok(json!({
        "width": width, "height": height, "cellSize": order.layout.frame.cell_size, "tiles": order.layout.counts,
        "range": range, "files": names, "steps": recipe.steps, "notes": recipe.notes,
    }))
}

pub async fn export(source: Source<'_>, format: &str, options: &Value, progress: Progress) -> Result<Export> {
    let mut order = order(source.terrain.frame(), format, options, source.scenery.map(|scenery| scenery.sea_level))?;
    source.terrain.check()?;
    let frame = order.layout.frame;
    let resampled = (frame != source.terrain.frame()).then(|| source.terrain.resampled(frame)).transpose()?;
    let terrain = resampled.as_ref().unwrap_or(source.terrain);
    let sun = [order.options.altitude, order.options.azimuth];
    let measured = order.format.measure.map(|measure| measure.of(terrain, sun, order.sea_level)).transpose()?;
    let values = measured.as_ref().unwrap_or(&terrain.heights);
    let kept = source.kept_range.or(order.options.keep).filter(|_| order.keeps_range());
    order.range = range::choose(&order, values.range().map(f64::from), kept)?;

    let mut recipe = order.recipe_after(kept);
    let bare = Scenery::default();
    let mut workshop = Workshop::new(&order, terrain, source.scenery.unwrap_or(&bare), values);
    let writing = progress.part(0.0, if order.options.zip { 0.9 } else { 1.0 });
    let mut files = Vec::new();
    for (index, part) in recipe.parts.iter().enumerate() {
        let bytes = workshop.write(part, &writing.nth(index, recipe.parts.len())).await?;
        files.push(File { name: part.name.clone(), bytes });
        writing.reach(index + 1, recipe.parts.len()).await;
    }
    recipe.settings.extend(workshop.finish());
    if order.options.zip {
        files.push(File { name: "README.txt".into(), bytes: recipe.as_text(order.format.title).into() });
        files.push(File {
            name: "settings.json".into(),
            bytes: serde_json::to_vec_pretty(&recipe.settings).expect("plain data"),
        });
        let bytes = super::zip::write(files, &progress.part(0.9, 1.0)).await?;
        files = vec![File { name: format!("terrain_{}.zip", order.format.name), bytes }];
    }
    let kept_range = order.keeps_range().then_some(order.range);
    Ok(Export { files, settings: recipe.settings.into(), steps: recipe.steps, notes: recipe.notes, kept_range })
}
