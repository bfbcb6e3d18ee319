//! `roughenSmooth`: to the mean of the neighbors, or as far away from it.

use std::ops::Range;

use crate::analysis::neighbors::square;
use crate::field::HEIGHT_LIMIT;
use crate::field::lanes::LANES;
use crate::field::{Rows, parallel, window};
use crate::operations::prelude::*;

parameters! {
    /// Replaces each sample by the mean of its neighbors, or sharpens by moving it as far the other way.
    pub struct RoughenSmooth {
        /// Sharpens instead of smoothing.
        roughen: bool = Parameter::flag(false),
        /// A cross, a 3×3 square or a 5×5 square.
        neighbors: u8 = Parameter::one_of(vec![4.into(), 8.into(), 24.into()], 8.into()),
    }
}

impl Operation for RoughenSmooth {
    const CATEGORY: Category = Category::Filter;
    const COUNTS_CELLS: bool = true;

    fn reach(&self, frame: Frame) -> Reach {
        Reach::Distance(frame.cell_size * if self.neighbors == 24 { 2.0 } else { 1.0 })
    }

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        let roughen = self.roughen;
        let rule = move |height: f32x4, mean: f32x4| match roughen {
            true => lanes::clamp(2.0 * height - mean, -HEIGHT_LIMIT, HEIGHT_LIMIT),
            false => mean,
        };
        let heights = &mut terrain.heights;
        match self.neighbors {
            4 => with_borders(heights, 1, false, rule, |heights| {
                window::update(heights, |_, _, [[_, b, _], [d, e, f], [_, h, _]]| rule(e, ((b + h) + (d + f)) * 0.25));
            }),
            8 => toward_neighbors(heights, rule),
            _ => with_borders(heights, 2, true, rule, |heights| {
                window::update::<5>(
                    heights,
                    #[inline(always)]
                    |_, _, [a, b, c, d, e]| {
                        let line =
                            |[a, b, middle, d, e]: [f32x4; 5]| (((a + b) + (d + e)) - 4.0 * c[2]) + (middle - c[2]);
                        rule(c[2], c[2] + ((line(a) + line(b)) + (line(d) + line(e)) + line(c)) * (1.0 / 24.0))
                    },
                );
            }),
        }
        Ok(())
    }
}

/// Runs `inner`, which need only be right where every neighbor exists. Within `reach` of a border, the mean is
/// over the neighbors that do.
fn with_borders(
    heights: &mut Grid,
    reach: usize,
    has_diagonals: bool,
    rule: impl Fn(f32x4, f32x4) -> f32x4 + Sync,
    inner: impl FnOnce(&mut Grid),
) {
    let band_height = parallel::band_height(heights.width, heights.height);
    let bands = (0..heights.height).step_by(band_height).map(|first| first..heights.height.min(first + band_height));
    let borders = parallel::map(bands, |rows| border_means(heights, rows, reach, has_diagonals));
    inner(heights);
    let length = band_height * heights.width;
    parallel::each(heights.values.chunks_mut(length).zip(borders), |(band, borders)| {
        for (cell, height, mean) in borders {
            band[cell] = rule(splat(height), splat(mean)).to_array()[0];
        }
    });
}

/// The index within `rows`, the height and the neighbors' mean of each sample there within `reach` of a border.
fn border_means(heights: &Grid, rows: Range<usize>, reach: usize, has_diagonals: bool) -> Vec<(usize, f32, f32)> {
    let width = heights.width;
    let height = heights.height;
    let mut borders = Vec::new();
    for (index, row) in rows.enumerate() {
        let is_inner = row >= reach && row + reach < height && width > 2 * reach;
        let (west, east) = if is_inner { (reach, width - reach) } else { (width, width) };
        for column in (0..west).chain(east..width) {
            let around = square(heights, column, row, reach);
            let mut sum = 0.0;
            let mut count = 0.0;
            for down in around.rows() {
                for across in around.columns() {
                    if (across, down) != (column, row) && (has_diagonals || across == column || down == row) {
                        sum += f64::from(heights.at(across, down));
                        count += 1.0;
                    }
                }
            }
            borders.push((index * width + column, heights.at(column, row), (sum / count) as f32));
        }
    }
    borders
}

/// Replaces each sample by `rule(sample, mean of its existing eight neighbors)`.
pub fn toward_neighbors(heights: &mut Grid, rule: impl Fn(f32x4, f32x4) -> f32x4 + Copy + Sync) {
    with_borders(heights, 1, true, rule, |heights| {
        let (width, height) = (heights.width, heights.height);
        if width.min(height) < 3 {
            return;
        }
        heights.each_band(1, &|band| {
            let rows = band.rows.start.max(1)..band.rows.end.min(height - 1);
            let north = band.nearest_row(rows.start - 1);
            let first = band.nearest_row(rows.start);
            let beside = |row: &[f32], at: usize| lanes::load(row, at) + lanes::load(row, at + 2);
            let start = |at| [lanes::load(north, at + 1), beside(north, at), beside(first, at)];
            let mut carried: Vec<_> = (0..width - 2).step_by(LANES).map(start).collect();
            for row in rows {
                let (line, south) = band.row_and_next(row);
                advance(&mut line[1..width - 1], south, &mut carried, rule);
            }
        });
    });
}

/// Does one row. For each group of columns, `carried` holds the old row above, and the sums of the samples to either
/// side in that row and in this one. So no row is copied, and each is read from memory once.
#[inline(never)]
fn advance(line: &mut [f32], south: &[f32], carried: &mut [[f32x4; 3]], rule: impl Fn(f32x4, f32x4) -> f32x4) {
    let step = |carried: &mut [f32x4; 3], middle: f32x4, [left, below, right]: [f32x4; 3]| {
        let [above, beside_above, beside] = *carried;
        *carried = [middle, beside, left + right];
        rule(middle, ((beside_above + carried[2]) + ((above + below) + beside)) * 0.125)
    };
    let (groups, tail) = line.as_chunks_mut::<LANES>();
    let shifted = |by: usize| south[by..].as_chunks::<LANES>().0.iter().map(|four| f32x4::from_array(*four));
    for ((group, carried), ((left, below), right)) in
        groups.iter_mut().zip(&mut *carried).zip(shifted(0).zip(shifted(1)).zip(shifted(2)))
    {
        *group = step(carried, f32x4::from_array(*group), [left, below, right]).to_array();
    }
    let done = groups.len();
    lanes::update(tail, |_, middle| {
        step(&mut carried[done], middle, [0, 1, 2].map(|by| lanes::load(south, done * LANES + by)))
    });
}
