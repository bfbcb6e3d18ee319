//! Undo and redo, as stacks of the commands that reverse each edit.

use super::{Command, Document};
use crate::Result;

#[derive(Default)]
pub struct History {
    undo: Vec<Command>,
    redo: Vec<Command>,
}

impl History {
    /// With `amend`, a change to what the last edit changed joins that edit's undo step.
    pub fn perform(&mut self, document: &mut Document, command: Command, amend: bool) -> Result<()> {
        let reverse = document.apply(command)?;
        let is_same_subject = match (self.undo.last(), &reverse) {
            (Some(Command::ReplaceLayer { layer: last }), Command::ReplaceLayer { layer }) => last.id == layer.id,
            (Some(Command::ChangeSettings { .. }), Command::ChangeSettings { .. }) => true,
            _ => false,
        };
        if !(amend && is_same_subject && self.redo.is_empty()) {
            self.undo.push(reverse);
        }
        self.redo.clear();
        Ok(())
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub fn undo(&mut self, document: &mut Document) -> bool {
        shift(&mut self.undo, &mut self.redo, document)
    }

    pub fn redo(&mut self, document: &mut Document) -> bool {
        shift(&mut self.redo, &mut self.undo, document)
    }
}

fn shift(from: &mut Vec<Command>, to: &mut Vec<Command>, document: &mut Document) -> bool {
    let reverse = from.pop().map(|command| document.apply(command).expect("history matches its document"));
    reverse.map(|reverse| to.push(reverse)).is_some()
}
