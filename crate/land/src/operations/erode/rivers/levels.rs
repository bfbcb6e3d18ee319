//! The resolutions that `rivers` works at, and how hard it works at each.
//!
//! The two coarsest decide the main valleys. More steps, grip or reach there would deepen them, but would also
//! let an edit rearrange valleys far away. The erosion tests hold that balance.

use crate::field::Frame;

/// The coarsest level's cells across one valley.
const VALLEY_CELLS: f64 = 4.0;
/// The level that holds the valley floors. Finer ones add only gullies.
const FLOOR_DEPTH: usize = 3;
/// The coarsest level's cells along the longer side.
const FEWEST_CELLS: f64 = 8.0;
const MOST_CELLS: f64 = 256.0;
/// A trunk river drains this many times the largest area that carves differently.
const TRUNK_AREAS: f32 = 10.0;

#[derive(Clone, Copy)]
pub struct Level {
    pub depth: usize,
    pub frame: Frame,
    pub steps: usize,
    /// The share of each step's change that is kept.
    pub rate: f32,
    /// The seeded bumps that decide where valleys go, against the rise over one cell. Without them near-ties would.
    pub bumps: f32,
    /// The slope that a crest tends to, against the slope already there.
    pub steepening: f32,
    /// How firmly a cell follows the one below it: a factor, and a power of the drained area.
    pub grip: [f32; 2],
    /// In cells, the blur of the slope that scales everything, and of the pull back toward the outline.
    pub slope_sigma: f64,
    pub outline_sigma: f64,
    /// The passes of crest rounding after each step, at full softness.
    pub rounding: f32,
    pub holds_floors: bool,
}

/// From the coarsest to the map's own, each with twice the cells of the last, or at the end nearly so. They stop
/// early where their valleys would be narrower than `smallest_valley`.
pub fn plan(own: Frame, valley_size: f64, smallest_valley: f64) -> Vec<Level> {
    let first = (VALLEY_CELLS * own.extent() / valley_size).round().clamp(FEWEST_CELLS, MOST_CELLS) as usize;
    let doublings = std::iter::successors(Some(first), |cells| Some(2 * cells));
    let coarser = doublings.take_while(|cells| 5 * cells < 4 * own.size());
    let mut frames: Vec<_> = coarser.map(|cells| own.with_size(cells + 1)).chain([own]).collect();
    let wide_enough = frames.iter().filter(|frame| VALLEY_CELLS * frame.cell_size >= smallest_valley).count();
    frames.truncate(wide_enough.max(1));
    let level = |(depth, &frame): (usize, &Frame)| {
        // Each list runs from the coarsest level, and its last value serves all finer ones.
        let at = |values: &[f32]| values[depth.min(values.len() - 1)];
        Level {
            depth,
            frame,
            steps: at(&[3.0, 5.0, 7.0, 4.0, 2.0, 1.0]) as usize,
            rate: at(&[0.5, 0.65, 0.65, 0.7, 0.85]),
            bumps: at(&[1.4, 0.6, 0.6, 0.6, 0.25]),
            steepening: at(&[4.0, 2.0]),
            grip: [at(&[1.1, 1.15, 1.4, 1.5]), at(&[0.06, 0.08, 0.13, 0.15])],
            slope_sigma: at(&[2.0, 1.5]).into(),
            outline_sigma: at(&[1.5, 3.0]).into(),
            rounding: at(&[0.0, 0.3, 1.2, 3.0, 6.0, 4.0]),
            holds_floors: depth == FLOOR_DEPTH.min(frames.len() - 1),
        }
    };
    frames.iter().enumerate().map(level).collect()
}

impl Level {
    /// Its rough share of the time.
    pub fn cost(self) -> f32 {
        (self.steps + 1) as f32 * (self.frame.width * self.frame.height) as f32
    }

    pub fn adds_only_gullies(self) -> bool {
        self.depth > FLOOR_DEPTH
    }

    /// In cells. Rivers of this size level off, but not at the levels where that would carry an edit downstream.
    pub fn trunk_area(self) -> f32 {
        if self.depth < 2 { f32::MAX } else { TRUNK_AREAS * self.largest_area() }
    }

    /// In cells. Larger rivers carve no differently, so what joins them far upstream does not matter.
    pub fn largest_area(self) -> f32 {
        let side = 0.5 * VALLEY_CELLS as f32 * (1 << self.depth) as f32;
        side * side
    }
}
