//! Roads and pads as one network: their heights, their spans, and the earthworks that carry them.
//!
//! Each is designed against those that are there already. It meets them at one height, and they give way as little as
//! their grades allow. So a stack of layers is solved together, and yet each step depends only on those beneath it.

mod audit;
mod banks;
mod contacts;
mod deck;
mod design;
mod earthworks;
mod grading;
mod line;
mod network;
pub mod portals;
mod profile;
pub mod routing;
mod waterways;
mod works;

pub use audit::{audit, dams};
pub use banks::farthest as farthest_bank;
pub use deck::{Bank, Deck, Run, Span};
pub use design::{Design, Fault, Proposal, RoadBrief, Site};
pub use earthworks::Earthworks;
pub use line::{Foot, Line, Place, direction, distance, moved};
pub use waterways::Waterways;
pub use works::{Plot, Route, Work};

/// In cells, a little over a diagonal. Ground is levelled this far around a road's center line and a pad's edge, as
/// the heights there are read from samples so far away.
pub const MARGIN: f64 = 1.42;
/// The grade of a road that was given none.
pub const USUAL_GRADE: f64 = 0.15;

/// The deepest cut or fill of a road that was given no limit, in metres.
pub fn usual_depth(width: f64) -> f64 {
    (0.4 * width).max(13.0)
}

/// Half the width of the ground that is levelled for a road.
pub fn half_width(width: f64, cell_size: f64) -> f64 {
    (width / 2.0).max(MARGIN * cell_size)
}

pub fn cannot_climb(rise: f64, length: f64, allowed: f64) -> String {
    format!(
        "the road cannot climb {rise:.1} m in {length:.1} m at a maxGrade of {allowed}: \
         make it longer with bends, or allow a grade of {}",
        (1000.0 * rise / length).ceil() / 1000.0
    )
}
