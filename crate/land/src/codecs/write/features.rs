//! Objects, roads, rivers, lakes, pads and markers as JSON, in an engine's own coordinates. What is off the map is left out.

use serde::Serialize;

use super::clip::{Clip, LinePoint};
use super::{Axes, objects};
use crate::Result;
use crate::field::{Region, Terrain};
use crate::materials::{LandCover, NamedWater, Scenery};
use crate::operations::roads::{Route, Run, Span};
use crate::operations::water::{LakeSurface, River};
use crate::steps::{Progress, Work};

/// The share of the progress that goes to placing the objects.
const PLACING: f32 = 0.6;
/// In metres.
const DECK_TOLERANCE: f32 = 0.25;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FeatureFile<'a> {
    unit: &'a str,
    /// The ways that x, y and z run.
    axes: [&'a str; 3],
    sea_level: f32,
    pub markers: Vec<MarkerRecord<'a>>,
    pub roads: Vec<RouteRecord>,
    pub rivers: Vec<RouteRecord>,
    pub lakes: Vec<LakeRecord>,
    pub pads: Vec<PadRecord<'a>>,
}

#[derive(Serialize)]
pub(super) struct MarkerRecord<'a> {
    pub name: &'a str,
    pub position: [f32; 3],
}

#[derive(Serialize)]
pub(super) struct RouteRecord {
    pub name: String,
    pub width: f64,
    pub points: Vec<[f32; 3]>,
    widths: Vec<f32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    depths: Vec<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    spans: Option<Vec<Run>>,
}

#[derive(Serialize)]
pub(super) struct LakeRecord {
    pub name: String,
    pub level: f32,
    pub outline: Vec<[f32; 3]>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PadRecord<'a> {
    pub name: &'a str,
    pub position: [f32; 3],
    pub width: f64,
    pub length: f64,
    pub rotation: f64,
    pub is_round: bool,
}

/// Puts what lies on a terrain into an engine's coordinates.
struct Recorder<'a> {
    terrain: &'a Terrain,
    /// Those of some places, which are truer than the terrain has them.
    heights: &'a [([f64; 2], f32)],
    axes: Axes,
    clip: Clip,
}

impl Recorder<'_> {
    fn position(&self, [x, y]: [f64; 2], height: f32) -> [f32; 3] {
        self.axes.place(x, y, height).map(|part| part as f32 + 0.0)
    }

    fn on_ground(&self, place: [f64; 2]) -> [f32; 3] {
        let known = self.heights.iter().find(|(own, _)| *own == place);
        self.position(place, known.map_or_else(|| self.terrain.height_at(place[0], place[1]), |&(_, height)| height))
    }

    /// Each point has a place; its height, unless it is on the ground; and a width. A river's then has its depth, and a
    /// road's its index among those of the stretches with these `kinds`.
    fn line(&self, name: &str, width: f64, points: &[LinePoint], kinds: Option<&[Span]>) -> Vec<RouteRecord> {
        let spans = |piece: &[LinePoint], kinds: &[Span]| {
            let kind =
                |ends: &[LinePoint]| kinds[(f64::midpoint(ends[0][4], ends[1][4]) as usize).min(kinds.len() - 1)];
            Run::all_of(&Vec::from_iter(
                piece.windows(2).map(|ends| Some(kind(ends)).filter(|&kind| kind != Span::Ground)),
            ))
        };
        let position = |&[x, y, level, ..]: &LinePoint| match level.is_nan() {
            true => self.on_ground([x, y]),
            false => self.position([x, y], level as f32),
        };
        let record = |piece: Vec<LinePoint>| RouteRecord {
            name: name.into(),
            width: self.axes.length(width),
            points: piece.iter().map(position).collect(),
            widths: piece.iter().map(|point| (point[3] * self.axes.scale[0]) as f32).collect(),
            depths: piece
                .iter()
                .filter(|_| kinds.is_none())
                .map(|point| (point[4] * self.axes.scale[1]) as f32)
                .collect(),
            spans: kinds.map(|kinds| spans(&piece, kinds)),
        };
        self.clip.line(points).into_iter().map(record).collect()
    }

    fn road(&self, route: &Route) -> Vec<RouteRecord> {
        let kinds = route.kinds();
        let point = |(index, &[x, y]): (usize, &[f64; 2])| {
            let is_spanned =
                kinds[index.saturating_sub(1)..kinds.len().min(index + 1)].iter().any(|&kind| kind != Span::Ground);
            // The deck is smooth where the grid is not. A road that a later layer has moved lies on the ground.
            let is_true = |level: &f32| {
                is_spanned || route.keeps_to_deck || (level - self.terrain.height_at(x, y)).abs() < DECK_TOLERANCE
            };
            let level = route.deck.as_ref().map(|deck| deck.levels[index]).filter(is_true);
            [x, y, level.map_or(f64::NAN, f64::from), route.width_at(index), index as f64]
        };
        self.line(&route.name, route.width, &Vec::from_iter(route.points.iter().enumerate().map(point)), Some(&kinds))
    }

    /// A river that is only paint.
    fn trough(&self, route: &Route) -> Vec<RouteRecord> {
        let point = |(index, &[x, y]): (usize, &[f64; 2])| [x, y, f64::NAN, route.width_at(index), 0.0];
        self.line(&route.name, route.width, &Vec::from_iter(route.points.iter().enumerate().map(point)), None)
    }

    fn river(&self, name: &str, River { points, .. }: &River) -> Vec<RouteRecord> {
        // By way of its text, so that 12.3 does not become 12.300000191.
        let width = points[0][3].to_string().parse().unwrap_or_default();
        self.line(name, width, &Vec::from_iter(points.iter().map(|point| point.map(f64::from))), None)
    }

    /// What lies off the map is drawn in to its border.
    fn lake(&self, name: String, &LakeSurface { level, ref outline, .. }: &LakeSurface) -> Option<LakeRecord> {
        let mut places = Vec::from_iter(outline.iter().map(|place| self.clip.clamp(place.map(f64::from))));
        places.dedup();
        let sides = places.iter().zip(places.iter().cycle().skip(1));
        let twice_area: f64 = sides.map(|(from, to)| from[0] * to[1] - to[0] * from[1]).sum();
        let outline = places.into_iter().map(|place| self.position(place, level)).collect();
        let is_on_map = twice_area > 1e-3 * self.terrain.cell_size.powi(2);
        is_on_map.then(|| LakeRecord { name, level: self.axes.height(level) as f32, outline })
    }
}

impl<'a> FeatureFile<'a> {
    pub fn of(terrain: &Terrain, heights: &[([f64; 2], f32)], scenery: &'a Scenery, axes: Axes) -> Self {
        let recorder = Recorder { terrain, heights, axes, clip: Clip::to(terrain.frame()) };
        let on_map = |place| Some(recorder.on_ground(recorder.clip.point(place)?));
        let water = scenery.features.water.as_ref();
        let mut rivers = Vec::from_iter(scenery.features.rivers.iter().flat_map(|route| recorder.trough(route)));
        rivers.extend(
            water.into_iter().flat_map(NamedWater::rivers).flat_map(|(name, river)| recorder.river(&name, river)),
        );
        let markers = scenery
            .markers
            .iter()
            .filter_map(|marker| Some(MarkerRecord { name: &marker.name, position: on_map([marker.x, marker.y])? }));
        let pads = scenery.features.pads.iter().filter_map(|pad| {
            Some(PadRecord {
                name: &pad.name,
                position: on_map([pad.x, pad.y])?,
                width: axes.length(pad.width),
                length: axes.length(pad.length),
                rotation: axes.turn(pad.rotation),
                is_round: pad.is_round,
            })
        });
        Self {
            unit: axes.unit,
            axes: axes.names(),
            sea_level: axes.height(scenery.sea_level) as f32,
            markers: markers.collect(),
            roads: scenery.features.roads.iter().flat_map(|route| recorder.road(route)).collect(),
            rivers,
            lakes: water
                .into_iter()
                .flat_map(NamedWater::lakes)
                .filter_map(|(name, lake)| recorder.lake(name, lake))
                .collect(),
            pads: pads.collect(),
        }
    }
}

pub fn write<'a>(
    terrain: &'a Terrain,
    scenery: &'a Scenery,
    cover: &'a LandCover,
    axes: Axes,
    progress: &'a Progress,
) -> Work<'a, Result<Vec<u8>>> {
    Box::pin(async move {
        let sets = objects::place(scenery, cover, &progress.part(0.0, PLACING)).await?;
        let mut bytes = serde_json::to_vec(&FeatureFile::of(terrain, &[], scenery, axes)).expect("plain data");
        let closing = bytes.pop();
        objects::write(&mut bytes, &sets, axes, terrain.cell_size, &progress.part(PLACING, 1.0)).await?;
        bytes.extend(closing);
        Ok(bytes)
    })
}

/// Without the objects, from an overview. `heights` are those of the markers and the pads.
pub fn write_shared(overview: &Terrain, heights: &[([f64; 2], f32)], scenery: &Scenery, axes: Axes) -> Vec<u8> {
    serde_json::to_vec(&FeatureFile::of(overview, heights, scenery, axes)).expect("plain data")
}

/// Only the objects in `area` of a window whose corner lies at `corner` on the map.
pub fn write_objects<'a>(
    cover: &'a LandCover,
    (area, corner): (Region, [f64; 2]),
    axes: Axes,
    progress: &'a Progress,
) -> Work<'a, Result<Vec<u8>>> {
    Box::pin(async move {
        let mut sets = Vec::new();
        for set in &cover.scenery.scatters {
            let mut placed = Vec::new();
            cover.objects(set, area, &mut placed)?;
            placed.iter_mut().for_each(|object| *object = object.moved(corner));
            sets.push((&set.scatter, placed));
            progress.part(0.0, PLACING).reach(sets.len(), cover.scenery.scatters.len()).await;
        }
        let mut bytes = format!(r#"{{"unit":"{}""#, axes.unit).into_bytes();
        objects::write(&mut bytes, &sets, axes, cover.frame().cell_size, &progress.part(PLACING, 1.0)).await?;
        bytes.push(b'}');
        Ok(bytes)
    })
}
