//! Layers of a host's operations. Each holds its declaration, and what it built for where it is not defined.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Applied, Command, Content, Document, Hashed, Layer, Settings, chain, hash_of};
use crate::operations::parameter::AssetId;
use crate::operations::{Entry, hosted};
use crate::{Error, Result};

/// What one run of a host's operation changed. A build may need several, such as with the roads and without.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Kept {
    /// The checksum of the heights that it was given.
    pub ground: u32,
    /// The north-west corner of its grids.
    pub origin: [f64; 2],
    /// The change, and what adding that misses by rounding.
    pub grids: [AssetId; 2],
}

impl Layer {
    /// Its operation, if that is a host's.
    pub fn hosted(&self) -> Option<&Applied> {
        self.applied().filter(|applied| applied.entry().is_hosted)
    }

    /// That operation as it is defined here and now.
    pub fn definition(&self) -> Option<Arc<Entry>> {
        hosted::defined(&self.hosted()?.entry().name)
    }

    /// The name of its operation, if that is a host's and is not defined here.
    pub fn undefined(&self) -> Option<&str> {
        self.hosted().filter(|_| self.definition().is_none()).map(|applied| applied.entry().name.as_str())
    }

    /// Whether its operation has a `seed` that any new one can be given to. A host's may have a narrow range.
    pub fn is_seeded(&self) -> bool {
        let takes = |entry: &Entry, seed: Value| {
            entry
                .parameters
                .iter()
                .any(|own| own.name == "seed" && own.nearest(&seed).and_then(|own| own.as_f64()) == seed.as_f64())
        };
        match self.hosted() {
            Some(own) => {
                self.undefined().is_none() && takes(own.entry(), 0.into()) && takes(own.entry(), 999_999.into())
            }
            None => self.applied().is_some_and(|applied| applied.parameters().contains_key("seed")),
        }
    }

    /// With the parameters that its operation has now, which may have been defined again since.
    pub fn as_defined(&self, settings: &Settings) -> Cow<'_, Self> {
        let fitted = self.hosted().zip(self.definition()).and_then(|(own, entry)| own.fitted_to(&entry, settings));
        fitted.map_or(Cow::Borrowed(self), |own| {
            Cow::Owned(Self { content: Content::Operation(own.into()), ..self.clone() })
        })
    }

    /// Of what a host's operation builds from besides its parameters: its code, or else what was kept. For others, 0.
    pub fn hash_of_source(&self) -> u64 {
        match self.definition() {
            Some(entry) => chain(1, entry.edition.unwrap_or_default().into()),
            None if self.hosted().is_some() => hash_of(&self.kept),
            None => 0,
        }
    }

    /// Calls `change` on a group's layers at any depth, and then on itself.
    fn change_each(&mut self, change: &mut dyn FnMut(&mut Self)) {
        if let Content::Group(members) = &mut self.content {
            members.iter_mut().for_each(|member| member.change_each(change));
        }
        change(self);
    }
}

impl Document {
    /// Itself, and those that its locks keep to.
    pub fn with_frozen(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.frozen.values().map(|frozen| &**frozen))
    }

    /// With those that its locks keep to.
    pub fn hosted_layers(&self) -> Vec<&Layer> {
        self.with_frozen().flat_map(|own| own.layers.all()).filter(|layer| layer.hosted().is_some()).collect()
    }

    /// Of the definitions that its locked ground is built with, or 0 if it needs none.
    pub fn hash_of_frozen_definitions(&self) -> u64 {
        let layers = self.frozen.values().flat_map(|frozen| frozen.layers.all());
        layers.filter_map(|layer| layer.definition()?.edition).map(u64::from).fold(0, chain)
    }

    /// Calls `change` on each of [`Self::hosted_layers`], with the document that holds it.
    pub fn change_hosted(&mut self, change: &mut dyn FnMut(&Self, &mut Layer)) {
        let old = self.clone();
        for layer in self.layers.iter_mut() {
            layer.change_each(&mut |layer| {
                if layer.hosted().is_some() {
                    change(&old, layer);
                }
            });
        }
        self.frozen.values_mut().for_each(|frozen| change_frozen(frozen, change));
    }

    /// Refuses a command that would need a host's operation to be run, where that is not defined.
    pub fn check_defined(&self, command: &Command) -> Result<()> {
        if !command.may_bring_hosted() {
            return Ok(());
        }
        let mut changed = self.clone();
        changed.apply(command.clone())?;
        let earlier = self.hosted_layers();
        for layer in changed.hosted_layers() {
            let Some(name) = layer.undefined() else { continue };
            let mut alike = earlier.iter().filter(|old| old.id == layer.id && old.kept == layer.kept).peekable();
            let brings_output = alike.peek().is_none() && !layer.kept.is_empty();
            if !brings_output && !alike.any(|old| old.hosted() == layer.hosted()) {
                return Err(Error::Refused(format!(
                    "the change needs the operation \"{name}\", which is not defined here: define it, or open a saved file"
                )));
            }
        }
        Ok(())
    }
}

fn change_frozen(frozen: &mut Hashed<Document>, change: &mut dyn FnMut(&Document, &mut Layer)) {
    if !frozen.hosted_layers().is_empty() {
        let mut changed = Document::clone(frozen);
        changed.change_hosted(change);
        *frozen = Hashed::new(changed);
    }
}

impl Command {
    fn may_bring_hosted(&self) -> bool {
        match self {
            Self::InsertLayer { layer, .. } | Self::ReplaceLayer { layer } => {
                layer.with_members().iter().any(|layer| layer.hosted().is_some())
            }
            Self::ChangeLayer { applied, .. } => applied.iter().any(|applied| applied.entry().is_hosted),
            Self::SetFrozen { document, .. } => document.iter().any(|frozen| !frozen.hosted_layers().is_empty()),
            Self::Together { commands } => commands.iter().any(Self::may_bring_hosted),
            _ => false,
        }
    }

    /// Each save keeps outputs afresh, so another copy of a project may hold other ones than this command names.
    pub fn drop_missing_outputs(&mut self, is_there: &dyn Fn(&AssetId) -> bool) {
        let mut prune = |layer: &mut Layer| layer.kept.retain(|kept| kept.grids.iter().all(is_there));
        match self {
            Self::InsertLayer { layer, .. } | Self::ReplaceLayer { layer } => layer.change_each(&mut prune),
            Self::SetFrozen { document: Some(frozen), .. } => change_frozen(frozen, &mut |_, layer| prune(layer)),
            Self::Together { commands } => commands.iter_mut().for_each(|own| own.drop_missing_outputs(is_there)),
            _ => {}
        }
    }
}
