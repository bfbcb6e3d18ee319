//! `seamless`: any map made to tile.
//!
//! Fading into a mirror image of the opposite border would leave a crease. So the broad shapes of opposite borders
//! bend to meet, and the fine detail across the seam is borrowed, in one piece, from the middle of the map.

use crate::field::gaussian::blurred;
use crate::operations::prelude::*;

parameters! {
    /// Makes the map tile, with no crease at the seams. The middle of the map stays as it is.
    pub struct Seamless {
        /// How far in the change reaches, up to a quarter of each side. Wider hides it better.
        width: f64 = Parameter::length(Extent(0.2), 0.25),
    }
}

impl Operation for Seamless {
    const CATEGORY: Category = Category::Filter;

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        let Frame { width, height, cell_size } = terrain.frame();
        let bands = [width, height].map(|samples| (self.width / cell_size).min((samples - 1) as f64 / 4.0));
        let mut broad = blurred(&terrain.heights, bands[0].min(bands[1]) / 4.0)?;
        let heights = &mut terrain.heights.values;
        let [across, down] = bands.map(fade);
        for row in 0..height {
            join(heights, &mut broad.values, 1, |index| row * width + index, width - 1, &across);
        }
        // All columns at once, so that memory is read along its rows.
        join(heights, &mut broad.values, width, |index| index * width, height - 1, &down);
        Ok(())
    }
}

/// From 1 at a border to 0 at `cells` from it.
fn fade(cells: f64) -> Vec<f32> {
    let mut shares = vec![0.0; cells.ceil() as usize];
    lanes::update(&mut shares, |at, _| lanes::ease(1.0 - lanes::counting(at) / cells as f32));
    shares
}

/// Joins the ends of `count` lines that lie side by side. The first one's samples, 0 to `last`, lie at `cell(index)`.
#[inline(always)]
fn join(
    heights: &mut [f32],
    broad: &mut [f32],
    count: usize,
    cell: impl Fn(usize) -> usize,
    last: usize,
    fades: &[f32],
) {
    let ends: Vec<_> = (0..count).map(|line| [broad[cell(0) + line], broad[cell(last) + line]]).collect();
    // From the inside out, so that the middle is read before a short line's ends overwrite it.
    for (step, &fade) in fades.iter().enumerate().rev() {
        for (line, ends) in ends.iter().enumerate() {
            let cell = |index: usize| cell(index) + line;
            let cells = [cell(step), cell(last - step)];
            let middles = [cell(last / 2 + step), cell(last / 2 - step)];
            let detail = |cell: usize| heights[cell] - broad[cell];
            let joined = [0, 1].map(|side| {
                // The opposite side goes on past its border at the slope that it had there.
                let onward = ends[1 - side] + (ends[1 - side] - broad[cells[1 - side]]);
                let shape = broad[cells[side]] * (1.0 - 0.5 * fade) + onward * (0.5 * fade);
                (shape, shape + (detail(cells[side]) * (1.0 - fade) + detail(middles[side]) * fade))
            });
            for (cell, (shape, height)) in cells.into_iter().zip(joined) {
                broad[cell] = shape;
                heights[cell] = height;
            }
        }
    }
}
