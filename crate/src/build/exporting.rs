//! Builds a document for an export, and writes it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::runner::{home_seen_from, runs_of};
use super::{Built, Masking, Plan, Recipe, Report, Warning};
use crate::document::Command;
use crate::formats::{self, Export, Forecast, LandSummary, Source};
use crate::materials::Scenery;
use crate::operations::prelude::*;
use crate::steps::Progress;

/// Sizes this near the map's own gain no detail from building again, and erosion would move the land that was seen.
const NEARBY: std::ops::RangeInclusive<f64> = 0.75..=4.0 / 3.0;
/// The share of the progress that building takes.
const BUILDING: f32 = 0.7;

pub struct Exported {
    pub export: Export,
    pub record: ExportRecord,
}

/// What a project keeps of an export.
#[derive(Serialize, Deserialize)]
pub struct ExportRecord {
    /// Keeps an engine's range and numbers for its next export, if they are new.
    pub command: Option<Command>,
    pub warnings: Vec<Warning>,
}

impl Recipe {
    /// What an export will hold. It builds nothing, and knows of tunnels from the `latest` report.
    pub fn plan_export(
        &self,
        format: &str,
        options: &Value,
        land: Option<LandSummary>,
        latest: &Report,
    ) -> Result<Forecast> {
        self.check_exported_mask(format, options)?;
        let scenery = latest.scenery(&self.document, &self.assets);
        let settings = &self.document.settings;
        let frame = settings.full_frame();
        formats::plan_export(frame, &scenery, settings.metadata(frame), format, options, land)
    }

    /// Refuses a mask or a layer that the document lacks. Gives the layer whose mask is asked for, if one is.
    pub(super) fn check_exported_mask(&self, format: &str, options: &Value) -> Result<Option<u32>> {
        let own = self.document.settings.frame;
        let options = formats::read_options(own, format, options)?;
        if let Some(mask) = &options.mask {
            self.document.check_mask(mask)?;
            mask.check_images(&Context { assets: Some(&self.assets), ..Context::default() })?;
        }
        match options.layer.filter(|&id| Plan::new(&self.document, own).count_to(Some(id)).is_err()) {
            Some(id) => Err(Error::invalid("layer", "the id of a visible layer", id)),
            None => Ok(options.layer),
        }
    }

    /// A visible layer's mask as the layer meets it, as the heights of a terrain.
    async fn layer_mask(&self, id: u32, frame: Frame, progress: Progress) -> Result<Terrain> {
        let Self { document, assets, .. } = self;
        let plan = Plan::new(document, frame);
        let beneath = plan.count_beneath(id)?;
        let Built { terrain, report, .. } = &self.build_steps(&plan, beneath, progress).await?;
        let layer = document.layers.get(id)?;
        let raster = plan.raster(beneath);
        let home = runs_of(layer, raster).pop();
        let context = Context {
            assets: Some(assets),
            sea_level: Some(document.settings.sea_level),
            home: home.and_then(|home| home_seen_from(layer, home, raster)),
            ..Context::default()
        };
        let weights = Masking { document, assets, report }.whole(layer, raster.origin, terrain, &context)?;
        raster.cut(&Terrain::of(weights, raster.frame.cell_size), plan.map)
    }

    /// `ready` is used instead of building, if it is what would be built.
    pub async fn export(
        &self,
        format: &str,
        options: &Value,
        ready: Option<&Built>,
        progress: Progress,
    ) -> Result<Exported> {
        self.export_whole(format, options, ready, false, progress).await
    }

    pub(super) async fn export_whole(
        &self,
        format: &str,
        options: &Value,
        ready: Option<&Built>,
        is_described: bool,
        progress: Progress,
    ) -> Result<Exported> {
        let masked_layer = self.check_exported_mask(format, options)?;
        let document = &self.document;
        let own = document.settings.frame;
        let (written, options) = formats::prepare_export(document.settings.full_frame(), format, options)?;
        let size = written.size();
        formats::check_held(size)?;
        let is_nearby = NEARBY.contains(&(size as f64 / own.size() as f64));
        let frame = if is_nearby { own } else { own.checked_with_size(size as f64)? };
        let mut building = progress.part(0.0, BUILDING);
        let mut layer_mask = None;
        if let Some(id) = masked_layer {
            layer_mask = Some(self.layer_mask(id, frame, building.nth(0, 2)).await?);
            building = building.nth(1, 2);
        }
        let own_plan = Plan::new(document, frame);
        let is_laid_again = written != frame && own_plan.source_count() < own_plan.steps.len();
        let plan = if is_laid_again { Plan::resampled(document, frame, written) } else { own_plan };
        let fresh;
        let built = match ready.filter(|ready| ready.key == plan.key()) {
            Some(ready) => ready,
            None => {
                fresh = self.build_steps(&plan, plan.steps.len(), building).await?;
                &fresh
            }
        };
        let warnings = built.warnings(&plan);
        let scenery = built.report.scenery(document, &self.assets);
        let source = self.source(layer_mask.as_ref().unwrap_or(&built.terrain), &scenery, format, &warnings)?;
        let options = self.with_previous(format, options);
        let export =
            formats::export(Source { is_described, ..source }, format, &options, progress.part(BUILDING, 1.0)).await?;
        Ok(self.recorded(format, export, warnings))
    }

    pub(super) fn source<'a>(
        &self,
        terrain: &'a Terrain,
        scenery: &'a Scenery,
        format: &str,
        warnings: &[Warning],
    ) -> Result<Source<'a>> {
        let document = &self.document;
        let note = |warning: &Warning| {
            Ok(format!("{}: {}.", document.layers.get(warning.layer)?.name, warning.text(document)))
        };
        Ok(Source {
            terrain,
            metadata: document.settings.metadata(terrain.frame()),
            scenery: Some(scenery),
            origin: document.settings.origin,
            kept_range: document.export_ranges.get(format).copied(),
            notes: warnings.iter().map(note).collect::<Result<_>>()?,
            is_described: false,
        })
    }

    /// With the steps of the last export in this format, unless they name others.
    pub(super) fn with_previous(&self, format: &str, mut options: Value) -> Value {
        if let Some(steps) = self.document.export_steps.get(format).filter(|_| options[formats::PREVIOUS].is_null()) {
            options[formats::PREVIOUS] = steps.clone();
        }
        options
    }

    pub(super) fn recorded(&self, format: &str, export: Export, warnings: Vec<Warning>) -> Exported {
        let kept_range = self.document.export_ranges.get(format).copied();
        let kept_steps = self.document.export_steps.get(format);
        let steps = serde_json::to_value(&export.steps).expect("plain data");
        let is_new = |range: &[f64; 2]| kept_range != Some(*range) || kept_steps != Some(&steps);
        let range = export.kept_range.filter(is_new);
        let command = range.map(|_| Command::KeepRange { format: format.into(), range, steps: Some(steps) });
        Exported { export, record: ExportRecord { command, warnings } }
    }
}
