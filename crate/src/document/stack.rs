//! Layers as a tree: a list, bottom first, in which a group holds a list of its own.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::{Content, Home, Layer, check_metres};
use crate::field::HEIGHT_LIMIT;
use crate::operations::check_revision;
use crate::{Error, Result};

/// Groups within groups. The JSON reader refuses much more.
const MOST_DEPTH: usize = 16;
pub(super) const LOCK_IS_WHOLE: &str = "a lock holds all of its ground, so it cannot be grouped, weakened or masked";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Stack(Vec<Layer>);

/// A place in the tree.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Slot {
    pub group: Option<u32>,
    /// Counted from the bottom of that group.
    pub index: usize,
}

impl Deref for Stack {
    type Target = [Layer];

    fn deref(&self) -> &[Layer] {
        &self.0
    }
}

impl FromIterator<Layer> for Stack {
    fn from_iter<Layers: IntoIterator<Item = Layer>>(layers: Layers) -> Self {
        Self(layers.into_iter().collect())
    }
}

fn missing(id: u32) -> Error {
    Error::invalid("id", "that of one of the project's layers", id)
}

impl Stack {
    /// Every layer from the bottom up, each group after its members.
    pub fn all(&self) -> Vec<&Layer> {
        let mut layers = Vec::with_capacity(self.len());
        for layer in self.iter() {
            if let Some(members) = layer.members() {
                layers.extend(members.all());
            }
            layers.push(layer);
        }
        layers
    }

    pub fn get(&self, id: u32) -> Result<&Layer> {
        self.find(id, None).map(|(layer, _)| layer).ok_or_else(|| missing(id))
    }

    pub fn slot_of(&self, id: u32) -> Result<Slot> {
        self.find(id, None).map(|(_, slot)| slot).ok_or_else(|| missing(id))
    }

    /// The layers of a group, or with none the outermost.
    pub fn list(&self, group: Option<u32>) -> Result<&Self> {
        let Some(id) = group else { return Ok(self) };
        self.get(id)?.members().ok_or_else(|| Error::invalid("group", "the id of a group", id))
    }

    pub fn last_id(&self) -> u32 {
        self.all().iter().map(|layer| layer.id).max().unwrap_or(0)
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Layer> {
        self.0.iter_mut()
    }

    pub(super) fn get_mut(&mut self, id: u32) -> Result<&mut Layer> {
        self.find_mut(id).ok_or_else(|| missing(id))
    }

    pub(super) fn insert(&mut self, slot: Slot, layer: Layer) -> Result<()> {
        let count = self.list(slot.group)?.len();
        if slot.index > count {
            return Err(Error::invalid("index", format!("a whole number from 0 to {count}"), slot.index));
        }
        let groups = std::iter::successors(slot.group, |&group| self.slot_of(group).ok()?.group);
        self.check_new(&layer, groups.count(), &mut Vec::new())?;
        self.list_mut(slot.group).insert(slot.index, layer);
        Ok(())
    }

    pub(super) fn remove(&mut self, id: u32) -> Result<(Slot, Layer)> {
        let slot = self.slot_of(id)?;
        Ok((slot, self.list_mut(slot.group).remove(slot.index)))
    }

    /// Gives the one that had its id.
    pub(super) fn replace(&mut self, layer: Layer) -> Result<Layer> {
        let (slot, old) = self.remove(layer.id)?;
        match self.insert(slot, layer) {
            Ok(()) => Ok(old),
            Err(error) => self.insert(slot, old).and(Err(error)),
        }
    }

    /// `ids` gathers those that come with it.
    fn check_new(&self, layer: &Layer, depth: usize, ids: &mut Vec<u32>) -> Result<()> {
        if layer.id > i32::MAX as u32 || ids.contains(&layer.id) || self.find(layer.id, None).is_some() {
            return Err(Error::invalid("id", "below 2³¹, and not in use", layer.id));
        }
        if depth > MOST_DEPTH {
            return Err(Error::Refused(format!("groups can be at most {MOST_DEPTH} deep")));
        }
        if layer.lock().is_some() && (depth > 0 || !layer.is_unmixed()) {
            return Err(Error::Refused(LOCK_IS_WHOLE.into()));
        }
        if layer.land_range.is_some_and(|range| range.iter().any(|height| height.abs() > HEIGHT_LIMIT)) {
            return Err(Error::Refused("a baked layer's heights are out of range".into()));
        }
        if layer.bare.is_some() && !matches!(layer.content, Content::Import(_)) {
            return Err(Error::Refused("only a baked layer can have bare land".into()));
        }
        if !layer.kept.is_empty() && layer.hosted().is_none() {
            return Err(Error::Refused("only a layer of a host's operation can keep its output".into()));
        }
        layer.kept.iter().flat_map(|kept| kept.origin).try_for_each(|at| check_metres("an output", at / 100.0))?;
        layer.check_region()?;
        ids.push(layer.id);
        check_revision(layer.revision, layer.content.revision())?;
        layer.home.iter().try_for_each(Home::check)?;
        layer.features.iter().try_for_each(|feature| feature.geometry.check())?;
        let mut members = layer.members().into_iter().flat_map(|members| members.iter());
        members.try_for_each(|member| self.check_new(member, depth + 1, ids))
    }

    fn find(&self, id: u32, group: Option<u32>) -> Option<(&Layer, Slot)> {
        for (index, layer) in self.0.iter().enumerate() {
            if layer.id == id {
                return Some((layer, Slot { group, index }));
            }
            if let Content::Group(members) = &layer.content
                && let Some(found) = members.find(id, Some(layer.id))
            {
                return Some(found);
            }
        }
        None
    }

    fn find_mut(&mut self, id: u32) -> Option<&mut Layer> {
        self.0.iter_mut().find_map(|layer| match layer {
            Layer { id: own, .. } if *own == id => Some(layer),
            Layer { content: Content::Group(members), .. } => members.find_mut(id),
            _ => None,
        })
    }

    /// `group` must have been checked.
    fn list_mut(&mut self, group: Option<u32>) -> &mut Vec<Layer> {
        let Some(id) = group else { return &mut self.0 };
        match self.find_mut(id) {
            Some(Layer { content: Content::Group(members), .. }) => &mut members.0,
            _ => unreachable!("the group was checked"),
        }
    }
}
