//! `crawlerSmooth`: a 3×3 window that smooths in place as it goes.

use super::check_order;
use crate::operations::prelude::*;

parameters! {
    /// Smooths with a 3×3 window that crawls over the map, and can spare ground outside a range of heights.
    pub struct CrawlerSmooth {
        /// More passes smooth more.
        passes: usize = Parameter::count(1, 0, 100).slider(1.0, 10.0),
        /// Ground below this is left alone.
        min_height: Option<f32> = Parameter::height(Fixed(0.0)).automatic("no lower end"),
        /// Ground above this is left alone.
        max_height: Option<f32> = Parameter::height(Fixed(0.0)).automatic("no upper end"),
    }
}

impl Operation for CrawlerSmooth {
    const CATEGORY: Category = Category::Filter;
    const COUNTS_CELLS: bool = true;

    fn check(&self, _: Frame) -> Result<()> {
        check_order(["minHeight", "maxHeight"], self.min_height, self.max_height)
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let (low, high) = (self.min_height.unwrap_or(f32::MIN), self.max_height.unwrap_or(f32::MAX));
        for pass in 0..self.passes {
            match (self.min_height, self.max_height) {
                (None, None) => crawl(&mut terrain.heights, |_, new| new),
                _ => crawl(&mut terrain.heights, |old, new| (old.simd_ge(low) & old.simd_le(high)).select(new, old)),
            }
            context.progress.reach(pass + 1, self.passes).await;
        }
        Ok(())
    }
}

/// Each window needs the one before it, so lanes cannot run along a row. They take four rows of windows
/// instead, each `LAG` columns behind the row above, where that row has finished.
#[inline(always)]
fn crawl(heights: &mut Grid, write: impl Fn(f32x4, f32x4) -> f32x4) {
    const LAG: usize = 4;
    let (width, height) = (heights.width, heights.height);
    if width < 3 {
        return;
    }
    // Six rows, padded so that lanes which have not started or have ended read and write only padding.
    let (margin, stride) = (3 * LAG, width + 6 * LAG + 2);
    let mut band = vec![0.0; 6 * stride];
    for top in (0..height.saturating_sub(2)).step_by(4) {
        let rows = (height - top).min(6);
        (0..rows).for_each(|row| band[row * stride + margin..][..width].copy_from_slice(heights.row(top + row)));
        let place = |lane: usize, row: usize, step: usize| (lane + row) * stride + margin + step - lane * LAG;
        let column = |band: &[f32], step: usize| {
            [0, 1, 2].map(|row| f32x4::from_array([0, 1, 2, 3].map(|lane| band[place(lane, row, step)])))
        };
        let (mut west, mut middle) = (column(&band, 0), column(&band, 1));
        let (lags, exists) = (lanes::counting(0) * LAG as f32, lanes::counting(2).simd_lt(rows as f32));
        for step in 0..width + margin {
            let mut east = column(&band, step + 2);
            let start = step as i32 as f32 - lags;
            let active = exists & start.simd_ge(0.0) & start.simd_le((width - 3) as f32);
            let side = |own: f32x4, a: f32x4, b: f32x4| active.select(write(own, own * 0.5 + (a + b) * 0.25), own);
            (middle[0], middle[2]) = (side(middle[0], west[0], east[0]), side(middle[2], west[2], east[2]));
            (west[1], east[1]) = (side(west[1], west[0], west[2]), side(east[1], east[0], east[2]));
            let others = ((west[0] + west[2]) + (east[0] + east[2])) + ((middle[0] + middle[2]) + (west[1] + east[1]));
            middle[1] = active.select(write(middle[1], middle[1] + (others - 8.0 * middle[1]) * 0.1), middle[1]);
            for (row, values) in west.iter().enumerate() {
                values
                    .to_array()
                    .into_iter()
                    .enumerate()
                    .for_each(|(lane, value)| band[place(lane, row, step)] = value);
            }
            (west, middle) = (middle, east);
        }
        (0..rows).for_each(|row| heights.row_mut(top + row).copy_from_slice(&band[row * stride + margin..][..width]));
    }
}
