//! What the ground is made of, its color, and what grows on it. The view and the exports both ask here.

mod grain;
mod ground;
mod maps;
pub mod rules;
mod scenery;
mod style;
mod survey;
mod theme;
mod trees;
mod works;

pub use grain::grain;
pub use ground::{Ground, MATERIALS, color_frame, strided};
pub use maps::{color_map, thumbnail, weights};
pub use rules::Rules;
pub use scenery::{Marker, Plot, Route, Scenery};
pub use style::Style;
pub use survey::{Lake, Survey};
pub use theme::Theme;
pub use trees::{Lattice, Tree, TreeKind, trees};
pub use works::verge;
