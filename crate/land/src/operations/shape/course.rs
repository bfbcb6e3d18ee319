//! The curve through a line's points, seen from above. It does not depend on the resolution.

use crate::{Error, Result};

const MOST_STATIONS: f64 = 4096.0;
/// Between two points.
const FEWEST_STEPS: f64 = 4.0;

#[derive(Debug, Clone, Copy)]
pub struct Station {
    /// Metres east and south.
    pub place: [f64; 2],
    /// Metres from the start.
    pub along: f64,
    /// Which of the line's points this is.
    pub point: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Spline {
    /// Keeps near its chords, and turns at its points.
    Taut,
    /// Nearly the circle through each three points, so that a road's bends are as wide as they can be.
    Round,
}

pub fn check_points(points: &[[f64; 2]]) -> Result<()> {
    for (index, pair) in points.windows(2).enumerate() {
        let [x, y] = pair[1];
        if libm::hypot(x - pair[0][0], y - pair[0][1]) < 1e-6 {
            let name = format!("points[{}]", index + 1);
            return Err(Error::invalid(name, "another place than the point before", format!("({x}, {y}) as well")));
        }
    }
    Ok(())
}

/// Places along the curve, about `spacing` apart unless that would make too many.
pub fn through(points: &[[f64; 2]], spacing: f64, spline: Spline) -> Vec<Station> {
    let chords: Vec<_> = points.windows(2).map(|ends| [0, 1].map(|axis| ends[1][axis] - ends[0][axis])).collect();
    let lengths: Vec<_> = chords.iter().map(|&[x, y]| libm::hypot(x, y).max(1e-9)).collect();
    // No longer than the shorter chord beside it, so that uneven points make no loops.
    let tangent = |point: usize| {
        let before = point.saturating_sub(1);
        let after = point.min(chords.len() - 1);
        let heading = |axis: usize| chords[before][axis] / lengths[before] + chords[after][axis] / lengths[after];
        [0, 1].map(|axis| 0.5 * heading(axis) * lengths[before].min(lengths[after]))
    };
    let units = Vec::from_iter(chords.iter().zip(&lengths).map(|(chord, length)| chord.map(|part| part / length)));
    let heading = |point: usize| {
        let before = point.saturating_sub(1);
        let after = point.min(chords.len() - 1);
        let [x, y] = [0, 1].map(|axis| units[before][axis] * lengths[after] + units[after][axis] * lengths[before]);
        [x, y].map(|part| part / libm::hypot(x, y).max(1e-30))
    };
    // Longer as it turns from its chord, as an arc is, but shorter again at a sharp corner.
    let round = |point: usize, chord: usize| {
        let [x, y] = heading(point);
        let cosine = x * units[chord][0] + y * units[chord][1];
        [x, y].map(|part| part * lengths[chord] * (2.0 / (1.0 + cosine.max(0.0))).min(1.4 * (cosine + 0.2).max(0.2)))
    };
    let spacing = spacing.max(lengths.iter().sum::<f64>() / MOST_STATIONS);
    let mut course = vec![Station { place: points[0], along: 0.0, point: Some(0) }];
    for (index, length) in lengths.iter().enumerate() {
        let count = (length / spacing).round().max(FEWEST_STEPS);
        let [leaving, arriving] = [index, index + 1].map(|point| match spline {
            Spline::Taut => tangent(point),
            Spline::Round => round(point, index),
        });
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

/// The same, back to the first point, with no corner there.
pub fn around(points: &[[f64; 2]], spacing: f64, spline: Spline) -> Vec<Station> {
    let count = points.len();
    let wrapped = Vec::from_iter((0..count + 3).map(|index| points[(index + count - 1) % count]));
    let course = through(&wrapped, spacing, spline);
    let [first, last] =
        [1, count + 1].map(|point| course.iter().take_while(|station| station.point != Some(point)).count());
    let start = course[first].along;
    let renumbered = |station: &Station| Station {
        along: station.along - start,
        point: station.point.map(|point| (point - 1) % count),
        ..*station
    };
    course[first..=last].iter().map(renumbered).collect()
}

pub fn length(course: &[Station]) -> f64 {
    course.last().map_or(0.0, |end| end.along)
}

/// The north-west and south-east corners of the ground within `reach` of a course.
pub fn bounds(course: &[Station], reach: f64) -> [[f64; 2]; 2] {
    let corner = |pick: fn(f64, f64) -> f64, margin: f64| {
        let places = course.iter().map(|station| station.place);
        places.reduce(|a, b| [pick(a[0], b[0]), pick(a[1], b[1])]).unwrap_or_default().map(|end| end + margin)
    };
    [corner(f64::min, -reach), corner(f64::max, reach)]
}
