//! Keeps the terrain on show, its scenery and any stroke under way in step with a document.

use std::cell::OnceCell;
use std::sync::Arc;

use super::journal::Journal;
use super::live::Live;
use super::stroke::ActiveStroke;
use crate::build::{Built, Plan, Report, Runner};
use crate::document::{Document, Onto, Strokes, chain, hash_of};
use crate::edit::add_stroke;
use crate::field::{Frame, Raster, Rectangle};
use crate::materials::Scenery;
use crate::operations::Assets;
use crate::operations::repeat::Repeat;
use crate::sculpt::Sample;
use crate::{Error, Result};

#[derive(Default)]
pub struct Surface {
    live: Option<Live>,
    stroke: Option<ActiveStroke>,
    /// How many strokes have ended on it.
    stroke_count: u32,
    /// That of the document's dry land when it was last followed, unless a stroke has been added since.
    lineage: Option<u64>,
    /// The strokes on the ground that the view has been told of.
    painted: Vec<(Onto, Strokes)>,
    version: u64,
    /// Worked out when it is asked for.
    scenery: OnceCell<Arc<Scenery>>,
}

fn ended() -> Error {
    Error::Refused("this stroke has ended".into())
}

fn unbuilt() -> Error {
    Error::Refused("the project has not been built yet".into())
}

/// At the size of what is on show, which may be a coarse preview.
fn frame_for(document: &Document, live: &Live) -> Frame {
    document.settings.frame.with_size(live.built.terrain.frame().size())
}

fn plan_for<'a>(document: &'a Document, live: &Live) -> Plan<'a> {
    Plan::new(document, frame_for(document, live))
}

fn painted_of(document: &Document) -> Vec<(Onto, Strokes)> {
    document.painted().map(|(onto, strokes)| (onto, strokes.clone())).collect()
}

impl Surface {
    pub fn live(&self) -> Result<&Live> {
        self.live.as_ref().ok_or_else(unbuilt)
    }

    /// What has changed since the last call.
    pub fn take_changed(&mut self) -> Rectangle {
        self.live.as_mut().map(|live| std::mem::take(&mut live.changed)).unwrap_or_default()
    }

    /// The result on show, unless a stroke is part-way through it.
    pub fn finished(&self) -> Option<&Built> {
        self.live.as_ref().filter(|_| self.stroke.is_none()).map(|live| &live.built)
    }

    /// Whether it holds every edit, at the document's size.
    pub fn is_current(&self, document: &Document) -> bool {
        self.live.as_ref().is_some_and(|live| live.built.key == Plan::new(document, document.settings.frame).key())
    }

    /// Whether it holds every edit at the document's size, but for what they do to the water.
    pub fn lacks_only_water(&self, document: &Document) -> bool {
        self.live.as_ref().is_some_and(|live| live.dry_key == Plan::new(document, document.settings.frame).dry_key())
    }

    pub fn stroke(&self) -> Option<&ActiveStroke> {
        self.stroke.as_ref()
    }

    pub fn stroke_count(&self) -> u32 {
        self.stroke_count
    }

    /// With nothing on show, the features are those of `fallback`.
    pub fn scenery(&self, journal: &Journal, fallback: &Report) -> Arc<Scenery> {
        let document = journal.document();
        let Some(live) = &self.live else { return Arc::new(fallback.scenery(document, journal.assets())) };
        let under_way = self.stroke.as_ref().and_then(ActiveStroke::under_way);
        let work_out =
            || live.built.report.scenery_from(document.settings.origin, document, journal.assets(), under_way);
        self.scenery.get_or_init(|| Arc::new(work_out())).clone()
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    fn forget_scenery(&mut self) {
        self.scenery.take();
        self.version += 1;
    }

    /// Shows a build that began when there were `stroke_count` strokes, with those made since. One that would hide a
    /// stroke is dropped.
    pub fn show(&mut self, built: Built, stroke_count: u32, journal: &Journal) -> Result<()> {
        let mut live = Live::new(built);
        let plan = plan_for(journal.document(), &live);
        let is_caught_up = live.catch_up(&Runner::new(&plan, journal.assets()));
        let hides_a_stroke = !is_caught_up && stroke_count != self.stroke_count;
        if hides_a_stroke || self.is_current(journal.document()) {
            return Ok(());
        }
        let is_behind = !is_caught_up || plan.map.frame != journal.document().settings.frame;
        if is_behind && self.lacks_only_water(journal.document()) {
            self.live.as_mut().ok_or_else(unbuilt)?.borrow_water(live);
            self.forget_scenery();
            return Ok(());
        }
        if let Some(stroke) = &mut self.stroke {
            stroke.repaint(&mut live)?;
        }
        self.live.take().into_iter().for_each(|earlier| live.succeed(earlier));
        self.live = Some(live);
        self.painted = painted_of(journal.document());
        self.forget_scenery();
        Ok(())
    }

    /// Call when the same document has come to have other keys.
    pub fn forget_lineage(&mut self) {
        self.lineage = None;
    }

    /// Does at once what can be done quickly after an edit.
    pub fn follow(&mut self, journal: &Journal) {
        self.lineage = None;
        self.follow_new_top(journal);
    }

    /// The same after a layer with no home was put on top, at a cost that does not grow with the stack.
    pub fn follow_new_top(&mut self, journal: &Journal) {
        let Some(live) = &mut self.live else { return };
        let document = journal.document();
        let plan = match self.lineage {
            Some(beneath) => Plan::of_top_layer(document, frame_for(document, live), beneath),
            None => plan_for(document, live),
        };
        live.catch_up(&Runner::new(&plan, journal.assets()));
        self.lineage = Some(plan.lineage_at(plan.dry_count()));
        let raster = Raster { frame: live.built.terrain.frame(), origin: document.settings.origin };
        let repeat = document.settings.symmetry.map(|mode| Repeat::of(mode, raster.frame.into()));
        let painted = painted_of(document);
        for (own, other) in [(&painted, &self.painted), (&self.painted, &painted)] {
            for (onto, strokes) in own {
                let shared =
                    other.iter().find(|(list, _)| list == onto).map_or(0, |(_, other)| other.shared_with(strokes));
                let areas = strokes.iter().skip(shared).map(|stroke| stroke.area(0, raster, repeat));
                live.changed = areas.fold(live.changed, Rectangle::union);
            }
        }
        self.painted = painted;
        self.forget_scenery();
    }

    pub fn check_idle(&self) -> Result<()> {
        let busy = || Error::Refused("a stroke is under way: end or cancel it first".into());
        self.stroke.as_ref().map_or(Ok(()), |_| Err(busy()))
    }

    pub fn begin_stroke(&mut self, stroke: ActiveStroke) {
        self.stroke = Some(stroke);
    }

    pub fn move_stroke(&mut self, sample: Sample) -> Result<()> {
        let (stroke, live) = self.stroke.as_mut().zip(self.live.as_mut()).ok_or_else(ended)?;
        let first = stroke.extend(sample, live)?;
        if stroke.is_paint() && stroke.gesture.stroke.dabs.len() > first {
            self.scenery.take();
        }
        self.version += 1;
        // A stroke that ran out of memory part-way is not the stroke in its dabs.
        stroke.paint(first, live).inspect_err(|_| self.cancel_stroke())
    }

    pub fn cancel_stroke(&mut self) {
        if let Some((stroke, live)) = self.stroke.take().zip(self.live.as_mut()) {
            stroke.abandon(live);
            self.forget_scenery();
        }
    }

    pub fn end_stroke(&mut self, journal: &mut Journal) -> Result<()> {
        let ActiveStroke { gesture, patch, onto, .. } = self.stroke.take().ok_or_else(ended)?;
        let live = self.live.as_mut().ok_or_else(unbuilt)?;
        if !gesture.has_effect() {
            return Ok(());
        }
        let stroke = Arc::new(gesture.stroke);
        if let Some(onto) = onto {
            journal.perform(crate::document::Command::PushStroke { onto, stroke }.into(), false)?;
            self.follow(journal);
            return Ok(());
        }
        let was_current = live.dry_key == plan_for(journal.document(), live).dry_key();
        let mut draft = journal.draft(Assets::new());
        let is_on_top = add_stroke(&mut draft, &gesture.brush, stroke.clone())?;
        if let Some(change) = draft.into_change() {
            journal.perform(change, false)?;
        }
        let key = match was_current && is_on_top {
            true => plan_for(journal.document(), live).dry_key(),
            // The clay on show is no terrain that the document builds, and gets a key that none has.
            false => chain(live.dry_key, hash_of(&stroke)),
        };
        live.advance(key, patch);
        self.lineage = None;
        self.stroke_count = self.stroke_count.wrapping_add(1);
        Ok(())
    }

    /// Where a ray meets the terrain on show. A stroke under way is left out: ground that rose toward the eye would
    /// draw the brush after it.
    pub fn cast_ray(
        &self,
        origin: [f64; 3],
        direction: [f64; 3],
        is_hole: &dyn Fn(f64, f64) -> bool,
    ) -> Option<[f64; 3]> {
        let live = self.live.as_ref()?;
        let terrain = &live.built.terrain;
        let height_at = |x, y| match &self.stroke {
            Some(stroke) => stroke.patch.height_before(terrain, x, y),
            None => terrain.height_at(x, y),
        };
        terrain.frame().cast_ray(origin, direction, live.bounds, height_at, is_hole)
    }
}
