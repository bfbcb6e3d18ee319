//! Rules that say where an operation's change is kept.

use std::sync::LazyLock;

use serde::Serialize;
use serde_json::Value;

use super::generate::noise::Noise;
use super::parameter::Parameters;
use super::prelude::*;
use crate::analysis::slope;
use crate::field::resample;

parameters! {
    /// Where a measure of the ground lies in a range.
    pub struct Range {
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
    }
}

#[derive(Serialize)]
pub struct Rule {
    pub name: &'static str,
    pub help: &'static str,
    pub parameters: Vec<Parameter>,
}

pub fn rules() -> &'static [Rule] {
    static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
        let rule = |name, help, mut parameters: Vec<Parameter>| {
            parameters.push(Parameter::flag(false).named("invert", "Keeps the change everywhere else."));
            Rule { name, help, parameters }
        };
        let range = |name, help, unit, slider| {
            rule(
                name,
                help,
                Range::declared().into_iter().map(|parameter| parameter.measured_in(unit, slider)).collect(),
            )
        };
        vec![
            range("height", "A range of heights.", "m", [Fixed(0.0), Extent(0.25)]),
            range("slope", "A range of slopes.", "°", [Fixed(0.0), Fixed(90.0)]),
            range("curvature", "Crests are positive, and hollows negative.", "1/m", [Fixed(-0.05), Fixed(0.05)]),
            range("flow", "The area that drained through a place during erosion.", "m²", [Fixed(0.0), Fixed(1e6)]),
            range("wear", "The depth that erosion removed.", "m", [Fixed(0.0), Extent(0.02)]),
            range("sediment", "The depth that erosion laid down.", "m", [Fixed(0.0), Extent(0.005)]),
            rule("noise", Patches::HELP, Patches::declared()),
            rule("image", Image::HELP, Image::declared()),
        ]
    });
    &RULES
}

/// Checks and completes an object of the form `{ by: "slope", ... }`.
pub fn resolve(given: &Value, frame: Frame) -> Result<Value> {
    let mut rest = given.as_object().cloned().unwrap_or_default();
    let by = rest.remove("by").unwrap_or_default();
    let names = || rules().iter().map(|rule| rule.name).collect::<Vec<_>>().join(", ");
    let rule = rules()
        .iter()
        .find(|rule| by == rule.name)
        .ok_or_else(|| Error::invalid("by", format!("one of {}", names()), &by))?;
    let mut values = super::resolve(&rule.parameters, &rest.into(), frame)?;
    let end = |name: &str| values.get(name).and_then(Value::as_f64);
    super::filter::check_order(["min", "max"], end("min"), end("max"))?;
    values.insert("by".into(), by);
    Ok(values.into())
}

/// The weights of a resolved rule over `area`, from the terrain as it is before the operation.
pub fn weights(rule: &Value, terrain: &Terrain, area: Rectangle, context: &Context) -> Result<Grid> {
    let values = rule.as_object().expect("a resolved rule");
    let mut weights = match rule["by"].as_str().expect("a resolved rule") {
        "noise" => Patches::from_resolved(values).weights(terrain.frame(), area)?,
        "image" => Image::from_resolved(values).weights(terrain.frame(), area, context)?,
        measure => Range::from_resolved(values).weights(measured(measure, terrain, area)?),
    };
    if rule["invert"] == true {
        weights.map(|weight| 1.0 - weight);
    }
    Ok(weights)
}

fn measured(measure: &str, terrain: &Terrain, area: Rectangle) -> Result<Grid> {
    let check_neighbors = || terrain.check_in(area.grown(1, terrain.heights.whole()));
    match measure {
        "height" => terrain.heights.crop(area),
        "slope" => check_neighbors().and_then(|()| slope::slope(terrain, area)),
        "curvature" => check_neighbors().and_then(|()| slope::curvature(terrain, area)),
        map => terrain.erosion_map(map)?.crop(area),
    }
}

impl Range {
    fn weights(&self, mut values: Grid) -> Grid {
        let (min, max) = (self.min.unwrap_or(f32::MIN), self.max.unwrap_or(f32::MAX));
        values.map(|value| {
            let outside = lanes::max(min - value, value - max);
            outside.simd_le(0.0).select(splat(1.0), lanes::ease(1.0 - outside / self.softness.max(f32::MIN_POSITIVE)))
        });
        values
    }
}

impl Patches {
    fn weights(&self, frame: Frame, area: Rectangle) -> Result<Grid> {
        let mut field = Noise::plain(self.seed, self.wavelength, 4).over(frame, area)?;
        // The noise is close to normal with a deviation of 0.45, and a logistic curve is close to its quantiles.
        let threshold = 0.27 * libm::logf((1.0 - self.coverage) / self.coverage).clamp(-30.0, 30.0);
        field.map(|noise| lanes::ease(0.5 + (noise - threshold) / self.softness.max(1e-6)));
        Ok(field)
    }
}

pub fn check_weights(image: &Grid) -> Result<()> {
    match image.range().into_iter().find(|weight| !(0.0..=1.0).contains(weight)) {
        Some(stray) => Err(Error::invalid("every weight", "from 0 to 1", stray)),
        None => Ok(()),
    }
}

impl Image {
    fn weights(&self, frame: Frame, area: Rectangle, context: &Context) -> Result<Grid> {
        let image = &context.asset("image", &self.image)?.heights;
        check_weights(image)?;
        if (image.width, image.height) == (frame.width, frame.height) {
            return image.crop(area);
        }
        resample::linear(image, frame.width, frame.height)?.crop(area)
    }
}
