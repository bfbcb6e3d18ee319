//! What ties a region's layers together. All of it follows its ground's group, through the mask rule `region`.

use serde::{Deserialize, Serialize};

use super::{Document, Layer, Stack, chain, check_metres};
use crate::operations::Mask;
use crate::operations::mask::{MOST_REGIONS, Polygon};
use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum RegionPart {
    /// The group beneath the erosion. Its id, its mask and its strength are the region's.
    Ground(RegionSettings),
    /// A group above the erosion, of the region with this id.
    Surface(u32),
    /// Erosion that was added for the regions, and goes with the last of them.
    Shared,
}

/// What the region's layers and materials have been fitted to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RegionSettings {
    pub landscape: String,
    pub height: f64,
    pub base: f64,
}

impl RegionPart {
    pub fn scaled(&self, scale: f64) -> Self {
        let mut part = self.clone();
        if let Self::Ground(own) = &mut part {
            own.height *= scale;
            own.base *= scale;
        }
        part
    }
}

impl Layer {
    /// Only a region's ground has them.
    pub fn region_settings(&self) -> Option<&RegionSettings> {
        if let Some(RegionPart::Ground(own)) = &self.region { Some(own) } else { None }
    }

    pub fn is_surface_of(&self, region: u32) -> bool {
        self.region == Some(RegionPart::Surface(region))
    }

    /// The first that its mask holds.
    pub fn outline(&self) -> Option<&Polygon> {
        let mut rules = self.mask()?.rules().into_iter();
        rules.find_map(|rule| if let Mask::Outline(outline) = rule { Some(outline) } else { None })
    }

    pub(super) fn check_region(&self) -> Result<()> {
        let is_whole = match &self.region {
            None => true,
            Some(RegionPart::Ground(own)) => {
                check_metres("a region's height", own.height)?;
                check_metres("a region's base", own.base)?;
                self.members().is_some() && own.height > 0.0
            }
            Some(RegionPart::Surface(_)) => self.members().is_some(),
            Some(RegionPart::Shared) => self.applied().is_some(),
        };
        if is_whole { Ok(()) } else { Err(Error::Refused("a region's layers are damaged".into())) }
    }
}

impl Stack {
    /// Each region's ground, bottom first.
    pub fn regions(&self) -> Vec<&Layer> {
        self.all().into_iter().filter(|layer| layer.region_settings().is_some()).collect()
    }

    pub fn surfaces_of(&self, region: u32) -> Vec<&Layer> {
        self.all().into_iter().filter(|layer| layer.is_surface_of(region)).collect()
    }

    /// Those that show, each with its strength and that of the groups around it.
    pub fn shown_regions(&self) -> Vec<(&Layer, f32)> {
        let mut shown = Vec::new();
        for layer in self.iter().filter(|layer| layer.visible) {
            let Some(members) = layer.members() else { continue };
            let strength = layer.blend().strength;
            shown.extend(members.shown_regions().into_iter().map(|(member, own)| (member, own * strength)));
            shown.extend(layer.region_settings().map(|_| (layer, strength)));
        }
        shown
    }
}

impl Document {
    /// `key`, chained with where the lowest wanted region lies, and all those above it.
    pub(super) fn hash_regions(&self, key: u64, is_wanted: impl Fn(u32) -> bool) -> u64 {
        let shown = self.layers.shown_regions().into_iter().skip_while(|(layer, _)| !is_wanted(layer.id));
        shown.fold(key, |key, (layer, strength)| {
            let key = [layer.id.into(), strength.to_bits().into(), layer.mixing.hash()].into_iter().fold(key, chain);
            let key = layer.mask_strokes.hash_after(key, layer.mask_strokes.len());
            layer.mask().map_or(key, |mask| self.hash_surroundings(key, mask))
        })
    }

    pub fn check_region_count(&self) -> Result<()> {
        if self.layers.regions().len() > MOST_REGIONS {
            return Err(Error::Refused(format!("a project can have at most {MOST_REGIONS} regions")));
        }
        Ok(())
    }

    /// The names in its masks must have been checked.
    pub(super) fn check_regions(&self) -> Result<()> {
        self.check_region_count()?;
        let regions = self.layers.regions();
        let mut rules = Vec::from_iter(regions.into_iter().filter_map(Layer::mask).flat_map(Mask::rules));
        while let Some(rule) = rules.pop() {
            match rule {
                Mask::Region(_) => return Err(Error::Refused("a region's own mask cannot follow the regions".into())),
                Mask::Named(named) => {
                    rules.extend(self.cover.mask(&named.name)?.settings.read.mask.iter().flat_map(Mask::rules));
                }
                _ => {}
            }
        }
        Ok(())
    }
}
