//! The round kernel through which a drop takes ground, centered on the drop to an eighth of a cell.

use super::rain::HeightBand;
use crate::field::lanes::LANES;
use crate::operations::prelude::*;

/// The places along each side of a cell that have weights of their own.
const PLACES: usize = 8;

pub struct Kernel {
    /// The samples that it reaches west and north of the drop's cell.
    reach: usize,
    rows: usize,
    groups: usize,
    /// For each place within a cell, weights that sum to 1.
    weights: Vec<f32x4>,
}

impl Kernel {
    /// `radius` is in cells.
    pub fn new(radius: f32) -> Self {
        let radius = radius.max(1.0);
        let reach = radius.ceil() as usize - 1;
        let rows = 2 * radius.ceil() as usize;
        let groups = rows.div_ceil(LANES);
        let mut weights = Vec::new();
        for place in 0..PLACES * PLACES {
            let [x, y] =
                [place % PLACES, place / PLACES].map(|eighths| reach as f32 + (eighths as f32 + 0.5) / PLACES as f32);
            let cone = |index: usize| {
                let east = lanes::counting(index % groups * LANES) - x;
                let south = (index / groups) as f32 - y;
                lanes::max(radius - (east * east + south * south).sqrt(), f32x4::ZERO)
            };
            let total: f32 = (0..rows * groups).flat_map(|index| cone(index).to_array()).sum();
            weights.extend((0..rows * groups).map(|index| cone(index) / total));
        }
        Self { reach, rows, groups, weights }
    }

    /// The rows that it covers.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Which set of weights serves a drop at these fractions of its cell.
    #[inline(always)]
    pub fn place(across: f32x4, down: f32x4) -> [i32; LANES] {
        let eighths = |fraction: f32x4| lanes::min((fraction * PLACES as f32).floor(), splat(PLACES as f32 - 1.0));
        lanes::whole(eighths(down) * PLACES as f32 + eighths(across)).to_array()
    }

    /// Adds `amount` of ground, or as much as lands on the map where the mask allows. Gives what was added.
    #[inline(always)]
    pub fn add(&self, band: &mut HeightBand, [column, row, place]: [usize; 3], amount: f32) -> f32 {
        // Known sizes let the default radius's loops be unrolled.
        match (self.rows, self.groups) {
            (6, 2) => self.add_sized(band, [column, row, place], amount, [6, 2]),
            (rows, groups) => self.add_sized(band, [column, row, place], amount, [rows, groups]),
        }
    }

    #[inline(always)]
    fn add_sized(
        &self,
        band: &mut HeightBand,
        [column, row, place]: [usize; 3],
        amount: f32,
        [rows, groups]: [usize; 2],
    ) -> f32 {
        let weights = &self.weights[place * rows * groups..][..rows * groups];
        let width = band.stride;
        let left = column.wrapping_sub(self.reach);
        let top = row.wrapping_sub(self.reach);
        let is_inside =
            column.min(row) >= self.reach && left + groups * LANES <= band.width && top + rows <= band.height;
        if !is_inside || band.mask.is_some() {
            return add_clipped(band, [left, top], weights.chunks_exact(groups), amount);
        }
        let values = &mut *band.values;
        let first = top * width + left;
        let amounts = splat(amount);
        for line in 0..rows {
            let start = first + line * width;
            let samples = values[start..start + groups * LANES].as_chunks_mut::<LANES>().0;
            for group in 0..groups {
                samples[group] =
                    (f32x4::from_array(samples[group]) + weights[line * groups + group] * amounts).to_array();
            }
        }
        amount
    }
}

#[inline(never)]
fn add_clipped<'a>(
    band: &mut HeightBand,
    [left, top]: [usize; 2],
    weights: impl Iterator<Item = &'a [f32x4]>,
    amount: f32,
) -> f32 {
    let mut added = 0.0;
    for (line, weights) in weights.enumerate() {
        for (index, weight) in bytemuck::cast_slice::<_, f32>(weights).iter().enumerate() {
            let (column, row) = (left.wrapping_add(index), top.wrapping_add(line));
            if column < band.width && row < band.height {
                let part = amount * weight * band.mask.map_or(1.0, |mask| mask[row * band.width + column]);
                band.values[row * band.stride + column] += part;
                added += part;
            }
        }
    }
    added
}
