//! Operations that make land from nothing. Their features lie at the same places at every resolution.

mod basis;
pub mod bicubic;
pub mod diamond_square;
pub mod faults;
pub mod loess;
pub mod noise;
mod octave;
pub mod particles;

use crate::Result;
use crate::field::Grid;
use crate::field::resample::cubic_taps;
use crate::field::separable::{Border, filter_into};

/// Lays a generator's own lattice over the map, corner on corner.
fn spread(lattice: &Grid, target: &mut Grid) -> Result<()> {
    let across = cubic_taps(lattice.width, target.width, Border::Continue);
    filter_into(lattice, &across, &cubic_taps(lattice.height, target.height, Border::Continue), target)
}
