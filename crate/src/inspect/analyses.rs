//! The measures that give a number for each sample. Each becomes a method of JavaScript's `Terrain`.

use serde::Serialize;

use crate::analysis::{occlusion, runoff, slope};
use crate::operations::prelude::*;

parameters! {
    /// Where the sun stands.
    pub struct Sun {
        /// Above the horizon.
        altitude: f64 = Parameter::degrees(45.0, 0.0, 90.0),
        /// Clockwise from north.
        azimuth: f64 = Parameter::degrees(315.0, -360.0, 360.0),
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Analysis {
    pub name: &'static str,
    pub help: &'static str,
    pub uses_sun: bool,
    #[serde(skip)]
    measure: fn(&Terrain, Sun) -> Result<Grid>,
}

pub const ANALYSES: [Analysis; 6] = [
    Analysis::new("slope", "Degrees from level.", |terrain, _| slope::slope(terrain, terrain.heights.whole())),
    Analysis::new(
        "aspect",
        "The way the ground faces, in degrees clockwise from north; −1 where it is level.",
        |terrain, _| slope::aspect(terrain),
    ),
    Analysis {
        uses_sun: true,
        ..Analysis::new("hillshade", "The share of sunlight caught, from 0 to 1.", |terrain, sun| {
            slope::hillshade(terrain, sun.altitude, sun.azimuth)
        })
    },
    Analysis::new("curvature", "Per metre: positive on crests and negative in hollows.", |terrain, _| {
        slope::curvature(terrain, terrain.heights.whole())
    }),
    Analysis::new("flow", "The area that drains through each sample, in square metres.", |terrain, _| {
        runoff::flow(&terrain.heights, terrain.cell_size, f32::MIN)
    }),
    Analysis::new("occlusion", "The share of the sky that the surrounding land hides, from 0 to 1.", |terrain, _| {
        occlusion::occlusion(terrain)
    }),
];

impl Analysis {
    const fn new(name: &'static str, help: &'static str, measure: fn(&Terrain, Sun) -> Result<Grid>) -> Self {
        Self { name, help, uses_sun: false, measure }
    }

    pub fn named(name: &str) -> Result<Self> {
        let unknown = || Error::unknown("analysis", name, ANALYSES.map(|analysis| analysis.name));
        ANALYSES.into_iter().find(|analysis| analysis.name == name).ok_or_else(unknown)
    }

    pub fn of(&self, terrain: &Terrain, sun: Sun) -> Result<Grid> {
        terrain.check()?;
        (self.measure)(terrain, sun)
    }
}
