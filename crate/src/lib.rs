//! Generates, filters, erodes and sculpts heightmaps. Lengths are metres.
//!
//! A [`Project`] is a stack of layers that builds at any resolution. Each [`Edit`] of it can be undone.
//!
//! ```
//! use terrasketch::edit::{MapChanges, NewLayer};
//! use terrasketch::operations::erode::rivers::Rivers;
//! use terrasketch::operations::shape::hill::Hill;
//! use terrasketch::{Edit, Parameters, Project};
//!
//! let mut project = Project::new(MapChanges { size: Some(65.0), extent: Some(256.0), ..MapChanges::NONE })?;
//! let hill = Hill { height: 30.0, ..Hill::defaults(project.frame())? };
//! project.edit(Edit::add_layer(NewLayer::operation(&hill).named("Knoll")))?;
//! assert_eq!(project.build(None)?.terrain.height_at(128.0, 128.0), 30.0);
//!
//! let rivers = Rivers { seed: 7, ..Rivers::defaults(project.frame())? };
//! project.edit(Edit::add_layer(NewLayer::operation(&rivers)))?;
//! let eroded = std::thread::spawn(move || project.build(Some(129.0))).join().expect("no panic")?;
//! assert_eq!(eroded.terrain.heights.width, 129);
//! # Ok::<(), terrasketch::Error>(())
//! ```
//!
//! [`operations::run`] changes a bare [`field::Terrain`] in place, with no project.

#![forbid(unsafe_code)]

pub use terrasketch_land::{Error, Result, analysis, codecs, field, geography, materials, operations, sculpt, steps};

pub use self::edit::Edit;
pub use self::operations::parameter::Parameters;
pub use self::project::Project;

// Each module imports only from those above it.
pub mod formats;

pub mod document;

pub mod inspect;

pub mod build;

pub mod saving;

pub mod landscapes;

pub mod world;

pub mod edit;

pub mod project;

pub mod declared;

#[cfg(target_arch = "wasm32")]
pub mod bindings;
