//! `path`: a road or a river along a smooth curve.

mod heights;
mod river;
mod road;
pub mod shoulders;

use serde::{Deserialize, Serialize};

use super::course::{self, Spline, Station};
use crate::operations::prelude::*;
use crate::operations::roads::{Design, Line, Proposal, Span, farthest_bank, half_width};

pub const MOST_POINTS: usize = 1024;
/// A road's stations lie half its width apart, but no more than the greater of so many metres and this share of it.
const WIDEST_SPACING: [f64; 2] = [6.0, 0.125];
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
    /// That of the stretch which it begins.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
}

parameters! {
    /// Lays a road or a river along a smooth curve through points. A road keeps its grade, and crosses water and deep
    /// ground by bridges and tunnels. A river flows downhill, and its bed never rises.
    pub struct Path {
        /// The places that it passes through. One with no `elevation` follows the ground. Each can have its own `width`,
        /// and a `span` for the stretch of road that it begins.
        points: Vec<Waypoint> = Parameter::points(&[[0.15, 0.7], [0.4, 0.45], [0.6, 0.55], [0.85, 0.3]])
            .with_field("width", Parameter::length(Fixed(1.0), 0.03).automatic("the line's"))
            .with_field("span", Parameter::choice(Span::Ground).automatic("by its depth and its water"))
            .at_most(MOST_POINTS),
        /// What is laid.
        profile: Profile = Parameter::choice(Profile::Road),
        /// The width of the road or the bed. It is never drawn narrower than three samples.
        width: f64 = Parameter::length(ShortSide(0.02), 0.03),
        /// The width of the bank on each side, which then eases into the land.
        shoulder: Option<f64> =
            Parameter::distance(Fixed(0.0), 0.06).automatic("what a road's bank slope needs, or twice a river's width"),
        /// A road's greatest rise for each metre along it.
        max_grade: Option<f64> =
            Parameter::grade(0.0, 100.0).slider(0.02, 0.6).automatic("15%, or more if its ends need it"),
        /// The angle of a road's cuttings and embankments, if it has no `shoulder`.
        bank_slope: f64 = Parameter::degrees(35.0, 1.0, 89.0).slider(10.0, 80.0),
        /// A road's deepest cut or fill. In a project, a deeper stretch becomes a tunnel or a bridge.
        max_depth: Option<f64> = Parameter::length(Fixed(13.0), 0.01).automatic("13 m, or 0.4 of the width if more").advanced(),
        /// Makes a road part of the network: it meets other roads at one height, and has spans and banks at an angle.
        /// Without this it is laid over whatever lies beneath it but pads, with shoulders of twice its width.
        joins_roads: bool = Parameter::flag(true).formerly(false.into()).advanced(),
        /// How far a river's bed lies below the ground.
        depth: Option<f64> = Parameter::distance(Fixed(0.0), 0.01).automatic("a fifth of the width").advanced(),
        /// Higher makes a river wind more.
        meanders: f32 = Parameter::share(0.0),
        /// Makes a river part of the map's water: it takes in tributaries, stops at the sea, and runs on from its end.
        /// Without this it is paint in a trough, which falls from its first point.
        joins_water: bool = Parameter::flag(true).formerly(false.into()).advanced(),
        /// A river that is drawn into the sea ends at the shore, and a road keeps above it.
        sea_level: Option<f32> = Parameter::height(Fixed(0.0)).automatic("the project's, or no sea").advanced(),
    }
}

impl Path {
    fn places(&self) -> Vec<[f64; 2]> {
        self.points.iter().map(|point| [point.x, point.y]).collect()
    }

    /// Places along the curve, close enough together to be joined by straight lines.
    pub fn course(&self) -> Vec<Station> {
        if self.is_joined() {
            let spacing = (self.width / 2.0).min(WIDEST_SPACING[0].max(WIDEST_SPACING[1] * self.width));
            return course::through(&self.places(), spacing, Spline::Round);
        }
        let spacing = (self.width / 2.0).max(self.shoulder() / STATIONS_A_SHOULDER);
        let mut course = course::through(&self.places(), spacing, Spline::Taut);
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
        half_width(self.points.iter().filter_map(|point| point.width).fold(self.width, f64::max), frame.cell_size)
    }

    /// From its center line to the farthest ground that it may change.
    fn outermost(&self, course: &[Station], frame: Frame) -> f64 {
        let half = self.half_width(frame);
        match self.is_joined() {
            true => half + self.shoulder.unwrap_or(farthest_bank(course::length(course), 2.0 * half)) + frame.cell_size,
            false => half + self.shoulder(),
        }
    }
}

impl Operation for Path {
    const CATEGORY: Category = Category::Shape;

    fn check(&self, _: Frame) -> Result<()> {
        course::check_points(&self.places())?;
        self.check_elevations(&self.course())
    }

    fn area(&self, frame: Frame) -> Rectangle {
        let course = self.course();
        let [from, to] = course::bounds(&course, self.outermost(&course, frame));
        frame.covering(from, to)
    }

    fn reach(&self, frame: Frame) -> Reach {
        let course = self.course();
        Reach::Distance(course::length(&course) + 2.0 * (self.outermost(&course, frame) + frame.cell_size))
    }

    fn cost(&self, frame: Frame) -> f64 {
        let course = self.course();
        let stretch = course[1].along + 2.0 * (self.half_width(frame) + self.shoulder());
        let samples = frame.covering([0.0; 2], [stretch; 2]).work();
        course.len() as f64 * (2.0 * samples + frame.height as f64)
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        if self.is_joined() {
            // Bare heights have nowhere to keep a bridge.
            return Design::lay_alone(
                Proposal::Road(self.route(), self.brief(false)),
                self.sea_level,
                terrain,
                context,
            );
        }
        let frame = terrain.frame();
        let mut course = self.course();
        let mut widths = self.widths(&course);
        if self.is_water() {
            self.run_downhill(&mut course, &mut widths, terrain, context)?;
        }
        let levels = self.heights(&course, terrain, context)?;
        let levels = Vec::from_iter(levels.into_iter().map(|level| level as f32));
        let half = self.half_width(frame);
        let halves =
            (0..course.len()).map(|at| widths.get(at).map_or(half, |&width| half_width(width, frame.cell_size)));
        let line = Line::new(course.iter().map(|station| station.place).collect(), halves.collect());
        let stretches = Vec::from_iter(0..line.last());
        let pads = context.pads.iter().filter(|_| self.profile == Profile::Road);
        let pads = Vec::from_iter(pads.map(|pad| (pad, pad.outside())));
        shoulders::lay(&line, half, &levels, &stretches, self.shoulder(), terrain, &|x, y, height, level, share| {
            // A road ends at a pad's edge, so that the pad stays level.
            let off_pads = pads.iter().fold(share, |share, (pad, outside)| {
                outside(x - pad.x as f32, (y - pad.y) as f32).simd_gt(0.0) & share
            });
            // A tributary's trough must not fill that of the river which it joins.
            let level = if self.is_water() { lanes::min(level, height) } else { level };
            off_pads.simd_gt(0.0).select(lanes::mix(height, level, off_pads), height)
        });
        Ok(())
    }
}
