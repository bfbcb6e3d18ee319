//! A rectangle of floats, row by row, north row first.

use std::slice::{ChunksExact, ChunksExactMut};

use wide::f32x4;

use super::lanes::{self, LANES, lerp, splat};
use super::{Rectangle, parallel};
use crate::{Error, Result};

#[derive(Debug, PartialEq)]
pub struct Grid {
    pub width: usize,
    pub height: usize,
    pub values: Vec<f32>,
}

/// Fills rows from north to south, given each row and its values.
pub type RowFiller<'a> = Box<dyn FnMut(usize, &mut [f32]) + 'a>;

/// An empty vector with room for `length` items. Running out of memory is an error, not a trap.
pub fn reserved<T>(length: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(length).map_err(|_| Error::OutOfMemory { bytes: length.saturating_mul(size_of::<T>()) })?;
    Ok(items)
}

pub fn filled<T: Clone>(length: usize, item: T) -> Result<Vec<T>> {
    let mut items = reserved(length)?;
    items.resize(length, item);
    Ok(items)
}

/// Not generic, so that it is compiled for speed whichever crate calls it.
pub fn zeroed_bytes(length: usize) -> Result<Vec<u8>> {
    filled(length, 0)
}

impl Grid {
    pub fn new(width: usize, height: usize) -> Result<Self> {
        Self::level_at(width, height, 0.0)
    }

    pub fn level_at(width: usize, height: usize, value: f32) -> Result<Self> {
        Ok(Self { width, height, values: filled(width * height, value)? })
    }

    /// Builds a grid from `fill(row, its values)`. Each row is cleared just before it is filled, while it is cached.
    pub fn from_rows(width: usize, height: usize, mut fill: impl FnMut(usize, &mut [f32])) -> Result<Self> {
        let mut values = reserved(width * height)?;
        for row in 0..height {
            values.resize((row + 1) * width, 0.0);
            fill(row, &mut values[row * width..]);
        }
        Ok(Self { width, height, values })
    }

    /// [`Self::from_rows`] on all threads. `start(first row)` gives what fills the rows of one band.
    pub fn from_bands<'a>(
        width: usize,
        height: usize,
        start: &(dyn Fn(usize) -> Result<RowFiller<'a>> + Sync),
    ) -> Result<Self> {
        if parallel::band_height(width, height) >= height {
            return Self::from_rows(width, height, start(0)?);
        }
        let mut grid = Self::new(width, height)?;
        grid.try_each_band(0, &|band| {
            let mut fill = start(band.rows.start)?;
            band.rows.clone().for_each(|row| fill(row, band.row_mut(row)));
            Ok(())
        })?;
        Ok(grid)
    }

    /// Builds a grid from `kernel(first column, row)`.
    #[inline(always)]
    pub fn from_lanes(width: usize, height: usize, kernel: impl Fn(usize, usize) -> f32x4 + Sync) -> Result<Self> {
        Self::from_bands(width, height, &|_| {
            Ok(Box::new(|row, line| lanes::update(line, |column, _| kernel(column, row))))
        })
    }

    pub fn try_clone(&self) -> Result<Self> {
        self.crop(self.whole())
    }

    pub fn crop(&self, area: Rectangle) -> Result<Self> {
        let mut values = reserved(area.width * area.height)?;
        area.rows().for_each(|row| values.extend_from_slice(&self.row(row)[area.columns()]));
        Ok(Self { width: area.width, height: area.height, values })
    }

    /// Writes `patch` with its north-west corner at (`column`, `row`).
    pub fn paste(&mut self, patch: &Self, column: usize, row: usize) {
        let area = Rectangle { column, row, ..patch.whole() };
        self.each_row_of(area, &|index, line| line.copy_from_slice(patch.row(index)));
    }

    pub fn whole(&self) -> Rectangle {
        Rectangle { column: 0, row: 0, width: self.width, height: self.height }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.values.as_slice())
    }

    #[inline(always)]
    pub fn at(&self, column: usize, row: usize) -> f32 {
        self.values[row * self.width + column]
    }

    /// Four neighbors in a row.
    #[inline(always)]
    pub fn lanes(&self, column: usize, row: usize) -> f32x4 {
        lanes::load(self.row(row), column)
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.width..][..self.width]
    }

    pub fn rows(&self) -> ChunksExact<'_, f32> {
        self.values.chunks_exact(self.width)
    }

    pub fn rows_mut(&mut self) -> ChunksExactMut<'_, f32> {
        self.values.chunks_exact_mut(self.width)
    }

    /// Replaces every value by `kernel(value)`.
    #[inline(always)]
    pub fn map(&mut self, kernel: impl Fn(f32x4) -> f32x4 + Sync) {
        self.each_run(&|_, run| lanes::update(run, |_, values| kernel(values)));
    }

    /// Replaces every value by `kernel(value, the other grid's value)`.
    #[inline(always)]
    pub fn zip(&mut self, other: &Self, kernel: impl Fn(f32x4, f32x4) -> f32x4 + Sync) {
        self.zip_unless(other, |_| false, kernel);
    }

    /// Lowers every value, of which none is negative, to at most `limit(the other grid's value)`.
    #[inline(always)]
    pub fn narrow(&mut self, other: &Self, limit: impl Fn(f32x4) -> f32x4 + Sync) {
        let is_zero = |[a, b, c, d]: [f32x4; 4]| ((a | b) | (c | d)).simd_eq(f32x4::ZERO).all();
        self.zip_unless(other, is_zero, move |own, other| lanes::min(own, limit(other)));
    }

    /// Passes over the runs of four groups that `is_settled` finds the kernel would not change.
    #[inline(always)]
    fn zip_unless(
        &mut self,
        other: &Self,
        is_settled: impl Fn([f32x4; 4]) -> bool + Sync,
        kernel: impl Fn(f32x4, f32x4) -> f32x4 + Sync,
    ) {
        self.each_run(&|first, run| {
            // V8 makes a kernel's constants afresh at each turn of a loop, so a turn takes four groups.
            let (others, their_tail) = other.values[first..][..run.len()].as_chunks::<{ 4 * LANES }>();
            let (blocks, tail) = run.as_chunks_mut::<{ 4 * LANES }>();
            for (block, others) in blocks.iter_mut().zip(others) {
                let own: [f32x4; 4] = bytemuck::cast(*block);
                if !is_settled(own) {
                    let group = |index: usize| kernel(own[index], lanes::load(others, LANES * index));
                    *block = bytemuck::cast([group(0), group(1), group(2), group(3)]);
                }
            }
            lanes::update(tail, |at, values| kernel(values, lanes::load(their_tail, at)));
        });
    }

    /// Replaces every value by `kernel(first column, row, value)`.
    #[inline(always)]
    pub fn update(&mut self, kernel: impl Fn(usize, usize, f32x4) -> f32x4 + Sync) {
        self.each_row_of(self.whole(), &|row, line| lanes::update(line, |column, values| kernel(column, row, values)));
    }

    pub fn add(&mut self, other: &Self) {
        self.zip(other, |own, other| own + other);
    }

    /// Replaces every value by the step from it to the other grid's.
    pub fn subtract_from(&mut self, other: &Self) {
        self.zip(other, |own, other| other - own);
    }

    pub fn scale(&mut self, factor: f32) {
        self.map(move |value| value * factor);
    }

    pub fn count(&self, is_counted: impl Fn(f32) -> bool) -> usize {
        self.rows().map(|row| row.iter().map(|&value| u32::from(is_counted(value))).sum::<u32>() as usize).sum()
    }

    /// The lowest and highest values, leaving out NaN.
    pub fn range(&self) -> [f32; 2] {
        self.range_in(self.whole())
    }

    pub fn range_in(&self, area: Rectangle) -> [f32; 2] {
        parallel::map_bands(area, |band| self.range_of(band))
            .into_iter()
            .fold([f32::INFINITY, f32::NEG_INFINITY], |all, [low, high]| [all[0].min(low), all[1].max(high)])
    }

    fn range_of(&self, area: Rectangle) -> [f32; 2] {
        let mut low = [splat(f32::INFINITY); 4];
        let mut high = [splat(f32::NEG_INFINITY); 4];
        for row in area.rows() {
            let (blocks, tail) = self.row(row)[area.columns()].as_chunks::<{ 4 * LANES }>();
            let mut include = |chain: usize, values| {
                low[chain] = lanes::min(low[chain], values);
                high[chain] = lanes::max(high[chain], values);
            };
            for block in blocks {
                (0..4).for_each(|chain| include(chain, lanes::load(block, chain * LANES)));
            }
            tail.iter().for_each(|&value| include(0, splat(value)));
        }
        // Adding zero settles the sign of a zero, which `min` and `max` leave to the platform.
        [
            low.iter().flat_map(|lanes| lanes.to_array()).fold(f32::INFINITY, f32::min) + 0.0,
            high.iter().flat_map(|lanes| lanes.to_array()).fold(f32::NEG_INFINITY, f32::max) + 0.0,
        ]
    }

    /// The least rectangle outside which it equals another grid. All of it, if that has another size.
    pub fn differences(&self, other: &Self) -> Rectangle {
        if self.whole() != other.whole() {
            return self.whole();
        }
        let of_row = |(row, (own, other)): (usize, (&[f32], &[f32]))| {
            let first = own.iter().zip(other).position(|(own, other)| own != other)?;
            let last = own.iter().zip(other).rposition(|(own, other)| own != other)?;
            Some(Rectangle { column: first, row, width: last + 1 - first, height: 1 })
        };
        self.rows().zip(other.rows()).enumerate().filter_map(of_row).fold(Rectangle::EMPTY, Rectangle::union)
    }

    /// The one value of a grid that holds no other.
    pub fn level(&self) -> Option<f32> {
        let is_all = |first: f32| {
            let (groups, tail) = self.values.as_chunks::<LANES>();
            groups.iter().all(|&group| f32x4::from_array(group).simd_eq(splat(first)).all())
                && tail.iter().all(|&value| value == first)
        };
        self.values.first().copied().filter(|&first| is_all(first))
    }

    /// Bilinear, at positions in samples; borders are extended.
    #[inline(always)]
    pub fn linear(&self, x: f32x4, y: f32x4) -> f32x4 {
        let split = |position: f32x4, samples: usize| {
            let position = lanes::clamp(position, 0.0, (samples - 1) as f32);
            let first = lanes::min(position.floor(), splat((samples - 2) as f32));
            (lanes::whole(first), position - first)
        };
        let (column, across) = split(x, self.width);
        let (row, down) = split(y, self.height);
        let cells = row * wide::i32x4::splat(self.width as i32) + column;
        let [a, b, c, d] = corners(&self.values, self.width, cells.to_array());
        lerp(lerp(a, b, across), lerp(c, d, across), down)
    }

    /// The nearest values to positions in samples; borders are extended.
    #[inline(always)]
    pub fn nearest(&self, x: f32x4, y: f32x4) -> f32x4 {
        let index = |position: f32x4, samples: usize| lanes::whole(lanes::clamp(position, 0.0, (samples - 1) as f32));
        let cells = index(y, self.height) * wide::i32x4::splat(self.width as i32) + index(x, self.width);
        f32x4::from_array(cells.to_array().map(|cell| self.values[cell as usize]))
    }

    /// Catmull-Rom, at positions in samples; borders are extended.
    #[inline(always)]
    pub fn cubic(&self, x: f32x4, y: f32x4) -> f32x4 {
        let x = lanes::clamp(x, 0.0, (self.width - 1) as f32);
        let y = lanes::clamp(y, 0.0, (self.height - 1) as f32);
        let columns = lanes::whole(x.floor()).to_array();
        let rows = lanes::whole(y.floor()).to_array();
        let across = catmull_rom(x - x.floor());
        let down = f32x4::transpose(catmull_rom(y - y.floor()));
        let mut lines = [f32x4::ZERO; LANES];
        for lane in 0..LANES {
            let [a, b, c, d] = self.sixteen(columns[lane] as usize, rows[lane] as usize);
            let weights = down[lane];
            // Summed as differences, so that level ground stays exactly level.
            lines[lane] = b
                + ((a - b) * weights.shuffle_consts::<0, 0, 0, 0>()
                    + (c - b) * weights.shuffle_consts::<2, 2, 2, 2>()
                    + (d - b) * weights.shuffle_consts::<3, 3, 3, 3>());
        }
        let [a, b, c, d] = f32x4::transpose(lines);
        b + ((a - b) * across[0] + (c - b) * across[2] + (d - b) * across[3])
    }

    /// [`Self::cubic`] as a call, for kernels that read many grids and would each hold several copies of it.
    #[inline(never)]
    pub fn cubic_call(&self, x: f32x4, y: f32x4) -> f32x4 {
        self.cubic(x, y)
    }

    /// The four rows of four around the cell whose north-west sample is given.
    #[inline(always)]
    fn sixteen(&self, column: usize, row: usize) -> [f32x4; 4] {
        let width = self.width;
        if column >= 1 && row >= 1 && column + 2 < width && row + 2 < self.height {
            let block = &self.values[(row - 1) * width + column - 1..][..3 * width + 4];
            let line = |at: usize| f32x4::from_array(block[at..at + 4].try_into().expect("four values"));
            return [line(0), line(width), line(2 * width), line(3 * width)];
        }
        let line = |row: usize| {
            let value = |column: usize| self.at(column.min(width - 1), row.min(self.height - 1));
            f32x4::from_array([value(column.saturating_sub(1)), value(column), value(column + 1), value(column + 2)])
        };
        [line(row.saturating_sub(1)), line(row), line(row + 1), line(row + 2)]
    }
}

/// The north-west, north-east, south-west and south-east values of four cells, in rows of `width`.
#[inline(always)]
pub fn corners(values: &[f32], width: usize, cells: [i32; LANES]) -> [f32x4; 4] {
    let square = |lane: usize| {
        let block = &values[cells[lane] as usize..][..width + 2];
        f32x4::from_array([block[0], block[1], block[width], block[width + 1]])
    };
    f32x4::transpose([square(0), square(1), square(2), square(3)])
}

/// The weights of four even samples, a share `t` of the way from the second to the third.
#[inline(always)]
pub fn catmull_rom<T>(t: T) -> [T; 4]
where
    T: Copy + From<f32> + std::ops::Add<Output = T> + std::ops::Mul<Output = T>,
{
    let cubic = |[a, b, c, d]: [f32; 4]| ((t * a.into() + b.into()) * t + c.into()) * t + d.into();
    [
        cubic([-0.5, 1.0, -0.5, 0.0]),
        cubic([1.5, -2.5, 0.0, 1.0]),
        cubic([-1.5, 2.0, 0.5, 0.0]),
        cubic([0.5, -0.5, 0.0, 0.0]),
    ]
}
