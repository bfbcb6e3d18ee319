//! Brush strokes: data in metres, replayed at any resolution.

mod brush;
mod cover;
mod dab;
mod erode;
mod gesture;
mod stroke;

pub use brush::{Brush, Target, Tool};
pub use cover::Painting;
pub use gesture::{Gesture, Sample};
pub use stroke::{Dab, Stroke, first_revision};

pub use crate::operations::guard::Touch;
