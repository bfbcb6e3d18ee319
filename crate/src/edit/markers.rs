//! Edits to the named places.

use super::{Draft, Given, Names};
use crate::document::Command;
use crate::materials::Marker;
use crate::operations::prelude::*;

parameters! {
    /// A place on the map, or off it.
    pub struct Place {
        /// Metres east of the north-west corner.
        x: f64 = Parameter::east(0.0).required(),
        /// Metres south of the north-west corner.
        y: f64 = Parameter::south(0.0).required(),
    }
}

impl From<[f64; 2]> for Place {
    fn from([x, y]: [f64; 2]) -> Self {
        Self { x, y }
    }
}

pub fn add(draft: &mut Draft, mut given: Given<Place>) -> Result<()> {
    let names = || draft.document.markers.iter().map(|marker| &marker.name).collect::<Names>();
    let name = given.take_name()?.unwrap_or_else(|| names().numbered("Marker"));
    let Place { x, y } = given.read(draft.frame())?;
    let [x, y] = draft.document.settings.to_document().place([x, y]);
    let marker = Marker { id: draft.new_id(), name, x, y };
    draft.push(Command::SetMarker { marker });
    Ok(())
}

pub fn update(draft: &mut Draft, id: u32, mut changes: Given<Place>) -> Result<()> {
    let settings = &draft.document.settings;
    let old = &draft.document.markers[draft.document.marker_index(id)?];
    let name = changes.take_name()?.unwrap_or_else(|| old.name.clone());
    let shown = settings.to_map().place([old.x, old.y]);
    if let Some(place) = changes.0.as_object_mut() {
        place.entry("x").or_insert(shown[0].into());
        place.entry("y").or_insert(shown[1].into());
    }
    let Place { x, y } = changes.read(draft.frame())?;
    let [x, y] = if [x, y] == shown { [old.x, old.y] } else { settings.to_document().place([x, y]) };
    let marker = Marker { id, name, x, y };
    if [x, y] != [old.x, old.y] {
        super::attachments::follow_place(draft, [old.x, old.y], [x, y])?;
    }
    if marker != *old {
        draft.push(Command::SetMarker { marker });
    }
    Ok(())
}

pub fn remove(draft: &mut Draft, id: u32) -> Result<()> {
    draft.push(Command::RemoveMarker { id });
    Ok(())
}
