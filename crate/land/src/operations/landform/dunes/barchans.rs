//! Lone crescents: a low dome, with a bowl scooped from its lee.

use super::super::weather::{Patterns, between, downwind, lower};
use super::{Dunes, REPOSE, brink_rounding};
use crate::field::random::{at, stream};
use crate::operations::prelude::*;

/// In spacings: the side of a square that holds at most one, and the largest one's half width.
const PLOT: f64 = 0.7;
const LARGEST: f64 = 0.46;

/// Raises `sand`, which covers a strip, to the barchans that touch it.
pub fn add(
    dunes: &Dunes,
    height: f32,
    patterns: Patterns,
    strip: Rectangle,
    supply_at: &dyn Fn(f64, f64) -> f32x4,
    sand: &mut Grid,
) {
    let cell = patterns.cell();
    let plot = PLOT * dunes.spacing;
    if patterns.shown(plot) == 0.0 {
        return;
    }
    let plots = |samples: std::ops::Range<usize>, axis: usize| {
        let plot_of = |sample: usize| ((sample as f64 * cell + patterns.offset[axis]) / plot).floor() as i64;
        plot_of(samples.start) - 1..=plot_of(samples.end) + 1
    };
    for down in plots(strip.rows(), 1) {
        for across in plots(strip.columns(), 0) {
            let dice = |index: u32| f64::from(at(across as usize, down as usize, stream(patterns.seed, 100 + index)));
            let x = (across as f64 + 0.5 + 0.5 * dice(0)) * plot - patterns.offset[0];
            let y = (down as f64 + 0.5 + 0.5 * dice(1)) * plot - patterns.offset[1];
            let here = supply_at(x, y);
            let chance = between(here, -0.1, 0.35) * between(here, 0.55, 0.35) * 0.6;
            let room = (f64::from(chance.to_array()[0]) - (0.5 + 0.5 * dice(2))) * 8.0;
            let size = (0.62 + 0.38 * dice(3)) * room.clamp(0.0, 1.0).sqrt();
            let radius = LARGEST * dunes.spacing * size;
            let top = height * size as f32 * patterns.shown(2.0 * radius) * 0.85;
            let area = patterns.frame.around(x, y, 1.25 * radius).intersection(strip);
            if top == 0.0 || area.is_empty() {
                continue;
            }
            let [east, south] = downwind(dunes.wind + 10.0 * dice(4)).map(|part| (part / radius) as f32);
            let lean = 0.14 * dice(5) as f32;
            let gap = brink_rounding(patterns);
            sand.each_row_of(area.seen_from(strip), &|row, line| {
                let down = ((area.row + row) as f64 * cell - y) as f32;
                lanes::update(line, |column, sand| {
                    let across = lanes::counting(column) * cell as f32 + (area.column as f64 * cell - x) as f32;
                    let along = across * east + down * south;
                    let aside = down * east - across * south;
                    // The flanks are lower and so travel faster, and are drawn out into horns.
                    let swept = along + 0.15 - (0.75 * aside + lean) * aside;
                    let dome = lanes::max(1.0 - swept * swept - aside * aside * 1.15, splat(0.0));
                    let heap = top * dome * dome * (1.6 - 0.6 * dome) * between(along, 1.1, 0.6);
                    let ahead = lanes::min(along - 0.72, splat(0.0));
                    let bowl = (ahead * ahead + (aside + lean) * (aside + lean)).sqrt() - 0.52;
                    lanes::max(sand, lower(heap, REPOSE * radius as f32 * bowl, gap))
                });
            });
        }
    }
}
