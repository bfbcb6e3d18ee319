//! The edits that users make. Each is checked, and becomes the commands that carry it out.
//!
//! Places in an edit count from the map's north-west corner.

mod attachments;
mod cover;
mod draft;
mod given;
pub mod groups;
mod imports;
mod layer_fields;
mod layers;
mod locks;
mod map;
mod markers;
mod materials;
mod names;
mod reframe;
mod regions;
mod stacking;
mod tracing;

use serde::Deserialize;

pub use attachments::attachment;
pub use cover::Brushwork;
pub use draft::Draft;
pub use given::{Given, Id};
pub use layer_fields::{LayerChanges, NewLayer};
pub use layers::{Seeded, bake};
pub use locks::LockOutline;
pub use map::{MapChanges, map_parameters, new_settings};
pub use markers::Place;
pub use materials::import_paint;
pub use names::Names;
pub use reframe::Crop;
pub use regions::{NewRegion, RegionChanges, missing_materials};
pub use stacking::{Position, add_stroke};
pub use tracing::{LineKind, LineOptions, Traced, TracedKind, Tracing};

use crate::Result;
use crate::field::Region;
use crate::materials::{Material, Scatter};
use crate::operations::Mask;

/// Each variant is also a method of JavaScript's `Project`: its fields are the parameters, its comment the help.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(namespace))]
#[serde(rename_all = "camelCase")]
pub enum Edit {
    /// Gives the new layer's id. With no `index` it goes on top, but for `valley`, `cliff`, `imitate`, `inlay`, a river
    /// and a landform.
    AddLayer {
        layer: NewLayer,
        #[serde(default)]
        position: Given<Position>,
    },
    /// Gives the id of an empty group, whose layers share its strength and its mask.
    AddGroup {
        #[serde(default)]
        #[cfg_attr(target_arch = "wasm32", tsify(type = r#"Omit<LayerChanges, "parameters">"#))]
        group: LayerChanges,
        #[serde(default)]
        position: Given<Position>,
    },
    /// Parameters that are not named keep their values, and null gives one its default.
    UpdateLayer {
        id: Id,
        changes: LayerChanges,
    },
    /// A number is the layer's new place, counted from the bottom.
    MoveLayer {
        id: Id,
        #[serde(default, deserialize_with = "Given::or_first")]
        #[cfg_attr(target_arch = "wasm32", tsify(type = "number | Position"))]
        position: Given<Position>,
    },
    RemoveLayer {
        id: Id,
    },
    /// Gives the id of the copy, which lies just above.
    DuplicateLayer {
        id: Id,
    },
    /// Takes away a layer's mask: its rule, and all that was painted on it.
    ClearMask {
        id: Id,
    },
    /// Takes away every stroke of the material brush, and all paint that was imported.
    ClearPaint,
    /// Gives every layer that has a seed a new one, made from this.
    Reseed {
        #[serde(default, deserialize_with = "Given::or_first")]
        #[cfg_attr(target_arch = "wasm32", tsify(type = "number"))]
        seed: Given<Seeded>,
    },
    /// Changes the name, resolution, sea level, grid, look, symmetry or credits. A new `extent` scales everything, heights too.
    Update {
        changes: Given<MapChanges>,
    },
    /// Crops or extends the map to `region`, rounded to whole cells. Positions then count from its corner.
    Crop {
        region: Given<Crop>,
    },
    /// Gives the new marker's id.
    AddMarker {
        #[cfg_attr(target_arch = "wasm32", tsify(type = "Place & { name?: string }"))]
        marker: Given<Place>,
    },
    /// Fields that are not named keep their values.
    UpdateMarker {
        id: Id,
        #[cfg_attr(target_arch = "wasm32", tsify(type = "Partial<Place & { name: string }>"))]
        changes: Given<Place>,
    },
    RemoveMarker {
        id: Id,
    },
    /// Adds a named mask or changes its rule, and keeps what is painted on it. Use it as `{ by: "mask", name }`.
    SetMask {
        name: String,
        #[cfg_attr(target_arch = "wasm32", tsify(type = "Mask | null"))]
        mask: Given<Mask>,
    },
    /// All that refers to it follows.
    RenameMask {
        name: String,
        to: String,
    },
    /// It is refused while anything refers to the mask.
    RemoveMask {
        name: String,
    },
    /// Up to 16, bottom first. Null gives back the theme's. Paint follows the names.
    SetMaterials {
        #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly Material[] | null"))]
        materials: Given<Vec<Material>>,
    },
    /// Settings that are not named keep their values. Its paint follows a new name.
    UpdateMaterial {
        name: String,
        #[cfg_attr(target_arch = "wasm32", tsify(type = "Partial<Material>"))]
        changes: Given<Material>,
    },
    /// Its paint goes with it.
    RemoveMaterial {
        name: String,
    },
    /// Gives the id of a new set of objects.
    AddScatter {
        #[cfg_attr(target_arch = "wasm32", tsify(type = "Partial<Scatter>"))]
        scatter: Given<Scatter>,
    },
    /// Settings that are not named keep their values, and null gives one its default.
    UpdateScatter {
        id: Id,
        #[cfg_attr(target_arch = "wasm32", tsify(type = "Partial<Scatter>"))]
        changes: Given<Scatter>,
    },
    RemoveScatter {
        id: Id,
    },
    /// Leaves out the ground where the mask is at least a half. The hole brush's strokes lie over it.
    SetHoles {
        #[cfg_attr(target_arch = "wasm32", tsify(type = "Mask | null"))]
        mask: Given<Mask>,
    },
    /// Takes away what was painted on a named mask, on a set of objects or on the holes.
    ClearStrokes {
        of: Given<Brushwork>,
    },
    /// Gives the id of a layer that keeps the ground inside an outline exactly as it is now. Remove it to unlock.
    AddLock {
        #[cfg_attr(target_arch = "wasm32", tsify(type = "LockOutline & { name?: string }"))]
        lock: Given<LockOutline>,
    },
    /// Turns the ground inside an outline into one of the `landscapes`, and gives the id of its group. Hiding, masking,
    /// copying or removing that group does the same to all of the region.
    AddRegion {
        #[cfg_attr(target_arch = "wasm32", tsify(type = "NewRegion & { name?: string }"))]
        region: Given<NewRegion>,
    },
    /// Settings that are not named keep their values. Another landscape replaces the region's layers.
    UpdateRegion {
        id: Id,
        changes: Given<RegionChanges>,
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
        self.draft_own(draft)?;
        imports::credit(draft, &[])
    }

    fn draft_own(self, draft: &mut Draft) -> Result<()> {
        match self {
            Self::AddLayer { layer, position } => layers::add(draft, layer, position.read(draft.frame())?),
            Self::AddGroup { group, position } => layers::add_group(draft, group, position.read(draft.frame())?),
            Self::UpdateLayer { id, changes } => layers::update(draft, id.0, changes),
            Self::MoveLayer { id, position } => stacking::move_layer(draft, id.0, position.read(draft.frame())?),
            Self::RemoveLayer { id } => layers::remove(draft, id.0),
            Self::DuplicateLayer { id } => layers::duplicate(draft, id.0),
            Self::ClearMask { id } => layers::clear_mask(draft, id.0),
            Self::ClearPaint => materials::clear_paint(draft),
            Self::Reseed { seed } => layers::reseed(draft, seed.read(draft.frame())?),
            Self::Update { changes } => map::update(draft, changes),
            Self::Crop { region } => reframe::crop(draft, region.read(draft.frame())?),
            Self::AddMarker { marker } => markers::add(draft, marker),
            Self::UpdateMarker { id, changes } => markers::update(draft, id.0, changes),
            Self::RemoveMarker { id } => markers::remove(draft, id.0),
            Self::SetMask { name, mask } => cover::set_mask(draft, &name, &mask.0),
            Self::RenameMask { name, to } => cover::rename_mask(draft, &name, &to),
            Self::RemoveMask { name } => cover::remove_mask(draft, &name),
            Self::SetMaterials { materials } => materials::set(draft, &materials.0),
            Self::UpdateMaterial { name, changes } => materials::update(draft, &name, changes),
            Self::RemoveMaterial { name } => materials::remove(draft, &name),
            Self::AddScatter { scatter } => cover::add_scatter(draft, scatter),
            Self::UpdateScatter { id, changes } => cover::update_scatter(draft, id.0, changes),
            Self::RemoveScatter { id } => cover::remove_scatter(draft, id.0),
            Self::SetHoles { mask } => cover::set_holes(draft, &mask.0),
            Self::ClearStrokes { of } => cover::clear_strokes(draft, of.read(draft.frame())?),
            Self::AddLock { lock } => locks::add(draft, lock),
            Self::AddRegion { region } => regions::add(draft, region),
            Self::UpdateRegion { id, changes } => regions::update(draft, id.0, changes.read(draft.frame())?),
            Self::SetTrace { picture, region } => map::set_trace(draft, picture.as_deref(), region),
        }
    }
}
