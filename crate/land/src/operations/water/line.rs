//! A river's center line, as stations.

use crate::operations::prelude::*;

/// Metres east and south.
pub type Place = [f32; 2];

#[derive(Debug, Clone, Copy, Default)]
pub struct Station {
    pub place: Place,
    pub width: f32,
    pub depth: f32,
    /// From 0 in a gorge to 1 on an open plain.
    pub freedom: f32,
    /// How far to each side a delta has built land. It is below zero at the tip, where that sinks.
    pub delta: Option<f32>,
    /// In a drawn river's trough, how deep the water stands.
    pub filled: Option<f32>,
}

pub fn lerp(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

pub fn between(from: Place, to: Place, share: f32) -> Place {
    [0, 1].map(|axis| lerp(from[axis], to[axis], share))
}

/// From 0 at `from` to 1 at `to`.
pub fn ramp(value: f32, from: f32, to: f32) -> f32 {
    lanes::ease(splat((value - from) / (to - from))).to_array()[0]
}

pub fn distance(from: Place, to: Place) -> f32 {
    let [east, south] = [to[0] - from[0], to[1] - from[1]];
    (east * east + south * south).sqrt()
}

/// Of length one, or none between equal places.
pub fn direction(from: Place, to: Place) -> Place {
    let length = distance(from, to).max(1e-30);
    [(to[0] - from[0]) / length, (to[1] - from[1]) / length]
}

/// So many metres `ahead` of a place along a heading, and to the `right` of that.
pub fn beside(place: Place, [east, south]: Place, ahead: f32, right: f32) -> Place {
    [place[0] + ahead * east - right * south, place[1] + ahead * south + right * east]
}

/// The direction at a station, between those `span` before and after it.
pub fn heading(stations: &[Station], index: usize, span: usize) -> Place {
    direction(stations[index.saturating_sub(span)].place, stations[(index + span).min(stations.len() - 1)].place)
}

/// The metres from the first station to each.
pub fn lengths(stations: &[Station]) -> Vec<f32> {
    let mut along = vec![0.0; stations.len()];
    for index in 1..stations.len() {
        along[index] = along[index - 1] + distance(stations[index - 1].place, stations[index].place);
    }
    along
}

/// The fall for each metre at each station, between those `span` before and after it.
pub fn grades(heights: &[f32], along: &[f32], span: usize) -> Vec<f32> {
    let grade = |index: usize| {
        let [before, after] = [index.saturating_sub(span), (index + span).min(along.len() - 1)];
        (heights[before] - heights[after]) / (along[after] - along[before]).max(1e-30)
    };
    (0..along.len()).map(grade).collect()
}

/// A grid whose cells are of `cell_size`, at four places in a row to the `right` of a heading.
#[inline(never)]
pub fn across(grid: &Grid, cell_size: f32, place: Place, [east, south]: Place, right: f32x4) -> f32x4 {
    grid.linear((place[0] - right * south) / cell_size, (place[1] + right * east) / cell_size)
}

pub fn ground_at(terrain: &Terrain, place: Place) -> f32 {
    across(&terrain.heights, terrain.cell_size as f32, place, [0.0; 2], f32x4::ZERO).to_array()[0]
}

/// The index of the sample nearest to a place.
pub fn nearest_sample(frame: Frame, [x, y]: Place) -> usize {
    let index = |metres: f32, samples: usize| ((metres / frame.cell_size as f32 + 0.5) as usize).min(samples - 1);
    index(y, frame.height) * frame.width + index(x, frame.width)
}

/// The four samples around a place, and their weights there.
pub fn corners(frame: Frame, place: Place) -> [(usize, f32); 4] {
    let split = |metres: f32, samples: usize| {
        let cells = metres / frame.cell_size as f32;
        let first = (cells as usize).min(samples - 2);
        (first, (cells - first as f32).clamp(0.0, 1.0))
    };
    let (column, across) = split(place[0], frame.width);
    let (row, down) = split(place[1], frame.height);
    let first = row * frame.width + column;
    [
        (first, (1.0 - across) * (1.0 - down)),
        (first + 1, across * (1.0 - down)),
        (first + frame.width, (1.0 - across) * down),
        (first + frame.width + 1, across * down),
    ]
}

pub fn place_of(frame: Frame, sample: usize) -> Place {
    [sample % frame.width, sample / frame.width].map(|cells| cells as f32 * frame.cell_size as f32)
}

/// The samples around one that are on the grid.
pub fn neighbors(frame: Frame, sample: usize) -> impl Iterator<Item = usize> {
    let [column, row] = [sample % frame.width, sample / frame.width];
    let columns = column.saturating_sub(1)..(column + 2).min(frame.width);
    let rows = row.saturating_sub(1)..(row + 2).min(frame.height);
    rows.flat_map(move |row| columns.clone().map(move |column| row * frame.width + column))
        .filter(move |&other| other != sample)
}

/// The sample with the least value: `first`, unless one of the `others` has less.
pub fn lowest_of(grid: &Grid, first: usize, others: impl Iterator<Item = usize>) -> usize {
    others.fold(first, |low, next| if grid.values[next] < grid.values[low] { next } else { low })
}

/// It keeps the ends.
pub fn smooth(values: &mut [f32], passes: usize) {
    for _ in 0..passes {
        let mut before = values[0];
        for index in 1..values.len() - 1 {
            let own = values[index];
            values[index] += 0.25 * ((before - own) + (values[index + 1] - own));
            before = own;
        }
    }
}

pub fn smooth_each(stations: &mut [Station], passes: usize, value: &dyn Fn(&mut Station) -> &mut f32) {
    let mut values = Vec::from_iter(stations.iter_mut().map(|station| *value(station)));
    smooth(&mut values, passes);
    stations.iter_mut().zip(values).for_each(|(station, smoothed)| *value(station) = smoothed);
}

pub fn smooth_places(stations: &mut [Station], passes: usize) {
    smooth_each(stations, passes, &|station| &mut station.place[0]);
    smooth_each(stations, passes, &|station| &mut station.place[1]);
}

/// The same line with stations `spacing(width)` apart, counted from the first so that none depends on those after it.
pub fn respaced(stations: &[Station], spacing: &dyn Fn(f32) -> f32) -> Vec<Station> {
    let mut spaced = vec![stations[0]];
    let mut ahead = spacing(stations[0].width);
    for pair in stations.windows(2) {
        let [from, to] = [pair[0], pair[1]];
        let length = distance(from.place, to.place);
        while ahead < length {
            let between = |from: f32, to: f32| lerp(from, to, ahead / length);
            let station = Station {
                place: self::between(from.place, to.place, ahead / length),
                width: between(from.width, to.width),
                depth: between(from.depth, to.depth),
                freedom: between(from.freedom, to.freedom),
                ..from
            };
            ahead += spacing(station.width);
            spaced.push(station);
        }
        ahead -= length;
    }
    let last = stations[stations.len() - 1];
    if spaced.len() > 1 && ahead > 0.5 * spacing(last.width) {
        spaced.pop();
    }
    spaced.push(last);
    spaced
}

/// Which of `count` points a line needs, to pass within `tolerance` of each (Douglas and Peucker 1973).
pub fn needed(count: usize, point: &dyn Fn(usize) -> f32x4, tolerance: &dyn Fn(usize) -> f32) -> Vec<bool> {
    let dot = |a: f32x4, b: f32x4| (a * b).to_array().into_iter().sum::<f32>();
    let mut is_needed = vec![false; count];
    let mut spans = vec![[0, count - 1]];
    while let Some([first, last]) = spans.pop() {
        is_needed[first] = true;
        is_needed[last] = true;
        let chord = point(last) - point(first);
        let mut worst = (1.0, None);
        for index in first + 1..last {
            let offset = point(index) - point(first);
            let miss = offset - chord * (dot(offset, chord) / dot(chord, chord).max(1e-30)).clamp(0.0, 1.0);
            let excess = dot(miss, miss).sqrt() / tolerance(index);
            if excess > worst.0 {
                worst = (excess, Some(index));
            }
        }
        spans.extend(worst.1.into_iter().flat_map(|index| [[first, index], [index, last]]));
    }
    is_needed
}
