//! The `.terrasketch` file: a zip of the document, its assets, and the terrains that were built from it.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::migration::{land_range, report_of, version_of};
use super::{Cause, Opened, VERSION, damaged, parse};
use crate::build::{Budget, Built, Plan, Recipe, Report, Stage, StoredOutput, StoredOutputs};
use crate::codecs::lossless;
use crate::document::Document;
use crate::field::{HEIGHT_LIMIT, Terrain, reserved};
use crate::formats::Sink;
use crate::operations::parameter::AssetId;
use crate::operations::{Assets, Category};
use crate::steps::Progress;
use crate::{Error, Result};

const MANIFEST: &str = "project.json";
const MAX_BYTES: u64 = 2 << 30;
const MAX_MANIFEST_BYTES: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u32,
    document: Document,
    outputs: Vec<Output>,
}

/// The terrain after a layer, or with none the finished one.
#[derive(Serialize, Deserialize)]
struct Output {
    layer: Option<u32>,
    revision: u32,
    /// Format 1 has none.
    report: Option<Report>,
}

impl Output {
    fn name(&self) -> String {
        self.layer.map_or("heights.grid".into(), |id| format!("erosion/{id}.grid"))
    }
}

fn asset_name(id: &AssetId) -> String {
    format!("assets/{}.grid", id.asset)
}

/// Without `heights`, only the results that cannot be built again are written. `ready` saves building the last.
pub async fn save(recipe: &Recipe, heights: bool, ready: Option<&Built>, progress: Progress) -> Result<Vec<u8>> {
    if recipe.document.hosted_layers().iter().all(|layer| layer.definition().is_none()) {
        return write(recipe, recipe, heights, ready, progress).await.map_err(unsaved);
    }
    let saved = recipe.keeping_outputs(progress.part(0.0, 0.5)).await;
    write(recipe, &saved, heights, ready, progress.part(0.5, 1.0)).await.map_err(unsaved)
}

/// Builds nothing, so layers of a host's operations must have their outputs already.
pub async fn save_as_kept(recipe: &Recipe) -> Result<Vec<u8>> {
    write(recipe, recipe, false, None, Progress::default()).await.map_err(unsaved)
}

fn unsaved(cause: Cause) -> Error {
    Error::Refused(format!("cannot save the project: {cause}"))
}

/// Writes the document of `saved`, which builds what that of `recipe` does, but under other keys.
async fn write(
    recipe: &Recipe,
    saved: &Recipe,
    heights: bool,
    ready: Option<&Built>,
    progress: Progress,
) -> Result<Vec<u8>, Cause> {
    let frame = recipe.document.settings.frame;
    let plan = Plan::new(&recipe.document, frame);
    let erosion = plan.steps.iter().filter_map(|step| step.layer()).filter(|layer| layer.is(Category::Erode));
    let mut lasts: Vec<_> = erosion.map(|layer| Some(layer.id)).collect();
    if StoredOutputs::current_revision(&plan, plan.steps.len()) == 0 && !plan.steps.is_empty() {
        lasts.push(None);
    }
    let assets = saved.document.assets();
    let count = assets.len() + lasts.len();
    let mut room = (MAX_BYTES - MAX_MANIFEST_BYTES)
        .checked_sub(assets.iter().map(|id| lossless::length(&saved.assets[id])).sum())
        .ok_or("its heightmaps take more than 1.75 GiB")?;

    let mut zip = ZipWriter::new(Sink::default());
    // Its name at a fixed place tells a project from any other zip.
    zip.start_file("terrasketch", SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored))?;
    for (index, id) in assets.iter().enumerate() {
        zip.start_file(asset_name(id), options())?;
        lossless::write(&saved.assets[id], &mut zip, &progress.nth(index, count)).await?;
    }
    let is_within_budget = heights && Budget::PROJECT.check(&recipe.document, None).is_ok();
    let mut outputs = Vec::new();
    for (index, layer) in lasts.into_iter().enumerate() {
        let steps = plan.count_to(layer)?;
        let progress = progress.nth(assets.len() + index, count);
        let current = StoredOutputs::current_revision(&plan, steps);
        let ready = ready.filter(|ready| ready.key == plan.key_of(Stage::after(steps)));
        let fresh;
        let (terrain, report, revision) = match (recipe.stored.irreplaceable(&plan, steps), ready) {
            (Some(output), _) => (&*output.terrain, &output.report, output.revision),
            _ if !heights => continue,
            (None, Some(ready)) => (&ready.terrain, &ready.report, current),
            (None, None) => {
                // Neither a layer that cannot be built nor too much work must keep the project from being saved.
                if !is_within_budget && !recipe.stored.0.contains_key(&plan.lineage_at(steps)) {
                    continue;
                }
                let Ok(built) = recipe.build(frame, layer, progress.part(0.0, 0.5)).await else { continue };
                fresh = built;
                (&fresh.terrain, &fresh.report, current)
            }
        };
        let Some(left) = room.checked_sub(lossless::length(terrain)) else { continue };
        let mut report = Report { dry_key: 0, ..report.clone() };
        report.warnings.iter_mut().for_each(|warning| warning.lineage = 0);
        let output = Output { layer, revision, report: Some(report) };
        zip.start_file(output.name(), options())?;
        lossless::write(terrain, &mut zip, &progress.part(0.5, 1.0)).await?;
        room = left;
        outputs.push(output);
    }
    let manifest = serde_json::to_vec(&Manifest { version: VERSION, document: saved.document.clone(), outputs })?;
    if manifest.len() as u64 > MAX_MANIFEST_BYTES {
        return Err("its strokes take more than 256 MiB: bake some layers".into());
    }
    zip.start_file(MANIFEST, options())?;
    zip.write_all(&manifest)?;
    Ok(zip.finish()?.0.into_inner())
}

fn options() -> SimpleFileOptions {
    SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Deflated).compression_level(Some(1))
}

/// A file's entries. Reading them is the slow part of opening it, and can be done on another thread.
pub struct Unpacked {
    pub manifest: String,
    pub grids: BTreeMap<String, Arc<Terrain>>,
}

impl Unpacked {
    pub fn read(bytes: &[u8], name: &str) -> Result<Self> {
        unpack(bytes).map_err(|cause| Error::unreadable(name, cause))
    }

    /// `name` is used in messages.
    pub fn open(self, name: &str) -> Result<Opened> {
        open(self).map_err(|cause| Error::unreadable(name, cause))
    }
}

fn unpack(bytes: &[u8]) -> Result<Unpacked, Cause> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|_| match bytes {
        [] => "the file is empty",
        [b'P', b'K', ..] => "the file is cut short or damaged",
        _ => "it is not a Terrasketch project",
    })?;
    let entry = zip.by_name(MANIFEST).map_err(|_| "it is not a Terrasketch project")?.size();
    if entry > MAX_MANIFEST_BYTES || zip.decompressed_size().is_none_or(|size| size > MAX_BYTES.into()) {
        return Err("it expands past the limit of 2 GiB in all, and 256 MiB of JSON".into());
    }
    let mut json = reserved(entry as usize + 1)?;
    zip.by_name(MANIFEST)?.take(entry + 1).read_to_end(&mut json).map_err(damaged)?;
    if json.len() as u64 != entry {
        return Err(damaged("it expands past the size that it states"));
    }
    version_of(&json)?;
    let mut grids = BTreeMap::new();
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index).map_err(damaged)?;
        let name = entry.name().map_err(damaged)?.to_string();
        let length = entry.size();
        // macOS adds entries of its own when it zips a folder again.
        if name.ends_with(".grid") && !name.starts_with("__MACOSX") {
            let terrain = lossless::read(&mut entry, length)?;
            terrain.check().map_err(damaged)?;
            grids.insert(name, Arc::new(terrain));
        }
    }
    Ok(Unpacked { manifest: String::from_utf8(json).map_err(damaged)?, grids })
}

fn open(Unpacked { manifest, grids }: Unpacked) -> Result<Opened, Cause> {
    let grid = |name: &str| grids.get(name).cloned().ok_or_else(|| damaged(format!("{name} is missing")));
    let Manifest { version, document, outputs } = parse(manifest.as_bytes())?;
    let mut assets = Assets::new();
    for id in document.assets() {
        assets.insert(id.clone(), grid(&asset_name(&id))?);
    }
    let opened = Opened::new(version, document, assets)?;
    let plan = Plan::new(&opened.document, opened.document.settings.frame);
    let mut stored = BTreeMap::new();
    let mut earlier = (0, None);
    for output in outputs {
        let steps = plan.count_to(output.layer).map_err(damaged)?;
        let terrain = grid(&output.name())?;
        // One whose warnings are not known is built again, to the same heights.
        let Some(mut report) = output.report.or_else(|| report_of(&plan, steps)) else { continue };
        let range = if version < 3 { land_range(&plan, earlier, steps, &terrain) } else { report.land_range };
        report.land_range = range.filter(|range| range.iter().all(|height| height.abs() <= HEIGHT_LIMIT));
        earlier = (steps, report.land_range);
        report.features.iter().try_for_each(|feature| feature.geometry.check()).map_err(damaged)?;
        report.water.iter().try_for_each(|water| water.check()).map_err(damaged)?;
        for warning in &mut report.warnings {
            warning.lineage = plan.lineage_at(plan.count_to(Some(warning.layer)).map_err(damaged)?);
        }
        stored.insert(plan.lineage_at(steps), StoredOutput { terrain, report, revision: output.revision });
    }
    Ok(Opened { stored: StoredOutputs(Arc::new(stored)), ..opened })
}
