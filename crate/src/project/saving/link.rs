//! A small project as text for a URL's fragment: its recipe and a checksum of its heights, compressed.

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};
use serde::{Deserialize, Serialize};

use super::parcel::{EncodedAssets, decode_assets, encode_asset};
use super::{Cause, VERSION, assemble, check_version, checksum, parse};
use crate::codecs::lossless;
use crate::project::plan::Plan;
use crate::project::{Document, Project};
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

impl Project {
    pub fn to_link(&self) -> Result<String> {
        let too_large =
            || Error::Refused(format!("the project is too large for a link, which holds {MAX_LENGTH} characters"));
        if self.assets.values().map(|terrain| lossless::length(terrain)).sum::<u64>() > MAX_JSON_BYTES {
            return Err(too_large());
        }
        let assets = self.assets.iter().map(|(id, terrain)| Ok((id.asset.clone(), encode_asset(terrain)?.into())));
        let mut link = Link {
            version: VERSION,
            document: self.document.clone(),
            assets: assets.collect::<Result<_>>()?,
            checksum: 0,
        };
        // Tried first without the checksum, which may take a whole build.
        link.encode().ok_or_else(too_large)?;
        link.checksum = match self.ready(self.frame()) {
            Some(live) => checksum(&live.terrain),
            None => checksum(&self.build(None)?.terrain),
        };
        link.encode().ok_or_else(too_large)
    }

    pub fn from_link(text: &str) -> Result<Self> {
        read(text.trim()).map_err(|cause| Error::unreadable("the link", cause))
    }
}

impl Link<'_> {
    fn encode(&self) -> Option<String> {
        let json = serde_json::to_vec(self).ok().filter(|json| json.len() as u64 <= MAX_JSON_BYTES)?;
        let mut packed = ZlibEncoder::new(Vec::new(), Compression::default());
        packed.write_all(&json).ok()?;
        Some(URL_SAFE_NO_PAD.encode(packed.finish().ok()?)).filter(|text| text.len() <= MAX_LENGTH)
    }
}

fn read(text: &str) -> Result<Project, Cause> {
    const MANGLED: &str = "it was cut short or changed on its way";
    if text.len() > MAX_LENGTH {
        return Err(format!("it is longer than {MAX_LENGTH} characters").into());
    }
    let (packed, mut json) = (URL_SAFE_NO_PAD.decode(text).map_err(|_| MANGLED)?, Vec::new());
    ZlibDecoder::new(packed.as_slice()).take(MAX_JSON_BYTES + 1).read_to_end(&mut json).map_err(|_| MANGLED)?;
    match json.len() as u64 {
        0 => return Err(MANGLED.into()),
        1..=MAX_JSON_BYTES => check_version(&json)?,
        _ => return Err("it expands past the limit of 2 MiB".into()),
    }
    let Link { document, assets, checksum, .. } = parse(&json)?;
    let mut project = assemble(document, decode_assets(assets)?)?;
    project.promised = Some((Plan::new(&project.document, project.frame()).key(), checksum));
    Ok(project)
}
