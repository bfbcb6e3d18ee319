//! Everything that a project is, as plain data, and the commands that change it.

use std::hash::{DefaultHasher, Hasher};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::field::Frame;
use crate::operations::parameter::AssetId;
use crate::sculpt::Stroke;
use crate::surface::Theme;
use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub settings: Settings,
    /// Bottom first.
    pub layers: Vec<Layer>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    pub frame: Frame,
    pub sea_level: f32,
    pub theme: Theme,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    pub id: u32,
    pub name: String,
    pub visible: bool,
    pub content: Content,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Content {
    Operation(Hashed<Applied>),
    /// A terrain, stretched over the map.
    Import(AssetId),
    Strokes(Vec<Hashed<Stroke>>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Applied {
    pub operation: String,
    /// Complete and in metres, so that the layer means the same at every resolution.
    pub parameters: Value,
    /// The cell size that an operation which counts cells keeps to.
    pub cell_size: f64,
}

/// Shared, unchanging content that remembers its hash, so that planning a build does not read every stroke.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Hashed<T> {
    content: Arc<T>,
    #[serde(skip)]
    hash: Arc<OnceLock<u64>>,
}

impl<T: Serialize> Hashed<T> {
    pub fn new(content: T) -> Self {
        Self { content: Arc::new(content), hash: Arc::default() }
    }

    pub fn hash(&self) -> u64 {
        *self.hash.get_or_init(|| hash_of(&self.content))
    }
}

impl<T> Deref for Hashed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.content
    }
}

impl<T: PartialEq> PartialEq for Hashed<T> {
    fn eq(&self, other: &Self) -> bool {
        self.content == other.content
    }
}

/// Names content within one build of the engine. It is never stored.
pub fn hash_of(content: &impl Serialize) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(&serde_json::to_vec(content).expect("plain data"));
    hasher.finish()
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Command {
    InsertLayer { index: usize, layer: Layer },
    RemoveLayer { id: u32 },
    ReplaceLayer { layer: Layer },
    MoveLayer { id: u32, index: usize },
    PushStroke { id: u32, stroke: Hashed<Stroke> },
    PopStroke { id: u32 },
    ChangeSettings { settings: Settings },
    Together { commands: Vec<Command> },
}

impl Document {
    pub fn index_of(&self, id: u32) -> Result<usize> {
        let missing = || Error::invalid("id", "that of one of the project's layers", id);
        self.layers.iter().position(|layer| layer.id == id).ok_or_else(missing)
    }

    fn strokes(&mut self, id: u32) -> Result<&mut Vec<Hashed<Stroke>>> {
        let index = self.index_of(id)?;
        match &mut self.layers[index].content {
            Content::Strokes(strokes) => Ok(strokes),
            _ => Err(Error::invalid("id", "that of a layer of strokes", id)),
        }
    }

    /// Gives the command that reverses this one exactly.
    pub fn apply(&mut self, command: Command) -> Result<Command> {
        let check = |index: usize, last: usize| match index <= last {
            true => Ok(index),
            false => Err(Error::invalid("index", format!("a whole number from 0 to {last}"), index)),
        };
        Ok(match command {
            Command::InsertLayer { index, layer } => {
                let id = layer.id;
                self.layers.insert(check(index, self.layers.len())?, layer);
                Command::RemoveLayer { id }
            }
            Command::RemoveLayer { id } => {
                let index = self.index_of(id)?;
                Command::InsertLayer { index, layer: self.layers.remove(index) }
            }
            Command::ReplaceLayer { layer } => {
                let index = self.index_of(layer.id)?;
                Command::ReplaceLayer { layer: std::mem::replace(&mut self.layers[index], layer) }
            }
            Command::MoveLayer { id, index } => {
                let (from, to) = (self.index_of(id)?, check(index, self.layers.len().saturating_sub(1))?);
                let layer = self.layers.remove(from);
                self.layers.insert(to, layer);
                Command::MoveLayer { id, index: from }
            }
            Command::PushStroke { id, stroke } => {
                self.strokes(id)?.push(stroke);
                Command::PopStroke { id }
            }
            Command::PopStroke { id } => {
                let empty = || Error::invalid("id", "that of a layer with a stroke", id);
                Command::PushStroke { id, stroke: self.strokes(id)?.pop().ok_or_else(empty)? }
            }
            Command::Together { commands } => {
                let mut changed = self.clone();
                let mut reverses =
                    commands.into_iter().map(|command| changed.apply(command)).collect::<Result<Vec<_>>>()?;
                *self = changed;
                reverses.reverse();
                Command::Together { commands: reverses }
            }
            Command::ChangeSettings { settings } => {
                Command::ChangeSettings { settings: std::mem::replace(&mut self.settings, settings) }
            }
        })
    }
}
