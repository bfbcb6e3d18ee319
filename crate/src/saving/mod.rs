//! A document as a file, as a link, and each change to it as JSON. docs/project-file.md describes all three.

mod change;
mod file;
mod link;
mod migration;

use serde::Deserialize;

pub use self::change::{decode_change, encode_asset};
pub use self::file::{Unpacked, save, save_as_kept};
pub use self::link::{decode_link, encode_link};
pub use self::migration::VERSION;
use crate::build::StoredOutputs;
pub use crate::codecs::lossless::{asset_id, checksum};
use crate::codecs::{Cause, damaged};
use crate::document::Document;
use crate::operations::Assets;

/// What a file or a link holds, checked and brought up to this format.
pub struct Opened {
    pub document: Document,
    pub assets: Assets,
    pub stored: StoredOutputs,
    /// The checksum that a link's heights had when it was made.
    pub checksum: Option<u32>,
    /// Each layer that this version builds differently, with the reason.
    pub notices: Vec<(u32, String)>,
}

impl Opened {
    fn new(version: u32, document: Document, mut assets: Assets) -> Result<Self, Cause> {
        let document = document.checked().map_err(damaged)?;
        let needed = document.assets();
        if let Some(missing) = needed.iter().find(|id| !assets.contains_key(id)) {
            return Err(damaged(format!("the asset {} is missing", missing.asset)));
        }
        assets.retain(|id, _| needed.contains(id));
        let notices = migration::notices(version, &document, &assets);
        Ok(Self { document, assets, stored: StoredOutputs::default(), checksum: None, notices })
    }
}

fn parse<'a, T: Deserialize<'a>>(json: &'a [u8]) -> Result<T, Cause> {
    serde_json::from_slice(json).map_err(damaged)
}
