//! Ready-made projects. Each is a few ordinary layers.
//!
//! Beneath the erosion nothing is normalized, so a stroke there changes only its own ground. Each also starts
//! from land that slopes to its borders or its sea: a closed basin would fill, and an edit at its outlet would
//! move all of its floor.

use serde::Serialize;
use serde_json::{Value, json};

use super::Project;
use crate::edit::{Edit, Given, Seeded};
use crate::field::random::{self, stream};
use crate::operations::parameter::{Parameter, parameters, title};
use crate::{Error, Result};

parameters! {
    /// Which of a preset's endless maps.
    pub struct Variant {
        /// Another number gives other land.
        seed: u32 = Parameter::seed(),
        /// Samples along each side.
        size: Option<f64> = Parameter::side().automatic("1025"),
    }
}

pub struct Preset {
    pub name: &'static str,
    pub help: &'static str,
    recipe: fn(Dice) -> (Value, Vec<PresetLayer>),
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PresetInfo {
    #[cfg_attr(target_arch = "wasm32", tsify(type = "PresetName"))]
    pub name: &'static str,
    pub title: String,
    pub help: &'static str,
}

/// A layer's name, operation and parameters. The seed is added.
type PresetLayer = (&'static str, &'static str, Value);

pub const PRESETS: [Preset; 8] = [
    Preset { name: "alpine", help: "A snowy range with deep valleys.", recipe: alpine },
    Preset { name: "island", help: "A green island with bays and beaches.", recipe: island },
    Preset { name: "canyon", help: "A gorge cut through a plateau in steps.", recipe: canyon },
    Preset { name: "hills", help: "Rounded hills, with room to build.", recipe: hills },
    Preset { name: "volcano", help: "A gullied cone with a crater.", recipe: volcano },
    Preset { name: "coast", help: "Downs that end in sea cliffs.", recipe: coast },
    Preset { name: "desert", help: "Red mesas on a dry plain.", recipe: desert },
    Preset {
        name: "flat",
        help: "A blank page.",
        recipe: |_| (json!({ "extent": 4000, "seaLevel": -10 }), Vec::new()),
    },
];

#[derive(Clone, Copy)]
struct Dice(u32);

impl Dice {
    /// The seed's `index`th whole number within `reach` of `middle`.
    fn near(self, index: usize, middle: f32, reach: f32) -> f32 {
        (middle + reach * random::at(index, 0, stream(self.0, 0))).round()
    }
}

fn curve(min: f32, max: f32, points: &[[f64; 2]]) -> Value {
    json!({ "min": min, "max": max, "points": points.iter().map(|[x, y]| json!({ "x": x, "y": y })).collect::<Value>() })
}

fn ground(min: f32, max: f32) -> PresetLayer {
    ("Ground", "bicubic", json!({ "octaves": [1], "min": min, "max": max }))
}

fn alpine(dice: Dice) -> (Value, Vec<PresetLayer>) {
    let layers = vec![
        ground(550.0, 800.0),
        (
            "Massif",
            "stamp",
            json!({ "form": "cone", "radius": 9500, "aspect": 0.6, "rotation": dice.near(0, 0.0, 90.0), "height": 1750 }),
        ),
        (
            "Ridges",
            "noise",
            json!({ "fractal": "ridged", "wavelength": 6000, "amplitude": 540, "octaves": 2, "persistence": 0.35, "blend": "add" }),
        ),
        ("Erosion", "rivers", json!({ "sediment": 0.8 })),
    ];
    (json!({ "extent": 10_000, "theme": "alpine" }), layers)
}

fn island(_: Dice) -> (Value, Vec<PresetLayer>) {
    let layers = vec![
        ground(130.0, 190.0),
        ("Peak", "stamp", json!({ "form": "cone", "radius": 3400, "height": 560 })),
        (
            "Ridges",
            "noise",
            json!({ "fractal": "ridged", "wavelength": 4500, "amplitude": 170, "octaves": 2, "blend": "add" }),
        ),
        ("Coast", "island", json!({ "raggedness": 0.95, "size": 0.83, "falloff": 0.85, "depth": 120 })),
        ("Erosion", "rivers", json!({ "sediment": 0.9, "talus": 34, "softness": 0.25 })),
    ];
    (json!({ "extent": 8000 }), layers)
}

fn canyon(dice: Dice) -> (Value, Vec<PresetLayer>) {
    let lean = dice.near(0, 0.0, 2000.0);
    let end = |x: i32, y: f32, elevation: i32| json!({ "x": x, "y": y, "elevation": elevation });
    let beds = [
        [0.0, 0.03],
        [0.18, 0.08],
        [0.27, 0.16],
        [0.35, 0.2],
        [0.39, 0.23],
        [0.42, 0.31],
        [0.54, 0.37],
        [0.6, 0.41],
        [0.63, 0.5],
        [0.68, 0.515],
        [1.0, 0.54],
    ];
    let layers = vec![
        ("Plateau", "bicubic", json!({ "min": 1400, "max": 1550 })),
        (
            "Gorge",
            "ramp",
            json!({ "from": end(-3000, 4000.0 - lean, 620), "to": end(11_000, 4000.0 + lean, -260), "radius": 3000, "border": 0.98 }),
        ),
        ("Bends", "warp", json!({ "distance": 900, "wavelength": 5000, "octaves": 2 })),
        ("Erosion", "rivers", json!({ "valleySize": 800, "sediment": 0.3, "softness": 0.3 })),
        ("Rock beds", "curve", curve(0.0, 1700.0, &beds)),
    ];
    (json!({ "extent": 8000, "theme": "desert" }), layers)
}

fn hills(dice: Dice) -> (Value, Vec<PresetLayer>) {
    let layers = vec![
        ground(80.0, 120.0),
        (
            "Upland",
            "stamp",
            json!({ "form": "cone", "radius": 5500, "aspect": 0.6, "rotation": dice.near(0, 0.0, 90.0), "height": 360 }),
        ),
        ("Hills", "noise", json!({ "wavelength": 2300, "amplitude": 125, "octaves": 1, "blend": "add" })),
        ("Erosion", "rivers", json!({ "valleySize": 440, "talus": 24, "sediment": 0.8, "softness": 0.68 })),
    ];
    (json!({ "extent": 5000 }), layers)
}

fn volcano(dice: Dice) -> (Value, Vec<PresetLayer>) {
    let [x, y] = [0, 1].map(|index| dice.near(index, 5000.0, 500.0));
    let height = dice.near(2, 2200.0, 200.0);
    let layers = vec![
        ("Ground", "bicubic", json!({ "min": 60, "max": 180 })),
        ("Cone", "stamp", json!({ "form": "volcano", "x": x, "y": y, "radius": 5600, "height": height })),
        ("Bends", "warp", json!({ "distance": 230, "wavelength": 3500, "octaves": 4 })),
        ("Erosion", "rivers", json!({ "valleySize": 700, "amount": 0.6, "talus": 38, "sediment": 0.3 })),
        ("Crater", "hill", json!({ "x": x, "y": y, "radius": 620, "sigma": 330, "height": -330, "falloff": 0.5 })),
    ];
    (json!({ "extent": 10_000, "theme": "volcanic" }), layers)
}

fn coast(dice: Dice) -> (Value, Vec<PresetLayer>) {
    let profile =
        [[0.0, 0.22], [0.28, 0.268], [0.385, 0.292], [0.412, 0.304], [0.421, 0.385], [0.45, 0.415], [1.0, 0.76]];
    let layers = vec![
        ground(-170.0, -150.0),
        (
            "Mainland",
            "stamp",
            json!({ "form": "cone", "x": 1900, "y": 300, "radius": 7000, "aspect": 0.62, "rotation": dice.near(0, 0.0, 20.0), "height": 620 }),
        ),
        ("Hills", "noise", json!({ "wavelength": 1500, "amplitude": 90, "octaves": 2, "blend": "add" })),
        // The valleys are cut before the sea comes, so that it drowns them into coves.
        ("Erosion", "rivers", json!({ "valleySize": 400, "talus": 25, "softness": 0.65, "seaLevel": -1000 })),
        ("Cliffs", "curve", curve(-300.0, 700.0, &profile)),
    ];
    (json!({ "extent": 4000 }), layers)
}

fn desert(_: Dice) -> (Value, Vec<PresetLayer>) {
    let profile = [[0.0, 0.56], [0.48, 0.58], [0.55, 0.61], [0.615, 0.68], [0.632, 0.8], [0.66, 0.812], [1.0, 0.825]];
    let layers = vec![
        ("Uplands", "noise", json!({ "wavelength": 1300, "amplitude": 260, "octaves": 2, "persistence": 0.35 })),
        ("Erosion", "rivers", json!({ "valleySize": 250, "amount": 0.4, "softness": 0.55, "seaLevel": -2000 })),
        ("Cap rock", "curve", curve(-400.0, 400.0, &profile)),
        ("Grit", "noise", json!({ "wavelength": 260, "amplitude": 2, "blend": "add" })),
    ];
    (json!({ "extent": 4000, "theme": "desert" }), layers)
}

impl Preset {
    pub fn describe(&self) -> PresetInfo {
        PresetInfo { name: self.name, title: title(self.name), help: self.help }
    }
}

/// With no `size`, 1025.
pub fn project(name: &str, seed: u32, size: Option<f64>) -> Result<Project> {
    let unknown = || Error::unknown("preset", name, PRESETS.iter().map(|preset| preset.name));
    let preset = PRESETS.iter().find(|preset| preset.name == name).ok_or_else(unknown)?;
    let (mut settings, layers) = (preset.recipe)(Dice(seed));
    settings["size"] = json!(size);
    let mut project = Project::new(Given::unchecked(settings).named(&title(name)))?;
    for (name, operation, parameters) in layers {
        let layer = json!({ "name": name, "operation": operation, "parameters": parameters });
        project.edit(Edit::add_layer(Some(layer).try_into()?))?;
    }
    project.edit(Edit::Reseed { seed: Seeded { seed }.into() })?;
    project.clear_history();
    Ok(project)
}
