//! Takes a group from one project to another.

use super::cover::Renaming;
use super::layers::with_new_ids;
use super::{Draft, Names, reframe, regions};
use crate::document::{
    Command, Content, Cover, Document, Hashed, Layer, NamedMask, Onto, Paintable, Settings, Slot, Stack,
};
use crate::operations::{Mask, Transform};
use crate::saving::Opened;
use crate::{Error, Result};

/// A document of one group or both halves of a region, with the named masks that it uses.
pub fn extract(document: &Document, id: u32) -> Result<Document> {
    let group = document.layers.get(id)?;
    if let Some(region) = document.layers.regions().into_iter().find(|region| group.is_surface_of(region.id)) {
        return extract(document, region.id);
    }
    if group.members().is_none() {
        return Err(Error::invalid("id", "that of a group", id));
    }
    let settings = Settings { name: group.name.clone(), ..document.settings.clone() };
    let layers = std::iter::once(group).chain(document.layers.surfaces_of(id)).cloned().collect();
    let mut own = Document { layers, ..Document::new(settings) };
    own.cover = Cover { masks: masks_used(document, &own.layers)?, ..Cover::default() };
    Ok(own)
}

/// In the order of their ids.
fn masks_used(document: &Document, layers: &Stack) -> Result<Vec<Paintable<NamedMask>>> {
    let mut rules = Vec::from_iter(layers.all().into_iter().filter_map(Layer::mask).flat_map(Mask::rules));
    let mut used: Vec<Paintable<NamedMask>> = Vec::new();
    while let Some(rule) = rules.pop() {
        let Mask::Named(reference) = rule else { continue };
        let named = document.cover.mask(&reference.name)?;
        if let Err(index) = used.binary_search_by_key(&named.id, |mask| mask.id) {
            used.insert(index, named.clone());
            rules.extend(named.settings.read.mask.iter().flat_map(Mask::rules));
        }
    }
    Ok(used)
}

/// Puts the layers of another document on top, as one group, corner on corner. A region goes among the regions.
pub fn add(draft: &mut Draft, Opened { document: source, assets, .. }: Opened) -> Result<()> {
    let own = draft.document;
    let group = match &source.layers[..] {
        [group, rest @ ..] if group.members().is_some() && rest.iter().all(|other| other.is_surface_of(group.id)) => {
            group.clone()
        }
        layers => {
            let members = layers.iter().filter(|layer| layer.lock().is_none()).cloned().collect();
            Layer::new(0, source.settings.name.clone(), Content::Group(members))
        }
    };
    draft.brought.extend(assets);
    let shift = Transform::shifting([0, 1].map(|axis| own.settings.origin[axis] - source.settings.origin[axis]));
    let masks = Vec::from_iter(masks_used(&source, &source.layers)?.iter().map(|mask| mask.transformed(shift)));
    let name_of = |mask: &Paintable<NamedMask>| mask.settings.read.name.clone();
    let namesake = |mask: &Paintable<NamedMask>| {
        own.cover.masks.iter().find(|other| other.settings.read.name.eq_ignore_ascii_case(&mask.settings.read.name))
    };
    // They may refer to each other, so the project's own can stand in for all of them or for none.
    let is_there =
        |mask| namesake(mask).is_some_and(|other| other.settings == mask.settings && other.strokes == mask.strokes);
    let masks = if masks.iter().all(is_there) { &[] } else { &masks[..] };
    let mut taken: Names = own.cover.masks.iter().chain(masks).map(|mask| &mask.settings.read.name).collect();
    let mut free_name = |name: String| {
        let free = taken.numbered_after(&name);
        taken.add(&free);
        (name, free)
    };
    let names =
        Vec::from_iter(masks.iter().filter(|mask| namesake(mask).is_some()).map(|mask| free_name(name_of(mask))));
    let renaming = Renaming { by: "mask", names: &names };

    let mut moved = |layer: &Layer| reframe::transformed(draft, layer, shift).map(|layer| renamed(layer, renaming));
    let surfaces = source.layers.surfaces_of(group.id).into_iter().map(&mut moved).collect::<Result<Stack>>()?;
    let group = moved(&group)?;
    let layer = Layer { name: draft.names.free(&group.name), ..with_new_ids(draft, &group) };
    for mask in masks {
        let id = draft.new_id();
        let mut values = renaming.apply(&mask.settings).values.clone();
        values["name"] = renaming.new_name(&values["name"]).unwrap_or(values["name"].clone());
        let settings = Hashed::new(serde_json::Value::from(values).try_into()?);
        draft.push(Command::SetMask { id, settings: Some(settings) });
        draft.push(Command::SetStrokes { onto: Onto::NamedMask(id), strokes: mask.strokes.clone() });
    }
    let index = if layer.region_settings().is_some() { regions::ground_index(&own.layers) } else { own.layers.len() };
    regions::insert_copy(draft, &surfaces, &group, layer, Slot { group: None, index })?;
    super::imports::credit(draft, &source.settings.credits)
}

fn renamed(mut layer: Layer, renaming: Renaming) -> Layer {
    layer.mixing = renaming.apply(&layer.mixing);
    if let Content::Group(members) = &mut layer.content {
        *members = members.iter().map(|member| renamed(member.clone(), renaming)).collect();
    }
    layer
}
