//! An object's model, for a host's renderer.

use crate::codecs::{ModelDetail, ObjectModel};
use crate::materials::{ObjectKind, Scenery, Tints};
use crate::operations::Color;
use crate::operations::parameter::Kind;
use crate::operations::prelude::*;

parameters! {
    /// Which model to make.
    pub struct ModelOptions {
        /// The kind of object. A `tree` is a conifer.
        kind: ObjectKind = Parameter::choice(ObjectKind::StandIn).required(),
        /// That of its leaves or its stone.
        color: Option<Color> = Parameter::of(Kind::Color).automatic("that of green country"),
        /// `far` has about a tenth of the triangles.
        detail: ModelDetail = Parameter::choice(ModelDetail::Near),
        /// Another number gives another shape.
        seed: u32 = Parameter::seed(),
    }
}

impl ModelOptions {
    pub fn model(&self) -> Result<ObjectModel> {
        let color = self.color.unwrap_or_else(|| Tints::of(&Scenery::default()).of_object(self.kind, None, 0.5));
        ObjectModel::new(self.kind, color, self.detail, self.seed)
    }
}
