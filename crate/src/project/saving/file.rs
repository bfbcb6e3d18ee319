//! The `.terrasketch` file: a zip of the document, its assets, and the terrains that were built from it.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::{Cause, VERSION, assemble, check_version, damaged, parse, stored};
use crate::codecs::lossless;
use crate::field::{Terrain, reserved};
use crate::formats::Sink;
use crate::operations::{Assets, Category};
use crate::project::plan::Plan;
use crate::project::{Built, Document, Project, Recipe, SharedCache};
use crate::steps::{Progress, finish};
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
}

impl Output {
    fn name(&self) -> String {
        self.layer.map_or("heights.grid".into(), |id| format!("erosion/{id}.grid"))
    }
}

impl Recipe {
    /// Without `heights`, only the terrains that cannot be built again are written.
    pub async fn save(&self, heights: bool, cache: &SharedCache, progress: Progress) -> Result<Vec<u8>> {
        self.write(heights, cache, progress)
            .await
            .map_err(|cause| Error::Refused(format!("cannot save the project: {cause}")))
    }

    async fn write(&self, heights: bool, cache: &SharedCache, progress: Progress) -> Result<Vec<u8>, Cause> {
        let plan = Plan::new(&self.document, self.frame);
        let erosion = plan.steps.iter().filter_map(|step| step.layer).filter(|layer| layer.is(Category::Erode));
        let mut lasts: Vec<_> = erosion.map(|layer| Some(layer.id)).collect();
        if stored::current_revision(&plan, plan.steps.len()) == 0 && !plan.steps.is_empty() {
            lasts.push(None);
        }
        let (assets, mut zip) = (self.document.assets(), ZipWriter::new(Sink::default()));
        let mut room = (MAX_BYTES - MAX_MANIFEST_BYTES)
            .checked_sub(assets.iter().map(|id| lossless::length(&self.assets[id])).sum())
            .ok_or("its heightmaps take more than 1.75 GiB")?;
        let (count, mut outputs) = (assets.len() + lasts.len(), Vec::new());
        // Its name at a fixed place tells a project from any other zip.
        zip.start_file("terrasketch", SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored))?;
        for (index, id) in assets.iter().enumerate() {
            zip.start_file(format!("assets/{}.grid", id.asset), options())?;
            lossless::write(&self.assets[id], &mut zip, &progress.nth(index, count)).await?;
        }
        for (index, layer) in lasts.into_iter().enumerate() {
            let (steps, progress) = (
                layer.map_or(Ok(plan.steps.len()), |id| plan.count_to(id))?,
                progress.nth(assets.len() + index, count),
            );
            let current = stored::current_revision(&plan, steps);
            let older = stored::get(&self.assets, plan.lineage_at(steps))
                .filter(|&(_, revision)| current > 0 && revision != current);
            let built = if heights && older.is_none() {
                self.build_to(layer, cache, progress.part(0.0, 0.5)).await.ok()
            } else {
                None
            };
            // A layer that cannot be built must not keep the work from being saved.
            let Some((terrain, revision)) = older.or(built.as_ref().map(|built| (&built.terrain, current))) else {
                continue;
            };
            let Some(left) = room.checked_sub(lossless::length(terrain)) else { continue };
            let output = Output { layer, revision };
            zip.start_file(output.name(), options())?;
            lossless::write(terrain, &mut zip, &progress.part(0.5, 1.0)).await?;
            room = left;
            outputs.push(output);
        }
        let manifest = serde_json::to_vec(&Manifest { version: VERSION, document: self.document.clone(), outputs })?;
        if manifest.len() as u64 > MAX_MANIFEST_BYTES {
            return Err("its strokes take more than 256 MiB: bake some layers".into());
        }
        zip.start_file(MANIFEST, options())?;
        zip.write_all(&manifest)?;
        Ok(zip.finish()?.0.into_inner())
    }
}

fn options() -> SimpleFileOptions {
    SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Deflated).compression_level(Some(1))
}

impl Project {
    pub fn save(&self, heights: bool) -> Result<Vec<u8>> {
        let recipe = self.recipe(None)?;
        if let Some(live) = self.ready(recipe.frame).filter(|live| heights && self.cache.get(live.key).is_none()) {
            self.cache.keep(live.key, &live.terrain);
        }
        finish(recipe.save(heights, &self.cache, Progress::default()))
    }

    /// `name` is used in messages.
    pub fn open(bytes: &[u8], name: &str) -> Result<Self> {
        Unpacked::read(bytes, name)?.into_project(name)
    }
}

/// A file's entries. Reading them is the slow part of opening it, and can be done on another thread.
pub struct Unpacked {
    pub manifest: Vec<u8>,
    pub grids: BTreeMap<String, Arc<Terrain>>,
}

impl Unpacked {
    pub fn read(bytes: &[u8], name: &str) -> Result<Self> {
        unpack(bytes).map_err(|cause| Error::unreadable(name, cause))
    }

    pub fn into_project(self, name: &str) -> Result<Project> {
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
    check_version(&json)?;
    let mut grids = BTreeMap::new();
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index).map_err(damaged)?;
        let (name, length) = (entry.name().map_err(damaged)?.to_string(), entry.size());
        // macOS adds entries of its own when it zips a folder again.
        if name.ends_with(".grid") && !name.starts_with("__MACOSX") {
            let terrain = lossless::read(&mut entry, length)?;
            terrain.check().map_err(damaged)?;
            grids.insert(name, Arc::new(terrain));
        }
    }
    Ok(Unpacked { manifest: json, grids })
}

fn open(Unpacked { manifest, grids }: Unpacked) -> Result<Project, Cause> {
    let grid = |name: &str| grids.get(name).cloned().ok_or_else(|| damaged(format!("{name} is missing")));
    let (Manifest { document, mut outputs, .. }, mut assets) = (parse(&manifest)?, Assets::new());
    for id in document.assets() {
        assets.insert(id.clone(), grid(&format!("assets/{}.grid", id.asset))?);
    }
    let mut project = assemble(document, assets)?;
    let (plan, mut finished) = (Plan::new(&project.document, project.frame()), None);
    outputs.sort_by_key(|output| output.layer);
    outputs.dedup_by_key(|output| output.layer);
    for output in outputs {
        let steps = output.layer.map_or(Ok(plan.steps.len()), |id| plan.count_to(id)).map_err(damaged)?;
        let terrain = grid(&output.name())?;
        if steps == plan.steps.len() && terrain.frame() == plan.frame {
            finished = Some(Built { terrain: terrain.try_clone()?, key: plan.key() });
        }
        project.stored.insert(stored::id(plan.lineage_at(steps), output.revision), terrain);
    }
    finished.map_or(Ok(()), |built| project.show(built))?;
    Ok(project)
}
