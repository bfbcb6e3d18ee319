//! A path's height at each station: as near the ground as its grade, or flowing water, allows.

use super::{Path, Profile, Station};
use crate::operations::prelude::*;
use crate::operations::roads::{USUAL_GRADE, cannot_climb};

/// An automatic grade leaves this much room over the least that would do, so that the road can follow the land.
const ROOM: f64 = 1.6;
const SMOOTHING_PASSES: usize = 24;

/// A station, and the height that it must have.
#[derive(Clone, Copy)]
pub(super) struct Pin {
    pub station: usize,
    pub level: f64,
}

impl Path {
    pub(super) fn given(&self, course: &[Station]) -> Vec<Pin> {
        let pin = |(index, station): (usize, &Station)| {
            let elevation = self.points[station.point?].elevation?;
            Some(Pin { station: index, level: elevation.into() })
        };
        course.iter().enumerate().filter_map(pin).collect()
    }

    pub(super) fn check_elevations(&self, course: &[Station]) -> Result<()> {
        let given = self.given(course);
        if self.profile == Profile::Road {
            return self.too_steep(course, &given).map_or(Ok(()), Err);
        }
        let Some(&[before, after]) = given.windows(2).find(|pair| pair[1].level > pair[0].level) else { return Ok(()) };
        let name = format!("points[{}].elevation", course[after.station].point.unwrap_or_default());
        Err(Error::invalid(name, format!("at most {}, as a river never rises", before.level), after.level))
    }

    fn too_steep(&self, course: &[Station], pins: &[Pin]) -> Option<Error> {
        let allowed = self.max_grade?;
        let (rise, length) = steepest(course, pins);
        (rise > allowed * length * (1.0 + 1e-6)).then(|| Error::Refused(cannot_climb(rise, length, allowed)))
    }

    /// Between two neighbors that both have an elevation, the path is a ramp.
    pub(super) fn draw_ramps(&self, course: &[Station], levels: &mut [f64]) {
        for pair in self.given(course).windows(2) {
            let Pin { station: first, level: from } = pair[0];
            let Pin { station: last, level: to } = pair[1];
            if course[first].point.map(|point| point + 1) != course[last].point {
                continue;
            }
            let length = (course[last].along - course[first].along).max(1e-30);
            for at in first..=last {
                levels[at] = from + (to - from) * (course[at].along - course[first].along) / length;
            }
        }
    }

    pub(super) fn heights(&self, course: &[Station], terrain: &Terrain, context: &Context) -> Result<Vec<f64>> {
        let ground: Vec<f64> = course.iter().map(|at| context.height_at(terrain, at.place)).collect();
        let given = self.given(course);
        let mut levels = ground.clone();
        for _ in 0..SMOOTHING_PASSES {
            let mut before = levels[0];
            for index in 1..levels.len() - 1 {
                let smoothed = 0.5 * levels[index] + 0.25 * (before + levels[index + 1]);
                before = std::mem::replace(&mut levels[index], smoothed);
            }
        }
        if self.profile == Profile::River {
            let depth = self.depth();
            levels.iter_mut().zip(&ground).for_each(|(level, ground)| *level = level.min(*ground) - depth);
        }
        self.draw_ramps(course, &mut levels);
        if self.profile == Profile::River {
            return Ok(falling(levels, &given));
        }

        let mut pins = given;
        let ends = [0, course.len() - 1].map(|station| Pin { station, level: ground[station] });
        for pin in self.on_pads(course, terrain, context).into_iter().chain(ends) {
            if pins.iter().all(|earlier| earlier.station != pin.station) {
                pins.push(pin);
            }
        }
        let mut in_order = pins.clone();
        in_order.sort_by_key(|pin| pin.station);
        if let Some(error) = self.too_steep(course, &in_order) {
            context.warn(error)?;
        }
        let (rise, length) = steepest(course, &in_order);
        let grade = self.max_grade.unwrap_or(USUAL_GRADE.max(ROOM * rise / length));
        Ok(graded(course, &levels, &pins, grade))
    }

    fn on_pads(&self, course: &[Station], terrain: &Terrain, context: &Context) -> Vec<Pin> {
        let mut pins = Vec::new();
        let margin = f64::from(2.0 * self.half_width(terrain.frame()) as f32);
        for pad in context.pads.iter().rev() {
            let level = context.height_at(terrain, [pad.x, pad.y]);
            let is_on = |place| pad.distance_to(place) <= margin;
            pins.extend((0..course.len()).filter(|&at| is_on(course[at].place)).map(|station| Pin { station, level }));
        }
        pins
    }
}

/// The rise and the length between the two neighboring pins with the greatest grade.
fn steepest(course: &[Station], pins: &[Pin]) -> (f64, f64) {
    let mut steepest = (0.0, 1.0);
    for pair in pins.windows(2) {
        let rise = (pair[1].level - pair[0].level).abs();
        let length = (course[pair[1].station].along - course[pair[0].station].along).max(1e-9);
        let (most_rise, its_length) = steepest;
        if rise * its_length > most_rise * length {
            steepest = (rise, length);
        }
    }
    steepest
}

fn falling(mut levels: Vec<f64>, pins: &[Pin]) -> Vec<f64> {
    for &Pin { station: at, level } in pins {
        levels[..at].iter_mut().for_each(|upstream| *upstream = upstream.max(level));
        levels[at] = level;
    }
    for at in 1..levels.len() {
        levels[at] = levels[at].min(levels[at - 1]);
    }
    levels
}

/// Halfway between the line that only cuts and the one that only fills, then held to the pins. Each of those keeps
/// to `grade`, so the result does. A pin that earlier ones put out of reach is approached as nearly as it can be.
fn graded(course: &[Station], levels: &[f64], pins: &[Pin], grade: f64) -> Vec<f64> {
    let envelope = |sign: f64| {
        let mut line: Vec<_> = levels.iter().map(|level| sign * level).collect();
        let steps = (1..line.len()).map(|at| (at, at - 1));
        for (at, from) in steps.clone().chain(steps.rev().map(|(at, from)| (from, at))) {
            line[at] = line[at].min(line[from] + grade * (course[at].along - course[from].along).abs());
        }
        line
    };
    let mut bounds = vec![[f64::MIN, f64::MAX]; levels.len()];
    for &Pin { station: at, level } in pins {
        let level = level.max(bounds[at][0]).min(bounds[at][1]);
        for (bound, station) in bounds.iter_mut().zip(course) {
            let slack = grade * (station.along - course[at].along).abs();
            *bound = [bound[0].max(level - slack), bound[1].min(level + slack)];
        }
    }
    let middle = envelope(1.0).into_iter().zip(envelope(-1.0)).map(|(cut, fill)| (cut - fill) / 2.0);
    middle.zip(bounds).map(|(level, [low, high])| level.max(low).min(high)).collect()
}
