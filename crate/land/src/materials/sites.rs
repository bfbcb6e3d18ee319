//! What the theme's rules ask of each place in a rectangle.

use std::cell::OnceCell;

use super::{LandCover, Overview};
use crate::analysis::slope::gradient;
use crate::field::Channel;
use crate::field::lanes::LANES;
use crate::field::random::stream;
use crate::field::window::Window;
use crate::operations::generate::noise::Noise;
use crate::operations::prelude::*;

/// The wavelengths of the noises, as shares of the extent.
const WOODS_WAVELENGTH: f64 = 0.12;
const BROAD_WAVELENGTH: f64 = 0.16;
const FINE_WAVELENGTH: f64 = 0.014;
const NOISE_PERSISTENCE: f32 = 0.62;
/// Metres of sand that bury a river. One crosses a beach, but not a dune.
const BURYING_SAND: f32 = 7.0;
/// The sharpest ridge or hollow that the rules are told of.
const SHARPEST_CREST: f32 = 0.5;

/// Four places in a row.
pub struct Site {
    pub height: f32x4,
    /// The rise for each metre eastward and northward.
    pub gradient: [f32x4; 2],
    /// Positive on ridges and negative in hollows.
    pub crest: f32x4,
    /// Square metres drained, and metres laid down and removed, if erosion has run.
    pub erosion: Option<[f32x4; 3]>,
    pub lake_level: f32x4,
}

pub struct Sites {
    pub area: Rectangle,
    cell_size: f64,
    /// With a border of one place, as the flow has.
    heights: Grid,
    erosion: Option<[Grid; 3]>,
    noises: OnceCell<[Grid; 3]>,
}

impl Sites {
    pub fn new(cover: &LandCover, area: Rectangle) -> Result<Self> {
        let land = cover.evaluator.land;
        let channels = [Channel::FLOW, Channel::SEDIMENT, Channel::WEAR].map(|name| land.terrain.channels.get(name));
        let erosion = match channels {
            [Some(flow), Some(sediment), Some(wear)] => {
                let mut flow = land.read(flow, area, 1)?;
                if let Some(sand) = land.terrain.channels.get(Channel::SAND) {
                    let shown = |sand: f32x4| lanes::ease(2.0 - sand * (2.0 / BURYING_SAND));
                    flow.zip(&land.read(sand, area, 1)?, |flow, sand| flow * shown(sand));
                }
                Some([flow, land.read(sediment, area, 0)?, land.read(wear, area, 0)?])
            }
            _ => None,
        };
        let heights = land.read(&land.terrain.heights, area, 1)?;
        Ok(Self { area, cell_size: land.frame.cell_size, heights, erosion, noises: OnceCell::new() })
    }

    /// Each is of about ±1: broad for woods, broad for tones, and fine.
    pub fn noises(&self, cover: &LandCover) -> Result<&[Grid; 3]> {
        if let Some(noises) = self.noises.get() {
            return Ok(noises);
        }
        let offset = cover.scenery.look_region(cover.terrain.frame()).corner().map(|metres| -metres);
        let noise = |seed, wavelength: f64, octaves| {
            let plain = Noise::plain(seed, wavelength * cover.rules.extent(), octaves).moved(offset);
            Noise { persistence: NOISE_PERSISTENCE, ..plain }.roughly_over(cover.frame(), self.area)
        };
        let noises = [
            noise(stream(cover.rules.tree_seed, 0), WOODS_WAVELENGTH, 4)?,
            noise(2, BROAD_WAVELENGTH, 3)?,
            noise(3, FINE_WAVELENGTH, 3)?,
        ];
        Ok(self.noises.get_or_init(|| noises))
    }

    /// The rise for each metre.
    pub fn slopes(&self) -> Result<Grid> {
        Grid::from_rows(self.area.width, self.area.height, |row, line| {
            lanes::update(line, |column, _| {
                let [east, north] = gradient(window(&self.heights, column, row), self.cell_size);
                (east * east + north * north).sqrt()
            });
        })
    }

    #[inline(always)]
    fn erosion_at(&self, column: usize, row: usize) -> Option<[f32x4; 3]> {
        let [flow, sediment, wear] = self.erosion.as_ref()?;
        Some([spread(window(flow, column, row)), sediment.lanes(column, row), wear.lanes(column, row)])
    }

    /// Visits each four places, with their column and row counted from the rectangle's corner.
    #[inline(always)]
    pub fn each(&self, overview: &Overview, mut visit: impl FnMut(usize, usize, &Site)) {
        let cell = self.cell_size;
        for row in 0..self.area.height {
            for column in (0..self.area.width).step_by(LANES) {
                let around = window(&self.heights, column, row);
                let [[_, north, _], [west, height, east], [_, south, _]] = around;
                let bend = ((height - north) + (height - south)) + ((height - west) + (height - east));
                let site = Site {
                    height,
                    gradient: gradient(around, cell),
                    crest: lanes::clamp(bend * (1.0 / cell) as f32, -SHARPEST_CREST, SHARPEST_CREST),
                    erosion: self.erosion_at(column, row),
                    lake_level: overview.levels.from(self.area.column + column, self.area.row + row, cell),
                };
                visit(column, row, &site);
            }
        }
    }
}

#[inline(always)]
fn window(grid: &Grid, column: usize, row: usize) -> Window<3> {
    [line(grid.row(row), column), line(grid.row(row + 1), column), line(grid.row(row + 2), column)]
}

#[inline(always)]
fn line(row: &[f32], column: usize) -> [f32x4; 3] {
    [lanes::load(row, column), lanes::load(row, column + 1), lanes::load(row, column + 2)]
}

/// Four neighbors in a row, of each of the [`Sites::noises`].
#[inline(always)]
pub fn noise_at([woods, broad, fine]: &[Grid; 3], column: usize, row: usize) -> [f32x4; 3] {
    [woods.lanes(column, row), broad.lanes(column, row), fine.lanes(column, row)]
}

/// A channel is one sample wide. Spread a little, it makes a smooth river that widens as it grows.
#[inline(always)]
fn spread([[a, b, c], [d, e, f], [g, h, i]]: Window<3>) -> f32x4 {
    e * 0.6 + ((b + h) + (d + f)) * 0.09 + ((a + c) + (g + i)) * 0.01
}
