//! Where a survey lies, and so how large its cells are on the ground.

use std::f64::consts::TAU;

use serde_json::json;

use super::options::CellUnit;
use super::{Cause, FOOT, ReadOptions, ask};
use crate::field::Grid;

/// Of the WGS 84 ellipsoid.
const EQUATOR_RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;
/// A cell size below the first is degrees. Below the second it is if the land, taken as metres, would be needles.
const SURELY_DEGREES: f64 = 0.01;
const POSSIBLY_DEGREES: f64 = 1.0;
/// Mean rises for each unit of length.
const NEEDLE_SLOPE: f64 = 20.0;
/// Cells finer than this with a slope above that could be either, and the user is asked.
const DOUBTFUL_CELL: f64 = 0.1;
const DOUBTFUL_SLOPE: f64 = 2.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CoordinateSystem {
    /// In units of so many metres.
    Lengths(f64),
    Degrees,
    WebMercator,
    Unstated,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Georeference {
    /// The north-west sample's coordinates, east and north.
    pub first: [f64; 2],
    /// From one sample to the next, east and south.
    pub step: [f64; 2],
    pub system: CoordinateSystem,
}

impl Georeference {
    /// A web map's tile of `side` pixels, if its name ends in a zoom, a column and a row.
    pub fn of_web_tile(name: &str, side: usize) -> Option<Self> {
        let [.., zoom @ 0..=24, column, row] = super::numbers_in(name)[..] else { return None };
        let world = TAU * EQUATOR_RADIUS;
        let tiles = f64::from(1 << zoom);
        let along = |tile: u32| ((f64::from(tile) + 0.5 / side as f64) / tiles - 0.5) * world;
        let first = [along(column), -along(row)];
        let step = [world / tiles / side as f64; 2];
        (column.max(row) < 1 << zoom).then_some(Self { first, step, system: CoordinateSystem::WebMercator })
    }

    /// Metres east and south, at the map's middle.
    pub fn cell_size(self, heights: &Grid, options: &ReadOptions, notes: &mut Vec<String>) -> Result<[f64; 2], Cause> {
        let [across, down] = self.step;
        if !self.step.iter().all(|step| step.is_finite() && *step > 0.0) {
            return Err(format!("its cell size must be above zero, but is {across} × {down}").into());
        }
        let system = match (options.cell_unit, self.system) {
            (Some(CellUnit::Meter), _) => CoordinateSystem::Lengths(1.0),
            (Some(CellUnit::Foot), _) => CoordinateSystem::Lengths(FOOT),
            (Some(CellUnit::Degree), _) => CoordinateSystem::Degrees,
            (None, CoordinateSystem::Unstated) if self.seems_degrees(heights)? => {
                notes.push(format!("Its cell size of {across} was taken as degrees; cellUnit can say otherwise."));
                CoordinateSystem::Degrees
            }
            (None, stated) => stated,
        };
        let middle = self.first[1] - down * (heights.height - 1) as f64 / 2.0;
        Ok(match system {
            CoordinateSystem::Unstated => self.step,
            CoordinateSystem::Lengths(metres) => self.step.map(|step| step * metres),
            CoordinateSystem::WebMercator => self.step.map(|step| step / libm::cosh(middle / EQUATOR_RADIUS)),
            CoordinateSystem::Degrees if middle.abs() < 90.0 => {
                let (sine, cosine) = libm::sincos(middle.to_radians());
                let flattening = 1.0 - ECCENTRICITY_SQUARED * sine * sine;
                let radius = EQUATOR_RADIUS / flattening.sqrt();
                [
                    across.to_radians() * radius * cosine,
                    down.to_radians() * radius * (1.0 - ECCENTRICITY_SQUARED) / flattening,
                ]
            }
            CoordinateSystem::Degrees => {
                return Err(format!("its middle lies at latitude {middle}, which is off the globe").into());
            }
        })
    }

    /// Degrees fit on the globe, and taken as metres they would make needles of the land.
    fn seems_degrees(self, heights: &Grid) -> Result<bool, Cause> {
        let [west, north] = self.first;
        let [cell, down] = self.step;
        let east = west + cell * (heights.width - 1) as f64;
        let south = north - down * (heights.height - 1) as f64;
        if west < -180.0 - cell || east > 360.0 + cell || south < -90.0 - down || north > 90.0 + down {
            return Ok(false);
        }
        let rises = heights.rows().flat_map(|row| row.windows(2)).map(|pair| f64::from((pair[1] - pair[0]).abs()));
        let (sum, count) =
            rises.filter(|rise| !rise.is_nan()).fold((0.0, 1e-9), |(sum, count), rise| (sum + rise, count + 1.0));
        let slope = sum / count / cell;
        // Models and made-up grids start at zero; surveys in degrees hardly ever do.
        if west.abs() <= cell && north.abs().min(south.abs()) <= down {
            return Ok(cell < SURELY_DEGREES && slope > NEEDLE_SLOPE);
        }
        let circles_globe = (east - west - 360.0).abs() <= 1.01 * cell && south < 0.0;
        if circles_globe || cell < SURELY_DEGREES || (cell < POSSIBLY_DEGREES && slope > NEEDLE_SLOPE) {
            return Ok(true);
        }
        if cell < DOUBTFUL_CELL && slope > DOUBTFUL_SLOPE {
            let cause = format!("its cell size of {cell} could be metres or degrees; give cellUnit");
            return Err(ask(cause, json!({ "cellUnit": "degree" })));
        }
        Ok(false)
    }
}
