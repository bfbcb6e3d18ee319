//! Brings what an earlier format stored up to this one.
//!
//! Most of that happens as it is read: a field that is newer than a document has a serde default, and a parameter has
//! its `formerly` value, and each of those gives the old land. This file holds the rest.
//!
//! | Format | Adds                                                                                               |
//! | ------ | -------------------------------------------------------------------------------------------------- |
//! | 2      | Revisions, the origin, groups, mask expressions, named channels, and stored features and warnings |
//! | 3      | Materials, sets of objects, named masks, holes, symmetry, locks, and more rules for masks          |

use serde::Deserialize;

use super::{Cause, damaged, parse};
use crate::build::{Plan, Report};
use crate::document::{Content, Document, Feature, Layer};
use crate::field::Terrain;
use crate::operations::{Assets, Category, Mask};

/// Raise this with any change to a saved form, and keep fixtures of each version.
pub const VERSION: u32 = 3;

const BLENDED_CHANNELS: &str = "its mask reads erosion beneath a blended heightmap, which this version keeps and the \
    version that saved it erased, so it builds differently";

/// Read before all else, as a newer format may fail in any other way.
pub fn version_of(json: &[u8]) -> Result<u32, Cause> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    match parse::<Versioned>(json)?.version {
        0 => Err(damaged("there is no format 0")),
        version @ 1..=VERSION => Ok(version),
        newer => {
            let formats = format!("format {newer}, and this reads up to {VERSION}");
            Err(format!("it is from a newer version of Terrasketch ({formats})").into())
        }
    }
}

/// The layers whose land the fix of a fault changes, each with the reason.
pub fn notices(version: u32, document: &Document, assets: &Assets) -> Vec<(u32, String)> {
    let mut notices = Vec::new();
    let mut has_channels = false;
    let mut are_channels_changed = false;
    for layer in document.layers.iter().filter(|layer| layer.visible && version == 1) {
        if are_channels_changed && matches!(layer.mask().and_then(|mask| mask.rules().pop()), Some(Mask::Channel(..))) {
            notices.push((layer.id, BLENDED_CHANNELS.into()));
        }
        if let Content::Import(id) = &layer.content {
            let brings_channels = !assets[id].channels.is_empty();
            has_channels = brings_channels || (has_channels && !layer.is_unmixed());
            are_channels_changed = has_channels && !layer.is_unmixed();
        }
        has_channels |= layer.is(Category::Erode);
    }
    notices
}

/// What format 1 did not store beside the output of so many steps, if it can be known without building them.
pub fn report_of(plan: &Plan, steps: usize) -> Option<Report> {
    let layers = || plan.steps[..steps].iter().filter_map(|step| step.layer());
    // Only a road with a grade of its own gave warnings, and those depend on the ground.
    let may_warn = |layer: &Layer| layer.applied().is_some_and(|applied| applied.parameters().contains_key("maxGrade"));
    let features = layers().flat_map(Feature::all_of).collect();
    (!layers().any(may_warn)).then_some(Report { features, ..Report::default() })
}

/// What format 2 did not store of the output of so many `steps`. `earlier` is the output before it, with its own.
pub fn land_range(
    plan: &Plan,
    earlier: (usize, Option<[f32; 2]>),
    steps: usize,
    terrain: &Terrain,
) -> Option<[f32; 2]> {
    let since = plan.steps.get(earlier.0..steps).unwrap_or_default();
    let is_local =
        since.iter().filter_map(|step| step.layer()).all(|layer| layer.is_local() || layer.members().is_some());
    if is_local { earlier.1 } else { Some(terrain.heights.range()) }
}
