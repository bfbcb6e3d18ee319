//! Builds a document for an export, and writes it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Built, Plan, Recipe, Warning};
use crate::Result;
use crate::document::Command;
use crate::formats::{self, Export, Source};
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
    /// `ready` is used instead of building, if it is what would be built.
    pub async fn export(
        &self,
        format: &str,
        options: &Value,
        ready: Option<&Built>,
        progress: Progress,
    ) -> Result<Exported> {
        let document = &self.document;
        let own = document.settings.frame;
        let (size, mut options) = formats::prepare_export(own, format, options)?;
        let is_nearby = NEARBY.contains(&(size as f64 / own.size() as f64));
        let frame = if is_nearby { own } else { own.checked_with_size(size as f64)? };
        let fresh;
        let built = match ready.filter(|ready| ready.key == Plan::new(document, frame).key()) {
            Some(ready) => ready,
            None => {
                fresh = self.build(frame, None, progress.part(0.0, BUILDING)).await?;
                &fresh
            }
        };
        let kept_range = document.export_ranges.get(format).copied();
        let kept_steps = document.export_steps.get(format);
        if let Some(steps) = kept_steps.filter(|_| options[formats::PREVIOUS].is_null()) {
            options[formats::PREVIOUS] = steps.clone();
        }
        let warnings = built.report.warnings.clone();
        let note =
            |warning: &Warning| Ok(format!("{}: {}.", document.layers.get(warning.layer)?.name, warning.message));
        let notes = warnings.iter().map(note).collect::<Result<Vec<_>>>()?;
        let scenery = built.report.scenery(document, &self.assets);
        let source = Source {
            terrain: &built.terrain,
            scenery: Some(&scenery),
            origin: document.settings.origin,
            kept_range,
            notes,
        };
        let export = formats::export(source, format, &options, progress.part(BUILDING, 1.0)).await?;

        let steps = serde_json::to_value(&export.steps).expect("plain data");
        let is_new = |range: &[f64; 2]| kept_range != Some(*range) || kept_steps != Some(&steps);
        let range = export.kept_range.filter(is_new);
        let command = range.map(|_| Command::KeepRange { format: format.into(), range, steps: Some(steps) });
        Ok(Exported { export, record: ExportRecord { command, warnings } })
    }
}
