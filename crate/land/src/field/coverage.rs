//! A grid with a place in the world, which can be read on any other raster.

use std::ops::Range;
use std::sync::Arc;

use super::grid::catmull_rom;
use super::lanes::splat;
use super::resample::Interpolation;
use super::separable::{Border, Taps, filtered};
use super::{Frame, Grid, Raster, Rectangle, Region};
use crate::Result;

/// A cubic that is read a cell beyond its grid looks at so many samples within it.
const CUBIC_REACH: usize = 3;
/// The zeros around a step, which must stay so when it is blurred a little and then read.
const STEP_MARGIN: usize = 8;

#[derive(Debug, Clone)]
pub struct Coverage {
    /// Which the grid covers, corner on corner.
    pub region: Region,
    pub grid: Arc<Grid>,
}

impl Coverage {
    pub fn new(grid: Grid, region: Region) -> Self {
        Self { region, grid: grid.into() }
    }

    /// `area` of a grid that lies on `raster`, with enough around it to be read as the whole would be.
    pub fn part(grid: &Grid, raster: Raster, area: Rectangle) -> Result<Self> {
        let area = area.grown(CUBIC_REACH, grid.whole());
        Ok(Self::new(grid.crop(area)?, raster.part(area).region()))
    }

    /// The same for a grid that covers `region`, and the part of it that `onto` reads.
    pub fn near(grid: &Grid, region: Region, onto: Raster) -> Result<Self> {
        let area = samples_in(grid, region, onto.region()).grown(CUBIC_REACH, grid.whole());
        let step = [region.width / (grid.width - 1) as f64, region.height / (grid.height - 1) as f64];
        let place = |column: usize, row: usize| [region.x + column as f64 * step[0], region.y + row as f64 * step[1]];
        let part = Region::between(place(area.column, area.row), place(area.columns().end - 1, area.rows().end - 1));
        Ok(Self::new(grid.crop(area)?, part))
    }

    /// The step from one grid on `raster` to another, cut to where they differ. If they are equal, there is none.
    pub fn step(before: &Grid, after: &Grid, raster: Raster) -> Result<Option<Self>> {
        let area = after.differences(before);
        if area.is_empty() {
            return Ok(None);
        }
        let area = area.grown(STEP_MARGIN, after.whole());
        let mut step = before.crop(area)?;
        step.subtract_from(&after.crop(area)?);
        Ok(Some(Self::new(step, raster.part(area).region())))
    }

    /// For a step: whether it changes any ground in a region.
    pub fn touches(&self, region: Region) -> bool {
        self.region.meets(region) && self.range_in(region) != [0.0; 2]
    }

    /// Slopes go on for one of its cells beyond it, and then level off. A finer raster keeps every digit of its places,
    /// however far from the corner it lies.
    pub fn read(&self, onto: Raster, interpolation: Interpolation) -> Result<Grid> {
        match interpolation {
            Interpolation::Cubic => self.filtered(onto, Border::Continue, &|share| (-1, catmull_rom(share).into())),
            Interpolation::Linear => self.filtered(onto, Border::Repeat, &|share| (0, vec![1.0 - share, share])),
            Interpolation::Nearest => self.filtered(onto, Border::Repeat, &|share| (share.round() as isize, vec![1.0])),
        }
    }

    /// `kernel` takes the share of the way from one sample to the next, and gives its first tap's step from the one.
    pub(super) fn filtered(
        &self,
        onto: Raster,
        border: Border,
        kernel: &dyn Fn(f64) -> (isize, Vec<f64>),
    ) -> Result<Grid> {
        // Only the part that is read is filtered. Where that is level, as most of a change is, nothing need be.
        let area = samples_in(&self.grid, self.region, onto.region()).grown(CUBIC_REACH, self.grid.whole());
        let taps = |axis: usize, samples: usize, inputs: Range<usize>, outputs: usize| {
            let last = (samples - 1) as f64;
            let cells_a_metre = last / [self.region.width, self.region.height][axis];
            let start = onto.origin[axis] - self.region.corner()[axis];
            Taps::new(inputs.len(), outputs, border, |output| {
                let place = ((start + output as f64 * onto.frame.cell_size) * cells_a_metre).clamp(-1.0, last + 1.0);
                let (step, weights) = kernel(place - place.floor());
                (place.floor() as isize + step - inputs.start as isize, weights)
            })
        };
        let Frame { width, height, .. } = onto.frame;
        let near = self.grid.crop(area)?;
        if near.level() == Some(0.0) {
            return Grid::new(width, height);
        }
        filtered(
            &near,
            &taps(0, self.grid.width, area.columns(), width),
            &taps(1, self.grid.height, area.rows(), height),
        )
    }

    /// Between its samples, at a place in the world.
    pub fn at(&self, [x, y]: [f64; 2]) -> f32 {
        let across = (x - self.region.x) / self.region.width * (self.grid.width - 1) as f64;
        let down = (y - self.region.y) / self.region.height * (self.grid.height - 1) as f64;
        self.grid.linear(splat(across as f32), splat(down as f32)).to_array()[0]
    }

    /// The lowest and highest of its samples in and around a region.
    pub fn range_in(&self, other: Region) -> [f32; 2] {
        self.grid.range_in(samples_in(&self.grid, self.region, other).grown(2, self.grid.whole()))
    }
}

/// The north-west samples of the cells that `other` meets, of a grid that covers `region`. Beyond that, the nearest.
fn samples_in(grid: &Grid, region: Region, other: Region) -> Rectangle {
    let span = |axis: usize, samples: usize| {
        let cells_a_metre = (samples - 1) as f64 / [region.width, region.height][axis];
        let [first, last] = [other.corner(), other.far_corner()]
            .map(|corner| (((corner[axis] - region.corner()[axis]) * cells_a_metre) as usize).min(samples - 1));
        (first, last + 1 - first)
    };
    let (column, width) = span(0, grid.width);
    let (row, height) = span(1, grid.height);
    Rectangle { column, row, width, height }
}
