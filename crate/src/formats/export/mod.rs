//! Writes a terrain as the files that a format or an engine takes, with the numbers needed to read them back.

mod catalog;
mod changes;
mod engines;
mod layout;
mod options;
mod parts;
mod plain;
mod plan;
mod range;
mod recipe;

use serde_json::Value;

pub use catalog::FORMATS;
use catalog::Format;
pub use options::{Options, PREVIOUS};
use parts::Workshop;
pub use plan::{Land, plan_export};
use recipe::{Order, Step};

use crate::materials::Scenery;
use crate::operations::prelude::*;
use crate::steps::Progress;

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
    /// What building it had to say.
    pub notes: Vec<String>,
}

/// The share of an export's progress that comes before its files are zipped.
const BEFORE_ZIP: f32 = 0.9;

/// Checks a project's export before it is built. Gives the size to build it at, and the options for [`export`].
pub fn prepare_export(frame: Frame, format: &str, options: &Value) -> Result<(usize, Value)> {
    let order = Order::new(frame, format, options, None)?;
    let mut options = options.clone();
    options["size"] = order.options.size.unwrap_or(order.layout.side).into();
    Ok((order.layout.frame.size(), options))
}

pub async fn export(source: Source<'_>, format: &str, options: &Value, progress: Progress) -> Result<Export> {
    let sea_level = source.scenery.map(|scenery| scenery.sea_level);
    let mut order = Order::new(source.terrain.frame(), format, options, sea_level)?;
    source.terrain.check()?;
    let frame = order.layout.frame;
    let resampled = (frame != source.terrain.frame()).then(|| source.terrain.resampled(frame)).transpose()?;
    let terrain = resampled.as_ref().unwrap_or(source.terrain);
    let sun = [order.options.altitude, order.options.azimuth];
    let measured = order.format.measure.map(|measure| measure.of(terrain, sun, order.sea_level)).transpose()?;
    let values = measured.as_ref().unwrap_or(&terrain.heights);
    order.set_range(range::choose(&order, values.range().map(f64::from), source.kept_range)?)?;

    let earlier = source.kept_range.or(order.options.keep).filter(|_| order.keeps_range());
    let mut recipe = changes::recipe_after(&order, earlier);
    recipe.notes.extend(source.notes);
    let bare = Scenery::default();
    let mut workshop = Workshop::new(&order, terrain, source.scenery.unwrap_or(&bare), values);
    let writing = progress.part(0.0, if order.options.zip { BEFORE_ZIP } else { 1.0 });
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
        let bytes = super::zip::write(files, &progress.part(BEFORE_ZIP, 1.0)).await?;
        files = vec![File { name: order.zip_name(), bytes }];
    }
    let kept_range = order.keeps_range().then_some(order.range);
    Ok(Export { files, settings: recipe.settings.into(), steps: recipe.steps, notes: recipe.notes, kept_range })
}
