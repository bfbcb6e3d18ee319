//! `ramp`: an even slope between two points.

use std::ops::Range;

use super::{eastings, taper_at};
use crate::operations::prelude::*;

/// Beyond a round end the ground may rise or fall this steeply, so that a ramp which meets it there keeps its slope.
const LANDING_GRADE: f32 = 0.35;
/// The share of the radius inside the border where rounding could still leave some of the ground.
const BORDER_SLACK: f32 = 1e-4;

choices! {
    pub enum Ends { Round, Square }
}

fn end(east: f64, elevation: f64) -> Parameter {
    let elevation = Parameter::height(if elevation == 0.0 { Fixed(0.0) } else { Extent(elevation) });
    Parameter::point([("x", Parameter::east(east)), ("y", Parameter::south(0.5)), ("elevation", elevation)])
}

parameters! {
    /// Lays an even slope from one point to another.
    pub struct Ramp {
        /// One end, and its height.
        from: Point = end(0.2, 0.0),
        /// The other end, and its height.
        to: Point = end(0.8, 0.08),
        /// Half the width.
        radius: f64 = Parameter::length(ShortSide(0.08), 0.25),
        /// The outer share of the radius over which the ramp meets the ground.
        border: f32 = Parameter::share(0.5),
        /// `round` ends meet the ground as the sides do. `square` ends stop short, in a wall if the ground is elsewhere.
        ends: Ends = Parameter::choice(Ends::Round).formerly("square".into()).advanced(),
    }
}

impl Ramp {
    pub fn length(&self) -> f64 {
        libm::hypot(self.to.x - self.from.x, self.to.y - self.from.y)
    }
}

impl Operation for Ramp {
    const CATEGORY: Category = Category::Shape;

    fn check(&self, _: Frame) -> Result<()> {
        if self.length() < 1e-6 {
            return Err(Error::invalid(
                "to",
                "another place than from",
                format!("({}, {}) as well", self.to.x, self.to.y),
            ));
        }
        Ok(())
    }

    fn area(&self, frame: Frame) -> Rectangle {
        let Self { from, to, radius, .. } = *self;
        let [east, south] = match self.ends {
            Ends::Round => [radius; 2],
            Ends::Square => [to.y - from.y, to.x - from.x].map(|span| span.abs() / self.length() * radius),
        };
        frame.covering(
            [from.x.min(to.x) - east, from.y.min(to.y) - south],
            [from.x.max(to.x) + east, from.y.max(to.y) + south],
        )
    }

    fn reach(&self, _: Frame) -> Reach {
        Reach::Point
    }

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        let Self { from, to, border, ends, .. } = *self;
        let radius = self.radius as f32;
        let length = self.length() as f32;
        let [x, y] = [to.x - from.x, to.y - from.y].map(|span| (span / self.length()) as f32);
        let landing_grade = LANDING_GRADE.max((to.elevation - from.elevation).abs() / length);
        let core = radius * (1.0 - border - BORDER_SLACK);
        let area = self.area(terrain.frame());
        if area.is_empty() {
            return Ok(());
        }
        let east = eastings(area, terrain.cell_size, from.x);
        // The ends that lie west and east, each as a share of the way along and a height.
        let mut tips = [(0.0, from.elevation), (1.0, to.elevation)];
        if x < 0.0 {
            tips.reverse();
        }
        // Each row is cut into runs, so that only the samples beyond the ends pay for shaping those.
        for row in area.rows() {
            let south = (row as f64 * terrain.cell_size - from.y) as f32;
            let line = &mut terrain.heights.row_mut(row)[area.columns()];
            let along = move |east: f32x4| (east * x + south * y) / length;
            let aside = move |east: f32x4| east * y - south * x;
            let level = move |east| lanes::lerp(splat(from.elevation), splat(to.elevation), along(east));
            let band = run_within(&east, 0..east.len(), [y, -(south * x)], [-radius, radius]);
            let middle = run_within(&east, band.clone(), [x, south * y], [f32::MIN_POSITIVE, length.next_down()]);
            let covered = run_within(&east, middle.clone(), [y, -(south * x)], [-core, core]);

            update(line, &east, covered.clone(), |east, _| level(east));
            for side in [middle.start..covered.start, covered.end..middle.end] {
                update(line, &east, side, |east, height| {
                    lanes::mix(height, level(east), taper_at(aside(east).abs(), radius, border))
                });
            }
            for (run, (tip, elevation)) in [band.start..middle.start, middle.end..band.end].into_iter().zip(tips) {
                match ends {
                    Ends::Round => update(line, &east, run, |east, height| {
                        let beyond = (along(east) - tip).abs() * length;
                        let leeway = beyond * landing_grade;
                        let target = lanes::min(lanes::max(height, elevation - leeway), elevation + leeway);
                        let distance = (aside(east) * aside(east) + beyond * beyond).sqrt();
                        lanes::mix(height, target, taper_at(distance, radius, border))
                    }),
                    Ends::Square => update(line, &east, run, |east, height| {
                        // The slack keeps the samples at both ends, which rounding could put just outside.
                        let is_between = along(east).simd_ge(-1e-6) & along(east).simd_le(1.0 + 1e-6);
                        lanes::mix(height, splat(elevation), is_between & taper_at(aside(east).abs(), radius, border))
                    }),
                }
            }
        }
        Ok(())
    }
}

/// The part of `run` in which `east · slope + offset` is from `low` to `high`.
#[inline(always)]
fn run_within(east: &[f32], run: Range<usize>, [slope, offset]: [f32; 2], [low, high]: [f32; 2]) -> Range<usize> {
    let [slope, offset, low, high] =
        if slope < 0.0 { [-slope, -offset, -high, -low] } else { [slope, offset, low, high] };
    let value = |index: usize| east[index] * slope + offset;
    // The values rise evenly but for rounding, so a guess is at most a few samples out.
    let rise = (value(east.len() - 1) - value(0)) / (east.len() - 1) as f32;
    let first_above = |start: usize, limit: f32| {
        let mut index = (((limit - value(0)) / rise) as usize).clamp(start, run.end);
        while index > start && value(index - 1) > limit {
            index -= 1;
        }
        while index < run.end && value(index) <= limit {
            index += 1;
        }
        index
    };
    let start = first_above(run.start, low.next_down());
    start..first_above(start, high)
}

/// Replaces each height in `run` by `kernel(metres east, height)`.
#[inline(always)]
fn update(line: &mut [f32], east: &[f32], run: Range<usize>, kernel: impl Fn(f32x4, f32x4) -> f32x4) {
    let east = &east[run.start..];
    lanes::update(&mut line[run], |at, height| kernel(lanes::load(east, at), height));
}
