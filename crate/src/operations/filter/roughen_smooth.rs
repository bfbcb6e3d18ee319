//! `roughenSmooth`: to the mean of the neighbors, or as far away from it.

use crate::field::HEIGHT_LIMIT;
use crate::field::window::{Sweep, Window};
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

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        let roughen = self.roughen;
        let rule = |height: f32x4, mean: f32x4| match roughen {
            true => lanes::clamp(2.0 * height - mean, -HEIGHT_LIMIT, HEIGHT_LIMIT),
            false => mean,
        };
        match self.neighbors {
            4 => sweep::<3>(&mut terrain.heights, false, rule, |[[_, b, _], [d, _, f], [_, h, _]]| {
                ((b + h) + (d + f)) * 0.25
            }),
            8 => toward_neighbors(&mut terrain.heights, rule),
            _ => sweep::<5>(&mut terrain.heights, true, rule, |window| {
                let middle = window[2][2];
                let line = |[a, b, c, d, e]: [f32x4; 5]| (((a + b) + (d + e)) - 4.0 * middle) + (c - middle);
                middle
                    + ((line(window[0]) + line(window[1])) + (line(window[3]) + line(window[4])) + line(window[2]))
                        * (1.0 / 24.0)
            }),
        }
        Ok(())
    }
}

/// Replaces each sample by `rule(sample, mean of its existing eight neighbors)`.
#[inline(always)]
pub fn toward_neighbors(heights: &mut Grid, rule: impl Fn(f32x4, f32x4) -> f32x4) {
    sweep::<3>(heights, true, rule, |[[a, b, c], [d, _, f], [g, h, i]]| {
        (((a + b) + (c + d)) + ((f + g) + (h + i))) * 0.125
    });
}

// Inside its caller's state machine, the loop would run short of registers.
#[inline(never)]
fn sweep<const SIDE: usize>(
    heights: &mut Grid,
    has_diagonals: bool,
    rule: impl Fn(f32x4, f32x4) -> f32x4,
    mean: impl Fn(Window<SIDE>) -> f32x4,
) {
    let (reach, width, height) = (SIDE / 2, heights.width, heights.height);
    let mut sweep = Sweep::<SIDE>::new(heights, heights.whole());
    for row in 0..height {
        sweep.advance(heights);
        let line = heights.row_mut(row);
        sweep.apply(
            line,
            #[inline(always)]
            |_, window| rule(window[reach][reach], mean(window)),
        );
        // Near a border some neighbors do not exist, and the mean is over the rest.
        let is_inner = row >= reach && row + reach < height && width > 2 * reach;
        let (west, east) = if is_inner { (reach, width - reach) } else { (width, width) };
        for column in (0..west).chain(east..width) {
            let (mut sum, mut count) = (0.0, 0.0);
            for down in reach.saturating_sub(row)..SIDE.min(height + reach - row) {
                for across in reach.saturating_sub(column)..SIDE.min(width + reach - column) {
                    if (down, across) != (reach, reach) && (has_diagonals || down == reach || across == reach) {
                        (sum, count) = (sum + f64::from(sweep.old(down, column + across)), count + 1.0);
                    }
                }
            }
            line[column] = rule(splat(sweep.old(reach, column + reach)), splat((sum / count) as f32)).to_array()[0];
        }
    }
}
