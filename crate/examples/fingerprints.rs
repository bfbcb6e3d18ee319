//! Prints, as JSON, a hash of what each operation gives natively. The package's tests hold wasm to the same.

use serde_json::{Value, json};
use terrasketch::field::{Frame, Terrain};
use terrasketch::operations::parameter::{AssetId, Kind};
use terrasketch::operations::{Assets, Call, Context, Entry, registry};
use terrasketch::steps::finish;

/// The defaults, then each option of each choice and flag, and a mask.
fn variants(entry: &Entry) -> Vec<Value> {
    let each = entry.parameters.iter().flat_map(|parameter| {
        let values = match &parameter.kind {
            Kind::Choice { options } => options.clone(),
            Kind::Flag => vec![json!(true)],
            Kind::Mask => vec![json!({ "by": "slope", "min": 20, "softness": 15 }), json!({ "by": "noise" })],
            _ => Vec::new(),
        };
        values.into_iter().map(|value| json!({ &parameter.name: value }))
    });
    std::iter::once(json!({})).chain(each).collect()
}

fn main() -> terrasketch::Result<()> {
    let frame = Frame::new(150.0, 150.0, 30.0)?;
    let mut cases = Vec::new();
    for entry in registry() {
        for mut parameters in variants(entry) {
            for required in entry.parameters.iter().filter(|own| own.kind == Kind::Asset && own.fallback.is_none()) {
                parameters[&required.name] = json!({ "asset": "itself" });
            }
            let steps = [("noise", json!({ "seed": 3, "warp": 200 })), (entry.name.as_str(), parameters)];
            let mut terrain = Terrain::new(frame)?;
            for (name, parameters) in &steps {
                let assets: Assets = [(AssetId { asset: "itself".into() }, terrain.try_clone()?.into())].into();
                let context = Context { assets: Some(&assets), ..Context::default() };
                finish(Call::new(name, parameters, frame)?.run(&mut terrain, &context))?;
            }
            let mix = |hash: u32, height: &f32| (hash.rotate_left(5) ^ height.to_bits()).wrapping_mul(0x0100_0193);
            let hash = terrain.heights.values.iter().fold(0, mix);
            cases.push(json!({ "frame": frame, "steps": steps, "hash": hash }));
        }
    }
    println!("{}", Value::from(cases));
    Ok(())
}
