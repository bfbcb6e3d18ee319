//! Where a survey lies, and so how large its cells are on the ground.

use std::f64::consts::TAU;

use serde_json::json;

use super::options::CellUnit;
use super::{Cause, FOOT, ReadOptions, ask};
use crate::field::Grid;

/// Of the WGS 84 ellipsoid.
const EQUATOR_RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Coordinates {
    /// In units of so many metres.
    Lengths(f64),
    Degrees,
    WebMercator,
    Unstated,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Place {
    /// The north-west sample's coordinates, east and north.
    pub first: [f64; 2],
    /// From one sample to the next, east and south.
    pub step: [f64; 2],
    pub coordinates: Coordinates,
}

impl Place {
    /// A web map's tile of `side` pixels, if its name ends in a zoom, a column and a row.
    pub fn of_web_tile(name: &str, side: usize) -> Option<Self> {
        let [.., zoom @ 0..=24, column, row] = super::numbers_in(name)[..] else { return None };
        let (world, tiles) = (TAU * EQUATOR_RADIUS, f64::from(1 << zoom));
        let along = |tile: u32| ((f64::from(tile) + 0.5 / side as f64) / tiles - 0.5) * world;
        let (first, step) = ([along(column), -along(row)], [world / tiles / side as f64; 2]);
        (column.max(row) < 1 << zoom).then_some(Self { first, step, coordinates: Coordinates::WebMercator })
    }

    /// Metres east and south, at the map's middle.
    pub fn cell_size(self, heights: &Grid, options: &ReadOptions, notes: &mut Vec<String>) -> Result<[f64; 2], Cause> {
        let [across, down] = self.step;
        if !self.step.iter().all(|step| step.is_finite() && *step > 0.0) {
            return Err(format!("its cell size must be above zero, but is {across} × {down}").into());
        }
        let coordinates = match (options.cell_unit, self.coordinates) {
            (Some(CellUnit::Meter), _) => Coordinates::Lengths(1.0),
            (Some(CellUnit::Foot), _) => Coordinates::Lengths(FOOT),
            (Some(CellUnit::Degree), _) => Coordinates::Degrees,
            (None, Coordinates::Unstated) if self.seems_degrees(heights)? => {
                notes.push(format!("Its cell size of {across} was taken as degrees; cellUnit can say otherwise."));
                Coordinates::Degrees
            }
            (None, stated) => stated,
        };
        let middle = self.first[1] - down * (heights.height - 1) as f64 / 2.0;
        Ok(match coordinates {
            Coordinates::Unstated => self.step,
            Coordinates::Lengths(metres) => self.step.map(|step| step * metres),
            Coordinates::WebMercator => self.step.map(|step| step / libm::cosh(middle / EQUATOR_RADIUS)),
            Coordinates::Degrees if middle.abs() < 90.0 => {
                let (sine, cosine) = libm::sincos(middle.to_radians());
                let flattening = 1.0 - ECCENTRICITY_SQUARED * sine * sine;
                let radius = EQUATOR_RADIUS / flattening.sqrt();
                [
                    across.to_radians() * radius * cosine,
                    down.to_radians() * radius * (1.0 - ECCENTRICITY_SQUARED) / flattening,
                ]
            }
            Coordinates::Degrees => {
                return Err(format!("its middle lies at latitude {middle}, which is off the globe").into());
            }
        })
    }

    /// Degrees fit on the globe, and taken as metres they would make needles of the land.
    fn seems_degrees(self, heights: &Grid) -> Result<bool, Cause> {
        let ([west, north], [cell, down]) = (self.first, self.step);
        let (east, south) = (west + cell * (heights.width - 1) as f64, north - down * (heights.height - 1) as f64);
        if west < -180.0 - cell || east > 360.0 + cell || south < -90.0 - down || north > 90.0 + down {
            return Ok(false);
        }
        let rises = heights.rows().flat_map(|row| row.windows(2)).map(|pair| f64::from((pair[1] - pair[0]).abs()));
        let (sum, count) =
            rises.filter(|rise| !rise.is_nan()).fold((0.0, 1e-9), |(sum, count), rise| (sum + rise, count + 1.0));
        let slope = sum / count / cell;
        // Models and made-up grids start at zero; surveys in degrees hardly ever do.
        if west.abs() <= cell && north.abs().min(south.abs()) <= down {
            return Ok(cell < 0.01 && slope > 20.0);
        }
        let circles_globe = (east - west - 360.0).abs() <= 1.01 * cell && south < 0.0;
        if circles_globe || cell < 0.01 || (cell < 1.0 && slope > 20.0) {
            return Ok(true);
        }
        if cell < 0.1 && slope > 2.0 {
            let cause = format!("its cell size of {cell} could be metres or degrees; give cellUnit");
            return Err(ask(cause, json!({ "cellUnit": "degree" })));
        }
        Ok(false)
    }
}
