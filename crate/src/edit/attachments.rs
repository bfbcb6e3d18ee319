//! A road's end follows what it lies on: a marker, the middle of a pad, or the center line of an older road.

use super::Draft;
use crate::document::{Applied, Command, Content, Document, Layer, is_same_place};
use crate::operations::prelude::*;
use crate::operations::roads::{Line, Place, distance};
use crate::operations::shape::pad::Pad;
use crate::operations::shape::path::{Path, Profile};

/// An end lies on a road within this share of that road's width from its center line.
const ON_LINE: f64 = 0.05;

fn road_of(layer: &Layer) -> Option<Path> {
    layer.applied().and_then(Applied::read::<Path>).filter(|path| path.profile == Profile::Road)
}

fn middle_of(layer: &Layer) -> Option<Place> {
    layer.applied().and_then(Applied::read::<Pad>).map(|pad| [pad.x, pad.y])
}

/// The markers, and the middles of the visible pads.
fn anchors(document: &Document) -> Vec<Place> {
    let pads = document.layers.all().into_iter().filter(|layer| layer.visible).filter_map(middle_of);
    document.markers.iter().map(|marker| [marker.x, marker.y]).chain(pads).collect()
}

/// A road's center line, and the metres along it to each of its points.
struct Centered {
    line: Line,
    points: Vec<f64>,
}

impl Centered {
    fn of(path: &Path) -> Self {
        let course = path.course();
        let points = course.iter().filter(|station| station.point.is_some()).map(|station| station.along).collect();
        Self { line: Line::new(course.iter().map(|station| station.place).collect(), vec![0.0; course.len()]), points }
    }

    /// Where a place on it lies on its `changed` self: as far between the same two points, or else as near as it can.
    fn carry(&self, place: Place, reach: f64, changed: &Self) -> Option<Place> {
        let along = self.line.nearest(place, reach)?.value(&self.line.along);
        if self.points.len() != changed.points.len() {
            let far = distance(place, changed.line.places[0]) + 1.0;
            return changed.line.nearest(place, far).map(|foot| changed.line.place_of(foot));
        }
        let next = self.points.partition_point(|&own| own <= along).clamp(1, self.points.len() - 1);
        let share = (along - self.points[next - 1]) / (self.points[next] - self.points[next - 1]);
        let along = changed.points[next - 1] + share * (changed.points[next] - changed.points[next - 1]);
        Some(changed.line.place_of(changed.line.foot_at(along)))
    }
}

/// Call when a marker or a pad moves.
pub fn follow_place(draft: &mut Draft, from: Place, to: Place) -> Result<()> {
    follow(draft, 0, Vec::new(), &|end| is_same_place(end, from).then_some(to))
}

/// Call when a layer changes from `old` to `new`.
pub fn follow_layer(draft: &mut Draft, old: &Layer, new: &Layer) -> Result<()> {
    if let Some((from, to)) = middle_of(old).zip(middle_of(new)).filter(|(from, to)| from != to) {
        return follow_place(draft, from, to);
    }
    if !draft.document.layers.all().iter().any(|layer| layer.id > old.id && layer.is_operation("path")) {
        return Ok(());
    }
    match road_of(old).zip(road_of(new)).filter(|(old, new)| old.points != new.points) {
        Some((before, after)) => follow(draft, old.id, vec![Moved::of(&before, &after)], &|_| None),
        None => Ok(()),
    }
}

struct Moved {
    before: Centered,
    after: Centered,
    reach: f64,
}

impl Moved {
    fn of(before: &Path, after: &Path) -> Self {
        Self { before: Centered::of(before), after: Centered::of(after), reach: ON_LINE * before.width }
    }
}

/// Moves the ends of the roads that are newer than the layer `after`. One pass does, as each follows only older ones.
fn follow(draft: &mut Draft, after: u32, mut moved: Vec<Moved>, pulled: &dyn Fn(Place) -> Option<Place>) -> Result<()> {
    let mut layers = draft.document.layers.all();
    layers.retain(|layer| layer.id > after && layer.is_operation("path"));
    layers.sort_by_key(|layer| layer.id);
    let anchors = if layers.is_empty() { Vec::new() } else { anchors(draft.document) };
    for layer in layers {
        let Some(before) = road_of(layer) else { continue };
        let mut after = before.clone();
        for end in [0, before.points.len() - 1] {
            let own = [before.points[end].x, before.points[end].y];
            let is_anchored = || anchors.iter().any(|&anchor| is_same_place(anchor, own));
            let carried = || moved.iter().find_map(|road| road.before.carry(own, road.reach, &road.after));
            let Some([x, y]) = pulled(own).or_else(|| carried().filter(|_| !is_anchored())) else { continue };
            // It is left behind, rather than be put on the point beside it.
            let beside = after.points[if end == 0 { 1 } else { end - 1 }];
            if !is_same_place([x, y], own) && !is_same_place([x, y], [beside.x, beside.y]) {
                (after.points[end].x, after.points[end].y) = (x, y);
            }
        }
        if after == before || after.check(draft.frame()).is_err() {
            continue;
        }
        let mut layer = layer.clone();
        if let Content::Operation(applied) = &mut layer.content {
            *applied = applied.with("points", serde_json::json!(after.points))?.into();
        }
        super::layers::take_in_map(draft, &layer);
        draft.push(Command::changing(&layer));
        moved.push(Moved::of(&before, &after));
    }
    Ok(())
}

/// Where an end that is put at `place` would attach: the middle of a pad that it is on, or a road within `reach`.
/// The road `without` is passed over, and so is any that is newer.
pub fn attachment(document: &Document, place: Place, reach: f64, without: Option<u32>) -> Option<Place> {
    let layers = document.layers.all().into_iter().filter(|layer| layer.visible);
    let pads = layers.clone().filter_map(|layer| layer.applied()?.read::<Pad>());
    if let Some(pad) = pads.rev().find(|pad| pad.plot().footprint(0.0).distance_to(place) <= 0.0) {
        return Some([pad.x, pad.y]);
    }
    let on_road = |path: Path| {
        let Centered { line, .. } = Centered::of(&path);
        let reach = reach.max(path.width / 2.0);
        let end = [line.places[0], line.places[line.last()]].into_iter().find(|&end| distance(end, place) < reach);
        end.or_else(|| line.nearest(place, reach).map(|foot| line.place_of(foot)))
    };
    let roads = layers.filter(|layer| without.is_none_or(|id| layer.id < id)).filter_map(road_of);
    roads.filter_map(on_road).min_by(|one, other| distance(*one, place).total_cmp(&distance(*other, place)))
}
