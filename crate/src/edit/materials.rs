//! Edits to the list of materials, and to their paint.

use std::sync::Arc;

use serde_json::{Value, json};

use super::cover::{Renaming, check_unused, placed};
use super::{Draft, Given};
use crate::codecs::lossless::asset_id;
use crate::codecs::texture;
use crate::document::{Command, Declared, Hashed, Materials, Onto, Strokes, theme_materials};
use crate::materials::{MOST_MATERIALS, Material, Theme};
use crate::operations::prelude::*;
use crate::sculpt::Stroke;

type List = Vec<Declared<Material>>;

/// With no list, the theme's.
pub fn set(draft: &mut Draft, given: &Value) -> Result<()> {
    if given.is_null() {
        return put(draft, theme_materials(draft.document.settings.style.read.theme).to_vec(), &[]);
    }
    let given = given.as_array().ok_or_else(|| Error::invalid("materials", "a list", given))?;
    // The document refuses too many as well, but only once each has been read.
    let given = &given[..given.len().min(MOST_MATERIALS + 1)];
    let read = |(index, material): (usize, &Value)| {
        let title =
            material["name"].as_str().map_or(format!("materials[{index}]"), |name| format!("material \"{name}\""));
        colored(draft, material, None).map_err(|error| error.within(title))
    };
    let list = given.iter().enumerate().map(read).collect::<Result<List>>()?;
    // One that differs from an old one in its name alone is that one, and keeps its paint.
    let old = draft.document.materials();
    let is_in = |list: &[Declared<Material>], name: &str| list.iter().any(|material| material.read.name == name);
    let renamed = |(old_one, new): (&Declared<Material>, &Declared<Material>)| {
        let [from, to] = [old_one, new].map(|material| material.read.name.clone());
        let is_alike = Material { name: to.clone(), ..old_one.read.clone() } == new.read;
        (is_alike && !is_in(&list, &from) && !is_in(old, &to)).then_some((from, to))
    };
    let names = Vec::from_iter(old.iter().zip(&list).filter_map(renamed));
    put(draft, list, &names)
}

pub fn update(draft: &mut Draft, name: &str, changes: Given<Material>) -> Result<()> {
    let index = draft.document.material_index(name)?;
    let mut list = draft.document.materials().to_vec();
    list[index] = colored(draft, &changes.0, Some(&list[index]))?;
    let to = list[index].read.name.clone();
    put(draft, list, &Vec::from_iter((to != name).then(|| (name.into(), to))))
}

pub fn remove(draft: &mut Draft, name: &str) -> Result<()> {
    let mut list = draft.document.materials().to_vec();
    list.remove(draft.document.material_index(name)?);
    repaint(draft, |stroke| (stroke.brush().invert || stroke.brush().material != name).then(|| stroke.clone()));
    put(draft, list, &[])
}

/// A material with no color takes that of its texture, and so does one that is given a new texture alone.
fn colored(draft: &Draft, given: &Value, kept: Option<&Declared<Material>>) -> Result<Declared<Material>> {
    let material = placed(draft, given, kept)?;
    let Material { color, texture, .. } = &material.read;
    let texture = texture.as_ref().map(|id| draft.asset("texture", id)).transpose()?;
    let is_new = kept.is_some_and(|kept| kept.read.texture != material.read.texture) && given["color"].is_null();
    let colors = match texture {
        Some(texture) if color.is_none() || is_new => {
            json!({ "color": texture::mean_color(texture), "secondColor": given["secondColor"] })
        }
        None if color.is_none() => json!({ "color": material.read.colors()[0] }),
        _ => return Ok(material),
    };
    placed(draft, &colors, Some(&material))
}

/// `renamed` holds each old name with the new.
fn put(draft: &mut Draft, list: List, renamed: &[(String, String)]) -> Result<()> {
    let document = draft.document;
    for old in document.materials().iter().map(|material| &material.read.name) {
        if !list.iter().any(|material| material.read.name == *old) && !renamed.iter().any(|(from, _)| from == old) {
            check_unused(draft, "material", old)?;
        }
    }
    let list = Materials::from(list);
    let materials = (list != *theme_materials(document.settings.style.read.theme)).then_some(list);
    if materials != document.cover.materials {
        draft.push(Command::SetMaterials { materials });
    }
    if !renamed.is_empty() {
        let renaming = Renaming { by: "material", names: renamed };
        renaming.follow(draft);
        repaint(draft, |stroke| {
            let mut stroke = Stroke::clone(stroke);
            if let Some(name) = renaming.new_name(&stroke.settings["material"]) {
                stroke.settings["material"] = name;
            }
            Some(stroke.into())
        });
    }
    Ok(())
}

fn repaint(draft: &mut Draft, change: impl Fn(&Arc<Stroke>) -> Option<Arc<Stroke>>) {
    let strokes = Strokes::from(Vec::from_iter(draft.document.paint.iter().filter_map(change)));
    if strokes != draft.document.paint {
        draft.push(Command::SetStrokes { onto: Onto::Paint, strokes });
    }
}

/// In a list of the user's own, each material that still has the old theme's colors takes the new one's.
pub(super) fn retheme(list: &Materials, [from, to]: [Theme; 2]) -> Materials {
    let colors = |material: &Material| (material.detail, material.color, material.second_color);
    let recolored = |material: &Declared<Material>| {
        let pairs = theme_materials(from).iter().zip(theme_materials(to).iter());
        let mut values = material.values.clone();
        for (_, new) in pairs.filter(|(old, _)| colors(&old.read) == colors(&material.read)) {
            values.extend(["color", "secondColor"].map(|name| (name.into(), new.values[name].clone())));
        }
        Hashed::new(Value::from(values).try_into().expect("only its colors are new"))
    };
    list.iter().map(recolored).collect()
}

pub fn clear_paint(draft: &mut Draft) -> Result<()> {
    draft.push(Command::SetStrokes { onto: Onto::Paint, strokes: Strokes::default() });
    let unpainted = |material| placed(draft, &json!({ "paint": null }), Some(material));
    let list = draft.document.materials().iter().map(unpainted).collect::<Result<_>>()?;
    put(draft, list, &[])
}

/// Each grid is the paint of the material with the same place in `names`, or with none in the project's list.
pub fn import_paint(draft: &mut Draft, weights: Vec<Grid>, names: Option<Vec<Option<String>>>) -> Result<()> {
    let mut list = draft.document.materials().to_vec();
    let is_named = names.is_some();
    let names = names.unwrap_or_else(|| list.iter().map(|material| Some(material.read.name.clone())).collect());
    let channels = weights.iter().rposition(|grid| grid.level() != Some(0.0)).map_or(0, |last| last + 1);
    if !is_named && channels > list.len() {
        let counts = format!("{channels} channels, and the project has {} materials", list.len());
        return Err(Error::Refused(format!("the splat maps have {counts}")));
    }
    if is_named && names.len() > weights.len() {
        let allowed = format!("a list of at most {}, one for each channel", weights.len());
        return Err(Error::invalid("materials", allowed, format!("a list of {}", names.len())));
    }
    for (grid, name) in weights.into_iter().zip(names) {
        let Some(name) = name else { continue };
        let index = draft.document.material_index(&name)?;
        let mut paint = Value::Null;
        if grid.level() != Some(0.0) {
            let terrain = Terrain::of(grid, 1.0);
            let id = asset_id(&terrain);
            paint = json!({ "by": "image", "image": id });
            draft.brought.insert(id, Arc::new(terrain));
        }
        list[index] = placed(draft, &json!({ "paint": paint }), Some(&list[index]))?;
    }
    put(draft, list, &[])
}
