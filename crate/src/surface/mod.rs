//! What the ground is made of, and its color.

mod colors;
mod theme;

pub use colors::{Look, color_frame, colors, thumbnail};
pub use theme::Theme;
