//! One edit on its way to becoming a change.

use crate::document::{Change, Command, Document, Layer};
use crate::field::Frame;
use crate::operations::Assets;
use crate::{Error, Result};

pub struct Draft<'a> {
    /// As it is before the edit.
    pub document: &'a Document,
    /// The grids that the document holds.
    pub held: &'a Assets,
    /// Those that come with the edit.
    pub brought: Assets,
    commands: Vec<Command>,
    last_id: u32,
    /// The id of what the edit adds.
    pub added: Option<u32>,
}

impl<'a> Draft<'a> {
    pub fn new(document: &'a Document, held: &'a Assets, brought: Assets, last_id: u32) -> Self {
        Self { document, held, brought, commands: Vec::new(), last_id, added: None }
    }

    pub fn frame(&self) -> Frame {
        self.document.settings.frame
    }

    pub fn layer(&self, id: u32) -> Result<&'a Layer> {
        self.document.layers.get(id)
    }

    pub fn push(&mut self, command: Command) {
        self.commands.push(command);
    }

    /// The first one is that of what the edit adds.
    pub fn new_id(&mut self) -> u32 {
        self.last_id += 1;
        self.added.get_or_insert(self.last_id);
        self.last_id
    }

    /// `title`, or with a number if a layer has that name.
    pub fn free_layer_name(&self, title: &str) -> String {
        let layers = self.document.layers.all();
        let names = layers.iter().map(|layer| layer.name.as_str());
        if names.clone().any(|name| name == title) { numbered(title, 2, names) } else { title.into() }
    }

    /// None, if the edit changes nothing.
    pub fn into_change(self) -> Option<Change> {
        Some(Change { command: Command::joining(self.commands)?, assets: self.brought })
    }
}

/// `title` and a number, from `least` on, that none of `names` has.
pub fn numbered<'a>(title: &str, least: u64, names: impl DoubleEndedIterator<Item = &'a str> + Clone) -> String {
    let number_in = |name: &str| name.strip_prefix(title)?.strip_prefix(' ')?.parse::<u32>().ok();
    // The newest is nearly always the highest, so one more look is enough.
    let first = names.clone().rev().find_map(number_in).map_or(least, |newest| u64::from(newest) + 1);
    let mut candidates = (first..).map(|number| format!("{title} {number}"));
    candidates.find(|candidate| names.clone().all(|name| name != candidate)).expect("there is no end to them")
}

/// Refuses a name that would leave a row of the studio, or an object of an export, with nothing to go by.
pub fn checked_name(name: String) -> Result<String> {
    if name.trim().is_empty() { Err(Error::invalid("name", "some text", "empty")) } else { Ok(name) }
}
