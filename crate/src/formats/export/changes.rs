//! The numbers that must be typed into an engine again, because they differ from the last export's.

use serde_json::json;

use super::layout::Layout;
use super::plan::{ExportPlan, ExportRequest, Figure};
use crate::field::Frame;

/// The request's plan, with its changes from the `previous` steps, or else from an export with the `earlier` range.
pub fn plan_after(request: &ExportRequest, earlier: Option<[f64; 2]>) -> ExportPlan {
    let mut plan = request.plan();
    if let Some(previous) = &request.previous {
        note(&mut plan, &Vec::from_iter(previous), "Some numbers differ from the last export's.", &[]);
    } else if let Some(range) = earlier {
        let before = ExportRequest { range, ..request.clone() }.plan();
        let opening = "The height range differs from the last export's.";
        note(&mut plan, &Vec::from_iter(before.figures()), opening, &Vec::from_iter(rescaled(request).figures()));
    }
    plan
}

/// A range does not tell the extent or the size that it was used with. This shows which numbers follow from those.
fn rescaled(request: &ExportRequest) -> ExportPlan {
    let frame = Frame { cell_size: 2.0 * request.layout.frame.cell_size, ..request.layout.frame };
    ExportRequest { layout: Layout { frame, ..request.layout }, ..request.clone() }.plan()
}

fn note(plan: &mut ExportPlan, before: &[&Figure], opening: &str, rescaled: &[&Figure]) {
    let mut changed = Vec::new();
    let mut changes = Vec::new();
    let mut doubts = Vec::new();
    for figure @ Figure { label, value } in plan.figures() {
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
    plan.set("changed", changed.into());
    plan.notes.insert(0, text);
}
