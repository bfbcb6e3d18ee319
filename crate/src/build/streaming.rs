//! Exports a map that is too large to hold: first what all its parts share, and then any part by itself.

use serde_json::Value;

use super::exporting::Exported;
use super::zoom::{Contents, Window, frame_at_level, levels_between};
use super::{Built, Recipe};
use crate::field::{Raster, Region};
use crate::formats::{self, File, Ground, Source, Stream};
use crate::materials::{Overview, Scenery};
use crate::operations::prelude::*;
use crate::steps::Progress;

/// A level serves for pixels of at least this share of its cells.
const COARSEST: f64 = 0.7;
/// In pixels: the ground that a resampled part reads around itself.
const RESAMPLING_MARGIN: usize = 8;
/// The share of a part's progress that building takes.
const BUILDING: f32 = 0.8;

impl Recipe {
    /// As [`Self::export`], with a README and the settings among its files. If it is streamed, its parts are only named.
    pub async fn export_shared(&self, format: &str, options: &Value, progress: Progress) -> Result<Exported> {
        let (written, _) = formats::prepare_export(self.document.settings.full_frame(), format, options)?;
        if self.document.settings.overview_for(written).is_none() {
            return self.export_whole(format, options, None, true, progress).await;
        }
        self.check_exported_mask(format, options)?;
        let whole = self.whole_for(written, progress.part(0.0, BUILDING)).await?;
        // An overview is too coarse to check roads on.
        let warnings = whole.report.warnings.clone();
        let scenery = self.streamed_scenery(&whole);
        let source = self.source(&whole.terrain, &scenery, format, &warnings)?;
        let stream = self.stream(&source, format, options)?;
        let heights = self.spot_heights(&scenery, stream.frame(), &progress.part(BUILDING, BUILDING)).await?;
        let export = stream.shared(&source, &heights, progress.part(BUILDING, 1.0)).await?;
        Ok(self.recorded(format, export, warnings))
    }

    /// One of the `parts` that [`Self::export_shared`] names. It depends on nothing but the document.
    pub async fn export_part(
        &self,
        format: &str,
        options: &Value,
        part: usize,
        progress: Progress,
    ) -> Result<Vec<File>> {
        let (frame, _) = formats::prepare_export(self.document.settings.full_frame(), format, options)?;
        let whole = self.whole_for(frame, progress.part(0.0, 0.0)).await?;
        // Nothing more is built whole, and a part needs the room.
        self.cache.forget_steps();
        let scenery = self.streamed_scenery(&whole);
        let stream = self.stream(&self.source(&whole.terrain, &scenery, format, &[])?, format, options)?;
        let wanted = stream.wanted(part)?;
        let level = libm::log2(wanted.cell_size / frame.cell_size / COARSEST) as usize;
        if level >= levels_between(whole.terrain.frame(), frame) {
            let overview = Overview::for_mask(&whole.terrain, &scenery, None)?;
            let ground = Ground { terrain: &whole.terrain, corner: [0.0; 2], scenery: &scenery, overview };
            return stream.part(part, ground, progress).await;
        }
        let samples = frame_at_level(frame, level);
        let area = Raster::from(samples).nearest(frame.region_of(wanted.area));
        let margin = if wanted.cell_size == frame.cell_size { 0 } else { RESAMPLING_MARGIN };
        let window = Window { frame, level, area: area.grown(margin, samples.whole()) };
        let contents = if wanted.needs_cover { Contents::Cover } else { Contents::Heights };
        let closeup = self.window(window, contents, progress.part(0.0, BUILDING)).await?;
        let (scenery, overview) = closeup.scenery(self)?;
        let ground = Ground { terrain: &closeup.terrain, corner: closeup.corner, scenery: &scenery, overview };
        stream.part(part, ground, progress.part(BUILDING, 1.0)).await
    }

    fn streamed_scenery(&self, whole: &Built) -> Scenery {
        let mut scenery = whole.report.scenery(&self.document, &self.assets);
        scenery.features.keep_to_decks();
        scenery
    }

    fn stream(&self, source: &Source, format: &str, options: &Value) -> Result<Stream> {
        Stream::new(source, self.document.settings.full_frame(), format, &self.with_previous(format, options.clone()))
    }

    /// Those of the markers and the pads, on the ground that is exported.
    async fn spot_heights(&self, scenery: &Scenery, frame: Frame, progress: &Progress) -> Result<Vec<([f64; 2], f32)>> {
        let pads = scenery.features.pads.iter().map(|pad| ([pad.x, pad.y], pad.level));
        let mut heights = Vec::new();
        for (place, level) in scenery.markers.iter().map(|marker| ([marker.x, marker.y], None)).chain(pads) {
            if let Some(level) = level {
                heights.push((place, level));
                continue;
            }
            let area = Raster::from(frame).nearest(Region::between(place, place).grown(2.0 * frame.cell_size));
            let closeup = self.window(Window { frame, level: 0, area }, Contents::Heights, progress.clone()).await?;
            let [x, y] = [0, 1].map(|axis| place[axis] - closeup.corner[axis]);
            heights.push((place, closeup.terrain.height_at(x, y)));
        }
        Ok(heights)
    }
}
