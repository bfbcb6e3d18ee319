//! A stroke under way: painted at once on the terrain on show, and added to the document when it ends.

use super::live::Live;
use super::patch::Patch;
use crate::build::Plan;
use crate::document::{Document, Onto};
use crate::edit::Given;
use crate::field::Raster;
use crate::operations::guard::Guard;
use crate::operations::repeat::Repeat;
use crate::sculpt::{Brush, Gesture, Sample, Stroke, Tool};
use crate::{Error, Result};

pub struct ActiveStroke {
    pub gesture: Gesture,
    /// The ground as it was before.
    pub patch: Patch,
    /// Where a stroke that changes no height will go.
    pub onto: Option<Onto>,
    /// The map's corner.
    origin: [f64; 2],
    guard: Guard,
}

impl ActiveStroke {
    pub fn new(document: &Document, brush: &Given<Brush>) -> Result<Self> {
        let gesture = Gesture::new(brush.values(), document.settings.frame)?;
        let onto = list_for(document, &gesture.brush)?;
        let origin = document.settings.origin;
        let plan = Plan::new(document, document.settings.frame);
        let guard = plan.guard(plan.steps.len(), origin);
        Ok(Self { gesture, patch: Patch::default(), onto, origin, guard })
    }

    /// Adds the dabs up to `sample`, and gives the first that is not painted yet.
    pub fn extend(&mut self, sample: Sample, live: &mut Live) -> Result<usize> {
        let mut first = self.gesture.stroke.dabs.len();
        if self.gesture.brush.brush.is_laid_afresh() {
            // A ramp's end takes the height of the ground as it was.
            live.restore(&self.patch);
            first = 0;
        }
        let ground = live.built.terrain.height_at(sample.x, sample.y);
        self.gesture
            .move_to(Sample { x: sample.x + self.origin[0], y: sample.y + self.origin[1], ..sample }, ground)?;
        Ok(first)
    }

    pub fn paint(&mut self, first: usize, live: &mut Live) -> Result<()> {
        // A preview's center may lie part of a cell from the map's.
        self.guard.repeat = self.guard.repeat.map(|repeat| Repeat::of(repeat.mode, live.built.terrain.frame().into()));
        self.mark_paint(first, live);
        let stroke = &self.gesture.stroke;
        let origins = [self.origin; 2];
        let touched = live.edit(&mut self.patch, |built, touch| {
            stroke.paint(first, &mut built.terrain, origins, &self.guard, touch)
        })?;
        if self.gesture.brush.brush.is_laid_afresh() {
            // The tiles that its next place shares with this one need not be saved again.
            self.patch.keep(touched);
        }
        Ok(())
    }

    /// Paints the whole stroke on a terrain that has none of it.
    pub fn repaint(&mut self, live: &mut Live) -> Result<()> {
        self.patch = Patch::default();
        self.paint(0, live)
    }

    pub fn abandon(self, live: &mut Live) {
        self.mark_paint(0, live);
        live.restore(&self.patch);
    }

    /// Whether it changes what lies on the ground, and no height.
    pub fn is_paint(&self) -> bool {
        self.onto.is_some_and(|onto| !matches!(onto, Onto::Mask(_)))
    }

    /// The view must hear of paint too.
    fn mark_paint(&self, first: usize, live: &mut Live) {
        if self.is_paint() {
            let raster = Raster { frame: live.built.terrain.frame(), origin: self.origin };
            live.changed = live.changed.union(self.gesture.stroke.area(first, raster, self.guard.repeat));
        }
    }

    /// What there is of it so far, with the list that it goes onto, if it changes no height.
    pub fn under_way(&self) -> Option<(Onto, &Stroke)> {
        self.onto.filter(|_| self.gesture.has_effect()).map(|onto| (onto, &self.gesture.stroke))
    }
}

/// Where the strokes of a brush that changes no height go.
fn list_for(document: &Document, brush: &Brush) -> Result<Option<Onto>> {
    let cover = &document.cover;
    Ok(Some(match (brush.brush, &brush.mask_name) {
        (Tool::Mask, Some(name)) => Onto::NamedMask(cover.mask(name)?.id),
        (Tool::Mask, None) => {
            let id = brush.layer.or(document.layers.last().map(|top| top.id));
            let id = id.ok_or_else(|| Error::Refused("there is no layer to paint a mask on".into()))?;
            Onto::Mask(document.layers.get(id).map_err(|error| error.within("layer"))?.id)
        }
        (Tool::Scatter, _) => {
            let id = brush.scatter.or(cover.scatters.last().map(|newest| newest.id));
            let id = id.ok_or_else(|| Error::Refused("there is no set of objects to add to".into()))?;
            Onto::Scatter(cover.scatter(id).map_err(|error| error.within("scatter"))?.id)
        }
        (Tool::Material, _) if brush.invert => Onto::Paint,
        (Tool::Material, _) => document.material_index(&brush.material).map(|_| Onto::Paint)?,
        (Tool::Hole, _) => Onto::Holes,
        _ => return Ok(None),
    }))
}
