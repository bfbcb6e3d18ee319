//! Where rain runs, on the working grid.

use super::Sources;
use super::line::{self, Place};
use super::meanders::Pattern;
use super::sealing::symmetrize;
use super::streams::Streams;
use crate::analysis::drainage;
use crate::field::footprint::distances;
use crate::field::gaussian::blurred;
use crate::field::{Channel, filled, random};
use crate::operations::landform::courses::{Courses, around};
use crate::operations::landform::working::blurred_slope;
use crate::operations::landform::working_frame;
use crate::operations::prelude::*;
use crate::operations::repeat::Repeat;

/// In place of a cell's index, or of any other.
pub const NONE: u32 = u32::MAX;
/// The working grid's cells along the side of a square of the `size`, and the most samples along its own.
const SQUARE_CELLS: f64 = 25.6;
const LARGEST: usize = 513;
/// Ground with less rise for each metre than this is level, and soaks up its rain.
const LEVEL: f32 = 2e-5;
/// Rivers dry up where less than this share of the rain falls.
const DRY: f32 = 0.02;
/// Swells that steer water across a plain: their size and their height, in cells.
const SWELL_CELLS: f32 = 9.0;
const SWELL_HEIGHT: f32 = 0.008;
/// In cells: how far from a road or a pad the ground is taken as its own, and the blur that hides their cuttings.
const PAVED_CELLS: f64 = 1.0;
const CUTTING_BLUR: f64 = 1.5;

pub struct Catchments {
    pub frame: Frame,
    /// The lowest ground in each cell, so that no gorge is dammed.
    pub floors: Grid,
    /// What is added to those for steering.
    steering: Grid,
    diagonal_weights: Grid,
    /// The cells on the line of a mirror. No water crosses them, so that it runs alike on both sides.
    walls: Vec<usize>,
    repeat: Option<Repeat>,
    /// The square metres of rain on each cell.
    pub rain: Grid,
    /// Water ends at any other cell.
    pub is_land: Vec<bool>,
    /// 1 on roads and pads, and 0 elsewhere.
    paved: Option<Grid>,
    /// The same on those and in drawn rivers' troughs and around placed lakes, which no meander may swing into.
    pub taken: Option<Grid>,
    /// The cells of drawn rivers, downstream.
    pub chains: Vec<Vec<u32>>,
}

/// One way of running all the rain off.
pub struct Runoff {
    pub courses: Courses,
    /// Square metres.
    pub drained: Grid,
}

impl Catchments {
    pub fn new(terrain: &Terrain, sources: &Sources, streams: &Streams, pattern: &Pattern) -> Result<Self> {
        let frame = working_frame(terrain.frame(), streams.size / SQUARE_CELLS, LARGEST);
        let cell_size = frame.cell_size as f32;
        let floors = lowest(terrain, frame)?;
        let mut is_land = drainage::land(&floors, sources.sea().next_down())?;
        let mut rain = blurred_slope(&floors, frame.cell_size, 1.0)?;
        rain.map(|slope| lanes::ease(slope / LEVEL - 1.0) * (cell_size * cell_size));
        if let Some(shares) = terrain.channels.get(Channel::RAIN).filter(|shares| shares.level() != Some(1.0)) {
            let shares = Channel::RAIN.resampled(shares, frame)?;
            rain.zip(&shares, |rain, share| rain * share);
            is_land.iter_mut().zip(shares.values).for_each(|(is_land, share)| *is_land &= share >= DRY);
        }
        let [east, south] = pattern.offset.map(|metres| (metres / frame.cell_size) as f32);
        let mut steering = Grid::from_lanes(frame.width, frame.height, |column, row| {
            let [x, y] = [lanes::counting(column) + east, splat(row as f32 + south)];
            random::smooth(x / SWELL_CELLS, y / SWELL_CELLS, pattern.seed) * (SWELL_HEIGHT * cell_size)
        })?;
        let mut diagonal_weights = drainage::diagonal_weights(frame.whole())?;
        symmetrize(&mut steering, frame, sources.repeat)?;
        symmetrize(&mut diagonal_weights, frame, sources.repeat)?;
        let is_wall =
            |place: Place| pattern.on_mirror(place).is_some_and(|foot| line::distance(place, foot) < 0.75 * cell_size);
        let cells = 0..if sources.repeat.is_some() { is_land.len() } else { 0 };
        let walls = Vec::from_iter(cells.filter(|&cell| is_wall(line::place_of(frame, cell))));
        walls.iter().for_each(|&cell| rain.values[cell] = 0.0);
        let repeat = sources.repeat;
        let mut catchments = Self {
            frame,
            floors,
            steering,
            diagonal_weights,
            walls,
            repeat,
            rain,
            is_land,
            paved: None,
            taken: None,
            chains: Vec::new(),
        };
        catchments.pave(terrain, sources)?;
        Ok(catchments)
    }

    /// A road neither draws a river along its cuttings nor turns one aside, but a lake stands behind its embankment.
    fn pave(&mut self, terrain: &Terrain, sources: &Sources) -> Result<()> {
        let reach = PAVED_CELLS * self.frame.cell_size;
        let Some(mut paved) = distances(&sources.paved, self.frame, self.frame.whole(), 2.0 * reach)? else {
            return Ok(());
        };
        paved.map(|metres| metres.simd_lt(reach as f32) & f32x4::ONE);
        let around = blurred(&self.floors, CUTTING_BLUR)?;
        let cells = Vec::from_iter((0..paved.values.len()).filter(|&cell| paved.values[cell] > 0.0));
        let steered = Vec::from_iter(cells.iter().map(|&cell| self.floors.values[cell].max(around.values[cell])));
        let on_road = |cell: usize| {
            let place = self.place(cell).map(f64::from);
            let nearest = sources.paved.iter().map(|footprint| footprint.nearest(place));
            let near = nearest.filter(|&[x, y]| (x - place[0]).abs().max((y - place[1]).abs()) < reach);
            near.map(|[x, y]| terrain.height_at(x, y)).reduce(f32::min)
        };
        let decks = Vec::from_iter(cells.iter().map(|&cell| on_road(cell)));
        for ((cell, steered), deck) in cells.into_iter().zip(steered).zip(decks) {
            let floor = &mut self.floors.values[cell];
            *floor = deck.map_or(*floor, |deck| floor.max(deck));
            self.steering.values[cell] += steered - *floor;
        }
        self.taken = Some(paved.try_clone()?);
        self.paved = Some(paved);
        Ok(())
    }

    /// Keeps meanders out of the ground within `reach` of a place.
    pub fn take(&mut self, place: Place, reach: f32) -> Result<()> {
        let frame = self.frame;
        let taken = self.taken.take().map_or_else(|| Grid::new(frame.width, frame.height), Ok)?;
        around(self.taken.insert(taken), frame, place, reach, |squared, own| {
            squared.simd_lt(reach * reach).select(f32x4::ONE, own)
        });
        Ok(())
    }

    pub fn is_paved(&self, cell: usize) -> bool {
        self.paved.as_ref().is_some_and(|paved| paved.values[cell] > 0.0)
    }

    pub fn place(&self, cell: usize) -> Place {
        line::place_of(self.frame, cell)
    }

    /// A cell, and its images in the map's mirrors.
    pub fn images(&self, cell: usize) -> impl Iterator<Item = usize> {
        let has_mirror = !self.walls.is_empty();
        Repeat::copies(self.repeat.filter(|_| has_mirror)).map(move |copy| {
            line::nearest_sample(self.frame, copy.place(self.place(cell).map(f64::from)).map(|metres| metres as f32))
        })
    }

    pub fn is_wall(&self, cell: usize) -> bool {
        self.walls.binary_search(&cell).is_ok()
    }

    pub fn cell_size(&self) -> f32 {
        self.frame.cell_size as f32
    }

    /// Gives a cell a floor that nothing steers water away from.
    pub fn set_floor(&mut self, cell: usize, floor: f32) {
        self.floors.values[cell] = floor;
        self.steering.values[cell] = 0.0;
    }

    /// The height that water takes a cell to have.
    pub fn steered(&self, cell: usize) -> f32 {
        self.floors.values[cell] + self.steering.values[cell]
    }

    pub fn steer_as(&mut self, cell: usize, height: f32) {
        self.steering.values[cell] = height - self.floors.values[cell];
    }

    pub fn run_off(&self) -> Result<Runoff> {
        let mut heights = self.floors.try_clone()?;
        heights.add(&self.steering);
        self.walls.iter().for_each(|&cell| heights.values[cell] = crate::field::HEIGHT_LIMIT);
        let courses = Courses::along(self.frame, &heights, self.is_land.clone(), &self.diagonal_weights, &self.chains)?;
        let mut drained = self.rain.try_clone()?;
        courses.gather(&mut drained);
        Ok(Runoff { courses, drained })
    }

    /// Those that hold some samples of a terrain of `frame`, each once.
    pub fn cells_of(&self, frame: Frame, samples: &[usize]) -> Result<Vec<usize>> {
        let mut is_listed = filled(self.is_land.len(), false)?;
        let cells = samples.iter().map(|&sample| line::nearest_sample(self.frame, line::place_of(frame, sample)));
        Ok(cells.filter(|&cell| !std::mem::replace(&mut is_listed[cell], true)).collect())
    }
}

/// The samples of `fine` that are nearest to a sample of `coarse`.
fn span(index: usize, coarse: usize, fine: usize) -> std::ops::Range<usize> {
    // In halves of both cells, so that a mirrored map has mirrored spans.
    let halves = 2 * (coarse - 1);
    let first = ((2 * index).saturating_sub(1) * (fine - 1)).div_ceil(halves);
    let last = ((2 * index + 1) * (fine - 1) / halves).min(fine - 1);
    first.min(last)..last + 1
}

fn lowest(terrain: &Terrain, frame: Frame) -> Result<Grid> {
    let heights = &terrain.heights;
    let columns = Vec::from_iter((0..frame.width).map(|column| span(column, frame.width, heights.width)));
    let mut least = vec![0.0; heights.width];
    Grid::from_rows(frame.width, frame.height, |row, line| {
        least.fill(f32::MAX);
        for samples in span(row, frame.height, heights.height).map(|row| heights.row(row)) {
            lanes::update(&mut least, |at, least| lanes::min(least, lanes::load(samples, at)));
        }
        for (floor, columns) in line.iter_mut().zip(&columns) {
            *floor =
                least[columns.clone()].iter().fold(f32::MAX, |low, &height| if height < low { height } else { low });
        }
    })
}

/// The lowest sample of `terrain` in a cell of `frame`. On level ground, the nearest.
pub fn lowest_place(terrain: &Terrain, frame: Frame, cell: usize) -> Place {
    let own = terrain.frame();
    let columns = span(cell % frame.width, frame.width, own.width);
    let rows = span(cell / frame.width, frame.height, own.height);
    let samples = rows.flat_map(|row| columns.clone().map(move |column| row * own.width + column));
    let nearest = line::nearest_sample(own, line::place_of(frame, cell));
    line::place_of(own, line::lowest_of(&terrain.heights, nearest, samples))
}
