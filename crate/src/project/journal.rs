//! A document with its assets and its history. Every change to them goes through here.

use std::cell::OnceCell;

use super::history::{Direction, History};
use crate::build::SharedCache;
use crate::document::{Change, Command, Document, Layer};
use crate::edit::{Draft, Names};
use crate::operations::Assets;
use crate::{Error, Result};

pub struct Journal {
    document: Document,
    /// Those that the document refers to. The history holds the rest.
    assets: Assets,
    history: History,
    /// What has been done since it was last taken, once anyone has asked.
    changes: Option<Vec<Change>>,
    /// The greatest that has been in the document, so that undo never brings back an id that is in use.
    last_id: u32,
    /// Those of the layers. They are kept while layers are only added, so that adding one takes no longer in a tall stack.
    names: OnceCell<Names>,
    measured: SharedCache,
}

impl Journal {
    pub fn new(document: Document, assets: Assets) -> Self {
        Self {
            last_id: document.last_id(),
            document,
            assets,
            history: History::default(),
            changes: None,
            names: OnceCell::new(),
            measured: SharedCache::default(),
        }
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// `brought` holds the grids that come with the edit.
    pub fn draft(&self, brought: Assets) -> Draft<'_> {
        let names = self.names.get_or_init(|| self.document.layers.all().into_iter().flat_map(Layer::names).collect());
        let mut draft = Draft::new(&self.document, &self.assets, names, brought, self.last_id);
        draft.measured = self.measured.clone();
        draft
    }

    pub fn perform(&mut self, change: Change, amend: bool) -> Result<()> {
        let is_a_step = !matches!(change.command, Command::KeepRange { .. });
        let reverse = self.execute(change)?;
        if is_a_step {
            self.history.record(reverse, amend);
        }
        Ok(())
    }

    /// Gives whether there was a step in that direction.
    pub fn travel(&mut self, direction: Direction) -> Result<bool> {
        self.check_no_transaction()?;
        let Some(change) = self.history.pop(direction) else { return Ok(false) };
        let reverse = self.execute(change)?;
        self.history.push(direction.opposite(), reverse);
        Ok(true)
    }

    pub fn retract(&mut self) -> Result<bool> {
        self.check_no_transaction()?;
        let Some(change) = self.history.retract() else { return Ok(false) };
        self.execute(change).map(|_| true)
    }

    fn check_no_transaction(&self) -> Result<()> {
        if self.history.is_in_transaction() {
            return Err(Error::Refused("undo and redo cannot be part of edits that are made together".into()));
        }
        Ok(())
    }

    pub fn begin_transaction(&mut self) {
        self.history.begin();
    }

    /// Makes one undo step of its edits, or takes them back as if they had never been made.
    pub fn end_transaction(&mut self, is_kept: bool) -> Result<()> {
        match self.history.end() {
            Some((reverse, amend)) if is_kept => self.history.record(reverse, amend),
            Some((reverse, _)) => drop(self.execute(reverse)?),
            None => {}
        }
        Ok(())
    }

    pub fn clear_history(&mut self) {
        self.history.clear();
    }

    pub fn take_changes(&mut self) -> Vec<Change> {
        self.changes.replace(Vec::new()).unwrap_or_default()
    }

    /// Gives the change that reverses this one.
    fn execute(&mut self, Change { command, assets: mut brought }: Change) -> Result<Change> {
        let reverse = self.document.apply(command.clone())?;
        if command.needs_whole_check()
            && let Err(error) = self.document.check_whole()
        {
            return self.document.apply(reverse).and(Err(error));
        }
        let mut dropped = Assets::new();
        if command.has_assets() || reverse.has_assets() {
            let needed = self.document.assets();
            if let Some(missing) = needed.iter().find(|id| !self.assets.contains_key(id) && !brought.contains_key(id)) {
                let error = Error::invalid("an asset", "one that the project holds or is given", &missing.asset);
                return self.document.apply(reverse).and(Err(error));
            }
            brought.retain(|id, _| needed.contains(id) && !self.assets.contains_key(id));
            (self.assets, dropped) =
                std::mem::take(&mut self.assets).into_iter().partition(|(id, _)| needed.contains(id));
            self.assets.extend(brought.clone());
        } else {
            brought.clear();
        }
        match (&command, self.names.get_mut()) {
            (Command::InsertLayer { layer, .. }, Some(names)) if layer.members().is_none() => {
                layer.names().for_each(|name| names.add(name));
            }
            (Command::PushStroke { .. }, _) => {}
            _ => self.names = OnceCell::new(),
        }
        self.last_id = self.last_id.max(command.last_id());
        if let Some(changes) = &mut self.changes {
            changes.push(Change { command, assets: brought });
        }
        Ok(Change { command: reverse, assets: dropped })
    }
}
