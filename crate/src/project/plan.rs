//! A document as the steps that build it.
//!
//! Each step has a key that hashes everything up to it. Equal keys mean equal terrain, so caches and the
//! terrain on show never need to be told what changed.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::document::{Applied, Content, Document, Layer, hash_of};
use crate::field::Frame;
use crate::operations::parameter::AssetId;
use crate::operations::{Category, Entry, entry};
use crate::sculpt::Stroke;

pub enum Action<'a> {
    Operation(&'a Applied),
    Import(&'a AssetId),
    Stroke(&'a Stroke),
}

pub struct Step<'a> {
    pub key: u64,
    pub layer: &'a Layer,
    pub action: Action<'a>,
}

pub struct Plan<'a> {
    /// The key of the level ground that the first step starts from.
    start: u64,
    pub steps: Vec<Step<'a>>,
}

pub fn chain(key: u64, hash: u64) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one((key, hash))
}

impl<'a> Plan<'a> {
    pub fn new(document: &'a Document, frame: Frame) -> Self {
        let mut plan = Self { start: hash_of(&frame), steps: Vec::new() };
        for layer in document.layers.iter().filter(|layer| layer.visible) {
            let mut push = |hash, action| plan.steps.push(Step { key: chain(plan.key(), hash), layer, action });
            match &layer.content {
                Content::Operation(applied) => {
                    let reads_sea = applied
                        .entry()
                        .is_some_and(|entry| entry.parameters.iter().any(|parameter| parameter.name == "seaLevel"));
                    let sea = if reads_sea { document.settings.sea_level.to_bits() } else { 0 };
                    push(chain(applied.hash(), sea.into()), Action::Operation(applied));
                }
                Content::Import(asset) => push(hash_of(asset), Action::Import(asset)),
                Content::Strokes(strokes) => {
                    strokes.iter().for_each(|stroke| push(stroke.hash(), Action::Stroke(stroke)))
                }
            }
        }
        plan
    }

    /// The key of the finished terrain.
    pub fn key(&self) -> u64 {
        self.steps.last().map_or(self.start, |step| step.key)
    }

    /// The key after the last step that is not quick.
    pub fn slow_key(&self) -> u64 {
        self.steps.iter().rfind(|step| !step.is_quick()).map_or(self.start, |step| step.key)
    }

    /// The steps left after the terrain with `key`, if they are all quick enough to run between two frames.
    pub fn quick_steps_after(&self, key: u64) -> Option<&[Step<'a>]> {
        let quick = self.steps.iter().rev().take_while(|step| step.is_quick()).count();
        let key_before = |index: usize| index.checked_sub(1).map_or(self.start, |last| self.steps[last].key);
        (self.steps.len() - quick..=self.steps.len())
            .rfind(|&index| key_before(index) == key)
            .map(|index| &self.steps[index..])
    }
}

impl Applied {
    fn entry(&self) -> Option<&'static Entry> {
        entry(&self.operation).ok()
    }

    /// The grid that it runs on, when the map is built on `frame`.
    pub fn frame_for(&self, frame: Frame) -> Frame {
        match self.entry() {
            Some(entry) if entry.counts_cells => {
                frame.with_size((frame.extent() / self.cell_size).round() as usize + 1)
            }
            _ => frame,
        }
    }

    pub fn is(&self, category: Category) -> bool {
        self.entry().is_some_and(|entry| entry.category == category)
    }
}

impl Step<'_> {
    /// Whether its cost is set by its own area.
    pub fn is_quick(&self) -> bool {
        match self.action {
            Action::Operation(applied) => applied.is(Category::Shape),
            Action::Import(_) => false,
            Action::Stroke(_) => true,
        }
    }
}
