//! `path`: a road or a river along a smooth curve.

mod heights;
mod river;

use serde::{Deserialize, Serialize};

use super::course::{self, Station};
use super::pad::Pad;
use crate::operations::prelude::*;

/// A little over a cell's diagonal.
const LEAST_HALF_WIDTH_CELLS: f64 = 1.42;
/// The bank goes from the nearest stretch's level to the mean of all within the first of this many parts.
const BANK_PARTS: f32 = 4.0;
/// Stations lie no closer than this many to a shoulder's width.
const STATIONS_A_SHOULDER: f64 = 16.0;

choices! {
    pub enum Profile { Road, River }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Waypoint {
    pub x: f64,
    pub y: f64,
    pub elevation: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub width: Option<f64>,
}

parameters! {
    /// Lays a road or a river along a smooth curve through points. A road is level across its width. A river flows
    /// downhill, and its bed never rises.
    pub struct Path {
        /// The places that it passes through. One with no `elevation` follows the ground. Each can have its own `width`.
        points: Vec<Waypoint> = Parameter::points(&[[0.15, 0.7], [0.4, 0.45], [0.6, 0.55], [0.85, 0.3]]).with_widths(),
        /// What is laid.
        profile: Profile = Parameter::choice(Profile::Road),
        /// The width of the road or the bed. It is never drawn narrower than three samples.
        width: f64 = Parameter::length(ShortSide(0.02), 0.03),
        /// The width of the bank on each side.
        shoulder: Option<f64> = Parameter::distance(Fixed(0.0), 0.06).automatic("twice the width"),
        /// A road's greatest rise for each metre along it.
        max_grade: Option<f64> =
            Parameter::grade(0.0, 100.0).slider(0.02, 0.6).automatic("15%, or more if its ends need it"),
        /// How far a river's bed lies below the ground.
        depth: Option<f64> = Parameter::distance(Fixed(0.0), 0.01).automatic("a fifth of the width").advanced(),
        /// Higher makes a river wind more.
        meanders: f32 = Parameter::share(0.0),
        /// Makes a river part of the map's water: it takes in tributaries, stops at the sea, and runs on from its end.
        /// Without this it is paint in a trough, which falls from its first point.
        joins_water: bool = Parameter::flag(true).formerly(false.into()).advanced(),
        /// A river that is drawn into the sea ends at the shore.
        sea_level: Option<f32> = Parameter::height(Fixed(0.0)).automatic("the project's, or no sea").advanced(),
    }
}

/// Wide enough that all four samples around any place on the center line are part of the path.
fn half_of(width: f64, frame: Frame) -> f64 {
    (width / 2.0).max(LEAST_HALF_WIDTH_CELLS * frame.cell_size)
}

impl Path {
    fn places(&self) -> Vec<[f64; 2]> {
        self.points.iter().map(|point| [point.x, point.y]).collect()
    }

    /// Places along the curve, close enough together to be joined by straight lines.
    pub fn course(&self) -> Vec<Station> {
        let mut course = course::through(&self.places(), (self.width / 2.0).max(self.shoulder() / STATIONS_A_SHOULDER));
        self.wind(&mut course);
        course
    }

    /// One for each station, or none if no point has its own.
    pub fn widths(&self, course: &[Station]) -> Vec<f64> {
        if self.points.iter().all(|point| point.width.is_none()) {
            return Vec::new();
        }
        let own = |station: &Station| Some((station.along, self.points[station.point?].width.unwrap_or(self.width)));
        let given = Vec::from_iter(course.iter().filter_map(own));
        let between = |station: &Station| {
            let next = given.partition_point(|&(along, _)| along < station.along).clamp(1, given.len() - 1);
            let [(start, from), (end, to)] = [given[next - 1], given[next]];
            from + (to - from) * super::sweep::ease((station.along - start) / (end - start).max(1e-30))
        };
        course.iter().map(between).collect()
    }

    fn shoulder(&self) -> f64 {
        self.shoulder.unwrap_or(2.0 * self.width)
    }

    /// Where it is widest.
    fn half_width(&self, frame: Frame) -> f64 {
        half_of(self.points.iter().filter_map(|point| point.width).fold(self.width, f64::max), frame)
    }

    /// Whether the two reshape some of the same ground.
    pub fn touches(&self, pad: &Pad, frame: Frame) -> bool {
        let reach = self.half_width(frame) + self.shoulder() + pad.shoulder();
        self.course().iter().any(|station| pad.distance_to(station.place) <= reach)
    }
}

impl Operation for Path {
    const CATEGORY: Category = Category::Shape;

    fn check(&self, _: Frame) -> Result<()> {
        course::check_points(&self.places())?;
        self.check_elevations(&self.course())
    }

    fn area(&self, frame: Frame) -> Rectangle {
        let [from, to] = course::bounds(&self.course(), self.half_width(frame) + self.shoulder());
        frame.covering(from, to)
    }

    fn reach(&self, frame: Frame) -> Reach {
        let length = course::length(&self.course());
        Reach::Distance(length + self.half_width(frame) + self.shoulder() + 2.0 * frame.cell_size)
    }

    fn cost(&self, frame: Frame) -> f64 {
        let course = self.course();
        let stretch = course[1].along + 2.0 * (self.half_width(frame) + self.shoulder());
        let samples = frame.covering([0.0; 2], [stretch; 2]).work();
        course.len() as f64 * (2.0 * samples + frame.height as f64)
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let frame = terrain.frame();
        let mut course = self.course();
        let mut widths = self.widths(&course);
        if self.is_water() {
            self.run_downhill(&mut course, &mut widths, terrain, context)?;
        }
        let levels = self.heights(&course, terrain, context)?;
        let half = self.half_width(frame);
        let shoulder = self.shoulder().max(1e-6 * frame.cell_size);
        let reach = half + shoulder;
        let stretches: Vec<_> = (course.windows(2).zip(levels.windows(2)).enumerate())
            .map(|(index, (ends, levels))| {
                let from = ends[0].place;
                let to = ends[1].place;
                let corner = |pick: fn(f64, f64) -> f64, margin| [0, 1].map(|axis| pick(from[axis], to[axis]) + margin);
                let area = frame.covering(corner(f64::min, -reach), corner(f64::max, reach));
                let narrowing = widths.get(index).map_or(0.0, |&width| (half - half_of(width, frame)) as f32);
                Stretch { from, to, levels: [levels[0] as f32, levels[1] as f32], narrowing, area }
            })
            .collect();
        let pads: Vec<_> = context.pads.iter().map(|pad| (pad, pad.outside())).collect();
        let mut sums = RowSums::new(frame, half as f32, shoulder as f32);
        for row in self.area(frame).rows() {
            let y = row as f64 * frame.cell_size;
            let mut span = Rectangle::EMPTY;
            for stretch in stretches.iter().filter(|stretch| stretch.area.rows().contains(&row)) {
                sums.include(stretch, y);
                span = span.union(stretch.area);
            }
            lanes::update(&mut terrain.heights.row_mut(row)[span.columns()], |at, height| {
                let (level, share) = sums.take(span.column + at);
                let x = lanes::counting(span.column + at) * frame.cell_size as f32;
                // A road ends at a pad's edge, so that the pad stays level.
                let off_pads =
                    pads.iter().filter(|_| self.profile == Profile::Road).fold(share, |share, (pad, outside)| {
                        outside(x - pad.x as f32, (y - pad.y) as f32).simd_gt(0.0) & share
                    });
                // A tributary's trough must not fill that of the river which it joins.
                let level = if self.is_water() { lanes::min(level, height) } else { level };
                off_pads.simd_gt(0.0).select(lanes::mix(height, level, off_pads), height)
            });
        }
        Ok(())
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
