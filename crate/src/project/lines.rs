//! Adds what a GeoJSON or a GPX file has on the map.

use serde::Serialize;

use super::Project;
use crate::Result;
use crate::edit::{Edit, LineOptions, Tracing};

/// What a file of lines became.
#[derive(Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ImportedLines {
    /// The ids of the roads, rivers and lakes.
    pub layers: Vec<u32>,
    /// The names of the masks that the outlines became.
    pub masks: Vec<String>,
    pub markers: Vec<u32>,
    /// What was left out, in words for the user.
    pub notes: Vec<String>,
}

impl Project {
    /// `name` is used in messages.
    pub fn import_lines(&mut self, bytes: &[u8], name: &str, options: &LineOptions) -> Result<ImportedLines> {
        let georeference = self.document().settings.map_georeference();
        self.add_tracing(Tracing::read(bytes, name, self.frame(), georeference, options)?)
    }

    /// As one undo step.
    pub fn add_tracing(&mut self, Tracing { figures, notes }: Tracing) -> Result<ImportedLines> {
        self.surface.check_idle()?;
        let mut imported = ImportedLines { notes, ..ImportedLines::default() };
        self.begin_transaction();
        let added = figures.iter().try_for_each(|figure| {
            // Not through `edit`, which would lay each one on the terrain on show.
            let edit = figure.edit(self.document())?;
            let mut draft = self.journal.draft(Default::default());
            if let Edit::SetMask { name, .. } = &edit {
                imported.masks.push(name.clone());
            }
            let ids = match edit {
                Edit::AddLayer { .. } => Some(&mut imported.layers),
                Edit::AddMarker { .. } => Some(&mut imported.markers),
                _ => None,
            };
            edit.draft(&mut draft)?;
            ids.into_iter().for_each(|ids| ids.extend(draft.added));
            draft.into_change().map_or(Ok(()), |change| self.journal.perform(change, false))
        });
        self.end_transaction(added.is_ok())?;
        self.surface.follow(&self.journal);
        added.map(|()| imported)
    }
}
