//! What the ground is made of, its color, and what grows on it. The view and the exports both ask here.

mod footprints;
mod grain;
mod land_cover;
mod maps;
mod overview;
pub mod rules;
mod scenery;
mod style;
mod theme;
mod trees;

pub use footprints::verge;
pub use grain::grain;
pub use land_cover::{LandCover, MATERIALS, color_frame, strided};
pub use maps::{color_map, thumbnail, weights};
pub use overview::{Lake, Overview};
pub use rules::Rules;
pub use scenery::{Marker, Plot, Route, Scenery};
pub use style::Style;
pub use theme::Theme;
pub use trees::{Tree, TreeKind, TreeTiles, trees};
