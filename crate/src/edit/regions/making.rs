//! Makes a region's layers from its recipe, and fits them to it again when it changes.

use serde_json::{Map, Value, json};

use super::placing::shared_rule;
use crate::document::{Applied, Content, Hashed, Layer, Mixing, Stack};
use crate::edit::Draft;
use crate::field::random::stream;
use crate::landscapes::{Landscape, LayerRecipe, Refit};
use crate::operations::Call;
use crate::operations::prelude::*;

const LIFT: &str = "lift";

/// The ground's layers, and the surface's.
pub fn layers(draft: &mut Draft, recipe: &Landscape, fit: Refit, region: u32, seed: u32) -> Result<[Stack; 2]> {
    let base = LayerRecipe("Base".into(), LIFT.into(), json!({ "height": 0 }));
    let mut halves = [Vec::new(), Vec::new()];
    for (half, recipes) in halves.iter_mut().zip([&recipe.ground, &recipe.surface]) {
        for own in recipes {
            half.push(layer(draft, own, recipe.frame())?);
        }
    }
    let [ground, surface] = &mut halves;
    // Rock beds are laid in the lifted land, where the surface will find them.
    let shaping = ground.iter().take_while(|layer| !layer.weathers()).count();
    ground.insert(shaping, layer(draft, &base, recipe.frame())?);
    // A group's mask would not tell its layers what ground they can spare themselves.
    for layer in ground.iter_mut().filter(|layer| layer.weathers()).chain(surface) {
        let own = layer.mixing.values.get("mask").cloned();
        // A shore that faded with the foothills would leave them standing in the sea.
        let rule = if layer.is_operation("shore") { shared_rule(&[region]) } else { region_rule(&[region]) };
        set_mask(layer, own.map_or(rule.clone(), |own| json!({ "all": [rule, own] })))?;
    }
    let [ground, surface] = halves;
    Ok([
        refitted(&ground, true, fit, Some(seed_of_half(seed, 0)))?,
        refitted(&surface, false, fit, Some(seed_of_half(seed, 1)))?,
    ])
}

/// Its parameters take their defaults from `frame`.
pub fn layer(draft: &mut Draft, LayerRecipe(name, operation, parameters): &LayerRecipe, frame: Frame) -> Result<Layer> {
    let Call { entry, values, .. } = Call::new(operation, parameters, frame)?;
    let mixing = Map::from_iter(values.clone().into_iter().filter(|(name, _)| Mixing::NAMES.contains(&name.as_str())));
    let applied = Applied::new(&entry, &values.into(), draft.frame().cell_size)?;
    let layer = Layer::new(draft.new_id(), name.clone(), Content::Operation(applied.into()));
    Ok(Layer { mixing: Hashed::new(Value::from(mixing).try_into()?), ..layer })
}

pub fn region_rule(regions: &[u32]) -> Value {
    json!({ "by": "region", "regions": regions })
}

/// Null takes the mask away.
pub fn set_mask(layer: &mut Layer, mask: Value) -> Result<()> {
    layer.mixing = Hashed::new(json!({ "strength": layer.mixing.values["strength"], "mask": mask }).try_into()?);
    Ok(())
}

pub fn seed_of_half(seed: u32, half: usize) -> u32 {
    stream(seed, half as u32)
}

/// Keeps what the user has changed in a ground's or a surface's layers.
pub fn refit(half: &mut Layer, fit: Refit, seed: Option<u32>) -> Result<()> {
    let is_ground = half.region_settings().is_some();
    if let Content::Group(members) = &mut half.content {
        *members = refitted(members, is_ground, fit, seed)?;
    }
    Ok(())
}

fn refitted(layers: &[Layer], is_ground: bool, fit: Refit, seed: Option<u32>) -> Result<Stack> {
    let base = layers.iter().rposition(|layer| is_ground && layer.is_operation(LIFT)).unwrap_or(0);
    let refit = |(index, layer): (usize, &Layer)| {
        let seed = seed.filter(|_| layer.is_seeded());
        let mut layer = layer.clone();
        let Content::Operation(applied) = &mut layer.content else { return Ok(layer) };
        let mut values = applied.parameters().clone();
        let mut mask = layer.mixing.values.get("mask").cloned().unwrap_or_default();
        if fit.from != fit.to {
            let fit = if index < base { fit.unlifted() } else { fit };
            fit.operation(applied.entry(), &mut values);
            fit.mask(&mut mask);
        }
        if let Some((own, seed)) = values.get_mut("seed").zip(seed) {
            *own = json!(stream(seed, index as u32) % 1_000_000);
        }
        *applied = Applied::new(applied.entry(), &values.into(), applied.cell_size())?.into();
        set_mask(&mut layer, mask).map(|()| layer)
    };
    layers.iter().enumerate().map(refit).collect()
}
