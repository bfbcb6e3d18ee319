//! A stroke under way: painted at once on the terrain on show, and added to the document when it ends.

use super::live::Live;
use super::patch::Patch;
use crate::document::{Document, Onto};
use crate::edit::Given;
use crate::field::Raster;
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
}

impl ActiveStroke {
    pub fn new(document: &Document, brush: &Given<Brush>) -> Result<Self> {
        let gesture = Gesture::new(brush.values(), document.settings.frame)?;
        let onto = match gesture.brush.brush {
            Tool::Mask => {
                let id = gesture.brush.layer.or(document.layers.last().map(|top| top.id));
                let id = id.ok_or_else(|| Error::Refused("there is no layer to paint a mask on".into()))?;
                Some(Onto::Mask(document.layers.get(id).map_err(|error| error.within("layer"))?.id))
            }
            Tool::Material => Some(Onto::Paint),
            _ => None,
        };
        Ok(Self { gesture, patch: Patch::default(), onto, origin: document.settings.origin })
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
        self.mark_paint(first, live);
        let stroke = &self.gesture.stroke;
        let touched = live
            .edit(&mut self.patch, |built, touch| stroke.paint(first, &mut built.terrain, [self.origin; 2], touch))?;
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

    /// The material brush changes no height, but the view must hear of it.
    fn mark_paint(&self, first: usize, live: &mut Live) {
        if self.onto == Some(Onto::Paint) {
            let raster = Raster { frame: live.built.terrain.frame(), origin: self.origin };
            live.changed = live.changed.union(self.gesture.stroke.area(first, raster));
        }
    }

    /// What there is of it so far, if it goes onto that list.
    pub fn bound_for(&self, onto: Onto) -> Option<&Stroke> {
        (self.onto == Some(onto) && self.gesture.has_effect()).then_some(&self.gesture.stroke)
    }
}
