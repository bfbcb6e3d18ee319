//! Measurements of a terrain. None changes it.

pub mod drainage;
pub mod neighbors;
pub mod occlusion;
pub mod palette;
pub mod slope;
