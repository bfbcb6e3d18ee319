//! What is kept of the sketch, and the spurs that it is given for patches to follow. Lengths are in the quilt's cells.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use super::{multiply, steepness};
use crate::field::{gaussian, random};
use crate::operations::prelude::*;

/// Ground that is gentler than this keeps some of its shape, and level ground all of it.
const GENTLE: f32 = 0.02;
/// How far offshore the example reaches, so that it can make coves and headlands.
const SHORE: f32 = 7.0;
/// Steps that together reach about twelve cells every way.
const NEARBY: [isize; 3] = [1, 2, 3];
/// The blurs with which land is pressed within the sketch's bounds. A sharp limit would slice its crests off.
const PRESSES: [f64; 3] = [3.0, 2.0, 1.5];
/// The blurs over which land bends to meet fixed ground, and the share of that in a blur at which the bend is halved.
const BENDS: [f64; 2] = [5.0, 2.0];
const BEND_FADE: f32 = 0.12;
/// The sketch's peaks and valleys are what lies between these two blurs.
const FORMS: [f64; 2] = [2.0, 8.0];
/// The blur within which two grids' forms are compared.
const NEIGHBORHOOD: f64 = 7.0;
/// The spacing of the large spurs and of the small, and the slope of their sides against the hillside's.
const SPURS: [(usize, f32); 2] = [(26, 1.2), (11, 0.6)];
/// Higher leaves out the spurs sooner where the sketch has valleys of its own.
const DEFERENCE: f32 = 0.35;

/// How much of the sketch may change: none of level ground, or of the sea floor away from the shore.
pub fn freedom(sketch: &Grid, cell_size: f32, sea: f32) -> Result<Grid> {
    let mut rises = steepness(sketch)?;
    gaussian::blur(&mut rises, 1.0)?;
    rises.zip(sketch, |rise, height| {
        let inland = (height - sea) / (rise.abs() * SHORE + f32::MIN_POSITIVE);
        lanes::ease(rise / (GENTLE * cell_size)) * lanes::ease(inland + 1.0)
    });
    gaussian::blurred(&rises, 1.0)
}

/// Adds as much of the sketch's peaks and valleys as `heights` lacks. A smooth sketch has none of that size.
pub fn restore(heights: &mut Grid, sketch: &Grid) -> Result<()> {
    let wanted = forms(sketch)?;
    let mut lacking = likeness(&forms(heights)?, &wanted)?;
    lacking
        .zip(&likeness(&wanted, &wanted)?, |found, all| lanes::saturate(1.0 - found / (all.abs() + f32::MIN_POSITIVE)));
    multiply(&mut lacking, &wanted);
    heights.add(&lacking);
    Ok(())
}

/// Presses down what stands above all of the sketch nearby, and lifts what lies below it all, so that no new peak or
/// pit rivals the sketch's own.
pub fn confine(heights: &mut Grid, sketch: &Grid) -> Result<()> {
    for sign in [1.0, -1.0] {
        let mut limit = sketch.try_clone()?;
        limit.scale(sign);
        for step in NEARBY.into_iter().flat_map(|cells| [[cells, 0], [cells, cells]]) {
            limit = highest(&limit, step)?;
        }
        for sigma in PRESSES {
            let mut excess = heights.try_clone()?;
            excess.zip(&limit, |height, limit| lanes::max(height * sign - limit, f32x4::ZERO) * -sign);
            heights.add(&gaussian::blurred(&excess, sigma)?);
        }
    }
    Ok(())
}

/// The highest of each sample and the four that lie a step from it, at right angles.
fn highest(grid: &Grid, [x, y]: [isize; 2]) -> Result<Grid> {
    Grid::from_lanes(grid.width, grid.height, |column, row| {
        [[x, y], [-y, x], [-x, -y], [y, -x]].into_iter().fold(grid.lanes(column, row), |highest, [x, y]| {
            let row = row.saturating_add_signed(y).min(grid.height - 1);
            lanes::max(highest, grid.lanes(column.saturating_add_signed(x), row))
        })
    })
}

/// Bends `heights` to meet the sketch where that is not free to change. A fade alone would leave a kerb or a moat there.
pub fn meet(heights: &mut Grid, sketch: &Grid, freedom: &Grid) -> Result<()> {
    let mut fixed = freedom.try_clone()?;
    fixed.map(|freedom| 1.0 - freedom);
    for sigma in BENDS {
        let mut gap = heights.try_clone()?;
        gap.subtract_from(sketch);
        multiply(&mut gap, &fixed);
        gaussian::blur(&mut gap, sigma)?;
        gap.zip(&gaussian::blurred(&fixed, sigma)?, |gap, share| gap / (share.abs() + BEND_FADE));
        heights.add(&gap);
    }
    Ok(())
}

fn forms(heights: &Grid) -> Result<Grid> {
    let mut forms = gaussian::blurred(heights, FORMS[1])?;
    forms.subtract_from(&gaussian::blurred(heights, FORMS[0])?);
    Ok(forms)
}

fn likeness(one: &Grid, other: &Grid) -> Result<Grid> {
    let mut product = one.try_clone()?;
    multiply(&mut product, other);
    gaussian::blurred(&product, NEIGHBORHOOD)
}

/// Runs spurs and valleys down smooth slopes, so that neighboring patches have the same ridges to follow. Erosion would
/// do too, but would carry an edit far away. `corner` is the sketch's, from the patterns' origin.
pub fn with_spurs(sketch: &Grid, corner: [i64; 2], seed: u32) -> Result<Grid> {
    let mut heights = sketch.try_clone()?;
    // The small ones run down the sides of the large.
    for (spacing, side_slope) in SPURS {
        let mut spurs = spurs(&heights, corner, spacing, random::stream(seed, spacing as u32))?;
        spurs.scale(side_slope);
        heights.add(&spurs);
    }
    let mut spurs = sketch.try_clone()?;
    spurs.subtract_from(&heights);
    let power = |heights: &Grid| forms(heights).and_then(|forms| likeness(&forms, &forms));
    let mut kept = power(sketch)?;
    kept.zip(&power(&spurs)?, |own, added| {
        let share = added.abs() / (added.abs() + DEFERENCE * own.abs() + f32::MIN_POSITIVE);
        share * share
    });
    multiply(&mut spurs, &kept);
    spurs.add(sketch);
    Ok(spurs)
}

/// Ridges whose sides are as steep as the hillside that they run down: phasor noise (Tricard and others 2019).
fn spurs(heights: &Grid, corner: [i64; 2], spacing: usize, seed: u32) -> Result<Grid> {
    let broad = gaussian::blurred(heights, 0.15 * spacing as f64)?;
    let mut waves = [Grid::new(broad.width, broad.height)?, Grid::new(broad.width, broad.height)?];
    let step = spacing * 2 / 3;
    let [first_column, first_row] = corner.map(|cells| 1 + (-cells - 1).rem_euclid(step as i64) as usize);
    for row in (first_row..broad.height - 1).step_by(step) {
        for column in (first_column..broad.width - 1).step_by(step) {
            let east = 0.5 * (broad.at(column + 1, row) - broad.at(column - 1, row));
            let south = 0.5 * (broad.at(column, row + 1) - broad.at(column, row - 1));
            let slope = (east * east + south * south).sqrt();
            let own = seed_at(seed, corner, [column, row]);
            let phase = random::at(0, 0, own);
            let frequency = (1.0 + 0.3 * random::at(1, 0, own)) / (slope * spacing as f32 + f32::MIN_POSITIVE);
            let area = Rectangle { column, row, width: 1, height: 1 }.grown(spacing, broad.whole());
            for (wave, phase) in waves.iter_mut().zip([phase, phase - 0.25]) {
                wave.each_row_of(area, &|index, line| {
                    let y = (area.row + index) as f32 - row as f32;
                    lanes::update(line, |at, sum| {
                        let x = lanes::counting(area.column + at) - column as f32;
                        let near = lanes::saturate(1.0 - (x * x + y * y) * (1.0 / (spacing * spacing) as f32));
                        let turns = (x * south - y * east) * frequency + phase;
                        sum + near * near * near * slope * lanes::cos((turns - turns.floor()) * TAU - PI)
                    });
                });
            }
        }
    }
    let mut ridges = steepness(&broad)?;
    ridges.update(|column, row, slope| {
        let [x, y] = [0, 1].map(|axis| waves[axis].lanes(column, row));
        // Where ridges fork, the waves cancel and the phase leaps.
        let size = lanes::min(slope, 1.5 * (x * x + y * y).sqrt());
        (lanes::atan2(y, x).abs() - FRAC_PI_2) * size * (spacing as f32 / TAU)
    });
    Ok(ridges)
}

/// A seed that belongs to a place on the ground, wherever the quilt's corner is.
pub fn seed_at(seed: u32, corner: [i64; 2], sample: [usize; 2]) -> u32 {
    (0..2).fold(seed, |seed, axis| random::stream(seed, (corner[axis] + sample[axis] as i64) as u32))
}
