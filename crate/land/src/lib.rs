//! Everything that loops over samples. Use it through the `terrasketch` crate.
//!
//! It is a crate of its own so that it can be compiled for speed, and the rest for the size of the download.

#![deny(unsafe_code)]

// Each module imports only from those above it.
mod error;
pub mod steps;

pub mod geography;

pub mod field;

pub mod analysis;

pub mod operations;

pub mod sculpt;

pub mod materials;

pub mod codecs;

pub mod endless;

pub use error::{Error, Result};
