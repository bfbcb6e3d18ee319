//! What the ground is made of, its color, and what stands on it. The view and the exports both ask here.

mod deposits;
mod footprints;
mod grain;
mod land_cover;
mod maps;
mod material;
mod objects;
mod outer;
mod overview;
mod poisson;
mod regions;
mod rules;
mod scatter;
mod scenery;
mod shades;
mod sites;
mod stack;
mod style;
mod theme;
mod tints;
mod waters;

pub use footprints::verge;
pub use grain::grain;
pub use land_cover::{LandCover, color_stride};
pub use maps::{color_map, thumbnail};
pub use material::{Detail, MOST_MATERIALS, Material, paving};
pub use objects::Object;
pub use outer::{Outer, WINDOW_MARGIN};
pub use overview::{Lake, LakeLevels, Overview};
pub use rules::Rules;
pub use scatter::{ObjectKind, Scatter, Spacings};
pub use scenery::{Features, Marker, PaintedMask, RegionMask, ScatterSet, Scenery};
pub use style::Style;
pub use theme::{Country, Theme};
pub use tints::Tints;
pub use waters::NamedWater;
