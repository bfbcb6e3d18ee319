//! The ground that roads, rivers and pads take up.

use crate::field::footprint::{Footprint, distances};
use crate::operations::mask::{Landmark, Weights};
use crate::operations::prelude::*;
use crate::operations::roads::{Plot, Route, Span};

/// A verge is the map's extent over this, held between two widths in metres.
const VERGES_IN_EXTENT: f64 = 600.0;
const NARROWEST_VERGE: f64 = 4.0;
const WIDEST_VERGE: f64 = 14.0;
/// In cells. A track narrower than this would break into beads.
const NARROWEST_TRACK: f64 = 1.3;
/// How much of its share a footprint loses in each cell outward.
const EDGE_SHARPNESS: f32 = 0.8;
/// The most paving that shows on a verge.
const VERGE_WEAR: f32 = 0.4;
/// In cells. The material of water keeps this far inside a real river, or filtering would smear it onto the banks.
const BED_INSET: f32 = 1.2;

/// The metres that are kept clear of objects beside roads, rivers and pads.
pub fn verge(extent: f64) -> f64 {
    (extent / VERGES_IN_EXTENT).clamp(NARROWEST_VERGE, WIDEST_VERGE)
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Footprints {
    /// Those on the ground come first, and then the bridges.
    roads: Vec<Footprint>,
    paved_count: usize,
    pads: Vec<Footprint>,
    /// Those that are only paint come first, and then the beds of real ones.
    rivers: Vec<Footprint>,
    painted_count: usize,
}

impl Footprints {
    pub fn new(roads: &[Route], rivers: &[Route], pads: &[Plot]) -> Self {
        let along =
            |routes: &[Route], kind| Vec::from_iter(routes.iter().flat_map(|route| route.footprints(kind, 0.0)));
        let paved = along(roads, Span::Ground);
        let rivers = along(rivers, Span::Ground);
        Self {
            paved_count: paved.len(),
            roads: [paved, along(roads, Span::Bridge)].concat(),
            painted_count: rivers.len(),
            rivers,
            pads: pads.iter().map(|pad| pad.footprint(0.0)).collect(),
        }
    }

    pub fn add_rivers(&mut self, rivers: impl Iterator<Item = Footprint>) {
        self.rivers.extend(rivers);
    }

    pub fn of(&self, landmark: Landmark) -> &[Footprint] {
        match landmark {
            Landmark::Road => &self.roads,
            Landmark::Pad => &self.pads,
            Landmark::River => &self.rivers,
            Landmark::Lake | Landmark::Sea => &[],
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Footprint> {
        self.roads.iter().chain(&self.pads).chain(&self.rivers)
    }

    /// The share of the ground that roads and pads pave. Worn verges let a road be seen from afar, without widening
    /// it for a walker.
    pub fn paved(&self, frame: Frame, area: Rectangle, verge: f64) -> Result<Weights> {
        let cell = frame.cell_size as f32;
        let worn = |metres: f32x4| lanes::clamp(1.0 - metres / verge as f32, 0.0, VERGE_WEAR);
        let outside = outside(self.roads[..self.paved_count].iter().chain(&self.pads), frame, area, verge)?;
        Ok(outside.map_or(Weights::NONE, |grid| {
            Weights::Varied(grid).map(|metres| lanes::max(share(metres, cell), worn(metres)))
        }))
    }

    /// The share that rivers cover.
    pub fn flooded(&self, frame: Frame, area: Rectangle) -> Result<Weights> {
        let cell = frame.cell_size as f32;
        let covered = |footprints: &[Footprint], inset: f32| {
            let shares = |grid| Weights::Varied(grid).map(|metres| share(metres + inset * cell, cell));
            Ok::<_, crate::Error>(outside(footprints.iter(), frame, area, 0.0)?.map_or(Weights::NONE, shares))
        };
        let (painted, beds) = self.rivers.split_at(self.painted_count);
        covered(painted, 0.0)?.greatest(covered(beds, BED_INSET)?)
    }
}

fn outside<'a>(
    footprints: impl Iterator<Item = &'a Footprint>,
    frame: Frame,
    area: Rectangle,
    verge: f64,
) -> Result<Option<Grid>> {
    let limit = verge + frame.cell_size;
    let region = frame.region_of(area).grown(limit + NARROWEST_TRACK * frame.cell_size);
    let near = footprints.filter(|footprint| footprint.bounds(0.0).meets(region));
    let widened = Vec::from_iter(near.map(|footprint| footprint.widened(NARROWEST_TRACK * frame.cell_size)));
    distances(&widened, frame, area, limit)
}

#[inline(always)]
fn share(outside: f32x4, cell_size: f32) -> f32x4 {
    lanes::saturate(0.5 - outside * (EDGE_SHARPNESS / cell_size))
}
