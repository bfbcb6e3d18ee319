//! How parameters are declared. Validation, the TypeScript types, the controls and the reference read this.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use super::typed::{Choices, Parameters, choices, field, parameters};
use crate::field::{CELL_SIZES, Frame, MAX_MAP_SIDE, MAX_SIDE};

/// The largest length, position or height that a parameter takes, in metres.
pub const FAR: f64 = 1e8;
/// The shortest length that may be divided by.
pub const NEAR: f64 = 1e-6;

/// A number, or a multiple of the map's longer side, shorter side or cell size.
/// Most lengths only make sense against the size of the map.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[cfg_attr(
    target_arch = "wasm32",
    tsify(type = "number | { extent: number } | { shortSide: number } | { cells: number }")
)]
#[serde(rename_all = "camelCase")]
pub enum Amount {
    /// Times the longer side.
    Extent(f64),
    /// Times the shorter side.
    ShortSide(f64),
    Cells(f64),
    #[serde(untagged)]
    Fixed(f64),
}

impl Amount {
    pub fn on(self, frame: Frame) -> f64 {
        let [east, south] = frame.far_corner();
        match self {
            Self::Extent(share) => share * frame.extent(),
            Self::ShortSide(share) => share * east.min(south),
            Self::Cells(count) => count * frame.cell_size,
            Self::Fixed(value) => value,
        }
    }
}

/// What a parameter that was left out becomes.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Fallback {
    Default(Value),
    DefaultScaled(Amount),
    /// Shares of the way east and south.
    DefaultPlace([Option<f64>; 2]),
    /// The same for each of a list of points.
    DefaultPlaces(Cow<'static, [[f64; 2]]>),
    /// The operation decides, as this text says.
    Automatic(Cow<'static, str>),
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Number {
    pub unit: Cow<'static, str>,
    /// The hard range. Anything outside is refused.
    pub min: f64,
    pub max: f64,
    pub integer: bool,
    /// The range that is usually wanted.
    pub slider: [Amount; 2],
    /// Whether it is a height, or a factor of the heights that the operation makes.
    #[serde(skip)]
    pub sets_height: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Kind {
    Number(Number),
    Numbers {
        #[serde(flatten)]
        each: Number,
        count: [usize; 2],
    },
    Flag,
    Choice {
        #[cfg_attr(target_arch = "wasm32", tsify(type = "(string | number)[]"))]
        options: Vec<Value>,
    },
    Point {
        fields: Vec<Parameter>,
    },
    Points {
        fields: Vec<Parameter>,
        count: [usize; 2],
    },
    Curve {
        fields: Vec<Parameter>,
        count: [usize; 2],
    },
    Text,
    Color,
    Colors {
        count: [usize; 2],
    },
    Asset,
    /// A picture file, which is kept as an asset.
    Texture,
    Mask,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Parameter {
    pub name: String,
    pub title: String,
    pub help: String,
    #[serde(flatten)]
    pub kind: Kind,
    /// With none, the parameter is required.
    #[serde(flatten)]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "{ [Each in Fallback as keyof Each]?: Each[keyof Each] }"))]
    pub fallback: Option<Fallback>,
    /// Folded away in the studio.
    pub advanced: bool,
    /// Ready-made values of a curve.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shapes: Option<&'static [CurveShape]>,
    /// What a layer that was stored before this parameter existed gets, which builds the land that it did then.
    #[serde(skip)]
    pub former: Option<Value>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct CurveShape {
    pub title: &'static str,
    /// Each is an x and a y.
    pub points: &'static [[f64; 2]],
}

impl Parameter {
    #[cold]
    pub fn of(kind: Kind) -> Self {
        Self {
            name: String::new(),
            title: String::new(),
            help: String::new(),
            kind,
            fallback: None,
            advanced: false,
            shapes: None,
            former: None,
        }
    }

    #[cold]
    pub fn number(default: f64, min: f64, max: f64) -> Self {
        let slider = [Amount::Fixed(min), Amount::Fixed(max)];
        Self::of(Kind::Number(Number { unit: "".into(), min, max, integer: false, slider, sets_height: false }))
            .default(json!(default))
    }

    #[cold]
    pub fn share(default: f64) -> Self {
        Self::number(default, 0.0, 1.0)
    }

    #[cold]
    pub fn count(default: u32, min: u32, max: u32) -> Self {
        Self::number(0.0, min.into(), max.into()).edit(|number| number.integer = true).default(json!(default))
    }

    /// Samples along one side of a map.
    pub fn side() -> Self {
        Self::count(2, 2, MAX_SIDE as u32).required()
    }

    /// Of a map, which may be built a window at a time.
    pub fn map_side() -> Self {
        Self::count(2, 2, MAX_MAP_SIDE as u32).required()
    }

    pub fn cell_size() -> Self {
        Self::number(1.0, *CELL_SIZES.start(), *CELL_SIZES.end()).edit(|number| number.unit = "m".into())
    }

    #[cold]
    pub fn seed() -> Self {
        Self::count(1, 0, u32::MAX).slider(0.0, 1e6)
    }

    #[cold]
    pub fn degrees(default: f64, min: f64, max: f64) -> Self {
        Self::number(default, min, max).edit(|number| number.unit = "°".into())
    }

    /// Rise over distance. The studio shows it as a percentage.
    pub fn grade(default: f64, max: f64) -> Self {
        Self::number(default, 0.0, max).edit(|number| number.unit = "m/m".into())
    }

    #[cold]
    fn metres(default: Amount, min: f64, slider: [f64; 2]) -> Self {
        let number = Number {
            unit: "m".into(),
            min,
            max: FAR,
            integer: false,
            slider: slider.map(Amount::Extent),
            sets_height: false,
        };
        let fallback = match default {
            Amount::Fixed(value) => Fallback::Default(json!(value)),
            scaled => Fallback::DefaultScaled(scaled),
        };
        Self { fallback: Some(fallback), ..Self::of(Kind::Number(number)) }
    }

    /// Metres, above zero. The slider reaches `most` times the extent.
    #[cold]
    pub fn length(default: Amount, most: f64) -> Self {
        Self::metres(default, NEAR, [most / 200.0, most])
    }

    /// Metres, from zero.
    #[cold]
    pub fn distance(default: Amount, most: f64) -> Self {
        Self::metres(default, 0.0, [0.0, most])
    }

    /// Metres of either sign.
    #[cold]
    pub fn height(default: Amount) -> Self {
        Self::metres(default, -FAR, [-0.25, 0.25]).upward()
    }

    /// Metres of either sign along the ground. The slider reaches `most` times the extent each way.
    pub fn offset(most: f64) -> Self {
        Self::metres(Amount::Fixed(0.0), -FAR, [-most, most])
    }

    /// Metres east of the north-west corner; by default a share of the way across.
    #[cold]
    pub fn east(share: f64) -> Self {
        Self::metres(Amount::Fixed(0.0), -FAR, [0.0, 1.0]).placed([Some(share), None])
    }

    /// Metres south of the north-west corner.
    #[cold]
    pub fn south(share: f64) -> Self {
        Self::east(0.0).placed([None, Some(share)])
    }

    #[cold]
    pub fn flag(default: bool) -> Self {
        Self::of(Kind::Flag).default(json!(default))
    }

    pub fn choice<T: Choices>(default: T) -> Self {
        Self::one_of(T::options(), json!(default))
    }

    #[cold]
    pub fn one_of(options: Vec<Value>, default: Value) -> Self {
        Self::of(Kind::Choice { options }).default(default)
    }

    /// A place that, if given, needs all of its fields.
    pub fn point<const COUNT: usize>(fields: [(&str, Self); COUNT]) -> Self {
        Self::of(Kind::Point { fields: fields.map(|(name, field)| field.named(name, "")).into() })
    }

    pub fn place() -> Self {
        Self::point([("x", Self::east(0.0)), ("y", Self::south(0.0))])
    }

    /// Places on the map, each with an elevation or none. `default` holds shares of the way east and south.
    pub fn points(default: &'static [[f64; 2]]) -> Self {
        let elevation = Self::height(Amount::Fixed(0.0)).automatic("the ground's");
        let fields = [("x", Self::east(0.0).required()), ("y", Self::south(0.0).required()), ("elevation", elevation)];
        let fields = fields.map(|(name, field)| field.named(name, "")).into();
        Self {
            fallback: Some(Fallback::DefaultPlaces(default.into())),
            ..Self::of(Kind::Points { fields, count: [2, 256] })
        }
    }

    /// Points that each have one more field.
    pub fn with_field(mut self, name: &str, field: Self) -> Self {
        if let Kind::Points { fields, .. } = &mut self.kind {
            fields.push(field.named(name, ""));
        }
        self
    }

    pub fn at_most(mut self, points: usize) -> Self {
        if let Kind::Points { count, .. } = &mut self.kind {
            count[1] = points;
        }
        self
    }

    /// Those of a line that takes its heights from the ground.
    pub fn line(default: &'static [[f64; 2]]) -> Self {
        let mut line = Self::points(default);
        if let Kind::Points { fields, .. } = &mut line.kind {
            fields.retain(|field| field.name != "elevation");
        }
        line
    }

    /// Those of an outline.
    pub fn corners() -> Self {
        let fields = [("x", Self::east(0.0)), ("y", Self::south(0.0))];
        let fields = fields.map(|(name, field)| field.required().named(name, "")).into();
        Self::of(Kind::Points { fields, count: [3, 1024] })
    }

    /// Points in the unit square, from left to right.
    pub fn curve(default: &[[f64; 2]]) -> Self {
        let fields = ["x", "y"].map(|name| Self::share(0.0).named(name, "")).into();
        Self::of(Kind::Curve { fields, count: [2, 64] })
            .default(default.iter().map(|[x, y]| json!({ "x": x, "y": y })).collect())
    }

    /// A curve that starts as the first of some `shapes`.
    pub fn section(shapes: &'static [CurveShape]) -> Self {
        Self { shapes: Some(shapes), ..Self::curve(shapes[0].points) }
    }

    /// A name.
    pub fn text() -> Self {
        Self::of(Kind::Text)
    }

    pub fn mask(meaning_of_none: &'static str) -> Self {
        Self::of(Kind::Mask).automatic(meaning_of_none)
    }

    pub fn asset() -> Self {
        Self::of(Kind::Asset)
    }

    /// A list of such numbers.
    #[cold]
    pub fn list(self, fewest: usize, most: usize) -> Self {
        let Kind::Number(each) = self.kind else { unreachable!("only numbers form lists") };
        Self { kind: Kind::Numbers { each, count: [fewest, most] }, ..self }
    }

    #[cold]
    pub fn default(self, value: Value) -> Self {
        Self { fallback: Some(Fallback::Default(value)), ..self }
    }

    #[cold]
    pub fn automatic(self, meaning: &'static str) -> Self {
        Self { fallback: Some(Fallback::Automatic(meaning.into())), ..self }
    }

    pub fn required(self) -> Self {
        Self { fallback: None, ..self }
    }

    #[cold]
    pub fn slider(self, from: f64, to: f64) -> Self {
        self.edit(|number| number.slider = [Amount::Fixed(from), Amount::Fixed(to)])
    }

    #[cold]
    pub fn measured_in(self, unit: &'static str, slider: [Amount; 2]) -> Self {
        self.edit(|number| {
            number.unit = unit.into();
            number.slider = slider;
        })
    }

    pub fn upward(self) -> Self {
        self.edit(|number| number.sets_height = true)
    }

    pub fn formerly(self, value: Value) -> Self {
        Self { former: Some(value), ..self }
    }

    pub fn advanced(self) -> Self {
        Self { advanced: true, ..self }
    }

    #[cold]
    pub fn named(self, field: &str, help: &str) -> Self {
        Self { name: camel_case(field), title: title(field), help: help.trim().into(), ..self }
    }

    fn placed(self, shares: [Option<f64>; 2]) -> Self {
        Self { fallback: Some(Fallback::DefaultPlace(shares)), ..self }
    }

    fn edit(mut self, change: impl FnOnce(&mut Number)) -> Self {
        if let Kind::Number(number) = &mut self.kind {
            change(number);
        }
        self
    }
}

/// Rust's `max_distance` and `RadialScale` are JavaScript's `maxDistance` and `radialScale`.
pub fn camel_case(name: &str) -> String {
    let mut words = name.split('_').filter(|word| !word.is_empty()).map(|word| word.split_at(1));
    let first = words.next().map(|(initial, rest)| initial.to_ascii_lowercase() + rest);
    first.into_iter().chain(words.map(|(initial, rest)| initial.to_ascii_uppercase() + rest)).collect()
}

/// The same names for people: "Max distance" and "Radial scale".
pub fn title(name: &str) -> String {
    let letter = |(index, letter): (usize, char)| match (index, letter.is_ascii_uppercase()) {
        (0, _) => letter.to_ascii_uppercase().to_string(),
        (_, true) => format!(" {}", letter.to_ascii_lowercase()),
        (_, false) => letter.to_string(),
    };
    camel_case(name).chars().enumerate().map(letter).collect()
}

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    #[serde(default)]
    pub elevation: f32,
}

impl Point {
    pub fn place(self) -> [f64; 2] {
        [self.x, self.y]
    }
}

/// A grid that a project holds, as it appears in a layer's parameters.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct AssetId {
    pub asset: String,
}
