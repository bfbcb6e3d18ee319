//! Gives each sample the greatest value within a disc around it, in time that grows with the radius's logarithm.
//!
//! A disc, moved to each point of a ring of its own radius, covers a disc of twice that radius.

use crate::Result;
use crate::field::Grid;
use crate::field::lanes::{self, splat};

/// In cells. Up to this radius every neighbor is looked at.
const LARGEST_DIRECT: f64 = 4.0;
const RING_POINTS: usize = 20;

/// `radius` is in cells.
pub fn dilate(mut grid: Grid, radius: f64) -> Result<Grid> {
    let radius = radius.min((grid.width + grid.height) as f64);
    let doublings = libm::log2(radius / LARGEST_DIRECT).ceil().max(0.0) as u32;
    let first = radius / f64::from(1 << doublings);
    grid = greatest(&grid, &disc(first))?;
    for doubling in 0..doublings {
        grid = greatest(&grid, &ring(first * f64::from(1 << doubling), doubling))?;
    }
    Ok(grid)
}

/// Cells east and south, and how much that neighbor counts.
type Neighbor = ([isize; 2], f32);

/// Its rim counts in part, so that a radius of less than a cell still shows.
fn disc(radius: f64) -> Vec<Neighbor> {
    let steps = || -(radius.ceil() as isize)..=radius.ceil() as isize;
    let share = |[east, south]: [isize; 2]| (radius + 1.0 - ((east * east + south * south) as f64).sqrt()).min(1.0);
    let offsets = steps().flat_map(|south| steps().map(move |east| [east, south]));
    offsets.map(|offset| (offset, share(offset) as f32)).filter(|(_, share)| *share > 0.0).collect()
}

/// Each ring's points lie between those of the one before.
fn ring(radius: f64, index: u32) -> Vec<Neighbor> {
    let point = |step: usize| {
        let turns = (step as f64 + 0.5 * f64::from(index)) / RING_POINTS as f64;
        let (sine, cosine) = libm::sincos(turns * std::f64::consts::TAU);
        ([cosine, sine].map(|part| (part * radius).round() as isize), 1.0)
    };
    (0..RING_POINTS).map(point).collect()
}

fn greatest(grid: &Grid, neighbors: &[Neighbor]) -> Result<Grid> {
    Grid::from_rows(grid.width, grid.height, |row, line| {
        let own = grid.row(row);
        line.copy_from_slice(own);
        for &([east, south], share) in neighbors {
            let Some(other) = row.checked_add_signed(south).filter(|&other| other < grid.height) else { continue };
            let [skipped, ahead] = [-east, east].map(|cells| (cells.max(0) as usize).min(grid.width));
            let others = &grid.row(other)[ahead..];
            lanes::update(&mut line[skipped..grid.width - ahead], |at, most| {
                let other = lanes::load(others, at);
                let counted =
                    if share < 1.0 { lanes::lerp(lanes::load(own, skipped + at), other, splat(share)) } else { other };
                lanes::max(most, counted)
            });
        }
    })
}
