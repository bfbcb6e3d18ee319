//! Where someone can walk, and where they can get to.

use wide::{f32x4, u8x16, u32x4};

use super::slope::gradient;
use crate::Result;
use crate::field::lanes::{self, LANES};
use crate::field::window::Sweep;
use crate::field::{Frame, Grid, Terrain, resample, reserved};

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

/// One of the three constants for each sample of the frame that is given back. Ground is walkable if it is dry, not
/// on what is `barred`, and no steeper than `max_slope` degrees. With no `start`, all of that counts as reachable.
/// `spans` are the lines of bridges and tunnels, which join the ground at their ends.
pub fn walkable(
    terrain: &Terrain,
    water: &WaterLevels,
    barred: Option<&Grid>,
    spans: &[Vec<[f64; 2]>],
    max_slope: f32,
    start: Option<[f64; 2]>,
) -> Result<(Frame, Vec<u8>)> {
    let frame = terrain.frame().with_size(terrain.frame().size().min(LARGEST));
    let Frame { width, height, cell_size } = frame;
    let thinned = (frame.size() < terrain.frame().size()).then(|| thinned(terrain, frame)).transpose()?;
    let open = if start.is_some() { CUT_OFF } else { REACHABLE };
    let mut states = open_ground(thinned.as_ref().unwrap_or(terrain), water, max_slope, open)?;
    if let Some(barred) = barred.map(|barred| resample::linear(barred, width, height)).transpose()? {
        states.iter_mut().zip(barred.values).filter(|(_, bar)| *bar >= 0.5).for_each(|(state, _)| *state = BLOCKED);
    }
    let index = |metres: f64, samples: usize| ((metres / cell_size).round() as usize).min(samples - 1);
    let mut seeds: Vec<_> = start.map(|[x, y]| (index(x, width), index(y, height))).into_iter().collect();
    let sample = |&[x, y]: &[f64; 2]| index(y, height) * width + index(x, width);
    let mut spans = Vec::from_iter(spans);
    // A tunnel's mouth is a hole, which is walked through.
    let ends = |span: &[[f64; 2]]| [sample(&span[0]), sample(&span[span.len() - 1])];
    spans.iter().flat_map(|span| ends(span)).for_each(|end| states[end] = open);
    while !seeds.is_empty() {
        spread(&mut states, frame, &mut seeds);
        for span in spans.extract_if(.., |span| ends(span).iter().any(|&end| states[end] == REACHABLE)) {
            seeds.extend(ends(span).map(|end| (end % width, end / width)));
        }
    }
    Ok((frame, states))
}

/// A whole run of a row is filled at once, and seeds each run that it touches above and below.
fn spread(states: &mut [u8], Frame { width, height, .. }: Frame, seeds: &mut Vec<(usize, usize)>) {
    while let Some((column, row)) = seeds.pop() {
        let line = &mut states[row * width..][..width];
        if line[column] != CUT_OFF {
            continue;
        }
        let first = column - run_back(&line[..column]);
        let end = column + run(&line[column..], true);
        line[first..end].fill(REACHABLE);
        for next in [row.wrapping_sub(1), row + 1].into_iter().filter(|&next| next < height) {
            let line = &states[next * width..][..end];
            let mut at = first + run(&line[first..], false);
            while at < end {
                seeds.push((at, next));
                at += run(&line[at..], true);
                at += run(&line[at..], false);
            }
        }
    }
}

/// `open` for each sample that is dry and gentle enough, and [`BLOCKED`] for the rest.
fn open_ground(terrain: &Terrain, water: &WaterLevels, max_slope: f32, open: u8) -> Result<Vec<u8>> {
    let Frame { width, height, cell_size } = terrain.frame();
    // Squared grades are quicker to compare than angles.
    let steepest = libm::tan(f64::from(max_slope).to_radians()).powi(2) as f32;
    let open = f32x4::from_bits(u32x4::splat(open.into()));
    let block = |index: usize, blocks: usize| ((index as f64 * cell_size / water.block_size) as usize).min(blocks - 1);
    let blocks: Vec<_> = (0..width).map(|column| block(column, water.lake_levels.width)).collect();
    let mut states = reserved(width * height)?;
    let mut sweep = Sweep::<3>::new(&terrain.heights, terrain.heights.whole());
    let mut lakes: &[f32] = &[];
    let mut levels = vec![0.0; width.next_multiple_of(LANES)];
    // Only a carrier: the bits of each are a state.
    let mut line = vec![0.0; width];
    for row in 0..height {
        let row_lakes = water.lake_levels.row(block(row, water.lake_levels.height));
        if row_lakes != lakes {
            lakes = row_lakes;
            levels
                .iter_mut()
                .zip(&blocks)
                .for_each(|(level, &block)| *level = lanes::higher(lakes[block], water.sea_level));
        }
        sweep.advance(&terrain.heights);
        let levels = levels.as_slice();
        sweep.apply(
            &mut line,
            #[inline(always)]
            move |column, window| {
                let is_dry = window[1][1].simd_ge(lanes::load(levels, column));
                let [east, north] = gradient(window, cell_size);
                is_dry & (east * east + north * north).simd_le(steepest) & open
            },
        );
        states.extend(line.iter().map(|state| state.to_bits() as u8));
    }
    Ok(states)
}

/// A bit for each of 16 states, set where it is cut off.
#[inline(always)]
fn cut_off_bits(states: &[u8; 16]) -> u16 {
    u8x16::from_array(*states).simd_eq(u8x16::splat(CUT_OFF)).to_bitmask() as u16
}

/// How many of the first states are cut off, or are not.
fn run(states: &[u8], is_cut_off: bool) -> usize {
    let bits = if is_cut_off { u16::MAX } else { 0 };
    let whole = 16 * states.as_chunks().0.iter().take_while(|group| cut_off_bits(group) == bits).count();
    whole + states[whole..].iter().take_while(|&&state| (state == CUT_OFF) == is_cut_off).count()
}

/// How many of the last states are cut off.
fn run_back(states: &[u8]) -> usize {
    let whole = 16 * states.as_rchunks().1.iter().rev().take_while(|group| cut_off_bits(group) == u16::MAX).count();
    whole + states[..states.len() - whole].iter().rev().take_while(|&&state| state == CUT_OFF).count()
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
