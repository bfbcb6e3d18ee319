//! Covers the sketch with round patches of the example's slopes, and turns those back into heights.
//!
//! Patches lie on a hexagonal lattice, in three rounds. No two of a round touch, so a seam depends only on the
//! neighbors of earlier rounds, and an edit cannot ripple across the map.

use super::example::Example;
use super::rings::{Placement, Sheet};
use super::search::Search;
use super::{seam, sketch};
use crate::field::gaussian;
use crate::operations::prelude::*;
use crate::steps::Progress;

/// Lengths here are in the quilt's cells. These are between patches in a row, and between rows.
const SPACING: i64 = 20;
const ROW_SPACING: i64 = 17;
pub const RADIUS: f32 = 16.0;
/// The samples along each side of the square that holds a patch.
pub const SIDE: usize = 36;
pub const MIDDLE: usize = 17;
/// A patch is laid if its center is this near the map.
const OVERHANG: usize = 13;
/// The quilt reaches this far beyond the map.
pub const MARGIN: usize = OVERHANG + SIDE - MIDDLE;
/// The blur that leaves nothing that the cells cannot show.
pub const SMOOTHING: f64 = 0.7;
/// The further blur of the finished quilt, which keeps its cells from showing on a much finer map.
pub const FINISH: f64 = 0.6;
/// Beyond about these distances the sketch's heights win over the patches' slopes: as a rule, and for a sketch that
/// has its landforms already.
const LONG_LEASH: f32 = 9.0;
const SHORT_LEASH: f32 = 2.5;
/// For each cell of the leash. They leave a few hundredths of the error.
const RELAXATIONS: f32 = 7.0;
/// How far two patches' details differ along their seam.
const UNRELATED: f32 = 0.6;
const ROUNDS: usize = 3;

pub struct Patch {
    /// The quilt's column and row.
    pub center: [usize; 2],
    pub placement: Placement,
    gain: f32,
    /// Over its square: how much of it is laid, and in the finished quilt what its detail is multiplied by.
    pub weights: Sheet,
}

impl Patch {
    fn square(&self) -> Rectangle {
        Rectangle { column: self.center[0] - MIDDLE, row: self.center[1] - MIDDLE, width: SIDE, height: SIDE }
    }
}

pub struct Quilt {
    pub heights: Grid,
    pub patches: Vec<Patch>,
}

/// The center and the seed of each round's patches. `corner` is the quilt's, in cells from the patterns' origin.
fn lattice(sketch: &Grid, corner: [i64; 2], seed: u32) -> [Vec<([usize; 2], u32)>; ROUNDS] {
    let mut rounds = [const { Vec::new() }; ROUNDS];
    let inset = MARGIN - OVERHANG;
    for row in inset..sketch.height - inset {
        for column in inset..sketch.width - inset {
            let y = corner[1] + row as i64;
            let down = y.div_euclid(ROW_SPACING);
            let x = corner[0] + column as i64 - down * SPACING / 2;
            if y % ROW_SPACING == 0 && x % SPACING == 0 {
                let own = sketch::seed_at(seed, corner, [column, row]);
                rounds[(x / SPACING - down).rem_euclid(ROUNDS as i64) as usize].push(([column, row], own));
            }
        }
    }
    rounds
}

pub async fn sew(
    sketch: &Grid,
    freedom: &Grid,
    corner: [i64; 2],
    example: &Example<'_>,
    seed: u32,
    has_forms: bool,
    progress: Progress,
) -> Result<Quilt> {
    let guide = if has_forms { sketch.try_clone()? } else { sketch::with_spurs(sketch, corner, seed)? };
    let rounds = lattice(sketch, corner, seed);
    let count = rounds.iter().map(Vec::len).sum();
    progress.reach(0, count).await;
    let search = Search::new(example, &guide, count)?;
    let rings = seam::rings();
    let blank = || Grid::new(sketch.width, sketch.height);
    // How much more than the guide the land rises to the next sample, east and south.
    let mut rises = [blank()?, blank()?];
    let mut laid = Sheet::of(blank()?);
    let mut heights = Sheet::of(guide.try_clone()?);
    let mut patches = Vec::new();
    for round in rounds {
        for (center, seed) in round {
            progress.reach(patches.len(), count).await;
            let place = center.map(|cells| cells as f32);
            let (placement, gain) = search.best(place, seed);
            let mut slopes = rings.slopes(&example.forms, &placement);
            slopes.iter_mut().for_each(|slope| *slope *= splat(gain));
            let weights = Sheet::of(seam::weights(&rings, &slopes, &heights, &laid, place)?);
            let patch = Patch { center, placement, gain, weights };
            paste(&patch, example, &guide, &mut rises, &mut laid.grid)?;
            patches.push(patch);
        }
        heights.grid = integrate(&rises, if has_forms { SHORT_LEASH } else { LONG_LEASH })?;
        heights.grid.add(&guide);
    }
    if !has_forms {
        sketch::restore(&mut heights.grid, sketch)?;
    }
    sketch::meet(&mut heights.grid, sketch, freedom)?;
    sketch::confine(&mut heights.grid, sketch)?;
    gaussian::blur(&mut heights.grid, FINISH)?;
    share_out(&mut patches, freedom)?;
    Ok(Quilt { heights: heights.grid, patches })
}

fn paste(patch: &Patch, example: &Example, guide: &Grid, rises: &mut [Grid; 2], laid: &mut Grid) -> Result<()> {
    let square = patch.square();
    let mut excess = guide.crop(square)?;
    for (row, line) in excess.rows_mut().enumerate() {
        let y = splat(row as f32 - MIDDLE as f32);
        let own = |column| example.forms.cubic(&patch.placement, lanes::counting(column) - MIDDLE as f32, y);
        lanes::update(line, |column, guide| own(column) * patch.gain - guide);
    }
    let weights = &patch.weights.grid;
    for row in 0..SIDE - 1 {
        for column in 0..SIDE - 1 {
            let at = row * SIDE + column;
            let cell = (square.row + row) * guide.width + square.column + column;
            for (rises, next) in rises.iter_mut().zip([at + 1, at + SIDE]) {
                let weight = 0.5 * (weights.values[at] + weights.values[next]);
                rises.values[cell] += (excess.values[next] - excess.values[at] - rises.values[cell]) * weight;
            }
            laid.values[cell] += (1.0 - laid.values[cell]) * weights.values[at];
        }
    }
    Ok(())
}

/// The heights that best have those rises while staying near zero, so that the sketch wins at long range: a screened
/// Poisson equation, relaxed with momentum (Polyak 1964).
fn integrate([east, south]: &[Grid; 2], leash: f32) -> Result<Grid> {
    let screening = 1.0 / (leash * leash);
    let sum_of_roots = (8.0 + screening).sqrt() + screening.sqrt();
    let rate = 4.0 / (sum_of_roots * sum_of_roots);
    let momentum = 4.0 * rate * rate;
    let width = east.width;
    let inner = width..east.values.len() - width;
    let mut sources = Grid::new(width, east.height)?;
    for cell in inner.clone() {
        sources.values[cell] =
            east.values[cell - 1] - east.values[cell] + south.values[cell - width] - south.values[cell];
    }
    let mut now = Grid::new(width, east.height)?;
    let mut before = Grid::new(width, east.height)?;
    for _ in 0..(RELAXATIONS * leash) as usize {
        // The ends of rows run on into the next, which does no harm so far beyond the map.
        lanes::update(&mut before.values[inner.clone()], |at, before| {
            let read = |at| lanes::load(&now.values, at);
            let own = read(at + width);
            let around = (read(at) + read(at + 2 * width)) + (read(at + width - 1) + read(at + width + 1));
            let error = lanes::load(&sources.values, at + width) + around - own * (4.0 + screening);
            own + error * rate + (own - before) * momentum
        });
        std::mem::swap(&mut now, &mut before);
    }
    Ok(now)
}

/// Takes from each patch's weights what later patches cover.
fn share_out(patches: &mut [Patch], freedom: &Grid) -> Result<()> {
    let mut uncovered = Grid::level_at(freedom.width, freedom.height, 1.0)?;
    let mut power = Grid::level_at(freedom.width, freedom.height, 0.0)?;
    let cell_of = |square: Rectangle, at: usize| (square.row + at / SIDE) * freedom.width + square.column + at % SIDE;
    for patch in patches.iter_mut().rev() {
        let square = patch.square();
        for (at, weight) in patch.weights.grid.values.iter_mut().enumerate() {
            let cell = cell_of(square, at);
            *weight *= uncovered.values[cell];
            uncovered.values[cell] -= *weight;
            power.values[cell] += *weight * *weight;
        }
    }
    for patch in patches {
        let square = patch.square();
        // The mean of unrelated details is smoother than either, which would show as a lane along each seam.
        for (at, weight) in patch.weights.grid.values.iter_mut().enumerate() {
            let cell = cell_of(square, at);
            *weight *= patch.gain * freedom.values[cell] / (1.0 - UNRELATED + UNRELATED * power.values[cell].sqrt());
        }
    }
    Ok(())
}
