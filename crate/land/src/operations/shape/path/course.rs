//! A path's curve, seen from above. It does not depend on the resolution.

use super::Path;

const MOST_STATIONS: f64 = 4096.0;
/// Stations lie no closer than this many to a shoulder's width, unless two points would have fewer steps than so many.
const STATIONS_A_SHOULDER: f64 = 16.0;
const FEWEST_STEPS: f64 = 4.0;

#[derive(Debug, Clone, Copy)]
pub struct Station {
    /// Metres east and south.
    pub place: [f64; 2],
    /// Metres from the start.
    pub along: f64,
    /// Which of the path's points this is.
    pub point: Option<usize>,
}

impl Path {
    /// Places along the curve, close enough together to be joined by straight lines.
    pub fn course(&self) -> Vec<Station> {
        let points: Vec<_> = self.points.iter().map(|point| [point.x, point.y]).collect();
        let chords: Vec<_> = points.windows(2).map(|ends| [0, 1].map(|axis| ends[1][axis] - ends[0][axis])).collect();
        let lengths: Vec<_> = chords.iter().map(|&[x, y]| libm::hypot(x, y).max(1e-9)).collect();
        // No longer than the shorter chord beside it, so that uneven points make no loops.
        let tangent = |point: usize| {
            let before = point.saturating_sub(1);
            let after = point.min(chords.len() - 1);
            let heading = |axis: usize| chords[before][axis] / lengths[before] + chords[after][axis] / lengths[after];
            [0, 1].map(|axis| 0.5 * heading(axis) * lengths[before].min(lengths[after]))
        };
        let spacing = (self.width / 2.0)
            .max(self.shoulder() / STATIONS_A_SHOULDER)
            .max(lengths.iter().sum::<f64>() / MOST_STATIONS);
        let mut course = vec![Station { place: points[0], along: 0.0, point: Some(0) }];
        for (index, length) in lengths.iter().enumerate() {
            let count = (length / spacing).round().max(FEWEST_STEPS);
            let leaving = tangent(index);
            let arriving = tangent(index + 1);
            for step in 1..=count as usize {
                let gone = step as f64 / count;
                let last = course[course.len() - 1];
                let place = [0, 1].map(|axis| {
                    let bend = (1.0 - gone) * (leaving[axis] - chords[index][axis])
                        - gone * (arriving[axis] - chords[index][axis]);
                    points[index][axis] + gone * (chords[index][axis] + (1.0 - gone) * bend)
                });
                let along = last.along + libm::hypot(place[0] - last.place[0], place[1] - last.place[1]);
                course.push(Station { place, along, point: (gone == 1.0).then_some(index + 1) });
            }
        }
        course
    }
}
