//! An export of more samples than can be held, in parts that are each written from one window of the map.

use serde_json::Value;

use super::file_writer::{FileContent, FileWriter, PlannedFile};
use super::plan::{ExportPlan, ExportRequest};
use super::pyramid::WebPlace;
use super::range::{self, RangeRule};
use super::{Export, File, Source, changes, descriptions, measure};
use crate::codecs::Holes;
use crate::codecs::write::{GridFormat, Measure};
use crate::field::{Channel, Raster};
use crate::materials::{LandCover, Overview, Scenery};
use crate::operations::prelude::*;
use crate::steps::Progress;

/// Tiles may pass an overview's lowest and highest heights by this share of its relief, and by so many of its cells.
const SPARE_RELIEF: f64 = 0.02;
const SPARE_CELLS: f64 = 0.5;
/// And its greatest depth or flow by this share.
const SPARE_AMOUNT: f64 = 0.5;

pub struct Stream {
    request: ExportRequest,
    plan: ExportPlan,
}

/// The ground that one part is written from.
pub struct Wanted {
    /// In the samples of the export's frame.
    pub area: Rectangle,
    /// The finest detail that it shows, in metres.
    pub cell_size: f64,
    pub needs_cover: bool,
}

/// A window, for the part that wanted it.
pub struct Ground<'a> {
    pub terrain: &'a Terrain,
    /// In metres from the map's corner.
    pub corner: [f64; 2],
    pub scenery: &'a Scenery,
    pub overview: Overview,
}

impl Stream {
    /// `source` is the overview of a project whose own frame is `own`. All parts share the range that it suggests.
    pub fn new(source: &Source, own: Frame, format: &str, options: &Value) -> Result<Self> {
        let scenery = source.scenery.expect("a project's");
        let mut request = ExportRequest::new(own, format, options, Some(scenery.sea_level), scenery)?;
        let refusal =
            |what: &str| Error::Refused(format!("{what} needs the whole map at once: give a size of up to 8193"));
        match request.format.measure {
            Some(Measure::Sky) => return Err(refusal(request.format.title)),
            Some(Measure::Flow) if source.terrain.channels.get(Channel::FLOW).is_none() => {
                return Err(refusal("the flow on land that has not been eroded"));
            }
            _ if request.options.layer.is_some() => return Err(refusal("a layer's mask")),
            _ if request.options.zip => return Err(refusal("a zip")),
            _ => {}
        }
        let frame = request.layout.frame;
        request.metadata = source.metadata.clone().stretched(source.terrain.frame().far_corner(), frame.far_corner());
        let measured = measure(&request, source.terrain, scenery, None)?;
        let [low, high] = measured.as_ref().unwrap_or(&source.terrain.heights).range().map(f64::from);
        let spare = SPARE_RELIEF * (high - low) + SPARE_CELLS * source.terrain.cell_size;
        let widened = match (request.format.range, request.format.measure) {
            (RangeRule::Fixed(_), _) => [low, high],
            (_, None | Some(Measure::WaterLevel)) => [low - spare, high + spare],
            (_, Some(Measure::Flow)) => [low.min(2.0 * libm::log10(frame.cell_size)), high + SPARE_AMOUNT],
            (_, Some(Measure::Channel(channel))) if channel.declared().dimension == 0 => [0.0, 1.0],
            (_, Some(_)) => [0.0, high + (SPARE_AMOUNT * high).max(spare)],
        };
        // An end that was given is taken at its word, and each part is checked against it.
        let land = [
            request.options.min.map_or(widened[0], |min| low.min(min.max(widened[0]))),
            request.options.max.map_or(widened[1], |max| high.max(max.min(widened[1]))),
        ];
        request.set_range(range::choose(&request, land, source.kept_range)?)?;
        let earlier = source.kept_range.or(request.options.keep).filter(|_| request.keeps_range());
        let mut plan = changes::plan_after(&request, earlier, source.origin);
        plan.notes.extend(source.notes.iter().cloned());
        Ok(Self { request, plan })
    }

    pub fn frame(&self) -> Frame {
        self.request.layout.frame
    }

    fn files_of(&self, part: usize) -> Result<Vec<PlannedFile>> {
        let mut parts = self.plan.parts();
        let count = parts.len();
        let files = (part < count).then(|| parts.swap_remove(part));
        Ok(files
            .ok_or_else(|| Error::invalid("part", format!("less than {count}"), part))?
            .into_iter()
            .cloned()
            .collect())
    }

    pub fn wanted(&self, part: usize) -> Result<Wanted> {
        let files = self.files_of(part)?;
        let frame = self.frame();
        let pixel_size = |file: &PlannedFile| match file.content {
            FileContent::WebTile(address) => WebPlace::of(&self.request).pixel_size(address),
            _ => frame.cell_size,
        };
        let is_bare = |file: &PlannedFile| {
            matches!(file.content, FileContent::Values(_) | FileContent::WebTile(_) | FileContent::Projection)
        };
        let is_measured = self.request.format.measure.is_some() || self.request.options.mask.is_some();
        Ok(Wanted {
            area: files[0].tile.area.intersection(frame.whole()),
            cell_size: files.iter().map(pixel_size).fold(f64::INFINITY, f64::min),
            needs_cover: is_measured || !files.iter().all(is_bare),
        })
    }

    pub async fn part(
        &self,
        part: usize,
        Ground { terrain, corner, scenery, overview }: Ground<'_>,
        progress: Progress,
    ) -> Result<Vec<File>> {
        let request = &self.request;
        let planned = self.files_of(part)?;
        let measured = measure(request, terrain, scenery, Some(&overview))?;
        let values = measured.as_ref().unwrap_or(&terrain.heights);
        let raster = Raster { frame: terrain.frame(), origin: corner };
        if planned.iter().any(|file| is_quantized(file.content)) {
            let own = raster.nearest(Raster::from(self.frame()).part(planned[0].tile.area).region());
            self.check_range(&planned[0].name, values.range_in(own))?;
        }
        let mut holes = None;
        if request.has_holes {
            let found = Holes::find(&LandCover::new(terrain, scenery, &overview), &progress.part(0.0, 0.0)).await?;
            holes = Some(found.map_or_else(|| Holes::none(terrain.heights.whole()), Ok)?);
        }
        let writer = FileWriter::new(request, terrain, scenery, values, holes.as_ref());
        writer.of_window(corner, overview).write_all(&planned, &progress).await.map(|(files, _)| files)
    }

    fn check_range(&self, name: &str, [low, high]: [f32; 2]) -> Result<()> {
        let [min, max] = self.request.range;
        if min as f32 <= low && high <= max as f32 {
            return Ok(());
        }
        Err(Error::Refused(format!(
            "{name} has values from {low} to {high}, which the export's range of {min} to {max} would clip: give min and max"
        )))
    }

    /// The files that belong to no part. `heights` are those of places that must be truer than the overview has them.
    pub async fn shared(self, source: &Source<'_>, heights: &[([f64; 2], f32)], progress: Progress) -> Result<Export> {
        let Self { request, plan } = self;
        let planned = Vec::from_iter(plan.files.iter().filter(|file| file.content.is_shared()).cloned());
        let scenery = source.scenery.expect("a project's");
        let writer = FileWriter::new(&request, source.terrain, scenery, &source.terrain.heights, None);
        let (mut files, _) = writer.knowing(heights).write_all(&planned, &progress).await?;
        files.extend(descriptions(&request, &plan));
        Ok(Export::of(&request, plan, files))
    }
}

/// Whether it would clip values that lie beyond the range.
fn is_quantized(content: FileContent) -> bool {
    matches!(content, FileContent::Values(own) if !matches!(own, GridFormat::R32 | GridFormat::Exr | GridFormat::Tiff | GridFormat::Ascii))
}
