//! What a project's export will hold, without building it.

use serde::Serialize;
use serde_json::Value;

use super::plan::{ExportRequest, ImportStep};
use super::range::RangeRule;
use super::{changes, range};
use crate::geography::Metadata;
use crate::materials::Scenery;
use crate::operations::prelude::*;

/// At another size, the land's ends may lie farther out by this share of its range.
const DRIFT: f64 = 0.02;
/// Whatever differs in a request with these depends on the heights or on the sea.
const OTHER_RANGE: [f64; 2] = [-123.0, 4567.0];
const OTHER_SEA: f32 = 8.0;

parameters! {
    /// What is known of a project's land.
    pub struct LandSummary {
        /// The lowest height.
        min: f64 = Parameter::height(Fixed(0.0)).required(),
        /// The highest height.
        max: f64 = Parameter::height(Fixed(0.0)).required(),
        /// The height of the sea.
        sea_level: f32 = Parameter::height(Fixed(0.0)),
        /// The project's `origin`.
        origin: Option<Point> = Parameter::place().automatic("0, 0"),
        /// The range that the project keeps for this engine.
        kept_range: Option<[f64; 2]> = Parameter::height(Fixed(0.0)).list(2, 2).automatic("none"),
    }
}

/// What a project's export will hold. `width` and `height` are those of one file.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Forecast {
    #[serde(flatten)]
    pub frame: Frame,
    /// Across and down.
    pub tiles: [usize; 2],
    pub files: Vec<String>,
    /// Whether it is too large to hold, so that only `exportFiles` can write it.
    pub is_streamed: bool,
    /// An engine's `min` and `max`, if the land was given and they are sure to hold it at the export's size.
    pub range: Option<[f64; 2]>,
    /// A number that is not known until the map is built is null.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "ImportStep<number | string | null>[]"))]
    pub steps: Vec<ImportStep>,
    pub notes: Vec<String>,
}

/// Of `scenery` it reads only the materials, and whether it has holes and water.
pub fn plan_export(
    frame: Frame,
    scenery: &Scenery,
    metadata: Metadata,
    format: &str,
    options: &Value,
    land: Option<LandSummary>,
) -> Result<Forecast> {
    let sea_level = land.as_ref().map(|land| land.sea_level);
    let origin = land.as_ref().and_then(|land| land.origin).map_or([0.0; 2], Point::place);
    let mut request = ExportRequest::new(frame, format, options, sea_level.or(Some(0.0)), scenery)?;
    request.metadata = metadata;
    let mut range = None;
    let mut earlier = None;
    if let Some(land) = land.filter(|_| request.keeps_range()) {
        let chosen = range::choose(&request, [land.min, land.max], land.kept_range)?;
        request.set_range(chosen)?;
        range = ((request.layout.frame == frame && !request.layout.is_streamed())
            || holds_at_any_size(&request, &land))
        .then_some(chosen);
        earlier = range.and(land.kept_range.or(request.options.keep));
    }
    let mut other_range = range.unwrap_or(OTHER_RANGE);
    if let RangeRule::Fixed(fixed) = request.format.range {
        request.range = fixed;
        other_range = fixed;
    }
    let other = ExportRequest { range: other_range, sea_level: sea_level.or(Some(OTHER_SEA)), ..request.clone() };
    let other = changes::plan_after(&other, earlier, origin);
    let mut plan = changes::plan_after(&request, earlier, origin);
    for (figure, _) in plan.figures_mut().zip(other.figures()).filter(|(one, other)| one.value != other.value) {
        figure.value = Value::Null;
    }
    plan.notes.retain(|note| other.notes.contains(note));
    let files = match request.options.zip {
        true => vec![request.zip_name()],
        false => plan.files.into_iter().map(|file| file.name).collect(),
    };
    let [width, height] = request.layout.tile_sides();
    let frame = Frame { width, height, ..request.layout.frame };
    Ok(Forecast {
        frame,
        tiles: request.layout.counts(),
        files,
        is_streamed: request.layout.is_streamed(),
        range,
        steps: plan.steps,
        notes: plan.notes,
    })
}

/// An end that the caller gave never moves: land that passes it is refused.
fn holds_at_any_size(request: &ExportRequest, land: &LandSummary) -> bool {
    let drift = DRIFT * (land.max - land.min);
    let holds_below = request.options.min.is_some() || request.range[0] <= land.min - drift;
    let holds_above = request.options.max.is_some() || request.range[1] >= land.max + drift;
    holds_below && holds_above
}
