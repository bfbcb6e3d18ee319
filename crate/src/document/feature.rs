//! The roads, rivers and pads that layers lay on the ground.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Layer, check_metres};
use crate::materials::{Plot, Route};
use crate::operations::Transform;
use crate::operations::shape::pad::{Pad, Shape};
use crate::operations::shape::path::{Path, Profile};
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
}

impl Feature {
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
            let points = path.course().iter().map(|station| station.place).collect();
            let route = Route { name: String::new(), width: path.width, points };
            return Some(if path.profile == Profile::Road { Self::Road(route) } else { Self::River(route) });
        }
        let pad @ Pad { x, y, rotation, shape, .. } = applied.read()?;
        let [width, length] = pad.sides();
        Some(Self::Pad(Plot { name: String::new(), x, y, width, length, rotation, is_round: shape == Shape::Round }))
    }

    /// Whether a layer lays one.
    pub fn is_laid_by(layer: &Layer) -> bool {
        layer.applied().is_some_and(|applied| matches!(applied.entry().name.as_str(), "path" | "pad"))
    }

    pub fn name(&self) -> &String {
        let (Self::Road(Route { name, .. }) | Self::River(Route { name, .. }) | Self::Pad(Plot { name, .. })) = self;
        name
    }

    pub fn named(mut self, name: &str) -> Self {
        let (Self::Road(Route { name: own, .. })
        | Self::River(Route { name: own, .. })
        | Self::Pad(Plot { name: own, .. })) = &mut self;
        *own = name.into();
        self
    }

    pub fn transformed(&self, transform: Transform) -> Self {
        let mut geometry = self.clone();
        match &mut geometry {
            Self::Road(route) | Self::River(route) => {
                route.width *= transform.scale;
                route.points.iter_mut().for_each(|point| *point = transform.place(*point));
            }
            Self::Pad(plot) => {
                [plot.x, plot.y] = transform.place([plot.x, plot.y]);
                plot.width *= transform.scale;
                plot.length *= transform.scale;
            }
        }
        geometry
    }

    /// The pad that roads must meet, counted from `origin`.
    pub fn pad(&self, origin: [f64; 2]) -> Option<Pad> {
        let &Self::Pad(Plot { x, y, width, length, rotation, is_round, .. }) = self else { return None };
        let [x, y] = Transform::seen_from(origin).place([x, y]);
        let shape = if is_round { Shape::Round } else { Shape::Rectangle };
        Some(Pad { x, y, shape, width, length: Some(length), rotation, elevation: None, shoulder: None })
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Road(route) | Self::River(route) => size_of::<Self>() + size_of_val(route.points.as_slice()),
            Self::Pad(_) => size_of::<Self>(),
        }
    }

    /// For one that was read from a file.
    pub fn check(&self) -> Result<()> {
        let (places, sides) = match self {
            Self::Road(route) | Self::River(route) => (route.points.as_flattened(), [route.width; 2]),
            Self::Pad(plot) => (&[plot.x, plot.y, plot.rotation][..], [plot.width, plot.length]),
        };
        if places.is_empty() || sides[0].min(sides[1]) <= 0.0 {
            return Err(Error::Refused("a road, river or pad has no size".into()));
        }
        // A curve can swing wide of its points.
        places.iter().chain(&sides).try_for_each(|metres| check_metres("a road, river or pad", metres / 4.0))
    }
}
