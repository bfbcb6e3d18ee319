//! What a map knows of the real place that it shows.

use serde::{Deserialize, Serialize};

use super::{CoordinateSystem, Method};
use crate::{Error, Result};

/// Ties a map's metres to the coordinates of its survey.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Georeference {
    /// The coordinates of the north-west sample, east and north.
    pub origin: [f64; 2],
    /// The system's units in one of the map's metres, east and south.
    pub scale: [f64; 2],
    pub system: CoordinateSystem,
}

/// What a terrain's files said of it, and a project takes over.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Metadata {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub georeference: Option<Georeference>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sea_level: Option<f32>,
    /// What its source asks to have said wherever it is shown.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub credits: Vec<String>,
}

impl Metadata {
    /// Its coordinate system, if that names a place on Earth.
    pub fn earthly_system(&self) -> Option<&CoordinateSystem> {
        self.georeference.as_ref().map(|own| &own.system).filter(|system| !system.is_local())
    }

    /// As [`Georeference::stretched`].
    pub fn stretched(self, from: [f64; 2], to: [f64; 2]) -> Self {
        Self { georeference: self.georeference.map(|own| own.stretched(from, to)), ..self }
    }
}

impl Georeference {
    /// That of a map which lies nowhere: metres east and north of its north-west sample.
    pub fn local() -> Self {
        Self { origin: [0.0; 2], scale: [1.0; 2], system: CoordinateSystem::default() }
    }

    pub fn check(&self) -> Result<()> {
        let is_sound = self.origin.iter().all(|part| part.abs() < 1e15)
            && self.scale.iter().all(|part| (1e-15..1e15).contains(part));
        let given = || format!("at {:?} with a scale of {:?}", self.origin, self.scale);
        is_sound.then_some(()).ok_or_else(|| Error::invalid("georeference", "finite, with a scale above zero", given()))
    }

    /// Those of a place on the map.
    pub fn coordinates(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [self.origin[0] + x * self.scale[0], self.origin[1] - y * self.scale[1]]
    }

    pub fn place(&self, [east, north]: [f64; 2]) -> [f64; 2] {
        [(east - self.origin[0]) / self.scale[0], (self.origin[1] - north) / self.scale[1]]
    }

    /// The same, with places that count from `corner`.
    pub fn seen_from(&self, corner: [f64; 2]) -> Self {
        Self { origin: self.coordinates(corner), ..self.clone() }
    }

    /// For the same land on a map whose sides were `from` metres long, and are now `to`.
    pub fn stretched(&self, from: [f64; 2], to: [f64; 2]) -> Self {
        Self { scale: [0, 1].map(|axis| self.scale[axis] * (from[axis] / to[axis])), ..self.clone() }
    }

    /// Gives the longitude and latitude of a place, if the system allows.
    pub fn to_globe(&self) -> Option<impl Fn([f64; 2]) -> [f64; 2]> {
        let (projection, unit) = self.system.definition().conversion()?;
        Some(move |place| projection.inverse(self.coordinates(place).map(|part| part * unit)))
    }

    /// Gives the place of a longitude and a latitude, if the system allows. `near` is any place on the map.
    pub fn from_globe(&self, near: [f64; 2]) -> Option<impl Fn([f64; 2]) -> [f64; 2]> {
        let (projection, unit) = self.system.definition().conversion()?;
        let [middle, _] = self.coordinates(near);
        Some(move |position| {
            let [east, north] = projection.forward(position).map(|part| part / unit);
            // A map in degrees may run past the date line.
            let turns = if projection.method == Method::Geographic { ((middle - east) / 360.0).round() } else { 0.0 };
            self.place([east + 360.0 * turns, north])
        })
    }
}
