//! Reads what a host declares: parameters as the registry shows them, or in any shorter form.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::field::Frame;
use crate::operations::parameter::{Amount, FAR, Fallback, Kind, Number, Parameter, title};
use crate::operations::validate::{check_text, resolve};
use crate::operations::{Blend, Category, Color, Entry, registry};
use crate::{Error, Result};

const MOST_PARAMETERS: usize = 64;
/// Of options, of points, and of the items of any other list.
const MOST_ITEMS: usize = 1024;
/// With no range, a slider reaches this many times the default.
const SLIDER_REACH: f64 = 4.0;
/// Or for a length whose default is no plain number, this share of the extent.
const LENGTH_SLIDER: f64 = 0.25;
const LINE: &[[f64; 2]] = &[[0.25, 0.5], [0.75, 0.5]];
const KINDS: [&str; 15] = [
    "number", "integer", "length", "height", "angle", "seed", "flag", "choice", "place", "points", "curve", "numbers",
    "text", "color", "colors",
];

/// All of an operation but its code. This is also how a layer stores it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Declaration {
    #[serde(default)]
    pub name: Value,
    #[serde(default)]
    pub title: Value,
    #[serde(default)]
    pub help: Value,
    /// Each has its `name`.
    pub parameters: Vec<Value>,
}

impl Declaration {
    pub fn of(entry: &Entry) -> Self {
        let own = entry.parameters.iter().filter(|parameter| !Blend::NAMES.contains(&parameter.name.as_str()));
        Self {
            name: json!(entry.name),
            title: json!(entry.title),
            help: json!(entry.help),
            parameters: own.map(|parameter| json!(parameter)).collect(),
        }
    }

    /// One that is not defined yet.
    pub fn entry(&self) -> Result<Entry> {
        let name = check_text("an operation's name", &self.name)?;
        if let Some(ours) = registry().iter().find(|entry| entry.name.eq_ignore_ascii_case(name)) {
            return Err(Error::Refused(format!(
                "\"{}\" is the name of one of Terrasketch's own operations",
                ours.name
            )));
        }
        self.entry_named(name).map_err(|error| error.within(name))
    }

    fn entry_named(&self, name: &str) -> Result<Entry> {
        let shared = Blend::declared_for(Category::Filter);
        // A list that was copied from the registry ends with these.
        let is_own =
            |given: &&Value| !shared.iter().any(|ours| given["name"] == ours.name && given["help"] == ours.help);
        let own = parameters_of(&Vec::from_iter(self.parameters.iter().filter(is_own).cloned()))?;
        if let Some(taken) = own.iter().find(|parameter| Blend::NAMES.contains(&parameter.name.as_str())) {
            let name = &taken.name;
            return Err(Error::Refused(format!("every operation has a \"{name}\": give this parameter another name")));
        }
        let help = if self.help.is_null() { Some("") } else { self.help.as_str() };
        let help = help.ok_or_else(|| Error::invalid("help", "text", &self.help))?;
        Ok(Entry::hosted(name, title_of(name, &self.title)?, help, [own, shared].concat()))
    }
}

/// Each has a default, so that a layer or a tool can start with none given.
pub fn parameters_of(given: &[Value]) -> Result<Vec<Parameter>> {
    let parameters = list_of(given, false)?;
    resolve(&parameters, &Value::Null, Frame::UNIT).map(|_| parameters)
}

fn list_of(given: &[Value], are_fields: bool) -> Result<Vec<Parameter>> {
    if given.len() > MOST_PARAMETERS {
        return Err(Error::invalid("the parameters", format!("at most {MOST_PARAMETERS}"), given.len()));
    }
    let mut parameters: Vec<Parameter> = Vec::new();
    for given in given {
        let name = check_text("a parameter's name", &given["name"])?;
        let is_word = name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter));
        if !is_word || parameters.iter().any(|earlier| earlier.name == name) {
            return Err(Error::invalid("a parameter's name", "a word that no other has", &given["name"]));
        }
        let read = Given::deserialize(given).map_err(|cause| Error::Refused(cause.to_string()));
        let parameter = read.and_then(|given| given.parameter(are_fields));
        parameters.push(parameter.map_err(|error| error.within(format!("parameter \"{name}\"")))?);
    }
    Ok(parameters)
}

fn title_of(name: &str, given: &Value) -> Result<String> {
    if !given.is_null() {
        return check_text("title", given).map(Into::into);
    }
    let words = if name.is_ascii() { title(&name.replace(['-', ' '], "_")) } else { String::new() };
    Ok(check_text("title", &words.as_str().into()).map_or(name, |_| &words).into())
}

/// One parameter.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Given {
    name: String,
    #[serde(alias = "label")]
    title: Value,
    #[serde(alias = "description", alias = "hint")]
    help: String,
    #[serde(alias = "type")]
    kind: Option<String>,
    #[serde(alias = "value")]
    default: Value,
    default_scaled: Value,
    default_place: Option<[Option<f64>; 2]>,
    default_places: Option<Vec<[f64; 2]>>,
    automatic: Option<String>,
    unit: Option<String>,
    min: Value,
    max: Value,
    integer: bool,
    slider: Option<[Value; 2]>,
    #[serde(alias = "choices", alias = "values")]
    options: Option<Vec<Value>>,
    fields: Option<Vec<Value>>,
    count: Option<[usize; 2]>,
    advanced: bool,
    /// Sliders choose their own steps, and a curve's ready-made shapes are only ours.
    #[serde(rename = "step", alias = "shapes")]
    _unused: Value,
}

impl Given {
    fn parameter(mut self, is_field: bool) -> Result<Parameter> {
        // A bare list of words is a choice among them.
        let words = self
            .default
            .as_array()
            .filter(|items| items.first().is_some_and(|item| !is_color(item) && item.is_string()));
        if self.kind.is_none() && self.options.is_none() && words.is_some() {
            self.options = words.cloned();
            self.default = Value::Null;
        }
        let kind = self.kind.clone().unwrap_or_else(|| self.implied_kind().into());
        let usual = if is_field && kind != "choice" { self.number(&kind)? } else { self.usual(&kind)? };
        let mut parameter = Parameter {
            name: self.name.clone(),
            title: title_of(&self.name, &self.title)?,
            help: self.help.clone(),
            advanced: self.advanced,
            ..usual
        };
        parameter.fallback = self.fallback(&parameter.kind)?.or(parameter.fallback.filter(|_| !is_field));
        if let Some(Fallback::Default(value)) = &parameter.fallback {
            parameter.fallback = Some(Fallback::Default(parameter.accept("default", value, Frame::UNIT)?));
        }
        Ok(parameter)
    }

    fn implied_kind(&self) -> &'static str {
        match &self.default {
            _ if self.options.is_some() => "choice",
            Value::Bool(_) => "flag",
            text @ Value::String(_) if is_color(text) => "color",
            Value::String(text) if text.parse::<f64>().is_err() => "text",
            Value::Object(fields) if fields.contains_key("x") => "place",
            Value::Object(_) => "length",
            Value::Array(items) if items.first().is_some_and(Value::is_object) => "points",
            Value::Array(items) if items.first().is_some_and(is_color) => "colors",
            Value::Array(_) => "numbers",
            _ if self.name == "seed" => "seed",
            _ => "number",
        }
    }

    /// With the default that it has if it is given none.
    fn usual(&self, kind: &str) -> Result<Parameter> {
        let fields = |usual: Parameter| match (&self.fields, usual.kind) {
            (Some(fields), _) => self.checked_fields(fields),
            (None, Kind::Point { fields } | Kind::Points { fields, .. } | Kind::Curve { fields, .. }) => {
                self.checked_fields(&Vec::from_iter(fields.iter().map(|field| json!(field))))
            }
            (None, _) => unreachable!("these kinds have fields"),
        };
        Ok(match kind {
            "flag" | "boolean" | "bool" => Parameter::flag(false),
            "choice" | "enum" | "select" => self.choice()?,
            "place" | "point" | "position" => {
                let middle = Parameter::point([("x", Parameter::east(0.5)), ("y", Parameter::south(0.5))]);
                Parameter::of(Kind::Point { fields: fields(middle)? })
            }
            "points" => {
                let line = Parameter::line(LINE);
                Parameter { kind: Kind::Points { fields: fields(line.clone())?, count: self.count(2)? }, ..line }
            }
            "curve" => {
                let curve = Parameter::curve(&[[0.0, 0.0], [1.0, 1.0]]);
                Parameter { kind: Kind::Curve { fields: fields(curve.clone())?, count: self.count(2)? }, ..curve }
            }
            "numbers" => {
                let [fewest, most] = self.count(1)?;
                self.number("number")?.list(fewest, most).required()
            }
            "text" | "string" => Parameter::text(),
            "color" => Parameter::of(Kind::Color).default(json!("#808080")),
            "colors" => Parameter::of(Kind::Colors { count: self.count(1)? }),
            _ => self.number(kind)?,
        })
    }

    fn checked_fields(&self, fields: &[Value]) -> Result<Vec<Parameter>> {
        let fields = list_of(fields, true)?;
        let has = |name: &str| fields.iter().any(|field| field.name == name);
        if has("x") && has("y") { Ok(fields) } else { Err(Error::Refused("its fields must include x and y".into())) }
    }

    fn count(&self, least: usize) -> Result<[usize; 2]> {
        match self.count.unwrap_or([least, MOST_ITEMS]) {
            [fewest, most] if fewest <= most && most <= MOST_ITEMS => Ok([fewest, most]),
            count => Err(Error::invalid("count", format!("the fewest and the most, up to {MOST_ITEMS}"), json!(count))),
        }
    }

    fn choice(&self) -> Result<Parameter> {
        let options = self.options.clone().unwrap_or_default();
        let are_plain = options.iter().all(|option| option.is_string() || option.is_number());
        match options.first().filter(|_| are_plain && options.len() <= MOST_ITEMS).cloned() {
            Some(first) => Ok(Parameter::one_of(options, first)),
            None => {
                Err(Error::invalid("options", format!("a list of 1 to {MOST_ITEMS} words or numbers"), json!(options)))
            }
        }
    }

    fn number(&self, kind: &str) -> Result<Parameter> {
        let (unit, least, most) = match kind {
            "number" | "float" | "integer" | "int" => ("", -FAR, FAR),
            "length" | "distance" => ("m", 0.0, FAR),
            "height" => ("m", -FAR, FAR),
            "angle" => ("°", -360.0, 360.0),
            "seed" => ("", 0.0, u32::MAX.into()),
            _ => return Err(Error::unknown("kind", kind, KINDS)),
        };
        let unit = match self.unit.as_deref().unwrap_or(unit) {
            "metres" | "meters" => "m",
            "degrees" | "deg" => "°",
            unit => unit,
        };
        let min = bound("min", &self.min)?.unwrap_or(least);
        let max = bound("max", &self.max)?.unwrap_or(most);
        if min >= max {
            return Err(Error::invalid("max", format!("above min ({min})"), max));
        }
        let integer = self.integer || matches!(kind, "integer" | "int" | "seed");
        let (usual, slider) = match Parameter::seed() {
            Parameter { kind: Kind::Number(seed), .. } if kind == "seed" && self.max.is_null() => (1.0, seed.slider),
            _ => (0.0, self.usual_slider(unit, [min, max])),
        };
        let slider = match &self.slider {
            Some([low, high]) => [amount("slider", low)?, amount("slider", high)?],
            None => slider,
        };
        let number = Number { unit: unit.to_owned().into(), min, max, integer, slider, sets_height: false };
        let usual = if integer { f64::clamp(usual, min, max).ceil() } else { f64::clamp(usual, min, max) };
        Ok(Parameter::of(Kind::Number(number)).default(json!(usual)))
    }

    fn usual_slider(&self, unit: &str, [min, max]: [f64; 2]) -> [Amount; 2] {
        let default = self.default.as_f64().unwrap_or(0.0);
        let reach = if default == 0.0 { 1.0 } else { SLIDER_REACH * default.abs() };
        let low = if min > -FAR { min } else { f64::min(if default < 0.0 { -reach } else { 0.0 }, max - reach) };
        let high = match max < FAR {
            true => Amount::Fixed(max),
            false if unit == "m" && default == 0.0 => Amount::Extent(LENGTH_SLIDER),
            false => Amount::Fixed(low.max(0.0) + reach),
        };
        [Amount::Fixed(low), high]
    }

    fn fallback(&self, kind: &Kind) -> Result<Option<Fallback>> {
        let scaled = [&self.default_scaled, &self.default].into_iter().find(|value| value.is_object());
        let is_share = |share: &f64| (0.0..=1.0).contains(share);
        Ok(match (kind, scaled, self.default_place, &self.default_places) {
            (Kind::Number(Number { integer: false, .. }), Some(scaled), ..) => {
                Some(Fallback::DefaultScaled(amount("default", scaled)?))
            }
            (Kind::Number(Number { integer: false, .. }), _, Some(shares), _) => Some(Fallback::DefaultPlace(shares)),
            (Kind::Points { .. }, .., Some(shares)) if shares.iter().flatten().all(is_share) => {
                Some(Fallback::DefaultPlaces(shares.clone().into()))
            }
            _ if !self.default.is_null() => Some(Fallback::Default(self.default.clone())),
            _ => self.automatic.clone().map(|meaning| Fallback::Automatic(meaning.into())),
        })
    }
}

fn is_color(value: &Value) -> bool {
    Color::deserialize(value).is_ok()
}

/// JSON has no infinity, so that arrives as text.
fn bound(name: &str, given: &Value) -> Result<Option<f64>> {
    match given {
        Value::Null => Ok(None),
        Value::String(text) if text == "Infinity" => Ok(Some(FAR)),
        Value::String(text) if text == "-Infinity" => Ok(Some(-FAR)),
        _ => given.as_f64().map(Some).ok_or_else(|| Error::invalid(name, "a number", given)),
    }
}

fn amount(name: &str, given: &Value) -> Result<Amount> {
    let only = given.as_object().filter(|fields| fields.len() == 1).map(Map::iter).and_then(|mut fields| fields.next());
    let amount = match only.map(|(of, share)| (of.as_str(), share.as_f64())) {
        Some(("extent", share)) => share.map(Amount::Extent),
        Some(("shortSide", share)) => share.map(Amount::ShortSide),
        Some(("cells", count)) => count.map(Amount::Cells),
        _ => given.as_f64().map(Amount::Fixed),
    };
    amount.ok_or_else(|| Error::invalid(name, "a number, { extent }, { shortSide } or { cells }", given))
}
