//! All that is declared, as data. JavaScript's option types, methods, controls and reference are made from it.

use serde_json::{Value, json};

use crate::Parameters;
use crate::document::Mixing;
use crate::edit::{Brushwork, Crop, LockOutline, NewRegion, Place, Position, RegionChanges, Seeded, map_parameters};
use crate::field::Channel;
use crate::formats::Placement;
use crate::inspect::{ANALYSES, ModelOptions, Size, Sun};
use crate::landscapes::{Landscape, Preset, landscapes, presets};
use crate::materials::{Material, Scatter, Style};
use crate::operations::prelude::*;
use crate::operations::roads::routing::Routing;
use crate::operations::{mask, mask_rules, registry};
use crate::project::presets::Variant;
use crate::project::windows::Framing;
use crate::project::{Target, measuring::Walker};
use crate::sculpt::Brush;

parameters! {
    /// How closely a LOESS fit follows its points.
    pub struct Fit {
        /// The share of the points that each fit sees.
        span: f64 = Parameter::share(0.75),
    }
}

parameters! {
    /// The length of a palette.
    pub struct Swatches {
        /// The number of colors.
        count: usize = Parameter::count(256, 1, 65_536),
    }
}

fn named<T: Parameters>() -> (&'static str, Vec<Parameter>) {
    (T::NAME, T::declared())
}

pub fn declarations() -> Value {
    let mut options = crate::formats::declared_options();
    options.extend([
        named::<crate::project::state::Attaching>(),
        named::<Brushwork>(),
        named::<Crop>(),
        named::<crate::edit::LineOptions>(),
        named::<LockOutline>(),
        named::<Material>(),
        named::<ModelOptions>(),
        named::<NewRegion>(),
        named::<RegionChanges>(),
        named::<Scatter>(),
        named::<Placement>(),
        named::<Position>(),
        named::<Routing>(),
        named::<Seeded>(),
        named::<Sun>(),
        named::<Target>(),
        named::<Framing>(),
        named::<Variant>(),
        named::<crate::world::ChunkOptions>(),
        named::<crate::world::WorldSettings>(),
    ]);
    json!({
        "operations": registry(),
        "analyses": ANALYSES,
        "masks": mask_rules(),
        "maskChanges": mask::shared_parameters(),
        "channels": Vec::from_iter(Channel::all().map(Channel::name)),
        "presets": Vec::from_iter(presets().iter().map(Preset::describe)),
        "landscapes": Vec::from_iter(landscapes().iter().map(Landscape::describe)),
        "options": options,
        "place": Place::declared(),
        "size": Size::declared(),
        "brush": Brush::declared(),
        "map": map_parameters(),
        "style": Style::declared(),
        "mixing": Mixing::declared(),
        "walker": Walker::declared(),
    })
}
