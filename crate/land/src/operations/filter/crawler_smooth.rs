//! `crawlerSmooth`: a 3×3 window that smooths in place as it goes.

use super::check_order;
use crate::field::lanes::LANES;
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

    fn cost(&self, frame: Frame) -> f64 {
        3.0 * self.passes as f64 * frame.whole().work()
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let low = self.min_height.unwrap_or(f32::MIN);
        let high = self.max_height.unwrap_or(f32::MAX);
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

/// The columns that each row of windows keeps behind the row above, which has finished there.
const LAG: usize = 8;
/// Groups of four rows of windows that go side by side, so that no step waits for the one before it.
const CHAINS: usize = 2;
/// The rows of windows in a band, and the rows of samples that they cover, in whole groups.
const WINDOWS: usize = 16;
const ROWS: usize = WINDOWS + LANES;

/// One sample from each row of a band, each `LAG` columns west of the one before.
type Slant = [f32; ROWS];

/// Each window needs the one before it, so lanes cannot run along a row. Each takes a row of windows instead, in a
/// band that is turned and slanted so that their samples lie side by side.
#[inline(always)]
fn crawl(heights: &mut Grid, write: impl Fn(f32x4, f32x4) -> f32x4) {
    let (width, height) = (heights.width, heights.height);
    if width < 3 {
        return;
    }
    let mut band = vec![[0.0; ROWS]; width.next_multiple_of(LANES) + ROWS * LAG];
    let mut spare = vec![0.0; 3 * width];
    for top in (0..height.saturating_sub(2)).step_by(WINDOWS) {
        let windows = (height - 2 - top).min(WINDOWS);
        let rows = &mut heights.values[top * width..][..(windows + 2) * width];
        exchange::<false>(rows, &mut spare, width, &mut band);
        for first in (0..windows).step_by(CHAINS * LANES) {
            sweep(&mut band, first, [width - 2, windows], &write);
        }
        exchange::<true>(rows, &mut spare, width, &mut band);
    }
}

/// Copies rows into the band, or with `BACK` out of it. The `spare` ones make up the last group of four.
fn exchange<const BACK: bool>(rows: &mut [f32], spare: &mut [f32], width: usize, band: &mut [Slant]) {
    const STAGGER: usize = LAG / LANES;
    for (group, rows) in rows.chunks_mut(LANES * width).enumerate() {
        assert!(group < ROWS / LANES);
        let mut lines = rows.chunks_mut(width).chain(spare.chunks_mut(width));
        let mut lines: [_; LANES] = std::array::from_fn(|_| lines.next().expect("spare rows"));
        let blocks = band[group * LANES * LAG..][..width.next_multiple_of(LANES) + 3 * LAG].as_chunks_mut().0;
        let turn = |block: &mut [Slant; LANES], fours: [&mut [f32; LANES]; LANES]| {
            let load = |at: usize| f32x4::from_array(if BACK { block[at].as_chunks().0[group] } else { *fours[at] });
            for (at, turned) in f32x4::transpose([load(0), load(1), load(2), load(3)]).into_iter().enumerate() {
                let target = if BACK { &mut *fours[at] } else { &mut block[at].as_chunks_mut().0[group] };
                *target = turned.to_array();
            }
        };
        // In these blocks all four rows have all four samples.
        let whole = 3 * STAGGER..(width / LANES).max(3 * STAGGER);
        let [a, b, c, d] = lines.each_mut().map(|line| line.as_chunks_mut::<LANES>().0.iter_mut());
        let fours = a.skip(3 * STAGGER).zip(b.skip(2 * STAGGER)).zip(c.skip(STAGGER).zip(d));
        blocks[whole.clone()].iter_mut().zip(fours).for_each(|(block, ((a, b), (c, d)))| turn(block, [a, b, c, d]));
        for index in (0..whole.start).chain(whole.end..blocks.len()) {
            for (lane, line) in lines.iter_mut().enumerate() {
                let samples = line.iter_mut().skip((index * LANES).wrapping_sub(lane * LAG));
                for (sample, slant) in samples.zip(&mut blocks[index]) {
                    let place = &mut slant[group * LANES + lane];
                    if BACK { *sample = *place } else { *place = *sample }
                }
            }
        }
    }
}

/// Takes the rows of windows from `first` on across the band, which has `across` × `down` windows.
#[inline(never)]
fn sweep(band: &mut [Slant], first: usize, [across, down]: [usize; 2], write: impl Fn(f32x4, f32x4) -> f32x4) {
    /// The slants that one step reads or writes.
    const SPAN: usize = 2 * LAG + 3;
    const SPREAD: usize = (CHAINS * LANES - 1) * LAG;
    // This shows the compiler that every load and store is whole.
    let first = first.min(WINDOWS - CHAINS * LANES);
    let band = &mut band[first * LAG..];
    let column = |slants: &[Slant], chain: usize, at: usize| {
        let load = |row: usize| lanes::load(&slants[at + row * LAG], first + chain * LANES + row);
        [load(0), load(1), load(2)]
    };
    // Hidden from the compiler, as V8 would build each constant again at every use.
    let [half, quarter, eight, tenth] = std::hint::black_box([0.5, 0.25, 8.0, 0.1].map(splat));
    let advance = std::convert::identity(
        #[inline(always)]
        |slants: &mut [Slant], step: usize, chain: usize, held: &mut [[f32x4; 3]; 2], is_inside: bool| {
            let [mut west, mut middle] = *held;
            let mut east = column(slants, chain, 2);
            let start = step as i32 as f32 - lanes::counting(chain * LANES) * LAG as f32;
            let exists = lanes::counting(first + chain * LANES).simd_lt(down as f32);
            let active = exists & start.simd_ge(0.0) & start.simd_lt(across as f32);
            let keep = |old, new| if is_inside { write(old, new) } else { active.select(write(old, new), old) };
            let side = |own: f32x4, a: f32x4, b: f32x4| keep(own, own * half + (a + b) * quarter);
            middle[0] = side(middle[0], west[0], east[0]);
            middle[2] = side(middle[2], west[2], east[2]);
            west[1] = side(west[1], west[0], west[2]);
            east[1] = side(east[1], east[0], east[2]);
            let others = ((west[0] + west[2]) + (east[0] + east[2])) + ((middle[0] + middle[2]) + (west[1] + east[1]));
            middle[1] = keep(middle[1], middle[1] + (others - eight * middle[1]) * tenth);
            (0..3).for_each(|row| lanes::store(&mut slants[row * LAG], first + chain * LANES + row, west[row]));
            *held = [middle, east];
        },
    );
    let mut held: [_; CHAINS] = std::array::from_fn(|chain| [column(band, chain, 0), column(band, chain, 1)]);
    // Between these steps every lane has a window.
    let is_full = first + CHAINS * LANES <= down;
    let inside = if is_full { SPREAD..across.max(SPREAD) } else { SPREAD..SPREAD };
    let mut run = std::convert::identity(
        #[inline(always)]
        |steps: std::ops::Range<usize>, is_inside: bool| {
            for step in steps {
                let slants = &mut band[step..][..SPAN];
                let [north, south] = &mut held;
                advance(slants, step, 0, north, is_inside);
                advance(slants, step, 1, south, is_inside);
            }
        },
    );
    run(0..inside.start, false);
    run(inside.clone(), true);
    run(inside.end..across + 2 + SPREAD, false);
}
