//! The line around a lake's samples.

use super::line::{self, Place};
use crate::operations::prelude::*;

/// East, south, west and north.
const STEPS: [[isize; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
/// In cells: how far the outline may stray from the shore, and how near it comes to any sample.
const TOLERANCE: f32 = 0.04;
const CLEARANCE: f32 = 0.06;

/// Clockwise around the water at `level` that `first` is part of, through the places where the ground meets it.
pub fn around(terrain: &Terrain, levels: &Grid, level: f32, first: usize) -> Vec<Place> {
    let frame = terrain.frame();
    let cell_size = frame.cell_size as f32;
    let index = |[column, row]: [isize; 2]| {
        let is_on_map = (0..frame.width as isize).contains(&column) && (0..frame.height as isize).contains(&row);
        is_on_map.then(|| row as usize * frame.width + column as usize)
    };
    let heights = &terrain.heights.values;
    let is_wet =
        |at: [isize; 2]| index(at).is_some_and(|sample| levels.values[sample] == level && heights[sample] < level);
    let moved = |at: [isize; 2], way: usize| [0, 1].map(|axis| at[axis] + STEPS[way % 4][axis]);

    let mut start = [(first % frame.width) as isize, (first / frame.width) as isize];
    while is_wet(moved(start, 3)) {
        start = moved(start, 3);
    }
    // A wet sample, and the way to the dry one beside it.
    let mut side = (start, 3);
    let mut shore = Vec::new();
    loop {
        let (wet, way) = side;
        let own = index(wet).expect("a wet sample");
        let share = index(moved(wet, way)).map_or(0.0, |dry| match heights[dry] >= level {
            true => ((level - heights[own]) / (heights[dry] - heights[own])).clamp(CLEARANCE, 1.0 - CLEARANCE),
            // The outlet.
            false => 0.5,
        });
        shore.push(line::beside(
            line::place_of(frame, own),
            STEPS[way].map(|step| step as f32),
            share * cell_size,
            0.0,
        ));
        let ahead = moved(wet, way + 1);
        side = match (is_wet(moved(ahead, way)), is_wet(ahead)) {
            (true, _) => (moved(ahead, way), (way + 3) % 4),
            (false, true) => (ahead, way),
            (false, false) => (wet, (way + 1) % 4),
        };
        if side == (start, 3) {
            break;
        }
    }
    shore.dedup();
    let point = |index: usize| f32x4::from_array([shore[index][0], shore[index][1], 0.0, 0.0]);
    let is_needed = line::needed(shore.len(), &point, &|_| TOLERANCE * cell_size);
    shore.iter().zip(is_needed).filter(|(_, is_needed)| *is_needed).map(|(&place, _)| place).collect()
}
