//! Turns a moving pointer into dabs, by distance and by time, so that the rate of events does not matter.

use serde_json::Value;

use super::stroke::MAX_DABS;
use super::{Brush, Dab, Stroke, Tool};
use crate::operations::prelude::*;
use crate::operations::read;

/// The milliseconds between dabs of a pointer held still.
const INTERVAL: f64 = 80.0;
/// A longer gap between events is a paused tab or a stopped debugger, not a hand held still.
const LONGEST_GAP: f64 = 5000.0;
/// Places are rounded to this many digits below the radius. Finer ones would only make files and links longer.
const DIGITS: f64 = 3.0;

parameters! {
    /// Where the pointer is.
    pub struct Sample {
        /// Metres east of the north-west corner.
        x: f64 = Parameter::east(0.0).required(),
        /// Metres south of the north-west corner.
        y: f64 = Parameter::south(0.0).required(),
        /// Milliseconds on any clock.
        time: Option<f64> = Parameter::number(0.0, -1e15, 1e15).automatic("no time passes"),
        /// A pen's pressure.
        pressure: f32 = Parameter::share(1.0),
    }
}

pub struct Gesture {
    pub stroke: Stroke,
    pub brush: Brush,
    last: Option<Sample>,
    /// The share of the way to the next dab.
    due: f64,
}

impl Gesture {
    pub fn new(settings: &Value, frame: Frame) -> Result<Self> {
        let brush: Brush = read(settings, frame)?;
        let stroke = Stroke::new(settings, frame)?;
        Ok(Self { brush, stroke, last: None, due: 0.0 })
    }

    /// Adds the dabs up to `sample`, or moves a stamp or a ramp's far end there. `height` is the terrain's there.
    pub fn move_to(&mut self, sample: Sample, height: f32) -> Result<()> {
        let fineness = libm::pow(10.0, (DIGITS - libm::log10(self.brush.radius)).ceil().max(0.0));
        let round = |metres: f64| (metres * fineness).round() / fineness;
        let dab = |x, y, elevation, pressure| Dab { x: round(x), y: round(y), elevation, pressure };
        let dabs = &mut self.stroke.dabs;
        match &self.last {
            None => {
                let chosen = self.brush.elevation.filter(|_| self.brush.brush == Tool::Flatten);
                dabs.push(dab(sample.x, sample.y, chosen.unwrap_or(height), sample.pressure));
            }
            Some(_) if self.brush.brush == Tool::Stamp => dabs[0] = dab(sample.x, sample.y, height, sample.pressure),
            Some(_) if self.brush.brush == Tool::Ramp => {
                dabs.truncate(1);
                if libm::hypot(round(sample.x) - dabs[0].x, round(sample.y) - dabs[0].y) > 1e-6 {
                    dabs.push(dab(sample.x, sample.y, height, sample.pressure));
                }
            }
            Some(last) => {
                let tool = self.brush.brush;
                let travel = libm::hypot(sample.x - last.x, sample.y - last.y) / (tool.spacing() * self.brush.radius);
                let times = sample.time.zip(last.time).filter(|_| tool.builds_up());
                let wait = times.map_or(0.0, |(now, then)| (now - then).min(LONGEST_GAP) / INTERVAL);
                let advance = travel.max(wait);
                // The slack keeps a dab that falls on the sample itself but for rounding.
                let count = (self.due + advance + 1e-9).floor();
                let total = dabs.len() as f64 + count;
                if total > MAX_DABS as f64 {
                    return Err(Error::invalid("a stroke", format!("at most {MAX_DABS} dabs long"), total));
                }
                let elevation = dabs[0].elevation;
                for index in 1..=count as usize {
                    let share = ((index as f64 - self.due) / advance).min(1.0);
                    let between = |from: f64, to: f64| from + (to - from) * share;
                    let pressure = between(last.pressure.into(), sample.pressure.into()) as f32;
                    dabs.push(dab(between(last.x, sample.x), between(last.y, sample.y), elevation, pressure));
                }
                self.due += advance - count;
            }
        }
        self.last = Some(sample);
        Ok(())
    }

    /// A ramp needs both its ends.
    pub fn has_effect(&self) -> bool {
        self.stroke.dabs.len() > usize::from(self.brush.brush == Tool::Ramp)
    }
}
