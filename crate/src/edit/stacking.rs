//! Where layers and strokes go in the stack.

use std::sync::Arc;

use super::Draft;
use crate::build::Plan;
use crate::document::{Command, Content, Geometry, Home, Layer, Onto, Slot};
use crate::landscapes::sketch_erosion;
use crate::operations::prelude::*;
use crate::sculpt::{Brush, Stroke, Target};

const NO_GROUP: u32 = 0;
const SCULPTING: &str = "Sculpting";
const SKETCH: &str = "Sketch";
/// The landforms that dress eroded land, bottom first. Each works on what those before it leave.
const DRESSINGS: [&str; 9] = ["glaciers", "fans", "amplify", "strata", "crags", "scree", "dunes", "shore", "snow"];

parameters! {
    /// A place in the stack.
    pub struct Position {
        /// Counted from the bottom.
        index: Option<usize> = Parameter::count(0, 0, u32::MAX).automatic("the top, but for a valley, a cliff, a river, an inlay or a landform"),
        /// The id of the group that it goes in, or 0 for none.
        group: Option<u32> = Parameter::count(0, 0, u32::MAX).automatic("the one that it is in"),
    }
}

pub fn insert(draft: &mut Draft, mut layer: Layer, Position { index, group }: Position) -> Result<()> {
    let document = draft.document;
    let usual = usual_slot(&layer, &document.layers).filter(|_| index.is_none() && group.is_none());
    let group = usual.map_or(group.filter(|&id| id != NO_GROUP), |slot| slot.group);
    let neighbors = document.layers.list(group)?;
    let index =
        index.or_else(|| imitation_index(neighbors).filter(|_| layer.is_operation("imitate") || layer.is_inlay()));
    let slot = usual.unwrap_or(Slot { group, index: index.unwrap_or(neighbors.len()) });
    // A heightmap is stretched over the map, even where the layers around it lie on a larger canvas.
    if matches!(layer.content, Content::Import(_)) {
        let (_, on_canvas) = Plan::canvas_of(document);
        let may_lie_on_canvas = slot.index < on_canvas || (group.is_some() && on_canvas > 0);
        layer.home = may_lie_on_canvas.then(|| Home::at(document.settings.map().region()));
    }
    draft.push(Command::inserting(slot, layer));
    Ok(())
}

/// Where a layer goes if it is given no place, other than on top. A valley is shaping, which erosion gives tributaries.
/// A cliff goes above all that would wear it down, and beneath what dresses rock and what is built on it.
/// A river goes beneath the roads and pads, which would be cut by its trough and can bridge it.
fn usual_slot(layer: &Layer, layers: &[Layer]) -> Option<Slot> {
    if layer.is_operation("path") && Geometry::asks_for_water(layer) {
        let reshapes = |layer: &Layer| !layer.is_local() && !layer.is_water() && layer.members().is_none();
        let first = layers.iter().rposition(|layer| layer.shows(&reshapes)).map_or(0, |last| last + 1);
        let index = (first..layers.len()).find(|&index| layers[index].shows(&Geometry::is_joined_by))?;
        return Some(Slot { group: None, index });
    }
    if let Some(rank) = dressing_rank(layer) {
        // A mask may look at the roads beneath its layer.
        return dressing_slot(rank, layers).filter(|_| layer.mask().is_none());
    }
    if !layer.is_operation("cliff") {
        return shaping_slot(layers, None).filter(|_| layer.is_operation("valley"));
    }
    let is_above = |layer: &Layer| layer.is(Category::Landform) || Geometry::is_laid_by(layer);
    // Filters such as a curve of rock beds would squash it, so it goes above those too.
    let reshapes = |layer: &Layer| carves(layer) || is_ground(layer) || layer.is(Category::Filter);
    let first = layers.iter().rposition(|layer| layer.shows(&reshapes)).map_or(0, |last| last + 1);
    (first..layers.len()).find(|&index| layers[index].shows(&is_above)).map(|index| Slot { group: None, index })
}

fn dressing_rank(layer: &Layer) -> Option<usize> {
    DRESSINGS.iter().position(|name| layer.is_operation(name))
}

/// Beneath the later dressings, roads, rivers and pads at the top of the stack, which it would break up or bury.
fn dressing_slot(rank: usize, layers: &[Layer]) -> Option<Slot> {
    let follows = |layer: &Layer| Geometry::is_laid_by(layer) || dressing_rank(layer).is_some_and(|own| own > rank);
    let first = layers.iter().rposition(|layer| !follows(layer) && !layer.is_water()).map_or(0, |last| last + 1);
    (first..layers.len()).find(|&index| follows(&layers[index])).map(|index| Slot { group: None, index })
}

pub fn move_layer(draft: &mut Draft, id: u32, Position { index, group }: Position) -> Result<()> {
    let layers = &draft.document.layers;
    let from = layers.slot_of(id)?;
    if index.is_none() && group.is_none() {
        return Err(Error::invalid("index", "a whole number", "missing"));
    }
    let group = group.or(from.group).filter(|&id| id != NO_GROUP);
    let mut holders = std::iter::successors(group, |&group| layers.slot_of(group).ok()?.group);
    if holders.clone().any(|outer| outer == id) {
        return Err(Error::Refused("a group cannot go inside itself".into()));
    }
    let holds_region_part = layers.get(id)?.with_members().iter().any(|layer| layer.region.is_some());
    if holds_region_part && holders.any(|outer| layers.get(outer).is_ok_and(|outer| outer.region.is_some())) {
        return Err(Error::Refused("a region and its erosion cannot go inside a region".into()));
    }
    let top = layers.list(group)?.len() - usize::from(group == from.group);
    let slot = Slot { group, index: index.unwrap_or(top) };
    if slot != from {
        draft.push(Command::moving(id, slot));
    }
    Ok(())
}

/// Gives whether the stroke lands on top of every visible layer.
pub fn add_stroke(draft: &mut Draft, brush: &Brush, stroke: Arc<Stroke>) -> Result<bool> {
    let layers = &draft.document.layers;
    let is_shaping = brush.target == Target::Shape;
    let has_erosion = || layers.all().into_iter().any(Layer::weathers);
    let needs_erosion = is_shaping && brush.add_erosion == Some(true) && !has_erosion();
    let top = Slot { group: None, index: layers.len() };
    let mut slot = if is_shaping { shaping_slot(layers, None).unwrap_or(top) } else { top };
    let neighbors = layers.list(slot.group)?;
    if needs_erosion {
        slot.index -= neighbors[..slot.index].iter().rev().take_while(|layer| is_exact(layer)).count();
    }
    let is_on_top = slot == top && !needs_erosion;
    if is_shaping && brush.add_erosion == Some(true) {
        super::regions::share_rivers_with(draft, &stroke)?;
    }
    let title = if is_on_top { SCULPTING } else { SKETCH };

    match neighbors[..slot.index].last() {
        Some(layer @ Layer { visible: true, home: None, content: Content::Strokes(_), .. }) if layer.is_unmixed() => {
            draft.push(Command::PushStroke { onto: Onto::Layer(layer.id), stroke });
            if needs_erosion && layer.name == SCULPTING {
                draft.push(Command::changing(&Layer { name: draft.names.free(SKETCH), ..layer.clone() }));
            }
        }
        _ => {
            let layer = Layer::new(draft.new_id(), draft.names.free(title), Content::Strokes(vec![stroke].into()));
            draft.push(Command::inserting(slot, layer));
            slot.index += 1;
        }
    }
    if needs_erosion {
        let has_streams = layers.all().into_iter().any(|layer| layer.is_operation("streams"));
        for recipe in
            sketch_erosion(draft.frame().extent()).into_iter().filter(|recipe| !has_streams || recipe.1 != "streams")
        {
            let layer = super::regions::layer(draft, &recipe, draft.frame())?;
            let name = draft.names.free(&layer.name);
            draft.push(Command::inserting(slot, Layer { name, ..layer }));
            slot.index += 1;
        }
    }
    Ok(is_on_top)
}

/// Shaping goes beneath erosion, and beneath paths and pads so that they stay true. It goes into their group only if
/// that holds ground of its own beneath them, which would cover the stroke.
fn shaping_slot(layers: &[Layer], group: Option<u32>) -> Option<Slot> {
    let follows_shaping = |layer: &Layer| layer.weathers() || Geometry::is_laid_by(layer);
    let start = after_rough_ground(layers);
    let holder =
        start.checked_sub(1).map(|index| &layers[index]).filter(|layer| layer.visible && layer.region.is_none());
    if let Some(slot) = holder.and_then(|holder| shaping_slot(holder.members()?, Some(holder.id))) {
        return Some(slot);
    }
    let index = (start..layers.len()).find(|&index| layers[index].shows(&follows_shaping))?;
    let within = layers[index].members().filter(|_| layers[index].region.is_none()).and_then(|members| {
        let slot = shaping_slot(members, Some(layers[index].id))?;
        let is_deeper = slot.group != Some(layers[index].id);
        (is_deeper || members[..slot.index].iter().any(|member| member.shows(&is_ground))).then_some(slot)
    });
    within.or(Some(Slot { group, index }))
}

/// How many layers reach up to the last region's ground or `ranges`, which would cover a stroke or cut it away. Hidden
/// ones count, as they may be shown again.
pub(super) fn after_rough_ground(layers: &[Layer]) -> usize {
    let is_rough = |layer: &Layer| layer.region_settings().is_some() || layer.is_operation("ranges");
    let holds_rough = |layer: &Layer| layer.with_members().into_iter().any(is_rough);
    layers.iter().rposition(holds_rough).map_or(0, |last| last + 1)
}

/// An imitation or an inlay replaces the forms beneath it. So it goes above the erosion, but beneath what was drawn to stay as it is.
fn imitation_index(layers: &[Layer]) -> Option<usize> {
    let makes_land = |layer: &Layer| layer.weathers() || is_ground(layer);
    let floor = layers.iter().rposition(|layer| layer.shows(&makes_land)).map_or(0, |index| index + 1);
    let must_stay = |layer: &Layer| is_exact(layer) || Geometry::is_laid_by(layer);
    (floor..layers.len()).find(|&index| layers[index].shows(&must_stay))
}

fn carves(layer: &Layer) -> bool {
    layer.is(Category::Erode) || ["ranges", "imitate", "glaciers", "fans"].iter().any(|name| layer.is_operation(name))
}

fn is_ground(layer: &Layer) -> bool {
    layer.is(Category::Generate) || layer.is_inlay() || matches!(layer.content, Content::Import(_))
}

/// Whether a layer was drawn to stay as it is, so that a sketch's erosion must not be put over it.
pub(super) fn is_exact(layer: &Layer) -> bool {
    match &layer.content {
        Content::Strokes(strokes) => strokes.iter().any(|stroke| stroke.brush().target == Target::Detail),
        Content::Operation(applied) => matches!(&*applied.entry().name, "ramp" | "cliff"),
        _ => false,
    }
}
