//! The edits that users make. Each is checked, and becomes the commands that carry it out.
//!
//! Places in an edit count from the map's north-west corner.

mod draft;
mod given;
mod layer_fields;
mod layers;
mod map;
mod markers;
mod names;
mod reframe;
mod stacking;

use serde::Deserialize;

pub use draft::Draft;
pub use given::{Given, Id};
pub use layer_fields::{LayerChanges, NewLayer};
pub use layers::{Seeded, bake};
pub use map::{MapChanges, map_parameters, new_settings};
pub use markers::Place;
pub use names::Names;
pub use reframe::Crop;
pub use stacking::{Position, add_stroke};

use crate::Result;
use crate::field::Region;

#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Edit {
    AddLayer {
        layer: NewLayer,
        position: Given<Position>,
    },
    /// An empty group, whose layers will share its strength and its mask.
    AddGroup {
        group: LayerChanges,
        position: Given<Position>,
    },
    /// Parameters that are not named keep their values, and null gives one its default.
    UpdateLayer {
        id: Id,
        changes: LayerChanges,
    },
    MoveLayer {
        id: Id,
        position: Given<Position>,
    },
    RemoveLayer {
        id: Id,
    },
    /// The copy goes just above.
    DuplicateLayer {
        id: Id,
    },
    /// Takes away the mask's rule and all that was painted on it.
    ClearMask {
        id: Id,
    },
    /// Takes away every stroke of the material brush.
    ClearPaint,
    /// Gives each layer that has a seed a new one, made from this.
    Reseed {
        seed: Given<Seeded>,
    },
    Update {
        changes: Given<MapChanges>,
    },
    /// Keeps the cell size, so the borders are rounded to whole cells.
    Crop {
        region: Given<Crop>,
    },
    AddMarker {
        marker: Given<Place>,
    },
    /// Fields that are not named keep their values.
    UpdateMarker {
        id: Id,
        changes: Given<Place>,
    },
    RemoveMarker {
        id: Id,
    },
    /// With no region, the picture is stretched over the map.
    #[serde(skip)]
    SetTrace {
        picture: Option<Vec<u8>>,
        region: Option<Region>,
    },
}

impl Edit {
    pub fn add_layer(layer: NewLayer) -> Self {
        Self::AddLayer { layer, position: Given::default() }
    }

    /// Adds its commands to `draft`.
    pub fn draft(self, draft: &mut Draft) -> Result<()> {
        match self {
            Self::AddLayer { layer, position } => layers::add(draft, layer, position.read(draft.frame())?),
            Self::AddGroup { group, position } => layers::add_group(draft, group, position.read(draft.frame())?),
            Self::UpdateLayer { id, changes } => layers::update(draft, id.0, changes),
            Self::MoveLayer { id, position } => stacking::move_layer(draft, id.0, position.read(draft.frame())?),
            Self::RemoveLayer { id } => layers::remove(draft, id.0),
            Self::DuplicateLayer { id } => layers::duplicate(draft, id.0),
            Self::ClearMask { id } => layers::clear_mask(draft, id.0),
            Self::ClearPaint => map::clear_paint(draft),
            Self::Reseed { seed } => layers::reseed(draft, seed.read(draft.frame())?),
            Self::Update { changes } => map::update(draft, changes),
            Self::Crop { region } => reframe::crop(draft, region.read(draft.frame())?),
            Self::AddMarker { marker } => markers::add(draft, marker),
            Self::UpdateMarker { id, changes } => markers::update(draft, id.0, changes),
            Self::RemoveMarker { id } => markers::remove(draft, id.0),
            Self::SetTrace { picture, region } => map::set_trace(draft, picture.as_deref(), region),
        }
    }
}
