//! Carries the copying, removing and baking of a region's group to the rest of the region.

use serde_json::{Value, json};

use super::making::set_mask;
use super::{look, placing, yielding};
use crate::Result;
use crate::document::{Command, Content, Layer, RegionPart, Slot, Stack};
use crate::edit::Draft;
use crate::edit::layers::with_new_ids;
use crate::operations::mask::each_part;

fn regions_in(layer: &Layer) -> Vec<u32> {
    layer.with_members().into_iter().filter(|own| own.region_settings().is_some()).map(|own| own.id).collect()
}

/// Inserts any layer's `copy`, which has new ids. Regions in it get copies of their surfaces, which lie in `source`.
pub(in crate::edit) fn insert_copy(
    draft: &mut Draft,
    source: &Stack,
    old: &Layer,
    copy: Layer,
    slot: Slot,
) -> Result<()> {
    let ids = Vec::from_iter(regions_in(old).into_iter().zip(regions_in(&copy)));
    if ids.is_empty() {
        draft.push(Command::inserting(slot, copy));
        return Ok(());
    }
    draft.push(Command::inserting(slot, redirected(copy, &ids)?));
    let is_copied = |surface: &Layer| old.with_members().iter().any(|own| own.id == surface.id);
    for &(from, to) in &ids {
        let mut surfaces = Vec::new();
        for surface in source.surfaces_of(from).into_iter().filter(|surface| !is_copied(surface)) {
            surfaces.push(redirected(with_new_ids(draft, surface), &ids)?);
        }
        placing::complete(draft, to, surfaces)?;
    }
    look::dress(draft, &Vec::from_iter(ids.iter().map(|&(_, to)| to)))
}

/// `ids` holds each old region's id with the new.
fn redirected(mut layer: Layer, ids: &[(u32, u32)]) -> Result<Layer> {
    let new_id = |id: &Value| ids.iter().find(|(from, _)| id == from).map(|&(_, to)| to);
    if let Some(RegionPart::Surface(region)) = &mut layer.region {
        *region = new_id(&json!(*region)).unwrap_or(*region);
    }
    let mut mask = layer.mixing.values.get("mask").cloned().unwrap_or_default();
    each_part(&mut mask, &mut |part| {
        for id in part.get_mut("regions").and_then(Value::as_array_mut).into_iter().flatten() {
            *id = new_id(id).map_or(id.clone(), Value::from);
        }
    });
    set_mask(&mut layer, mask)?;
    if let Content::Group(members) = &mut layer.content {
        *members = members.iter().map(|member| redirected(member.clone(), ids)).collect::<Result<_>>()?;
    }
    Ok(layer)
}

/// Call once any layer has been `removed`.
pub(in crate::edit) fn follow_removal(draft: &mut Draft, removed: &Layer) -> Result<()> {
    let gone = regions_in(removed);
    if gone.is_empty() {
        return Ok(());
    }
    // A group comes after its members, so nothing is removed twice.
    for layer in draft.so_far()?.layers.all() {
        let shared = placing::shared_by(layer).filter(|regions| regions.iter().any(|id| gone.contains(id)));
        let kept = shared.map(|regions| Vec::from_iter(regions.iter().copied().filter(|id| !gone.contains(id))));
        if gone.iter().any(|&id| layer.is_surface_of(id)) || kept.as_ref().is_some_and(Vec::is_empty) {
            draft.push(Command::RemoveLayer { id: layer.id });
        } else if let Some(kept) = kept {
            placing::remask(draft, layer, placing::shared_rule(&kept))?;
        }
    }
    placing::follow_bases(draft)?;
    yielding::follow(draft, &gone)?;
    look::dress(draft, &gone)
}

/// Leaves an empty group for each region that was `baked`, so that its look and its later layers keep their place.
pub(in crate::edit) fn keep_looks(draft: &mut Draft, baked: Stack, slot: Slot) {
    let shown = Vec::from_iter(baked.shown_regions().into_iter().map(|(layer, _)| layer.id));
    for region in baked.regions().into_iter().rev() {
        let visible = shown.contains(&region.id);
        let layer = Layer { content: Content::Group(Stack::default()), home: None, visible, ..region.clone() };
        draft.push(Command::inserting(slot, layer));
    }
}
