//! A stroke under way: painted at once on the terrain on show, and added to the document when it ends.

use serde_json::Value;

use super::document::Hashed;
use super::live::Patch;
use super::plan::chain;
use super::{Command, Content, Layer, Live, Project};
use crate::operations::{Category, read};
use crate::sculpt::{Gesture, Sample, Target, Tool};
use crate::{Error, Result};

pub struct ActiveStroke {
    gesture: Gesture,
    patch: Patch,
}

impl ActiveStroke {
    fn paint(&mut self, first: usize, live: &mut Live) -> Result<()> {
        live.edit(&mut self.patch, |terrain, touch| self.gesture.stroke.paint(first, terrain, touch))
    }

    /// Paints the whole stroke on a terrain that has none of it.
    pub(super) fn repaint(&mut self, live: &mut Live) -> Result<()> {
        self.patch = Patch::default();
        self.paint(0, live)
    }
}

fn ended() -> Error {
    Error::Refused("this stroke has ended".into())
}

impl Project {
    /// Sculpts the terrain on show, so call [`Self::refresh`] first unless a build is on its way.
    pub fn begin_stroke(&mut self, settings: &Value) -> Result<()> {
        self.check_idle()?;
        let gesture = Gesture::new(settings, self.frame())?;
        if self.live.is_none() {
            self.refresh()?;
        }
        self.stroke = Some(ActiveStroke { gesture, patch: Patch::default() });
        Ok(())
    }

    pub fn move_stroke(&mut self, sample: &Value) -> Result<()> {
        let sample: Sample = read(sample, self.frame())?;
        let (stroke, live) = self.stroke.as_mut().zip(self.live.as_mut()).ok_or_else(ended)?;
        let mut first = stroke.gesture.stroke.dabs.len();
        if stroke.gesture.brush.brush == Tool::Ramp {
            // The ramp is laid afresh, and its end takes the height of the ground as it was.
            live.restore(&std::mem::take(&mut stroke.patch));
            first = 0;
        }
        let ground = live.terrain.height_at(sample.x, sample.y);
        stroke.gesture.move_to(sample, ground)?;
        // A stroke that ran out of memory part-way is not the stroke in its dabs.
        stroke.paint(first, live).inspect_err(|_| self.cancel_stroke())
    }

    /// Where a ray meets the terrain on show. A stroke under way is left out: ground that rose toward the eye would
    /// draw the brush after it.
    pub fn cast_ray(&self, origin: [f64; 3], direction: [f64; 3]) -> Option<[f64; 3]> {
        let Live { terrain, bounds, .. } = self.live.as_ref()?;
        terrain.frame().cast_ray(origin, direction, *bounds, |x, y| match &self.stroke {
            Some(stroke) => stroke.patch.height_before(terrain, x, y),
            None => terrain.height_at(x, y),
        })
    }

    pub fn cancel_stroke(&mut self) {
        if let Some((stroke, live)) = self.stroke.take().zip(self.live.as_mut()) {
            live.restore(&stroke.patch);
        }
    }

    pub fn end_stroke(&mut self) -> Result<()> {
        let (ActiveStroke { gesture, patch }, live) = self.stroke.take().zip(self.live.as_mut()).ok_or_else(ended)?;
        if !gesture.has_effect() {
            return Ok(());
        }
        let stroke = Hashed::new(gesture.stroke);
        live.advance(chain(live.key, stroke.hash()), patch);

        let layers = &self.document.layers;
        let is_erosion = |layer: &Layer| {
            layer.visible && matches!(&layer.content, Content::Operation(applied) if applied.is(Category::Erode))
        };
        let erosion = layers.iter().position(is_erosion).filter(|_| gesture.brush.target == Target::Shape);
        let index = erosion.unwrap_or(layers.len());
        let command = match layers[..index].last() {
            Some(&Layer { id, visible: true, content: Content::Strokes(_), .. }) => Command::PushStroke { id, stroke },
            _ => {
                let name = if erosion.is_some() { "Sketch" } else { "Sculpting" };
                Command::InsertLayer { index, layer: self.new_layer(name.into(), Content::Strokes(vec![stroke])) }
            }
        };
        self.has_new_stroke = true;
        self.history.perform(&mut self.document, command, false)
    }
}
