//! A change as JSON, with the grids that it needs in base64.

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::engine::general_purpose::STANDARD;
use base64::read::DecoderReader;
use base64::write::EncoderWriter;
use serde::Deserialize;

use super::migration::version_of;
use super::{Cause, parse};
use crate::codecs::lossless;
use crate::document::{Change, Command};
use crate::field::{Terrain, reserved};
use crate::operations::Assets;
use crate::operations::parameter::AssetId;
use crate::steps::{Progress, finish};
use crate::{Error, Result};

/// Borrowed, as one may be most of the memory that there is.
pub type EncodedAssets<'a> = BTreeMap<String, std::borrow::Cow<'a, str>>;

pub fn encode_asset(terrain: &Terrain) -> Result<String> {
    let mut writer = EncoderWriter::new(reserved(lossless::length(terrain).div_ceil(3) as usize * 4)?, &STANDARD);
    let text = finish(lossless::write(terrain, &mut writer, &Progress::default())).and_then(|()| writer.finish());
    Ok(String::from_utf8(text.expect("room was reserved")).expect("base64 is text"))
}

pub fn decode_assets(encoded: EncodedAssets) -> Result<Assets, Cause> {
    let decode = |(asset, text): (String, std::borrow::Cow<str>)| {
        let length = text.trim_end_matches('=').len() as u64 * 3 / 4;
        let terrain = lossless::read(&mut DecoderReader::new(text.as_bytes(), &STANDARD), length)?;
        Ok((AssetId { asset }, Arc::new(terrain)))
    };
    encoded.into_iter().map(decode).collect()
}

/// Reads `{ version, command, assets? }`.
pub fn decode_change(json: &str) -> Result<Change> {
    #[derive(Deserialize)]
    struct SerializedChange<'a> {
        command: Command,
        #[serde(default, borrow)]
        assets: EncodedAssets<'a>,
    }
    let decode = || {
        version_of(json.as_bytes())?;
        let SerializedChange { command, assets } = parse(json.as_bytes())?;
        Ok::<_, Cause>(Change { command, assets: decode_assets(assets)? })
    };
    decode().map_err(|cause| Error::unreadable("the change", cause))
}
