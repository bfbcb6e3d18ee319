//! Named changes to a terrain. Each is one file, and one line in `registry.rs`.

mod blend;
mod color;
pub mod erode;
pub mod filter;
pub mod generate;
pub mod guard;
pub mod hosted;
pub mod landform;
pub mod mask;
mod operation;
pub mod parameter;
mod registry;
pub mod repeat;
pub mod roads;
pub mod shape;
mod transform;
mod typed;
mod validate;
pub mod water;
pub mod zoom;

pub use blend::{Blend, run_blended};
pub use color::Color;
pub use mask::{Mask, rules as mask_rules};
pub use operation::{AnyOperation, Assets, Category, Context, Operation, Reach, Runnable};
pub use registry::{Call, Entry, entry, registry};
pub use transform::Transform;
pub use validate::{check_revision, deserialize, read, resolve, values_of};

use crate::field::{Rectangle, Terrain};

/// Runs the operation `name`, and gives the rectangle that it changed.
pub fn apply(terrain: &mut Terrain, name: &str, parameters: &serde_json::Value) -> crate::Result<Rectangle> {
    let call = Call::new(name, parameters, terrain.frame())?;
    crate::steps::finish(call.run(terrain, &Context::default()))
}

/// As [`apply`], with typed parameters.
pub fn run<T: Operation + serde::Serialize>(terrain: &mut Terrain, operation: &T) -> crate::Result<Rectangle> {
    apply(terrain, &parameter::camel_case(T::NAME), &values_of(operation))
}

/// What nearly every operation's file needs.
pub mod prelude {
    pub use wide::f32x4;

    pub use super::parameter::{Amount::*, AssetId, Parameter, Point, choices, parameters};
    pub use super::{Category, Context, Operation, Reach};
    pub use crate::field::lanes::{self, splat};
    pub use crate::field::{Frame, Grid, Rectangle, Terrain};
    pub use crate::{Error, Result};
}
