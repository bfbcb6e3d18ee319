//! Edits to the named masks, the sets of objects and the holes, and what those share with the materials'.

use serde_json::{Map, Value, json};

use super::layers::pin_image;
use super::{Draft, Given, Names};
use crate::document::{Command, Cover, Declared, Hashed, Holes, Layer, NamedMask, Onto, Resolved, Strokes};
use crate::materials::Scatter;
use crate::operations::mask::each_part;
use crate::operations::parameter::{Kind, Parameters};
use crate::operations::prelude::*;
use crate::operations::{Mask, Transform};

parameters! {
    /// Which strokes to take away.
    pub struct Brushwork {
        /// Those on the named mask.
        mask_name: Option<String> = Parameter::text().automatic("none"),
        /// Those on the set of objects with this id.
        scatter: Option<u32> = Parameter::count(0, 0, u32::MAX).automatic("none"),
        /// Those of the hole brush.
        holes: bool = Parameter::flag(false),
    }
}

/// Checks settings whose places count from the map's corner, and lays them over those that are `kept`.
pub(super) fn placed<T: Parameters + Clone>(
    draft: &Draft,
    given: &Value,
    kept: Option<&Declared<T>>,
) -> Result<Declared<T>> {
    let settings = &draft.document.settings;
    let Some(changes) = given.as_object() else { return Err(Error::invalid("the settings", "an object", given)) };
    let mut all = kept.map_or_else(Map::new, |kept| kept.transformed(settings.to_map()).values);
    all.extend(changes.clone());
    let mut values = Resolved::<T>::new(&all.into(), draft.frame())?.values;
    // A picture stays on the ground that it was given for, whatever is cropped later.
    each_mask::<T>(&mut values, &mut |part| pin_image(draft, part));
    settings.to_document().apply(&T::declared(), &mut values);
    // Shifting there and back could round them.
    let unchanged = kept.into_iter().flat_map(|kept| kept.values.clone());
    values.extend(unchanged.filter(|(name, _)| !changes.contains_key(name)));
    let mut images = Vec::new();
    each_mask::<T>(&mut values, &mut |part| {
        images.extend(part.get("image").is_some().then(|| Mask::from_resolved(part)))
    });
    images.iter().try_for_each(|image| draft.check_images(image))?;
    Value::from(values).try_into().map(Hashed::new)
}

/// Visits each part of each mask among some settings.
fn each_mask<T: Parameters>(values: &mut Map<String, Value>, visit: &mut dyn FnMut(&mut Value)) {
    for parameter in T::declared().iter().filter(|parameter| parameter.kind == Kind::Mask) {
        values.get_mut(&parameter.name).into_iter().for_each(|mask| each_part(mask, visit));
    }
}

/// A mask or a material that is given another name.
#[derive(Clone, Copy)]
pub(super) struct Renaming<'a> {
    /// The rule that refers to it.
    pub by: &'static str,
    /// Each old name, with the new.
    pub names: &'a [(String, String)],
}

impl Renaming<'_> {
    pub fn new_name(self, old: &Value) -> Option<Value> {
        self.names.iter().find(|(name, _)| old == name.as_str()).map(|(_, new)| json!(new))
    }

    pub fn apply<T: Parameters + Clone>(self, settings: &Declared<T>) -> Declared<T> {
        let mut values = settings.values.clone();
        each_mask::<T>(&mut values, &mut |part| {
            if let Some(name) = self.new_name(&part["name"]).filter(|_| part["by"] == self.by) {
                part["name"] = name;
            }
        });
        Hashed::new(Resolved { read: T::from_resolved(&values), values })
    }

    /// In the sets of objects and the holes.
    pub fn follow(self, draft: &mut Draft) {
        let cover = &draft.document.cover;
        for scatter in &cover.scatters {
            put_scatter(draft, scatter.id, self.apply(&scatter.settings));
        }
        put_holes(draft, self.apply(&cover.holes.settings));
    }
}

/// Refuses to take away what a mask refers to.
pub(super) fn check_unused(draft: &Draft, kind: &str, name: &str) -> Result<()> {
    let refers = |rule: &&Mask| match rule {
        Mask::Named(named) => kind == "mask" && named.name == name,
        Mask::Material(named) => kind == "material" && named.name == name,
        _ => false,
    };
    match draft.document.masks_in_use().iter().find(|(_, mask)| mask.rules().iter().any(refers)) {
        Some((owner, _)) => Err(Error::Refused(format!("the {kind} \"{name}\" is still used by {owner}"))),
        None => Ok(()),
    }
}

fn put_scatter(draft: &mut Draft, id: u32, settings: Declared<Scatter>) {
    if !draft.document.cover.scatter(id).is_ok_and(|old| old.settings == settings) {
        draft.push(Command::SetScatter { id, settings: Some(settings) });
    }
}

fn put_mask(draft: &mut Draft, id: u32, settings: Declared<NamedMask>) {
    if !draft.document.cover.masks.iter().any(|old| old.id == id && old.settings == settings) {
        draft.push(Command::SetMask { id, settings: Some(settings) });
    }
}

fn put_holes(draft: &mut Draft, settings: Declared<Holes>) {
    if draft.document.cover.holes.settings != settings {
        draft.push(Command::SetHoles { settings });
    }
}

pub fn set_mask(draft: &mut Draft, name: &str, mask: &Value) -> Result<()> {
    let settings: Declared<NamedMask> = placed(draft, &json!({ "name": name, "mask": mask }), None)?;
    let id = draft.document.cover.mask(&settings.read.name).map_or_else(|_| draft.new_id(), |old| old.id);
    put_mask(draft, id, settings);
    Ok(())
}

pub fn rename_mask(draft: &mut Draft, name: &str, to: &str) -> Result<()> {
    let document = draft.document;
    let own = document.cover.mask(name)?;
    let names = [(name.into(), to.into())];
    let renaming = Renaming { by: "mask", names: &names };
    for mask in &document.cover.masks {
        let settings = match mask.id == own.id {
            true => placed(draft, &json!({ "name": to }), Some(&own.settings))?,
            false => renaming.apply(&mask.settings),
        };
        put_mask(draft, mask.id, settings);
    }
    for layer in document.layers.all().into_iter().filter(|layer| layer.mask().is_some()) {
        let mixing = renaming.apply(&layer.mixing);
        if mixing != layer.mixing {
            draft.push(Command::changing(&Layer { mixing, ..layer.clone() }));
        }
    }
    let materials = document.cover.materials.as_ref().map(|list| list.iter().map(|own| renaming.apply(own)).collect());
    if materials != document.cover.materials {
        draft.push(Command::SetMaterials { materials });
    }
    renaming.follow(draft);
    Ok(())
}

pub fn remove_mask(draft: &mut Draft, name: &str) -> Result<()> {
    let id = draft.document.cover.mask(name)?.id;
    check_unused(draft, "mask", name)?;
    draft.push(Command::SetMask { id, settings: None });
    Ok(())
}

pub fn set_holes(draft: &mut Draft, mask: &Value) -> Result<()> {
    let settings = placed(draft, &json!({ "mask": mask }), None)?;
    put_holes(draft, settings);
    Ok(())
}

pub fn add_scatter(draft: &mut Draft, mut given: Given<Scatter>) -> Result<()> {
    if given.0.is_null() || (given.0.is_object() && given.0["name"].is_null()) {
        let names = draft.document.cover.scatters.iter().map(|scatter| &scatter.settings.read.name);
        given = given.named(&names.collect::<Names>().free("objects"));
    }
    let settings = placed(draft, &given.0, None)?;
    let id = draft.new_id();
    put_scatter(draft, id, settings);
    Ok(())
}

pub fn update_scatter(draft: &mut Draft, id: u32, changes: Given<Scatter>) -> Result<()> {
    let settings = placed(draft, &changes.0, Some(&draft.document.cover.scatter(id)?.settings))?;
    put_scatter(draft, id, settings);
    Ok(())
}

pub fn remove_scatter(draft: &mut Draft, id: u32) -> Result<()> {
    draft.document.cover.scatter(id)?;
    draft.push(Command::SetScatter { id, settings: None });
    Ok(())
}

pub fn clear_strokes(draft: &mut Draft, Brushwork { mask_name, scatter, holes }: Brushwork) -> Result<()> {
    let cover = &draft.document.cover;
    let mask = mask_name.map(|name| cover.mask(&name).map(|mask| Onto::NamedMask(mask.id))).transpose()?;
    for onto in [mask, scatter.map(Onto::Scatter), holes.then_some(Onto::Holes)].into_iter().flatten() {
        draft.push(Command::SetStrokes { onto, strokes: Strokes::default() });
    }
    Ok(())
}

pub(super) fn scale(draft: &mut Draft, cover: &Cover, transform: Transform) {
    for scatter in &cover.scatters {
        put_scatter(draft, scatter.id, Hashed::new(scatter.settings.transformed(transform)));
    }
    for mask in &cover.masks {
        put_mask(draft, mask.id, Hashed::new(mask.settings.transformed(transform)));
    }
    put_holes(draft, Hashed::new(cover.holes.settings.transformed(transform)));
    for (onto, strokes) in cover.strokes() {
        draft.push(Command::SetStrokes { onto, strokes: strokes.transformed(transform) });
    }
    let scaled = |material: &Declared<_>| Hashed::new(material.transformed(transform));
    draft.push(Command::SetMaterials {
        materials: cover.materials.as_ref().map(|list| list.iter().map(scaled).collect()),
    });
}
