//! Shapes the ground along a river: its bed, banks, bars and floodplain.

use super::UNSET;
use super::line::{self, Place, Station};
use super::profile::Profile;
use crate::operations::prelude::*;

/// In cells. The sample nearest to any place on a river's center line is then under its water.
const LEAST_HALF_WIDTH: f32 = 0.75;
/// Rises for each metre: of a straight bank, of one that a bend cuts into, and of the bar inside a bend.
const BANK_SLOPE: f32 = 0.45;
const CUT_BANK_SLOPE: f32 = 1.1;
const BAR_SLOPE: f32 = 0.09;
/// The same for a floodplain, for the bluff behind it, and for the outer side of a bank that was built up.
const PLAIN_SLOPE: f32 = 0.02;
const BLUFF_SLOPE: f32 = 0.85;
const FILL_SLOPE: f32 = 0.3;
/// A delta's land falls by so much for each metre, and its front by so much.
const DELTA_SLOPE: f32 = 0.004;
const FRONT_SLOPE: f32 = 0.12;
/// In depths: a floodplain's height above the water, and that of a bank which was built up.
const PLAIN_HEIGHT: f32 = 1.3;
const FILL_HEIGHT: f32 = 0.5;
/// In widths: a floodplain's reach on an open plain, and that of the damp ground beside any river.
const PLAIN_WIDTHS: f32 = 1.6;
const DAMP_WIDTHS: f32 = 2.2;
/// How damp a delta's land is.
const MARSH: f32 = 0.4;
/// A bend of this radius, in widths, has a full bar.
const TIGHT_BEND: f32 = 4.5;

/// Of the bed that a river of some width has on a grid.
pub fn half_width(width: f32, cell_size: f32) -> f32 {
    (0.5 * width).max(LEAST_HALF_WIDTH * cell_size)
}

/// Nothing near a center, but more than any height at `reach`. It ends a slope there with no step.
#[inline(always)]
pub fn brink(away: f32x4, reach: f32) -> f32x4 {
    let share = lanes::saturate(away * (2.5 / reach) - 1.5);
    share * share * (0.3 * reach) / (1.0 - share + 1e-12)
}

/// A straight piece of a river.
pub struct Stretch {
    start: Place,
    heading: Place,
    length: f32,
    level: f32,
    /// The fall for each metre.
    grade: f32,
    half_width: f32,
    /// A steep bed on a coarse grid is deeper than its river, or a sample's width of it would be dry.
    depth: f32,
    /// From −1 where it turns hard left to 1 where it turns right.
    bend: f32,
    station: Station,
    bank: f32,
    is_drowned: bool,
    /// On a tile, which may not hold it: the overview's ground on its line, and the highest that the tile's can be.
    ground: Option<[f32; 2]>,
}

/// Four samples in a row, seen from a stretch.
struct Beside {
    /// Those of the first.
    column: usize,
    row: usize,
    away: f32x4,
    /// From −1 outside a full bend to 1 inside it.
    inside: f32x4,
    /// That of the water, carried on past the stretch's ends.
    level: f32x4,
}

pub fn stretches(stations: &[Station], profile: &Profile, cell_size: f32) -> Vec<Stretch> {
    (0..stations.len() - 1).filter_map(|index| Stretch::new(stations, profile, index, cell_size)).collect()
}

/// Those of one river.
pub fn lay(stretches: &[Stretch], terrain: &mut Terrain, levels: &mut Grid, sea: f32) {
    stretches.iter().for_each(|stretch| stretch.raise(terrain, levels, sea));
    stretches.iter().for_each(|stretch| stretch.cut(terrain));
    stretches.iter().for_each(|stretch| stretch.wet(levels, terrain.cell_size as f32));
}

impl Stretch {
    /// From the station at `index` to the next, unless they lie in one place.
    pub fn new(stations: &[Station], profile: &Profile, index: usize, cell_size: f32) -> Option<Self> {
        let [from, to] = [stations[index], stations[index + 1]];
        let length = line::distance(from.place, to.place);
        let grade = ((profile.levels[index] - profile.levels[index + 1]) / length).max(0.0);
        let [before, after] = [index.saturating_sub(2), (index + 3).min(stations.len() - 1)];
        let [a, b] = [before, after].map(|at| line::heading(stations, at, 1));
        let curvature = (a[0] * b[1] - a[1] * b[0]) / ((after - before) as f32 * length);
        (length > 0.0).then(|| Stretch {
            start: from.place,
            heading: line::direction(from.place, to.place),
            length,
            level: profile.levels[index],
            grade,
            half_width: half_width(from.width, cell_size),
            depth: from.depth.max(0.5 * (grade * cell_size).min(cell_size)),
            bend: (curvature * TIGHT_BEND * from.width).clamp(-1.0, 1.0) * from.freedom.min(1.0),
            station: from,
            bank: profile.banks[index],
            is_drowned: profile.is_drowned[index] && profile.is_drowned[index + 1],
            ground: None,
        })
    }

    /// For a tile whose corner lies at `origin`, and whose ground may be `slack` metres from the overview's `ground`.
    pub fn on_tile(self, origin: [f64; 2], ground: f32, slack: f32) -> Self {
        let start = [0, 1].map(|axis| (f64::from(self.start[axis]) - origin[axis]) as f32);
        Self {
            start,
            bank: self.bank.min(self.level) - slack,
            ground: Some([ground, ground.max(self.bank) + slack]),
            ..self
        }
    }

    /// Replaces the values within `reach` of it, and some beyond. Its level is carried on only `upstream`, or only down.
    #[inline(always)]
    fn sweep(
        &self,
        grid: &mut Grid,
        cell_size: f32,
        reach: f32,
        upstream: bool,
        kernel: impl Fn(Beside, f32x4) -> f32x4,
    ) {
        let end = line::beside(self.start, self.heading, self.length, 0.0);
        let span = |axis: usize, samples: usize| {
            let first = (self.start[axis].min(end[axis]) - reach) / cell_size + 0.999;
            let last = (self.start[axis].max(end[axis]) + reach) / cell_size + 1.0;
            first as usize..(last as usize).min(samples)
        };
        let columns = span(0, grid.width);
        let [east, south] = self.heading;
        let [first, last] = if upstream { [f32::MIN, self.length] } else { [0.0, f32::MAX] };
        for row in span(1, grid.height) {
            let y = row as f32 * cell_size - self.start[1];
            let values = grid.row_mut(row);
            for column in columns.clone().step_by(lanes::LANES) {
                let x = lanes::counting(column) * cell_size - self.start[0];
                let along = x * east + y * south;
                let right = y * east - x * south;
                let past = along - lanes::clamp(along, 0.0, self.length);
                let away = (past * past + right * right).sqrt();
                let inside = right / (away + 1e-20) * self.bend;
                let level = self.level - lanes::clamp(along, first, last) * self.grade;
                lanes::store(
                    values,
                    column,
                    kernel(Beside { column, row, away, inside, level }, lanes::load(values, column)),
                );
            }
        }
    }

    /// Builds up banks that are too low to hold it, and a delta's land, but not where other water lies.
    fn raise(&self, terrain: &mut Terrain, levels: &Grid, sea: f32) {
        let cell_size = terrain.cell_size as f32;
        let Station { width, depth, delta, .. } = self.station;
        let (top, plain, plain_slope, slope) = match delta {
            Some(land) if land > 0.0 => (DELTA_SLOPE * land + depth.min(0.05 * land), land, DELTA_SLOPE, FRONT_SLOPE),
            None if self.bank < self.level && self.level > sea && !self.is_drowned => {
                (FILL_HEIGHT * depth, (0.5 * width).max(cell_size), 0.0, FILL_SLOPE)
            }
            _ => return,
        };
        let edge = self.half_width + plain;
        let reach = 1.7 * (edge + (self.level + top - self.bank).max(0.0) / slope);
        let reach = reach.min(0.1 * terrain.frame().extent() as f32).max(2.0 * edge);
        self.sweep(&mut terrain.heights, cell_size, reach, false, |Beside { column, row, away, level, .. }, ground| {
            let out = lanes::max(away - self.half_width, f32x4::ZERO);
            let fall = plain_slope * out + slope * lanes::max(away - edge, f32x4::ZERO) + brink(away, reach);
            levels.lanes(column, row).simd_eq(UNSET).select(lanes::max(ground, level + top - fall), ground)
        });
    }

    fn cut(&self, terrain: &mut Terrain) {
        let cell_size = terrain.cell_size as f32;
        let Station { width, freedom, filled, .. } = self.station;
        let [ground, highest] = self.ground.unwrap_or_else(|| [line::ground_at(terrain, self.start); 2]);
        if self.is_drowned && ground < self.level - self.depth {
            return;
        }
        let plain = PLAIN_WIDTHS * width * freedom * freedom;
        let plain_height = PLAIN_HEIGHT * self.depth + 1.5 * self.grade * cell_size;
        let height = (highest.max(self.bank) - self.level).max(0.0);
        let reach = self.half_width + 2.0 * plain + cell_size + 2.0 * (height + self.depth) / BLUFF_SLOPE;
        // A drawn river's trough is its valley.
        let least_slope = if filled.is_some() { BANK_SLOPE } else { BAR_SLOPE }.max(1.5 * self.grade);
        let steepest = least_slope.max(CUT_BANK_SLOPE);
        self.sweep(&mut terrain.heights, cell_size, reach, true, |Beside { away, inside, level, .. }, ground| {
            let across = lanes::min(away * (1.0 / self.half_width), f32x4::ONE);
            let bed = self.depth * (1.0 - across * across) * (1.0 - 0.6 * inside * across);
            let out = lanes::max(away - self.half_width, f32x4::ZERO);
            let slope = lanes::clamp(BANK_SLOPE - inside * CUT_BANK_SLOPE, least_slope, steepest);
            let bank = lanes::min(slope * out, plain_height + PLAIN_SLOPE * out);
            let bluff = BLUFF_SLOPE * lanes::max(out - plain * (1.0 + 0.8 * inside), f32x4::ZERO);
            lanes::min(ground, level - bed + lanes::max(bank, bluff) + brink(away, reach))
        });
    }

    /// Lowers `levels` to its own, over its bed.
    fn wet(&self, levels: &mut Grid, cell_size: f32) {
        self.sweep(levels, cell_size, self.half_width, true, |Beside { away, level, .. }, lowest| {
            away.simd_lt(self.half_width).select(lanes::min(lowest, level), lowest)
        });
    }

    /// Raises `banks` to 1 on its bed and its bars, and to less on the damp ground beyond.
    pub fn dampen(&self, banks: &mut Grid, cell_size: f32) {
        if self.is_drowned {
            return;
        }
        let width = self.station.width;
        let damp = (DAMP_WIDTHS * width).max(cell_size);
        let marsh = self.station.delta.unwrap_or(0.0).max(1e-20);
        self.sweep(banks, cell_size, (width + damp).max(marsh), true, |Beside { away, inside, .. }, most| {
            let edge = width * (0.5 + 0.5 * lanes::max(inside, f32x4::ZERO));
            let near = lanes::saturate(1.0 - (away - edge) * (1.0 / damp));
            lanes::max(lanes::max(most, near), MARSH * lanes::saturate(2.0 - away * (2.0 / marsh)))
        });
    }
}
