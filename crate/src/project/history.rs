//! Undo and redo, as stacks of the changes that reverse each edit.

use std::collections::VecDeque;

use crate::document::{Change, Command};

/// The oldest steps are forgotten beyond this. The newest is kept whatever its size.
const MAX_BYTES: usize = 128 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Undo,
    Redo,
}

impl Direction {
    pub fn opposite(self) -> Self {
        if self == Self::Undo { Self::Redo } else { Self::Undo }
    }
}

#[derive(Default)]
pub struct History {
    /// The steps in each direction, with their sizes in bytes. The nearest is last.
    stacks: [VecDeque<(Change, usize)>; 2],
    bytes: usize,
    /// The redo steps that the newest undo step put an end to, in case it is retracted.
    displaced: Vec<Change>,
    /// Those that are open, the innermost last. They touch the stacks only once they are kept.
    transactions: Vec<Transaction>,
}

#[derive(Default)]
struct Transaction {
    reverses: Vec<Change>,
    /// Whether its last edit asked to join the step before.
    amends: bool,
}

impl History {
    /// With `amend`, a change to what the last edit changed joins that edit's undo step.
    pub fn record(&mut self, reverse: Change, amend: bool) {
        if let Some(transaction) = self.transactions.last_mut() {
            transaction.reverses.push(reverse);
            transaction.amends = amend;
            return;
        }
        let [undo, redo] = &mut self.stacks;
        // An edit of a region starts by replacing its group, and goes on to whatever follows that.
        let replaced = reverse.command.parts().last().filter(|first| matches!(first, Command::ReplaceLayer { .. }));
        // Roads that follow an edit are changed first, so its own reverse leads.
        let subject = replaced.unwrap_or(&reverse.command.parts()[0]);
        let last = undo.back_mut().filter(|(last, _)| last.command.has_subject_of(subject));
        match last.filter(|_| amend && redo.is_empty()) {
            Some((last, bytes)) => {
                last.assets.extend(reverse.assets);
                if !reverse.command.parts().iter().all(|part| last.command.has_subject_of(part)) {
                    *bytes += reverse.command.bytes();
                    self.bytes += reverse.command.bytes();
                    last.command =
                        Command::Together { commands: [reverse.command.parts(), last.command.parts()].concat() };
                }
            }
            None => {
                self.displaced = self.take_redo_steps();
                self.push(Direction::Undo, reverse);
            }
        }
    }

    pub fn push(&mut self, direction: Direction, change: Change) {
        let bytes = change.command.bytes() + change.assets.values().map(|terrain| terrain.bytes()).sum::<usize>();
        self.stacks[direction as usize].push_back((change, bytes));
        self.bytes += bytes;
        for stack in &mut self.stacks {
            while self.bytes > MAX_BYTES && stack.len() > 1 {
                self.bytes -= stack.pop_front().map_or(0, |(_, bytes)| bytes);
            }
        }
    }

    pub fn pop(&mut self, direction: Direction) -> Option<Change> {
        let (change, bytes) = self.stacks[direction as usize].pop_back()?;
        self.bytes -= bytes;
        self.displaced.clear();
        Some(change)
    }

    /// As `pop` for undo, but the step leaves no trace.
    pub fn retract(&mut self) -> Option<Change> {
        let displaced = std::mem::take(&mut self.displaced);
        let change = self.pop(Direction::Undo)?;
        self.take_redo_steps();
        displaced.into_iter().for_each(|step| self.push(Direction::Redo, step));
        Some(change)
    }

    fn take_redo_steps(&mut self) -> Vec<Change> {
        let steps = std::mem::take(&mut self.stacks[Direction::Redo as usize]);
        self.bytes -= steps.iter().map(|(_, bytes)| bytes).sum::<usize>();
        steps.into_iter().map(|(change, _)| change).collect()
    }

    pub fn begin(&mut self) {
        self.transactions.push(Transaction::default());
    }

    /// Ends the innermost transaction. Gives what reverses it, if it did anything, and whether that amends.
    pub fn end(&mut self) -> Option<(Change, bool)> {
        let Transaction { reverses, amends } = self.transactions.pop()?;
        let assets = reverses.iter().flat_map(|reverse| reverse.assets.clone()).collect();
        let command = Command::joining(reverses.into_iter().rev().map(|reverse| reverse.command).collect())?;
        Some((Change { command, assets }, amends))
    }

    pub fn is_in_transaction(&self) -> bool {
        !self.transactions.is_empty()
    }

    pub fn clear(&mut self) {
        self.stacks = Default::default();
        self.bytes = 0;
        self.displaced.clear();
        self.transactions.iter_mut().for_each(|transaction| transaction.reverses.clear());
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn can_go(&self, direction: Direction) -> bool {
        let has_open_edits = self.transactions.iter().any(|transaction| !transaction.reverses.is_empty());
        if has_open_edits { direction == Direction::Undo } else { !self.stacks[direction as usize].is_empty() }
    }
}
