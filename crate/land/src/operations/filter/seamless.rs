//! `seamless`: any map made to tile.
//!
//! Fading into a mirror image of the opposite border would leave a crease. So the broad shapes of opposite borders
//! bend to meet, and the fine detail across the seam is borrowed, in one piece, from the middle of the map.

use crate::field::gaussian::blurred;
use crate::field::lanes::LANES;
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
        for (heights, broad) in heights.chunks_exact_mut(width).zip(broad.values.chunks_exact_mut(width)) {
            join_row(heights, broad, &across);
        }
        // All columns at once, so that memory is read along its rows.
        let last = height - 1;
        let ends = [broad.row(0).to_vec(), broad.row(last).to_vec()];
        for (step, &fade) in down.iter().enumerate().rev() {
            for first in (0..width).step_by(LANES) {
                let ends = [lanes::load(&ends[0], first), lanes::load(&ends[1], first)];
                join(heights, &mut broad.values, Columns { first, width, step }, last, ends, splat(fade));
            }
        }
        Ok(())
    }
}

/// From 1 at a border to 0 at `cells` from it.
fn fade(cells: f64) -> Vec<f32> {
    let mut shares = vec![0.0; cells.ceil() as usize];
    lanes::update(&mut shares, |at, _| lanes::ease(1.0 - lanes::counting(at) / cells as f32));
    shares
}

/// Four samples, one in each lane, that lie some steps after or before a place along their lines.
trait Samples: Copy {
    fn load(self, values: &[f32], place: usize, is_after: bool) -> f32x4;
    fn store(self, values: &mut [f32], place: usize, is_after: bool, samples: f32x4);
}

/// Four steps along one row, from this one on.
#[derive(Clone, Copy)]
struct Steps(usize);

#[inline(always)]
fn reversed(samples: f32x4) -> f32x4 {
    samples.shuffle_consts::<3, 2, 1, 0>()
}

impl Samples for Steps {
    #[inline(always)]
    fn load(self, row: &[f32], place: usize, is_after: bool) -> f32x4 {
        if is_after { lanes::load(row, place + self.0) } else { reversed(lanes::load(row, place + 1 - self.0 - LANES)) }
    }

    #[inline(always)]
    fn store(self, row: &mut [f32], place: usize, is_after: bool, samples: f32x4) {
        if is_after {
            lanes::store(row, place + self.0, samples);
        } else {
            lanes::store(row, place + 1 - self.0 - LANES, reversed(samples));
        }
    }
}

/// One step along four columns.
#[derive(Clone, Copy)]
struct Columns {
    first: usize,
    width: usize,
    step: usize,
}

impl Columns {
    #[inline(always)]
    fn row_start(self, place: usize, is_after: bool) -> usize {
        self.width * if is_after { place + self.step } else { place - self.step }
    }
}

impl Samples for Columns {
    #[inline(always)]
    fn load(self, values: &[f32], place: usize, is_after: bool) -> f32x4 {
        lanes::load(&values[self.row_start(place, is_after)..][..self.width], self.first)
    }

    #[inline(always)]
    fn store(self, values: &mut [f32], place: usize, is_after: bool, samples: f32x4) {
        lanes::store(&mut values[self.row_start(place, is_after)..][..self.width], self.first, samples);
    }
}

#[inline(never)]
fn join_row(heights: &mut [f32], broad: &mut [f32], fades: &[f32]) {
    let last = heights.len() - 1;
    let ends = [splat(broad[0]), splat(broad[last])];
    let (groups, rest) = fades.as_chunks::<LANES>();
    // The steps left over go one at a time, with the row as a single column.
    for (step, &fade) in (groups.len() * LANES..fades.len()).zip(rest).rev() {
        join(heights, broad, Columns { first: 0, width: 1, step }, last, ends, splat(fade));
    }
    for (group, &fade) in groups.iter().enumerate().rev() {
        join(heights, broad, Steps(group * LANES), last, ends, fade.into());
    }
}

/// Bends both ends of lines that run from 0 to `last`, where the broad shapes were at `ends`.
/// Go from the inside out, so that the middle is read before a short line's ends overwrite it.
#[inline(always)]
fn join(heights: &mut [f32], broad: &mut [f32], at: impl Samples, last: usize, ends: [f32x4; 2], fade: f32x4) {
    let shapes = [at.load(broad, 0, true), at.load(broad, last, false)];
    let own = [at.load(heights, 0, true) - shapes[0], at.load(heights, last, false) - shapes[1]];
    let borrowed = [
        at.load(heights, last / 2, true) - at.load(broad, last / 2, true),
        at.load(heights, last / 2, false) - at.load(broad, last / 2, false),
    ];
    let joined = |side: usize| {
        // The opposite side goes on past its border at the slope that it had there.
        let onward = ends[1 - side] + (ends[1 - side] - shapes[1 - side]);
        let shape = shapes[side] * (1.0 - 0.5 * fade) + onward * (0.5 * fade);
        (shape, shape + (own[side] * (1.0 - fade) + borrowed[side] * fade))
    };
    let (shape, height) = joined(0);
    at.store(broad, 0, true, shape);
    at.store(heights, 0, true, height);
    let (shape, height) = joined(1);
    at.store(broad, last, false, shape);
    at.store(heights, last, false, height);
}
