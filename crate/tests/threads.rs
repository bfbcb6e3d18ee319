//! A pool changes no bit of any result. It has a process of its own, as a pool cannot be stopped.

#![cfg(not(target_arch = "wasm32"))]

use serde_json::{Value, json};
use terrasketch::field::{Frame, Terrain, parallel};
use terrasketch::operations::parameter::AssetId;
use terrasketch::operations::{Assets, Call, Context, apply, registry};
use terrasketch::steps::finish;

fn cases() -> Vec<(&'static str, Value)> {
    let mask = json!({ "by": "slope", "min": 10, "softness": 15 });
    let defaults = registry().iter().map(|entry| (entry.name.as_str(), json!({})));
    let others = [
        ("noise", json!({ "warp": 300, "basis": "cellular", "fractal": "ridged", "blend": "add", "mask": mask })),
        ("blur", json!({ "sigma": 9 })),
        ("roughenSmooth", json!({ "neighbors": 4 })),
        ("roughenSmooth", json!({ "neighbors": 24, "mask": { "by": "noise" } })),
        ("thermal", json!({ "talus": 5, "iterations": 3, "mask": mask })),
        ("droplets", json!({ "count": 40_000, "lifetime": 90, "radius": 30, "mask": mask })),
        ("droplets", json!({ "count": 60_000, "lifetime": 26, "inertia": 1 })),
    ];
    defaults.chain(others).collect()
}

fn results(frame: Frame) -> Vec<Terrain> {
    let mut land = Terrain::new(frame).unwrap();
    apply(&mut land, "noise", &json!({ "seed": 3 })).unwrap();
    let mut example = Terrain::new(Frame::new(400.0, 400.0, 8.0).unwrap()).unwrap();
    apply(&mut example, "noise", &json!({ "fractal": "ridged" })).unwrap();
    let assets: Assets = [(AssetId { asset: "example".into() }, example.into())].into();
    let context = Context { assets: Some(&assets), ..Context::default() };
    let result = |(name, mut parameters): (&str, Value)| {
        match name {
            "imitate" => parameters["example"] = json!({ "asset": "example" }),
            "inlay" => parameters["image"] = json!({ "asset": "example" }),
            _ => {}
        }
        let mut terrain = land.try_clone().unwrap();
        finish(Call::new(name, &parameters, frame).unwrap().run(&mut terrain, &context)).unwrap();
        terrain
    };
    cases().into_iter().map(result).collect()
}

#[test]
fn every_operation_gives_the_same_on_three_threads() {
    // The last has fewer rows in a band than a blur reaches.
    let frames = [[301.0, 899.0], [8193.0, 33.0]].map(|[width, height]| Frame::new(width, height, 4.0).unwrap());
    let alone = frames.map(results);
    parallel::start(2, |thread| drop(std::thread::spawn(|| thread.run())));
    for (frame, alone) in frames.into_iter().zip(alone) {
        assert_eq!(parallel::bands(0..frame.height, frame.width).len(), 4);
        for ((shared, alone), case) in results(frame).iter().zip(&alone).zip(cases()) {
            assert!(*shared == *alone, "{case:?} on {frame:?}");
        }
    }
}
