//! The rules that a mask can be, and the check of what a caller gave for one.

use std::sync::LazyLock;

use serde::Serialize;
use serde_json::{Value, json};

use crate::field::Channel;
use crate::operations::parameter::{Amount, Parameters};
use crate::operations::prelude::*;

pub(super) const EXPRESSIONS: [&str; 3] = ["all", "any", "not"];
const MOST_PARTS: usize = 64;
pub const MOST_REGIONS: usize = 32;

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
    /// The size of the landforms that a rule looks at.
    pub struct Scale {
        /// The length over which it is measured. Higher passes over small bumps, and keeps it the same at any size.
        scale: Option<f64> = Parameter::length(Fixed(1.0), 0.05).automatic("two cells"),
    }
}

parameters! {
    /// Ground that faces one way. Level ground faces none.
    pub struct Aspect {
        /// The way that it faces, clockwise from north.
        toward: f32 = Parameter::degrees(180.0, -360.0, 360.0).slider(0.0, 360.0),
        /// How far to either side of that it may face.
        within: f32 = Parameter::degrees(45.0, 0.0, 180.0),
        /// How far beyond that the mask fades to nothing.
        softness: f32 = Parameter::degrees(0.0, 0.0, 180.0),
    }
}

choices! {
    pub enum Landmark { Road, Pad, River, Lake, Sea }
}

parameters! {
    /// A range of distances from the nearest road, pad, river, lake or sea.
    pub struct Target {
        /// What the distance is measured from. It counts from the edge, and is zero inside.
        to: Landmark = Parameter::choice(Landmark::Road),
    }
}

parameters! {
    /// The ground inside an outline.
    pub struct Polygon {
        /// Its corners, in order.
        points: Vec<Point> = Parameter::corners(),
        /// How far outside it the mask fades to nothing.
        softness: f64 = Parameter::distance(Fixed(0.0), 0.2),
        /// How far its sides stray outward between the corners, so that they are not straight.
        wander: Option<f64> = Parameter::distance(Fixed(0.0), 0.1).automatic("none").advanced(),
    }
}

parameters! {
    /// Where some of the project's regions lie. A region covers those beneath it, and a hidden one lies nowhere.
    pub struct InRegions {
        /// Their ids.
        regions: Vec<u32> = Parameter::count(0, 0, u32::MAX).list(0, MOST_REGIONS).required(),
        /// Takes in all of their soft edges, and fades over this share of an outline's softness beyond those.
        margin: Option<f32> = Parameter::number(0.5, 0.01, 4.0).automatic("none").advanced(),
        /// Breaks a soft edge into patches of about this size.
        patch_size: Option<f64> = Parameter::length(Fixed(1.0), 0.2).automatic("it fades evenly"),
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
    /// Fields with straight sides, in rows that turn from one farm to the next.
    pub struct Parcels {
        /// Another number gives other parcels.
        seed: u32 = Parameter::seed(),
        /// About the side of one parcel.
        size: f64 = Parameter::length(Extent(0.03), 0.2),
        /// The share of the parcels that is taken.
        coverage: f32 = Parameter::share(0.5),
        /// The width of the strip that is left between neighbors. Invert the mask for hedges.
        gap: f64 = Parameter::distance(Fixed(0.0), 0.01),
        /// Gives each parcel a weight of its own, which picks its color from a material's ramp.
        varied: bool = Parameter::flag(false).advanced(),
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

parameters! {
    /// One of a project's masks or materials.
    pub struct Reference {
        /// Its name.
        name: String = Parameter::text(),
    }
}

choices! {
    pub enum Cover { Forest, Sand, Rock, Scree, Snow, Water }
}

parameters! {
    /// Where the look's settings put one of the theme's materials, over those that lie beneath it there.
    pub struct ThemeCover {
        /// Which of them.
        cover: Cover = Parameter::choice(Cover::Rock),
    }
}

parameters! {
    /// What any mask can have done to it, after it is inverted.
    pub struct Spread {
        /// Moves its edges outward by this much. Below zero it shrinks.
        grow: Option<f64> = Parameter::offset(0.03).automatic("none").advanced(),
        /// Blurs it, as `blur` does with this sigma.
        blur: Option<f64> = Parameter::distance(Fixed(0.0), 0.03).automatic("none").advanced(),
    }
}

impl Spread {
    /// Its `grow` and its `blur`.
    pub fn distances(&self) -> [f64; 2] {
        [self.grow, self.blur].map(|metres| metres.unwrap_or(0.0))
    }
}

impl ValueRange {
    /// Above this value the weight no longer changes.
    pub fn farthest(&self) -> f32 {
        self.max.map_or(self.min.unwrap_or(0.0), |max| max + self.softness).max(0.0)
    }

    fn measured_in(unit: &'static str, slider: [Amount; 2]) -> Vec<Parameter> {
        Self::declared().into_iter().map(|parameter| parameter.measured_in(unit, slider)).collect()
    }
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct MaskRule {
    pub name: &'static str,
    pub help: &'static str,
    pub parameters: Vec<Parameter>,
}

/// What every rule and every expression takes.
pub fn shared_parameters() -> &'static [Parameter] {
    static SHARED: LazyLock<Vec<Parameter>> = LazyLock::new(|| {
        let invert = Parameter::flag(false).named("invert", "Takes everywhere else.");
        std::iter::once(invert).chain(Spread::declared()).collect()
    });
    &SHARED
}

impl MaskRule {
    fn new(name: &'static str, help: &'static str, own: &[Vec<Parameter>]) -> Self {
        Self { name, help, parameters: own.iter().flatten().chain(shared_parameters()).cloned().collect() }
    }

    fn of<T: Parameters>(name: &'static str) -> Self {
        Self::new(name, T::HELP, &[T::declared()])
    }

    fn of_channel(channel: Channel) -> Self {
        let declared = channel.declared();
        let most = if declared.dimension == 1 { Extent(declared.usual_most / 1e3) } else { Fixed(declared.usual_most) };
        Self::new(declared.name, declared.help, &[ValueRange::measured_in(declared.unit, [Fixed(0.0), most])])
    }
}

pub fn rules() -> &'static [MaskRule] {
    static RULES: LazyLock<Vec<MaskRule>> = LazyLock::new(|| {
        let heights = ValueRange::measured_in("m", [Fixed(0.0), Extent(0.25)]);
        let slopes = ValueRange::measured_in("°", [Fixed(0.0), Fixed(90.0)]);
        let curvatures = ValueRange::measured_in("1/m", [Fixed(-0.05), Fixed(0.05)]);
        let distances = ValueRange::measured_in("m", [Fixed(0.0), Extent(0.15)]);
        let mut rules = vec![
            MaskRule::new("height", "A range of heights.", &[heights]),
            MaskRule::new("slope", "A range of slopes.", &[slopes, Scale::declared()]),
            MaskRule::new("aspect", Aspect::HELP, &[Aspect::declared(), Scale::declared()]),
            MaskRule::new("curvature", "Crests are positive, and hollows negative.", &[curvatures, Scale::declared()]),
            MaskRule::new("distance", Target::HELP, &[Target::declared(), distances]),
            MaskRule::of::<Polygon>("outline"),
        ];
        rules.extend(Channel::all().map(MaskRule::of_channel));
        rules.extend([
            MaskRule::of::<Patches>("noise"),
            MaskRule::of::<Parcels>("parcels"),
            MaskRule::of::<Image>("image"),
            MaskRule::new("mask", "One of the project's named masks.", &[Reference::declared()]),
            MaskRule::of::<InRegions>("region"),
            MaskRule::of::<ThemeCover>("theme"),
            MaskRule::new("material", "Where a material shows. For objects and holes.", &[Reference::declared()]),
            MaskRule::new("woods", "Where forest shows, and here and there on grass. For objects and holes.", &[]),
            MaskRule::new("nowhere", "No ground at all, to start painting from.", &[]),
        ]);
        rules
    });
    &RULES
}

/// Checks and completes a rule such as `{ by: "slope", min: 30 }`, or `{ all: [..] }`, `{ any: [..] }` or `{ not: .. }`.
pub fn resolve(given: &Value, frame: Frame) -> Result<Value> {
    let mut fields = given.as_object().cloned().unwrap_or_default();
    let by = fields.remove("by").unwrap_or_default();
    let expression = EXPRESSIONS.into_iter().filter(|_| by.is_null()).find_map(|name| fields.remove_entry(name));
    if let Some((name, parts)) = expression {
        let mut values = crate::operations::resolve(shared_parameters(), &fields.into(), frame)?;
        values.retain(|_, value| *value != false);
        values.insert(name.clone(), resolve_parts(&name, &parts, frame)?);
        return Ok(values.into());
    }
    let names = || rules().iter().map(|rule| rule.name).collect::<Vec<_>>().join(", ");
    let rule = rules().iter().find(|rule| by == rule.name);
    let rule = rule.ok_or_else(|| Error::invalid("by", format!("one of {}", names()), &by))?;
    let mut values = crate::operations::resolve(&rule.parameters, &fields.into(), frame)?;
    let end = |name: &str| values.get(name).and_then(Value::as_f64);
    crate::operations::filter::check_order(["min", "max"], end("min"), end("max"))?;
    values.insert("by".into(), by);
    Ok(values.into())
}

fn resolve_parts(name: &str, parts: &Value, frame: Frame) -> Result<Value> {
    if name == "not" {
        return resolve(parts, frame);
    }
    let list = parts.as_array().filter(|list| (1..=MOST_PARTS).contains(&list.len()));
    let list = list.ok_or_else(|| Error::invalid(name, format!("a list of 1 to {MOST_PARTS} masks"), parts))?;
    Ok(json!(list.iter().map(|part| resolve(part, frame)).collect::<Result<Vec<_>>>()?))
}
