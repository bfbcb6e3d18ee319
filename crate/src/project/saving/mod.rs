//! A project as a file, as a link, and each change to it as JSON. docs/project-file.md describes all three.

mod file;
mod link;
mod parcel;
pub(super) mod stored;

use serde::Deserialize;

pub use self::file::Unpacked;
pub use self::parcel::{decode_change, encode_asset};
use super::{Document, Project};
pub use crate::codecs::lossless::{asset_id, checksum};
use crate::codecs::{Cause, damaged};
use crate::operations::Assets;

/// Raise this with any change to a saved form, and keep a fixture of each version.
pub const VERSION: u32 = 1;

/// The version is read first, as a newer one may fail in any other way.
fn check_version(json: &[u8]) -> Result<(), Cause> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    match parse::<Versioned>(json)?.version {
        VERSION => Ok(()),
        0 => Err(damaged("there is no format 0")),
        newer => {
            Err(format!("it is from a newer version of Terrasketch (format {newer}, and this reads up to {VERSION})")
                .into())
        }
    }
}

fn parse<'a, T: Deserialize<'a>>(json: &'a [u8]) -> Result<T, Cause> {
    serde_json::from_slice(json).map_err(damaged)
}

fn assemble(document: Document, mut assets: Assets) -> Result<Project, Cause> {
    let (needed, document) = (document.assets(), document.checked().map_err(damaged)?);
    if let Some(missing) = needed.iter().find(|id| !assets.contains_key(id) || stored::is_stored(id)) {
        return Err(damaged(format!("the asset {} is missing", missing.asset)));
    }
    assets.retain(|id, _| needed.contains(id));
    Ok(Project::of(document, assets))
}
