//! Operations that give the land the forms of ice, rock, wind and waves. Each leaves a channel.

pub mod amplify;
mod blocks;
pub(super) mod courses;
pub mod crags;
pub mod dunes;
pub mod fans;
pub mod glaciers;
pub mod imitate;
pub mod ranges;
mod rock;
pub mod scree;
pub mod shore;
pub mod snow;
pub mod strata;
mod strips;
mod wanted;
mod weather;
pub(super) mod working;

use super::prelude::*;
use crate::field::{Channel, resample};

/// A grid for work that must not change with the resolution: cells of about `cell_size` metres, at most `largest` samples
/// a side, and never finer than the map's own.
pub fn working_frame(own: Frame, cell_size: f64, largest: usize) -> Frame {
    let size = ((own.extent() / cell_size).round() as usize).saturating_add(1);
    own.with_size(size.clamp(2, largest).min(own.size()))
}

/// Adds `grid`, which covers the terrain at any resolution, to a channel.
pub fn leave(terrain: &mut Terrain, channel: Channel, grid: Grid) -> Result<()> {
    let largest = Channel::frame_for(terrain.frame());
    let fits = grid.width <= largest.width && grid.height <= largest.height;
    let grid = if fits { grid } else { resample::linear(&grid, largest.width, largest.height)? };
    let frame = Frame { width: grid.width, height: grid.height, ..largest };
    terrain.channels.accumulate(channel, grid, frame)
}

/// `depth` where it is positive, with the corner at zero rounded over the first `edge` metres.
#[inline(always)]
fn soft_depth(depth: f32x4, edge: f32x4) -> f32x4 {
    let near = lanes::min(lanes::max(depth, f32x4::ZERO), edge);
    near * (0.5 * near / edge) + lanes::max(depth - edge, f32x4::ZERO)
}
