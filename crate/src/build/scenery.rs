//! All that lies on a document's ground, as masks, the view and the exports see it.

use std::sync::Arc;

use super::Report;
use crate::document::{Document, Geometry, Layer, Onto, Settings, Strokes};
use crate::field::MAX_SIDE;
use crate::materials::{Features, Marker, NamedWater, PaintedMask, RegionMask, ScatterSet, Scenery};
use crate::operations::repeat::Repeat;
use crate::operations::roads::Route;
use crate::operations::{Assets, Mask, Transform};
use crate::sculpt::{Painting, Stroke};

/// Automatic spacings widen with a map's extent, to keep its objects few. A large map never holds them all, so its
/// woods are as dense as those of a map of so many metres.
pub const LARGE_SPACING_EXTENT: f64 = 8000.0;

/// A crop of a large map keeps its objects, as long as it can hold them all.
fn spacing_extent_of_crop(settings: &Settings) -> Option<f64> {
    let home = settings.look_home.filter(|_| settings.cropped_at.is_some() && settings.large_frame.is_none())?.extent();
    let is_large = home / settings.frame.cell_size > MAX_SIDE as f64;
    is_large.then(|| home.min(LARGE_SPACING_EXTENT).max(settings.frame.extent() / 2.0))
}

fn has_road(layer: &Layer) -> bool {
    let is_baked =
        layer.features.iter().any(|feature| feature.is_laid && matches!(*feature.geometry, Geometry::Road(_)));
    is_baked || (Geometry::is_paved_by(layer) && layer.is_operation("path"))
}

impl Report {
    /// Counted from the map's corner.
    pub fn scenery(&self, document: &Document, assets: &Assets) -> Scenery {
        self.scenery_from(document.settings.origin, document, assets, None)
    }

    /// Counted from `origin`, with a stroke that is `under_way`.
    pub fn scenery_from(
        &self,
        origin: [f64; 2],
        document: &Document,
        assets: &Assets,
        under_way: Option<(Onto, &Stroke)>,
    ) -> Scenery {
        let Document { settings, cover, .. } = document;
        let seen = Transform { rounds: origin != [0.0; 2], ..Transform::seen_from(origin) };
        let repeat = settings.repeat().map(|repeat| repeat.seen_from(origin));
        let painting = |onto: Onto, strokes: &Strokes| {
            let newest = under_way.filter(|(own, _)| *own == onto).map(|(_, stroke)| Arc::new(stroke.clone()));
            Painting::new(strokes.iter().cloned().chain(newest), origin, repeat)
        };
        let scatters = cover.scatters.iter().map(|entry| ScatterSet {
            id: entry.id,
            scatter: entry.settings.transformed(seen).read,
            painting: painting(Onto::Scatter(entry.id), &entry.strokes),
        });
        let masks = cover.masks.iter().map(|entry| {
            let named = entry.settings.transformed(seen).read;
            (
                named.name,
                PaintedMask { rule: named.mask, painting: painting(Onto::NamedMask(entry.id), &entry.strokes) },
            )
        });
        let regions = document.layers.shown_regions().into_iter().map(|(layer, strength)| {
            let starts_full = layer.mask_strokes.get(0).is_none_or(|first| first.brush().invert);
            let everywhere = starts_full.then(|| Mask::Not(Mask::Nowhere.into()));
            let rule = layer.mixing.transformed(seen).read.0.mask.or(everywhere);
            let painting = painting(Onto::Mask(layer.id), &layer.mask_strokes);
            RegionMask { id: layer.id, strength, mask: PaintedMask { rule, painting } }
        });
        let on_ground = |marker: Marker| {
            let [x, y] = seen.place([marker.x, marker.y]);
            Marker { x, y, ..marker }
        };
        Scenery {
            style: settings.style.read.clone(),
            sea_level: settings.sea_level,
            features: self.laid_features(document, seen, repeat),
            markers: document.markers.iter().cloned().chain(document.marker_copies()).map(on_ground).collect(),
            materials: document.materials().iter().map(|material| material.transformed(seen).read).collect(),
            paint: painting(Onto::Paint, &document.paint),
            scatters: scatters.collect(),
            masks: masks.collect(),
            regions: regions.collect(),
            holes: PaintedMask {
                rule: cover.holes.settings.transformed(seen).read.mask,
                painting: painting(Onto::Holes, &cover.holes.strokes),
            },
            repeat,
            assets: assets.clone(),
            origin,
            look_home: settings.look_home.map(|home| home.seen_from(origin)),
            spaced_for: spacing_extent_of_crop(settings),
            land_range: self.land_range,
            has_water: super::plan::has_water(document),
            has_roads: document.layers.iter().any(|layer| layer.shows(&has_road)),
        }
    }

    fn laid_features(&self, document: &Document, seen: Transform, repeat: Option<Repeat>) -> Features {
        let mut roads = Vec::new();
        let mut rivers = Vec::new();
        let mut pads = Vec::new();
        let features = self.named_features(document);
        for feature in features.iter().filter(|feature| feature.is_laid) {
            match feature.geometry.transformed(seen) {
                Geometry::Road(route) => roads.push(route),
                Geometry::River(Route { depth: Some(_), .. }) if self.water.is_some() => {}
                Geometry::Lake(..) | Geometry::Streams(..) => {}
                Geometry::River(route) => rivers.push(route),
                Geometry::Pad(plot) => pads.push(plot),
            }
        }
        let names = || features.iter().map(|feature| feature.geometry.name().clone()).collect();
        let mut features = Features::new(roads, rivers, pads)
            .with_water(self.water.clone().map(|water| NamedWater { water, names: names() }), repeat);
        if document.settings.large_frame.is_some() {
            features.keep_to_decks();
        }
        features
    }
}
