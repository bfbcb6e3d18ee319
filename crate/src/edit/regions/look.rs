//! The materials that regions bring.
//!
//! Regions share those of one name, whose mask is then `any` of a claim for each: `all` of a patchy `region` rule and
//! the recipe's mask.

use serde_json::{Map, Value, json};

use super::footing::{Plot, outline_or};
use super::making::region_rule;
use crate::document::{
    Command, Declared, Document, Hashed, Layer, Materials, RegionSettings, Resolved, theme_materials,
};
use crate::edit::Draft;
use crate::landscapes::{Landscape, Refit, landscape};
use crate::materials::{MOST_MATERIALS, Material};
use crate::operations::Mask;
use crate::operations::prelude::*;

/// The size of the patches at a region's edge, in shares of its radius.
const PATCH_SIZE: f64 = 0.3;

/// A material, with its mask taken apart.
struct Entry {
    values: Map<String, Value>,
    /// With none it lies everywhere. With an empty list, all of its regions have left it.
    claims: Option<Vec<Value>>,
    is_changed: bool,
}

impl Entry {
    fn new(values: &Map<String, Value>) -> Self {
        let is_bare = |mask: &Value| mask.as_object().is_some_and(|fields| fields.len() == 1);
        let parts =
            |mask: &Value| mask["any"].as_array().filter(|_| is_bare(mask)).cloned().unwrap_or(vec![mask.clone()]);
        Self { values: values.clone(), claims: values.get("mask").map(parts), is_changed: false }
    }

    fn name(&self) -> &str {
        self.values["name"].as_str().unwrap_or_default()
    }

    fn is_unclaimed(&self) -> bool {
        self.claims.as_ref().is_some_and(Vec::is_empty)
    }

    fn declared(&self) -> Result<Declared<Material>> {
        let mut values = Value::from(self.values.clone());
        match self.claims.as_deref().filter(|_| self.is_changed) {
            None => {}
            Some([]) => values["mask"] = json!({ "by": "nowhere" }),
            Some([only]) => values["mask"] = only.clone(),
            Some(claims) => values["mask"] = json!({ "any": claims }),
        }
        values.try_into().map(Hashed::new)
    }
}

fn is_claim_of(part: &Value, region: u32) -> bool {
    let rule = &part["all"][0];
    rule["regions"] == json!([region]) && rule["patchSize"].is_number()
}

fn entries_of(document: &Document) -> Vec<Entry> {
    document.materials().iter().map(|material| Entry::new(&material.values)).collect()
}

/// The names of those that a region's look has and the project lacks.
pub fn missing_materials(document: &Document, region: &RegionSettings) -> Vec<String> {
    let wanted = landscape(&region.landscape).map(|recipe| recipe.materials_on(document.settings.style.read.theme));
    let is_there = |name: &str| document.materials().iter().any(|own| own.read.name.eq_ignore_ascii_case(name));
    let names = wanted.unwrap_or_default().into_iter().filter_map(|material| material["name"].as_str());
    names.filter(|name| !is_there(name)).map(String::from).collect()
}

/// Moves the heights in a region's claims with it.
pub fn refit(draft: &mut Draft, region: u32, fit: Refit) -> Result<()> {
    if (fit.from.base, fit.from.height) == (fit.to.base, fit.to.height) {
        return Ok(());
    }
    let document = draft.so_far()?;
    let mut materials = entries_of(&document);
    for entry in &mut materials {
        for claim in entry.claims.iter_mut().flatten().filter(|part| is_claim_of(part, region)) {
            fit.mask(claim);
            entry.is_changed = true;
        }
    }
    put(draft, &document, &materials)
}

/// Takes away the claims of these regions, and makes them afresh for those that are still in the project.
pub fn dress(draft: &mut Draft, regions: &[u32]) -> Result<()> {
    if regions.is_empty() {
        return Ok(());
    }
    let document = draft.so_far()?;
    let mut materials = entries_of(&document);
    for Entry { claims, is_changed, .. } in &mut materials {
        let Some(claims) = claims else { continue };
        let count = claims.len();
        claims.retain(|part| !regions.iter().any(|&region| is_claim_of(part, region)));
        *is_changed = claims.len() != count;
    }
    let theme = document.settings.style.read.theme;
    for layer in document.layers.regions().into_iter().filter(|layer| regions.contains(&layer.id)) {
        // A file from a later version may name a landscape that this one lacks.
        let Some(recipe) = layer.region_settings().and_then(|own| landscape(&own.landscape).ok()) else { continue };
        let claimant = Claimant::new(&document, layer, recipe);
        // From the top down, so that each new one can go beneath the last.
        let mut above = materials.len();
        for given in recipe.materials_on(theme).into_iter().rev() {
            let values = Resolved::<Material>::new(given, recipe.frame())?.values;
            let kept = materials.iter().filter(|own| !own.is_unclaimed() || is_in_use(&document, own.name())).count();
            above = claimant.claim(&mut materials, values, above.max(1), kept < MOST_MATERIALS).unwrap_or(above);
        }
    }
    put(draft, &document, &materials)
}

struct Claimant {
    rule: Value,
    fit: Refit,
}

impl Claimant {
    fn new(document: &Document, layer: &Layer, recipe: &Landscape) -> Self {
        let plot = Plot::of(&outline_or(layer, document.settings.map().region()));
        let fit = Refit { from: recipe.fit(), to: plot.fit(layer.region_settings().expect("a region")) };
        let mut rule = region_rule(&[layer.id]);
        rule["patchSize"] = json!((PATCH_SIZE * fit.to.radius).ceil());
        Self { rule, fit }
    }

    /// Joins the entry of that name, or with room adds one at `index`. Gives where it lies.
    fn claim(&self, list: &mut Vec<Entry>, values: Map<String, Value>, index: usize, has_room: bool) -> Option<usize> {
        let mut claim = json!({ "all": Vec::from_iter(std::iter::once(&self.rule).chain(values.get("mask"))) });
        self.fit.mask(&mut claim);
        let new = Entry { values, claims: Some(Vec::new()), is_changed: true };
        let found = list.iter().position(|own| own.name().eq_ignore_ascii_case(new.name()));
        if !has_room && found.is_none_or(|found| list[found].is_unclaimed()) {
            return None;
        }
        if found.is_none() {
            list.insert(index, new);
        }
        let index = found.unwrap_or(index);
        list[index].is_changed = true;
        list[index].claims.as_mut()?.push(claim);
        Some(index)
    }
}

/// Whether a material is painted with, or a mask refers to it.
fn is_in_use(document: &Document, name: &str) -> bool {
    let refers = |rule: &&Mask| matches!(rule, Mask::Material(named) if named.name == name);
    document.masks_in_use().iter().any(|(_, mask)| mask.rules().iter().any(refers))
        || document.paint.iter().any(|stroke| stroke.settings["material"] == name)
        || document.materials().iter().any(|own| own.read.name == name && own.read.paint.is_some())
        || document.materials()[0].read.name == name
}

fn put(draft: &mut Draft, document: &Document, materials: &[Entry]) -> Result<()> {
    let kept = materials.iter().filter(|own| !own.is_unclaimed() || is_in_use(document, own.name()));
    let list = kept.map(Entry::declared).collect::<Result<Materials>>()?;
    let materials = (list != *theme_materials(document.settings.style.read.theme)).then_some(list);
    if materials != document.cover.materials {
        draft.push(Command::SetMaterials { materials });
    }
    Ok(())
}
