//! The roads, rivers and pads that layers lay on the ground, and the water that they ask for.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Applied, Layer, check_metres};
use crate::field::Region;
use crate::operations::Transform;
use crate::operations::parameter::{FAR, NEAR};
use crate::operations::repeat::{Isometry, Repeat};
use crate::operations::roads::{Plot, Route, Work};
use crate::operations::shape::pad::Pad;
use crate::operations::shape::path::{Path, Profile};
use crate::operations::water::lake::Lake;
use crate::operations::water::streams::Streams;
use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Feature {
    /// The layer whose name it goes by. One that has been baked keeps its own.
    pub layer: Option<u32>,
    /// A pad of no strength is not on the ground, though roads still meet it.
    pub is_laid: bool,
    pub geometry: Arc<Geometry>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Geometry {
    Road(Route),
    River(Route),
    Pad(Plot),
    /// These have a name, and their layer's parameters.
    Lake(String, Lake),
    Streams(String, Streams),
}

/// In metres. Copies that lie this near each other are one.
const SAME_PLACE: f64 = 0.01;

pub fn is_same_place(a: [f64; 2], b: [f64; 2]) -> bool {
    (a[0] - b[0]).abs().max((a[1] - b[1]).abs()) < SAME_PLACE
}

impl Feature {
    /// [`Self::all_of`], with the copies that a symmetric map has.
    pub fn repeated_of(layer: &Layer, repeat: Option<Repeat>) -> Vec<Self> {
        let Some(limits) = repeat.map(Repeat::source_limits) else { return Self::all_of(layer).collect() };
        // Baked ground outside the part that is repeated is gone, and what lay only there with it.
        let is_kept = |[x, y]: [f64; 2]| layer.is_local() || (x < limits[0] + SAME_PLACE && y < limits[1] + SAME_PLACE);
        let mut features: Vec<Self> = Vec::new();
        for feature in Self::all_of(layer).filter(|feature| feature.geometry.places().into_iter().any(is_kept)) {
            for geometry in Repeat::copies(repeat).map(|copy| feature.geometry.copied(copy)) {
                if !features.iter().any(|other| other.geometry.coincides_with(&geometry)) {
                    features.push(Self { geometry: geometry.into(), ..feature });
                }
            }
        }
        features
    }

    /// What a layer lays, or holds from before it was baked.
    pub fn all_of(layer: &Layer) -> impl Iterator<Item = Self> {
        let own = Geometry::of(layer).map(|geometry| Self {
            layer: Some(layer.id),
            is_laid: true,
            geometry: Arc::new(geometry),
        });
        let is_laid = layer.blend().strength != 0.0;
        let baked = layer.features.iter().cloned();
        baked.chain(own).map(move |feature| Self { is_laid: feature.is_laid && is_laid, ..feature })
    }
}

impl Geometry {
    fn of(layer: &Layer) -> Option<Self> {
        let applied = layer.applied()?;
        if let Some(path) = applied.read::<Path>() {
            let route = path.route();
            let grade = route.grade.filter(|_| layer.is_unmixed());
            let route = Route { depth: Self::asks_for_water(layer).then(|| path.depth()), grade, ..route };
            return Some(if path.profile == Profile::Road { Self::Road(route) } else { Self::River(route) });
        }
        let lake = applied.read().map(|lake| Self::Lake(String::new(), lake));
        if let Some(water) = lake.or_else(|| applied.read().map(|streams| Self::Streams(String::new(), streams))) {
            return Some(water);
        }
        Some(Self::Pad(Plot { is_level: layer.is_unmixed(), ..applied.read::<Pad>()?.plot() }))
    }

    /// Whether a layer does, or one that was baked into it did. A river with only part of its trough does not.
    pub fn asks_for_water(layer: &Layer) -> bool {
        let is_water = |feature: &Feature| match &*feature.geometry {
            Self::Lake(..) | Self::Streams(..) => feature.is_laid,
            Self::River(route) => feature.is_laid && route.depth.is_some(),
            Self::Road(_) | Self::Pad(_) => false,
        };
        let is_river = |applied: &Applied| {
            let is = |name: &str, value: Value| applied.parameters().get(name) == Some(&value);
            applied.entry().name == "path" && is("joinsWater", true.into()) && is("profile", "river".into())
        };
        let asks = layer.is_water() || (layer.applied().is_some_and(is_river) && layer.is_unmixed());
        layer.blend().strength != 0.0 && (asks || layer.features.iter().any(is_water))
    }

    /// Whether a layer lays a road, a river or a pad.
    pub fn is_laid_by(layer: &Layer) -> bool {
        layer.applied().is_some_and(|applied| matches!(applied.entry().name.as_str(), "path" | "pad"))
    }

    /// Whether it lays a road or a pad.
    pub fn is_paved_by(layer: &Layer) -> bool {
        let is_river =
            |applied: &Applied| applied.parameters().get("profile").is_some_and(|profile| profile == "river");
        Self::is_laid_by(layer) && !layer.applied().is_some_and(is_river)
    }

    /// Whether it lays one that is part of the network.
    pub fn is_joined_by(layer: &Layer) -> bool {
        Self::is_paved_by(layer) && layer.applied().is_some_and(|applied| applied.parameters()["joinsRoads"] == true)
    }

    /// A road or a pad, counted from `origin`.
    pub fn work(&self, origin: [f64; 2]) -> Option<Work> {
        match self.bounds().map(|_| self.transformed(Transform::seen_from(origin)))? {
            Self::Road(route) => Some(Work::Road(route)),
            Self::Pad(plot) => Some(Work::Pad(plot)),
            _ => None,
        }
    }

    /// A box that holds a road or a pad.
    pub fn bounds(&self) -> Option<Region> {
        match self {
            Self::Road(route) => Some(route.bounds().grown(route.width)),
            Self::Pad(plot) => {
                Some(Region::between(plot.center(), plot.center()).grown((plot.width + plot.length) / 2.0))
            }
            _ => None,
        }
    }

    pub fn name(&self) -> &String {
        let (Self::Road(Route { name, .. })
        | Self::River(Route { name, .. })
        | Self::Pad(Plot { name, .. })
        | Self::Lake(name, _)
        | Self::Streams(name, _)) = self;
        name
    }

    pub fn named(mut self, name: &str) -> Self {
        let (Self::Road(Route { name: own, .. })
        | Self::River(Route { name: own, .. })
        | Self::Pad(Plot { name: own, .. })
        | Self::Lake(own, _)
        | Self::Streams(own, _)) = &mut self;
        *own = name.into();
        self
    }

    pub fn transformed(&self, transform: Transform) -> Self {
        let mut geometry = self.clone();
        match &mut geometry {
            Self::Road(route) | Self::River(route) => {
                route.scale(transform.scale);
                route.points.iter_mut().for_each(|point| *point = transform.place(*point));
            }
            Self::Pad(plot) => {
                [plot.x, plot.y] = transform.place([plot.x, plot.y]);
                plot.width *= transform.scale;
                plot.length *= transform.scale;
                plot.level = plot.level.map(|level| level * transform.scale as f32);
            }
            Self::Lake(_, lake) => *lake = lake.moved(&|place| transform.place(place), transform.scale),
            Self::Streams(_, streams) => streams.size = (streams.size * transform.scale).clamp(NEAR, FAR),
        }
        geometry
    }

    fn places(&self) -> Vec<[f64; 2]> {
        match self {
            Self::Road(route) | Self::River(route) => route.points.clone(),
            Self::Pad(plot) => vec![[plot.x, plot.y]],
            Self::Lake(_, lake) => lake.places(),
            // It lies everywhere.
            Self::Streams(..) => vec![[f64::MIN; 2]],
        }
    }

    fn copied(&self, copy: Isometry) -> Self {
        let mut geometry = self.clone();
        match &mut geometry {
            Self::Road(route) | Self::River(route) => route.points.iter_mut().for_each(|at| *at = copy.place(*at)),
            Self::Pad(plot) => {
                [plot.x, plot.y] = copy.place([plot.x, plot.y]);
                plot.rotation = copy.bearing(plot.rotation);
            }
            Self::Lake(_, lake) => *lake = lake.moved(&|place| copy.place(place), 1.0),
            Self::Streams(..) => {}
        }
        geometry
    }

    fn coincides_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Road(own), Self::Road(other)) | (Self::River(own), Self::River(other)) => {
                let is_same = |(own, other): (&[f64; 2], &[f64; 2])| is_same_place(*own, *other);
                let is_along = own.points.iter().zip(&other.points).all(is_same);
                let is_against = own.points.iter().rev().zip(&other.points).all(is_same);
                own.width == other.width && own.points.len() == other.points.len() && (is_along || is_against)
            }
            (Self::Pad(own), Self::Pad(other)) => {
                let period = if own.width == own.length { 90.0 } else { 180.0 };
                let turns = (own.rotation - other.rotation) / period;
                let is_parallel = own.is_round || (turns - turns.round()).abs() < 1e-6;
                own.width == other.width && is_parallel && is_same_place([own.x, own.y], [other.x, other.y])
            }
            (Self::Lake(_, own), Self::Lake(_, other)) => {
                own.places().iter().all(|&own| other.places().iter().any(|&other| is_same_place(own, other)))
            }
            _ => self == other,
        }
    }

    /// The pad that a road which joins no others must meet, counted from `origin`.
    pub fn pad(&self, origin: [f64; 2]) -> Option<Pad> {
        let Self::Pad(plot) = self else { return None };
        let [x, y] = Transform::seen_from(origin).place(plot.center());
        Some(Pad { x, y, ..Pad::of(plot) })
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Road(route) | Self::River(route) => size_of::<Self>() + 2 * size_of_val(route.points.as_slice()),
            Self::Pad(_) | Self::Lake(..) | Self::Streams(..) => size_of::<Self>(),
        }
    }

    /// For one that was read from a file.
    pub fn check(&self) -> Result<()> {
        let (places, sides) = match self {
            Self::Road(route) | Self::River(route) => (route.points.as_flattened(), [route.width; 2]),
            Self::Pad(plot) => (&[plot.x, plot.y, plot.rotation][..], [plot.width, plot.length]),
            // Their parameters are checked as they are read.
            Self::Lake(..) | Self::Streams(..) => return Ok(()),
        };
        if let Self::Road(route) | Self::River(route) = self {
            let mut lengths = route.widths.iter().chain(&route.depth);
            lengths.try_for_each(|metres| {
                check_metres("a road or river", if *metres < 0.0 { f64::INFINITY } else { *metres })
            })?;
        }
        let is_sound = match self {
            Self::Road(route) | Self::River(route) => route.is_sound(),
            Self::Pad(plot) => plot.level.is_none_or(|level| level.abs() <= crate::field::HEIGHT_LIMIT),
            _ => true,
        };
        if !is_sound || sides[0].min(sides[1]) <= 0.0 {
            return Err(Error::Refused("a road, river or pad has no size".into()));
        }
        // A curve can swing wide of its points.
        places.iter().chain(&sides).try_for_each(|metres| check_metres("a road, river or pad", metres / 4.0))
    }
}
