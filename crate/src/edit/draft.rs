//! One edit on its way to becoming a change.

use super::Names;
use crate::build::SharedCache;
use crate::document::{Change, Command, Document, Layer};
use crate::operations::mask::check_weights;
use crate::operations::prelude::*;
use crate::operations::{Assets, Mask};

pub struct Draft<'a> {
    /// As it is before the edit.
    pub document: &'a Document,
    /// The grids that the document holds.
    pub held: &'a Assets,
    /// Those of its layers.
    pub names: &'a Names,
    /// The small builds that edits have measured the land by, which each move of a drag asks for again.
    pub measured: SharedCache,
    /// Those that come with the edit.
    pub brought: Assets,
    commands: Vec<Command>,
    last_id: u32,
    /// The id of what the edit adds.
    pub added: Option<u32>,
}

impl<'a> Draft<'a> {
    pub fn new(document: &'a Document, held: &'a Assets, names: &'a Names, brought: Assets, last_id: u32) -> Self {
        Self {
            document,
            held,
            names,
            measured: SharedCache::default(),
            brought,
            commands: Vec::new(),
            last_id,
            added: None,
        }
    }

    pub fn frame(&self) -> Frame {
        self.document.settings.frame
    }

    pub fn layer(&self, id: u32) -> Result<&'a Layer> {
        self.document.layers.get(id)
    }

    /// One that the document holds, or that comes with the edit.
    pub fn asset(&self, name: &str, id: &AssetId) -> Result<&Terrain> {
        let assets = if self.brought.contains_key(id) { &self.brought } else { self.held };
        Context { assets: Some(assets), ..Context::default() }.asset(name, id)
    }

    /// Refuses now the new pictures that working out a mask would refuse.
    pub fn check_images(&self, mask: &Mask) -> Result<()> {
        let check = |id| self.asset("mask", id).and_then(|image| check_weights(&image.heights));
        let is_new = |id: &&AssetId| self.brought.contains_key(id) || !self.held.contains_key(id);
        mask.images().filter(is_new).try_for_each(check).map_err(|error| error.within("mask"))
    }

    pub fn push(&mut self, command: Command) {
        self.commands.push(command);
    }

    /// Whether the map is too large to hold, before the commands so far or after them.
    pub fn may_be_large(&self) -> bool {
        let enlarges = |command: &Command| matches!(command, Command::ChangeSettings { settings } if settings.large_frame.is_some());
        self.document.settings.large_frame.is_some() || self.commands.iter().any(enlarges)
    }

    /// The document as the commands so far leave it.
    pub fn so_far(&self) -> Result<Document> {
        let mut document = self.document.clone();
        self.commands.iter().try_for_each(|command| document.apply(command.clone()).map(drop))?;
        Ok(document)
    }

    /// The first one is that of what the edit adds.
    pub fn new_id(&mut self) -> u32 {
        self.last_id += 1;
        self.added.get_or_insert(self.last_id);
        self.last_id
    }

    /// None, if the edit changes nothing.
    pub fn into_change(self) -> Option<Change> {
        Some(Change { command: Command::joining(self.commands)?, assets: self.brought })
    }
}
