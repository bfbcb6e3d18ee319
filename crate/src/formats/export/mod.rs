//! Writes a terrain as the files that a format or an engine takes, with the numbers needed to read them back.

mod catalog;
mod changes;
mod drawing;
mod engines;
mod file_writer;
mod forecast;
mod ground;
mod layout;
mod meshes;
mod names;
mod options;
mod plain;
mod plan;
mod pyramid;
mod range;
mod scene;
mod stream;
mod water;

use serde_json::Value;

pub use catalog::{FORMATS, Format};
use file_writer::FileWriter;
pub use forecast::{Forecast, LandSummary, plan_export};
pub use layout::check_held;
pub use options::{Options, PREVIOUS};
use plan::{ExportPlan, ExportRequest, ImportStep};
pub use stream::{Ground, Stream};

use crate::codecs::Holes;
use crate::geography::Metadata;
use crate::materials::{LandCover, Overview, Scenery};
use crate::operations::prelude::*;
use crate::steps::{Progress, finish};

pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}

#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Export {
    /// The first holds the heights.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "{ name: string; bytes: Uint8Array<ArrayBuffer> }[]"))]
    pub files: Vec<File>,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "ExportSettings"))]
    pub settings: Value,
    /// How to import the files, with the numbers to type.
    pub steps: Vec<ImportStep>,
    /// What the user should know, such as the numbers that have changed since the last export.
    pub notes: Vec<String>,
    /// The height range that a project should pass to its next export in this format.
    #[cfg_attr(target_arch = "wasm32", serde(skip))]
    pub kept_range: Option<[f64; 2]>,
    /// The names of each tile's files. A streamed export has written none of them yet.
    #[cfg_attr(target_arch = "wasm32", serde(skip))]
    pub parts: Vec<Vec<String>>,
}

impl Export {
    fn of(request: &ExportRequest, plan: ExportPlan, files: Vec<File>) -> Self {
        let names = |part: Vec<&file_writer::PlannedFile>| part.iter().map(|file| file.name.clone()).collect();
        let parts = if request.options.zip { Vec::new() } else { plan.parts().into_iter().map(names).collect() };
        let kept_range = request.keeps_range().then_some(request.range);
        Self { files, settings: plan.settings.into(), steps: plan.steps, notes: plan.notes, kept_range, parts }
    }
}

/// What is exported.
pub struct Source<'a> {
    /// For a layer's mask, its weights take the place of the heights.
    pub terrain: &'a Terrain,
    /// A bare terrain has none.
    pub scenery: Option<&'a Scenery>,
    /// Where the map's corner lies in its project.
    pub origin: [f64; 2],
    pub kept_range: Option<[f64; 2]>,
    /// With its georeference for the terrain's own frame.
    pub metadata: Metadata,
    /// What building it had to say.
    pub notes: Vec<String>,
    /// Whether the steps and the settings are to be files too, as they are in a zip.
    pub is_described: bool,
}

impl<'a> Source<'a> {
    /// A terrain that belongs to no project.
    pub fn bare(terrain: &'a Terrain) -> Self {
        let metadata = terrain.metadata.as_deref().cloned().unwrap_or_default();
        Self {
            terrain,
            scenery: None,
            origin: [0.0; 2],
            kept_range: None,
            metadata,
            notes: Vec::new(),
            is_described: false,
        }
    }

    /// [`export`], in one go.
    pub fn export(self, format: &str, options: &Value) -> Result<Export> {
        finish(export(self, format, options, Progress::default()))
    }
}

/// The share of an export's progress that comes before its files are zipped.
const BEFORE_ZIP: f32 = 0.9;

/// The share of the writing's progress that goes to finding the holes, if there are any.
const FINDING_HOLES: f32 = 0.1;

pub fn read_options(frame: Frame, format: &str, options: &Value) -> Result<Options> {
    Options::read(Format::named(format)?, options, frame)
}

/// Checks a project's export before it is built. Gives the frame that is written, and the options for [`export`].
pub fn prepare_export(frame: Frame, format: &str, options: &Value) -> Result<(Frame, Value)> {
    let request = ExportRequest::new(frame, format, options, None, &Scenery::default())?;
    let mut options = options.clone();
    options["size"] = request.options.size.unwrap_or(request.layout.side).into();
    Ok((request.layout.frame, options))
}

pub async fn export(source: Source<'_>, format: &str, options: &Value, progress: Progress) -> Result<Export> {
    let sea_level = source.scenery.map(|scenery| scenery.sea_level);
    let bare = Scenery::default();
    let scenery = source.scenery.unwrap_or(&bare);
    let mut request = ExportRequest::new(source.terrain.frame(), format, options, sea_level, scenery)?;
    if request.options.layer.is_some() && source.scenery.is_none() {
        return Err(Error::Refused("a bare terrain has no layers, so give a mask".into()));
    }
    check_held(request.layout.frame.size())?;
    source.terrain.check()?;
    let frame = request.layout.frame;
    request.metadata = source.metadata.stretched(source.terrain.frame().far_corner(), frame.far_corner());
    let resampled = (frame != source.terrain.frame()).then(|| source.terrain.resampled(frame)).transpose()?;
    let terrain = resampled.as_ref().unwrap_or(source.terrain);
    let measured = measure(&request, terrain, scenery, None)?;
    let values = measured.as_ref().unwrap_or(&terrain.heights);
    request.set_range(range::choose(&request, values.range().map(f64::from), source.kept_range)?)?;

    let mut writing = progress.part(0.0, if request.options.zip { BEFORE_ZIP } else { 1.0 });
    let mut notes = source.notes;
    let mut holes = None;
    if request.has_holes {
        let overview = Overview::for_mask(terrain, scenery, scenery.holes.rule.as_ref())?;
        holes = Holes::find(&LandCover::new(terrain, scenery, &overview), &writing.part(0.0, FINDING_HOLES)).await?;
        writing = writing.part(FINDING_HOLES, 1.0);
        request.has_holes = holes.is_some();
        notes.extend(holes.is_none().then(|| "No hole is open at this size, so the files have none.".into()));
    }

    let earlier = source.kept_range.or(request.options.keep).filter(|_| request.keeps_range());
    let mut plan = changes::plan_after(&request, earlier, source.origin);
    plan.notes.extend(notes);
    let writer = FileWriter::new(&request, terrain, scenery, values, holes.as_ref());
    let (mut files, learned) = writer.write_all(&plan.files, &writing).await?;
    plan.settings.extend(learned);
    if request.options.zip || source.is_described {
        files.extend(descriptions(&request, &plan));
    }
    if request.options.zip {
        let bytes = super::zip::write(files, &progress.part(BEFORE_ZIP, 1.0)).await?;
        files = vec![File { name: request.zip_name(), bytes }];
    }
    Ok(Export::of(&request, plan, files))
}

fn descriptions(request: &ExportRequest, plan: &ExportPlan) -> [File; 2] {
    let settings = serde_json::to_vec_pretty(&plan.settings).expect("plain data");
    [
        File { name: "README.txt".into(), bytes: plan.as_text(request.format.title).into() },
        File { name: "settings.json".into(), bytes: settings },
    ]
}

/// What the format stores, if not heights.
fn measure(
    request: &ExportRequest,
    terrain: &Terrain,
    scenery: &Scenery,
    overview: Option<&Overview>,
) -> Result<Option<Grid>> {
    if let Some(mask) = &request.options.mask {
        let own = overview.is_none().then(|| Overview::for_mask(terrain, scenery, Some(mask))).transpose()?;
        return LandCover::new(terrain, scenery, overview.or(own.as_ref()).expect("one or the other"))
            .mask(mask, terrain.heights.whole())
            .map(Some);
    }
    if request.options.lacks_mask(request.format) {
        return Grid::level_at(terrain.heights.width, terrain.heights.height, 1.0).map(Some);
    }
    let sun = [request.options.altitude, request.options.azimuth];
    request.format.measure.map(|measure| measure.of(terrain, sun, request.sea_level)).transpose()
}
