//! `cliff`: an escarpment along a line.

use super::sweep::{self, HIGHEST_RIB, LinePoint, Section, Sweep};
use crate::operations::parameter::CurveShape;
use crate::operations::prelude::*;

const SECTIONS: &[CurveShape] = &[
    CurveShape { title: "Apron", points: &[[0.0, 0.0], [0.3, 0.12], [0.66, 0.42], [0.78, 0.92], [1.0, 1.0]] },
    CurveShape { title: "Sheer", points: &[[0.0, 0.0], [0.42, 0.06], [0.56, 0.95], [1.0, 1.0]] },
    CurveShape {
        title: "Stepped",
        points: &[
            [0.0, 0.0],
            [0.2, 0.1],
            [0.26, 0.34],
            [0.48, 0.42],
            [0.54, 0.66],
            [0.76, 0.73],
            [0.82, 0.97],
            [1.0, 1.0],
        ],
    },
];
/// At full roughness, in widths: how far bays and buttresses stand in and out, and how broad the largest are.
const BAYS: f64 = 0.75;
const BAY: f64 = 2.6;
/// At full roughness, in widths: how far the line wanders and over what length, and how far its ledges stray.
const WANDER: f64 = 0.7;
const BEND: f64 = 4.0;
const LEDGES: f32 = 0.3;
/// At full roughness: how much hollows shorten the slope behind, and their breadth against its length.
const HOLLOWS: f32 = 0.35;
const HOLLOW: f64 = 0.9;
/// The raised ground narrows by this much at each end, for each metre behind the line.
const NARROWING: f32 = 0.35;
/// At full roughness: how much the height varies, over so many widths.
const SWELL: f64 = 0.4;
const SWELL_LENGTH: f64 = 4.0;
/// Each end sinks over this many heights, or this share of the length if that is less.
const END_HEIGHTS: f64 = 7.0;
const END_SHARE: f64 = 0.35;
/// In widths: how far behind its rim a plateau becomes level.
const RIM: f64 = 2.0;
/// Neither the face nor the slope behind it is drawn narrower than this.
const LEAST_CELLS: f64 = 2.0;

parameters! {
    /// Raises the land to the left of a smooth curve through points, with a cliff along the curve. The raised ground
    /// slopes back into the land, and sinks toward both ends. A closed one is a plateau.
    pub struct Cliff {
        /// The places that it passes through.
        points: Vec<LinePoint> = Parameter::line(&[[0.15, 0.66], [0.4, 0.52], [0.6, 0.56], [0.85, 0.4]]),
        /// From the foot to the top.
        height: f64 = Parameter::distance(ShortSide(0.025), 0.08).upward(),
        /// The ground that the cross-section spans. Lower is steeper.
        width: f64 = Parameter::length(ShortSide(0.05), 0.16),
        /// From the foot at the left to the top at the right.
        section: Vec<Point> = Parameter::section(SECTIONS),
        /// Raises the other side.
        flip: bool = Parameter::flag(false),
        /// Joins the last point to the first, and raises all the ground inside. With `flip` it walls that ground in.
        closed: bool = Parameter::flag(false).formerly(false.into()),
        /// How far behind the top the raised ground takes to come down.
        back_slope: f64 = Parameter::length(ShortSide(0.24), 0.6),
        /// Higher gives it bays, buttresses and an uneven top.
        roughness: f64 = Parameter::share(0.5),
        /// Another number gives other bays and buttresses.
        seed: u32 = Parameter::seed(),
    }
}

impl Cliff {
    fn width(&self, frame: Frame) -> f64 {
        self.width.max(LEAST_CELLS * frame.cell_size)
    }

    /// From the line to the farthest that the top or the foot may lie.
    fn face_reach(&self, frame: Frame) -> f64 {
        (0.5 + BAYS * self.roughness) * self.width(frame)
    }

    fn is_plateau(&self) -> bool {
        self.closed && !self.flip
    }

    fn back_slope(&self, frame: Frame) -> f64 {
        if self.is_plateau() { RIM * self.width(frame) } else { self.back_slope.max(LEAST_CELLS * frame.cell_size) }
    }

    fn sweep(&self, frame: Frame) -> Sweep {
        let lay = if self.closed { Sweep::closed } else { Sweep::new };
        let mut sweep = lay(&self.points, self.face_reach(frame) + self.back_slope(frame), self.seed);
        sweep.wander(WANDER * self.roughness * self.width(frame), BEND * self.width(frame));
        sweep
    }
}

impl Operation for Cliff {
    const CATEGORY: Category = Category::Shape;

    fn check(&self, _: Frame) -> Result<()> {
        sweep::check(&self.points, &self.section)?;
        if self.closed { sweep::check_closed(&self.points) } else { Ok(()) }
    }

    fn area(&self, frame: Frame) -> Rectangle {
        self.sweep(frame).area(frame)
    }

    fn reach(&self, _: Frame) -> Reach {
        Reach::Point
    }

    fn cost(&self, frame: Frame) -> f64 {
        self.sweep(frame).cost(frame)
    }

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        let frame = terrain.frame();
        let width = self.width(frame);
        let sweep = self.sweep(frame);
        let height_at =
            |along| self.height * (1.0 + SWELL * self.roughness * sweep.drift(along, SWELL_LENGTH * width, 1));
        let carried = Vec::from_iter(sweep.course.iter().map(|station| [height_at(station.along) as f32, 0.0]));
        let section = Section::new(&self.section, Some(0.0), width / frame.cell_size)?;
        let end = (END_HEIGHTS * self.height).max(width).min(END_SHARE * sweep.length()) as f32;
        let face_reach = self.face_reach(frame) as f32;
        let back_slope = self.back_slope(frame) as f32;
        let side = if self.flip { -1.0 } else { 1.0 };
        let bays = (BAYS * self.roughness) as f32;
        let roughness = self.roughness as f32;
        let plateau = if self.is_plateau() { self.height as f32 } else { 0.0 };
        sweep.apply(terrain, &carried, &|beside, ground| {
            let mut across = beside.leftward * (side / width as f32) + 0.5;
            if (across - 0.5).abs().simd_lt(1.5 + 3.0 * bays).any() {
                across -= bays * sweep.ribs(beside, BAY * width, frame.cell_size);
                across += LEDGES * roughness * sweep.beds(beside, width, across);
            }
            let face = section.at(across);
            let level = beside.inside * plateau;
            if (face + level).simd_eq(0.0).all() {
                return ground;
            }
            let hollows = HIGHEST_RIB - sweep.ribs(beside, HOLLOW * f64::from(back_slope), frame.cell_size);
            let behind = (beside.distance - face_reach) / back_slope * (1.0 + HOLLOWS * roughness * hollows);
            if self.closed {
                return ground + lanes::lerp(level, beside.carried[0] * face, lanes::ease(1.0 - behind));
            }
            let ends = lanes::ease((beside.inset - NARROWING * beside.distance * lanes::saturate(behind)) / end);
            ground + beside.carried[0] * face * lanes::ease(1.0 - behind) * ends
        })
    }
}
