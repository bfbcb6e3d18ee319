//! What our own exports say of themselves, so that they are read back exactly.

use serde::{Deserialize, Serialize};

use crate::field::CELL_SIZES;
use crate::geography::Metadata;

/// It is JSON, with the names of settings.json.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Label {
    pub width: usize,
    pub height: usize,
    pub cell_size: f64,
    #[serde(flatten)]
    pub metadata: Metadata,
}

impl Label {
    /// That of the attribute that holds it.
    pub const NAME: &str = "terrasketch";

    pub fn read(json: &[u8]) -> Option<Self> {
        Self::of(&serde_json::from_slice(json).ok()?)
    }

    pub fn of(json: &serde_json::Value) -> Option<Self> {
        let is_sound = |label: &Self| label.metadata.sea_level.is_none_or(f32::is_finite);
        Self::deserialize(json).ok().filter(|label| CELL_SIZES.contains(&label.cell_size)).filter(is_sound)
    }

    /// In ASCII, which is all that a TIFF's tags may hold.
    pub fn text(&self) -> String {
        let json = serde_json::to_string(self).expect("plain data");
        let escaped =
            |unit: u16| if unit < 127 { char::from(unit as u8).to_string() } else { format!("\\u{unit:04x}") };
        json.encode_utf16().map(escaped).collect()
    }

    /// From one sample to the next, east and south, in the units of its system.
    pub fn steps(&self) -> [f64; 2] {
        self.metadata.georeference.as_ref().map_or([1.0; 2], |own| own.scale).map(|scale| scale * self.cell_size)
    }
}
