//! Where a region's groups go in the stack, and the erosion that lies between them.

use serde_json::{Value, json};

use super::making::{self, set_mask};
use crate::document::{Command, Content, Document, Geometry, Layer, RegionPart, Stack};
use crate::edit::Draft;
use crate::edit::stacking::{after_rough_ground, is_exact};
use crate::landscapes::{LayerRecipe, common};
use crate::operations::Mask;
use crate::operations::prelude::*;
use crate::sculpt::Stroke;

/// Erosion that faded with the foothills would leave them as a dam across each valley, so it fades beyond them.
const SHARED_MARGIN: f64 = 0.5;

/// That of the outermost layer that is or holds the one with `id`.
pub fn outermost_index(layers: &[Layer], id: u32) -> usize {
    layers.iter().position(|layer| layer.with_members().iter().any(|own| own.id == id)).unwrap_or(layers.len())
}

/// Whether it leaves nothing of the land beneath it.
fn covers_all(layer: &Layer) -> bool {
    let replaces = match &layer.content {
        Content::Import(_) => true,
        Content::Operation(applied) => applied.parameters().get("blend").is_some_and(|blend| blend == "replace"),
        Content::Group(members) => members.iter().any(covers_all),
        Content::Strokes(_) | Content::Lock(_) => false,
    };
    replaces && layer.visible && layer.is_unmixed()
}

/// Whether it was put on the land as that is, so that a region's layers must stay beneath it.
fn is_drawn(layer: &Layer) -> bool {
    matches!(layer.content, Content::Strokes(_) | Content::Lock(_))
        || Geometry::is_laid_by(layer)
        || is_exact(layer)
        || layer.is_water()
}

/// How many layers lie beneath the first from `start` that passes `test` or holds one that does.
fn up_to(layers: &[Layer], start: usize, test: &dyn Fn(&Layer) -> bool) -> usize {
    (start..layers.len()).find(|&index| layers[index].with_members().into_iter().any(test)).unwrap_or(layers.len())
}

/// A new ground goes over the land and the other regions, and beneath the erosion and all that was drawn.
pub(in crate::edit) fn ground_index(layers: &[Layer]) -> usize {
    let is_ground =
        |layer: &Layer| covers_all(layer) || layer.with_members().iter().any(|own| own.region_settings().is_some());
    let start = layers.iter().rposition(is_ground).map_or(0, |last| last + 1);
    let is_later = |layer: &Layer| matches!(layer.region, Some(RegionPart::Surface(_) | RegionPart::Shared));
    up_to(layers, start, &|layer| {
        is_drawn(layer) || is_later(layer) || layer.is(Category::Erode) || layer.is_operation("ranges")
    })
}

pub fn surface_name(ground: &Layer) -> String {
    format!("{} surface", ground.name)
}

/// Puts the erosion over a region whose ground is in the stack, and a group of `members` over that.
pub fn add_surface(draft: &mut Draft, region: u32, members: Stack) -> Result<()> {
    let surface = (!members.is_empty()).then(|| Layer::new(draft.new_id(), String::new(), Content::Group(members)));
    complete(draft, region, Vec::from_iter(surface))
}

/// The same for surfaces that are groups already.
pub fn complete(draft: &mut Draft, region: u32, surfaces: Vec<Layer>) -> Result<()> {
    let document = draft.so_far()?;
    document.check_region_count()?;
    let mut end = outermost_index(&document.layers, region) + 1;
    for recipe in &common().beneath_sketch {
        end = end.max(share(draft, region, recipe, false)? + 1);
    }
    for recipe in &common().above_sketch {
        end = end.max(share(draft, region, recipe, true)? + 1);
    }
    let Document { layers, .. } = draft.so_far()?;
    let ground = layers.get(region)?;
    // It joins the other surfaces, and so stays beneath what has been put over those.
    let last = layers.iter().rposition(|layer| matches!(layer.region, Some(RegionPart::Surface(_))));
    let after_last = last.map(|last| last + 1).filter(|&index| index >= end);
    let beneath_drawn = up_to(&layers, end, &|layer| is_drawn(layer) || layer.is(Category::Shape) || covers_all(layer));
    let index = after_last.unwrap_or(beneath_drawn);
    for surface in surfaces.into_iter().rev() {
        let part = Some(RegionPart::Surface(region));
        let layer = Layer { name: surface_name(ground), visible: ground.visible, region: part, ..surface };
        draft.push(Command::InsertLayer { group: None, index, layer });
    }
    follow_bases(draft)?;
    super::yielding::follow(draft, &[region])
}

/// Lets the regions' own `ranges` cut down to the lowest of their bases. By itself it stops at the map's lowest ground,
/// which under a region that fills the map is nearly its top.
pub fn follow_bases(draft: &mut Draft) -> Result<()> {
    let layers = draft.so_far()?.layers;
    for layer in layers.all().into_iter().filter(|layer| layer.is_operation("ranges")) {
        let Some(regions) = shared_by(layer) else { continue };
        let bases = regions.iter().filter_map(|&id| Some(layers.get(id).ok()?.region_settings()?.base));
        set_parameter(draft, layer, "floor", json!(bases.reduce(f64::min)))?;
    }
    Ok(())
}

fn set_parameter(draft: &mut Draft, layer: &Layer, name: &str, value: Value) -> Result<()> {
    let Some(applied) = layer.applied() else { return Ok(()) };
    let changed = applied.with(name, value)?;
    if changed != *applied {
        draft.push(Command::changing(&Layer { content: Content::Operation(changed.into()), ..layer.clone() }));
    }
    Ok(())
}

/// Gives other valleys to a region that has its erosion to itself.
pub fn reseed_erosion(draft: &mut Draft, region: u32, seed: u32) -> Result<()> {
    let layers = draft.so_far()?.layers;
    for layer in layers.all().into_iter().filter(|layer| shared_by(layer) == Some(&[region])) {
        set_parameter(draft, layer, "seed", json!(seed))?;
    }
    Ok(())
}

/// The regions that a layer of shared erosion keeps to, unless it has been given another mask.
pub fn shared_by(layer: &Layer) -> Option<&[u32]> {
    match (&layer.region, layer.mask()) {
        (Some(RegionPart::Shared), Some(Mask::Region(rule))) => Some(&rule.regions),
        _ => None,
    }
}

pub fn shared_rule(regions: &[u32]) -> Value {
    json!({ "by": "region", "regions": regions, "margin": SHARED_MARGIN })
}

pub fn remask(draft: &mut Draft, layer: &Layer, mask: Value) -> Result<()> {
    let mut layer = layer.clone();
    set_mask(&mut layer, mask).map(|()| draft.push(Command::changing(&layer)))
}

/// Sees to it that a layer of the recipe's operation works on a region. Gives the index of that among the outermost.
fn share(draft: &mut Draft, region: u32, recipe: &LayerRecipe, is_above_sketch: bool) -> Result<usize> {
    let Document { layers, .. } = draft.so_far()?;
    let ground = outermost_index(&layers, region);
    let serves = |layer: &&Layer| {
        let is_for_all = layer.visible && !layer.is_masked();
        layer.is_operation(&recipe.1) && (is_for_all || layer.region == Some(RegionPart::Shared))
    };
    let above = layers[ground..].iter().filter(|layer| !layer.is_masked() || layer.members().is_none());
    if let Some(layer) = above.flat_map(Layer::with_members).find(serves) {
        if let Some(regions) = shared_by(layer).filter(|regions| !regions.contains(&region)) {
            remask(draft, layer, shared_rule(&[regions, &[region]].concat()))?;
        }
        return Ok(outermost_index(&layers, layer.id));
    }
    let start = after_rough_ground(&layers);
    let is_sketch = |layer: &Layer| matches!(layer.content, Content::Strokes(_)) && !is_exact(layer);
    let index = start + layers[start..].iter().take_while(|layer| is_above_sketch && is_sketch(layer)).count();
    let made = making::layer(draft, recipe, draft.frame())?;
    let mut layer = Layer { name: draft.names.free(&made.name), region: Some(RegionPart::Shared), ..made };
    set_mask(&mut layer, shared_rule(&[region]))?;
    draft.push(Command::InsertLayer { group: None, index, layer });
    Ok(index)
}

/// A sketch that asks for erosion and strays out of the regions takes their rivers for all of the map.
pub(in crate::edit) fn share_rivers_with(draft: &mut Draft, stroke: &Stroke) -> Result<()> {
    let layers = &draft.document.layers;
    let is_of_map =
        |layer: &&Layer| layer.region == Some(RegionPart::Shared) || !matches!(layer.mask(), Some(Mask::Region(_)));
    let erosion = Vec::from_iter(layers.all().into_iter().filter(|layer| layer.is(Category::Erode)).filter(is_of_map));
    let [rivers] = erosion[..] else { return Ok(()) };
    if shared_by(rivers).is_none() {
        return Ok(());
    }
    let outlines = Vec::from_iter(layers.shown_regions().into_iter().filter_map(|(region, _)| region.outline()));
    if stroke.dabs.iter().all(|dab| outlines.iter().any(|outline| outline.holds([dab.x, dab.y]))) {
        return Ok(());
    }
    remask(draft, rivers, Value::Null)
}
