//! Sharpens the crests that enlarging a grid has blunted, or rounds them as soil does.

use super::tile::Tile;
use crate::field::window::{self, Window};
use crate::operations::prelude::*;

/// A crest's flanks against the slope around it, which the crest itself has lowered.
const FLANK: f32 = 1.15;
/// In cells. A broader crest is round by nature.
const WIDEST: f32 = 2.0;
/// Gentler ground keeps its round crests: sharpening fades in between these rises for each metre.
const ROCKY: [f32; 2] = [0.16, 0.56];
/// How much hollows are sharpened.
const HOLLOWS: f32 = 0.15;
const ROUNDING_PASSES: usize = 4;
/// Above this a pass would overshoot.
const ROUNDING: f32 = 0.25;

/// Carries each crest's two flanks on until they meet.
pub fn sharpen(Tile { heights, slope, wanted, .. }: &mut Tile, cell_size: f32, amount: f32) {
    window::update(heights, |column, row, window| {
        let Fold { rise, along_squared, bend, straightness, is_crest } = Fold::of(window);
        let slope = slope.lanes(column, row);
        let usual = slope * (cell_size * FLANK);
        let flank = lanes::max(usual * usual - along_squared, f32x4::ZERO).sqrt();
        // A parabola lies this far beneath its tangent at the flank.
        let lacking = lanes::max(lanes::min(flank, bend * WIDEST) - rise, f32x4::ZERO);
        let gap = lacking * lacking / (2.0 * bend);
        let rocky = lanes::ease((slope - ROCKY[0]) * (1.0 / (ROCKY[1] - ROCKY[0])));
        let share = is_crest.select(rocky * amount, splat(-HOLLOWS)) * wanted.lanes(column, row);
        window[1][1] + gap * straightness * share
    });
}

/// Lowers the crests, and leaves the hollows sharp.
pub fn round(heights: &mut Grid, amount: f32) {
    for _ in 0..ROUNDING_PASSES {
        window::update(heights, |_, _, [[a, b, c], [d, e, f], [g, h, i]]| {
            let sides = ((b - e) + (h - e)) + ((d - e) + (f - e));
            let corners = ((a - e) + (c - e)) + ((g - e) + (i - e));
            let hollow = sides * (2.0 / 3.0) + corners * (1.0 / 6.0);
            e + lanes::min(hollow, f32x4::ZERO) * (ROUNDING * amount)
        });
    }
}

/// The ground in the direction that it bends most, with lengths in cells.
struct Fold {
    rise: f32x4,
    /// The square of the rise at right angles to that.
    along_squared: f32x4,
    bend: f32x4,
    /// 1 for a ridge or a valley, and 0 for a dome or a saddle.
    straightness: f32x4,
    is_crest: f32x4,
}

impl Fold {
    /// From the Hessian's eigenvectors. These weights favor no direction.
    #[inline(always)]
    fn of([[a, b, c], [d, e, f], [g, h, i]]: Window<3>) -> Self {
        let east = ((c - a) + (i - g) + 4.0 * (f - d)) * (1.0 / 12.0);
        let south = ((g - a) + (i - c) + 4.0 * (h - b)) * (1.0 / 12.0);
        let across = ((a - b) + (c - b) + (g - h) + (i - h) + 10.0 * ((d - e) + (f - e))) * (1.0 / 12.0);
        let down = ((a - d) + (g - d) + (c - f) + (i - f) + 10.0 * ((b - e) + (h - e))) * (1.0 / 12.0);
        let twist = ((a - c) + (i - g)) * 0.25;
        let mean = (across + down) * 0.5;
        let half = (across - down) * 0.5;
        let spread = (half * half + twist * twist).sqrt() + 1e-12;
        let is_crest = mean.simd_lt(0.0);
        let lean = (half / spread) * (east * east - south * south) + 2.0 * (twist / spread) * east * south;
        let squared = east * east + south * south;
        let rise_squared = lanes::max(squared + is_crest.select(-lean, lean), f32x4::ZERO) * 0.5;
        let bend = mean.abs() + spread;
        let straightness = lanes::saturate(2.0 * spread / bend) * lanes::saturate(2.0 * mean.abs() / spread);
        Self { rise: rise_squared.sqrt(), along_squared: squared - rise_squared, bend, straightness, is_crest }
    }
}
