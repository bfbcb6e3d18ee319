//! Measurements of a terrain. None changes it.

pub mod dilation;
pub mod distance;
pub mod drainage;
pub mod flood;
pub mod neighbors;
pub mod occlusion;
pub mod palette;
pub mod preview;
pub mod runoff;
pub mod slope;
pub mod walk;
