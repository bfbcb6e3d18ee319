//! The picture of which way rivers flow, and how fast.

use super::Green;
use crate::field::footprint::Footprint;
use crate::operations::prelude::*;
use crate::operations::water::{FASTEST, Water, direction, half_width, speed};

const STILL: [u8; 3] = [128, 128, 0];

/// Adds RGB bytes for `band`. Red and green are the current's parts, and blue is its speed.
pub fn draw(water: Option<&Water>, frame: Frame, band: Rectangle, green: Green, bytes: &mut Vec<u8>) {
    let start = bytes.len();
    bytes.extend(std::iter::repeat_n(STILL, band.width * band.height).flatten());
    let pixels = bytes[start..].as_chunks_mut::<3>().0;
    let cell_size = frame.cell_size as f32;
    // A tributary is drawn first, so that the river which it joins runs on over it.
    for ends in water.iter().flat_map(|water| water.rivers.iter().rev()).flat_map(|river| river.points.windows(2)) {
        let [[x, y, level, width, depth], [next_x, next_y, next_level, ..]] = [ends[0], ends[1]];
        // A sample more on each side, so that filtering does not still the edges.
        let width = 2.0 * f64::from(half_width(width, cell_size) + cell_size);
        let footprint = Footprint::Segment { ends: [[x, y], [next_x, next_y]].map(|end| end.map(f64::from)), width };
        let bounds = footprint.bounds(0.0);
        let area = frame.covering(bounds.corner(), bounds.far_corner()).intersection(band);
        let grade = (level - next_level) / libm::hypotf(next_x - x, next_y - y).max(1e-30);
        let share = speed(depth, grade) / FASTEST;
        let [east, south] = direction([x, y], [next_x, next_y]).map(|part| 127.0 * share * part);
        let color = [128.0 + east, 128.0 + if green == Green::North { -south } else { south }, 255.0 * share];
        for (column, row) in area.rows().flat_map(|row| area.columns().map(move |column| (column, row))) {
            if footprint.distance(splat(column as f32 * cell_size), splat(row as f32 * cell_size)).to_array()[0] < 0.0 {
                pixels[(row - band.row) * band.width + column - band.column] = color.map(|part| part.round() as u8);
            }
        }
    }
}
