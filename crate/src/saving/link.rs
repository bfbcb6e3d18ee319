//! A small project as text for a URL's fragment: its document and a checksum of its heights, compressed.

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};
use serde::{Deserialize, Serialize};

use super::change::{EncodedAssets, decode_assets, encode_asset};
use super::migration::version_of;
use super::{Cause, Opened, VERSION, parse};
use crate::build::Budget;
use crate::codecs::lossless;
use crate::document::Document;
use crate::operations::Assets;
use crate::{Error, Result};

/// Browsers take far more, but mail and chat programs cut longer links.
const MAX_LENGTH: usize = 32_000;
const MAX_JSON_BYTES: u64 = 2 << 20;

#[derive(Serialize, Deserialize)]
struct Link<'a> {
    version: u32,
    document: Document,
    #[serde(borrow)]
    assets: EncodedAssets<'a>,
    checksum: u32,
}

/// `checksum` may take a whole build, so it is asked for only once the rest is known to fit.
pub fn encode_link(document: &Document, assets: &Assets, checksum: impl FnOnce() -> Result<u32>) -> Result<String> {
    if let Some(applied) = document.hosted_layers().first().and_then(|layer| layer.hosted()) {
        let name = &applied.entry().name;
        return Err(Error::Refused(format!(
            "a link cannot hold what the operation \"{name}\" builds: save a file instead"
        )));
    }
    let too_large =
        || Error::Refused(format!("the project is too large for a link, which holds {MAX_LENGTH} characters"));
    if assets.values().map(|terrain| lossless::length(terrain)).sum::<u64>() > MAX_JSON_BYTES {
        return Err(too_large());
    }
    let assets = assets.iter().map(|(id, terrain)| Ok((id.asset.clone(), encode_asset(terrain)?.into())));
    let mut link =
        Link { version: VERSION, document: document.clone(), assets: assets.collect::<Result<_>>()?, checksum: 0 };
    // Compressing is slow, and so short a text fits however little it shrinks.
    if link.json().is_none_or(|json| json.len() > MAX_LENGTH / 2) {
        link.encode().ok_or_else(too_large)?;
    }
    Budget::LINK.check(document, None)?;
    link.checksum = checksum()?;
    link.encode().ok_or_else(too_large)
}

pub fn decode_link(text: &str) -> Result<Opened> {
    read(text.trim()).map_err(|cause| Error::unreadable("the link", cause))
}

impl Link<'_> {
    fn json(&self) -> Option<Vec<u8>> {
        serde_json::to_vec(self).ok().filter(|json| json.len() as u64 <= MAX_JSON_BYTES)
    }

    fn encode(&self) -> Option<String> {
        let json = self.json()?;
        let mut packed = ZlibEncoder::new(Vec::new(), Compression::default());
        packed.write_all(&json).ok()?;
        Some(URL_SAFE_NO_PAD.encode(packed.finish().ok()?)).filter(|text| text.len() <= MAX_LENGTH)
    }
}

fn read(text: &str) -> Result<Opened, Cause> {
    const MANGLED: &str = "it was cut short or changed on its way";
    if text.len() > MAX_LENGTH {
        return Err(format!("it is longer than {MAX_LENGTH} characters").into());
    }
    let packed = URL_SAFE_NO_PAD.decode(text).map_err(|_| MANGLED)?;
    let mut json = Vec::new();
    ZlibDecoder::new(packed.as_slice()).take(MAX_JSON_BYTES + 1).read_to_end(&mut json).map_err(|_| MANGLED)?;
    let version = match json.len() as u64 {
        0 => return Err(MANGLED.into()),
        1..=MAX_JSON_BYTES => version_of(&json)?,
        _ => return Err("it expands past the limit of 2 MiB".into()),
    };
    let Link { document, assets, checksum, .. } = parse(&json)?;
    let opened = Opened::new(version, document, decode_assets(assets)?)?;
    Budget::LINK.check(&opened.document, None)?;
    Ok(Opened { checksum: Some(checksum), ..opened })
}
