//! Tests that are too slow, or need too much, to repeat in a browser.

#![cfg(not(target_arch = "wasm32"))]

#[path = "../common/mod.rs"]
mod common;

mod driving;
mod erosion;
mod extending;
mod fairness;
mod filters;
mod generators;
mod golden;
mod imitation;
mod land;
mod lines;
mod mask_rules;
mod masks;
mod materials;
mod objects;
mod presets;
mod project;
mod reframing;
mod regions;
mod registry;
mod rock;
mod sketching;
mod valleys;
mod weather;
mod windows;

use proptest::test_runner::{Config, RngSeed};

/// Seeded tests have twice the cases with `LONG=1`.
fn rounds(cases: u32) -> u32 {
    if std::env::var_os("LONG").is_some() { 2 * cases } else { cases }
}

fn seeded(cases: u32) -> Config {
    Config { cases: rounds(cases), rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
