//! The numbers that must be typed into an engine again, because they differ from the last export's.

use serde_json::json;

use super::layout::Layout;
use super::plan::{ExportPlan, ExportRequest, Figure};
use crate::field::Frame;

const CORNER: [&str; 2] = ["Corner east", "Corner south"];
/// Less would be written as 0.00 m.
const LEAST_SHIFT: f64 = 0.005;

/// The request's plan, with its changes from the `previous` steps, or else from an export with the `earlier` range.
pub fn plan_after(request: &ExportRequest, earlier: Option<[f64; 2]>, origin: [f64; 2]) -> ExportPlan {
    let mut plan = request.plan();
    if let Some(previous) = &request.previous {
        note(&mut plan, &Vec::from_iter(previous), "Some numbers differ from the last export's.", &[]);
    } else if let Some(range) = earlier {
        let before = ExportRequest { range, ..request.clone() }.plan();
        let opening = "The height range differs from the last export's.";
        note(&mut plan, &Vec::from_iter(before.figures()), opening, &Vec::from_iter(rescaled(request).figures()));
    }
    if request.keeps_range() {
        note_corner(&mut plan, request.previous.as_deref(), origin);
    }
    plan
}

/// After a crop, what stands on the last export is in the wrong place, though no number to type shows it.
fn note_corner(plan: &mut ExportPlan, previous: Option<&[Figure]>, origin: [f64; 2]) {
    if origin != [0.0; 2] {
        plan.step("For your records: cropping or extending has moved the map's north-west corner by these metres.")
            .number(CORNER[0], origin[0])
            .number(CORNER[1], origin[1]);
    }
    let Some(previous) = previous else { return };
    let before = |label| previous.iter().find(|figure| figure.label == label).and_then(|figure| figure.value.as_f64());
    let [east, south] = [0, 1].map(|axis| origin[axis] - before(CORNER[axis]).unwrap_or(0.0));
    if east.abs().max(south.abs()) >= LEAST_SHIFT {
        let across = if east < 0.0 { "west" } else { "east" };
        let down = if south < 0.0 { "north" } else { "south" };
        plan.notes.push(format!(
            "Since the last export, the map's north-west corner has moved {:.2} m {across} and {:.2} m {down} over the \
             land. Objects that you placed on that export must move with the land.",
            east.abs(),
            south.abs(),
        ));
    }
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
