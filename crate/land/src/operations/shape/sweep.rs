//! Sweeps a cross-section along a line, for `valley` and `cliff`.
//!
//! The nearest place on a line jumps across the inside of each bend, which would crease the ground there. So each
//! sample takes a mean over the line's stations, in which the near ones count for most.

use serde::{Deserialize, Serialize};

use super::course::{self, Station};
use crate::field::gaussian;
use crate::field::random::{smooth, stream};
use crate::operations::filter::curve::{check_curve, remap};
use crate::operations::mask::crossings;
use crate::operations::prelude::*;

/// The means are taken at nodes, with this many to the reach, and interpolated.
const NODES_A_REACH: f64 = 28.0;
/// In nodes: how far a station counts beyond the reach, and about the length of line that a node on it averages.
const SUPPORT: f32 = 1.3 * NODES_A_REACH as f32;
const SOFTNESS: f32 = 1.5;
/// Within this many nodes of the line, the distance is measured square to each station's heading.
const NEAR_NODES: f32 = 8.0;
/// The mean of the squared distances to a straight line's stations, against the square of the least.
const MEAN_SQUARE: f32 = 4.0 / 3.0;
/// The weight of a node's first values, which stand only where no station counts.
const FAINT: f32 = 1e-14;
/// Spurs and gullies are this many times as long, down the slope, as they are wide.
const GRAIN: f32 = 2.2;
const OCTAVES: u32 = 7;
const PERSISTENCE: f32 = 0.43;
const FINER: f32 = 0.47;
/// In nodes. The grain follows a smoother line than the distance does, or it would bunch up inside bends.
const GRAIN_SOFTNESS: f32 = 12.0;
/// The most that one octave of spurs stands out, which brings its mean to about zero; and the most that all do.
const CREST: f32 = 0.7;
pub const HIGHEST_RIB: f32 = CREST / (1.0 - PERSISTENCE);
/// An octave has faded out when its features are this many cells across.
const FINEST_CELLS: f32 = 1.5;
/// The steps of a section's table, and the blur in cells that keeps a sheer face from following the grid.
const SECTION_STEPS: usize = 512;
const SECTION_BLUR_CELLS: f64 = 0.45;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LinePoint {
    pub x: f64,
    pub y: f64,
}

pub struct Sweep {
    /// The first point, which the roughness counts from, so that it is the same on any map.
    origin: [f64; 2],
    /// Metres between nodes.
    step: f64,
    reach: f64,
    seed: u32,
    is_closed: bool,
    pub course: Vec<Station>,
}

/// Where four samples lie, seen from the line. Lengths are metres.
pub struct Beside {
    pub distance: f32x4,
    /// The distance, but negative to the right of the line.
    pub leftward: f32x4,
    /// Along the line to its nearer end, and negative beyond that.
    pub inset: f32x4,
    /// 1 within a closed line, and otherwise 0.
    pub inside: f32x4,
    /// The stations' own two values.
    pub carried: [f32x4; 2],
    /// A place that moves little across the line, for noise that runs down a slope.
    grain: [f32x4; 2],
}

pub fn check(points: &[LinePoint], section: &[Point]) -> Result<()> {
    course::check_points(&places(points)).and(check_curve("section", section))
}

/// For a line that comes back to its first point.
pub fn check_closed(points: &[LinePoint]) -> Result<()> {
    match corners(points).len() {
        3.. => Ok(()),
        count => Err(Error::invalid("points", "at least 3 places when it is closed", count)),
    }
}

/// A closed line's points, without a last one that repeats the first.
fn corners(points: &[LinePoint]) -> Vec<[f64; 2]> {
    let mut corners = places(points);
    if course::check_points(&[corners[0], corners[corners.len() - 1]]).is_err() {
        corners.pop();
    }
    corners
}

fn places(points: &[LinePoint]) -> Vec<[f64; 2]> {
    points.iter().map(|point| [point.x, point.y]).collect()
}

impl Sweep {
    /// Its kernel must change nothing at a distance of `reach`.
    pub fn new(points: &[LinePoint], reach: f64, seed: u32) -> Self {
        Self::along(course::through(&places(points), reach / NODES_A_REACH, course::Spline::Taut), reach, seed)
    }

    /// Goes back to the first point, with the inside on its left. Its kernel is also given all of the inside.
    pub fn closed(points: &[LinePoint], reach: f64, seed: u32) -> Self {
        let mut corners = corners(points);
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        let is_clockwise = sides.map(|(from, to)| (from[0] - to[0]) * (from[1] + to[1])).sum::<f64>() > 0.0;
        if is_clockwise {
            corners[1..].reverse();
        }
        let course = course::around(&corners, reach / NODES_A_REACH, course::Spline::Taut);
        Self { is_closed: true, ..Self::along(course, reach, seed) }
    }

    fn along(course: Vec<Station>, reach: f64, seed: u32) -> Self {
        let step = (reach / NODES_A_REACH).max(course::length(&course) / (course.len() - 1) as f64);
        Self { origin: course[0].place, step, reach, seed, is_closed: false, course }
    }

    pub fn length(&self) -> f64 {
        course::length(&self.course)
    }

    /// From about −1 to 1, changing over `size` metres along the line. Each `pattern` is unrelated to the others.
    pub fn drift(&self, along: f64, size: f64, pattern: u32) -> f64 {
        let seed = stream(self.seed, OCTAVES + pattern);
        let at = |along: f64| f64::from(smooth(splat((along / size) as f32), f32x4::ZERO, seed).to_array()[0]);
        if !self.is_closed {
            return at(along);
        }
        // It ends as it began.
        let gone = along / self.length();
        (1.0 - gone) * at(along) + gone * at(along - self.length())
    }

    /// Pushes the line about `distance` aside, in bends of about `size`. Its ends stay.
    pub fn wander(&mut self, distance: f64, size: f64) {
        let length = self.length();
        let moved = |(index, station): (usize, &Station)| {
            let [east, south] = self.heading(index);
            let freedom = ease(station.along.min(length - station.along) / size);
            let bends = self.drift(station.along, size, 0) + 0.35 * self.drift(station.along, 0.4 * size, 2);
            let aside = distance * freedom * bends;
            Station { place: [station.place[0] + aside * south, station.place[1] - aside * east], ..*station }
        };
        self.course = self.course.iter().enumerate().map(moved).collect();
    }

    fn heading(&self, index: usize) -> [f64; 2] {
        let from = self.course[index.saturating_sub(1)].place;
        let to = self.course[(index + 1).min(self.course.len() - 1)].place;
        let length = libm::hypot(to[0] - from[0], to[1] - from[1]).max(1e-30);
        [0, 1].map(|axis| (to[axis] - from[axis]) / length)
    }

    /// From the line to the farthest sample that may change. Near the reach, distances come out short.
    pub fn outermost(&self) -> f64 {
        self.reach * f64::from(MEAN_SQUARE).sqrt()
    }

    pub fn area(&self, frame: Frame) -> Rectangle {
        let [from, to] = course::bounds(&self.course, self.outermost());
        frame.covering(from, to)
    }

    pub fn cost(&self, frame: Frame) -> f64 {
        let band = (self.length() + 2.0 * self.reach) * 2.0 * self.reach / (frame.cell_size * frame.cell_size);
        let area = self.area(frame).work();
        8.0 * area + 120.0 * band.min(area) + 2e4 * self.course.len() as f64
    }

    /// Spurs and gullies, from about −1 to 1. The largest are `size` across.
    pub fn ribs(&self, beside: &Beside, size: f64, cell_size: f64) -> f32x4 {
        let mut sum = f32x4::ZERO;
        let mut size = size as f32;
        let mut amplitude = 1.0;
        for octave in 0..OCTAVES {
            let shown = (size / (FINEST_CELLS * cell_size as f32) - 1.0).min(1.0);
            if shown <= 0.0 {
                break;
            }
            let [x, y] = beside.grain.map(|metres| metres / size);
            let value = smooth(x, y, stream(self.seed, octave));
            // Folded into gullies, which are rounded enough for the grid to show.
            let rounding = (0.7 * cell_size as f32 / size).max(0.04);
            sum += (CREST - 2.0 * (value * value + rounding * rounding).sqrt()) * (amplitude * shown);
            size *= FINER;
            amplitude *= PERSISTENCE;
        }
        sum
    }

    /// Noise that differs from one `level` of a slope to the next, so that ledges come and go.
    pub fn beds(&self, beside: &Beside, size: f64, level: f32x4) -> f32x4 {
        let [x, y] = beside.grain.map(|metres| metres / size as f32 + level);
        smooth(x, y, !self.seed)
    }

    /// Replaces each height within reach by `kernel(where it lies, height)`. Each station has two values to carry.
    pub fn apply(
        &self,
        terrain: &mut Terrain,
        carried: &[[f32; 2]],
        kernel: &(dyn Fn(&Beside, f32x4) -> f32x4 + Sync),
    ) -> Result<()> {
        let frame = terrain.frame();
        let area = self.area(frame);
        let step = self.step.max(frame.cell_size / 2.0);
        let in_nodes = |sample: usize, axis: usize| (sample as f64 * frame.cell_size - self.origin[axis]) / step;
        let first = [in_nodes(area.column, 0), in_nodes(area.row, 1)].map(|node| node.floor() - 1.0);
        let nodes = |end: usize, axis: usize| (in_nodes(end - 1, axis) - first[axis]) as usize + 3;
        let size = [nodes(area.columns().end, 0), nodes(area.rows().end, 1)];
        let [square, leftward, inset, a, b, foot_x, foot_y] = &self.means(carried, step, first, size)?;
        let eastings = Vec::from_iter(area.columns().map(|column| (in_nodes(column, 0) - first[0]) as f32));
        let metres = step as f32;
        let reach = self.reach as f32;
        let outline = Vec::from_iter(self.course.iter().filter(|_| self.is_closed).map(|station| station.place));
        terrain.heights.each_row_of(area, &|index, line| {
            let crossings = crossings(&outline, (area.row + index) as f64 * frame.cell_size);
            let y = splat((in_nodes(area.row + index, 1) - first[1]) as f32);
            lanes::update(line, |at, height| {
                let x = lanes::load(&eastings, at);
                let read = |grid: &Grid| grid.cubic_call(x, y);
                let distance = lanes::max(read(square), f32x4::ZERO).sqrt() * metres;
                let inside = crossings.iter().fold(f32x4::ZERO, |inside, crossing| {
                    let column = (crossing / frame.cell_size - area.column as f64) as f32;
                    lanes::counting(at).simd_gt(column).select(1.0 - inside, inside)
                });
                let is_within = distance.simd_lt(reach) | inside.simd_gt(0.0);
                if !is_within.any() {
                    return height;
                }
                let grain = [(x, foot_x, first[0]), (y, foot_y, first[1])].map(|(own, foot, first)| {
                    (lanes::lerp(read(foot), own, splat(1.0 / GRAIN)) + first as f32) * metres
                });
                let leftward = read(leftward) * metres;
                let beside = Beside {
                    distance,
                    leftward,
                    inset: read(inset) * metres,
                    inside,
                    carried: [a, b].map(read),
                    grain,
                };
                is_within.select(kernel(&beside, height), height)
            });
        });
        Ok(())
    }

    /// In nodes: the squared distance, the distance leftward, and the inset. Then what is carried, and the place on the line.
    fn means(
        &self,
        carried: &[[f32; 2]],
        step: f64,
        first: [f64; 2],
        [width, height]: [usize; 2],
    ) -> Result<[Grid; 7]> {
        let grid = |value: f32| Grid::level_at(width, height, FAINT * value);
        let far = MEAN_SQUARE * SUPPORT * SUPPORT;
        let mut weights = grid(1.0)?;
        let mut grain_weights = grid(1.0)?;
        let mut aside_squares = grid(far)?;
        let mut sums = [grid(far)?, grid(0.0)?, grid(0.0)?, grid(0.0)?, grid(0.0)?, grid(0.0)?, grid(0.0)?];
        let nodes = Frame { width, height, cell_size: 1.0 };
        let length = self.length();
        for (index, (station, &[a, b])) in self.course.iter().zip(carried).enumerate() {
            let [x, y] = [0, 1].map(|axis| (station.place[axis] - self.origin[axis]) / step - first[axis]);
            let [east, south] = self.heading(index).map(|share| share as f32);
            let next = self.course.get(index + 1).unwrap_or(station);
            let share = ((next.along - self.course[index.saturating_sub(1)].along) / step) as f32;
            let to_start = (station.along / step) as f32;
            let to_end = ((length - station.along) / step) as f32;
            let area = nodes.around(x, y, SUPPORT.into());
            for row in area.rows() {
                let down = (row as f64 - y) as f32;
                for column in area.columns().step_by(lanes::LANES) {
                    let across = lanes::counting(0) + (column as f64 - x) as f32;
                    let square = across * across + down * down;
                    let window = lanes::max(1.0 - square / (SUPPORT * SUPPORT), f32x4::ZERO);
                    let softened = square + SOFTNESS * SOFTNESS;
                    let weight = share * window * window / (softened * softened * softened);
                    let left = across * south - down * east;
                    let ahead = across * east + down * south;
                    let inset = lanes::min(to_start + ahead, to_end - ahead);
                    let add = |grid: &mut Grid, value: f32x4| {
                        let sum = grid.lanes(column, row) + value;
                        lanes::store(grid.row_mut(row), column, sum);
                    };
                    add(&mut weights, weight);
                    add(&mut aside_squares, weight * left * left);
                    let values = [square, left, inset, splat(a), splat(b)];
                    sums.iter_mut().zip(values).for_each(|(sum, value)| add(sum, weight * value));
                    let softened = square + GRAIN_SOFTNESS * GRAIN_SOFTNESS;
                    let weight = share * window * window / (softened * softened);
                    add(&mut grain_weights, weight);
                    add(&mut sums[5], weight * x as f32);
                    add(&mut sums[6], weight * y as f32);
                }
            }
        }
        for (index, sum) in sums.iter_mut().chain([&mut aside_squares]).enumerate() {
            sum.zip(if matches!(index, 5 | 6) { &grain_weights } else { &weights }, |sum, weight| sum / weight);
        }
        sums[0].zip(&aside_squares, |square, aside| {
            lanes::lerp(aside, square / MEAN_SQUARE, lanes::ease(square / (NEAR_NODES * NEAR_NODES)))
        });
        Ok(sums)
    }
}

/// A cross-section's curve as a table.
pub struct Section(Grid);

impl Section {
    /// The curve spans so many `cells`. Beyond its ends it is `before` and 1, so that it meets the land.
    pub fn new(points: &[Point], before: Option<f32>, cells: f64) -> Result<Self> {
        let [first, last] = [points[0], points[points.len() - 1]].map(|point| point.x as f32);
        let steps = SECTION_STEPS as f32;
        let mut table = Grid::from_rows(3 * SECTION_STEPS + 1, 2, |_, line| {
            lanes::update(line, |at, _| lanes::clamp(lanes::counting(at) / steps - 1.0, first, last));
        })?;
        remap(&mut table, points, [0.0, 1.0]);
        for line in table.rows_mut() {
            line[2 * SECTION_STEPS + 1..].fill(1.0);
            before.into_iter().for_each(|level| line[..SECTION_STEPS].fill(level));
        }
        gaussian::blur(&mut table, (SECTION_BLUR_CELLS / cells).min(0.2) * f64::from(steps))?;
        Ok(Self(table))
    }

    pub fn at(&self, share: f32x4) -> f32x4 {
        lanes::saturate(self.0.linear((share + 1.0) * SECTION_STEPS as f32, f32x4::ZERO))
    }
}

pub fn ease(share: f64) -> f64 {
    lanes::ease(splat(share as f32)).to_array()[0].into()
}
