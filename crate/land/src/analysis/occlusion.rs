//! How much of the sky the surrounding land hides.

use crate::Result;
use crate::field::lanes;
use crate::field::{Grid, Terrain, resample};

const DIRECTIONS: usize = 12;
/// A grid up to this size has no coarser one to look farther.
const COARSEST: usize = 16;
type Horizon = [Grid; DIRECTIONS];
/// Each grid looks this many of its own cells away; the next, at half the resolution, looks farther.
const DISTANCES: [f64; 2] = [2.0, 3.0];
/// Horizons are carried from grid to grid up to this size. Above it only the sum is, to bound memory.
const LARGEST_HORIZON: usize = 1025;

/// From 0 on open ground to 1 at the bottom of a shaft: the mean sine of the horizon's elevation.
pub fn occlusion(terrain: &Terrain) -> Result<Grid> {
    let frame = terrain.frame();
    let coarse = terrain.resampled(frame.with_size((frame.size() / 2 + 1).clamp(2, LARGEST_HORIZON)))?;
    let mut hidden = Grid::new(frame.width, frame.height)?;
    for (direction, far) in horizon(&coarse)?.iter().enumerate() {
        let mut rise = resample::linear(far, frame.width, frame.height)?;
        look(terrain, direction, &mut rise);
        hidden.zip(&rise, |sum, rise| sum + rise / (1.0 + rise * rise).sqrt() * (1.0 / DIRECTIONS as f32));
    }
    hidden.map(lanes::saturate);
    Ok(hidden)
}

/// The tangent of the horizon's elevation in each direction.
fn horizon(terrain: &Terrain) -> Result<Horizon> {
    let frame = terrain.frame();
    let coarser = || horizon(&terrain.resampled(frame.with_size(frame.size() / 2 + 1))?);
    let far = (frame.size() > COARSEST).then(coarser).transpose()?;
    let mut rises = Vec::new();
    for direction in 0..DIRECTIONS {
        let mut rise = match &far {
            Some(far) => resample::linear(&far[direction], frame.width, frame.height)?,
            None => Grid::new(frame.width, frame.height)?,
        };
        look(terrain, direction, &mut rise);
        rises.push(rise);
    }
    Ok(rises.try_into().expect("one grid for each direction"))
}

/// Raises `rise` to that of the nearby samples in one direction. Nothing off the map hides any sky.
fn look(terrain: &Terrain, direction: usize, rise: &mut Grid) {
    let (sine, cosine) = libm::sincos(std::f64::consts::TAU * direction as f64 / DIRECTIONS as f64);
    let heights = &terrain.heights;
    for distance in DISTANCES {
        let (east, south) = ((distance * cosine).round(), (distance * sine).round());
        let scale = (1.0 / (libm::hypot(east, south) * terrain.cell_size)) as f32;
        let first = (-east).max(0.0) as usize;
        let shifted = east.max(0.0) as usize;
        let length = heights.width.saturating_sub(first + shifted);
        for row in (0..heights.height).filter(|_| length > 0) {
            let Some(other) = row.checked_add_signed(south as isize).filter(|&row| row < heights.height) else {
                continue;
            };
            let here = &heights.row(row)[first..];
            let there = &heights.row(other)[shifted..];
            lanes::update(&mut rise.row_mut(row)[first..first + length], |at, highest| {
                lanes::max(highest, (lanes::load(there, at) - lanes::load(here, at)) * scale)
            });
        }
    }
}
