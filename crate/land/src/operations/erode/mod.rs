//! Operations that wear the land as water and gravity do.

pub mod droplets;
pub mod rivers;
pub mod thermal;

use super::prelude::*;
use crate::field::{Channel, resample};

/// Refuses a call whose parameters, each in range, would together take more than several minutes.
fn check_work(what: &str, work: f64, most: f64) -> Result<()> {
    if work > most { Err(Error::invalid(what, format!("at most {most:e}"), format!("{work:.2e}"))) } else { Ok(()) }
}

/// Puts the eroded heights in place, and adds what happened to the maps of any earlier erosion.
/// Without a `sediment` map, ground that has risen counts as sediment.
fn commit(
    terrain: &mut Terrain,
    context: &Context,
    eroded: &Grid,
    flow: Option<Grid>,
    sediment: Option<Grid>,
) -> Result<()> {
    let frame = Channel::frame_for(terrain.frame());
    let resized = |grid: &Grid| resample::linear(grid, frame.width, frame.height);
    let fit = |grid: Grid| if grid.whole() == frame.whole() { Ok(grid) } else { resized(&grid) };
    let gain = |from: &Grid, to: &Grid| {
        fit(Grid::from_lanes(from.width, from.height, |column, row| {
            lanes::max(to.lanes(column, row) - from.lanes(column, row), f32x4::ZERO)
        })?)
    };
    let flow = flow.map_or_else(|| Grid::new(frame.width, frame.height), fit)?;
    let mut wear = gain(eroded, &terrain.heights)?;
    let mut sediment = sediment.map_or_else(|| gain(&terrain.heights, eroded), fit)?;
    wear.scale(context.strength);
    sediment.scale(context.strength);

    let mut channels = terrain.channels.clone();
    channels.accumulate(Channel::FLOW, flow, frame)?;
    channels.accumulate(Channel::WEAR, wear, frame)?;
    channels.accumulate(Channel::SEDIMENT, sediment, frame)?;
    terrain.heights.paste(eroded, 0, 0);
    terrain.channels = channels;
    Ok(())
}
