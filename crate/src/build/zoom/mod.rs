//! Any window of a map, at a cost that follows the window.
//!
//! A map that is too large to hold is built whole only as an overview. Each of its layers then goes on at finer and finer
//! levels, in tiles that lie in fixed places. Every sample belongs to one tile, so windows agree to the bit in any order.

mod cache;
mod frozen;
mod level;
mod painting;
mod pyramid;
mod survey;
mod tile;
mod window;

pub use cache::ZoomCache;
pub use level::{frame_at_level, levels_between};
pub use window::{Closeup, Contents, Window, check_windowed};
