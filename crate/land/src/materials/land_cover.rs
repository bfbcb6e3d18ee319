//! Measures a rectangle of a terrain, and puts it to the rules.

use super::footprints::Footprints;
use super::rules::{Mix, Site};
use super::{Overview, Rules, Scenery};
use crate::analysis::slope::gradient;
use crate::field::Channel;
use crate::field::lanes::LANES;
use crate::field::random::stream;
use crate::field::window::Window;
use crate::operations::generate::noise::Noise;
use crate::operations::prelude::*;

/// In the order of their weights.
pub const MATERIALS: [&str; 8] = ["grass", "forest", "sand", "dirt", "rock", "scree", "snow", "water"];

/// The color map's greatest size. Finer detail shows through the light alone.
const LARGEST: usize = 2049;
/// Rows measured together, which bounds the scratch memory.
const BAND_ROWS: usize = 128;
/// The wavelengths of the rules' noises, as shares of the extent.
const WOODS_WAVELENGTH: f64 = 0.12;
const BROAD_WAVELENGTH: f64 = 0.16;
const FINE_WAVELENGTH: f64 = 0.014;
const NOISE_PERSISTENCE: f32 = 0.62;
/// The sharpest ridge or hollow that the rules are told of.
const SHARPEST_CREST: f32 = 0.5;

/// The grid of a terrain's color map, and how many samples lie between its texels.
pub fn color_frame(frame: Frame) -> (Frame, usize) {
    strided(frame, (frame.size() - 1).div_ceil(LARGEST - 1))
}

/// The grid that has a place for each `stride` samples, with that stride.
pub fn strided(frame: Frame, stride: usize) -> (Frame, usize) {
    let texels = |samples: usize| (samples - 1).div_ceil(stride) + 1;
    let cell_size = frame.cell_size * stride as f64;
    (Frame { width: texels(frame.width), height: texels(frame.height), cell_size }, stride)
}

/// Takes the column and row of four places, counted from the rectangle's corner, with their slopes and materials.
pub(super) type Visit<'a> = &'a mut dyn FnMut(usize, usize, [f32x4; 2], &Mix);

/// A terrain under its scenery. What it gives for a place does not depend on the rectangle that was asked for.
pub struct LandCover<'a> {
    pub(super) terrain: &'a Terrain,
    pub(super) scenery: &'a Scenery,
    pub(super) overview: &'a Overview,
    pub rules: Rules,
}

impl<'a> LandCover<'a> {
    pub fn new(terrain: &'a Terrain, scenery: &'a Scenery, overview: &'a Overview) -> Self {
        Self { terrain, scenery, overview, rules: Rules::new(scenery, overview, terrain.frame()) }
    }

    /// Visits `area` of `frame`, which has a place for each `stride` samples.
    pub(super) fn visit(&self, (frame, stride): (Frame, usize), area: Rectangle, visit: Visit) -> Result<()> {
        for row in area.rows().step_by(BAND_ROWS) {
            let band = Rectangle { row, height: BAND_ROWS.min(area.rows().end - row), ..area };
            self.visit_band(frame, stride, band, row - area.row, visit)?;
        }
        Ok(())
    }

    fn visit_band(&self, frame: Frame, stride: usize, area: Rectangle, first_row: usize, visit: Visit) -> Result<()> {
        let heights = self.gather(&self.terrain.heights, stride, area)?;
        let channel = |channel| self.terrain.channels.get(channel);
        let erosion = match channel(Channel::FLOW).zip(channel(Channel::SEDIMENT)) {
            Some((flow, sediment)) => Some([self.gather(flow, stride, area)?, self.gather(sediment, stride, area)?]),
            None => None,
        };
        let extent = self.terrain.frame().extent();
        let noise = |seed, wavelength: f64, octaves| {
            Noise { persistence: NOISE_PERSISTENCE, ..Noise::plain(seed, wavelength * extent, octaves) }
                .over(frame, area)
        };
        let noises = [
            noise(stream(self.rules.tree_seed, 0), WOODS_WAVELENGTH, 4)?,
            noise(2, BROAD_WAVELENGTH, 3)?,
            noise(3, FINE_WAVELENGTH, 3)?,
        ];
        let footprints = Footprints::new(self.scenery, frame, area)?;
        let cell = frame.cell_size;
        for row in 0..area.height {
            for column in (0..area.width).step_by(LANES) {
                let around = window(&heights, column, row);
                let [[_, north, _], [west, height, east], [_, south, _]] = around;
                let bend = ((height - north) + (height - south)) + ((height - west) + (height - east));
                let site = Site {
                    height,
                    gradient: gradient(around, cell),
                    crest: lanes::clamp(bend * (1.0 / cell) as f32, -SHARPEST_CREST, SHARPEST_CREST),
                    erosion: erosion.as_ref().map(|[flow, sediment]| {
                        [spread(window(flow, column, row)), sediment.lanes(column + 1, row + 1)]
                    }),
                    lake_level: self.overview.levels_from(area.column + column, area.row + row, cell),
                    noise: noises.each_ref().map(|noise| noise.lanes(column, row)),
                };
                let mut mix = self.rules.mix(&site);
                footprints.lay_over(&mut mix, column, row);
                visit(column, first_row + row, site.gradient, &mix);
            }
        }
        Ok(())
    }

    /// A map's values over `area` and one place beyond, whatever the map's own resolution.
    fn gather(&self, map: &Grid, stride: usize, area: Rectangle) -> Result<Grid> {
        let Grid { width, height, .. } = self.terrain.heights;
        let sample =
            |first: usize, index: usize, samples: usize| ((first + index).saturating_sub(1) * stride).min(samples - 1);
        let columns: Vec<_> = (0..area.width + 2).map(|index| sample(area.column, index, width)).collect();
        let across: Vec<_> =
            columns.iter().map(|&column| column as f32 * (map.width - 1) as f32 / (width - 1) as f32).collect();
        Grid::from_rows(area.width + 2, area.height + 2, |index, line| {
            let row = sample(area.row, index, height);
            if (map.width, map.height) == (width, height) {
                let values = map.row(row);
                line.iter_mut().zip(&columns).for_each(|(value, &column)| *value = values[column]);
            } else {
                let down = splat(row as f32 * (map.height - 1) as f32 / (height - 1) as f32);
                lanes::update(line, |at, _| map.linear(lanes::load(&across, at), down));
            }
        })
    }
}

#[inline(always)]
fn window(grid: &Grid, column: usize, row: usize) -> Window<3> {
    let line = |row| [grid.lanes(column, row), grid.lanes(column + 1, row), grid.lanes(column + 2, row)];
    [line(row), line(row + 1), line(row + 2)]
}

/// A channel is one sample wide. Spread a little, it makes a smooth river that widens as it grows.
#[inline(always)]
fn spread([[a, b, c], [d, e, f], [g, h, i]]: Window<3>) -> f32x4 {
    e * 0.6 + ((b + h) + (d + f)) * 0.09 + ((a + c) + (g + i)) * 0.01
}
