//! A map as a stack of layers, which can be edited, undone, and built at any resolution.

mod build;
mod cache;
mod document;
mod editing;
mod history;
mod live;
mod plan;
mod presets;
mod sculpting;

pub use build::{Built, Recipe};
pub use cache::SharedCache;
pub use document::{Command, Content, Document, Layer, Settings};
pub use editing::{MapChanges, Project};
pub use live::Live;
pub use presets::PRESETS;
