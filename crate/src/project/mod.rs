//! A map as a stack of layers, which can be edited, undone, saved, and built at any resolution.

mod build;
mod cache;
mod canvas;
mod command;
mod document;
mod features;
mod hashed;
mod history;
mod layers;
mod live;
mod map;
mod measuring;
mod plan;
mod presets;
mod reframe;
pub mod saving;
mod sculpting;
mod showing;
mod state;

pub use build::{Built, Recipe};
pub use cache::SharedCache;
pub use canvas::Region;
pub use command::{Command, Onto};
pub use document::{Content, Document, Layer, Settings, Trace, check_metres};
pub use live::Live;
pub use map::{Place, map_parameters};
pub use measuring::Walker;
pub use presets::PRESETS;
pub use state::{Change, Project};
