//! Lays a way on a copy of the land, as the search only estimates its heights.

use super::super::{Deck, Design, MARGIN, Place, Proposal, Route, Site, Work, audit};
use super::{Country, Routing};
use crate::operations::prelude::*;
use crate::operations::shape::path::Path;

/// A way that does this much harm is worse than none.
pub const RUINOUS: f32 = 60.0;

/// How bad a road through these points would be. Each warning counts once, and again for each metre by which
/// it moves another road.
pub fn harm_of(points: &[Place], routing: &Routing, &Country { terrain, waterways, works }: &Country) -> Result<f32> {
    let width = routing.width.unwrap_or(2.0 * MARGIN * terrain.cell_size).max(terrain.cell_size);
    // Its banks are no part of the trial, and steep ones are quick to lay.
    let path = Path { bank_slope: 85.0, ..Path::road(points, width, routing.max_grade, terrain.frame())? };
    let ground = |[x, y]: Place| terrain.height_at(x, y).into();
    let site = Site {
        terrain,
        surface: &ground,
        cell_size: terrain.cell_size,
        surface_cell: terrain.cell_size,
        ground: &ground,
        works: &|_| works.iter().cloned().enumerate().collect(),
        waterways: &|_| waterways.clone(),
        may_regrade: true,
    };
    let design = Design::new(vec![Proposal::Road(path.route(), path.brief(true))], &site);
    let mut laid = terrain.try_clone()?;
    design.earthworks.lay(&mut laid)?;
    let faults = design.faults.len() + audit(&design.works[0], &laid, waterways, &[]).len();
    let farthest_moved = |(id, deck): &(usize, Deck)| match &works[*id] {
        Work::Road(Route { deck: Some(before), .. }) => {
            before.levels.iter().zip(&deck.levels).map(|(before, after)| (after - before).abs()).fold(0.0, f32::max)
        }
        _ => 0.0,
    };
    Ok(faults as f32 * (1.0 + design.regraded.iter().map(farthest_moved).sum::<f32>()))
}
