//! What a project's export will hold, without building it.

use serde_json::{Value, json};

use super::recipe::Order;
use super::{changes, range};
use crate::operations::prelude::*;

/// At another size, the land's ends may lie farther out by this share of its range.
const DRIFT: f64 = 0.02;
/// Whatever differs in an order with these depends on the heights or on the sea.
const OTHER_RANGE: [f64; 2] = [-123.0, 4567.0];
const OTHER_SEA: f32 = 8.0;

parameters! {
    /// What is known of a project's land.
    pub struct Land {
        /// The lowest height.
        min: f64 = Parameter::height(Fixed(0.0)).required(),
        /// The highest height.
        max: f64 = Parameter::height(Fixed(0.0)).required(),
        /// The height of the sea.
        sea_level: f32 = Parameter::height(Fixed(0.0)),
        /// The range that the project keeps for this engine.
        kept_range: Option<[f64; 2]> = Parameter::height(Fixed(0.0)).list(2, 2).automatic("none"),
    }
}

/// Numbers that cannot be known yet are null.
pub fn plan_export(frame: Frame, format: &str, options: &Value, land: Option<Land>) -> Result<Value> {
    let sea_level = land.as_ref().map(|land| land.sea_level);
    let mut order = Order::new(frame, format, options, sea_level.or(Some(0.0)))?;
    let mut range = None;
    let mut earlier = None;
    if let Some(land) = land.filter(|_| order.keeps_range()) {
        let chosen = range::choose(&order, [land.min, land.max], land.kept_range)?;
        order.set_range(chosen)?;
        range = (order.layout.frame == frame || holds_at_any_size(&order, &land)).then_some(chosen);
        earlier = range.and(land.kept_range.or(order.options.keep));
    }
    let other =
        Order { range: range.unwrap_or(OTHER_RANGE), sea_level: sea_level.or(Some(OTHER_SEA)), ..order.clone() };
    let other = changes::recipe_after(&other, earlier);
    let mut recipe = changes::recipe_after(&order, earlier);
    for (figure, _) in recipe.figures_mut().zip(other.figures()).filter(|(one, other)| one.value != other.value) {
        figure.value = Value::Null;
    }
    recipe.notes.retain(|note| other.notes.contains(note));
    let names = match order.options.zip {
        true => vec![order.zip_name()],
        false => recipe.parts.into_iter().map(|part| part.name).collect(),
    };
    let [width, height] = order.layout.tile_sides();
    Ok(json!({
        "width": width, "height": height, "cellSize": order.layout.frame.cell_size, "tiles": order.layout.counts(),
        "range": range, "files": names, "steps": recipe.steps, "notes": recipe.notes,
    }))
}

/// An end that the caller gave never moves: land that passes it is refused.
fn holds_at_any_size(order: &Order, land: &Land) -> bool {
    let drift = DRIFT * (land.max - land.min);
    let holds_below = order.options.min.is_some() || order.range[0] <= land.min - drift;
    let holds_above = order.options.max.is_some() || order.range[1] >= land.max + drift;
    holds_below && holds_above
}
