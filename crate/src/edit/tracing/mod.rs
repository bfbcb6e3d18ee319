//! Makes roads, rivers, outlines and markers of the figures in a GeoJSON or a GPX file.

mod locating;
mod simplifying;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::locating::locator;
use self::simplifying::simplified;
use super::{Edit, Given, Names};
use crate::codecs::Cause;
use crate::codecs::write::Clip;
use crate::document::Document;
use crate::field::Region;
use crate::formats::{Drawing, Figure, Shape};
use crate::geography::Georeference;
use crate::operations::prelude::*;

const MOST_FIGURES: usize = 500;
/// In metres, for a file that does not say.
const USUAL_WIDTH: f64 = 8.0;
const WIDTHS: std::ops::RangeInclusive<f64> = 0.1..=10_000.0;

choices! {
    pub enum LineKind { Road, River, Outline }
}

parameters! {
    /// How a file of lines is imported.
    pub struct LineOptions {
        /// What its lines become. Polygons become outlines, or lakes if the file calls them that, and points markers.
        kind: Option<LineKind> = Parameter::choice(LineKind::Road).automatic("rivers if the file calls them that, or else roads"),
        /// That of each road or river.
        width: Option<f64> = Parameter::length(Fixed(USUAL_WIDTH), 0.01).automatic("the file's own, or 8 but at least a cell"),
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum TracedKind {
    Road,
    River,
    Lake,
    Outline,
    Marker,
}

/// One thing to add.
#[derive(Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Traced {
    pub kind: TracedKind,
    pub name: Option<String>,
    pub width: f64,
    /// In metres east and south of the map's corner.
    pub points: Vec<[f64; 2]>,
}

/// What a file has on a map.
#[derive(Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Tracing {
    pub figures: Vec<Traced>,
    /// What was left out, in words for the user.
    pub notes: Vec<String>,
}

impl Tracing {
    /// `name` is used in messages.
    pub fn read(
        bytes: &[u8],
        name: &str,
        frame: Frame,
        map: Option<Georeference>,
        options: &LineOptions,
    ) -> Result<Self> {
        let map = map.unwrap_or_else(Georeference::local);
        Drawing::read(bytes)
            .and_then(|drawing| Self::of(drawing, name, frame, &map, options))
            .map_err(|cause| Error::unreadable(name, cause))
    }

    fn of(
        drawing: Drawing,
        file: &str,
        frame: Frame,
        map: &Georeference,
        options: &LineOptions,
    ) -> Result<Self, Cause> {
        let locate = locator(&drawing, map, frame, file)?;
        let clip = Clip::to(frame);
        let count = drawing.figures.len();
        let mut figures = Vec::new();
        let mut missed = 0;
        for Figure { shape, points, name, is_water, width } in drawing.figures {
            let points = Vec::from_iter(
                points.into_iter().map(&locate).filter(|place| place.iter().all(|part| part.abs() < 1e7)),
            );
            let kind = match (shape, options.kind) {
                (Shape::Point, _) => TracedKind::Marker,
                (Shape::Ring, None | Some(LineKind::River)) if is_water => TracedKind::Lake,
                (Shape::Ring, _) | (_, Some(LineKind::Outline)) => TracedKind::Outline,
                (_, Some(LineKind::River)) => TracedKind::River,
                (_, None) if is_water => TracedKind::River,
                _ => TracedKind::Road,
            };
            let pieces = pieces_on(&clip, frame, kind, points);
            missed += usize::from(pieces.is_empty());
            let name = name.filter(|name| !name.trim().is_empty());
            let width = options
                .width
                .or(width.filter(|width| WIDTHS.contains(width)))
                .unwrap_or(USUAL_WIDTH.max(frame.cell_size.ceil()));
            figures.extend(pieces.into_iter().map(|points| Traced { kind, name: name.clone(), width, points }));
            if figures.len() > MOST_FIGURES {
                return Err(format!(
                    "more than {MOST_FIGURES} of its lines and points lie on the map. Keep only those that you need"
                )
                .into());
            }
        }
        if figures.is_empty() {
            return Err(
                if count == 0 { "it holds no lines or points" } else { "nothing in it lies on this map" }.into()
            );
        }
        let mut notes = Vec::from_iter(
            (missed > 0).then(|| format!("Left out, as off the map or too small: {missed} of {count}.")),
        );
        notes.extend(
            (drawing.holes > 0).then(|| format!("The holes in its polygons were left out: {}.", drawing.holes)),
        );
        Ok(Self { figures, notes })
    }
}

/// A line is cut at the border, and an outline is kept whole if it reaches the map.
fn pieces_on(clip: &Clip, frame: Frame, kind: TracedKind, points: Vec<[f64; 2]>) -> Vec<Vec<[f64; 2]>> {
    let Some(&first) = points.first() else { return Vec::new() };
    match kind {
        TracedKind::Marker => Vec::from_iter(clip.point(first).map(|place| vec![place])),
        TracedKind::Outline | TracedKind::Lake => {
            let around =
                points.iter().fold(Region::between(first, first), |all, &own| all.union(Region::between(own, own)));
            let mut corners = simplified(&points, frame.cell_size, false);
            corners.pop_if(|last| *last == first);
            Vec::from_iter((corners.len() >= 3 && around.meets(Region::of(frame))).then_some(corners))
        }
        TracedKind::Road | TracedKind::River => {
            let pieces = clip.line(&Vec::from_iter(points.iter().map(|&[x, y]| [x, y, 0.0, 0.0, 0.0])));
            let places = |piece: Vec<[f64; 5]>| {
                simplified(&Vec::from_iter(piece.iter().map(|own| [own[0], own[1]])), frame.cell_size, true)
            };
            pieces.into_iter().map(places).filter(|places| places.len() >= 2).collect()
        }
    }
}

impl Traced {
    /// The edit that adds it to a document.
    pub fn edit(&self, document: &Document) -> Result<Edit> {
        let points = Vec::from_iter(self.points.iter().map(|[x, y]| json!({ "x": x, "y": y })));
        let name = |title| self.name.as_deref().unwrap_or(title);
        let layer = |operation: &str, title, parameters: Value| {
            let names: Names = document.layers.all().into_iter().map(|layer| &layer.name).collect();
            json!({ "addLayer": { "layer": { "operation": operation, "name": names.free(name(title)), "parameters": parameters } } })
        };
        let edit = match self.kind {
            TracedKind::Marker => {
                let marker = Given::unchecked(points.first().cloned().unwrap_or_default());
                return Ok(Edit::AddMarker {
                    marker: self.name.iter().fold(marker, |marker, name| marker.named(name)),
                });
            }
            TracedKind::Outline => {
                // Masks' names differ by more than their case.
                let taken =
                    Vec::from_iter(document.cover.masks.iter().map(|mask| mask.settings.read.name.to_lowercase()));
                let name =
                    String::from_iter(name("Outline").trim().chars().filter(|letter| !letter.is_control()).take(40));
                let numbered = (2..).map(|number| format!("{name} {number}"));
                let free =
                    std::iter::once(name.clone()).chain(numbered).find(|name| !taken.contains(&name.to_lowercase()));
                json!({ "setMask": { "name": free, "mask": { "by": "outline", "points": points } } })
            }
            TracedKind::Road => layer("path", "Road", json!({ "points": points, "width": self.width })),
            TracedKind::River => {
                layer("path", "River", json!({ "points": points, "width": self.width, "profile": "river" }))
            }
            TracedKind::Lake => layer("lake", "Lake", json!({ "outline": points })),
        };
        Edit::deserialize(&edit as &Value).map_err(|cause| Error::Refused(cause.to_string()))
    }
}
