//! Keeps a worker's mirror of a project in step, by sending only what has changed.

use std::collections::BTreeSet;

use crate::Project;
use crate::bindings::mirror::Update;
use crate::bindings::packing::{Packed, pack};
use crate::document::Command;
use crate::operations::parameter::AssetId;

/// Beyond this, the whole document is less to send and to keep.
const MOST_COMMANDS: usize = 256;

/// By default, of a mirror that has nothing.
#[derive(Default)]
pub struct Follower {
    /// With none, it needs the whole document.
    unsent: Option<Vec<Command>>,
    /// With none, it needs the stored outputs too.
    assets: Option<BTreeSet<AssetId>>,
}

impl Follower {
    pub fn follow(&mut self, command: Command) {
        self.unsent = self.unsent.take().filter(|unsent| unsent.len() < MOST_COMMANDS);
        self.unsent.iter_mut().for_each(|unsent| unsent.push(command.clone()));
    }

    pub fn update(&mut self, project: &Project) -> Packed {
        let sent = self.assets.replace(project.assets().keys().cloned().collect());
        let assets = project.assets().iter().filter(|(id, _)| sent.as_ref().is_none_or(|sent| !sent.contains(id)));
        let stored = project.stored().0.iter().filter(|_| sent.is_none());
        let commands = self.unsent.replace(Vec::new());
        let update = Update {
            document: commands.is_none().then(|| project.document().clone()),
            commands: commands.unwrap_or_default(),
            assets: assets.clone().map(|(id, _)| id.clone()).collect(),
            stored: stored
                .clone()
                .map(|(&lineage, output)| (lineage, output.revision, output.report.clone()))
                .collect(),
        };
        pack(&update, assets.map(|(_, terrain)| &**terrain).chain(stored.map(|(_, output)| &*output.terrain)))
    }
}
