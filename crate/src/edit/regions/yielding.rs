//! Keeps a map's own landforms off its regions, which have theirs: no snow in a desert, and no detail twice over.

use serde_json::{Value, json};

use super::placing::remask;
use crate::document::{Layer, RegionPart};
use crate::edit::Draft;
use crate::operations::Mask;
use crate::operations::prelude::*;

/// The regions that a layer keeps off, if it has no other mask.
fn avoided_by(layer: &Layer) -> Option<&[u32]> {
    let Some(mask) = layer.mask() else { return layer.mask_strokes.is_empty().then_some(&[]) };
    let Mask::Not(inner) = mask else { return None };
    if let Mask::Region(rule) = &**inner { Some(&rule.regions) } else { None }
}

/// A coast runs through regions, as rivers do.
fn yields(layer: &Layer) -> bool {
    layer.is(Category::Landform) && !layer.is_operation("shore") && !layer.is_operation("ranges")
}

/// Call once regions have been added, shown, hidden or removed. One that is hidden leaves no mask behind, so the land
/// is just what it was without it.
pub fn follow(draft: &mut Draft, changed: &[u32]) -> Result<()> {
    let layers = draft.so_far()?.layers;
    let shown = Vec::from_iter(layers.shown_regions().into_iter().map(|(region, _)| region.id));
    let erosion = layers.iter().position(|layer| layer.is(Category::Erode)).unwrap_or(layers.len());
    let surface = layers.iter().position(|layer| matches!(layer.region, Some(RegionPart::Surface(_)))).unwrap_or(0);
    for (index, layer) in layers.iter().enumerate().filter(|(_, layer)| yields(layer)) {
        let Some(old) = avoided_by(layer) else { continue };
        let is_covered = (erosion..surface).contains(&index);
        let kept = old.iter().filter(|id| shown.contains(id) || !changed.contains(id));
        let added = changed.iter().filter(|id| is_covered && shown.contains(id) && !old.contains(id));
        let new = Vec::from_iter(kept.chain(added).copied());
        if new != old {
            let mask = json!({ "by": "region", "regions": new, "invert": true });
            remask(draft, layer, if new.is_empty() { Value::Null } else { mask })?;
        }
    }
    Ok(())
}
