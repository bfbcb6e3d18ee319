//! The height grid, and the ways of reading it that every other module shares.

mod band;
mod change;
pub mod channel;
mod coverage;
pub mod curves;
pub mod footprint;
mod frame;
pub mod gaussian;
mod grid;
pub mod lanes;
mod lattice;
pub mod outward;
pub mod parallel;
pub mod random;
mod raster;
mod ray;
mod rectangle;
mod region;
pub mod resample;
pub mod separable;
mod strided;
mod terrain;
pub mod window;

pub use band::{Band, Rows};
pub use change::Change;
pub use channel::{Channel, Channels};
pub use coverage::Coverage;
pub use frame::{CELL_SIZES, Frame, MAX_MAP_SIDE, MAX_SIDE};
pub use grid::{Grid, catmull_rom, corners, filled, reserved, zeroed_bytes};
pub use lattice::Lattice;
pub use raster::Raster;
pub use rectangle::Rectangle;
pub use region::Region;
pub use strided::Strided;
pub use terrain::{HEIGHT_LIMIT, Terrain};
