//! Where someone can walk, and where they can get to.

use super::slope;
use crate::Result;
use crate::field::{Frame, Grid, Terrain, filled};

pub const BLOCKED: u8 = 0;
pub const CUT_OFF: u8 = 1;
pub const REACHABLE: u8 = 2;
/// Larger maps are looked at on every second or fourth sample, to keep the answer quick.
const LARGEST: usize = 2049;

/// What covers the ground.
pub struct WaterLevels<'a> {
    pub sea_level: f32,
    /// The level of any lake in each square block of the map.
    pub lake_levels: &'a Grid,
    /// A block's side in metres.
    pub block_size: f64,
}

/// One of the three constants for each sample of the frame that is given back. Ground is walkable if it is dry and no
/// steeper than `max_slope` degrees. With no `start`, all of that counts as reachable.
pub fn walkable(
    terrain: &Terrain,
    water: &WaterLevels,
    max_slope: f32,
    start: Option<[f64; 2]>,
) -> Result<(Frame, Vec<u8>)> {
    let frame = terrain.frame().with_size(terrain.frame().size().min(LARGEST));
    let Frame { width, height, cell_size } = frame;
    let thinned = (frame.size() < terrain.frame().size()).then(|| thinned(terrain, frame)).transpose()?;
    let sampled = thinned.as_ref().unwrap_or(terrain);
    let grades = slope::squared_grade(sampled)?;
    let steepest = libm::tan(f64::from(max_slope).to_radians()).powi(2) as f32;
    let mut states = filled(width * height, BLOCKED)?;
    let open = if start.is_some() { CUT_OFF } else { REACHABLE };
    let block = |index: usize, blocks: usize| ((index as f64 * cell_size / water.block_size) as usize).min(blocks - 1);
    let blocks: Vec<_> = (0..width).map(|column| block(column, water.lake_levels.width)).collect();
    for (row, line) in states.chunks_mut(width).enumerate() {
        let lakes = water.lake_levels.row(block(row, water.lake_levels.height));
        let samples = grades.row(row).iter().zip(sampled.heights.row(row)).zip(&blocks);
        for (state, ((&grade, &height), &block)) in line.iter_mut().zip(samples) {
            *state = open * u8::from((grade <= steepest) & (height >= water.sea_level) & (height >= lakes[block]));
        }
    }
    let index = |metres: f64, samples: usize| ((metres / cell_size).round() as usize).min(samples - 1);
    let mut seeds: Vec<_> = start.map(|[x, y]| (index(x, width), index(y, height))).into_iter().collect();
    // A whole run of a row is filled at once, and seeds each run that it touches above and below.
    while let Some((column, row)) = seeds.pop() {
        let line = &mut states[row * width..][..width];
        if line[column] != CUT_OFF {
            continue;
        }
        let first = line[..column].iter().rposition(|&state| state != CUT_OFF).map_or(0, |wall| wall + 1);
        let end = line[column..].iter().position(|&state| state != CUT_OFF).map_or(width, |wall| column + wall);
        line[first..end].fill(REACHABLE);
        for next in [row.wrapping_sub(1), row + 1].into_iter().filter(|&next| next < height) {
            let line = &states[next * width..][..width];
            let begins_run = |&at: &usize| line[at] == CUT_OFF && (at == first || line[at - 1] != CUT_OFF);
            seeds.extend((first..end).filter(begins_run).map(|at| (at, next)));
        }
    }
    Ok((frame, states))
}

/// The nearest of the terrain's samples to each of `frame`'s.
fn thinned(terrain: &Terrain, frame: Frame) -> Result<Terrain> {
    let step = frame.cell_size / terrain.cell_size;
    let nearest = |index: usize, samples: usize| ((index as f64 * step + 0.5) as usize).min(samples - 1);
    let columns: Vec<_> = (0..frame.width).map(|column| nearest(column, terrain.heights.width)).collect();
    let heights = Grid::from_rows(frame.width, frame.height, |row, line| {
        let source = terrain.heights.row(nearest(row, terrain.heights.height));
        line.iter_mut().zip(&columns).for_each(|(height, &column)| *height = source[column]);
    })?;
    Ok(Terrain::of(heights, frame.cell_size))
}
