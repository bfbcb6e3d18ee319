//! Where layers and strokes go in the stack.

use std::sync::Arc;

use serde_json::json;

use super::Draft;
use crate::build::Plan;
use crate::document::{Applied, Command, Content, Geometry, Home, Layer, Onto, Slot};
use crate::operations::prelude::*;
use crate::operations::shape::pad::Pad;
use crate::operations::shape::path::{Path, Profile};
use crate::operations::shape::ramp::Ramp;
use crate::operations::{Call, entry};
use crate::sculpt::{Brush, Stroke, Target};

const SCULPTING: &str = "Sculpting";
const SKETCH: &str = "Sketch";

parameters! {
    /// A place in the stack.
    pub struct Position {
        /// Counted from the bottom.
        index: Option<usize> = Parameter::count(0, 0, u32::MAX).automatic("the top"),
        /// The id of the group that it goes in.
        group: Option<u32> = Parameter::count(0, 0, u32::MAX).automatic("none"),
        /// Lifts the roads that touch a new pad above it, as a road meets only the pads beneath it.
        meet_roads: bool = Parameter::flag(false),
    }
}

pub fn insert(draft: &mut Draft, mut layer: Layer, Position { index, group, meet_roads }: Position) -> Result<()> {
    let document = draft.document;
    let neighbors = document.layers.list(group)?;
    let slot = Slot { group, index: index.unwrap_or(neighbors.len()) };
    // A heightmap is stretched over the map, even where the layers around it lie on a larger canvas.
    if matches!(layer.content, Content::Import(_)) {
        let (_, on_canvas) = Plan::canvas_of(document);
        let may_lie_on_canvas = slot.index < on_canvas || (group.is_some() && on_canvas > 0);
        layer.home = may_lie_on_canvas.then(|| Home::at(document.settings.map().region()));
    }
    let pad = layer.applied().and_then(Applied::read::<Pad>).filter(|_| meet_roads);
    draft.push(Command::inserting(slot, layer));
    if let Some(pad) = pad {
        let frame = draft.frame();
        let meets_pad = |layer: &&Layer| {
            let path = layer.applied().and_then(Applied::read::<Path>);
            path.is_some_and(|path| path.profile == Profile::Road && path.touches(&pad, frame))
        };
        for road in neighbors.iter().take(slot.index).filter(meets_pad) {
            draft.push(Command::moving(road.id, slot));
        }
    }
    Ok(())
}

pub fn move_layer(draft: &mut Draft, id: u32, Position { index, group, .. }: Position) -> Result<()> {
    let index = index.ok_or_else(|| Error::invalid("index", "a whole number", "missing"))?;
    let slot = Slot { group, index };
    if draft.document.layers.slot_of(id)? != slot {
        draft.push(Command::moving(id, slot));
    }
    Ok(())
}

/// Gives whether the stroke lands on top of every visible layer.
pub fn add_stroke(draft: &mut Draft, brush: &Brush, stroke: Arc<Stroke>) -> Result<bool> {
    let layers = &draft.document.layers;
    let is_erosion = |layer: &Layer| layer.is(Category::Erode);
    let is_shaping = brush.target == Target::Shape;
    let needs_erosion = is_shaping && brush.add_erosion == Some(true) && !layers.all().into_iter().any(is_erosion);
    // Shaping goes beneath erosion, and beneath paths and pads so that they stay true.
    let follows_shaping = |layer: &Layer| layer.shows(&|layer| is_erosion(layer) || Geometry::is_laid_by(layer));
    let mut above = layers.iter().position(follows_shaping).filter(|_| is_shaping);
    if needs_erosion {
        let beneath = &layers[..above.unwrap_or(layers.len())];
        let exact = beneath.iter().rev().take_while(|layer| is_exact(layer)).count();
        if exact > 0 {
            above = Some(beneath.len() - exact);
        }
    }
    let mut index = above.unwrap_or(layers.len());
    let title = if above.is_some() || needs_erosion { SKETCH } else { SCULPTING };

    match layers[..index].last() {
        Some(layer @ Layer { visible: true, home: None, content: Content::Strokes(_), .. }) if layer.is_unmixed() => {
            draft.push(Command::PushStroke { onto: Onto::Layer(layer.id), stroke });
            if needs_erosion && layer.name == SCULPTING {
                draft.push(Command::changing(&Layer { name: draft.names.free(SKETCH), ..layer.clone() }));
            }
        }
        _ => {
            let layer = Layer::new(draft.new_id(), draft.names.free(title), Content::Strokes(vec![stroke].into()));
            draft.push(Command::InsertLayer { group: None, index, layer });
            index += 1;
        }
    }
    if needs_erosion {
        let layer = sketch_erosion(draft)?;
        draft.push(Command::InsertLayer { group: None, index, layer });
    }
    Ok(above.is_none() && !needs_erosion)
}

/// Whether a layer was drawn to stay as it is, so that a sketch's erosion must not be put over it.
fn is_exact(layer: &Layer) -> bool {
    match &layer.content {
        Content::Strokes(strokes) => strokes.iter().any(|stroke| stroke.brush().target == Target::Detail),
        Content::Operation(applied) => applied.read::<Ramp>().is_some(),
        _ => false,
    }
}

/// Softer than the defaults, as a sketch's lumps are steep.
fn sketch_erosion(draft: &mut Draft) -> Result<Layer> {
    let call = Call::new("rivers", &json!({ "talus": 36, "sediment": 0.8, "softness": 0.2 }), draft.frame())?;
    let applied = Applied::new(entry("rivers")?, &call.values.into(), draft.frame().cell_size)?;
    Ok(Layer::new(draft.new_id(), draft.names.free("Erosion"), Content::Operation(applied.into())))
}
