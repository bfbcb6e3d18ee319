//! What a release stored must build the same bits in every later one.

use serde::Deserialize;
use serde_json::{Value, json};
use terrasketch::field::{Grid, Terrain};
use terrasketch::operations::registry;
use terrasketch::saving;
use terrasketch::sculpt::Tool;

use crate::driving::*;

/// A line of the fixture. `scripts/golden.js` adds them.
#[derive(Deserialize)]
struct Case {
    name: String,
    revision: u32,
    checksum: u32,
    changes: Vec<Value>,
}

fn cases() -> Vec<Case> {
    let lines = include_str!("../../../tests/fixtures/golden.jsonl").lines();
    lines.map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn every_stored_operation_mask_and_brush_builds_its_golden_hash() {
    let cases = cases();
    let checksum = |case: &Case| {
        let mut project = level(json!({ "size": 81, "extent": 960, "seaLevel": -20 }));
        for change in cases[0].changes.iter().chain(&case.changes) {
            project.apply(saving::decode_change(&change.to_string()).unwrap()).unwrap();
        }
        saving::checksum(&project.build(None).unwrap().terrain)
    };
    let changed = cases[1..].iter().filter(|case| checksum(case) != case.checksum);
    let changed: Vec<_> = changed.map(|case| format!("{}, revision {}", case.name, case.revision)).collect();
    assert!(changed.is_empty(), "saved land would change: {changed:?}");
}

#[test]
fn every_current_revision_is_pinned() {
    let cases = cases();
    let operations = registry().iter().map(|entry| (entry.name.clone(), entry.revision));
    let brushes = BRUSHES.into_iter().filter(|&brush| brush != "material").map(|brush| {
        let tool: Tool = serde_json::from_value(json!(brush)).unwrap();
        (format!("{brush} brush"), tool.revision())
    });
    for (name, revision) in operations.chain(brushes) {
        let is_pinned = cases.iter().any(|case| case.name == name && case.revision == revision);
        assert!(is_pinned, "{name} has no hash for revision {revision}: run `node scripts/golden.js`");
    }
}

#[test]
fn the_checksum_is_crc_32_at_any_length() {
    for width in (2..1300).chain([40_001]) {
        let values = Vec::from_iter((0..width).map(|index| (index * index % 977) as f32 / 7.0));
        let mut expected = flate2::Crc::new();
        values.iter().for_each(|value| expected.update(&value.to_le_bytes()));
        let terrain = Terrain::of(Grid { width, height: 1, values }, 1.0);
        assert_eq!(saving::checksum(&terrain), expected.sum(), "{width} samples");
    }
}
