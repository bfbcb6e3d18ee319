//! Levels the ground along a line, and eases it into the land over a fixed width.

use crate::operations::prelude::*;
use crate::operations::roads::Line;

/// The bank goes from the nearest stretch's level to the mean of all within the first of this many parts.
const BANK_PARTS: f32 = 4.0;

/// Lays some stretches of a line that has a level at each station.
pub fn lay_road(line: &Line, levels: &[f32], stretches: &[usize], shoulder: f64, terrain: &mut Terrain) {
    let half = line.halves.iter().copied().fold(0.0, f64::max);
    lay(line, half, levels, stretches, shoulder, terrain, &|_, _, height, level, share| {
        share.simd_gt(0.0).select(lanes::mix(height, level, share), height)
    });
}

/// `half` is at least the line's greatest. `mixed` is given four samples' metres east and south, their heights, the
/// line's level, and the share of that which they should take.
pub(super) fn lay(
    line: &Line,
    half: f64,
    levels: &[f32],
    stretches: &[usize],
    shoulder: f64,
    terrain: &mut Terrain,
    mixed: &dyn Fn(f32x4, f64, f32x4, f32x4, f32x4) -> f32x4,
) {
    let frame = terrain.frame();
    let shoulder = shoulder.max(1e-6 * frame.cell_size);
    let reach = half + shoulder;
    let stretch = |&index: &usize| {
        let [from, to] = [line.places[index], line.places[index + 1]];
        let corner = |pick: fn(f64, f64) -> f64, margin| [0, 1].map(|axis| pick(from[axis], to[axis]) + margin);
        let area = frame.covering(corner(f64::min, -reach), corner(f64::max, reach));
        let narrowing = (half - line.halves[index]) as f32;
        Stretch { from, to, levels: [levels[index], levels[index + 1]], narrowing, area }
    };
    let stretches = Vec::from_iter(stretches.iter().map(stretch));
    let mut sums = RowSums::new(frame, half as f32, shoulder as f32);
    for row in stretches.iter().map(|stretch| stretch.area).fold(Rectangle::EMPTY, Rectangle::union).rows() {
        let y = row as f64 * frame.cell_size;
        let mut span = Rectangle::EMPTY;
        for stretch in stretches.iter().filter(|stretch| stretch.area.rows().contains(&row)) {
            sums.include(stretch, y);
            span = span.union(stretch.area);
        }
        lanes::update(&mut terrain.heights.row_mut(row)[span.columns()], |at, height| {
            let (level, share) = sums.take(span.column + at);
            mixed(lanes::counting(span.column + at) * frame.cell_size as f32, y, height, level, share)
        });
    }
}

/// A straight piece of the course.
struct Stretch {
    from: [f64; 2],
    to: [f64; 2],
    levels: [f32; 2],
    /// How much less than the greatest its half width is.
    narrowing: f32,
    area: Rectangle,
}

/// What the stretches near one row say of each four of its samples.
struct RowSums {
    cell_size: f64,
    half_width: f32,
    shoulder: f32,
    /// The least distance, the level there, a sum of weights, and the weighted sum of levels.
    sums: [Vec<f32>; 4],
}

const UNTOUCHED: [f32; 4] = [f32::MAX, 0.0, 0.0, 0.0];

impl RowSums {
    fn new(frame: Frame, half_width: f32, shoulder: f32) -> Self {
        let sums = UNTOUCHED.map(|start| vec![start; frame.width + lanes::LANES]);
        Self { cell_size: frame.cell_size, half_width, shoulder, sums }
    }

    /// The share of the way across the bank.
    fn out(&self, distance: f32x4) -> f32x4 {
        lanes::saturate((distance - self.half_width) / self.shoulder)
    }

    fn include(&mut self, Stretch { from, to, levels, narrowing, area }: &Stretch, y: f64) {
        let [east, south] = [0, 1].map(|axis| (to[axis] - from[axis]) as f32);
        let down = (y - from[1]) as f32;
        let scale = 1.0 / (east * east + south * south).max(1e-30);
        for at in area.columns().step_by(lanes::LANES) {
            let across = lanes::counting(0) * self.cell_size as f32 + (at as f64 * self.cell_size - from[0]) as f32;
            let along = lanes::saturate((across * east + down * south) * scale);
            let (x, y) = (across - along * east, down - along * south);
            let distance = (x * x + y * y).sqrt() + *narrowing;
            let level = lanes::lerp(splat(levels[0]), splat(levels[1]), along);
            // Between the legs of a hairpin, the nearest leg's level alone would leave a cliff.
            let out = self.out(distance);
            let weight = (1.0 - out) / ((out + 1e-3) * (out + 1e-3) * (out + 1e-3));
            let [least, nearest, weights, sum] = self.sums.each_ref().map(|line| lanes::load(line, at));
            let nearest = distance.simd_lt(least).select(level, nearest);
            let updated = [lanes::min(least, distance), nearest, weights + weight, sum + weight * level];
            self.sums.iter_mut().zip(updated).for_each(|(line, values)| lanes::store(line, at, values));
        }
    }

    /// Gives the level and the share of it that the ground takes, and forgets them for the next row.
    fn take(&mut self, at: usize) -> (f32x4, f32x4) {
        let [least, nearest, weights, sum] = self.sums.each_ref().map(|line| lanes::load(line, at));
        self.sums.iter_mut().zip(UNTOUCHED).for_each(|(line, start)| lanes::store(line, at, splat(start)));
        let out = self.out(least);
        let is_bank = out.simd_gt(0.0) & weights.simd_gt(0.0);
        let bank = lanes::lerp(nearest, sum / weights, lanes::saturate(out * BANK_PARTS));
        (is_bank.select(bank, nearest), lanes::ease(1.0 - out))
    }
}
