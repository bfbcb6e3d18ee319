//! Where a survey's grid lies, and so how large its cells are on the ground.

use std::f64::consts::TAU;

use serde_json::json;

use super::options::CellUnit;
use super::{Cause, ReadOptions, Sheet, ask};
use crate::codecs::heightmap::check_size;
use crate::field::Grid;
use crate::field::lanes::{counting, splat};
use crate::geography::{CoordinateSystem, EQUATOR_RADIUS, FOOT, MapUnit, metres_in_degree};

/// In cells across the whole grid: a turn or a difference that is only rounding.
const DUST: f64 = 1e-3;
/// A cell size below the first is degrees. Below the second it is if the land, taken as metres, would be needles.
const SURELY_DEGREES: f64 = 0.01;
const POSSIBLY_DEGREES: f64 = 1.0;
/// Mean rises for each unit of length.
const NEEDLE_SLOPE: f64 = 20.0;
/// Cells finer than this with a slope above that could be either, and the user is asked.
const DOUBTFUL_CELL: f64 = 0.1;
const DOUBTFUL_SLOPE: f64 = 2.0;

/// That of a grid with north up.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct GeoTransform {
    /// The north-west sample's coordinates, east and north.
    pub first: [f64; 2],
    /// From one sample to the next, east and south.
    pub step: [f64; 2],
}

/// That of any grid, which may be turned or mirrored. Each part is east and north.
#[derive(Debug, Clone, Copy)]
pub struct Affine {
    pub first: [f64; 2],
    pub to_next_column: [f64; 2],
    pub to_next_row: [f64; 2],
}

impl Affine {
    fn at(self, column: f64, row: f64) -> [f64; 2] {
        [0, 1].map(|axis| self.first[axis] + column * self.to_next_column[axis] + row * self.to_next_row[axis])
    }

    /// For one that was given from the outer corner of its first cell.
    pub fn centered(self) -> Self {
        Self { first: self.at(0.5, 0.5), ..self }
    }

    /// Gives a sheet its place, and turns its grid so that north is up.
    pub fn place(self, sheet: &mut Sheet) -> Result<(), Cause> {
        let Self { first, to_next_column: [a, c], to_next_row: [b, d] } = self;
        let determinant = a * d - b * c;
        if !determinant.is_normal() || !first.iter().all(|part| part.is_finite()) {
            return Err(format!("its cell size must be above zero, but is {a} × {}", 0.0 - d).into());
        }
        let [columns, rows] = [sheet.heights.width, sheet.heights.height].map(|side| (side - 1) as f64);
        let is_along = |along: f64, aside: f64| (aside / along).abs() * columns.max(rows) < DUST;
        let is_upright = is_along(a, c) && is_along(d, b);
        if is_upright && a > 0.0 && d < 0.0 {
            sheet.transform = Some(GeoTransform { first, step: [a, -d] });
            return Ok(());
        }
        let is_sideways = is_along(c, a) && is_along(b, d);
        let step = match (is_upright, is_sideways) {
            (true, _) => [a.abs(), d.abs()],
            (_, true) => [b.abs(), c.abs()],
            _ => [determinant.abs().sqrt(); 2],
        };
        let corners = [self.at(0.0, 0.0), self.at(columns, 0.0), self.at(0.0, rows), self.at(columns, rows)];
        let low = [0, 1].map(|axis| corners.iter().fold(f64::INFINITY, |low, corner| low.min(corner[axis])));
        let high = [0, 1].map(|axis| corners.iter().fold(f64::NEG_INFINITY, |high, corner| high.max(corner[axis])));
        let [width, height] = [0, 1].map(|axis| (((high[axis] - low[axis]) / step[axis]).round() + 1.0) as usize);
        check_size(width, height)?;
        let old = &sheet.heights;
        let [east, north] = [low[0] - first[0], high[1] - first[1]];
        sheet.heights = Grid::from_lanes(width, height, |column, row| {
            let north = north - row as f64 * step[1];
            let along = |of_east: f64, of_north: f64| {
                let start = (of_east * east + of_north * north) / determinant;
                counting(column) * (of_east * step[0] / determinant) as f32 + start as f32
            };
            let [x, y] = [along(d, -b), along(-c, a)];
            if is_upright || is_sideways {
                return old.nearest(x.round(), y.round());
            }
            let is_within = |at: wide::f32x4, last: f64| at.simd_ge(-0.5) & at.simd_le(last as f32 + 0.5);
            (is_within(x, columns) & is_within(y, rows)).select(old.linear(x, y), splat(f32::NAN))
        })?;
        if !is_upright && !is_sideways {
            let turn = libm::atan2(c, a).to_degrees().abs();
            sheet.notes.push(format!("Its grid was turned by {turn:.1}°, so it was resampled with north up."));
        }
        sheet.transform = Some(GeoTransform { first: [low[0], high[1]], step });
        Ok(())
    }
}

/// Metres east and south, at the map's middle. It settles the system of a sheet that did not give its unit.
pub fn cell_size(sheet: &mut Sheet, options: &ReadOptions) -> Result<Option<[f64; 2]>, Cause> {
    let Some(transform @ GeoTransform { first, step: [across, down] }) = sheet.transform else { return Ok(None) };
    if !transform.step.iter().all(|step| step.is_finite() && *step > 0.0) {
        return Err(format!("its cell size must be above zero, but is {across} × {down}").into());
    }
    match (options.cell_unit, sheet.system.definition().unit) {
        (Some(CellUnit::Degree), MapUnit::Degrees) => {}
        (Some(CellUnit::Degree), _) => sheet.system = CoordinateSystem::of_code(4326),
        (Some(unit), stated) => {
            let metres = if unit == CellUnit::Foot { FOOT } else { 1.0 };
            if !matches!(stated, MapUnit::Lengths(own) if (own - metres).abs() < 1e-5) {
                sheet.system = CoordinateSystem::local(unit == CellUnit::Foot);
            }
            return Ok(Some(transform.step.map(|step| step * metres)));
        }
        (None, MapUnit::Unstated) if transform.seems_degrees(&sheet.heights)? => {
            sheet.notes.push(format!("Its cell size of {across} was taken as degrees; cellUnit can say otherwise."));
            sheet.system = CoordinateSystem::of_code(4326);
        }
        (None, _) => {}
    }
    // Another program may have resampled one of our own files, and kept its label.
    if let Some(label) = sheet.label.as_ref().filter(|label| (label.steps()[0] / across - 1.0).abs() < 1e-9) {
        return Ok(Some([label.cell_size; 2]));
    }
    let definition = sheet.system.definition();
    let middle = first[1] - down * (sheet.heights.height - 1) as f64 / 2.0;
    let scale = match definition.unit {
        MapUnit::Unstated => [1.0; 2],
        MapUnit::Lengths(metres) => {
            let scale = definition.projection.map_or(1.0, |own| own.ground_scale([first[0] * metres, middle * metres]));
            [scale * metres; 2]
        }
        MapUnit::Degrees if middle.abs() < 90.0 => metres_in_degree(middle),
        MapUnit::Degrees => return Err(format!("its middle lies at latitude {middle}, which is off the globe").into()),
    };
    Ok(Some([across * scale[0], down * scale[1]]))
}

impl GeoTransform {
    /// That of a web map's tile of `side` pixels, in Web Mercator.
    pub fn of_web_tile(zoom: u32, [column, row]: [usize; 2], side: usize) -> Self {
        let world = TAU * EQUATOR_RADIUS;
        let tiles = f64::from(1 << zoom);
        let along = |tile: usize| ((tile as f64 + 0.5 / side as f64) / tiles - 0.5) * world;
        Self { first: [along(column), -along(row)], step: [world / tiles / side as f64; 2] }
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
