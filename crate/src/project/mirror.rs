//! A copy of a project on another thread, which builds while the project goes on being edited.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::windows::{Framed, Framing, Viewed, held_frame, terrain_of};
use super::{Project, Target};
use crate::build::{Built, Exported, Recipe, Report, SharedCache, StoredOutput, StoredOutputs, hosted_key};
use crate::document::{Command, Document, chain, hash_of};
use crate::edit::{Given, Id, Place};
use crate::formats::File;
use crate::operations::Assets;
use crate::operations::hosted::{self, Declaration};
use crate::operations::prelude::*;
use crate::operations::roads::routing::Routing;
use crate::saving;
use crate::steps::Progress;

/// Beyond this, the whole document is less to send and to keep.
const MOST_COMMANDS: usize = 256;

/// What a mirror lacks. The terrains that go with it are those of `assets`, then those of `stored`.
#[derive(Serialize, Deserialize)]
pub struct Update {
    /// For a mirror that has none, or is far behind.
    document: Option<Document>,
    commands: Vec<Command>,
    assets: Vec<AssetId>,
    /// Each output's lineage, revision and report.
    stored: Vec<(u64, u32, Report)>,
    /// The host's operations, each with its edition.
    definitions: Vec<(Declaration, Option<u32>)>,
}

/// Knows what one mirror has been sent: by default, nothing.
#[derive(Default)]
pub struct Sender {
    /// With none, it needs the whole document.
    unsent: Option<Vec<Command>>,
    /// With none, it needs the stored outputs too.
    assets: Option<BTreeSet<AssetId>>,
}

impl Sender {
    /// Call with each of the project's changes.
    pub fn follow(&mut self, command: Command) {
        match &mut self.unsent {
            Some(unsent) if unsent.len() < MOST_COMMANDS => unsent.push(command),
            _ => self.unsent = None,
        }
    }

    pub fn update(&mut self, project: &Project) -> (Update, Vec<Arc<Terrain>>) {
        let sent = self.assets.replace(project.assets().keys().cloned().collect());
        let assets = project.assets().iter().filter(|(id, _)| sent.as_ref().is_none_or(|sent| !sent.contains(id)));
        let stored = project.stored.0.iter().filter(|_| sent.is_none());
        let commands = self.unsent.replace(Vec::new());
        let update = Update {
            document: commands.is_none().then(|| project.document().clone()),
            commands: commands.unwrap_or_default(),
            assets: assets.clone().map(|(id, _)| id.clone()).collect(),
            stored: stored
                .clone()
                .map(|(&lineage, output)| (lineage, output.revision, output.report.clone()))
                .collect(),
            definitions: hosted::all_defined().iter().map(|entry| (Declaration::of(entry), entry.edition)).collect(),
        };
        let terrains = assets.map(|(_, terrain)| terrain).chain(stored.map(|(_, output)| &output.terrain));
        (update, terrains.cloned().collect())
    }
}

#[derive(Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Task {
    /// Stops after the layer `last`, if one is given.
    Build {
        target: Given<Target>,
        #[serde(default)]
        last: Option<Id>,
    },
    /// What a host asks for, which may be a window.
    Terrain(Given<Framing>),
    /// For the view.
    Closeup(Given<Framing>),
    /// For the previews of a layer's mask.
    Beneath {
        layer: Id,
    },
    /// For baking a layer.
    Bare {
        layer: Id,
    },
    Export {
        format: String,
        options: Value,
    },
    /// The start of an export whose files are given one at a time.
    Stream {
        format: String,
        options: Value,
    },
    Part {
        format: String,
        options: Value,
        part: usize,
    },
    Save {
        heights: bool,
    },
    Route(Given<Routing>),
}

pub enum Outcome {
    Built(Built),
    Whole(Built),
    Window(Terrain),
    Viewed(Box<Viewed>),
    Bare(Option<Built>),
    Exported(Box<Exported>),
    /// With a hash of all that its files depend on.
    Begun(Box<Exported>, u64),
    Part(Vec<File>),
    Saved(Vec<u8>),
    Routed(Vec<Place>),
}

#[derive(Default)]
pub struct Mirror {
    document: Option<Document>,
    assets: Assets,
    stored: StoredOutputs,
    cache: SharedCache,
}

impl Mirror {
    pub fn update(&mut self, update: Update, terrains: Vec<Arc<Terrain>>) -> Result<()> {
        for (declaration, edition) in &update.definitions {
            hosted::define(declaration, *edition)?;
        }
        let mut terrains = terrains.into_iter();
        let mut document = update.document.or(self.document.take()).ok_or_else(no_document)?;
        update.commands.into_iter().try_for_each(|command| document.apply(command).map(drop))?;
        let needed = document.assets();
        self.document = Some(document);
        self.assets.retain(|id, _| needed.contains(id));
        self.assets.extend(update.assets.into_iter().zip(&mut terrains));
        if !update.stored.is_empty() {
            let output = |((lineage, revision, report), terrain)| (lineage, StoredOutput { terrain, report, revision });
            self.stored = StoredOutputs(Arc::new(update.stored.into_iter().zip(terrains).map(output).collect()));
        }
        Ok(())
    }

    pub fn recipe(&self) -> Result<Recipe> {
        let document = self.document.clone().ok_or_else(no_document)?;
        Ok(Recipe { document, assets: self.assets.clone(), stored: self.stored.clone(), cache: self.cache.for_job() })
    }
}

impl Task {
    pub async fn run(self, recipe: Recipe, progress: Progress) -> Result<Outcome> {
        Ok(match self {
            Self::Build { target, last } => {
                let frame = held_frame(&recipe.document, target.read(Frame::UNIT)?.size)?;
                Outcome::Built(recipe.build(frame, last.map(|id| id.0), progress).await?)
            }
            Self::Terrain(framing) => match framing.read(Frame::UNIT)?.on(&recipe.document)? {
                Framed::Whole(frame) => Outcome::Whole(recipe.build(frame, None, progress).await?),
                Framed::Window(window) => Outcome::Window(terrain_of(&recipe, window, progress).await?),
            },
            Self::Closeup(framing) => {
                let window = framing.read(Frame::UNIT)?.window_of(&recipe.document)?;
                Outcome::Viewed(Viewed::of(&recipe, window, progress).await?.into())
            }
            Self::Beneath { layer } => {
                let frame = super::previews::beneath_frame(recipe.document.settings.frame);
                Outcome::Built(recipe.build_beneath(frame, layer.0, progress).await?)
            }
            Self::Bare { layer } => Outcome::Bare(recipe.build_bare(layer.0, progress).await?),
            Self::Export { format, options } => {
                Outcome::Exported(recipe.export(&format, &options, None, progress).await?.into())
            }
            Self::Stream { format, options } => {
                let identity = hash_of(&(&recipe.document, &format, &options, env!("CARGO_PKG_VERSION")));
                let identity = match hosted_key(&recipe.document) {
                    0 => identity,
                    // The document does not hold a host's code, which may have changed since a part was written.
                    _ => {
                        let built = recipe.build(recipe.document.settings.frame, None, progress.part(0.0, 0.0)).await?;
                        chain(identity, saving::checksum(&built.terrain).into())
                    }
                };
                Outcome::Begun(recipe.export_shared(&format, &options, progress).await?.into(), identity)
            }
            Self::Part { format, options, part } => {
                Outcome::Part(recipe.export_part(&format, &options, part, progress).await?)
            }
            Self::Save { heights } => Outcome::Saved(saving::save(&recipe, heights, None, progress).await?),
            Self::Route(routing) => {
                let places = recipe.route(&routing.read(recipe.document.settings.frame)?, None, progress).await?;
                Outcome::Routed(places.into_iter().map(Place::from).collect())
            }
        })
    }
}

fn no_document() -> Error {
    Error::Refused("a mirror's first update must hold the document".into())
}
