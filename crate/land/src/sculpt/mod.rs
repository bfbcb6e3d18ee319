//! Brush strokes: data in metres, replayed at any resolution.

mod brush;
mod cover;
mod dab;
mod erode;
mod gesture;
mod stroke;

pub use brush::{Brush, Material, Target, Tool};
pub use gesture::{Gesture, Sample};
pub use stroke::{Dab, Stroke, Touch, first_revision};
