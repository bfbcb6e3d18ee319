//! Edits to what a layer is.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::names::checked_name;
use super::stacking::{self, Position};
use super::{Draft, LayerChanges, NewLayer, regions};
use crate::build::{Built, Plan};
use crate::codecs::lossless::asset_id;
use crate::document::{Applied, Command, Content, Hashed, Home, Layer, Mixing, Onto, Resolved, Slot, Stack, Strokes};
use crate::field::Region;
use crate::field::random::stream;
use crate::operations::mask::each_part;
use crate::operations::prelude::*;
use crate::operations::{Call, Entry, entry};

parameters! {
    /// A seed for a whole project.
    pub struct Seeded {
        /// Another number gives other land.
        seed: u32 = Parameter::seed(),
    }
}

pub fn add(draft: &mut Draft, mut fields: NewLayer, position: Position) -> Result<()> {
    super::imports::place(draft, &mut fields)?;
    let (title, content) = match (fields.operation.take(), fields.terrain.take()) {
        (None, Some(terrain)) => ("Heightmap".into(), Content::Import(terrain)),
        (Some(operation), None) => {
            let entry = entry(&operation)?;
            let applied = applied_of(draft, &entry, draft.frame().cell_size, &fields.parameters, Map::new())?;
            (entry.title.clone(), Content::Operation(applied))
        }
        (None, None) => return Err(Error::invalid("operation", "an operation's name", "missing")),
        (Some(operation), Some(_)) => return Err(Error::invalid("operation", "left out beside a terrain", operation)),
    };
    add_content(draft, &title, content, fields, position)
}

pub fn add_group(draft: &mut Draft, fields: LayerChanges, position: Position) -> Result<()> {
    fields.check_no_content()?;
    add_content(draft, "Group", Content::Group(Stack::default()), fields, position)
}

fn add_content(
    draft: &mut Draft,
    title: &str,
    content: Content,
    fields: LayerChanges,
    position: Position,
) -> Result<()> {
    let name = fields.name.map_or_else(|| Ok(draft.names.free(title)), checked_name)?;
    let mut layer = Layer::new(draft.new_id(), name, content);
    layer.visible = fields.visible.unwrap_or(true);
    set_mixing(draft, &mut layer, &fields.parameters)?;
    check_assets(draft, &layer)?;
    stacking::insert(draft, layer, position)
}

pub fn update(draft: &mut Draft, id: u32, changes: LayerChanges) -> Result<()> {
    changes.check_no_content()?;
    let LayerChanges { name, visible, mut parameters, .. } = changes;
    let old = draft.layer(id)?;
    let mut layer = old.clone();
    layer.name = name.map(checked_name).transpose()?.unwrap_or(layer.name);
    layer.visible = visible.unwrap_or(layer.visible);
    if !parameters.is_empty() {
        layer = layer.as_defined(&draft.document.settings).into_owned();
        if let Content::Operation(applied) = &mut layer.content {
            let kept = applied.parameters().clone();
            *applied = applied_of(draft, applied.entry(), applied.cell_size(), &parameters, kept)?;
        }
        if let Content::Lock(lock) = &mut layer.content {
            *lock = Hashed::new(super::locks::changed(draft, lock, &mut parameters)?);
        }
        set_mixing(draft, &mut layer, &parameters)?;
        check_assets(draft, &layer)?;
    }
    if layer.applied() != old.applied() {
        if let Some(name) = old.undefined() {
            return Err(Error::Refused(format!(
                "the operation \"{name}\" is not defined here, so its parameters cannot be changed"
            )));
        }
        take_in_map(draft, &layer);
        super::attachments::follow_layer(draft, old, &layer)?;
    }
    change(draft, layer)
}

/// Gives a layer another name, visibility, mixing or operation.
fn change(draft: &mut Draft, layer: Layer) -> Result<()> {
    if Command::changing(&layer) == Command::changing(draft.layer(layer.id)?) {
        return Ok(());
    }
    if layer.region_settings().is_some() {
        return regions::follow_group(draft, layer);
    }
    draft.push(Command::changing(&layer));
    Ok(())
}

/// Checks parameters that count from the map's corner, and lays them over those that are `kept`.
fn applied_of(
    draft: &Draft,
    entry: &Arc<Entry>,
    cell_size: f64,
    given: &Map<String, Value>,
    kept: Map<String, Value>,
) -> Result<Arc<Applied>> {
    let settings = &draft.document.settings;
    let mut all = kept.clone();
    settings.to_map().operation(entry, &mut all);
    all.extend(given.clone());
    let mut values = Call::of(entry, &all.into(), Applied::frame_of(entry, cell_size, settings.frame))?.values;
    settings.to_document().operation(entry, &mut values);
    // Shifting there and back could round them.
    values.extend(kept.into_iter().filter(|(name, _)| !given.contains_key(name)));
    Applied::new(entry, &values.into(), cell_size).map(Arc::new)
}

/// Takes the strength and the mask from `given`. For any layer but an operation, that must hold nothing else.
fn set_mixing(draft: &Draft, layer: &mut Layer, given: &Map<String, Value>) -> Result<()> {
    let mut given = given.clone();
    given.retain(|name, _| layer.applied().is_none() || Mixing::NAMES.contains(&name.as_str()));
    if given.is_empty() {
        return Ok(());
    }
    let mut resolved = Resolved::<Mixing>::new(&given.clone().into(), draft.frame())?.values;
    if let Some(mask) = resolved.get_mut("mask") {
        // A new picture is of the map, which after a crop is other ground than its layer is built on.
        let is_new = |part: &Value| draft.brought.keys().any(|id| part["image"]["asset"] == id.asset);
        let is_cropped = || draft.document.layers.all().iter().any(|layer| layer.home.is_some());
        each_part(mask, &mut |part| {
            if is_new(part) && is_cropped() {
                pin_image(draft, part);
            }
        });
        draft.document.settings.to_document().mask(mask);
    }
    resolved.extend(layer.mixing.values.clone().into_iter().filter(|(name, _)| !given.contains_key(name)));
    layer.mixing = Hashed::new(Value::from(resolved).try_into()?);
    Ok(())
}

/// Gives a picture that has no corners those of the map.
pub(super) fn pin_image(draft: &Draft, part: &mut Value) {
    for (name, [x, y]) in [("northWest", [0.0; 2]), ("southEast", draft.frame().far_corner())] {
        if part["by"] == "image" && part[name].is_null() {
            part[name] = json!({ "x": x, "y": y });
        }
    }
}

/// Refuses now the grids that the next build would refuse.
fn check_assets(draft: &Draft, layer: &Layer) -> Result<()> {
    if let Content::Import(terrain) = &layer.content {
        draft.asset("terrain", terrain)?;
    }
    if let Some(applied) = layer.applied() {
        let entry = applied.entry();
        for (name, id) in applied.assets() {
            (entry.check_asset)(draft.asset(name, &id)?).map_err(|error| error.within(&entry.name))?;
        }
    }
    layer.mask().map_or(Ok(()), |mask| draft.check_images(mask))
}

/// A road or a pad that is moved on to ground which was added since must follow that ground.
pub(super) fn take_in_map(draft: &mut Draft, layer: &Layer) {
    let is_free = layer.is(Category::Shape) && !layer.mask().is_some_and(|mask| mask.has_pattern());
    let map = draft.document.settings.map();
    if let Some(home) = layer.home.as_ref().filter(|home| is_free && home.spreads && !map.lies_within(home.region)) {
        let home = Home { spreads: true, ..Home::at(home.regions().fold(map.region(), Region::union)) };
        draft.push(Command::SetHome { id: layer.id, home: Some(home) });
    }
}

pub fn remove(draft: &mut Draft, id: u32) -> Result<()> {
    draft.push(Command::RemoveLayer { id });
    super::locks::forget_unused(draft, id);
    regions::follow_removal(draft, draft.layer(id)?)
}

pub fn clear_mask(draft: &mut Draft, id: u32) -> Result<()> {
    let mut layer = draft.layer(id)?.clone();
    layer.mixing = Hashed::new(json!({ "strength": layer.mixing.values["strength"] }).try_into()?);
    draft.push(Command::changing(&layer));
    draft.push(Command::SetStrokes { onto: Onto::Mask(id), strokes: Strokes::default() });
    Ok(())
}

pub fn duplicate(draft: &mut Draft, id: u32) -> Result<()> {
    let slot = draft.document.layers.slot_of(id)?;
    let old = draft.layer(id)?;
    let name = draft.names.free(&format!("{} copy", old.name));
    let layer = Layer { name, ..with_new_ids(draft, old) };
    regions::insert_copy(draft, &draft.document.layers, old, layer, Slot { index: slot.index + 1, ..slot })
}

pub(super) fn with_new_ids(draft: &mut Draft, layer: &Layer) -> Layer {
    let mut copy = Layer { id: draft.new_id(), ..layer.clone() };
    if let Content::Group(members) = &mut copy.content {
        *members = members.iter().map(|member| with_new_ids(draft, member)).collect();
    }
    copy
}

pub fn reseed(draft: &mut Draft, Seeded { seed }: Seeded) -> Result<()> {
    for (index, layer) in draft.document.layers.all().into_iter().filter(|layer| layer.is_seeded()).enumerate() {
        let mut layer = layer.clone();
        if let Content::Operation(applied) = &mut layer.content {
            *applied = applied.with("seed", json!(stream(seed, index as u32) % 1_000_000))?.into();
        }
        draft.push(Command::changing(&layer));
    }
    Ok(())
}

/// Replaces a layer and the visible ones beneath it by `built`, which must be what they build at the map's size.
/// `bare` comes from [`crate::build::Recipe::build_bare`].
pub fn bake(draft: &mut Draft, id: u32, built: Built, bare: Option<Built>) -> Result<()> {
    let document = draft.document;
    let Slot { group: None, index: top } = document.layers.slot_of(id)? else {
        return Err(Error::Refused("a layer in a group cannot be baked by itself: bake the group".into()));
    };
    let plan = Plan::new(document, draft.frame());
    let steps = plan.count_to(Some(id))?;
    if document.settings.large_frame.is_some() || (plan.overview().is_some() && steps <= plan.canvas_count()) {
        return Err(Error::Refused(
            "a large map, or a fine crop of one, is built in tiles and cannot be baked: lock the ground instead".into(),
        ));
    }
    let key_of = |(plan, steps): (Plan, usize)| plan.key_of(crate::build::Stage::after(steps));
    if key_of((plan.clone(), steps)) != built.key || plan.bare_to(id)?.map(key_of) != bare.as_ref().map(|bare| bare.key)
    {
        return Err(Error::Refused("the layers changed while they were being baked".into()));
    }
    // Locks stay, above the baked ground.
    let unlocked = document.layers[..=top].iter().filter(|layer| layer.lock().is_none());
    let (baked, hidden): (Vec<_>, Vec<_>) = unlocked.partition(|layer| layer.visible);
    baked.iter().for_each(|layer| draft.push(Command::RemoveLayer { id: layer.id }));

    let asset = asset_id(&built.terrain);
    let name = draft.names.free(&format!("{} (baked)", document.layers[top].name));
    let mut layer = Layer::new(draft.new_id(), name, Content::Import(asset.clone()));
    layer.home = Some(plan.raster(steps)).filter(|&raster| raster != plan.map).map(|raster| Home::at(raster.region()));
    layer.features = built.report.named_features(document);
    layer.land_range = built.report.land_range;
    draft.brought.insert(asset, Arc::new(built.terrain));
    if let Some(Built { terrain, .. }) = bare {
        let asset = layer.bare.insert(asset_id(&terrain));
        draft.brought.insert(asset.clone(), Arc::new(terrain));
    }
    let locks = document.layers[..=top].iter().filter(|layer| layer.lock().is_some());
    let last = Slot { group: None, index: hidden.len() + locks.clone().count() };
    draft.push(Command::inserting(last, layer));
    regions::keep_looks(draft, baked.into_iter().cloned().collect(), Slot { index: last.index + 1, ..last });
    locks.for_each(|lock| draft.push(Command::moving(lock.id, last)));
    Ok(())
}
