//! The ground that a layer was made for, once the map has been cropped or extended.

use serde::{Deserialize, Serialize};

use super::hashed::chain;
use super::settings::check_region;
use crate::field::Region;
use crate::operations::Transform;
use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredHome", into = "StoredHome")]
pub struct Home {
    pub region: Region,
    /// Whether the layer works beyond it too. Otherwise what it did to that border is continued outward.
    pub spreads: bool,
    /// The larger grounds that it has spread over at earlier crops, the oldest first. What it did near their borders
    /// depends on those, so each is built as it was.
    pub spread_over: Vec<Region>,
}

/// Format 1 has only the region.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredHome {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
    #[serde(default)]
    spreads: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    spread_over: Vec<Region>,
}

impl From<StoredHome> for Home {
    fn from(StoredHome { x, y, width, height, spreads, spread_over }: StoredHome) -> Self {
        Self { region: Region { x, y, width, height }, spreads, spread_over }
    }
}

impl From<Home> for StoredHome {
    fn from(Home { region: Region { x, y, width, height }, spreads, spread_over }: Home) -> Self {
        Self { x, y, width, height, spreads, spread_over }
    }
}

impl Home {
    /// For a layer that keeps to `region`.
    pub fn at(region: Region) -> Self {
        Self { region, spreads: false, spread_over: Vec::new() }
    }

    /// The smallest first.
    pub fn regions(&self) -> impl DoubleEndedIterator<Item = Region> {
        std::iter::once(self.region).chain(self.spread_over.iter().copied())
    }

    pub fn transformed(&self, transform: Transform) -> Self {
        let spread_over = self.spread_over.iter().map(|&region| transform.region(region)).collect();
        Self { region: transform.region(self.region), spreads: self.spreads, spread_over }
    }

    pub fn hash_after(&self, key: u64) -> u64 {
        self.regions().fold(chain(key, self.spreads.into()), chain_region)
    }

    pub(super) fn check(&self) -> Result<()> {
        if !self.spreads && !self.spread_over.is_empty() {
            return Err(Error::Refused("a layer that keeps to its home has spread".into()));
        }
        self.regions().try_for_each(check_region)
    }
}

pub fn chain_region(key: u64, Region { x, y, width, height }: Region) -> u64 {
    [x, y, width, height].into_iter().map(f64::to_bits).fold(key, chain)
}
