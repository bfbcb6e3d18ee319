//! The `trees` and `objects` of the features' JSON. There can be millions, so their text is written directly.

use super::{Axes, decimal, make_room, pace};
use crate::materials::{LandCover, Object, ObjectKind, Scatter, Scenery};
use crate::operations::prelude::*;
use crate::steps::Progress;

/// More than the numbers of one record can take.
const NUMBERS_BYTES: usize = 384;
/// One record in so many is written ahead, to learn how long the file will be.
const SAMPLED: usize = 61;
const SPARE_ROOM: f64 = 1.02;
/// Where a cell is shorter than this many of an engine's units, a thousandth of one is too coarse.
const SMALL_CELL: f64 = 1.0;

/// A set and its objects.
pub type Placed<'a> = (&'a Scatter, Vec<Object>);

#[derive(Clone, Copy, PartialEq)]
enum List {
    Trees,
    Objects,
}

/// Writes one set's records in one list.
struct Records<'a> {
    list: List,
    objects: &'a [Object],
    /// For each of [`Object::KINDS`], the text up to the position. It is empty for a kind that the list leaves out.
    openings: [String; 5],
    leans: bool,
    axes: Axes,
    is_fine: bool,
}

/// The objects of every set.
pub async fn place<'a>(scenery: &'a Scenery, cover: &LandCover<'_>, progress: &Progress) -> Result<Vec<Placed<'a>>> {
    let mut sets = Vec::new();
    let mut count = 0;
    for (index, set) in scenery.scatters.iter().enumerate() {
        let placed = cover.all_objects(set, count, &progress.nth(index, scenery.scatters.len())).await?;
        count += placed.len();
        sets.push((&set.scatter, placed));
    }
    Ok(sets)
}

/// Adds both lists to a JSON object that is still open.
pub async fn write(
    bytes: &mut Vec<u8>,
    sets: &[Placed<'_>],
    axes: Axes,
    cell_size: f64,
    progress: &Progress,
) -> Result<()> {
    let lists = [(",\"trees\":[", List::Trees), (",\"objects\":[", List::Objects)].map(|(opening, list)| {
        (opening, Vec::from_iter(sets.iter().map(|set| Records::new(list, set, axes, cell_size))))
    });
    // Growing would copy the file, and hold three times its length meanwhile.
    let length: usize = lists.iter().flat_map(|(_, sets)| sets).map(Records::likely_length).sum();
    make_room(bytes, (SPARE_ROOM * length as f64) as usize + 4 * NUMBERS_BYTES)?;
    for (list, (opening, sets)) in lists.iter().enumerate() {
        bytes.extend(opening.as_bytes());
        for (set, records) in sets.iter().enumerate() {
            let progress = progress.nth(list, lists.len()).nth(set, sets.len());
            for (index, object) in records.objects.iter().enumerate() {
                make_room(bytes, records.openings[object.kind as usize].len() + NUMBERS_BYTES)?;
                records.push(bytes, object);
                if index % SAMPLED == 0 {
                    pace(&progress, index / SAMPLED, records.objects.len().div_ceil(SAMPLED), 4 * SAMPLED).await;
                }
            }
        }
        bytes.pop_if(|last| *last == b',');
        bytes.push(b']');
    }
    Ok(())
}

impl<'a> Records<'a> {
    fn new(list: List, (scatter, objects): &'a Placed, axes: Axes, cell_size: f64) -> Self {
        let opening = |kind: ObjectKind| {
            let name = serde_json::json!(scatter.name);
            let word = serde_json::json!(kind);
            match (list, kind) {
                (List::Objects, _) => format!(r#"{{"name":{name},"kind":{word},"position":"#),
                (List::Trees, ObjectKind::Broadleaf | ObjectKind::Conifer) => format!(r#"{{"kind":{word},"position":"#),
                (List::Trees, ObjectKind::Bush) => r#"{"kind":"shrub","position":"#.into(),
                (List::Trees, _) => String::new(),
            }
        };
        let is_fine = cell_size * axes.scale[0] < SMALL_CELL;
        Self { list, objects, openings: Object::KINDS.map(opening), leans: scatter.lean > 0.0, axes, is_fine }
    }

    fn likely_length(&self) -> usize {
        let mut bytes = Vec::new();
        self.objects.iter().step_by(SAMPLED).for_each(|object| self.push(&mut bytes, object));
        bytes.len() * SAMPLED
    }

    /// With a comma after it.
    fn push(&self, bytes: &mut Vec<u8>, object: &Object) {
        let opening = &self.openings[object.kind as usize];
        if opening.is_empty() {
            return;
        }
        bytes.extend_from_slice(opening.as_bytes());
        let position = self.axes.place(object.x.into(), object.y.into(), object.elevation);
        match self.is_fine {
            true => push_vector::<6>(bytes, &position),
            false => push_vector::<3>(bytes, &position),
        }
        if self.list == List::Trees {
            bytes.extend_from_slice(br#","height":"#);
            decimal::push::<4>(bytes, f64::from(object.kind().height() * object.scale) * self.axes.scale[1]);
        }
        bytes.extend_from_slice(br#","rotation":"#);
        decimal::push::<1>(bytes, self.axes.turn(object.rotation.into()));
        if self.list == List::Objects {
            bytes.extend_from_slice(br#","scale":"#);
            decimal::push::<4>(bytes, object.scale.into());
            if self.leans {
                bytes.extend_from_slice(br#","up":"#);
                push_vector::<4>(bytes, &self.axes.upward(object.lean));
            }
        }
        bytes.extend_from_slice(b"},");
    }
}

#[inline(always)]
pub fn push_vector<const PLACES: u32>(bytes: &mut Vec<u8>, parts: &[f64]) {
    for (before, &part) in b"[,,,".iter().zip(parts) {
        bytes.push(*before);
        decimal::push::<PLACES>(bytes, part);
    }
    bytes.push(b']');
}
