//! The numbers that must be typed into an engine again, because they differ from the last export's.

use serde_json::json;

use super::layout::Layout;
use super::recipe::{Figure, Order, Recipe};
use crate::field::Frame;

/// The order's recipe, with its changes from the `previous` steps, or else from an export with the `earlier` range.
pub fn recipe_after(order: &Order, earlier: Option<[f64; 2]>) -> Recipe {
    let mut recipe = order.recipe();
    if let Some(previous) = &order.previous {
        note(&mut recipe, &Vec::from_iter(previous), "Some numbers differ from the last export's.", &[]);
    } else if let Some(range) = earlier {
        let before = Order { range, ..order.clone() }.recipe();
        let opening = "The height range differs from the last export's.";
        note(&mut recipe, &Vec::from_iter(before.figures()), opening, &Vec::from_iter(rescaled(order).figures()));
    }
    recipe
}

/// A range does not tell the extent or the size that it was used with. This shows which numbers follow from those.
fn rescaled(order: &Order) -> Recipe {
    let frame = Frame { cell_size: 2.0 * order.layout.frame.cell_size, ..order.layout.frame };
    Order { layout: Layout { frame, ..order.layout }, ..order.clone() }.recipe()
}

fn note(recipe: &mut Recipe, before: &[&Figure], opening: &str, rescaled: &[&Figure]) {
    let mut changed = Vec::new();
    let mut changes = Vec::new();
    let mut doubts = Vec::new();
    for figure @ Figure { label, value } in recipe.figures() {
        let differs = |other: &&&Figure| other.label == *label && other.value != *value;
        if let Some(old) = before.iter().find(differs) {
            changed.push(json!({ "label": label, "from": old.value, "to": value }));
            changes.push(format!("{label} from {} to {}", old.text(), figure.text()));
        } else if rescaled.iter().any(|other| differs(&other)) {
            doubts.push(format!("{label} is {}", figure.text()));
        }
    }
    if changes.is_empty() {
        return;
    }
    let mut text = format!("{opening} Change {}.", changes.join("; "));
    if !doubts.is_empty() {
        text += &format!(" After a new extent or size, set the other numbers again too: {}.", doubts.join("; "));
    }
    recipe.set("changed", changed.into());
    recipe.notes.insert(0, text);
}
