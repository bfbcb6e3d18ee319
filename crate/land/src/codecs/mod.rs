//! Each file format's reader and writer, and the mesher. They know nothing of archives or engines.

mod crc;
mod heightmap;
mod label;
mod levels;
pub mod lossless;
pub mod mesh;
mod models;
pub mod packing;
pub mod read;
mod regridded;
mod road_mesh;
pub mod sea;
pub mod splat;
pub mod texture;
mod voids;
mod water_mesh;
pub mod write;

pub use heightmap::{Heightmap, Placement, Unit};
pub use label::Label;
pub use mesh::{Detail, Holes, Mesh, mesh};
pub use models::{ModelDetail, ObjectModel};
pub use regridded::Regridded;
pub use road_mesh::{Faces, RoadMesh};
pub use water_mesh::WaterMesh;

/// Why a file cannot be read, in words that follow its name.
pub type Cause = Box<dyn std::error::Error>;

pub fn damaged(cause: impl std::fmt::Display) -> Cause {
    format!("it is damaged ({cause})").into()
}
