//! Where something applies: a rule, or an expression of other masks.

mod blocks;
mod evaluator;
mod measure;
mod parcels;
mod polygon;
mod rules;
mod weights;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use blocks::BlockCache;
pub use evaluator::{Evaluator, Surroundings};
pub use measure::check_weights;
pub use polygon::{crossings, is_inside};
pub use rules::*;
pub use weights::Weights;

use super::parameter::Parameters;
use super::prelude::*;
use super::values_of;
use crate::field::{Channel, gaussian};

/// Nanoseconds for each sample of the slowest plain rule, and of one that looks far around.
const RULE_COST: f64 = 10.0;
const WIDE_COST: f64 = 100.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub enum Mask {
    Height(ValueRange),
    Slope(ValueRange, Scale),
    Aspect(Aspect, Scale),
    Curvature(ValueRange, Scale),
    Channel(Channel, ValueRange),
    Distance(Target, ValueRange),
    Outline(Polygon),
    Noise(Patches),
    Parcels(Parcels),
    Image(Image),
    Named(Reference),
    Region(InRegions),
    Theme(ThemeCover),
    Material(Reference),
    Woods,
    Nowhere,
    /// The least of its parts.
    All(Vec<Mask>),
    /// The greatest of its parts.
    Any(Vec<Mask>),
    Not(Box<Mask>),
    Spread(Box<Mask>, Spread),
}

impl TryFrom<Value> for Mask {
    type Error = Error;

    fn try_from(given: Value) -> Result<Self> {
        resolve(&given, Frame::UNIT).map(|mask| Self::from_resolved(&mask))
    }
}

impl From<Mask> for Value {
    fn from(mask: Mask) -> Self {
        mask.to_value()
    }
}

/// Visits each rule and each expression of a resolved mask.
pub fn each_part(mask: &mut Value, visit: &mut dyn FnMut(&mut Value)) {
    visit(mask);
    for name in EXPRESSIONS {
        match mask.get_mut(name) {
            Some(Value::Array(parts)) => parts.iter_mut().for_each(|part| each_part(part, visit)),
            Some(part) => each_part(part, visit),
            None => {}
        }
    }
}

impl Mask {
    /// `mask` comes from [`resolve`].
    pub fn from_resolved(mask: &Value) -> Self {
        let values = mask.as_object().expect("a resolved mask");
        let parts = |name: &str| mask[name].as_array().into_iter().flatten().map(Self::from_resolved).collect();
        let range = || ValueRange::from_resolved(values);
        let scale = || Scale::from_resolved(values);
        let rule = match mask["by"].as_str() {
            Some("height") => Self::Height(range()),
            Some("slope") => Self::Slope(range(), scale()),
            Some("aspect") => Self::Aspect(Aspect::from_resolved(values), scale()),
            Some("curvature") => Self::Curvature(range(), scale()),
            Some("distance") => Self::Distance(Target::from_resolved(values), range()),
            Some("outline") => Self::Outline(Polygon::from_resolved(values)),
            Some("noise") => Self::Noise(Patches::from_resolved(values)),
            Some("parcels") => Self::Parcels(Parcels::from_resolved(values)),
            Some("image") => Self::Image(Image::from_resolved(values)),
            Some("mask") => Self::Named(Reference::from_resolved(values)),
            Some("region") => Self::Region(InRegions::from_resolved(values)),
            Some("theme") => Self::Theme(ThemeCover::from_resolved(values)),
            Some("material") => Self::Material(Reference::from_resolved(values)),
            Some("woods") => Self::Woods,
            Some("nowhere") => Self::Nowhere,
            Some(name) => Self::Channel(Channel::named(name).expect("a resolved mask"), range()),
            None if values.contains_key("all") => Self::All(parts("all")),
            None if values.contains_key("any") => Self::Any(parts("any")),
            None => Self::Not(Self::from_resolved(&mask["not"]).into()),
        };
        let rule = if mask["invert"] == true { Self::Not(rule.into()) } else { rule };
        let spread = Spread::from_resolved(values);
        if spread.distances() == [0.0; 2] { rule } else { Self::Spread(rule.into(), spread) }
    }

    /// What [`resolve`] takes.
    pub fn to_value(&self) -> Value {
        let list = |parts: &[Self]| parts.iter().map(Self::to_value).collect::<Value>();
        let (by, first, second) = match self {
            Self::Height(range) => ("height", values_of(range), Value::Null),
            Self::Slope(range, scale) => ("slope", values_of(range), values_of(scale)),
            Self::Aspect(aspect, scale) => ("aspect", values_of(aspect), values_of(scale)),
            Self::Curvature(range, scale) => ("curvature", values_of(range), values_of(scale)),
            Self::Channel(channel, range) => (channel.name(), values_of(range), Value::Null),
            Self::Distance(target, range) => ("distance", values_of(target), values_of(range)),
            Self::Outline(polygon) => ("outline", values_of(polygon), Value::Null),
            Self::Noise(patches) => ("noise", values_of(patches), Value::Null),
            Self::Parcels(parcels) => ("parcels", values_of(parcels), Value::Null),
            Self::Image(image) => ("image", values_of(image), Value::Null),
            Self::Named(reference) => ("mask", values_of(reference), Value::Null),
            Self::Region(regions) => ("region", values_of(regions), Value::Null),
            Self::Theme(cover) => ("theme", values_of(cover), Value::Null),
            Self::Material(reference) => ("material", values_of(reference), Value::Null),
            Self::Woods => return json!({ "by": "woods" }),
            Self::Nowhere => return json!({ "by": "nowhere" }),
            Self::All(parts) => return json!({ "all": list(parts) }),
            Self::Any(parts) => return json!({ "any": list(parts) }),
            Self::Not(part) => return json!({ "not": part.to_value() }),
            Self::Spread(part, Spread { grow, blur }) => {
                return json!({ "all": [part.to_value()], "grow": grow, "blur": blur });
            }
        };
        let mut values = json!({ "by": by });
        for (name, value) in [first, second].iter().filter_map(Value::as_object).flatten() {
            values[name] = value.clone();
        }
        values
    }

    /// The same, so many metres farther east and south.
    pub fn moved(&self, shift: [f64; 2]) -> Self {
        let mut value = self.to_value();
        super::Transform::shifting(shift).mask(&mut value);
        Self::from_resolved(&value)
    }

    /// Those of an expression.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::All(parts) | Self::Any(parts) => parts,
            Self::Not(part) | Self::Spread(part, _) => std::slice::from_ref(part),
            _ => &[],
        }
    }

    /// The rules that it is made of.
    pub fn rules(&self) -> Vec<&Self> {
        if self.parts().is_empty() { vec![self] } else { self.parts().iter().flat_map(Self::rules).collect() }
    }

    pub fn images(&self) -> impl Iterator<Item = &AssetId> {
        self.rules().into_iter().filter_map(|rule| if let Self::Image(rule) = rule { Some(&rule.image) } else { None })
    }

    /// Whether it lays a pattern of its own over the map, instead of only measuring the ground.
    pub fn has_pattern(&self) -> bool {
        self.rules().iter().any(|rule| matches!(rule, Self::Noise(_) | Self::Parcels(_) | Self::Image(_)))
    }

    /// Whether it may work over the whole map, however small the area that is asked for.
    pub fn reads_a_grid(&self) -> bool {
        let is_wide = matches!(self, Self::Distance(..) | Self::Spread(..) | Self::Named(_) | Self::Region(_));
        is_wide || matches!(self, Self::Channel(..) | Self::Image(_)) || self.parts().iter().any(Self::reads_a_grid)
    }

    /// Whether any of its rules is worked out by its [`Surroundings`].
    pub fn reads_surroundings(&self) -> bool {
        let is_own = matches!(self, Self::Distance(..) | Self::Outline(_) | Self::Named(_) | Self::Region(_));
        is_own || self.is_of_the_look() || self.parts().iter().any(Self::reads_surroundings)
    }

    /// Whether this rule follows the settings of the look, and the relief and lakes of the whole map.
    pub fn is_of_the_look(&self) -> bool {
        let is_water = matches!(self, Self::Distance(Target { to: Landmark::Lake | Landmark::River }, _));
        is_water || matches!(self, Self::Theme(_) | Self::Material(_) | Self::Woods)
    }

    /// How many metres beyond its parts this rule or expression looks.
    pub fn own_reach(&self, cell_size: f64) -> f64 {
        match self {
            Self::Slope(_, scale) | Self::Aspect(_, scale) | Self::Curvature(_, scale) => {
                scale.scale.unwrap_or(0.0) / 2.0
            }
            Self::Distance(_, range) => range.farthest().into(),
            Self::Spread(_, spread) => {
                let [grow, blur] = spread.distances();
                grow.abs() + gaussian::reach(blur / cell_size) * cell_size
            }
            _ => 0.0,
        }
    }

    /// About the nanoseconds that each of its samples takes, leaving out the masks that it names.
    pub fn cost(&self) -> f64 {
        let own = match self {
            Self::Distance(..) | Self::Spread(..) | Self::Outline(_) | Self::Parcels(_) | Self::Theme(_) => WIDE_COST,
            Self::All(_) | Self::Any(_) | Self::Not(_) => 0.0,
            _ => RULE_COST,
        };
        own + self.parts().iter().map(Self::cost).sum::<f64>()
    }

    /// Refuses pictures that [`Self::weights`] would refuse, for a mask that is kept for later.
    pub fn check_images(&self, context: &Context) -> Result<()> {
        self.images().try_for_each(|image| measure::check_weights(&context.asset("mask", image)?.heights))
    }

    /// Over `area`, from the terrain as it is before an operation. A bare terrain has no `surroundings`.
    pub fn weights(
        &self,
        terrain: &Terrain,
        area: Rectangle,
        context: &Context,
        surroundings: Option<&dyn Surroundings>,
    ) -> Result<Grid> {
        let blocks = BlockCache::default();
        Evaluator::for_operation(terrain, context, &blocks).weights(self, area, surroundings)?.into_grid(area)
    }
}
