//! How one landscape is made when it has no edge. Its heights count from the trunk rivers.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::Window;
use crate::field::Region;
use crate::field::random::stream;
use crate::materials::{Material, Theme};
use crate::operations::prelude::*;
use crate::operations::water::streams::Streams;
use crate::operations::{Call, Entry};

/// An operation with all of its parameters.
#[derive(Clone)]
pub struct Layer {
    pub entry: Arc<Entry>,
    pub values: Map<String, Value>,
}

pub struct Recipe {
    pub name: &'static str,
    pub theme: Theme,
    /// Over its theme's.
    pub materials: Vec<Material>,
    /// Its usual top, and the side of the map that its shapes are placed on.
    pub height: f32,
    pub extent: f64,
    /// The metres from one basin to the next, and between a basin's samples.
    pub pitch: f64,
    pub cell_size: f64,
    /// How far from a trunk the ground sinks toward it, where no erosion would cut a valley.
    pub valley: f32,
    /// A trunk's floodplain in its own widths, and the share of a full swing that it winds by.
    pub floodplain: f32,
    pub winding: f32,
    /// Of a sea: its radius in pitches, which is below zero for none, and its depth.
    pub sea: [f32; 2],
    /// What every basin agrees on.
    pub ground: Vec<Layer>,
    /// What each basin does to that, and then to its coast.
    pub erosion: Vec<Layer>,
    pub coast: Vec<Layer>,
    /// What each tile adds.
    pub detail: Vec<Layer>,
    pub streams: Streams,
}

impl Layer {
    pub fn is(&self, operation: &str) -> bool {
        self.entry.name == operation
    }

    /// Zero if it has none.
    pub(super) fn number(&self, name: &str) -> f64 {
        self.values.get(name).and_then(Value::as_f64).unwrap_or_default()
    }

    /// It is left out if the operation has no such parameter.
    pub(super) fn with(mut self, name: &str, value: Value) -> Self {
        if let Some(own) = self.values.get_mut(name) {
            *own = value;
        }
        self
    }

    /// Its own seed sets it apart from the recipe's other layers.
    pub(super) fn seeded(&self, seed: u32) -> Self {
        self.clone().with("seed", stream(seed, self.number("seed") as u32).into())
    }

    pub(super) async fn run(self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let call = Call { entry: self.entry, values: self.values, area: terrain.heights.whole() };
        call.run(terrain, context).await?;
        context.progress.reach(1, 1).await;
        Ok(())
    }
}

/// For a terrain on `window`, whose patterns count from the corner of `home`.
pub fn context_at(window: Window, home: Region) -> Context<'static> {
    Context { home: Some(home.seen_from(window.origin())), ..Context::default() }
}

impl Recipe {
    /// The map that its layers are written for.
    pub(super) fn frame(&self) -> Frame {
        Frame { cell_size: self.extent, ..Frame::UNIT }
    }
}
