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
    /// The ground beyond which new land is grown. Between the region and this, and everywhere if there is none, the
    /// border is drawn outward as format 1 did it.
    pub grows_from: Option<Region>,
    /// The cells along that ground at the time, if they were too few for a full survey of it.
    pub survey_cells: Option<usize>,
    /// The region as it first was, once erosion has taken in new ground. Its patterns keep to that.
    pub made_for: Option<Region>,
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    grows_from: Option<Region>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    survey_cells: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    made_for: Option<Region>,
}

impl From<StoredHome> for Home {
    fn from(
        StoredHome { x, y, width, height, spreads, spread_over, grows_from, survey_cells, made_for }: StoredHome,
    ) -> Self {
        Self { region: Region { x, y, width, height }, spreads, spread_over, grows_from, survey_cells, made_for }
    }
}

impl From<Home> for StoredHome {
    fn from(
        Home { region: Region { x, y, width, height }, spreads, spread_over, grows_from, survey_cells, made_for }: Home,
    ) -> Self {
        Self { x, y, width, height, spreads, spread_over, grows_from, survey_cells, made_for }
    }
}

impl Home {
    /// For a layer that keeps to `region`.
    pub fn at(region: Region) -> Self {
        Self {
            region,
            spreads: false,
            spread_over: Vec::new(),
            grows_from: Some(region),
            survey_cells: None,
            made_for: None,
        }
    }

    /// The smallest first.
    pub fn regions(&self) -> impl DoubleEndedIterator<Item = Region> {
        let drawn_out = self.grows_from.filter(|&ground| !self.spreads && ground != self.region);
        std::iter::once(self.region).chain(self.spread_over.iter().copied()).chain(drawn_out)
    }

    /// The ground that its patterns are laid out by.
    pub fn of_patterns(&self) -> Region {
        self.made_for.unwrap_or(self.region)
    }

    pub fn transformed(&self, transform: Transform) -> Self {
        let spread_over = self.spread_over.iter().map(|&region| transform.region(region)).collect();
        Self {
            region: transform.region(self.region),
            spreads: self.spreads,
            spread_over,
            survey_cells: self.survey_cells,
            grows_from: self.grows_from.map(|ground| transform.region(ground)),
            made_for: self.made_for.map(|ground| transform.region(ground)),
        }
    }

    pub fn hash_after(&self, key: u64) -> u64 {
        let key = self.regions().chain(self.grows_from).fold(chain(key, self.spreads.into()), chain_region);
        let key = self.survey_cells.map_or(key, |cells| chain(key, cells as u64));
        self.made_for.map_or(key, |ground| chain_region(!key, ground))
    }

    pub(super) fn check(&self) -> Result<()> {
        if !self.spreads && !self.spread_over.is_empty() {
            return Err(Error::Refused("a layer that keeps to its home has spread".into()));
        }
        self.regions().chain(self.grows_from).chain(self.made_for).try_for_each(check_region)
    }
}

pub fn chain_region(key: u64, Region { x, y, width, height }: Region) -> u64 {
    [x, y, width, height].into_iter().map(f64::to_bits).fold(key, chain)
}
