//! Where an operation's change is kept: a rule, or an expression of other masks.

use std::sync::LazyLock;

use serde::Serialize;
use serde_json::{Value, json};

use super::generate::noise::Noise;
use super::parameter::{Amount, Parameters};
use super::prelude::*;
use super::values_of;
use crate::analysis::slope;
use crate::field::resample::{self, Inset, Interpolation};
use crate::field::{Channel, Region};

const MOST_PARTS: usize = 64;
/// Nanoseconds for each sample of the slowest rule.
const RULE_COST: f64 = 10.0;
/// The patches' noise is close to normal with a deviation of 0.45, and a logistic curve of this scale to its quantiles.
const LOGISTIC_SCALE: f32 = 0.27;

parameters! {
    /// Where a measure of the ground lies in a range.
    pub struct ValueRange {
        /// The range's lower end.
        min: Option<f32> = Parameter::number(0.0, -1e12, 1e12).automatic("no lower end"),
        /// The range's upper end.
        max: Option<f32> = Parameter::number(0.0, -1e12, 1e12).automatic("no upper end"),
        /// How far beyond each end the mask fades to nothing.
        softness: f32 = Parameter::number(0.0, 0.0, 1e12),
    }
}

parameters! {
    /// Random patches.
    pub struct Patches {
        /// Another number gives other patches.
        seed: u32 = Parameter::seed(),
        /// The distance from one patch to the next.
        wavelength: f64 = Parameter::length(Extent(0.3), 1.0),
        /// Roughly the share of the map that is covered.
        coverage: f32 = Parameter::share(0.5),
        /// Higher blurs the patches' edges.
        softness: f32 = Parameter::share(0.3),
    }
}

parameters! {
    /// A grid of weights from 0 to 1, stretched over the map.
    pub struct Image {
        /// The weights.
        image: AssetId = Parameter::asset(),
        /// Where its first weight lies.
        north_west: Option<Point> = Parameter::place().automatic("the map's corner").advanced(),
        /// Where its last weight lies.
        south_east: Option<Point> = Parameter::place().automatic("the map's corner").advanced(),
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Mask {
    Height(ValueRange),
    Slope(ValueRange),
    Curvature(ValueRange),
    Channel(Channel, ValueRange),
    Noise(Patches),
    Image(Image),
    /// The least of its parts.
    All(Vec<Mask>),
    /// The greatest of its parts.
    Any(Vec<Mask>),
    Not(Box<Mask>),
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct MaskRule {
    pub name: &'static str,
    pub help: &'static str,
    pub parameters: Vec<Parameter>,
}

impl MaskRule {
    fn new(name: &'static str, help: &'static str, mut parameters: Vec<Parameter>) -> Self {
        parameters.push(Parameter::flag(false).named("invert", "Keeps the change everywhere else."));
        Self { name, help, parameters }
    }

    fn range(name: &'static str, help: &'static str, unit: &'static str, slider: [Amount; 2]) -> Self {
        let parameters = ValueRange::declared().into_iter().map(|parameter| parameter.measured_in(unit, slider));
        Self::new(name, help, parameters.collect())
    }

    fn of(channel: Channel) -> Self {
        let declared = channel.declared();
        let most = if declared.dimension == 1 { Extent(declared.usual_most / 1e3) } else { Fixed(declared.usual_most) };
        Self::range(declared.name, declared.help, declared.unit, [Fixed(0.0), most])
    }
}

pub fn rules() -> &'static [MaskRule] {
    static RULES: LazyLock<Vec<MaskRule>> = LazyLock::new(|| {
        let curvature = "Crests are positive, and hollows negative.";
        let mut rules = vec![
            MaskRule::range("height", "A range of heights.", "m", [Fixed(0.0), Extent(0.25)]),
            MaskRule::range("slope", "A range of slopes.", "°", [Fixed(0.0), Fixed(90.0)]),
            MaskRule::range("curvature", curvature, "1/m", [Fixed(-0.05), Fixed(0.05)]),
        ];
        rules.extend(Channel::all().map(MaskRule::of));
        rules.push(MaskRule::new("noise", Patches::HELP, Patches::declared()));
        rules.push(MaskRule::new("image", Image::HELP, Image::declared()));
        rules
    });
    &RULES
}

/// Checks and completes a rule such as `{ by: "slope", min: 30 }`, or `{ all: [..] }`, `{ any: [..] }` or `{ not: .. }`.
pub fn resolve(given: &Value, frame: Frame) -> Result<Value> {
    let mut fields = given.as_object().cloned().unwrap_or_default();
    match fields.iter().next().filter(|_| fields.len() == 1) {
        Some((name, part)) if name == "not" => return Ok(json!({ name: resolve(part, frame)? })),
        Some((name, parts)) if name == "all" || name == "any" => {
            let list = parts.as_array().filter(|list| (1..=MOST_PARTS).contains(&list.len()));
            let list = list.ok_or_else(|| Error::invalid(name, format!("a list of 1 to {MOST_PARTS} masks"), parts))?;
            let parts = list.iter().map(|part| resolve(part, frame)).collect::<Result<Value>>()?;
            return Ok(json!({ name: parts }));
        }
        _ => {}
    }
    let by = fields.remove("by").unwrap_or_default();
    let names = || rules().iter().map(|rule| rule.name).collect::<Vec<_>>().join(", ");
    let rule = rules().iter().find(|rule| by == rule.name);
    let rule = rule.ok_or_else(|| Error::invalid("by", format!("one of {}", names()), &by))?;
    let mut values = super::resolve(&rule.parameters, &fields.into(), frame)?;
    let end = |name: &str| values.get(name).and_then(Value::as_f64);
    super::filter::check_order(["min", "max"], end("min"), end("max"))?;
    values.insert("by".into(), by);
    Ok(values.into())
}

/// Visits each rule of a resolved mask.
pub fn each_rule(mask: &mut Value, visit: &mut dyn FnMut(&mut Value)) {
    match mask {
        Value::Object(rule) if rule.contains_key("by") => visit(mask),
        Value::Object(expression) => expression.values_mut().for_each(|part| each_rule(part, visit)),
        Value::Array(parts) => parts.iter_mut().for_each(|part| each_rule(part, visit)),
        _ => {}
    }
}

impl Mask {
    /// `mask` comes from [`resolve`].
    pub fn from_resolved(mask: &Value) -> Self {
        let values = mask.as_object().expect("a resolved mask");
        let parts = |name: &str| mask[name].as_array().into_iter().flatten().map(Self::from_resolved).collect();
        let range = || ValueRange::from_resolved(values);
        let rule = match mask["by"].as_str() {
            Some("height") => Self::Height(range()),
            Some("slope") => Self::Slope(range()),
            Some("curvature") => Self::Curvature(range()),
            Some("noise") => Self::Noise(Patches::from_resolved(values)),
            Some("image") => Self::Image(Image::from_resolved(values)),
            Some(name) => Self::Channel(Channel::named(name).expect("a resolved mask"), range()),
            None if values.contains_key("all") => Self::All(parts("all")),
            None if values.contains_key("any") => Self::Any(parts("any")),
            None => Self::Not(Self::from_resolved(&mask["not"]).into()),
        };
        if mask["invert"] == true { Self::Not(rule.into()) } else { rule }
    }

    /// What [`resolve`] takes.
    pub fn to_value(&self) -> Value {
        let (by, mut values) = match self {
            Self::Height(range) => ("height", values_of(range)),
            Self::Slope(range) => ("slope", values_of(range)),
            Self::Curvature(range) => ("curvature", values_of(range)),
            Self::Channel(channel, range) => (channel.name(), values_of(range)),
            Self::Noise(patches) => ("noise", values_of(patches)),
            Self::Image(image) => ("image", values_of(image)),
            Self::All(parts) => return json!({ "all": parts.iter().map(Self::to_value).collect::<Value>() }),
            Self::Any(parts) => return json!({ "any": parts.iter().map(Self::to_value).collect::<Value>() }),
            Self::Not(part) => return json!({ "not": part.to_value() }),
        };
        values["by"] = by.into();
        values
    }

    /// The rules that it is made of.
    pub fn rules(&self) -> Vec<&Self> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::rules).collect(),
            Self::Not(part) => part.rules(),
            rule => vec![rule],
        }
    }

    pub fn images(&self) -> impl Iterator<Item = &AssetId> {
        self.rules().into_iter().filter_map(|rule| if let Self::Image(rule) = rule { Some(&rule.image) } else { None })
    }

    /// Whether it lays a pattern of its own over the map, instead of only measuring the ground.
    pub fn has_pattern(&self) -> bool {
        self.rules().iter().any(|rule| matches!(rule, Self::Noise(_) | Self::Image(_)))
    }

    /// Whether it resamples a grid over the whole map, however small the area that is asked for.
    pub fn reads_a_grid(&self) -> bool {
        self.rules().iter().any(|rule| matches!(rule, Self::Channel(..) | Self::Image(_)))
    }

    /// About the nanoseconds that each of its samples takes.
    pub fn cost(&self) -> f64 {
        RULE_COST * self.rules().len() as f64
    }

    /// Refuses pictures that [`Self::weights`] would refuse, for a mask that is kept for later.
    pub fn check_images(&self, context: &Context) -> Result<()> {
        self.images().try_for_each(|image| check_weights(&context.asset("mask", image)?.heights))
    }

    /// Over `area`, from the terrain as it is before the operation.
    pub fn weights(&self, terrain: &Terrain, area: Rectangle, context: &Context) -> Result<Grid> {
        let measured = |measure: fn(&Terrain, Rectangle) -> Result<Grid>| {
            terrain.check_in(area.grown(1, terrain.heights.whole()))?;
            measure(terrain, area)
        };
        let combined = |parts: &[Self], combine: fn(&mut Grid, &Grid)| {
            let mut weights = parts[0].weights(terrain, area, context)?;
            for part in &parts[1..] {
                combine(&mut weights, &part.weights(terrain, area, context)?);
            }
            Ok(weights)
        };
        match self {
            Self::Height(range) => Ok(range.weights(terrain.heights.crop(area)?)),
            Self::Slope(range) => Ok(range.weights(measured(slope::slope)?)),
            Self::Curvature(range) => Ok(range.weights(measured(slope::curvature)?)),
            Self::Channel(channel, range) => Ok(range.weights(terrain.channel(*channel)?.crop(area)?)),
            Self::Noise(patches) => patches.weights(terrain.frame(), area, context),
            Self::Image(image) => image.weights(terrain.frame(), area, context),
            Self::All(parts) => combined(parts, |weights, other| weights.zip(other, lanes::min)),
            Self::Any(parts) => combined(parts, |weights, other| weights.zip(other, lanes::max)),
            Self::Not(part) => {
                let mut weights = part.weights(terrain, area, context)?;
                weights.map(|weight| 1.0 - weight);
                Ok(weights)
            }
        }
    }
}

impl ValueRange {
    fn weights(&self, mut values: Grid) -> Grid {
        let min = self.min.unwrap_or(f32::MIN);
        let max = self.max.unwrap_or(f32::MAX);
        values.map(|value| {
            let outside = lanes::max(min - value, value - max);
            outside.simd_le(0.0).select(splat(1.0), lanes::ease(1.0 - outside / self.softness.max(f32::MIN_POSITIVE)))
        });
        values
    }
}

impl Patches {
    fn weights(&self, frame: Frame, area: Rectangle, context: &Context) -> Result<Grid> {
        let noise = Noise::plain(self.seed, self.wavelength, 4).moved(context.offset());
        let mut field = noise.over(frame, area)?;
        let threshold = LOGISTIC_SCALE * libm::logf((1.0 - self.coverage) / self.coverage).clamp(-30.0, 30.0);
        field.map(|noise| lanes::ease(0.5 + (noise - threshold) / self.softness.max(1e-6)));
        Ok(field)
    }
}

fn check_weights(image: &Grid) -> Result<()> {
    match image.range().into_iter().find(|weight| !(0.0..=1.0).contains(weight)) {
        Some(stray) => Err(Error::invalid("every weight", "from 0 to 1", stray)),
        None => Ok(()),
    }
}

impl Image {
    fn weights(&self, frame: Frame, area: Rectangle, context: &Context) -> Result<Grid> {
        let image = &context.asset("image", &self.image)?.heights;
        check_weights(image)?;
        let whole = Region::of(frame);
        let home = context.home.unwrap_or(whole);
        let from = self.north_west.map_or(home.corner(), Point::place);
        let to = self.south_east.map_or(home.far_corner(), Point::place);
        if [from, to] != [whole.corner(), whole.far_corner()] {
            let part = crate::field::Raster { frame, origin: from.map(|metres| -metres) }.part(area);
            let outer = [0, 1].map(|axis| (to[axis] - from[axis]).max(frame.cell_size));
            return Inset { frame: part.frame, origin: part.origin, outer }.read(image, Interpolation::Linear);
        }
        if (image.width, image.height) == (frame.width, frame.height) {
            return image.crop(area);
        }
        resample::linear(image, frame.width, frame.height)?.crop(area)
    }
}
